//! Whether two failures have one cause.
//!
//! A crash goes by where it happened. Wrong values go by the [marks](super::marks) of the reduced
//! case. Some marks are *scaffolding*, which many a case needs in order to show any fault. The
//! others are *rare*, and are seldom left unless they are part of the cause.
//!
//! ```text
//! ShiftRightArithmetic                    one cause, which is the first
//! ShiftRightArithmetic, BitwiseAnd
//! SDiv, BitwiseAnd                        another
//! ```

use super::marks::PLAIN;
use crate::execute::Trace;
use crate::model::outcome::{Kind, Outcome};
use crate::tools::triage::Blame;
use hlslc::builtins::Stage;
use std::collections::BTreeSet;

/// The frames of a backtrace that count. Those further out differ with the stage.
const FRAMES: usize = 4;

/// What indices, conditions, counters and stored values are made of.
#[rustfmt::skip]
const SCAFFOLDING: [&str; 17] = [
    "IAdd", "IMul", "UMod", "BitwiseAnd", "IEqual", "INotEqual", "ULessThan", "Select", "Phi",
    "BranchConditional", "LoopMerge", "ConvertFToS", "SConvert", "UConvert", "LocalInvocationIndex",
    "UGreaterThanEqual", "LogicalNot",
];
/// What the other stages need beyond a compute shader's, to find a slot and to pass on a result.
#[rustfmt::skip]
const STAGE_SCAFFOLDING: [&str; 23] = [
    "ISub", "BitwiseXor", "FAdd", "FSub", "FMul", "ConvertFToU", "ConvertSToF", "ConvertUToF",
    "VectorShuffle", "EmitVertex", "SetMeshOutputsEXT", "EmitMeshTasksEXT", "TraceRayKHR",
    "ReportIntersectionKHR", "ExecuteCallableKHR", "VertexIndex", "InstanceIndex", "FragCoord",
    "PrimitiveId", "InvocationId", "TessCoord", "LaunchIdKHR", "InstanceId",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cause {
    /// Who is blamed, and how the case ends.
    pub fault: String,
    /// What tells it from others of that fault.
    pub marks: BTreeSet<String>,
}

impl Cause {
    /// For a failure that says where it happened, and so needs no reduction to be known again.
    pub fn by_place(party: &str, outcome: &Outcome, trace: Option<Trace>) -> Option<Cause> {
        let trace = trace.unwrap_or_default();
        // An abort passes through the C library, wherever it comes from.
        let frames = trace.frames().skip_while(|it| it.starts_with("libc.so"));
        let place = match outcome.kind {
            // Code that a driver has generated lies in no library.
            Kind::Crash => frames
                .take(FRAMES)
                .map(|it| it.contains('(').then_some(it))
                .collect::<Option<Vec<_>>>()?
                .join(" "),
            Kind::Validation | Kind::CompileError | Kind::InvalidModule | Kind::BrokenRule => {
                outcome.signature()
            }
            _ => String::new(),
        };
        (!place.is_empty()).then(|| Cause {
            fault: format!("{party}: {}", outcome.kind.name()),
            marks: [place].into(),
        })
    }

    pub fn by_marks(
        party: &str,
        blame: Blame,
        outcome: &Outcome,
        marks: BTreeSet<String>,
    ) -> Cause {
        let ending = match outcome.kind {
            // One miscompile may make a module wrong, undefined or endless.
            Kind::Undefined | Kind::Timeout if blame == Blame::Compiler => {
                Kind::Mismatch.name().to_owned()
            }
            // An assertion's text tells one crash from another, though a bare signal does not.
            Kind::CompilerCrash => outcome.signature(),
            kind => kind.name().to_owned(),
        };
        let mut cause = Cause {
            fault: format!("{party}: {ending}"),
            marks,
        };
        // The plain marks only serve to tell causes apart that have nothing better.
        if !cause.rare().is_empty() {
            cause.marks.retain(|it| !it.starts_with(PLAIN));
        }
        cause
    }

    /// Whether two failures of one run make one finding. Little in common is enough, since a bug
    /// that this hides gets its chance on the next night.
    pub fn is_like(&self, other: &Cause) -> bool {
        let (own, others) = (self.rare(), other.rare());
        let (a, b) = (self.telling(), other.telling());
        let is_within = a.is_subset(&b) || b.is_subset(&a);
        // Without a rare mark, the fault lies in some of the scaffolding.
        let has_only_scaffolding = own.is_empty() && others.is_empty();
        let tells = |mark: &String| {
            own.contains(&mark)
                || others.contains(&mark)
                || has_only_scaffolding && is_of_spirv(mark)
        };
        self.fault == other.fault && (is_within || self.marks.intersection(&other.marks).any(tells))
    }

    /// Whether a finding of an earlier run may keep `other` quiet, which it does for as long as it
    /// is kept.
    pub fn silences(&self, other: &Cause) -> bool {
        let rare = self.rare();
        let is_covered = if rare.is_empty() {
            let (own, others) = (self.telling(), other.telling());
            let has_most_in_common =
                2 * own.intersection(&others).count() >= own.union(&others).count();
            // A cause with no telling mark is within every other.
            let is_within = !own.is_empty() && own.is_subset(&others);
            let mut plain = self.marks.iter().filter(|it| it.starts_with(PLAIN));
            other.rare().is_empty()
                && (is_within || has_most_in_common)
                && plain.all(|it| other.marks.contains(it))
        } else {
            rare.into_iter().all(|it| other.marks.contains(it))
        };
        self.fault == other.fault && is_covered
    }

    /// All marks but the plain ones.
    pub fn telling(&self) -> BTreeSet<&String> {
        self.marks
            .iter()
            .filter(|it| !it.starts_with(PLAIN))
            .collect()
    }

    fn rare(&self) -> Vec<&String> {
        let needs_stage = Stage::all().any(|it| self.marks.contains(it.name()));
        let is_scaffolding = |mark: &str| {
            SCAFFOLDING.contains(&mark) || needs_stage && STAGE_SCAFFOLDING.contains(&mark)
        };
        self.marks
            .iter()
            .filter(|it| is_of_spirv(it) && !is_scaffolding(it))
            .collect()
    }
}

/// SPIR-V's names start with a capital. The other marks are stages, widths and places of crashes.
fn is_of_spirv(mark: &str) -> bool {
    mark.starts_with(char::is_uppercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `+` starts a plain mark.
    fn cause(marks: &str) -> Cause {
        Cause {
            fault: "driver".into(),
            marks: marks
                .split_whitespace()
                .map(|it| it.replace("+", PLAIN))
                .collect(),
        }
    }

    #[test]
    fn a_known_cause_hides_only_what_has_its_rare_marks() {
        for (known, met, is_quiet) in [
            ("", "", true),
            ("+Private", "+Private +Bitcast", true),
            ("+Private", "+Bitcast", false),
            ("+Private", "+Private IAdd", false),
            (
                "LogicalNot Select UGreaterThanEqual",
                "LogicalNot Select SGreaterThanEqual",
                false,
            ),
            ("", "SDiv", false),
            ("SDiv", "", false),
            ("SDiv", "SDiv IAdd", true),
            ("SDiv Not", "Not BitReverse", false),
            ("SLessThan Select", "Select", false),
            ("LocalInvocationIndex", "LocalInvocationIndex SDiv", false),
            ("SLessThan Select IAdd", "UGreaterThan Select IAdd", false),
            ("FindSMsb UMod callable", "FindSMsb ConvertSToF", true),
            ("LoopMerge IAdd ULessThan", "LoopMerge IAdd Phi", true),
        ] {
            assert_eq!(
                cause(known).silences(&cause(met)),
                is_quiet,
                "{known} and {met}"
            );
        }
    }

    #[test]
    fn causes_are_one_where_reduction_leaves_much_the_same() {
        for (a, b, is_one) in [
            ("SDiv", "SDiv IAdd pixel", true),
            ("SDiv IAdd Not", "SDiv IAdd Phi", true),
            ("SLessThan Not", "SLessThan BitReverse Switch", true),
            ("FindSMsb FAdd FSub pixel", "FindSMsb UMod IAdd mesh", true),
            ("Select INotEqual", "Select IEqual VertexIndex pixel", true),
            ("FSub ConvertFToS", "FMul ConvertFToS", false),
            ("ConvertUToF", "ConvertUToF FAdd vertex", true),
            (
                "CullPrimitiveEXT IAdd mesh",
                "ClipDistance IAdd mesh",
                false,
            ),
            ("", "SDiv", true),
            ("+Private", "+Bitcast", true),
            ("SDiv IAdd", "UMod IAdd", false),
            ("mesh", "pixel", false),
        ] {
            assert_eq!(cause(a).is_like(&cause(b)), is_one, "{a} and {b}");
        }
        assert!(!cause("SDiv").is_like(&Cause {
            fault: "compiler".into(),
            ..cause("SDiv")
        }));
    }
}
