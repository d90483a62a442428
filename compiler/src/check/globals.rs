//! Variables outside functions, and `cbuffer` blocks.

use super::Checker;
use super::hir::{Attributes, Expr, ExprKind, Global, GlobalId, GlobalKind};
use super::scope::Entity;
use super::type_names::Declared;
use super::types::{Object, Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::parse::ast::{self, Modifier, Modifiers, Name, Register};
use crate::vocabulary::{Dimension, ObjectKind, Shape};
use rspirv::spirv::StorageClass;

impl<'a> Checker<'a, '_> {
    pub(super) fn global(&mut self, declared: Declared<'a>, is_member: bool) -> Result<()> {
        if let Some(scope) = self.qualifying_scope(&declared.declarator.path)? {
            return self.within(scope, |this| this.define_static_member(declared));
        }
        let (name, has) = (declared.name, |modifier| declared.modifiers.has(modifier));
        let value = if let Some((_, direction, _)) = declared.attributes.ext_builtin {
            let id = self.builtin_variable(&declared, direction)?;
            self.use_global(id)
        } else if has(Modifier::ThreadLocal) {
            return Err(self.error(
                name.span,
                "`thread_local` is only for `extern` builtin variables",
            ));
        } else if let Some(id) = declared.attributes.constant_id {
            self.specialisation_constant(&declared, id)?
        } else if declared
            .ty
            .is_some_and(|ty| self.types.get(ty) == Type::String)
        {
            let value = self.initialised(&declared)?.1;
            value.ok_or_else(|| self.error(name.span, "a string needs an initialiser"))?
        } else if let Some(class) = declared
            .attributes
            .storage_class
            .or(has(Modifier::GroupShared).then_some(StorageClass::Workgroup))
        {
            self.stored_variable(&declared, class)?
        } else if has(Modifier::Static) || has(Modifier::Constexpr) || is_member {
            let (ty, initialiser) = self.initialised(&declared)?;
            self.static_variable(&declared, ty, initialiser)?
        } else {
            self.uniform(&declared)?
        };
        self.declare(name, Entity::Value(value))
    }

    pub(super) fn add_global(
        &mut self,
        declared: &Declared<'a>,
        ty: TypeId,
        kind: GlobalKind<'a>,
    ) -> Expr<'a> {
        let Declared {
            name,
            modifiers,
            attributes,
            ..
        } = *declared;
        self.globals.push(Global {
            name,
            ty,
            kind,
            modifiers,
            attributes,
        });
        self.use_global(GlobalId(self.globals.len() - 1))
    }

    fn use_global(&mut self, id: GlobalId) -> Expr<'a> {
        let Global { ty, name, .. } = self.globals[id.0];
        self.node(ExprKind::Global(id), ty, name.span)
    }

    /// A `static const` with a known value is that value, unless it is large enough to be indexed
    /// as memory.
    pub(super) fn static_variable(
        &mut self,
        declared: &Declared<'a>,
        ty: TypeId,
        value: Option<Expr<'a>>,
    ) -> Result<Expr<'a>> {
        if self.is_subpass_input(ty) {
            return Err(self.error(declared.name.span, "a subpass input cannot be `static`"));
        }
        let is_const =
            declared.modifiers.has(Modifier::Const) || declared.modifiers.has(Modifier::Constexpr);
        let known = match value {
            Some(value) if is_const => self.constant_of(value),
            _ => None,
        };
        Ok(match known {
            Some(bits) if self.types.numeric(ty).is_some() => {
                self.node(ExprKind::Constant(bits), ty, declared.name.span)
            }
            Some(bits) => self.add_global(declared, ty, GlobalKind::Constant(bits)),
            None => self.add_global(declared, ty, GlobalKind::Static(value)),
        })
    }

    fn is_subpass_input(&self, ty: TypeId) -> bool {
        let object = self.types.object(self.types.innermost(ty));
        match object.map(|object| object.kind) {
            Some(ObjectKind::Texture(texture)) => texture.dimension == Dimension::Subpass,
            _ => false,
        }
    }

    /// `const int S::n = 1;`, checked in the scope of `S`.
    fn define_static_member(&mut self, declared: Declared<'a>) -> Result<()> {
        let name = declared.name;
        let Some(Entity::Value(member)) = self.declared_in(self.scope, name.text) else {
            return Err(self.error(name.span, format!("`{}` is not a static member", name.text)));
        };
        let (ty, value) = self.initialised(&declared)?;
        match (*member.kind, value) {
            _ if ty != member.ty => Err(self.error(
                name.span,
                format!("`{}` is declared with another type", name.text),
            )),
            (_, None) => Ok(()),
            (ExprKind::Global(id), Some(value))
                if matches!(self.globals[id.0].kind, GlobalKind::Static(None)) =>
            {
                let is_const = declared.modifiers.has(Modifier::Const);
                self.globals[id.0].kind = match self.constant_of(value) {
                    Some(bits) if is_const => GlobalKind::Constant(bits),
                    _ => GlobalKind::Static(Some(value)),
                };
                Ok(())
            }
            _ => Err(self.error(name.span, format!("`{}` already has a value", name.text))),
        }
    }

    fn specialisation_constant(&mut self, declared: &Declared<'a>, id: u32) -> Result<Expr<'a>> {
        let (ty, value) = self.initialised(declared)?;
        let complaint = match (
            self.types.numeric(ty),
            value.and_then(|value| self.constant_of(value)),
        ) {
            _ if declared.modifiers.has(Modifier::Static) => "cannot be `static`",
            (Some((_, Shape::Scalar)), Some(&[default])) => {
                return Ok(self.add_global(
                    declared,
                    ty,
                    GlobalKind::Specialisation { id, default },
                ));
            }
            (Some((_, Shape::Scalar)), _) => "needs a constant as its default value",
            _ => "must be a scalar",
        };
        Err(self.error(
            declared.name.span,
            format!("a specialisation constant {complaint}"),
        ))
    }

    pub(super) fn stored_variable(
        &mut self,
        declared: &Declared<'a>,
        class: StorageClass,
    ) -> Result<Expr<'a>> {
        let span = declared.name.span;
        let mut ty = self.stated_type(declared)?;
        if let Some(initialiser) = declared.declarator.initialiser {
            self.diagnostics.warning(
                initialiser.span,
                "this initialiser is ignored, since the memory is not the invocation's own",
            );
        }
        if matches!(
            class,
            StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR
        ) {
            ty = self
                .types
                .object(ty)
                .filter(|object| object.kind == ObjectKind::ConstantBuffer)
                .map_or(ty, |object| object.element);
            if !matches!(self.types.get(ty), Type::Struct(_)) {
                return Err(self.error(span, "push constants and shader records must be structs"));
            }
            if declared.attributes.binding.is_some() {
                return Err(self.error(span, "push constants and shader records have no binding"));
            }
        }
        self.require_one_push_constant_block(class, span)?;
        self.require_storable(ty, span)?;
        if self.types.summary(ty).has_objects {
            return Err(self.error(
                span,
                "only resources and ordinary variables can hold resources",
            ));
        }
        Ok(self.add_global(declared, ty, GlobalKind::Stored(class)))
    }

    /// A library may have more, as long as each of its entry points uses one.
    fn require_one_push_constant_block(&mut self, class: StorageClass, span: Span) -> Result<()> {
        if class != StorageClass::PushConstant || self.options.stage.is_none() {
            return Ok(());
        }
        let is_block = |global: &&Global| {
            matches!(global.kind, GlobalKind::Stored(StorageClass::PushConstant))
        };
        match self.globals.iter().find(is_block) {
            Some(first) => Err(self.diagnostics.error_beside(
                span,
                "a shader can have only one block of push constants",
                first.name.span,
                "this is the first",
            )),
            None => Ok(()),
        }
    }

    /// A resource, or a member of the open `cbuffer` or of `$Globals`.
    fn uniform(&mut self, declared: &Declared<'a>) -> Result<Expr<'a>> {
        let name = declared.name;
        let ty = if declared.declarator.initialiser.is_some() {
            self.initialised(declared)?.0
        } else {
            self.stated_type(declared)?
        };
        if let Some(initialiser) = declared.declarator.initialiser {
            self.diagnostics.warning(
                initialiser.span,
                "this initialiser is ignored, since the variable is not `static`",
            );
        }
        let summary = self.types.summary(ty);
        let innermost = self.types.get(self.types.innermost(ty));
        let is_opaque = matches!(innermost, Type::Spirv(spirv) if spirv.size == 0);
        if summary.has_objects || is_opaque {
            let complaint = match self.types.object(self.types.innermost(ty)) {
                None if summary.has_data && !is_opaque => {
                    Some("a global struct cannot hold both resources and data")
                }
                Some(object) if !object.kind.is_resource() => {
                    Some("this type cannot be global unless it is `static`")
                }

                _ => None,
            };
            if let Some(complaint) = complaint {
                return Err(self.error(name.span, complaint));
            }
            self.resources.push(GlobalId(self.globals.len()));
            return Ok(self.add_global(
                declared,
                ty,
                GlobalKind::Resource(declared.declarator.annotations.register),
            ));
        }
        if declared.attributes.binding.is_some() {
            return Err(self.error(
                name.span,
                format!(
                    "`{}` is a member of a constant buffer, so it has no binding",
                    name.text
                ),
            ));
        }
        let buffer = self.open_buffer.or(self.default_buffer).unwrap_or_else(|| {
            let buffer = self.add_buffer(
                Name {
                    text: "$Globals",
                    ..name
                },
                ObjectKind::ConstantBuffer,
                None,
                self.no_attributes,
            );
            self.resources.push(buffer);
            *self.default_buffer.insert(buffer)
        });
        let buffer = self.use_global(buffer);
        let contents = self.contents(buffer);
        let index = self.add_declared_field(
            contents.ty,
            &Declared {
                ty: Some(ty),
                ..*declared
            },
        )?;
        Ok(self.node(ExprKind::Field(contents, index), ty, name.span))
    }

    fn add_buffer(
        &mut self,
        name: Name<'a>,
        kind: ObjectKind,
        register: Option<Register>,
        attributes: &'a Attributes<'a>,
    ) -> GlobalId {
        let element = self.new_struct(self.arena.alloc_str(&format!("type.{}", name.text)));
        let definition = self.struct_mut(element);
        definition.complete = true;
        definition.is_implicit = true;
        let ty = self.types.intern(Type::Object(Object {
            kind,
            element,
            row_major: None,
            count: 0,
        }));
        self.globals.push(Global {
            name,
            ty,
            kind: GlobalKind::Resource(register),
            modifiers: Modifiers::default(),
            attributes,
        });
        GlobalId(self.globals.len() - 1)
    }

    pub(super) fn buffer(&mut self, buffer: &'a ast::Buffer<'a>) -> Result<()> {
        let attributes = self.attributes(buffer.attributes)?;
        let kind = if buffer.is_texture {
            ObjectKind::TextureBuffer
        } else {
            ObjectKind::ConstantBuffer
        };
        let id = self.add_buffer(buffer.name, kind, buffer.register, attributes);
        if let (Some(class), Some(object)) = (
            attributes.storage_class,
            self.types.object(self.globals[id.0].ty),
        ) {
            if attributes.binding.is_some() {
                return Err(self.error(
                    buffer.name.span,
                    "push constants and shader records have no binding",
                ));
            }
            self.require_one_push_constant_block(class, buffer.name.span)?;
            (self.globals[id.0].ty, self.globals[id.0].kind) =
                (object.element, GlobalKind::Stored(class));
        }
        let outer = self.open_buffer.replace(id);
        self.items(buffer.members);
        self.open_buffer = outer;
        // The buffer comes after the resources declared inside it, and does not exist if it holds
        // nothing else.
        if let Some(object) = self.types.object(self.globals[id.0].ty)
            && !self.types.fields(object.element).is_empty()
        {
            self.resources.push(id);
        }
        Ok(())
    }
}
