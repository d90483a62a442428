//! From the syntax of a type to the type, and the parts that all declarations share.

use super::Checker;
use super::hir::{Attributes, Expr, ExprKind, Parameter};
use super::scope::{Entity, Undeclared};
use super::templates::Argument;
use super::types::{Object, SpirvType, Summary, Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::limits;
use crate::parse::ast::{
    self, Modifier, Modifiers, Name, Segment, TemplateArgument, TypeBase, TypeName,
};
use crate::vocabulary::{self, ObjectKind, Prim, Shape};

/// A type with the modifiers that a `typedef` carries along.
#[derive(Clone, Copy)]
pub struct Qualified {
    pub ty: TypeId,
    pub modifiers: Modifiers,
}

impl From<TypeId> for Qualified {
    fn from(ty: TypeId) -> Qualified {
        Qualified {
            ty,
            modifiers: Modifiers::default(),
        }
    }
}

/// One declarator, with what its declaration says of it.
#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub name: Name<'a>,
    /// `None` for `auto`.
    pub ty: Option<TypeId>,
    pub modifiers: Modifiers,
    pub row_major: bool,
    pub attributes: &'a Attributes<'a>,
    pub declarator: &'a ast::Declarator<'a>,
}

pub fn stated_order(modifiers: Modifiers) -> Option<bool> {
    (modifiers.has(Modifier::RowMajor) || modifiers.has(Modifier::ColumnMajor))
        .then(|| modifiers.has(Modifier::RowMajor))
}

pub fn is_auto(ty: &TypeName) -> bool {
    matches!(ty.base, TypeBase::Path(path) if path.is_plain() && path.last.name.text == "auto")
}

impl<'a> Checker<'a, '_> {
    /// Declares each name with `declare`. One that fails is marked, so that its uses are not
    /// reported too.
    pub(super) fn each_declarator(
        &mut self,
        variables: &'a ast::Variables<'a>,
        mut declare: impl FnMut(&mut Self, Declared<'a>) -> Result<()>,
    ) {
        let shared = self
            .attributes(variables.attributes)
            .and_then(|attributes| match is_auto(&variables.ty) {
                true => Ok((attributes, None, variables.ty.modifiers)),
                false => self
                    .type_name(&variables.ty)
                    .map(|found| (attributes, Some(found.ty), found.modifiers)),
            });
        for declarator in variables.declarators {
            let name = declarator.name();
            let outcome = shared.and_then(|(attributes, base, modifiers)| {
                let ty = base
                    .map(|base| self.array_of(base, declarator.dimensions, name.span))
                    .transpose()?;
                let row_major = stated_order(modifiers)
                    .or(variables.ty.pragma_row_major)
                    .unwrap_or(self.options.row_major);
                declare(
                    self,
                    Declared {
                        name,
                        ty,
                        modifiers,
                        row_major,
                        attributes,
                        declarator,
                    },
                )
            });
            if let Err(reported) = outcome
                && self.declared_in(self.scope, name.text).is_none()
            {
                self.bind(self.scope, name, Entity::Broken(reported));
            }
        }
    }

    /// The type of a declaration that has no initialiser to take one from.
    pub(super) fn stated_type(&mut self, declared: &Declared) -> Result<TypeId> {
        declared
            .ty
            .ok_or_else(|| self.error(declared.name.span, "`auto` needs an initialiser"))
    }

    /// An alias of a matrix keeps the order of the `#pragma pack_matrix` that it is declared under.
    pub(super) fn alias(
        &mut self,
        declared: Declared<'a>,
        pragma_row_major: Option<bool>,
    ) -> Result<()> {
        let ty = self.stated_type(&declared)?;
        let is_matrix = matches!(
            self.types.get(self.types.innermost(ty)),
            Type::Numeric(_, Shape::Matrix(..))
        );
        let modifiers = match stated_order(declared.modifiers).or(pragma_row_major) {
            Some(true) if is_matrix => declared.modifiers.with(Modifier::RowMajor),
            Some(false) if is_matrix => declared.modifiers.with(Modifier::ColumnMajor),
            _ => declared.modifiers,
        };
        self.note_type_requirements(ty, declared.attributes);
        let kept = [
            Modifier::Const,
            Modifier::RowMajor,
            Modifier::ColumnMajor,
            Modifier::GloballyCoherent,
        ];
        self.declare(
            declared.name,
            Entity::Type(Qualified {
                ty,
                modifiers: modifiers.only(&kept),
            }),
        )
    }

    pub(super) fn note_type_requirements(&mut self, ty: TypeId, attributes: &'a Attributes<'a>) {
        if !attributes.capabilities.is_empty() || !attributes.extensions.is_empty() {
            self.type_attributes.push((ty, attributes));
        }
    }

    pub(super) fn type_name(&mut self, name: &TypeName<'a>) -> Result<Qualified> {
        let base = match &name.base {
            TypeBase::Path(path) => self.named_type(path)?,
            TypeBase::Unsigned(None) => TypeId::UINT.into(),
            TypeBase::Unsigned(Some(path)) => {
                let signed = self.named_type(path)?.ty;
                let (prim, shape) = match self.types.get(signed) {
                    Type::Numeric(Prim::Int | Prim::Uint, shape) => (Prim::Uint, shape),
                    Type::Numeric(Prim::MinInt, shape) => (Prim::MinUint, shape),
                    Type::Numeric(Prim::Int16, shape) => (Prim::Uint16, shape),
                    Type::Numeric(Prim::Int64, shape) => (Prim::Uint64, shape),
                    _ => {
                        return Err(self.error(
                            name.span,
                            "only a signed integer type can be made `unsigned`",
                        ));
                    }
                };
                self.types.shaped(prim, shape).into()
            }
            TypeBase::Struct(definition) => self.struct_type(definition)?.into(),
            TypeBase::Enum(definition) => self.enum_type(definition)?.into(),
            TypeBase::Decltype(operand) => {
                let ty = self.expr(operand)?.ty;
                self.concrete_type(ty).into()
            }
        };
        self.has_precise |= name.modifiers.has(Modifier::Precise);
        if name.modifiers.has(Modifier::GloballyCoherent)
            || name.modifiers.has(Modifier::ReorderCoherent)
        {
            self.coherent_types.insert(self.types.innermost(base.ty));
        }
        let inherited = match stated_order(name.modifiers) {
            Some(_) => base
                .modifiers
                .only(&[Modifier::Const, Modifier::GloballyCoherent]),
            None => base.modifiers,
        };
        Ok(Qualified {
            ty: self.array_of(base.ty, name.dimensions, name.span)?,
            modifiers: name.modifiers.union(inherited),
        })
    }

    fn named_type(&mut self, path: &ast::Path<'a>) -> Result<Qualified> {
        match self.resolve(path)? {
            Entity::Type(ty) => Ok(ty),
            _ => Err(self.error(
                path.span,
                format!("`{}` is not a type", path.last.name.text),
            )),
        }
    }

    pub(super) fn array_of(
        &mut self,
        mut ty: TypeId,
        dimensions: ast::Dimensions<'a>,
        span: Span,
    ) -> Result<TypeId> {
        for dimension in dimensions.iter().rev() {
            let length = dimension
                .as_ref()
                .map(|length| self.constant_in(length, 1, u32::MAX, "an array's length"));
            self.require_storable(ty, span)?;
            ty = self.types.intern(Type::Array(ty, length.transpose()?));
            self.enforce_size_limits(self.types.summary(ty), span)?;
        }
        Ok(ty)
    }

    /// Refuses what no variable, field or element can have.
    pub(super) fn require_storable(&mut self, ty: TypeId, span: Span) -> Result<()> {
        match self.types.get(ty) {
            Type::Void | Type::SpirvOperand { .. } | Type::Descriptor(_) => {}
            Type::Struct(id) if !self.types.structs[id.0].complete => {}
            Type::Array(_, None) => return Err(self.error(span, "this array needs a length")),
            _ => return Ok(()),
        }
        Err(self.error(
            span,
            format!("`{}` is not a complete type", self.types.name(ty)),
        ))
    }

    pub(super) fn enforce_size_limits(&mut self, summary: Summary, span: Span) -> Result<()> {
        if summary.depth > limits::NESTING {
            return Err(self.error(
                span,
                format!(
                    "this type nests deeper than the limit of {}",
                    limits::NESTING
                ),
            ));
        }
        if summary.separate_objects > limits::RESOURCES_IN_STRUCTS {
            let limit = limits::RESOURCES_IN_STRUCTS;
            return Err(self.error(
                span,
                format!("this type passes the limit of {limit} resources"),
            ));
        }
        if summary.leaves > limits::SCALARS {
            return Err(self.error(
                span,
                format!("this type passes the limit of {} scalars", limits::SCALARS),
            ));
        }
        Ok(())
    }

    /// What a scalar's name means under `-enable-16bit-types` and without it.
    pub(super) fn available_prim(&mut self, prim: Prim, span: Span) -> Result<Prim> {
        Ok(match (prim, self.options.native_16_bit) {
            (Prim::Half | Prim::MinFloat, true) => Prim::Float16,
            (Prim::MinInt, true) => Prim::Int16,
            (Prim::MinUint, true) => Prim::Uint16,
            (Prim::Float16 | Prim::Int16 | Prim::Uint16, false) => {
                return Err(self.error(
                    span,
                    format!("`{}` needs `-enable-16bit-types`", prim.name()),
                ));
            }
            _ => prim,
        })
    }

    pub(super) fn builtin_type(
        &mut self,
        segment: &Segment<'a>,
        place: Undeclared,
    ) -> Result<Option<Qualified>> {
        let Name { text, span } = segment.name;
        if !place.may_be_builtin
            || !vocabulary::is_type(text)
            || super::prelude::why_absent(text).is_some()
        {
            return Ok(None);
        }
        if let Some((prim, shape)) = vocabulary::numeric_type(text) {
            let prim = self.available_prim(prim, span)?;
            return Ok(Some(self.types.shaped(prim, shape).into()));
        }
        let written = segment.arguments.unwrap_or_default();
        if let Some(kind) = ObjectKind::from_name(text) {
            return self
                .object_type(kind, written, span)
                .map(|ty| Some(ty.into()));
        }
        let arguments = self.template_arguments(written)?;
        let ty = match (text, &arguments[..]) {
            ("void", []) => Some(Type::Void),
            ("string", []) => Some(Type::String),
            ("auto", _) => {
                return Err(self.error(span, "`auto` is only for variables with an initialiser"));
            }
            ("vector" | "matrix", _) => self.generic_numeric(text == "matrix", &arguments),
            ("ext_result_id", [Argument::Type(ty)]) => Some(self.types.get(*ty)),
            ("ext_type", [Argument::Value(number)]) => u32::try_from(*number).ok().map(|number| {
                Type::Spirv(SpirvType {
                    definition: Some(number),
                    ..SpirvType::default()
                })
            }),
            ("BufferPointer", _) => self.pointer_type(&arguments),
            ("integral_constant", [Argument::Type(ty), Argument::Value(value)]) => {
                let bits = self
                    .types
                    .machine(*ty)
                    .map(|scalar| scalar.wrap(*value as u64));
                bits.map(|bits| Type::SpirvOperand {
                    ty: *ty,
                    bits,
                    literal: false,
                })
            }
            ("Literal", [Argument::Type(inner)]) => match self.types.get(*inner) {
                Type::SpirvOperand { ty, bits, .. } => Some(Type::SpirvOperand {
                    ty,
                    bits,
                    literal: true,
                }),
                _ => None,
            },
            ("SpirvOpaqueType", [Argument::Value(opcode), operands @ ..]) => {
                self.spirv_type([*opcode, 0, 0], operands)
            }
            (
                "SpirvType",
                [
                    Argument::Value(opcode),
                    Argument::Value(size),
                    Argument::Value(alignment),
                    operands @ ..,
                ],
            ) => self.spirv_type([*opcode, *size, *alignment], operands),
            _ => None,
        };
        let ty =
            ty.ok_or_else(|| self.error(span, format!("`{text}` does not take these arguments")))?;
        Ok(Some(self.types.intern(ty).into()))
    }

    fn generic_numeric(&self, is_matrix: bool, arguments: &[Argument]) -> Option<Type<'a>> {
        let prim = match arguments.first() {
            None => Prim::Float,
            Some(Argument::Type(ty)) => {
                self.types
                    .numeric(*ty)
                    .filter(|found| found.1 == Shape::Scalar)?
                    .0
            }
            Some(_) => return None,
        };
        let size = |index| match arguments.get(index) {
            None => Some(4),
            Some(Argument::Value(size @ 1..=4)) => Some(*size as u8),
            Some(_) => None,
        };
        let shape = if is_matrix {
            Shape::Matrix(size(1)?, size(2)?)
        } else {
            Shape::Vector(size(1)?)
        };
        (arguments.len() <= 2 + usize::from(is_matrix)).then_some(Type::Numeric(prim, shape))
    }

    fn spirv_type(&self, numbers: [i128; 3], operands: &[Argument]) -> Option<Type<'a>> {
        let [opcode, size, alignment] =
            numbers.map(|number| u16::try_from(number).ok().map(u32::from));
        let operands: Option<Vec<_>> = operands.iter().map(|operand| operand.ty()).collect();
        let operands = self.keep_all(&operands?);
        Some(Type::Spirv(SpirvType {
            opcode: opcode?,
            size: size?,
            alignment: alignment?,
            operands,
            definition: None,
        }))
    }

    /// A call of a `vk::ext_type_def` function, whose arguments are the operands of a
    /// `vk::ext_type`.
    pub(super) fn define_type(
        &mut self,
        (number, opcode): (u32, u32),
        parameters: &[Parameter],
        arguments: &[Expr<'a>],
        span: Span,
    ) -> Result<Expr<'a>> {
        let mut operands = Vec::new();
        for (parameter, argument) in parameters.iter().zip(arguments) {
            operands.push(
                match (self.types.get(argument.ty), self.constant_of(*argument)) {
                    // So no type is made of itself.
                    (
                        Type::Spirv(SpirvType {
                            definition: Some(part),
                            ..
                        }),
                        _,
                    ) if !self.defined_types.contains_key(&part) => {
                        return Err(self.error(argument.span, "this type is not defined yet"));
                    }
                    (_, Some(&[bits])) => self.types.intern(Type::SpirvOperand {
                        ty: argument.ty,
                        bits,
                        literal: parameter.attributes.literal,
                    }),
                    _ => argument.ty,
                },
            );
        }
        let definition = SpirvType {
            opcode,
            operands: self.keep_all(&operands),
            ..SpirvType::default()
        };
        self.defined_types.entry(number).or_insert(definition);
        Ok(self.node(ExprKind::Constant(&[]), TypeId::VOID, span))
    }

    fn object_type(
        &mut self,
        kind: ObjectKind,
        written: &'a [TemplateArgument<'a>],
        span: Span,
    ) -> Result<TypeId> {
        let arguments = self.template_arguments(written)?;
        let (element, count) = match (kind, &arguments[..]) {
            (
                ObjectKind::Sampler { .. }
                | ObjectKind::Bytes(_)
                | ObjectKind::AccelerationStructure,
                [],
            ) => (TypeId::VOID, 0),
            (ObjectKind::RayQuery, []) => (TypeId::VOID, 0),
            (
                ObjectKind::RayQuery,
                [Argument::Value(flags)] | [Argument::Value(flags), Argument::Value(0)],
            ) => (TypeId::VOID, *flags as u32),
            (ObjectKind::Texture(_), []) => (self.types.vector(Prim::Float, 4), 0),
            (ObjectKind::Texture(texture), [Argument::Type(element), Argument::Value(_)])
                if texture.multisampled =>
            {
                (*element, 0)
            }
            (
                ObjectKind::InputPatch | ObjectKind::OutputPatch,
                [Argument::Type(element), Argument::Value(size @ 1..=32)],
            ) => (*element, *size as u32),
            (
                ObjectKind::Texture(_)
                | ObjectKind::Structured(_)
                | ObjectKind::Append
                | ObjectKind::Consume
                | ObjectKind::ConstantBuffer
                | ObjectKind::TextureBuffer
                | ObjectKind::Stream(_),
                [Argument::Type(element)],
            ) => (*element, 0),
            _ => {
                return Err(self.error(
                    span,
                    format!("`{}` does not take these arguments", kind.name()),
                ));
            }
        };
        if matches!(arguments.first(), Some(Argument::Type(_))) {
            self.require_element(kind, element, span)?;
        }
        let row_major = match written.first() {
            Some(TemplateArgument::Type(name))
                if self.types.numeric(self.types.innermost(element)).is_some() =>
            {
                stated_order(self.type_name(name)?.modifiers)
            }
            _ => None,
        };
        Ok(self.types.intern(Type::Object(Object {
            kind,
            element,
            row_major,
            count,
        })))
    }

    fn require_element(&mut self, kind: ObjectKind, element: TypeId, span: Span) -> Result<()> {
        self.require_storable(element, span)?;
        let wanted = match (kind, self.types.get(element)) {
            (ObjectKind::Texture(_), Type::Numeric(Prim::Double, _)) => {
                "a type other than `double`"
            }
            (ObjectKind::Texture(_), Type::Numeric(_, Shape::Scalar | Shape::Vector(_))) => {
                return Ok(());
            }
            (ObjectKind::Texture(_), _) => "a scalar or a vector",
            _ if self.types.summary(element).has_objects => "data, not resources",
            (ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer, Type::Struct(_)) => {
                return Ok(());
            }
            (ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer, _) => "a struct",
            _ => return Ok(()),
        };
        Err(self.error(
            span,
            format!(
                "`{}` holds {wanted}, which `{}` is not",
                kind.name(),
                self.types.name(element)
            ),
        ))
    }
}
