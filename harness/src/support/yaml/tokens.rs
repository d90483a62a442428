//! The tokens of a YAML text, for a reader that must adapt a dialect before it parses.

use libyaml_safer::{Scanner, TokenData};
use std::io::BufReader;
use std::ops::Range;

pub(crate) struct Token {
    pub kind: TokenKind,
    /// In bytes.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// `[`
    ListStart,
    Comma,
    /// What comes before the first dash of an indented list. It has no text.
    BlockListStart,
    Dash,
    /// What comes before a key. It has no text.
    Key,
    /// The colon after a key.
    Value,
    Scalar,
    /// `...`
    DocumentEnd,
    Other,
}

/// The tokens up to the first error, which is left to the parser to report.
pub(crate) fn tokens(text: &str) -> Vec<Token> {
    // The port panics on a comma right after a tag, and on some texts that end inside a line.
    // libyaml refuses a tab on an empty line. None of these changes moves a byte.
    let harmless = super::without_idle_tabs(text).replace('!', "_") + "\n";
    let mut scanner = Scanner::new();
    scanner.set_input(BufReader::new(harmless.as_bytes()));
    let (mut tokens, mut depth) = (Vec::new(), 0usize);
    for token in scanner.map_while(Result::ok) {
        match token.data {
            TokenData::FlowSequenceStart | TokenData::FlowMappingStart => depth += 1,
            TokenData::FlowSequenceEnd | TokenData::FlowMappingEnd => {
                depth = depth.saturating_sub(1)
            }
            _ => {}
        }
        let span = token.start_mark.index as usize..token.end_mark.index as usize;
        // The time of a scan grows with the square of the depth.
        if depth > super::limits::MAX_DEPTH || text.get(span.clone()).is_none() {
            break;
        }
        let kind = match token.data {
            TokenData::FlowSequenceStart => TokenKind::ListStart,
            TokenData::FlowEntry => TokenKind::Comma,
            TokenData::BlockSequenceStart => TokenKind::BlockListStart,
            TokenData::BlockEntry => TokenKind::Dash,
            TokenData::Key => TokenKind::Key,
            TokenData::Value => TokenKind::Value,
            TokenData::Scalar { .. } => TokenKind::Scalar,
            TokenData::DocumentEnd => TokenKind::DocumentEnd,
            _ => TokenKind::Other,
        };
        tokens.push(Token { kind, span });
    }
    tokens
}
