//! Operators and the usual arithmetic conversions.

use super::Checker;
use super::conversions::concrete_prim;
use super::hir::{Expr, ExprKind};
use super::types::{Type, TypeId};
use crate::diagnostic::{Reported, Result, Span};
use crate::intrinsics::Intrinsic;
use crate::options::Language;
use crate::parse::ast::{self, Prefix};
use crate::scalar::{BinaryOp, ScalarKind, UnaryOp};
use crate::vocabulary::{Prim, Shape};

/// The scalar that two operands are converted to. Unlike in C, the result is unsigned if either
/// integer is, even the narrower one.
pub fn common_prim(a: Prim, b: Prim) -> Prim {
    let (lower, higher) = (a.min(b), a.max(b));
    if lower == higher || lower.is_literal() {
        return higher;
    }
    let is_unsigned = lower.machine().kind() == ScalarKind::Unsigned;
    match (lower, higher) {
        (_, Prim::Half) if lower != Prim::Bool => Prim::Float,
        (_, Prim::Int) if is_unsigned => Prim::Uint,
        (_, Prim::Int64) if is_unsigned => Prim::Uint64,
        _ => concrete_prim(higher),
    }
}

/// C's rule, which `?:` follows for scalars from HLSL 202x on: narrow integers become `int`, and
/// then the higher rank wins. Two min-precision types keep HLSL's rule.
fn common_prim_in_c(a: Prim, b: Prim) -> Prim {
    let is_minimal = |prim| matches!(prim, Prim::MinInt | Prim::MinUint | Prim::MinFloat);
    if a == b || (is_minimal(a) && is_minimal(b)) {
        return common_prim(a, b);
    }
    a.max(b).max(Prim::Int)
}

/// A scalar spreads, and the larger of two shapes is cut down.
pub fn common_shape(a: Shape, b: Shape) -> Option<Shape> {
    match (a, b) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => Some(other),
        _ if b.count() == 1 => Some(a),
        _ if a.count() == 1 => Some(b),
        (Shape::Vector(a), Shape::Vector(b)) => Some(Shape::Vector(a.min(b))),
        (Shape::Matrix(a, b), Shape::Matrix(c, d)) => [Shape::Matrix(a, b), Shape::Matrix(c, d)]
            .into_iter()
            .find(|shape| *shape == Shape::Matrix(a.min(c), b.min(d))),
        _ if a.count() == b.count() => Some(a),
        (Shape::Matrix(2.., 2..), _) | (_, Shape::Matrix(2.., 2..)) => None,
        _ => Some(if a.count() < b.count() { a } else { b }),
    }
}

fn promoted(prim: Prim) -> Prim {
    if prim == Prim::Bool { Prim::Int } else { prim }
}

impl<'a> Checker<'a, '_> {
    fn wrong_operands(&mut self, symbol: &str, operands: &[Expr], span: Span) -> Reported {
        let types: Vec<_> = operands
            .iter()
            .map(|operand| format!("`{}`", self.types.name(operand.ty)))
            .collect();
        self.error(
            span,
            format!("`{symbol}` does not apply to {}", types.join(" and ")),
        )
    }

    /// Converts an operand, which may also be a scoped enum.
    fn operand(&mut self, value: Expr<'a>, ty: TypeId) -> Result<Expr<'a>> {
        if matches!(self.types.get(value.ty), Type::Enum(_)) {
            self.cast(value, ty)
        } else {
            self.convert(value, ty)
        }
    }

    pub(super) fn prefix(
        &mut self,
        op: Prefix,
        operand: &ast::Expr<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        let operand = self.expr(operand)?;
        let symbol = ["+", "-", "!", "~"][op as usize];
        if let Some(call) = self.overloaded_operator(symbol, operand, &[], span) {
            return call;
        }
        let Some((prim, shape)) = self
            .types
            .numeric(operand.ty)
            .filter(|(prim, _)| op != Prefix::Complement || !prim.machine().is_float())
        else {
            return Err(self.wrong_operands(symbol, &[operand], span));
        };
        let prim = if op == Prefix::Not {
            Prim::Bool
        } else {
            promoted(prim)
        };
        let ty = self.types.shaped(prim, shape);
        let operand = self.operand(operand, ty)?;
        Ok(match op {
            Prefix::Plus => self.node(ExprKind::Convert(operand), ty, span),
            Prefix::Minus => self.node(ExprKind::Unary(UnaryOp::Neg, operand), ty, span),
            Prefix::Not | Prefix::Complement => {
                self.node(ExprKind::Unary(UnaryOp::Not, operand), ty, span)
            }
        })
    }

    /// The type in which `left op right` is computed.
    fn operation_type(
        &mut self,
        op: BinaryOp,
        left: Expr<'a>,
        right: Expr<'a>,
        span: Span,
    ) -> Result<(Prim, Shape)> {
        let operands = [left, right];
        let (Some((a, left_shape)), Some((b, right_shape))) =
            (self.types.numeric(left.ty), self.types.numeric(right.ty))
        else {
            return Err(self.wrong_operands(op.symbol(), &operands, span));
        };
        self.warn_of_sign_of_enum(op, operands, span);
        let common = common_prim(a, b);
        let needs_integers = op.is_shift() || op.is_bitwise();
        let shape = match common_shape(left_shape, right_shape) {
            Some(shape) if !(needs_integers && common.machine().is_float()) => shape,
            _ => return Err(self.wrong_operands(op.symbol(), &operands, span)),
        };
        let by_zero = matches!(op, BinaryOp::Div | BinaryOp::Rem)
            && self
                .constant_of(right)
                .is_some_and(|bits| bits.contains(&0));
        let are_known = operands
            .iter()
            .all(|operand| self.constant_of(*operand).is_some());
        let prim = match op {
            _ if op.is_shift() && a.is_literal() && !b.is_literal() => {
                self.shifted_literal(right, span)
            }
            _ if op.is_shift() => promoted(a),
            _ if by_zero || (op.is_comparison() && !are_known) => {
                self.natural_prim(promoted(common), &operands)
            }
            _ if op.is_bitwise() => common,
            _ => promoted(common),
        };
        let prim = if common == Prim::Bool && matches!(op, BinaryOp::Eq | BinaryOp::Ne) {
            common
        } else {
            prim
        };
        Ok((prim, shape))
    }

    /// The scalar of `1 << count`, where the literal has no type of its own to keep.
    fn shifted_literal(&mut self, count: Expr<'a>, span: Span) -> Prim {
        let is_enum = matches!(self.types.get(count.ty), Type::Enum(_));
        let prim = match self.types.numeric(count.ty) {
            Some((Prim::Uint, _)) if !is_enum => Prim::Uint,
            _ => Prim::Int,
        };
        if self.options.warn_of_shifted_literals {
            let message = format!(
                "this literal is shifted as `{}`; \
                 a suffix such as `u` or `ll` says which type is meant",
                prim.name()
            );
            self.diagnostics.warning(span, message);
        }
        prim
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: Expr<'a>,
        right: Expr<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        if let Some(call) = self.overloaded_operator(op.symbol(), left, &[right], span) {
            return call;
        }
        let (prim, shape) = self.operation_type(op, left, right, span)?;
        let ty = self.types.shaped(prim, shape);
        let kind = ExprKind::Binary(op, self.operand(left, ty)?, self.operand(right, ty)?);
        let result = if op.is_comparison() {
            self.types.shaped(Prim::Bool, shape)
        } else {
            ty
        };
        let value = self.node(kind, result, span);
        // Bitwise operators promote `bool` too. Converting the result instead has the same value.
        if prim == Prim::Bool && op.is_bitwise() && !self.in_intrinsic_body() {
            let promoted = self.types.shaped(Prim::Int, shape);
            return Ok(self.converted(value, promoted));
        }
        Ok(value)
    }

    pub(super) fn logical(
        &mut self,
        op: BinaryOp,
        left: &ast::Expr<'a>,
        right: &ast::Expr<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        let (left, right) = (self.expr(left), self.expr(right));
        let (left, right) = (left?, right?);
        let (symbol, function) = if op == BinaryOp::And {
            ("&&", "and")
        } else {
            ("||", "or")
        };
        if let Some(call) = self.overloaded_operator(symbol, left, &[right], span) {
            return call;
        }
        let shape = self
            .types
            .numeric(left.ty)
            .zip(self.types.numeric(right.ty))
            .and_then(|(a, b)| common_shape(a.1, b.1));
        let shape = shape.ok_or_else(|| self.wrong_operands(symbol, &[left, right], span))?;
        if self.options.language < Language::Hlsl2021 {
            let ty = self.types.shaped(Prim::Bool, shape);
            let kind = ExprKind::Binary(op, self.operand(left, ty)?, self.operand(right, ty)?);
            return Ok(self.node(kind, ty, span));
        }
        if shape.count() > 1 {
            return Err(self.error(
                span,
                format!(
                    "`{symbol}` short-circuits, so it takes scalars; use `{function}` for vectors"
                ),
            ));
        }
        let (left, right) = (
            self.cast(left, TypeId::BOOL)?,
            self.cast(right, TypeId::BOOL)?,
        );
        let decided = self.constant(TypeId::BOOL, (op == BinaryOp::Or).into(), span);
        let (yes, no) = if op == BinaryOp::And {
            (right, decided)
        } else {
            (decided, right)
        };
        Ok(self.node(ExprKind::Conditional(left, yes, no), TypeId::BOOL, span))
    }

    pub(super) fn conditional(
        &mut self,
        written: &[ast::Expr<'a>; 3],
        span: Span,
    ) -> Result<Expr<'a>> {
        let [test, yes, no] = written.each_ref().map(|operand| self.expr(operand));
        let (test, yes, no) = (test?, yes?, no?);
        let (_, test_shape) = self
            .types
            .numeric(test.ty)
            .ok_or_else(|| self.wrong_operands("?", &[test], span))?;
        let common = self.types.numeric(yes.ty).zip(self.types.numeric(no.ty));
        let follows_c = self.options.language >= Language::Hlsl202x;
        let common = common.and_then(|operands| match operands {
            ((a, Shape::Scalar), (b, Shape::Scalar)) if follows_c => {
                Some((common_prim_in_c(a, b), Shape::Scalar))
            }
            ((a, yes), (b, no)) => Some((common_prim(a, b), common_shape(yes, no)?)),
        });
        let short_circuits = self.options.language >= Language::Hlsl2021;
        if test_shape.count() > 1 && short_circuits {
            return Err(self.error(
                test.span,
                "`?:` short-circuits, so its condition is a scalar; use `select` for vectors",
            ));
        }
        let is_pure = self.constant_of(yes).is_some()
            && self.constant_of(no).is_some()
            && test_shape.count() == 1;
        let ty = match common {
            Some((prim, shape))
                if !short_circuits
                    && !is_pure
                    && !matches!(self.types.get(yes.ty), Type::Enum(_)) =>
            {
                let shape = common_shape(shape, test_shape)
                    .ok_or_else(|| self.wrong_operands("?:", &[test, yes], span))?;
                let (ty, mask) = (
                    self.types.shaped(prim, shape),
                    self.types.shaped(Prim::Bool, shape),
                );
                let operands = [
                    self.operand(test, mask)?,
                    self.operand(yes, ty)?,
                    self.operand(no, ty)?,
                ];
                return Ok(self.node(
                    ExprKind::Intrinsic(Intrinsic::Select, self.keep_all(&operands)),
                    ty,
                    span,
                ));
            }
            _ if yes.ty == no.ty && self.types.get(yes.ty) != Type::String => yes.ty,
            Some((prim, shape)) => self.types.shaped(prim, shape),
            None if yes.ty != no.ty && self.conversion_cost(no.ty, yes.ty).is_some() => yes.ty,
            None if yes.ty != no.ty && self.conversion_cost(yes.ty, no.ty).is_some() => no.ty,
            None => return Err(self.wrong_operands("?:", &[yes, no], span)),
        };
        let kind = ExprKind::Conditional(
            self.cast(test, TypeId::BOOL)?,
            self.operand(yes, ty)?,
            self.operand(no, ty)?,
        );
        Ok(self.node(kind, ty, span))
    }

    pub(super) fn assign(
        &mut self,
        op: Option<BinaryOp>,
        target: &ast::Expr<'a>,
        value: &ast::Expr<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        let (target, value) = (self.expr(target), self.expr(value));
        let (target, value) = (target?, value?);
        let Some(op) = op else {
            self.require_writable(target)?;
            let value = self.convert(value, target.ty)?;
            return Ok(self.node(ExprKind::Assign(target, value), target.ty, span));
        };
        if matches!(self.types.get(target.ty), Type::Struct(_))
            && let Some(call) =
                self.overloaded_operator(&format!("{}=", op.symbol()), target, &[value], span)
        {
            return call;
        }
        self.update(op, target, value, false, span)
    }

    pub(super) fn step(
        &mut self,
        op: BinaryOp,
        postfix: bool,
        target: &ast::Expr<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        let (target, literal) = (self.expr(target)?, self.types.scalar(Prim::LiteralInt));
        let one = self.constant(literal, 1, span);
        self.update(op, target, one, postfix, span)
    }

    fn update(
        &mut self,
        op: BinaryOp,
        target: Expr<'a>,
        value: Expr<'a>,
        yields_old: bool,
        span: Span,
    ) -> Result<Expr<'a>> {
        self.require_writable(target)?;
        let (prim, _) = self.operation_type(op, target, value, span)?;
        let shape = self
            .types
            .numeric(target.ty)
            .map_or(Shape::Scalar, |found| found.1);
        let ty = self.types.shaped(prim, shape);
        let operand = self.operand(value, ty)?;
        Ok(self.node(
            ExprKind::Update {
                op,
                target,
                operand,
                yields_old,
            },
            target.ty,
            span,
        ))
    }
}
