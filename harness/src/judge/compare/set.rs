//! Comparison in any order, for values whose order and repetition the specification leaves open.
//!
//! Unwritten elements are ignored. Each written one must be in the expected list, and each listed
//! one needs a written element of its own.

use super::matching::{self, Nearness};
use super::memory::{decode, load, walk};
use super::value::poison_bits;
use super::{Observed, POISON, Shape, Spread, Value, component, differences_shown, encode};
use crate::spirv::reflect::Scalar;
use std::collections::BTreeMap;

/// The distinct written elements by their numbers' bits, each with its first index and how often it
/// occurs.
type Members = BTreeMap<Vec<u64>, (usize, usize)>;

/// The offset, type and component of each number of an element.
fn fields(shape: &Shape) -> Vec<(usize, Scalar, usize)> {
    let mut fields = Vec::new();
    walk(
        &shape.element,
        0,
        &mut Vec::new(),
        &mut |path, scalar, offset| fields.push((offset, scalar, component(path))),
    );
    fields
}

fn members(shape: &Shape, bytes: &[u8]) -> Members {
    let fields = fields(shape);
    let unwritten: Vec<u64> = fields.iter().map(|field| poison_bits(field.1)).collect();
    let mut members = Members::new();
    for (index, element) in bytes.chunks(shape.stride.max(1)).enumerate() {
        let bits = fields
            .iter()
            .map(|(offset, scalar, _)| load(element, *offset, *scalar))
            .collect();
        members.entry(bits).or_insert((index, 0)).1 += 1;
    }
    members.remove(&unwritten);
    members
}

/// Each member as often as it occurs, up to `most` times.
fn repeated(members: &Members, most: usize) -> Vec<&[u64]> {
    let mut all = Vec::new();
    for (bits, (_, times)) in members {
        all.extend(std::iter::repeat_n(bits.as_slice(), most.min(*times)));
    }
    all
}

pub(super) fn to_value(observed: &Observed) -> Value {
    let element = |(index, _)| {
        decode(
            &observed.shape.element,
            observed.bytes,
            index * observed.shape.stride,
            &observed.addresses,
        )
    };
    Value::List(
        members(&observed.shape, observed.bytes)
            .into_values()
            .map(element)
            .collect(),
    )
}

pub(super) fn compare(observed: &Observed, expected: &Value) -> Result<Option<String>, String> {
    let Observed {
        name,
        rule,
        shape,
        bytes,
        addresses,
    } = observed;
    let Value::List(items) = expected else {
        return Err(": a set is written as a list".into());
    };
    if items.len() > shape.count() {
        return Err(format!(
            ": lists {} elements, and the resource holds {}",
            items.len(),
            shape.count()
        ));
    }
    let mut listed = vec![POISON; items.len() * shape.stride];
    for (index, (item, place)) in items
        .iter()
        .zip(listed.chunks_mut(shape.stride.max(1)))
        .enumerate()
    {
        encode(item, &shape.element, place, Spread::Allowed)
            .map_err(|error| format!("[{index}]{error}"))?;
    }
    let (wanted, got, fields) = (
        members(shape, &listed),
        members(shape, bytes),
        fields(shape),
    );
    let nearness = Nearness {
        tolerance: &rule.tolerance,
        fields: fields.iter().map(|field| (field.1, field.2)).collect(),
    };
    let (listed_elements, written) = (repeated(&wanted, items.len()), repeated(&got, items.len()));
    let mut missing = matching::unmatched(&nearness, &listed_elements, written);
    missing.dedup();
    let surplus = matching::far_from_all(&nearness, &repeated(&got, 1), repeated(&wanted, 1));
    let show = |bits: &[u64], bytes: &[u8], index: usize| {
        let value = decode(&shape.element, bytes, index * shape.stride, addresses);
        // The bits of an address are only its stand-in's.
        if value.spells_an_address() {
            return value.to_string();
        }
        let bits: Vec<_> = bits.iter().map(|bits| format!("{bits:#x}")).collect();
        format!("{value} ({})", bits.join(" "))
    };
    let mut lines = Vec::new();
    for &bits in missing.iter().take(differences_shown()) {
        lines.push(format!(
            "{name}: expected {} is missing",
            show(bits, &listed, wanted[bits].0)
        ));
    }
    for &bits in surplus.iter().take(differences_shown()) {
        let index = got[bits].0;
        lines.push(format!(
            "{name}{}: actual {} is not expected",
            shape.place(index),
            show(bits, bytes, index)
        ));
    }
    let summary = format!(
        "{} of {} missing, {} not expected (rule: {rule})",
        missing.len(),
        wanted.len(),
        surplus.len()
    );
    Ok((!lines.is_empty()).then(|| format!("{summary}\n{}", lines.join("\n"))))
}
