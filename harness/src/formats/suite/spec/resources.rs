//! Buffers, images, samplers and acceleration structures.

use super::layer::{Layer, layered};
use crate::judge::compare::Value;
use crate::model::plan::{AddressMode, CompareOp, Filter, Format, Numeric};
use crate::spirv::reflect::{Layout, Number, Scalar};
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

const NUMERICS: [(Numeric, &str); 5] = [
    (Numeric::Unorm, "unorm"),
    (Numeric::Snorm, "snorm"),
    (Numeric::Uint, "uint"),
    (Numeric::Sint, "sint"),
    (Numeric::Float, "float"),
];

impl FormatName {
    pub fn all() -> impl Iterator<Item = FormatName> {
        let colors = NUMERICS.into_iter().flat_map(|(numeric, _)| {
            let widths: &[u8] = match numeric {
                Numeric::Unorm | Numeric::Snorm => &[8, 16],
                Numeric::Uint | Numeric::Sint => &[8, 16, 32, 64],
                Numeric::Float => &[16, 32, 64],
            };
            widths.iter().flat_map(move |&bits| {
                (1..=4).map(move |channels| Format::Color {
                    channels,
                    bits,
                    numeric,
                })
            })
        });
        colors
            .chain([Format::D16Unorm, Format::D32Float, Format::D32FloatS8Uint])
            .map(FormatName)
    }

    /// One texel's colour or depth. Normalised formats hold their integer codes.
    pub fn texel(self) -> (Scalar, usize) {
        let (number, bits, channels) = match self.0 {
            Format::Color {
                channels,
                bits,
                numeric: Numeric::Float,
            } => (Number::Float, bits, channels),
            Format::Color {
                channels,
                bits,
                numeric: Numeric::Snorm | Numeric::Sint,
            } => (Number::Sint, bits, channels),
            Format::Color { channels, bits, .. } => (Number::Uint, bits, channels),
            Format::D16Unorm => (Number::Uint, 16, 1),
            Format::D32Float | Format::D32FloatS8Uint => (Number::Float, 32, 1),
        };
        (Scalar { number, bits }, channels.into())
    }

    pub fn layout(self) -> Layout {
        let (scalar, channels) = self.texel();
        Layout::packed(scalar, channels)
    }
}

impl From<FormatName> for String {
    fn from(format: FormatName) -> String {
        match format.0 {
            Format::Color {
                channels,
                bits,
                numeric,
            } => {
                let name = NUMERICS
                    .iter()
                    .find(|row| row.0 == numeric)
                    .map_or("", |row| row.1);
                format!("{}{bits}_{name}", &"rgba"[..channels.into()])
            }
            Format::D16Unorm => "d16_unorm".into(),
            Format::D32Float => "d32_float".into(),
            Format::D32FloatS8Uint => "d32_float_s8_uint".into(),
        }
    }
}

impl TryFrom<String> for FormatName {
    type Error = String;

    fn try_from(name: String) -> Result<FormatName, String> {
        FormatName::all().find(|format| String::from(*format).eq_ignore_ascii_case(&name)).ok_or_else(|| {
            format!("`{name}` is not a format: write one like r32_uint, rgba8_unorm, rg16_float or d32_float_s8_uint")
        })
    }
}
