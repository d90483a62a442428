//! A graphics pass: its render pass, framebuffer and draws.

use super::descriptors::Bound;
use super::images::LAYOUT;
use super::resources::Resources;
use super::scope::Scope;
use super::shaders::Stages;
use super::{Result, convert, graphics_pipeline};
use crate::model::plan::{Draw, DrawRecord, Execution, Graphics};
use ash::vk;
use gpu_allocator::MemoryLocation;

pub(super) struct Drawing<'p> {
    graphics: &'p Graphics,
    render_pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
    extent: vk::Extent2D,
    pipeline: vk::Pipeline,
}

impl<'p> Drawing<'p> {
    pub fn new(
        scope: &mut Scope,
        graphics: &'p Graphics,
        stages: &Stages,
        layout: vk::PipelineLayout,
        resources: &Resources,
    ) -> Result<Drawing<'p>> {
        check_blending(scope, graphics, resources)?;
        let mut attachments: Vec<_> = graphics.attachments().collect();
        attachments.sort_unstable();
        attachments.dedup();
        let render_pass = render_pass(scope, graphics, &attachments, resources)?;
        let (framebuffer, extent) =
            framebuffer(scope, graphics, render_pass, &attachments, resources)?;
        let first_target = graphics.targets().next();
        let samples = first_target.map_or(1, |image| resources.plan.images[image].samples);
        let pipeline =
            graphics_pipeline::create(scope, graphics, stages, layout, render_pass, samples)?;
        Ok(Drawing {
            graphics,
            render_pass,
            framebuffer,
            extent,
            pipeline,
        })
    }

    pub fn record(&self, scope: &mut Scope, bound: &Bound, resources: &Resources) -> Result<()> {
        let (raw, commands) = (scope.raw(), scope.commands());
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(self.render_pass)
            .framebuffer(self.framebuffer)
            .render_area(self.extent.into());
        // SAFETY: the command buffer is recording, and the scope owns the handles.
        unsafe { raw.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE) };
        // With multiview, beginning a render pass unbinds everything.
        bound.bind(scope, vk::PipelineBindPoint::GRAPHICS, self.pipeline)?;
        for (binding, vertices) in (0..).zip(&self.graphics.vertex_buffers) {
            let buffer = resources.buffers[vertices.buffer];
            // SAFETY: the command buffer is recording, and the scope owns the buffer.
            unsafe { raw.cmd_bind_vertex_buffers(commands, binding, &[buffer], &[0]) };
        }
        for draw in &self.graphics.draws {
            record_draw(scope, draw, resources)?;
        }
        // SAFETY: the render pass was begun above.
        unsafe { raw.cmd_end_render_pass(commands) };
        Ok(())
    }
}

fn check_blending(scope: &Scope, graphics: &Graphics, resources: &Resources) -> Result<()> {
    let blending = vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND;
    for target in graphics.color_targets.iter().flatten() {
        let format = resources.images[target.image].format;
        let features = scope
            .device
            .format_properties(format)
            .optimal_tiling_features;
        if target.blend.is_some() && !features.contains(blending) {
            return Err(Execution::Unsupported(format!(
                "{format:?} for {blending:?}"
            )));
        }
    }
    Ok(())
}

/// Every attachment is loaded and stored, and keeps its layout.
fn render_pass(
    scope: &mut Scope,
    graphics: &Graphics,
    attachments: &[usize],
    resources: &Resources,
) -> Result<vk::RenderPass> {
    let describe = |&index: &usize| {
        let image = &resources.images[index];
        let is_map = graphics.density_map == Some(index);
        vk::AttachmentDescription::default()
            .format(image.format)
            .samples(vk::SampleCountFlags::from_raw(image.plan.samples))
            .load_op(vk::AttachmentLoadOp::LOAD)
            .store_op(if is_map {
                vk::AttachmentStoreOp::DONT_CARE
            } else {
                vk::AttachmentStoreOp::STORE
            })
            .stencil_load_op(vk::AttachmentLoadOp::LOAD)
            .stencil_store_op(vk::AttachmentStoreOp::STORE)
            .initial_layout(LAYOUT)
            .final_layout(LAYOUT)
    };
    let refer = |image: Option<usize>| {
        let position = attachments.iter().position(|&other| Some(other) == image);
        vk::AttachmentReference {
            attachment: position.map_or(vk::ATTACHMENT_UNUSED, |index| index as u32),
            layout: LAYOUT,
        }
    };
    let descriptions: Vec<_> = attachments.iter().map(describe).collect();
    let colors: Vec<_> = graphics
        .color_targets
        .iter()
        .map(|target| refer(target.as_ref().map(|target| target.image)))
        .collect();
    let inputs: Vec<_> = graphics
        .input_attachments
        .iter()
        .map(|&image| refer(Some(image)))
        .collect();
    let depth_stencil = refer(graphics.depth_stencil.as_ref().map(|target| target.image));
    let resolves: Vec<_> = graphics
        .color_targets
        .iter()
        .map(|target| refer(target.as_ref().and_then(|target| target.resolve)))
        .collect();
    let mut subpass = vk::SubpassDescription::default()
        .color_attachments(&colors)
        .input_attachments(&inputs)
        .depth_stencil_attachment(&depth_stencil);
    if graphics.resolve_targets().next().is_some() {
        subpass = subpass.resolve_attachments(&resolves);
    }
    let subpasses = [subpass];
    let view_masks = [graphics.view_mask];
    let mut multiview = vk::RenderPassMultiviewCreateInfo::default().view_masks(&view_masks);
    let mut density = vk::RenderPassFragmentDensityMapCreateInfoEXT::default()
        .fragment_density_map_attachment(refer(graphics.density_map));
    let mut info = vk::RenderPassCreateInfo::default()
        .attachments(&descriptions)
        .subpasses(&subpasses);
    if graphics.view_mask != 0 {
        info = info.push_next(&mut multiview);
    }
    if graphics.density_map.is_some() {
        info = info.push_next(&mut density);
    }
    // SAFETY: the structure borrows what it points to.
    scope.own("vkCreateRenderPass", unsafe {
        scope.raw().create_render_pass(&info, None)
    })
}

/// The framebuffer is as large as the smallest target or, with none, as the scissors reach.
fn framebuffer(
    scope: &mut Scope,
    graphics: &Graphics,
    render_pass: vk::RenderPass,
    attachments: &[usize],
    resources: &Resources,
) -> Result<(vk::Framebuffer, vk::Extent2D)> {
    let mut views = Vec::new();
    for &index in attachments {
        let image = &resources.images[index];
        let aspects = convert::aspects(image.plan.format);
        views.push(image.attachment_view(scope, aspects, graphics.level_of(index))?);
    }
    let images = &resources.plan.images;
    let [width, height] = [0, 1].map(|axis| {
        let scissors = graphics
            .viewports
            .iter()
            .map(|viewport| viewport.scissor[axis].saturating_add(viewport.scissor[axis + 2]));
        graphics
            .targets()
            .map(|index| images[index].level_extent(graphics.level_of(index))[axis])
            .min()
            .or(scissors.max())
            .unwrap_or(1)
    });
    let layers = match graphics.view_mask {
        0 => graphics
            .targets()
            .map(|index| images[index].layers)
            .min()
            .unwrap_or(1),
        _ => 1,
    };
    let info = vk::FramebufferCreateInfo::default()
        .render_pass(render_pass)
        .attachments(&views)
        .width(width)
        .height(height)
        .layers(layers);
    // SAFETY: the structure borrows what it points to, and the scope owns its handles.
    let framebuffer = scope.own("vkCreateFramebuffer", unsafe {
        scope.raw().create_framebuffer(&info, None)
    })?;
    Ok((framebuffer, vk::Extent2D { width, height }))
}

fn record_draw(scope: &mut Scope, draw: &Draw, resources: &Resources) -> Result<()> {
    let (raw, mesh, commands) = (scope.raw(), &scope.device.mesh, scope.commands());
    if let Some(indices) = draw.indices {
        let kind = match indices.bits {
            8 => vk::IndexType::UINT8_KHR,
            16 => vk::IndexType::UINT16,
            _ => vk::IndexType::UINT32,
        };
        // SAFETY: the command buffer is recording, and the scope owns the buffer.
        unsafe { raw.cmd_bind_index_buffer(commands, resources.buffers[indices.buffer], 0, kind) };
    }
    if draw.indirect && !draw.records.is_empty() {
        return record_indirect(scope, &draw.records);
    }
    for &record in &draw.records {
        // SAFETY: the render pass is begun, with the pipeline, its descriptors and any indices
        // bound.
        unsafe {
            match record {
                DrawRecord::Vertices {
                    count,
                    instances,
                    first_vertex,
                    first_instance,
                } => {
                    raw.cmd_draw(commands, count, instances, first_vertex, first_instance);
                }
                DrawRecord::Indexed {
                    count,
                    instances,
                    first_index,
                    vertex_offset,
                    first_instance,
                } => {
                    raw.cmd_draw_indexed(
                        commands,
                        count,
                        instances,
                        first_index,
                        vertex_offset,
                        first_instance,
                    );
                }
                DrawRecord::MeshTasks { groups: [x, y, z] } => {
                    mesh.cmd_draw_mesh_tasks(commands, x, y, z)
                }
            }
        }
    }
    Ok(())
}

fn record_indirect(scope: &mut Scope, records: &[DrawRecord]) -> Result<()> {
    let words = records.iter().flat_map(|&record| match record {
        DrawRecord::Vertices {
            count,
            instances,
            first_vertex,
            first_instance,
        } => {
            vec![count, instances, first_vertex, first_instance]
        }
        DrawRecord::Indexed {
            count,
            instances,
            first_index,
            vertex_offset,
            first_instance,
        } => {
            vec![
                count,
                instances,
                first_index,
                vertex_offset.cast_unsigned(),
                first_instance,
            ]
        }
        DrawRecord::MeshTasks { groups } => groups.to_vec(),
    });
    let bytes: Vec<u8> = words.flat_map(u32::to_ne_bytes).collect();
    let buffer = scope.buffer(
        bytes.len() as u64,
        vk::BufferUsageFlags::INDIRECT_BUFFER,
        MemoryLocation::CpuToGpu,
    )?;
    scope.mapped(buffer)[..bytes.len()].copy_from_slice(&bytes);
    let (commands, count, stride) = (
        scope.commands(),
        records.len() as u32,
        (bytes.len() / records.len()) as u32,
    );
    // SAFETY: as for a direct draw. The buffer holds `count` records of this kind.
    unsafe {
        match records[0] {
            DrawRecord::Vertices { .. } => scope
                .raw()
                .cmd_draw_indirect(commands, buffer.raw, 0, count, stride),
            DrawRecord::Indexed { .. } => scope
                .raw()
                .cmd_draw_indexed_indirect(commands, buffer.raw, 0, count, stride),
            DrawRecord::MeshTasks { .. } => scope
                .device
                .mesh
                .cmd_draw_mesh_tasks_indirect(commands, buffer.raw, 0, count, stride),
        }
    }
    Ok(())
}
