//! The `EXPECT` lines of a script. Amber checks whole elements, of one type for each buffer.

use super::{WORDS, Writer, number};
use crate::judge::allowed::{Allowed, Expected};
use crate::model::case::Case;
use crate::model::device::DeviceInfo;
use crate::model::plan::{Format, Plan, ReadResource, Readback};
use crate::spirv::reflect::{Number, Scalar};
use std::collections::BTreeSet;

/// The most elements of one resource that a script checks.
const MOST_CHECKED: usize = 256;
const NEGATIVE_ZERO: u64 = 1 << 31;

#[derive(Default)]
pub(in super::super) struct Expectations {
    pub values: Vec<Expected>,
    pub strangers: Vec<Stranger>,
    /// What is promised of the other numbers in an element with one of the `values`.
    pub allowed: Option<Allowed>,
}

/// A word that is nowhere in a right buffer, in whatever order its elements come.
pub(in super::super) struct Stranger {
    buffer: usize,
    word: u32,
}

/// For each buffer that the case compares as a set, a word of the `actual` one that the `right` one
/// lacks.
pub(in super::super) fn strangers_in_sets(
    case: &dyn Case,
    plan: &Plan,
    [right, actual]: [&Readback; 2],
    device: &DeviceInfo,
) -> Vec<Stranger> {
    let sets: Vec<_> = case
        .values(plan, right, device)
        .into_iter()
        .filter(|it| it.is_set)
        .collect();
    let words = |bytes: &[u8]| {
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|word| u32::from_le_bytes(*word))
            .collect::<BTreeSet<_>>()
    };
    let buffers = (0..plan.buffers.len())
        .filter(|&it| sets.iter().any(|set| set.name == plan.buffers[it].name));
    let stranger = |buffer: usize| {
        let word = *words(&actual.buffers[buffer])
            .difference(&words(&right.buffers[buffer]))
            .next()?;
        Some(Stranger { buffer, word })
    };
    buffers.filter_map(stranger).collect()
}

impl Expectations {
    /// Whether all that is checked of a buffer is floats, and finite.
    pub(super) fn are_floats(&self, buffer: usize) -> bool {
        let mut own = self
            .values
            .iter()
            .filter(|it| it.resource == ReadResource::Buffer(buffer))
            .peekable();
        let is_float = |it: &Expected| {
            it.scalar
                == Scalar {
                    number: Number::Float,
                    bits: 32,
                }
                && it.number().is_finite()
        };
        own.peek().is_some()
            && own.all(is_float)
            && self.strangers.iter().all(|it| it.buffer != buffer)
    }
}

impl Writer<'_> {
    pub(super) fn expect_lines(&self) -> String {
        let mut lines = String::new();
        for values in self
            .expectations
            .values
            .chunk_by(|a, b| a.resource == b.resource)
        {
            let Some((name, format)) = self.resources.get(&values[0].resource) else {
                continue;
            };
            let size = format.bytes();
            let elements = values.chunk_by(|a, b| a.offset / size == b.offset / size);
            for first in elements.map(|it| &it[0]).take(MOST_CHECKED) {
                for start in
                    (first.offset / size * size..first.offset + first.scalar.bytes()).step_by(size)
                {
                    for check in self
                        .checks(first.resource, start, *format)
                        .unwrap_or_default()
                    {
                        lines += &format!(
                            "EXPECT {name} IDX {start} {check} # {} is {}\n",
                            one_word(&first.place()),
                            first.spelled()
                        );
                    }
                }
            }
        }
        for &Stranger { buffer, word } in &self.expectations.strangers {
            if let Some((name, WORDS)) = self.resources.get(&ReadResource::Buffer(buffer)) {
                let count = (self.plan.buffers[buffer].data.len() / 4).min(MOST_CHECKED);
                lines += &format!(
                    "# The order is free, and this word is nowhere.\nEXPECT {name} IDX 0 NE{}\n",
                    format!(" {word}").repeat(count)
                );
            }
        }
        lines
    }

    /// The comparisons of the element at `start`. `None` where a part of it is not promised.
    fn checks(&self, resource: ReadResource, start: usize, format: Format) -> Option<Vec<String>> {
        let allowed = self.expectations.allowed.as_ref()?;
        let bytes = allowed
            .nominal
            .bytes(resource)
            .get(start..start + format.bytes())?;
        let parts: Vec<_> = (start..start + bytes.len())
            .map(|at| allowed.value_at(resource, at))
            .collect::<Option<_>>()?;
        let tolerance = parts.iter().map(|it| it.tolerance).fold(0.0, f64::max);
        let (own, first) = (format.numbers().0, &parts[0]);
        let wanted = super::values(bytes, format).ok()?;
        if parts.iter().all(|it| it.scalar == own) && tolerance > 0.0 {
            return Some(vec![format!("TOLERANCE {} EQ {wanted}", number(tolerance))]);
        }
        if tolerance == 0.0 {
            // The sign of a zero is not promised, and as an integer it would count.
            let is_signed_zero = own.number != Number::Float
                && first.bits == NEGATIVE_ZERO
                && first.scalar.number == Number::Float;
            return (!is_signed_zero).then(|| vec![format!("EQ {wanted}")]);
        }
        // The bits of floats of one sign are in the order of their sizes.
        let [least, most] =
            [-1.0, 1.0].map(|side| first.number() + side * tolerance.copysign(first.number()));
        let is_range = format == WORDS
            && first.scalar
                == Scalar {
                    number: Number::Float,
                    bits: 32,
                }
            && least * most > 0.0;
        is_range.then(|| {
            vec![
                format!("GE {}", (least as f32).to_bits()),
                format!("LE {}", (most as f32).to_bits()),
            ]
        })
    }
}

fn one_word(text: &str) -> String {
    text.replace(
        |c: char| !c.is_ascii_graphic() && c != ' ' || c == '\\',
        "_",
    )
}
