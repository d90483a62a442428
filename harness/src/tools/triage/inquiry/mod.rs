//! From the survey to a verdict. Each rule names a party only on evidence that rules the others
//! out.

mod driver;

use super::verdict::{Blame, Confidence, Verdict};
use super::{Survey, Trial, interface};
use crate::compile::Route;
use crate::judge::outputs::{differences, outputs};
use crate::model::device::DeviceInfo;
use crate::model::outcome::Kind;
use crate::model::plan::{Module, Plan};
use crate::model::source::Language;
use crate::run::{Attempt, Device};
use crate::spirv::Index;
use crate::tools::lab::{Written, undefined_behaviour};
use rspirv::spirv::Capability;

const ANOTHER_DEVICE: &str =
    "run it on a device with another driver, or name that driver with --driver MANIFEST.";

pub(crate) fn decide(survey: &Survey) -> Verdict {
    let Some(failure) = survey.failure() else {
        return without_failure(survey);
    };
    if let Some(trial) = survey
        .suspects()
        .find(|trial| trial.route == failure.route && trial.is_flaky())
    {
        let evidence = format!(
            "{} failed in {} of {} runs.",
            survey.describe(trial),
            trial.failures,
            trial.runs
        );
        return Verdict {
            rate: Some(trial.failures as f64 / trial.runs as f64),
            ..Verdict::new(Blame::Flaky, evidence)
        };
    }
    let inquiry = Inquiry { survey, failure };
    let same_module =
        |trial: &&Trial| trial.passes() && trial.attempt.modules == failure.attempt.modules;
    match survey.trials.iter().find(same_module) {
        Some(other) if other.device == failure.device => {
            let evidence = format!(
                "{} passes with the very module that fails from the other.",
                survey.describe(other)
            );
            Verdict::unknown(
                evidence,
                "raise --repeats, since the failure may come and go.",
            )
        }
        Some(other) => inquiry.against_driver(other),
        None => inquiry.against_module(),
    }
}

fn without_failure(survey: &Survey) -> Verdict {
    let Some(passing) = survey.suspects().find(|trial| trial.passes()) else {
        let evidence = format!("It was not run: {}", survey.trials[0].attempt.outcome);
        return Verdict::unknown(evidence, "run it on a device that has what it needs.");
    };
    let verdict = Verdict::new(
        Blame::None,
        format!(
            "{} passes wherever it runs.",
            survey.route_name(passing.route)
        ),
    );
    survey
        .trials
        .iter()
        .filter(|trial| trial.fails())
        .fold(verdict, |verdict, trial| {
            verdict.and(format!(
                "{}, which is not under suspicion, gives {}.",
                survey.describe(trial),
                trial.summary()
            ))
        })
}

struct Inquiry<'a> {
    survey: &'a Survey<'a>,
    failure: &'a Trial,
}

impl Inquiry<'_> {
    fn device(&self, trial: &Trial) -> &Device {
        &self.survey.lab.devices[trial.device]
    }

    fn route(&self, trial: &Trial) -> &Route {
        &self.survey.lab.routes[trial.route].route
    }

    fn language(&self, trial: &Trial) -> Language {
        self.survey.lab.routes[trial.route].language()
    }

    /// One driver, reached by two manifests, is one device.
    fn are_distinct(&self, a: &Trial, b: &Trial) -> bool {
        let identity = |trial| {
            let DeviceInfo {
                name,
                driver_version,
                driver_info,
                ..
            } = self.device(trial).info();
            (name, driver_version, driver_info)
        };
        identity(a) != identity(b)
    }

    /// The trials that reached the device. glslang's HLSL front end silently drops builtins that it
    /// does not know.
    fn witnesses(&self) -> impl Iterator<Item = &Trial> {
        let builtins = interface::builtins(&self.failure.attempt.modules);
        self.survey.trials.iter().filter(move |trial| {
            let is_suspect = trial.route < self.survey.lab.suspects;
            let may_drop = !is_suspect
                && trial.fails()
                && matches!(self.route(trial), Route::ShadercHlsl | Route::Portable);
            let is_faithful = || builtins.is_subset(&interface::builtins(&trial.attempt.modules));
            trial.runs > 0 && trial.attempt.plan.is_some() && (!may_drop || is_faithful())
        })
    }

    fn compiler(&self, confidence: Confidence, evidence: String) -> Verdict {
        let passing = self
            .survey
            .trials
            .iter()
            .find(|trial| trial.passes() && !self.failure.attempt.modules.is_empty());
        let difference = passing.map(|trial| {
            interface::difference(&trial.attempt.modules, &self.failure.attempt.modules)
        });
        let verdict = Verdict {
            confidence: Some(confidence),
            party: Some(self.survey.route_name(self.failure.route)),
            interface_difference: difference.unwrap_or_default(),
            ..Verdict::new(Blame::Compiler, evidence)
        };
        match passing {
            Some(trial) if verdict.interface_difference.is_empty() => verdict.and(format!(
                "Its interface is the same as that of {}, which passes.",
                self.survey.route_name(trial.route)
            )),
            _ => verdict,
        }
    }

    /// The verdict where the failing module passes nowhere.
    fn against_module(&self) -> Verdict {
        let (survey, failure) = (self.survey, self.failure);
        if let Some(verdict) = self.against_given_shader() {
            return verdict;
        }
        let name = survey.route_name(failure.route);
        let passing: Vec<_> = survey
            .trials
            .iter()
            .filter(|trial| trial.passes())
            .collect();

        let same_source = passing
            .iter()
            .find(|trial| self.language(trial) == self.language(failure));
        let beside = passing.iter().find(|trial| trial.device == failure.device);
        match (failure.kind(), same_source, beside) {
            (Kind::InvalidModule, ..) => self.compiler(
                Confidence::Certain,
                format!("{name} gives an invalid module."),
            ),
            (Kind::BrokenRule, ..) => self.compiler(
                Confidence::Certain,
                format!("{name}'s module breaks `check`."),
            ),
            (Kind::CompilerCrash, ..) => {
                self.compiler(Confidence::Certain, format!("{name} crashes."))
            }
            (Kind::CompileError | Kind::CompilerTimeout | Kind::Interface, Some(other), _) => {
                let (kind, other) = (failure.kind().name(), survey.route_name(other.route));
                self.compiler(
                    Confidence::Likely,
                    format!("{name} gives {kind} on a source that passes with {other}."),
                )
            }
            (Kind::CompileError | Kind::CompilerTimeout | Kind::Interface, None, _) => {
                Verdict::unknown(
                    "No route passes with this source, which may be at fault itself.".into(),
                    self.another_compiler(),
                )
            }
            (_, _, Some(beside)) => self.beside_passing_route(beside, &passing),
            _ if passing.is_empty() => self.against_case(),
            _ => Verdict::unknown(
                "No route passes on the failing device, and this one passes nowhere.".into(),
                ANOTHER_DEVICE,
            ),
        }
    }

    /// The verdict where the module that is refused is no work of the suspect's.
    fn against_given_shader(&self) -> Option<Verdict> {
        let (attempt, kind) = (&self.failure.attempt, self.failure.kind().name());
        let Some(index) = attempt.refused_source else {
            let is_unfit = self.failure.kind() == Kind::Interface;
            return (is_unfit && self.survey.lab.written == Written::Spirv).then(|| Verdict {
                confidence: Some(Confidence::Certain),
                ..Verdict::new(Blame::Case, "The case does not fit its own modules.".into())
            });
        };
        let source = &attempt.sources[index];
        let file = source.path.display();
        if !source.optimisations.is_empty() {
            return Some(Verdict::unknown(
                format!("{file} ends in {kind}, and spirv-opt has a part in its module."),
                "triage the case without the shader's optimisations.",
            ));
        }
        if self.survey.lab.routes[self.failure.route].translates(source) {
            return None;
        }
        Some(match source.language() {
            Some(_) => Verdict::unknown(
                format!("{file} is GLSL, which shaderc compiles, and it ends in {kind}."),
                "read the message, or compile that shader with a newer glslc.",
            ),
            None => Verdict {
                confidence: Some(Confidence::Certain),
                ..Verdict::new(
                    Blame::Case,
                    format!("{file} is the case's own SPIR-V, and ends in {kind}."),
                )
            },
        })
    }

    /// The experiment that gives a second opinion on the source.
    fn another_compiler(&self) -> &'static str {
        match self.survey.lab.written {
            Written::Hlsl => {
                "add an independent compiler with --compiler, or give the case a GLSL twin."
            }
            Written::Glsl | Written::Spirv => {
                "read the shader against the case's expected values, since every compiler of GLSL \
                 here is glslang."
            }
        }
    }

    fn beside_passing_route(&self, beside: &Trial, passing: &[&Trial]) -> Verdict {
        let (survey, failure) = (self.survey, self.failure);
        let (name, other) = (
            survey.route_name(failure.route),
            survey.route_name(beside.route),
        );
        let used = interface::builtins(&failure.attempt.modules);
        let theirs: Vec<_> = passing
            .iter()
            .map(|trial| interface::builtins(&trial.attempt.modules))
            .collect();
        let extra = used
            .iter()
            .find(|cell| theirs.iter().all(|set| !set.contains(cell)));
        let lacking = theirs[0]
            .iter()
            .find(|cell| !used.contains(cell) && theirs.iter().all(|set| set.contains(cell)));
        // A twin may reach the same values through other builtins, so alone it only speaks for
        // those that the case is about.
        let has_same_source = passing
            .iter()
            .any(|trial| self.language(trial) == Language::Hlsl)
            && self.language(failure) == Language::Hlsl;
        let is_claimed = lacking.is_some_and(|cell| survey.lab.case.proves().contains(cell));
        if (extra.is_some() || lacking.is_some()) && has_same_source || is_claimed {
            let confidence = if extra.is_some() && lacking.is_some() {
                Confidence::Certain
            } else {
                Confidence::Likely
            };
            return self.compiler(
                confidence,
                format!("{name}'s module uses other builtins than those of every passing route."),
            );
        }

        let has_passing_route =
            |trial: &Trial| passing.iter().any(|other| other.device == trial.device);
        let is_second = |trial: &&Trial| {
            trial.route == failure.route && trial.fails() && self.are_distinct(trial, failure)
        };
        let Some(second) = survey
            .trials
            .iter()
            .filter(is_second)
            .find(|trial| has_passing_route(trial))
        else {
            let evidence = format!(
                "On one device, {name}'s valid module fails where {other}'s passes: either it or \
                 the driver is wrong."
            );
            return Verdict::unknown(evidence, ANOTHER_DEVICE);
        };
        let devices = [failure, second]
            .map(|trial| survey.device_name(trial.device))
            .join(" and ");
        let evidence =
            format!("{name} fails on {devices}, where another route passes, such as {other}.");
        // An optimiser may have folded the undefined behaviour away, in the very way that makes its
        // module pass.
        let is_unoptimised = |trial: &&&Trial| survey.lab.routes[trial.route].is_unoptimised();
        let probed = passing
            .iter()
            .find(is_unoptimised)
            .into_iter()
            .chain([&beside]);
        match probed.into_iter().find_map(|trial| self.undefined(trial)) {
            Some(unknown) => unknown.and(evidence),
            None => self.resting_on_probes(
                self.compiler(Confidence::Certain, evidence)
                    .and("Probes of the passing module find no undefined behaviour.")
                    .resting_on(self.device(failure).info(), self.device(second).info()),
            ),
        }
    }

    /// The verdict where no route passes anywhere.
    fn against_case(&self) -> Verdict {
        let failure = self.failure;
        let witnesses: Vec<_> = self.witnesses().collect();
        if let Some(other) = witnesses
            .iter()
            .find(|trial| trial.is_flaky() || !self.agree(trial, failure))
        {
            let evidence = format!(
                "No route passes, but {} fails in another way.",
                self.survey.describe(other)
            );
            return Verdict::unknown(
                evidence,
                "look in the case for undefined behaviour, or for values that the specification \
                 leaves open.",
            );
        }
        if failure.kind() == Kind::Validation {
            return self.against_invalid_use(&witnesses);
        }
        if failure.kind() != Kind::Mismatch {
            let evidence = format!(
                "Every route ends in {}, so there is no result to compare.",
                failure.kind().name()
            );
            return Verdict::unknown(evidence, ANOTHER_DEVICE);
        }
        let Some(second) = witnesses
            .iter()
            .find(|trial| self.are_distinct(trial, failure))
        else {
            return Verdict::unknown(
                "Every route agrees on another result, but on one device only.".into(),
                ANOTHER_DEVICE,
            );
        };
        if self.may_share_a_front_end(&witnesses) {
            return Verdict::unknown(
                "The routes that agree on another result may share one front end.".into(),
                self.another_compiler(),
            );
        }
        Verdict::new(
            Blame::Case,
            "Every route on every device agrees on a result that the case does not expect.".into(),
        )
        .resting_on(self.device(failure).info(), self.device(second).info())
    }

    /// The verdict where every route breaks the same rule of Vulkan.
    fn against_invalid_use(&self, witnesses: &[&Trial]) -> Verdict {
        let failure = self.failure;
        let rule = failure.attempt.outcome.signature();
        let evidence = format!("Every route fails {rule}.");
        match witnesses.iter().find(|it| self.are_distinct(it, failure)) {
            Some(second) if !self.may_share_a_front_end(witnesses) => {
                Verdict::new(Blame::Case, evidence)
                    .resting_on(self.device(failure).info(), self.device(second).info())
            }
            _ => Verdict::unknown(
                evidence,
                "read the validation layer's message against the case's resources and state.",
            ),
        }
    }

    fn may_share_a_front_end(&self, witnesses: &[&Trial]) -> bool {
        let is_glslang = |trial: &&Trial| {
            self.route(trial) == &Route::ShadercHlsl || self.language(trial) == Language::Glsl
        };
        // An external compiler may be a build of hlslc, so it is no second opinion beside that.
        let has_one_front_end =
            witnesses.iter().all(is_glslang) || !witnesses.iter().any(is_glslang);
        has_one_front_end && self.survey.lab.written != Written::Spirv
    }

    fn agree(&self, a: &Trial, b: &Trial) -> bool {
        match (a.kind(), results(&a.attempt), results(&b.attempt)) {
            (kind, ..) if kind != b.kind() => false,
            (Kind::Validation, ..) => {
                a.attempt.outcome.signature() == b.attempt.outcome.signature()
            }
            (_, Some((plan, ours)), Some((_, theirs))) => {
                a.attempt.outcome == b.attempt.outcome
                    || differences(plan, &theirs, &ours)
                        .iter()
                        .all(|it| it.may_be_precision)
            }
            _ => true,
        }
    }

    /// Weakens a verdict that rests on the probes, where they cannot see every access.
    fn resting_on_probes(&self, verdict: Verdict) -> Verdict {
        let uses_addresses = |module: &Module| {
            Index::of(&module.words)
                .is_ok_and(|it| it.has_capability(Capability::PhysicalStorageBufferAddresses))
        };
        let mut modules = self.survey.trials.iter().flat_map(|it| &it.attempt.modules);
        if !modules.any(uses_addresses) {
            return verdict;
        }
        Verdict {
            confidence: Some(Confidence::Likely),
            ..verdict
        }
        .and("But accesses through device addresses were not checked, and may be out of bounds.")
    }

    /// Probes a trial that passes. Gives a verdict unless the probes clear it of undefined
    /// behaviour.
    fn undefined(&self, trial: &Trial) -> Option<Verdict> {
        let (device, plan) = (self.device(trial), trial.attempt.plan.as_ref()?);
        let is_right = |readback: &_| {
            self.survey
                .lab
                .case
                .judge(plan, readback, device.info())
                .is_empty()
        };
        let place = self.survey.describe(trial);
        match undefined_behaviour(device, plan, is_right) {
            Ok(hazards) => {
                let evidence = format!(
                    "With {place}, the case passes but has undefined behaviour: {}.",
                    hazards.first()?
                );
                Some(Verdict::unknown(
                    evidence,
                    "mend the case, and triage it again.",
                ))
            }
            Err(why) => Some(Verdict::unknown(
                format!("The probes for undefined behaviour failed with {place}: {why}"),
                ANOTHER_DEVICE,
            )),
        }
    }
}

fn results(attempt: &Attempt) -> Option<(&Plan, crate::judge::outputs::Outputs)> {
    let plan = attempt.plan.as_ref()?;
    Some((plan, outputs(plan, attempt.readback.as_ref()?)))
}
