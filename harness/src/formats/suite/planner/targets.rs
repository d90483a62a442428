//! The targets of a graphics pass, with the tests and the blending that guard them.

use super::{Fault, fault, index_of};
use crate::formats::suite::spec::{BlendSpec, DepthStencilSpec, Spec};
use crate::model::plan::*;

pub(super) fn color_targets(pass: &Spec) -> Result<Vec<Option<ColorTarget>>, Fault> {
    let names = pass.targets.as_deref().unwrap_or_default();
    let masked = pass.write_masks.keys().map(|name| ("write_masks", name));
    for (key, name) in masked.chain(pass.blend.keys().map(|name| ("blend", name))) {
        if !names.iter().flatten().any(|target| target == name) {
            return Err(fault(key, format!("`{name}` is not one of the `targets`")));
        }
    }
    let target = |name: &String| {
        Ok(ColorTarget {
            write_mask: write_mask(pass.write_masks.get(name).map_or("rgba", String::as_str))?,
            blend: pass.blend.get(name).map(blend),
            ..ColorTarget::new(index_of(&pass.images, "image", name)?)
        })
    };
    names
        .iter()
        .map(|name| name.as_ref().map(target).transpose())
        .collect()
}

fn write_mask(channels: &str) -> Result<u8, Fault> {
    let mask = channels
        .chars()
        .try_fold(0, |mask, channel| Some(mask | 1 << "rgba".find(channel)?));
    mask.ok_or_else(|| {
        let message = format!("`{channels}` is not a write mask: use letters of \"rgba\"");
        fault("write_masks", message)
    })
}

fn blend(spec: &BlendSpec) -> Blend {
    let replace = BlendEquation::default();
    let color = BlendEquation {
        source: spec.source.unwrap_or(replace.source),
        destination: spec.destination.unwrap_or(replace.destination),
        operation: spec.operation.map_or(replace.operation, BlendOp::Basic),
    };
    let alpha = BlendEquation {
        source: spec.source_alpha.unwrap_or(color.source),
        destination: spec.destination_alpha.unwrap_or(color.destination),
        operation: spec.alpha_operation.map_or(color.operation, BlendOp::Basic),
    };
    Blend { color, alpha }
}

pub(super) fn depth_stencil(pass: &Spec, spec: &DepthStencilSpec) -> Result<DepthStencil, Fault> {
    let name = spec
        .image
        .as_ref()
        .ok_or_else(|| fault("depth_stencil", "`depth_stencil` needs an `image`"))?;
    let mut bounds = spec.bounds.iter().flatten();
    if !bounds.all(|bound| (0.0..=1.0).contains(bound)) {
        return Err(fault("bounds", "`bounds` must lie between 0 and 1"));
    }
    let face = spec.stencil.as_ref().map(|stencil| Stencil {
        test: stencil.test.unwrap_or(CompareOp::Always),
        reference: stencil.reference.unwrap_or(0),
        pass: stencil.pass.unwrap_or(StencilOp::Replace),
        fail: stencil.fail.unwrap_or(StencilOp::Keep),
        depth_fail: stencil.depth_fail.unwrap_or(StencilOp::Keep),
        compare_mask: u8::MAX,
        write_mask: u8::MAX,
    });
    Ok(DepthStencil {
        image: index_of(&pass.images, "image", name)?,
        // Vulkan writes depth only while the test is on.
        depth_test: Some(spec.test.unwrap_or(CompareOp::Always)),
        depth_write: spec.write.unwrap_or(true),
        depth_bounds: spec.bounds,
        stencil: face.map(|face| [face; 2]),
    })
}
