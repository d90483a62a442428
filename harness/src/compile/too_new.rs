//! Tells a shader that is wrong from one that is newer than the shaderc in this program.

use crate::model::outcome::{Outcome, SkipCause};
use regex::Regex;
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};
use std::sync::LazyLock;

/// The skip for GLSL that does not compile, if it asks for an extension that `compiles` shows the
/// compiler not to have.
pub(super) fn in_glsl(text: &str, compiles: impl Fn(&str) -> bool) -> Option<Outcome> {
    static EXTENSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\s*#\s*extension\s+(GL_[A-Z]+_\w+)\s*:\s*(require|enable)")
            .expect("it is valid")
    });
    let mut names = EXTENSION
        .captures_iter(text)
        .map(|found| found[1].to_owned());
    let is_known = |name: &str| {
        compiles(&format!(
            "#version 460\n#extension {name} : require\nvoid main() {{}}\n"
        ))
    };
    names.find(|name| !is_known(name)).map(|name| skip(&name))
}

/// The name that an assembler's `error` quotes, if today's grammar has it from an extension. The
/// assembler has no other way to say what it refused.
pub(super) fn name_in_assembly(error: &str) -> Option<&str> {
    let name = error.split('\'').nth(1)?;
    let is_instruction = || {
        let mut known = (0..=u32::from(u16::MAX)).filter_map(Op::from_u32);
        known.any(|op| name.strip_prefix("Op") == Some(&format!("{op:?}")))
    };
    let is_known = name.parse::<Capability>().is_ok()
        || name.parse::<ExecutionMode>().is_ok()
        || name.parse::<Decoration>().is_ok()
        || name.parse::<BuiltIn>().is_ok()
        || name.parse::<StorageClass>().is_ok()
        || is_instruction();
    // An extension's names end in its vendor's tag, such as KHR.
    let has_tag = name
        .bytes()
        .rev()
        .take(2)
        .all(|letter| letter.is_ascii_uppercase());
    (is_known && has_tag).then_some(name)
}

pub(super) fn assembler_lacks(name: &str) -> Outcome {
    Outcome::skip(
        SkipCause::Tool,
        format!(
            "the assembler in this program does not have {name}: a newer spirv-as on PATH would \
             run the case"
        ),
    )
}

fn skip(name: &str) -> Outcome {
    Outcome::skip(
        SkipCause::Tool,
        format!(
            "the shaderc in this program does not have {name}: `--compiler PATH/glslc`, with a \
             newer glslc, would run the case"
        ),
    )
}
