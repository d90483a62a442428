//! Who is to blame, how sure that is, and why.

use crate::model::device::DeviceInfo;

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
pub(super) enum Confidence {
    Certain,
    Likely,
}

#[derive(Debug)]
pub(crate) struct Verdict {
    pub blame: Blame,
    pub(super) confidence: Option<Confidence>,
    /// The name of the compiler or the device that is blamed.
    pub(super) party: Option<String>,
    /// The share of the runs that failed.
    pub(super) rate: Option<f64>,
    pub(super) evidence: Vec<String>,
    /// What would decide an unknown verdict.
    pub(super) experiment: Option<String>,
    pub(super) interface_difference: Vec<String>,
}

impl Verdict {
    pub(super) fn new(blame: Blame, evidence: String) -> Verdict {
        let (confidence, party, rate, experiment, interface_difference) = Default::default();
        Verdict {
            blame,
            confidence,
            party,
            rate,
            evidence: vec![evidence],
            experiment,
            interface_difference,
        }
    }

    pub(super) fn unknown(evidence: String, experiment: &str) -> Verdict {
        Verdict {
            experiment: Some(experiment.to_owned()),
            ..Verdict::new(Blame::Unknown, evidence)
        }
    }

    pub(super) fn and(mut self, evidence: impl Into<String>) -> Verdict {
        self.evidence.push(evidence.into());
        self
    }

    /// Sets the confidence of a verdict that rests on these two devices.
    pub(super) fn resting_on(self, a: &DeviceInfo, b: &DeviceInfo) -> Verdict {
        match a.driver == b.driver {
            true => Verdict {
                confidence: Some(Confidence::Likely),
                ..self
            }
            .and("Both devices run builds of one driver, which may share a fault."),
            false => Verdict {
                confidence: Some(Confidence::Certain),
                ..self
            },
        }
    }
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
