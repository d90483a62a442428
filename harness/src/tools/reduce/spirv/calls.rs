//! Edits of functions: one that is called once moves into its caller, and unused parameters go.

use super::{Edit, code, replace};
use crate::spirv::{Editor, Function, Id, Index, Instruction};
use rspirv::spirv::Op;
use std::collections::HashMap;

fn calls_of(index: &Index, function: Id) -> Vec<&Instruction> {
    code(index)
        .filter(|it| it.is(Op::FunctionCall) && it.operands[0] == function)
        .collect()
}

fn is_return(instruction: &Instruction) -> bool {
    instruction.is(Op::Return) || instruction.is(Op::ReturnValue)
}

pub(super) fn inlinings(index: &Index) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for callee in index.functions() {
        let returns_at_end = callee.body().filter(|it| is_return(it)).count() == 1
            && callee.body().last().is_some_and(is_return);
        if let ([call], true) = (&calls_of(index, callee.id)[..], returns_at_end) {
            let call = *call;
            edits.push(Box::new(move |editor| _ = inline(editor, callee, call)));
        }
    }
    edits
}

/// The callee's first block goes on where the call was, and its last runs on into what followed.
fn inline(editor: &mut Editor, callee: Function, call: &Instruction) -> Option<()> {
    let index = editor.index;
    let holds_call =
        |instructions: &[Instruction]| instructions.iter().any(|it| it.offset == call.offset);
    let caller = index.functions().find(|it| holds_call(it.instructions))?;
    let block = caller.blocks().find(|it| holds_call(it.instructions))?;
    let (first, last) = (callee.blocks().next()?.label, callee.blocks().last()?.label);
    let parameters = callee.parameters().filter_map(|it| it.result);
    let mut renamed: HashMap<Id, Id> = parameters.zip(call.operands[1..].iter().copied()).collect();
    renamed.insert(first, block.label);
    let name = |id: Id| renamed.get(&id).copied().unwrap_or(id);

    callee.instructions.iter().for_each(|it| editor.remove(it));
    editor.remove(call);
    for original in callee
        .instructions
        .iter()
        .skip_while(|it| !it.is(Op::Label))
        .skip(1)
    {
        let mut copy = original.clone();
        index
            .id_positions(original)
            .into_iter()
            .for_each(|at| copy.operands[at] = name(copy.operands[at]));
        match original.op() {
            Some(Op::ReturnValue) => replace(editor, call, copy.operands[0]),
            Some(Op::Return | Op::FunctionEnd) => {}
            Some(Op::Variable) => {
                editor.move_after(index.definition(caller.blocks().next()?.label)?);
                editor.insert(copy);
            }
            _ => {
                editor.move_before(call);
                editor.insert(copy);
            }
        }
    }
    for phi in caller.body().filter(|it| it.is(Op::Phi)) {
        editor.replace_operand(phi, block.label, name(last));
    }
    Some(())
}

pub(super) fn parameters(index: &Index) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for function in index.functions() {
        for (rank, parameter) in function.parameters().enumerate() {
            if function
                .body()
                .flat_map(|it| index.used_ids(it))
                .any(|id| Some(id) == parameter.result)
            {
                continue;
            }
            edits.push(Box::new(move |editor| {
                let others = function
                    .parameters()
                    .filter(|it| it.result != parameter.result);
                let types = [function.header()]
                    .into_iter()
                    .chain(others)
                    .filter_map(|it| it.result_type);
                editor.edit(function.header()).operands[1] =
                    editor.declare(Op::TypeFunction, None, types);
                editor.remove(parameter);
                for call in calls_of(index, function.id) {
                    editor.edit(call).operands.remove(1 + rank);
                }
            }));
        }
    }
    edits
}
