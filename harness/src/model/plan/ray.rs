//! Acceleration structures and ray-tracing passes.

use serde::{Deserialize, Serialize};

/// A top-level structure, with the bottom-level ones that it instantiates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AccelerationStructure {
    pub name: String,
    pub bottom_levels: Vec<Vec<Geometry>>,
    pub instances: Vec<Instance>,
}

/// An affine transform, as three rows of four.
pub type Transform = [f32; 12];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Geometry {
    pub primitives: Primitives,
    pub opaque: bool,
    /// Whether one hit may call the any-hit shader more than once.
    pub may_repeat_any_hit: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Primitives {
    Triangles {
        vertices: Vec<[f32; 3]>,
        indices: Option<Vec<u32>>,
        transform: Option<Transform>,
    },
    /// Each box is its lowest corner, then its highest.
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
    pub libraries: Option<Libraries>,
}

/// The pipeline libraries that a ray-tracing pipeline is linked from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Libraries {
    pub max_payload_bytes: u32,
    pub max_attribute_bytes: u32,
    pub list: Vec<Library>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Library {
    /// The pass's shaders that the library holds. All the shaders of one record lie in one library.
    pub shaders: Vec<usize>,
    /// The earlier library that this one is linked into, or `None` for the pipeline itself.
    pub parent: Option<usize>,
}

impl RayTracing {
    /// The index of the library that holds a shader, or `None` for the pipeline itself.
    pub fn library_of(&self, shader: usize) -> Option<usize> {
        let list = &self.libraries.as_ref()?.list;
        list.iter()
            .position(|library| library.shaders.contains(&shader))
    }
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
    /// A group has an intersection shader exactly when it is for boxes.
    pub intersection: Option<usize>,
}

impl HitGroup {
    pub fn shaders(self) -> impl Iterator<Item = usize> {
        [self.closest_hit, self.any_hit, self.intersection]
            .into_iter()
            .flatten()
    }
}
