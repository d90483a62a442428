//! `explore.json` and each finding's `finding.json`. A change of their shape raises [`VERSION`].

use super::cause::Cause;
use super::generate;
use super::search::Round;
use crate::results::events::Shard;
use crate::support::stored::check_json_version;
use crate::support::{output, yaml};
use crate::tools::triage::Blame;
use anyhow::{Context, anyhow, ensure};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(crate) const VERSION: u32 = 1;
const STATE: &str = "explore.json";
pub(super) const FINDING: &str = "finding.json";
const MOST_SEEDS_KEPT: usize = 20;

/// How far a run has come.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct State {
    version: u32,
    pub(super) generator: u32,
    pub(super) device: String,
    pub(super) compilers: Vec<String>,
    /// As `I/N`.
    shard: String,
    pub(super) first_seed: u64,
    pub(super) next_seed: u64,
    pub(super) cases: u64,
    /// By reason.
    pub(super) skips: BTreeMap<String, u64>,
    /// The names of the findings that no earlier run had.
    pub(super) new_findings: Vec<String>,
    /// The failures whose cause an earlier run had found.
    pub(super) known_failures: u64,
    /// The seeds that failed too near the end of the budget.
    pub(super) unstudied: Vec<u64>,
    pub(super) seconds: f64,
    /// Those of `seconds` that were not spent on findings.
    pub(super) searching_seconds: f64,
    /// Those of `searching_seconds` in which the driver had a case.
    pub(super) busy_seconds: f64,
    pub(super) instructions: BTreeSet<String>,
    pub(super) cells: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Finding {
    version: u32,
    pub(super) name: String,
    pub(super) title: String,
    /// Such as `driver (certain)`.
    pub(super) verdict: String,
    pub(super) generator: u32,
    pub(super) compiler: String,
    /// The first is the seed in the finding's folder.
    pub(super) seeds: Vec<u64>,
    pub(super) failures: u64,
    /// See [`Cause`].
    fault: String,
    marks: BTreeSet<String>,
}

fn read<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let context = || format!("cannot read {}", path.display());
    let document = serde_json::from_str(&yaml::read_text(path)?).with_context(context)?;
    check_json_version(&document, VERSION).map_err(|why| anyhow!("{}: {why}", path.display()))?;
    serde_json::from_value(document).with_context(context)
}

fn write(path: &Path, value: &impl Serialize) -> anyhow::Result<()> {
    output::write(path, serde_json::to_string_pretty(value)? + "\n")
}

impl State {
    pub(super) fn new(
        device: String,
        compilers: Vec<String>,
        first_seed: u64,
        shard: Shard,
    ) -> State {
        let (cases, skips, new_findings, known_failures, unstudied, instructions, cells) =
            Default::default();
        State {
            version: VERSION,
            generator: generate::VERSION,
            device,
            compilers,
            shard: format!("{}/{}", shard.index, shard.count),
            first_seed,
            next_seed: first_seed,
            cases,
            skips,
            new_findings,
            known_failures,
            unstudied,
            seconds: 0.0,
            searching_seconds: 0.0,
            busy_seconds: 0.0,
            instructions,
            cells,
        }
    }

    /// The run in `folder`, if there is one, which must have been set up as this one is.
    pub(super) fn resumed_from(self, folder: &Path) -> anyhow::Result<State> {
        let path = folder.join(STATE);
        if !path.exists() {
            return Ok(self);
        }
        let earlier: State = read(&path)?;
        let setup = |it: &State| {
            format!(
                "generator {}, shard {}, {} on {}",
                it.generator,
                it.shard,
                it.compilers.join(", "),
                it.device
            )
        };
        ensure!(
            setup(&earlier) == setup(&self),
            "cannot resume: {} is of {}",
            path.display(),
            setup(&earlier)
        );
        Ok(earlier)
    }

    pub(super) fn write(&self, folder: &Path) -> anyhow::Result<()> {
        write(&folder.join(STATE), self)
    }

    pub(super) fn add(&mut self, round: &Round) {
        self.cases += round.cases;
        for (reason, count) in &round.skips {
            *self.skips.entry(reason.clone()).or_default() += count;
        }
        self.searching_seconds += round.time.as_secs_f64();
        self.busy_seconds += round.busy.as_secs_f64();
        self.instructions.extend(round.instructions.iter().cloned());
        self.cells.extend(round.cells.iter().cloned());
    }
}

impl Finding {
    pub(super) fn new(
        name: String,
        title: String,
        verdict: String,
        compiler: String,
        seed: u64,
        cause: Cause,
    ) -> Finding {
        Finding {
            version: VERSION,
            name,
            title,
            verdict,
            generator: generate::VERSION,
            compiler,
            seeds: vec![seed],
            failures: 1,
            fault: cause.fault,
            marks: cause.marks,
        }
    }

    pub(super) fn read(path: &Path) -> anyhow::Result<Finding> {
        read(path)
    }

    pub(super) fn write(&self, folder: &Path) -> anyhow::Result<()> {
        write(&folder.join(FINDING), self)
    }

    pub(super) fn is_flaky(&self) -> bool {
        self.verdict == Blame::Flaky.to_string()
    }

    pub(super) fn cause(&self) -> Cause {
        Cause {
            fault: self.fault.clone(),
            marks: self.marks.clone(),
        }
    }

    pub(super) fn add_seed(&mut self, seed: u64) {
        if !self.seeds.contains(&seed) {
            self.failures += 1;
            self.seeds
                .extend((self.seeds.len() < MOST_SEEDS_KEPT).then_some(seed));
        }
    }

    /// Takes in a finding with the same cause.
    pub(super) fn absorb(&mut self, other: Finding) {
        self.failures += other.failures - other.seeds.len() as u64;
        other.seeds.into_iter().for_each(|seed| self.add_seed(seed));
    }
}
