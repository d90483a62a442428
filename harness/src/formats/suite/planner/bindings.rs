//! Gives each resource that a pass's shaders use the case's resource of the same name.

use super::{Fault, Pipeline, buffers, fault, index_of};
use crate::formats::suite::spec::Spec;
use crate::model::plan::{Binding, Descriptor, Plan};
use crate::spirv::reflect::{Resource, ResourceKind};
use std::collections::BTreeMap;

/// Before a buffer's name, names its counter in a module.
const COUNTER_VARIABLE: &str = "counter.var.";

/// The names of the case's resources that the shader's resource `name` gets.
pub(super) fn bound_to<'a>(pass: &'a Spec, name: &'a str) -> Vec<&'a str> {
    match pass.bind.get(name) {
        Some(Some(names)) => names.iter().map(String::as_str).collect(),
        _ => vec![name],
    }
}

/// Also returns the images by input attachment index.
pub(super) fn bind(
    pipeline: &Pipeline,
    plan: &mut Plan,
) -> Result<(Vec<Binding>, Vec<usize>), String> {
    let mut slots: BTreeMap<(u32, u32), (&str, Vec<Descriptor>)> = BTreeMap::new();
    let mut attachments = BTreeMap::new();
    for linked in &pipeline.shaders {
        for resource in linked
            .entry
            .resources
            .iter()
            .map(|index| &linked.reflection.resources[*index])
        {
            let Resource {
                name, set, binding, ..
            } = resource;
            let descriptors = descriptors(&pipeline.spec, resource, plan).map_err(|fault| {
                format!(
                    "the shader `{}` uses `{name}` (set {set}, binding {binding}): {}",
                    linked.name, fault.message
                )
            })?;
            if let (
                ResourceKind::InputAttachment(index),
                [Descriptor::InputAttachment(image), ..],
            ) = (&resource.kind, &descriptors[..])
            {
                attachments.insert(*index, *image);
            }
            let slot = slots
                .entry((*set, *binding))
                .or_insert_with(|| (name, descriptors.clone()));
            let shared = slot
                .1
                .iter()
                .zip(&descriptors)
                .map(|(a, b)| combine(*a, *b).or(combine(*b, *a)));
            let shared: Option<Vec<_>> = shared.collect();
            let clash = || {
                format!(
                    "`{}` and `{name}` are both at set {set}, binding {binding}",
                    slot.0
                )
            };
            slot.1 = shared
                .filter(|_| slot.1.len() == descriptors.len())
                .ok_or_else(clash)?;
        }
    }
    if !attachments.keys().copied().eq(0..attachments.len() as u32) {
        return Err(
            "the input attachments that the shaders use must have the indices 0, 1, 2… with no gap"
                .into(),
        );
    }
    let bindings = slots
        .into_iter()
        .map(|((set, binding), (_, descriptors))| Binding {
            set,
            binding,
            descriptors,
        });
    Ok((bindings.collect(), attachments.into_values().collect()))
}

/// An image and a sampler on one binding are a combined image sampler.
fn combine(first: Descriptor, second: Descriptor) -> Option<Descriptor> {
    match (first, second) {
        (Descriptor::SampledImage(image), Descriptor::Sampler(sampler)) => {
            Some(Descriptor::CombinedImageSampler { image, sampler })
        }
        (Descriptor::CombinedImageSampler { image, sampler }, part)
            if [
                Descriptor::SampledImage(image),
                Descriptor::Sampler(sampler),
            ]
            .contains(&part) =>
        {
            Some(first)
        }
        _ => (first == second).then_some(first),
    }
}

fn descriptors(
    pass: &Spec,
    resource: &Resource,
    plan: &mut Plan,
) -> Result<Vec<Descriptor>, Fault> {
    let counted = resource.name.strip_prefix(COUNTER_VARIABLE);
    let names = bound_to(pass, counted.unwrap_or(&resource.name));
    if names.is_empty()
        || resource
            .count
            .is_some_and(|count| count as usize != names.len())
    {
        let count = resource
            .count
            .map_or("some".into(), |count| count.to_string());
        return Err(fault(
            "bind",
            format!(
                "it needs {count} resources under `bind`, and has {}",
                names.len()
            ),
        ));
    }
    let descriptor = |name| match counted {
        Some(_) => buffers::counter(pass, name, plan)
            .map(|counter| Descriptor::StorageBuffer(counter.into())),
        None => descriptor(pass, &resource.kind, name),
    };
    names.into_iter().map(descriptor).collect()
}

fn descriptor(pass: &Spec, kind: &ResourceKind, name: &str) -> Result<Descriptor, Fault> {
    let buffer = || index_of(&pass.buffers, "buffer", name);
    let image = || index_of(&pass.images, "image", name);
    let needs = |key: &str| fault(name, format!("`{name}` needs a `{key}`"));
    let format = || {
        pass.buffers.0[buffer()?]
            .1
            .format
            .map(|format| format.0)
            .ok_or_else(|| needs("format"))
    };
    Ok(match kind {
        ResourceKind::UniformBuffer(_) => Descriptor::UniformBuffer(buffer()?.into()),
        ResourceKind::StorageBuffer(_) => Descriptor::StorageBuffer(buffer()?.into()),
        ResourceKind::UniformTexelBuffer => Descriptor::UniformTexelBuffer(buffer()?, format()?),
        ResourceKind::StorageTexelBuffer => Descriptor::StorageTexelBuffer(buffer()?, format()?),
        ResourceKind::SampledImage => Descriptor::SampledImage(image()?.into()),
        ResourceKind::StorageImage => Descriptor::StorageImage(image()?.into()),
        ResourceKind::InputAttachment(_) => Descriptor::InputAttachment(image()?),
        ResourceKind::Sampler => Descriptor::Sampler(index_of(&pass.samplers, "sampler", name)?),
        ResourceKind::CombinedImageSampler => {
            let sampler = pass.images.0[image()?]
                .1
                .sampler
                .as_ref()
                .ok_or_else(|| needs("sampler"))?;
            Descriptor::CombinedImageSampler {
                image: image()?.into(),
                sampler: index_of(&pass.samplers, "sampler", sampler)?,
            }
        }
        ResourceKind::AccelerationStructure => {
            Descriptor::AccelerationStructure(index_of(&pass.scenes, "scene", name)?)
        }
    })
}
