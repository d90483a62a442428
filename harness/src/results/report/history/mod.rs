//! `shaderproof report`: cases against nights and devices.

mod commands;
mod trend;

use super::html::{render, tone};
use crate::model::outcome::Status;
use crate::results::changes::{Changes, Suspect};
use crate::results::events::{Row, Run};
use crate::support::files;
use crate::support::text::{one_line, say};
use minijinja::context;
use minijinja::value::Serde;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use trend::{Trend, trend};

/// The lines that the page shows at a time.
const PAGE_SIZE: usize = 200;
/// How much of a failure's message the page's search covers.
const MAX_KEYWORD_COLUMNS: usize = 200;

/// Each mark, what it means, and the statuses that have it.
const MARKS: [(char, &str, &[Status]); 9] = [
    ('.', "pass", &[Status::Pass, Status::Warn]),
    ('F', "fail", &[Status::Fail, Status::ImprovedToFail]),
    ('C', "crash", &[Status::Crash]),
    ('T', "timeout", &[Status::Timeout]),
    ('M', "missing", &[Status::Missing]),
    ('~', "flake", &[Status::Flake, Status::KnownFlake]),
    ('k', "known failure", &[Status::ExpectedFail]),
    ('+', "unexpected pass", &[Status::ImprovedToPass]),
    ('-', "skip", &[Status::Skip, Status::ImprovedToSkip]),
];

#[derive(Serialize)]
struct Line {
    name: String,
    trend: Trend,
    /// One for each run, or a space where the run has no such case.
    marks: String,
    /// The case's builtins and its last failure, for the search.
    keywords: String,
    breaks: Vec<Break>,
    #[serde(skip)]
    remarks: Vec<String>,
}

/// The start of a failure that lasts.
#[derive(Serialize)]
struct Break {
    /// The first bad run, among all runs.
    column: usize,
    summary: String,
    details: Vec<String>,
    /// What each command is for, and the command.
    commands: Vec<(&'static str, String)>,
}

/// The device and the compiler. The runs with one such name are the nights of a series.
fn series_name(run: &Run) -> String {
    let device = run.header.device.name.split(" (").next();
    one_line(&format!(
        "{}, {}",
        device.unwrap_or_default(),
        run.header.compiler.name
    ))
}

fn night_title(run: &Run) -> String {
    one_line(&format!("{} ({})", run.name(), run.header.started))
}

/// Prints the cases that are not steady, and returns the page with all of them, for `folder`.
pub(crate) fn history(mut runs: Vec<Run>, folder: &Path) -> anyhow::Result<String> {
    runs.sort_by_cached_key(|run| (series_name(run), run.header.started.clone()));
    let rows: Vec<BTreeMap<_, _>> = runs
        .iter()
        .map(|run| run.rows().map(|row| (row.name, row)).collect())
        .collect();
    let series: Vec<_> = runs
        .chunk_by(|a, b| series_name(a) == series_name(b))
        .collect();
    let names: BTreeSet<_> = rows.iter().flat_map(BTreeMap::keys).collect();
    let mut lines = Vec::new();
    for name in names {
        let rows: Vec<_> = rows.iter().map(|it| it.get(name).copied()).collect();
        lines.push(line(name, &series, &rows));
    }
    lines.sort_by_key(|line| line.trend);
    print(&runs, &lines);
    page(&series, &lines, folder)
}

fn legend() -> String {
    MARKS
        .map(|(mark, meaning, _)| format!("{mark} {meaning}"))
        .join(", ")
}

fn print(runs: &[Run], lines: &[Line]) {
    for (run, column) in runs.iter().zip(1..) {
        say!("{column:3}  {}: {}", series_name(run), night_title(run));
    }
    say!("\n{}\n", legend());
    let unsteady = lines.partition_point(|line| line.trend != Trend::Steady);
    for line in &lines[..unsteady] {
        say!("{}  {}  {}", line.marks, line.name, line.remarks.join("; "));
    }
    say!(
        "{} of {} cases are steady.",
        lines.len() - unsteady,
        lines.len()
    );
}

fn page(series: &[&[Run]], lines: &[Line], folder: &Path) -> anyhow::Result<String> {
    let absolute =
        |path: &Path| std::path::absolute(Path::new(".").join(path)).map(|it| files::tidy(&it));
    let mut nights = Vec::new();
    for run in series.iter().copied().flatten() {
        let way = files::relative(&absolute(folder)?, &absolute(&run.folder)?);
        let report = way.join("report.html").display().to_string();
        nights.push(context! { name => run.name(), title => night_title(run), report });
    }
    let filter = |(position, lines): (usize, &[Line])| {
        let trend = lines[0].trend;
        let tone = match trend {
            Trend::Broke | Trend::Failing => "bad",
            Trend::Flaky | Trend::Changed => "odd",
            Trend::Steady => "good",
        };
        let is_on = trend != Trend::Steady || position == 0;
        context! { kind => trend.to_string(), count => lines.len(), tone, is_on }
    };
    let trends = lines.chunk_by(|a, b| a.trend == b.trend);
    let series = series
        .iter()
        .map(|runs| (series_name(&runs[0]), runs.len()));
    let values = context! {
        legend => legend(),
        marks => Serde(&MARKS.map(|(mark, meaning, statuses)| (mark, meaning, tone(statuses[0])))),
        page_size => PAGE_SIZE,
        series => Serde(&Vec::from_iter(series)),
        filters => Vec::from_iter(trends.enumerate().map(filter)),
        nights,
        lines => Serde(lines),
    };
    render(include_str!("../templates/history.html"), values)
}

/// `rows` has the case's row in each run of each series.
fn line(name: &str, series: &[&[Run]], rows: &[Option<Row>]) -> Line {
    let mut line = Line {
        name: one_line(name),
        trend: Trend::Steady,
        marks: rows.iter().map(|row| mark(*row)).collect(),
        keywords: keywords(rows),
        breaks: Vec::new(),
        remarks: Vec::new(),
    };
    let mut start = 0;
    for runs in series {
        let (trend, broke) = trend(&rows[start..][..runs.len()]);
        let place = match series.len() {
            1 => String::new(),
            _ => format!(" on {}", series_name(&runs[0])),
        };
        if let Some([good, bad]) = broke {
            let (column, good, bad) = (start + bad, &runs[good], &runs[bad]);
            let changes = Changes::between(good, bad, name);
            let summary = one_line(&format!("first bad{place}: {} [{changes}]", bad.name()));
            line.remarks.push(summary.clone());
            line.breaks.push(Break {
                column,
                summary,
                details: details(good, bad, &changes),
                commands: commands::for_break(good, bad, name, &changes),
            });
        } else if trend == Trend::Flaky {
            line.remarks.push(format!("flaky{place}"));
        }
        line.trend = line.trend.min(trend);
        start += runs.len();
    }
    line
}

fn mark(row: Option<Row>) -> char {
    let found = MARKS
        .iter()
        .find(|it| row.is_some_and(|row| it.2.contains(&row.status)));
    found.map_or(' ', |it| it.0)
}

fn keywords(rows: &[Option<Row>]) -> String {
    let latest_first = || rows.iter().rev().filter_map(|row| (*row)?.result);
    let mut words: Vec<_> = latest_first()
        .take(1)
        .flat_map(|it| it.builtins.clone())
        .collect();
    if let Some(failure) = latest_first().find(|it| it.outcome.kind.is_failure()) {
        let text = failure.outcome.to_string().replace('\n', " ");
        words.push(console::truncate_str(&text, MAX_KEYWORD_COLUMNS, "").into_owned());
    }
    one_line(&words.join(" "))
}

/// A sentence on each thing that changed, as far as the logs have its values.
fn details(good: &Run, bad: &Run, changes: &Changes) -> Vec<String> {
    let mut details = vec![format!("The last good run is {}.", night_title(good))];
    let driver = |run: &Run| {
        let (device, build) = (&run.header.device, run.header.driver_build());
        let build = build.map(|it| format!(", build {it}")).unwrap_or_default();
        format!("{} ({}{build})", device.driver_version, device.driver_info)
    };
    if changes.suspects.contains(&Suspect::Driver) {
        details.push(format!(
            "The driver went from {} to {}.",
            driver(good),
            driver(bad)
        ));
    }
    if changes.suspects.contains(&Suspect::Compiler) {
        let [old, new] = [good, bad].map(|run| &run.header.compiler);
        details.push(format!("The compiler went from {old} to {new}."));
    }
    details.extend(changes.variables.iter().map(|it| format!("{it}.")));
    details.iter().map(|it| one_line(it)).collect()
}
