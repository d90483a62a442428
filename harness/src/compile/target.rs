//! The version of SPIR-V that a source is compiled for.

use super::flag_values;
use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::plan::Module;
use crate::model::source::Source;
use crate::spirv::Index;
use crate::spirv::version::{Minor, lowest_version};
use hlslc::builtins::Stage;

const FLAG: &str = "-fspv-target-env=";

/// The value of [`FLAG`] for each minor version. They are DXC's, apart from 1.1 and 1.2, for which
/// it has none.
const NAMES: [&str; 7] = [
    "vulkan1.0",
    "spv1.1",
    "spv1.2",
    "vulkan1.1",
    "vulkan1.1spirv1.4",
    "vulkan1.2",
    "vulkan1.3",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target(Minor);

impl Target {
    pub const VULKAN_1_1: Target = Target(3);

    pub const NEWEST: Target = Target(6);

    /// SPIR-V 1.`minor`.
    pub fn spirv(minor: Minor) -> Option<Target> {
        (Target(minor) <= Target::NEWEST).then_some(Target(minor))
    }

    /// The target that the last such flag names, if there is one.
    pub(super) fn named(flags: &[String]) -> Result<Option<Target>, Outcome> {
        let Some(name) = flag_values(flags, FLAG).pop() else {
            return Ok(None);
        };
        match NAMES.iter().position(|known| *known == name) {
            Some(minor) => Ok(Some(Target(minor as Minor))),
            None => Err(Outcome::skip(
                SkipCause::Compiler,
                format!("this compiler cannot target {name}"),
            )),
        }
    }

    /// The target that the flags name, or else the first that has the source's stage.
    pub(super) fn of(source: &Source, flags: &[String]) -> Result<Target, Outcome> {
        let is_recent = source.stage >= Some(Stage::Amplification);
        Ok(Target::named(flags)?.unwrap_or(Target(if is_recent { 5 } else { 0 })))
    }

    pub fn flag(self) -> String {
        format!("{FLAG}{}", NAMES[usize::from(self.0)])
    }

    /// The first target from this one on that DXC has a name for.
    pub fn for_hlsl(self) -> Target {
        if matches!(self.0, 1 | 2) {
            Target::VULKAN_1_1
        } else {
            self
        }
    }

    pub(super) fn spirv_minor(self) -> Minor {
        self.0
    }

    /// Of the first Vulkan that takes this SPIR-V, if need be by an extension.
    pub(super) fn vulkan_minor(self) -> u8 {
        match self.0 {
            0 => 0,
            1..=4 => 1,
            minor => minor - 3,
        }
    }

    /// The lowest target for a module, whatever its header says. One that cannot be read is left
    /// for the validator to refuse.
    pub(super) fn needed_by(module: &Module) -> Target {
        Target(Index::of(&module.words).map_or(0, |index| lowest_version(&index)))
    }
}

pub(super) fn is_named(flags: &[String]) -> bool {
    !flag_values(flags, FLAG).is_empty()
}

/// Compiles for each target in turn, until one gives a module that is valid at its version. The
/// error is the last target's, which no later version would mend.
pub(super) fn compile_for_lowest(
    stage: Option<Stage>,
    compile: impl Fn(Target) -> Result<Module, Outcome>,
) -> Result<Module, Outcome> {
    let mut target = Target(if stage >= Some(Stage::Amplification) {
        4
    } else {
        0
    });
    loop {
        let next = match compile(target) {
            Ok(module) => match Target::needed_by(&module) {
                needed if needed > target => needed,
                _ => return Ok(module),
            },
            Err(failure) if failure.kind == Kind::CompileError && target < Target::NEWEST => {
                Target(target.0 + 1)
            }
            Err(failure) => return Err(failure),
        };
        target = next.for_hlsl();
    }
}
