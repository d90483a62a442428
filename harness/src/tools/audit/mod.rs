//! Answers "is this case valid?", by running it on the reference under each choice that the
//! specification leaves to a device.

mod grounds;
mod verdict;

pub(crate) use verdict::Soundness;

use crate::compile::Compiler;
use crate::execute::Isolation;
use crate::execute::reference::{Choice, Patience, Reference};
use crate::judge::allowed::Allowed;
use crate::model::case::Case;
use crate::model::device::DeviceInfo;
use crate::model::device::Validation;
use crate::model::outcome::Kind;
use crate::model::outcome::Outcome;
use crate::model::plan::{Plan, Readback};
use crate::model::source::Language;
use crate::run::{Attempt, Device};
use grounds::Grounds;
use verdict::{Evidence, Ruling};

pub(crate) struct Auditor {
    nominal: Device,
    alternatives: Vec<(Choice, Device)>,
    /// Whether it stands for one device, whose subgroups have no other size than it says.
    imitates: bool,
}

pub(crate) struct Audit {
    pub soundness: Soundness,
    /// For a person. A sound case has one only where the reference warns of something.
    pub cause: String,
    /// The run under the nominal choices.
    pub attempt: Attempt,
    /// Whether that run is wrong in a number that the specification fixes.
    pub is_exactly_wrong: bool,
    /// What the other runs of the same plan read back.
    others: Vec<Readback>,
}

impl Audit {
    /// `None` where the nominal run did not finish.
    pub fn allowed(&self) -> Option<Allowed> {
        let (plan, nominal) = self
            .attempt
            .plan
            .as_ref()
            .zip(self.attempt.readback.as_ref())?;
        Some(Allowed::of(plan, nominal, self.others.iter()))
    }
}

impl Auditor {
    /// `timeout` is for one run.
    pub fn new(validation: Validation, patience: impl Into<Patience> + Copy) -> Auditor {
        Auditor::of(validation, false, |choice| Reference::new(choice, patience))
    }

    /// An auditor of what right drivers could do on `device`.
    pub fn for_device(
        device: &DeviceInfo,
        validation: Validation,
        patience: impl Into<Patience> + Copy,
    ) -> Auditor {
        if device.is_reference() {
            return Auditor::new(validation, patience);
        }
        Auditor::of(validation, true, |choice| {
            Reference::imitating(device, choice, patience)
        })
    }

    fn of(
        validation: Validation,
        imitates: bool,
        reference: impl Fn(Choice) -> Reference,
    ) -> Auditor {
        let device = |choice, validation| Device::new(Box::new(reference(choice)), validation);
        let alternative = |choice| (choice, device(choice, Validation::Off));
        Auditor {
            nominal: device(Choice::Nominal, validation),
            alternatives: Choice::alternatives().map(alternative).collect(),
            imitates,
        }
    }

    /// The reference under the nominal choices.
    pub fn nominal(&self) -> &Device {
        &self.nominal
    }

    /// What `plan` would read back if it did nothing.
    pub fn initial_contents(&self, plan: &Plan) -> Result<Readback, Outcome> {
        let idle = Plan {
            modules: Vec::new(),
            passes: Vec::new(),
            commands: Vec::new(),
            ..plan.clone()
        };
        self.nominal.run(&idle, Isolation::Once)
    }

    /// The other choices that can make a difference to `plan`.
    fn open_to(&self, plan: &Plan) -> impl Iterator<Item = &(Choice, Device)> {
        let mut open = Choice::open_to(plan);
        if self.imitates {
            let sizes = subgroup_sizes(plan, self.nominal.info());
            open.retain(|choice| match *choice {
                Choice::SubgroupSize(size) => sizes.contains(&size.into()),
                _ => true,
            });
        }
        self.alternatives
            .iter()
            .filter(move |(choice, _)| open.contains(choice))
    }

    /// What `plan` may read back, given its `nominal` run. The error is the outcome of a run that
    /// did not finish.
    pub fn allowed(&self, plan: &Plan, nominal: &Readback) -> Result<Allowed, Outcome> {
        let mut others = Vec::new();
        for (_, device) in self.open_to(plan) {
            match device.run(plan, Isolation::Once) {
                Ok(readback) => others.push(readback),
                // A plan may rule a choice out, as by asking for a size of subgroup.
                Err(outcome) if outcome.kind == Kind::Skip => {}
                Err(outcome) => return Err(outcome),
            }
        }
        Ok(Allowed::of(plan, nominal, others.iter()))
    }

    pub fn audit(&self, case: &dyn Case, compiler: &Compiler) -> Audit {
        let prepared = self.nominal.prepare(case, compiler);
        let mut audit = self.audit_prepared(case, compiler.language(), prepared);
        self.name_places(&mut audit, case, compiler);
        audit
    }

    /// Gives the cause its source lines, by compiling again with line information.
    pub fn name_places(&self, audit: &mut Audit, case: &dyn Case, compiler: &Compiler) {
        let names_a_place = matches!(
            audit.soundness,
            Soundness::Undefined | Soundness::Overspecified
        ) || audit.attempt.has_warnings();
        if names_a_place {
            let prepared = self.nominal.prepare_with_lines(case, compiler);
            let again = self.audit_prepared(case, compiler.language(), prepared);
            if again.soundness == audit.soundness && !again.cause.is_empty() {
                audit.cause = again.cause;
            }
        }
    }

    /// `prepared` comes from the nominal reference, for sources in `language`.
    pub fn audit_prepared(&self, case: &dyn Case, language: Language, prepared: Attempt) -> Audit {
        let attempt = self.nominal.execute(case, prepared, Isolation::Once);
        let mut others = Vec::new();
        if let (Kind::Pass | Kind::Mismatch, Some(plan)) = (attempt.outcome.kind, &attempt.plan) {
            for (choice, device) in self.open_to(plan) {
                others.push((*choice, run_again(device, case, language, &attempt)));
            }
        }
        let runs: Vec<_> = std::iter::once((Choice::Nominal, &attempt))
            .chain(others.iter().map(|(choice, run)| (*choice, run)))
            .collect();
        let grounds = |run: &Attempt| Grounds::of(case, self.nominal.info(), run);
        let nominal_grounds = grounds(&attempt);
        let ruling = verdict::decide(&Evidence {
            kinds: runs.iter().map(|(_, run)| run.outcome.kind).collect(),
            is_out_of_reach: nominal_grounds.is_out_of_reach(),
        });
        let under = |Ruling { run, .. }: &Ruling| match runs[*run].0 {
            Choice::Nominal => String::new(),
            choice => format!("With {choice}: "),
        };
        let decisive = runs[ruling.run].1;
        let cause = match ruling.soundness {
            Soundness::Sound | Soundness::Undefined | Soundness::Wrong => {
                format!("{}{}", under(&ruling), decisive.outcome.message)
            }
            Soundness::Unsupported => format!("{}{}", under(&ruling), decisive.outcome),
            Soundness::Overspecified => {
                let failing = runs
                    .iter()
                    .filter(|(_, run)| run.outcome.kind == Kind::Mismatch);
                let all: Vec<_> = failing.map(|(_, run)| grounds(run)).collect();
                let (message, advice) = (&decisive.outcome.message, grounds::advice(&all));
                format!("{}{message}\n{advice}", under(&ruling))
            }
        };
        let of_same_plan = others
            .into_iter()
            .filter(|(_, run)| run.plan == attempt.plan);
        Audit {
            soundness: ruling.soundness,
            cause,
            is_exactly_wrong: nominal_grounds.has_exact(),
            others: of_same_plan.filter_map(|(_, run)| run.readback).collect(),
            attempt,
        }
    }
}

/// The plan may depend on the device, and is made anew. The modules stay.
fn run_again(device: &Device, case: &dyn Case, language: Language, first: &Attempt) -> Attempt {
    let plan = case
        .shaders(language, device.info())
        .and_then(|_| case.plan(first.modules.clone(), device.info()));
    match plan {
        Ok(plan) => device.execute(case, Attempt::planned(plan), Isolation::Once),
        Err(not_run) => Attempt::new(not_run.into()),
    }
}

/// The sizes that `device` may give the subgroups of `plan`, beside its usual one (Vulkan, "Varying
/// Subgroup Size").
fn subgroup_sizes(plan: &Plan, device: &DeviceInfo) -> std::ops::Range<u64> {
    let mut shaders = plan.passes.iter().flat_map(|pass| &pass.shaders);
    let may_vary =
        shaders.any(|it| it.varying_subgroup_size || plan.modules[it.module].minor_version() >= 6);
    match ["minSubgroupSize", "maxSubgroupSize"].map(|name| device.limits.get(name)) {
        [Some(&least), Some(&most)] if may_vary && least < most => least..most + 1,
        _ => 0..0,
    }
}
