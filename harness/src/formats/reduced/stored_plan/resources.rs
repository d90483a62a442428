//! Stored buffers, images and samplers.

use super::graphics::CompareOp;
use crate::model::plan;
use crate::support::stored::same_variants;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Buffer {
    name: String,
    data: Vec<u8>,
    read_back: bool,
}

impl From<plan::Buffer> for Buffer {
    fn from(buffer: plan::Buffer) -> Self {
        Self {
            name: buffer.name,
            data: buffer.data,
            read_back: buffer.read_back,
        }
    }
}

impl From<Buffer> for plan::Buffer {
    fn from(buffer: Buffer) -> Self {
        Self {
            name: buffer.name,
            data: buffer.data,
            read_back: buffer.read_back,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Image {
    name: String,
    format: Format,
    kind: ImageKind,
    extent: [u32; 3],
    layers: u32,
    mip_levels: u32,
    samples: u32,
    initial: ImageContents,
    read_back: bool,
}

impl From<plan::Image> for Image {
    fn from(image: plan::Image) -> Self {
        Self {
            name: image.name,
            format: image.format.into(),
            kind: image.kind.into(),
            extent: image.extent,
            layers: image.layers,
            mip_levels: image.mip_levels,
            samples: image.samples,
            initial: image.initial.into(),
            read_back: image.read_back,
        }
    }
}

impl From<Image> for plan::Image {
    fn from(image: Image) -> Self {
        Self {
            name: image.name,
            format: image.format.into(),
            kind: image.kind.into(),
            extent: image.extent,
            layers: image.layers,
            mip_levels: image.mip_levels,
            samples: image.samples,
            initial: image.initial.into(),
            read_back: image.read_back,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum ImageKind {
    D1,
    D1Array,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
}

same_variants!(ImageKind, plan::ImageKind: D1, D1Array, D2, D2Array, D3, Cube, CubeArray);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum ImageContents {
    Color([u32; 4]),
    DepthStencil { depth: f32, stencil: u8 },
    Texels(Vec<u8>),
}

impl From<plan::ImageContents> for ImageContents {
    fn from(contents: plan::ImageContents) -> Self {
        match contents {
            plan::ImageContents::Color(bits) => Self::Color(bits),
            plan::ImageContents::DepthStencil { depth, stencil } => {
                Self::DepthStencil { depth, stencil }
            }
            plan::ImageContents::Texels(bytes) => Self::Texels(bytes),
        }
    }
}

impl From<ImageContents> for plan::ImageContents {
    fn from(contents: ImageContents) -> Self {
        match contents {
            ImageContents::Color(bits) => Self::Color(bits),
            ImageContents::DepthStencil { depth, stencil } => Self::DepthStencil { depth, stencil },
            ImageContents::Texels(bytes) => Self::Texels(bytes),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Format {
    Color {
        channels: u8,
        bits: u8,
        numeric: Numeric,
    },
    D16Unorm,
    D32Float,
    D32FloatS8Uint,
}

impl From<plan::Format> for Format {
    fn from(format: plan::Format) -> Self {
        match format {
            plan::Format::Color {
                channels,
                bits,
                numeric,
            } => Self::Color {
                channels,
                bits,
                numeric: numeric.into(),
            },
            plan::Format::D16Unorm => Self::D16Unorm,
            plan::Format::D32Float => Self::D32Float,
            plan::Format::D32FloatS8Uint => Self::D32FloatS8Uint,
        }
    }
}

impl From<Format> for plan::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Color {
                channels,
                bits,
                numeric,
            } => Self::Color {
                channels,
                bits,
                numeric: numeric.into(),
            },
            Format::D16Unorm => Self::D16Unorm,
            Format::D32Float => Self::D32Float,
            Format::D32FloatS8Uint => Self::D32FloatS8Uint,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Numeric {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

same_variants!(Numeric, plan::Numeric: Unorm, Snorm, Uint, Sint, Float);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Sampler {
    min_filter: Filter,
    mag_filter: Filter,
    mip_filter: Filter,
    address: AddressMode,
    lod_bias: f32,
    lod_range: [f32; 2],
    compare: Option<CompareOp>,
}

impl From<plan::Sampler> for Sampler {
    fn from(sampler: plan::Sampler) -> Self {
        Self {
            min_filter: sampler.min_filter.into(),
            mag_filter: sampler.mag_filter.into(),
            mip_filter: sampler.mip_filter.into(),
            address: sampler.address.into(),
            lod_bias: sampler.lod_bias,
            lod_range: sampler.lod_range,
            compare: sampler.compare.map(Into::into),
        }
    }
}

impl From<Sampler> for plan::Sampler {
    fn from(sampler: Sampler) -> Self {
        Self {
            min_filter: sampler.min_filter.into(),
            mag_filter: sampler.mag_filter.into(),
            mip_filter: sampler.mip_filter.into(),
            address: sampler.address.into(),
            lod_bias: sampler.lod_bias,
            lod_range: sampler.lod_range,
            compare: sampler.compare.map(Into::into),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Filter {
    Nearest,
    Linear,
}

same_variants!(Filter, plan::Filter: Nearest, Linear);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum AddressMode {
    Clamp,
    Repeat,
    Mirror,
    Border,
    MirrorOnce,
}

same_variants!(AddressMode, plan::AddressMode: Clamp, Repeat, Mirror, Border, MirrorOnce);
