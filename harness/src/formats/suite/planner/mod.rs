//! Turns a case and its modules into a [`Plan`], and a readback into the values that the case compares.

mod bindings;
mod buffers;
mod graphics;
mod images;
mod ray;
mod targets;

use super::spec::{ShaderSpec, Spec};
use super::validate::{Fault, fault};
use crate::judge::compare::{Observed, Spread, Value, encode};
use crate::model::case::NotRun;
use crate::model::device::DeviceInfo;
use crate::model::outcome::SkipCause;
use crate::model::plan::{MAX_RESOURCE_BYTES, Module, Pass, Plan, Readback, Shader, Work};
use crate::model::values::Addresses;
use crate::spirv::reflect::{EntryPoint, Layout, Reflection};
use crate::support::yaml::Map;

impl From<Fault> for NotRun {
    fn from(fault: Fault) -> NotRun {
        NotRun::Fail(fault.message)
    }
}

/// A pass, with its shaders as their modules declare them.
struct Pipeline<'a> {
    spec: Spec,
    shaders: Vec<Linked<'a>>,
}

struct Linked<'a> {
    name: String,
    spec: ShaderSpec,
    module: usize,
    reflection: &'a Reflection,
    entry: &'a EntryPoint,
}

/// `modules` gives the index in `reflections` of each shader of each pass, in order.
fn link<'a>(
    spec: &Spec,
    reflections: &'a [Reflection],
    mut modules: impl Iterator<Item = usize>,
) -> Result<Vec<Pipeline<'a>>, String> {
    let mut pipelines = Vec::new();
    for pass in spec.each_pass() {
        let mut shaders = Vec::new();
        for (name, spec) in pass.each_shader() {
            let module = modules
                .next()
                .ok_or_else(|| format!("the shader `{name}` has no module"))?;
            let (reflection, stage) = (&reflections[module], spec.stage()?);
            let missing = || {
                format!(
                    "the module of `{name}` has no {} entry point `{}`",
                    stage.name(),
                    spec.entry()
                )
            };
            let entry = reflection
                .entry_point(stage, spec.entry())
                .ok_or_else(missing)?;
            shaders.push(Linked {
                name: name.to_owned(),
                spec,
                module,
                reflection,
                entry,
            });
        }
        pipelines.push(Pipeline {
            spec: pass,
            shaders,
        });
    }
    Ok(pipelines)
}

fn reflect(modules: &[Module]) -> Result<Vec<Reflection>, String> {
    modules
        .iter()
        .map(|module| Reflection::of(&module.words))
        .collect()
}

/// `modules` has one for each shader of each pass, in order.
pub(super) fn plan(spec: &Spec, modules: Vec<Module>, device: &DeviceInfo) -> Result<Plan, NotRun> {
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
    let reflections = reflect(&plan.modules).map_err(NotRun::Fail)?;
    let pipelines = link(spec, &reflections, indices.into_iter()).map_err(NotRun::Fail)?;

    let shapes = buffers::shapes(spec, &pipelines)?;
    check_size(
        shapes
            .iter()
            .flatten()
            .map(|shape| shape.size())
            .chain([images::total_size(spec)?]),
    )?;
    plan.buffers = buffers::create(spec, &shapes, device)?;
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
        let shaders = pipeline
            .shaders
            .iter()
            .map(|linked| shader(linked, device))
            .collect::<Result<_, _>>()?;
        plan.push_pass(Pass {
            push_addresses: Vec::new(),
            shaders,
            bindings,
            push_constants: push_constants(pipeline, device)?,
            work,
        });
    }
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
        specialization.push((
            constant.id,
            to_bytes(key, value, &Layout::Scalar(constant.scalar), device)?,
        ));
    }
    Ok(Shader {
        specialization,
        required_subgroup_size: linked.spec.subgroup_size,
        ..Shader::new(linked.module, linked.entry.stage, &linked.entry.name)
    })
}

fn push_constants(pipeline: &Pipeline, device: &DeviceInfo) -> Result<Vec<u8>, NotRun> {
    let layout = pipeline
        .shaders
        .iter()
        .find_map(|linked| linked.entry.push_constants.as_ref());
    let Some(layout) = layout else {
        return Ok(Vec::new());
    };
    let missing = || {
        NotRun::Fail("a shader reads push constants, and the case has no `push_constants`".into())
    };
    let value = pipeline.spec.push_constants.as_ref().ok_or_else(missing)?;
    let mut bytes = to_bytes("push_constants", value, layout, device)?;
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    Ok(bytes)
}

fn to_bytes(
    name: &str,
    value: &Value,
    layout: &Layout,
    device: &DeviceInfo,
) -> Result<Vec<u8>, NotRun> {
    check_size([layout.size()].into_iter())?;
    let mut bytes = vec![0; layout.size()];
    encode(
        &with_limits(value, device)?,
        layout,
        &mut bytes,
        Spread::Refused,
    )
    .map_err(|error| NotRun::Fail(format!("{name}{error}")))?;
    Ok(bytes)
}

/// Replaces each `$name` by the device's limit of that name.
fn with_limits(value: &Value, device: &DeviceInfo) -> Result<Value, NotRun> {
    value.map_leaves(&|leaf| match leaf {
        Value::Word(word) if word.starts_with('$') => match device.limits.get(&word[1..]) {
            Some(limit) => Ok(Value::Int((*limit).into())),
            None => Err(NotRun::Skip(
                SkipCause::Case,
                format!("the device reports no limit named `{}`", &word[1..]),
            )),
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
    spec.buffers
        .iter()
        .try_for_each(|(name, buffer)| buffers::check(name, buffer))?;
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
    work(pass, &mut Plan::default()).map(drop)
}

/// What the case's `expect` names, in its order.
pub(super) fn observe<'a>(
    spec: &'a Spec,
    plan: &Plan,
    readback: &'a Readback,
) -> Result<Vec<Observed<'a>>, String> {
    let reflections = reflect(&plan.modules)?;
    let modules = plan
        .passes
        .iter()
        .flat_map(|pass| &pass.shaders)
        .map(|shader| shader.module);
    let shapes = buffers::shapes(spec, &link(spec, &reflections, modules)?)
        .map_err(|fault| fault.message)?;
    let observe = |(name, rule): (&'a str, _)| {
        let found = match images::part(spec, name) {
            Some(part) => part.observe(readback),
            None => buffers::observe(name, &shapes, plan, readback),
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
