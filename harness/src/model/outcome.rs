//! What happened to a case ([`Outcome`]), kept apart from what that means given the expectations
//! ([`Status`]).

use regex::Regex;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::LazyLock;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub kind: Kind,
    pub message: String,
    /// Why the case was skipped, if it was. A stored outcome keeps only the message.
    pub skip_cause: Option<SkipCause>,
}

impl Outcome {
    pub fn new(kind: Kind, message: impl Into<String>) -> Outcome {
        Outcome {
            kind,
            message: message.into(),
            skip_cause: None,
        }
    }

    pub fn skip(cause: SkipCause, message: impl Into<String>) -> Outcome {
        Outcome {
            skip_cause: Some(cause),
            ..Outcome::new(Kind::Skip, message)
        }
    }

    /// A text that is equal for two failures that are likely to have one cause. A mismatch goes by
    /// its values. The others go by the line that names the error or the rule, without the places
    /// and numbers that move as a source or a compiler changes.
    pub fn signature(&self) -> String {
        let message = self.message.as_str();
        let detail = match self.kind {
            Kind::Mismatch => message.to_owned(),
            // A validation error starts with its rule.
            Kind::Validation => message.split(':').next().unwrap_or_default().to_owned(),
            Kind::CompileError
            | Kind::InvalidModule
            | Kind::BrokenRule
            | Kind::Interface
            | Kind::VulkanError => without_places(first_error(message)),
            // The first line says how it ended, and the others are the compiler's own.
            Kind::CompilerCrash => {
                without_places(first_error(message.split_once('\n').unwrap_or_default().1))
            }
            Kind::Crash => without_places(message.lines().last().unwrap_or_default()),
            _ => String::new(),
        };
        format!("{}: {detail}", self.kind.name())
    }
}

/// The rest of the line after the first `error:` in `message`, or else its first line. Slang puts a
/// code in between, as `error[E30015]:` or `error 30015:`.
pub(crate) fn first_error(message: &str) -> &str {
    static ERROR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"error(?:\[\w+\]| \d+)?:(.*\S.*)").expect("it is valid"));
    match ERROR.captures(message).and_then(|found| found.get(1)) {
        Some(rest) => rest.as_str(),
        None => message.lines().next().unwrap_or_default(),
    }
}

/// `line` without its paths, SPIR-V ids and numbers.
pub(crate) fn without_places(line: &str) -> String {
    static PLACE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\S*[/%]\S*|0x\w+|\d+").expect("it is valid"));
    PLACE.replace_all(line, "").into_owned()
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.message.as_str() {
            "" => f.write_str(self.kind.name()),
            message => write!(f, "{}: {message}", self.kind.name()),
        }
    }
}

/// What keeps a case from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum SkipCause {
    /// The device lacks a feature, an extension, a format or a limit.
    Device,
    /// The compiler cannot take the case: it has no source in that language, say.
    Compiler,
    /// A tool that the harness calls is missing, or too old for the shader.
    Tool,
    /// The case's own conditions rule it out.
    Case,
    /// The expectations, or a list of skips, name the case.
    Listed,
    /// The case needs something that shaderproof does not implement.
    NotImplemented,
}

/// How a case ended. The failures are in the order of the steps where they happen.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Kind {
    Pass,
    Skip,
    /// The file cannot be read as a case.
    Unreadable,
    /// The harness itself could not go on, say for want of a temporary file. It says nothing of the
    /// case.
    HarnessError,
    /// The device had stopped working before the case ran.
    Wedged,
    CompileError,
    CompilerCrash,
    CompilerTimeout,
    /// The module is not SPIR-V, or spirv-val refuses it.
    InvalidModule,
    /// The module breaks a rule of `shaderproof check`.
    BrokenRule,
    /// The modules do not fit the case.
    Interface,
    Validation,
    VulkanError,
    OutOfMemory,
    DeviceLost,
    Crash,
    Timeout,
    /// The reference device found undefined behaviour.
    Undefined,
    Mismatch,
    /// The case's own check is at fault: its golden is missing or does not fit, or it would match
    /// whatever the shaders did.
    BadCheck,
}

impl Kind {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_failure(self) -> bool {
        !matches!(self, Kind::Pass | Kind::Skip)
    }

    /// Whether the case was tried and failed. The other failures say nothing of a compiler or a
    /// driver.
    pub fn is_tested_failure(self) -> bool {
        use Kind::{BadCheck, HarnessError, Unreadable, Wedged};
        self.is_failure() && !matches!(self, Unreadable | HarnessError | Wedged | BadCheck)
    }

    /// Whether the case failed between the source and a valid module.
    pub fn is_compilers(self) -> bool {
        (Kind::CompileError..=Kind::BrokenRule).contains(&self)
    }

    /// Whether a worker cannot go on after this.
    pub fn ends_a_worker(self) -> bool {
        matches!(
            self,
            Kind::OutOfMemory | Kind::DeviceLost | Kind::Crash | Kind::Timeout
        )
    }

    /// The status where nothing but a pass is expected.
    pub fn status(self) -> Status {
        match self {
            Kind::Pass => Status::Pass,
            Kind::Skip => Status::Skip,
            Kind::HarnessError | Kind::Wedged => Status::Missing,
            Kind::CompilerCrash | Kind::Crash | Kind::DeviceLost => Status::Crash,
            Kind::CompilerTimeout | Kind::Timeout => Status::Timeout,
            _ => Status::Fail,
        }
    }
}

/// deqp-runner's statuses, the worst first.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[strum(ascii_case_insensitive)]
pub(crate) enum Status {
    Crash,
    Timeout,
    Fail,
    Missing,
    #[serde(rename = "UnexpectedImprovement(Fail)")]
    #[strum(to_string = "UnexpectedImprovement(Fail)")]
    ImprovedToFail,
    #[serde(rename = "UnexpectedImprovement(Skip)")]
    #[strum(to_string = "UnexpectedImprovement(Skip)")]
    ImprovedToSkip,
    #[serde(rename = "UnexpectedImprovement(Pass)")]
    #[strum(
        to_string = "UnexpectedImprovement(Pass)",
        serialize = "UnexpectedImprovement(Warn)",
        serialize = "UnexpectedPass"
    )]
    ImprovedToPass,
    Flake,
    KnownFlake,
    Warn,
    ExpectedFail,
    Skip,
    Pass,
}

impl Status {
    /// Whether this status makes the run fail.
    pub fn is_surprise(self) -> bool {
        self <= Status::ImprovedToPass
    }

    /// Whether the case was tested, and gave what was expected of it.
    pub fn is_as_expected(self) -> bool {
        matches!(self, Status::Pass | Status::Warn | Status::ExpectedFail)
    }

    pub fn is_improvement(self) -> bool {
        (Status::ImprovedToFail..=Status::ImprovedToPass).contains(&self)
    }

    pub fn is_flake(self) -> bool {
        matches!(self, Status::Flake | Status::KnownFlake)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusals_signature_has_the_first_error_of_any_compiler() {
        for said in [
            "dxc failed (exit status: 5)\n/a.hlsl:1:2: error: no such name\nerror: another",
            "slangc failed (exit status: 1)\nerror[E30015]: no such name\n --> /a.hlsl:1:2",
            "slangc failed (exit status: 1)\n/a.hlsl(1): error 30015: no such name",
            "shaderc: compilation error:\n/a.glsl:1: error: no such name",
        ] {
            let signature = Outcome::new(Kind::CompileError, said).signature();
            assert_eq!(signature, "compile-error:  no such name", "{said}");
        }
    }
}
