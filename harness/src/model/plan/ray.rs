//! Acceleration structures and ray-tracing passes.

use serde::{Deserialize, Serialize};

/// A top-level structure, with the bottom-level ones that it instantiates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AccelerationStructure {
    pub name: String,
    pub bottom_levels: Vec<Vec<Geometry>>,
    pub instances: Vec<Instance>,
}

/// Three rows of four.
pub type Transform = [f32; 12];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    pub primitives: Primitives,
    /// A geometry that is not opaque calls its any-hit shader exactly once for each hit.
    pub opaque: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Primitives {
    Triangles {
        vertices: Vec<[f32; 3]>,
        indices: Option<Vec<u32>>,
        transform: Option<Transform>,
    },
    /// Each is its lowest corner, then its highest.
    Boxes(Vec<[f32; 6]>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    pub bottom_level: usize,
    pub transform: Transform,
    pub custom_index: u32,
    pub mask: u8,
    pub hit_group_offset: u32,
    /// `VkGeometryInstanceFlagsKHR`.
    pub flags: u8,
}

/// The shader binding table. Shaders are indices into [`super::Pass::shaders`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RayTracing {
    pub size: [u32; 3],
    pub max_recursion: u32,
    pub ray_generation: Record<usize>,
    pub miss: Vec<Record<usize>>,
    pub hit: Vec<Record<HitGroup>>,
    pub callable: Vec<Record<usize>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record<T> {
    pub shader: T,
    /// The shader record buffer's contents.
    pub data: Vec<u8>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HitGroup {
    pub closest_hit: Option<usize>,
    pub any_hit: Option<usize>,
    /// Present exactly in groups for boxes.
    pub intersection: Option<usize>,
}
