//! Dispatch over expressions, names as values, and what can be assigned to.

use super::Checker;
use super::hir::{Expr, ExprKind, GlobalKind};
use super::scope::Entity;
use super::types::{Type, TypeId};
use crate::builtins::Direction;
use crate::diagnostic::{Result, Span};
use crate::parse::ast::{self, Modifier, Name, TemplateArgument};
use crate::vocabulary::Access;
use rspirv::spirv::StorageClass;

impl<'a> Checker<'a, '_> {
    pub(super) fn expr(&mut self, written: &ast::Expr<'a>) -> Result<Expr<'a>> {
        self.in_expression(written.span, |this| this.expr_by_kind(written))
    }

    fn expr_by_kind(&mut self, written: &ast::Expr<'a>) -> Result<Expr<'a>> {
        use ast::ExprKind as Syntax;
        let span = written.span;
        let value = match written.kind {
            Syntax::Number(text) => self.number(text, span)?,
            Syntax::Character(code) => self.constant(TypeId::UINT, code.into(), span),
            Syntax::Bool(value) => self.constant(TypeId::BOOL, value.into(), span),
            Syntax::String(text) => {
                let ty = self.types.intern(Type::String);
                self.node(ExprKind::String(text), ty, span)
            }
            Syntax::Path(path) => {
                let entity = self.resolve(path)?;
                self.value_of(entity, path.last.name)?
            }
            Syntax::This => self.this(span)?,
            Syntax::Prefix(op, operand) => self.prefix(op, operand, span)?,
            Syntax::Step {
                op,
                postfix,
                target,
            } => self.step(op, postfix, target, span)?,
            Syntax::Binary(op, left, right) => {
                let (left, right) = (self.expr(left), self.expr(right));
                self.binary(op, left?, right?, span)?
            }
            Syntax::Logical(op, left, right) => self.logical(op, left, right, span)?,
            Syntax::Assign(op, target, value) => self.assign(op, target, value, span)?,
            Syntax::Conditional(operands) => self.conditional(operands, span)?,
            Syntax::Comma(first, second) => {
                let (first, second) = (self.expr(first), self.expr(second));
                let (first, second) = (self.concrete(first?)?, self.concrete(second?)?);
                self.node(ExprKind::Sequence(first, second), second.ty, span)
            }
            Syntax::Cast(ty, operand) => {
                let (ty, operand) = (self.type_name(ty), self.expr(operand));
                self.cast(operand?, ty?.ty)?
            }
            Syntax::Call(callee, arguments) => self.call(callee, arguments, span)?,
            Syntax::Index(base, index) => self.index(base, index, span)?,
            Syntax::Member(base, path) => self.member(base, path, span)?,
            Syntax::SizeOf(operand) => self.size_of(operand, span)?,
            Syntax::List(_) => {
                return Err(self.error(span, "a list in braces can only initialise a variable"));
            }
            Syntax::Declaration(variable) => self.declaration_as_value(variable, span)?,
        };
        Ok(Expr { span, ..value })
    }

    pub(super) fn this(&mut self, span: Span) -> Result<Expr<'a>> {
        match self.body.function.and_then(|id| self.functions[id.0].this) {
            Some(ty) => Ok(self.node(ExprKind::This, ty, span)),
            None => Err(self.error(span, "this needs an object, and is not in a method")),
        }
    }

    pub(super) fn value_of(&mut self, entity: Entity<'a>, name: Name) -> Result<Expr<'a>> {
        let what = match entity {
            Entity::Value(value) => return Ok(value),
            Entity::Local(owner, local) if self.body.function == Some(owner) => return Ok(local),
            Entity::Field(owner, index) => {
                let this = self.this(name.span)?;
                return self.inherited_field(this, owner, index, name.span);
            }
            Entity::Broken(reported) => return Err(reported),
            Entity::Local(..) => "another function's variable",
            Entity::Type(_) => "a type",
            Entity::Namespace(_) => "a namespace",
            Entity::Functions(_) => "a function",
            Entity::Template(_) => "a template",
        };
        Err(self.error(name.span, format!("`{}` is {what}, not a value", name.text)))
    }

    fn size_of(&mut self, operand: &TemplateArgument<'a>, span: Span) -> Result<Expr<'a>> {
        let ty = match operand {
            TemplateArgument::Type(name) => self.type_name(name)?.ty,
            TemplateArgument::Value(value) => self.expr(value)?.ty,
        };
        let ty = self.concrete_type(ty);
        self.require_storable(ty, span)?;
        if self.types.summary(ty).has_objects {
            return Err(self.error(span, "a resource has no size"));
        }
        let size =
            super::layout::Layouts::default().size(&self.types, ty, super::layout::Rule::Scalar);
        Ok(self.constant(TypeId::UINT, size.into(), span))
    }

    /// Refuses what is not a variable, or part of one, that may change.
    pub(super) fn require_writable(&mut self, target: Expr<'a>) -> Result<()> {
        self.warn_of_indexed_swizzle(target);
        match self.why_read_only(target) {
            Some(reason) => Err(self.error(target.span, format!("cannot write to {reason}"))),
            None => Ok(()),
        }
    }

    pub(super) fn why_read_only(&self, target: Expr<'a>) -> Option<String> {
        let reason = match *target.kind {
            ExprKind::Local(index) if self.body.is_const[index.0] => {
                format!(
                    "`{}`, which is `const`",
                    self.body.locals[index.0].name.text
                )
            }
            ExprKind::Local(_) | ExprKind::This | ExprKind::Counter(_) | ExprKind::AtAddress(_) => {
                return None;
            }
            ExprKind::Global(id) => {
                let global = &self.globals[id.0];
                let what = match global.kind {
                    GlobalKind::Builtin(_, Direction::In) => "a builtin input",
                    GlobalKind::Stored(
                        StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR,
                    ) => "read-only",
                    GlobalKind::Resource(_) => "a resource",
                    GlobalKind::Constant(_) | GlobalKind::Specialisation { .. } => "`const`",
                    _ if global.modifiers.has(Modifier::Const) => "`const`",
                    _ => return None,
                };
                format!("`{}`, which is {what}", global.name.text)
            }
            ExprKind::Swizzle(_, components)
                if (1..components.len()).any(|n| components[..n].contains(&components[n])) =>
            {
                "a swizzle that repeats a component".into()
            }
            ExprKind::Index(base, _) if self.types.object(base.ty).is_some() => "a patch".into(),
            ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => {
                return self.why_read_only(base);
            }
            ExprKind::Assign(inner, _)
            | ExprKind::Update {
                target: inner,
                yields_old: false,
                ..
            } => {
                return self.why_read_only(inner);
            }
            ExprKind::Contents(resource) | ExprKind::Texel(resource, ..) => {
                match self.types.object(resource.ty) {
                    Some(object) if object.kind.access() != Access::Read => return None,
                    Some(object) => format!("a `{}`, which is read-only", object.kind.name()),
                    None => return self.why_read_only(resource),
                }
            }
            ExprKind::Constant(_) => "a constant".into(),
            _ => "a value that is not a variable".into(),
        };
        Some(reason)
    }
}

/// Whether the expression names memory, writable or not.
pub fn is_place(value: Expr) -> bool {
    match *value.kind {
        ExprKind::Local(_) | ExprKind::Global(_) | ExprKind::This => true,
        ExprKind::Contents(_)
        | ExprKind::Counter(_)
        | ExprKind::AtAddress(_)
        | ExprKind::Texel(..) => true,
        ExprKind::Field(base, _) | ExprKind::Index(base, _) | ExprKind::Swizzle(base, _) => {
            is_place(base)
        }
        _ => false,
    }
}
