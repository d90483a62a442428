//! `verdict.json`, as users' scripts read it. A change of its shape raises [`VERSION`].
//!
//! The keys of each object are in alphabetical order.

use super::{Cell, Matrix, verdict};
use crate::results::report::describe_device;
use crate::results::stored::Outcome;
use crate::support::stored::same_variants;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) const VERSION: u32 = 1;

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
    party: Option<String>,
    rate: Option<f64>,
    version: u32,
}

impl File {
    pub(super) fn new(verdict: &verdict::Verdict, matrix: &Matrix) -> File {
        let runs = matrix.cells.iter().map(|cell| Runs::new(matrix, cell));
        File {
            blame: verdict.blame.into(),
            case: matrix.lab.case.name().to_owned(),
            confidence: verdict.confidence.map(Into::into),
            evidence: verdict.evidence.clone(),
            experiment: verdict.experiment.clone(),
            interface_difference: verdict.interface_difference.clone(),
            matrix: runs.collect(),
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
    runs: usize,
}

impl Runs {
    fn new(matrix: &Matrix, cell: &Cell) -> Runs {
        Runs {
            compiler: matrix.route_name(cell.route),
            device: describe_device(matrix.lab.benches[cell.device].device()),
            failures: cell.failures,
            modules: cell.attempt.module_hashes(),
            outcome: cell.attempt.outcome.clone().into(),
            runs: cell.runs,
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
