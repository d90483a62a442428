//! The pipeline description of LLVM's offloader, as its YAML has it. An unknown key is an error.

use super::data::DataFormat;
use super::ray::{AccelerationStructures, HitGroup, RayConfig, ShaderBindingTable};
use crate::support::yaml::{self, Error};
use serde::{Deserialize, de::IgnoredAny};
use std::path::Path;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Pipeline {
    pub shaders: Vec<Shader>,
    pub buffers: Vec<Buffer>,
    pub descriptor_sets: Vec<DescriptorSet>,
    #[serde(default)]
    pub samplers: Vec<Sampler>,
    #[serde(default)]
    pub results: Vec<Comparison>,
    #[serde(default)]
    pub bindings: Bindings,
    #[serde(default)]
    pub push_constants: Vec<PushConstants>,
    #[serde(default)]
    pub dispatch_parameters: DispatchParameters,
    #[serde(default)]
    pub acceleration_structures: AccelerationStructures,
    #[serde(default)]
    pub ray_tracing_pipeline_config: RayConfig,
    #[serde(default)]
    pub hit_groups: Vec<HitGroup>,
    pub shader_binding_table: Option<ShaderBindingTable>,
    /// The runtime settings are for DirectX alone.
    #[serde(rename = "RuntimeSettings")]
    _runtime_settings: Option<IgnoredAny>,
}

impl Pipeline {
    pub fn parse(path: &Path, first_line: usize, text: &str) -> Result<Pipeline, Error> {
        yaml::parse_section(path, first_line, &super::dialect::standard_yaml(text))
    }

    pub fn buffer_index(&self, name: &str) -> Result<usize, String> {
        self.buffers
            .iter()
            .position(|buffer| buffer.name == name)
            .ok_or_else(|| format!("no buffer is named `{name}`"))
    }

    pub fn buffer(&self, name: &str) -> Result<&Buffer, String> {
        Ok(&self.buffers[self.buffer_index(name)?])
    }

    /// What the pipeline uses that a plan cannot hold.
    pub fn out_of_scope(&self) -> Option<&'static str> {
        for resource in self.descriptor_sets.iter().flat_map(|set| &set.resources) {
            if resource.heap_index.is_some() {
                return Some("descriptor heaps");
            }
            if resource.is_reserved || resource.tiles_mapped.is_some() {
                return Some("sparse resources");
            }
        }
        None
    }
}

pub(super) fn one() -> u32 {
    1
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Shader {
    pub stage: StageName,
    pub entry: String,
    #[serde(default)]
    pub specialization_constants: Vec<ConstantValue>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
pub(super) enum StageName {
    Compute,
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
#[serde(expecting = "struct SpecializationConstant")]
pub(super) struct ConstantValue {
    #[serde(rename = "ConstantID")]
    pub id: u32,
    pub r#type: DataFormat,
    pub value: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Buffer {
    pub name: String,
    pub format: DataFormat,
    #[serde(default = "one")]
    pub channels: u32,
    #[serde(default)]
    pub stride: u32,
    #[serde(default = "one")]
    pub array_size: u32,
    /// The size in bytes of a buffer that is filled with `fill_value`.
    #[serde(default)]
    pub fill_size: u64,
    pub fill_value: Option<String>,
    pub data: Option<Vec<String>>,
    pub data_lists: Option<Vec<Vec<String>>>,
    pub output_props: Option<Dimensions>,
}

impl Buffer {
    /// The bytes of each element of the resource array.
    pub fn contents(&self) -> Result<Vec<Vec<u8>>, String> {
        let contents = match (self.fill_size, &self.data, &self.data_lists) {
            (1.., None, None) => {
                let value = self
                    .format
                    .encode(&[self.fill_value.clone().unwrap_or("0".into())])?;
                let mut bytes = value.repeat((self.fill_size as usize).div_ceil(value.len()));
                bytes.truncate(self.fill_size as usize);
                vec![bytes; self.array_size as usize]
            }
            (0, ..) if self.fill_value.is_some() => return Err("FillValue needs FillSize".into()),
            (0, Some(data), None) => vec![self.format.encode(data)?],
            (0, None, Some(lists)) => lists
                .iter()
                .map(|data| self.format.encode(data))
                .collect::<Result<_, _>>()?,
            _ => return Err("give either Data or FillSize".into()),
        };
        if contents.is_empty() || contents.len() != self.array_size as usize {
            return Err(format!(
                "ArraySize is {}, but the data is for {}",
                self.array_size,
                contents.len()
            ));
        }
        if contents
            .iter()
            .any(|bytes| bytes.len() != contents[0].len())
        {
            return Err("the lists of Data differ in length".into());
        }
        Ok(contents)
    }
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Dimensions {
    pub width: u32,
    pub height: u32,
    pub depth: u32,
    #[serde(default = "one")]
    pub mip_levels: u32,
    #[serde(default = "one")]
    pub array_slices: u32,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Sampler {
    pub name: String,
    #[serde(default)]
    pub kind: SamplerKind,
    #[serde(default)]
    pub min_filter: Filter,
    #[serde(default)]
    pub mag_filter: Filter,
    #[serde(default)]
    pub address: Address,
    #[serde(default, rename = "MinLOD")]
    pub min_lod: f32,
    #[serde(rename = "MaxLOD")]
    pub max_lod: Option<f32>,
    #[serde(default, rename = "MipLODBias")]
    pub lod_bias: f32,
    #[serde(default)]
    pub comparison_op: CompareFunction,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(super) enum SamplerKind {
    #[default]
    Sampler,
    SamplerComparison,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(super) enum Filter {
    Nearest,
    #[default]
    Linear,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(super) enum Address {
    #[default]
    Clamp,
    Repeat,
    Mirror,
    Border,
    MirrorOnce,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(super) enum CompareFunction {
    #[default]
    Never,
    Less,
    Equal,
    LessEqual,
    Greater,
    NotEqual,
    GreaterEqual,
    Always,
}

/// An entry of `Results`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Comparison {
    pub result: String,
    pub rule: Rule,
    pub actual: String,
    pub expected: String,
    #[serde(rename = "ULPT")]
    pub ulps: Option<u64>,
    pub epsilon: Option<f64>,
    pub zero_tolerance: Option<f64>,
    #[serde(default)]
    pub denorm_mode: DenormMode,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(super) enum Rule {
    #[serde(rename = "BufferExact")]
    Exact,
    #[serde(rename = "BufferFloatULP")]
    Ulp,
    #[serde(rename = "BufferFloatEpsilon")]
    Epsilon,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub(super) enum DenormMode {
    #[default]
    Any,
    #[serde(rename = "FTZ")]
    FlushToZero,
    Preserve,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct DescriptorSet {
    pub resources: Vec<BoundResource>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
#[serde(expecting = "struct Resource")]
pub(super) struct BoundResource {
    pub name: String,
    /// The name of its type in HLSL.
    pub kind: String,
    #[serde(default)]
    pub has_counter: bool,
    pub vulkan_binding: Option<VulkanBinding>,
    #[serde(rename = "DirectXBinding")]
    _direct_x_binding: Option<IgnoredAny>,
    heap_index: Option<u32>,
    tiles_mapped: Option<u32>,
    #[serde(default)]
    is_reserved: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct VulkanBinding {
    pub binding: u32,
    pub counter_binding: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields, default)]
pub(super) struct Bindings {
    pub vertex_buffer: Option<String>,
    pub vertex_attributes: Vec<VertexAttribute>,
    pub render_target: Option<String>,
    pub topology: Topology,
    pub patch_control_points: Option<u32>,
    pub viewports: Vec<Viewport>,
    pub scissors: Vec<Scissor>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct VertexAttribute {
    pub format: DataFormat,
    pub channels: u8,
    pub offset: u32,
    /// The name is not used: an attribute's location is its position in the list.
    #[serde(rename = "Name")]
    _name: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub(super) enum Topology {
    PointList,
    LineList,
    LineStrip,
    #[default]
    TriangleList,
    TriangleStrip,
    PatchList,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Viewport {
    #[serde(default)]
    pub x: f32,
    #[serde(default)]
    pub y: f32,
    pub width: f32,
    pub height: f32,
    #[serde(default)]
    pub min_depth: f32,
    pub max_depth: Option<f32>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Scissor {
    #[serde(default)]
    pub x: u32,
    #[serde(default)]
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct PushConstants {
    /// The stage is not used: every stage sees the constants.
    #[serde(rename = "Stage")]
    _stage: StageName,
    pub values: Vec<PushValue>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct PushValue {
    pub format: DataFormat,
    pub offset: u16,
    pub data: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct DispatchParameters {
    pub dispatch_group_count: Option<[u32; 3]>,
    pub vertex_count: Option<u32>,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_is_read_as_llvms_parser_reads_it() {
        let data = |fields: &str| {
            let text = format!(
                "Shaders: []\nDescriptorSets: []\n\
                 Buffers:\n  - Name: A\n    Format: Float32\n    {fields}\n...\nx"
            );
            Pipeline::parse(Path::new("a.test"), 1, &text)
                .unwrap()
                .buffers[0]
                .contents()
                .unwrap()
                .concat()
        };
        let bytes = [-0f32, 1.0].map(f32::to_le_bytes).concat();
        assert_eq!(data("Data: [ -0, 1 ]"), bytes);
        assert_eq!(data("Data: [ , -0,, # a, b\n  , 1, ]"), bytes);
        assert_eq!(
            data("Data: # two\n      - [ -0 ]\n      - [ 1 ]\n    ArraySize: 2"),
            bytes
        );
        assert_eq!(data("Data: [ [ -0 ], [ 1 ] ]\n    ArraySize: 2"), bytes);
        assert_eq!(
            data("Data: [ # größe in [0, 1], Data: [[\n  -0,, 1 ]"),
            bytes
        );
        assert_eq!(
            data("Data:\n    - - -0\n    - - 1\n    ArraySize: 2"),
            bytes
        );
    }
}
