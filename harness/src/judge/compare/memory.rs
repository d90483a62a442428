//! [`Value`]s to bytes and back, by a [`Layout`]. A golden holds values, so it does not depend on a
//! compiler's padding.

use super::{Value, address};
use crate::model::values::Addresses;
use crate::spirv::reflect::{Layout, Scalar};
use crate::support::yaml::Map;

/// `{ all: X }` repeats `X` for each item of a list.
pub(crate) const ALL: &str = "all";

/// Files of version 1 wrote an array or a matrix of a module from Slang as `{ data: X }`, since
/// that is how the module declares it.
const SLANG_WRAPPED: &str = "data";

const PAST_THE_END: &str = ": lies past the end of the resource";

/// Whether one number may stand for a whole list or struct of that number.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spread {
    Allowed,
    Refused,
}

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Index(usize),
    Component(usize),
    Member(&'a str),
}

impl std::fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Step::Component(index @ 0..4) => write!(f, ".{}", &"xyzw"[index..=index]),
            Step::Index(index) | Step::Component(index) => write!(f, "[{index}]"),
            Step::Member(name) => write!(f, ".{name}"),
        }
    }
}

/// Calls `visit` with the path, type and offset of each number, in order.
pub(super) fn walk<'a>(
    layout: &'a Layout,
    offset: usize,
    path: &mut Vec<Step<'a>>,
    visit: &mut impl FnMut(&[Step<'a>], Scalar, usize),
) {
    match layout {
        Layout::Scalar(scalar) => visit(path, *scalar, offset),
        Layout::Vector {
            scalar,
            count,
            stride,
        } => {
            for index in 0..*count {
                path.push(Step::Component(index));
                visit(path, *scalar, offset + index * stride);
                path.pop();
            }
        }
        Layout::Array {
            element,
            count,
            stride,
        } => {
            for index in 0..count.unwrap_or(0) {
                path.push(Step::Index(index));
                walk(element, offset + index * stride, path, visit);
                path.pop();
            }
        }
        Layout::Struct(members) => {
            for member in members {
                path.push(Step::Member(&member.name));
                walk(&member.layout, offset + member.offset, path, visit);
                path.pop();
            }
        }
    }
}

/// Bytes past the end read as zero: members overlap only in an invalid module.
pub(super) fn load(bytes: &[u8], offset: usize, scalar: Scalar) -> u64 {
    let bytes = bytes
        .get(offset..offset + scalar.bytes())
        .unwrap_or_default();
    bytes
        .iter()
        .rev()
        .fold(0, |bits, byte| bits << 8 | u64::from(*byte))
}

/// An error starts with the path to the value that does not fit, such as `[2].size: `.
pub(crate) fn encode(
    value: &Value,
    layout: &Layout,
    bytes: &mut [u8],
    spread: Spread,
) -> Result<(), String> {
    if let Value::Address(address) = value
        && layout.can_hold_an_address()
    {
        let place = bytes.first_chunk_mut().ok_or(PAST_THE_END)?;
        *place = address.to_le_bytes();
        return Ok(());
    }
    if let (
        Some(inner),
        Layout::Array {
            element, stride, ..
        },
    ) = (value.only(SLANG_WRAPPED), layout)
    {
        // The wrapper of a column-major matrix lists its columns.
        let columns = layout.transposed().filter(|_| element.size() > *stride);
        return encode(inner, columns.as_ref().unwrap_or(layout), bytes, spread);
    }
    let spreads = spread == Spread::Allowed && !matches!(value, Value::List(_) | Value::Map(_));
    let mut part = |step: Step, value: &Value, layout: &Layout, offset: usize| {
        let rest = bytes.get_mut(offset..).unwrap_or_default();
        encode(value, layout, rest, spread).map_err(|error| format!("{step}{error}"))
    };
    let mut list = |element: &Layout, count: usize, stride: usize| {
        let repeated = value.only(ALL).or(spreads.then_some(value));
        (0..count).try_for_each(|index| match (repeated, value) {
            (Some(item), _) => part(Step::Index(index), item, element, index * stride),
            (_, Value::List(items)) if items.len() == count => {
                part(Step::Index(index), &items[index], element, index * stride)
            }
            (_, Value::List(items)) => {
                Err(format!(": has {} items where {count} belong", items.len()))
            }
            _ => Err(format!(": {} is not a list of {count}", value.abridged())),
        })
    };
    match layout {
        Layout::Scalar(scalar) => {
            let bits = value
                .to_bits(*scalar)
                .map_err(|error| format!(": {error}"))?;
            let place = bytes.get_mut(..scalar.bytes()).ok_or(PAST_THE_END)?;
            place.copy_from_slice(&bits.to_le_bytes()[..scalar.bytes()]);
            Ok(())
        }
        Layout::Vector {
            scalar,
            count,
            stride,
        } => list(&Layout::Scalar(*scalar), *count, *stride),
        Layout::Array {
            element,
            count,
            stride,
        } => list(element, count.unwrap_or(0), *stride),
        Layout::Struct(members) => members.iter().try_for_each(|member| {
            let given = match value {
                Value::Map(map) if map.0.len() == members.len() => map.get(&member.name),
                _ => spreads.then_some(value),
            };
            let given = given.ok_or_else(|| {
                let names: Vec<_> = members.iter().map(|member| member.name.as_str()).collect();
                format!(
                    ": {} does not have exactly the fields {}",
                    value.abridged(),
                    names.join(", ")
                )
            })?;
            part(
                Step::Member(&member.name),
                given,
                &member.layout,
                member.offset,
            )
        }),
    }
}

pub(super) fn decode(layout: &Layout, bytes: &[u8], offset: usize, addresses: &Addresses) -> Value {
    if layout.can_hold_an_address()
        && let Some(address) = address::spelling(addresses, bytes, offset)
    {
        return Value::Word(address);
    }
    let is_poison = |value: &Value| *value == Value::poison();
    let list = |element: &Layout, count: usize, stride: usize| {
        let items: Vec<_> = (0..count)
            .map(|index| decode(element, bytes, offset + index * stride, addresses))
            .collect();
        match items.first() {
            Some(_) if items.iter().all(is_poison) => Value::poison(),
            // Compared as text, in which -0.0 is not 0.0.
            Some(first)
                if count > 4
                    && items
                        .iter()
                        .all(|item| item == first && item.to_string() == first.to_string()) =>
            {
                Value::single(ALL, first.clone())
            }
            _ => Value::List(items),
        }
    };
    match layout {
        Layout::Scalar(scalar) => Value::from_bits(load(bytes, offset, *scalar), *scalar),
        Layout::Vector {
            scalar,
            count,
            stride,
        } => list(&Layout::Scalar(*scalar), *count, *stride),
        Layout::Array {
            element,
            count,
            stride,
        } => list(element, count.unwrap_or(0), *stride),
        Layout::Struct(members) => {
            let fields = members.iter().map(|one| {
                (
                    one.name.clone(),
                    decode(&one.layout, bytes, offset + one.offset, addresses),
                )
            });
            let fields = Map(fields.collect());
            if fields.iter().all(|field| is_poison(field.1)) {
                Value::poison()
            } else {
                Value::Map(fields)
            }
        }
    }
}
