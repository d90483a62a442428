//! Holds a plan against its modules, for the formats whose bindings are written out and not
//! reflected. A driver may crash on a module that they do not fit.

use crate::model::plan::{Descriptor, Plan};
use crate::spirv::reflect::{Reflection, ResourceKind};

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
    Ok(())
}

/// Whether a shader uses a block whose part of fixed size is larger than the range bound to it.
/// That is valid while the shader keeps to the range, which the block's type does not tell.
pub(crate) fn binds_less_than_a_block(plan: &Plan) -> Result<bool, String> {
    for pass in &plan.passes {
        for shader in &pass.shaders {
            let words = &plan.modules[shader.module].words;
            let reflection = Reflection::specialised(words, &shader.specialization)?;
            let Some(entry) = reflection.entry_point(shader.stage, &shader.entry) else {
                continue;
            };
            for &index in &entry.resources {
                let resource = &reflection.resources[index];
                let (ResourceKind::UniformBuffer(block) | ResourceKind::StorageBuffer(block)) =
                    &resource.kind
                else {
                    continue;
                };
                let mut ranges = pass
                    .bindings
                    .iter()
                    .filter(|it| (it.set, it.binding) == (resource.set, resource.binding))
                    .flat_map(|it| &it.descriptors)
                    .filter_map(|it| it.buffer_range());
                if ranges.any(|range| range.bytes(&plan.buffers) < block.size() as u64) {
                    return Ok(true);
                }
            }
        }
    }
    Ok(false)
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
