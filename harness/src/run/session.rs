//! Runs what a log still owes, then each surprise again, alone.

use super::{Attempt, Device, artefacts};
use crate::compile::{Compiler, Route};
use crate::execute::Isolation;
use crate::formats::discover::Found;
use crate::model::case::Case;
use crate::model::outcome::{Kind, Outcome, SkipCause, Status};
use crate::results::events::{self, CaseResult, Death, Event, Log, Run};
use crate::results::expectations::Expectations;
use crate::results::report::{self, Terminal};
use crate::support::jobs::in_parallel;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};
use std::time::Instant;

/// Passes each event to the log, the run in memory and the terminal.
pub(crate) struct EventRecorder {
    pub run: Run,
    /// The log, or `None` where no folder was asked for.
    log: Option<Log>,
    terminal: Terminal,
    started: Instant,
    /// Why no more cases are to be started.
    stopped: Option<String>,
}

impl EventRecorder {
    pub fn new(run: Run, log: Option<Log>, verbose: bool) -> EventRecorder {
        EventRecorder {
            terminal: Terminal::start(&run, verbose),
            run,
            log,
            started: Instant::now(),
            stopped: None,
        }
    }

    pub fn record(&mut self, event: Event) {
        // After a failed write the log may end in half a line, which must stay its last.
        if let Some(Err(error)) = self.log.as_mut().map(|log| log.append(&event)) {
            self.log = None;
            self.stop(format!("{error:#}"));
        }
        if let Event::Result(result) = &event {
            self.terminal.show(result, &self.run);
        }
        self.run.apply(event);
    }

    pub fn stop(&mut self, why: String) {
        self.stopped.get_or_insert(why);
    }

    /// Closes the log, writes the reports, and prints the summary.
    pub fn finish(&mut self) {
        self.record(Event::End {
            seconds: self.started.elapsed().as_secs_f64(),
            stopped: self.stopped.clone(),
        });
        if let Some(Err(error)) = self.log.as_ref().map(|_| report::write_all(&self.run)) {
            self.stop(format!("{error:#}"));
        }
        self.run.stopped = self.stopped.clone();
        self.terminal.finish(&self.run, self.log.is_some());
    }
}

pub(crate) struct Session<'a> {
    pub device: &'a Device,
    pub compiler: &'a Compiler,
    pub expectations: &'a Expectations,
    pub found: &'a Found,
    pub recorder: &'a Mutex<EventRecorder>,
    /// Where failures' artefacts go.
    pub folder: &'a Path,
    /// The command that runs a file, or one named case of it.
    pub rerun: &'a (dyn Fn(&Path, Option<&str>) -> String + Sync),
}

impl Session<'_> {
    fn recorder(&self) -> MutexGuard<'_, EventRecorder> {
        self.recorder.lock().expect("no panic holds it")
    }

    fn goes_on(&self) -> bool {
        let mut recorder = self.recorder();
        if let Some(why) = self.device.executor.wedged() {
            recorder.stop(format!("the device no longer works: {why}"));
        }
        recorder.stopped.is_none()
    }

    pub fn run(&self, jobs: usize) -> anyhow::Result<()> {
        let missing =
            |row: events::Row| (row.status == Status::Missing).then(|| row.name.to_owned());
        let owed: Vec<_> = self.recorder().run.rows().filter_map(missing).collect();
        in_parallel(&owed, jobs, |name| {
            if self.goes_on() {
                let result = self.first_try(name);
                self.recorder().record(Event::Result(Box::new(result)));
            }
        })?;
        for death in self.device.executor.unexplained_deaths() {
            let excused = death
                .cases
                .iter()
                .any(|name| self.expectations.flake(name).is_some());
            let death = Death {
                cause: death.cause,
                cases: death.cases,
                last_output: death.last_output,
                excused,
            };
            self.recorder().record(Event::Death(death));
        }
        let surprises: Vec<_> = self
            .recorder()
            .run
            .results
            .values()
            .filter(|it| it.provisional)
            .cloned()
            .collect();
        for first in &surprises {
            if self.goes_on()
                && let Some(result) = self.second_try(first)
            {
                self.recorder().record(Event::Result(Box::new(result)));
            }
        }
        // The last case may have wedged the device, which this records.
        self.goes_on();
        Ok(())
    }

    fn first_try(&self, name: &str) -> CaseResult {
        let not_run = |outcome: Outcome, rerun| CaseResult {
            name: name.to_owned(),
            status: outcome.kind.status(),
            outcome,
            seconds: 0.0,
            modules: Vec::new(),
            note: None,
            rerun,
            provisional: false,
        };
        if let Some(error) = self.found.unreadable.get(name) {
            return not_run(
                Outcome::new(Kind::Unreadable, error.to_string()),
                Some((self.rerun)(&error.path, None)),
            );
        }
        if let Some(why) = self.expectations.skip(name) {
            let note = self.expectations.baseline.status(name, Kind::Skip).1;
            return CaseResult {
                note,
                ..not_run(Outcome::skip(SkipCause::Listed, why), None)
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

    /// Runs a surprise again, alone. Gives `None` where the second try says nothing.
    fn second_try(&self, first: &CaseResult) -> Option<CaseResult> {
        let case = self.found.cases[&first.name].as_ref();
        let attempt = self.device.execute(
            case,
            self.device.prepare(case, self.compiler),
            Isolation::Fresh,
        );
        let kind = attempt.outcome.kind;
        let (status, _) =
            self.expectations
                .status(&first.name, kind, case.expected_failure(self.device.info()));
        let mut result = CaseResult {
            provisional: false,
            ..first.clone()
        };
        if status == Status::Missing {
            return None;
        } else if matches!(status, Status::Pass | Status::ExpectedFail) {
            result.status = Status::Flake;
            result.note = Some(format!(
                "{} at first, and {status} when run again, alone",
                first.status
            ));
        } else if kind != first.outcome.kind {
            let again = format!("when run again, alone: {}", attempt.outcome);
            result.note = Some(
                first
                    .note
                    .iter()
                    .map(|note| format!("{note}; "))
                    .collect::<String>()
                    + &again,
            );
        }
        Some(result)
    }

    fn result(&self, case: &dyn Case, attempt: &Attempt, started: Instant) -> CaseResult {
        let (name, kind) = (case.name(), attempt.outcome.kind);
        let seconds = (started.elapsed().as_secs_f64() * 1e3).round() / 1e3;
        let (status, note) =
            self.expectations
                .status(name, kind, case.expected_failure(self.device.info()));
        let warns = status == Status::Pass && attempt.has_warnings();
        let status = if warns { Status::Warn } else { status };
        if kind.is_failure()
            && status != Status::Missing
            && let Err(error) = artefacts::save_with_readback(
                case,
                attempt,
                self.device.info(),
                &events::artefacts(self.folder, name),
            )
        {
            self.recorder().record(Event::Problem {
                message: format!("{error:#}"),
            });
        }
        let rerun = match case.path() {
            Some(path) if kind.is_failure() || status.is_surprise() => {
                Some((self.rerun)(path, Some(name)))
            }
            _ => None,
        };
        CaseResult {
            name: name.to_owned(),
            status,
            outcome: attempt.outcome.clone(),
            seconds,
            modules: attempt.module_hashes(),
            note,
            rerun,
            provisional: false,
        }
    }
}
