//! Makes plans in which one builtin has a wrong value, and which are otherwise as well defined as
//! the original.
//!
//! An input is often both recorded and used to find the place for the record, as in
//! `seen[id] = id`. Giving every use the wrong value ([`everywhere`]) may make writes collide or
//! leave the buffer, and a readback that then differs proves nothing. Where the reference finds
//! that, the mutant computes each value twice, from the true builtin and from the wrong one
//! ([`shadow`]), and [`flow`] decides which uses take which.

mod everywhere;
mod flow;
mod graph;
mod inputs;
mod modes;
mod outputs;
mod program;
mod roles;
mod shadow;
mod site;
mod swaps;

pub(super) use modes::ModeMutator;

use crate::model::case::Cell;
use crate::model::device::DeviceInfo;
use crate::model::modes::Wrong;
use crate::model::plan::{Module, Plan};
use hlslc::builtins::{Builtin, Direction};
use program::Program;
use site::Site;
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Mutant {
    /// The shader is rewritten as for the other mutants, with the right value. A case that fails
    /// the control shows nothing by failing the others.
    Control,
    /// The scalar at these indices has another value.
    Component(Vec<u32>),
    /// Every scalar of an input is zero.
    Zero,
    /// The builtin of this number is read in place of the input.
    Swap(u32),
    /// A mode or a decoration is wrong, and no builtin.
    Mode(Wrong),
}

impl std::fmt::Display for Mutant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Mutant::Control => f.write_str("the right value"),
            Mutant::Component(indices) if indices.is_empty() => f.write_str("another value"),
            Mutant::Component(indices) => write!(f, "another value at {indices:?}"),
            Mutant::Mode(wrong) => wrong.fmt(f),
            Mutant::Zero => f.write_str("zero"),
            Mutant::Swap(number) => {
                f.write_str(Builtin::by_number(*number).map_or("?", |builtin| builtin.name))
            }
        }
    }
}

/// Which uses of an input get the wrong value.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Everywhere,
    Records,
}

/// Why a mutant is not run.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum NotBuilt {
    /// No case on this device could catch the mutant.
    Omitted(String),
    /// This case cannot catch the mutant, and another might.
    NotHere(String),
    /// The mutant changes a part of an output that the shader never writes.
    Unwritten,
}

pub(super) trait Mutate {
    /// The mutants that must be caught, by this case or another.
    fn mutants(&self) -> BTreeSet<Mutant>;

    /// The mutated modules are the plan's last. `is_defined` asks the reference about a plan.
    fn build(
        &self,
        mutant: &Mutant,
        device: &DeviceInfo,
        is_defined: &dyn Fn(&Plan) -> bool,
    ) -> Result<Plan, NotBuilt>;

    /// Whether the mutants are invalid or undefined, so that to refuse one is to catch it.
    fn is_caught_by_refusal(&self) -> bool {
        false
    }
}

/// A plan, ready to be mutated at one builtin.
pub(super) struct Mutator<'a> {
    plan: &'a Plan,
    cell: Cell,
    /// A program for each shader of each pass.
    programs: Vec<Program>,
    shaders: Vec<MutatedShader>,
}

/// A shader that uses the cell, and so is mutated.
struct MutatedShader {
    /// The index in [`Mutator::programs`].
    program: usize,
    site: Site,
    flow: flow::Flow,
}

impl<'a> Mutator<'a> {
    /// The error says why this plan cannot prove the cell.
    pub fn new(plan: &'a Plan, cell: Cell) -> Result<Mutator<'a>, String> {
        let programs = Program::all_of(plan)?;
        let mut shaders = Vec::new();
        for (position, program) in programs.iter().enumerate() {
            if program.stage == cell.stage
                && let Some(site) = Site::find(program, cell.builtin, cell.direction)
                && site.is_used(program)
            {
                let flow = match cell.direction {
                    Direction::In => flow::analyse(plan, &programs, position, &site),
                    Direction::Out => flow::Flow::default(),
                };
                shaders.push(MutatedShader {
                    program: position,
                    site,
                    flow,
                });
            }
        }
        if shaders.is_empty() {
            return Err("the module does not use the builtin".into());
        }
        Ok(Mutator {
            plan,
            cell,
            programs,
            shaders,
        })
    }
}

impl Mutate for Mutator<'_> {
    fn mutants(&self) -> BTreeSet<Mutant> {
        let mut mutants = BTreeSet::new();
        for shader in &self.shaders {
            let components = shader.site.components(&self.programs[shader.program]);
            mutants.extend(components.into_iter().map(Mutant::Component));
        }
        if self.cell.direction == Direction::In {
            mutants.insert(Mutant::Zero);
            mutants.extend(swaps::neighbours(self.cell).map(|other| Mutant::Swap(other.number)));
        }
        mutants
    }

    fn build(
        &self,
        mutant: &Mutant,
        device: &DeviceInfo,
        is_defined: &dyn Fn(&Plan) -> bool,
    ) -> Result<Plan, NotBuilt> {
        let steers = self.shaders.iter().any(|it| it.flow.steers);
        if steers
            && *mutant != Mutant::Control
            && let Ok(mut plan) = self.build_with(mutant, device, Reach::Everywhere)
        {
            plan.robust_access = self.plan.robust_access;
            if is_defined(&plan) {
                return Ok(plan);
            }
        }
        self.build_with(mutant, device, Reach::Records)
    }
}

impl Mutator<'_> {
    fn build_with(
        &self,
        mutant: &Mutant,
        device: &DeviceInfo,
        reach: Reach,
    ) -> Result<Plan, NotBuilt> {
        if let Some(why) = swaps::always_equal(self.cell, mutant, device) {
            return Err(NotBuilt::Omitted(why));
        }
        // A wrong output may still lead a later stage astray, as an index. That access must stay
        // within its own buffer.
        let mut plan = Plan {
            robust_access: true,
            ..self.plan.clone()
        };
        let mut refusal = None;
        for shader in &self.shaders {
            let program = &self.programs[shader.program];
            match self.mutate(shader, mutant, reach) {
                Ok(module) => {
                    plan.passes[program.pass].shaders[program.shader].module = plan.modules.len();
                    plan.modules.push(module);
                }
                Err(why) => refusal = Some(why),
            }
        }
        let is_mutated = plan.modules.len() > self.plan.modules.len();
        if !is_mutated && let Some(why) = refusal {
            return Err(why);
        }
        if matches!(mutant, Mutant::Swap(_))
            && let Some(what) = plan.lacks(device)
        {
            return Err(NotBuilt::Omitted(format!("the device lacks {what}")));
        }
        Ok(plan)
    }

    fn mutate(
        &self,
        shader: &MutatedShader,
        mutant: &Mutant,
        reach: Reach,
    ) -> Result<Module, NotBuilt> {
        let (program, site) = (&self.programs[shader.program], &shader.site);
        if self.cell.direction == Direction::Out {
            return outputs::mutate(self.plan, program, site, mutant);
        }
        if shader.flow.sinks.is_empty() && !shader.flow.has_mixed_records {
            let why = "the builtin is only used to index or to branch, and never recorded";
            return Err(NotBuilt::NotHere(why.into()));
        }
        if let Mutant::Swap(other) = mutant {
            swaps::check_defined(self.plan, &self.programs, program, site, *other)
                .map_err(NotBuilt::NotHere)?;
        }
        let rewritten = match reach {
            Reach::Everywhere => everywhere::rewrite(program, site, mutant),
            Reach::Records if shader.flow.sinks.is_empty() && *mutant != Mutant::Control => {
                let why = "the wrong value makes the shader undefined, and the builtin also looks up \
           what is recorded";
                Err(why.into())
            }
            Reach::Records => shadow::rewrite(program, site, &shader.flow, mutant),
        };
        rewritten.map_err(NotBuilt::NotHere)
    }
}
