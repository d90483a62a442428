//! Tokens to a syntax tree, by recursive descent without backtracking. The parser tracks which
//! names are types and templates, since that decides what `(a) - b` and `a < b > (c)` mean.

pub mod ast;
mod declarations;
mod expressions;
mod statements;
mod types;

use crate::diagnostic::{Diagnostics, Reported, Result, Span};
use crate::limits;
use crate::preprocess::lexer::{Token, TokenKind};
use crate::vocabulary;
use ast::{Item, Name};
use bumpalo::Bump;
use rustc_hash::FxHashMap;

/// `tokens` end with [`TokenKind::End`]. `known_types` are names that the surroundings declare.
pub fn parse<'a>(
    arena: &'a Bump,
    tokens: Vec<Token<'a>>,
    known_types: &[&'a str],
    diagnostics: &mut Diagnostics,
) -> Result<&'a [Item<'a>]> {
    let mut parser = Parser {
        arena,
        diagnostics,
        tokens,
        position: 0,
        lasting: FxHashMap::default(),
        local: known_types
            .iter()
            .map(|name| (*name, Class::TYPE))
            .collect(),
        shadowed: Vec::new(),
        open_blocks: 0,
        depth: 0,
        chain: 0,
        in_template_arguments: false,
        pragma_row_major: None,
        failed: None,
    };
    let items = parser.items(false, false);
    parser.failed.map_or(Ok(items), Err)
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Class {
    is_type: bool,
    is_template: bool,
}

impl Class {
    const VALUE: Class = Class {
        is_type: false,
        is_template: false,
    };
    const TYPE: Class = Class {
        is_type: true,
        is_template: false,
    };
}

struct Parser<'a, 'p> {
    arena: &'a Bump,
    diagnostics: &'p mut Diagnostics,
    tokens: Vec<Token<'a>>,
    position: usize,
    /// Types and templates of every namespace and struct: `using` and inheritance can make any of
    /// them visible.
    lasting: FxHashMap<&'a str, Class>,
    /// Variables, and what blocks and template headers declare.
    local: FxHashMap<&'a str, Class>,
    shadowed: Vec<(&'a str, Option<Class>)>,
    open_blocks: u32,
    depth: u32,
    chain: u32,
    in_template_arguments: bool,
    pragma_row_major: Option<bool>,
    failed: Option<Reported>,
}

pub fn is_keyword(word: &str) -> bool {
    #[rustfmt::skip]
    return matches!(
        word,
        "if" | "else" | "for" | "while" | "do" | "switch" | "case" | "default" | "break"
            | "continue" | "return" | "discard" | "struct" | "class" | "enum" | "typedef"
            | "using" | "namespace" | "template" | "typename" | "cbuffer" | "tbuffer" | "true"
            | "false" | "this" | "sizeof" | "operator" | "const" | "static" | "extern" | "in"
            | "out" | "inout" | "unsigned" | "groupshared" | "uniform" | "volatile" | "inline"
            | "row_major" | "column_major" | "register" | "packoffset" | "goto" | "union"
    );
}

impl<'a> Parser<'a, '_> {
    fn at(&self, position: usize) -> &Token<'a> {
        &self.tokens[position.min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &Token<'a> {
        self.at(self.position)
    }

    fn ahead(&self, distance: usize) -> &Token<'a> {
        self.at(self.position + distance)
    }

    fn next(&mut self) -> Token<'a> {
        let token = *self.peek();
        self.position += usize::from(token.kind != TokenKind::End);
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().is(text);
        self.position += usize::from(found);
        found
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{text}`")))
        }
    }

    fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        *self.failed.insert(self.diagnostics.error(span, message))
    }

    fn expected(&mut self, what: &str) -> Reported {
        let token = *self.peek();
        let previous = self.at(self.position.saturating_sub(1)).span;
        match token.kind {
            TokenKind::End => self.error(previous, format!("expected {what}, but the file ends")),
            TokenKind::Stray if token.is("\"") => {
                self.error(token.span, "this string is never closed")
            }
            TokenKind::Stray => self.error(
                token.span,
                format!("unexpected `{}`", token.text.escape_debug()),
            ),
            _ if token.starts_line && what == "`;`" => {
                self.error(previous, "expected `;` after this")
            }
            _ => self.error(
                token.span,
                format!("expected {what}, found `{}`", token.text),
            ),
        }
    }

    /// A missing `;` at the end of a line is reported without losing the next statement.
    fn end_of_statement(&mut self) -> Result<()> {
        let at_line_end = self.peek().starts_line;
        self.expect(";")
            .or_else(|reported| if at_line_end { Ok(()) } else { Err(reported) })
    }

    fn is_name_at(&self, position: usize) -> bool {
        self.at(position).kind == TokenKind::Name && !is_keyword(self.at(position).text)
    }

    fn at_name(&self) -> bool {
        self.is_name_at(self.position)
    }

    fn name(&mut self) -> Result<Name<'a>> {
        if !self.at_name() {
            return Err(self.expected("a name"));
        }
        let token = self.next();
        Ok(Name {
            text: token.text,
            span: token.span,
        })
    }

    /// From `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.at(self.position.saturating_sub(1)).span)
    }

    fn keep<T>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    fn keep_all<T: Copy>(&self, values: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(values)
    }

    /// Reads `item, item close`, allowing a comma before `close`.
    fn list<T: Copy>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<&'a [T]> {
        let outer = std::mem::take(&mut self.in_template_arguments);
        let mut items = smallvec::SmallVec::<[T; 4]>::new();
        while !self.peek().is(close) {
            items.push(item(self)?);
            if !self.eat(",") {
                break;
            }
        }
        self.in_template_arguments = outer;
        self.expect(close).map(|()| self.keep_all(&items))
    }

    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= limits::NESTING {
            let reported = self.error(
                self.peek().span,
                format!("nesting passes the limit of {}", limits::NESTING),
            );
            // What follows would only repeat the error.
            self.position = self.tokens.len() - 1;
            return Err(reported);
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    fn scoped<T>(&mut self, inner: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.shadowed.len();
        let result = inner(self);
        for (name, earlier) in self.shadowed.drain(mark..).rev() {
            match earlier {
                Some(class) => self.local.insert(name, class),
                None => self.local.remove(name),
            };
        }
        result
    }

    fn declare_local(&mut self, name: &'a str, class: Class) {
        if self.class_of(name, false) != class {
            self.shadowed.push((name, self.local.insert(name, class)));
        }
    }

    fn declare(&mut self, name: &'a str, class: Class) {
        if self.open_blocks == 0 && class != Class::VALUE {
            let known = self.lasting.entry(name).or_default();
            *known = Class {
                is_type: class.is_type,
                is_template: known.is_template || class.is_template,
            };
            self.local.remove(name);
        } else {
            self.declare_local(name, class);
        }
    }

    fn class_of(&self, name: &str, qualified: bool) -> Class {
        let local = if qualified {
            None
        } else {
            self.local.get(name)
        };
        let declared = local.or_else(|| self.lasting.get(name));
        declared.copied().unwrap_or_else(|| Class {
            is_type: vocabulary::is_type(name),
            is_template: vocabulary::is_type_template(name)
                || vocabulary::is_function_template(name),
        })
    }

    fn take_pragmas(&mut self) {
        while self.peek().kind == TokenKind::PackMatrix {
            self.pragma_row_major = Some(self.next().is("row_major"));
        }
    }

    /// After an error, skips the rest of the statement or declaration that began at `start`, within
    /// `chain` operators.
    fn recover(&mut self, start: usize, chain: u32) {
        (self.in_template_arguments, self.chain) = (false, chain);
        let failed_at = self.position;
        if self.peek().kind == TokenKind::End {
            return;
        }
        self.position = start;
        let (mut braces, mut parentheses) = (0u32, 0u32);
        let is_for = self.peek().is("for");
        while self.peek().kind != TokenKind::End
            && !(braces == 0 && self.peek().is("}") && self.position > start)
        {
            let token = self.next();
            match token.text {
                "{" => braces += 1,
                "}" => braces = braces.saturating_sub(1),
                "(" => parentheses += 1,
                ")" => parentheses = parentheses.saturating_sub(1),
                _ => {}
            }
            let ends = token.is("}") || (token.is(";") && !(is_for && parentheses > 0));
            if ends && braces == 0 && self.position > failed_at && !self.peek().is("else") {
                return;
            }
        }
    }

    /// Skips a bracketed group that starts here.
    fn skip_group(&mut self, open: &str, close: &str) {
        let mut depth = 0;
        loop {
            let token = self.next();
            depth += i32::from(token.is(open)) - i32::from(token.is(close));
            if depth <= 0 || token.kind == TokenKind::End {
                return;
            }
        }
    }
}
