//! `shaderproof diff`: what changed between two runs, and what changed with it.

use super::describe_device;
use crate::judge::golden;
use crate::model::exit::Exit;
use crate::model::file_names::ACTUAL;
use crate::model::outcome::{Kind, Status};
use crate::results::changes::Changes;
use crate::results::conclusion::too_many_flakes;
use crate::results::events::{Row, Run};
use crate::support::text::{one_line, say};
use std::collections::{BTreeMap, BTreeSet};

const MAX_MESSAGE_LINES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
enum Transition {
    Regressions,
    Missing,
    #[strum(to_string = "New known failures")]
    KnownFailures,
    Flakes,
    #[strum(to_string = "New warnings")]
    Warnings,
    #[strum(to_string = "Mismatches with other values")]
    Values,
    Fixes,
    #[strum(to_string = "New skips")]
    Skips,
    #[strum(to_string = "Newly passing")]
    Passes,
    #[strum(to_string = "Removed cases")]
    Removed,
}

/// How a case changed. This compares outcomes and not statuses, so that a change of baseline
/// between the runs hides nothing.
fn change(old: Option<Row>, new: Option<Row>) -> Option<Transition> {
    let Some(new) = new else {
        return Some(Transition::Removed);
    };
    let kind = |row: Row| row.result.map(|result| result.outcome.kind);
    let before = old
        .filter(|row| !row.status.is_flake() && row.status != Status::Missing)
        .and_then(kind);
    match (before, kind(new)) {
        _ if new.status == Status::Missing => Some(Transition::Missing),
        _ if new.status.is_flake() => Some(Transition::Flakes),
        _ if new.status == Status::Warn && old.is_some_and(|it| it.status == Status::Pass) => {
            Some(Transition::Warnings)
        }
        (before, now) if before == now => None,
        // A case that lacked its golden was failing already.
        (Some(Kind::BadCheck), Some(Kind::Mismatch)) => None,
        (_, Some(Kind::Skip)) => Some(Transition::Skips),
        (Some(before), Some(Kind::Pass)) if before.is_failure() => Some(Transition::Fixes),
        (_, Some(Kind::Pass)) => Some(Transition::Passes),
        (None | Some(Kind::Skip), _) if new.status == Status::ExpectedFail => {
            Some(Transition::KnownFailures)
        }
        _ => Some(Transition::Regressions),
    }
}

pub(crate) fn diff(old: &Run, new: &Run) -> Exit {
    let sides = |describe: fn(&Run) -> String| (describe(old), describe(new));
    let facts = [
        (
            "Device",
            sides(|run| {
                let device = &run.header.device;
                format!("{} ({})", describe_device(device), device.driver_info)
            }),
        ),
        ("Compiler", sides(|run| run.header.compiler.to_string())),
        ("Suite", sides(|run| run.header.suite_hash.clone())),
        (
            "Validation",
            sides(|run| {
                format!(
                    "layer {}, spirv-val {}",
                    run.header.validation_layer, run.header.spirv_val
                )
            }),
        ),
    ];
    for (name, (before, after)) in &facts {
        if before == after && *name == "Device" && old.header.has_other_build(&new.header) {
            say!("{name} has the same version: {}", one_line(after));
        } else if before == after {
            say!("{name} unchanged: {}", one_line(after));
        } else {
            say!(
                "{name} changed: {} -> {}",
                one_line(before),
                one_line(after)
            );
        }
    }
    if let (Some(before), Some(after)) = (old.header.driver_build(), new.header.driver_build())
        && before != after
    {
        say!(
            "Driver build changed: {} -> {}",
            one_line(before),
            one_line(after)
        );
    }
    for variable in old.header.changed_variables(&new.header) {
        say!("Environment changed: {}", one_line(&variable.to_string()));
    }

    let [old_rows, new_rows] = [old, new].map(|run| {
        run.rows()
            .map(|row| (row.name, row))
            .collect::<BTreeMap<_, _>>()
    });
    let mut changes = BTreeMap::<_, Vec<_>>::new();
    for name in old_rows
        .keys()
        .chain(new_rows.keys())
        .collect::<BTreeSet<_>>()
    {
        let (before, after) = (old_rows.get(name).copied(), new_rows.get(name).copied());
        let values = before.zip(after).map(|rows| values(old, new, rows));
        let values = values.unwrap_or_default();
        let change = match change(before, after) {
            Some(change) => change,
            None if !values.is_empty() => Transition::Values,
            None => continue,
        };
        let causes = before
            .zip(after)
            .map(|_| format!(" [{}]", Changes::between(old, new, name)))
            .unwrap_or_default();
        let heading = format!(
            "{name}: {} -> {}{causes}",
            describe(before),
            describe(after)
        );
        changes.entry(change).or_default().push((heading, values));
    }
    for (change, cases) in &changes {
        say!("\n{change} ({}):", cases.len());
        for (heading, values) in cases {
            say!("  {}", one_line(heading));
            for line in values {
                say!("      {}", one_line(line));
            }
        }
    }
    if changes.is_empty() {
        say!("\nNo case changed its result.");
    }
    let died = |run: &Run| run.deaths().any(|death| !death.excused);
    let new_death =
        (died(new) && !died(old)).then(|| "A worker died, and no case reproduced it".into());
    let troubles: Vec<String> = new_death.into_iter().chain(too_many_flakes(new)).collect();
    for trouble in &troubles {
        say!("{trouble}.");
    }
    if changes.keys().any(|change| *change <= Transition::Missing) || !troubles.is_empty() {
        Exit::Regression
    } else if let Some(why) = &new.stopped {
        say!("The later run did not finish: {}.", one_line(why));
        Exit::CouldNotTest
    } else {
        Exit::AsExpected
    }
}

/// The lines that show how a case's values differ between the runs. A run that passed keeps no
/// values, so there the other run's mismatch with the expected ones stands for the difference.
fn values(old: &Run, new: &Run, (before, after): (Row, Row)) -> Vec<String> {
    let mismatch = |row: Row| {
        let outcome = &row.result?.outcome;
        matches!(outcome.kind, Kind::Mismatch | Kind::BadCheck).then(|| outcome.message.clone())
    };
    let labelled = |label: &str, message: &str| -> Vec<String> {
        let lines = message.lines().take(MAX_MESSAGE_LINES);
        lines.map(|line| format!("{label}: {line}")).collect()
    };
    let folders = [old.artefacts(before.name), new.artefacts(after.name)];
    let mut lines = match (mismatch(before), mismatch(after)) {
        (None, None) => Vec::new(),
        (Some(message), None) => labelled("old", &message),
        (None, Some(message)) => labelled("new", &message),
        (Some(was), Some(is)) => match golden::changed_values(&folders[0], &folders[1]) {
            Some(lines) => lines,
            None if was == is => Vec::new(),
            None => [labelled("old", &was), labelled("new", &is)].concat(),
        },
    };
    for (label, folder) in ["old", "new"].iter().zip(folders) {
        let actual = folder.join(ACTUAL);
        if !lines.is_empty() && actual.exists() {
            lines.push(format!("{label} readback: {}", actual.display()));
        }
    }
    lines
}

fn describe(row: Option<Row>) -> String {
    let Some(row) = row else {
        return "absent".into();
    };
    match row.result.map(|result| &result.outcome) {
        Some(outcome) if outcome.kind == Kind::Skip => {
            format!("{} ({})", row.status, outcome.message)
        }
        Some(outcome) if outcome.kind.is_failure() => {
            format!("{} ({})", row.status, outcome.kind.name())
        }
        _ => row.status.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::events::testing::run_of;

    #[test]
    fn a_new_baseline_hides_no_regression() {
        let (pass, skip) = ((Status::Pass, Kind::Pass), (Status::Skip, Kind::Skip));
        let known = (Status::ExpectedFail, Kind::Mismatch);
        let fail = (Status::Fail, Kind::Mismatch);
        for (old, new, transition) in [
            (pass, fail, Some(Transition::Regressions)),
            (pass, known, Some(Transition::Regressions)),
            (
                known,
                (Status::ExpectedFail, Kind::Crash),
                Some(Transition::Regressions),
            ),
            (skip, known, Some(Transition::KnownFailures)),
            (fail, known, None),
            (
                known,
                (Status::ImprovedToPass, Kind::Pass),
                Some(Transition::Fixes),
            ),
            (pass, skip, Some(Transition::Skips)),
            (pass, (Status::Warn, Kind::Pass), Some(Transition::Warnings)),
            (pass, (Status::Flake, Kind::Crash), Some(Transition::Flakes)),
            (
                pass,
                (Status::Missing, Kind::Wedged),
                Some(Transition::Missing),
            ),
        ] {
            let run = run_of(&[old, new]);
            let found = change(Some(run.row("0")), Some(run.row("1")));
            assert_eq!(found, transition, "{old:?} -> {new:?}");
        }
    }
}
