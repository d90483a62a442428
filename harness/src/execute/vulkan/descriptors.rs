//! A pass's pipeline layout, descriptor sets and push constants.

use super::images::LAYOUT;
use super::resources::Resources;
use super::scope::Scope;
use super::{Called, Result, convert, validation};
use crate::model::plan::{Binding, Descriptor, Execution, Format, ImageView, Pass};
use ash::vk;

/// All that is bound beside a pipeline: its descriptor sets and push constants.
pub(super) struct Bound {
    pub layout: vk::PipelineLayout,
    sets: Vec<vk::DescriptorSet>,
    /// In the order of sets, bindings and array elements.
    dynamic_offsets: Vec<u32>,
    stages: vk::ShaderStageFlags,
    push_constants: Vec<u8>,
}

/// One binding of a set, with Vulkan's handles for its descriptors.
pub(super) struct Slot {
    pub set: u32,
    pub binding: u32,
    pub kind: vk::DescriptorType,
    pub count: u32,
    pub contents: SlotContents,
}

/// The list that the slot's kind reads has `count` elements, and the others none.
#[derive(Default)]
pub(super) struct SlotContents {
    pub buffers: Vec<vk::DescriptorBufferInfo>,
    pub images: Vec<vk::DescriptorImageInfo>,
    pub texel_buffers: Vec<vk::BufferView>,
    pub structures: Vec<vk::AccelerationStructureKHR>,
}

impl Bound {
    pub fn new(scope: &mut Scope, pass: &Pass, resources: &Resources) -> Result<Bound> {
        let slots: Vec<_> = pass
            .bindings
            .iter()
            .map(|binding| Slot::new(scope, binding, resources))
            .collect::<Result<_>>()?;
        let stages = pass
            .shaders
            .iter()
            .fold(vk::ShaderStageFlags::empty(), |all, shader| {
                all | convert::stage(shader.stage)
            });
        let mut push_constants = pass.push_constants.clone();
        resources
            .addresses
            .make_real(&mut push_constants, &pass.push_addresses);
        Ok(Bound {
            dynamic_offsets: dynamic_offsets(pass),
            ..Bound::from_slots(scope, &slots, stages, &push_constants)?
        })
    }

    pub fn from_slots(
        scope: &mut Scope,
        slots: &[Slot],
        stages: vk::ShaderStageFlags,
        push_constants: &[u8],
    ) -> Result<Bound> {
        let set_count = slots.iter().map(|slot| slot.set + 1).max().unwrap_or(0);
        let layouts: Vec<_> = (0..set_count)
            .map(|set| set_layout(scope, slots, set, stages))
            .collect::<Result<_>>()?;
        let mut push_constants = push_constants.to_vec();
        push_constants.resize(push_constants.len().next_multiple_of(4), 0);
        let range = [vk::PushConstantRange {
            stage_flags: stages,
            offset: 0,
            size: push_constants.len() as u32,
        }];
        let ranges = if push_constants.is_empty() {
            &[][..]
        } else {
            &range
        };
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&layouts)
            .push_constant_ranges(ranges);
        // SAFETY: the structure borrows what it points to, and the scope owns its handles.
        let layout = scope.own("vkCreatePipelineLayout", unsafe {
            scope.raw().create_pipeline_layout(&info, None)
        })?;
        let sets = if slots.is_empty() {
            Vec::new()
        } else {
            filled_sets(scope, slots, &layouts)?
        };
        Ok(Bound {
            layout,
            sets,
            dynamic_offsets: Vec::new(),
            stages,
            push_constants,
        })
    }

    pub fn bind(
        &self,
        scope: &Scope,
        point: vk::PipelineBindPoint,
        pipeline: vk::Pipeline,
    ) -> Result<()> {
        let (raw, commands) = (scope.raw(), scope.commands());
        // SAFETY: the command buffer is recording, and the pipeline was created with this layout.
        unsafe {
            raw.cmd_bind_pipeline(commands, point, pipeline);
            if !self.sets.is_empty() {
                let (sets, offsets) = (&self.sets, &self.dynamic_offsets);
                raw.cmd_bind_descriptor_sets(commands, point, self.layout, 0, sets, offsets);
            }
            if !self.push_constants.is_empty() {
                raw.cmd_push_constants(commands, self.layout, self.stages, 0, &self.push_constants);
            }
        }
        validation::stop_after_errors()
    }
}

fn dynamic_offsets(pass: &Pass) -> Vec<u32> {
    let mut bindings: Vec<_> = pass.bindings.iter().collect();
    bindings.sort_by_key(|binding| (binding.set, binding.binding));
    let descriptors = bindings
        .into_iter()
        .flat_map(|binding| &binding.descriptors);
    descriptors
        .filter_map(|descriptor| descriptor.buffer_range()?.dynamic_offset)
        .collect()
}

fn set_layout(
    scope: &mut Scope,
    slots: &[Slot],
    set: u32,
    stages: vk::ShaderStageFlags,
) -> Result<vk::DescriptorSetLayout> {
    let binding = |slot: &Slot| {
        let is_input = slot.kind == vk::DescriptorType::INPUT_ATTACHMENT;
        vk::DescriptorSetLayoutBinding::default()
            .binding(slot.binding)
            .descriptor_type(slot.kind)
            .descriptor_count(slot.count)
            .stage_flags(if is_input {
                vk::ShaderStageFlags::FRAGMENT
            } else {
                stages
            })
    };
    let bindings: Vec<_> = slots
        .iter()
        .filter(|slot| slot.set == set)
        .map(binding)
        .collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: the structure borrows what it points to.
    scope.own("vkCreateDescriptorSetLayout", unsafe {
        scope.raw().create_descriptor_set_layout(&info, None)
    })
}

fn filled_sets(
    scope: &mut Scope,
    slots: &[Slot],
    layouts: &[vk::DescriptorSetLayout],
) -> Result<Vec<vk::DescriptorSet>> {
    let sizes: Vec<_> = slots
        .iter()
        .map(|slot| vk::DescriptorPoolSize {
            ty: slot.kind,
            descriptor_count: slot.count,
        })
        .collect();
    let info = vk::DescriptorPoolCreateInfo::default()
        .max_sets(layouts.len() as u32)
        .pool_sizes(&sizes);
    // SAFETY: the structure borrows what it points to.
    let pool = scope.own("vkCreateDescriptorPool", unsafe {
        scope.raw().create_descriptor_pool(&info, None)
    })?;
    let info = vk::DescriptorSetAllocateInfo::default()
        .descriptor_pool(pool)
        .set_layouts(layouts);
    // SAFETY: the pool is this thread's, and frees the sets with itself.
    let sets = unsafe { scope.raw().allocate_descriptor_sets(&info) }
        .called("vkAllocateDescriptorSets")?;
    for Slot {
        set,
        binding,
        kind,
        count,
        contents,
    } in slots
    {
        let mut structures = vk::WriteDescriptorSetAccelerationStructureKHR::default()
            .acceleration_structures(&contents.structures);
        let mut write = vk::WriteDescriptorSet::default()
            .dst_set(sets[*set as usize])
            .dst_binding(*binding)
            .descriptor_type(*kind)
            .buffer_info(&contents.buffers)
            .image_info(&contents.images)
            .texel_buffer_view(&contents.texel_buffers)
            .descriptor_count(*count);
        if !contents.structures.is_empty() {
            write = write.push_next(&mut structures);
        }
        // SAFETY: Vulkan reads only the list that the kind selects, which has `count` of the
        // scope's handles.
        unsafe { scope.raw().update_descriptor_sets(&[write], &[]) };
    }
    Ok(sets)
}

impl Slot {
    fn new(scope: &mut Scope, binding: &Binding, resources: &Resources) -> Result<Slot> {
        let mut contents = SlotContents::default();
        let image = vk::DescriptorImageInfo::default().image_layout(LAYOUT);
        let shader_view = |scope: &mut Scope, view: ImageView| {
            resources.images[view.image].shader_view(scope, view.first_level)
        };
        for &descriptor in &binding.descriptors {
            match descriptor {
                Descriptor::UniformBuffer(part) | Descriptor::StorageBuffer(part) => {
                    let range = match (part.size, part.dynamic_offset) {
                        (None, None) => vk::WHOLE_SIZE,
                        _ => part.bytes(&resources.plan.buffers),
                    };
                    let buffer = resources.buffers[part.buffer];
                    contents.buffers.push(vk::DescriptorBufferInfo {
                        buffer,
                        offset: part.offset,
                        range,
                    });
                }
                Descriptor::UniformTexelBuffer(buffer, format) => {
                    let feature = vk::FormatFeatureFlags::UNIFORM_TEXEL_BUFFER;
                    contents.texel_buffers.push(buffer_view(
                        scope,
                        resources.buffers[buffer],
                        format,
                        feature,
                    )?);
                }
                Descriptor::StorageTexelBuffer(buffer, format) => {
                    let feature = vk::FormatFeatureFlags::STORAGE_TEXEL_BUFFER;
                    contents.texel_buffers.push(buffer_view(
                        scope,
                        resources.buffers[buffer],
                        format,
                        feature,
                    )?);
                }
                Descriptor::SampledImage(view) | Descriptor::StorageImage(view) => {
                    contents
                        .images
                        .push(image.image_view(shader_view(scope, view)?));
                }
                Descriptor::InputAttachment(index) => {
                    let attachment = &resources.images[index];
                    let aspect = convert::main_aspect(attachment.plan.format);
                    let view = attachment.attachment_view(scope, aspect, 0)?;
                    contents.images.push(image.image_view(view));
                }
                Descriptor::Sampler(sampler) => contents
                    .images
                    .push(image.sampler(resources.samplers[sampler])),
                Descriptor::CombinedImageSampler {
                    image: view,
                    sampler,
                } => {
                    let view = shader_view(scope, view)?;
                    contents
                        .images
                        .push(image.image_view(view).sampler(resources.samplers[sampler]));
                }
                Descriptor::AccelerationStructure(index) => {
                    contents.structures.push(resources.structures[index])
                }
            }
        }
        let (kind, count) = (
            convert::descriptor_type(binding.descriptors[0]),
            binding.descriptors.len() as u32,
        );
        Ok(Slot {
            set: binding.set,
            binding: binding.binding,
            kind,
            count,
            contents,
        })
    }
}

fn buffer_view(
    scope: &mut Scope,
    buffer: vk::Buffer,
    format: Format,
    feature: vk::FormatFeatureFlags,
) -> Result<vk::BufferView> {
    let format = buffer_format(scope, format, feature)?;
    let info = vk::BufferViewCreateInfo::default()
        .buffer(buffer)
        .format(format)
        .range(vk::WHOLE_SIZE);
    // SAFETY: the scope owns the buffer, and destroys the view first.
    scope.own("vkCreateBufferView", unsafe {
        scope.raw().create_buffer_view(&info, None)
    })
}

/// Vulkan's format, if the device's buffers have `feature` for it.
pub(super) fn buffer_format(
    scope: &Scope,
    format: Format,
    feature: vk::FormatFeatureFlags,
) -> Result<vk::Format> {
    let format = convert::format(format)?;
    let features = scope.device.format_properties(format).buffer_features;
    if !features.contains(feature) {
        return Err(Execution::Unsupported(format!(
            "{format:?} for {feature:?}"
        )));
    }
    Ok(format)
}
