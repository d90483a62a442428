//! The two matrices in the terminal, as CSV and as a page.

use super::matrix::{CellCoverage, DeviceCoverage, FILE_NAME, Matrix, Merged, State};
use crate::results::report::html;
use crate::support::output;
use crate::support::text::{csv_name, one_line, say};
use console::style;
use hlslc::builtins::Stage;
use minijinja::context;
use serde::Serialize;
use std::path::Path;

const STATES: [State; 5] = [
    State::Proven,
    State::Exercised,
    State::Failing,
    State::Unsupported,
    State::Untested,
];
const LEGEND: &str = "P proven, 1 proven with its one possible value, R proven on the reference \
    alone, e exercised, F failing, = unobservable, - unsupported, ? untested";
const STAGE_HEADINGS: &str = "  vs  hs  ds  gs  ps  cs  as  ms  rg  is  ah  ch  mi  ca";

fn mark(merged: &Merged) -> &'static str {
    let cell = merged.best;
    let is_on_a_driver = |(device, cell): &(&DeviceCoverage, &CellCoverage)| {
        !device.is_reference && cell.state <= State::Failing
    };
    if merged.is_proven_on_reference() && !merged.by_device.iter().any(is_on_a_driver) {
        return "R";
    }
    match cell.state {
        State::Proven if cell.has_one_value => "1",
        State::Proven => "P",
        State::Exercised => "e",
        State::Unobservable => "=",
        State::Failing => "F",
        State::Unsupported => "-",
        State::Untested => "?",
    }
}

/// Each builtin and direction, or each mode, with its cell for each stage.
fn rows<'a>(
    cells: &'a [Merged<'a>],
) -> impl Iterator<Item = (String, Vec<Option<&'a Merged<'a>>>)> {
    let heading = |cell: &Merged| {
        one_line(format!("{} {}", cell.best.subject, cell.best.direction).trim_end())
    };
    cells
        .chunk_by(move |a, b| heading(a) == heading(b))
        .map(move |row| {
            (
                heading(&row[0]),
                Stage::all()
                    .map(|stage| row.iter().find(|cell| cell.best.stage == stage.name()))
                    .collect(),
            )
        })
}

fn tally(matrix: &Matrix) -> String {
    let cells = matrix.merged();
    let (mut noun, mut states) = ("cells", STATES.to_vec());
    if cells.iter().any(|cell| cell.best.is_mode()) {
        noun = "modes";
        states.insert(1, State::Unobservable);
    }
    let count = |state| format!("{} {state}", matrix.count(state));
    let counts: Vec<_> = states.into_iter().map(count).collect();
    let tally = format!("{} {noun}: {}", cells.len(), counts.join(", "));
    let on_reference = cells
        .iter()
        .filter(|it| it.is_proven_on_reference())
        .count();
    match matrix.devices.iter().filter(|it| it.is_reference).count() {
        0 => tally,
        all if all == matrix.devices.len() => {
            format!("{tally}, on the reference and not on a driver")
        }
        _ => format!("{tally}, on drivers; {on_reference} proven on the reference"),
    }
}

/// The builtins, and the modes if a case has claimed any.
fn shown(matrix: &Matrix) -> Vec<Matrix> {
    let [builtins, modes] = matrix.split();
    let is_claimed =
        |cell: &Merged| cell.best.state != State::Untested || !cell.best.remarks.is_empty();
    if modes.merged().iter().any(is_claimed) {
        vec![builtins, modes]
    } else {
        vec![builtins]
    }
}

pub(crate) fn print(matrix: &Matrix) {
    let parts = shown(matrix);
    parts.iter().for_each(print_marks);
    say!("\n{LEGEND}\n");
    parts.iter().for_each(print_remarks);
    for part in &parts {
        say!("{}", tally(part));
    }
}

fn print_marks(matrix: &Matrix) {
    let cells = matrix.merged();
    say!("\n{:34}{STAGE_HEADINGS}", "");
    for (heading, row) in rows(&cells) {
        let coloured =
            |cell: Option<&Merged>| match cell.map(|cell| (cell.best.state, style(mark(cell)))) {
                Some((State::Proven, mark)) => mark.green(),
                Some((State::Failing, mark)) => mark.red().bold(),
                Some((State::Unsupported | State::Unobservable, mark)) => mark.dim(),
                Some((_, mark)) => mark.yellow(),
                None => style(" "),
            };
        let marks: String = row
            .into_iter()
            .map(|cell| format!("   {}", coloured(cell)))
            .collect();
        say!("{heading:34}{}", marks.trim_end());
    }
}

fn print_remarks(matrix: &Matrix) {
    let cells = matrix.merged();
    for (device, cell) in cells.iter().flat_map(|cell| &cell.by_device) {
        if cell.state != State::Unsupported && !cell.remarks.is_empty() {
            let place = if matrix.devices.len() > 1 {
                format!(" on {}", device.device)
            } else {
                String::new()
            };
            say!(
                "{}",
                one_line(&format!("{} is {}{place}", cell.name(), cell.state))
            );
            for alike in cell.remarks.chunk_by(|a, b| a.why == b.why) {
                let subjects: Vec<_> = alike.iter().map(|remark| remark.subject.as_str()).collect();
                say!(
                    "    {}: {}",
                    one_line(&subjects.join(", ")),
                    one_line(&alike[0].why)
                );
            }
        }
    }
}

pub(crate) fn write_all(matrix: &Matrix, folder: &Path) -> anyhow::Result<()> {
    let [builtins, modes] = matrix.split();
    let builtin_columns = ["builtin", "stage", "direction", "state"];
    let builtins = csv(&builtins, builtin_columns, |cell| {
        [
            &cell.subject,
            &cell.stage,
            &cell.direction,
            &cell.state.to_string(),
        ]
        .map(|it| csv_name(it))
    })?;
    output::write(&folder.join("coverage.csv"), builtins)?;
    let modes = csv(&modes, ["mode", "stage", "state"], |cell| {
        [&cell.subject, &cell.stage, &cell.state.to_string()].map(|it| csv_name(it))
    })?;
    output::write(&folder.join("modes.csv"), modes)?;
    let stored = super::stored::File::from(matrix.clone());
    output::write(&folder.join(FILE_NAME), serde_json::to_vec_pretty(&stored)?)?;
    output::write(&folder.join("coverage.html"), page(matrix)?)
}

fn csv<const N: usize>(
    matrix: &Matrix,
    header: [&str; N],
    record: impl Fn(&CellCoverage) -> [String; N],
) -> anyhow::Result<Vec<u8>> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(header)?;
    for cell in matrix.merged() {
        csv.write_record(record(cell.best))?;
    }
    Ok(csv.into_inner()?)
}

#[derive(Serialize)]
struct PageCell<'a> {
    name: String,
    state: State,
    mark: &'static str,
    by_device: Vec<(&'a str, &'a CellCoverage)>,
}

fn page(matrix: &Matrix) -> anyhow::Result<String> {
    fn page_cell<'a>(cell: &Merged<'a>) -> PageCell<'a> {
        let by_device = cell
            .by_device
            .iter()
            .map(|(device, cell)| (device.device.as_str(), *cell))
            .collect();
        PageCell {
            name: cell.best.name(),
            state: cell.best.state,
            mark: mark(cell),
            by_device,
        }
    }
    let mut matrices = Vec::new();
    for part in shown(matrix) {
        let cells = part.merged();
        let rows: Vec<(_, Vec<_>)> = rows(&cells)
            .map(|(heading, row)| {
                (
                    heading,
                    row.into_iter().map(|cell| cell.map(page_cell)).collect(),
                )
            })
            .collect();
        matrices.push(context! { tally => tally(&part), rows => minijinja::value::Serde(&rows) });
    }
    let describe = |it: &DeviceCoverage| {
        let date = it.date.as_ref().map(|date| format!(", at {date}"));
        one_line(&format!(
            "{}, with {}{}",
            it.device,
            it.compiler,
            date.unwrap_or_default()
        ))
    };
    let devices: Vec<_> = matrix.devices.iter().map(describe).collect();
    let mut filters = Vec::new();
    for state in STATES.into_iter().chain([State::Unobservable]) {
        let count: usize = shown(matrix).iter().map(|part| part.count(state)).sum();
        let kind = state.to_string();
        if count > 0 {
            filters.push(context! { tone => kind.clone(), kind, count, is_on => true });
        }
    }
    let values = context! {
        legend => LEGEND,
        devices => devices,
        filters => filters,
        stages => Stage::all().map(Stage::name).collect::<Vec<_>>(),
        matrices => matrices,
    };
    html::render(include_str!("matrix.html"), values)
}
