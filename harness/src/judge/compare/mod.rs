//! Compares one buffer or image with its expected values, and says for a person where they differ.

mod address;
mod detail;
mod matching;
mod memory;
mod pictures;
mod rule;
mod set;
#[cfg(test)]
mod tests;
mod value;

pub(crate) use address::address_places;
pub(crate) use detail::{differences_shown, in_full};
pub(crate) use memory::{ALL, Spread, encode};
pub(crate) use pictures::pictures_of_colors;
pub(crate) use rule::Rule;
pub(crate) use value::{POISON, Value, numeric, quoted};

use crate::model::case::{Mismatch, WrongNumbers};
use crate::model::values::{Addresses, Extent, Shape};
use crate::spirv::reflect::{Layout, Scalar};
use memory::{Step, load, walk};

impl Shape {
    /// Gives every element in `bytes` this value.
    pub fn fill(&self, value: &Value, bytes: &mut [u8]) -> Result<(), String> {
        let mut element = vec![POISON; self.stride.max(1)];
        encode(value, &self.element, &mut element, Spread::Allowed)?;
        bytes
            .chunks_exact_mut(element.len())
            .for_each(|place| place.copy_from_slice(&element));
        Ok(())
    }

    fn place(&self, index: usize) -> String {
        match self.extent {
            Extent::Block => String::new(),
            Extent::Elements(_) => format!("[{index}]"),
            Extent::Pixels {
                layers,
                height,
                width,
                samples,
            } => {
                let pixel = index / samples;
                let mut place = format!(" pixel ({}, {})", pixel % width, pixel / width % height);
                place.extend((layers > 1).then(|| format!(" layer {}", pixel / width / height)));
                place.extend((samples > 1).then(|| format!(" sample {}", index % samples)));
                place
            }
        }
    }
}

/// A buffer, or one aspect and level of an image, as it was read back, with its rule.
#[derive(Clone, Debug)]
pub(crate) struct Observed<'a> {
    pub name: &'a str,
    pub rule: &'a Rule,
    pub shape: Shape,
    pub bytes: &'a [u8],
    pub addresses: Addresses,
}

impl Observed<'_> {
    pub fn is_unwritten(&self) -> bool {
        self.bytes.iter().all(|byte| *byte == POISON)
    }

    /// What a golden would hold.
    pub fn to_value(&self) -> Value {
        if self.rule.as_set {
            set::to_value(self)
        } else {
            memory::decode(&self.shape.layout(), self.bytes, 0, &self.addresses)
        }
    }

    /// The picture itself, if it is one layer of 8-bit RGBA that is compared pixel by pixel.
    pub fn to_picture(&self) -> Option<image::RgbaImage> {
        let Extent::Pixels {
            layers: 1,
            height,
            width,
            samples: 1,
        } = self.shape.extent
        else {
            return None;
        };
        let Layout::Vector {
            scalar: Scalar { bits: 8, .. },
            count: 4,
            ..
        } = *self.shape.element
        else {
            return None;
        };
        image::RgbaImage::from_raw(width as u32, height as u32, self.bytes.to_vec())
            .filter(|_| !self.rule.as_set)
    }

    /// `Err` says why `expected` cannot be a value of this resource.
    pub fn compare(&self, expected: &Value) -> Result<Option<Mismatch>, String> {
        if expected.spells_an_address() {
            let expected = expected.with_addresses(&self.addresses.buffers);
            return self.compare(&expected.map_err(|error| format!(": {error}"))?);
        }
        if self.rule.as_set {
            return Ok(set::compare(self, expected)?.map(|message| self.mismatch(message)));
        }
        let mut bytes = vec![POISON; self.shape.size()];
        encode(expected, &self.shape.layout(), &mut bytes, Spread::Allowed)?;
        Ok(self.compare_bytes(&bytes))
    }

    /// As [`Observed::compare`], with what another run read back as the expected values.
    pub fn compare_with(&self, expected: &Observed) -> Result<Option<Mismatch>, String> {
        // As values, a large resource would take many times its size.
        if self.shape == expected.shape && !self.rule.as_set && !expected.rule.as_set {
            return Ok(self.compare_bytes(expected.bytes));
        }
        self.compare(&expected.to_value())
    }

    /// `expected` is laid out as the resource is.
    pub fn compare_bytes(&self, expected: &[u8]) -> Option<Mismatch> {
        if expected == self.bytes {
            return None;
        }
        let is_image = matches!(self.shape.extent, Extent::Pixels { .. });
        let (mut lines, mut numbers, mut path) = (Vec::new(), 0, Vec::new());
        let mut differs = vec![false; self.shape.count()];
        let mut wrong = WrongNumbers::default();
        for (index, differs) in differs.iter_mut().enumerate() {
            walk(
                &self.shape.element,
                index * self.shape.stride,
                &mut path,
                &mut |path, scalar, offset| {
                    let (wanted, got) = (
                        load(expected, offset, scalar),
                        load(self.bytes, offset, scalar),
                    );
                    if self
                        .rule
                        .tolerance
                        .allows(wanted, got, scalar, component(path))
                    {
                        return;
                    }
                    (*differs, numbers) = (true, numbers + 1);
                    let [wanted, got] = [wanted, got].map(|bits| value::numeric(bits, scalar));
                    wrong.push_scalar(offset, wanted, got, scalar);
                    if numbers <= differences_shown() {
                        let field: String = match path {
                            [Step::Component(channel)] if is_image => {
                                format!(" channel {}", &"rgba"[*channel..=*channel])
                            }
                            _ => path.iter().map(Step::to_string).collect(),
                        };
                        let (place, wanted, got) = (
                            self.shape.place(index),
                            self.show(expected, offset, scalar),
                            self.show(self.bytes, offset, scalar),
                        );
                        lines.push(format!(
                            "{}{place}{field}: expected {wanted}, actual {got}",
                            self.name
                        ));
                    }
                },
            );
        }
        let differing = differs.iter().filter(|differs| **differs).count();
        if differing == 0 {
            return None;
        }
        lines.extend(
            (numbers > differences_shown())
                .then(|| format!("and {} more", numbers - differences_shown())),
        );
        let unit = if is_image { "pixels" } else { "elements" };
        lines.insert(
            0,
            format!(
                "{differing} of {} {unit} differ (rule: {})",
                differs.len(),
                self.rule
            ),
        );
        let pictures = pictures::draw(&self.shape, expected, self.bytes, &differs);
        Some(Mismatch {
            pictures,
            numbers: wrong,
            ..self.mismatch(lines.join("\n"))
        })
    }

    /// The number at `offset`, or the address that it is a part of.
    fn show(&self, bytes: &[u8], offset: usize, scalar: Scalar) -> String {
        let mut starts = self
            .addresses
            .places
            .range(offset.saturating_sub(4)..=offset);
        starts
            .find_map(|&at| address::spelling(&self.addresses, bytes, at))
            .unwrap_or_else(|| show(load(bytes, offset, scalar), scalar))
    }

    pub fn mismatch(&self, message: String) -> Mismatch {
        Mismatch::new(self.name, message)
    }
}

pub(crate) fn number_at(bytes: &[u8], offset: usize, scalar: Scalar) -> f64 {
    value::numeric(load(bytes, offset, scalar), scalar)
}

fn component(path: &[Step]) -> usize {
    match path.last() {
        Some(Step::Component(index)) => *index,
        _ => 0,
    }
}

/// A number with its bits.
pub(crate) fn show(bits: u64, scalar: Scalar) -> String {
    let value = Value::from_bits(bits, scalar);
    let note = if value == Value::poison() {
        ": never written"
    } else {
        ""
    };
    format!(
        "{value} ({bits:#0digits$x}{note})",
        digits = 2 + 2 * scalar.bytes()
    )
}
