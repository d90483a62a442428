//! Tells a shader that is wrong from one that is newer than the shaderc in this program.

use crate::model::outcome::{Outcome, SkipCause};
use regex::Regex;
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};
use std::sync::LazyLock;

/// The extensions of GLSL that came after the linked glslang. Any other name that it lacks is taken
/// for a mistake.
const LATER_EXTENSIONS: &str = include_str!("later_glsl_extensions.txt");

/// The skip for GLSL that ends in `failure`, if it asks for a real extension that `compiles` shows
/// the compiler not to have. The shader may be wrong as well, so the skip quotes the first error.
pub(super) fn in_glsl(
    text: &str,
    failure: &Outcome,
    compiles: impl Fn(String) -> bool,
) -> Option<Outcome> {
    static EXTENSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\s*#\s*extension\s+(GL_[A-Z]+_\w+)\s*:\s*(require|enable)")
            .expect("it is valid")
    });
    let is_too_new = |name: &String| {
        let probe = format!("#version 460\n#extension {name} : require\nvoid main() {{}}\n");
        LATER_EXTENSIONS.lines().any(|later| later == name) && !compiles(probe)
    };
    let mut names = EXTENSION
        .captures_iter(text)
        .map(|found| found[1].to_owned());
    let name = names.find(is_too_new)?;
    let mut lines = failure.message.lines();
    let first_error = lines.find(|line| line.contains(": error:"));
    Some(Outcome::skip(
        SkipCause::Tool,
        format!(
            "the shaderc in this program does not have {name}: `--compiler PATH/glslc`, with a \
             newer glslc, may run the case. The first error is: {}",
            first_error.unwrap_or(&failure.message)
        ),
    ))
}

/// The name that an assembler's `error` calls invalid, if today's grammar has it in that very role.
/// The assembler has no other way to say what it refused.
pub(super) fn name_in_assembly(error: &str) -> Option<&str> {
    let (role, rest) = error.split_once("Invalid ")?.1.split_once(" '")?;
    let name = rest.split_once('\'')?.0;
    let is_known = match role {
        "capability" => name.parse::<Capability>().is_ok(),
        "execution mode" => name.parse::<ExecutionMode>().is_ok(),
        "decoration" => name.parse::<Decoration>().is_ok(),
        "built-in" => name.parse::<BuiltIn>().is_ok(),
        "storage class" => name.parse::<StorageClass>().is_ok(),
        "Opcode name" => {
            let mut known = (0..=u32::from(u16::MAX)).filter_map(Op::from_u32);
            known.any(|op| name.strip_prefix("Op") == Some(&format!("{op:?}")))
        }
        _ => false,
    };
    is_known.then_some(name)
}

pub(super) fn assembler_lacks(name: &str) -> Outcome {
    Outcome::skip(
        SkipCause::Tool,
        format!(
            "the assembler in this program does not have {name}: a newer spirv-as on PATH may \
             run the case"
        ),
    )
}
