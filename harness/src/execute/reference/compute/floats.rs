//! The core instructions on floats.

use super::Computation;
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::stop::{Result, Rule, unsupported};
use crate::execute::reference::value::{Class, Doubt, Value, ones};
use rspirv::spirv::Op;
use std::cmp::Ordering::{self, Equal, Greater, Less};

impl Computation<'_> {
    pub(super) fn float_step(&mut self) -> Result<()> {
        use Op::*;
        match self.step.op {
            FAdd => self.map_floats(|floats, [a, b]| floats.add(a, b)),
            FSub => self.map_floats(|floats, [a, b]| floats.subtract(a, b)),
            FMul | VectorTimesScalar | MatrixTimesScalar => {
                self.map_floats(|floats, [a, b]| floats.multiply(a, b))
            }
            FDiv => self.map_floats(|floats, [a, b]| floats.divide(a, b)),
            FRem => self.map_floats(|floats, [a, b]| floats.remainder(a, b, f64::trunc)),
            FMod => self.map_floats(|floats, [a, b]| floats.remainder(a, b, f64::floor)),
            FNegate => self.map_floats(|_, [a]| a.negated()),
            FOrdEqual => self.compare(&[Equal], false),
            FUnordEqual => self.compare(&[Equal], true),
            FOrdNotEqual => self.compare(&[Less, Greater], false),
            FUnordNotEqual => self.compare(&[Less, Greater], true),
            FOrdLessThan => self.compare(&[Less], false),
            FUnordLessThan => self.compare(&[Less], true),
            FOrdLessThanEqual => self.compare(&[Less, Equal], false),
            FUnordLessThanEqual => self.compare(&[Less, Equal], true),
            FOrdGreaterThan => self.compare(&[Greater], false),
            FUnordGreaterThan => self.compare(&[Greater], true),
            FOrdGreaterThanEqual => self.compare(&[Greater, Equal], false),
            FUnordGreaterThanEqual => self.compare(&[Greater, Equal], true),
            IsNan => self.classify(f64::is_nan),
            IsInf => self.classify(f64::is_infinite),
            FConvert => {
                let (from, to) = (
                    self.floats(self.width()),
                    self.floats(self.step.result.scalar.width),
                );
                self.map(|[x]| Ok(to.write(to.rounded(from.read(x), 0.0))))
            }
            QuantizeToF16 => {
                let mut halves = self.floats(16);
                halves.mode.flushes_denormals = Some(true);
                halves.mode.preserves_non_finite = true;
                self.map(|[x]| Ok(halves.rounded(Real::of(x, 32), 0.0).to_value(32)))
            }
            ConvertSToF | ConvertUToF => self.convert_to_float(),
            ConvertFToS | ConvertFToU => self.convert_to_integer(),
            Dot => self.map_whole_floats(|floats, it| vec![floats.dot(&it[0], &it[1])]),
            VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix | OuterProduct => {
                self.product()
            }
            op => unsupported(format!("Op{op:?}")),
        }
    }

    fn compare(&mut self, holds_for: &[Ordering], if_unordered: bool) -> Result<()> {
        let floats = self.floats(self.width());
        self.map(|[a, b]| {
            let (a, b) = (floats.read(a), floats.read(b));
            let holds = a
                .value
                .partial_cmp(&b.value)
                .map_or(if_unordered, |it| holds_for.contains(&it));
            Ok(Value {
                bits: holds.into(),
                doubt: floats.order_doubt(a, b),
            })
        })
    }

    fn classify(&mut self, test: fn(f64) -> bool) -> Result<()> {
        let floats = self.floats(self.width());
        self.map(|[x]| {
            let x = floats.read(x);
            let doubt = if x.doubt.class() == Class::Bounded {
                Doubt::NONE
            } else {
                x.doubt
            };
            Ok(Value {
                bits: test(x.value).into(),
                doubt,
            })
        })
    }

    fn convert_to_float(&mut self) -> Result<()> {
        let (width, is_signed) = (self.width(), self.step.op == Op::ConvertSToF);
        let floats = self.floats(self.step.result.scalar.width);
        self.map(|[x]| {
            let whole: i128 = if is_signed {
                x.signed(width).into()
            } else {
                x.bits.into()
            };
            // Rounding first to 64 bits and then to 32 could give the wrong neighbour.
            let value = if floats.width == 32 {
                (whole as f32).into()
            } else {
                whole as f64
            };
            let real = Real {
                value,
                doubt: x.doubt.as_bits(),
            };
            Ok(floats.write(floats.rounded(real, (whole - value as i128) as f64)))
        })
    }

    fn convert_to_integer(&mut self) -> Result<()> {
        let (width, floats) = (self.step.result.scalar.width, self.floats(self.width()));
        let span = 2f64.powi(width.into());
        let (range, kind) = match self.step.op {
            Op::ConvertFToS => (-span / 2.0..span / 2.0, "signed"),
            _ => (0.0..span, "unsigned"),
        };
        self.map(|[x]| {
            let real = Real::of(x, floats.width);
            let whole = floats.stepped(real, f64::trunc);
            if !range.contains(&whole.value) && !x.is_poison() {
                let number = real.value as f32;
                return Rule::Conversion
                    .broken(format!("{number:?} does not fit {width} {kind} bits"));
            }
            Ok(Value {
                bits: whole.value as i128 as u64 & ones(width),
                doubt: whole.doubt,
            })
        })
    }

    /// A vector is a matrix of one column on the right, and of one row on the left.
    fn product(&mut self) -> Result<()> {
        let left = self.step.arguments[0];
        let rows = if self.step.op == Op::VectorTimesMatrix {
            1
        } else {
            left.rows
        };
        self.map_whole_floats(|floats: &Floats, arguments| {
            let mut product = Vec::new();
            for column in arguments[1].chunks(left.len / rows) {
                for row in 0..rows {
                    let row: Vec<_> = arguments[0]
                        .iter()
                        .copied()
                        .skip(row)
                        .step_by(rows)
                        .collect();
                    product.push(floats.dot(&row, column));
                }
            }
            product
        })
    }
}
