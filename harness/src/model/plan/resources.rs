//! Buffers, images and samplers, and how descriptors name them.

use super::CompareOp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    pub name: String,
    /// The contents before the first pass, which also give the size.
    pub data: Vec<u8>,
    pub read_back: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub name: String,
    pub format: Format,
    pub kind: ImageKind,
    pub extent: [u32; 3],
    /// A cube has six.
    pub layers: u32,
    pub mip_levels: u32,
    pub samples: u32,
    pub initial: ImageContents,
    pub read_back: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImageKind {
    D1,
    D1Array,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ImageContents {
    /// The bits of a `VkClearColorValue`: floats for float and normalised formats, integers otherwise.
    Color([u32; 4]),
    DepthStencil {
        depth: f32,
        stencil: u8,
    },
    /// Packed as [`super::Texels::data`] is.
    Texels(Vec<u8>),
}

/// The format of texels and vertex attributes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    /// R, RG, RGB or RGBA, each channel `bits` wide.
    Color {
        channels: u8,
        bits: u8,
        numeric: Numeric,
    },
    D16Unorm,
    D32Float,
    D32FloatS8Uint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Numeric {
    Unorm,
    Snorm,
    Uint,
    Sint,
    Float,
}

impl Format {
    /// The size of one texel's colour or depth.
    pub fn bytes(self) -> usize {
        match self {
            Format::Color { channels, bits, .. } => usize::from(channels) * usize::from(bits / 8),
            Format::D16Unorm => 2,
            Format::D32Float | Format::D32FloatS8Uint => 4,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampler {
    pub min_filter: Filter,
    pub mag_filter: Filter,
    pub mip_filter: Filter,
    pub address: AddressMode,
    pub lod_bias: f32,
    pub lod_range: [f32; 2],
    pub compare: Option<CompareOp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Filter {
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AddressMode {
    Clamp,
    Repeat,
    Mirror,
    /// Transparent black.
    Border,
    MirrorOnce,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
    /// One for each array element, all of one kind.
    pub descriptors: Vec<Descriptor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Descriptor {
    UniformBuffer(usize),
    StorageBuffer(usize),
    UniformTexelBuffer(usize, Format),
    StorageTexelBuffer(usize, Format),
    SampledImage(usize),
    StorageImage(usize),
    InputAttachment(usize),
    Sampler(usize),
    CombinedImageSampler { image: usize, sampler: usize },
    AccelerationStructure(usize),
}

impl Image {
    pub fn level_extent(&self, level: u32) -> [u32; 3] {
        self.extent
            .map(|size| size.checked_shr(level).unwrap_or(0).max(1))
    }

    /// The count of samples in a mip level, over all layers.
    pub fn level_samples(&self, level: u32) -> u64 {
        let factors = self
            .level_extent(level)
            .into_iter()
            .chain([self.layers, self.samples]);
        factors.map(u64::from).fold(1, u64::saturating_mul)
    }

    /// The size of [`super::Texels::data`].
    pub fn bytes(&self) -> u64 {
        let samples = (0..self.mip_levels.min(u32::BITS)).map(|level| self.level_samples(level));
        samples
            .fold(0, u64::saturating_add)
            .saturating_mul(self.format.bytes() as u64)
    }
}
