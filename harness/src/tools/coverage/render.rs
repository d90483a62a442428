//! The matrix in the terminal, as CSV and as a page.

use super::matrix::{CellCoverage, FILE_NAME, Matrix, Merged, State};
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
const LEGEND: &str = "P proven, 1 proven with its one possible value, e exercised, F failing, \
    - unsupported, ? untested";
const STAGE_HEADINGS: &str = "  vs  hs  ds  gs  ps  cs  as  ms  rg  is  ah  ch  mi  ca";

fn mark(cell: &CellCoverage) -> &'static str {
    match cell.state {
        State::Proven if cell.has_one_value => "1",
        State::Proven => "P",
        State::Exercised => "e",
        State::Failing => "F",
        State::Unsupported => "-",
        State::Untested => "?",
    }
}

/// Each builtin and direction, with its cell for each stage.
fn rows<'a>(
    cells: &'a [Merged<'a>],
) -> impl Iterator<Item = (String, Vec<Option<&'a Merged<'a>>>)> {
    let heading =
        |cell: &Merged| one_line(&format!("{} {}", cell.best.builtin, cell.best.direction));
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
    let counts = STATES.map(|state| format!("{} {state}", matrix.count(state)));
    format!("{} cells: {}", matrix.merged().len(), counts.join(", "))
}

pub(crate) fn print(matrix: &Matrix) {
    let cells = matrix.merged();
    say!("\n{:34}{STAGE_HEADINGS}", "");
    for (heading, row) in rows(&cells) {
        let coloured = |cell: Option<&Merged>| match cell
            .map(|cell| (cell.best.state, style(mark(cell.best))))
        {
            Some((State::Proven, mark)) => mark.green(),
            Some((State::Failing, mark)) => mark.red().bold(),
            Some((State::Unsupported, mark)) => mark.dim(),
            Some((_, mark)) => mark.yellow(),
            None => style(" "),
        };
        let marks: String = row
            .into_iter()
            .map(|cell| format!("   {}", coloured(cell)))
            .collect();
        say!("{heading:34}{}", marks.trim_end());
    }
    say!("\n{LEGEND}\n");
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
    say!("{}", tally(matrix));
}

pub(crate) fn write_all(matrix: &Matrix, folder: &Path) -> anyhow::Result<()> {
    let cells = matrix.merged();
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(["builtin", "stage", "direction", "state"])?;
    for Merged { best, .. } in &cells {
        csv.write_record(
            [
                &best.builtin,
                &best.stage,
                &best.direction,
                &best.state.to_string(),
            ]
            .map(|text| csv_name(text)),
        )?;
    }
    output::write(&folder.join("coverage.csv"), csv.into_inner()?)?;
    let stored = super::stored::File::from(matrix.clone());
    output::write(&folder.join(FILE_NAME), serde_json::to_vec_pretty(&stored)?)?;
    output::write(&folder.join("coverage.html"), page(matrix, &cells)?)
}

#[derive(Serialize)]
struct PageCell<'a> {
    name: String,
    state: State,
    mark: &'static str,
    by_device: Vec<(&'a str, &'a CellCoverage)>,
}

fn page(matrix: &Matrix, cells: &[Merged]) -> anyhow::Result<String> {
    fn page_cell<'a>(cell: &Merged<'a>) -> PageCell<'a> {
        let by_device = cell
            .by_device
            .iter()
            .map(|(device, cell)| (device.device.as_str(), *cell))
            .collect();
        PageCell {
            name: cell.best.name(),
            state: cell.best.state,
            mark: mark(cell.best),
            by_device,
        }
    }
    let rows: Vec<(_, Vec<_>)> = rows(cells)
        .map(|(heading, row)| {
            (
                heading,
                row.into_iter().map(|cell| cell.map(page_cell)).collect(),
            )
        })
        .collect();
    let devices: Vec<_> = matrix
        .devices
        .iter()
        .map(|it| one_line(&format!("{}, with {}", it.device, it.compiler)))
        .collect();
    let values = context! {
        tally => tally(matrix),
        legend => LEGEND,
        devices => devices,
        stages => Stage::all().map(Stage::name).collect::<Vec<_>>(),
        rows => minijinja::value::Serde(&rows),
    };
    html::render(include_str!("matrix.html"), values)
}
