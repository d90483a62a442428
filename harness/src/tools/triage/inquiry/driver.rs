//! The case against a driver: what must be ruled out before it is blamed.

use super::{ANOTHER_DEVICE, Inquiry, results};
use crate::execute::Isolation;
use crate::judge::outputs::differences;
use crate::model::outcome::Kind;
use crate::model::plan::Plan;
use crate::run::Attempt;
use crate::spirv::requirements::Requirements;
use crate::tools::triage::Trial;
use crate::tools::triage::verdict::{Blame, Confidence, Verdict};

impl Inquiry<'_> {
    /// The verdict where the failing module passes on the device of `other`.
    pub(super) fn against_driver(&self, other: &Trial) -> Verdict {
        let (survey, failure) = (self.survey, self.failure);
        let (here, there) = (
            survey.device_name(failure.device),
            survey.device_name(other.device),
        );
        let evidence = format!(
            "{}'s module fails on {here}, and the same module passes on {there}.",
            survey.route_name(failure.route)
        );
        let contradicts = |trial: &&Trial| {
            trial.device == other.device
                && trial.fails()
                && (survey.trial(trial.route, failure.device).passes()
                    || self.agree(trial, failure))
        };
        let device = self.device(failure);
        let doubt = if failure.attempt.plan.is_none() || failure.kind() == Kind::Validation {
            let why = format!(
                "The failure is {}, which is found before the driver's work is judged.",
                failure.kind().name()
            );
            Some(Verdict::unknown(
                why,
                "read the message: the module may need what this device does not offer.",
            ))
        } else if device.validator.is_none() && !device.executor.validates() {
            Some(Verdict::unknown(
                "Nothing has validated the module.".into(),
                "install spirv-val and the validation layer.",
            ))
        } else if let Some(trial) = self.witnesses().find(contradicts) {
            Some(Verdict::unknown(
                format!("But {} fails.", survey.describe(trial)),
                ANOTHER_DEVICE,
            ))
        } else {
            let unoptimised = survey
                .trials
                .iter()
                .filter(|trial| trial.passes() && survey.lab.routes[trial.route].is_unoptimised());
            let mut probed = std::iter::once(other).chain(unoptimised.take(1));
            probed
                .find_map(|trial| self.undefined(trial))
                .or_else(|| self.subgroup_size(other))
                .or_else(|| self.precision(other))
        };
        if let Some(mut unknown) = doubt {
            unknown.evidence.insert(0, evidence);
            return unknown;
        }
        let verdict = Verdict {
            party: Some(here),
            ..Verdict::new(Blame::Driver, evidence)
        }
        .and("The module is valid, and no other route contradicts this.")
        .and(
            "The result does not hang on access out of bounds, uninitialised memory, the \
                subgroup size or precision.",
        )
        .resting_on(device.info(), self.device(other).info());
        let verdict = self.resting_on_probes(verdict);
        match failure.kind() {
            Kind::Timeout | Kind::OutOfMemory => Verdict {
                confidence: Some(Confidence::Likely),
                ..verdict
            }
            .and("The device may only be slower or smaller."),
            _ => verdict,
        }
    }

    fn subgroup_size(&self, other: &Trial) -> Option<Verdict> {
        let plan = self
            .failure
            .attempt
            .plan
            .as_ref()
            .filter(|plan| uses_subgroups(plan))?;
        let sizes = |trial| {
            let limit = |name| self.device(trial).info().limits.get(name).copied();
            ["subgroupSize", "minSubgroupSize", "maxSubgroupSize"]
                .map(|name| limit(name).or(limit("subgroupSize")).unwrap_or(0))
        };
        let (here, there) = (sizes(self.failure), sizes(other));
        if [here, there]
            .as_flattened()
            .iter()
            .all(|size| *size == here[0])
        {
            return None;
        }
        // The difference must remain where both devices are made to use one size.
        let at_size = |trial: &Trial, size: u64| {
            let mut plan = plan.clone();
            plan.passes
                .iter_mut()
                .flat_map(|pass| &mut pass.shaders)
                .for_each(|it| it.required_subgroup_size = Some(size as u32));
            let attempt = Attempt {
                plan: Some(plan),
                ..trial.attempt.clone()
            };
            self.device(trial)
                .execute(self.survey.lab.case.as_ref(), attempt, Isolation::Once)
                .outcome
                .kind
        };
        let remains = |&size: &u64| {
            at_size(self.failure, size) == self.failure.kind() && at_size(other, size) == Kind::Pass
        };
        (![there[0], here[0]].iter().any(remains)).then(|| {
            let evidence = format!(
                "It uses subgroups, whose size is {} on the one and {} on the other.",
                here[0], there[0]
            );
            Verdict::unknown(
                evidence,
                "compare two devices at one subgroup size, or make the case independent of it.",
            )
        })
    }

    fn precision(&self, other: &Trial) -> Option<Verdict> {
        let (plan, wrong) = results(&self.failure.attempt)?;
        let (_, right) = results(&other.attempt)?;
        let differences = differences(plan, &right, &wrong);
        if !differences.iter().all(|it| it.may_be_precision) {
            return None;
        }
        let evidence = "The two results differ no more than unspecified precision, NaNs or \
                        infinities could explain.";
        Some(Verdict::unknown(
            evidence.into(),
            "compare the case's tolerance with the precision that Vulkan requires of its \
             operations.",
        ))
    }
}

fn uses_subgroups(plan: &Plan) -> bool {
    let uses_them = |words| Requirements::read(words).is_ok_and(|it| it.uses_subgroups());
    plan.modules.iter().any(|module| uses_them(&module.words))
}
