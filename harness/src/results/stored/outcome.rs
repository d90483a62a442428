//! An outcome and a status, as `results.jsonl` and `verdict.json` store them.

use crate::model::outcome;
use crate::support::stored::same_variants;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Outcome {
    kind: Kind,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    message: String,
}

impl From<outcome::Outcome> for Outcome {
    fn from(outcome: outcome::Outcome) -> Self {
        Self {
            kind: outcome.kind.into(),
            message: outcome.message,
        }
    }
}

impl From<Outcome> for outcome::Outcome {
    fn from(outcome: Outcome) -> Self {
        Self::new(outcome.kind.into(), outcome.message)
    }
}

/// `expectations.yaml` names kinds of failure by these words too.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Pass,
    Skip,
    Unreadable,
    HarnessError,
    Wedged,
    CompileError,
    CompilerCrash,
    CompilerTimeout,
    InvalidModule,
    BrokenRule,
    Interface,
    Validation,
    VulkanError,
    OutOfMemory,
    DeviceLost,
    Crash,
    Timeout,
    Mismatch,
    BadCheck,
    Undefined,
}

same_variants!(
    Kind, outcome::Kind:
    Pass, Skip, Unreadable, HarnessError, Wedged, CompileError, CompilerCrash, CompilerTimeout,
    InvalidModule, BrokenRule, Interface, Validation, VulkanError, OutOfMemory, DeviceLost, Crash,
    Timeout, Mismatch, BadCheck, Undefined
);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Status {
    Crash,
    Timeout,
    Fail,
    Missing,
    #[serde(rename = "UnexpectedImprovement(Fail)")]
    ImprovedToFail,
    #[serde(rename = "UnexpectedImprovement(Skip)")]
    ImprovedToSkip,
    #[serde(rename = "UnexpectedImprovement(Pass)")]
    ImprovedToPass,
    Flake,
    KnownFlake,
    Warn,
    ExpectedFail,
    Skip,
    Pass,
}

same_variants!(
    Status, outcome::Status:
    Crash, Timeout, Fail, Missing, ImprovedToFail, ImprovedToSkip, ImprovedToPass, Flake,
    KnownFlake, Warn, ExpectedFail, Skip, Pass
);
