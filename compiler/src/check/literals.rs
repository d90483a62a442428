//! Literals without a suffix, which before HLSL 202x take their type from their use.
//!
//! Among themselves such literals are 64 bits wide, and an expression made only of them is still a
//! literal, even if its value is not known. A module must not need 64-bit types for that, so the
//! expression gets its types when it is converted. For `float x = (c ? 0xffffffff : 0) / 2;`:
//!
//! 1. The division is a literal integer, and is left as it is.
//! 2. On conversion to `float`, all its steps are seen to lie in 0 to 2^32 - 1.
//! 3. So the division is done in `uint`, which gives the same result as 64 bits would.

use super::Checker;
use super::hir::{Expr, ExprKind};
use super::types::{Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::intrinsics::Intrinsic;
use crate::options::Language;
use crate::preprocess::lexer;
use crate::scalar::{BinaryOp, Scalar, UnaryOp};
use crate::vocabulary::Prim;

/// The least and the greatest value that a literal integer expression can have.
#[derive(Clone, Copy)]
struct Bounds {
    least: i128,
    greatest: i128,
}

impl Bounds {
    const UNKNOWN: Bounds = Bounds {
        least: i64::MIN as i128,
        greatest: i64::MAX as i128,
    };

    /// The bounds of `values`, or none if one of them wraps around in 64 bits.
    fn of(values: impl IntoIterator<Item = i128>) -> Bounds {
        let mut bounds = Bounds {
            least: 0,
            greatest: 0,
        };
        for value in values {
            if i64::try_from(value).is_err() {
                return Bounds::UNKNOWN;
            }
            bounds.least = bounds.least.min(value);
            bounds.greatest = bounds.greatest.max(value);
        }
        bounds
    }

    fn union(self, other: Bounds) -> Bounds {
        Bounds::of([self.least, self.greatest, other.least, other.greatest])
    }

    fn after(self, op: BinaryOp, right: Bounds) -> Bounds {
        let corners = |apply: fn(i128, i128) -> i128| {
            Bounds::of([
                apply(self.least, right.least),
                apply(self.least, right.greatest),
                apply(self.greatest, right.least),
                apply(self.greatest, right.greatest),
            ])
        };
        match op {
            BinaryOp::Add => corners(|a, b| a + b),
            BinaryOp::Sub => corners(|a, b| a - b),
            BinaryOp::Mul => corners(|a, b| a * b),
            BinaryOp::Div if right.least < 0 => {
                self.union(Bounds::of([-self.least, -self.greatest]))
            }
            BinaryOp::Div | BinaryOp::Rem => self,
            // A narrower type would use fewer bits of such a count.
            BinaryOp::Shl | BinaryOp::Shr if right.least < 0 || right.greatest >= 32 => {
                Bounds::UNKNOWN
            }
            BinaryOp::Shl => corners(|a, b| a << b),
            BinaryOp::Shr => self,
            _ => {
                let both = self.union(right);
                let magnitude = (both.greatest + 1).max(-both.least) as u128;
                let power = magnitude.next_power_of_two() as i128;
                Bounds::of([if both.least < 0 { -power } else { 0 }, power - 1])
            }
        }
    }

    /// The narrowest scalar that holds all the values.
    fn prim(self) -> Prim {
        if self.least >= i32::MIN.into() && self.greatest <= i32::MAX.into() {
            Prim::Int
        } else if self.least >= 0 && self.greatest <= u32::MAX.into() {
            Prim::Uint
        } else {
            Prim::Int64
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn number(&mut self, text: &str, span: Span) -> Result<Expr<'a>> {
        let adapts = self.options.language < Language::Hlsl202x;
        let is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
        let is_float = !is_hexadecimal && text.contains(['.', 'e', 'E', 'f', 'F', 'h', 'H']);
        let parsed = if is_float {
            float_literal(text, adapts)
        } else {
            integer_literal(text, adapts)
        };
        let Some((prim, written)) = parsed else {
            return Err(self.error(span, format!("`{text}` is not a number that HLSL can hold")));
        };
        let bits = prim.machine().wrap(written);
        if bits != written {
            let message =
                format!("`{text}` is cut to 32 bits; a 64-bit literal ends in `ll` or `ull`");
            self.diagnostics.warning(span, message);
        }
        let available = self.available_prim(prim, span)?;
        let ty = self.types.scalar(available);
        Ok(self.constant(ty, prim.machine().convert(available.machine(), bits), span))
    }

    /// The bounds of `value`. `hull` grows to hold those of every step on the way to it.
    fn bounds(&self, value: Expr<'a>, hull: &mut Bounds) -> Bounds {
        let bounds = match *value.kind {
            ExprKind::Constant(bits) => {
                Bounds::of(bits.iter().map(|bits| Scalar::I64.integer_value(*bits)))
            }
            ExprKind::Conditional(_, yes, no)
            | ExprKind::Intrinsic(Intrinsic::Select, &[_, yes, no]) => {
                self.bounds(yes, hull).union(self.bounds(no, hull))
            }
            ExprKind::Convert(operand) => self.bounds(operand, hull),
            ExprKind::Unary(op, operand) => {
                let Bounds { least, greatest } = self.bounds(operand, hull);
                let offset = i128::from(op == UnaryOp::Not);
                Bounds::of([-least - offset, -greatest - offset])
            }
            ExprKind::Binary(op, left, right) => {
                self.bounds(left, hull).after(op, self.bounds(right, hull))
            }
            _ => Bounds::UNKNOWN,
        };
        *hull = hull.union(bounds);
        bounds
    }

    /// Bounds that hold all of `values`, and each step of computing them.
    fn common_bounds(&self, values: &[Expr<'a>]) -> Bounds {
        let mut hull = Bounds::of([]);
        for value in values {
            self.bounds(*value, &mut hull);
        }
        hull
    }

    /// The scalar that `values` take where nothing asks for another. `prim` is what they have in
    /// common, and is returned unless it is a literal's.
    pub(super) fn natural_prim(&self, prim: Prim, values: &[Expr<'a>]) -> Prim {
        match prim {
            Prim::LiteralInt => self.common_bounds(values).prim(),
            Prim::LiteralFloat => Prim::Float,
            _ => prim,
        }
    }

    /// Whether none of the literal integers can be negative.
    pub(super) fn are_never_negative(&self, values: &[Expr<'a>]) -> bool {
        self.common_bounds(values).least >= 0
    }

    /// Rebuilds a literal expression whose value is not known, so that it can be converted to `to`
    /// with no 64-bit arithmetic. Any other expression is returned as it is.
    pub(super) fn settled(&mut self, value: Expr<'a>, to: TypeId) -> Expr<'a> {
        let Type::Numeric(literal, shape) = self.types.get(value.ty) else {
            return value;
        };
        if !literal.is_literal() || self.constant_of(value).is_some() {
            return value;
        }
        let wanted = match self.types.numeric(to) {
            Some((prim, _)) if prim.is_literal() => return value,
            Some((prim, _)) => prim,
            None => self.natural_prim(literal, &[value]),
        };
        // The low bits of these operations' results depend only on their operands' low bits.
        let wraps = match *value.kind {
            ExprKind::Binary(op, ..) => {
                matches!(op, BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul) || op.is_bitwise()
            }
            _ => true,
        };
        let computes = matches!(value.kind, ExprKind::Unary(..) | ExprKind::Binary(..));
        let is_direct = match literal {
            _ if !computes => true,
            Prim::LiteralFloat => matches!(wanted, Prim::Float | Prim::Double),
            _ => wraps && wanted.machine().is_integer(),
        };
        if is_direct {
            let ty = self.types.shaped(wanted, shape);
            return self.rebuilt(value, ty, Self::converted);
        }
        let prim = self.natural_prim(literal, &[value]);
        if matches!(prim, Prim::Uint | Prim::Int64) {
            let message = "these literals do not fit `int`, and DXC may cut them to the type that \
                           they are converted to; a suffix such as `u` says which type is meant";
            self.diagnostics.difference(value.span, message);
        }
        let ty = self.types.shaped(prim, shape);
        self.computed_in(value, ty)
    }

    /// `value`, with every step done in the scalar of `ty`, which is known to hold them all.
    fn computed_in(&mut self, value: Expr<'a>, ty: TypeId) -> Expr<'a> {
        self.rebuilt(value, ty, Self::computed_in)
    }

    /// The same operation with the type `ty`, on operands that `retype` gives that type.
    fn rebuilt(
        &mut self,
        value: Expr<'a>,
        ty: TypeId,
        retype: fn(&mut Self, Expr<'a>, TypeId) -> Expr<'a>,
    ) -> Expr<'a> {
        let kind = match *value.kind {
            ExprKind::Conditional(test, yes, no) => {
                ExprKind::Conditional(test, retype(self, yes, ty), retype(self, no, ty))
            }
            ExprKind::Intrinsic(Intrinsic::Select, &[test, yes, no]) => {
                let operands = [test, retype(self, yes, ty), retype(self, no, ty)];
                ExprKind::Intrinsic(Intrinsic::Select, self.keep_all(&operands))
            }
            ExprKind::Convert(operand) => return self.converted(operand, ty),
            ExprKind::Unary(op, operand) => ExprKind::Unary(op, retype(self, operand, ty)),
            ExprKind::Binary(op, left, right) => {
                ExprKind::Binary(op, retype(self, left, ty), retype(self, right, ty))
            }
            _ => ExprKind::Convert(value),
        };
        self.node(kind, ty, value.span)
    }
}

fn float_literal(text: &str, adapts: bool) -> Option<(Prim, u64)> {
    let plain = if adapts {
        Prim::LiteralFloat
    } else {
        Prim::Float
    };
    let (digits, prim) = match text.split_at(text.len() - 1) {
        _ if text.ends_with("#INF") => (text, plain),
        (digits, "f" | "F") => (digits, Prim::Float),
        (digits, "h" | "H") => (digits, Prim::Half),
        (digits, "l" | "L") => (digits, Prim::Double),
        _ => (text, plain),
    };
    let digits = if digits == "1.#INF" { "inf" } else { digits };
    // A 32-bit value read through a double would be rounded twice.
    let bits = match prim.machine() {
        Scalar::F32 => digits.parse::<f32>().ok()?.to_bits().into(),
        _ => digits.parse::<f64>().ok()?.to_bits(),
    };
    Some((prim, bits))
}

/// The literal's scalar and its value, which may be too large for that.
fn integer_literal(text: &str, adapts: bool) -> Option<(Prim, u64)> {
    let (value, suffix) = lexer::integer(text)?;
    let unsigned = suffix.contains(['u', 'U']);
    let longs = suffix.matches(['l', 'L']).count();
    let is_decimal = !text.starts_with('0');
    let prim = if adapts {
        // The suffix alone decides, and `l` names a 32-bit `long`.
        match (longs, unsigned) {
            (0, false) => Prim::LiteralInt,
            (1, false) if is_decimal => Prim::Int,
            (0 | 1, _) => Prim::Uint,
            (_, false) => Prim::Int64,
            (_, true) => Prim::Uint64,
        }
    } else {
        match value {
            ..=0x7fff_ffff if !unsigned && longs == 0 => Prim::Int,
            ..=0xffff_ffff if (unsigned || !is_decimal) && longs == 0 => Prim::Uint,
            ..=0x7fff_ffff_ffff_ffff if !unsigned => Prim::Int64,
            _ => Prim::Uint64,
        }
    };
    Some((prim, value))
}
