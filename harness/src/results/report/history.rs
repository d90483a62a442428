//! `shaderproof report`: cases against nights and devices.

use super::html::{render, tone};
use crate::model::outcome::{Kind, Status};
use crate::results::events::{Row, Run};
use crate::support::text::{one_line, say};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const LEGEND: &str = ". pass, F fail, C crash, T timeout, M missing, ~ flake, k known failure, \
    + unexpected pass, - skip";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Trend {
    Broke,
    Flaky,
    Failing,
    Changed,
    Steady,
}

#[derive(Serialize)]
struct Line {
    name: String,
    trend: Trend,
    remark: String,
    /// A square for each run, where the run has the case.
    cells: Vec<Option<Square>>,
}

#[derive(Serialize)]
struct Square {
    mark: char,
    tone: &'static str,
    title: String,
    first_bad: bool,
}

/// The device and the compiler. The runs with one such name are the nights of a series.
fn series_name(run: &Run) -> String {
    one_line(&format!(
        "{}, {}",
        run.header
            .device
            .name
            .split(" (")
            .next()
            .unwrap_or_default(),
        run.header.compiler.name
    ))
}

fn night_name(run: &Run) -> String {
    let folder = run.folder.file_name().unwrap_or_default().to_string_lossy();
    one_line(&format!(
        "{folder} ({}, driver {})",
        run.header.started, run.header.device.driver_version
    ))
}

/// Prints the cases that are not steady, and returns the page with all of them.
pub(crate) fn history(mut runs: Vec<Run>) -> anyhow::Result<String> {
    runs.sort_by_cached_key(|run| (series_name(run), run.header.started.clone()));
    let rows: Vec<BTreeMap<_, _>> = runs
        .iter()
        .map(|run| run.rows().map(|row| (row.name, row)).collect())
        .collect();
    let series: Vec<_> = runs
        .chunk_by(|a, b| series_name(a) == series_name(b))
        .collect();
    let names: BTreeSet<_> = rows.iter().flat_map(BTreeMap::keys).collect();
    let mut lines: Vec<_> = names
        .iter()
        .map(|name| line(name, &series, rows.iter().map(|it| it.get(**name).copied())))
        .collect();
    lines.sort_by_key(|line| line.trend);

    for (run, column) in runs.iter().zip(1..) {
        say!("{column:3}  {}: {}", series_name(run), night_name(run));
    }
    say!("\n{LEGEND}\n");
    for line in lines.iter().filter(|line| line.trend != Trend::Steady) {
        let marks: String = line
            .cells
            .iter()
            .map(|cell| cell.as_ref().map_or(' ', |cell| cell.mark))
            .collect();
        say!("{marks}  {}  {}", line.name, line.remark);
    }
    let trends: Vec<_> = lines
        .chunk_by(|a, b| a.trend == b.trend)
        .map(|lines| (lines[0].trend, lines.len()))
        .collect();
    say!(
        "{} of {} cases are steady.",
        lines
            .iter()
            .filter(|line| line.trend == Trend::Steady)
            .count(),
        lines.len()
    );

    let series: Vec<_> = series
        .iter()
        .map(|runs| (series_name(&runs[0]), runs.len()))
        .collect();
    let values = minijinja::context! {
        legend => LEGEND,
        series => minijinja::value::Serde(&series),
        nights => runs.iter().map(night_name).collect::<Vec<_>>(),
        trends => minijinja::value::Serde(&trends),
        lines => minijinja::value::Serde(&lines),
    };
    render(include_str!("templates/history.html"), values)
}

fn line<'a>(
    name: &str,
    series: &[&[Run]],
    mut rows: impl Iterator<Item = Option<Row<'a>>>,
) -> Line {
    let mut line = Line {
        name: one_line(name),
        trend: Trend::Steady,
        remark: String::new(),
        cells: Vec::new(),
    };
    let mut remarks = Vec::new();
    for runs in series {
        let rows: Vec<_> = rows.by_ref().take(runs.len()).collect();
        let (trend, first_bad) = trend(&rows);
        let place = if series.len() > 1 {
            format!(" on {}", series_name(&runs[0]))
        } else {
            String::new()
        };
        match (trend, first_bad) {
            (_, Some(first)) => {
                remarks.push(format!("first bad{place}: {}", night_name(&runs[first])))
            }
            (Trend::Flaky, _) => remarks.push(format!("flaky{place}")),
            _ => {}
        }
        line.trend = line.trend.min(trend);
        for (night, row) in rows.iter().enumerate() {
            let is_first_bad = first_bad == Some(night);
            line.cells.push(row.map(|row| square(row, is_first_bad)));
        }
    }
    Line {
        remark: remarks.join("; "),
        ..line
    }
}

/// The trend over one device's nights, with the first night of a failure that lasts.
fn trend(rows: &[Option<Row>]) -> (Trend, Option<usize>) {
    // Each night on which the case ran, and whether it passed.
    let mut verdicts = Vec::new();
    for (night, row) in rows.iter().enumerate() {
        if let Some(row) = row
            && row.status != Status::Missing
            && let Some(result) = row.result
            && result.outcome.kind != Kind::Skip
        {
            verdicts.push((night, result.outcome.kind == Kind::Pass));
        }
    }
    // The first night of each stretch with one verdict.
    let streaks: Vec<_> = verdicts
        .chunk_by(|a, b| a.1 == b.1)
        .map(|streak| streak[0])
        .collect();
    let statuses: BTreeSet<_> = rows.iter().flatten().map(|row| row.status).collect();
    // One bad spell that was fixed is not flakiness.
    let bad_spells = streaks.iter().filter(|(_, passed)| !passed).count();
    match streaks[..] {
        _ if bad_spells > 1 || statuses.iter().any(|status| status.is_flake()) => {
            (Trend::Flaky, None)
        }
        [.., _, (first, false)] => (Trend::Broke, Some(first)),
        [(_, false)] => (Trend::Failing, None),
        _ if statuses.len() > 1 || statuses.iter().any(|status| status.is_surprise()) => {
            (Trend::Changed, None)
        }
        _ => (Trend::Steady, None),
    }
}

fn square(row: Row, first_bad: bool) -> Square {
    let mark = match row.status {
        Status::Pass | Status::Warn => '.',
        Status::Fail | Status::ImprovedToFail => 'F',
        Status::Crash => 'C',
        Status::Timeout => 'T',
        Status::Missing => 'M',
        Status::Flake | Status::KnownFlake => '~',
        Status::ExpectedFail => 'k',
        Status::ImprovedToPass => '+',
        Status::Skip | Status::ImprovedToSkip => '-',
    };
    let title = match row.result.map(|result| result.outcome.kind) {
        Some(kind) if kind.is_failure() => format!("{}: {}", row.status, kind.name()),
        _ => row.status.to_string(),
    };
    Square {
        mark,
        tone: tone(row.status),
        title,
        first_bad,
    }
}
