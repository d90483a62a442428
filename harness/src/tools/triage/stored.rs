//! `verdict.json`, as users' scripts read it. A change of its shape raises [`VERSION`].
//!
//! The keys of each object are in alphabetical order.

use super::{Survey, Trial, verdict};
use crate::results::report::describe_device;
use crate::results::stored::Outcome;
use crate::support::stored::same_variants;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) const VERSION: u32 = 2;

/// [`verdict::Verdict`] says what its fields mean.
#[derive(Serialize, JsonSchema)]
pub(crate) struct File {
    blame: Blame,
    case: String,
    confidence: Option<Confidence>,
    evidence: Vec<String>,
    experiment: Option<String>,
    interface_difference: Vec<String>,
    matrix: Vec<Runs>,
    not_checked: Vec<String>,
    party: Option<String>,
    rate: Option<f64>,
    version: u32,
}

impl File {
    pub(super) fn new(verdict: &verdict::Verdict, survey: &Survey) -> File {
        let runs = survey.trials.iter().map(|trial| Runs::new(survey, trial));
        File {
            blame: verdict.blame.into(),
            case: survey.lab.case.name().to_owned(),
            confidence: verdict.confidence.map(Into::into),
            evidence: verdict.evidence.clone(),
            experiment: verdict.experiment.clone(),
            interface_difference: verdict.interface_difference.clone(),
            matrix: runs.collect(),
            not_checked: verdict.not_checked.clone(),
            party: verdict.party.clone(),
            rate: verdict.rate,
            version: VERSION,
        }
    }
}

/// The runs of one compiler on one device.
#[derive(Serialize, JsonSchema)]
struct Runs {
    compiler: String,
    device: String,
    failures: usize,
    /// The hash of each module.
    modules: Vec<String>,
    outcome: Outcome,
    /// What `audit` says of the modules. Only the rows of the device under study have it.
    reference: Option<String>,
    runs: usize,
}

impl Runs {
    fn new(survey: &Survey, trial: &Trial) -> Runs {
        Runs {
            compiler: survey.route_name(trial.route),
            device: describe_device(survey.lab.devices[trial.device].info()),
            failures: trial.failures,
            modules: trial.attempt.module_hashes(),
            outcome: trial.attempt.outcome.clone().into(),
            reference: survey.audits[trial.route]
                .as_ref()
                .filter(|_| trial.device == survey.studied().device)
                .map(|audit| audit.soundness.to_string()),
            runs: trial.runs,
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Blame {
    Compiler,
    Driver,
    Case,
    Flaky,
    None,
    Unknown,
}

same_variants!(Blame, verdict::Blame: Compiler, Driver, Case, Flaky, None, Unknown);

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Confidence {
    Certain,
    Likely,
}

same_variants!(Confidence, verdict::Confidence: Certain, Likely);
