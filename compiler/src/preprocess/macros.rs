//! Macro definition and expansion. An expansion is pushed back on the input with a mark at its end;
//! until the mark is read, the macro is not expanded again.

use super::lexer::{self, Token, TokenKind};
use super::{Preprocessor, predefined};
use crate::diagnostic::{Result, Span};
use crate::limits;

#[derive(Clone, Copy)]
pub struct Macro<'a> {
    /// `None` for a macro that takes no parentheses.
    parameters: Option<&'a [&'a str]>,
    variadic: bool,
    body: &'a [Token<'a>],
    expanding: bool,
}

pub enum Pending<'a> {
    Token(Token<'a>),
    EndOf(&'a str),
}

/// What a token of an expansion counts towards the size limit, beside its text. It keeps the memory
/// of a macro bomb near that of real source of the limit's size.
const TOKEN_COST: usize = 8;

pub fn spell(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.after_space && !text.is_empty() {
            text.push(' ');
        }
        text += token.text;
    }
    text
}

impl<'a> Preprocessor<'a, '_> {
    pub(super) fn macro_name(&mut self, directive: Span, rest: &[Token<'a>]) -> Result<&'a str> {
        match rest.first() {
            Some(name) if name.kind == TokenKind::Name => Ok(name.text),
            other => Err(self.diagnostics.error(
                other.map_or(directive, |t| t.span),
                "expected a macro's name",
            )),
        }
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.macros.contains_key(name)
            || matches!(
                name,
                "__LINE__" | "__FILE__" | "__COUNTER__" | "__has_include" | "__has_feature"
            )
            || predefined::value(name, self.options).is_some()
    }

    pub(super) fn define(&mut self, directive: Span, rest: &[Token<'a>]) -> Result<()> {
        let name = self.macro_name(directive, rest)?;
        let mut definition = Macro {
            parameters: None,
            variadic: false,
            body: &[],
            expanding: false,
        };
        let mut body = &rest[1..];
        if body
            .first()
            .is_some_and(|token| token.is("(") && !token.after_space)
        {
            let Some(close) = body.iter().position(|token| token.is(")")) else {
                return Err(self
                    .diagnostics
                    .error(body[0].span, "this parameter list is never closed"));
            };
            let mut parameters = Vec::new();
            let list = &body[1..close];
            for parameter in list.split(|token| token.is(",")) {
                // Splitting an empty list still gives one piece.
                if list.is_empty() {
                    break;
                }
                parameters.push(match parameter {
                    [name] if name.kind == TokenKind::Name && !definition.variadic => name.text,
                    [dots] if dots.is("...") => "__VA_ARGS__",
                    [name, dots] if dots.is("...") => name.text,
                    _ => {
                        return Err(self
                            .diagnostics
                            .error(body[0].span.to(body[close].span), "expected names here"));
                    }
                });
                definition.variadic = parameter.last().is_some_and(|token| token.is("..."));
            }
            if parameters.len() > limits::MACRO_PARAMETERS {
                let message = format!(
                    "this macro passes the limit of {} parameters",
                    limits::MACRO_PARAMETERS
                );
                return Err(self.diagnostics.error(rest[0].span, message));
            }
            definition.parameters = Some(self.arena.alloc_slice_copy(&parameters));
            body = &body[close + 1..];
        }
        if let Some(edge) = [body.first(), body.last()]
            .into_iter()
            .flatten()
            .find(|token| token.is("##"))
        {
            return Err(self
                .diagnostics
                .error(edge.span, "`##` needs a token on each side"));
        }
        definition.body = self.arena.alloc_slice_copy(body);
        if self
            .macros
            .insert(name, definition)
            .is_some_and(|old| spell(old.body) != spell(body))
        {
            self.diagnostics
                .warning(rest[0].span, format!("`{name}` is redefined"));
        }
        Ok(())
    }

    fn unexpanded(&mut self) -> Result<Token<'a>> {
        loop {
            match self.pending.pop() {
                Some(Pending::Token(token)) => return Ok(token),
                Some(Pending::EndOf(name)) => self.set_expanding(name, false),
                None => return self.file_token(),
            }
        }
    }

    fn set_expanding(&mut self, name: &str, expanding: bool) {
        if let Some(definition) = self.macros.get_mut(name) {
            definition.expanding = expanding;
        }
    }

    pub(super) fn expanded(&mut self) -> Result<Token<'a>> {
        loop {
            let token = self.unexpanded()?;
            if token.kind != TokenKind::Name || token.painted {
                return Ok(token);
            }
            let Some(&definition) = self.macros.get(token.text) else {
                return self.predefined(token);
            };
            if definition.expanding {
                return Ok(Token {
                    painted: true,
                    ..token
                });
            }
            let mut arguments = Vec::new();
            let mut site = token;
            if let Some(parameters) = definition.parameters {
                let next = self.unexpanded()?;
                if !next.is("(") {
                    self.pending.push(Pending::Token(next));
                    return Ok(token);
                }
                arguments = self.arguments(&mut site, parameters.len(), definition.variadic)?;
            }
            let mut expansion = self.substitute(&definition, &arguments, &site)?;
            self.spend(
                expansion
                    .iter()
                    .map(|token| token.text.len() + TOKEN_COST)
                    .sum(),
                site.span,
            )?;
            if let Some(first) = expansion.first_mut() {
                (first.starts_line, first.after_space) = (token.starts_line, token.after_space);
            }
            self.set_expanding(token.text, true);
            self.pending.push(Pending::EndOf(token.text));
            self.pending
                .extend(expansion.into_iter().rev().map(Pending::Token));
        }
    }

    fn predefined(&mut self, mut token: Token<'a>) -> Result<Token<'a>> {
        let (kind, text) = match token.text {
            name if !name.starts_with("__") => return Ok(token),
            "__has_feature" => {
                let next = self.unexpanded()?;
                if !next.is("(") {
                    return Err(self
                        .diagnostics
                        .error(token.span, "`__has_feature` takes a name in parentheses"));
                }
                let feature = spell(&self.arguments(&mut token, 1, false)?[0]);
                (
                    TokenKind::Number,
                    u8::from(feature == "hlsl_vk_buffer_pointer").to_string(),
                )
            }
            "__LINE__" => (TokenKind::Number, token.line.to_string()),
            "__FILE__" => (
                TokenKind::String,
                format!("{:?}", self.file().presumed_path),
            ),
            "__COUNTER__" => {
                self.counter += 1;
                (TokenKind::Number, (self.counter - 1).to_string())
            }
            name => match predefined::value(name, self.options) {
                Some(value) => (TokenKind::Number, value.to_string()),
                None => return Ok(token),
            },
        };
        Ok(Token {
            kind,
            text: self.arena.alloc_str(&text),
            ..token
        })
    }

    /// Reads up to the closing parenthesis, and extends `site` to it.
    fn arguments(
        &mut self,
        site: &mut Token<'a>,
        wanted: usize,
        variadic: bool,
    ) -> Result<Vec<Vec<Token<'a>>>> {
        let mut arguments = Vec::new();
        let mut current = Vec::new();
        let mut depth = 0;
        loop {
            let mut token = self.unexpanded()?;
            token.painted |= self
                .macros
                .get(token.text)
                .is_some_and(|definition| definition.expanding);
            match token.text {
                _ if token.kind == TokenKind::End => {
                    return Err(self
                        .diagnostics
                        .error(site.span, "this macro's arguments are never closed"));
                }
                ")" if depth == 0 => {
                    site.span = site.span.to(token.span);
                    break;
                }
                "," if depth == 0 && !(variadic && arguments.len() + 1 == wanted) => {
                    arguments.push(std::mem::take(&mut current));
                }
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    current.push(Token {
                        starts_line: false,
                        ..token
                    });
                }
            }
        }
        if wanted > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        if variadic && arguments.len() + 1 == wanted {
            arguments.push(Vec::new());
        }
        if arguments.len() != wanted {
            let message = format!(
                "`{}` takes {wanted} argument(s), but is given {}",
                site.text,
                arguments.len()
            );
            return Err(self.diagnostics.error(site.span, message));
        }
        Ok(arguments)
    }

    /// Expands `tokens` without reading beyond them.
    pub(super) fn expand_all(
        &mut self,
        tokens: &[Token<'a>],
        span: Span,
    ) -> Result<Vec<Token<'a>>> {
        let Some(first) = tokens.first() else {
            return Ok(Vec::new());
        };
        if self.depth >= limits::NESTING {
            let limit = limits::NESTING;
            return Err(self.diagnostics.error(
                span,
                format!("macro arguments nest deeper than the limit of {limit}"),
            ));
        }
        self.spend(tokens.len() * TOKEN_COST, span)?;
        self.depth += 1;
        self.pending.push(Pending::Token(Token {
            kind: TokenKind::End,
            text: "",
            ..*first
        }));
        self.pending
            .extend(tokens.iter().rev().copied().map(Pending::Token));
        let mut result = Vec::new();
        loop {
            match self.expanded()? {
                Token {
                    kind: TokenKind::End,
                    ..
                } => break,
                token => result.push(token),
            }
        }
        self.depth -= 1;
        Ok(result)
    }

    fn substitute(
        &mut self,
        of: &Macro<'a>,
        arguments: &[Vec<Token<'a>>],
        site: &Token<'a>,
    ) -> Result<Vec<Token<'a>>> {
        let parameter = |token: &Token| of.parameters?.iter().position(|name| token.is(name));
        let here = |token: &Token<'a>| Token {
            span: site.span,
            line: site.line,
            starts_line: false,
            ..*token
        };
        let mut expanded: Vec<Option<Vec<Token>>> = vec![None; arguments.len()];
        let mut result: Vec<Token> = Vec::new();
        let (mut pasting, mut left_is_empty) = (false, false);
        self.spend(of.body.len(), site.span)?;
        let mut body = of.body.iter().peekable();
        while let Some(token) = body.next() {
            if token.is("##") {
                pasting = true;
                continue;
            }
            let start = result.len();
            let quoted = match body.peek() {
                Some(next) if token.is("#") => parameter(next),
                _ => None,
            };
            if let Some(index) = quoted {
                body.next();
                let text = spell(&arguments[index])
                    .replace('\\', "\\\\")
                    .replace('"', "\\\"");
                self.spend(text.len(), site.span)?;
                let text = self.arena.alloc_str(&format!("\"{text}\""));
                result.push(Token {
                    kind: TokenKind::String,
                    text,
                    ..here(token)
                });
            } else if let Some(index) = parameter(token) {
                // GNU's `, ## __VA_ARGS__` pastes nothing, and drops the comma where there are no
                // arguments.
                if pasting
                    && of.variadic
                    && index + 1 == arguments.len()
                    && result.last().is_some_and(|t| t.is(","))
                {
                    pasting = false;
                    result.truncate(start - usize::from(arguments[index].is_empty()));
                }
                if pasting || body.peek().is_some_and(|next| next.is("##")) {
                    result.extend(&arguments[index]);
                } else {
                    if expanded[index].is_none() {
                        expanded[index] = Some(self.expand_all(&arguments[index], site.span)?);
                    }
                    result.extend(expanded[index].iter().flatten());
                }
                self.spend(result.len().saturating_sub(start) * TOKEN_COST, site.span)?;
                if let Some(first) = result.get_mut(start) {
                    first.after_space = token.after_space;
                }
            } else {
                result.push(here(token));
            }
            let is_empty = result.len() <= start;
            if pasting && !is_empty && !left_is_empty {
                let right = result.remove(start);
                self.spend(result[start - 1].text.len() + right.text.len(), site.span)?;
                let pasted = self.paste(&result[start - 1], &right, site);
                result.splice(start - 1..start, pasted);
            }
            left_is_empty = is_empty && (left_is_empty || !pasting);
            pasting = false;
        }
        Ok(result)
    }

    /// Shaders written for FXC paste tokens that do not join, as in `a.##b`. Those stay apart.
    fn paste(&self, left: &Token<'a>, right: &Token<'a>, site: &Token<'a>) -> Vec<Token<'a>> {
        let text = self.arena.alloc_str(&[left.text, right.text].concat());
        match lexer::tokens_at(self.arena, text, site.span)[..] {
            [joined] => vec![Token {
                line: site.line,
                after_space: left.after_space,
                ..joined
            }],
            _ => vec![*left, *right],
        }
    }
}
