//! Runs the cases that claim each cell, and then their mutants.

use super::matrix::{CellCoverage, Remark, State};
use super::mutate::{ModeMutator, Mutant, Mutate, Mutator, NotBuilt};
use crate::compile::Compiler;
use crate::execute::Isolation;
use crate::formats::interface::check_graphics_state;
use crate::model::case::{Case, Cell};
use crate::model::modes::ModeCell;
use crate::model::outcome::{Kind, Outcome, SkipCause, Status};
use crate::model::plan::Plan;
use crate::results::expectations::Expectations;
use crate::run::{Attempt, Device};
use crate::support::jobs::in_parallel_with_bar;
use hlslc::builtins::{Builtin, Direction, Stage, TABLE};
use std::collections::{BTreeMap, BTreeSet, HashMap};

pub(crate) struct Prover<'a> {
    pub device: &'a Device,
    /// The reference, as it stands in for that device.
    pub reference: &'a Device,
    pub compiler: &'a Compiler,
    pub expectations: &'a Expectations,
    pub jobs: usize,
}

/// A case that claims cells, and what came of it unmutated.
struct Claim<'a> {
    case: &'a dyn Case,
    outcome: Outcome,
    plan: Option<Plan>,
}

/// What is known of a mutant. A later fate replaces only an earlier one of this list.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    NotRun(String),
    CountsForNothing(String),
    Survived(String),
    Omitted(String),
    /// With the name of the case.
    Caught(String),
}

/// What a case can claim.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Subject {
    Builtin(Cell),
    Mode(ModeCell),
}

impl Subject {
    fn claimed_by(case: &dyn Case) -> BTreeSet<Subject> {
        let builtins = case.proves().iter().copied().map(Subject::Builtin);
        let modes = case.proves_modes().iter().copied().map(Subject::Mode);
        builtins.chain(modes).collect()
    }

    fn mutator(self, plan: &Plan) -> Result<Box<dyn Mutate + '_>, String> {
        Ok(match self {
            Subject::Builtin(cell) => Box::new(Mutator::new(plan, cell)?),
            Subject::Mode(cell) => Box::new(ModeMutator::new(plan, cell)?),
        })
    }

    fn coverage(self, state: State) -> CellCoverage {
        match self {
            Subject::Builtin(cell) => CellCoverage::of_builtin(cell, state),
            Subject::Mode(cell) => CellCoverage::of_mode(cell, state),
        }
    }
}

impl Prover<'_> {
    /// Every builtin's cell that is not one vendor's, those of vendors that a case claims, and
    /// every mode's.
    pub fn prove(&self, cases: &[&dyn Case]) -> anyhow::Result<Vec<CellCoverage>> {
        let cases: Vec<_> = cases
            .iter()
            .copied()
            .filter(|&case| !Subject::claimed_by(case).is_empty())
            .collect();
        let claims =
            in_parallel_with_bar("cases", &cases, self.jobs, |&case| self.run_unmutated(case))?;
        let mut cells: BTreeMap<Subject, Vec<&Claim>> = standard_cells()
            .map(Subject::Builtin)
            .chain(ModeCell::all().map(Subject::Mode))
            .map(|cell| (cell, Vec::new()))
            .collect();
        for claim in one_from_each_file_first(&claims) {
            for cell in Subject::claimed_by(claim.case) {
                cells.entry(cell).or_default().push(claim);
            }
        }
        in_parallel_with_bar(
            "cells",
            &Vec::from_iter(cells),
            self.jobs,
            |(cell, claims)| self.prove_cell(*cell, claims),
        )
    }

    fn run_unmutated<'a>(&self, case: &'a dyn Case) -> Claim<'a> {
        let Attempt { outcome, plan, .. } = match self.expectations.skip(case.name()) {
            Some(why) => Attempt::new(Outcome::skip(SkipCause::Listed, why)),
            None => self.device.attempt(case, self.compiler),
        };
        // A driver may pass a case that is undefined, and then any mutant may differ by luck.
        let on_reference = plan
            .clone()
            .filter(|_| outcome.kind == Kind::Pass && !self.device.info().is_reference());
        let on_reference = on_reference.map(|plan| {
            self.reference
                .execute(case, Attempt::planned(plan), Isolation::Once)
                .outcome
        });
        let outcome = on_reference
            .filter(|it| it.kind == Kind::Undefined)
            .unwrap_or(outcome);
        Claim {
            case,
            outcome,
            plan,
        }
    }

    fn prove_cell(&self, cell: Subject, claims: &[&Claim]) -> CellCoverage {
        let failures: Vec<_> = claims
            .iter()
            .filter(|claim| claim.outcome.kind.is_failure())
            .map(|claim| self.failure(claim))
            .collect();
        if !failures.is_empty() {
            let is_expected = failures.iter().all(|(is_expected, _)| *is_expected);
            let remarks = failures.into_iter().map(|(_, remark)| remark).collect();
            return CellCoverage {
                is_expected,
                remarks,
                ..cell.coverage(State::Failing)
            };
        }
        let (mut fates, mut remarks, mut cases) = (BTreeMap::new(), Vec::new(), Vec::new());
        for claim in claims {
            let mutator = match &claim.plan {
                Some(plan) if claim.outcome.kind == Kind::Pass => cell.mutator(plan),
                _ => Err(claim.outcome.message.clone()),
            };
            match mutator {
                Ok(mutator) => {
                    cases.push(claim.case.name().to_owned());
                    self.try_mutants(claim, &*mutator, &mut fates);
                }
                Err(why) => remarks.push(Remark::new(claim.case.name(), why)),
            }
        }
        if fates.is_empty() {
            let lacks = |claim: &&Claim| claim.outcome.skip_cause == Some(SkipCause::Device);
            let is_unsupported = claims.iter().any(lacks)
                && claims.iter().all(|claim| claim.outcome.kind == Kind::Skip);
            remarks.dedup_by(|a, b| a.why == b.why);
            let state = if is_unsupported {
                State::Unsupported
            } else {
                State::Untested
            };
            return CellCoverage {
                remarks,
                ..cell.coverage(state)
            };
        }
        cases.sort();
        CellCoverage {
            cases,
            ..conclude(cell, fates)
        }
    }

    /// Whether the expectations record this failure, and a line on it.
    fn failure(&self, claim: &Claim) -> (bool, Remark) {
        let (name, own) = (
            claim.case.name(),
            claim.case.expected_failure(self.device.info()),
        );
        match self.expectations.status(name, claim.outcome.kind, own) {
            (Status::ExpectedFail | Status::KnownFlake, why) => (
                true,
                Remark::new(name, format!("known: {}", why.unwrap_or_default())),
            ),
            _ => (false, Remark::new(name, first_line(&claim.outcome))),
        }
    }

    /// Tries each mutant that no earlier case has settled.
    fn try_mutants(&self, claim: &Claim, mutator: &dyn Mutate, fates: &mut BTreeMap<Mutant, Fate>) {
        let name = claim.case.name();
        let run = |mutant: &Mutant| {
            mutator
                .build(mutant, self.device.info(), &|plan| {
                    self.is_defined(claim, plan)
                })
                .map(|plan| {
                    if mutator.is_caught_by_refusal() {
                        self.run_refusable_mutant(claim, plan)
                    } else {
                        self.run_mutant(claim, plan)
                    }
                })
        };
        let control = std::cell::LazyCell::new(|| run(&Mutant::Control));
        for mutant in mutator.mutants() {
            if matches!(fates.get(&mutant), Some(Fate::Caught(_) | Fate::Omitted(_))) {
                continue;
            }
            let fate = match run(&mutant) {
                Ok(first) => {
                    let again = || run(&mutant).is_ok_and(|it| it.kind == Kind::Mismatch);
                    let control_passes =
                        || (*control).as_ref().is_ok_and(|it| it.kind == Kind::Pass);
                    fate(
                        name,
                        claim.case.is_confirmed(),
                        &first,
                        again,
                        control_passes,
                    )
                }
                Err(NotBuilt::Omitted(why)) => Fate::Omitted(why),
                Err(NotBuilt::NotHere(why)) => Fate::NotRun(format!("not run in {name}: {why}")),
                Err(NotBuilt::Unwritten) => continue,
            };
            if fates.get(&mutant).is_none_or(|earlier| {
                std::mem::discriminant(earlier) != std::mem::discriminant(&fate) && *earlier < fate
            }) {
                fates.insert(mutant, fate);
            }
        }
    }

    /// As [`Prover::run_mutant`], but a refusal counts as a mismatch.
    fn run_refusable_mutant(&self, claim: &Claim, plan: Plan) -> Outcome {
        if let Err(why) = check_graphics_state(&plan) {
            return Outcome::new(Kind::Mismatch, why);
        }
        let mut outcome = self.run_mutant(claim, plan);
        if let Kind::InvalidModule | Kind::BrokenRule | Kind::Undefined = outcome.kind {
            outcome.kind = Kind::Mismatch;
        }
        outcome
    }

    /// Whether the reference runs a mutant to its end, and finds nothing undefined in it.
    fn is_defined(&self, claim: &Claim, plan: &Plan) -> bool {
        let attempt =
            self.reference
                .execute(claim.case, Attempt::planned(plan.clone()), Isolation::Once);
        matches!(attempt.outcome.kind, Kind::Pass | Kind::Mismatch) && !attempt.has_warnings()
    }

    fn run_mutant(&self, claim: &Claim, plan: Plan) -> Outcome {
        let originals = claim.plan.as_ref().map_or(0, |plan| plan.modules.len());
        // The layer runs spirv-val itself, which saves starting a process for each mutant.
        let mutated = if self.device.executor.validates() {
            &[]
        } else {
            &plan.modules[originals..]
        };
        if let Err(invalid) = mutated
            .iter()
            .try_for_each(|module| self.device.validate(module))
        {
            return invalid;
        }
        let isolation = Isolation::Shared {
            name: claim.case.name(),
        };
        self.device
            .execute(claim.case, Attempt::planned(plan), isolation)
            .outcome
    }
}

/// What a mutant's `outcome` in the case `name` shows. The two runs that a catch needs beside it
/// are made only if they matter.
fn fate(
    name: &str,
    is_confirmed: bool,
    outcome: &Outcome,
    mismatches_again: impl FnOnce() -> bool,
    control_passes: impl FnOnce() -> bool,
) -> Fate {
    Fate::CountsForNothing(if outcome.kind == Kind::Pass {
        return Fate::Survived(format!("{name} still passes"));
    } else if outcome.kind != Kind::Mismatch {
        format!("no readback from {name}: {}", first_line(outcome))
    } else if !is_confirmed {
        format!("nothing has confirmed the golden of {name}: see `bless`")
    } else if !control_passes() {
        format!("{name} also fails when it is rewritten with the right value")
    } else if !mismatches_again() {
        format!("{name} caught it once, and not a second time")
    } else {
        return Fate::Caught(name.to_owned());
    })
}

fn conclude(cell: Subject, fates: BTreeMap<Mutant, Fate>) -> CellCoverage {
    let mut coverage = cell.coverage(State::Exercised);
    for (mutant, fate) in fates {
        coverage.has_one_value |= matches!((&mutant, &fate), (Mutant::Zero, Fate::Omitted(_)));
        match fate {
            Fate::Caught(case) => {
                coverage.caught.push(mutant.to_string());
                coverage.caught_by.insert(mutant.to_string(), case);
            }
            Fate::Omitted(why) => coverage.omitted.push(Remark::new(mutant, why)),
            Fate::Survived(why) | Fate::CountsForNothing(why) | Fate::NotRun(why) => {
                coverage.remarks.push(Remark::new(mutant, why));
            }
        }
    }
    if coverage.remarks.is_empty() && !coverage.caught.is_empty() {
        coverage.state = State::Proven;
    } else if coverage.remarks.is_empty() && coverage.is_mode() {
        coverage.state = State::Unobservable;
    }
    coverage
}

fn standard_cells() -> impl Iterator<Item = Cell> {
    let of_builtin = |builtin: &'static Builtin| {
        let places =
            Stage::all().flat_map(|stage| [(stage, Direction::In), (stage, Direction::Out)]);
        let allowed = places.filter(|&(stage, direction)| builtin.allows(stage, direction));
        allowed.map(|(stage, direction)| Cell {
            builtin: builtin.number,
            stage,
            direction,
        })
    };
    TABLE
        .iter()
        .filter(|builtin| !builtin.vendor)
        .flat_map(of_builtin)
}

/// A file's variants mostly catch the same mutants, so another file is the better next try.
fn one_from_each_file_first<'a, 'c>(claims: &'a [Claim<'c>]) -> Vec<&'a Claim<'c>> {
    let mut counts = HashMap::new();
    let rank = |claim: &'a Claim<'c>| {
        let count = counts
            .entry((claim.case.path(), Subject::claimed_by(claim.case)))
            .or_insert(0);
        *count += 1;
        (*count, claim)
    };
    let mut ranked: Vec<_> = claims.iter().map(rank).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, claim)| claim).collect()
}

fn first_line(outcome: &Outcome) -> String {
    outcome
        .to_string()
        .lines()
        .take(2)
        .map(str::trim)
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_is_proven_only_if_a_mutant_is_caught_and_none_escapes() {
        let cell = Subject::Builtin(standard_cells().next().unwrap());
        let (caught, omitted) = (Fate::Caught as fn(_) -> _, Fate::Omitted as fn(_) -> _);
        for (first, second, state) in [
            (caught, caught, State::Proven),
            (caught, omitted, State::Proven),
            (omitted, omitted, State::Exercised),
            (caught, Fate::Survived, State::Exercised),
            (caught, Fate::CountsForNothing, State::Exercised),
            (caught, Fate::NotRun, State::Exercised),
        ] {
            let fates = [
                (Mutant::Control, first(String::new())),
                (Mutant::Zero, second(String::new())),
            ];
            assert_eq!(conclude(cell, fates.into()).state, state);
        }
    }

    #[test]
    fn a_catch_needs_a_confirmed_golden_a_passing_control_and_a_repeat() {
        for (kind, is_confirmed, repeats, control_passes, is_caught) in [
            (Kind::Mismatch, true, true, true, true),
            (Kind::Mismatch, false, true, true, false),
            (Kind::Mismatch, true, false, true, false),
            (Kind::Mismatch, true, true, false, false),
            (Kind::Pass, true, true, true, false),
            (Kind::Crash, true, true, true, false),
            (Kind::BadCheck, true, true, true, false),
        ] {
            let outcome = Outcome::new(kind, "");
            let fate = fate(
                "case",
                is_confirmed,
                &outcome,
                || repeats,
                || control_passes,
            );
            assert_eq!(matches!(fate, Fate::Caught(_)), is_caught, "{kind:?}");
        }
    }
}
