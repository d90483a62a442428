//! Edits of single instructions: effects go, and values become constants or other values.

use super::tidy::{self, is_annotation};
use super::{Edit, code, removal, replace};
use crate::spirv::{Editor, Id, Index, Instruction, Type};
use rspirv::spirv::Op;
use std::collections::HashSet;

/// How many of the values before an instruction are tried in its place.
const EARLIER_VALUES: usize = 2;

/// What nothing uses, and an edit did not leave so.
pub(super) fn dead_code(index: &Index) -> Vec<Edit<'_>> {
    let users = index
        .instructions()
        .iter()
        .filter(|it| !is_annotation(it) && !it.is(Op::EntryPoint));
    let used: HashSet<_> = users
        .flat_map(|it| index.used_ids(it).chain(it.result_type))
        .collect();
    let dead = tidy::dead(index);
    let mut edits: Vec<Edit> = Vec::new();
    if !dead.is_empty() {
        let all = dead.clone();
        edits.push(Box::new(move |editor| tidy::remove_all(editor, &all)));
    }
    let ids = index.instructions().iter().rev().filter_map(|it| it.result);
    for id in ids.filter(|id| dead.contains(id) && !used.contains(id)) {
        edits.push(Box::new(move |editor| {
            tidy::remove_all(editor, &HashSet::from([id]))
        }));
    }
    edits
}

/// Stores, barriers, calls and the like. One that gives a value gives zero instead.
pub(super) fn effects(index: &Index) -> Vec<Edit<'_>> {
    let blocks = index.functions().flat_map(|it| it.blocks());
    let all = blocks.flat_map(|block| {
        block
            .instructions
            .split_last()
            .map_or(&[][..], |(_, others)| others)
    });
    let is_effect = |it: &&Instruction| {
        !tidy::is_pure(index, it) && !it.is(Op::SelectionMerge) && !it.is(Op::LoopMerge)
    };
    let mut edits: Vec<_> = all
        .filter(is_effect)
        .map(|it| as_zero(index, it).unwrap_or_else(|| removal(it)))
        .collect();
    edits.reverse();
    edits
}

/// The values that are used last come first, since the most goes with them.
pub(super) fn zeros(index: &Index) -> Vec<Edit<'_>> {
    let values = code(index).rev().filter(|it| tidy::is_pure(index, it));
    values.filter_map(|it| as_zero(index, it)).collect()
}

pub(super) fn ones(index: &Index) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for value in code(index).rev() {
        let Some(own_type) = value.result_type else {
            continue;
        };
        let (op, bits) = match index.type_by_id(own_type) {
            Type::Bool => (Op::ConstantTrue, None),
            Type::Int { bits: ..=32, .. } => (Op::Constant, Some(1)),
            Type::Float { bits: 32, .. } => (Op::Constant, Some(1f32.to_bits())),
            _ => continue,
        };
        edits.push(Box::new(move |editor| {
            let one = editor.declare(op, Some(own_type), bits);
            replace(editor, value, one);
        }));
    }
    edits
}

fn as_zero<'a>(index: &Index, value: &'a Instruction) -> Option<Edit<'a>> {
    let own_type = value.result_type?;
    let (op, bits) = match index.type_by_id(own_type) {
        Type::Bool => (Op::ConstantFalse, None),
        Type::Int { bits: ..=32, .. } | Type::Float { bits: ..=32, .. } => (Op::Constant, Some(0)),
        Type::Int { .. }
        | Type::Float { .. }
        | Type::Vector { .. }
        | Type::Matrix { .. }
        | Type::Array { .. }
        | Type::Struct { .. } => (Op::ConstantNull, None),
        _ => return None,
    };
    Some(Box::new(move |editor: &mut Editor| {
        let zero = editor.declare(op, Some(own_type), bits);
        replace(editor, value, zero);
    }))
}

/// A value gives way to one of its operands, to what was last stored where it is loaded from, or to
/// a value just before it.
pub(super) fn earlier_values(index: &Index) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for function in index.functions() {
        let body: Vec<_> = function.body().collect();
        for (position, &value) in body.iter().enumerate().rev() {
            let Some(own_type) = value.result_type.filter(|_| !value.is(Op::Variable)) else {
                continue;
            };
            let before = || body[..position].iter().rev();
            let is_last_store = |it: &&&Instruction| {
                it.is(Op::Store) && value.is(Op::Load) && it.operands[0] == value.operands[0]
            };
            let stored = before().find(is_last_store).map(|store| store.operands[1]);
            let fits =
                |id: &Id| index.type_of(*id) == Some(own_type) && index.function(*id).is_none();
            let near = before()
                .filter_map(|it| it.result)
                .filter(fits)
                .take(EARLIER_VALUES);
            let mut seen = HashSet::new();
            let others = stored
                .into_iter()
                .chain(index.used_ids(value).filter(fits))
                .chain(near);
            for other in others.filter(|&id| seen.insert(id) && Some(id) != value.result) {
                edits.push(Box::new(move |editor| replace(editor, value, other)));
            }
        }
    }
    edits
}

/// A constant gives way to an earlier one of its type, or of the same bits. A vector becomes zero.
pub(super) fn equal_constants(index: &Index) -> Vec<Edit<'_>> {
    use Op::*;
    let is_constant = |it: &&Instruction| {
        matches!(
            it.op(),
            Some(Constant | ConstantNull | ConstantComposite | ConstantTrue | ConstantFalse)
        )
    };
    // A scope or the semantics of a barrier could change to one that only the reference allows.
    let is_synchronising = |it: &&Instruction| {
        it.is(ControlBarrier) || it.is(MemoryBarrier) || it.is_within(AtomicLoad, AtomicXor)
    };
    let fixed: HashSet<_> = code(index)
        .filter(is_synchronising)
        .flat_map(|it| index.used_ids(it))
        .collect();
    let constants: Vec<_> = index.globals().filter(is_constant).collect();
    let mut edits: Vec<Edit> = Vec::new();
    for &constant in constants
        .iter()
        .rev()
        .filter(|it| it.result.is_some_and(|id| !fixed.contains(&id)))
    {
        if constant.is(ConstantComposite) {
            edits.push(Box::new(move |editor| {
                *editor.edit(constant) =
                    Instruction::new(ConstantNull, constant.result_type, constant.result, [])
            }));
        }
        let others = constants.iter().filter(|it| it.result != constant.result);
        let same_bits = others
            .clone()
            .filter(|it| it.operands == constant.operands && it.opcode == constant.opcode);
        let same_type = others.filter(|it| it.result_type == constant.result_type);
        for other in same_bits
            .take(1)
            .chain(same_type.take(EARLIER_VALUES))
            .filter_map(|it| it.result)
        {
            edits.push(Box::new(move |editor| replace(editor, constant, other)));
        }
    }
    edits
}
