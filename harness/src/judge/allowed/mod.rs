//! What the specification allows one plan to read back, from its runs on the reference under each
//! choice. No golden has a part in it, so it serves for a shader that was edited or generated.
//!
//! ```text
//!                 nominal run   other runs   promise
//! id * 2          6             6            Exact
//! sin(id)         0.1411        0.1416       Bounded, within 0.0005
//! lane < size     1             1            Steady
//! lane            3             28           none
//! ```

mod expected;
#[cfg(test)]
mod tests;

pub(crate) use expected::{Deviation, Expected};

use crate::model::plan::{Buffer, Certainty, Doubted, Format, Plan, ReadResource, Readback};
use crate::model::values::Part;
use crate::spirv::Index;
use crate::spirv::reflect::{Number, Scalar};
use rspirv::spirv::Op;
use std::collections::BTreeMap;

/// A radius is an estimate, so a number is out of reach only beyond this many.
pub(crate) const RADII_IN_REACH: f64 = 2.0;

/// How firmly a value is fixed, the firmest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Promise {
    /// Every conformant device gives these bits.
    Exact,
    /// Within an error that the reference estimates.
    Bounded,
    /// It rests on a device's choice, and was the same under every choice that was tried.
    Steady,
}

/// How far another device may be from one byte of the nominal run.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Latitude {
    None,
    Radius(f32),
    Steady,
    Any,
}

impl Latitude {
    fn of(doubt: &Doubted) -> Latitude {
        match doubt.certainty {
            Certainty::Bounded => Latitude::Radius(doubt.radius),
            Certainty::Open if doubt.is_tried => Latitude::Steady,
            Certainty::Open | Certainty::Poison => Latitude::Any,
        }
    }

    fn wider(self, other: Latitude) -> Latitude {
        if other > self { other } else { self }
    }
}

pub(crate) struct Allowed {
    pub nominal: Readback,
    parts: Vec<Part>,
    /// For each byte of the resources that are not exact throughout.
    latitudes: BTreeMap<ReadResource, Vec<Latitude>>,
    /// The images whose texels' channels share a word, so that no radius applies to the word.
    packed: Vec<ReadResource>,
    /// Whether a word may hold a float's zero, whose sign is not promised.
    has_floats: bool,
}

impl Allowed {
    /// `others` are the runs of `plan` under the other choices.
    pub fn of<'a>(
        plan: &Plan,
        nominal: &Readback,
        others: impl Iterator<Item = &'a Readback>,
    ) -> Allowed {
        let declares_floats = |index: Index| index.globals().any(|it| it.is(Op::TypeFloat));
        let is_packed = |format| {
            matches!(
                format,
                Format::Packed { .. } | Format::D24Unorm | Format::D24UnormS8Uint
            )
        };
        let images = (0..plan.images.len()).filter(|&it| is_packed(plan.images[it].format));
        let mut allowed = Allowed {
            nominal: nominal.clone(),
            parts: Part::all_of(plan),
            latitudes: BTreeMap::new(),
            packed: images.map(ReadResource::Image).collect(),
            has_floats: plan
                .modules
                .iter()
                .flat_map(|it| Index::of(&it.words))
                .any(declares_floats),
        };
        let mut changed = Vec::new();
        allowed.add_doubts(nominal);
        for other in others {
            allowed.add_doubts(other);
            for part in &allowed.parts {
                changed.extend(
                    allowed
                        .differing_bytes(part, other)
                        .map(|at| (part.resource, part.start + at)),
                );
            }
        }
        for (resource, at) in changed {
            if !matches!(allowed.latitude(resource, at), Latitude::Radius(_)) {
                allowed.widen(resource, at, Latitude::Any);
            }
        }
        allowed.free_device_addresses(plan);
        allowed
    }

    fn add_doubts(&mut self, run: &Readback) {
        for doubt in &run.remarks.doubts {
            for at in doubt.bytes.iter().cloned().flatten() {
                self.widen(doubt.resource, at, Latitude::of(doubt));
            }
        }
    }

    /// A driver's addresses are its own, except in the places where the plan translates them back.
    fn free_device_addresses(&mut self, plan: &Plan) {
        for (index, buffer) in plan
            .buffers
            .iter()
            .enumerate()
            .filter(|_| plan.has_addresses())
        {
            let resource = ReadResource::Buffer(index);
            for at in (0..self.nominal.bytes(resource).len()).step_by(4) {
                let target = Buffer::addressed(self.nominal.bytes(resource), at);
                if target.is_some_and(|(it, _)| it < plan.buffers.len())
                    && !buffer.addresses.contains(&at)
                {
                    (at..at + 8).for_each(|byte| self.widen(resource, byte, Latitude::Any));
                }
            }
        }
    }

    fn widen(&mut self, resource: ReadResource, at: usize, latitude: Latitude) {
        let size = self.nominal.bytes(resource).len();
        let all = self
            .latitudes
            .entry(resource)
            .or_insert_with(|| vec![Latitude::None; size]);
        if let Some(own) = all.get_mut(at) {
            *own = own.wider(latitude);
        }
    }

    fn latitude(&self, resource: ReadResource, at: usize) -> Latitude {
        let own = self.latitudes.get(&resource).and_then(|all| all.get(at));
        own.copied().unwrap_or(Latitude::None)
    }

    /// The offsets in `part` at which `other` is not as the nominal run.
    fn differing_bytes<'a>(
        &'a self,
        part: &Part,
        other: &'a Readback,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let both = part.bytes(&self.nominal).zip(part.bytes(other));
        let (own, others) = both
            .filter(|(own, others)| own != others)
            .unwrap_or_default();
        (0..own.len()).filter(move |&at| own[at] != others[at])
    }

    /// The promised values in which `other` differs from the nominal run at all, with its bits.
    fn differences<'a>(&'a self, other: &'a Readback) -> impl Iterator<Item = Deviation> {
        self.parts.iter().flat_map(move |part| {
            let (layout, mut end) = (part.shape.layout(), 0);
            self.differing_bytes(part, other).filter_map(move |at| {
                if at < end {
                    return None;
                }
                let (path, start, scalar) = expected::scalar_at(&layout, at);
                end = start + scalar.bytes();
                let expected = self.expected(part, path, part.start + start, scalar)?;
                let actual = expected.bits_in(other)?;
                Some(Deviation { expected, actual })
            })
        })
    }

    /// `None` where nothing is promised.
    fn expected(
        &self,
        part: &Part,
        path: String,
        offset: usize,
        scalar: Scalar,
    ) -> Option<Expected> {
        let bytes = (offset..offset + scalar.bytes()).map(|at| self.latitude(part.resource, at));
        let is_image = !matches!(part.resource, ReadResource::Buffer(_));
        let (promise, tolerance) = match bytes.fold(Latitude::None, Latitude::wider) {
            Latitude::None => (Promise::Exact, 0.0),
            Latitude::Steady => (Promise::Steady, 0.0),
            Latitude::Radius(radius) if scalar.number == Number::Float => {
                (Promise::Bounded, RADII_IN_REACH * f64::from(radius))
            }
            Latitude::Radius(radius) if is_image && !self.packed.contains(&part.resource) => {
                let codes = 2f64.powi(scalar.bits.into()) - 1.0;
                (
                    Promise::Bounded,
                    (RADII_IN_REACH * f64::from(radius) * codes).ceil(),
                )
            }
            Latitude::Radius(_) | Latitude::Any => return None,
        };
        let mut expected = Expected {
            name: part.name.clone(),
            path,
            resource: part.resource,
            offset,
            scalar,
            bits: 0,
            promise,
            tolerance,
        };
        expected.bits = expected.bits_in(&self.nominal)?;
        Some(expected).filter(|it| it.tolerance.is_finite())
    }

    /// The values of `actual`, a readback of the same plan, that break their promise.
    pub fn deviations<'a>(&'a self, actual: &'a Readback) -> impl Iterator<Item = Deviation> {
        self.differences(actual)
            .filter(|Deviation { expected, actual }| {
                let sign = 1 << (expected.scalar.bits - 1);
                let may_be_zeros = self.has_floats
                    && expected.scalar.bits >= 16
                    && (expected.bits | actual) == sign;
                !expected.is_met_by(*actual) && !may_be_zeros
            })
    }

    /// The promised values that are not as in `initial`, the resources before the plan ran.
    pub fn written<'a>(&'a self, initial: &'a Readback) -> impl Iterator<Item = Expected> {
        self.differences(initial).map(|it| it.expected)
    }

    /// The promised value that holds the byte at `offset`.
    pub fn value_at(&self, resource: ReadResource, offset: usize) -> Option<Expected> {
        let part = self
            .parts
            .iter()
            .rfind(|it| it.resource == resource && it.start <= offset)?;
        let (path, start, scalar) = expected::scalar_at(&part.shape.layout(), offset - part.start);
        self.expected(part, path, part.start + start, scalar)
    }

    /// The nominal run, with the bytes of `actual` wherever the choice is wholly the device's.
    pub fn with_open_bytes_of(&self, actual: &Readback) -> Readback {
        let mut mixed = self.nominal.clone();
        for (&resource, latitudes) in &self.latitudes {
            let bytes = mixed
                .bytes_mut(resource)
                .iter_mut()
                .zip(actual.bytes(resource));
            for ((own, &other), latitude) in bytes.zip(latitudes) {
                if *latitude == Latitude::Any {
                    *own = other;
                }
            }
        }
        mixed
    }

    /// Gives the values these names and types, for a module that has lost its own.
    pub fn typed_as(mut self, parts: &[Part]) -> Allowed {
        self.parts = parts.to_vec();
        self
    }
}
