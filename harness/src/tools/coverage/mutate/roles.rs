//! Which instructions and branches stay well defined when they are given other values.

use super::program::{Program, id_at};
use crate::spirv::words::within;
use rspirv::dr::{Block, Function, Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};
use std::collections::HashSet;

/// If `instruction` only computes a value, the index of its first operand that must keep its true value, since another
/// might be undefined: an index, a divisor, a shift. Those before it may be anything.
pub(super) fn free_operands(program: &Program, instruction: &Instruction) -> Option<usize> {
    let (op, all) = (instruction.class.opcode, instruction.operands.len());
    let mut ids = instruction
        .operands
        .iter()
        .filter_map(Operand::id_ref_any)
        .chain(instruction.result_id);
    if ids.any(|id| program.pointer_type(id).is_some()) {
        return None;
    }
    Some(match op {
        Op::VectorExtractDynamic | Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => 1,
        Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical => 1,
        Op::BitFieldSExtract | Op::BitFieldUExtract => 1,
        Op::VectorInsertDynamic | Op::BitFieldInsert => 2,
        // A scope, a value and a lane.
        Op::GroupNonUniformBroadcast
        | Op::GroupNonUniformBallotBitExtract
        | Op::GroupNonUniformQuadBroadcast => 2,
        _ if within(
            op,
            Op::GroupNonUniformShuffle,
            Op::GroupNonUniformShuffleDown,
        ) =>
        {
            2
        }
        Op::GroupNonUniformInverseBallot => 0,
        Op::ExtInst if is_glsl(program, id_at(instruction, 0)) => all,
        Op::Phi | Op::CopyLogical => all,
        _ if within(op, Op::VectorShuffle, Op::Transpose)
            || within(op, Op::ConvertFToU, Op::BitCount)
            || within(op, Op::SDot, Op::SUDotAccSat)
            || involves_other_lanes(op) =>
        {
            all
        }
        _ => return None,
    })
}

/// For a shift by 32-bit amounts, the mask that brings any amount into range. With it, the amount may be wrong too.
pub(super) fn shift_mask(program: &Program, instruction: &Instruction) -> Option<u32> {
    let bits = |operand: usize| match program
        .definition(program.scalar_of(program.type_of(id_at(instruction, operand))))?
        .operands[..]
    {
        [Operand::LiteralBit32(bits), _] => Some(bits),
        _ => None,
    };
    let is_shift = within(
        instruction.class.opcode,
        Op::ShiftRightLogical,
        Op::ShiftLeftLogical,
    );
    (is_shift && bits(1)? == 32)
        .then(|| bits(0))
        .flatten()
        .map(|bits| bits - 1)
}

fn involves_other_lanes(op: Op) -> bool {
    within(op, Op::DPdx, Op::FwidthCoarse)
        || within(op, Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap)
}

fn is_glsl(program: &Program, set: u32) -> bool {
    program
        .definition(set)
        .is_some_and(|import| import.operands == [Operand::LiteralString("GLSL.std.450".into())])
}

/// If the selection that `header` starts only chooses between values, as `?:` does: the results and local variables that
/// it decides. Either side of such a selection is safe to run, whatever the condition.
pub(super) fn chosen_values(
    program: &Program,
    function: &Function,
    header: &Block,
) -> Option<Vec<Word>> {
    let [.., merge, branch] = &header.instructions[..] else {
        return None;
    };
    let merge = (merge.class.opcode == Op::SelectionMerge).then(|| id_at(merge, 0))?;
    let (mut pending, mut seen, mut decided) = (
        vec![id_at(branch, 1), id_at(branch, 2)],
        HashSet::new(),
        Vec::new(),
    );
    while let Some(label) = pending.pop() {
        let Some(block) = function
            .blocks
            .iter()
            .find(|block| block.label_id() == Some(label) && seen.insert(label))
        else {
            continue;
        };
        decided.extend(
            block
                .instructions
                .iter()
                .filter(|it| it.class.opcode == Op::Phi)
                .filter_map(|phi| phi.result_id),
        );
        for instruction in block.instructions.iter().filter(|_| label != merge) {
            let (op, first) = (instruction.class.opcode, id_at(instruction, 0));
            let are_constant = |from: usize| {
                instruction.operands[from..]
                    .iter()
                    .filter_map(Operand::id_ref_any)
                    .all(|id| program.constant(id).is_some())
            };
            match (op, program.pointer_type(first)) {
                (Op::Branch, _) => pending.push(first),
                (Op::BranchConditional, _) => {
                    pending.extend([id_at(instruction, 1), id_at(instruction, 2)])
                }
                (Op::Store, Some((StorageClass::Function | StorageClass::Private, _))) => {
                    decided.push(first)
                }
                (Op::SelectionMerge | Op::Load | Op::Line | Op::NoLine, _) => {}
                (Op::AccessChain | Op::InBoundsAccessChain, _) if are_constant(1) => {}
                _ if !involves_other_lanes(op)
                    && free_operands(program, instruction).is_some_and(are_constant) => {}
                _ => return None,
            }
        }
    }
    Some(decided)
}
