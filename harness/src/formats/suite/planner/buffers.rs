//! Buffers, whose element types come from the modules.

use super::{Fault, Pipeline, bindings, fault, with_limits};
use crate::formats::suite::spec::{BufferSpec, Spec};
use crate::judge::compare::{POISON, Spread, Value, encode};
use crate::model::case::NotRun;
use crate::model::device::DeviceInfo;
use crate::model::plan::{Buffer, Plan, Readback};
use crate::model::values::{Extent, Shape};
use crate::spirv::reflect::{Layout, Number, ResourceKind, Scalar};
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

/// For each of the case's buffers. One that no module declares has none.
pub(super) fn shapes(spec: &Spec, pipelines: &[Pipeline]) -> Result<Vec<Option<Shape>>, Fault> {
    let shape = |(name, buffer): (&str, &BufferSpec)| {
        let listed = match &buffer.data {
            Some(Value::List(items)) => Some(items.len()),
            _ => None,
        };
        let count = buffer.count.map(|count| count as usize).or(listed);
        let elements = |element: Arc<Layout>, stride| match count {
            Some(count) => Ok(Some(Shape {
                element,
                stride,
                extent: Extent::Elements(count),
            })),
            None => Err(fault(
                name,
                format!("the buffer `{name}` is an array: give its `count`, or a list as `data`"),
            )),
        };
        match (buffer.format, declared_block(name, pipelines)) {
            (Some(format), _) => elements(Arc::new(format.0.layout()), format.0.bytes()),
            (None, Some(block)) => match block.structured_element() {
                Some((element, stride)) => elements(element.clone(), stride),
                None => Ok(Some(Shape::block(
                    block,
                    buffer.count.unwrap_or(0) as usize,
                ))),
            },
            (None, None) if spec.expect.get(name).is_some() => Err(fault(
                name,
                format!("no module declares the buffer `{name}`, so it is never written"),
            )),
            (None, None) => Ok(None),
        }
    };
    spec.buffers.iter().map(shape).collect()
}

fn declared_block<'a>(name: &str, pipelines: &[Pipeline<'a>]) -> Option<&'a Layout> {
    pipelines.iter().find_map(|pipeline| {
        let resources = pipeline
            .shaders
            .iter()
            .flat_map(|linked| &linked.reflection.resources);
        let mut bound = resources
            .filter(|resource| bindings::bound_to(&pipeline.spec, &resource.name).contains(&name));
        bound.find_map(|resource| match &resource.kind {
            ResourceKind::UniformBuffer(block) | ResourceKind::StorageBuffer(block) => {
                Some(&**block)
            }
            _ => None,
        })
    })
}

pub(super) fn create(
    spec: &Spec,
    shapes: &[Option<Shape>],
    device: &DeviceInfo,
) -> Result<Vec<Buffer>, NotRun> {
    let create = |((name, buffer), shape): ((&str, &BufferSpec), &Option<Shape>)| {
        let mut data = vec![
            POISON;
            shape
                .as_ref()
                .map_or(0, Shape::size)
                .max(4)
                .next_multiple_of(4)
        ];
        let written = match (shape, &buffer.data, &buffer.fill) {
            (Some(shape), Some(value), _) => encode(
                &with_limits(value, device)?,
                &shape.layout(),
                &mut data,
                Spread::Refused,
            ),
            (Some(shape), _, Some(value)) => shape.fill(&with_limits(value, device)?, &mut data),
            _ => Ok(()),
        };
        written.map_err(|error| {
            NotRun::Fail(format!(
                "the data does not fit the module's buffer: {name}{error}"
            ))
        })?;
        Ok(Buffer {
            name: name.to_owned(),
            data,
            read_back: spec.expect.get(name).is_some(),
            addresses: Vec::new(),
        })
    };
    spec.buffers.iter().zip(shapes).map(create).collect()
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
    shapes: &[Option<Shape>],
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
    Some((
        shapes.get(index).cloned().unwrap_or(Some(counter))?,
        readback.buffers.get(index)?,
    ))
}
