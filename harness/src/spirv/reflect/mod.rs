//! What a module offers and expects: entry points, stage variables, builtins and resources.

mod casts;
mod constants;
mod layout;
mod reader;
#[cfg(test)]
mod tests;
mod usage;

pub(crate) use constants::Constants;
#[cfg(test)]
pub use layout::Member;
pub use layout::{Layout, Number, Pointee, Scalar};

use super::Index;
use hlslc::builtins::{Direction, Stage};
use rspirv::spirv::{Dim, ImageFormat};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Reflection {
    /// The entry points of Vulkan's stages: an OpenCL kernel is left out.
    pub entry_points: Vec<EntryPoint>,
    /// Every resource that is declared, used or not.
    pub resources: Vec<Resource>,
    pub specialization_constants: Vec<SpecializationConstant>,
    /// What device addresses point to, by the id of the pointer's type.
    pub pointees: BTreeMap<u32, Pointee>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EntryPoint {
    pub name: String,
    pub stage: Stage,
    /// The inputs that are not builtins, by location.
    pub inputs: Vec<StageVariable>,
    /// The outputs that are not builtins, by location.
    pub outputs: Vec<StageVariable>,
    pub builtins: Vec<DeclaredBuiltin>,
    /// The indices in [`Reflection::resources`] of the resources that the call tree uses.
    pub resources: Vec<usize>,
    pub push_constants: Option<Arc<Layout>>,
    /// The invocations in a workgroup, or 1 in a stage that has none.
    pub invocations: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StageVariable {
    /// `in.var.SEMANTIC` or `out.var.SEMANTIC` from hlslc and DXC.
    pub name: String,
    pub location: u32,
    pub component: u32,
    /// 1 for a pixel shader's second source of blending, and otherwise 0.
    pub index: u32,
    /// Whether the entry point's call tree uses the variable.
    pub is_used: bool,
    pub layout: Arc<Layout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeclaredBuiltin {
    pub number: u32,
    pub direction: Direction,
    /// Whether the entry point's call tree reads this input, or writes this output.
    pub used: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Resource {
    /// The variable's name. A block without one takes the name of its one runtime array, or else
    /// of its type. A counter is `counter.var.NAME`.
    pub name: String,
    pub set: u32,
    pub binding: u32,
    /// The number of descriptors, or `None` for an unbounded array.
    pub count: Option<u32>,
    pub kind: ResourceKind,
    /// Whether it is declared so that no shader may write it.
    pub is_read_only: bool,
    /// The type of an image or of a texel buffer.
    pub image: Option<DeclaredImage>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeclaredImage {
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_depth: bool,
    /// The type of the numbers that a shader reads or writes.
    pub scalar: Scalar,
    pub format: ImageFormat,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ResourceKind {
    /// A buffer has the layout of its whole block: see [`Layout::structured_element`].
    UniformBuffer(Arc<Layout>),
    StorageBuffer(Arc<Layout>),
    UniformTexelBuffer,
    StorageTexelBuffer,
    SampledImage,
    StorageImage,
    /// The number is the input attachment index.
    InputAttachment(u32),
    Sampler,
    CombinedImageSampler,
    AccelerationStructure,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SpecializationConstant {
    pub id: u32,
    pub name: String,
    pub scalar: Scalar,
}

impl Reflection {
    pub fn of(words: &[u32]) -> Result<Reflection, String> {
        Reflection::specialised(words, &[])
    }

    /// With the lengths that arrays have under these constants' ids and their values' bytes.
    pub fn specialised(words: &[u32], constants: &[(u32, Vec<u8>)]) -> Result<Reflection, String> {
        let index =
            Index::of(words).map_err(|error| format!("the module is not SPIR-V: {error}"))?;
        reader::reflect(&index, constants)
    }

    /// The entry point of this stage and name, or else the stage's only one, since GLSL's is
    /// always `main`.
    pub fn entry_point(&self, stage: Stage, name: &str) -> Option<&EntryPoint> {
        let of_stage: Vec<_> = self
            .entry_points
            .iter()
            .filter(|entry| entry.stage == stage)
            .collect();
        match of_stage[..] {
            [only] => Some(only),
            _ => of_stage.into_iter().find(|entry| entry.name == name),
        }
    }
}

impl EntryPoint {
    pub fn uses_builtin(&self, number: u32, direction: Direction) -> bool {
        self.builtins.contains(&DeclaredBuiltin {
            number,
            direction,
            used: true,
        })
    }
}
