//! What a stored pass binds.

use super::format::Format;
use crate::model::plan;
use crate::support::stored::convert_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Binding {
    set: u32,
    binding: u32,
    descriptors: Vec<Descriptor>,
}

impl From<plan::Binding> for Binding {
    fn from(binding: plan::Binding) -> Self {
        Self {
            set: binding.set,
            binding: binding.binding,
            descriptors: convert_all(binding.descriptors),
        }
    }
}

impl From<Binding> for plan::Binding {
    fn from(binding: Binding) -> Self {
        Self {
            set: binding.set,
            binding: binding.binding,
            descriptors: convert_all(binding.descriptors),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Descriptor {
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

impl From<plan::Descriptor> for Descriptor {
    fn from(descriptor: plan::Descriptor) -> Self {
        match descriptor {
            plan::Descriptor::UniformBuffer(range) => Self::UniformBuffer(range.into()),
            plan::Descriptor::StorageBuffer(range) => Self::StorageBuffer(range.into()),
            plan::Descriptor::UniformTexelBuffer(index, format) => {
                Self::UniformTexelBuffer(index, format.into())
            }
            plan::Descriptor::StorageTexelBuffer(index, format) => {
                Self::StorageTexelBuffer(index, format.into())
            }
            plan::Descriptor::SampledImage(view) => Self::SampledImage(view.into()),
            plan::Descriptor::StorageImage(view) => Self::StorageImage(view.into()),
            plan::Descriptor::InputAttachment(index) => Self::InputAttachment(index),
            plan::Descriptor::Sampler(index) => Self::Sampler(index),
            plan::Descriptor::CombinedImageSampler { image, sampler } => {
                Self::CombinedImageSampler {
                    image: image.into(),
                    sampler,
                }
            }
            plan::Descriptor::AccelerationStructure(index) => Self::AccelerationStructure(index),
        }
    }
}

impl From<Descriptor> for plan::Descriptor {
    fn from(descriptor: Descriptor) -> Self {
        match descriptor {
            Descriptor::UniformBuffer(range) => Self::UniformBuffer(range.into()),
            Descriptor::StorageBuffer(range) => Self::StorageBuffer(range.into()),
            Descriptor::UniformTexelBuffer(index, format) => {
                Self::UniformTexelBuffer(index, format.into())
            }
            Descriptor::StorageTexelBuffer(index, format) => {
                Self::StorageTexelBuffer(index, format.into())
            }
            Descriptor::SampledImage(view) => Self::SampledImage(view.into()),
            Descriptor::StorageImage(view) => Self::StorageImage(view.into()),
            Descriptor::InputAttachment(index) => Self::InputAttachment(index),
            Descriptor::Sampler(index) => Self::Sampler(index),
            Descriptor::CombinedImageSampler { image, sampler } => Self::CombinedImageSampler {
                image: image.into(),
                sampler,
            },
            Descriptor::AccelerationStructure(index) => Self::AccelerationStructure(index),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum BufferRange {
    Whole(usize),
    Part {
        buffer: usize,
        offset: u64,
        size: Option<u64>,
        dynamic_offset: Option<u32>,
    },
}

impl From<plan::BufferRange> for BufferRange {
    fn from(range: plan::BufferRange) -> Self {
        let plan::BufferRange {
            buffer,
            offset,
            size,
            dynamic_offset,
        } = range;
        if range == buffer.into() {
            return Self::Whole(buffer);
        }
        Self::Part {
            buffer,
            offset,
            size,
            dynamic_offset,
        }
    }
}

impl From<BufferRange> for plan::BufferRange {
    fn from(range: BufferRange) -> Self {
        match range {
            BufferRange::Whole(buffer) => buffer.into(),
            BufferRange::Part {
                buffer,
                offset,
                size,
                dynamic_offset,
            } => Self {
                buffer,
                offset,
                size,
                dynamic_offset,
            },
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum ImageView {
    Whole(usize),
    Part { image: usize, first_level: u32 },
}

impl From<plan::ImageView> for ImageView {
    fn from(plan::ImageView { image, first_level }: plan::ImageView) -> Self {
        match first_level {
            0 => Self::Whole(image),
            _ => Self::Part { image, first_level },
        }
    }
}

impl From<ImageView> for plan::ImageView {
    fn from(view: ImageView) -> Self {
        match view {
            ImageView::Whole(image) => image.into(),
            ImageView::Part { image, first_level } => Self { image, first_level },
        }
    }
}
