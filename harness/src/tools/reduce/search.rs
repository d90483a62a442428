//! Tries edits until none is left that keeps the failure.

use super::edits::Tactic;
use super::oracle::Oracle;
use super::{Options, spirv, syntax, work};
use crate::formats::reduced::{self, Candidate};
use crate::judge::allowed::Expected;
use crate::model::source::Code;
use crate::spirv::Index;
use std::collections::HashSet;
use std::time::Instant;

pub(super) struct Search<'a> {
    name: &'a str,
    oracle: Oracle<'a>,
    options: &'a Options,
    report: &'a dyn Fn(&str),
    started: Instant,
    /// Hashes of the candidates that need no second try.
    seen: HashSet<String>,
    pub best: Candidate,
    pub tries: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        name: &'a str,
        oracle: Oracle<'a>,
        first: Candidate,
        options: &'a Options,
        report: &'a dyn Fn(&str),
    ) -> Search<'a> {
        Search {
            name,
            oracle,
            options,
            report,
            started: Instant::now(),
            seen: HashSet::new(),
            best: first,
            tries: 0,
        }
    }

    pub fn has_time(&self) -> bool {
        self.started.elapsed() < self.options.budget
    }

    pub fn save(&self, expected: &[Expected]) -> anyhow::Result<()> {
        reduced::write(
            &self.options.out,
            self.name,
            &self.oracle.to_string(),
            &self.best,
            expected,
        )
    }

    pub fn run(&mut self) -> anyhow::Result<()> {
        for index in 0..self.best.sources.len() {
            self.preprocess(index)?;
        }
        if self.oracle.suspects_a_driver() {
            self.compile(true)?;
        }
        self.reduce()?;
        // A case names no compiler, so a driver's fault that needs one keeps its modules.
        if self.oracle.suspects_a_driver()
            && (self.options.spirv || !self.oracle.needs_no_flag(&self.best))
        {
            self.compile(false)?;
            self.reduce()?;
        }
        Ok(())
    }

    fn preprocess(&mut self, index: usize) -> anyhow::Result<()> {
        let source = self.best.sources[index].clone();
        let Some(language) = source.language() else {
            return Ok(());
        };
        // Where the fault lies in preprocessing, only the includes can be put in place.
        for whole in syntax::preprocessed(&source)
            .into_iter()
            .chain([syntax::with_includes(&source)])
        {
            if self.keep_if_failing(self.best.with_code(index, language.code(whole)))? {
                break;
            }
        }
        Ok(())
    }

    fn compile(&mut self, only_assembly: bool) -> anyhow::Result<()> {
        if let Some(compiled) = self.oracle.compiled(&self.best, only_assembly) {
            self.keep_if_failing(compiled)?;
        }
        Ok(())
    }

    fn reduce(&mut self) -> anyhow::Result<()> {
        let mut progressed = true;
        while progressed && self.has_time() {
            progressed = self.reduce_work()?;
            for tactic in Tactic::ALL {
                // Edits inside statements are many, so they wait until no whole statement can go.
                if tactic >= Tactic::Simplify && progressed {
                    break;
                }
                for index in 0..self.best.sources.len() {
                    progressed |= self.reduce_source(index, tactic)?;
                }
            }
            for tactic in spirv::TACTICS {
                if tactic.is_last_resort && progressed {
                    break;
                }
                for index in 0..self.best.sources.len() {
                    progressed |= self.reduce_module(index, tactic)?;
                }
            }
            (self.report)(&format!("{}, after {} tries", self.best.size(), self.tries));
        }
        Ok(())
    }

    fn reduce_work(&mut self) -> anyhow::Result<bool> {
        let (mut progressed, mut position) = (false, 0);
        while self.has_time()
            && let Some(plan) = work::smaller(&self.best.frozen.plan, position)
        {
            let mut candidate = self.best.clone();
            candidate.frozen.plan = plan;
            if self.keep_if_failing(candidate.without_unused())? {
                progressed = true;
            } else {
                position += 1;
            }
        }
        Ok(progressed)
    }

    fn reduce_source(&mut self, index: usize, tactic: Tactic) -> anyhow::Result<bool> {
        let Some(language) = self.best.sources[index].language() else {
            return Ok(false);
        };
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
                && self.keep_if_failing(self.best.with_code(index, language.code(after)))?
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

    /// Tries a tactic's edits many at a time, then half as many, and at last one by one.
    fn reduce_module(&mut self, source: usize, tactic: &spirv::Tactic) -> anyhow::Result<bool> {
        let (mut progressed, mut position) = (false, 0);
        let mut at_a_time = if tactic.combines { usize::MAX } else { 1 };
        while self.has_time()
            && self.oracle.validates()
            && let Code::Binary(module) = &self.best.sources[source].code
            && let Ok(index) = Index::of(&module.words)
        {
            let edits = (tactic.edits)(&index);
            loop {
                at_a_time = at_a_time.min(edits.len()).max(1);
                if position >= edits.len() && at_a_time > 1 {
                    (at_a_time, position) = (at_a_time.div_ceil(2), 0);
                }
                let Some(chosen) = edits
                    .get(position..)
                    .filter(|it| !it.is_empty() && self.has_time())
                else {
                    return Ok(progressed);
                };
                if self.keep_an_edited_module(
                    source,
                    &index,
                    &chosen[..at_a_time.min(chosen.len())],
                )? {
                    progressed = true;
                    break;
                }
                position += at_a_time;
            }
        }
        Ok(progressed)
    }

    fn keep_an_edited_module(
        &mut self,
        source: usize,
        index: &Index,
        edits: &[spirv::Edit],
    ) -> anyhow::Result<bool> {
        // A driver may crash on code whose result nothing needs, so that is also tried left in.
        for module in spirv::apply(index, edits).take(if self.oracle.is_crash() { 2 } else { 1 }) {
            if self.keep_if_failing(self.best.with_code(source, Code::Binary(module)))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn keep_if_failing(&mut self, candidate: Candidate) -> anyhow::Result<bool> {
        if candidate == self.best || !self.seen.insert(candidate.hash()) {
            return Ok(false);
        }
        self.tries += 1;
        let Some(expected) = self.oracle.judge(&candidate)? else {
            return Ok(false);
        };
        self.best = candidate;
        self.save(&expected)?;
        Ok(true)
    }
}
