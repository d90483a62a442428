//! Holds a plan against its modules. A driver may crash on a module that the plan does not fit, or
//! give any result, and would then be blamed for it.

use crate::model::plan::{Descriptor, Graphics, Pass, Plan, Topology, Work};
use crate::spirv::Index;
use crate::spirv::reflect::{Layout, Reflection, ResourceKind, StageVariable};
use hlslc::builtins::Stage;
use rspirv::spirv::ExecutionMode;

/// For the formats whose bindings are written out and not reflected.
pub(super) fn check_interface(plan: &Plan) -> Result<(), String> {
    let reflections: Vec<_> = plan
        .modules
        .iter()
        .map(|it| Reflection::of(&it.words))
        .collect::<Result<_, _>>()?;
    for pass in &plan.passes {
        for shader in &pass.shaders {
            let reflection = reflections
                .get(shader.module)
                .ok_or("a module is missing")?;
            let entry = reflection
                .entry_points
                .iter()
                .find(|it| it.stage == shader.stage && it.name == shader.entry);
            let entry = entry.ok_or_else(|| {
                format!(
                    "no {} entry point is named `{}`",
                    shader.stage.name(),
                    shader.entry
                )
            })?;
            for resource in entry
                .resources
                .iter()
                .map(|&index| &reflection.resources[index])
            {
                let (name, set, binding) = (&resource.name, resource.set, resource.binding);
                let bound = pass
                    .bindings
                    .iter()
                    .find(|it| (it.set, it.binding) == (set, binding));
                let problem = match bound
                    .and_then(|bound| Some((bound.descriptors.first()?, bound.descriptors.len())))
                {
                    None => "nothing".to_owned(),
                    Some((descriptor, _)) if !fits(descriptor, &resource.kind) => {
                        "another kind of resource".to_owned()
                    }
                    Some((_, count))
                        if resource.count.is_some_and(|wanted| wanted as usize > count) =>
                    {
                        format!("only {count} of its elements")
                    }
                    Some(_) => continue,
                };
                return Err(format!(
                    "the module has `{name}` at set {set}, binding {binding}, where the pipeline \
                     binds {problem}"
                ));
            }
        }
    }
    check_graphics_state(plan)
}

/// For every format.
pub(crate) fn check_graphics_state(plan: &Plan) -> Result<(), String> {
    for pass in &plan.passes {
        let Work::Graphics(graphics) = &pass.work else {
            continue;
        };
        check_geometry_input(plan, pass, graphics.topology)?;
        if graphics.blends().any(|blend| blend.has_dual_sources()) {
            check_dual_sources(graphics, &pixel_outputs(plan, pass)?)?;
        }
        let bounds = graphics
            .depth_stencil
            .as_ref()
            .and_then(|it| it.depth_bounds);
        if let Some(bounds) = bounds
            && !plan.depth_rules.unrestricted_range
            && !bounds.iter().all(|bound| (0.0..=1.0).contains(bound))
        {
            return Err(format!(
                "the depth bounds {bounds:?} must lie between 0 and 1, without \
                 VK_EXT_depth_range_unrestricted"
            ));
        }
    }
    Ok(())
}

/// A geometry shader must take what the draw assembles
/// (VUID-VkGraphicsPipelineCreateInfo-pStages-00738).
fn check_geometry_input(plan: &Plan, pass: &Pass, topology: Topology) -> Result<(), String> {
    use {ExecutionMode as Mode, Topology::*};
    let needed = match topology {
        Points => Mode::InputPoints,
        Lines | LineStrip => Mode::InputLines,
        Triangles | TriangleStrip | TriangleFan => Mode::Triangles,
        LinesWithAdjacency | LineStripWithAdjacency => Mode::InputLinesAdjacency,
        TrianglesWithAdjacency | TriangleStripWithAdjacency => Mode::InputTrianglesAdjacency,
        Patches(_) => return Ok(()),
    };
    for shader in pass.shaders.iter().filter(|it| it.stage == Stage::Geometry) {
        let index = Index::of(&plan.modules[shader.module].words)?;
        let entry = index.entry(Stage::Geometry, &shader.entry);
        if entry.is_some_and(|entry| index.mode(entry, needed).is_none()) {
            return Err(format!(
                "the draw's topology is {topology:?}, and the geometry shader lacks the execution \
                 mode {needed:?}"
            ));
        }
    }
    Ok(())
}

/// The outputs that the pixel shader of `pass` uses.
fn pixel_outputs(plan: &Plan, pass: &Pass) -> Result<Vec<StageVariable>, String> {
    let Some(shader) = pass.shaders.iter().find(|it| it.stage == Stage::Pixel) else {
        return Ok(Vec::new());
    };
    let reflection = Reflection::of(&plan.modules[shader.module].words)?;
    let entry = reflection.entry_point(Stage::Pixel, &shader.entry);
    let outputs = entry.into_iter().flat_map(|entry| &entry.outputs);
    Ok(outputs.filter(|it| it.is_used).cloned().collect())
}

/// A second source that is not written is undefined. And no output may lie at or past the location
/// `maxFragmentDualSrcAttachments` (VUID-vkCmdDraw-maxFragmentDualSrcAttachments-09239), for which
/// Vulkan promises only 1.
fn check_dual_sources(graphics: &Graphics, outputs: &[StageVariable]) -> Result<(), String> {
    for (location, target) in (0..).zip(&graphics.color_targets) {
        let blend = target.as_ref().and_then(|target| target.blend);
        let is_second_source = |it: &StageVariable| (it.location, it.index) == (location, 1);
        if blend.is_some_and(|it| it.has_dual_sources()) && !outputs.iter().any(is_second_source) {
            return Err(format!(
                "target {location} blends with a src1 factor, and the pixel shader writes no \
                 output with location {location} and index 1"
            ));
        }
    }
    for output in outputs {
        let is_several = matches!(
            *output.layout,
            Layout::Array {
                count: Some(2..),
                ..
            }
        );
        if output.location > 0 || is_several {
            return Err(format!(
                "with a src1 factor the pixel shader may write only location 0 \
                 (maxFragmentDualSrcAttachments), and `{}` lies past it",
                output.name
            ));
        }
    }
    Ok(())
}

fn fits(descriptor: &Descriptor, kind: &ResourceKind) -> bool {
    use {Descriptor as D, ResourceKind as R};
    matches!(
        (descriptor, kind),
        (D::UniformBuffer(_), R::UniformBuffer(_))
            | (D::StorageBuffer(_), R::StorageBuffer(_))
            | (D::UniformTexelBuffer(..), R::UniformTexelBuffer)
            | (D::StorageTexelBuffer(..), R::StorageTexelBuffer)
            | (D::SampledImage(_), R::SampledImage)
            | (D::StorageImage(_), R::StorageImage)
            | (D::InputAttachment(_), R::InputAttachment(_))
            | (D::Sampler(_), R::Sampler)
            | (
                D::CombinedImageSampler { .. },
                R::CombinedImageSampler | R::SampledImage | R::Sampler
            )
            | (D::AccelerationStructure(_), R::AccelerationStructure)
    )
}
