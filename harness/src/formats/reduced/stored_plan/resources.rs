//! Stored buffers, images and samplers.

use super::format::Format;
use super::graphics::CompareOp;
use crate::model::plan;
use crate::support::stored::{same_fields, same_variants};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Buffer {
    name: String,
    data: Vec<u8>,
    read_back: bool,
    #[serde(default)]
    addresses: Vec<usize>,
}

same_fields!(Buffer, plan::Buffer: name, data, read_back, addresses);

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
            plan::ImageContents::Cleared(plan::ClearValue::Color(bits)) => Self::Color(bits),
            plan::ImageContents::Cleared(plan::ClearValue::DepthStencil { depth, stencil }) => {
                Self::DepthStencil { depth, stencil }
            }
            plan::ImageContents::Texels(bytes) => Self::Texels(bytes),
        }
    }
}

impl From<ImageContents> for plan::ImageContents {
    fn from(contents: ImageContents) -> Self {
        match contents {
            ImageContents::Color(bits) => Self::Cleared(plan::ClearValue::Color(bits)),
            ImageContents::DepthStencil { depth, stencil } => {
                Self::Cleared(plan::ClearValue::DepthStencil { depth, stencil })
            }
            ImageContents::Texels(bytes) => Self::Texels(bytes),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Sampler {
    min_filter: Filter,
    mag_filter: Filter,
    mip_filter: Filter,
    address: AddressMode,
    /// Without them `address` serves v and w too.
    #[serde(default)]
    address_v_and_w: Option<[AddressMode; 2]>,
    #[serde(default)]
    border: Option<Border>,
    #[serde(default)]
    unnormalized: bool,
    lod_bias: f32,
    lod_range: [f32; 2],
    compare: Option<CompareOp>,
}

impl From<plan::Sampler> for Sampler {
    fn from(sampler: plan::Sampler) -> Self {
        let [u, v, w] = sampler.address;
        Self {
            min_filter: sampler.min_filter.into(),
            mag_filter: sampler.mag_filter.into(),
            mip_filter: sampler.mip_filter.into(),
            address: u.into(),
            address_v_and_w: Some([v.into(), w.into()]),
            border: Some(sampler.border.into()),
            unnormalized: sampler.unnormalized,
            lod_bias: sampler.lod_bias,
            lod_range: sampler.lod_range,
            compare: sampler.compare.map(Into::into),
        }
    }
}

impl From<Sampler> for plan::Sampler {
    fn from(sampler: Sampler) -> Self {
        let u = sampler.address.into();
        let [v, w] = sampler
            .address_v_and_w
            .map_or([u; 2], |modes| modes.map(Into::into));
        Self {
            min_filter: sampler.min_filter.into(),
            mag_filter: sampler.mag_filter.into(),
            mip_filter: sampler.mip_filter.into(),
            address: [u, v, w],
            border: sampler.border.map(Into::into).unwrap_or_default(),
            unnormalized: sampler.unnormalized,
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

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Border {
    FloatTransparentBlack,
    IntTransparentBlack,
    FloatOpaqueBlack,
    IntOpaqueBlack,
    FloatOpaqueWhite,
    IntOpaqueWhite,
}

same_variants!(
    Border, plan::Border:
    FloatTransparentBlack, IntTransparentBlack, FloatOpaqueBlack, IntOpaqueBlack,
    FloatOpaqueWhite, IntOpaqueWhite
);
