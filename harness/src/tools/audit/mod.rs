//! Answers "is this case valid?", by running it on the reference under each choice that the
//! specification leaves to a device.

mod grounds;
mod verdict;

pub(crate) use grounds::Grounds;
pub(crate) use verdict::Soundness;

use crate::compile::Compiler;
use crate::execute::Isolation;
use crate::execute::reference::{Choice, Reference};
use crate::model::case::Case;
use crate::model::device::Validation;
use crate::model::outcome::Kind;
use crate::model::source::Language;
use crate::run::{Attempt, Device};
use std::time::Duration;
use verdict::{Evidence, Ruling};

pub(crate) struct Auditor {
    nominal: Device,
    alternatives: Vec<(Choice, Device)>,
}

pub(crate) struct Audit {
    pub soundness: Soundness,
    /// For a person. A sound case has one only where the reference warns of something.
    pub cause: String,
    /// The run under the nominal choices.
    pub attempt: Attempt,
}

impl Auditor {
    /// `timeout` is for one run.
    pub fn new(validation: Validation, timeout: Duration) -> Auditor {
        let device =
            |choice, validation| Device::new(Box::new(Reference::new(choice, timeout)), validation);
        let alternative = |choice| (choice, device(choice, Validation::Off));
        Auditor {
            nominal: device(Choice::Nominal, validation),
            alternatives: Choice::alternatives().map(alternative).collect(),
        }
    }

    pub fn audit(&self, case: &dyn Case, compiler: &Compiler) -> Audit {
        let prepared = self.nominal.prepare(case, compiler);
        let mut audit = self.audit_prepared(case, compiler.language(), prepared);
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
        audit
    }

    /// `prepared` comes from the nominal reference, for sources in `language`.
    pub fn audit_prepared(&self, case: &dyn Case, language: Language, prepared: Attempt) -> Audit {
        let attempt = self.nominal.execute(case, prepared, Isolation::Once);
        let mut others = Vec::new();
        if let (Kind::Pass | Kind::Mismatch, Some(plan)) = (attempt.outcome.kind, &attempt.plan) {
            let open = Choice::open_to(plan);
            for (choice, device) in self.alternatives.iter().filter(|it| open.contains(&it.0)) {
                others.push((*choice, run_again(device, case, language, &attempt)));
            }
        }
        let runs: Vec<_> = std::iter::once((Choice::Nominal, &attempt))
            .chain(others.iter().map(|(choice, run)| (*choice, run)))
            .collect();
        let grounds = |run: &Attempt| Grounds::of(case, self.nominal.info(), run, run);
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
        Audit {
            soundness: ruling.soundness,

            cause,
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
