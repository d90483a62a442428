//! A [`Plan`] is everything that a device needs to run one case, as plain data. It is all that the Vulkan code sees,
//! and what mutation, reduction and export work on. Parts refer to one another by index.

mod execution;
mod graphics;
mod ray;
mod requirements;
mod resources;
mod validate;

pub use crate::spirv::Module;
pub use execution::Execution;
pub use graphics::*;
pub use ray::*;
pub use requirements::Admitted;
pub use resources::*;
pub use validate::MAX_RESOURCE_BYTES;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub modules: Vec<Module>,
    pub buffers: Vec<Buffer>,
    pub images: Vec<Image>,
    pub samplers: Vec<Sampler>,
    pub acceleration_structures: Vec<AccelerationStructure>,
    /// Run in order. Each sees all that the earlier ones wrote.
    pub passes: Vec<Pass>,
    /// Whether accesses out of bounds are part of the case, so that it needs `robustBufferAccess`.
    pub robust_access: bool,
}

/// One pipeline, with what is bound to it and the work that it does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub shaders: Vec<Shader>,
    pub bindings: Vec<Binding>,
    pub push_constants: Vec<u8>,
    pub work: Work,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shader {
    pub module: usize,
    #[serde(with = "stage_by_name")]
    pub stage: hlslc::builtins::Stage,
    pub entry: String,
    /// Constant ids with their values' bytes.
    pub specialization: Vec<(u32, Vec<u8>)>,
    pub required_subgroup_size: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Dispatch { base: [u32; 3], groups: [u32; 3] },
    Graphics(Box<Graphics>),
    TraceRays(RayTracing),
}

/// The contents after the last pass, at the plan's indices. What is not read back is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Readback {
    pub buffers: Vec<Vec<u8>>,
    pub images: Vec<Texels>,
}

/// Tightly packed, in the order mip level, layer, z, y, x, sample.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Texels {
    /// The colour or depth aspect.
    pub data: Vec<u8>,
    pub stencil: Vec<u8>,
}

mod stage_by_name {
    use hlslc::builtins::Stage;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(stage: &Stage, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(stage.name())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Stage, D::Error> {
        let name = String::deserialize(deserializer)?;
        Stage::from_name(&name).ok_or_else(|| D::Error::custom(format!("`{name}` is not a stage")))
    }
}
