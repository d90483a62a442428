//! The core instructions on integers, truths and bits.

use super::{Computation, joint_doubt};
use crate::execute::reference::program::Detail;
use crate::execute::reference::stop::{Result, Rule, poison_decides};
use crate::execute::reference::value::{Class, Doubt, Reason, Value, ones};
use rspirv::spirv::Op;

/// The operations of two integers that atomics and subgroups share. `None` for any other.
pub(in super::super) fn combine_integers(op: Op, a: Value, b: Value, width: u8) -> Option<Value> {
    use Op::*;
    let (x, y) = (a.bits, b.bits);
    let bits = match op {
        AtomicIAdd | GroupNonUniformIAdd => x.wrapping_add(y),
        AtomicISub => x.wrapping_sub(y),
        GroupNonUniformIMul => x.wrapping_mul(y),
        AtomicUMin | GroupNonUniformUMin => x.min(y),
        AtomicUMax | GroupNonUniformUMax => x.max(y),
        AtomicSMin | GroupNonUniformSMin => a.signed(width).min(b.signed(width)) as u64,
        AtomicSMax | GroupNonUniformSMax => a.signed(width).max(b.signed(width)) as u64,
        AtomicAnd | GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => x & y,
        AtomicOr | GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => x | y,
        AtomicXor | GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor => x ^ y,
        _ => return None,
    };
    Some(Value {
        bits: bits & ones(width),
        doubt: joint_doubt(&[a, b]),
    })
}

impl Computation<'_> {
    /// Applies an operation that is defined for all bits. Its result is cut to the result's width.
    #[inline(always)]
    pub(super) fn map_bits<const N: usize>(
        &mut self,
        operation: impl Fn([u64; N]) -> u64,
    ) -> Result<()> {
        let mask = ones(self.step.result.scalar.width);
        self.map(|values: [Value; N]| {
            let bits = operation(values.map(|it| it.bits)) & mask;
            Ok(Value {
                bits,
                doubt: joint_doubt(&values),
            })
        })
    }

    /// As [`Self::map_bits`], with the arguments taken as signed.
    #[inline(always)]
    pub(super) fn map_signed<const N: usize>(
        &mut self,
        operation: impl Fn([i64; N]) -> i64,
    ) -> Result<()> {
        let width = self.width();
        self.map_bits(|bits: [u64; N]| {
            operation(bits.map(|it| Value::exact(it).signed(width))) as u64
        })
    }

    pub(super) fn integer_step(&mut self) -> Result<()> {
        use Op::*;
        let decorations = self.step.decorations;
        if decorations.no_signed_wrap || decorations.no_unsigned_wrap {
            self.check_wrap()?;
        }
        match self.step.op {
            IAdd => self.map_bits(|[a, b]| a.wrapping_add(b)),
            ISub => self.map_bits(|[a, b]| a.wrapping_sub(b)),
            IMul => self.map_bits(|[a, b]| a.wrapping_mul(b)),
            SNegate => self.map_bits(|[a]| a.wrapping_neg()),
            UDiv | UMod | SDiv | SRem | SMod => self.divide(),
            ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic => self.shift(),
            LogicalAnd => self.short_circuit(false),
            LogicalOr => self.short_circuit(true),
            BitwiseAnd => self.map_bits(|[a, b]| a & b),
            BitwiseOr => self.map_bits(|[a, b]| a | b),
            BitwiseXor | LogicalNotEqual => self.map_bits(|[a, b]| a ^ b),
            Not | LogicalNot => self.map_bits(|[a]| !a),
            IEqual | LogicalEqual | PtrEqual => self.map_bits(|[a, b]| (a == b).into()),
            INotEqual | PtrNotEqual => self.map_bits(|[a, b]| (a != b).into()),
            ULessThan => self.map_bits(|[a, b]| (a < b).into()),
            ULessThanEqual => self.map_bits(|[a, b]| (a <= b).into()),
            UGreaterThan => self.map_bits(|[a, b]| (a > b).into()),
            UGreaterThanEqual => self.map_bits(|[a, b]| (a >= b).into()),
            SLessThan => self.map_signed(|[a, b]| (a < b).into()),
            SLessThanEqual => self.map_signed(|[a, b]| (a <= b).into()),
            SGreaterThan => self.map_signed(|[a, b]| (a > b).into()),
            SGreaterThanEqual => self.map_signed(|[a, b]| (a >= b).into()),
            UConvert | ConvertPtrToU | ConvertUToPtr => self.map_bits(|[a]| a),
            SConvert => self.map_signed(|[a]| a),
            BitCount => self.map_bits(|[a]| a.count_ones().into()),
            BitReverse => {
                let unused = 64 - u32::from(self.width());
                self.map_bits(|[a]| a.reverse_bits() >> unused)
            }
            PtrDiff => {
                let stride = match self.step.detail {
                    Detail::Array { stride, .. } => stride.max(1) as i64,
                    _ => 1,
                };
                self.map_signed(|[a, b]| a.wrapping_sub(b) / stride)
            }
            SampledImage => self.map_bits(|[image, sampler]| image & ones(32) | sampler << 32),
            Image => self.map_bits(|[both]| both & ones(32)),
            Select => self.map(|[condition, a, b]| {
                Ok(if condition.is_true() { a } else { b }.doubted(condition.doubt))
            }),
            BitFieldInsert | BitFieldUExtract | BitFieldSExtract => self.bit_field(),
            IAddCarry | ISubBorrow | UMulExtended | SMulExtended => self.extended(),
            SDot | UDot | SUDot | SDotAccSat | UDotAccSat | SUDotAccSat => self.integer_dot(),
            Any | All | Bitcast | VectorExtractDynamic | VectorInsertDynamic => self.vector_step(),
            _ => self.float_step(),
        }
    }

    /// Writes the result's slots, which the step itself then overwrites.
    fn check_wrap(&mut self) -> Result<()> {
        let (op, width, decorations) = (self.step.op, self.width(), self.step.decorations);
        let whole = move |a: i128, b: i128| match op {
            Op::IAdd => a.checked_add(b),
            Op::ISub => a.checked_sub(b),
            Op::IMul => a.checked_mul(b),
            Op::ShiftLeftLogical if (0..width.into()).contains(&b) => a.checked_mul(1 << b),
            Op::SNegate => a.checked_neg(),
            _ => Some(0),
        };
        let check = |a: Value, b: Value| {
            let signed = whole(a.signed(width).into(), b.signed(width).into());
            let unsigned = whole(a.bits.into(), b.bits.into());
            let half = 1i128 << (width - 1);
            let wraps = decorations.no_signed_wrap
                && !signed.is_some_and(|it| (-half..half).contains(&it))
                || decorations.no_unsigned_wrap
                    && !unsigned.is_some_and(|it| (0..2 * half).contains(&it));
            if wraps {
                Rule::Wrap.broken(format!("Op{op:?} wraps"))
            } else {
                Ok(a)
            }
        };
        match self.step.arguments.len() {
            1 => self.map(|[a]| check(a, a)),
            _ => self.map(|[a, b]| check(a, b)),
        }
    }

    fn divide(&mut self) -> Result<()> {
        let (op, width) = (self.step.op, self.width());
        let negative = self.doubt(Reason::NegativeRemainder);
        self.map(|[a, b]| {
            if b.is_poison() {
                return poison_decides("a divisor", b.doubt);
            }
            if b.bits == 0 {
                return Rule::Division.broken("division by zero");
            }
            let (x, y, mut doubt) = (a.signed(width), b.signed(width), joint_doubt(&[a, b]));
            let bits = match op {
                Op::UDiv => a.bits / b.bits,
                Op::UMod => a.bits % b.bits,
                _ if y == -1 && a.bits == 1 << (width - 1) => {
                    return Rule::Division.broken(format!("the division of {x} by -1 overflows"));
                }
                Op::SDiv => (x / y) as u64,
                _ => {
                    if x < 0 || y < 0 {
                        doubt = doubt.or(negative);
                    }
                    let takes_divisors_sign = op == Op::SMod && x % y != 0 && (x < 0) != (y < 0);
                    (x % y + if takes_divisors_sign { y } else { 0 }) as u64
                }
            };
            Ok(Value {
                bits: bits & ones(width),
                doubt,
            })
        })
    }

    /// An operand that is `decisive` hides any doubt of the other. Compilers write `a && b` so,
    /// where `b` has a value only if `a` holds.
    fn short_circuit(&mut self, decisive: bool) -> Result<()> {
        self.map(|both: [Value; 2]| {
            let deciding = both.iter().filter(|it| it.is_true() == decisive);
            Ok(match deciding.min_by_key(|it| it.doubt.class()) {
                Some(&surest) => surest,
                None => both[0].doubted(joint_doubt(&both)),
            })
        })
    }

    fn shift(&mut self) -> Result<()> {
        let (op, width, too_wide) = (self.step.op, self.width(), self.doubt(Reason::TooWide));
        self.map(|[base, count]| {
            // Most devices take only the low bits of the count.
            let by = count.bits & u64::from(width - 1);
            let bits = match op {
                Op::ShiftLeftLogical => base.bits << by,
                Op::ShiftRightLogical => base.bits >> by,
                _ => (base.signed(width) >> by) as u64,
            };
            let value = Value {
                bits: bits & ones(width),
                doubt: joint_doubt(&[base, count]),
            };
            Ok(if by == count.bits {
                value
            } else {
                value.doubted(too_wide)
            })
        })
    }

    fn bit_field(&mut self) -> Result<()> {
        let (op, width) = (self.step.op, self.width());
        let (too_wide, partly) = (
            self.doubt(Reason::TooWide),
            self.doubt(Reason::PartlyWritten),
        );
        let field = move |offset: Value, count: Value| {
            let fits = offset.bits.saturating_add(count.bits) <= width.into();
            let mask = if count.bits == 0 {
                0
            } else {
                ones(count.bits.min(64) as u8)
            };
            let doubt = joint_doubt(&[offset, count]).or(if fits { Doubt::NONE } else { too_wide });
            (offset.bits % 64, mask, doubt)
        };
        if op == Op::BitFieldInsert {
            return self.map(|[mut base, insert, offset, count]| {
                // Doubt is not kept bit by bit, and a word of bit fields is written one at a time.
                if base.doubt.class() == Class::Poison {
                    base.doubt = partly;
                }
                let (offset, mask, doubt) = field(offset, count);
                let bits = base.bits & !(mask << offset) | (insert.bits & mask) << offset;
                Ok(Value {
                    bits: bits & ones(width),
                    doubt: joint_doubt(&[base, insert]).or(doubt),
                })
            });
        }
        self.map(|[base, offset, count]| {
            let (offset, mask, doubt) = field(offset, count);
            let mut bits = base.bits >> offset & mask;
            if op == Op::BitFieldSExtract && bits > mask >> 1 {
                bits |= !mask;
            }
            Ok(Value {
                bits: bits & ones(width),
                doubt: joint_doubt(&[base]).or(doubt),
            })
        })
    }

    /// The operations that give a struct of a low half and a high one.
    fn extended(&mut self) -> Result<()> {
        let (op, width) = (self.step.op, self.width());
        self.map_whole(|arguments| {
            let (mut lows, mut highs) = (Vec::new(), Vec::new());
            for (&a, &b) in arguments[0].iter().zip(&arguments[1]) {
                let (x, y) = (u128::from(a.bits), u128::from(b.bits));
                let whole = match op {
                    Op::IAddCarry => x + y,
                    Op::ISubBorrow => {
                        x.wrapping_sub(y) & u128::from(ones(width)) | u128::from(x < y) << width
                    }
                    Op::UMulExtended => x * y,
                    _ => (i128::from(a.signed(width)) * i128::from(b.signed(width))) as u128,
                };
                let doubt = joint_doubt(&[a, b]);
                lows.push(Value {
                    bits: whole as u64 & ones(width),
                    doubt,
                });
                highs.push(Value {
                    bits: (whole >> width) as u64 & ones(width),
                    doubt,
                });
            }
            Ok([lows, highs].concat())
        })
    }

    fn integer_dot(&mut self) -> Result<()> {
        use Op::*;
        let (op, result_width) = (self.step.op, self.step.result.scalar.width);
        let is_packed = self.step.arguments[0].len == 1;
        let width = if is_packed { 8 } else { self.width() };
        let numbers = move |values: &[Value], is_signed: bool| {
            let packed = [0, 8, 16, 24].map(|shift| Value::exact(values[0].bits >> shift & 0xFF));
            let number = |it: &Value| {
                if is_signed {
                    it.signed(width).into()
                } else {
                    it.bits.into()
                }
            };
            if is_packed { &packed } else { values }
                .iter()
                .map(number)
                .collect::<Vec<i128>>()
        };
        let is_signed = !matches!(op, UDot | UDotAccSat);
        self.map_whole(|arguments| {
            let a = numbers(&arguments[0], is_signed);
            let b = numbers(&arguments[1], matches!(op, SDot | SDotAccSat));
            let mut sum = a
                .iter()
                .zip(b)
                .fold(0i128, |sum, (a, b)| sum.wrapping_add(a.wrapping_mul(b)));
            if let Some(accumulator) = arguments.get(2).map(|it| it[0]) {
                let half = 1i128 << (result_width - 1);
                sum = match is_signed {
                    true => sum
                        .saturating_add(accumulator.signed(result_width).into())
                        .clamp(-half, half - 1),
                    false => sum
                        .saturating_add(accumulator.bits.into())
                        .clamp(0, 2 * half - 1),
                };
            }
            Ok(vec![Value {
                bits: sum as u64 & ones(result_width),
                doubt: joint_doubt(&arguments.concat()),
            }])
        })
    }
}
