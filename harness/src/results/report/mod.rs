//! Everything that derives from the event log.

mod diff;
mod history;
pub(crate) mod html;
mod junit;
mod merge;
mod terminal;

pub(crate) use diff::diff;
pub(crate) use history::history;
pub(crate) use merge::merge;
pub(crate) use terminal::{Terminal, describe_device, summary};

use crate::model::exit::Exit;
use crate::model::outcome::{Kind, Status};
use crate::results::events::{REPORT_NAMES, Run};
use crate::support::files;
use crate::support::text::{counted, csv_name};

pub(crate) fn write_all(run: &Run) -> anyhow::Result<()> {
    let [csv_path, junit_path, html_path] = REPORT_NAMES.map(|name| run.folder.join(name));
    files::write(&csv_path, csv(run)?)?;
    files::write(&junit_path, junit::document(run)?)?;
    files::write(&html_path, html::page(run)?)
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

/// What a run amounts to, and a sentence that says so.
pub(crate) fn conclusion(run: &Run) -> (Exit, String) {
    let rows = |wanted: fn(Status) -> bool| run.rows().filter(|row| wanted(row.status)).count();
    let results = |kind| {
        run.results
            .values()
            .filter(|result| result.outcome.kind == kind)
            .count()
    };
    let (unreadable, untested) = (
        results(Kind::Unreadable),
        results(Kind::HarnessError) + results(Kind::Wedged),
    );
    let (surprises, flakes) = (rows(Status::is_surprise), rows(Status::is_flake));
    let missing = rows(|status| status == Status::Missing);
    if let Some(why) = &run.stopped {
        (Exit::CouldNotTest, format!("The run did not finish: {why}"))
    } else if untested > 0 {
        (
            Exit::CouldNotTest,
            format!("{} could not be tested", counted(untested, "case")),
        )
    } else if unreadable > 0 {
        (
            Exit::Usage,
            format!("{} could not be read", counted(unreadable, "file")),
        )
    } else if missing > 0 {
        (
            Exit::Regression,
            format!(
                "{} missing, and {} more did not go as expected",
                counted(missing, "case"),
                surprises - missing
            ),
        )
    } else if surprises > 0 {
        (
            Exit::Regression,
            format!("{} did not go as expected", counted(surprises, "case")),
        )
    } else if run.deaths.iter().any(|death| !death.excused) {
        (
            Exit::Regression,
            "A worker died, and no case reproduced it".into(),
        )
    } else if run.rows().next().is_none() {
        (Exit::CouldNotTest, "No case was selected".into())
    } else if rows(|status| status != Status::Skip) == 0 {
        (
            Exit::CouldNotTest,
            "Every case was skipped, so nothing was tested".into(),
        )
    } else if flakes > 0 {
        (
            Exit::AsExpected,
            format!("No regression, but {}", counted(flakes, "flaky case")),
        )
    } else {
        (Exit::AsExpected, "Everything went as expected".into())
    }
}

/// The count of each status, such as `2 Fail, 10 Pass`.
pub(crate) fn tally(run: &Run) -> String {
    run.counts()
        .iter()
        .map(|(status, count)| format!("{count} {status}"))
        .collect::<Vec<_>>()
        .join(", ")
}
