//! Constant expressions. Operands are folded before their operator, so folding looks
//! one level deep.

use super::Checker;
use super::hir::{Expr, ExprKind, GlobalKind};
use super::types::{Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::intrinsics::{Intrinsic, Lowering};

use crate::parse::ast;

use crate::scalar::{BinaryOp, Scalar, UnaryOp};
use crate::vocabulary::Shape;

impl<'a> Checker<'a, '_> {
    pub(super) fn constant(&mut self, ty: TypeId, bits: u64, span: Span) -> Expr<'a> {
        self.node(ExprKind::Constant(self.keep_all(&[bits])), ty, span)
    }

    pub(super) fn constant_of(&self, value: Expr<'a>) -> Option<&'a [u64]> {
        match *value.kind {
            ExprKind::Constant(bits) => Some(bits),
            ExprKind::Global(id) => match self.globals[id.0].kind {
                GlobalKind::Constant(bits) => Some(bits),
                _ => None,
            },
            _ => None,
        }
    }

    pub(super) fn known_integer(&self, value: Expr<'a>) -> Option<i128> {
        let scalar = self
            .types
            .machine(value.ty)
            .filter(|scalar| !scalar.is_float())?;
        if let [bits] = self.constant_of(value)? {
            Some(scalar.integer_value(*bits))
        } else {
            None
        }
    }

    pub(super) fn integer_of(&mut self, value: Expr<'a>) -> Result<i128> {
        self.known_integer(value)
            .ok_or_else(|| self.error(value.span, "expected an integer constant"))
    }

    pub(super) fn constant_integer(&mut self, written: &ast::Expr<'a>) -> Result<i128> {
        let value = self.expr(written)?;
        self.integer_of(value)
    }

    pub(super) fn constant_in(
        &mut self,
        written: &ast::Expr<'a>,
        lowest: u32,
        highest: u32,
        what: &str,
    ) -> Result<u32> {
        let value = self.constant_integer(written)?;
        let fitting = u32::try_from(value)
            .ok()
            .filter(|value| (lowest..=highest).contains(value));
        fitting.ok_or_else(|| {
            self.error(
                written.span,
                format!("{what} must be from {lowest} to {highest}, not {value}"),
            )
        })
    }

    pub(super) fn fold(&mut self, kind: &ExprKind<'a>, ty: TypeId) -> Option<&'a [u64]> {
        let bits: Vec<u64> = match *kind {
            ExprKind::Field(base, index) => {
                let (bits, fields) = (self.constant_of(base)?, self.types.fields(base.ty));
                let start: u64 = fields[..index]
                    .iter()
                    .map(|field| self.types.summary(field.ty).leaves)
                    .sum();
                return bits
                    .get(start as usize..)?
                    .get(..self.types.summary(ty).leaves as usize);
            }
            ExprKind::Index(base, index) => {
                let (bits, size) = (
                    self.constant_of(base)?,
                    self.types.summary(ty).leaves as usize,
                );
                return bits
                    .chunks(size.max(1))
                    .nth(usize::try_from(self.known_integer(index)?).ok()?);
            }
            ExprKind::Swizzle(base, components) => {
                let bits = self.constant_of(base)?;
                components
                    .iter()
                    .map(|component| bits[usize::from(*component)])
                    .collect()
            }
            ExprKind::Convert(operand) => {
                let mut leaves = self.typed_leaves(operand)?;
                if let (
                    Type::Numeric(_, Shape::Matrix(_, from)),
                    Type::Numeric(_, Shape::Matrix(_, to)),
                ) = (self.types.get(operand.ty), self.types.get(ty))
                    && leaves.len() > 1
                {
                    leaves = leaves
                        .chunks(from.into())
                        .flat_map(|row| row.iter().take(to.into()).copied())
                        .collect();
                }
                self.converted_leaves(&leaves, ty)?
            }
            ExprKind::Construct(parts) => {
                let leaves: Option<Vec<_>> =
                    parts.iter().map(|part| self.typed_leaves(*part)).collect();
                self.converted_leaves(&leaves?.concat(), ty)?
            }
            ExprKind::Unary(op, operand) => {
                let scalar = self.types.machine(ty)?;
                self.constant_of(operand)?
                    .iter()
                    .map(|bits| scalar.unary(op, *bits))
                    .collect()
            }
            ExprKind::Binary(op, left, right) => {
                self.fold_pairs(left, right, |scalar, a, b| scalar.binary(op, a, b))?
            }
            ExprKind::Conditional(test, yes, no) => {
                return self.constant_of(if self.constant_of(test)? == [0] {
                    no
                } else {
                    yes
                });
            }
            ExprKind::Intrinsic(intrinsic, arguments) => {
                self.fold_intrinsic(intrinsic, arguments)?
            }
            _ => return None,
        };
        Some(self.keep_all(&bits))
    }

    fn fold_pairs(
        &self,
        left: Expr<'a>,
        right: Expr<'a>,
        pair: impl Fn(Scalar, u64, u64) -> Option<u64>,
    ) -> Option<Vec<u64>> {
        let scalar = self.types.machine(left.ty)?;
        self.constant_of(left)?
            .iter()
            .zip(self.constant_of(right)?)
            .map(|(a, b)| pair(scalar, *a, *b))
            .collect()
    }

    /// The few that array sizes and template arguments use.
    fn fold_intrinsic(&self, intrinsic: Intrinsic, arguments: &[Expr<'a>]) -> Option<Vec<u64>> {
        let choose = |op| {
            move |scalar: Scalar, a, b| {
                if !scalar.is_integer() {
                    return None;
                }
                let takes_first = scalar.binary(op, a, b)? == 1;
                Some(if takes_first { a } else { b })
            }
        };
        match (intrinsic, arguments) {
            (Intrinsic::Min, [a, b]) => self.fold_pairs(*a, *b, choose(BinaryOp::Lt)),
            (Intrinsic::Max, [a, b]) => self.fold_pairs(*a, *b, choose(BinaryOp::Gt)),
            (Intrinsic::Abs, [a]) => self.fold_pairs(*a, *a, |scalar, a, _| {
                if !scalar.is_signed() {
                    return None;
                }
                choose(BinaryOp::Gt)(scalar, a, scalar.unary(UnaryOp::Neg, a))
            }),
            (Intrinsic::Join | Intrinsic::Split, _) => None,
            (_, [a]) if matches!(intrinsic.row().lowering, Lowering::Bitcast) => {
                self.constant_of(*a).map(<[u64]>::to_vec)
            }
            _ => None,
        }
    }

    /// `None` unless every leaf is a number. Bitfields are left to lowering, which knows their
    /// widths.
    fn leaf_scalars(&mut self, ty: TypeId) -> Option<Vec<Scalar>> {
        if let Some((prim, shape)) = self.types.numeric(ty) {
            return Some(vec![prim.machine(); shape.count() as usize]);
        }
        match self.types.get(ty) {
            Type::Array(element, Some(length)) => {
                Some(self.leaf_scalars(element)?.repeat(length as usize))
            }
            Type::Struct(_) if self.types.summary(ty).leaves == 0 => Some(Vec::new()),
            Type::Struct(id) => {
                let fields = self.types.structs[id.0].fields.clone();
                let mut scalars = Vec::new();
                for field in &fields {
                    if field.bit_width.is_some() {
                        return None;
                    }
                    scalars.extend(self.leaf_scalars(field.ty)?);
                }
                Some(scalars)
            }
            _ => None,
        }
    }

    fn typed_leaves(&mut self, value: Expr<'a>) -> Option<Vec<(Scalar, u64)>> {
        let bits = self.constant_of(value)?;
        Some(
            self.leaf_scalars(value.ty)?
                .into_iter()
                .zip(bits.iter().copied())
                .collect(),
        )
    }

    fn converted_leaves(&mut self, leaves: &[(Scalar, u64)], ty: TypeId) -> Option<Vec<u64>> {
        let targets = self.leaf_scalars(ty)?;
        let convert = |(to, &(from, bits)): (Scalar, &(Scalar, u64))| {
            // `-O0` keeps what is undefined, so that the reference can tell of it.
            (self.options.optimise || from.fits(to, bits)).then(|| from.convert(to, bits))
        };
        targets
            .into_iter()
            .zip(leaves.iter().cycle())
            .map(convert)
            .collect()
    }
}
