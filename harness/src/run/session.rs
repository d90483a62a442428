//! Runs what a log still owes, then each surprise again, alone.

use super::device::readback_of;
use super::{Attempt, Device, EventRecorder, Rerun, artefacts, retry};
use crate::compile::{Compiler, Route};
use crate::execute::Isolation;
use crate::formats::discover::Found;
use crate::model::case::Case;
use crate::model::outcome::{Kind, Outcome, SkipCause, Status};
use crate::model::plan::Module;
use crate::results::events::{self, CaseResult, Death, Event};
use crate::results::expectations::Expectations;
use crate::support::jobs::in_parallel;
use crate::support::output;
use hlslc::builtins::Builtin;
use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

pub(crate) struct Session<'a> {
    pub device: &'a Device,
    pub compiler: &'a Compiler,
    pub expectations: &'a Expectations,
    pub found: &'a Found,
    pub recorder: &'a Arc<Mutex<EventRecorder>>,
    /// Where failures' artefacts go.
    pub folder: &'a Path,
    pub rerun: &'a Rerun,
}

impl Session<'_> {
    fn recorder(&self) -> MutexGuard<'_, EventRecorder> {
        self.recorder.lock().expect("no panic holds it")
    }

    fn record(&self, result: CaseResult) {
        self.recorder().record(Event::Result(Box::new(result)));
    }

    fn goes_on(&self) -> bool {
        let mut recorder = self.recorder();
        if let Some(why) = self.device.executor.wedged() {
            recorder.stop(format!("the device no longer works: {why}"));
        }
        !recorder.is_stopped()
    }

    pub fn run(&self, jobs: usize) -> anyhow::Result<()> {
        self.log_deaths();
        let (mut owed, mut earlier) = (Vec::new(), Vec::new());
        for row in self.recorder().run.rows() {
            match row.result {
                Some(result) if row.status != Status::Missing => earlier.push(result.clone()),
                _ => owed.push(row.name.to_owned()),
            }
        }
        in_parallel(&owed, jobs, |name| {
            if self.goes_on() {
                self.record(self.first_try(name));
            }
        })?;
        in_parallel(&earlier, jobs, |result| {
            if self.goes_on() && self.is_stale(result) {
                output::remove(&events::artefacts(self.folder, &result.name));
                self.record(self.first_try(&result.name));
            }
        })?;
        if self.goes_on() {
            let deaths: Vec<_> = self.recorder().run.open_inquests().cloned().collect();
            for death in deaths {
                self.recorder().record(Event::Death(death));
            }
        }
        let mut surprises: Vec<_> = self.recorder().run.results.values().cloned().collect();
        surprises.retain(|result| result.provisional);
        for first in &surprises {
            if self.goes_on()
                && let Some(result) = self.try_again(first)
            {
                self.record(result);
            }
        }
        // The last case may have wedged the device, which this records.
        self.goes_on();
        Ok(())
    }

    /// Has each death logged as it happens, so that no signal can lose one.
    fn log_deaths(&self) {
        let names = self.found.cases.keys();
        let is_flaky = |name: &&String| self.expectations.flake(name).is_some();
        let flaky: HashSet<_> = names.filter(is_flaky).cloned().collect();
        let recorder = self.recorder.clone();
        self.device
            .executor
            .observe_deaths(Box::new(move |death, fault| {
                let kind = readback_of(fault).err().map_or(Kind::Crash, |it| it.kind);
                let death = Death {
                    excused: death.cases.iter().any(|name| flaky.contains(name)),
                    cause: death.cause,
                    cases: death.cases,
                    last_output: death.last_output,
                };
                let mut recorder = recorder.lock().expect("no panic holds it");
                recorder.record(Event::Inquest(death, kind));
            }));
    }

    fn is_stale(&self, result: &CaseResult) -> bool {
        match self.found.cases.get(&result.name) {
            Some(case) if self.expectations.skip(&result.name).is_none() => {
                !retry::is_current(result, &self.device.prepare(case.as_ref(), self.compiler))
            }
            _ => false,
        }
    }

    fn first_try(&self, name: &str) -> CaseResult {
        if let Some(error) = self.found.unreadable.get(name) {
            return CaseResult {
                rerun: Some(self.rerun.command(&error.path, None)),
                ..CaseResult::new(name, Outcome::new(Kind::Unreadable, error.to_string()))
            };
        }
        if let Some(why) = self.expectations.skip(name) {
            return CaseResult {
                note: self.expectations.baseline.status(name, Kind::Skip).1,
                ..CaseResult::new(name, Outcome::skip(SkipCause::Listed, why))
            };
        }
        let case = self.found.cases[name].as_ref();
        let started = Instant::now();
        let attempt = self.device.attempt(case, self.compiler);
        let mut result = self.result(case, &attempt, started);
        // A compiler in this process does the same every time.
        let is_certain =
            attempt.plan.is_none() && !matches!(self.compiler.route, Route::External(_));
        result.provisional =
            result.status.is_surprise() && result.status != Status::Missing && !is_certain;
        result
    }

    /// Runs a surprise again, alone. Gives `None` where that says nothing.
    fn try_again(&self, first: &CaseResult) -> Option<CaseResult> {
        let case = self.found.cases[&first.name].as_ref();
        let (mut later, mut modules) = (Vec::new(), Vec::new());
        for _ in 0..retry::tries_needed(first) {
            let prepared = self.device.prepare(case, self.compiler);
            let attempt = self.device.execute(case, prepared, Isolation::Fresh);
            let (status, _) = self.status(case, &attempt);
            modules = attempt.module_hashes();
            later.push((status, attempt.outcome));
            if !status.is_as_expected() {
                break;
            }
        }
        let mut result = retry::settle(first, &later)?;
        if result.status == Status::Flake {
            result.modules = modules;
        }
        Some(result)
    }

    /// The status of an outcome, and why it is not simply the outcome's own.
    fn status(&self, case: &dyn Case, attempt: &Attempt) -> (Status, Option<String>) {
        let (device, kind) = (self.device.info(), attempt.outcome.kind);
        match self
            .expectations
            .status(case.name(), kind, case.expected_failure(device))
        {
            (Status::Pass, _) if let Some(why) = case.weakness(device) => {
                (Status::Warn, Some(why.into()))
            }
            (Status::Pass, note) if attempt.has_warnings() => (Status::Warn, note),
            other => other,
        }
    }

    fn result(&self, case: &dyn Case, attempt: &Attempt, started: Instant) -> CaseResult {
        let (name, kind) = (case.name(), attempt.outcome.kind);
        let seconds = (started.elapsed().as_secs_f64() * 1e3).round() / 1e3;
        let (status, note) = self.status(case, attempt);
        let folder = events::artefacts(self.folder, name);
        if kind.is_failure()
            && status != Status::Missing
            && let Err(error) = artefacts::save_all(case, attempt, self.device, &folder)
        {
            let message = format!("{error:#}");
            self.recorder().record(Event::Problem { message });
        }
        let claimed = case.proves().iter().map(|cell| cell.builtin);
        let declared = attempt.modules.iter().flat_map(Module::builtins);
        let builtins = claimed.chain(declared).filter_map(Builtin::by_number);
        let path = case
            .path()
            .filter(|_| kind.is_failure() || status.is_surprise());
        CaseResult {
            status,
            seconds,
            modules: attempt.module_hashes(),
            stages: if kind.is_failure() {
                attempt.stages()
            } else {
                Vec::new()
            },
            builtins: builtins.map(|builtin| builtin.name.to_owned()).collect(),
            note,
            rerun: path.map(|path| self.rerun.command(path, Some(name))),
            ..CaseResult::new(name, attempt.outcome.clone())
        }
    }
}
