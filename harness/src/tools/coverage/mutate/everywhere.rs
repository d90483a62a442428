//! Rewrites a program so that every use of an input gets the wrong value, as on a driver that has
//! the fault. The result may be undefined, which only the reference can tell.

use super::Mutant;
use super::inputs::WrongInput;
use super::program::Program;
use super::site::Site;
use crate::spirv::{Editor, Instruction, Module};
use rspirv::spirv::Op;

pub(super) fn rewrite(program: &Program, site: &Site, mutant: &Mutant) -> Result<Module, String> {
    let mut editor = Editor::new(&program.index);
    let wrong = WrongInput::new(program, &mut editor, site, mutant)?;
    let mut is_changed = false;
    let mut wrong_value = |editor: &mut Editor, value, subscripts: &[_]| {
        let changed = site.replace_scalars(editor, value, subscripts, &|editor, scalar| {
            wrong.of(editor, scalar)
        });
        is_changed |= changed.is_some();
        changed.unwrap_or(value)
    };
    for function in program.index.functions() {
        let first = function
            .body()
            .find(|it| !it.is(Op::Variable) && !it.is_line());
        if let Some(first) = first.filter(|_| site.is_constant(program)) {
            editor.move_before(first);
            let value = wrong_value(&mut editor, site.id, &[]);
            for instruction in function.body() {
                editor.replace_operand(instruction, site.id, value);
            }
        }
        for load in function.body() {
            let Some((subscripts, loaded)) = site.access(program, load).zip(load.result) else {
                continue;
            };
            // The load gets a new id, and all of its uses a wrong value under the old one.
            let true_value = editor.fresh_id();
            editor.move_before(load);
            editor.insert(Instruction {
                result: Some(true_value),
                ..load.clone()
            });
            let value = wrong_value(&mut editor, true_value, &subscripts);
            *editor.edit(load) =
                Instruction::new(Op::CopyObject, load.result_type, Some(loaded), [value]);
        }
    }
    if !is_changed {
        return Err("the shader does not read that component".into());
    }
    editor.finish()
}
