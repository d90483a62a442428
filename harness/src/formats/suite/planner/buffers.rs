//! Buffers, whose element types come from the modules.

use super::{Fault, Pipeline, addresses, bindings, fault, write_input};
use crate::formats::suite::spec::{BufferSpec, Spec};
use crate::judge::compare::{POISON, Spread, Value, encode};
use crate::judge::golden::Golden;
use crate::model::case::NotRun;
use crate::model::device::DeviceInfo;
use crate::model::plan::{Buffer, Plan, Readback};
use crate::model::values::{Extent, Shape};
use crate::spirv::reflect::{Layout, Number, Pointee, Reflection, ResourceKind, Scalar};
use std::collections::VecDeque;
use std::sync::Arc;

/// After a buffer's name, names its counter.
pub(super) const COUNTER: &str = ".counter";

pub(super) fn check(name: &str, buffer: &BufferSpec) -> Result<(), Fault> {
    let problem = match (&buffer.data, buffer.count) {
        (Some(_), _) if buffer.fill.is_some() => "has both `data` and `fill`",
        (_, Some(0)) => "has a `count` of zero",
        (Some(Value::List(items)), _) if items.is_empty() => "has empty `data`",
        _ => return Ok(()),
    };
    Err(fault(name, format!("the buffer `{name}` {problem}")))
}

/// A buffer's shape, and where that came from.
#[derive(Clone)]
pub(super) struct BufferType<'a> {
    pub shape: Shape,
    /// The type of pointer that the elements are, if they are addresses.
    pointer: Option<u32>,
    /// The module that declares it. A buffer with a `format` has none.
    reflection: Option<&'a Reflection>,
}

/// For each of the case's buffers. One that no module declares or points to has none.
pub(super) fn types<'a>(
    spec: &Spec,
    pipelines: &'a [Pipeline],
) -> Result<Vec<Option<BufferType<'a>>>, Fault> {
    let mut types = Vec::new();
    for (name, buffer) in spec.buffers.iter() {
        types.push(match (buffer.format, declared_block(name, pipelines)) {
            (Some(format), _) => Some(BufferType {
                shape: elements(name, buffer, Arc::new(format.0.layout()), format.0.bytes())?,
                pointer: None,
                reflection: None,
            }),
            (None, Some((block, reflection))) => Some(of_block(name, buffer, block, reflection)?),
            (None, None) => None,
        });
    }
    follow_addresses(spec, pipelines, &mut types)?;
    for (name, typed) in spec.buffers.keys().zip(&types) {
        if typed.is_none() && spec.expect.get(name).is_some() {
            let message = format!("no module declares the buffer `{name}`, so it is never written");
            return Err(fault(name, message));
        }
    }
    Ok(types)
}

fn elements(
    name: &str,
    buffer: &BufferSpec,
    element: Arc<Layout>,
    stride: usize,
) -> Result<Shape, Fault> {
    match (buffer.count, &buffer.data) {
        (Some(count), _) => Ok(Shape::elements(element, stride, count as usize)),
        (None, Some(Value::List(items))) => Ok(Shape::elements(element, stride, items.len())),
        _ => Err(fault(
            name,
            format!("the buffer `{name}` is an array: give its `count`, or a list as `data`"),
        )),
    }
}

fn of_block<'a>(
    name: &str,
    buffer: &BufferSpec,
    block: &Layout,
    reflection: &'a Reflection,
) -> Result<BufferType<'a>, Fault> {
    let (shape, pointer) = match (block.structured_element(), block) {
        (Some((element, stride)), Layout::Struct(members)) => (
            elements(name, buffer, element.clone(), stride)?,
            members[0].pointer,
        ),
        _ => (
            Shape::block(block, buffer.count.unwrap_or(0) as usize),
            None,
        ),
    };
    Ok(BufferType {
        shape,
        pointer,
        reflection: Some(reflection),
    })
}

/// With a `count` or a list, the buffer is an array of pointees, unless the pointee has an array of
/// its own that takes the count.
fn of_pointee<'a>(
    name: &str,
    buffer: &BufferSpec,
    pointee: &Pointee,
    reflection: &'a Reflection,
) -> Result<BufferType<'a>, Fault> {
    let is_array = buffer.count.is_some() || matches!(buffer.data, Some(Value::List(_)));
    let typed = if is_array && !pointee.layout.ends_in_a_runtime_array() {
        BufferType {
            shape: elements(name, buffer, pointee.layout.clone(), pointee.stride)?,
            pointer: None,
            reflection: Some(reflection),
        }
    } else {
        of_block(name, buffer, &pointee.layout, reflection)?
    };
    Ok(BufferType {
        pointer: typed.pointer.or(pointee.pointer),
        ..typed
    })
}

fn declared_block<'a>(
    name: &str,
    pipelines: &'a [Pipeline],
) -> Option<(&'a Layout, &'a Reflection)> {
    for pipeline in pipelines {
        for linked in &pipeline.shaders {
            for resource in &linked.reflection.resources {
                if let ResourceKind::UniformBuffer(block) | ResourceKind::StorageBuffer(block) =
                    &resource.kind
                    && bindings::bound_to(&pipeline.spec, resource)
                        .iter()
                        .any(|it| it == name)
                {
                    return Some((block, &linked.reflection));
                }
            }
        }
    }
    None
}

/// Gives a type to each buffer that is only reached by its address, which the push constants or
/// another buffer hold.
fn follow_addresses<'a>(
    spec: &Spec,
    pipelines: &'a [Pipeline],
    types: &mut [Option<BufferType<'a>>],
) -> Result<(), Fault> {
    // Each is a buffer's name, the type of a pointer to it, and the module of that type.
    type Reference<'a> = (String, Option<u32>, Option<&'a Reflection>);
    let in_buffer = |buffer: &BufferSpec, typed: &BufferType<'a>| {
        let mut found: Vec<Reference> = Vec::new();
        let (value, layout) = match (&buffer.data, &buffer.fill) {
            (Some(data), _) => (data, typed.shape.layout()),
            (_, Some(fill)) => (fill, typed.shape.element.clone()),
            _ => return found,
        };
        addresses::each_address(value, &layout, typed.pointer, &mut |name, pointer| {
            found.push((name.to_owned(), pointer, typed.reflection));
        });
        found
    };
    let mut pending = VecDeque::<Reference>::new();
    for pipeline in pipelines {
        if let (Some(value), Some((layout, reflection))) =
            (&pipeline.spec.push_constants, pipeline.push_constants())
        {
            addresses::each_address(value, layout, None, &mut |name, pointer| {
                pending.push_back((name.to_owned(), pointer, Some(reflection)));
            });
        }
    }
    for ((_, buffer), typed) in spec.buffers.iter().zip(&*types) {
        pending.extend(typed.iter().flat_map(|typed| in_buffer(buffer, typed)));
    }
    let mut untyped = Vec::new();
    while let Some((name, pointer, reflection)) = pending.pop_front() {
        let index = super::index_of(&spec.buffers, "buffer", &name)?;
        if types[index].is_some() {
            continue;
        }
        let buffer = &spec.buffers.0[index].1;
        let pointee = reflection.and_then(|it| addresses::pointee(buffer, it, pointer));
        match pointee.zip(reflection) {
            Some((pointee, reflection)) => {
                let typed = of_pointee(&name, buffer, pointee, reflection)?;
                super::check_size([typed.shape.size()].into_iter())?;
                pending.extend(in_buffer(buffer, &typed));
                types[index] = Some(typed);
            }
            None => untyped.push((name, index)),
        }
    }
    match untyped
        .into_iter()
        .find(|(_, index)| types[*index].is_none())
    {
        Some((name, _)) => Err(fault(
            &name,
            format!(
                "no module shows what the address of `{name}` points to: give the buffer a `format`"
            ),
        )),
        None => Ok(()),
    }
}

pub(super) fn create(
    spec: &Spec,
    types: &[Option<BufferType>],
    golden: Option<&Golden>,
    device: &DeviceInfo,
) -> Result<Vec<Buffer>, NotRun> {
    let names = addresses::buffer_names(spec);
    let mut buffers = Vec::new();
    for ((name, buffer), typed) in spec.buffers.iter().zip(types) {
        let size = typed.as_ref().map_or(0, |typed| typed.shape.size());
        let mut data = vec![POISON; size.max(4).next_multiple_of(4)];
        let (rule, mut places) = (spec.expect.get(name), Vec::new());
        if let Some(BufferType { shape, pointer, .. }) = typed {
            let write = |value: &Value, bytes: &mut [u8]| {
                let written = match buffer.data {
                    Some(_) => encode(value, &shape.layout(), bytes, Spread::Refused),
                    None => shape.fill(value, bytes),
                };
                written.map_err(|why| {
                    format!("the data does not fit the module's buffer: {name}{why}")
                })
            };
            if let Some(value) = buffer.data.as_ref().or(buffer.fill.as_ref()) {
                places = write_input(spec, value, device, &mut data, write)?;
            }
            if let Some(rule) = rule {
                let result = golden.and_then(|golden| golden.results.get(name));
                places.extend(addresses::places_in_result(
                    shape,
                    *pointer,
                    result,
                    rule.as_set,
                    &names,
                ));
            }
        }
        places.sort_unstable();
        places.dedup();
        buffers.push(Buffer {
            name: name.to_owned(),
            data,
            read_back: rule.is_some(),
            addresses: places,
        });
    }
    Ok(buffers)
}

/// The index of the counter of the buffer `name`, which is added to the plan on first use.
pub(super) fn counter(spec: &Spec, name: &str, plan: &mut Plan) -> Result<usize, Fault> {
    let first_value = spec.buffers.0[super::index_of(&spec.buffers, "buffer", name)?]
        .1
        .counter
        .unwrap_or(0);
    let name = format!("{name}{COUNTER}");
    Ok(plan
        .buffers
        .iter()
        .position(|buffer| buffer.name == name)
        .unwrap_or_else(|| {
            let read_back = spec.expect.get(&name).is_some();
            plan.buffers.push(Buffer {
                name,
                data: first_value.to_le_bytes().into(),
                read_back,
                addresses: Vec::new(),
            });
            plan.buffers.len() - 1
        }))
}

pub(super) fn observe<'a>(
    name: &str,
    types: &[Option<BufferType>],
    plan: &Plan,
    readback: &'a Readback,
) -> Option<(Shape, &'a [u8])> {
    let index = plan.buffers.iter().position(|buffer| buffer.name == name)?;
    let count = Layout::Scalar(Scalar {
        number: Number::Sint,
        bits: 32,
    });
    let counter = Shape {
        element: Arc::new(count),
        stride: 4,
        extent: Extent::Block,
    };
    let shape = match types.get(index) {
        Some(typed) => typed.as_ref()?.shape.clone(),
        None => counter,
    };
    Some((shape, readback.buffers.get(index)?))
}
