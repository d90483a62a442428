//! What the specification leaves to an implementation, and how one run decides it.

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
    #[strum(to_string = "the other owner of each edge")]
    OtherEdges,
    #[strum(to_string = "the farthest candidate of a ray first")]
    ReversedCandidates,
}

const NOMINAL_SUBGROUP_SIZE: u32 = 32;

impl Choice {
    /// Every choice but the nominal one.
    pub fn alternatives() -> impl Iterator<Item = Choice> {
        use Choice::*;
        let sizes = [4, 8, 16, 64, 128, 2, 1].map(SubgroupSize);
        let orders = [ReversedSchedule, ReversedLanes, ReversedCandidates];
        [High, Low, Scattered, OtherEdges]
            .into_iter()
            .chain(orders)
            .chain(sizes)
    }

    pub(super) fn subgroup_size(self) -> u32 {
        match self {
            Choice::SubgroupSize(size) => size,
            _ => NOMINAL_SUBGROUP_SIZE,
        }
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
