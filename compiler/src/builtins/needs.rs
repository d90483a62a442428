//! What a row of the table says that a module must declare, and when its value can change.

use super::{Requirements, Stage};
use rspirv::spirv::Capability;

/// What a module must declare to use a builtin, beyond what its stage needs anyway.
#[derive(Clone, Copy, Debug)]
pub(super) enum Needs {
    Nothing,
    /// A capability that every version of SPIR-V has.
    Core(Capability),
    /// A subgroup capability. These came with SPIR-V 1.3, and no extension offers them earlier.
    Subgroup(Capability),
    /// A capability, and the extension that defines it.
    Extension(Capability, &'static str),
    /// A capability that needs its extension only before SPIR-V 1.3, which took it in.
    Promoted(Capability, &'static str),
    /// The first entry that lists the stage applies. A stage that none lists needs nothing.
    ByStage(&'static [(&'static [Stage], Needs)]),
    /// A capability of SPIR-V 1.5 for choosing a layer or a viewport without a geometry shader.
    /// Earlier versions have one extension for both.
    LayerOrViewport(Capability),
}

impl Needs {
    pub(super) fn requirements(self, stage: Stage, spirv_minor: u8) -> Requirements {
        let core = |capability| Requirements {
            capabilities: vec![capability],
            ..Requirements::default()
        };
        let extension = |capability, name| Requirements {
            extensions: vec![name],
            ..core(capability)
        };
        match self {
            Needs::Nothing => Requirements::default(),
            Needs::Core(capability) => core(capability),
            Needs::Subgroup(capability) => Requirements {
                spirv_minor: 3,
                ..core(capability)
            },
            Needs::Promoted(capability, _) if spirv_minor >= 3 => core(capability),
            Needs::Promoted(capability, name) | Needs::Extension(capability, name) => {
                extension(capability, name)
            }
            Needs::LayerOrViewport(capability) if spirv_minor >= 5 => core(capability),
            Needs::LayerOrViewport(_) => extension(
                Capability::ShaderViewportIndexLayerEXT,
                "SPV_EXT_shader_viewport_index_layer",
            ),
            Needs::ByStage(entries) => {
                match entries.iter().find(|(stages, _)| stages.contains(&stage)) {
                    Some((_, needs)) => needs.requirements(stage, spirv_minor),
                    None => Requirements::default(),
                }
            }
        }
    }
}

/// What can change a builtin's value while an invocation runs.
#[derive(Clone, Copy, Debug)]
pub(super) enum ChangedBy {
    Nothing,
    /// `OpDemoteToHelperInvocation`.
    Demotion,
    /// An intersection shader's report of a hit that is accepted.
    ReportedHit,
    /// A ray tracing stage's call of another shader, which may regroup the invocations.
    ShaderCall,
}

impl ChangedBy {
    pub(super) fn can_happen(self, stage: Stage, demotes: bool) -> bool {
        match self {
            ChangedBy::Nothing => false,
            ChangedBy::Demotion => demotes,
            ChangedBy::ReportedHit => stage == Stage::Intersection,
            // An any-hit shader calls no other shader.
            ChangedBy::ShaderCall => stage.is_ray_tracing() && stage != Stage::AnyHit,
        }
    }
}
