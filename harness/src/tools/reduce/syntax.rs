//! Just enough of the syntax of HLSL and GLSL to edit them as text: tokens, brackets and
//! statements.

use crate::compile::{Compiler, Includes, Route};
use crate::model::source::{Language, Source};

use regex::Regex;
use std::ops::Range;

use std::sync::LazyLock;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"//.*|(?s:/\*.*?\*/)|#(?:.*\\\r?\n)*.*|"(?:[^"\\\n]|\\.)*"|\.?\d(?:[eE][+-]|[\w.])*|\w+|::|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S"#;
    Regex::new(pattern).expect("it is valid")
});

/// A token, or a pair of brackets with what they hold.
pub(super) struct TokenTree<'a> {
    /// The token, or the opening bracket.
    pub text: &'a str,
    pub span: Range<usize>,
    pub children: Vec<TokenTree<'a>>,
}

impl TokenTree<'_> {
    pub fn is_group(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn is_name(&self) -> bool {
        self.text
            .starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    /// The span between the brackets.
    pub fn inside(&self) -> Range<usize> {
        self.span.start + 1..self.span.end - 1
    }
}

fn is_comment(token: &str) -> bool {
    token.starts_with("//") || token.starts_with("/*")
}

pub(super) fn comments(text: &str) -> Vec<Range<usize>> {
    TOKEN
        .find_iter(text)
        .filter(|token| is_comment(token.as_str()))
        .map(|token| token.range())
        .collect()
}

/// Every token but the comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    TOKEN
        .find_iter(text)
        .filter(|token| !is_comment(token.as_str()))
}

/// Groups the tokens by their brackets. A bracket that is never closed, or nests deeper than a
/// compiler allows, is left out.
pub(super) fn parse(text: &str) -> Vec<TokenTree<'_>> {
    const MAX_NESTING: usize = 256;
    let (mut open, mut nodes) = (Vec::<(TokenTree, Vec<TokenTree>)>::new(), Vec::new());
    for token in tokens(text) {
        let node = TokenTree {
            text: token.as_str(),
            span: token.range(),
            children: Vec::new(),
        };
        if node.is_group() {
            if open.len() < MAX_NESTING {
                open.push((node, std::mem::take(&mut nodes)));
            }
        } else if matches!(node.text, ")" | "]" | "}")
            && let Some((group, outer)) = open.pop()
        {
            let children = std::mem::replace(&mut nodes, outer);
            nodes.push(TokenTree {
                span: group.span.start..node.span.end,
                children,
                ..group
            });
        } else {
            nodes.push(node);
        }
    }
    open.into_iter()
        .flat_map(|(_, outer)| outer)
        .chain(nodes)
        .collect()
}

/// The statements, declarations and directives of a block.
pub(super) fn statements<'a>(nodes: &'a [TokenTree<'a>]) -> Vec<&'a [TokenTree<'a>]> {
    let (mut statements, mut start) = (Vec::new(), 0);
    for (index, node) in nodes.iter().enumerate() {
        let next = nodes.get(index + 1).map_or("", |next| next.text);
        let goes_on = next == "else" || next == "while" && nodes[start].text == "do";
        let ends = match node.text {
            ";" => !goes_on,
            "{" => {
                !goes_on
                    && next != ";"
                    && next != ","
                    && nodes
                        .get(index + 2)
                        .is_none_or(|it| it.text != ";" || !is_type_body(&nodes[start..]))
            }
            text => text.starts_with('#') && index == start,
        };
        if ends || index + 1 == nodes.len() {
            statements.push(&nodes[start..=index]);
            start = index + 1;
        }
    }
    statements
}

/// Whether a name may follow the braces, as in `struct S { … } s;` and GLSL's blocks.
fn is_type_body(statement: &[TokenTree]) -> bool {
    [
        "struct", "layout", "typedef", "uniform", "buffer", "in", "out",
    ]
    .contains(&statement[0].text)
}

pub(super) fn span(nodes: &[TokenTree]) -> Range<usize> {
    nodes.first().map_or(0, |first| first.span.start)..nodes.last().map_or(0, |last| last.span.end)
}

/// The source after preprocessing. `None` for GLSL, and for a source with no directives, which
/// keeps its comments and its layout.
pub(super) fn preprocessed(source: &Source) -> Option<String> {
    let is_needed = source.language() == Some(Language::Hlsl)
        && tokens(&source.text()).any(|token| token.as_str().starts_with('#'));
    let text = is_needed.then(|| {
        Compiler::new(Route::Hlslc)
            .with_flags(&["-P"])
            .text(source)
            .ok()
    })??;
    let lines = text
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with("#line"));
    // A line in which no macro was expanded reads better as it was typed.
    let (whole, key) = (with_includes(source), |line: &str| {
        line.split_whitespace().collect::<String>()
    });
    let typed: std::collections::HashMap<_, _> =
        whole.lines().map(|line| (key(line), line)).collect();
    Some(
        lines
            .flat_map(|line| [typed.get(&key(line)).copied().unwrap_or(line), "\n"])
            .collect(),
    )
}

/// The source with each quoted `#include` that can be read in its place, once.
pub(super) fn with_includes(source: &Source) -> String {
    Includes::of(source, &source.flags).inline(&source.path, &source.text())
}

/// How many functions that give a value do not end in a `return`, which compilers may only warn of.
pub(super) fn open_ended_functions(text: &str) -> usize {
    fn ends_in_return(body: &TokenTree) -> bool {
        statements(&body.children)
            .into_iter()
            .rfind(|statement| !statement[0].text.starts_with('#'))
            .is_some_and(returns)
    }
    fn returns(statement: &[TokenTree]) -> bool {
        let mut bodies = statement.iter().filter(|node| node.text == "{");
        let has = |word| statement.iter().filter(|node| node.text == word).count();
        match statement[0].text {
            "return" => true,
            "if" if has("else") < has("if") => false,
            _ => has("return") + has("{") > has("else") && bodies.all(ends_in_return),
        }
    }
    fn count(nodes: &[TokenTree]) -> usize {
        let in_declaration = |declaration: &[TokenTree]| {
            let Some(body) = declaration.iter().find(|node| node.text == "{") else {
                return 0;
            };
            let has = |word| declaration.iter().any(|node| node.text == word);
            match ["struct", "class", "namespace"].into_iter().any(has) {
                true => count(&body.children),
                false => {
                    let gives_value = has("(")
                        && !has("void")
                        && !has("=")
                        && declaration.last().is_some_and(|it| it.text == "{");
                    usize::from(gives_value && !ends_in_return(body))
                }
            }
        };
        statements(nodes).into_iter().map(in_declaration).sum()
    }
    count(&parse(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_that_may_not_return_its_value_is_counted() {
        for (text, count) in [
            (
                "int f() { return 1; } void g() {} static int a[] = { f() };",
                0,
            ),
            ("float4 main() : SV_Position { }", 1),
            ("int f() { if (a) return 1; else { return 2; } }", 0),
            ("int f() { if (a) { return 1; } else { } }", 1),
            ("struct S { int f() { if (a) return 1; } };", 1),
        ] {
            assert_eq!(open_ended_functions(text), count, "{text}");
        }
    }
}
