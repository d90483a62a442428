//! Splits text into preprocessing tokens.

use crate::diagnostic::Span;
use bumpalo::Bump;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    Number,
    String,
    Character,
    Punctuation,
    /// `#pragma pack_matrix`, which the parser must see. The text is `row_major` or `column_major`.
    PackMatrix,
    /// What is no token. It is an error only if it reaches the parser.
    Stray,
    UnclosedComment,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub span: Span,
    pub line: u32,
    pub starts_line: bool,
    pub after_space: bool,
    /// A macro's name met inside its own expansion, which is never expanded again.
    pub painted: bool,
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }
}

pub struct Lexer<'a> {
    arena: &'a Bump,
    text: &'a str,
    position: usize,
    start: u32,
    pub line: u32,
    at_line_start: bool,
}

fn continues_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

impl<'a> Lexer<'a> {
    /// `start` is the span offset of the first byte.
    pub fn new(arena: &'a Bump, text: &'a str, start: u32) -> Self {
        let position = if text.starts_with('\u{feff}') {
            '\u{feff}'.len_utf8()
        } else {
            0
        };
        Lexer {
            arena,
            text,
            position,
            start,
            line: 1,
            at_line_start: true,
        }
    }

    fn byte(&self, ahead: usize) -> u8 {
        self.text
            .as_bytes()
            .get(self.position + ahead)
            .copied()
            .unwrap_or(0)
    }

    fn at_end(&self) -> bool {
        self.position >= self.text.len()
    }

    /// Steps over a backslash that ends its line.
    fn skip_splice(&mut self) -> bool {
        if self.byte(0) != b'\\' {
            return false;
        }
        let blanks = (1..)
            .take_while(|&ahead| matches!(self.byte(ahead), b' ' | b'\t'))
            .count();
        let line_end = (self.byte(1 + blanks), self.byte(2 + blanks));
        let spliced = matches!(line_end.0, b'\n' | b'\r');
        if spliced {
            self.position += blanks + 2 + usize::from(line_end == (b'\r', b'\n'));
            self.line += 1;
        }
        spliced
    }

    /// Returns false at a comment that is never closed.
    fn skip_blanks(&mut self) -> bool {
        loop {
            match (self.byte(0), self.byte(1)) {
                (b'\r', b'\n') | (b' ' | b'\t' | 0x0b | 0x0c, _) => self.position += 1,
                (b'\n' | b'\r', _) => {
                    self.position += 1;
                    self.line += 1;
                    self.at_line_start = true;
                }
                // A no-break space, as pasted from a web page.
                (0xc2, 0xa0) => self.position += 2,
                (b'/', b'/') => {
                    while !self.at_end() && !matches!(self.byte(0), b'\n' | b'\r') {
                        if !self.skip_splice() {
                            self.position += 1;
                        }
                    }
                }
                (b'/', b'*') => {
                    let rest = &self.text[self.position + 2..];
                    let Some(length) = rest.find("*/") else {
                        return false;
                    };
                    self.line +=
                        rest[..length].bytes().filter(|byte| *byte == b'\n').count() as u32;
                    self.position += length + 4;
                }
                (b'\\', _) if self.skip_splice() => {}
                _ => return true,
            }
        }
    }

    pub fn next(&mut self) -> Token<'a> {
        let before = self.position;
        let closed = self.skip_blanks();
        let (first, line) = (self.position, self.line);
        let kind = match self.byte(0) {
            _ if !closed => {
                self.position += 2;
                TokenKind::UnclosedComment
            }
            _ if self.at_end() => TokenKind::End,
            b'0'..=b'9' => self.number(),
            b'.' if self.byte(1).is_ascii_digit() => self.number(),
            byte if continues_name(byte) => self.name(),
            b'"' => self.quoted(b'"', TokenKind::String),
            b'\'' => self.quoted(b'\'', TokenKind::Character),
            _ => self.punctuation(),
        };
        let mut text = &self.text[first..self.position];
        if self.line != line {
            let pieces = text
                .split(['\r', '\n'])
                .map(|piece| piece.trim_end().trim_end_matches('\\'));
            text = self.arena.alloc_str(&pieces.collect::<String>());
        }
        let is_word = kind != TokenKind::Name
            || text.is_ascii()
            || text.chars().all(|c| c.is_alphanumeric() || c == '_');
        let span = Span {
            start: self.start + first as u32,
            end: self.start + self.position as u32,
        };
        if !closed {
            self.position = self.text.len();
        }
        Token {
            kind: if is_word { kind } else { TokenKind::Stray },
            text,
            span,
            line,
            starts_line: std::mem::take(&mut self.at_line_start) || kind == TokenKind::End,
            after_space: first != before,
            painted: false,
        }
    }

    fn name(&mut self) -> TokenKind {
        loop {
            if continues_name(self.byte(0)) && (self.byte(0), self.byte(1)) != (0xc2, 0xa0) {
                self.position += 1;
            } else if !self.skip_splice() {
                return TokenKind::Name;
            }
        }
    }

    fn number(&mut self) -> TokenKind {
        let hexadecimal = self.byte(0) == b'0' && self.byte(1).eq_ignore_ascii_case(&b'x');
        let mut has_point = false;
        loop {
            match self.byte(0) {
                b'e' | b'E' if !hexadecimal && matches!(self.byte(1), b'+' | b'-') => {
                    self.position += 1
                }
                // In `1.xxx` and `1.0.rr` the point starts a swizzle.
                b'.' if has_point || b"xyzwrgba".contains(&self.byte(1)) => {
                    return TokenKind::Number;
                }
                b'.' => has_point = true,
                b'#' if self.text[self.position..].starts_with("#INF") => {}
                byte if byte.is_ascii_alphanumeric() || byte == b'_' => {}
                _ => return TokenKind::Number,
            }
            self.position += 1;
        }
    }

    fn quoted(&mut self, quote: u8, kind: TokenKind) -> TokenKind {
        let (opening, line) = (self.position, self.line);
        self.position += 1;
        while !self.at_end() && self.byte(0) != b'\n' {
            if self.byte(0) == quote {
                self.position += 1;
                return kind;
            }
            if !self.skip_splice() {
                self.position += if self.byte(0) == b'\\' { 2 } else { 1 };
            }
        }
        (self.position, self.line) = (opening + 1, line);
        TokenKind::Stray
    }

    fn punctuation(&mut self) -> TokenKind {
        let length = match (self.byte(0), self.byte(1), self.byte(2)) {
            (b'<', b'<', b'=') | (b'>', b'>', b'=') | (b'.', b'.', b'.') => 3,
            (first @ (b'<' | b'>' | b'+' | b'-' | b'&' | b'|' | b':' | b'#'), second, _)
                if first == second =>
            {
                2
            }
            (
                b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'=' | b'!',
                b'=',
                _,
            ) => 2,
            (b'-', b'>', _) => 2,
            _ => 1,
        };
        let known = self.byte(0).is_ascii_punctuation() && !b"@`\\".contains(&self.byte(0));
        self.position += length;
        if known {
            TokenKind::Punctuation
        } else {
            TokenKind::Stray
        }
    }
}

/// The tokens of text that is in no file, all blamed on `span`.
pub fn tokens_at<'a>(arena: &'a Bump, text: &'a str, span: Span) -> Vec<Token<'a>> {
    let mut lexer = Lexer::new(arena, text, 0);
    let tokens = std::iter::repeat_with(|| Token {
        span,
        starts_line: false,
        ..lexer.next()
    });
    tokens
        .take_while(|token| token.kind != TokenKind::End)
        .collect()
}

/// An integer literal's value and suffix.
pub fn integer(text: &str) -> Option<(u64, &str)> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, rest) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', _, ..] => (8, &digits[1..]),
        _ => (10, digits),
    };
    Some((
        u64::from_str_radix(rest, radix).ok()?,
        &text[digits.len()..],
    ))
}

/// The text that a string or character literal stands for.
pub fn unquote(literal: &str) -> String {
    let mut rest = &literal[1..literal.len() - 1];
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        text += plain;
        let (character, after) = unescape(escape);
        text.push(character);
        rest = after;
    }
    text + rest
}

/// The value of a character literal. C's `char` is signed.
pub fn character_value(literal: &str) -> i32 {
    let character = unquote(literal).chars().next().unwrap_or('\0');
    u8::try_from(character).map_or(character as i32, |byte| byte.cast_signed().into())
}

/// The character that C's escape stands for, given the text after its backslash, and the rest of
/// that text.
fn unescape(escape: &str) -> (char, &str) {
    let mut characters = escape.chars();
    let first = characters.next().unwrap_or('\\');
    let (digits, radix, most) = match first {
        '0'..='7' => (escape, 8, 3),
        'x' => (characters.as_str(), 16, usize::MAX),
        _ => ("", 10, 0),
    };
    let count = digits
        .chars()
        .take(most)
        .take_while(|it| it.is_digit(radix))
        .count();
    let numbered = u32::from_str_radix(&digits[..count], radix).ok();
    if let Some(character) = numbered.and_then(char::from_u32) {
        return (character, &digits[count..]);
    }
    let named = match first {
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        other => other,
    };
    (named, characters.as_str())
}
