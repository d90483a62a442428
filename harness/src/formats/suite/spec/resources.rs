//! Buffers, images, samplers and acceleration structures.

use super::layer::{Layer, layered};
use crate::judge::compare::Value;
use crate::model::plan::{AddressMode, CompareOp, Filter, Format, Numeric};

use crate::support::yaml::Map;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

layered! {
    struct BufferSpec {
        count: Option<u32>,
        data: Option<Value>,
        /// Each element's value, in place of poison.
        fill: Option<Value>,
        /// For a typed buffer.
        format: Option<FormatName>,
        /// The first value of its counter.
        counter: Option<u32>,
    }
}

layered! {
    struct ImageSpec {
        format: Option<FormatName>,
        size: Option<Vec<u32>>,
        kind: Option<KindName>,
        layers: Option<u32>,
        samples: Option<u32>,
        clear: Option<Value>,
        clear_stencil: Option<u8>,
        data: Option<Value>,
        png: Option<PathBuf>,
        /// The data of the levels after the first.
        mips: Option<Vec<Value>>,
        /// For a combined image and sampler.
        sampler: Option<String>,
    }
}

layered! {
    struct SamplerSpec {
        filter: Option<Filter>,
        min_filter: Option<Filter>,
        mip_filter: Option<Filter>,
        address: Option<AddressMode>,
        lod_bias: Option<f32>,
        lod_range: Option<[f32; 2]>,
        compare: Option<CompareOp>,
    }
}

layered! {
    struct SceneSpec {
        /// The bottom-level structures.
        models: Map<Option<Vec<GeometrySpec>>>,
        instances: Option<Vec<InstanceSpec>>,
    }
}

pub(crate) type TransformRows = [[f32; 4]; 3];

layered! {
    struct GeometrySpec {
        triangles: Option<Vec<[f32; 3]>>,
        indices: Option<Vec<u32>>,
        transform: Option<TransformRows>,
        boxes: Option<Vec<[f32; 6]>>,
        opaque: Option<bool>,
    }
}

layered! {
    struct InstanceSpec {
        model: Option<String>,
        transform: Option<TransformRows>,
        custom_index: Option<u32>,
        mask: Option<u8>,
        hit_group_offset: Option<u32>,
        flags: Vec<InstanceFlag>,
    }
}

/// With the values of `VkGeometryInstanceFlagBitsKHR`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum InstanceFlag {
    NoFacingCull = 1,
    FlipFacing = 2,
    ForceOpaque = 4,
    ForceNotOpaque = 8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum KindName {
    #[serde(rename = "1d")]
    D1,
    #[serde(rename = "2d")]
    D2,
    #[serde(rename = "3d")]
    D3,
    #[serde(rename = "cube")]
    Cube,
    #[serde(rename = "cube_array")]
    CubeArray,
}

/// A format as a case spells it: `rgba32_float`, `r8_unorm`, `d32_float_s8_uint`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct FormatName(pub Format);

const NUMERICS: [Numeric; 5] = [
    Numeric::Unorm,
    Numeric::Snorm,
    Numeric::Uint,
    Numeric::Sint,
    Numeric::Float,
];

impl FormatName {
    pub fn all() -> impl Iterator<Item = FormatName> {
        let has_name = |format: &Format| match format {
            Format::Color { numeric, .. } => NUMERICS.contains(numeric),
            _ => matches!(
                format,
                Format::D16Unorm | Format::D32Float | Format::D32FloatS8Uint
            ),
        };
        Format::all()
            .iter()
            .copied()
            .filter(has_name)
            .map(FormatName)
    }
}

impl From<FormatName> for String {
    fn from(FormatName(format): FormatName) -> String {
        let name = match format {
            Format::Color {
                channels,
                bits,
                numeric,
            } => {
                format!("{}{bits}_{numeric}", &"rgba"[..channels.into()])
            }
            _ => format.to_string(),
        };
        name.to_lowercase().replace("sfloat", "float")
    }
}

impl TryFrom<String> for FormatName {
    type Error = String;

    fn try_from(name: String) -> Result<FormatName, String> {
        FormatName::all()
            .find(|format| String::from(*format).eq_ignore_ascii_case(&name))
            .ok_or_else(|| {
                format!(
                    "`{name}` is not a format: write one like r32_uint, rgba8_unorm, rg16_float \
             or d32_float_s8_uint"
                )
            })
    }
}
