//! A module's interface as lines of text, so that two can be compared.

use crate::model::case::Cell;
use crate::model::plan::Module;
use crate::spirv::reflect::Reflection;
use hlslc::builtins::Builtin;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op};
use std::collections::BTreeSet;

/// The builtins that the entry points read or write.
pub(crate) fn builtins(modules: &[Module]) -> BTreeSet<Cell> {
    let entries = modules
        .iter()
        .filter_map(|module| Reflection::of(&module.words).ok())
        .flat_map(|it| it.entry_points);
    let mut cells = BTreeSet::new();
    for entry in entries {
        let used = entry.builtins.iter().filter(|builtin| builtin.used);
        cells.extend(used.map(|it| Cell {
            builtin: it.number,
            stage: entry.stage,
            direction: it.direction,
        }));
    }
    cells
}

fn names(modules: &[Module]) -> BTreeSet<String> {
    let loaded = modules.iter().flat_map(|it| crate::spirv::load(&it.words));
    let names = loaded
        .flat_map(|it| it.debug_names)
        .filter(|it| it.class.opcode == Op::Name);
    names.map(|it| it.operands[1].to_string()).collect()
}

/// Compilers name variables in their own ways, so only those with `common_names` are described.
fn lines(modules: &[Module], common_names: &BTreeSet<String>) -> BTreeSet<String> {
    let mut lines: BTreeSet<_> = builtins(modules)
        .iter()
        .map(|cell| format!("uses {cell}"))
        .collect();
    for module in modules {
        let (Ok(reflection), Ok(loaded)) = (
            Reflection::of(&module.words),
            crate::spirv::load(&module.words),
        ) else {
            continue;
        };
        for entry in &reflection.entry_points {
            let stage = entry.stage.name();
            for (direction, variables) in [("input", &entry.inputs), ("output", &entry.outputs)] {
                lines.extend(
                    variables
                        .iter()
                        .map(|it| format!("{stage} {direction} at location {}", it.location)),
                );
            }
            let resources = entry
                .resources
                .iter()
                .map(|&index| &reflection.resources[index]);
            lines.extend(resources.map(|it| {
                format!(
                    "{stage} resource `{}` at set {}, binding {}",
                    it.name, it.set, it.binding
                )
            }));
        }
        let words = |operands: &[Operand]| {
            operands
                .iter()
                .map(Operand::to_string)
                .collect::<Vec<_>>()
                .join(" ")
        };
        lines.extend(
            loaded
                .capabilities
                .iter()
                .map(|it| format!("capability {}", words(&it.operands))),
        );
        let modes = loaded
            .execution_modes
            .iter()
            .filter(|it| it.class.opcode == Op::ExecutionMode);
        lines.extend(modes.map(|it| format!("execution mode {}", words(&it.operands[1..]))));
        lines.extend(
            loaded
                .annotations
                .iter()
                .filter_map(|it| decorated_variable(it, &loaded.debug_names))
                .filter(|(name, _)| common_names.contains(name))
                .map(|(name, what)| format!("variable {name} is {what}")),
        );
    }
    lines
}

/// Which variable is which builtin, and how it is interpolated.
fn decorated_variable(annotation: &Instruction, names: &[Instruction]) -> Option<(String, String)> {
    use Decoration::*;
    let what = match &annotation.operands[1..] {
        [Operand::Decoration(BuiltIn), Operand::BuiltIn(builtin)] => {
            Builtin::by_number(*builtin as u32)?.name.to_owned()
        }
        [
            Operand::Decoration(it @ (Flat | NoPerspective | Centroid | Sample | Volatile | Patch)),
        ] => format!("{it:?}"),
        _ => return None,
    };
    let name = names
        .iter()
        .find(|name| name.class.opcode == Op::Name && name.operands[0] == annotation.operands[0])?;
    Some((name.operands[1].to_string(), what))
}

/// `-` marks what only the passing modules have, and `+` what only the failing ones have.
pub(super) fn difference(passing: &[Module], failing: &[Module]) -> Vec<String> {
    let common = &names(passing) & &names(failing);
    let (passing, failing) = (lines(passing, &common), lines(failing, &common));
    let removed = passing.difference(&failing).map(|line| format!("- {line}"));
    removed
        .chain(failing.difference(&passing).map(|line| format!("+ {line}")))
        .collect()
}
