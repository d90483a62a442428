//! Gives each resource that a pass's shaders use the case's resource of the same name, or the one
//! that `bind` names for it.

use super::{Fault, Pipeline, buffers, fault, index_of};
use crate::formats::suite::spec::{Bound, Spec, slot};
use crate::model::plan::{Binding, Descriptor, Plan};
use crate::spirv::reflect::{Resource, ResourceKind};
use std::collections::{BTreeMap, BTreeSet};

/// Before a buffer's name, names its counter in a module.
const COUNTER_VARIABLE: &str = "counter.var.";

/// Slang splits a buffer that has a counter into `NAME.elements` and `NAME.counter`.
const SLANG_ELEMENTS: &str = ".elements";

/// The name that a resource has in the source, and whether it is that buffer's counter.
fn source_name<'a>(pass: &Spec, resource: &'a Resource) -> (&'a str, bool) {
    let name = resource.name.as_str();
    if let Some(counted) = name.strip_prefix(COUNTER_VARIABLE) {
        return (counted, true);
    }
    if pass.bind.get(name).is_some() || pass.buffers.get(name).is_some() {
        return (name, false);
    }
    match name.strip_suffix(buffers::COUNTER) {
        Some(counted) => (counted, true),
        None => (name.strip_suffix(SLANG_ELEMENTS).unwrap_or(name), false),
    }
}

/// The names of the case's resources that a shader's resource gets. Its set and binding come
/// before its name.
pub(super) fn bound_to(pass: &Spec, resource: &Resource) -> Vec<String> {
    if let Some((_, bound)) = by_slot(pass, (resource.set, resource.binding)).next() {
        return bound.names().to_vec();
    }
    let (name, is_counter) = source_name(pass, resource);
    let suffix = if is_counter { buffers::COUNTER } else { "" };
    match pass.bind.get(name) {
        Some(Some(bound)) => bound
            .names()
            .iter()
            .map(|it| format!("{it}{suffix}"))
            .collect(),
        _ => vec![format!("{name}{suffix}")],
    }
}

/// The entries of `bind` for this set and binding.
fn by_slot(pass: &Spec, wanted: (u32, u32)) -> impl Iterator<Item = (&str, &Bound)> {
    let entries = pass.bind.iter();
    let entries = entries.filter(move |(key, _)| slot(key) == Some(wanted));
    entries.filter_map(|(key, bound)| Some((key, bound.as_ref()?)))
}

/// Checks that each key of `bind` decides what a resource gets, in one of the passes that have the
/// key.
pub(super) fn check_keys(pipelines: &[Pipeline]) -> Result<(), String> {
    for pipeline in pipelines {
        for (key, bound) in pipeline.spec.bind.iter() {
            // Version 1 had only names with lists, and ignored those that matched nothing.
            let is_exempt = match bound {
                Some(Bound::List(_)) => {
                    slot(key).is_none() && pipeline.spec.version.unwrap_or(1) == 1
                }
                Some(Bound::One(_)) => false,
                None => true,
            };
            if !is_exempt {
                check_key(key, pipeline, pipelines)?;
            }
        }
    }
    Ok(())
}

/// `key` is one of `owner`'s.
fn check_key(key: &str, owner: &Pipeline, pipelines: &[Pipeline]) -> Result<(), String> {
    let mut rival = None;
    for Pipeline { spec, shaders } in pipelines {
        if spec.bind.get(key).is_none() {
            continue;
        }
        for resource in shaders.iter().flat_map(|it| &it.reflection.resources) {
            let place = (resource.set, resource.binding);
            let matches = match slot(key) {
                Some(slot) => slot == place,
                None => source_name(spec, resource).0 == key,
            };
            match by_slot(spec, place).next() {
                _ if !matches => {}
                Some((first, _)) if first != key => rival = Some(first),
                _ => return Ok(()),
            }
        }
    }
    Err(match rival {
        Some(rival) => format!("`bind` has the keys `{rival}` and `{key}` for one resource"),
        None => format!(
            "`bind` has the key `{key}`, and the shaders have no such resource. They have: {}",
            declared(owner)
        ),
    })
}

/// Checks that `bind` has a key for each used resource that has no name.
pub(super) fn check_unnamed(pipeline: &Pipeline) -> Result<(), String> {
    for linked in &pipeline.shaders {
        for &index in &linked.entry.resources {
            let resource @ Resource { set, binding, .. } = &linked.reflection.resources[index];
            if bound_to(&pipeline.spec, resource) == [""] {
                return Err(format!(
                    "the shader `{}` uses a resource that has no name: give it one with \
                     `bind: {{ \"{set}:{binding}\": NAME }}`",
                    linked.name
                ));
            }
        }
    }
    Ok(())
}

fn declared(pipeline: &Pipeline) -> String {
    let resources = pipeline
        .shaders
        .iter()
        .flat_map(|it| &it.reflection.resources);
    let described = resources.map(|it| format!("{}:{} {}", it.set, it.binding, it.name));
    let all: BTreeSet<_> = described.map(|text| text.trim_end().to_owned()).collect();
    if all.is_empty() {
        return "none".into();
    }
    Vec::from_iter(all).join(", ")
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
    let names = bound_to(pass, resource);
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
    let mut descriptors = Vec::new();
    for name in &names {
        let counted = name.strip_suffix(buffers::COUNTER);
        descriptors.push(match (counted, &resource.kind) {
            (Some(counted), ResourceKind::StorageBuffer(_)) if pass.buffers.get(name).is_none() => {
                Descriptor::StorageBuffer(buffers::counter(pass, counted, plan)?.into())
            }
            _ => descriptor(pass, &resource.kind, name)?,
        });
    }
    Ok(descriptors)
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
        ResourceKind::Sampler => {
            // Where an image and a sampler share a binding, `bind` can name only the image.
            let of_image = pass.images.get(name).and_then(|it| it.sampler.as_deref());
            let own = pass.samplers.get(name).map(|_| name);
            Descriptor::Sampler(index_of(
                &pass.samplers,
                "sampler",
                own.or(of_image).unwrap_or(name),
            )?)
        }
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
