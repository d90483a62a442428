//! All that a verdict rests on, as plain data. [`super::rules`] decides from this alone.

use crate::judge::allowed::Promise;
use crate::model::outcome::Kind;

#[derive(Clone, Debug)]
pub(super) struct Evidence {
    /// How the suspect ended on the device under study. A flaky one has its failure here.
    pub kind: Kind,
    pub flakiness: Option<Flakiness>,
    /// Whether the machine, and not the work, may have caused the failure.
    pub is_machine_short: bool,
    /// The shader that gave no valid module, where that is no work of the suspect's.
    pub refused: Option<Given>,
    /// Whether a source holds SPIR-V of its own, which a compiler only passes on.
    pub has_inline_spirv: bool,
    /// Whether the twin was made from the same program as the source, and not written by someone.
    pub is_generated: bool,
    /// Whether spirv-val or the validation layer has seen the modules.
    pub is_validated: bool,
    /// The suspect's modules on the reference.
    pub standing: Standing,
    /// Whether the reference warns of a race between equal values.
    pub has_warnings: bool,
    /// How a driver's mismatch lies to what the reference allows.
    pub departure: Option<Departure>,
    /// The other routes.
    pub peers: Vec<Peer>,
    /// The suspect's modules on the other devices that ran them.
    pub elsewhere: Vec<Elsewhere>,
}

/// What varies from run to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flakiness {
    Modules,
    Results,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Given {
    Spirv,
    Glsl,
    /// spirv-opt has a part in the module.
    Optimised,
}

/// What the reference makes of one route's modules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    /// There are none that it could be given.
    Refused(Kind),
    Sound,
    Overspecified {
        passes_nominally: bool,
    },
    Wrong {
        is_exact: bool,
    },
    Undefined,
    /// The run is defined, and the case compares a value that nothing promises.
    ComparesPoison,
    Unfinished,
    Unsupported,
}

impl Standing {
    /// Whether a driver must run the modules to their end.
    pub fn is_defined(self) -> bool {
        use Standing::*;
        matches!(
            self,
            Sound | Overspecified { .. } | Wrong { .. } | ComparesPoison
        )
    }
}

/// The firmest kind of value that the case finds wrong in a driver's readback.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Departure {
    Breaks(Promise),
    /// Values that the device may choose.
    Chosen,
    /// Floats within their error.
    WithinError,
}

/// Another route, on the device under study.
#[derive(Clone, Copy, Debug)]
pub(super) struct Peer {
    pub route: usize,
    pub kin: Kin,
    pub standing: Standing,
    /// An optimiser may remove the very behaviour that makes a source undefined.
    pub is_unoptimised: bool,
    /// Whether it fails on the reference as the suspect does.
    pub agrees_on_reference: bool,
    pub on_device: Likeness,
}

/// How a route is related to the suspect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kin {
    /// The same source, through the same front end.
    Sibling,
    Independent,
    /// glslang's HLSL front end. It is independent, and takes much HLSL in a sense of its own.
    Lenient,
    /// Another source.
    Twin,
}

/// A run, beside the suspect's failure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Likeness {
    Passes,
    FailsAlike,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Elsewhere {
    pub device: usize,
    /// Two builds of one driver may share a fault.
    pub is_other_driver: bool,
    pub result: Likeness,
    /// Whether precision or the size of subgroups could explain why it passes.
    pub may_both_be_right: bool,
    /// Whether another route passes there with the same source.
    pub has_passing_peer: bool,
}

impl Peer {
    pub fn has_same_source(&self) -> bool {
        self.kin != Kin::Twin
    }

    pub fn is_independent(&self) -> bool {
        matches!(self.kin, Kin::Independent | Kin::Lenient)
    }

    /// Whether it gives what the case expects: on the reference, or on the device where the
    /// reference lacks something.
    pub fn is_right(&self) -> bool {
        match self.standing {
            Standing::Sound => true,
            Standing::Overspecified { passes_nominally } => passes_nominally,
            Standing::Unsupported => self.on_device == Likeness::Passes,
            _ => false,
        }
    }
}
