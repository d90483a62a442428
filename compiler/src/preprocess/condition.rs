//! The expressions of `#if` and `#elif`.

use super::Preprocessor;
use super::lexer::{self, Token, TokenKind};
use crate::diagnostic::{Result, Span};
use crate::limits;
use crate::scalar::{BinaryOp, Scalar, UnaryOp};

/// How tightly a binary operator binds, in C and HLSL alike.
pub fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | ">" | "<=" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn condition(&mut self, directive: Span, tokens: &[Token<'a>]) -> Result<bool> {
        // Operands of `defined` are not expanded, but a macro may itself expand to `defined X`.
        let tokens = self.answer_queries(tokens)?;
        let tokens = self.expand_all(&tokens, directive)?;
        let tokens = self.answer_queries(&tokens)?;
        let mut evaluator = Evaluator {
            rest: &tokens,
            last: directive,
            depth: 0,
        };
        let value = evaluator
            .conditional(true)
            .and_then(|value| match evaluator.rest.first() {
                Some(extra) => Err((extra.span, "expected an operator")),
                None => Ok(value),
            });
        value
            .map(|value| value.bits != 0)
            .map_err(|(span, message)| self.diagnostics.error(span, message))
    }

    /// Replaces `defined X` and `__has_include(X)` by 0 or 1.
    fn answer_queries(&mut self, mut rest: &[Token<'a>]) -> Result<Vec<Token<'a>>> {
        let mut result = Vec::new();
        while let Some(first) = rest.first() {
            let close = || rest.iter().position(|token| token.is(")"));
            let (answer, length) = match (first.text, &rest[1..]) {
                ("defined", [open, name, close, ..]) if open.is("(") && close.is(")") => {
                    (self.is_defined(name.text), 4)
                }
                ("defined", after) => {
                    let name = self.macro_name(first.span, after)?;
                    (self.is_defined(name), 2)
                }
                ("__has_include", [open, ..]) if open.is("(") && close().is_some() => {
                    let close = close().unwrap_or(2);
                    (
                        self.find_include(&rest[2..close], first.span)?.is_some(),
                        close + 1,
                    )
                }
                _ => {
                    result.push(*first);
                    rest = &rest[1..];
                    continue;
                }
            };
            result.push(Token {
                kind: TokenKind::Number,
                text: if answer { "1" } else { "0" },
                ..*first
            });
            rest = &rest[length..];
        }
        Ok(result)
    }
}

#[derive(Clone, Copy)]
struct Number {
    bits: u64,
    unsigned: bool,
}

impl From<bool> for Number {
    fn from(value: bool) -> Number {
        Number {
            bits: value.into(),
            unsigned: false,
        }
    }
}

type Evaluated = std::result::Result<Number, (Span, &'static str)>;

struct Evaluator<'t, 'a> {
    rest: &'t [Token<'a>],
    last: Span,
    depth: u32,
}

impl<'a> Evaluator<'_, 'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        let token = *self.rest.split_off_first()?;
        self.last = token.span;
        Some(token)
    }

    fn eat(&mut self, text: &str) -> bool {
        self.rest.first().is_some_and(|token| token.is(text)) && self.next().is_some()
    }

    fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        if self.depth >= limits::NESTING {
            return Err((
                self.last,
                "this condition nests deeper than the limit of 256",
            ));
        }
        self.depth += 1;
        let value = inner(self);
        self.depth -= 1;
        value
    }

    /// `live` is false in an operand that is not evaluated, where dividing by zero is no error.
    fn conditional(&mut self, live: bool) -> Evaluated {
        let test = self.binary(1, live)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let yes = self.nested(|this| this.conditional(live && test.bits != 0))?;
        if !self.eat(":") {
            return Err((self.last, "expected `:`"));
        }
        let no = self.nested(|this| this.conditional(live && test.bits == 0))?;
        Ok(if test.bits != 0 { yes } else { no })
    }

    fn binary(&mut self, lowest: u8, live: bool) -> Evaluated {
        let mut left = self.unary(live)?;
        while let Some(&operator) = self.rest.first()
            && let Some(level) = precedence(operator.text).filter(|level| *level >= lowest)
        {
            self.next();
            let Some(op) = BinaryOp::from_symbol(operator.text) else {
                let decided = (left.bits != 0) == operator.is("||");
                let right = self.binary(level + 1, live && !decided)?;
                left = ((if decided { left } else { right }).bits != 0).into();
                continue;
            };
            let right = self.binary(level + 1, live)?;
            let unsigned = left.unsigned || (right.unsigned && !op.is_shift());
            let bits = Scalar::integer(64, !unsigned).binary(op, left.bits, right.bits);
            let bits = bits
                .or((!live).then_some(0))
                .ok_or((operator.span, "division by zero"))?;
            left = Number {
                bits,
                unsigned: unsigned && !op.is_comparison(),
            };
        }
        Ok(left)
    }

    fn unary(&mut self, live: bool) -> Evaluated {
        let token = self
            .next()
            .ok_or((self.last, "expected a value after this"))?;
        match (token.kind, token.text) {
            (TokenKind::Number, text) => {
                let (bits, suffix) =
                    lexer::integer(text).ok_or((token.span, "expected an integer"))?;
                Ok(Number {
                    bits,
                    unsigned: suffix.contains(['u', 'U']) || bits > i64::MAX as u64,
                })
            }
            (TokenKind::Character, text) => Ok(Number {
                bits: i64::from(lexer::character_value(text)).cast_unsigned(),
                unsigned: false,
            }),
            (TokenKind::Name, name) => Ok((name == "true").into()),
            (_, "(") => {
                let value = self.nested(|this| this.conditional(live))?;
                if self.eat(")") {
                    Ok(value)
                } else {
                    Err((self.last, "expected `)`"))
                }
            }
            (_, operator @ ("+" | "-" | "~" | "!")) => {
                let value = self.nested(|this| this.unary(live))?;
                Ok(match operator {
                    "-" => Number {
                        bits: Scalar::I64.unary(UnaryOp::Neg, value.bits),
                        ..value
                    },
                    "~" => Number {
                        bits: !value.bits,
                        ..value
                    },
                    "!" => (value.bits == 0).into(),
                    _ => value,
                })
            }
            _ => Err((token.span, "expected a value")),
        }
    }
}
