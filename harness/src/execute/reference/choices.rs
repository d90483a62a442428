//! What the specification leaves to an implementation, and how one run decides it.

use crate::model::plan::{Plan, Work};
use crate::spirv::{Index, Instruction};
use rspirv::spirv::{Capability, Op, Scope};
use std::cell::Cell;

/// One way to be a conformant device. The default is the way of most real ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Default, strum::Display)]
pub(crate) enum Choice {
    #[default]
    #[strum(to_string = "the nominal choices")]
    Nominal,
    #[strum(to_string = "subgroups of {0}")]
    SubgroupSize(u32),
    #[strum(to_string = "invocations assigned to lanes in reverse")]
    ReversedLanes,
    #[strum(to_string = "workgroups, subgroups and atomics run in reverse")]
    ReversedSchedule,
    #[strum(to_string = "inexact results taken high")]
    High,
    #[strum(to_string = "inexact results taken low")]
    Low,
    #[strum(to_string = "inexact results taken high or low at random")]
    Scattered,
    #[strum(to_string = "the other owner of each edge, and points kept outside the view")]
    OtherEdges,
    /// Into a fan around the corner with this index.
    #[strum(to_string = "clipped triangles split into several")]
    SplitClipped(usize),
    #[strum(to_string = "the farthest candidate of a ray first")]
    ReversedCandidates,
    #[strum(to_string = "each vertex, patch and primitive shaded twice")]
    Repeated,
}

impl Choice {
    /// Every choice but the nominal one.
    pub fn alternatives() -> impl Iterator<Item = Choice> {
        use Choice::*;
        let sizes = [4, 8, 16, 64, 128, 2, 1].map(SubgroupSize);
        let orders = [
            ReversedSchedule,
            ReversedLanes,
            ReversedCandidates,
            Repeated,
        ];
        [
            High,
            Low,
            Scattered,
            OtherEdges,
            SplitClipped(0),
            SplitClipped(1),
        ]
        .into_iter()
        .chain(orders)
        .chain(sizes)
    }

    /// The alternatives that can make a difference to `plan`.
    pub fn open_to(plan: &Plan) -> Vec<Choice> {
        let modules: Vec<_> = plan
            .modules
            .iter()
            .flat_map(|it| Index::of(&it.words))
            .collect();
        let has = |op| {
            modules
                .iter()
                .any(|module| module.globals().any(|it| it.is(op)))
        };
        let draws = plan
            .passes
            .iter()
            .any(|pass| matches!(pass.work, Work::Graphics(_)));
        let is_inexact = has(Op::TypeFloat) || draws || plan.robust_access;
        // Whether an index into descriptors is uniform depends on who shares a subgroup.
        let sees_subgroups = modules.iter().any(sees_subgroups)
            || plan
                .passes
                .iter()
                .flat_map(|pass| &pass.bindings)
                .any(|it| it.descriptors.len() > 1);
        let is_open = |choice: &Choice| match choice {
            Choice::High | Choice::Low | Choice::Scattered => is_inexact,
            Choice::OtherEdges | Choice::SplitClipped(_) => draws,
            Choice::Repeated => {
                draws
                    && plan
                        .passes
                        .iter()
                        .any(|pass| !pass.bindings.is_empty() || !pass.push_constants.is_empty())
            }
            Choice::ReversedCandidates => !plan.acceleration_structures.is_empty(),
            Choice::SubgroupSize(_) | Choice::ReversedLanes => sees_subgroups,
            Choice::Nominal | Choice::ReversedSchedule => true,
        };
        Choice::alternatives().filter(is_open).collect()
    }
}

pub(super) struct Chooser {
    pub choice: Choice,
    random: Cell<u32>,
}

impl Chooser {
    pub fn new(choice: Choice) -> Chooser {
        Chooser {
            choice,
            random: Cell::new(0x9E37_79B9),
        }
    }

    /// Which way an inexact result leans: -1, 1, or 0 for the nearest value.
    pub fn lean(&self) -> f64 {
        match self.choice {
            Choice::High => 1.0,
            Choice::Low => -1.0,
            Choice::Scattered => {
                let next = self
                    .random
                    .get()
                    .wrapping_mul(1_664_525)
                    .wrapping_add(1_013_904_223);
                self.random.set(next);
                if next >> 31 == 0 { 1.0 } else { -1.0 }
            }
            _ => 0.0,
        }
    }

    /// The numbers below `count`, in the order in which things that have no order are run.
    pub fn schedule(&self, count: usize) -> impl Iterator<Item = usize> + use<> {
        let is_reversed = self.choice == Choice::ReversedSchedule;
        (0..count).map(move |index| {
            if is_reversed {
                count - 1 - index
            } else {
                index
            }
        })
    }
}

fn sees_subgroups(module: &Index) -> bool {
    let is_subgroup = |&scope: &u32| module.constant(scope) == Some(Scope::Subgroup as u32);
    let is_subgroup_barrier = |it: &Instruction| {
        it.is(Op::ControlBarrier) && it.operands.first().is_some_and(is_subgroup)
    };
    let declares = |&number: &u32| {
        (Capability::GroupNonUniform as u32..=Capability::GroupNonUniformQuad as u32)
            .contains(&number)
            || matches!(
                Capability::from_u32(number),
                Some(
                    Capability::SubgroupBallotKHR
                        | Capability::SubgroupVoteKHR
                        | Capability::GroupNonUniformRotateKHR
                        | Capability::GroupNonUniformPartitionedEXT
                )
            )
    };
    module.capabilities().iter().any(declares)
        || module.instructions().iter().any(is_subgroup_barrier)
}
