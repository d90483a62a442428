//! Turns a survey into [evidence](super::evidence).

use super::evidence::*;
use super::{Survey, Trial};
use crate::compile::Validator;
use crate::judge::allowed::{Deviation, Promise};
use crate::judge::outputs::{differences, outputs};
use crate::model::outcome::Kind;
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::{Language, Source};
use crate::run::{Attempt, Device};
use crate::spirv::requirements::Requirements;
use crate::support::scratch;
use crate::tools::audit::{Audit, Soundness};
use crate::tools::lab::{FrontEnd, Written};

/// A device that has no room for more than this is small, and not at fault.
const MODEST_PLAN_BYTES: u64 = 64 << 20;
/// What a compiler's temporary files may need.
const SPARE_BYTES: usize = 1 << 20;

pub(super) struct Inquiry<'a> {
    pub survey: &'a Survey<'a>,
    /// The suspect on the device under study.
    pub trial: &'a Trial,
}

impl Inquiry<'_> {
    pub fn evidence(&self) -> Evidence {
        let (survey, trial) = (self.survey, self.trial);
        let validator = Validator::find(self.device(trial).info());
        // A run with validation off says nothing of the modules.
        let mut modules = trial.attempt.modules.iter();
        let refusal = modules.find_map(|it| validator.as_ref()?.validate(it).err());
        let standing = match &refusal {
            Some(outcome) if outcome.kind == Kind::InvalidModule => Standing::Refused(outcome.kind),
            _ => self.standing(trial),
        };
        // A module that the device skips still shows that its compiler takes the source.
        let has_spoken = |it: &&Trial| {
            it.runs > 0 || trial.kind().is_compilers() && !it.attempt.modules.is_empty()
        };
        let others = survey.trials.iter();
        let peers = others
            .clone()
            .filter(has_spoken)
            .filter(|it| it.device == trial.device && it.route != trial.route);
        let elsewhere =
            others.filter(|it| it.runs > 0 && it.route == trial.route && it.device != trial.device);
        Evidence {
            kind: trial.kind(),
            flakiness: trial.is_flaky().then_some(match trial.modules_vary {
                true => Flakiness::Modules,
                false => Flakiness::Results,
            }),
            is_machine_short: self.is_machine_short(),
            refused: self.refused(),
            has_inline_spirv: trial.attempt.sources.iter().any(has_inline_spirv),
            is_generated: survey.lab.is_generated,
            is_validated: validator.is_some() && refusal.is_none()
                || self.device(trial).executor.validates(),
            standing,
            has_warnings: self
                .audit(trial)
                .is_some_and(|it| it.attempt.has_warnings()),
            departure: self.departure().map(|(departure, _)| departure),
            peers: peers.map(|it| self.peer(it)).collect(),
            elsewhere: elsewhere
                .filter(|it| it.attempt.modules == trial.attempt.modules)
                .map(|it| self.elsewhere(it))
                .collect(),
        }
    }

    fn device(&self, trial: &Trial) -> &Device {
        &self.survey.lab.devices[trial.device]
    }

    fn audit(&self, trial: &Trial) -> Option<&Audit> {
        self.survey.audits[trial.route].as_ref()
    }

    fn standing(&self, trial: &Trial) -> Standing {
        let Some(audit) = self.audit(trial) else {
            return match trial.kind() {
                kind if kind.is_compilers() || kind == Kind::Interface => Standing::Refused(kind),
                _ => Standing::Unsupported,
            };
        };
        let nominal = &audit.attempt;
        match audit.soundness {
            Soundness::Sound => Standing::Sound,
            Soundness::Overspecified => Standing::Overspecified {
                passes_nominally: nominal.outcome.kind == Kind::Pass,
            },
            Soundness::Wrong => Standing::Wrong {
                is_exact: audit.is_exactly_wrong,
            },
            Soundness::Undefined
                if nominal.outcome.kind == Kind::Undefined && nominal.readback.is_some() =>
            {
                Standing::ComparesPoison
            }
            Soundness::Undefined => Standing::Undefined,
            Soundness::Unsupported if nominal.outcome.kind == Kind::Timeout => Standing::Unfinished,
            Soundness::Unsupported => Standing::Unsupported,
        }
    }

    fn is_machine_short(&self) -> bool {
        let has_room = || {
            scratch::folder().and_then(|folder| {
                std::fs::write(folder.path().join("spare"), vec![1; SPARE_BYTES])
            })
        };
        match (self.trial.kind(), &self.trial.attempt.plan) {
            (Kind::OutOfMemory, Some(plan)) => {
                let buffers = plan.buffers.iter().map(|it| it.data.len() as u64);
                buffers
                    .chain(plan.images.iter().map(|it| it.bytes()))
                    .sum::<u64>()
                    > MODEST_PLAN_BYTES
            }
            (kind, _) => kind.is_compilers() && has_room().is_err(),
        }
    }

    fn refused(&self) -> Option<Given> {
        let (lab, attempt) = (self.survey.lab, &self.trial.attempt);
        let Some(source) = attempt.refused_source.map(|index| &attempt.sources[index]) else {
            return (lab.written == Written::Spirv).then_some(Given::Spirv);
        };
        match source.language() {
            _ if !source.optimisations.is_empty() => Some(Given::Optimised),
            _ if lab.routes[self.trial.route].translates(source) => None,
            Some(_) => Some(Given::Glsl),
            None => Some(Given::Spirv),
        }
    }

    /// How the driver's mismatch departs from the reference, with the values that show it.
    ///
    /// A driver may differ from the reference in values that the case never compares. So the case
    /// judges the reference's readback with only one kind of difference put in.
    pub fn departure(&self) -> Option<(Departure, Vec<Deviation>)> {
        let (case, device) = (
            self.survey.lab.case.as_ref(),
            self.device(self.trial).info(),
        );
        let (plan, actual) =
            results(&self.trial.attempt).filter(|_| self.trial.kind() == Kind::Mismatch)?;
        let allowed = self.audit(self.trial)?.allowed()?;
        let nominal = case.judge(plan, &allowed.nominal, device);
        let matters = |readback: &Readback| {
            case.judge(plan, readback, device)
                .iter()
                .any(|it| !nominal.contains(it))
        };
        let all: Vec<_> = allowed.deviations(actual).collect();
        for promise in [Promise::Exact, Promise::Bounded, Promise::Steady] {
            let own: Vec<_> = all
                .iter()
                .filter(|it| it.expected.promise == promise)
                .cloned()
                .collect();
            let mut mixed = allowed.nominal.clone();
            own.iter().for_each(|it| it.apply(&mut mixed));
            if !own.is_empty() && matters(&mixed) {
                return Some((Departure::Breaks(promise), own));
            }
        }
        let is_chosen = matters(&allowed.with_open_bytes_of(actual));
        Some((
            if is_chosen {
                Departure::Chosen
            } else {
                Departure::WithinError
            },
            Vec::new(),
        ))
    }

    fn peer(&self, other: &Trial) -> Peer {
        let routes = &self.survey.lab.routes;
        let [own, theirs] =
            [self.trial, other].map(|it| FrontEnd::of(&routes[it.route], &it.attempt));
        let kin = match routes[other.route].language() {
            language if language != routes[self.trial.route].language() => Kin::Twin,
            _ if own == theirs => Kin::Sibling,
            Language::Hlsl if theirs == FrontEnd::Glslang => Kin::Lenient,
            _ => Kin::Independent,
        };
        Peer {
            route: other.route,
            kin,
            standing: self.standing(other),
            is_unoptimised: routes[other.route].keeps_undefined_behaviour(),
            agrees_on_reference: self.agrees_on_reference(other),
            on_device: self.likeness(other),
        }
    }

    fn agrees_on_reference(&self, other: &Trial) -> bool {
        use Standing::*;
        let audits = self.audit(self.trial).zip(self.audit(other));
        match (self.standing(self.trial), self.standing(other), audits) {
            (
                Refused(Kind::InvalidModule | Kind::BrokenRule),
                Refused(Kind::InvalidModule | Kind::BrokenRule),
                _,
            ) => true,
            (Refused(own), Refused(theirs), _) => own == theirs,
            (Undefined | ComparesPoison, Undefined | ComparesPoison, _) => true,
            (Wrong { .. }, Wrong { .. }, Some((own, theirs))) => {
                let is_allowed = |own: &Audit, theirs: &Audit| {
                    let both = own.allowed().zip(theirs.attempt.readback.as_ref());
                    both.is_some_and(|(allowed, readback)| {
                        allowed.deviations(readback).next().is_none()
                    })
                };
                own.attempt.outcome == theirs.attempt.outcome
                    || has_same_resources(&own.attempt, &theirs.attempt) && is_allowed(own, theirs)
            }
            _ => false,
        }
    }

    fn likeness(&self, other: &Trial) -> Likeness {
        let [own, theirs] = [self.trial, other].map(|it| &it.attempt.outcome);
        let is_alike = match own.kind {
            // Two drivers that crash have a fault each, and bear nothing out.
            Kind::Crash | Kind::DeviceLost | Kind::Timeout => false,
            _ => own.signature() == theirs.signature(),
        };
        match () {
            _ if other.is_flaky() => Likeness::Other,
            _ if other.passes() => Likeness::Passes,
            _ if is_alike => Likeness::FailsAlike,
            _ => Likeness::Other,
        }
    }

    fn elsewhere(&self, other: &Trial) -> Elsewhere {
        let (routes, [here, there]) = (
            &self.survey.lab.routes,
            [self.trial, other].map(|it| self.device(it).info()),
        );
        let language = routes[other.route].language();
        let mut there_too = self
            .survey
            .trials
            .iter()
            .filter(|it| it.device == other.device);
        let is_precision = results(&self.trial.attempt)
            .zip(results(&other.attempt))
            .is_some_and(|((plan, own), (_, theirs))| {
                differences(plan, &outputs(plan, theirs), &outputs(plan, own))
                    .iter()
                    .all(|it| it.may_be_precision)
            });
        let has_other_subgroups = ["subgroupSize", "minSubgroupSize", "maxSubgroupSize"]
            .iter()
            .any(|name| here.limits.get(*name) != there.limits.get(*name));
        Elsewhere {
            device: other.device,
            is_other_driver: here.driver != there.driver,
            result: self.likeness(other),
            may_both_be_right: self.trial.kind() == Kind::Mismatch
                && (is_precision
                    || has_other_subgroups && other.attempt.modules.iter().any(uses_subgroups)),
            has_passing_peer: there_too
                .any(|it| it.passes() && routes[it.route].language() == language),
        }
    }
}

fn results(attempt: &Attempt) -> Option<(&Plan, &Readback)> {
    attempt.plan.as_ref().zip(attempt.readback.as_ref())
}

/// Whether the bytes of two readbacks can be compared place by place.
fn has_same_resources(a: &Attempt, b: &Attempt) -> bool {
    let plans = a.plan.as_ref().zip(b.plan.as_ref());
    plans.is_some_and(|(a, b)| a.buffers == b.buffers && a.images == b.images)
}

fn uses_subgroups(module: &Module) -> bool {
    Requirements::read(&module.words).is_ok_and(|it| it.uses_subgroups())
}

fn has_inline_spirv(source: &Source) -> bool {
    let text = source.text();
    ["vk::ext_", "vk::Spirv", "GL_EXT_spirv_intrinsics"]
        .iter()
        .any(|it| text.contains(it))
}
