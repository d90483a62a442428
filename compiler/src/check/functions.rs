//! Function declarations, and the queue of bodies to check.

use super::Checker;
use super::hir::{ExprKind, Function, FunctionId, Local, LocalId, Operands, Parameter};
use super::scope::{Callee, Entity, ScopeId};
use super::types::{Type, TypeId};
use crate::diagnostic::Result;
use crate::intrinsics::Mode;
use crate::parse::ast::{self, Modifier};
use crate::vocabulary::ObjectKind;

/// Where a function's body and default arguments come from.
pub struct Source<'a> {
    pub body: Option<&'a [ast::Stmt<'a>]>,
    pub scope: ScopeId,
    pub defaults: Vec<Option<&'a ast::Expr<'a>>>,
    pub queued: bool,
    /// Whether the body was asked for, perhaps before the function had one.
    pub wanted: bool,
    pub template_depth: u32,
}

/// The function whose body is being checked.
#[derive(Default)]
pub struct Body<'a> {
    pub function: Option<FunctionId>,
    pub locals: Vec<Local<'a>>,
    /// For each local, whether it is `const`.
    pub is_const: Vec<bool>,
    pub has_return: bool,
    pub open_loops: u32,
    pub open_switches: u32,
}

impl<'a> Checker<'a, '_> {
    pub(super) fn function(
        &mut self,
        written: &'a ast::Function<'a>,
        owner: Option<TypeId>,
    ) -> Result<()> {
        let name = written.path.last.name;
        let outcome = match self.qualifying_scope(&written.path)? {
            Some(scope) => {
                // The function sees its struct's members first, and then the template parameters
                // around its definition.
                let inner = self.new_scope(self.scope);
                self.import(inner, scope);
                self.within(
                    if self.template_depth == 0 {
                        scope
                    } else {
                        inner
                    },
                    |this| this.declare_function(written, None, true),
                )
            }
            None => self.declare_function(written, owner, false),
        };
        if let Err(reported) = outcome
            && self.declared_in(self.scope, name.text).is_none()
        {
            self.bind(self.scope, name, Entity::Broken(reported));
        }
        outcome
    }

    fn declare_function(
        &mut self,
        written: &'a ast::Function<'a>,
        owner: Option<TypeId>,
        qualified: bool,
    ) -> Result<()> {
        let name = written.path.last.name;
        if name.text.starts_with("operator")
            && !name
                .text
                .ends_with(|c: char| c.is_alphanumeric() || c == '_')
            && owner.is_none()
            && !qualified
        {
            return Err(self.error(name.span, "an overloaded operator must be a method"));
        }
        let mut id = self.add_function(written, owner)?;
        match self.same_signature(id, qualified) {
            Some(earlier) => {
                self.merge_declarations(earlier)?;
                id = earlier;
            }
            None if qualified => {
                return Err(self.error(
                    name.span,
                    format!("no `{}` with these parameters is declared there", name.text),
                ));
            }
            None => self.declare(
                name,
                Entity::Functions(self.keep_all(&[Callee::Function(id)])),
            )?,
        }
        // A template's methods are checked only if they are called.
        if self.template_depth == 0 || self.sources[id.0].wanted {
            self.queue_body(id);
        }
        Ok(())
    }

    fn same_signature(&self, id: FunctionId, qualified: bool) -> Option<FunctionId> {
        let function = &self.functions[id.0];
        let name = function.name.text;
        let earlier = if qualified {
            self.member_of(self.scope, name)
        } else {
            self.declared_in(self.scope, name)
        };
        let Entity::Functions(overloads) = earlier? else {
            return None;
        };
        let signature = |id: FunctionId| {
            self.functions[id.0]
                .parameters
                .iter()
                .map(|p| (p.ty, p.mode == Mode::In))
        };
        overloads.iter().find_map(|callee| match *callee {
            Callee::Function(other) if signature(other).eq(signature(id)) => Some(other),
            _ => None,
        })
    }

    /// Folds the function just added into an earlier declaration of it.
    fn merge_declarations(&mut self, earlier: FunctionId) -> Result<()> {
        let (Some(mut later), Some(source)) = (self.functions.pop(), self.sources.pop()) else {
            return Ok(());
        };
        let (first, first_source) = (&mut self.functions[earlier.0], &mut self.sources[earlier.0]);
        let complaint = match (
            first.result.ty == later.result.ty,
            first_source.body.is_some() || first.body.is_some(),
        ) {
            (false, _) => Some("is declared with another return type"),
            (_, true) if source.body.is_some() => Some("is already defined"),
            _ => None,
        };
        if let Some(complaint) = complaint {
            let message = format!("`{}` {complaint}", later.name.text);
            return Err(self.diagnostics.error_beside(
                later.name.span,
                message,
                first.name.span,
                "declared here",
            ));
        }
        for (default, later_default) in first_source.defaults.iter_mut().zip(source.defaults) {
            *default = default.or(later_default);
        }
        if source.body.is_some() {
            if std::ptr::eq(later.result.attributes, self.no_attributes) {
                later.result.attributes = first.result.attributes;
            }
            *first = Function {
                this: first.this,
                ..later
            };
            (first_source.body, first_source.scope) = (source.body, source.scope);
        }
        Ok(())
    }

    /// Adds the function without giving it a name in any scope.
    pub(super) fn add_function(
        &mut self,
        written: &'a ast::Function<'a>,
        owner: Option<TypeId>,
    ) -> Result<FunctionId> {
        let name = written.path.last.name;
        let attributes = self.attributes(written.attributes)?;
        if attributes
            .decorations
            .iter()
            .any(|(_, operands)| !matches!(operands, Operands::Literals(_)))
        {
            return Err(self.error(
                name.span,
                "a function takes only `vk::ext_decorate`, not its `_id` and `_string` forms",
            ));
        }
        let returned = self.type_name(&written.result)?;
        let (ty, modifiers) = (returned.ty, returned.modifiers);
        if matches!(self.types.get(ty), Type::Array(_, None) | Type::String) {
            return Err(self.error(
                name.span,
                format!("a function cannot return `{}`", self.types.name(ty)),
            ));
        }
        let result = Parameter {
            name,
            ty,
            mode: Mode::Out,
            modifiers,
            semantic: written.semantic,
            attributes,
        };
        let parameters: Vec<_> = written
            .parameters
            .iter()
            .map(|parameter| self.parameter(parameter))
            .collect();
        let parameters = self.keep_all(&parameters.into_iter().collect::<Result<Vec<_>>>()?);
        let this = if modifiers.has(Modifier::Static) {
            None
        } else {
            owner
        };
        let defaults = written
            .parameters
            .iter()
            .map(|parameter| parameter.declarators[0].initialiser.as_ref())
            .collect();
        let id = self.push_function(
            Function {
                name,
                this,
                parameters,
                result,
                locals: &[],
                body: None,
                is_intrinsic: false,
            },
            written.body,
            defaults,
        );
        if let Some((_, direction, _)) = attributes.ext_builtin {
            self.builtin_accessor(id, direction, written.body.is_some())?;
        }
        Ok(id)
    }

    pub(super) fn push_function(
        &mut self,
        function: Function<'a>,
        body: Option<&'a [ast::Stmt<'a>]>,
        defaults: Vec<Option<&'a ast::Expr<'a>>>,
    ) -> FunctionId {
        self.functions.push(function);
        self.sources.push(Source {
            body,
            scope: self.scope,
            defaults,
            queued: false,
            wanted: false,
            template_depth: self.template_depth,
        });
        FunctionId(self.functions.len() - 1)
    }

    fn parameter(&mut self, written: &'a ast::Variables<'a>) -> Result<Parameter<'a>> {
        let declarator = &written.declarators[0];
        let name = declarator.name();
        let attributes = self.attributes(written.attributes)?;
        self.refuse_ext_builtin(attributes, "a parameter")?;
        let base = self.type_name(&written.ty)?;
        let ty = self.array_of(base.ty, declarator.dimensions, name.span)?;
        let innermost = self.types.object(self.types.innermost(ty));
        if innermost.is_none() && !matches!(self.types.get(ty), Type::Struct(_)) {
            self.require_storable(ty, name.span)?;
        }
        let has = |modifier| base.modifiers.has(modifier);
        let mode = match innermost.map(|object| object.kind) {
            // These stand for something outside the function, so there is nothing to copy back.
            Some(ObjectKind::Stream(_)) => Mode::In,
            _ if attributes.reference || has(Modifier::GroupShared) => Mode::Reference,
            _ if has(Modifier::InOut) || (has(Modifier::In) && has(Modifier::Out)) => Mode::InOut,
            _ if has(Modifier::Out) => Mode::Out,
            _ => Mode::In,
        };
        Ok(Parameter {
            name,
            ty,
            mode,
            modifiers: base.modifiers,
            semantic: declarator.annotations.semantic,
            attributes,
        })
    }

    pub(super) fn queue_body(&mut self, id: FunctionId) {
        let source = &mut self.sources[id.0];
        source.wanted = true;
        if source.body.is_some() && !std::mem::replace(&mut source.queued, true) {
            self.queue.push_back(id);
        }
    }

    pub(super) fn check_queued_bodies(&mut self) {
        while let Some(id) = self.queue.pop_front() {
            let scope = self.new_scope(self.sources[id.0].scope);
            self.template_depth = self.sources[id.0].template_depth;
            self.within(scope, |this| this.check_body(id));
        }
        (self.template_depth, self.body) = (0, Body::default());
    }

    pub(super) fn parameter_locals(&self, id: FunctionId) -> Vec<Local<'a>> {
        self.functions[id.0]
            .parameters
            .iter()
            .map(|parameter| Local {
                name: parameter.name,
                ty: parameter.ty,
            })
            .collect()
    }

    fn check_body(&mut self, id: FunctionId) {
        let Function {
            parameters, result, ..
        } = self.functions[id.0];
        let is_const = parameters
            .iter()
            .map(|parameter| parameter.modifiers.has(Modifier::Const))
            .collect();
        self.body = Body {
            function: Some(id),
            locals: self.parameter_locals(id),
            is_const,
            ..Body::default()
        };
        // Each error is on record, and the body may have more.
        for (index, parameter) in parameters.iter().enumerate() {
            let local = self.node(
                ExprKind::Local(LocalId(index)),
                parameter.ty,
                parameter.name.span,
            );
            let _ = self.declare(parameter.name, Entity::Local(id, local));
        }
        for parameter in parameters.iter().chain([&result]) {
            if matches!(self.types.get(parameter.ty), Type::Struct(_)) {
                let _ = self.require_storable(parameter.ty, parameter.name.span);
            }
        }
        let body = self.statements(self.sources[id.0].body.unwrap_or_default());
        if result.ty != TypeId::VOID && !self.body.has_return && !self.options.allow_missing_return
        {
            self.error(
                result.name.span,
                format!(
                    "`{}` never returns its `{}`",
                    result.name.text,
                    self.types.name(result.ty)
                ),
            );
        }
        let locals = self.keep_all(&self.body.locals);
        let function = &mut self.functions[id.0];
        (function.body, function.locals) = (Some(body), locals);
    }
}
