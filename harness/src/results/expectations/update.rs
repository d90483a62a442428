//! Brings an expectations file up to date with a run.

use super::file::{Condition, Entry, Expect, File, Version, matches};
use crate::model::outcome::{Kind, Status};
use crate::results::events::{CaseResult, Run};
use std::collections::{BTreeMap, BTreeSet};

/// Drops what the run contradicts, and names that no case has. `names` are all the cases that are
/// known to exist, where that is known. Returns a line for each change.
pub(crate) fn drop_stale(
    file: &mut File,
    run: &Run,
    names: Option<&BTreeSet<String>>,
) -> Vec<String> {
    let mut changes = Vec::new();
    for entry in &mut file.expectations {
        let applies = entry
            .when
            .holds(&run.header.device, &run.header.compiler.name);
        let contradicts = |result: &&CaseResult| {
            let is_settled = result.outcome.kind != Kind::Skip && !result.status.is_flake();
            applies
                && is_settled
                && matches!(entry.expect, Expect::Failure(kind) if kind != result.outcome.kind)
        };
        let mut kept = Vec::new();
        for pattern in &entry.cases {
            let existing = run.header.cases.keys().chain(names.into_iter().flatten());
            let covered: BTreeSet<_> = existing.filter(|name| matches(pattern, name)).collect();
            let stale: Vec<_> = covered
                .iter()
                .filter_map(|name| run.results.get(*name))
                .filter(contradicts)
                .collect();
            // LLVM's tests lie outside the suites, and keep their extension in their names.
            let is_lit = [".test", ".yaml"]
                .iter()
                .any(|extension| pattern.ends_with(extension));
            if covered.is_empty() && names.is_some() && !is_lit {
                changes.push(format!("dropped {pattern}: there is no such case"));
            } else if stale.is_empty() {
                kept.push(pattern.clone());
            } else {
                for result in &stale {
                    let (name, kind) = (&result.name, result.outcome.kind.name());
                    changes.push(format!("dropped {name}: {kind}, not {}", entry.expect));
                }
                // The pattern gives way to the names for which the entry still holds.
                for name in covered {
                    if stale.iter().all(|result| result.name != *name) {
                        kept.push(name.clone());
                    }
                }
            }
        }
        entry.cases = kept;
    }
    file.expectations.retain(|entry| !entry.cases.is_empty());
    changes
}

/// Entries for the failures and flakes that neither the run nor `file` expects. Their reasons are
/// empty.
pub(crate) fn new_entries(file: &File, run: &Run) -> Vec<Entry> {
    let (device, compiler) = (&run.header.device, &run.header.compiler.name);
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for result in run.results.values() {
        let expect = match result.status {
            Status::Flake => Expect::Flake,
            status if status.is_surprise() && result.outcome.kind.is_tested_failure() => {
                Expect::Failure(result.outcome.kind)
            }
            _ => continue,
        };
        let covers = |entry: &Entry| {
            entry.expect == expect
                && entry.covers(&result.name)
                && entry.when.holds(device, compiler)
        };
        if !file.expectations.iter().any(covers) {
            groups.entry(expect).or_default().push(result.name.clone());
        }
    }
    let major: Option<u32> = device
        .driver_version
        .split('.')
        .next()
        .and_then(|major| major.parse().ok());
    let version = |step: u32| Version::try_from(major?.checked_add(step)?.to_string()).ok();
    let entry = |(expect, cases)| {
        let compiler = Condition {
            compiler: Some(compiler.clone()),
            ..Condition::default()
        };
        let when = match expect {
            Expect::Failure(kind) if kind.is_compilers() => compiler,
            _ => Condition {
                driver: Some(device.driver.clone()),
                from: version(0),
                below: version(1),
                ..compiler
            },
        };
        Entry {
            reason: String::new(),
            when,
            expect,
            cases,
        }
    };
    groups.into_iter().map(entry).collect()
}
