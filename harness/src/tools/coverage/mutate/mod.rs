//! Makes plans in which one builtin has a wrong value, and which are otherwise as well defined as the original.
//!
//! An input is often both recorded and used to find the place for the record, as in `seen[id] = id`. Changing the index
//! would make writes collide or leave the buffer, and a readback that then differs proves nothing. So the mutant computes
//! each value twice, from the true builtin and from the wrong one ([`shadow`]), and [`flow`] decides which uses take which.

mod emit;
mod flow;
mod inputs;
mod outputs;
mod program;
mod roles;
mod shadow;
mod site;
mod swaps;

use crate::model::case::Cell;
use crate::model::device::DeviceInfo;
use crate::model::plan::{Module, Plan};
use hlslc::builtins::{Builtin, Direction};
use program::Program;
use rspirv::binary::Assemble;
use site::Site;
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mutant {
    /// Rewritten like the others, with the right value. A case that fails this one shows nothing by failing those.
    Control,
    /// The scalar at these indices has another value.
    Component(Vec<u32>),
    Zero,
    /// The builtin of this number is read in its place.
    Swap(u32),
}

impl std::fmt::Display for Mutant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Mutant::Control => f.write_str("the right value"),
            Mutant::Component(indices) if indices.is_empty() => f.write_str("another value"),
            Mutant::Component(indices) => write!(f, "another value at {indices:?}"),
            Mutant::Zero => f.write_str("zero"),
            Mutant::Swap(number) => {
                f.write_str(Builtin::by_number(*number).map_or("?", |builtin| builtin.name))
            }
        }
    }
}

/// Why a mutant is not run.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum NotBuilt {
    /// No case on this device could catch it.
    Omitted(String),
    /// This case cannot, and another might.
    NotHere(String),
    /// It changes a part of an output that the shader never writes.
    Unwritten,
}

/// A plan, ready to be mutated at one cell.
pub(super) struct Mutator<'a> {
    plan: &'a Plan,
    cell: Cell,
    /// One for each shader of each pass.
    programs: Vec<Program>,
    targets: Vec<Target>,
}

/// A shader that uses the cell.
struct Target {
    program: usize,
    site: Site,
    flow: flow::Flow,
}

impl<'a> Mutator<'a> {
    /// The error says why this plan cannot prove the cell.
    pub fn new(plan: &'a Plan, cell: Cell) -> Result<Mutator<'a>, String> {
        let programs = Program::all_of(plan)?;
        let target = |(index, program): (usize, &Program)| {
            let site = Site::find(program, cell.builtin, cell.direction)
                .filter(|site| site.is_used(program))?;
            let flow = match cell.direction {
                Direction::In => flow::analyse(plan, &programs, index, &site),
                Direction::Out => flow::Flow::default(),
            };
            Some(Target {
                program: index,
                site,
                flow,
            })
        };
        let of_stage = programs
            .iter()
            .enumerate()
            .filter(|(_, program)| program.stage == cell.stage);
        let targets: Vec<_> = of_stage.filter_map(target).collect();
        match targets.is_empty() {
            true => Err("the module does not use the builtin".into()),
            false => Ok(Mutator {
                plan,
                cell,
                programs,
                targets,
            }),
        }
    }

    /// All that must be caught, by this case or another.
    pub fn mutants(&self) -> BTreeSet<Mutant> {
        let components = self
            .targets
            .iter()
            .flat_map(|target| target.site.components(&self.programs[target.program]));
        let mut mutants: BTreeSet<_> = components.map(Mutant::Component).collect();
        if self.cell.direction == Direction::In {
            mutants.insert(Mutant::Zero);
            mutants.extend(swaps::neighbours(self.cell).map(|other| Mutant::Swap(other.number)));
        }
        mutants
    }

    /// The mutated modules are the plan's last.
    pub fn build(&self, mutant: &Mutant, device: &DeviceInfo) -> Result<Plan, NotBuilt> {
        swaps::always_equal(self.cell, mutant, device)
            .map_or(Ok(()), |why| Err(NotBuilt::Omitted(why)))?;
        // A wrong output may still lead a later stage astray, as an index. That must stay within its own buffer.
        let mut plan = Plan {
            robust_access: true,
            ..self.plan.clone()
        };
        let mut refusal = None;
        for target in &self.targets {
            let program = &self.programs[target.program];
            match self.mutate(target, program, mutant) {
                Ok(module) => {
                    plan.passes[program.pass].shaders[program.shader].module = plan.modules.len();
                    plan.modules.push(Module {
                        words: module.assemble(),
                    });
                }
                Err(why) => refusal = Some(why),
            }
        }
        match (
            refusal.filter(|_| plan.modules.len() == self.plan.modules.len()),
            plan.lacks(device),
        ) {
            (Some(why), _) => Err(why),
            (None, Some(what)) if matches!(mutant, Mutant::Swap(_)) => {
                Err(NotBuilt::Omitted(format!("the device lacks {what}")))
            }
            (None, _) => Ok(plan),
        }
    }

    fn mutate(
        &self,
        target: &Target,
        program: &Program,
        mutant: &Mutant,
    ) -> Result<rspirv::dr::Module, NotBuilt> {
        if self.cell.direction == Direction::Out {
            return outputs::mutate(self.plan, program, &target.site, mutant);
        }
        if target.flow.sinks.is_empty() {
            return Err(NotBuilt::NotHere(
                "the builtin is only used to index or to branch, and never recorded".into(),
            ));
        }
        if let Mutant::Swap(other) = mutant {
            swaps::check_defined(self.plan, &self.programs, program, &target.site, *other)
                .map_err(NotBuilt::NotHere)?;
        }
        shadow::rewrite(program, &target.site, &target.flow, mutant).map_err(NotBuilt::NotHere)
    }
}
