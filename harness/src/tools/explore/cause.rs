//! Whether two failures have one cause.
//!
//! A crash goes by where it happened. Wrong values go by the instructions that reduction could not
//! remove. Reduction may leave a few that do not matter, so two causes are one if the instructions
//! of either are among the other's, if the two have most in common, or if their rare ones are the
//! same:
//!
//! ```text
//! ShiftRightArithmetic                    one cause, which is the first
//! ShiftRightArithmetic, BitwiseAnd
//! SDiv, BitwiseAnd                        another
//! ```

use crate::execute::Trace;
use crate::model::outcome::{Kind, Outcome};
use crate::model::plan::Module;
use crate::spirv::{Index, Instruction, Type};
use hlslc::builtins::Stage;
use rspirv::spirv::{GlslStd450Op, Op};
use std::collections::BTreeSet;

/// The frames of a backtrace that count. Those further out differ with the stage.
const FRAMES: usize = 4;

/// What indices, conditions, counters and a stage's outputs are made of. Reduction often leaves
/// some of it.
#[rustfmt::skip]
const SCAFFOLDING: [&str; 27] = [
    "IAdd", "ISub", "IMul", "UMod", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "FAdd", "FSub", "FMul",
    "IEqual", "INotEqual", "ULessThan", "ULessThanEqual", "Select", "BranchConditional",
    "LoopMerge", "ConvertFToS", "ConvertFToU", "ConvertSToF", "ConvertUToF", "SConvert", "UConvert",
    "VectorShuffle", "EmitVertex", "SetMeshOutputsEXT", "EmitMeshTasksEXT",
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

    /// `modules` are those of the reduced case, whose program is in the stage `host`.
    pub fn by_instructions(
        party: &str,
        outcome: &Outcome,
        modules: &[Module],
        host: Stage,
    ) -> Cause {
        let indices: Vec<_> = modules.iter().flat_map(|it| Index::of(&it.words)).collect();
        let mut marks = BTreeSet::new();
        for index in indices
            .iter()
            .filter(|it| it.entries().iter().any(|entry| entry.stage == Some(host)))
        {
            let code = index.functions().flat_map(|it| it.body());
            marks.extend(
                code.filter(|it| !is_everywhere(it))
                    .map(|it| name_of(index, it)),
            );
            for global in index.globals() {
                if let Type::Int {
                    bits: bits @ (16 | 64),
                    ..
                } = Type::declared_by(global)
                {
                    marks.insert(format!("{bits} bits"));
                }
            }
        }
        // A failure that the compute stage has too does not depend on the stage.
        marks.extend((host != Stage::Compute).then(|| host.name().to_owned()));
        let ending = match outcome.kind {
            // One miscompile may make a module wrong, or undefined.
            Kind::Undefined => Kind::Mismatch.name().to_owned(),
            // An assertion's text tells one crash from another, though a bare signal does not.
            Kind::CompilerCrash => outcome.signature(),
            kind => kind.name().to_owned(),
        };
        Cause {
            fault: format!("{party}: {ending}"),
            marks,
        }
    }

    /// Whether two failures of one run make one finding. One rare instruction in common is enough,
    /// since a bug that this hides gets its chance on the next night.
    pub fn is_like(&self, other: &Cause) -> bool {
        let others = other.rare_instructions();
        let has_rare_in_common = self
            .rare_instructions()
            .iter()
            .any(|it| others.contains(it));
        self.is_much_like(other) || self.fault == other.fault && has_rare_in_common
    }

    fn is_much_like(&self, other: &Cause) -> bool {
        let common = self.marks.intersection(&other.marks).count();
        let has_most_in_common = 2 * common >= self.marks.union(&other.marks).count();
        let is_within = common == self.marks.len().min(other.marks.len());
        let rare = self.rare_instructions();
        let has_same_rare = !rare.is_empty() && rare == other.rare_instructions();
        self.fault == other.fault && (is_within || has_most_in_common || has_same_rare)
    }

    /// Only an instruction's name starts with a capital. The other marks are stages and widths.
    fn rare_instructions(&self) -> Vec<&str> {
        let marks = self.marks.iter().map(String::as_str);
        marks
            .filter(|it| it.starts_with(char::is_uppercase) && !SCAFFOLDING.contains(it))
            .collect()
    }

    /// Whether a finding of an earlier run may keep `other` quiet. A cause with no marks is like
    /// every other, and would hide them all for as long as it is kept.
    pub fn silences(&self, other: &Cause) -> bool {
        self.is_much_like(other) && self.marks.is_empty() == other.marks.is_empty()
    }
}

/// Whether hardly any shader does without the instruction.
fn is_everywhere(instruction: &Instruction) -> bool {
    use Op::*;
    matches!(
        instruction.op(),
        Some(
            Load | Store
                | AccessChain
                | Variable
                | Branch
                | Return
                | ReturnValue
                | FunctionCall
                | SelectionMerge
                | CompositeExtract
                | CompositeConstruct
                | Bitcast
        )
    )
}

fn name_of(index: &Index, instruction: &Instruction) -> String {
    match instruction.op() {
        _ if index.is_glsl_function(instruction) => GlslStd450Op::from_u32(instruction.operands[1])
            .map_or("ExtInst".into(), |it| format!("{it:?}")),
        Some(op) => format!("{op:?}"),
        None => instruction.opcode.to_string(),
    }
}

/// The name of each instruction in a module's functions.
pub(super) fn instruction_names(module: &Module) -> BTreeSet<String> {
    let Ok(index) = Index::of(&module.words) else {
        return BTreeSet::new();
    };
    index
        .functions()
        .flat_map(|it| it.body())
        .map(|it| name_of(&index, it))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(marks: &str) -> Cause {
        Cause {
            fault: "driver".into(),
            marks: marks.split_whitespace().map(str::to_owned).collect(),
        }
    }

    #[test]
    fn a_known_cause_without_marks_hides_no_other() {
        for (known, met, is_quiet) in [
            ("", "", true),
            ("", "SDiv", false),
            ("SDiv", "", false),
            ("SDiv", "SDiv IAdd", true),
            ("SDiv Not", "Not BitReverse", false),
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
            ("IAdd FAdd FSub pixel", "UMod IAdd IMul mesh", false),
            ("", "SDiv", true),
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
