//! A run's cases, grouped by cause. Thirty red cases are often a handful of problems.
//!
//! Failures have one cause if their [signatures](crate::model::outcome::Outcome::signature) are
//! equal, and skips and known failures if their reasons are.

use super::events::{Event, Row, Run, Since, Triage};
use crate::model::outcome::{Kind, Status, first_error, without_places};
use crate::support::files;
use crate::support::text::{counted, one_line};
use std::collections::BTreeMap;

const MAX_HEADLINE_COLUMNS: usize = 200;

pub(crate) struct Group<'a> {
    pub status: Status,
    /// There is at least one. Those that are new to the group come first.
    pub rows: Vec<Row<'a>>,
    pub age: Age,
    pub triage: Option<&'a Triage>,
}

/// How a problem stands to the [earlier run](Since).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Age {
    New,
    /// It was there, and has this many more cases.
    Spread(usize),
    Old,
    /// There is no earlier run, or the group is no problem.
    Unknown,
}

impl Age {
    pub fn label(self) -> String {
        match self {
            Age::New => "new".into(),
            Age::Spread(count) => counted(count, "new case"),
            Age::Old | Age::Unknown => String::new(),
        }
    }
}

/// The problems first, with the new ones before the old, and then the other groups by status.
pub(crate) fn groups(run: &Run) -> Vec<Group<'_>> {
    let mut by_cause = BTreeMap::<_, Vec<_>>::new();
    for row in run.rows() {
        by_cause
            .entry((row.status, cause(row)))
            .or_default()
            .push(row);
    }
    let mut groups = Vec::new();
    for ((status, cause), mut rows) in by_cause {
        let mut age = Age::Unknown;
        if let Some(since) = run.since.as_ref().filter(|_| status.is_surprise()) {
            let is_old = |row: &Row| since.causes.get(row.name) == Some(&cause);
            rows.sort_by_key(is_old);
            age = match rows.iter().filter(|row| !is_old(row)).count() {
                0 => Age::Old,
                new if new < rows.len() => Age::Spread(new),
                _ => Age::New,
            };
        }
        let triage = rows.iter().find_map(|row| run.triages.get(row.name));
        groups.push(Group {
            status,
            rows,
            age,
            triage,
        });
    }
    groups.sort_by_key(|it| {
        (
            it.age,
            it.status,
            std::cmp::Reverse(it.rows.len()),
            it.rows[0].name,
        )
    });
    groups
}

/// A hash that is equal for the rows that belong together, if they have one status.
fn cause(row: Row) -> String {
    let Some(result) = row.result else {
        return String::new();
    };
    let (outcome, note) = (&result.outcome, result.note.clone().unwrap_or_default());
    let text = match (row.status, outcome.kind) {
        // A wedged case is missing for the same reason as those that have no result.
        (Status::Pass, _) | (_, Kind::Wedged) => return String::new(),
        (Status::Skip | Status::Missing, _) | (_, Kind::Unreadable) => outcome.message.clone(),
        (Status::ExpectedFail | Status::KnownFlake, _) => note,
        (_, Kind::Pass | Kind::Skip) => note + &without_places(first_error(&outcome.message)),
        (_, Kind::Undefined | Kind::BadCheck | Kind::CompilerCrash) => {
            without_places(first_error(&outcome.message))
        }
        _ => outcome.signature(),
    };
    files::hash([outcome.kind.name(), &text])
}

impl Group<'_> {
    /// The cause, in one line.
    pub fn headline(&self) -> String {
        let Some(result) = self.rows[0].result else {
            return "it was not run".into();
        };
        let (kind, message) = (result.outcome.kind, &result.outcome.message);
        let note = result.note.as_deref().unwrap_or_default();
        let first_lines = |count| Vec::from_iter(message.lines().take(count).map(str::trim));
        let text = match (self.status, kind) {
            (Status::Pass, _) => String::new(),
            (Status::Skip, _) => message.clone(),
            (Status::ExpectedFail | Status::KnownFlake, _) => format!("{}: {note}", kind.name()),
            (_, Kind::Pass | Kind::Skip) if !note.is_empty() => note.to_owned(),
            (_, Kind::Pass | Kind::Skip) => first_lines(1).concat(),
            // The second line has the first value that differs.
            (_, Kind::Mismatch) => format!("{}: {}", kind.name(), first_lines(2).join("; ")),
            _ => format!("{}: {}", kind.name(), first_error(message).trim()),
        };
        console::truncate_str(&one_line(&text), MAX_HEADLINE_COLUMNS, "…").into_owned()
    }

    /// Such as `pixel/depth and 3 more`.
    pub fn extent(&self) -> String {
        match (one_line(self.rows[0].name), self.rows.len() - 1) {
            (name, 0) => name,
            (name, more) => format!("{name} and {more} more"),
        }
    }
}

/// Such as `3 distinct problems, 1 new since 2030-01-02`, or `None` if there is no problem. A
/// worker's death is a problem too.
pub(crate) fn count_of_problems(run: &Run, groups: &[Group]) -> Option<String> {
    let problems = groups.iter().filter(|it| it.status.is_surprise()).count();
    let deaths = run.deaths().filter(|death| !death.excused).count();
    let mut text = counted(problems + deaths, "distinct problem");
    if let Some(since) = &run.since {
        let new = groups.iter().filter(|it| it.age == Age::New).count() + deaths;
        text += &format!(", {new} new since {}", one_line(&since.run));
        let spread = groups
            .iter()
            .filter(|it| matches!(it.age, Age::Spread(_)))
            .count();
        if spread > 0 {
            text += &format!(" and {spread} in new cases");
        }
    }
    (problems + deaths > 0).then_some(text)
}

/// What a later run needs to tell its new problems from those of `earlier`.
pub(crate) fn since(earlier: &Run) -> Event {
    let surprises = earlier.rows().filter(|row| row.status.is_surprise());
    Event::Since(Since {
        run: earlier.name(),
        causes: surprises
            .map(|row| (row.name.to_owned(), cause(row)))
            .collect(),
    })
}

/// The verdicts of `earlier` that `run` lacks, on cases that still fail as they did.
pub(crate) fn lasting_triages(earlier: &Run, run: &Run) -> Vec<Event> {
    let lasts = |triage: &&Triage| {
        let [before, now] = [earlier, run].map(|it| it.results.get(&triage.case));
        let is_same = before.zip(now).is_some_and(|(before, now)| {
            before.modules == now.modules
                && cause(earlier.row(&now.name)) == cause(run.row(&now.name))
        });
        let has_same_files =
            earlier.header.cases.get(&triage.case) == run.header.cases.get(&triage.case);
        is_same && has_same_files && !run.triages.contains_key(&triage.case)
    };
    let lasting = earlier.triages.values().filter(lasts);
    lasting.cloned().map(Event::Triage).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::events::testing::run_of;

    fn run_with(results: &[(Kind, &str)]) -> Run {
        let mut run = run_of(&Vec::from_iter(
            results.iter().map(|it| (it.0.status(), it.0)),
        ));
        for (result, (_, message)) in run.results.values_mut().zip(results) {
            result.outcome.message = (*message).to_owned();
        }
        run
    }

    #[test]
    fn two_results_are_one_group_only_if_their_causes_are_alike() {
        use Kind::*;
        for (first, second, count) in [
            ((Mismatch, "a[0]: 1"), (Mismatch, "a[0]: 1"), 1),
            ((Mismatch, "a[0]: 1"), (Mismatch, "a[0]: 2"), 2),
            (
                (CompileError, "a.hlsl:1: error: no `f`"),
                (CompileError, "b.hlsl:9: error: no `f`"),
                1,
            ),
            (
                (CompileError, "error: no `f`"),
                (CompileError, "error: no `g`"),
                2,
            ),
            (
                (Crash, "signal: 11 (SIGSEGV)"),
                (Crash, "signal: 6 (SIGABRT)"),
                2,
            ),
            (
                (Undefined, "a race at a/b:1"),
                (Undefined, "a race at c/d:2"),
                1,
            ),
            ((Undefined, "a race"), (Undefined, "out of bounds"), 2),
            ((Timeout, ""), (CompilerTimeout, ""), 2),
            ((Skip, "no mesh"), (Skip, "no mesh"), 1),
            ((Skip, "no mesh"), (Skip, "no rays"), 2),
        ] {
            assert_eq!(
                groups(&run_with(&[first, second])).len(),
                count,
                "{first:?} {second:?}"
            );
        }
    }

    #[test]
    fn a_problem_is_new_in_the_cases_that_did_not_fail_in_that_way() {
        let (pass, one, other) = (
            (Kind::Pass, ""),
            (Kind::Mismatch, "1"),
            (Kind::Mismatch, "2"),
        );
        for (before, age) in [
            ([pass, pass], Age::New),
            ([other, other], Age::New),
            ([one, pass], Age::Spread(1)),
            ([one, one], Age::Old),
        ] {
            let mut run = run_with(&[one, one]);
            assert_eq!(groups(&run)[0].age, Age::Unknown);
            run.apply(since(&run_with(&before)));
            assert_eq!(groups(&run)[0].age, age, "{before:?}");
        }
    }
}
