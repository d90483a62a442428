//! Statements.

use super::Parser;
use super::ast::*;
use crate::diagnostic::Result;
use crate::preprocess::lexer::TokenKind;

impl<'a> Parser<'a, '_> {
    pub(super) fn block(&mut self) -> Result<&'a [Stmt<'a>]> {
        self.expect("{")?;
        self.open_blocks += 1;
        let statements = self.scoped(|this| {
            let mut statements = Vec::new();
            loop {
                this.take_pragmas();
                if this.peek().is("}") || this.peek().kind == TokenKind::End {
                    return this.keep_all(&statements);
                }
                let (start, chain) = (this.position, this.chain);
                match this.statement() {
                    Ok(statement) => statements.push(statement),
                    Err(_) => this.recover(start, chain),
                }
            }
        });
        self.open_blocks -= 1;
        self.close_brace().map(|()| statements)
    }

    fn statement(&mut self) -> Result<Stmt<'a>> {
        let attributes = self.attributes()?;
        let span = self.peek().span;
        Ok(Stmt {
            attributes,
            kind: self.statement_kind(attributes)?,
            span,
        })
    }

    /// The body of an `if` or a loop. Its braces are the one level of nesting.
    fn body(&mut self) -> Result<&'a Stmt<'a>> {
        self.take_pragmas();
        let body = if self.peek().is("{") {
            self.statement()
        } else {
            self.nested(|this| this.scoped(Self::statement))
        };
        Ok(self.keep(body?))
    }

    fn statement_kind(&mut self, attributes: &'a [Attribute<'a>]) -> Result<StmtKind<'a>> {
        if self.peek().is("{") {
            return self.nested(Self::block).map(StmtKind::Block);
        }
        let keyword = self.next();
        let kind = match keyword.text {
            ";" => return Ok(StmtKind::Block(&[])),
            "if" => return self.if_statement(),
            "for" => return self.scoped(Self::for_statement),
            "while" => {
                return Ok(StmtKind::Loop {
                    start: None,
                    test: Some(self.test()?),
                    step: None,
                    body: self.body()?,
                });
            }
            "switch" => return Ok(StmtKind::Switch(self.test()?, self.nested(Self::block)?)),
            "case" | "default" => {
                let value = if keyword.is("case") {
                    Some(self.conditional()?)
                } else {
                    None
                };
                return self
                    .expect(":")
                    .map(|()| StmtKind::Case(value.map(|value| self.keep(value))));
            }
            "do" => {
                let body = self.body()?;
                self.expect("while")?;
                StmtKind::DoWhile(body, self.test()?)
            }
            "break" => StmtKind::Break,
            "continue" => StmtKind::Continue,
            "discard" => StmtKind::Discard,
            "return" => StmtKind::Return(self.optional_expression(";")?),
            "goto" => return Err(self.error(keyword.span, "HLSL has no `goto`")),
            _ => {
                self.position -= usize::from(keyword.kind != TokenKind::End);
                if self.at_declaration() {
                    return self.item(attributes, false).map(StmtKind::Item);
                }
                let expression = self.expression()?;
                StmtKind::Expr(self.keep(expression))
            }
        };
        self.end_of_statement().map(|()| kind)
    }

    fn at_declaration(&self) -> bool {
        let keyword = matches!(
            self.peek().text,
            "typedef"
                | "using"
                | "struct"
                | "class"
                | "enum"
                | "unsigned"
                | "static"
                | "const"
                | "decltype"
                | "__decltype"
                | "_Static_assert"
                | "static_assert"
        );
        let declares = |found: super::types::Lookahead| self.at(found.end).kind == TokenKind::Name;
        keyword || self.look_for_type(self.position).is_some_and(declares)
    }

    fn if_statement(&mut self) -> Result<StmtKind<'a>> {
        let (test, yes) = (self.test()?, self.body()?);
        let no = match (self.eat("else"), self.peek().is("if")) {
            (false, _) => None,
            (true, false) => Some(self.body()?),
            // `else if` does not nest to its reader.
            (true, true) => {
                self.lengthen_chain()?;
                let rest = self.scoped(Self::statement)?;
                self.chain = self.chain.saturating_sub(1);
                Some(self.keep(rest))
            }
        };
        Ok(StmtKind::If(test, yes, no))
    }

    fn for_statement(&mut self) -> Result<StmtKind<'a>> {
        self.expect("(")?;
        let start = self.nested(Self::statement)?;
        let test = if self.peek().is(";") {
            None
        } else {
            Some(self.condition()?)
        };
        self.expect(";")?;
        let step = self.optional_expression(")")?;
        self.expect(")")?;
        Ok(StmtKind::Loop {
            start: Some(self.keep(start)),
            test,
            step,
            body: self.body()?,
        })
    }

    fn optional_expression(&mut self, before: &str) -> Result<Option<&'a Expr<'a>>> {
        if self.peek().is(before) {
            Ok(None)
        } else {
            self.expression()
                .map(|expression| Some(self.keep(expression)))
        }
    }

    fn test(&mut self) -> Result<&'a Expr<'a>> {
        self.expect("(")?;
        let condition = self.condition()?;
        self.expect(")").map(|()| condition)
    }

    fn condition(&mut self) -> Result<&'a Expr<'a>> {
        let start = self.peek().span;
        let condition = if self.at_declaration() {
            let variable = self.single_variable()?;
            Expr {
                kind: ExprKind::Declaration(self.keep(variable)),
                span: self.since(start),
            }
        } else {
            self.expression()?
        };
        Ok(self.keep(condition))
    }
}
