//! Buffers, images and samplers, and how descriptors name them.

use super::{ClearValue, CompareOp, Format};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Buffer {
    pub name: String,
    /// The contents before the first command, which also give the size.
    pub data: Vec<u8>,
    pub read_back: bool,
    /// The offsets in `data` that hold an [address](Buffer::address), or may come to hold one.
    pub addresses: Vec<usize>,
}

/// The low bits of an address are an offset in its buffer.
const ADDRESS_OFFSET_BITS: u32 = 40;
/// The high bits for the first buffer. They are arbitrary, so that no likely number has them.
const FIRST_ADDRESS_TAG: u64 = 0xAD_D35B;

impl Buffer {
    /// The 64 bits that stand for the device address of the buffer with this index, in a plan and
    /// in a readback. An executor puts the real address in their place while the plan runs.
    pub fn address(index: usize) -> u64 {
        (FIRST_ADDRESS_TAG + index as u64) << ADDRESS_OFFSET_BITS
    }

    /// The buffer's index and the offset in it, for the address at byte `at` of `bytes`.
    pub fn addressed(bytes: &[u8], at: usize) -> Option<(usize, u64)> {
        let address = u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?);
        let index = (address >> ADDRESS_OFFSET_BITS).checked_sub(FIRST_ADDRESS_TAG)? as usize;
        Some((index, address - Buffer::address(index)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub name: String,
    pub format: Format,
    pub kind: ImageKind,
    pub extent: [u32; 3],
    /// A cube has six layers.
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
    Cleared(ClearValue),
    /// The main aspect, packed as [`super::Texels::data`] is. A stencil beside it starts at zero.
    Texels(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampler {
    pub min_filter: Filter,
    pub mag_filter: Filter,
    pub mip_filter: Filter,
    /// The address modes for u, v and w.
    pub address: [AddressMode; 3],
    pub border: Border,
    /// Whether coordinates count texels, and do not run from 0 to 1.
    pub unnormalized: bool,
    pub lod_bias: f32,
    pub lod_range: [f32; 2],
    pub compare: Option<CompareOp>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    Border,
    MirrorOnce,
}

/// The colour outside an image, under [`AddressMode::Border`]. In the order of `VkBorderColor`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Border {
    #[default]
    FloatTransparentBlack,
    IntTransparentBlack,
    FloatOpaqueBlack,
    IntOpaqueBlack,
    FloatOpaqueWhite,
    IntOpaqueWhite,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    pub set: u32,
    pub binding: u32,
    /// A descriptor for each array element, all of one kind.
    pub descriptors: Vec<Descriptor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Descriptor {
    UniformBuffer(BufferRange),
    StorageBuffer(BufferRange),
    UniformTexelBuffer(usize, Format),
    StorageTexelBuffer(usize, Format),
    SampledImage(ImageView),
    StorageImage(ImageView),
    InputAttachment(usize),
    Sampler(usize),
    CombinedImageSampler { image: ImageView, sampler: usize },
    AccelerationStructure(usize),
}

impl Descriptor {
    pub fn buffer_range(self) -> Option<BufferRange> {
        match self {
            Descriptor::UniformBuffer(range) | Descriptor::StorageBuffer(range) => Some(range),
            _ => None,
        }
    }

    pub fn image_view(self) -> Option<ImageView> {
        match self {
            Descriptor::SampledImage(image)
            | Descriptor::StorageImage(image)
            | Descriptor::CombinedImageSampler { image, .. } => Some(image),
            Descriptor::InputAttachment(image) => Some(image.into()),
            _ => None,
        }
    }
}

/// The part of a buffer that a descriptor shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BufferRange {
    pub buffer: usize,
    pub offset: u64,
    /// `None` reaches to the buffer's end.
    pub size: Option<u64>,
    /// A dynamic offset makes the descriptor a dynamic one, and is added to `offset` when the
    /// descriptor is bound.
    pub dynamic_offset: Option<u32>,
}

impl BufferRange {
    pub fn start(self) -> u64 {
        self.offset
            .saturating_add(self.dynamic_offset.unwrap_or(0).into())
    }

    pub fn bytes(self, buffers: &[Buffer]) -> u64 {
        let whole = buffers[self.buffer].data.len() as u64;
        self.size.unwrap_or(whole.saturating_sub(self.start()))
    }
}

/// The whole of the buffer with this index.
impl From<usize> for BufferRange {
    fn from(buffer: usize) -> Self {
        BufferRange {
            buffer,
            offset: 0,
            size: None,
            dynamic_offset: None,
        }
    }
}

/// The mip levels of an image that a descriptor shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImageView {
    pub image: usize,
    pub first_level: u32,
}

/// The whole of the image with this index.
impl From<usize> for ImageView {
    fn from(image: usize) -> Self {
        ImageView {
            image,
            first_level: 0,
        }
    }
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

    /// The size of a mip level's main aspect.
    pub fn level_bytes(&self, level: u32) -> u64 {
        self.level_samples(level)
            .saturating_mul(self.format.bytes() as u64)
    }

    /// The size of [`super::Texels::data`].
    pub fn bytes(&self) -> u64 {
        let levels = 0..self.mip_levels.min(u32::BITS);
        levels
            .map(|level| self.level_bytes(level))
            .fold(0, u64::saturating_add)
    }
}
