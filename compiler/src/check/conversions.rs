//! Implicit conversions and their costs, casts, constructors and initialiser lists.

use super::Checker;
use super::hir::{Expr, ExprKind};
use super::types::{Type, TypeId};
use crate::diagnostic::{Reported, Result, Span};
use crate::options::Language;
use crate::parse::ast;
use crate::vocabulary::{ObjectKind, Prim, Shape};

// How far each kind of conversion goes. These choose among an intrinsic's rows, and settle ties
// between a function's overloads.
const SPLAT: u32 = 8;
const PROMOTION: u32 = 20;
const SIGN_CHANGE: u32 = 100;
const NARROWING: u32 = 200;
const OTHER_FAMILY: u32 = 400;
const TRUNCATION: u32 = 4000;

fn prim_cost(from: Prim, to: Prim) -> u32 {
    let (a, b) = (from.machine(), to.machine());
    let distance = (from as u32).abs_diff(to as u32);
    match (from, to) {
        _ if from == to => 0,
        (Prim::LiteralInt, Prim::Int) | (Prim::LiteralFloat, Prim::Float) => 1,
        (Prim::LiteralInt, Prim::Uint) | (Prim::LiteralFloat, Prim::Double) => 2,
        (Prim::LiteralInt, _) if b.is_integer() => {
            3 + u32::from(!b.is_signed()) + 2 * u32::from(b.bits() < 64)
        }
        (Prim::LiteralFloat, _) if b.is_float() => 3,
        _ if a.is_float() != b.is_float() || a.is_integer() != b.is_integer() => {
            let preferred = [Prim::Int, Prim::Float, Prim::Uint, Prim::Double];
            OTHER_FAMILY
                + preferred
                    .iter()
                    .position(|prim| *prim == to)
                    .unwrap_or(preferred.len()) as u32
        }
        _ if b.bits() < a.bits() => NARROWING + distance,
        _ if a.is_signed() != b.is_signed() => SIGN_CHANGE + distance,
        _ if (to as u32) < from as u32 => NARROWING,
        _ => PROMOTION + distance,
    }
}

fn shape_cost(from: Shape, to: Shape) -> Option<u32> {
    let is_line = |shape| !matches!(shape, Shape::Matrix(2.., 2..));
    match (from, to) {
        _ if from == to => Some(0),
        _ if from.count() == 1 => Some(if to.count() == 1 { 1 } else { SPLAT }),
        (Shape::Matrix(rows, columns), Shape::Matrix(fewer_rows, fewer_columns)) => {
            (fewer_rows <= rows && fewer_columns <= columns)
                .then_some(TRUNCATION + from.count() - to.count())
        }
        _ if from.count() == to.count() => Some(SPLAT),
        _ if to.count() == 1 || (to.count() < from.count() && is_line(from) && is_line(to)) => {
            Some(TRUNCATION + from.count() - to.count())
        }
        _ => None,
    }
}

pub fn concrete_prim(prim: Prim) -> Prim {
    match prim {
        Prim::LiteralInt => Prim::Int,
        Prim::LiteralFloat => Prim::Float,
        _ => prim,
    }
}

impl<'a> Checker<'a, '_> {
    /// `None` where there is no implicit conversion.
    pub(super) fn conversion_cost(&self, from: TypeId, to: TypeId) -> Option<u32> {
        match (self.types.get(from), self.types.get(to)) {
            _ if from == to => Some(0),
            (Type::Numeric(a, from), Type::Numeric(b, to)) => {
                Some(prim_cost(a, b) + shape_cost(from, to)?)
            }
            (Type::Enum(index), Type::Numeric(b, to)) if !self.types.enums[index.0].scoped => Some(
                PROMOTION
                    + prim_cost(self.types.enums[index.0].prim, b)
                    + shape_cost(Shape::Scalar, to)?,
            ),
            (Type::Numeric(prim, Shape::Scalar), Type::Enum(index))
                if prim.machine().is_integer() && !self.types.enums[index.0].scoped =>
            {
                Some(2 * OTHER_FAMILY)
            }
            (Type::Object(object), _)
                if matches!(
                    object.kind,
                    ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer
                ) =>
            {
                self.conversion_cost(object.element, to)
                    .map(|cost| cost + 1)
            }
            (Type::Descriptor(_), Type::Object(object)) if object.kind.is_resource() => Some(1),
            (Type::Array(a, Some(_)), Type::Array(b, None)) if a == b => Some(1),
            (Type::Struct(_), Type::Struct(_))
                if let Some(path) = self.types.path_to_base(from, to) =>
            {
                Some(PROMOTION + path.len() as u32)
            }
            (Type::Array(..), Type::Array(..)) => {
                self.have_matching_leaves(from, to).then_some(TRUNCATION)
            }
            (Type::Struct(_) | Type::Array(..), Type::Struct(_) | Type::Array(..))
                if self.options.language < Language::Hlsl2021 =>
            {
                self.have_matching_leaves(from, to).then_some(TRUNCATION)
            }
            _ => None,
        }
    }

    fn have_matching_leaves(&self, from: TypeId, to: TypeId) -> bool {
        let (from, to) = (self.types.summary(from), self.types.summary(to));
        from.leaves == to.leaves
            && !(from.has_objects || to.has_objects || from.has_unsized || to.has_unsized)
    }

    fn cannot_convert(&mut self, value: Expr, to: TypeId) -> Reported {
        self.error(
            value.span,
            format!(
                "cannot convert `{}` to `{}`",
                self.types.name(value.ty),
                self.types.name(to)
            ),
        )
    }

    pub(super) fn convert(&mut self, value: Expr<'a>, to: TypeId) -> Result<Expr<'a>> {
        match self.conversion_cost(value.ty, to) {
            None => return Err(self.cannot_convert(value, to)),
            Some(TRUNCATION..) if self.types.numeric(to).is_some() => {
                let message = format!(
                    "`{}` is truncated to `{}`",
                    self.types.name(value.ty),
                    self.types.name(to)
                );
                self.diagnostics.warning(value.span, message);
            }
            Some(0) => {}
            Some(_) => self.spend_on_scalars(to, value.span)?,
        }
        Ok(self.converted(value, to))
    }

    pub(super) fn cast(&mut self, value: Expr<'a>, to: TypeId) -> Result<Expr<'a>> {
        if to == TypeId::VOID {
            let (value, nothing) = (
                self.concrete(value)?,
                self.node(ExprKind::Constant(&[]), to, value.span),
            );
            return Ok(self.node(ExprKind::Sequence(value, nothing), to, value.span));
        }
        if value.ty != to {
            self.spend_on_scalars(value.ty, value.span)?;
            self.spend_on_scalars(to, value.span)?;
        }
        if self.conversion_cost(value.ty, to).is_some() {
            return Ok(self.converted(value, to));
        }
        let value = self.contents_if_constant_buffer(value);
        let (from, wanted) = (self.types.summary(value.ty), self.types.summary(to));
        let allowed = match (self.types.numeric(value.ty), self.types.numeric(to)) {
            (Some((_, from)), Some((_, to))) => shape_cost(from, to).is_some(),
            _ if from.has_unsized || wanted.has_unsized || value.ty == TypeId::VOID => false,
            (Some(_), None) if from.leaves == 1 => {
                matches!(self.types.get(to), Type::Struct(_) | Type::Array(..))
                    && self.leaves_convert(&[value.ty], to, true)
            }
            _ => from.leaves >= wanted.leaves && self.leaves_convert(&[value.ty], to, false),
        };
        self.require_storable(to, value.span)?;
        if allowed {
            Ok(self.converted(value, to))
        } else {
            Err(self.cannot_convert(value, to))
        }
    }

    /// Whether each leaf of `parts` can become the leaf of `to` in its place. A splat leaves
    /// resources unset.
    fn leaves_convert(&mut self, parts: &[TypeId], to: TypeId, is_splat: bool) -> bool {
        let (mut given, mut wanted) = (Vec::new(), Vec::new());
        parts
            .iter()
            .for_each(|part| self.types.leaves(*part, &mut given));
        self.types.leaves(to, &mut wanted);
        let is_number = |ty: &TypeId| self.types.numeric(*ty).is_some();
        match is_splat {
            true => wanted
                .iter()
                .all(|leaf| is_number(leaf) || self.types.object(*leaf).is_some()),
            false => given
                .iter()
                .zip(&wanted)
                .all(|(from, to)| from == to || (is_number(from) && is_number(to))),
        }
    }

    /// Applies a conversion that is known to be allowed. What could be assigned to stays so where
    /// it can.
    pub(super) fn converted(&mut self, value: Expr<'a>, to: TypeId) -> Expr<'a> {
        let value = self.settled(value, to);
        if value.ty == to {
            return value;
        }
        let value = self.contents_if_constant_buffer(value);
        if let Some(path) = self.types.path_to_base(value.ty, to) {
            return path.into_iter().fold(value, |derived, index| {
                self.field_of(derived, index, value.span)
            });
        }
        let kind = match (self.types.get(value.ty), self.types.get(to)) {
            (
                Type::Numeric(a, Shape::Vector(_)),
                Type::Numeric(b, shape @ (Shape::Scalar | Shape::Vector(_))),
            ) if a == b && u64::from(shape.count()) <= self.types.summary(value.ty).leaves => {
                ExprKind::Swizzle(value, &[0, 1, 2, 3][..shape.count() as usize])
            }
            _ => ExprKind::Convert(value),
        };
        self.node(kind, to, value.span)
    }

    pub(super) fn concrete_type(&mut self, ty: TypeId) -> TypeId {
        match self.types.get(ty) {
            Type::Numeric(prim, shape) if prim.is_literal() => {
                self.types.shaped(concrete_prim(prim), shape)
            }
            _ => ty,
        }
    }

    /// Gives a literal the type that it has where nothing asks for another.
    pub(super) fn concrete(&mut self, value: Expr<'a>) -> Result<Expr<'a>> {
        let Type::Numeric(prim, shape) = self.types.get(value.ty) else {
            return Ok(value);
        };
        let ty = self.types.shaped(self.natural_prim(prim, &[value]), shape);
        self.convert(value, ty)
    }

    /// A value for a variable of type `ty`. If that is an array of unstated length, the result has
    /// the length.
    pub(super) fn initialiser(&mut self, written: &ast::Expr<'a>, ty: TypeId) -> Result<Expr<'a>> {
        if !matches!(written.kind, ast::ExprKind::List(_)) {
            let value = self.expr(written)?;
            let takes_length = match (self.types.get(value.ty), self.types.get(ty)) {
                (Type::Array(given, _), Type::Array(wanted, None)) => given == wanted,
                _ => false,
            };
            return if takes_length {
                Ok(value)
            } else {
                self.convert(value, ty)
            };
        }
        let mut parts = Vec::new();
        self.flatten_list(written, &mut parts)?;
        self.construct(ty, parts, written.span)
    }

    /// Braces group nothing in HLSL: only the order of the scalars counts.
    fn flatten_list(&mut self, written: &ast::Expr<'a>, parts: &mut Vec<Expr<'a>>) -> Result<()> {
        match written.kind {
            ast::ExprKind::List(items) => items
                .iter()
                .try_for_each(|item| self.flatten_list(item, parts)),
            _ => self.expr(written).map(|part| parts.push(part)),
        }
    }

    pub(super) fn construct(
        &mut self,
        mut ty: TypeId,
        mut parts: Vec<Expr<'a>>,
        span: Span,
    ) -> Result<Expr<'a>> {
        if !self.types.summary(ty).has_objects {
            parts
                .iter_mut()
                .for_each(|part| *part = self.contents_if_constant_buffer(*part));
        }
        if let Some(part) = parts.iter().find(|part| {
            matches!(
                self.types.get(part.ty),
                Type::Void | Type::String | Type::Array(_, None)
            )
        }) {
            return Err(self.cannot_convert(*part, ty));
        }
        let given: u64 = parts
            .iter()
            .map(|part| self.types.summary(part.ty).leaves)
            .sum();
        if let Type::Array(element, None) = self.types.get(ty) {
            let length = given
                .div_ceil(self.types.summary(element).leaves.max(1))
                .clamp(1, u32::MAX.into());
            ty = self.types.intern(Type::Array(element, Some(length as u32)));
            self.enforce_size_limits(self.types.summary(ty), span)?;
        }
        self.require_storable(ty, span)?;
        let wanted = self.types.summary(ty).leaves;
        if given != wanted {
            return Err(self.error(
                span,
                format!(
                    "`{}` has {wanted} element(s), but is given {given}",
                    self.types.name(ty)
                ),
            ));
        }
        self.spend_on_scalars(ty, span)?;
        let mut leaves = Vec::new();
        self.types.leaves(ty, &mut leaves);
        let mut position = 0;
        for part in &mut parts {
            if let Type::Descriptor(_) = self.types.get(part.ty) {
                *part = self.convert(*part, leaves[position])?;
            }
            position += self.types.summary(part.ty).leaves as usize;
        }
        let types: Vec<_> = parts.iter().map(|part| part.ty).collect();
        if !self.leaves_convert(&types, ty, false) {
            return Err(self.error(
                span,
                format!("these values do not make a `{}`", self.types.name(ty)),
            ));
        }
        let mut position = 0;
        for part in &mut parts {
            if let Type::Numeric(prim, shape) = self.types.get(part.ty)
                && prim.is_literal()
            {
                let takes_leaf_type = shape.count() == 1 || self.types.numeric(ty).is_some();
                let target_prim = match self.types.numeric(leaves[position]) {
                    Some((leaf_prim, _)) if takes_leaf_type => leaf_prim,
                    _ => self.natural_prim(prim, &[*part]),
                };
                let target = self.types.shaped(target_prim, shape);
                *part = self.converted(*part, target);
            }
            position += self.types.summary(part.ty).leaves as usize;
        }
        Ok(self.node(ExprKind::Construct(self.keep_all(&parts)), ty, span))
    }
}
