//! The values of integer constants, once a pipeline has specialised them. They give the lengths of
//! arrays, such as `uint cells[2 * N]`.

use crate::spirv::{Id, Index, Instruction, Type};
use rspirv::spirv::{Decoration, Op};
use std::collections::HashMap;

pub(crate) struct Constants<'a> {
    index: &'a Index,
    values: HashMap<Id, u32>,
}

impl<'a> Constants<'a> {
    /// `specialization` has constants' ids with their values' bytes.
    pub fn of(index: &'a Index, specialization: &[(u32, Vec<u8>)]) -> Constants<'a> {
        let mut constants = Constants {
            index,
            values: HashMap::new(),
        };
        for global in index.globals() {
            let Some(id) = global.result else {
                continue;
            };
            let own = index.decoration_value(id, Decoration::SpecId);
            let given = specialization.iter().find(|(id, _)| Some(*id) == own);
            let value = match (given, global.op()) {
                (Some((_, bytes)), _) => one_word(bytes),
                (_, Some(Op::SpecConstantTrue | Op::ConstantTrue)) => Some(1),
                (_, Some(Op::SpecConstantFalse | Op::ConstantFalse)) => Some(0),
                (_, Some(Op::SpecConstantOp)) => constants.compute(global),
                _ => index.constant_or_default(id),
            };
            constants.values.extend(value.map(|value| (id, value)));
        }
        constants
    }

    pub fn get(&self, id: Id) -> Option<u32> {
        self.values.get(&id).copied()
    }

    /// Only numbers of 32 bits and truths are computed with.
    fn operand(&self, id: Id) -> Option<u32> {
        match self.index.type_by_id(self.index.type_of(id)?) {
            Type::Bool | Type::Int { bits: 32, .. } => self.get(id),
            _ => None,
        }
    }

    fn compute(&self, constant: &Instruction) -> Option<u32> {
        let (&op, operands) = constant.operands.split_first()?;
        let op = Op::from_u32(op)?;
        match (op, operands) {
            (Op::CompositeExtract, &[composite, part]) => {
                let composite = self.index.definition(composite)?;
                match composite.op()? {
                    Op::ConstantComposite | Op::SpecConstantComposite => {
                        self.get(*composite.operands.get(part as usize)?)
                    }
                    _ => None,
                }
            }
            (Op::Select, &[condition, yes, no]) => {
                self.get(if self.get(condition)? != 0 { yes } else { no })
            }
            (Op::SNegate, &[a]) => Some(self.operand(a)?.wrapping_neg()),
            (Op::Not, &[a]) => Some(!self.operand(a)?),
            (Op::LogicalNot, &[a]) => Some((self.operand(a)? == 0).into()),
            (_, &[a, b]) => binary(op, self.operand(a)?, self.operand(b)?),
            _ => None,
        }
    }
}

fn one_word(bytes: &[u8]) -> Option<u32> {
    let bytes = bytes.iter().rev();
    let value = bytes.fold(0u64, |value, &byte| value << 8 | u64::from(byte));
    value.try_into().ok()
}

fn binary(op: Op, a: u32, b: u32) -> Option<u32> {
    let (signed_a, signed_b) = (a.cast_signed(), b.cast_signed());
    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv => signed_a.checked_div(signed_b)?.cast_unsigned(),
        // Vulkan leaves these undefined for a negative operand.
        Op::SRem | Op::SMod if signed_a >= 0 && signed_b > 0 => a % b,
        Op::ShiftLeftLogical => a.checked_shl(b)?,
        Op::ShiftRightLogical => a.checked_shr(b)?,
        Op::ShiftRightArithmetic => signed_a.checked_shr(b)?.cast_unsigned(),
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => return None,
    })
}
