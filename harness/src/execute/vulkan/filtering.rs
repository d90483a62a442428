//! Linear filtering, which a device has for some formats only (VUID-vkCmdDraw-magFilter-04553 and
//! VUID-vkCmdDraw-mipmapMode-04770).

use super::Result;
use super::resources::Resources;
use super::scope::Scope;
use crate::model::plan::{Descriptor, Execution, Filter, Pass};
use crate::spirv::requirements::Requirements;
use ash::vk;

const LINEAR: vk::FormatFeatureFlags = vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;

/// Refuses a pass that samples a format linearly where the device cannot.
pub(super) fn check(scope: &Scope, pass: &Pass, resources: &Resources) -> Result<()> {
    let plan = resources.plan;
    let is_linear = |descriptor: &Descriptor| match *descriptor {
        Descriptor::Sampler(sampler) | Descriptor::CombinedImageSampler { sampler, .. } => {
            let it = &plan.samplers[sampler];
            let filters = [it.min_filter, it.mag_filter, it.mip_filter];
            it.compare.is_none() && filters.contains(&Filter::Linear)
        }
        _ => false,
    };
    let lacking_format = |descriptor: &Descriptor| {
        let format = resources.images[descriptor.image_view()?.image].format;
        let features = scope
            .device
            .format_properties(format)
            .optimal_tiling_features;
        (!features.contains(LINEAR)).then_some(format)
    };
    // What is bound at a set and binding, or anywhere if those are not known.
    let bound = |slot: Option<(u32, u32)>| {
        let bindings = pass.bindings.iter();
        let bindings = bindings.filter(move |it| slot.is_none_or(|at| at == (it.set, it.binding)));
        bindings.flat_map(|binding| &binding.descriptors)
    };
    if !bound(None).any(is_linear) {
        return Ok(());
    }
    for shader in &pass.shaders {
        let Ok(module) = Requirements::read(&plan.modules[shader.module].words) else {
            continue;
        };
        for (image, sampler) in module.sampled_pairs(shader.stage, &shader.entry) {
            if bound(sampler).any(is_linear)
                && let Some(format) = bound(image).find_map(lacking_format)
            {
                return Err(Execution::Unsupported(format!("{format:?} for {LINEAR:?}")));
            }
        }
    }
    Ok(())
}
