//! Turns the YAML that LLVM's parser takes into YAML that ours does. It goes by tokens, so comments
//! and strings play no part, and it moves no line.
//!
//! - LLVM allows an empty place in a list, as in `[1,, 2]`. The needless comma goes.
//! - A number keeps its text (`-0`) only where its type is known beforehand. So `Data: [[1], [2]]`
//!   becomes `DataLists: [[1], [2]]`, and likewise `Instances`.
//! - Only the first document is read.

use crate::support::yaml::tokens::{Token, TokenKind::*, tokens};

const KEYS_FOR_LISTS: [(&str, &str); 2] = [("Data", "DataLists"), ("Instances", "InstanceLists")];

pub(super) fn standard_yaml(text: &str) -> String {
    let tokens = tokens(text);
    let (mut standard, mut copied) = (String::new(), 0);
    for (index, token) in tokens.iter().enumerate().skip(1) {
        let replacement = match (tokens[index - 1].kind, token.kind) {
            (_, DocumentEnd) => return standard + &text[copied..token.span.start],
            (ListStart | Comma, Comma) => Some(" "),
            (Key, Scalar) if holds_lists(&tokens[index + 1..]) => {
                let key = text[token.span.clone()].trim_matches(['"', '\'']);
                KEYS_FOR_LISTS.iter().find(|it| it.0 == key).map(|it| it.1)
            }
            _ => None,
        };
        if let Some(replacement) = replacement {
            standard.extend([&text[copied..token.span.start], replacement]);
            copied = token.span.end;
        }
    }
    standard + &text[copied..]
}

/// Whether the value after a key is a list whose first item is a list.
fn holds_lists(after_key: &[Token]) -> bool {
    let kinds = after_key.iter().map(|token| token.kind);
    let mut kinds = kinds.filter(|kind| ![Value, Comma, BlockListStart].contains(kind));
    let mut opens_a_list = || matches!(kinds.next(), Some(ListStart | Dash));
    opens_a_list() && opens_a_list()
}
