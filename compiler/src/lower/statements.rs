//! Statements.

use super::Lowerer;
use super::places::Place;
use crate::check::hir::{self, Stmt};
use crate::check::types::TypeId;
use crate::diagnostic::Result;
use crate::intrinsics::Intrinsic;
use crate::ir::{self, Block, Op};
use crate::scalar::{Scalar, UnaryOp};
use rspirv::spirv::StorageClass;
use thin_vec::thin_vec;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn statements(
        &mut self,
        statements: &[Stmt<'a>],
        locals: &[hir::Local],
    ) -> Result<()> {
        for statement in statements {
            self.statement(statement, locals)?;
        }
        drop_unreachable(&mut self.body.block);
        Ok(())
    }

    fn nested(&mut self, statements: &[Stmt<'a>], locals: &[hir::Local]) -> Result<Block> {
        self.block(|this| this.statements(statements, locals))
            .map(|built| built.0)
    }

    fn statement(&mut self, statement: &Stmt<'a>, locals: &[hir::Local]) -> Result<()> {
        if let Stmt::Expr(expr)
        | Stmt::If(expr, ..)
        | Stmt::Switch(expr, ..)
        | Stmt::Return(Some(expr)) = statement
        {
            self.span = expr.span;
        }
        let lowered = match *statement {
            Stmt::Expr(expr) => return self.place(expr).map(drop),
            Stmt::Declare(index, value) => {
                let hir::Local { name, ty } = locals[index.0];
                let place = self.local(index, name.text, ty);
                self.span = name.span;
                self.name_variable(&place, name, None)?;
                return match value {
                    Some(value) => self
                        .value(value)
                        .and_then(|value| self.store(&place, value)),
                    None => self.create_ray_queries(&place, name.text),
                };
            }
            Stmt::InitialiseOnce(id, value) => return self.initialise_once(id, value),
            Stmt::If(test, yes, no, hint) => ir::Stmt::If {
                test: self.value(test)?,
                yes: self.nested(yes, locals)?,
                no: self.nested(no, locals)?,
                hint,
            },
            Stmt::Loop(definition) => self.loop_statement(definition, locals)?,
            Stmt::Switch(selector, written, hint) => {
                let selector = self.value(selector)?;
                let mut cases: Vec<ir::Case> = Vec::new();
                for case in written {
                    let mut labels = cases
                        .pop_if(|last| last.body.is_empty())
                        .map_or(Vec::new(), |empty| empty.labels);
                    labels.push(case.label);
                    cases.push(ir::Case {
                        labels,
                        body: self.nested(case.body, locals)?,
                    });
                }
                ir::Stmt::Switch {
                    selector,
                    cases: cases.into(),
                    hint,
                }
            }
            Stmt::Break => ir::Stmt::Break,
            Stmt::Continue => ir::Stmt::Continue,
            Stmt::Discard(span) => {
                self.span = span;
                self.emit_effect(
                    Op::Intrinsic(if self.demotes {
                        Intrinsic::Demote
                    } else {
                        Intrinsic::Kill
                    }),
                    &[],
                );
                return Ok(());
            }
            Stmt::Return(value) => {
                ir::Stmt::Return(value.map(|value| self.value(value)).transpose()?)
            }
            Stmt::ExecutionMode(mode, operands) => {
                self.entry.add_mode(super::annotation(mode, operands));
                return Ok(());
            }
        };
        self.body.block.push(lowered);
        Ok(())
    }

    fn loop_statement(
        &mut self,
        definition: &hir::Loop<'a>,
        locals: &[hir::Local],
    ) -> Result<ir::Stmt> {
        let (body, ()) = self.block(|this| {
            if let Some(test) = definition.test
                && !definition.tests_last
            {
                this.span = test.span;
                let test = this.value(test)?;
                this.body.block.push(ir::Stmt::If {
                    test,
                    yes: Block::new(),
                    no: thin_vec![ir::Stmt::Break],
                    hint: ir::Hint::None,
                });
            }
            this.statements(definition.body, locals)
        })?;
        let (continuing, until) = self.block(|this| {
            if let Some(step) = definition.step {
                this.place(step)?;
            }
            match definition.test {
                Some(test) if definition.tests_last => {
                    this.span = test.span;
                    let test = this.value(test)?;
                    Ok(Some(this.emit(
                        Op::Unary(UnaryOp::Not),
                        this.type_of(test),
                        &[test],
                    )))
                }
                _ => Ok(None),
            }
        })?;
        Ok(ir::Stmt::Loop {
            body,
            continuing,
            until,
            hint: definition.hint,
        })
    }

    fn initialise_once(&mut self, id: hir::GlobalId, value: hir::Expr<'a>) -> Result<()> {
        let (variable, boolean) = (self.global(id)?, self.module.scalar(Scalar::Bool));
        let flag = *self.entry.pending_flags.entry(id).or_insert_with(|| {
            let flag = self
                .module
                .add_global("uninitialised", StorageClass::Private, boolean);
            self.module.globals[flag].initial = Some(
                self.module
                    .add_constant(boolean, ir::ConstantKind::Scalar(1)),
            );
            flag
        });
        let flag = Place::memory(ir::Value::Global(flag), TypeId::BOOL);
        let is_first = self.load(&flag)?;
        self.only_if(is_first, |this| {
            let (value, done) = (this.value(value)?, this.zero(TypeId::BOOL));
            this.store(&variable, value)?;
            this.store(&flag, done)
        })
    }
}

fn drop_unreachable(block: &mut Block) {
    if let Some(last) = (1..block.len()).find(|end| ir::leaves(&block[..*end])) {
        block.truncate(last);
    }
}
