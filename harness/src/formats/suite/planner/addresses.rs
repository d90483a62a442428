//! Buffers that shaders reach by a device address, and the places that hold one.

use super::{Fault, Pipeline, fault};
use crate::formats::suite::spec::{BufferSpec, Spec};
use crate::judge::compare::{ALL, Spread, Value, address_places, encode};
use crate::judge::golden::Golden;
use crate::model::plan::Buffer;
use crate::model::values::Shape;
use crate::spirv::reflect::{Layout, Pointee, Reflection};
use crate::support::yaml::Map;

pub(super) fn buffer_names(spec: &Spec) -> Vec<String> {
    spec.buffers.keys().map(str::to_owned).collect()
}

/// Checks that each address in `value` is that of one of the case's buffers.
pub(super) fn check(spec: &Spec, key: &str, value: Option<&Value>) -> Result<(), Fault> {
    match value {
        Some(value) if value.spells_an_address() => value
            .with_addresses(&buffer_names(spec))
            .map(drop)
            .map_err(|message| fault(key, message)),
        _ => Ok(()),
    }
}

/// Checks that no address in the case or its golden lies past the end of its buffer.
pub(super) fn check_offsets(
    spec: &Spec,
    pipelines: &[Pipeline],
    golden: Option<&Golden>,
    buffers: &[Buffer],
) -> Result<(), String> {
    let mut values = Vec::new();
    for (_, buffer) in spec.buffers.iter() {
        values.extend(buffer.data.as_ref().or(buffer.fill.as_ref()));
    }
    values.extend(pipelines.iter().flat_map(|it| &it.spec.push_constants));
    values.extend(
        spec.expect
            .keys()
            .flat_map(|name| golden?.results.get(name)),
    );
    values
        .into_iter()
        .try_for_each(|value| value.check_address_offsets(buffers))
}

/// Calls `visit` for each address that `value` spells, with the name of its buffer and the type of
/// the pointer that holds it. `pointer` is that type for `layout`'s own numbers.
pub(super) fn each_address<'a>(
    value: &'a Value,
    layout: &Layout,
    pointer: Option<u32>,
    visit: &mut impl FnMut(&'a str, Option<u32>),
) {
    match (value, layout) {
        (Value::Map(fields), Layout::Struct(members)) => {
            for member in members {
                if let Some(field) = fields.get(&member.name) {
                    each_address(field, &member.layout, member.pointer, visit);
                }
            }
        }
        (Value::List(items), Layout::Array { element, .. }) => {
            for item in items {
                each_address(item, element, pointer, visit);
            }
        }
        (Value::Map(_), Layout::Array { element, .. }) => {
            if let Some(item) = value.only(ALL) {
                each_address(item, element, pointer, visit);
            }
        }
        _ => {
            if let Some(name) = value.addressed_buffer() {
                visit(name, pointer);
            }
        }
    }
}

/// The type of a buffer that `pointer` points to. Where the module does not show which pointer an
/// address becomes, it is the only one of the module's pointees that the buffer's values fit.
pub(super) fn pointee<'a>(
    buffer: &BufferSpec,
    reflection: &'a Reflection,
    pointer: Option<u32>,
) -> Option<&'a Pointee> {
    if let Some(pointer) = pointer {
        return reflection.pointees.get(&pointer);
    }
    let mut fitting = reflection.pointees.values().filter(|it| fits(buffer, it));
    let first = fitting.next()?;
    fitting.all(|other| other == first).then_some(first)
}

/// Whether the first of the buffer's values has the pointee's fields and lists.
fn fits(buffer: &BufferSpec, pointee: &Pointee) -> bool {
    let element = match pointee.layout.structured_element() {
        Some((element, _)) => element,
        None => &pointee.layout,
    };
    match (&buffer.data, &buffer.fill) {
        (Some(Value::List(items)), _) => items.first().is_some_and(|it| has_form(it, element)),
        (Some(value), _) => has_form(value.only(ALL).unwrap_or(value), element),
        (_, Some(value @ (Value::List(_) | Value::Map(_)))) => has_form(value, element),
        _ => true,
    }
}

fn has_form(value: &Value, layout: &Layout) -> bool {
    match (value, layout) {
        (Value::Map(fields), Layout::Struct(members)) => {
            fields.0.len() == members.len()
                && members.iter().all(|it| fields.get(&it.name).is_some())
        }
        (Value::List(_), Layout::Array { .. } | Layout::Vector { .. }) => true,
        (Value::Map(_), _) => value.only(ALL).is_some(),
        (Value::List(_), _) => false,
        (_, Layout::Scalar(_)) => true,
        _ => value.spells_an_address() && layout.can_hold_an_address(),
    }
}

/// The offsets in a buffer at which the shaders may leave an address: its pointers, and wherever
/// the golden's value has one. `buffers` are the names of the case's buffers.
pub(super) fn places_in_result(
    shape: &Shape,
    pointer: Option<u32>,
    golden: Option<&Value>,
    is_set: bool,
    buffers: &[String],
) -> Vec<usize> {
    let in_each_element = |element: &Value| {
        address_places(element, shape.size(), |value, bytes| {
            shape.fill(value, bytes)
        })
    };
    let mut found = Vec::new();
    found.extend(pointers_of(&shape.element, pointer).map(|it| in_each_element(&it)));
    let golden = golden.filter(|value| value.spells_an_address());
    match golden.and_then(|value| value.with_addresses(buffers).ok()) {
        Some(Value::List(items)) if is_set => found.extend(items.iter().map(in_each_element)),
        Some(value) => found.push(address_places(&value, shape.size(), |value, bytes| {
            encode(value, &shape.layout(), bytes, Spread::Allowed)
        })),
        None => {}
    }
    // A golden that does not fit is reported when the case is judged.
    found.into_iter().flatten().flatten().collect()
}

/// A value of `layout` with an address in each pointer, if it has any.
fn pointers_of(layout: &Layout, pointer: Option<u32>) -> Option<Value> {
    match layout {
        Layout::Array { element, .. } => Some(Value::single(ALL, pointers_of(element, pointer)?)),
        Layout::Struct(members) => {
            let (mut fields, mut has_any) = (Vec::new(), false);
            for member in members {
                let value = pointers_of(&member.layout, member.pointer);
                has_any |= value.is_some();
                fields.push((member.name.clone(), value.unwrap_or(Value::Int(0))));
            }
            has_any.then_some(Value::Map(Map(fields)))
        }
        _ => (pointer.is_some() && layout.can_hold_an_address()).then_some(Value::Address(0)),
    }
}
