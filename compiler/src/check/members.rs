//! Fields, swizzles and subscripts.

use super::Checker;
use super::hir::{Expr, ExprKind};
use super::scope::Entity;
use super::types::{Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::parse::ast::{self, Name};
use crate::vocabulary::{Dimension, Heap, ObjectKind, Prim, Shape, Texture};

/// The components that `name` selects, counted row by row.
fn swizzle(name: &str, shape: Shape) -> Option<Vec<u8>> {
    let components: Option<Vec<u8>> = match shape {
        Shape::Matrix(rows, columns) => {
            let first = if name.starts_with("_m") { b'0' } else { b'1' };
            let elements = name.strip_prefix('_')?.split('_').map(|element| {
                let digits = if first == b'0' {
                    element.strip_prefix('m')?
                } else {
                    element
                };
                let [row, column] = <[u8; 2]>::try_from(digits.as_bytes())
                    .ok()?
                    .map(|digit| digit.wrapping_sub(first));
                (row < rows && column < columns).then(|| row * columns + column)
            });
            elements.collect()
        }
        _ => ["xyzw", "rgba"].into_iter().find_map(|set| {
            name.chars()
                .map(|letter| {
                    set[..shape.count() as usize]
                        .find(letter)
                        .map(|index| index as u8)
                })
                .collect()
        }),
    };
    components.filter(|components| components.len() <= 4)
}

impl<'a> Checker<'a, '_> {
    /// What a buffer holds. Anything else is returned as it is.
    pub(super) fn contents(&mut self, buffer: Expr<'a>) -> Expr<'a> {
        let Some(object) = self.types.object(buffer.ty) else {
            return buffer;
        };
        let ty = match object.kind {
            ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer => object.element,
            ObjectKind::Bytes(_) => self.types.intern(Type::Array(TypeId::UINT, None)),
            _ => self.types.intern(Type::Array(object.element, None)),
        };
        self.node(ExprKind::Contents(buffer), ty, buffer.span)
    }

    pub(super) fn contents_if_constant_buffer(&mut self, value: Expr<'a>) -> Expr<'a> {
        match self.types.object(value.ty).map(|object| object.kind) {
            Some(ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer) => self.contents(value),
            _ => value,
        }
    }

    pub(super) fn field_of(&mut self, base: Expr<'a>, index: usize, span: Span) -> Expr<'a> {
        self.node(
            ExprKind::Field(base, index),
            self.types.fields(base.ty)[index].ty,
            span,
        )
    }

    /// The part of `object` that is an `owner`.
    pub(super) fn as_base(
        &mut self,
        object: Expr<'a>,
        owner: TypeId,
        span: Span,
    ) -> Result<Expr<'a>> {
        if self.types.path_to_base(object.ty, owner).is_none() {
            let (found, owner) = (self.types.name(object.ty), self.types.name(owner));
            return Err(self.error(
                span,
                format!("this is a member of `{owner}`, and the object is a `{found}`"),
            ));
        }
        Ok(self.converted(object, owner))
    }

    pub(super) fn inherited_field(
        &mut self,
        object: Expr<'a>,
        owner: TypeId,
        index: usize,
        span: Span,
    ) -> Result<Expr<'a>> {
        let base = self.as_base(object, owner, span)?;
        Ok(self.field_of(base, index, span))
    }

    /// What `object.path` names, for a struct.
    pub(super) fn member_entity(
        &mut self,
        object: Expr<'a>,
        path: &ast::Path<'a>,
    ) -> Result<Entity<'a>> {
        let name = path.last.name;
        let own = match self.types.get(object.ty) {
            Type::Struct(_) => self.type_scopes.get(&object.ty).copied(),
            _ => None,
        };
        let scope = match own {
            Some(own) => self
                .within(own, |this| this.qualifying_scope(path))?
                .or(Some(own)),
            None => None,
        };
        scope
            .and_then(|scope| self.member_of(scope, name.text))
            .ok_or_else(|| {
                let absent = match own {
                    Some(_) => None,
                    None => super::prelude::why_absent(name.text),
                };
                self.error(
                    name.span,
                    absent.unwrap_or_else(|| {
                        format!(
                            "`{}` has no member `{}`",
                            self.types.name(object.ty),
                            name.text
                        )
                    }),
                )
            })
    }

    pub(super) fn member(
        &mut self,
        base: &ast::Expr<'a>,
        path: &ast::Path<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        let base = self.expr(base)?;
        self.member_of_value(base, path, span)
    }

    pub(super) fn member_of_value(
        &mut self,
        base: Expr<'a>,
        path: &ast::Path<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        let mut base = self.contents_if_constant_buffer(base);
        let name = path.last.name;
        if self.constant_of(base).is_none() {
            base = self.concrete(base)?;
        }
        match self.types.get(base.ty) {
            Type::Numeric(prim, shape) if let Some(components) = swizzle(name.text, shape) => {
                let ty = self.types.vector(prim, components.len() as u8);
                Ok(self.node(
                    ExprKind::Swizzle(base, self.keep_all(&components)),
                    ty,
                    span,
                ))
            }
            Type::Array(_, Some(length)) if name.text == "Length" => {
                Ok(self.constant(TypeId::UINT, length.into(), span))
            }
            Type::Object(object)
                if name.text == "Length"
                    && matches!(
                        object.kind,
                        ObjectKind::InputPatch | ObjectKind::OutputPatch
                    ) =>
            {
                Ok(self.constant(TypeId::UINT, object.count.into(), span))
            }
            _ => match self.member_entity(base, path)? {
                Entity::Field(owner, index) => self.inherited_field(base, owner, index, span),
                other => self.value_of(other, name),
            },
        }
    }

    pub(super) fn index(
        &mut self,
        base: &ast::Expr<'a>,
        index: &ast::Expr<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        let base = match base.kind {
            ast::ExprKind::Path(path)
                if let Some(heap) = Heap::from_name(path.last.name.text)
                    && self.find(path)?.is_err() =>
            {
                let index = self.expr(index)?;
                let (index, ty) = (
                    self.convert(index, TypeId::UINT)?,
                    self.types.intern(Type::Descriptor(heap)),
                );
                return Ok(self.node(ExprKind::Convert(index), ty, span));
            }
            ast::ExprKind::Index(
                ast::Expr {
                    kind: ast::ExprKind::Member(object, path),
                    span: inner,
                },
                level,
            ) if matches!(path.last.name.text, "mips" | "sample") => {
                let (object, level) = (self.expr(object)?, self.expr(level)?);
                if let Some(texture) = self.texture_of(object.ty) {
                    let coordinate = self.expr(index)?;
                    return self.texel_at(object, texture, coordinate, path.last.name, level, span);
                }
                let member = self.member_of_value(object, path, *inner)?;
                self.subscript(member, level, base.span)
            }
            _ => self.expr(base),
        };
        let index = self.expr(index);
        self.subscript(base?, index?, span)
    }

    pub(super) fn texture_of(&self, ty: TypeId) -> Option<Texture> {
        if let ObjectKind::Texture(texture) = self.types.object(ty)?.kind {
            Some(texture)
        } else {
            None
        }
    }

    /// `texture.mips[level][coordinate]` and `texture.sample[index][coordinate]`.
    fn texel_at(
        &mut self,
        object: Expr<'a>,
        texture: Texture,
        at: Expr<'a>,
        member: Name,
        level: Expr<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        if !(if member.text == "mips" {
            texture.has_mips()
        } else {
            texture.multisampled
        }) {
            return Err(self.error(
                member.span,
                format!(
                    "`{}` has no member `{}`",
                    self.types.name(object.ty),
                    member.text
                ),
            ));
        }
        let level = self.convert(level, TypeId::INT)?;
        self.texel(object, texture, at, Some(level), span)
    }

    fn texel(
        &mut self,
        object: Expr<'a>,
        texture: Texture,
        at: Expr<'a>,
        level: Option<Expr<'a>>,
        span: Span,
    ) -> Result<Expr<'a>> {
        if matches!(texture.dimension, Dimension::Cube | Dimension::Subpass) {
            return Err(self.error(
                span,
                format!("`{}` cannot be indexed", self.types.name(object.ty)),
            ));
        }
        let coordinate = self.types.vector(Prim::Int, texture.coordinates());
        let at = self.convert(at, coordinate)?;
        let element = self
            .types
            .object(object.ty)
            .map_or(TypeId::VOID, |object| object.element);
        Ok(self.node(ExprKind::Texel(object, at, level), element, span))
    }

    fn subscript(&mut self, base: Expr<'a>, index: Expr<'a>, span: Span) -> Result<Expr<'a>> {
        if let Some(call) = self.overloaded_operator("[]", base, &[index], span) {
            return call;
        }
        let mut base = self.concrete(base)?;
        let (element, length) = match self.types.get(base.ty) {
            Type::Array(element, length) => (element, length),
            Type::Numeric(prim, Shape::Vector(width)) => {
                (self.types.scalar(prim), Some(width.into()))
            }
            Type::Numeric(prim, Shape::Matrix(rows, columns)) => (
                self.types.shaped(prim, Shape::Vector(columns)),
                Some(rows.into()),
            ),
            Type::Object(object) if let ObjectKind::Texture(texture) = object.kind => {
                return self.texel(base, texture, index, None, span);
            }
            Type::Object(object)
                if matches!(
                    object.kind,
                    ObjectKind::InputPatch | ObjectKind::OutputPatch
                ) =>
            {
                (object.element, Some(object.count))
            }
            Type::Object(object) if matches!(object.kind, ObjectKind::Structured(_)) => {
                base = self.contents(base);
                (object.element, None)
            }
            _ => {
                return Err(self.error(
                    base.span,
                    format!("`{}` cannot be indexed", self.types.name(base.ty)),
                ));
            }
        };
        if let (Some(known), Some(length)) = (self.known_integer(index), length)
            && !(0..length.into()).contains(&known)
        {
            return Err(self.error(
                index.span,
                format!("index {known} is outside `{}`", self.types.name(base.ty)),
            ));
        }
        let index_type = if self.types.machine(index.ty) == Some(crate::scalar::Scalar::I32) {
            TypeId::INT
        } else {
            TypeId::UINT
        };
        if self
            .types
            .numeric(index.ty)
            .is_none_or(|(_, shape)| shape.count() != 1)
        {
            return Err(self.error(
                index.span,
                format!(
                    "an index must be a scalar, not `{}`",
                    self.types.name(index.ty)
                ),
            ));
        }
        let index = self.cast(index, index_type)?;
        Ok(self.node(ExprKind::Index(base, index), element, span))
    }
}
