//! `shaderproof audit`.

use crate::model::exit::{CouldNotTest, Exit};
use crate::model::outcome::Kind;
use crate::run::options::{CompilerOptions, GuardOptions, Selection};
use crate::support::jobs::{default_jobs, in_parallel_with_bar};
use crate::support::output;
use crate::support::text::{counted, csv_name, one_line, plain, say};
use crate::tools::audit::{Auditor, Soundness};
use anyhow::ensure;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
pub(super) struct Arguments {
    /// Write audit.csv here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Cases in flight at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    guard: GuardOptions,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    compiler: CompilerOptions,
}

struct Row<'a> {
    name: &'a str,
    soundness: Soundness,
    cause: String,
    /// Whether nothing is known against the case: it is sound, or it is not for the reference.
    is_clear: bool,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let found = arguments.selection.find()?;
    super::print_unreadable(&found);
    let settings = arguments.guard.settings()?;
    let auditor = Auditor::new(settings.validation, settings.timeout);
    let compiler = arguments.compiler.compiler(settings.timeout);
    let cases: Vec<_> = found.cases.values().map(Box::as_ref).collect();
    let jobs = arguments.jobs.map_or_else(default_jobs, usize::from);
    let mut rows = in_parallel_with_bar("cases", &cases, jobs, |&case| {
        let audit = auditor.audit(case, &compiler);
        Row {
            name: case.name(),
            is_clear: audit.soundness == Soundness::Sound
                || audit.attempt.outcome.kind == Kind::Skip,
            soundness: audit.soundness,
            cause: audit.cause,
        }
    })?;
    rows.extend(found.unreadable.iter().map(|(name, error)| Row {
        name,
        soundness: Soundness::Unsupported,
        cause: error.to_string(),
        is_clear: false,
    }));
    print(&rows);
    if let Some(folder) = &arguments.out {
        output::write(&folder.join("audit.csv"), csv(&rows)?)?;
    }
    if !found.unreadable.is_empty() {
        return Ok(Exit::Usage);
    }
    if !rows.iter().all(|row| row.is_clear) {
        return Ok(Exit::Regression);
    }
    ensure!(
        rows.iter().any(|row| row.soundness == Soundness::Sound),
        CouldNotTest("no case could be audited".into())
    );
    Ok(Exit::AsExpected)
}

fn print(rows: &[Row]) {
    let mut counts = BTreeMap::new();
    for row in rows {
        *counts.entry(row.soundness).or_insert(0) += 1;
        if !row.cause.is_empty() {
            let cause = plain(&row.cause).replace('\n', "\n    ");
            say!("{}: {}\n    {cause}", row.soundness, one_line(row.name));
        }
    }
    let counts: Vec<_> = counts
        .iter()
        .map(|(verdict, count)| format!("{count} {verdict}"))
        .collect();
    say!("{}: {}", counted(rows.len(), "case"), counts.join(", "));
}

fn csv(rows: &[Row]) -> anyhow::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["name", "verdict", "cause"])?;
    for row in rows {
        let cause: Vec<_> = row.cause.lines().map(str::trim).collect();
        csv.write_record([
            csv_name(row.name),
            row.soundness.to_string(),
            csv_name(&cause.join(" | ")),
        ])?;
    }
    Ok(csv.into_inner()?)
}
