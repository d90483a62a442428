//! Images, their views, and copies to and from them.

use super::scope::Scope;
use super::{Result, convert};
use crate::model::plan::{
    self, Descriptor, Execution, Format, ImageContents, ImageKind, Plan, Work,
};
use ash::vk::{self, ImageUsageFlags as Usage};

/// Every image has this layout from its creation on.
pub(super) const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub(super) struct Image<'p> {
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
    for pass in &plan.passes {
        for &descriptor in pass
            .bindings
            .iter()
            .flat_map(|binding| &binding.descriptors)
        {
            match descriptor {
                Descriptor::SampledImage(image)
                | Descriptor::CombinedImageSampler { image, .. } => usages[image] |= Usage::SAMPLED,
                Descriptor::StorageImage(image) => usages[image] |= Usage::STORAGE,
                Descriptor::InputAttachment(image) => usages[image] |= Usage::INPUT_ATTACHMENT,
                _ => {}
            }
        }
        let Work::Graphics(graphics) = &pass.work else {
            continue;
        };
        for image in graphics.targets() {
            usages[image] |= match plan.images[image].format {
                Format::Color { .. } => Usage::COLOR_ATTACHMENT,
                _ => Usage::DEPTH_STENCIL_ATTACHMENT,
            };
        }
        graphics
            .input_attachments
            .iter()
            .for_each(|&image| usages[image] |= Usage::INPUT_ATTACHMENT);
        graphics
            .density_map
            .iter()
            .for_each(|&image| usages[image] |= Usage::FRAGMENT_DENSITY_MAP_EXT);
    }
    usages
}

impl<'p> Image<'p> {
    pub fn new(scope: &mut Scope, plan: &'p plan::Image, usage: Usage) -> Result<Image<'p>> {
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
        Ok(Image {
            plan,
            format,
            raw: scope.image(&info)?,
        })
    }

    /// For descriptors, which see one aspect.
    pub fn shader_view(&self, scope: &mut Scope) -> Result<vk::ImageView> {
        self.view(
            scope,
            convert::view_type(self.plan.kind),
            self.whole(convert::main_aspect(self.plan.format)),
        )
    }

    /// The first mip level, with every layer.
    pub fn layers_view(
        &self,
        scope: &mut Scope,
        aspects: vk::ImageAspectFlags,
    ) -> Result<vk::ImageView> {
        self.view(
            scope,
            vk::ImageViewType::TYPE_2D_ARRAY,
            self.whole(aspects).level_count(1),
        )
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

    fn whole(&self, aspects: vk::ImageAspectFlags) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspects)
            .level_count(self.plan.mip_levels)
            .layer_count(self.plan.layers)
    }

    /// Gives it its layout and its initial contents. Texels are at `offset` in `staging`.
    pub fn fill(&self, scope: &Scope, staging: vk::Buffer, offset: usize) {
        let (raw, commands) = (scope.raw(), scope.commands());
        let whole = [self.whole(convert::aspects(self.plan.format))];
        let transition = vk::ImageMemoryBarrier::default()
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .new_layout(LAYOUT)
            .src_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .dst_queue_family_index(vk::QUEUE_FAMILY_IGNORED)
            .image(self.raw)
            .subresource_range(whole[0]);
        let (top, transfer) = (
            vk::PipelineStageFlags::TOP_OF_PIPE,
            vk::PipelineStageFlags::TRANSFER,
        );
        // SAFETY: the command buffer is recording. The plan is valid, so the contents fit the format and fill the image.
        unsafe {
            raw.cmd_pipeline_barrier(
                commands,
                top,
                transfer,
                Default::default(),
                &[],
                &[],
                &[transition],
            );
            let clear_depth_stencil = |depth, stencil| {
                let value = vk::ClearDepthStencilValue { depth, stencil };
                raw.cmd_clear_depth_stencil_image(commands, self.raw, LAYOUT, &value, &whole);
            };
            match self.plan.initial {
                ImageContents::Color(uint32) => {
                    raw.cmd_clear_color_image(
                        commands,
                        self.raw,
                        LAYOUT,
                        &vk::ClearColorValue { uint32 },
                        &whole,
                    );
                }
                ImageContents::DepthStencil { depth, stencil } => {
                    clear_depth_stencil(depth, stencil.into())
                }
                ImageContents::Texels(_) => {
                    if self.plan.format == Format::D32FloatS8Uint {
                        clear_depth_stencil(0.0, 0);
                        scope.barrier();
                    }
                    let regions = self.regions(convert::main_aspect(self.plan.format), offset);
                    raw.cmd_copy_buffer_to_image(commands, staging, self.raw, LAYOUT, &regions);
                }
            }
        }
    }

    pub fn copy_out(
        &self,
        scope: &Scope,
        aspect: vk::ImageAspectFlags,
        staging: vk::Buffer,
        offset: usize,
    ) {
        let regions = self.regions(aspect, offset);
        // SAFETY: the command buffer is recording, and the staging buffer has room for the aspect at `offset`.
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
    fn regions(&self, aspect: vk::ImageAspectFlags, start: usize) -> Vec<vk::BufferImageCopy> {
        let texel_bytes = if aspect == vk::ImageAspectFlags::STENCIL {
            1
        } else {
            self.plan.format.bytes() as u64
        };
        let mut offset = start as u64;
        let region = |level| {
            let layers = vk::ImageSubresourceLayers::default()
                .aspect_mask(aspect)
                .mip_level(level)
                .layer_count(self.plan.layers);
            let region = vk::BufferImageCopy::default()
                .buffer_offset(offset)
                .image_subresource(layers);
            offset += self.plan.level_samples(level) * texel_bytes;
            region.image_extent(extent(self.plan.level_extent(level)))
        };
        (0..self.plan.mip_levels).map(region).collect()
    }
}

fn extent([width, height, depth]: [u32; 3]) -> vk::Extent3D {
    vk::Extent3D {
        width,
        height,
        depth,
    }
}
