//! The edits that make a source smaller. They keep the rest of the text as it was typed, and need
//! not compile: the oracle decides. Each leaves fewer tokens, names or lines, so reduction ends.

use super::syntax::{self, TokenTree, span, statements};
use std::cmp::Reverse;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tactic {
    /// Comments, and runs of statements or declarations, the longest first.
    Delete,
    /// A variable's declaration goes, and one of the names that fed it, or a constant, takes its
    /// place.
    Bypass,
    /// A branch or a loop gives way to its body.
    Unwrap,
    /// Parts of expressions and of lists.
    Simplify,
    /// A function that only returns a value, and has no parameters, gives way to that value.
    Inline,
    /// A short body goes on the line of its heading.
    Join,
}

pub(super) struct Edit {
    /// Edits are tried in this order: by size, then by place.
    pub rank: (Reverse<usize>, usize),
    /// Each range with its new text. The ranges are in order, and do not overlap.
    replacements: Vec<(Range<usize>, String)>,
}

impl Edit {
    fn new(size: usize, range: Range<usize>, text: &str) -> Edit {
        Edit {
            rank: (Reverse(size), range.start),
            replacements: vec![(range, text.to_owned())],
        }
    }

    /// The edited text, without its empty lines.
    pub fn apply(&self, text: &str) -> String {
        let mut edited = text.to_owned();
        self.replacements
            .iter()
            .rev()
            .for_each(|(range, with)| edited.replace_range(range.clone(), with));
        edited
            .lines()
            .map(str::trim_end)
            .filter(|line| !line.is_empty())
            .flat_map(|line| [line, "\n"])
            .collect()
    }
}

const LONGEST_LINE: usize = 100;
const LOOPS: [&str; 3] = ["for", "while", "do"];
const OPERATORS: [&str; 18] = [
    "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "&&", "||", "<", ">", "<=", ">=", "==",
    "!=",
];

impl Tactic {
    pub const ALL: [Tactic; 6] = [
        Tactic::Delete,
        Tactic::Bypass,
        Tactic::Unwrap,
        Tactic::Simplify,
        Tactic::Inline,
        Tactic::Join,
    ];

    pub fn edits(self, text: &str) -> Vec<Edit> {
        let mut finder = Finder {
            tactic: self,
            text,
            edits: Vec::new(),
        };
        if self == Tactic::Delete {
            let comments = syntax::comments(text);
            finder.edits.extend(
                comments
                    .iter()
                    .map(|comment| Edit::new(0, comment.clone(), "")),
            );
            let replacements = comments
                .into_iter()
                .map(|comment| (comment, String::new()))
                .collect();
            finder.edits.push(Edit {
                rank: (Reverse(usize::MAX), 0),
                replacements,
            });
        }
        finder.block(&syntax::parse(text), text.len());
        let mut edits = finder.edits;
        edits.sort_by_key(|edit| edit.rank);
        edits
    }
}

struct Finder<'a> {
    tactic: Tactic,
    text: &'a str,
    edits: Vec<Edit>,
}

impl Finder<'_> {
    /// `end` is where the block's names go out of scope.
    fn block(&mut self, nodes: &[TokenTree], end: usize) {
        let statements = statements(nodes);
        if self.tactic == Tactic::Delete {
            let sizes = std::iter::successors(Some(statements.len().next_power_of_two()), |size| {
                Some(size / 2)
            });
            for size in sizes.take_while(|size| *size > 0) {
                let runs = statements
                    .chunks(size)
                    .map(|run| span(run[0]).start..span(run[run.len() - 1]).end);
                self.edits.extend(runs.map(|run| Edit::new(size, run, "")));
            }
        }
        for statement in statements {
            match self.tactic {
                Tactic::Delete => {}
                Tactic::Bypass => self.bypass(statement, end),
                Tactic::Unwrap => self.unwrap(statement),
                Tactic::Simplify => self.simplify(statement),
                Tactic::Inline => self.inline(statement, end),
                Tactic::Join => self.join(statement),
            }
            statement
                .iter()
                .filter(|node| node.text == "{")
                .for_each(|body| self.block(&body.children, body.span.end));
        }
    }

    fn bypass(&mut self, statement: &[TokenTree], end: usize) {
        let Some(equals @ 2..) = statement.iter().position(|node| node.text == "=") else {
            return;
        };
        let (variable, whole) = (&statement[equals - 1], span(statement));
        if !variable.is_name()
            || statement[equals - 2].text == "."
            || statement.last().is_none_or(|last| last.text != ";")
        {
            return;
        }
        let uses = syntax::tokens(&self.text[whole.end..end])
            .filter(|token| token.as_str() == variable.text);
        let uses: Vec<_> = uses
            .map(|token| whole.end + token.start()..whole.end + token.end())
            .collect();
        let value = &self.text[span(&statement[equals + 1..statement.len() - 1])];
        let is_variable = |token: &regex::Match| {
            let (before, after) = (
                value[..token.start()].trim_end(),
                value[token.end()..].trim_start(),
            );
            token
                .as_str()
                .starts_with(|c: char| c.is_alphabetic() || c == '_')
                && !before.ends_with('.')
                && !after.starts_with(['(', '['])
        };
        let mut substitutes = vec!["1".to_owned()];
        substitutes.extend(
            syntax::tokens(value)
                .filter(is_variable)
                .take(3)
                .map(|token| token.as_str().to_owned()),
        );
        substitutes.extend((uses.len() == 1 && value.len() < 60).then(|| format!("({value})")));
        for substitute in substitutes {
            let mut edit = Edit::new(0, whole.clone(), "");
            edit.replacements
                .extend(uses.iter().map(|range| (range.clone(), substitute.clone())));
            self.edits.push(edit);
        }
    }

    fn inline(&mut self, function: &[TokenTree], end: usize) {
        let [.., name, parameters, body] = function else {
            return;
        };
        let value = match &body.children[..] {
            _ if body.text != "{" || parameters.text != "(" || !parameters.children.is_empty() => {
                return;
            }
            [first, value @ .., _] if first.text == "return" => {
                format!("({})", &self.text[span(value)])
            }
            _ if function[0].text == "void" => self.text[body.inside()]
                .trim()
                .trim_end_matches(';')
                .to_owned(),
            _ => return,
        };
        let whole = span(function);
        let mut edit = Edit::new(0, whole.clone(), "");
        let later: Vec<_> = syntax::tokens(&self.text[whole.end..end]).collect();
        for call in later.windows(3) {
            if [0, 1, 2].map(|at| call[at].as_str()) == [name.text, "(", ")"] {
                edit.replacements.push((
                    whole.end + call[0].start()..whole.end + call[2].end(),
                    value.clone(),
                ));
            }
        }
        if edit.replacements.len() == 2 {
            self.edits.push(edit);
        }
    }

    fn join(&mut self, statement: &[TokenTree]) {
        let (whole, mut bodies) = (
            span(statement),
            statement.iter().filter(|node| node.text == "{"),
        );
        let is_short = |body: &TokenTree| {
            statements(&body.children).len() <= 1 || statement[0].text == "struct"
        };
        let text = &self.text[whole.clone()];
        let joined = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.contains('\n')
            && !text.contains('#')
            && joined.len() <= LONGEST_LINE
            && bodies.all(is_short)
        {
            self.edits.push(Edit::new(0, whole, &joined));
        }
    }

    fn unwrap(&mut self, statement: &[TokenTree]) {
        let whole = span(statement);
        let Some(start) = statement.iter().position(|node| node.text != "[") else {
            return;
        };
        let keyword = statement[start].text;
        if ["if", "{"].contains(&keyword) || LOOPS.contains(&keyword) {
            for body in statement.iter().filter(|node| node.text == "{") {
                self.edits
                    .push(Edit::new(0, whole.clone(), self.text[body.inside()].trim()));
            }
            if let Some(rest) = statement
                .get(start + 2..)
                .filter(|rest| rest.first().is_some_and(|it| it.text != "{"))
            {
                self.edits
                    .push(Edit::new(0, whole.clone(), &self.text[span(rest)]));
            }
        }
        if let Some(otherwise) = statement.iter().find(|node| node.text == "else") {
            self.edits
                .push(Edit::new(0, otherwise.span.start..whole.end, ""));
        }
    }

    /// Finds the edits within a statement, a list of arguments, or what lies in brackets. Of what is
    /// assigned to, only the indices change.
    fn simplify(&mut self, nodes: &[TokenTree]) {
        let is_assignment =
            |node: &TokenTree| node.text.ends_with('=') && !OPERATORS.contains(&node.text);
        // A function's only parameter has no comma to go with it.
        if let [.., _, name, parameters, body] = nodes
            && name.is_name()
            && (parameters.text, body.text) == ("(", "{")
        {
            self.edits.push(Edit::new(0, parameters.inside(), ""));
        }
        let commas: Vec<_> = nodes
            .split(|node| node.text == ",")
            .filter(|part| !part.is_empty())
            .collect();
        for pair in commas.windows(2) {
            let (a, b) = (span(pair[0]), span(pair[1]));
            self.edits
                .extend([a.start..b.start, a.end..b.end].map(|range| Edit::new(0, range, "")));
        }
        for part in commas {
            let start = part
                .iter()
                .rposition(|node| is_assignment(node) || node.text == "return")
                .map_or(0, |at| at + 1);
            for index in part[..start]
                .iter()
                .skip(1)
                .filter(|node| node.text == "[" && !node.children.is_empty())
            {
                if index.children.len() > 1 || index.children[0].is_name() {
                    self.edits
                        .extend(["0", "1"].map(|number| Edit::new(0, index.inside(), number)));
                }
            }
            let expression = &part[start
                ..part.len() - usize::from(part[part.len() - 1].text == ";" && start < part.len())];
            let is_literal = matches!(expression, [only] if !only.is_name() && !only.is_group());
            if start > 0 && !expression.is_empty() && !is_literal {
                self.edits.push(Edit::new(0, span(expression), "0"));
            }
            let operands: Vec<_> = expression
                .split(|node| OPERATORS.contains(&node.text) || ["?", ":"].contains(&node.text))
                .collect();
            let operands: Vec<_> = operands
                .into_iter()
                .filter(|operand| !operand.is_empty())
                .collect();
            for pair in operands.windows(2) {
                let (a, b) = (span(pair[0]), span(pair[1]));
                self.edits
                    .extend([a.start..b.start, a.end..b.end].map(|range| Edit::new(0, range, "")));
            }
            for operand in operands
                .into_iter()
                .filter(|operand| operand.iter().all(|node| node.text != "{"))
            {
                if operand.len() > 1 || operand[0].is_name() || operand[0].is_group() {
                    self.edits.push(Edit::new(0, span(operand), "1"));
                }
                // A call, or brackets, give way to one of the arguments.
                let arguments = operand
                    .iter()
                    .filter(|node| node.text == "(")
                    .flat_map(|it| it.children.split(|node| node.text == ","));
                for argument in arguments.filter(|argument| !argument.is_empty()) {
                    self.edits
                        .push(Edit::new(0, span(operand), &self.text[span(argument)]));
                }
            }
            for (index, node) in expression.iter().enumerate() {
                let is_loop_header = index > 0 && LOOPS.contains(&expression[index - 1].text);
                let is_attribute = node.text == "["
                    && expression[..index]
                        .iter()
                        .all(|earlier| earlier.text == "[");
                if node.is_group() && node.text != "{" && !is_loop_header && !is_attribute {
                    self.simplify(&node.children);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results(tactic: Tactic, text: &str) -> Vec<String> {
        tactic
            .edits(text)
            .iter()
            .map(|edit| edit.apply(text).trim().to_owned())
            .collect()
    }

    #[test]
    fn each_tactic_offers_its_edits() {
        for (tactic, text, wanted) in [
            (Tactic::Delete, "struct S { int a; } s; int b;", "int b;"),
            (
                Tactic::Delete,
                "#define A \\\n 1\nint b; // why",
                "int b; // why",
            ),
            (
                Tactic::Delete,
                "{ if (a) b(); else { c(); } d(); }",
                "{  d(); }",
            ),
            (
                Tactic::Bypass,
                "{ int b = f(a) + 2; g(b, b); } b;",
                "{  g(a, a); } b;",
            ),
            (
                Tactic::Inline,
                "int f() { return a + 1; } void g() { b = f(); }",
                "void g() { b = (a + 1); }",
            ),
            (Tactic::Join, "void f() {\n  a();\n}", "void f() { a(); }"),
            (Tactic::Simplify, "o[i + 1] = 2;", "o[0] = 2;"),
            (Tactic::Simplify, "o[i].x = 2;", "o[1].x = 2;"),
            (Tactic::Simplify, "at = group.y;", "at = 0;"),
            (Tactic::Simplify, "void f(int a) {}", "void f() {}"),
            (Tactic::Unwrap, "[unroll] for (;;) { a(); }", "a();"),
            (
                Tactic::Unwrap,
                "if (a) { b(); } else { c(); }",
                "if (a) { b(); }",
            ),
            (Tactic::Simplify, "x = a + max(b, c * 2);", "x = a + c * 2;"),
            (
                Tactic::Simplify,
                "void f(int a, int b) {}",
                "void f(int b) {}",
            ),
        ] {
            assert!(
                results(tactic, text).iter().any(|result| result == wanted),
                "{:#?}",
                results(tactic, text)
            );
        }
    }

    #[test]
    fn broken_text_is_no_trouble() {
        for text in [
            "", "}{", "a = ;", "((", "if", "x = , ;", "é = ü;", "return", "a b = ;",
        ] {
            assert!(
                Tactic::ALL
                    .iter()
                    .flat_map(|tactic| results(*tactic, text))
                    .all(|result| result.len() <= text.len()),
                "{text}"
            );
        }
    }
}
