//! Which instructions and branches stay well defined when they are given other values.

use crate::spirv::{Block, Id, Index, Instruction, Type};
use rspirv::spirv::{Op, StorageClass};
use std::collections::HashSet;

/// If `instruction` only computes a value, how many of its first operands may be anything. The rest
/// must keep their true values, since others might be undefined: an index, a divisor, a shift.
pub(super) fn free_operands(index: &Index, instruction: &Instruction) -> Option<usize> {
    let mut ids = index.used_ids(instruction).chain(instruction.result);
    if ids.any(|id| index.pointer_type(id).is_some()) {
        return None;
    }
    let all = instruction.operands.len();
    Some(match instruction.op()? {
        Op::VectorExtractDynamic | Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => 1,
        Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical => 1,
        Op::BitFieldSExtract | Op::BitFieldUExtract => 1,
        Op::VectorInsertDynamic | Op::BitFieldInsert => 2,
        // The operands of these are a scope, a value and a lane.
        Op::GroupNonUniformBroadcast
        | Op::GroupNonUniformBallotBitExtract
        | Op::GroupNonUniformQuadBroadcast
        | Op::GroupNonUniformShuffle
        | Op::GroupNonUniformShuffleXor
        | Op::GroupNonUniformShuffleUp
        | Op::GroupNonUniformShuffleDown => 2,
        Op::GroupNonUniformInverseBallot => 0,
        Op::Phi | Op::CopyLogical => all,
        _ if index.is_glsl_function(instruction)
            || instruction.is_within(Op::VectorShuffle, Op::Transpose)
            || instruction.is_within(Op::ConvertFToU, Op::BitCount)
            || instruction.is_within(Op::SDot, Op::SUDotAccSat)
            || involves_other_lanes(instruction) =>
        {
            all
        }
        _ => return None,
    })
}

/// For a shift by 32-bit amounts, the mask that brings any amount into range. With that mask, the
/// amount may be wrong too.
pub(super) fn shift_mask(index: &Index, instruction: &Instruction) -> Option<u32> {
    if !instruction.is_within(Op::ShiftRightLogical, Op::ShiftLeftLogical) {
        return None;
    }
    let bits_of = |value| match index.type_by_id(index.scalar_type(index.type_of(value)?)) {
        Type::Int { bits, .. } => Some(bits),
        _ => None,
    };
    let (shifted, amount) = (instruction.operands[0], instruction.operands[1]);
    if bits_of(amount)? != 32 {
        return None;
    }
    bits_of(shifted)?.checked_sub(1)
}

fn involves_other_lanes(instruction: &Instruction) -> bool {
    instruction.is_within(Op::DPdx, Op::FwidthCoarse)
        || instruction.is_within(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap)
}

/// If the selection that `header` starts only chooses between values, as `?:` does: the results and
/// local variables that it decides. Either side of such a selection is safe to run, whatever the
/// condition.
pub(super) fn chosen_values(index: &Index, header: Block) -> Option<Vec<Id>> {
    let [.., merge, branch] = header.instructions else {
        return None;
    };
    if !merge.is(Op::SelectionMerge) {
        return None;
    }
    let merge_label = merge.operands[0];
    let mut pending = branch.operands.get(1..3)?.to_vec();
    let mut seen = HashSet::new();
    let mut decided = Vec::new();
    while let Some(label) = pending.pop() {
        if !seen.insert(label) {
            continue;
        }
        let instructions = index.block(label)?.instructions;
        let phis = instructions.iter().filter(|it| it.is(Op::Phi));
        decided.extend(phis.filter_map(|phi| phi.result));
        if label == merge_label {
            continue;
        }
        for instruction in instructions {
            match (instruction.op()?, &instruction.operands[..]) {
                (Op::Branch, &[target]) => pending.push(target),
                (Op::BranchConditional, &[_, if_so, if_not, ..]) => pending.extend([if_so, if_not]),
                (Op::Store, &[pointer, ..]) if is_local(index, pointer) => decided.push(pointer),
                _ if is_safe_anywhere(index, instruction) => {}
                _ => return None,
            }
        }
    }
    Some(decided)
}

fn is_local(index: &Index, pointer: Id) -> bool {
    let class = index.pointer_type(pointer).map(|pointer| pointer.class);
    matches!(class, Some(StorageClass::Function | StorageClass::Private))
}

/// Whether an instruction has no effect, and is defined even where the shader meant to skip it.
fn is_safe_anywhere(index: &Index, instruction: &Instruction) -> bool {
    let are_constant_from = |first: usize| {
        let positions = index.id_positions(instruction).into_iter();
        let mut checked = positions.filter(|&position| position >= first);
        checked.all(|position| index.constant(instruction.operands[position]).is_some())
    };
    match instruction.op() {
        Some(Op::SelectionMerge | Op::Load | Op::Line | Op::NoLine) => true,
        Some(Op::AccessChain | Op::InBoundsAccessChain) => are_constant_from(1),
        _ if involves_other_lanes(instruction) => false,
        _ => free_operands(index, instruction).is_some_and(are_constant_from),
    }
}
