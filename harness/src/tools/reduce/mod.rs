//! `shaderproof reduce`: shrinks a case's sources, draws and buffers while the suspect still fails
//! as it did, and a witness still gives a well-defined answer.

mod edits;
mod oracle;
mod syntax;
mod work;

use crate::formats::reduced::{self, Candidate, Proof};
use crate::model::exit::Exit;
use crate::run::options::seconds;
use crate::support::text::{one_line, plain, say};
use crate::tools::lab::LabOptions;
use edits::Tactic;
use indicatif::ProgressBar;
use oracle::Oracle;
use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args, Debug)]
#[group(id = "reduce")]
pub(crate) struct Arguments {
    /// Keep the smallest case so far here, as reduced.yaml and its sources
    #[arg(long, value_name = "DIR", default_value = "shaderproof-out/reduced")]
    out: PathBuf,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    budget: Duration,
    #[command(flatten)]
    lab: LabOptions,
}

pub(crate) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let started = Instant::now();
    let lab = arguments.lab.open()?;
    let (oracle, best, proof) = Oracle::establish(&lab)?;
    say!("{}", plain(&oracle.to_string()));
    let lines = best.lines();
    let (bar, rejected) = (ProgressBar::new_spinner(), HashSet::new());
    let mut reducer = Reducer {
        arguments,
        name: lab.case.name(),
        oracle,
        best,
        started,
        bar,
        rejected,
        tried: 0,
    };
    reducer.save(&proof)?;
    let is_minimal = reducer.reduce()?;
    reducer.bar.finish_and_clear();

    let (now, seconds, tried) = (
        reducer.best.lines(),
        started.elapsed().as_secs_f64(),
        reducer.tried,
    );
    let ending = if is_minimal {
        ""
    } else {
        " The time budget ran out."
    };
    say!(
        "Reduced {} from {lines} to {now} lines, in {seconds:.1} s and {tried} tries.{ending}",
        one_line(lab.case.name())
    );
    say!(
        "The case is {}",
        arguments.out.join(reduced::FILE_NAME).display()
    );
    Ok(Exit::AsExpected)
}

struct Reducer<'a> {
    arguments: &'a Arguments,
    name: &'a str,
    oracle: Oracle<'a>,
    best: Candidate,
    started: Instant,
    bar: ProgressBar,
    /// Hashes of the candidates that need no second try.
    rejected: HashSet<String>,
    tried: usize,
}

impl Reducer<'_> {
    fn has_time(&self) -> bool {
        self.started.elapsed() < self.arguments.budget
    }

    fn save(&self, proof: &Proof) -> anyhow::Result<()> {
        reduced::write(
            &self.arguments.out,
            self.name,
            &self.oracle.to_string(),
            &self.best,
            proof,
        )
    }

    /// The indices of the shaders that are not given as SPIR-V.
    fn editable_sources(&self) -> Vec<usize> {
        let sources = self.best.sources.iter().enumerate();
        sources
            .filter_map(|(index, source)| source.language().map(|_| index))
            .collect()
    }

    /// Edits until no edit is left, which gives true, or until the time is spent.
    fn reduce(&mut self) -> anyhow::Result<bool> {
        for index in self.editable_sources() {
            let source = self.best.sources[index].clone();
            // Where the fault lies in preprocessing, only the includes can be put in place.
            for whole in syntax::preprocessed(&source)
                .into_iter()
                .chain([syntax::with_includes(&source)])
            {
                if self.try_candidate(self.best.with_text(index, whole), true)? {
                    break;
                }
            }
        }
        let mut progressed = true;
        while progressed && self.has_time() {
            progressed = self.reduce_work()?;
            for tactic in Tactic::ALL {
                // Edits inside statements are many, so they wait until no whole statement can go.
                if tactic == Tactic::Simplify && progressed {
                    break;
                }
                for index in self.editable_sources() {
                    progressed |= self.reduce_source(index, tactic)?;
                }
            }
            if self.bar.is_hidden() {
                say!("{} lines, after {} tries", self.best.lines(), self.tried);
            }
        }
        Ok(self.has_time())
    }

    fn reduce_work(&mut self) -> anyhow::Result<bool> {
        let (mut progressed, mut position) = (false, 0);
        while self.has_time()
            && let Some(plan) = work::smaller(&self.best.frozen.plan, position)
        {
            let mut candidate = self.best.clone();
            candidate.frozen.plan = plan;
            if self.try_candidate(candidate, true)? {
                progressed = true
            } else {
                position += 1
            }
        }
        Ok(progressed)
    }

    fn reduce_source(&mut self, index: usize, tactic: Tactic) -> anyhow::Result<bool> {
        let (mut progressed, mut position) = (false, 0);
        let mut edits = tactic.edits(&self.best.sources[index].text());
        while self.has_time()
            && let Some(edit) = edits.get(position)
        {
            let before = &self.best.sources[index].text();
            let after = edit.apply(before);
            let still_returns =
                syntax::open_ended_functions(&after) <= syntax::open_ended_functions(before);
            if still_returns
                && self
                    .try_candidate(self.best.with_text(index, after), tactic == Tactic::Delete)?
            {
                // Go on from the same place in the new text.
                let rank = edit.rank;
                edits = tactic.edits(&self.best.sources[index].text());
                (progressed, position) = (true, edits.partition_point(|edit| edit.rank < rank));
            } else {
                position += 1;
            }
        }
        Ok(progressed)
    }

    fn try_candidate(
        &mut self,
        candidate: Candidate,
        may_write_less: bool,
    ) -> anyhow::Result<bool> {
        if candidate == self.best || !self.rejected.insert(candidate.hash()) {
            return Ok(false);
        }
        self.tried += 1;
        self.bar.set_message(format!(
            "{} lines, {} tries, {} s",
            self.best.lines(),
            self.tried,
            self.started.elapsed().as_secs()
        ));
        let Some(proof) = self.oracle.judge(&candidate, may_write_less)? else {
            return Ok(false);
        };
        self.best = candidate;
        self.save(&proof)?;
        Ok(true)
    }
}
