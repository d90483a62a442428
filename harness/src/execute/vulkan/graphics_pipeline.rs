//! A graphics pipeline. None of its state is dynamic.

use super::descriptors::buffer_format;
use super::post_mortem::Call;
use super::scope::Scope;
use super::shaders::Stages;
use super::{Result, convert};
use crate::model::plan::{
    Blend, ColorTarget, Conservative, DepthStencil, Graphics, ShadingRate, Stencil, Topology,
    Viewport,
};
use ash::vk;

pub(super) fn create(
    scope: &mut Scope,
    graphics: &Graphics,
    stages: &Stages,
    layout: vk::PipelineLayout,
    render_pass: vk::RenderPass,
    samples: u32,
) -> Result<vk::Pipeline> {
    let (bindings, attributes) = vertex_input(scope, graphics)?;
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(&bindings)
        .vertex_attribute_descriptions(&attributes);
    let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(convert::topology(graphics.topology))
        .primitive_restart_enable(graphics.primitive_restart);
    let control_points = if let Topology::Patches(points) = graphics.topology {
        points
    } else {
        0
    };
    let tessellation =
        vk::PipelineTessellationStateCreateInfo::default().patch_control_points(control_points);
    let (viewports, scissors): (Vec<_>, Vec<_>) = graphics.viewports.iter().map(viewport).unzip();
    let viewport_state = vk::PipelineViewportStateCreateInfo::default()
        .viewports(&viewports)
        .scissors(&scissors);
    let mut conservative = graphics.conservative.map(conservative);
    let mut rasterization = rasterization(graphics);
    if let Some(conservative) = &mut conservative {
        rasterization = rasterization.push_next(conservative);
    }
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(samples))
        .sample_shading_enable(graphics.sample_shading)
        .min_sample_shading(1.0);
    let depth_stencil = graphics
        .depth_stencil
        .as_ref()
        .map(depth_stencil)
        .unwrap_or_default();
    let targets: Vec<_> = graphics.color_targets.iter().map(color_target).collect();
    let blend = vk::PipelineColorBlendStateCreateInfo::default()
        .logic_op_enable(graphics.logic_op.is_some())
        .logic_op(graphics.logic_op.map(convert::logic_op).unwrap_or_default())
        .attachments(&targets)
        .blend_constants(graphics.blend_constants);
    let mut shading_rate = graphics.shading_rate.as_ref().map(shading_rate);
    let _call = Call::start("vkCreateGraphicsPipelines");
    let created = stages.with_infos(|infos| {
        let mut info = vk::GraphicsPipelineCreateInfo::default()
            .stages(infos)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth_stencil)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(render_pass);
        if !viewports.is_empty() {
            info = info.viewport_state(&viewport_state);
        }
        if stages.has(vk::ShaderStageFlags::VERTEX) {
            info = info
                .vertex_input_state(&vertex_input)
                .input_assembly_state(&assembly);
        }
        if stages.has(vk::ShaderStageFlags::TESSELLATION_CONTROL) {
            info = info.tessellation_state(&tessellation);
        }
        if let Some(shading_rate) = &mut shading_rate {
            info = info.push_next(shading_rate);
        }
        // SAFETY: the structure borrows what it points to, and the scope owns its handles.
        unsafe {
            scope
                .raw()
                .create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        }
    });
    scope.own_pipeline("vkCreateGraphicsPipelines", created)
}

fn vertex_input(
    scope: &Scope,
    graphics: &Graphics,
) -> Result<(
    Vec<vk::VertexInputBindingDescription>,
    Vec<vk::VertexInputAttributeDescription>,
)> {
    let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
    for (binding, buffer) in (0..).zip(&graphics.vertex_buffers) {
        let input_rate = if buffer.per_instance {
            vk::VertexInputRate::INSTANCE
        } else {
            vk::VertexInputRate::VERTEX
        };
        bindings.push(vk::VertexInputBindingDescription {
            binding,
            stride: buffer.stride,
            input_rate,
        });
        for attribute in &buffer.attributes {
            let format = buffer_format(
                scope,
                attribute.format,
                vk::FormatFeatureFlags::VERTEX_BUFFER,
            )?;
            let (location, offset) = (attribute.location, attribute.offset);
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset,
            });
        }
    }
    Ok((bindings, attributes))
}

fn viewport(viewport: &Viewport) -> (vk::Viewport, vk::Rect2D) {
    let ([x, y, width, height], [min_depth, max_depth]) = (viewport.rect, viewport.depth_range);
    let [left, top, columns, rows] = viewport.scissor;
    let offset = vk::Offset2D {
        x: left.cast_signed(),
        y: top.cast_signed(),
    };
    let scissor = vk::Rect2D {
        offset,
        extent: vk::Extent2D {
            width: columns,
            height: rows,
        },
    };
    (
        vk::Viewport {
            x,
            y,
            width,
            height,
            min_depth,
            max_depth,
        },
        scissor,
    )
}

fn rasterization(graphics: &Graphics) -> vk::PipelineRasterizationStateCreateInfo<'static> {
    let state = graphics.rasterization;
    let bias = state.depth_bias.unwrap_or_default();
    vk::PipelineRasterizationStateCreateInfo::default()
        .rasterizer_discard_enable(graphics.viewports.is_empty())
        .cull_mode(convert::cull_mode(graphics.cull))
        .front_face(convert::front_face(graphics.front_face))
        .polygon_mode(convert::polygon_mode(state.polygon_mode))
        .line_width(state.line_width)
        .depth_clamp_enable(state.depth_clamp)
        .depth_bias_enable(state.depth_bias.is_some())
        .depth_bias_constant_factor(bias.constant)
        .depth_bias_slope_factor(bias.slope)
        .depth_bias_clamp(bias.clamp)
}

fn color_target(target: &Option<ColorTarget>) -> vk::PipelineColorBlendAttachmentState {
    let mask = target.as_ref().map_or(0, |target| target.write_mask & 0xF);
    let state = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::from_raw(mask.into()));
    let Some(Blend { color, alpha }) = target.as_ref().and_then(|target| target.blend) else {
        return state;
    };
    state
        .blend_enable(true)
        .src_color_blend_factor(convert::blend_factor(color.source))
        .dst_color_blend_factor(convert::blend_factor(color.destination))
        .color_blend_op(convert::blend_op(color.operation))
        .src_alpha_blend_factor(convert::blend_factor(alpha.source))
        .dst_alpha_blend_factor(convert::blend_factor(alpha.destination))
        .alpha_blend_op(convert::blend_op(alpha.operation))
}

fn depth_stencil(state: &DepthStencil) -> vk::PipelineDepthStencilStateCreateInfo<'static> {
    let face = |stencil: Stencil| vk::StencilOpState {
        fail_op: convert::stencil_op(stencil.fail),
        pass_op: convert::stencil_op(stencil.pass),
        depth_fail_op: convert::stencil_op(stencil.depth_fail),
        compare_op: convert::compare_op(stencil.test),
        compare_mask: stencil.compare_mask.into(),
        write_mask: stencil.write_mask.into(),
        reference: stencil.reference.into(),
    };
    let [front, back] = state
        .stencil
        .map(|faces| faces.map(face))
        .unwrap_or_default();
    let [min_bound, max_bound] = state.depth_bounds.unwrap_or_default();
    vk::PipelineDepthStencilStateCreateInfo::default()
        // Vulkan writes depth only while the test is on.
        .depth_test_enable(state.depth_test.is_some() || state.depth_write)
        .depth_compare_op(
            state
                .depth_test
                .map_or(vk::CompareOp::ALWAYS, convert::compare_op),
        )
        .depth_write_enable(state.depth_write)
        .depth_bounds_test_enable(state.depth_bounds.is_some())
        .min_depth_bounds(min_bound)
        .max_depth_bounds(max_bound)
        .stencil_test_enable(state.stencil.is_some())
        .front(front)
        .back(back)
}

fn conservative(
    mode: Conservative,
) -> vk::PipelineRasterizationConservativeStateCreateInfoEXT<'static> {
    vk::PipelineRasterizationConservativeStateCreateInfoEXT::default()
        .conservative_rasterization_mode(match mode {
            Conservative::Overestimate => vk::ConservativeRasterizationModeEXT::OVERESTIMATE,
            Conservative::Underestimate => vk::ConservativeRasterizationModeEXT::UNDERESTIMATE,
        })
}

fn shading_rate(rate: &ShadingRate) -> vk::PipelineFragmentShadingRateStateCreateInfoKHR<'static> {
    use vk::FragmentShadingRateCombinerOpKHR as Combiner;
    vk::PipelineFragmentShadingRateStateCreateInfoKHR::default()
        .fragment_size(vk::Extent2D {
            width: rate.size[0],
            height: rate.size[1],
        })
        .combiner_ops([
            if rate.from_primitive {
                Combiner::REPLACE
            } else {
                Combiner::KEEP
            },
            Combiner::KEEP,
        ])
}
