//! What a stored pass binds.

use super::resources::Format;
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

impl From<plan::Descriptor> for Descriptor {
    fn from(descriptor: plan::Descriptor) -> Self {
        match descriptor {
            plan::Descriptor::UniformBuffer(index) => Self::UniformBuffer(index),
            plan::Descriptor::StorageBuffer(index) => Self::StorageBuffer(index),
            plan::Descriptor::UniformTexelBuffer(index, format) => {
                Self::UniformTexelBuffer(index, format.into())
            }
            plan::Descriptor::StorageTexelBuffer(index, format) => {
                Self::StorageTexelBuffer(index, format.into())
            }
            plan::Descriptor::SampledImage(index) => Self::SampledImage(index),
            plan::Descriptor::StorageImage(index) => Self::StorageImage(index),
            plan::Descriptor::InputAttachment(index) => Self::InputAttachment(index),
            plan::Descriptor::Sampler(index) => Self::Sampler(index),
            plan::Descriptor::CombinedImageSampler { image, sampler } => {
                Self::CombinedImageSampler { image, sampler }
            }
            plan::Descriptor::AccelerationStructure(index) => Self::AccelerationStructure(index),
        }
    }
}

impl From<Descriptor> for plan::Descriptor {
    fn from(descriptor: Descriptor) -> Self {
        match descriptor {
            Descriptor::UniformBuffer(index) => Self::UniformBuffer(index),
            Descriptor::StorageBuffer(index) => Self::StorageBuffer(index),
            Descriptor::UniformTexelBuffer(index, format) => {
                Self::UniformTexelBuffer(index, format.into())
            }
            Descriptor::StorageTexelBuffer(index, format) => {
                Self::StorageTexelBuffer(index, format.into())
            }
            Descriptor::SampledImage(index) => Self::SampledImage(index),
            Descriptor::StorageImage(index) => Self::StorageImage(index),
            Descriptor::InputAttachment(index) => Self::InputAttachment(index),
            Descriptor::Sampler(index) => Self::Sampler(index),
            Descriptor::CombinedImageSampler { image, sampler } => {
                Self::CombinedImageSampler { image, sampler }
            }
            Descriptor::AccelerationStructure(index) => Self::AccelerationStructure(index),
        }
    }
}
