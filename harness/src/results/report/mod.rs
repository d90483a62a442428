//! Everything that derives from the event log.

mod attachments;
mod diff;
mod history;
pub(crate) mod html;
mod junit;
mod merge;
mod night;
mod terminal;

pub(crate) use diff::diff;
pub(crate) use history::history;
pub(crate) use merge::merge;
pub(crate) use terminal::{Terminal, describe_device, summary};

pub(crate) use super::conclusion::conclusion;
use crate::results::events::{REPORT_NAMES, Run};
use crate::support::output;
use crate::support::text::csv_name;

pub(crate) fn write_all(run: &Run) -> anyhow::Result<()> {
    let [csv_path, junit_path, html_path] = REPORT_NAMES.map(|name| run.folder.join(name));
    output::write(&csv_path, csv(run)?)?;
    output::write(&junit_path, junit::document(run)?)?;
    output::write(&html_path, night::page(run)?)
}

fn csv(run: &Run) -> anyhow::Result<Vec<u8>> {
    // Quoting a name with `#` keeps its line from being read as a comment.
    let mut writer = csv::WriterBuilder::new()
        .comment(Some(b'#'))
        .from_writer(Vec::new());
    for row in run.rows() {
        let seconds = row.result.map_or(0.0, |result| result.seconds);
        writer.write_record([
            &csv_name(row.name),
            &row.status.to_string(),
            &format!("{seconds:.3}"),
        ])?;
    }
    Ok(writer.into_inner()?)
}

/// The count of each status, such as `2 Fail, 10 Pass`.
pub(crate) fn tally(run: &Run) -> String {
    run.counts()
        .iter()
        .map(|(status, count)| format!("{count} {status}"))
        .collect::<Vec<_>>()
        .join(", ")
}
