//! FileCheck's directives: plain, `-NEXT`, `-SAME`, `-EMPTY`, `-NOT`, `-DAG`, `-LABEL` and
//! `-COUNT-n`, with `{{regex}}`, `[[NAME:regex]]` and `[[NAME]]`. Runs of spaces and tabs count as
//! one space.

use crate::model::case::Mismatch;
use crate::support::yaml::Error;
use regex::{Regex, RegexBuilder};
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

static SPACES: LazyLock<Regex> = LazyLock::new(|| Regex::new("[ \t]+").expect("it is valid"));
static HOLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{(.*?\}*)\}\}|\[\[(.*?\]*)\]\]").expect("it is valid"));

#[derive(Clone, Copy, Debug, PartialEq)]
enum CheckKind {
    Count(usize),
    Next,
    Same,
    Empty,
    Not,
    Dag,
    Label,
}

struct Check {
    kind: CheckKind,
    line: usize,
    /// The directive as it was written.
    directive: String,
    pattern: String,
}

pub(super) struct Checks(Vec<Check>);

type Variables = HashMap<String, String>;

impl Checks {
    pub fn parse(
        path: &Path,
        first_line: usize,
        text: &str,
        prefixes: &[String],
    ) -> Result<Checks, Error> {
        let prefixes = if prefixes.is_empty() {
            &["CHECK".to_owned()]
        } else {
            prefixes
        };
        let names: Vec<_> = prefixes
            .iter()
            .map(|prefix| regex::escape(prefix))
            .collect();
        let directive = Regex::new(&format!(
            r"(?:^|[^[:word:]-])((RUN|COM|{})(-[A-Za-z0-9-]+)?(\{{[[:word:]]*\}})?:(.*))",
            names.join("|")
        ));
        let directive = directive.map_err(|error| Error::new(path, None, error))?;
        let mut checks = Vec::<Check>::new();
        let mut unused = prefixes.to_vec();
        let mut defined = Variables::new();
        for (text, line) in text.lines().zip(first_line..) {
            let Some(found) = directive.captures(text) else {
                continue;
            };
            if ["RUN", "COM"].contains(&&found[2]) {
                continue;
            }
            let refuse = |message: &str| {
                Error::new(
                    path,
                    Some(line),
                    format!("`{}`: {message}", found[1].trim()),
                )
            };
            let count = |suffix: &str| {
                suffix
                    .strip_prefix("-COUNT-")?
                    .parse()
                    .ok()
                    .filter(|count| *count > 0)
            };
            let kind = match found.get(3).map_or("", |suffix| suffix.as_str()) {
                _ if found.get(4).is_some() => return Err(refuse("modifiers are not understood")),
                "" => CheckKind::Count(1),
                "-NEXT" => CheckKind::Next,
                "-SAME" => CheckKind::Same,
                "-EMPTY" => CheckKind::Empty,
                "-NOT" => CheckKind::Not,
                "-DAG" => CheckKind::Dag,
                "-LABEL" => CheckKind::Label,
                suffix => CheckKind::Count(
                    count(suffix).ok_or_else(|| refuse("this directive is not understood"))?,
                ),
            };
            let pattern = SPACES.replace_all(found[5].trim(), " ").into_owned();
            if pattern.is_empty() != (kind == CheckKind::Empty) {
                return Err(refuse(
                    "every directive but -EMPTY needs a pattern, and that one takes none",
                ));
            }
            if matches!(kind, CheckKind::Next | CheckKind::Same | CheckKind::Empty)
                && checks.is_empty()
            {
                return Err(refuse("no earlier directive gives it a line"));
            }
            let check = Check {
                kind,
                line,
                directive: found[1].trim().to_owned(),
                pattern,
            };
            let regex = check.regex(&defined).map_err(|why| refuse(&why))?;
            for name in regex.capture_names().flatten() {
                defined.insert(name.to_owned(), String::new());
            }
            unused.retain(|prefix| *prefix != found[2]);
            checks.push(check);
        }
        match unused.first() {
            Some(prefix) => Err(Error::new(
                path,
                None,
                format!("FileCheck is run, but there is no `{prefix}:` line"),
            )),
            None => Ok(Checks(checks)),
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|check| check.line)
    }

    pub fn run(&self, printed: &str) -> Result<(), Box<Mismatch>> {
        let input = SPACES.replace_all(printed, " ");
        let mut matcher = Matcher {
            input: &input,
            variables: Variables::new(),
        };
        let mut start = 0;
        // A label is found first, and bounds the search of the directives before it.
        for block in self
            .0
            .split_inclusive(|check| check.kind == CheckKind::Label)
        {
            let end = match block.last().filter(|check| check.kind == CheckKind::Label) {
                Some(label) => matcher.require(label, start..input.len())?.end,
                None => input.len(),
            };
            matcher.block(block, start..end)?;
            start = end;
        }
        Ok(())
    }
}

impl Check {
    fn regex(&self, variables: &Variables) -> Result<Regex, String> {
        let (mut regex, mut end) = (String::new(), 0);
        let literal = |text: &str| match text.contains("{{") || text.contains("[[") {
            true => Err("a `{{` or `[[` is not closed".to_owned()),
            false => Ok(regex::escape(text)),
        };
        for hole in HOLE.captures_iter(&self.pattern) {
            let whole = hole.get(0).expect("it matched");
            regex += &literal(&self.pattern[end..whole.start()])?;
            end = whole.end();
            let Some(variable) = hole.get(2) else {
                regex += &format!("(?:{})", &hole[1]);
                continue;
            };
            let text = variable.as_str().trim_start_matches('$');
            if text.starts_with(['#', '@']) {
                return Err("numeric variables are not understood".into());
            }
            if let Some((name, pattern)) = text.split_once(':') {
                regex += &format!("(?P<{name}>{pattern})");
            } else if let Some(value) = variables.get(text) {
                regex += &regex::escape(value);
            } else {
                return Err(format!("no earlier line defines `{text}`"));
            }
        }
        regex += &literal(&self.pattern[end..])?;
        RegexBuilder::new(&regex)
            .multi_line(true)
            .build()
            .map_err(|error| error.to_string())
    }
}

struct Matcher<'a> {
    input: &'a str,
    variables: Variables,
}

impl Matcher<'_> {
    fn block(&mut self, checks: &[Check], range: Range<usize>) -> Result<(), Box<Mismatch>> {
        let (mut position, mut forbidden) = (range.start, Vec::new());
        for group in checks.chunk_by(|a, b| a.kind == CheckKind::Dag && b.kind == CheckKind::Dag) {
            let check = &group[0];
            let found = match check.kind {
                CheckKind::Not => {
                    forbidden.push(check);
                    continue;
                }
                CheckKind::Dag => self.in_any_order(group, position..range.end)?,
                CheckKind::Count(count) => {
                    let mut all = self.require(check, position..range.end)?;
                    for _ in 1..count.min(self.input.len() + 2) {
                        all.end = self.require(check, all.end..range.end)?.end;
                    }
                    all
                }
                _ => self.require(check, position..range.end)?,
            };
            let line_ends = self.input[position..found.start].matches('\n').count();
            match (check.kind, line_ends) {
                (CheckKind::Next | CheckKind::Empty, 0 | 2..) => {
                    return Err(self.failure(check, "is not on the next line", position));
                }
                (CheckKind::Same, 1..) => {
                    return Err(self.failure(check, "is not on the same line", position));
                }
                _ => {}
            }
            self.forbid(&std::mem::take(&mut forbidden), position..found.start)?;
            position = found.end;
        }
        self.forbid(&forbidden, position..range.end)
    }

    /// Matches a group of `-DAG` directives, and returns the span of their matches, which may not
    /// overlap.
    fn in_any_order(
        &mut self,
        checks: &[Check],
        range: Range<usize>,
    ) -> Result<Range<usize>, Box<Mismatch>> {
        let mut matches: Vec<Range<usize>> = Vec::new();
        for check in checks {
            let mut found = self.require(check, range.clone())?;
            while let Some(other) = matches
                .iter()
                .find(|other| other.start < found.end && found.start < other.end)
            {
                found = self.require(check, other.end..range.end)?;
            }
            matches.push(found);
        }
        Ok(matches
            .into_iter()
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or(range))
    }

    fn forbid(&mut self, checks: &[&Check], range: Range<usize>) -> Result<(), Box<Mismatch>> {
        for check in checks {
            if let Some(found) = self.find(check, range.clone())? {
                return Err(self.failure(check, "matches", found.start));
            }
        }
        Ok(())
    }

    fn require(
        &mut self,
        check: &Check,
        range: Range<usize>,
    ) -> Result<Range<usize>, Box<Mismatch>> {
        self.find(check, range.clone())?
            .ok_or_else(|| self.failure(check, "has no match", range.start))
    }

    fn find(
        &mut self,
        check: &Check,
        range: Range<usize>,
    ) -> Result<Option<Range<usize>>, Box<Mismatch>> {
        let text = &self.input[range.clone()];
        if check.kind == CheckKind::Empty {
            return Ok(text
                .find("\n\n")
                .map(|at| range.start + at + 1..range.start + at + 1));
        }
        let regex = check
            .regex(&self.variables)
            .map_err(|why| self.failure(check, &why, range.start))?;
        let Some(found) = regex.captures(text) else {
            return Ok(None);
        };
        for name in regex.capture_names().flatten() {
            self.variables.insert(
                name.to_owned(),
                found.name(name).map_or("", |it| it.as_str()).to_owned(),
            );
        }
        Ok(found
            .get(0)
            .map(|whole| range.start + whole.start()..range.start + whole.end()))
    }

    fn failure(&self, check: &Check, what: &str, at: usize) -> Box<Mismatch> {
        let line_start = self.input[..at].rfind('\n').map_or(0, |end| end + 1);
        let context: String = self.input[line_start..]
            .lines()
            .take(12)
            .map(|line| format!("\n  {line}"))
            .collect();
        let message = format!(
            "`{}` {what}. The output from there:{context}",
            check.directive
        );
        Box::new(Mismatch::new(&format!("line {}", check.line), message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(checks: &str) -> Result<Checks, Error> {
        Checks::parse(Path::new("a.test"), 1, &checks.replace("; ", "\n# "), &[])
    }

    #[test]
    fn each_directive_can_hold_and_can_fail() {
        let input = "Name:   A\nData: [ 1, 2, 2 ]\n\nName: B\nData: [ 3 ]\n";
        for (checks, passes) in [
            (
                "CHECK: Name: A; CHECK-NEXT: Data:    [ 1,; CHECK-SAME: 2 ]; CHECK-EMPTY:",
                true,
            ),
            ("CHECK: Name: B; CHECK: Name: A", false),
            ("CHECK: Name: A; CHECK-NEXT: Name: B", false),
            ("CHECK: Name: A; CHECK-SAME: Data", false),
            ("CHECK: Name: A; CHECK-EMPTY:", false),
            ("CHECK: Name: A; CHECK-NOT: 3; CHECK: Name: B", true),
            ("CHECK: Name: A; CHECK-NOT: 3", false),
            (
                "CHECK-LABEL: Name: A; CHECK: [ 3 ]; CHECK-LABEL: Name: B",
                false,
            ),
            ("CHECK-DAG: 2; CHECK-DAG: 1; CHECK-DAG: 2; CHECK: B", true),
            ("CHECK-DAG: 1; CHECK-DAG: 1", false),
            ("CHECK-COUNT-2: Data", true),
            ("CHECK-COUNT-3: Data", false),
            (
                "CHECK: 1, [[N:[0-9]]],; CHECK: [[N]] ]; CHECK: {{[A-Z]$}}",
                true,
            ),
            ("CHECK: [ [[N:[0-9]]],; CHECK: [[N]]", false),
            (
                "CHECK: Name; OTHER-CHECK: nothing; COM: CHECK: nothing",
                true,
            ),
        ] {
            assert_eq!(
                parse(checks).unwrap().run(input).is_ok(),
                passes,
                "{checks}"
            );
        }
    }

    #[test]
    fn what_is_not_understood_is_an_error() {
        for checks in [
            "",
            "CHECK:",
            "CHECK-NEXT: a",
            "CHECK: a; CHECK-NXT: b",
            "CHECK: [[#N]]",
            "CHECK: [[N]]",
            "CHECK: {{a",
        ] {
            assert!(parse(checks).is_err(), "{checks}");
        }
    }
}
