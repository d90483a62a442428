//! `run --triage`: a verdict on one case of each new problem of a run.

use super::{Survey, decide, save};
use crate::compile::Compiler;
use crate::execute::worker::Settings;
use crate::formats::discover::Found;
use crate::model::outcome::{Kind, Status};
use crate::results::events::{self, Event, Run, Triage};
use crate::results::groups::{Age, groups};
use crate::run::{Device, EventRecorder};
use crate::support::text::{counted, one_line, say};
use crate::tools::lab::Lab;
use anyhow::{Context, bail, ensure};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

/// A broken driver makes hundreds of problems, and the morning must not wait for them all.
const MOST_PROBLEMS: usize = 20;
const REPEATS: usize = 12;
/// Each run of a case that hangs takes the whole timeout.
const REPEATS_OF_A_HANG: usize = 2;

/// Records a verdict for each new problem. What goes wrong here is only a warning.
pub(crate) fn triage_new_problems(
    recorder: &Mutex<EventRecorder>,
    found: Found,
    settings: Settings,
    compiler: &Compiler,
) {
    let triage = AssertUnwindSafe(|| triage_each(recorder, found, settings, compiler));
    let message = match catch_unwind(triage) {
        Ok(Ok(())) => return,
        Ok(Err(error)) => format!("triage stopped: {error:#}"),
        Err(_) => "triage panicked: please report that".into(),
    };
    recorder
        .lock()
        .expect("no panic holds it")
        .record(Event::Problem { message });
}

fn triage_each(
    recorder: &Mutex<EventRecorder>,
    mut found: Found,
    settings: Settings,
    compiler: &Compiler,
) -> anyhow::Result<()> {
    let recorder = || recorder.lock().expect("no panic holds it");
    let wanted = cases_to_triage(&recorder().run);
    if wanted.is_empty() {
        return Ok(());
    }
    let folder = recorder().run.folder.clone();
    let devices: Arc<[Device]> = Arc::new([Device::open(settings.without_driver_caches())?]);
    for (name, status) in wanted.iter().take(MOST_PROBLEMS) {
        say!("Triaging {}", one_line(name));
        let case = found.cases.remove(name).context("a case has gone")?;
        let lab = Lab::new(case, devices.clone(), vec![compiler.clone()]);
        let repeats = if *status == Status::Timeout {
            REPEATS_OF_A_HANG
        } else {
            REPEATS
        };
        let survey = Survey::measure(&lab, repeats);
        let verdict = decide(&survey);
        recorder().record(Event::Triage(Triage {
            case: name.clone(),
            blame: verdict.blame.to_string(),
            verdict: verdict.to_string(),
        }));
        save(&verdict, &survey, &events::artefacts(&folder, name))?;
        if let Some(why) = devices[0].executor.wedged() {
            bail!("the device no longer works: {why}");
        }
    }
    let left = wanted.len().saturating_sub(MOST_PROBLEMS);
    ensure!(
        left == 0,
        "{} left, after {MOST_PROBLEMS}",
        counted(left, "problem")
    );
    Ok(())
}

/// A new case of each failure that the earlier run did not have, unless it has its verdict already.
fn cases_to_triage(run: &Run) -> Vec<(String, Status)> {
    let mut cases = Vec::new();
    for group in groups(run) {
        let row = group.rows[0];
        let kind = row.result.map_or(Kind::Skip, |it| it.outcome.kind);
        let has_ground = kind.is_tested_failure() || kind == Kind::BadCheck;
        let is_new = group.status.is_surprise() && group.age != Age::Old;
        if has_ground && is_new && !run.triages.contains_key(row.name) {
            cases.push((row.name.to_owned(), row.status));
        }
    }
    cases
}
