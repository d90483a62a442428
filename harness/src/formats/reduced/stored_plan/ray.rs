//! Stored acceleration structures and ray-tracing passes.

use crate::model::plan;
use crate::support::stored::{convert_all, same_fields};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct AccelerationStructure {
    name: String,
    bottom_levels: Vec<Vec<Geometry>>,
    instances: Vec<Instance>,
}

impl From<plan::AccelerationStructure> for AccelerationStructure {
    fn from(structure: plan::AccelerationStructure) -> Self {
        Self {
            name: structure.name,
            bottom_levels: structure
                .bottom_levels
                .into_iter()
                .map(convert_all)
                .collect(),
            instances: convert_all(structure.instances),
        }
    }
}

impl From<AccelerationStructure> for plan::AccelerationStructure {
    fn from(structure: AccelerationStructure) -> Self {
        Self {
            name: structure.name,
            bottom_levels: structure
                .bottom_levels
                .into_iter()
                .map(convert_all)
                .collect(),
            instances: convert_all(structure.instances),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Geometry {
    primitives: Primitives,
    opaque: bool,
    #[serde(default)]
    may_repeat_any_hit: bool,
}

same_fields!(Geometry, plan::Geometry: primitives, opaque, may_repeat_any_hit);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Primitives {
    Triangles {
        vertices: Vec<[f32; 3]>,
        indices: Option<Vec<u32>>,
        transform: Option<[f32; 12]>,
    },
    Boxes(Vec<[f32; 6]>),
}

impl From<plan::Primitives> for Primitives {
    fn from(primitives: plan::Primitives) -> Self {
        match primitives {
            plan::Primitives::Triangles {
                vertices,
                indices,
                transform,
            } => Self::Triangles {
                vertices,
                indices,
                transform,
            },
            plan::Primitives::Boxes(boxes) => Self::Boxes(boxes),
        }
    }
}

impl From<Primitives> for plan::Primitives {
    fn from(primitives: Primitives) -> Self {
        match primitives {
            Primitives::Triangles {
                vertices,
                indices,
                transform,
            } => Self::Triangles {
                vertices,
                indices,
                transform,
            },
            Primitives::Boxes(boxes) => Self::Boxes(boxes),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Instance {
    bottom_level: usize,
    transform: [f32; 12],
    custom_index: u32,
    mask: u8,
    hit_group_offset: u32,
    flags: u8,
}

impl From<plan::Instance> for Instance {
    fn from(instance: plan::Instance) -> Self {
        Self {
            bottom_level: instance.bottom_level,
            transform: instance.transform,
            custom_index: instance.custom_index,
            mask: instance.mask,
            hit_group_offset: instance.hit_group_offset,
            flags: instance.flags,
        }
    }
}

impl From<Instance> for plan::Instance {
    fn from(instance: Instance) -> Self {
        Self {
            bottom_level: instance.bottom_level,
            transform: instance.transform,
            custom_index: instance.custom_index,
            mask: instance.mask,
            hit_group_offset: instance.hit_group_offset,
            flags: instance.flags,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct RayTracing {
    size: [u32; 3],
    max_recursion: u32,
    ray_generation: ShaderRecord,
    miss: Vec<ShaderRecord>,
    hit: Vec<HitRecord>,
    callable: Vec<ShaderRecord>,
    #[serde(default)]
    libraries: Option<Libraries>,
}

impl From<plan::RayTracing> for RayTracing {
    fn from(rays: plan::RayTracing) -> Self {
        Self {
            size: rays.size,
            max_recursion: rays.max_recursion,
            ray_generation: rays.ray_generation.into(),
            miss: convert_all(rays.miss),
            hit: convert_all(rays.hit),
            callable: convert_all(rays.callable),
            libraries: rays.libraries.map(Into::into),
        }
    }
}

impl From<RayTracing> for plan::RayTracing {
    fn from(rays: RayTracing) -> Self {
        Self {
            size: rays.size,
            max_recursion: rays.max_recursion,
            ray_generation: rays.ray_generation.into(),
            miss: convert_all(rays.miss),
            hit: convert_all(rays.hit),
            callable: convert_all(rays.callable),
            libraries: rays.libraries.map(Into::into),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct ShaderRecord {
    shader: usize,
    data: Vec<u8>,
}

impl From<plan::Record<usize>> for ShaderRecord {
    fn from(record: plan::Record<usize>) -> Self {
        Self {
            shader: record.shader,
            data: record.data,
        }
    }
}

impl From<ShaderRecord> for plan::Record<usize> {
    fn from(record: ShaderRecord) -> Self {
        Self {
            shader: record.shader,
            data: record.data,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct HitRecord {
    shader: HitGroup,
    data: Vec<u8>,
}

impl From<plan::Record<plan::HitGroup>> for HitRecord {
    fn from(record: plan::Record<plan::HitGroup>) -> Self {
        Self {
            shader: record.shader.into(),
            data: record.data,
        }
    }
}

impl From<HitRecord> for plan::Record<plan::HitGroup> {
    fn from(record: HitRecord) -> Self {
        Self {
            shader: record.shader.into(),
            data: record.data,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct HitGroup {
    closest_hit: Option<usize>,
    any_hit: Option<usize>,
    intersection: Option<usize>,
}

impl From<plan::HitGroup> for HitGroup {
    fn from(group: plan::HitGroup) -> Self {
        Self {
            closest_hit: group.closest_hit,
            any_hit: group.any_hit,
            intersection: group.intersection,
        }
    }
}

impl From<HitGroup> for plan::HitGroup {
    fn from(group: HitGroup) -> Self {
        Self {
            closest_hit: group.closest_hit,
            any_hit: group.any_hit,
            intersection: group.intersection,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Libraries {
    max_payload_bytes: u32,
    max_attribute_bytes: u32,
    list: Vec<Library>,
}

impl From<plan::Libraries> for Libraries {
    fn from(libraries: plan::Libraries) -> Self {
        Self {
            max_payload_bytes: libraries.max_payload_bytes,
            max_attribute_bytes: libraries.max_attribute_bytes,
            list: convert_all(libraries.list),
        }
    }
}

impl From<Libraries> for plan::Libraries {
    fn from(libraries: Libraries) -> Self {
        Self {
            max_payload_bytes: libraries.max_payload_bytes,
            max_attribute_bytes: libraries.max_attribute_bytes,
            list: convert_all(libraries.list),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Library {
    shaders: Vec<usize>,
    parent: Option<usize>,
}

same_fields!(Library, plan::Library: shaders, parent);
