//! What a run has found and exercised, in the terminal and as `explore.html`.

use super::findings::Findings;
use super::stored::State;
use super::study::EXPORT;
use crate::results::report::html;
use crate::support::output;
use crate::support::text::{counted, one_line, say};
use crate::tools::export::REPORT;
use minijinja::context;
use minijinja::value::Serde;
use std::path::Path;

const PAGE: &str = "explore.html";

fn tally(state: &State) -> String {
    let skips: u64 = state.skips.values().sum();
    format!(
        "{} in {:.0} s, and {skips} skipped: {}, and {} of known ones",
        counted(state.cases as usize, "case"),
        state.seconds,
        counted(state.new_findings.len(), "new finding"),
        counted(state.known_failures as usize, "failure"),
    )
}

fn busy_percent(state: &State) -> u32 {
    (100.0 * state.busy_seconds / state.searching_seconds) as u32
}

pub(super) fn print(folder: &Path, state: &State, findings: &Findings) {
    say!(
        "\nExercised {} and {}. The driver was busy for {}% of the search.",
        counted(state.instructions.len(), "instruction"),
        counted(state.cells.len(), "cell"),
        busy_percent(state)
    );
    for kept in findings.all.iter().filter(|it| it.is_new) {
        let finding = &kept.finding;
        say!(
            "{}, {}: {}\n    {}",
            finding.verdict,
            counted(finding.failures as usize, "seed"),
            one_line(&finding.title),
            kept.folder.join(EXPORT).join(REPORT).display()
        );
    }
    for kept in findings
        .all
        .iter()
        .filter(|it| !it.is_new && !it.seeds.is_empty())
    {
        say!(
            "known, {} such as {}: {}\n    {}",
            counted(kept.seeds.len(), "seed"),
            kept.seeds[0],
            one_line(&kept.finding.title),
            kept.folder.display()
        );
    }
    if !state.unstudied.is_empty() {
        say!(
            "These seeds failed too late to be studied: {:?}",
            state.unstudied
        );
    }
    say!("{}.\nReport: {}", tally(state), folder.join(PAGE).display());
}

pub(super) fn write(folder: &Path, state: &State, findings: &Findings) -> anyhow::Result<()> {
    let mut own: Vec<_> = findings.all.iter().filter(|it| it.is_own).collect();
    own.sort_by_key(|it| !it.is_new);
    let sections = own.into_iter().map(|kept| {
        let report =
            std::fs::read_to_string(kept.folder.join(EXPORT).join(REPORT)).unwrap_or_default();
        context! { finding => Serde(&kept.finding), is_new => kept.is_new, report }
    });
    let values = context! {
        tally => tally(state),
        busy => busy_percent(state),
        state => Serde(state),
        sections => sections.collect::<Vec<_>>(),
        EXPORT, REPORT,
    };
    output::write(
        &folder.join(PAGE),
        html::render(include_str!("explore.html"), values)?,
    )
}
