//! The edits that make a module smaller. They need not leave it valid or well defined: the oracle
//! decides. None brings in `OpUndef`, which would only be refused as poison.
//!
//! An edit makes one small change, and [`tidy`] removes what that leaves without a use:
//!
//! ```text
//! %a = OpLoad %uint %input                                        (nothing needs %a now)
//! %b = OpIMul %uint %a %three      edit: %b is zero      tidy:
//!      OpStore %output %b                                         OpStore %output %zero
//! ```

mod calls;
mod declarations;
mod flow;
#[cfg(test)]
mod tests;
mod tidy;
mod values;

use crate::spirv::{Editor, Id, Index, Instruction, Module};

pub(super) type Edit<'a> = Box<dyn Fn(&mut Editor) + 'a>;

pub(super) struct Tactic {
    pub edits: for<'a> fn(&'a Index) -> Vec<Edit<'a>>,
    /// Whether several of its edits can be made at once.
    pub combines: bool,
    /// Whether it waits until no other tactic gets anywhere.
    pub is_last_resort: bool,
}

/// Those that remove the most come first.
pub(super) const TACTICS: &[Tactic] = &[
    together(declarations::debug_information),
    alone(declarations::other_entry_points),
    together(values::dead_code),
    together(values::effects),
    together(flow::first_branches),
    together(flow::second_branches),
    alone(flow::loops),
    together(values::zeros),
    alone(calls::inlinings),
    last(together(values::ones)),
    last(alone(values::earlier_values)),
    last(alone(flow::cases)),
    last(alone(calls::parameters)),
    last(alone(declarations::members)),
    last(together(declarations::outputs)),
    last(together(declarations::decorations)),
    last(together(declarations::capabilities)),
    last(alone(values::equal_constants)),
    last(together(declarations::names)),
];

const fn together(edits: for<'a> fn(&'a Index) -> Vec<Edit<'a>>) -> Tactic {
    Tactic {
        edits,
        combines: true,
        is_last_resort: false,
    }
}

const fn alone(edits: for<'a> fn(&'a Index) -> Vec<Edit<'a>>) -> Tactic {
    Tactic {
        combines: false,
        ..together(edits)
    }
}

const fn last(tactic: Tactic) -> Tactic {
    Tactic {
        is_last_resort: true,
        ..tactic
    }
}

/// The module with `edits`, and then the same with the code that they leave dead. Each is smaller
/// than the original, so reduction ends.
pub(super) fn apply<'a>(
    index: &'a Index,
    edits: &[Edit],
) -> impl Iterator<Item = Module> + use<'a> {
    let mut editor = Editor::new(index);
    edits.iter().for_each(|edit| edit(&mut editor));
    let edited = editor.finish().ok().and_then(tidy::flow);
    let swept = edited
        .as_ref()
        .and_then(|module| tidy::sweep(module, &tidy::dead(index)));
    let is_smaller =
        |module: &Module| Index::of(&module.words).is_ok_and(|it| size(&it) < size(index));
    swept.into_iter().chain(edited).filter(is_smaller)
}

/// Code counts twice, so that a new constant may take the place of an instruction.
fn size(index: &Index) -> (usize, usize) {
    let code: usize = index.functions().map(|it| it.instructions.len()).sum();
    let operands = index.instructions().iter().map(|it| it.operands.len());
    (index.instructions().len() + code, operands.sum())
}

fn code(index: &Index) -> impl DoubleEndedIterator<Item = &Instruction> {
    let all: Vec<_> = index.functions().flat_map(|it| it.body()).collect();
    all.into_iter()
}

fn removal(instruction: &Instruction) -> Edit<'_> {
    Box::new(move |editor| editor.remove(instruction))
}

/// Removes `definition`, and makes its users take `new`.
fn replace(editor: &mut Editor, definition: &Instruction, new: Id) {
    let Some(old) = definition.result else {
        return;
    };
    editor.remove(definition);
    for user in editor
        .index
        .instructions()
        .iter()
        .filter(|it| !tidy::is_annotation(it))
    {
        editor.replace_operand(user, old, new);
    }
}
