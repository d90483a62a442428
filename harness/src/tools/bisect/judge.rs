//! Whether one revision is good or bad. The bad end teaches it what the failure looks like, and how
//! often it shows.

use crate::compile::Compiler;
use crate::execute::Isolation;
use crate::model::case::Case;
use crate::model::exit::CouldNotTest;
use crate::model::outcome::{Kind, Outcome, Status};
use crate::run::{Attempt, Device};
use crate::tools::lab::{first_failing, try_once};
use anyhow::bail;
use std::collections::{BTreeMap, BTreeSet};

/// At the bad end: runs that all fail make the failure steady, and otherwise its rate is measured.
const STEADY_RUNS: usize = 8;
const STEADY_TIMEOUTS: usize = 2;
const MEASURING_RUNS: usize = 40;
/// Tries of each revision where the failure is steady. Even such a failure might have hidden behind
/// luck.
const STEADY_TRIES: usize = 3;
/// The chance of calling a bad revision good, if the failure is half as frequent as it was measured
/// to be.
const RISK: f64 = 1e-4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Good,
    Bad,
    /// The revision cannot be tested, for this reason.
    Skip(String),
}

impl std::fmt::Display for Mark {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Mark::Good => f.write_str("good"),
            Mark::Bad => f.write_str("bad"),
            Mark::Skip(why) => write!(
                f,
                "skipped: {}",
                crate::support::text::plain(why.lines().next().unwrap_or_default())
            ),
        }
    }
}

pub(super) struct Judge {
    case: Box<dyn Case>,
    /// The signatures of the failures that the bad end showed.
    failures: BTreeSet<String>,
    /// The wrong values change from run to run, so only the names of the wrong resources are
    /// matched.
    values_vary: bool,
    compiles: usize,
    runs: usize,
    /// The marks so far on the device at hand, by the modules' hashes.
    seen: BTreeMap<Vec<String>, Mark>,
    pub device_runs: usize,
    pub description: String,
}

fn signature(attempt: &Attempt, values_vary: bool) -> String {
    match attempt.outcome.kind {
        Kind::Mismatch if values_vary => attempt
            .mismatches
            .iter()
            .map(|it| it.subject.as_str())
            .collect(),
        _ => attempt.outcome.signature(),
    }
}

impl Judge {
    pub fn at_bad_end(
        cases: Vec<Box<dyn Case>>,
        device: &Device,
        compiler: &Compiler,
    ) -> anyhow::Result<Judge> {
        let case = first_failing(cases, |case| {
            vec![try_once(device, case, compiler).outcome.kind]
        });
        let (mut attempts, mut failed) = (Vec::new(), Vec::new());
        while attempts.len() < MEASURING_RUNS {
            let attempt = try_once(device, case.as_ref(), compiler);
            let status = attempt.outcome.kind.status();
            if matches!(status, Status::Skip | Status::Missing) {
                bail!(CouldNotTest(format!(
                    "the bad end cannot be tested: {}",
                    attempt.outcome
                )));
            }
            attempts.push((attempt.module_hashes(), status != Status::Pass));
            failed.extend((status != Status::Pass).then_some(Attempt {
                plan: None,
                readback: None,
                ..attempt
            }));
            let enough = if status == Status::Timeout {
                STEADY_TIMEOUTS
            } else {
                STEADY_RUNS
            };
            if failed.len() == attempts.len() && failed.len() >= enough {
                break;
            }
        }
        let Some(first) = failed.first() else {
            bail!(
                "the bad end is not bad: `{}` passed in all of {MEASURING_RUNS} runs",
                case.name()
            );
        };
        let (failures, runs) = (failed.len(), attempts.len());
        let tries = match failures == runs {
            true => STEADY_TRIES,
            false => (RISK.ln() / (1.0 - failures as f64 / runs as f64 / 2.0).ln()).ceil() as usize,
        };
        let device_varies = attempts
            .iter()
            .any(|(modules, failed)| attempts.contains(&(modules.clone(), !failed)));
        let compiler_varies = attempts
            .iter()
            .any(|(modules, _)| *modules != attempts[0].0);
        let values_vary = failed.iter().any(|other| other.outcome != first.outcome);
        Ok(Judge {
            description: format!(
                "{} fails in {failures} of {runs} runs: {}",
                case.name(),
                first.outcome
            ),
            failures: failed
                .iter()
                .map(|attempt| signature(attempt, values_vary))
                .collect(),
            values_vary,
            compiles: if compiler_varies { tries } else { STEADY_TRIES },
            runs: if device_varies { tries } else { 1 },
            seen: failed
                .iter()
                .map(|attempt| (attempt.module_hashes(), Mark::Bad))
                .collect(),
            device_runs: runs,
            case,
        })
    }

    /// What was seen on another driver says nothing of this one.
    pub fn forget_modules(&mut self) {
        self.seen.clear();
        self.runs = self.runs.max(STEADY_TRIES);
    }

    pub fn mark(&mut self, device: &Device, compiler: &Compiler) -> anyhow::Result<Mark> {
        let mut worst = Mark::Good;
        for _ in 0..self.compiles {
            let prepared = device.prepare(self.case.as_ref(), compiler);
            let mark = match self.seen.get(&prepared.module_hashes()) {
                _ if prepared.plan.is_none() => self.classify(&prepared),
                Some(mark) => mark.clone(),
                None => self.run(device, prepared)?,
            };
            match mark {
                Mark::Bad => return Ok(Mark::Bad),
                Mark::Good => {}
                skip => worst = skip,
            }
        }
        Ok(worst)
    }

    fn run(&mut self, device: &Device, prepared: Attempt) -> anyhow::Result<Mark> {
        let mut worst = Mark::Good;
        for _ in 0..self.runs {
            let attempt = device.execute(self.case.as_ref(), prepared.clone(), Isolation::Once);
            self.device_runs += 1;
            if let Outcome {
                kind: Kind::Wedged,
                message,
                ..
            } = &attempt.outcome
            {
                bail!(CouldNotTest(format!(
                    "the device no longer works: {message}"
                )));
            }
            worst = Some(self.classify(&attempt))
                .filter(|mark| *mark != Mark::Good)
                .unwrap_or(worst);
            if worst == Mark::Bad || attempt.outcome.kind == Kind::Timeout {
                break;
            }
        }
        self.seen.insert(prepared.module_hashes(), worst.clone());
        Ok(worst)
    }

    fn classify(&self, attempt: &Attempt) -> Mark {
        match attempt.outcome.kind {
            Kind::Pass => Mark::Good,
            _ if self
                .failures
                .contains(&signature(attempt, self.values_vary)) =>
            {
                Mark::Bad
            }
            Kind::Skip => Mark::Skip(attempt.outcome.message.clone()),
            _ => Mark::Skip(format!("it fails in another way, with {}", attempt.outcome)),
        }
    }
}
