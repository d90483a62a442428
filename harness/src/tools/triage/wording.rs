//! Puts a ruling into words: why, what was not checked, and what would decide.

use super::evidence::{Departure, Evidence, Flakiness, Given, Kin, Standing};
use super::inquiry::Inquiry;
use super::interface;
use super::rules::{Reason, Ruling, Witness};
use super::verdict::{Blame, Verdict};
use crate::judge::allowed::Promise;
use crate::model::outcome::Kind;
use crate::tools::lab::Written;

const DEVIATIONS_SHOWN: usize = 4;
const ANOTHER_DEVICE: &str =
    "run it on a device with another driver, or name that driver with --driver MANIFEST.";
const ANOTHER_COMPILER: &str = "add an independent compiler of the same source with --compiler.";

impl Inquiry<'_> {
    pub(super) fn verdict(&self, evidence: &Evidence, ruling: Ruling) -> Verdict {
        let (survey, trial, blame) = (self.survey, self.trial, ruling.reason.blame());
        let witness = match ruling.witness {
            Some(Witness::Route(route)) => Some(route),
            _ => None,
        };
        let deviations = match ruling.reason {
            Reason::DriverDeviates(_) => self.departure().map(|(_, all)| all).unwrap_or_default(),
            _ => Vec::new(),
        };
        let mut lines = vec![self.explain(evidence, ruling)];
        lines.extend(
            deviations
                .iter()
                .take(DEVIATIONS_SHOWN)
                .map(ToString::to_string),
        );
        if let Some(audit) = survey.audits[trial.route]
            .as_ref()
            .filter(|it| !it.cause.is_empty())
        {
            lines.push(format!("The reference says: {}", audit.cause));
        }
        let passing = witness.map(|route| &survey.trial(route, trial.device).attempt.modules);
        let interface_difference = match passing {
            Some(passing) if blame == Blame::Compiler && !trial.attempt.modules.is_empty() => {
                // The suspect's modules end at the first that is invalid.
                let failing = &trial.attempt.modules;
                interface::difference(&passing[..failing.len().min(passing.len())], failing)
            }
            _ => Vec::new(),
        };
        Verdict {
            blame,
            confidence: ruling.confidence(),
            party: match blame {
                Blame::Compiler => Some(survey.route_name(trial.route)),
                Blame::Driver => Some(survey.device_name(trial.device)),
                _ => None,
            },
            rate: trial
                .is_flaky()
                .then(|| trial.failures as f64 / trial.runs as f64),
            evidence: lines,
            not_checked: self.not_checked(evidence, blame),
            experiment: experiment(ruling.reason).map(str::to_owned),
            interface_difference,
            witness,
            deviations,
            could_not_test: matches!(ruling.reason, Reason::NotRun | Reason::Machine),
        }
    }

    fn explain(&self, evidence: &Evidence, ruling: Ruling) -> String {
        use Reason::*;
        let (survey, trial) = (self.survey, self.trial);
        let (suspect, device) = (
            survey.route_name(trial.route),
            survey.device_name(trial.device),
        );
        let (kind, outcome) = (trial.kind().name(), &trial.attempt.outcome);
        let witness = match ruling.witness {
            Some(Witness::Route(route)) => survey.route_name(route),
            Some(Witness::Device(device)) => survey.device_name(device),
            None => String::new(),
        };
        let and = |sentence: String| {
            ruling
                .witness
                .map_or(String::new(), |_| format!(" {sentence}"))
        };
        let defined = format!("{suspect}'s module is valid, and well defined on the reference.");
        let beside_right = format!("where that of {witness}, from the same source, is right");
        match ruling.reason {
            Passes => format!("{suspect} passes wherever it runs."),
            Flaky => {
                let which = match evidence.flakiness {
                    Some(Flakiness::Modules) => " The compiler does not always give the same.",
                    _ if evidence.standing == Standing::Sound => {
                        " The module is sound on the reference, so the driver or the machine is suspected."
                    }
                    _ => "",
                };
                format!(
                    "{} failed in {} of {} runs.{which}",
                    survey.describe(trial),
                    trial.failures,
                    trial.runs
                )
            }
            CompilerCrashes => format!("{suspect} crashes."),
            InvalidModule => format!(
                "{suspect} gives an invalid module.{}",
                and(format!("That of {witness} is right."))
            ),
            RefusesRightSource => {
                format!("{suspect} gives {kind} on a source that passes with {witness}.")
            }
            UndefinedBesideRight => {
                format!("{suspect}'s module is undefined on the reference, {beside_right}.")
            }
            WrongBesideRight => {
                format!("{suspect}'s module is wrong on the reference, {beside_right}.")
            }
            GeneratedTwinIsRight => format!(
                "{suspect} fails on a generated program that is right in the other language. No \
                 second compiler has shown that the generator wrote this source rightly."
            ),
            OpenBesideSound => format!(
                "{suspect}'s module leaves a value open and misses it on the reference, \
                 {beside_right}."
            ),
            EndlessBesideRight => {
                format!("{suspect}'s module does not finish on the reference, {beside_right}.")
            }
            InvalidUseBesideRight => {
                format!("{suspect}'s module breaks a rule of Vulkan, where {witness} passes.")
            }
            VotedCompiler => format!(
                "{suspect} fails alike on two drivers, where {witness} passes with the \
                 same source."
            ),
            DriverFails => format!("{defined} On {device} it ends in {kind}."),
            DriverDeviates(departure) => {
                let what = match departure {
                    Departure::Breaks(Promise::Exact) => "that the specification fixes",
                    Departure::Breaks(Promise::Bounded) => {
                        "by more than the reference estimates their error"
                    }
                    _ => "that were right under every choice that the reference tried",
                };
                format!(
                    "{defined} On {device} it misses values {what}.{}",
                    and(format!("It fails alike on {witness}."))
                )
            }
            VotedDriver => format!(
                "{suspect}'s module fails on {device}, and the same module passes on \
                 {witness}."
            ),
            BadCheck => format!("The case cannot be judged: {outcome}"),
            GivenSpirvRefused => {
                "The case's own SPIR-V is invalid, or does not fit the case.".into()
            }
            SourceRefused => format!(
                "{suspect} ends in {kind}, and no compiler is right with this source.{}",
                and(format!("{witness} fails alike."))
            ),
            UndefinedSource => format!(
                "The case has undefined behaviour.{}",
                and(format!("It has that with {witness} too."))
            ),
            OverspecifiedSource => format!(
                "The case expects more than the specification promises.{}",
                and(format!("It does with {witness} too."))
            ),
            CompilersAgree => format!(
                "On the reference, {suspect} and {witness} agree on another result than \
                 the case expects."
            ),
            TwinAgrees => "On the reference, the HLSL and its GLSL twin agree on another result \
                 than the case expects."
                .into(),
            TwinDisagrees => {
                "On the reference, the HLSL and its GLSL twin give different results.".into()
            }
            WrongAlone => "On the reference, no choice gives what the case expects.".into(),
            InvalidUse => format!("Every route fails {}.", outcome.signature()),
            VotedCase => {
                format!("{device} and {witness} agree on a result that the case does not expect.")
            }
            NotRun => format!("It was not run: {outcome}"),
            Machine => format!(
                "The machine could not run it, or had no room, which is no one's fault: \
                 {outcome}"
            ),
            NotValidated => "Nothing has validated the module.".into(),
            GivenShaderRefused(Given::Optimised) => {
                format!("A shader ends in {kind}, and spirv-opt has a part in its module.")
            }
            GivenShaderRefused(_) => {
                format!("A shader is GLSL, which shaderc compiles, and it ends in {kind}.")
            }
            MayBeInlineSpirv => format!(
                "{suspect} gives an invalid module, and the source's inline SPIR-V may be \
                 the cause."
            ),
            OnlyLenientAccepts => {
                format!("Only {witness} passes, which also takes HLSL that is not valid.")
            }
            OnlyOptimisedIsRight => format!(
                "{suspect}'s module is undefined. That of {witness} is right, but its \
                 optimiser may have removed a fault of the source."
            ),
            CompilersDisagree => {
                format!("The compilers disagree on this source, and {witness} does not settle it.")
            }
            DriverPassesWrongCase => {
                format!("The case passes on {device}, and is wrong on the reference.")
            }
            WithinError => {
                "The case is sound, but the driver is within the error that the reference \
                 estimates."
                    .into()
            }
            DriversAgree => format!(
                "{device} and {witness} fail alike, in values that the specification does \
                 not fix."
            ),
            MayBothBeRight => format!(
                "The module passes on {witness}, but precision or the size of subgroups \
                 could explain that."
            ),
            NoVote => format!(
                "{suspect} ends in {kind} on {device}, and nothing here tells whose fault \
                 that is."
            ),
        }
    }

    fn not_checked(&self, evidence: &Evidence, blame: Blame) -> Vec<String> {
        let has_second_compiler = evidence
            .peers
            .iter()
            .any(|it| it.is_independent() && !matches!(it.standing, Standing::Refused(_)));
        let has_modules =
            !matches!(evidence.standing, Standing::Refused(_)) && evidence.kind != Kind::Skip;
        let is_on_reference = has_modules
            && !matches!(
                evidence.standing,
                Standing::Unsupported | Standing::Unfinished
            );
        let device = &self.survey.lab.devices[self.trial.device];
        let table = [
            (
                has_modules && !is_on_reference,
                "undefined behaviour, since the reference could not run the case",
            ),
            (
                is_on_reference,
                "choices that the reference does not try, such as reassociated floats, \
                     and the visibility of writes",
            ),
            (
                has_modules && !evidence.is_validated,
                "the module's validity, since there is no spirv-val",
            ),
            (
                has_modules && !device.executor.validates(),
                "the Vulkan calls, since no validation layer ran",
            ),
            (
                has_modules && evidence.elsewhere.is_empty(),
                "the same module on another driver",
            ),
            (
                blame != Blame::Driver
                    && self.survey.lab.written != Written::Spirv
                    && !has_second_compiler,
                "an independent compiler of the same source",
            ),
            (
                blame == Blame::Case && evidence.peers.iter().any(|it| it.kin == Kin::Twin),
                "which of the sources and the golden says what was meant",
            ),
        ];
        table
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, what)| what.to_owned())
            .collect()
    }
}

/// What would decide a verdict that is unknown.
fn experiment(reason: Reason) -> Option<&'static str> {
    use Reason::*;
    Some(match reason {
        NotRun => "run it on a device that has what it needs.",
        Machine => "mend the machine, and triage it again.",
        NotValidated => "install spirv-val and the validation layer.",
        GivenShaderRefused(Given::Optimised) => {
            "triage the case without the shader's optimisations."
        }
        GivenShaderRefused(_) => "read the message, or compile that shader with a newer glslc.",
        MayBeInlineSpirv | OnlyLenientAccepts | CompilersDisagree => ANOTHER_COMPILER,
        OnlyOptimisedIsRight => {
            "read the line that the reference names: if the source is defined there, \
                 it is the compiler's."
        }
        DriverPassesWrongCase => {
            "derive the value from the specification: either the golden and the \
                 driver are wrong, or the reference is."
        }
        WithinError | DriversAgree | MayBothBeRight => {
            "compare what the case expects with what Vulkan requires of its operations."
        }
        NoVote => ANOTHER_DEVICE,
        _ => return None,
    })
}
