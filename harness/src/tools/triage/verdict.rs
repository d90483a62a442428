//! Who is to blame, how sure that is, and why.

use crate::judge::allowed::Deviation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Blame {
    Compiler,
    Driver,
    Case,
    Flaky,
    None,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Confidence {
    Certain,
    Likely,
}

#[derive(Debug)]
pub(crate) struct Verdict {
    pub blame: Blame,
    pub confidence: Option<Confidence>,
    /// The name of the compiler or the device that is blamed.
    pub(super) party: Option<String>,
    /// The share of the runs that failed.
    pub(super) rate: Option<f64>,
    pub(super) evidence: Vec<String>,
    pub(super) not_checked: Vec<String>,
    /// What would decide an unknown verdict.
    pub(super) experiment: Option<String>,
    pub(super) interface_difference: Vec<String>,
    /// The route that the verdict rests on, beside the suspect.
    pub witness: Option<usize>,
    /// For a driver's mismatch, the values that it breaks.
    pub deviations: Vec<Deviation>,
    pub could_not_test: bool,
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Verdict: {}", self.blame)?;
        self.party
            .iter()
            .try_for_each(|party| write!(f, ", {party}"))?;
        self.confidence
            .iter()
            .try_for_each(|confidence| write!(f, " ({confidence})"))?;
        self.evidence
            .iter()
            .try_for_each(|line| write!(f, "\n- {}", line.replace('\n', "\n  ")))?;
        if !self.not_checked.is_empty() {
            write!(f, "\nNot checked:")?;
        }
        self.not_checked
            .iter()
            .try_for_each(|line| write!(f, "\n- {line}"))?;
        self.experiment
            .iter()
            .try_for_each(|experiment| write!(f, "\nTo decide: {experiment}"))?;
        if !self.interface_difference.is_empty() {
            write!(
                f,
                "\nThe interface, from a passing module (-) to the failing one (+):"
            )?;
        }
        self.interface_difference
            .iter()
            .try_for_each(|line| write!(f, "\n    {line}"))
    }
}
