//! Makes plans in which one execution mode or decoration is [wrong](Wrong).

use super::program::Program;
use super::{Mutant, Mutate, NotBuilt};
use crate::model::device::DeviceInfo;
use crate::model::modes::{Marker, ModeCell, Proof, Wrong};
use crate::model::plan::Plan;
use crate::spirv::{Editor, Id, Index, Instruction};
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode as Mode, Op, StorageClass};
use std::collections::BTreeSet;

/// A plan, ready to be mutated at one mode.
pub(in crate::tools::coverage) struct ModeMutator<'a> {
    plan: &'a Plan,
    cell: ModeCell,
    programs: Vec<Program>,
}

impl<'a> ModeMutator<'a> {
    /// The error says why this plan cannot prove the cell.
    pub fn new(plan: &'a Plan, cell: ModeCell) -> Result<ModeMutator<'a>, String> {
        let programs = Program::all_of(plan)?;
        let mutator = ModeMutator {
            plan,
            cell,
            programs,
        };
        let marker = cell.mode().marker;
        let has_it = |program: &Program| {
            mutator.is_in_cell(program.stage) && !sites(&program.index, marker).is_empty()
        };
        if !mutator.programs.iter().any(has_it) {
            return Err(format!("the module does not have {marker}"));
        }
        Ok(mutator)
    }

    /// The two tessellation shaders share their execution modes.
    fn is_in_cell(&self, stage: Stage) -> bool {
        let tessellates = |stage| matches!(stage, Stage::Hull | Stage::Domain);
        let is_execution_mode = matches!(self.cell.mode().marker, Marker::Execution(_));
        stage == self.cell.stage
            || is_execution_mode && tessellates(stage) && tessellates(self.cell.stage)
    }
}

impl Mutate for ModeMutator<'_> {
    fn mutants(&self) -> BTreeSet<Mutant> {
        match self.cell.mode().proof {
            Proof::Readback(all) | Proof::Refusal(all) => {
                all.iter().copied().map(Mutant::Mode).collect()
            }
            Proof::None(_) => [Mutant::Mode(Wrong::Dropped)].into(),
        }
    }

    fn is_caught_by_refusal(&self) -> bool {
        matches!(self.cell.mode().proof, Proof::Refusal(_))
    }

    fn build(
        &self,
        mutant: &Mutant,
        device: &DeviceInfo,
        _: &dyn Fn(&Plan) -> bool,
    ) -> Result<Plan, NotBuilt> {
        match self.cell.mode().proof {
            Proof::None(why) => return Err(NotBuilt::Omitted(why.into())),
            Proof::Refusal(_) if !device.is_reference() => {
                let why = "it is invalid or undefined, so only the reference runs it";
                return Err(NotBuilt::Omitted(why.into()));
            }
            _ => {}
        }
        let mut plan = self.plan.clone();
        for program in &self.programs {
            let sites = sites(&program.index, self.cell.mode().marker);
            let is_mutated = self.is_in_cell(program.stage)
                || *mutant == Mutant::Mode(Wrong::DroppedOnBothSides);
            if sites.is_empty() || !is_mutated {
                continue;
            }
            let mut editor = Editor::new(&program.index);
            if let Mutant::Mode(wrong) = mutant {
                make_wrong(&mut editor, &sites, *wrong).map_err(NotBuilt::NotHere)?;
            }
            plan.passes[program.pass].shaders[program.shader].module = plan.modules.len();
            plan.modules
                .push(editor.finish().map_err(NotBuilt::NotHere)?);
        }
        match plan.lacks(device) {
            Some(what) if !self.is_caught_by_refusal() => {
                Err(NotBuilt::Omitted(format!("the device lacks {what}")))
            }
            _ => Ok(plan),
        }
    }
}

/// The instructions that state a mode, in a module with one entry point.
fn sites(index: &Index, marker: Marker) -> Vec<&Instruction> {
    let states_it = |it: &&Instruction| match marker {
        Marker::Execution(_)
        | Marker::Instruction(_)
        | Marker::Decoration(Decoration::Invariant) => marker.is_stated_by(it),
        Marker::Decoration(decoration) => {
            it.is(Op::Decorate)
                && it.operands[1] == decoration as u32
                && varyings(index).any(|variable| variable == it.operands[0])
                // Vulkan requires Flat of whatever cannot be interpolated.
                && (decoration != Decoration::Flat || holds_floats(index, it.operands[0]))
        }
    };
    index.instructions().iter().filter(states_it).collect()
}

fn varyings(index: &Index) -> impl Iterator<Item = Id> {
    let interface = index.entries()[0].interface.iter().copied();
    interface.filter(|&variable| index.has_decoration(variable, Decoration::Location))
}

fn holds_floats(index: &Index, variable: Id) -> bool {
    let scalar = index
        .pointer_type(variable)
        .map(|it| index.scalar_type(it.pointee));
    let definition = scalar.and_then(|scalar| index.definition(scalar));
    definition.is_some_and(|it| it.is(Op::TypeFloat) && it.operands[0] <= 32)
}

fn make_wrong(editor: &mut Editor, sites: &[&Instruction], wrong: Wrong) -> Result<(), String> {
    if let Wrong::OneFewer(_) = wrong {
        // A constant that is the builtin WorkgroupSize would override LocalSize.
        let overrides = [Decoration::BuiltIn as u32, BuiltIn::WorkgroupSize as u32];
        for global in editor.index.globals() {
            if global.is(Op::Decorate) && global.operands[1..] == overrides {
                editor.remove(global);
            }
        }
    }
    for site in sites {
        match wrong {
            Wrong::Dropped | Wrong::DroppedOnBothSides => editor.remove(site),
            Wrong::Replaced(Marker::Execution(mode)) => replace_mode(editor, site, mode),
            Wrong::Replaced(Marker::Decoration(other)) => {
                editor.edit(site).operands[1] = other as u32;
            }
            Wrong::Replaced(Marker::Instruction(op)) => editor.edit(site).opcode = op as u16,
            Wrong::OneFewer(operand) => match editor.edit(site).operands.get_mut(2 + operand) {
                Some(count @ 2..) => *count -= 1,
                _ => return Err("the count is 1".into()),
            },
            Wrong::Exchanged => {
                if exchange(editor, site).is_some() {
                    return Ok(());
                }
            }
        }
    }
    match wrong {
        Wrong::Exchanged => Err("no two variables differ in this alone".into()),
        _ => Ok(()),
    }
}

/// Also gives the module what the new mode needs to be valid.
fn replace_mode(editor: &mut Editor, site: &Instruction, mode: Mode) {
    let index = editor.index;
    editor.edit(site).operands[1] = mode as u32;
    match mode {
        Mode::DenormPreserve => editor.require_capability(Capability::DenormPreserve),
        Mode::DenormFlushToZero => editor.require_capability(Capability::DenormFlushToZero),
        Mode::DerivativeGroupLinearKHR => {
            editor.require_capability(Capability::ComputeDerivativeGroupLinearKHR);
        }
        Mode::DerivativeGroupQuadsKHR => {
            editor.require_capability(Capability::ComputeDerivativeGroupQuadsKHR);
            // Quads need two rows. Folding the one row keeps each LocalInvocationIndex.
            for size in sites(index, Marker::Execution(Mode::LocalSize)) {
                if let [_, _, width, height @ 1, _] = &mut editor.edit(size).operands[..] {
                    (*width, *height) = (*width / 2, 2);
                }
            }
        }
        _ => {}
    }
}

/// Exchanges the value of the decoration `site` with that of another variable, which has the same
/// type and is otherwise placed alike. `None` if there is no such variable.
fn exchange(editor: &mut Editor, site: &Instruction) -> Option<()> {
    let index = editor.index;
    let [variable, number, value] = site.operands[..] else {
        return None;
    };
    let exchanged = Decoration::from_u32(number)?;
    let value_of = |variable, decoration| index.decoration_value(variable, decoration).unwrap_or(0);
    let kind = |variable| -> Option<(StorageClass, Id)> {
        index
            .pointer_type(variable)
            .map(|it| (it.class, it.pointee))
    };
    let is_partner = |&other: &Id| {
        let places = [
            Decoration::Location,
            Decoration::Component,
            Decoration::Index,
        ];
        let differs = |place| value_of(other, place) != value_of(variable, place);
        kind(other) == kind(variable) && places.iter().all(|&it| differs(it) == (it == exchanged))
    };
    let other = varyings(index).find(is_partner)?;
    editor.edit(site).operands[2] = value_of(other, exchanged);
    let all = sites(index, Marker::Decoration(exchanged));
    match all.iter().find(|it| it.operands[0] == other) {
        Some(stated) => editor.edit(stated).operands[2] = value,
        None => editor.decorate(other, exchanged, &[value]),
    }
    Some(())
}
