//! Expressions, by precedence climbing.

use super::Parser;
use super::ast::*;
use crate::diagnostic::{Result, Span};
use crate::limits;
use crate::preprocess::lexer::{self, TokenKind};
use crate::preprocess::precedence;
use crate::scalar::BinaryOp;

impl<'a> Parser<'a, '_> {
    fn node(&self, start: Span, kind: ExprKind<'a>) -> Expr<'a> {
        Expr {
            kind,
            span: self.since(start),
        }
    }

    /// Counts one more operator whose left operand is all that came before it.
    pub(super) fn lengthen_chain(&mut self) -> Result<()> {
        self.chain += 1;
        if self.chain > limits::OPERATOR_CHAIN {
            let limit = limits::OPERATOR_CHAIN;
            return Err(self.error(
                self.peek().span,
                format!("this passes the limit of {limit} operators in a row"),
            ));
        }
        Ok(())
    }

    pub(super) fn expression(&mut self) -> Result<Expr<'a>> {
        let chain = self.chain;
        let mut left = self.assignment()?;
        while self.eat(",") {
            self.lengthen_chain()?;
            let right = self.assignment()?;
            left = self.node(
                left.span,
                ExprKind::Comma(self.keep(left), self.keep(right)),
            );
        }
        self.chain = chain;
        Ok(left)
    }

    /// Between brackets `>` is an operator again.
    pub(super) fn bracketed_expression(&mut self) -> Result<Expr<'a>> {
        let outer = std::mem::take(&mut self.in_template_arguments);
        let expression = self.nested(Self::expression);
        self.in_template_arguments = outer;
        expression
    }

    pub(super) fn assignment(&mut self) -> Result<Expr<'a>> {
        let target = self.conditional()?;
        let op = match self.peek().text {
            "=" => None,
            text => match text.strip_suffix('=').and_then(BinaryOp::from_symbol) {
                Some(op) => Some(op),
                None => return Ok(target),
            },
        };
        self.next();
        let value = self.nested(Self::assignment)?;
        Ok(self.node(
            target.span,
            ExprKind::Assign(op, self.keep(target), self.keep(value)),
        ))
    }

    pub(super) fn conditional(&mut self) -> Result<Expr<'a>> {
        let test = self.binary(1)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let yes = self.bracketed_expression()?;
        self.expect(":")?;
        let no = self.nested(Self::assignment)?;
        Ok(self.node(test.span, ExprKind::Conditional(self.keep([test, yes, no]))))
    }

    fn binary(&mut self, lowest: u8) -> Result<Expr<'a>> {
        let chain = self.chain;
        let mut left = self.unary()?;
        while let Some(level) = precedence(self.peek().text).filter(|level| *level >= lowest)
            && !(self.in_template_arguments && matches!(self.peek().text, ">" | ">>"))
        {
            self.lengthen_chain()?;
            let symbol = self.next().text;
            let right = self.binary(level + 1)?;
            let operands = (self.keep(left), self.keep(right));
            let kind = match BinaryOp::from_symbol(symbol) {
                Some(op) => ExprKind::Binary(op, operands.0, operands.1),
                None if symbol == "&&" => ExprKind::Logical(BinaryOp::And, operands.0, operands.1),
                None => ExprKind::Logical(BinaryOp::Or, operands.0, operands.1),
            };
            left = self.node(left.span, kind);
        }
        self.chain = chain;
        Ok(left)
    }

    fn operand(&mut self) -> Result<&'a Expr<'a>> {
        self.nested(Self::unary).map(|operand| self.keep(operand))
    }

    fn unary(&mut self) -> Result<Expr<'a>> {
        let token = *self.peek();
        let prefix = match token.text {
            "+" => Prefix::Plus,
            "-" => Prefix::Minus,
            "!" => Prefix::Not,
            "~" => Prefix::Complement,
            "++" | "--" => {
                let op = step(self.next().text);
                let target = self.operand()?;
                return Ok(self.node(
                    token.span,
                    ExprKind::Step {
                        op,
                        postfix: false,
                        target,
                    },
                ));
            }
            "sizeof" => return self.size_of(),
            "(" if self.at_parenthesised_type() => {
                self.next();
                let ty = self.abstract_type()?;
                self.expect(")")?;
                let operand = self.operand()?;
                return Ok(self.node(token.span, ExprKind::Cast(self.keep(ty), operand)));
            }
            _ => return self.postfix(),
        };
        self.next();
        let operand = self.operand()?;
        Ok(self.node(token.span, ExprKind::Prefix(prefix, operand)))
    }

    fn at_parenthesised_type(&self) -> bool {
        self.look_for_type(self.position + 1).is_some_and(|found| {
            let (after, next) = (self.at(found.end), self.at(found.end + 1));
            // `(a) b` can only be a cast, even where `a` is unknown or depends on a template
            // parameter.
            let precedes_operand = next.kind == TokenKind::Number || self.is_name_at(found.end + 1);
            match found.is_type {
                true => {
                    !matches!(after.text, "(" | ".")
                        || self.at(found.end - 1).text.ends_with("decltype")
                }
                false => after.is(")") && precedes_operand,
            }
        })
    }

    fn size_of(&mut self) -> Result<Expr<'a>> {
        let start = self.next().span;
        let operand = if self.peek().is("(") && self.at_parenthesised_type() {
            self.next();
            let ty = self.abstract_type()?;
            self.expect(")")?;
            TemplateArgument::Type(self.keep(ty))
        } else {
            TemplateArgument::Value(*self.operand()?)
        };
        Ok(self.node(start, ExprKind::SizeOf(self.keep(operand))))
    }

    fn postfix(&mut self) -> Result<Expr<'a>> {
        let chain = self.chain;
        let mut left = self.primary()?;
        while matches!(self.peek().text, "(" | "[" | "." | "++" | "--") {
            self.lengthen_chain()?;
            let base = self.keep(left);
            let kind = match self.next().text {
                "(" => ExprKind::Call(base, self.nested(|this| this.list(")", Self::assignment))?),
                "[" => {
                    let index = self.bracketed_expression()?;
                    self.expect("]")?;
                    ExprKind::Index(base, self.keep(index))
                }
                "." => ExprKind::Member(base, self.path(true).map(|path| self.keep(path))?),
                symbol => ExprKind::Step {
                    op: step(symbol),
                    postfix: true,
                    target: base,
                },
            };
            left = self.node(left.span, kind);
        }
        self.chain = chain;
        Ok(left)
    }

    fn primary(&mut self) -> Result<Expr<'a>> {
        let token = *self.peek();
        if token.is("::") || (self.at_name() && !token.is("static_cast")) || token.is("operator") {
            let path = self.path(false)?;
            return Ok(Expr {
                kind: ExprKind::Path(self.keep(path)),
                span: path.span,
            });
        }
        self.next();
        let kind = match (token.kind, token.text) {
            (TokenKind::Number, text) => ExprKind::Number(text),
            (TokenKind::Character, text) => {
                ExprKind::Character(lexer::character_value(text).cast_unsigned())
            }
            (TokenKind::String, text) => {
                let mut text = lexer::unquote(text);
                while self.peek().kind == TokenKind::String {
                    text += &lexer::unquote(self.next().text);
                }
                ExprKind::String(self.arena.alloc_str(&text))
            }
            (_, "true" | "false") => ExprKind::Bool(token.is("true")),
            (_, "this") => ExprKind::This,
            (_, "{") => ExprKind::List(self.nested(|this| this.list("}", Self::assignment))?),
            (_, "(") => {
                let inner = self.bracketed_expression()?;
                self.expect(")")?;
                inner.kind
            }
            (_, "static_cast") => {
                let types = self.angle_list(Self::abstract_type)?;
                let [ty] = types else {
                    return Err(self.error(token.span, "`static_cast` takes one type"));
                };
                ExprKind::Cast(
                    ty,
                    self.nested(Self::primary)
                        .map(|operand| self.keep(operand))?,
                )
            }
            _ => {
                self.position -= usize::from(token.kind != TokenKind::End);
                return Err(self.expected("an expression"));
            }
        };
        Ok(self.node(token.span, kind))
    }
}

fn step(symbol: &str) -> BinaryOp {
    if symbol == "++" {
        BinaryOp::Add
    } else {
        BinaryOp::Sub
    }
}
