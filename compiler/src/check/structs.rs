//! The definitions of structs.

use super::Checker;
use super::scope::Entity;
use super::type_names::Declared;
use super::types::{Field, Struct, StructId, Summary, Type, TypeId};
use crate::diagnostic::Result;
use crate::parse::ast::{self, Modifiers, Name};
use crate::vocabulary::{RegisterClass, Shape};

impl<'a> Checker<'a, '_> {
    pub(super) fn new_struct(&mut self, name: &'a str) -> TypeId {
        self.types.structs.push(Struct {
            name,
            fields: Vec::new(),
            complete: false,
            is_implicit: false,
            summary: Summary::default(),
        });
        self.types
            .intern(Type::Struct(StructId(self.types.structs.len() - 1)))
    }

    pub(super) fn struct_mut(&mut self, ty: TypeId) -> &mut Struct<'a> {
        let Type::Struct(id) = self.types.get(ty) else {
            unreachable!("callers pass a struct that they made")
        };
        &mut self.types.structs[id.0]
    }

    pub(super) fn struct_type(&mut self, definition: &'a ast::Struct<'a>) -> Result<TypeId> {
        let name = definition.name.map_or(
            Name {
                text: "",
                span: definition.span,
            },
            |segment| segment.name,
        );
        let forward = match self.declared_in(self.scope, name.text) {
            Some(Entity::Type(earlier)) => match self.types.get(earlier.ty) {
                Type::Struct(id)
                    if !self.types.structs[id.0].complete || definition.members.is_none() =>
                {
                    Some(earlier.ty)
                }
                _ => None,
            },
            _ => None,
        };
        let shown = if name.text.is_empty() {
            "anonymous"
        } else {
            name.text
        };
        let ty = forward.unwrap_or_else(|| self.new_struct(shown));
        self.declare(name, Entity::Type(ty.into()))?;
        self.define_struct(ty, definition).map(|()| ty)
    }

    pub(super) fn define_struct(
        &mut self,
        ty: TypeId,
        definition: &'a ast::Struct<'a>,
    ) -> Result<()> {
        let Some(members) = definition.members else {
            return Ok(());
        };
        let scope = self.new_scope(self.scope);
        self.type_scopes.insert(ty, scope);
        for base in definition.bases {
            let base_type = self.type_name(base)?.ty;
            self.require_storable(base_type, base.span)?;
            if !matches!(self.types.get(base_type), Type::Struct(_)) {
                return Err(self.error(base.span, "only a struct can be a base"));
            }
            self.import(scope, self.type_scopes[&base_type]);
            self.add_field(
                ty,
                Field {
                    is_base: true,
                    ..self.plain_field(
                        Name {
                            text: "",
                            span: base.span,
                        },
                        base_type,
                    )
                },
            )?;
        }
        if let Some(segment) = definition.name {
            self.bind(scope, segment.name, Entity::Type(ty.into()));
        }
        for member in members {
            if matches!(member, ast::Item::Namespace(..) | ast::Item::Buffer(_)) {
                return Err(self.error(
                    definition.span,
                    "a struct cannot hold a namespace or a `cbuffer`",
                ));
            }
            // An error is on record, and the other members are still useful.
            let _ = self.within(scope, |this| this.item(member, Some(ty)));
        }
        self.struct_mut(ty).complete = true;
        Ok(())
    }

    fn plain_field(&self, name: Name<'a>, ty: TypeId) -> Field<'a> {
        Field {
            name,
            ty,
            is_base: false,
            modifiers: Modifiers::default(),
            row_major: false,
            semantic: None,
            attributes: self.no_attributes,
            bit_width: None,
            offset: None,
        }
    }

    pub(super) fn field(&mut self, owner: TypeId, declared: Declared<'a>) -> Result<()> {
        if let Some(initialiser) = declared.declarator.initialiser {
            return Err(self.error(initialiser.span, "a field cannot have an initialiser"));
        }
        let index = self.add_declared_field(owner, &declared)?;
        self.declare(declared.name, Entity::Field(owner, index))
    }

    /// Returns the field's index.
    pub(super) fn add_declared_field(
        &mut self,
        owner: TypeId,
        declared: &Declared<'a>,
    ) -> Result<usize> {
        let ty = self.stated_type(declared)?;
        self.refuse_ext_builtin(declared.attributes, "a field")?;
        self.require_storable(ty, declared.name.span)?;
        self.note_type_requirements(owner, declared.attributes);
        let annotations = &declared.declarator.annotations;
        let bit_width = annotations
            .bit_width
            .map(|width| self.bit_width(ty, width))
            .transpose()?;
        let register = annotations
            .register
            .and_then(|register| register.slot)
            .filter(|slot| slot.0 == RegisterClass::Constant);
        let field = Field {
            modifiers: declared.modifiers,
            row_major: declared.row_major,
            semantic: annotations.semantic,
            attributes: declared.attributes,
            bit_width,
            offset: declared
                .attributes
                .offset
                .or(annotations.pack_offset)
                .or(register.map(|slot| slot.1.saturating_mul(16))),
            ..self.plain_field(declared.name, ty)
        };
        self.add_field(owner, field)
    }

    fn bit_width(&mut self, ty: TypeId, width: &ast::Expr<'a>) -> Result<u32> {
        match self.types.numeric(ty) {
            Some((prim, Shape::Scalar)) if !prim.machine().is_float() => {
                self.constant_in(width, 0, prim.machine().bits(), "a bitfield's width")
            }
            _ => Err(self.error(
                width.span,
                "a bitfield must be an integer, a `bool` or an enum",
            )),
        }
    }

    fn add_field(&mut self, owner: TypeId, field: Field<'a>) -> Result<usize> {
        let (outer, inner) = (self.types.summary(owner), self.types.summary(field.ty));
        let summary = Summary {
            leaves: outer.leaves + inner.leaves,
            separate_objects: outer.separate_objects + inner.separate_objects,
            depth: outer.depth.max(inner.depth + 1),
            has_objects: outer.has_objects || inner.has_objects,
            has_data: outer.has_data || inner.has_data,
            has_unsized: false,
            has_bitfields: outer.has_bitfields || inner.has_bitfields || field.bit_width.is_some(),
        };
        self.enforce_size_limits(summary, field.name.span)?;
        let definition = self.struct_mut(owner);
        definition.fields.push(field);
        definition.summary = summary;
        Ok(definition.fields.len() - 1)
    }
}
