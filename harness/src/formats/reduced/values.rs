//! The values that a reduced case expects, as it stores and judges them.

use crate::judge::allowed::{Deviation, Expected, Promise};
use crate::judge::compare::{Value, numeric};
use crate::judge::outputs::{differences, outputs};
use crate::model::case::{Mismatch, WrongNumbers};
use crate::model::plan::{Plan, Readback};
use crate::model::values::Part;
use crate::spirv::reflect::{Number, Scalar};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredValue {
    /// The buffer or the image.
    name: String,
    /// From there to the number, for a person.
    path: String,
    /// In bytes.
    offset: usize,
    /// Such as `uint32` or `float16`.
    #[serde(rename = "type")]
    scalar: String,
    #[schemars(with = "serde_json::Value")]
    value: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tolerance: Option<f64>,
}

impl From<&Expected> for StoredValue {
    fn from(expected: &Expected) -> StoredValue {
        StoredValue {
            name: expected.name.clone(),
            path: expected.path.clone(),
            offset: expected.offset,
            scalar: expected.scalar.to_string(),
            value: Value::from_bits(expected.bits, expected.scalar),
            tolerance: (expected.tolerance > 0.0).then_some(expected.tolerance),
        }
    }
}

impl StoredValue {
    /// The error says why the value is not one of its type.
    pub fn typed(&self) -> Result<(Scalar, u64), String> {
        let numbers = [Number::Uint, Number::Sint, Number::Float].into_iter();
        let mut all =
            numbers.flat_map(|number| [8, 16, 32, 64].map(|bits| Scalar { number, bits }));
        let is_it = |it: &Scalar| {
            it.to_string() == self.scalar && (it.number, it.bits) != (Number::Float, 8)
        };
        let scalar = all
            .find(is_it)
            .ok_or_else(|| format!("`{}` is not a type, such as uint32", self.scalar))?;
        Ok((scalar, self.value.to_bits(scalar)?))
    }

    pub fn judge(&self, parts: &[Part], readback: &Readback) -> Option<Mismatch> {
        let subject = format!("{}{}", self.name, self.path);
        let Some(deviation) = self.read(parts, readback) else {
            return Some(Mismatch::new(
                &subject,
                format!("no number at byte {} is read back", self.offset),
            ));
        };
        let Deviation { expected, actual } = &deviation;
        let mut numbers = WrongNumbers::default();
        numbers.push_scalar(
            0,
            expected.number(),
            numeric(*actual, expected.scalar),
            expected.scalar,
        );
        (!expected.is_met_by(*actual)).then(|| Mismatch {
            numbers,
            ..Mismatch::new(&subject, deviation.values())
        })
    }

    fn read(&self, parts: &[Part], readback: &Readback) -> Option<Deviation> {
        let (scalar, bits) = self.typed().ok()?;
        let expected = Expected {
            name: self.name.clone(),
            path: self.path.clone(),
            resource: parts.iter().find(|it| it.name == self.name)?.resource,
            offset: self.offset,
            scalar,
            bits,
            promise: if self.tolerance.is_some() {
                Promise::Bounded
            } else {
                Promise::Exact
            },
            tolerance: self.tolerance.unwrap_or(0.0),
        };
        Some(Deviation {
            actual: expected.bits_in(readback)?,
            expected,
        })
    }
}

/// Version 1's values: words by resource, and then by offset in bytes.
pub(super) type Words = BTreeMap<String, BTreeMap<usize, u32>>;

/// Unless `is_exact`, floats may differ as unspecified precision could explain.
pub(super) fn judge_words(
    words: &Words,
    is_exact: bool,
    plan: &Plan,
    readback: &Readback,
) -> Vec<Mismatch> {
    let actual = outputs(plan, readback);
    let mut expected = actual.clone();
    for (name, words) in words {
        for (&offset, word) in words {
            let rest = expected
                .get_mut(name)
                .and_then(|bytes| bytes.get_mut(offset..));
            let Some(rest) = rest.filter(|rest| !rest.is_empty()) else {
                return vec![Mismatch::new(
                    name,
                    format!("no word at byte {offset} is read back"),
                )];
            };
            rest.iter_mut()
                .zip(word.to_le_bytes())
                .for_each(|(byte, wanted)| *byte = wanted);
        }
    }
    let describe = |word: u32| format!("{word} ({word:#010x})");
    let mut mismatches = Vec::new();
    for word in differences(plan, &expected, &actual) {
        if is_exact || !word.may_be_precision {
            let (wanted, found) = (describe(word.expected), describe(word.actual));
            mismatches.push(Mismatch::new(
                &word.name,
                format!("at byte {}: expected {wanted}, got {found}", word.offset),
            ));
        }
    }
    mismatches
}
