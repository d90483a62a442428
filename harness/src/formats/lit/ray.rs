//! A pipeline's acceleration structures and shader binding table: how they are described, and their
//! place in a plan.

use super::data::DataFormat;
use super::lower::BufferContents;
use super::pipeline::{Pipeline, one};
use crate::model::plan::{self, Geometry, Primitives, RayTracing, Record, Transform};
use hlslc::builtins::Stage;
use serde::Deserialize;

const IDENTITY: Transform = [1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0.];

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(super) struct AccelerationStructures {
    #[serde(rename = "BLAS")]
    bottom_levels: Vec<BottomLevel>,
    #[serde(rename = "TLAS")]
    top_levels: Vec<TopLevel>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct BottomLevel {
    name: String,
    #[serde(default)]
    triangles: Vec<Triangles>,
    #[serde(default, rename = "AABBs")]
    boxes: Vec<Boxes>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Triangles {
    vertex_buffer: String,
    #[serde(rename = "VertexFormat")]
    _vertex_format: Option<VertexFormat>,
    vertex_stride: Option<usize>,
    vertex_count: usize,
    index_buffer: Option<String>,
    index_format: Option<IndexFormat>,
    #[serde(default)]
    index_count: usize,
    opaque: Option<bool>,
    transform: Option<Transform>,
}

#[derive(Debug, Deserialize)]
enum VertexFormat {
    #[serde(rename = "RGB32Float")]
    ThreeFloats,
}

#[derive(Debug, PartialEq, Deserialize)]
enum IndexFormat {
    Uint16,
    Uint32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Boxes {
    #[serde(rename = "AABBBuffer")]
    buffer: String,
    #[serde(rename = "AABBCount")]
    count: usize,
    #[serde(rename = "AABBStride")]
    stride: Option<usize>,
    #[serde(rename = "Opaque")]
    opaque: Option<bool>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct TopLevel {
    name: String,
    #[serde(default = "one")]
    array_size: u32,
    instances: Option<Vec<Instance>>,
    #[serde(default)]
    instance_lists: Vec<Vec<Instance>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Instance {
    #[serde(rename = "BLAS")]
    bottom_level: String,
    transform: Option<Transform>,
    #[serde(default, rename = "InstanceID")]
    id: u32,
    instance_mask: Option<u8>,
    #[serde(default)]
    instance_contribution_to_hit_group_index: u32,
    #[serde(default)]
    instance_flags: Vec<InstanceFlag>,
}

/// An instance's flag, with its value in `VkGeometryInstanceFlagBitsKHR`.
#[derive(Clone, Copy, Debug, Deserialize)]
enum InstanceFlag {
    None = 0,
    TriangleCullDisable = 1,
    TriangleFrontCounterclockwise = 2,
    ForceOpaque = 4,
    ForceNonOpaque = 8,
}

/// The sizes are for DirectX alone.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct RayConfig {
    max_trace_recursion_depth: Option<u32>,
    #[serde(rename = "MaxPayloadSizeInBytes")]
    _payload: Option<u32>,
    #[serde(rename = "MaxAttributeSizeInBytes")]
    _attributes: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct HitGroup {
    name: String,
    r#type: Option<HitGroupType>,
    closest_hit: Option<String>,
    any_hit: Option<String>,
    intersection: Option<String>,
}

#[derive(Debug, PartialEq, Deserialize)]
enum HitGroupType {
    Triangles,
    Procedural,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct ShaderBindingTable {
    ray_gen: Entry,
    #[serde(default)]
    miss: Vec<Entry>,
    #[serde(default)]
    hit_group: Vec<Entry>,
    #[serde(default)]
    callable: Vec<Entry>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
struct Entry {
    shader_name: String,
    #[serde(default)]
    local_root_data: Vec<String>,
}

/// The top-level structure of this name, once for each element of the resource array.
pub(super) fn structures(
    pipeline: &Pipeline,
    contents: &[BufferContents],
    name: &str,
) -> Result<Vec<plan::AccelerationStructure>, String> {
    let AccelerationStructures {
        bottom_levels,
        top_levels,
    } = &pipeline.acceleration_structures;
    let top = top_levels
        .iter()
        .find(|top| top.name == name)
        .ok_or_else(|| format!("no TLAS is named `{name}`"))?;
    let bytes = |name: &str| Ok(contents[pipeline.buffer_index(name)?].data[0].as_slice());
    let geometry: Vec<_> = (bottom_levels.iter())
        .map(|bottom| {
            geometry(bottom, &bytes).map_err(|why| format!("BLAS `{}`: {why}", bottom.name))
        })
        .collect::<Result<_, _>>()?;
    let instance = |instance: &Instance| {
        let bottom_level = bottom_levels
            .iter()
            .position(|bottom| bottom.name == instance.bottom_level);
        Ok(plan::Instance {
            bottom_level: bottom_level
                .ok_or_else(|| format!("no BLAS is named `{}`", instance.bottom_level))?,
            transform: instance.transform.unwrap_or(IDENTITY),
            custom_index: instance.id & 0xff_ffff,
            mask: instance.instance_mask.unwrap_or(0xff),
            hit_group_offset: instance.instance_contribution_to_hit_group_index & 0xff_ffff,
            flags: instance
                .instance_flags
                .iter()
                .fold(0, |flags, flag| flags | *flag as u8),
        })
    };
    let lists: Vec<_> = top.instances.iter().chain(&top.instance_lists).collect();
    if lists.is_empty() || lists.len() != top.array_size as usize {
        return Err(format!(
            "ArraySize is {}, but the instances are for {}",
            top.array_size,
            lists.len()
        ));
    }
    let structure = |list: &Vec<Instance>| {
        let instances = list.iter().map(instance).collect::<Result<_, String>>()?;
        Ok(plan::AccelerationStructure {
            name: name.to_owned(),
            bottom_levels: geometry.clone(),
            instances,
        })
    };
    lists.into_iter().map(structure).collect()
}

fn geometry<'a>(
    bottom: &BottomLevel,
    bytes: &dyn Fn(&str) -> Result<&'a [u8], String>,
) -> Result<Vec<Geometry>, String> {
    if bottom.triangles.is_empty() == bottom.boxes.is_empty() {
        return Err("give either Triangles or AABBs".into());
    }
    let mut geometry = Vec::new();
    for triangles in &bottom.triangles {
        let vertices = floats(
            bytes(&triangles.vertex_buffer)?,
            triangles.vertex_count,
            triangles.vertex_stride,
        )?;
        let is_short = triangles.index_format == Some(IndexFormat::Uint16);
        let format = if is_short {
            DataFormat::UInt16
        } else {
            DataFormat::UInt32
        };
        let indices = triangles.index_buffer.as_deref().map(bytes).transpose()?;
        let indices: Option<Vec<_>> = indices.map(|bytes| {
            format
                .elements(bytes)
                .take(triangles.index_count)
                .map(|index| index as u32)
                .collect()
        });
        if let Some(indices) = &indices
            && (indices.len() < triangles.index_count
                || indices
                    .iter()
                    .any(|&index| index as usize >= vertices.len()))
        {
            return Err("an index is missing or out of range".into());
        }
        let primitives = Primitives::Triangles {
            vertices,
            indices,
            transform: triangles.transform,
        };
        geometry.push(Geometry {
            may_repeat_any_hit: false,
            primitives,
            opaque: triangles.opaque.unwrap_or(true),
        });
    }
    for boxes in &bottom.boxes {
        let primitives =
            Primitives::Boxes(floats(bytes(&boxes.buffer)?, boxes.count, boxes.stride)?);
        geometry.push(Geometry {
            may_repeat_any_hit: false,
            primitives,
            opaque: boxes.opaque.unwrap_or(true),
        });
    }
    Ok(geometry)
}

/// `count` records that each start with `N` floats.
fn floats<const N: usize>(
    bytes: &[u8],
    count: usize,
    stride: Option<usize>,
) -> Result<Vec<[f32; N]>, String> {
    let record = |record: &[u8]| {
        let words = record.as_chunks().0.first_chunk::<N>()?;
        Some(words.map(f32::from_le_bytes))
    };
    let records: Vec<_> = bytes
        .chunks(stride.unwrap_or(4 * N).max(1))
        .take(count)
        .map_while(record)
        .collect();
    if records.len() == count {
        Ok(records)
    } else {
        Err(format!("its buffer does not hold {count} elements"))
    }
}

pub(super) fn tracing(
    pipeline: &Pipeline,
    shaders: &[plan::Shader],
    size: [u32; 3],
) -> Result<RayTracing, String> {
    let table = pipeline
        .shader_binding_table
        .as_ref()
        .ok_or("ray tracing needs a ShaderBindingTable")?;
    let shader = |name: &String, stage: Stage| {
        let found = shaders
            .iter()
            .position(|shader| shader.stage == stage && shader.entry == *name);
        found.ok_or_else(|| format!("no {} shader is named `{name}`", stage.name()))
    };
    let data = |entry: &Entry| DataFormat::Hex8.encode(&entry.local_root_data);
    let general = |entry: &Entry, stage| {
        Ok(Record {
            shader: shader(&entry.shader_name, stage)?,
            data: data(entry)?,
        })
    };
    let hit = |entry: &Entry| {
        let group = pipeline
            .hit_groups
            .iter()
            .find(|group| group.name == entry.shader_name);
        let group =
            group.ok_or_else(|| format!("no hit group is named `{}`", entry.shader_name))?;
        if group.intersection.is_some() != (group.r#type == Some(HitGroupType::Procedural)) {
            return Err(format!(
                "hit group `{}`: Intersection goes with the Type Procedural",
                group.name
            ));
        }
        let optional = |name: &Option<String>, stage| {
            name.as_ref().map(|name| shader(name, stage)).transpose()
        };
        let shader = plan::HitGroup {
            closest_hit: optional(&group.closest_hit, Stage::ClosestHit)?,
            any_hit: optional(&group.any_hit, Stage::AnyHit)?,
            intersection: optional(&group.intersection, Stage::Intersection)?,
        };
        Ok(Record {
            shader,
            data: data(entry)?,
        })
    };
    Ok(RayTracing {
        libraries: None,
        size,
        max_recursion: pipeline
            .ray_tracing_pipeline_config
            .max_trace_recursion_depth
            .unwrap_or(1),
        ray_generation: general(&table.ray_gen, Stage::RayGeneration)?,
        miss: table
            .miss
            .iter()
            .map(|entry| general(entry, Stage::Miss))
            .collect::<Result<_, String>>()?,
        hit: table
            .hit_group
            .iter()
            .map(hit)
            .collect::<Result<_, String>>()?,
        callable: table
            .callable
            .iter()
            .map(|entry| general(entry, Stage::Callable))
            .collect::<Result<_, String>>()?,
    })
}
