//! Runs seeds until the time is up, and collects those that fail.

use super::cause::instruction_names;
use super::generate;
use crate::compile::Compiler;
use crate::execute::Isolation;
use crate::formats::suite::{self, YamlCase};
use crate::model::case::Case;
use crate::model::device::Validation;
use crate::model::exit::CouldNotTest;
use crate::model::outcome::Kind;
use crate::run::{Attempt, Device};
use crate::support::jobs::in_parallel;
use crate::support::{files, scratch};
use crate::tools::audit::Auditor;
use crate::tools::triage::interface;
use anyhow::{Context, bail};
use hlslc::builtins::Stage;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// A round ends early with this many failures, of which most will have one cause.
const MOST_FAILURES: usize = 6;

pub(super) struct Searcher<'a> {
    device: &'a Device,
    auditor: Auditor,
    compilers: &'a [Compiler],
}

pub(super) struct Failure {
    pub seed: u64,
    pub host: Stage,
    pub case: YamlCase,
    pub compiler: Compiler,
    pub attempt: Attempt,
    pub has_reached_device: bool,
    /// It holds the case's files.
    pub folder: tempfile::TempDir,
}

/// What one stretch of searching came to.
#[derive(Default)]
pub(super) struct Round {
    pub cases: u64,
    /// By reason.
    pub skips: BTreeMap<String, u64>,
    /// The simplest come first.
    pub failures: Vec<Failure>,
    pub instructions: BTreeSet<String>,
    pub cells: BTreeSet<String>,
    pub time: Duration,
    /// How long the device had at least one case.
    pub busy: Duration,
    in_flight: usize,
    busy_since: Option<Instant>,
}

impl<'a> Searcher<'a> {
    pub fn new(device: &'a Device, compilers: &'a [Compiler]) -> Searcher<'a> {
        Searcher {
            device,
            auditor: Auditor::for_device(device.info(), Validation::Off, compilers[0].timeout),
            compilers,
        }
    }

    pub fn validates(&self) -> bool {
        self.device.validator.is_some() || self.device.executor.validates()
    }

    /// `show` gets the count of cases so far.
    pub fn search(
        &self,
        seeds: &mut (impl Iterator<Item = u64> + Send),
        until: Instant,
        jobs: usize,
        show: &(dyn Fn(u64) + Sync),
    ) -> anyhow::Result<Round> {
        let (started, seeds, round) = (
            Instant::now(),
            Mutex::new(seeds),
            Mutex::new(Round::default()),
        );
        let next_seed = || {
            let round = round.lock().unwrap();
            show(round.cases);
            let goes_on = Instant::now() < until && round.failures.len() < MOST_FAILURES;
            goes_on.then(|| seeds.lock().unwrap().next()).flatten()
        };
        let work = |(): &()| {
            std::iter::from_fn(next_seed).try_for_each(|seed| self.try_seed(seed, &round))
        };
        in_parallel(&vec![(); jobs], jobs, work)?
            .into_iter()
            .collect::<anyhow::Result<()>>()?;
        let mut round = round.into_inner().unwrap();
        let size = |it: &Failure| {
            it.attempt
                .sources
                .iter()
                .map(|source| source.text().len())
                .sum::<usize>()
        };
        round
            .failures
            .sort_by_key(|it| (it.host != Stage::Compute, size(it)));
        round.time = started.elapsed();
        Ok(round)
    }

    fn try_seed(&self, seed: u64, round: &Mutex<Round>) -> anyhow::Result<()> {
        let (generated, folder) = (generate::generate(seed), scratch::folder()?);
        for (name, text) in &generated.files {
            files::write(&folder.path().join(name), text)?;
        }
        let case = suite::load(&folder.path().join(&generated.files[0].0))?
            .pop()
            .context("a seed gave no case")?;
        let compiler = &self.compilers[(seed % self.compilers.len() as u64) as usize];
        let (attempt, has_reached_device) = self.run(&case, compiler, round);
        let mut round = round.lock().unwrap();
        match attempt.outcome.kind {
            Kind::Skip => *round.skips.entry(attempt.outcome.message).or_default() += 1,
            // The caller says that the device has stopped.
            Kind::Wedged => {}
            Kind::HarnessError => bail!(CouldNotTest(format!("seed {seed}: {}", attempt.outcome))),
            kind => {
                round.cases += 1;
                if kind == Kind::Pass || has_reached_device {
                    round
                        .instructions
                        .extend(attempt.modules.iter().flat_map(instruction_names));
                    round.cells.extend(
                        interface::builtins(&attempt.modules)
                            .iter()
                            .map(ToString::to_string),
                    );
                }
                if kind != Kind::Pass {
                    round.failures.push(Failure {
                        seed,
                        host: generated.host,
                        case,
                        compiler: compiler.clone(),
                        attempt,
                        has_reached_device,
                        folder,
                    });
                }
            }
        }
        Ok(())
    }

    /// The device gets only what is valid, and what the reference finds right. Also gives
    /// whether it got this case.
    fn run(&self, case: &dyn Case, compiler: &Compiler, round: &Mutex<Round>) -> (Attempt, bool) {
        let prepared = self.device.prepare(case, compiler);
        let on_reference = self
            .auditor
            .nominal()
            .execute(case, prepared, Isolation::Once);
        if on_reference.outcome.kind != Kind::Pass || self.device.info().is_reference() {
            return (on_reference, false);
        }
        round.lock().unwrap().start_flight();
        let attempt = self.device.execute(
            case,
            on_reference.before_its_run(),
            Isolation::Shared { name: case.name() },
        );
        round.lock().unwrap().end_flight();
        (attempt, true)
    }
}

impl Round {
    fn start_flight(&mut self) {
        self.in_flight += 1;
        self.busy_since.get_or_insert_with(Instant::now);
    }

    fn end_flight(&mut self) {
        self.in_flight -= 1;
        if let Some(start) = self.busy_since.take_if(|_| self.in_flight == 0) {
            self.busy += start.elapsed();
        }
    }
}
