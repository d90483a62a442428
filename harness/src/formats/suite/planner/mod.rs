//! Turns a case and its modules into a [`Plan`], and a readback into the values that the case
//! compares.

mod addresses;
mod bindings;
mod buffers;
mod graphics;
mod images;
mod ray;
mod targets;

use super::spec::{ShaderSpec, Spec};
use super::validate::{Fault, fault};
use crate::execute::catalogue;
use crate::formats::interface::check_graphics_state;
use crate::judge::compare::{Observed, Spread, Value, address_places, encode};
use crate::judge::golden::Golden;
use crate::model::case::NotRun;
use crate::model::device::DeviceInfo;
use crate::model::outcome::SkipCause;
use crate::model::plan::{
    MAX_RESOURCE_BYTES, Module, Pass, Plan, Readback, Shader, Work, check_memory,
};
use crate::model::values::Addresses;
use crate::spirv::reflect::{EntryPoint, Layout, Reflection};
use crate::support::yaml::Map;
use std::rc::Rc;

impl From<Fault> for NotRun {
    fn from(fault: Fault) -> NotRun {
        NotRun::Fail(fault.message)
    }
}

/// A pass, with its shaders as their modules declare them.
struct Pipeline {
    spec: Spec,
    shaders: Vec<Linked>,
}

impl Pipeline {
    /// The block of push constants, and the module that declares it.
    fn push_constants(&self) -> Option<(&Layout, &Reflection)> {
        let mut shaders = self.shaders.iter();
        shaders.find_map(|it| Some((it.entry.push_constants.as_deref()?, &*it.reflection)))
    }
}

struct Linked {
    name: String,
    spec: ShaderSpec,
    module: usize,
    reflection: Rc<Reflection>,
    entry: EntryPoint,
}

impl Linked {
    fn new(
        name: &str,
        spec: ShaderSpec,
        module: usize,
        reflection: Rc<Reflection>,
    ) -> Result<Linked, String> {
        let stage = spec.stage()?;
        let Some(entry) = reflection.entry_point(stage, spec.entry()).cloned() else {
            return Err(format!(
                "the module of `{name}` has no {} entry point `{}`",
                stage.name(),
                spec.entry()
            ));
        };
        Ok(Linked {
            name: name.to_owned(),
            spec,
            module,
            reflection,
            entry,
        })
    }

    /// Gives arrays the lengths that they have under the constants of `shader`.
    fn specialise(&mut self, shader: &Shader, modules: &[Module]) -> Result<(), String> {
        if !shader.specialization.is_empty() {
            let words = &modules[self.module].words;
            let reflection = Reflection::specialised(words, &shader.specialization)?;
            *self = Linked::new(
                &self.name,
                self.spec.clone(),
                self.module,
                reflection.into(),
            )?;
        }
        Ok(())
    }
}

/// `indices` gives the index in `modules` of each shader of each pass, in order.
fn link(
    spec: &Spec,
    modules: &[Module],
    mut indices: impl Iterator<Item = usize>,
) -> Result<Vec<Pipeline>, String> {
    let mut reflections = Vec::new();
    for module in modules {
        reflections.push(Rc::new(Reflection::of(&module.words)?));
    }
    let mut pipelines = Vec::new();
    for pass in spec.each_pass() {
        let mut shaders = Vec::new();
        for (name, spec) in pass.each_shader() {
            let module = indices
                .next()
                .ok_or_else(|| format!("the shader `{name}` has no module"))?;
            shaders.push(Linked::new(
                name,
                spec,
                module,
                reflections[module].clone(),
            )?);
        }
        pipelines.push(Pipeline {
            spec: pass,
            shaders,
        });
    }
    Ok(pipelines)
}

/// `modules` has one for each shader of each pass, in order.
pub(super) fn plan(
    spec: &Spec,
    golden: Option<&Golden>,
    modules: Vec<Module>,
    device: &DeviceInfo,
) -> Result<Plan, NotRun> {
    let mut plan = Plan {
        robust_access: spec.robust_access == Some(true),
        ..Plan::default()
    };
    let mut indices = Vec::new();
    for module in modules {
        indices.push(
            plan.modules
                .iter()
                .position(|same| *same == module)
                .unwrap_or_else(|| {
                    plan.modules.push(module);
                    plan.modules.len() - 1
                }),
        );
    }
    let mut pipelines = link(spec, &plan.modules, indices.into_iter()).map_err(NotRun::Fail)?;
    let mut shaders = Vec::new();
    for linked in pipelines
        .iter_mut()
        .flat_map(|pipeline| &mut pipeline.shaders)
    {
        let shader = shader(linked, device)?;
        linked
            .specialise(&shader, &plan.modules)
            .map_err(NotRun::Fail)?;
        shaders.push(shader);
    }
    let mut shaders = shaders.into_iter();
    bindings::check_keys(&pipelines).map_err(NotRun::Fail)?;
    for pipeline in &pipelines {
        bindings::check_unnamed(pipeline).map_err(NotRun::Fail)?;
    }

    let types = buffers::types(spec, &pipelines)?;
    let sizes = types.iter().flatten().map(|typed| typed.shape.size());
    let sizes = sizes.chain([images::total_size(spec)?]);
    check_size(sizes.clone())?;
    check_memory(sizes.sum::<usize>() as u64).map_err(|why| NotRun::Skip(SkipCause::Tool, why))?;
    plan.buffers = buffers::create(spec, &types, golden, device)?;
    addresses::check_offsets(spec, &pipelines, golden, &plan.buffers).map_err(NotRun::Fail)?;
    plan.images = images::create(spec)?;
    plan.samplers = spec
        .samplers
        .iter()
        .map(|(_, sampler)| images::sampler(sampler))
        .collect();
    plan.acceleration_structures = spec
        .scenes
        .iter()
        .map(ray::scene)
        .collect::<Result<_, _>>()?;
    for pipeline in &pipelines {
        let mut work = work(&pipeline.spec, &mut plan)?;
        let (bindings, input_attachments) =
            bindings::bind(pipeline, &mut plan).map_err(NotRun::Fail)?;
        if let Work::Graphics(graphics) = &mut work {
            graphics.input_attachments = input_attachments;
        }
        let (push_constants, push_addresses) = push_constants(pipeline, device)?;
        plan.push_pass(Pass {
            shaders: shaders.by_ref().take(pipeline.shaders.len()).collect(),
            bindings,
            push_constants,
            push_addresses,
            work,
        });
    }
    check_graphics_state(&plan).map_err(NotRun::Fail)?;
    Ok(plan)
}

fn work(pass: &Spec, plan: &mut Plan) -> Result<Work, Fault> {
    Ok(match (&pass.dispatch, &pass.trace) {
        (Some(dispatch), _) => Work::Dispatch {
            base: dispatch.base.unwrap_or_default(),
            groups: dispatch.groups.unwrap_or([1; 3]),
        },
        (_, Some(trace)) => Work::TraceRays(ray::tracing(pass, trace)?),
        _ => Work::Graphics(Box::new(graphics::graphics(pass, &mut plan.buffers)?)),
    })
}

fn shader(linked: &Linked, device: &DeviceInfo) -> Result<Shader, NotRun> {
    let mut specialization = Vec::new();
    for (key, value) in linked.spec.specialization.iter() {
        let mut constants = linked.reflection.specialization_constants.iter();
        let constant =
            constants.find(|constant| constant.name == key || key.parse() == Ok(constant.id));
        let missing = || {
            NotRun::Fail(format!(
                "the shader `{}` has no specialisation constant `{key}`",
                linked.name
            ))
        };
        let constant = constant.ok_or_else(missing)?;
        let layout = Layout::Scalar(constant.scalar);
        let mut bytes = vec![0; layout.size()];
        encode(
            &with_limits(value, device)?,
            &layout,
            &mut bytes,
            Spread::Refused,
        )
        .map_err(|error| NotRun::Fail(format!("{key}{error}")))?;
        specialization.push((constant.id, bytes));
    }
    Ok(Shader {
        specialization,
        required_subgroup_size: linked.spec.subgroup_size,
        ..Shader::new(linked.module, linked.entry.stage, &linked.entry.name)
    })
}

/// The bytes, and the offsets of the addresses among them.
fn push_constants(
    pipeline: &Pipeline,
    device: &DeviceInfo,
) -> Result<(Vec<u8>, Vec<usize>), NotRun> {
    let Some((layout, _)) = pipeline.push_constants() else {
        return Ok(Default::default());
    };
    let missing = || {
        NotRun::Fail("a shader reads push constants, and the case has no `push_constants`".into())
    };
    let value = pipeline.spec.push_constants.as_ref().ok_or_else(missing)?;
    check_size([layout.size()].into_iter())?;
    let mut bytes = vec![0; layout.size().next_multiple_of(4)];
    let write = |value: &Value, bytes: &mut [u8]| {
        encode(value, layout, bytes, Spread::Refused)
            .map_err(|error| format!("push_constants{error}"))
    };
    let addresses = write_input(&pipeline.spec, value, device, &mut bytes, write)?;
    Ok((bytes, addresses))
}

/// Writes a value that may name limits and addresses. Returns the offsets of the addresses.
fn write_input(
    spec: &Spec,
    value: &Value,
    device: &DeviceInfo,
    bytes: &mut [u8],
    write: impl Fn(&Value, &mut [u8]) -> Result<(), String>,
) -> Result<Vec<usize>, NotRun> {
    let value = with_limits(value, device)?;
    if !value.spells_an_address() {
        write(&value, bytes).map_err(NotRun::Fail)?;
        return Ok(Vec::new());
    }
    let value = value
        .with_addresses(&addresses::buffer_names(spec))
        .map_err(NotRun::Fail)?;
    write(&value, bytes).map_err(NotRun::Fail)?;
    address_places(&value, bytes.len(), write).map_err(NotRun::Fail)
}

/// Replaces each `$name` by the device's limit of that name. A name that no device has comes back
/// as [`NotRun::Unreadable`], for the caller to find its line.
fn with_limits(value: &Value, device: &DeviceInfo) -> Result<Value, NotRun> {
    value.map_leaves(&|leaf| match leaf {
        _ if leaf.spells_an_address() => Ok(leaf.clone()),
        Value::Word(word) if word.starts_with('$') => match device.limits.get(&word[1..]) {
            Some(limit) => Ok(Value::Int((*limit).into())),
            None if catalogue().limits.contains_key(&word[1..]) => {
                Err(NotRun::device_lacks(&format!("the limit {}", &word[1..])))
            }
            None => Err(NotRun::Unreadable(word.clone())),
        },
        other => Ok(other.clone()),
    })
}

fn check_size(sizes: impl Iterator<Item = usize>) -> Result<(), Fault> {
    match sizes.fold(0, usize::saturating_add) as u64 {
        ..=MAX_RESOURCE_BYTES => Ok(()),
        _ => Err(fault(
            "size",
            "the case's buffers and images are larger than the limit of 2 GiB",
        )),
    }
}

fn index_of<T>(resources: &Map<T>, kind: &str, name: &str) -> Result<usize, Fault> {
    resources
        .position(name)
        .ok_or_else(|| fault(name, format!("the case has no {kind} named `{name}`")))
}

/// Checks all that does not depend on the modules.
pub(super) fn check_resources(spec: &Spec) -> Result<(), Fault> {
    let counts = spec
        .buffers
        .0
        .iter()
        .map(|(_, buffer)| buffer.count.unwrap_or(0) as usize);
    let section = if check_size(counts.clone()).is_ok() {
        "images"
    } else {
        "buffers"
    };
    check_size(counts.chain([images::total_size(spec)?]))
        .map_err(|too_large| fault(section, too_large.message))?;
    for (name, buffer) in spec.buffers.iter() {
        buffers::check(name, buffer)?;
        addresses::check(spec, name, buffer.data.as_ref().or(buffer.fill.as_ref()))?;
    }
    images::create(spec)?;
    spec.scenes
        .iter()
        .try_for_each(|scene| ray::scene(scene).map(drop))?;
    if let Some(name) = spec
        .buffers
        .keys()
        .find(|name| spec.images.get(name).is_some())
    {
        return Err(fault(
            name,
            format!("`{name}` names both a buffer and an image"),
        ));
    }
    let exists = |name: &str| {
        let buffer = name.strip_suffix(buffers::COUNTER).unwrap_or(name);
        spec.buffers.get(buffer).is_some() || images::part(spec, name).is_some()
    };
    match spec.expect.keys().find(|name| !exists(name)) {
        Some(name) => Err(fault(
            name,
            format!("`expect` names `{name}`, which is not a buffer or an image of the case"),
        )),
        None => Ok(()),
    }
}

pub(super) fn check_work(pass: &Spec) -> Result<(), Fault> {
    addresses::check(pass, "push_constants", pass.push_constants.as_ref())?;
    work(pass, &mut Plan::default()).map(drop)
}

/// What the case's `expect` names, in its order.
pub(super) fn observe<'a>(
    spec: &'a Spec,
    plan: &Plan,
    readback: &'a Readback,
) -> Result<Vec<Observed<'a>>, String> {
    let shaders = || plan.passes.iter().flat_map(|pass| &pass.shaders);
    let mut pipelines = link(spec, &plan.modules, shaders().map(|shader| shader.module))?;
    let linked = pipelines
        .iter_mut()
        .flat_map(|pipeline| &mut pipeline.shaders);
    for (linked, shader) in linked.zip(shaders()) {
        linked.specialise(shader, &plan.modules)?;
    }
    let types = buffers::types(spec, &pipelines).map_err(|fault| fault.message)?;
    let observe = |(name, rule): (&'a str, _)| {
        let found = match images::part(spec, name) {
            Some(part) => part.observe(readback),
            None => buffers::observe(name, &types, plan, readback),
        };
        let (shape, bytes) = found.ok_or_else(|| format!("`{name}` was not read back"))?;
        let bytes = bytes
            .get(..shape.size())
            .ok_or_else(|| format!("only a part of `{name}` was read back"))?;
        let buffer = spec.buffers.position(name);
        Ok(Observed {
            name,
            rule,
            shape,
            bytes,
            addresses: buffer.map_or_else(Addresses::default, |it| Addresses::in_buffer(plan, it)),
        })
    };
    spec.expect.iter().map(observe).collect()
}
