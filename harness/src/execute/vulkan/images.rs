//! Images, their views, and copies to and from them.

use super::scope::Scope;
use super::{Result, convert};
use crate::model::plan::{
    self, ClearValue, Command, Descriptor, Execution, ImageContents, ImageKind, Plan, Work,
};
use ash::vk::{self, ImageUsageFlags as Usage};
use std::ops::Range;

/// Every image has this layout from its creation on.
pub(super) const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub(super) struct DeviceImage<'p> {
    pub plan: &'p plan::Image,
    pub format: vk::Format,
    raw: vk::Image,
}

/// What each image is used for. A format supports few uses, so it is asked for no others.
pub(super) fn usages(plan: &Plan) -> Vec<Usage> {
    let transfers = |image: &plan::Image| match (image.read_back, image.samples) {
        (false, _) => Usage::TRANSFER_DST,
        (true, 1) => Usage::TRANSFER_DST | Usage::TRANSFER_SRC,
        (true, _) => Usage::TRANSFER_DST | Usage::SAMPLED,
    };
    let mut usages: Vec<_> = plan.images.iter().map(transfers).collect();
    for command in &plan.commands {
        if let Command::CopyImage { from: image, .. } | Command::CopyFromImage { image, .. } =
            command
        {
            usages[*image] |= Usage::TRANSFER_SRC;
        }
    }
    for descriptor in plan.descriptors() {
        if let Some(view) = descriptor.image_view() {
            usages[view.image] |= match descriptor {
                Descriptor::StorageImage(_) => Usage::STORAGE,
                Descriptor::InputAttachment(_) => Usage::INPUT_ATTACHMENT,
                _ => Usage::SAMPLED,
            };
        }
    }
    for pass in &plan.passes {
        let Work::Graphics(graphics) = &pass.work else {
            continue;
        };
        for image in graphics.targets().chain(graphics.resolve_targets()) {
            usages[image] |= match plan.images[image].format.is_color() {
                true => Usage::COLOR_ATTACHMENT,
                false => Usage::DEPTH_STENCIL_ATTACHMENT,
            };
        }
        for &image in &graphics.input_attachments {
            usages[image] |= Usage::INPUT_ATTACHMENT;
        }
        if let Some(image) = graphics.density_map {
            usages[image] |= Usage::FRAGMENT_DENSITY_MAP_EXT;
        }
    }
    usages
}

impl<'p> DeviceImage<'p> {
    pub fn new(scope: &mut Scope, plan: &'p plan::Image, usage: Usage) -> Result<DeviceImage<'p>> {
        let format = convert::format(plan.format)?;
        let is_cube = matches!(plan.kind, ImageKind::Cube | ImageKind::CubeArray);
        let info = vk::ImageCreateInfo::default()
            .flags(if is_cube {
                vk::ImageCreateFlags::CUBE_COMPATIBLE
            } else {
                vk::ImageCreateFlags::empty()
            })
            .image_type(convert::image_type(plan.kind))
            .format(format)
            .extent(extent(plan.extent))
            .mip_levels(plan.mip_levels)
            .array_layers(plan.layers)
            .samples(vk::SampleCountFlags::from_raw(plan.samples))
            .usage(usage);
        let lacks = |what: String| Err(Execution::Unsupported(format!("{format:?} images {what}")));
        let Some(limits) = scope.device.image_limits(&info) else {
            return lacks(format!("for {usage:?}"));
        };
        if !limits.sample_counts.contains(info.samples) {
            return lacks(format!("with {} samples", plan.samples));
        }
        let vk::Extent3D {
            width,
            height,
            depth,
        } = limits.max_extent;
        let [x, y, z] = plan.extent;
        if x > width || y > height || z > depth || plan.layers > limits.max_array_layers {
            return lacks(format!("of {x}×{y}×{z} texels and {} layers", plan.layers));
        }
        Ok(DeviceImage {
            plan,
            format,
            raw: scope.image(&info)?,
        })
    }

    /// A view for descriptors, which see one aspect.
    pub fn shader_view(&self, scope: &mut Scope, first_level: u32) -> Result<vk::ImageView> {
        let levels = first_level..self.plan.mip_levels;
        let range = self.range(convert::main_aspect(self.plan.format), levels);
        self.view(scope, convert::view_type(self.plan.kind), range)
    }

    /// A view of one mip level for a framebuffer, or for the descriptor of an input attachment.
    /// Those two may differ only in their aspects (VUID-vkCmdDraw-None-07469).
    pub fn attachment_view(
        &self,
        scope: &mut Scope,
        aspects: vk::ImageAspectFlags,
        level: u32,
    ) -> Result<vk::ImageView> {
        let kind = match self.plan.layers {
            1 => vk::ImageViewType::TYPE_2D,
            _ => vk::ImageViewType::TYPE_2D_ARRAY,
        };
        self.view(scope, kind, self.range(aspects, level..level + 1))
    }

    /// A view of one mip level, with every layer.
    pub fn layers_view(
        &self,
        scope: &mut Scope,
        aspects: vk::ImageAspectFlags,
        level: u32,
    ) -> Result<vk::ImageView> {
        let range = self.range(aspects, level..level + 1);
        self.view(scope, vk::ImageViewType::TYPE_2D_ARRAY, range)
    }

    fn view(
        &self,
        scope: &mut Scope,
        kind: vk::ImageViewType,
        range: vk::ImageSubresourceRange,
    ) -> Result<vk::ImageView> {
        let info = vk::ImageViewCreateInfo::default()
            .image(self.raw)
            .view_type(kind)
            .format(self.format)
            .subresource_range(range);
        // SAFETY: the scope owns the image, and destroys the view first.
        scope.own("vkCreateImageView", unsafe {
            scope.raw().create_image_view(&info, None)
        })
    }

    fn range(
        &self,
        aspects: vk::ImageAspectFlags,
        levels: Range<u32>,
    ) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspects)
            .base_mip_level(levels.start)
            .level_count(levels.end - levels.start)
            .layer_count(self.plan.layers)
    }

    fn level(&self, aspects: vk::ImageAspectFlags, level: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(aspects)
            .mip_level(level)
            .layer_count(self.plan.layers)
    }

    /// Gives the image its layout and its initial contents. Texels are at `offset` in `staging`.
    pub fn fill(&self, scope: &Scope, staging: vk::Buffer, offset: usize) {
        let levels = 0..self.plan.mip_levels;
        let transition = vk::ImageMemoryBarrier::default()
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .new_layout(LAYOUT)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(self.raw)
            .subresource_range(self.range(convert::aspects(self.plan.format), levels.clone()));
        // SAFETY: the command buffer is recording, and the scope owns the image.
        unsafe {
            scope.raw().cmd_pipeline_barrier(
                scope.commands(),
                vk::PipelineStageFlags::TOP_OF_PIPE,
                vk::PipelineStageFlags::TRANSFER,
                Default::default(),
                &[],
                &[],
                &[transition],
            );
        }
        match self.plan.initial {
            ImageContents::Cleared(value) => self.clear(scope, levels, value),
            ImageContents::Texels(_) => {
                if self.plan.format.has_second_aspect() {
                    let zero = ClearValue::DepthStencil {
                        depth: 0.0,
                        stencil: 0,
                    };
                    self.clear(scope, levels.clone(), zero);
                    scope.barrier();
                }
                self.copy_in(scope, levels, staging, offset);
            }
        }
    }

    pub fn clear(&self, scope: &Scope, levels: Range<u32>, value: ClearValue) {
        let (raw, commands) = (scope.raw(), scope.commands());
        let ranges = [self.range(convert::aspects(self.plan.format), levels)];
        // SAFETY: the command buffer is recording. The plan is valid, so the value suits the
        // format.
        unsafe {
            match value {
                ClearValue::Color(uint32) => {
                    let value = vk::ClearColorValue { uint32 };
                    raw.cmd_clear_color_image(commands, self.raw, LAYOUT, &value, &ranges);
                }
                ClearValue::DepthStencil { depth, stencil } => {
                    let value = vk::ClearDepthStencilValue {
                        depth,
                        stencil: stencil.into(),
                    };
                    raw.cmd_clear_depth_stencil_image(commands, self.raw, LAYOUT, &value, &ranges);
                }
            }
        }
    }

    /// Fills the main aspect of `levels` from `buffer`, where they lie one after another.
    pub fn copy_in(&self, scope: &Scope, levels: Range<u32>, buffer: vk::Buffer, offset: usize) {
        let regions = self.regions(convert::main_aspect(self.plan.format), levels, offset);
        // SAFETY: the command buffer is recording. The plan is valid, so the buffer holds the
        // levels.
        unsafe {
            scope.raw().cmd_copy_buffer_to_image(
                scope.commands(),
                buffer,
                self.raw,
                LAYOUT,
                &regions,
            )
        }
    }

    /// Copies the first level to an image of the same format and size.
    pub fn copy_to(&self, scope: &Scope, other: &DeviceImage) {
        let level = self.level(convert::aspects(self.plan.format), 0);
        let region = vk::ImageCopy::default()
            .src_subresource(level)
            .dst_subresource(level)
            .extent(extent(self.plan.extent));
        // SAFETY: the command buffer is recording. The plan is valid, so the region fits both
        // images.
        unsafe {
            scope.raw().cmd_copy_image(
                scope.commands(),
                self.raw,
                LAYOUT,
                other.raw,
                LAYOUT,
                &[region],
            )
        }
    }

    pub fn copy_out(
        &self,
        scope: &Scope,
        aspect: vk::ImageAspectFlags,
        levels: Range<u32>,
        staging: vk::Buffer,
        offset: usize,
    ) {
        let regions = self.regions(aspect, levels, offset);
        // SAFETY: the command buffer is recording, and the staging buffer has room for the aspect
        // at `offset`.
        unsafe {
            scope.raw().cmd_copy_image_to_buffer(
                scope.commands(),
                self.raw,
                LAYOUT,
                staging,
                &regions,
            )
        }
    }

    /// The mip levels, packed one after another.
    fn regions(
        &self,
        aspect: vk::ImageAspectFlags,
        levels: Range<u32>,
        start: usize,
    ) -> Vec<vk::BufferImageCopy> {
        let texel_bytes = if aspect == vk::ImageAspectFlags::STENCIL {
            1
        } else {
            self.plan.format.bytes() as u64
        };
        let mut offset = start as u64;
        let region = |level| {
            let region = vk::BufferImageCopy::default()
                .buffer_offset(offset)
                .image_subresource(self.level(aspect, level));
            offset += self.plan.level_samples(level) * texel_bytes;
            region.image_extent(extent(self.plan.level_extent(level)))
        };
        levels.map(region).collect()
    }
}

fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D {
        width,
        height,
        depth,
    }
}
