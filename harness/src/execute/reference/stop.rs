//! Why a run ends early.

use super::value::{Doubt, Site};

pub(super) type Result<T> = std::result::Result<T, Stop>;

#[derive(Debug)]
pub(super) enum Stop {
    Undefined(Box<Violation>),
    /// The instruction or state that the reference does not implement.
    Unsupported(String),
    TooLarge(String),
    TimedOut,
}

pub(super) fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Stop::Unsupported(what.into()))
}

/// The kinds of undefined behaviour. Each shows as the sentence that cites its rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(super) enum Rule {
    #[strum(to_string = "Nothing orders them (Vulkan, \"Data Race\").")]
    Race,
    #[strum(
        to_string = "Variables that share memory need the Aliased decoration (SPIR-V, \"Aliasing\")."
    )]
    Aliasing,
    #[strum(to_string = "A whole workgroup must reach it together (SPIR-V, OpControlBarrier).")]
    DivergentBarrier,
    #[strum(
        to_string = "Such an access is undefined (Vulkan, \"Shader Out-of-Bounds Memory Access\")."
    )]
    OutOfBounds,
    #[strum(to_string = "An address must be as aligned as it is declared \
                     (VUID-RuntimeSpirv-PhysicalStorageBuffer64-06315).")]
    Misaligned,
    #[strum(to_string = "Such a division is undefined (SPIR-V, OpSDiv and its kin).")]
    Division,
    #[strum(to_string = "The result must fit its type (SPIR-V, OpConvertFToU and OpConvertFToS).")]
    Conversion,
    #[strum(
        to_string = "The instruction is declared not to wrap (SPIR-V, NoSignedWrap and \
                     NoUnsignedWrap)."
    )]
    Wrap,
    #[strum(to_string = "A whole quad must reach it together (Vulkan, \"Derivative Operations\").")]
    DivergentDerivative,
    #[strum(
        to_string = "Such an index needs the NonUniform decoration (VUID-RuntimeSpirv-None-10148)."
    )]
    MissingNonUniform,
    #[strum(
        to_string = "The operand must be the same in every lane, and in range (SPIR-V, \
                     \"Non-Uniform Instructions\")."
    )]
    GroupOperand,
    #[strum(to_string = "No invocation may reach it (SPIR-V, OpUnreachable).")]
    Unreachable,
    #[strum(
        to_string = "Such a value may not decide a branch or an address (SPIR-V, OpUndef; Vulkan, \
                     \"Poison\")."
    )]
    Poison,
    #[strum(to_string = "A mesh must keep to its counts (Vulkan, \"Mesh Shader Output\").")]
    MeshCounts,
    #[strum(
        to_string = "A workgroup gives its counts once and together, and a mesh's outputs are only written, after \
                     that (VUID-RuntimeSpirv-MeshEXT-07118, VUID-StandaloneSpirv-MeshEXT-07106 and 07107)."
    )]
    MeshOrder,
    #[strum(
        to_string = "A ray must be finite, with 0 <= tmin <= tmax (Vulkan, \"Runtime SPIR-V \
                     Validation\")."
    )]
    Ray,
    #[strum(
        to_string = "They exclude each other (VUID-RuntimeSpirv-OpTraceRayKHR-06552, 06892 and 06893)."
    )]
    RayFlags,
}

#[derive(Debug)]
pub(super) struct Violation {
    pub rule: Rule,
    /// Such as "data race on s[4]".
    pub what: String,
    pub actors: Vec<Actor>,
    /// The lane that did it, until its subgroup puts an actor in its place.
    pub lane: Option<usize>,
    /// The poison that it used.
    pub poison: Doubt,
}

/// An invocation's part in a violation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Actor {
    pub verb: &'static str,
    pub invocation: u32,
    pub site: Site,
}

impl Rule {
    pub fn violation(self, what: impl Into<String>) -> Violation {
        Violation {
            rule: self,
            what: what.into(),
            actors: Vec::new(),
            lane: None,
            poison: Doubt::NONE,
        }
    }

    pub fn broken<T>(self, what: impl Into<String>) -> Result<T> {
        Err(self.violation(what).into())
    }
}

/// `decides` is such as "a branch".
pub(super) fn poison_decides<T>(decides: &str, poison: Doubt) -> Result<T> {
    let violation = Rule::Poison.violation(format!("poison decides {decides}"));
    Err(Violation {
        poison,
        ..violation
    }
    .into())
}

impl From<Violation> for Stop {
    fn from(violation: Violation) -> Stop {
        Stop::Undefined(Box::new(violation))
    }
}

impl Stop {
    pub fn in_lane(mut self, lane: usize) -> Stop {
        if let Stop::Undefined(violation) = &mut self {
            violation.lane.get_or_insert(lane);
        }
        self
    }
}
