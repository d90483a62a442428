//! A [`Plan`] is everything that a device needs to run one case, as plain data. It is all that an
//! executor sees, and what mutation, reduction and export work on. Parts refer to one another by
//! index.

mod blend;
mod commands;
mod declared_format;
mod execution;
mod format;
mod graphics;
mod ray;
mod remarks;
mod requirements;
mod resources;
mod validate;

pub use crate::spirv::Module;
pub use blend::*;
pub use commands::*;
pub use execution::Execution;
pub use format::*;
pub use graphics::*;
pub use ray::*;
pub use remarks::*;
pub use requirements::Admitted;
pub use resources::*;
pub use validate::MAX_RESOURCE_BYTES;
pub(crate) use validate::check_memory;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub modules: Vec<Module>,
    pub buffers: Vec<Buffer>,
    pub images: Vec<Image>,
    pub samplers: Vec<Sampler>,
    pub acceleration_structures: Vec<AccelerationStructure>,
    pub passes: Vec<Pass>,
    /// The commands run in order, and each sees all that the earlier ones wrote.
    pub commands: Vec<Command>,
    /// Whether accesses out of bounds are part of the case, so that it needs `robustBufferAccess`.
    pub robust_access: bool,
    pub depth_rules: DepthRules,
}

impl Plan {
    /// Adds a pass, and the command that runs it once, after all the others.
    pub fn push_pass(&mut self, pass: Pass) {
        self.commands.push(Command::Run(self.passes.len()));
        self.passes.push(pass);
    }

    pub fn descriptors(&self) -> impl Iterator<Item = Descriptor> {
        let bindings = self.passes.iter().flat_map(|pass| &pass.bindings);
        bindings.flat_map(|binding| binding.descriptors.iter().copied())
    }

    /// Whether a buffer or the push constants hold a device address.
    pub fn has_addresses(&self) -> bool {
        self.buffers
            .iter()
            .any(|buffer| !buffer.addresses.is_empty())
            || self
                .passes
                .iter()
                .any(|pass| !pass.push_addresses.is_empty())
    }
}

/// The extensions that change what becomes of a depth outside 0 to 1. A device has them enabled
/// only for the plans that ask.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DepthRules {
    /// VK_EXT_depth_range_unrestricted.
    pub unrestricted_range: bool,
    /// The feature `depthClampZeroOne`.
    pub clamp_zero_one: bool,
}

/// One pipeline, with what is bound to it and the work that it does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub shaders: Vec<Shader>,
    pub bindings: Vec<Binding>,
    pub push_constants: Vec<u8>,
    /// The offsets in `push_constants` of the [addresses](Buffer::address) that they hold.
    pub push_addresses: Vec<usize>,
    pub work: Work,
}

impl Pass {
    /// A pass with nothing bound.
    pub fn new(shaders: Vec<Shader>, work: Work) -> Pass {
        Pass {
            shaders,
            bindings: Vec::new(),
            push_constants: Vec::new(),
            push_addresses: Vec::new(),
            work,
        }
    }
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
    /// Whether every subgroup must be launched with all of its invocations active.
    pub full_subgroups: bool,
    pub varying_subgroup_size: bool,
}

impl Shader {
    pub fn new(module: usize, stage: hlslc::builtins::Stage, entry: impl Into<String>) -> Shader {
        Shader {
            module,
            stage,
            entry: entry.into(),
            specialization: Vec::new(),
            required_subgroup_size: None,
            full_subgroups: false,
            varying_subgroup_size: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Dispatch { base: [u32; 3], groups: [u32; 3] },
    Graphics(Box<Graphics>),
    TraceRays(RayTracing),
}

/// The contents after the last command, at the plan's indices. What is not read back is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Readback {
    pub buffers: Vec<Vec<u8>>,
    pub images: Vec<Texels>,
    pub remarks: Remarks,
}

/// An image's texels, tightly packed in the order mip level, layer, z, y, x, sample.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Texels {
    /// The main aspect: the colour, or else the depth, or else the stencil.
    pub data: Vec<u8>,
    /// The stencil of a format that has a depth too.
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

impl Work {
    /// Whether it starts no invocation.
    pub fn is_empty(&self) -> bool {
        let draws_nothing = |record: &DrawRecord| match *record {
            DrawRecord::Vertices {
                count, instances, ..
            }
            | DrawRecord::Indexed {
                count, instances, ..
            } => count == 0 || instances == 0,
            DrawRecord::MeshTasks { groups } => groups.contains(&0),
        };
        match self {
            Work::Dispatch { groups, .. } => groups.contains(&0),
            Work::TraceRays(rays) => rays.size.contains(&0),
            Work::Graphics(graphics) => {
                let mut records = graphics.draws.iter().flat_map(|draw| &draw.records);
                records.all(draws_nothing)
            }
        }
    }
}
