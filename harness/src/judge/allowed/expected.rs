//! One named and typed number that a right device reads back.

use super::Promise;
use crate::judge::compare::{Value, numeric};
use crate::judge::outputs::{HALF_TOLERANCE, is_near};
use crate::model::plan::{ReadResource, Readback};
use crate::spirv::reflect::{Layout, Number, Scalar};
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expected {
    /// The name of its [part](crate::model::values::Part), such as `seen`.
    pub name: String,
    /// From the part to the number, such as `[3].color[1]`.
    pub path: String,
    pub resource: ReadResource,
    /// In the resource's bytes.
    pub offset: usize,
    pub scalar: Scalar,
    pub bits: u64,
    pub promise: Promise,
    /// The absolute error that a right device may have.
    pub tolerance: f64,
}

/// A number that is not as expected.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Deviation {
    pub expected: Expected,
    pub actual: u64,
}

impl Expected {
    /// `None` if the readback has no such place.
    pub fn bits_in(&self, readback: &Readback) -> Option<u64> {
        let bytes = readback
            .bytes(self.resource)
            .get(self.offset..)?
            .get(..self.scalar.bytes())?;
        Some(
            bytes
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        )
    }

    pub fn number(&self) -> f64 {
        numeric(self.bits, self.scalar)
    }

    pub fn is_met_by(&self, bits: u64) -> bool {
        let (wanted, actual) = (self.number(), numeric(bits, self.scalar));
        let is_float = self.scalar.number == Number::Float;
        bits == self.bits
            || is_float && wanted.is_nan() && actual.is_nan()
            || (is_float || self.tolerance > 0.0) && (wanted - actual).abs() <= self.tolerance
    }

    /// Such as `seen[3].x`.
    pub fn place(&self) -> String {
        format!("{}{}", self.name, self.path)
    }

    /// Such as `0.5 ± 1e-3`.
    pub fn spelled(&self) -> String {
        let value = Value::from_bits(self.bits, self.scalar);
        match self.tolerance {
            0.0 => value.to_string(),
            tolerance if self.scalar.number == Number::Float => {
                format!("{value} ± {tolerance:.1e}")
            }
            tolerance => format!("{value} ± {tolerance}"),
        }
    }
}

impl Deviation {
    /// Puts the wrong number into `readback`.
    pub fn apply(&self, readback: &mut Readback) {
        let size = self.expected.scalar.bytes();
        let bytes = &mut readback.bytes_mut(self.expected.resource)[self.expected.offset..];
        bytes[..size].copy_from_slice(&self.actual.to_le_bytes()[..size]);
    }

    /// Whether the two are floats, and nearer than the loosest of Vulkan's bounds.
    pub fn may_be_precision(&self) -> bool {
        let (wanted, scalar) = (self.expected.number(), self.expected.scalar);
        scalar.number == Number::Float
            && is_near(wanted, numeric(self.actual, scalar), HALF_TOLERANCE)
    }

    pub fn actual_value(&self) -> Value {
        Value::from_bits(self.actual, self.expected.scalar)
    }

    /// Such as `expected 7, got 8 (uint32, 0x8)`.
    pub fn values(&self) -> String {
        let Deviation { expected, actual } = self;
        let (scalar, wanted) = (expected.scalar, expected.spelled());
        format!(
            "expected {wanted}, got {} ({scalar}, {actual:#x})",
            self.actual_value()
        )
    }
}

impl fmt::Display for Deviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.expected.place(), self.values())
    }
}

/// The path, the first byte and the type of the number that holds byte `at`. A byte of padding is a
/// number of its own.
pub(super) fn scalar_at(layout: &Layout, at: usize) -> (String, usize, Scalar) {
    let padding = Scalar {
        number: Number::Uint,
        bits: 8,
    };
    find(layout, at).unwrap_or_else(|| (format!(" at byte {at}"), at, padding))
}

fn find(layout: &Layout, at: usize) -> Option<(String, usize, Scalar)> {
    let within = |step: String, start: usize, inner: &Layout| {
        let (path, offset, scalar) = find(inner, at - start)?;
        Some((step + &path, start + offset, scalar))
    };
    let element = |inner: &Layout, count: Option<usize>, stride: usize| {
        let last = at
            .checked_div(stride)?
            .min(count.unwrap_or(usize::MAX).checked_sub(1)?);
        // The rows of a matrix that is stored by columns lie among one another.
        let first = if inner.size() > stride { 0 } else { last };
        (first..=last).find_map(|index| within(format!("[{index}]"), index * stride, inner))
    };
    match layout {
        &Layout::Scalar(scalar) => (at < scalar.bytes()).then(|| (String::new(), 0, scalar)),
        &Layout::Vector {
            scalar,
            count,
            stride,
        } => element(&Layout::Scalar(scalar), Some(count), stride),
        Layout::Array {
            element: inner,
            count,
            stride,
        } => element(inner, *count, *stride),
        Layout::Struct(members) => {
            let before = members.iter().filter(|it| it.offset <= at);
            let member = before.max_by_key(|it| it.offset)?;
            within(format!(".{}", member.name), member.offset, &member.layout)
        }
    }
}
