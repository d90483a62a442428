//! Runs seeds until the time is up, and collects those that fail.

use super::generate::{self, Blueprint};
use super::marks::instruction_names;
use crate::compile::Compiler;
use crate::execute::Isolation;
use crate::execute::reference::Patience;
use crate::formats::suite::{self, YamlCase};
use crate::model::case::{Case, NotRun};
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

/// A generated case, and how it has fared.
pub(super) struct Tried {
    pub blueprint: Blueprint,
    pub case: YamlCase,
    pub compiler: Compiler,
    pub attempt: Attempt,
    pub has_reached_device: bool,
    /// It holds the case's files.
    pub folder: tempfile::TempDir,
}

/// A miscompiled loop may never end, and the reference need not wait a whole timeout to tell.
pub(super) fn patience(compiler: &Compiler) -> Patience {
    Patience {
        time: compiler.timeout,
        steps: generate::MOST_STEPS,
    }
}

/// What one stretch of searching came to.
#[derive(Default)]
pub(super) struct Round {
    pub cases: u64,
    /// By reason.
    pub skips: BTreeMap<String, u64>,
    /// The simplest come first.
    pub failures: Vec<Tried>,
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
            auditor: Auditor::for_device(device.info(), Validation::Off, patience(&compilers[0])),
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
        let size = |it: &Tried| {
            it.attempt
                .sources
                .iter()
                .map(|source| source.text().len())
                .sum::<usize>()
        };
        round
            .failures
            .sort_by_key(|it| (it.blueprint.host != Stage::Compute, size(it)));
        round.time = started.elapsed();
        Ok(round)
    }

    fn try_seed(&self, seed: u64, round: &Mutex<Round>) -> anyhow::Result<()> {
        let info = self.device.info();
        if let Some(lacking) = generate::features(seed)
            .into_iter()
            .find(|it| !info.has(it))
        {
            round
                .lock()
                .unwrap()
                .skip(NotRun::device_lacks(lacking).to_string());
            return Ok(());
        }
        let compiler = &self.compilers[(seed % self.compilers.len() as u64) as usize];
        let mut tried = self.try_on_reference(generate::generate(seed), compiler)?;
        if tried.attempt.outcome.kind == Kind::Pass && !info.is_reference() {
            round.lock().unwrap().start_flight();
            let name = generate::name_of(seed);
            self.try_on_device(&mut tried, Isolation::Shared { name: &name });
            round.lock().unwrap().end_flight();
        }
        let (mut round, attempt) = (round.lock().unwrap(), &tried.attempt);
        match attempt.outcome.kind {
            Kind::Skip => round.skip(tried.attempt.outcome.message),
            // The caller says that the device has stopped.
            Kind::Wedged => {}
            Kind::HarnessError => bail!(CouldNotTest(format!("seed {seed}: {}", attempt.outcome))),
            kind => {
                round.cases += 1;
                if kind == Kind::Pass || tried.has_reached_device {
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
                    round.failures.push(tried);
                }
            }
        }
        Ok(())
    }

    pub fn try_on_reference(
        &self,
        blueprint: Blueprint,
        compiler: &Compiler,
    ) -> anyhow::Result<Tried> {
        let (own_files, folder) = (blueprint.files(), scratch::folder()?);
        for (name, text) in &own_files {
            files::write(&folder.path().join(name), text)?;
        }
        let case = suite::load(&folder.path().join(&own_files[0].0))?
            .pop()
            .context("a seed gave no case")?;
        let prepared = self.device.prepare(&case, compiler);
        Ok(Tried {
            attempt: self
                .auditor
                .nominal()
                .execute(&case, prepared, Isolation::Once),
            blueprint,
            case,
            compiler: compiler.clone(),
            has_reached_device: false,
            folder,
        })
    }

    /// The device gets only what is valid, and what has passed on the reference.
    fn try_on_device(&self, tried: &mut Tried, isolation: Isolation) {
        assert_eq!(tried.attempt.outcome.kind, Kind::Pass);
        tried.attempt = self
            .device
            .execute(&tried.case, tried.attempt.before_its_run(), isolation);
        tried.has_reached_device = true;
    }

    /// Whether a case passes on the reference and then on the device. `label` names its compiler,
    /// for which the first of this run's stands in if the run has none of that label.
    pub fn passes(&self, case: &dyn Case, label: &str) -> bool {
        let compiler = self.compilers.iter().find(|it| it.label() == label);
        let prepared = self
            .device
            .prepare(case, compiler.unwrap_or(&self.compilers[0]));
        let passes = |it: &Attempt| it.outcome.kind == Kind::Pass;
        let on_reference = self
            .auditor
            .nominal()
            .execute(case, prepared, Isolation::Once);
        passes(&on_reference)
            && passes(
                &self
                    .device
                    .execute(case, on_reference.before_its_run(), Isolation::Once),
            )
    }

    /// The smallest program found that fails as `failure` does, if any smaller one does.
    pub fn shrink(&self, failure: &Tried, deadline: Instant) -> anyhow::Result<Option<Tried>> {
        let ending = |it: &Tried| match it.attempt.outcome.kind {
            // Its values change with every edit.
            Kind::Mismatch => (it.has_reached_device, None),
            _ => (it.has_reached_device, Some(it.attempt.outcome.signature())),
        };
        let mut smallest = None;
        failure.blueprint.clone().shrink(deadline, |candidate| {
            let mut tried = self.try_on_reference(candidate.clone(), &failure.compiler)?;
            if failure.has_reached_device && tried.attempt.outcome.kind == Kind::Pass {
                self.try_on_device(&mut tried, Isolation::Once);
            }
            let fails_alike = ending(&tried) == ending(failure);
            if fails_alike {
                smallest = Some(tried);
            }
            Ok(fails_alike)
        })?;
        Ok(smallest)
    }
}

impl Round {
    fn skip(&mut self, reason: String) {
        *self.skips.entry(reason).or_default() += 1;
    }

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::Route;
    use crate::execute::reference::{Choice, Reference};

    /// Otherwise shrinking could stray from a compiler's fault to a wrong golden.
    #[test]
    fn whatever_shrinking_offers_passes_with_a_right_compiler() {
        let compilers = [Route::Hlslc, Route::Shaderc].map(Compiler::new);
        let reference = Reference::new(Choice::Nominal, compilers[0].timeout);
        let device = Device::new(Box::new(reference), Validation::Off);
        let searcher = Searcher::new(&device, &compilers);
        let (mut random, mut offers) = (fastrand::Rng::with_seed(1), 0);
        for seed in 0..5 {
            let check = |candidate: &Blueprint| {
                let tried =
                    searcher.try_on_reference(candidate.clone(), &compilers[seed as usize % 2])?;
                let Attempt {
                    outcome, sources, ..
                } = tried.attempt;
                let texts: Vec<_> = sources.iter().map(|it| it.text()).collect();
                assert_eq!(outcome.kind, Kind::Pass, "{outcome}\n{}", texts.concat());
                offers += 1;
                // Every kind of edit has its turn only while some of the program is left.
                let is_worth_shrinking = texts.concat().contains(") ^ ");
                Ok(is_worth_shrinking && random.u32(..3) == 0)
            };
            let never = Instant::now() + Duration::from_secs(3600);
            generate::generate(seed).shrink(never, check).unwrap();
        }
        assert!(offers > 100, "{offers}");
    }
}
