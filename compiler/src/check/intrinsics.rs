//! Matches calls against the signatures of the intrinsic table.

use super::Checker;
use super::calls::Site;

use super::hir::{Expr, ExprKind};
use super::operators::{common_prim, common_shape};
use super::ranking::Cost;
use super::scope::Entity;
use super::types::{Object, Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::intrinsics::{
    self, Family, Intrinsic, Lowering, Mode, Pattern, Role, RowParameter, ScalarSet, ShapeSet,
};
use crate::parse::ast::{Name, TemplateArgument};
use crate::scalar::{BinaryOp, Scalar};
use crate::vocabulary::{Access, Dimension, ObjectKind, Prim, Shape};
use rspirv::spirv::Op;

/// An intrinsic with a type for each of its signature's variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Overload {
    pub intrinsic: Intrinsic,
    pub receiver: Option<TypeId>,
    /// `T`
    pub generic: (Prim, Shape),
    /// `X`
    pub free: TypeId,
    pub argument_count: usize,
}

/// The families of methods that an object has.
fn families(kind: ObjectKind) -> Vec<Family> {
    let is_writable = kind.access() != Access::Read;
    let candidates: &[(Family, bool)] = match kind {
        ObjectKind::Texture(texture) if texture.dimension == Dimension::Subpass => &[
            (Family::Subpass, !texture.multisampled),
            (Family::SubpassMS, texture.multisampled),
        ],
        ObjectKind::Texture(texture) => {
            let by_extent = |names: [Family; 3]| names[usize::from(texture.extents()) - 1];
            &[
                (Family::Texture, true),
                (
                    by_extent([Family::Texture1, Family::Texture2, Family::Texture3]),
                    true,
                ),
                (Family::Mipped, texture.has_mips()),
                (
                    by_extent([Family::Mipped1, Family::Mipped2, Family::Mipped3]),
                    texture.has_mips(),
                ),
                (
                    Family::Gathered,
                    texture.has_mips()
                        && matches!(texture.dimension, Dimension::D2 | Dimension::Cube),
                ),
                (
                    Family::Fetched,
                    texture.has_mips() && texture.dimension != Dimension::Cube,
                ),
                (Family::Multisampled, texture.multisampled),
                (
                    Family::Multisampled2,
                    texture.multisampled && !texture.arrayed,
                ),
                (
                    Family::Multisampled3,
                    texture.multisampled && texture.arrayed,
                ),
                (
                    Family::Buffer,
                    texture.dimension == Dimension::Buffer && !is_writable,
                ),
                (Family::Storage, is_writable),
            ]
        }
        ObjectKind::Structured(_) => &[(Family::Structured, true), (Family::Counted, is_writable)],
        ObjectKind::Append => &[(Family::Structured, true), (Family::Append, true)],
        ObjectKind::Consume => &[(Family::Structured, true), (Family::Consume, true)],
        ObjectKind::Bytes(_) => &[(Family::Bytes, true), (Family::RWBytes, is_writable)],
        ObjectKind::RayQuery => &[(Family::RayQuery, true)],
        ObjectKind::Stream(_) => &[(Family::Stream, true)],
        _ => &[],
    };
    candidates
        .iter()
        .filter(|(_, applies)| *applies)
        .map(|(family, _)| *family)
        .collect()
}

/// The scalar that `T` takes for arguments of `prim`.
fn fit_scalar(scalars: ScalarSet, prim: Prim) -> Option<Prim> {
    let scalar = prim.machine();
    let integer = |bits| scalar.is_integer() && scalar.bits() == bits;
    let (fits, otherwise) = match scalars {
        ScalarSet::Any => (true, None),
        ScalarSet::Bool => (false, Some(Prim::Bool)),
        ScalarSet::Numeric => (scalar != Scalar::Bool, Some(Prim::Float)),
        ScalarSet::Real => (scalar.is_float(), Some(Prim::Float)),
        ScalarSet::Float => (
            matches!(scalar, Scalar::F16 | Scalar::F32),
            Some(Prim::Float),
        ),
        ScalarSet::Float16 => (scalar == Scalar::F16, None),
        ScalarSet::Float32 => (scalar == Scalar::F32, Some(Prim::Float)),
        ScalarSet::Double => (false, Some(Prim::Double)),
        ScalarSet::Int => (scalar.is_integer(), Some(Prim::Int)),
        ScalarSet::Int16 => (integer(16), None),
        ScalarSet::Int32 => (integer(32), Some(Prim::Int)),
        ScalarSet::Uint32 => (false, Some(Prim::Uint)),
        ScalarSet::Int64 => (integer(64), None),
        ScalarSet::Bits16 => (scalar.bits() == 16, None),
        ScalarSet::Bits32 => (
            scalar.bits() == 32 && scalar != Scalar::Bool,
            (scalar == Scalar::Bool).then_some(Prim::Uint),
        ),
    };
    if fits { Some(prim) } else { otherwise }
}

fn fit_shape(shapes: ShapeSet, shape: Shape) -> Option<Shape> {
    match (shapes, shape) {
        (ShapeSet::Any, _)
        | (ShapeSet::Vector, Shape::Scalar | Shape::Vector(_))
        | (ShapeSet::Wide, Shape::Vector(2..)) => Some(shape),
        (ShapeSet::Scalar, _) if shape.count() == 1 => Some(Shape::Scalar),
        (ShapeSet::Vector, Shape::Matrix(1, length) | Shape::Matrix(length, 1)) => {
            Some(Shape::Vector(length))
        }
        (ShapeSet::Square, Shape::Matrix(rows, columns)) if rows == columns => Some(shape),
        _ => None,
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn in_intrinsic_body(&self) -> bool {
        self.body
            .function
            .is_some_and(|id| self.functions[id.0].is_intrinsic)
    }

    /// `None` where no intrinsic has that name. Otherwise the overload that fits best, with its
    /// cost.
    pub(super) fn best_intrinsic(
        &mut self,
        site: Site<'a, '_>,
        in_vk: bool,
    ) -> Option<Result<Overload>> {
        let name = site.name.text;
        let candidates: Vec<Intrinsic> = match site.receiver {
            _ if name.starts_with("__") && !self.in_intrinsic_body() => return None,
            Some(receiver) => {
                let families = families(self.types.object(receiver.ty)?.kind);
                families
                    .into_iter()
                    .flat_map(|family| intrinsics::overloads(Some(family), name))
                    .copied()
                    .collect()
            }
            None if in_vk => intrinsics::overloads(None, &format!("vk::{name}")).to_vec(),
            None => intrinsics::overloads(None, name).to_vec(),
        };
        if candidates.is_empty() {
            return None;
        }
        let mut best: Option<(Cost, Overload)> = None;
        for intrinsic in candidates {
            match self.try_overload(intrinsic, site) {
                Ok(Some(found)) if best.is_none_or(|best| found.0.distance < best.0.distance) => {
                    best = Some(found)
                }
                Ok(_) => {}
                Err(reported) => return Some(Err(reported)),
            }
        }
        let best = best.map(|(_, overload)| overload);
        Some(best.ok_or_else(|| self.no_overload(site, Span::NONE)))
    }

    fn try_overload(
        &mut self,
        intrinsic: Intrinsic,
        site: Site<'a, '_>,
    ) -> Result<Option<(Cost, Overload)>> {
        let receiver = site.receiver.map(|receiver| receiver.ty);
        let parameters: Vec<_> = intrinsic
            .row()
            .parameters(receiver.and_then(|ty| self.texture_of(ty)))
            .collect();
        let argument_count = site.arguments.len();
        if parameters
            .get(argument_count..)
            .is_none_or(|rest| rest.first().is_some_and(|next| !next.optional))
        {
            return Ok(None);
        }
        let is_mul = intrinsic == Intrinsic::Mul;
        let Some(generic) = self.deduce_generic(intrinsic, &parameters, site.arguments) else {
            return Ok(None);
        };
        let given = parameters
            .iter()
            .zip(site.arguments)
            .find(|(parameter, _)| parameter.pattern == Pattern::Free);
        let free = match (site.explicit.first(), given) {
            (Some(explicit), _) => explicit.ty().ok_or_else(|| {
                self.error(site.span, "expected a type between the angle brackets")
            })?,
            (None, Some((_, argument))) => self.concrete_type(argument.ty),
            (None, None) => TypeId::UINT,
        };
        let overload = Overload {
            intrinsic,
            receiver,
            generic,
            free,
            argument_count,
        };
        // `mul` takes any two shapes, and converts its arguments itself.
        if is_mul {
            return Ok(Some((Cost::default(), overload)));
        }
        let mut total = Cost::default();
        for (parameter, argument) in parameters.iter().zip(site.arguments) {
            let ty = self.parameter_type(parameter.pattern, *argument, overload, site.span)?;
            if self
                .add_argument(&mut total, argument.ty, ty, parameter.mode)
                .is_none()
            {
                return Ok(None);
            }
        }
        Ok(Some((total, overload)))
    }

    fn deduce_generic(
        &self,
        intrinsic: Intrinsic,
        parameters: &[RowParameter],
        arguments: &[Expr<'a>],
    ) -> Option<(Prim, Shape)> {
        let (row, any_shapes) = (intrinsic.row(), intrinsic == Intrinsic::Mul);
        let mut deciding = Vec::new();
        let (mut prim, mut shape) = (None, Shape::Scalar);
        for (parameter, argument) in parameters.iter().zip(arguments) {
            let has_prim = matches!(
                parameter.pattern,
                Pattern::Generic | Pattern::GenericVector(_)
            );
            let has_shape = matches!(
                parameter.pattern,
                Pattern::Generic | Pattern::GenericShape(_)
            );
            if parameter.mode == Mode::Out || !(has_prim || has_shape) {
                continue;
            }
            let found = self.types.numeric(argument.ty)?;
            if has_prim {
                deciding.push(*argument);
                prim = Some(prim.map_or(found.0, |prim| common_prim(prim, found.0)));
            }
            if has_shape && !any_shapes {
                shape = common_shape(shape, found.1)?;
            }
            // An atomic's destination alone decides.
            if parameter.mode == Mode::Reference {
                break;
            }
        }
        let are_literals = prim == Some(Prim::LiteralInt);
        let decides_result = matches!(
            row.result,
            Pattern::Generic | Pattern::GenericVector(_) | Pattern::Transposed
        );
        let prim = match (prim, row.traits.scalars) {
            (Some(Prim::LiteralInt), ScalarSet::Bits16) => Prim::Int16,
            (Some(Prim::LiteralFloat), ScalarSet::Bits16) => Prim::Float16,
            // The choice between two literals is still a literal.
            (Some(prim), _) if intrinsic == Intrinsic::Select => prim,
            (Some(prim), _) => self.natural_prim(prim, &deciding),
            (None, _) => Prim::Float,
        };
        // DXC reads a literal as unsigned where the result's type does not depend on it.
        let is_unsigned = prim == Prim::Int
            && are_literals
            && !decides_result
            && self.are_never_negative(&deciding);
        let prim = if is_unsigned { Prim::Uint } else { prim };
        Some((
            fit_scalar(row.traits.scalars, prim)?,
            fit_shape(row.traits.shapes, shape)?,
        ))
    }

    fn parameter_type(
        &mut self,
        pattern: Pattern,
        argument: Expr,
        overload: Overload,
        span: Span,
    ) -> Result<TypeId> {
        // Asking for a level of detail compares nothing, so either kind of sampler will do.
        let asks_level = matches!(
            overload.intrinsic.row().lowering,
            Lowering::Image(Op::ImageQueryLod, _)
        );
        let compares = self
            .types
            .object(argument.ty)
            .is_some_and(|object| object.kind == ObjectKind::Sampler { comparison: true });
        let pattern = match pattern {
            Pattern::Sampler { .. } if asks_level && compares => {
                Pattern::Sampler { comparison: true }
            }
            other => other,
        };
        self.pattern_type(pattern, overload, span)
    }

    pub(super) fn pattern_type(
        &mut self,
        pattern: Pattern,
        overload: Overload,
        span: Span,
    ) -> Result<TypeId> {
        let (prim, shape) = overload.generic;
        let element = overload
            .receiver
            .and_then(|ty| self.types.object(ty))
            .map_or(TypeId::VOID, |object| object.element);
        Ok(match pattern {
            Pattern::Void => TypeId::VOID,
            Pattern::Generic => self.types.shaped(prim, shape),
            Pattern::GenericVector(width) => self.types.vector(prim, width),
            Pattern::Transposed => {
                let Shape::Matrix(rows, columns) = shape else {
                    return Err(self.error(span, "only a matrix can be transposed"));
                };
                self.types.shaped(prim, Shape::Matrix(columns, rows))
            }
            Pattern::GenericShape(prim) => {
                let prim = self.available_prim(prim, span)?;
                self.types.shaped(prim, shape)
            }
            Pattern::Element => element,
            Pattern::FourElements => {
                let prim = self
                    .types
                    .numeric(element)
                    .map_or(Prim::Float, |(prim, _)| prim);
                self.types.vector(prim, 4)
            }
            Pattern::Free => overload.free,
            Pattern::Numeric(prim, shape) => {
                let prim = self.available_prim(prim, span)?;
                self.types.shaped(prim, shape)
            }
            Pattern::RayDesc => match self.predeclared(
                Name {
                    text: "RayDesc",
                    span,
                },
                false,
            )? {
                Some(Entity::Type(qualified)) => qualified.ty,
                _ => unreachable!("the prelude defines `RayDesc`"),
            },
            Pattern::AccelerationStructure => self.plain_object(ObjectKind::AccelerationStructure),
            Pattern::Sampler { comparison } => {
                self.plain_object(ObjectKind::Sampler { comparison })
            }
            Pattern::Role(role) => self.role_type(role, overload),
        })
    }

    fn role_type(&mut self, role: Role, overload: Overload) -> TypeId {
        let texture = overload.receiver.and_then(|ty| self.texture_of(ty));
        let (axes, coordinates, extents) = texture.map_or((1, 1, 1), |texture| {
            (texture.axes(), texture.coordinates(), texture.extents())
        });
        let (prim, width) = match role {
            Role::Coordinate => (Prim::Float, coordinates),
            Role::Position | Role::Gradient => (Prim::Float, axes),
            Role::Level if overload.intrinsic == Intrinsic::TextureSize => (Prim::Uint, 1),
            Role::Bias | Role::Level | Role::Clamp | Role::Reference => (Prim::Float, 1),
            Role::Offset => (Prim::Int, axes),
            Role::Texel => (Prim::Int, coordinates),
            Role::TexelAndLevel => (Prim::Int, coordinates + 1),
            Role::Sample => (Prim::Int, 1),
            Role::Status => (Prim::Uint, 1),
            Role::Extent => (Prim::Uint, extents),
        };
        self.types.vector(prim, width)
    }

    /// The type of an object that takes no template arguments.
    fn plain_object(&mut self, kind: ObjectKind) -> TypeId {
        self.types.intern(Type::Object(Object {
            kind,
            element: TypeId::VOID,
            row_major: None,
            count: 0,
        }))
    }

    pub(super) fn call_intrinsic(
        &mut self,
        overload: Overload,
        site: Site<'a, '_>,
    ) -> Result<Expr<'a>> {
        let (row, span) = (overload.intrinsic.row(), site.span);
        if let (Intrinsic::Mul, [left, right]) = (overload.intrinsic, site.arguments) {
            return self.mul(overload.generic.0, *left, *right, span);
        }
        self.warn_of_logic_on_integers(overload.intrinsic, site.arguments);
        let mut arguments: Vec<_> = site.receiver.into_iter().collect();
        for (parameter, argument) in row
            .parameters(overload.receiver.and_then(|ty| self.texture_of(ty)))
            .zip(site.arguments)
        {
            let ty = self.parameter_type(parameter.pattern, *argument, overload, span)?;
            if parameter.mode == Mode::Reference {
                self.require_writable(*argument)?;
            }
            arguments.push(self.pass(*argument, ty, parameter.mode)?);
        }
        if overload.free != TypeId::UINT {
            self.require_storable(overload.free, span)?;
            if self.types.summary(overload.free).has_objects {
                return Err(
                    self.error(span, format!("`{}` works on data, not resources", row.name))
                );
            }
        }
        if let (
            Intrinsic::CountedIncrementCounter | Intrinsic::CountedDecrementCounter,
            Some(buffer),
        ) = (overload.intrinsic, site.receiver)
        {
            self.note_counted(buffer);
        }
        if let (Intrinsic::DispatchMesh, Some(payload)) = (overload.intrinsic, arguments.last()) {
            self.note_dispatch(*payload);
        }
        self.asks_if_helper |= overload.intrinsic == Intrinsic::IsHelperLane;
        let (arguments, result) = (
            self.keep_all(&arguments),
            self.pattern_type(row.result, overload, span)?,
        );
        let kind = match row.lowering {
            Lowering::Body(text) => ExprKind::Call {
                function: self.intrinsic_body(overload, text, span)?,
                this: None,
                arguments,
            },
            _ => ExprKind::Intrinsic(overload.intrinsic, arguments),
        };
        Ok(self.node(kind, result, span))
    }

    fn note_counted(&mut self, buffer: Expr) {
        match *buffer.kind {
            ExprKind::Global(id) => self.counted.push(id),
            ExprKind::Index(array, _) => self.note_counted(array),
            _ => {}
        }
    }

    /// Gives `Load<row_major T>` and `Store<row_major T>` a last argument that says the order.
    pub(super) fn with_stated_order(
        &mut self,
        call: Expr<'a>,
        written: Option<&'a [TemplateArgument<'a>]>,
    ) -> Result<Expr<'a>> {
        let (
            ExprKind::Intrinsic(
                method @ (Intrinsic::BytesLoad | Intrinsic::RWBytesStore),
                arguments,
            ),
            Some([TemplateArgument::Type(name)]),
        ) = (*call.kind, written)
        else {
            return Ok(call);
        };
        let stated = super::type_names::stated_order(self.type_name(name)?.modifiers);
        let Some(row_major) = stated.or(name.pragma_row_major) else {
            return Ok(call);
        };
        let order = self.constant(TypeId::BOOL, row_major.into(), call.span);
        let arguments = self.keep_all(&[arguments, &[order]].concat());
        Ok(self.node(ExprKind::Intrinsic(method, arguments), call.ty, call.span))
    }

    /// `printf` takes any number of values, which no signature in the table can say.
    pub(super) fn debug_instruction(&mut self, site: Site<'a, '_>) -> Option<Result<Expr<'a>>> {
        let is_printable = |value: &Expr| {
            matches!(
                self.types.numeric(value.ty),
                Some((_, Shape::Scalar | Shape::Vector(_)))
            )
        };
        let kind = match (site.name.text, site.arguments) {
            ("DebugBreak", []) => ExprKind::Debug("NonSemantic.DebugBreak", None, &[]),
            (
                "printf",
                [
                    Expr {
                        kind: ExprKind::String(format),
                        ..
                    },
                    values @ ..,
                ],
            ) if values.iter().all(is_printable) => {
                let values: Vec<_> = values
                    .iter()
                    .filter_map(|value| self.concrete(*value).ok())
                    .collect();
                ExprKind::Debug(
                    "NonSemantic.DebugPrintf",
                    Some(format),
                    self.keep_all(&values),
                )
            }
            ("DebugBreak" | "printf", _) => return Some(Err(self.no_overload(site, Span::NONE))),
            _ => return None,
        };
        Some(Ok(self.node(kind, TypeId::VOID, site.span)))
    }

    /// A vector is a row on the left and a column on the right. An inner dimension that is too long
    /// is cut down.
    fn mul(&mut self, prim: Prim, left: Expr<'a>, right: Expr<'a>, span: Span) -> Result<Expr<'a>> {
        let shape = |value: Expr| {
            self.types
                .numeric(value.ty)
                .map_or(Shape::Scalar, |found| found.1)
        };
        let shapes = match (shape(left), shape(right)) {
            (Shape::Scalar, _) | (_, Shape::Scalar) => {
                return self.binary(BinaryOp::Mul, left, right, span);
            }
            (Shape::Vector(a), Shape::Vector(b)) => [
                Shape::Vector(a.min(b)),
                Shape::Vector(a.min(b)),
                Shape::Scalar,
            ],
            (Shape::Vector(a), Shape::Matrix(b, columns)) => [
                Shape::Vector(a.min(b)),
                Shape::Matrix(a.min(b), columns),
                Shape::Vector(columns),
            ],
            (Shape::Matrix(rows, a), Shape::Vector(b)) => [
                Shape::Matrix(rows, a.min(b)),
                Shape::Vector(a.min(b)),
                Shape::Vector(rows),
            ],
            (Shape::Matrix(rows, a), Shape::Matrix(b, columns)) => [
                Shape::Matrix(rows, a.min(b)),
                Shape::Matrix(a.min(b), columns),
                Shape::Matrix(rows, columns),
            ],
        };
        let [left_type, right_type, result] = shapes.map(|shape| self.types.shaped(prim, shape));
        let operands = [
            self.convert(left, left_type)?,
            self.convert(right, right_type)?,
        ];
        Ok(self.node(
            ExprKind::Intrinsic(Intrinsic::Mul, self.keep_all(&operands)),
            result,
            span,
        ))
    }
}
