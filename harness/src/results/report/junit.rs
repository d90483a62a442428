//! `junit.xml`, for the test pages of GitHub, GitLab and Jenkins.

use super::describe_device;
use crate::model::outcome::Status;
use crate::results::conclusion::too_many_flakes;
use crate::results::events::{Row, Run};
use crate::support::text::{one_line, plain};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestRerun, TestSuite};
use std::time::Duration;

pub(super) fn document(run: &Run) -> anyhow::Result<String> {
    let mut suite = TestSuite::new(one_line(&format!(
        "{} with {}",
        run.header.device.name, run.header.compiler.name
    )));
    suite.add_property(("device".to_owned(), describe_device(&run.header.device)));
    suite.add_property((
        "compiler".to_owned(),
        one_line(&run.header.compiler.to_string()),
    ));
    suite.add_test_cases(run.rows().map(test_case));
    // What fails the run without failing a case must not leave the page green.
    let deaths = run
        .deaths()
        .filter(|death| !death.excused)
        .map(|death| format!("a worker died: {death}"));
    let troubles = run
        .stopped
        .iter()
        .cloned()
        .chain(deaths)
        .chain(too_many_flakes(run));
    for (trouble, number) in troubles.zip(1..) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(one_line(&trouble));
        let mut case = TestCase::new(format!("the run itself ({number})"), status);
        case.set_classname("shaderproof");
        suite.add_test_case(case);
    }
    let mut report = Report::new("shaderproof");
    report.set_time(seconds(run.seconds)).add_test_suite(suite);
    Ok(report.to_string()?)
}

fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

fn test_case(row: Row) -> TestCase {
    let mut lines = Vec::new();
    if let Some(result) = row.result {
        lines.push(result.outcome.to_string());
        lines.extend(result.note.clone());
        lines.extend(result.rerun.clone());
    }
    let details = plain(&lines.join("\n"));
    let mut status = match row.status {
        Status::Pass | Status::Warn | Status::Flake => TestCaseStatus::success(),
        Status::Skip | Status::ExpectedFail | Status::KnownFlake => TestCaseStatus::skipped(),
        Status::Crash | Status::Timeout | Status::Missing => {
            TestCaseStatus::non_success(NonSuccessKind::Error)
        }
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    let message = format!(
        "{}: {}",
        row.status,
        details.lines().next().unwrap_or("it has no result")
    );
    if row.status == Status::Flake {
        let mut first = TestRerun::new(NonSuccessKind::Failure);
        first
            .set_type("Flake")
            .set_message(&message)
            .set_description(details);
        status.add_rerun(first);
    } else {
        status
            .set_type(row.status.to_string())
            .set_message(&message)
            .set_description(details);
    }
    let name = one_line(row.name);
    let mut case = TestCase::new(&name, status);
    case.set_classname(
        name.rsplit_once('/')
            .map_or("shaderproof", |(folder, _)| folder),
    );
    if matches!(
        row.status,
        Status::Warn | Status::Flake | Status::KnownFlake
    ) {
        // Not every reader knows `flakyFailure`, and none has an element for a warning.
        case.add_property(("status".to_owned(), row.status.to_string()));
        case.set_system_out(message);
    }
    case.set_time(seconds(row.result.map_or(0.0, |result| result.seconds)));
    case
}
