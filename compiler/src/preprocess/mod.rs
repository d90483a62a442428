//! The C preprocessor: source text to tokens.

mod condition;
pub mod lexer;
mod macros;
mod predefined;

pub use condition::precedence;

use crate::diagnostic::{Diagnostics, Result, Span};
use crate::{Includes, Options, limits};
use bumpalo::Bump;
use lexer::{Lexer, Token, TokenKind};
use macros::{Macro, Pending};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Component, Path, PathBuf};

pub fn preprocess<'a>(
    arena: &'a Bump,
    path: &'a str,
    source: &'a str,
    options: &Options,
    includes: &dyn Includes,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Token<'a>>> {
    let mut preprocessor = Preprocessor {
        arena,
        options,
        includes,
        diagnostics,
        files: Vec::new(),
        once: FxHashSet::default(),
        macros: FxHashMap::default(),
        pending: Vec::new(),
        work: 0,
        read_tokens: 0,
        depth: 0,
        counter: 0,
    };
    for define in &options.defines {
        let (name, value) = define.split_once('=').unwrap_or((define, "1"));
        let tokens = lexer::tokens_at(
            arena,
            arena.alloc_str(&format!("{name} {value}")),
            Span::NONE,
        );
        preprocessor.define(Span::NONE, &tokens)?;
    }
    preprocessor.open(path, source, Span::NONE)?;
    let mut tokens = Vec::with_capacity((source.len() / 4).min(limits::TOKENS));
    loop {
        let token = preprocessor.expanded()?;
        preprocessor.check_count(tokens.len(), token.span)?;
        tokens.push(token);
        // `_Pragma("…")` is used to silence warnings, and nothing here acts on it.
        if let [.., name, open, _, close] = &tokens[..]
            && close.is(")")
            && name.is("_Pragma")
            && open.is("(")
        {
            tokens.truncate(tokens.len() - 4);
        }
        if token.kind == TokenKind::End {
            return preprocessor.diagnostics.status().map(|()| tokens);
        }
    }
}

/// The text that `-P` writes.
pub fn print(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        match token.kind {
            TokenKind::PackMatrix => text += &format!("\n#pragma pack_matrix({})\n", token.text),
            _ if text.is_empty() => text += token.text,
            _ => text.extend([if token.starts_line { "\n" } else { " " }, token.text]),
        }
    }
    text
}

struct File<'a> {
    path: &'a str,
    /// What `__FILE__` gives, which `#line` can change.
    presumed_path: &'a str,
    lexer: Lexer<'a>,
    ahead: Token<'a>,
    conditionals: Vec<Conditional>,
}

struct Conditional {
    opened: Span,
    active: bool,
    /// No later branch may be taken.
    settled: bool,
    has_else: bool,
}

struct Preprocessor<'a, 'p> {
    arena: &'a Bump,
    options: &'p Options,
    includes: &'p dyn Includes,
    diagnostics: &'p mut Diagnostics,
    files: Vec<File<'a>>,
    once: FxHashSet<&'a str>,
    macros: FxHashMap<&'a str, Macro<'a>>,
    /// What comes before the file's next token, last first.
    pending: Vec<Pending<'a>>,
    /// Bytes read and produced so far.
    work: usize,
    /// The tokens read from files so far. Macros and their arguments hold many that never come out.
    read_tokens: usize,
    depth: u32,
    counter: u32,
}

impl<'a> Preprocessor<'a, '_> {
    fn file(&mut self) -> &mut File<'a> {
        self.files.last_mut().expect("the main file stays open")
    }

    fn spend(&mut self, bytes: usize, span: Span) -> Result<()> {
        self.work += bytes;
        if self.work > limits::SOURCE_BYTES {
            let limit = limits::SOURCE_BYTES >> 20;
            return Err(self.diagnostics.error(
                span,
                format!("preprocessing passes the limit of {limit} MiB"),
            ));
        }
        Ok(())
    }

    /// Fails if there is no room for another token after `count`.
    fn check_count(&mut self, count: usize, span: Span) -> Result<()> {
        if count >= limits::TOKENS {
            let message = format!("the source passes the limit of {} tokens", limits::TOKENS);
            return Err(self.diagnostics.error(span, message));
        }
        Ok(())
    }

    /// Counts a token of a file that is not skipped.
    fn keep(&mut self, token: Token<'a>) -> Result<Token<'a>> {
        self.check_count(self.read_tokens, token.span)?;
        self.read_tokens += 1;
        Ok(token)
    }

    fn open(&mut self, path: &'a str, text: &'a str, from: Span) -> Result<()> {
        // An empty file costs something too, so that a tree of includes cannot run for ever.
        self.spend(text.len().max(256), from)?;
        let mut lexer = Lexer::new(self.arena, text, self.diagnostics.add_file(path, text));
        let ahead = lexer.next();
        self.files.push(File {
            path,
            presumed_path: path,
            lexer,
            ahead,
            conditionals: Vec::new(),
        });
        Ok(())
    }

    fn advance(&mut self) -> Token<'a> {
        let file = self.file();
        std::mem::replace(&mut file.ahead, file.lexer.next())
    }

    fn is_active(&mut self) -> bool {
        self.file()
            .conditionals
            .last()
            .is_none_or(|conditional| conditional.active)
    }

    /// The next token of the files, after their directives have had their effect.
    fn file_token(&mut self) -> Result<Token<'a>> {
        loop {
            let token = self.advance();
            match token.kind {
                TokenKind::UnclosedComment => {
                    return Err(self
                        .diagnostics
                        .error(token.span, "this comment is never closed"));
                }
                TokenKind::End => {
                    if let Some(open) = self.file().conditionals.pop() {
                        return Err(self
                            .diagnostics
                            .error(open.opened, "this conditional has no `#endif`"));
                    }
                    if self.files.len() == 1 {
                        return Ok(token);
                    }
                    self.files.pop();
                }
                TokenKind::Punctuation if token.starts_line && token.is("#") => {
                    let mut line = Vec::new();
                    while !self.file().ahead.starts_line
                        && self.file().ahead.kind != TokenKind::UnclosedComment
                    {
                        let token = self.advance();
                        line.push(self.keep(token)?);
                    }
                    if let Some(pragma) = self.directive(&line)? {
                        return Ok(pragma);
                    }
                }
                _ if self.is_active() => return self.keep(token),
                _ => {}
            }
        }
    }

    fn directive(&mut self, line: &[Token<'a>]) -> Result<Option<Token<'a>>> {
        let Some((name, rest)) = line.split_first() else {
            return Ok(None);
        };
        match name.text {
            "if" | "ifdef" | "ifndef" => {
                let outer = self.is_active();
                let active = outer && self.test(name, rest)?;
                let conditional = Conditional {
                    opened: name.span,
                    active,
                    settled: active || !outer,
                    has_else: false,
                };
                self.file().conditionals.push(conditional);
            }
            "elif" | "else" | "endif" => self.next_branch(name, rest)?,
            _ if !self.is_active() => {}
            "define" => self.define(name.span, rest)?,
            "undef" => {
                let name = self.macro_name(name.span, rest)?;
                self.macros.remove(name);
            }
            "include" => self.include(name.span, rest)?,
            "error" => {
                return Err(self
                    .diagnostics
                    .error(name.span, format!("#error {}", macros::spell(rest))));
            }
            "warning" => self
                .diagnostics
                .warning(name.span, format!("#warning {}", macros::spell(rest))),
            "pragma" => return Ok(self.pragma(rest)),
            "line" => self.renumber(name, rest)?,
            _ if name.kind == TokenKind::Number => self.renumber(name, line)?,
            other => {
                return Err(self
                    .diagnostics
                    .error(name.span, format!("unknown directive `#{other}`")));
            }
        }
        Ok(None)
    }

    fn test(&mut self, directive: &Token, rest: &[Token<'a>]) -> Result<bool> {
        if matches!(directive.text, "ifdef" | "ifndef") {
            let name = self.macro_name(directive.span, rest)?;
            return Ok(self.is_defined(name) == directive.is("ifdef"));
        }
        self.condition(directive.span, rest)
    }

    fn next_branch(&mut self, directive: &Token, rest: &[Token<'a>]) -> Result<()> {
        let Some(mut open) = self.file().conditionals.pop() else {
            return Err(self.diagnostics.error(
                directive.span,
                format!("`#{}` without `#if`", directive.text),
            ));
        };
        if directive.is("endif") {
            return Ok(());
        }
        if open.has_else {
            return Err(self.diagnostics.error(
                directive.span,
                format!("`#{}` after `#else`", directive.text),
            ));
        }
        open.has_else = directive.is("else");
        open.active = !open.settled && (open.has_else || self.test(directive, rest)?);
        open.settled |= open.active;
        self.file().conditionals.push(open);
        Ok(())
    }

    fn pragma(&mut self, words: &[Token<'a>]) -> Option<Token<'a>> {
        match words {
            [once] if once.is("once") => {
                let path = self.file().path;
                self.once
                    .insert(self.arena.alloc_str(&normalise(Path::new(path))));
                None
            }
            [name, _, order, _]
                if name.is("pack_matrix") && matches!(order.text, "row_major" | "column_major") =>
            {
                Some(Token {
                    kind: TokenKind::PackMatrix,
                    painted: true,
                    ..*order
                })
            }
            _ => None,
        }
    }

    fn renumber(&mut self, directive: &Token, rest: &[Token<'a>]) -> Result<()> {
        let rest = self.expand_all(rest, directive.span)?;
        let Some(number) = rest
            .first()
            .and_then(|token| token.text.parse::<u32>().ok().filter(|n| *n < 1 << 31))
        else {
            return Err(self
                .diagnostics
                .error(directive.span, "`#line` needs a line number"));
        };
        let file = self.file();
        let renumbered = |line: u32| line.saturating_sub(directive.line + 1) + number;
        (file.lexer.line, file.ahead.line) =
            (renumbered(file.lexer.line), renumbered(file.ahead.line));
        if let Some(name) = rest.get(1).filter(|token| token.kind == TokenKind::String) {
            file.presumed_path = name.text.trim_matches('"');
        }
        Ok(())
    }

    fn include(&mut self, directive: Span, rest: &[Token<'a>]) -> Result<()> {
        let span = rest
            .last()
            .map_or(directive, |last| rest[0].span.to(last.span));
        let Some((path, text)) = self.find_include(rest, span)? else {
            return Err(self.diagnostics.error(
                span,
                format!("cannot find the file {}", macros::spell(rest)),
            ));
        };
        if self.once.contains(path.as_str()) {
            return Ok(());
        }
        if self.files.len() >= limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            return Err(self.diagnostics.error(
                span,
                format!("includes nest deeper than the limit of {limit}"),
            ));
        }
        self.open(
            self.arena.alloc_str(&path),
            self.arena.alloc_str(&text),
            span,
        )
    }

    /// Looks beside each open file, innermost first, then in the `-I` folders; for `<name>`, those
    /// come first.
    fn find_include(
        &mut self,
        tokens: &[Token<'a>],
        span: Span,
    ) -> Result<Option<(String, String)>> {
        let is_macro = tokens
            .first()
            .is_some_and(|token| token.kind == TokenKind::Name);
        let spelling = macros::spell(&if is_macro {
            self.expand_all(tokens, span)?
        } else {
            tokens.to_vec()
        });
        let between = |open, close| spelling.strip_prefix(open)?.strip_suffix(close);
        let Some(name) = between('"', '"').or(between('<', '>')) else {
            return Err(self.diagnostics.error(span, "expected \"file\" or <file>"));
        };
        let beside = self
            .files
            .iter()
            .rev()
            .filter_map(|file| Path::new(file.path).parent());
        let mut folders: Vec<&Path> = beside
            .chain(self.options.include_folders.iter().map(Path::new))
            .collect();
        if spelling.starts_with('<') {
            folders.rotate_right(self.options.include_folders.len());
        }
        for folder in folders {
            let path = normalise(&folder.join(name.replace('\\', "/")));
            match self.includes.read(&path) {
                Ok(Some(text)) => return Ok(Some((path, text))),
                Ok(None) => {}
                Err(error) => {
                    return Err(self
                        .diagnostics
                        .error(span, format!("cannot read `{path}`: {error}")));
                }
            }
        }
        Ok(None)
    }
}

/// Removes `.` and `folder/..`, so that `#pragma once` knows a file by one name.
fn normalise(path: &Path) -> String {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(component),
        }
    }
    normal.to_string_lossy().into_owned()
}
