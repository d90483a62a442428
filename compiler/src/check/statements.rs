//! Statements and local variables.

use super::Checker;
use super::hir::{Case, Expr, ExprKind, GlobalKind, Local, LocalId, Loop, Stmt};
use super::scope::{Entity, ScopeId};
use super::type_names::Declared;
use super::types::{Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::options::Language;
use crate::parse::ast::{self, Item, Modifier, StmtKind};
use crate::vocabulary::{Prim, Shape};

impl<'a> Checker<'a, '_> {
    pub(super) fn statements(&mut self, written: &'a [ast::Stmt<'a>]) -> &'a [Stmt<'a>] {
        let mut block = Vec::new();
        self.append_statements(written, &mut block);
        self.keep_all(&block)
    }

    fn append_statements(&mut self, written: &'a [ast::Stmt<'a>], block: &mut Vec<Stmt<'a>>) {
        for statement in written {
            // An error is on record, and the next statement may have another.
            let _ = self.statement(statement, block);
        }
    }

    fn substatement(&mut self, written: &'a ast::Stmt<'a>) -> &'a [Stmt<'a>] {
        self.in_new_scope(|this| this.statements(std::slice::from_ref(written)))
    }

    fn loop_body(&mut self, written: &'a ast::Stmt<'a>) -> &'a [Stmt<'a>] {
        self.body.open_loops += 1;
        let body = self.substatement(written);
        self.body.open_loops -= 1;
        body
    }

    fn statement(&mut self, written: &'a ast::Stmt<'a>, block: &mut Vec<Stmt<'a>>) -> Result<()> {
        let span = written.span;
        self.spend_on_node(span)?;
        let statement = match &written.kind {
            StmtKind::Item(Item::Variables(variables)) => {
                self.each_declarator(variables, |this, declared| this.local(declared, block));
                return Ok(());
            }
            StmtKind::Item(Item::Function(function)) if function.body.is_none() => {
                return self.within(ScopeId::ROOT, |this| this.function(function, None));
            }
            StmtKind::Item(Item::Function(function)) => {
                return Err(self.error(
                    function.path.span,
                    "a function cannot be defined inside another",
                ));
            }
            StmtKind::Item(item) => return self.item(item, None),
            StmtKind::Block(statements) => {
                self.in_new_scope(|this| this.append_statements(statements, block));
                return Ok(());
            }
            StmtKind::Expr(expression) => self.expression_statement(expression)?,
            StmtKind::If(test, yes, no) => self.in_new_scope(|this| {
                let test = this.condition(test);
                let (yes, no) = (
                    this.substatement(yes),
                    no.map_or(&[][..], |no| this.substatement(no)),
                );
                Ok(Stmt::If(test?, yes, no, this.hint(written.attributes)?))
            })?,
            StmtKind::Loop {
                start,
                test,
                step,
                body,
            } => {
                let outer = self.scope;
                self.scope = self.new_scope(outer);
                self.append_statements(start.map(std::slice::from_ref).unwrap_or_default(), block);
                let test = test.map(|test| self.condition(test)).transpose();
                let step = step
                    .map(|step| self.expr(step).and_then(|step| self.concrete(step)))
                    .transpose();
                let body = self.loop_body(body);
                // Before HLSL 2021, what a `for` declares outlives it.
                if self.options.language >= Language::Hlsl2021 {
                    self.scope = outer;
                }
                let hint = self.hint(written.attributes)?;
                Stmt::Loop(self.arena.alloc(Loop {
                    test: test?,
                    tests_last: false,
                    step: step?,
                    body,
                    hint,
                }))
            }
            StmtKind::DoWhile(body, test) => {
                let body = self.loop_body(body);
                let (test, hint) = (Some(self.condition(test)?), self.hint(written.attributes)?);
                Stmt::Loop(self.arena.alloc(Loop {
                    test,
                    tests_last: true,
                    step: None,
                    body,
                    hint,
                }))
            }
            StmtKind::Switch(selector, body) => self.in_new_scope(|this| {
                let (selector, cases) = this.switch(selector, body)?;
                Ok(Stmt::Switch(
                    selector,
                    cases,
                    this.hint(written.attributes)?,
                ))
            })?,
            StmtKind::Case(_) => {
                return Err(self.error(span, "a label must be directly inside its `switch`"));
            }
            StmtKind::Break if self.body.open_loops + self.body.open_switches > 0 => Stmt::Break,
            StmtKind::Break => {
                return Err(self.error(span, "`break` is outside any loop or `switch`"));
            }
            StmtKind::Continue if self.body.open_loops > 0 => Stmt::Continue,
            StmtKind::Continue => return Err(self.error(span, "`continue` is outside any loop")),
            StmtKind::Discard => {
                self.has_discard = true;
                Stmt::Discard(span)
            }
            StmtKind::Return(value) => self.return_statement(*value, span, block)?,
        };
        block.push(statement);
        Ok(())
    }

    fn expression_statement(&mut self, written: &ast::Expr<'a>) -> Result<Stmt<'a>> {
        if let ast::ExprKind::Call(
            ast::Expr {
                kind: ast::ExprKind::Path(path),
                ..
            },
            [mode, operands @ ..],
        ) = written.kind
            && matches!(path.qualifiers, [only] if only.name.text == "vk")
            && matches!(
                path.last.name.text,
                "ext_execution_mode" | "ext_execution_mode_id"
            )
        {
            return Ok(Stmt::ExecutionMode(
                self.execution_mode(mode)?,
                self.operands(path.last.name.text, operands)?,
            ));
        }
        let expression = self.expr(written)?;
        self.concrete(expression).map(Stmt::Expr)
    }

    fn return_statement(
        &mut self,
        value: Option<&ast::Expr<'a>>,
        span: Span,
        block: &mut Vec<Stmt<'a>>,
    ) -> Result<Stmt<'a>> {
        self.body.has_return = true;
        let wanted = self
            .body
            .function
            .map_or(TypeId::VOID, |id| self.functions[id.0].result.ty);
        match value {
            None if wanted == TypeId::VOID => Ok(Stmt::Return(None)),
            None => Err(self.error(
                span,
                format!("this function must return `{}`", self.types.name(wanted)),
            )),
            Some(value) if wanted == TypeId::VOID => {
                let value = self.expr(value)?;
                block.push(Stmt::Expr(self.convert(value, TypeId::VOID)?));
                Ok(Stmt::Return(None))
            }
            Some(value) => Ok(Stmt::Return(Some(self.initialiser(value, wanted)?))),
        }
    }

    fn switch(
        &mut self,
        selector: &ast::Expr<'a>,
        body: &'a [ast::Stmt<'a>],
    ) -> Result<(Expr<'a>, &'a [Case<'a>])> {
        let selector = self.expr(selector)?;
        let selector = self.concrete(selector)?;
        let prim = match self.types.numeric(selector.ty) {
            Some((prim, shape)) if shape.count() == 1 && prim.machine().is_integer() => prim,
            Some((_, Shape::Scalar)) => Prim::Int,
            _ => return Err(self.error(selector.span, "a `switch` needs an integer")),
        };
        let ty = self.types.scalar(prim);
        let selector = self.cast(selector, ty)?;
        let is_label = |statement: &ast::Stmt| matches!(statement.kind, StmtKind::Case(_));
        let mut labels = rustc_hash::FxHashMap::default();
        let mut cases = Vec::new();
        for section in body.chunk_by(|_, next| !is_label(next)) {
            self.body.open_switches += 1;
            let body = self.statements(&section[usize::from(is_label(&section[0]))..]);
            self.body.open_switches -= 1;
            // What comes before the first label never runs.
            let StmtKind::Case(value) = section[0].kind else {
                continue;
            };
            let label = value
                .map(|value| self.constant_integer(value))
                .transpose()?
                .map(|value| prim.machine().wrap(value as u64));
            if let Some(earlier) = labels.insert(label, section[0].span) {
                return Err(self.diagnostics.error_beside(
                    section[0].span,
                    "this label is repeated",
                    earlier,
                    "first here",
                ));
            }
            cases.push(Case { label, body });
        }
        Ok((selector, self.keep_all(&cases)))
    }

    pub(super) fn condition(&mut self, written: &ast::Expr<'a>) -> Result<Expr<'a>> {
        let value = self.expr(written)?;
        if self
            .types
            .numeric(value.ty)
            .is_none_or(|(_, shape)| shape.count() != 1)
        {
            let found = self.types.name(value.ty);
            return Err(self.error(
                value.span,
                format!("a condition must be a scalar, not `{found}`"),
            ));
        }
        self.cast(value, TypeId::BOOL)
    }

    /// `if (int x = f())`, as the assignment `x = f()`.
    pub(super) fn declaration_as_value(
        &mut self,
        variable: &'a ast::Variables<'a>,
        span: Span,
    ) -> Result<Expr<'a>> {
        let mut block = Vec::new();
        self.each_declarator(variable, |this, declared| this.local(declared, &mut block));
        match (
            &block[..],
            self.declared_in(self.scope, variable.declarators[0].name().text),
        ) {
            ([Stmt::Declare(_, Some(value))], Some(Entity::Local(_, local))) => {
                Ok(self.node(ExprKind::Assign(local, *value), local.ty, span))
            }
            (_, Some(Entity::Value(constant))) => Ok(constant),
            (_, Some(Entity::Broken(reported))) => Err(reported),
            _ => Err(self.error(span, "a variable in a condition needs an initialiser")),
        }
    }

    /// The variable's type, which `auto` and `[]` take from the initialiser, and its first value.
    pub(super) fn initialised(
        &mut self,
        declared: &Declared<'a>,
    ) -> Result<(TypeId, Option<Expr<'a>>)> {
        let value = match (&declared.declarator.initialiser, declared.ty) {
            (Some(written), Some(ty)) => Some(self.initialiser(written, ty)?),
            (Some(written), None) => {
                Some(self.expr(written).and_then(|value| self.concrete(value))?)
            }
            (None, _) => None,
        };
        let ty = value.map_or_else(|| self.stated_type(declared), |value| Ok(value.ty))?;
        self.require_storable(ty, declared.name.span)
            .map(|()| (ty, value))
    }

    fn local(&mut self, declared: Declared<'a>, block: &mut Vec<Stmt<'a>>) -> Result<()> {
        let (name, has) = (declared.name, |modifier| declared.modifiers.has(modifier));
        self.refuse_ext_builtin(declared.attributes, "a local variable")?;
        if has(Modifier::GroupShared) || has(Modifier::Extern) || has(Modifier::Uniform) {
            return Err(self.error(
                name.span,
                "a local variable cannot be `groupshared`, `extern` or `uniform`",
            ));
        }
        if let Some(class) = declared
            .attributes
            .storage_class
            .filter(|class| *class != rspirv::spirv::StorageClass::Function)
        {
            let variable = self.stored_variable(&declared, class)?;
            return self.declare(name, Entity::Value(variable));
        }
        let (ty, value) = self.initialised(&declared)?;
        let is_known = value.is_some_and(|value| self.constant_of(value).is_some());
        let entity = if self.types.get(ty) == Type::String {
            Entity::Value(
                value.ok_or_else(|| self.error(name.span, "a string needs an initialiser"))?,
            )
        } else if has(Modifier::Static)
            || (is_known && (has(Modifier::Const) || has(Modifier::Constexpr)))
        {
            let variable = self.static_variable(&declared, ty, value)?;
            if let (ExprKind::Global(id), Some(value), false) = (*variable.kind, value, is_known) {
                self.globals[id.0].kind = GlobalKind::Static(None);
                block.push(Stmt::InitialiseOnce(id, value));
            }
            Entity::Value(variable)
        } else {
            let function = self
                .body
                .function
                .ok_or_else(|| self.error(name.span, "this is outside any function"))?;
            let index = self.body.locals.len();
            self.body.locals.push(Local { name, ty });
            self.body.is_const.push(has(Modifier::Const));
            block.push(Stmt::Declare(LocalId(index), value));
            Entity::Local(
                function,
                self.node(ExprKind::Local(LocalId(index)), ty, name.span),
            )
        };
        self.declare(name, entity)
    }
}
