//! Casts an oracle's roles from what triage has found: who is suspected, and who knows better.

use super::{Authority, Oracle, Party, poisoned_places};
use crate::compile::{Compiler, Validator};
use crate::execute::Isolation;
use crate::formats::reduced::{Candidate, Frozen};
use crate::judge::allowed::{Expected, Promise};
use crate::model::device::Validation;
use crate::model::exit::CouldNotTest;
use crate::model::flags;
use crate::model::outcome::Kind;
use crate::model::plan::Plan;
use crate::run::Device;
use crate::tools::audit::{Audit, Auditor, Soundness};
use crate::tools::reduce::Options;
use crate::tools::triage::{Blame, Survey, Trial, Verdict};
use anyhow::{bail, ensure};
use std::time::{Duration, Instant};

/// Runs of a flaky suspect, before a candidate is taken not to fail.
const FLAKY_TRIES: usize = 12;
/// An edit may make a loop endless. The reference waits this many times as long as it needed at
/// first, and no less than [`LEAST_PATIENCE`].
const PATIENCE: u32 = 10;
const LEAST_PATIENCE: Duration = Duration::from_millis(300);
const UNGUARDED: &str =
    "Warning: the reference cannot run this case, so an edit may leave it undefined.";

struct Casting<'a, 'v> {
    survey: &'a Survey<'a>,
    verdict: &'v Verdict,
    suspect: &'a Trial,
}

impl<'a> Oracle<'a> {
    /// Also returns the unreduced case, and the values that it expects.
    pub fn establish(
        survey: &'a Survey,
        verdict: &Verdict,
        options: &Options,
    ) -> anyhow::Result<(Oracle<'a>, Candidate, Vec<Expected>)> {
        let (lab, suspect) = (survey.lab, survey.studied());
        let casting = Casting {
            survey,
            verdict,
            suspect,
        };
        casting.check(options)?;

        let witness = casting.witness();
        let right = witness.unwrap_or(suspect);
        let (authority, source_of_truth) = casting.authority(right)?;
        let guard = casting
            .beside()
            .find(|it| casting.compiler(it).keeps_undefined_behaviour() && casting.is_defined(it));
        let on_reference = casting.audit(suspect).filter(|audit| {
            casting.is_compilers()
                && matches!(authority, Authority::Reference(_))
                && matches!(audit.soundness, Soundness::Wrong | Soundness::Undefined)
        });
        let (failure, place) = match on_reference {
            Some(audit) => (&audit.attempt.outcome, casting.on_reference(suspect)),
            None => (&suspect.attempt.outcome, survey.describe(suspect)),
        };
        let readbacks = guard
            .into_iter()
            .chain([right])
            .filter_map(|it| casting.audit(it)?.attempt.readback.as_ref());
        let mut oracle = Oracle {
            description: format!(
                "Suspect: {place}, with {}\nWitness: {source_of_truth}",
                failure.kind.name()
            ),
            suspect: casting.party(suspect),
            device: on_reference.is_none().then(|| &lab.devices[suspect.device]),
            authority,
            witness: witness.map(|it| casting.party(it)),
            guard: guard
                .filter(|it| it.route != right.route)
                .map(|it| casting.party(it)),
            validator: Validator::find(lab.devices[suspect.device].info()),
            failure: failure.clone(),
            tries: if suspect.is_flaky() { FLAKY_TRIES } else { 1 },
            wrong: None,
            may_move: options.may_move,
            promise: verdict
                .deviations
                .first()
                .map_or(Promise::Steady, |it| it.expected.promise),
            may_warn: casting
                .audit(right)
                .is_some_and(|it| it.attempt.has_warnings()),
            poisoned: readbacks.flat_map(poisoned_places).collect(),
            parts: None,
        };
        let candidate = casting.candidate(right);
        let expected = oracle.judge(&candidate)?;
        let expected = expected.ok_or_else(|| {
            casting.stop("the failure does not show again in a value that the specification fixes")
        })?;
        Ok((oracle, candidate, expected))
    }
}

impl<'a> Casting<'a, '_> {
    fn check(&self, options: &Options) -> anyhow::Result<()> {
        let Verdict {
            blame,
            could_not_test,
            ..
        } = *self.verdict;
        ensure!(
            blame != Blame::None && !could_not_test,
            self.stop("the case does not fail, so there is nothing to reduce")
        );
        ensure!(
            blame != Blame::Case,
            self.stop(
                "the case itself is at fault, so none can witness against a compiler or a \
             driver: see `audit`"
            )
        );
        ensure!(
            !(self.is_compilers() && options.spirv),
            "the fault is the compiler's, so only its source can be reduced: leave out --spirv"
        );
        Ok(())
    }

    fn stop(&self, why: &str) -> CouldNotTest {
        CouldNotTest(format!("{why}\n{}\n{}", self.survey.table(), self.verdict))
    }

    fn is_compilers(&self) -> bool {
        self.verdict.blame == Blame::Compiler || self.suspect.modules_vary
    }

    /// The trials of the suspect's source on the suspect's device.
    fn beside(&self) -> impl Iterator<Item = &'a Trial> {
        let language = self.compiler(self.suspect).language();
        let trials = self.survey.trials.iter();
        trials.filter(move |it| {
            it.device == self.suspect.device && self.compiler(it).language() == language
        })
    }

    /// A compiler that is right where the suspect is wrong.
    fn witness(&self) -> Option<&'a Trial> {
        match self.verdict.witness {
            _ if !self.is_compilers() => None,
            Some(route) => Some(self.survey.trial(route, self.suspect.device)),
            None => self
                .beside()
                .find(|it| it.route != self.suspect.route && it.passes()),
        }
    }

    /// What runs the modules of `right` for the right answer, and its name.
    fn authority(&self, right: &Trial) -> anyhow::Result<(Authority<'a>, String)> {
        let (survey, kind) = (self.survey, self.suspect.kind());
        let soundness = self.audit(right).map(|it| it.soundness);
        let passing = survey
            .trials
            .iter()
            .find(|it| it.route == right.route && it.passes());
        let needs_no_answer = matches!(
            kind,
            Kind::Crash
                | Kind::DeviceLost
                | Kind::CompilerCrash
                | Kind::InvalidModule
                | Kind::BrokenRule
        );
        Ok(match (&right.attempt.plan, passing) {
            _ if soundness == Some(Soundness::Wrong) && kind == Kind::Mismatch => {
                bail!(self.stop("no compiler is right with this source, so none can witness"))
            }
            (Some(plan), _) if self.is_defined(right) => {
                let auditor = auditor_for(
                    plan,
                    &survey.lab.devices[self.suspect.device],
                    self.compiler(right).timeout,
                );
                (
                    Authority::Reference(Box::new(auditor)),
                    self.on_reference(right),
                )
            }
            (_, Some(passing)) if soundness != Some(Soundness::Undefined) => (
                Authority::Device(&survey.lab.devices[passing.device]),
                format!("{}\n{UNGUARDED}", survey.describe(passing)),
            ),
            _ if needs_no_answer => (Authority::None, format!("none\n{UNGUARDED}")),
            _ => bail!(self.stop(
                "neither the reference nor another device is right with this source, so \
                 none can witness"
            )),
        })
    }

    /// The flags of the command line that go into the case, so that it runs without them.
    fn kept_flags(&self) -> Vec<String> {
        let mut kept = self.compiler(self.suspect).flags.clone();
        // A witness may be the same compiler with another -O.
        kept.retain(|flag| !(self.is_compilers() && flag.starts_with("-O")));
        if flags::check(&kept).is_ok() {
            kept
        } else {
            Vec::new()
        }
    }

    fn party(&self, trial: &Trial) -> Party {
        let (mut compiler, kept) = (self.compiler(trial).clone(), self.kept_flags());
        compiler.flags.retain(|flag| !kept.contains(flag));
        Party::new(compiler)
    }

    fn candidate(&self, right: &Trial) -> Candidate {
        let mut sources = self.suspect.attempt.sources.clone();
        for source in sources
            .iter_mut()
            .filter(|it| self.compiler(self.suspect).translates(it))
        {
            source.flags.extend(self.kept_flags());
        }
        let any_plan = || self.beside().find_map(|it| it.attempt.plan.clone());
        let plan = right
            .attempt
            .plan
            .clone()
            .or_else(any_plan)
            .unwrap_or_default();
        Candidate {
            sources,
            frozen: Frozen::of(&plan),
        }
    }

    fn compiler(&self, trial: &Trial) -> &'a Compiler {
        &self.survey.lab.routes[trial.route]
    }

    fn audit(&self, trial: &Trial) -> Option<&'a Audit> {
        self.survey.audits[trial.route].as_ref()
    }

    fn is_defined(&self, trial: &Trial) -> bool {
        self.audit(trial).is_some_and(|it| {
            matches!(
                it.soundness,
                Soundness::Sound | Soundness::Overspecified | Soundness::Wrong
            )
        })
    }

    fn on_reference(&self, trial: &Trial) -> String {
        format!("{} on the reference", self.survey.route_name(trial.route))
    }
}

/// The reference as it stands in for `device`, with the patience that `plan` calls for.
fn auditor_for(plan: &Plan, device: &Device, timeout: Duration) -> Auditor {
    let auditor = Auditor::for_device(device.info(), Validation::Off, timeout);
    let started = Instant::now();
    let _ = auditor.nominal().run(plan, Isolation::Once);
    let patience = (started.elapsed() * PATIENCE).clamp(LEAST_PATIENCE.min(timeout), timeout);
    Auditor::for_device(device.info(), Validation::Off, patience)
}
