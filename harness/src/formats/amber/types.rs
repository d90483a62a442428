//! A script's numbers, the types of its buffers, and where each number of an element lies.
//!
//! The layouts are Amber's, since scripts give their offsets by them. They are std430 and std140,
//! except in a struct: there each member gets a slot at least as large as the struct's alignment,
//! and only scalars fill the rest of an earlier slot.
//!
//! ```text
//! vec4<float> a   bytes 0 to 15
//! float b         bytes 16 to 19, in a slot of 16 bytes
//! float c         bytes 20 to 23, in the rest of that slot
//! vec2<float> d   bytes 32 to 39, where std430 would have 24 to 31
//! ```

use crate::model::plan::{Format, Numeric};
use crate::spirv::reflect::{self, Scalar};
use half::f16;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Int(i128),
    Float(f64),
}

impl Number {
    pub fn parse(word: &str) -> Option<Number> {
        if let Some(digits) = word.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16)
                .ok()
                .map(|it| Number::Int(it.into()));
        }
        let is_numeral = word
            .trim_start_matches(['-', '.'])
            .starts_with(|it: char| it.is_ascii_digit());
        if !is_numeral && !word.eq_ignore_ascii_case("nan") {
            return None;
        }
        let whole = word.parse().map(Number::Int);
        whole.or_else(|_| word.parse().map(Number::Float)).ok()
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Number::Int(value) => value as f64,
            Number::Float(value) => value,
        }
    }

    pub fn to_i128(self) -> i128 {
        match self {
            Number::Int(value) => value,
            Number::Float(value) => value as i128,
        }
    }

    pub fn from_bits(bits: u64, scalar: Scalar) -> Number {
        let unused = 64 - scalar.bits;
        match (scalar.number, scalar.bits) {
            (reflect::Number::Uint, _) => Number::Int(bits.into()),
            (reflect::Number::Sint, _) => {
                Number::Int(((bits << unused).cast_signed() >> unused).into())
            }
            (reflect::Number::Float, 16) => Number::Float(f16::from_bits(bits as u16).into()),
            (reflect::Number::Float, 32) => Number::Float(f32::from_bits(bits as u32).into()),
            (reflect::Number::Float, _) => Number::Float(f64::from_bits(bits)),
        }
    }

    pub fn to_integer<T: TryFrom<i128>>(self) -> Option<T> {
        match self {
            Number::Int(value) => value.try_into().ok(),
            Number::Float(_) => None,
        }
    }

    pub fn plus(self, other: Number) -> Number {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => Number::Int(a.wrapping_add(b)),
            _ => Number::Float(self.to_f64() + other.to_f64()),
        }
    }

    /// Integers are subtracted as integers, since a double holds only 53 bits of each.
    pub fn distance(self, other: Number) -> f64 {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => a.abs_diff(b) as f64,
            _ => (self.to_f64() - other.to_f64()).abs(),
        }
    }

    /// Whether the number can be a value of `scalar`. A fraction is no integer.
    pub fn suits(self, scalar: Scalar) -> bool {
        scalar.number == reflect::Number::Float || self.to_f64().fract() == 0.0
    }

    /// Refuses an integer that `scalar` cannot hold, and says what Amber would wrap it to.
    pub fn check_fits(self, scalar: Scalar) -> Result<(), String> {
        let wrapped = Number::from_bits(self.to_bits(scalar), scalar);
        if scalar.number == reflect::Number::Float || wrapped.to_i128() == self.to_i128() {
            return Ok(());
        }
        Err(format!(
            "{self} does not fit the buffer's type: write {wrapped}, if its bits are meant"
        ))
    }

    /// The number as a value of `scalar`. An integer that is too wide loses its high bits.
    pub fn to_bits(self, scalar: Scalar) -> u64 {
        let bits = match (scalar.number, scalar.bits) {
            (reflect::Number::Float, 16) => half_towards_zero(self.to_f64() as f32).into(),
            (reflect::Number::Float, 32) => (self.to_f64() as f32).to_bits().into(),
            (reflect::Number::Float, _) => self.to_f64().to_bits(),
            _ => self.to_i128() as u64,
        };
        bits & (u64::MAX >> (64 - scalar.bits))
    }
}

/// Amber cuts a float's mantissa off, and scripts' expected values rest on that.
fn half_towards_zero(value: f32) -> u16 {
    let nearest = f16::from_f32(value);
    let is_rounded_up = nearest.to_f32().abs() > value.abs() && value.abs() < 65536.0;
    nearest.to_bits() - u16::from(is_rounded_up)
}

impl std::fmt::Display for Number {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Number::Int(value) => write!(f, "{value}"),
            Number::Float(value) => write!(f, "{value:?}"),
        }
    }
}

/// A buffer's type, as the script declares it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    /// A scalar, a vector or a matrix. `is_array` matters only under std140.
    Numbers {
        scalar: Scalar,
        rows: usize,
        columns: usize,
        is_array: bool,
    },
    Texel(Format),
    Struct(Arc<Struct>),
}

#[derive(Debug, PartialEq)]
pub(super) struct Struct {
    /// Each with the offset that the script gives it.
    pub members: Vec<(Type, Option<usize>)>,
    pub stride: Option<usize>,
}

/// The rules that pad an element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Padding {
    Std430,
    Std140,
    /// Texels, in an image or a texel buffer, have none.
    None,
}

/// Where the numbers of one element lie.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Element {
    pub fields: Vec<Field>,
    pub size: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Field {
    pub offset: usize,
    pub scalar: Scalar,
    /// The place in its vector, or in its matrix's column.
    pub component: usize,
}

impl Type {
    pub fn scalar(number: reflect::Number, bits: u8) -> Type {
        Type::numbers(Scalar { number, bits }, 1, 1)
    }

    pub fn numbers(scalar: Scalar, rows: usize, columns: usize) -> Type {
        Type::Numbers {
            scalar,
            rows,
            columns,
            is_array: false,
        }
    }

    /// The format of the type as a texel or a vertex attribute.
    pub fn format(&self) -> Option<Format> {
        match *self {
            Type::Texel(format) => Some(format),
            Type::Numbers {
                scalar,
                rows,
                columns: 1,
                ..
            } => Some(Format::Color {
                channels: rows as u8,
                bits: scalar.bits,
                numeric: match scalar.number {
                    reflect::Number::Uint => Numeric::Uint,
                    reflect::Number::Sint => Numeric::Sint,
                    reflect::Number::Float => Numeric::Float,
                },
            }),
            _ => None,
        }
    }

    /// The count of the types that make this one up, itself included.
    pub fn parts(&self) -> usize {
        match self {
            Type::Struct(own) => 1 + own.members.iter().map(|(it, _)| it.parts()).sum::<usize>(),
            _ => 1,
        }
    }

    pub fn element(&self, padding: Padding) -> Element {
        let mut builder = Builder {
            padding,
            fields: Vec::new(),
            end: 0,
            spare: 0,
        };
        builder.add(self);
        Element {
            fields: builder.fields,
            size: builder.end,
        }
    }

    fn alignment(&self, padding: Padding) -> usize {
        let (own, is_rounded) = match self {
            Type::Numbers {
                scalar,
                rows,
                columns,
                is_array,
            } => (
                rows.next_power_of_two() * scalar.bytes(),
                *is_array || *columns > 1,
            ),
            Type::Texel(format) => (format.bytes(), false),
            Type::Struct(own) => (own.member_alignment(padding), true),
        };
        if is_rounded && padding == Padding::Std140 {
            own.next_multiple_of(16)
        } else {
            own
        }
    }
}

impl Struct {
    fn member_alignment(&self, padding: Padding) -> usize {
        let alignments = self
            .members
            .iter()
            .map(|(member, _)| member.alignment(padding));
        alignments.max().unwrap_or(1)
    }
}

struct Builder {
    padding: Padding,
    fields: Vec<Field>,
    end: usize,
    /// The bytes before `end` that a scalar may still fill.
    spare: usize,
}

impl Builder {
    fn add(&mut self, added: &Type) {
        match *added {
            Type::Numbers {
                scalar,
                rows: 1,
                columns: 1,
                is_array: false,
            } if self.spare >= scalar.bytes() => {
                self.fields.push(Field {
                    offset: self.end - self.spare,
                    scalar,
                    component: 0,
                });
                self.spare -= scalar.bytes();
            }
            Type::Numbers {
                scalar,
                rows,
                columns,
                is_array,
            } => {
                let is_wide = self.padding == Padding::Std140 && (is_array || columns > 1);
                for _ in 0..columns {
                    self.add_vector(scalar, rows, is_wide);
                }
                if columns > 1 {
                    self.spare = 0;
                }
            }
            Type::Texel(format) => {
                let (mut scalar, count) = format.numbers();
                // A 24-bit depth shares its word with the stencil.
                if format == Format::D24UnormS8Uint {
                    scalar.bits = 24;
                }
                self.add_vector(scalar, count, false);
                if format.has_second_aspect() {
                    self.add_vector(Format::S8Uint.numbers().0, 1, false);
                }
            }
            Type::Struct(ref own) => self.add_struct(own),
        }
    }

    /// A vector of three, or one that `is_wide`, takes the room of four.
    fn add_vector(&mut self, scalar: Scalar, rows: usize, is_wide: bool) {
        for component in 0..rows {
            self.fields.push(Field {
                offset: self.end,
                scalar,
                component,
            });
            self.end += scalar.bytes();
        }
        let is_padded = is_wide || rows == 3 && self.padding != Padding::None;
        self.spare = if is_padded {
            (4 - rows) * scalar.bytes()
        } else {
            0
        };
        self.end += self.spare;
    }

    fn add_struct(&mut self, own: &Struct) {
        let (start, slot) = (self.end, own.member_alignment(self.padding));
        self.spare = 0;
        for (member, offset) in &own.members {
            if let Some(offset) = offset {
                (self.end, self.spare) = (start + offset, 0);
            }
            let before = self.end;
            self.add(member);
            if self.end > before && self.end < before + slot {
                self.spare += before + slot - self.end;
                self.end = before + slot;
            }
        }
        let last = self
            .fields
            .iter()
            .map(|it| it.offset + it.scalar.bytes())
            .max()
            .unwrap_or(0);
        let end = match own.stride {
            Some(stride) => start + stride,
            None if self.padding == Padding::Std140 => {
                start + (self.end - start).next_multiple_of(16)
            }
            None => self.end,
        };
        if end.max(last) != self.end {
            (self.end, self.spare) = (end.max(last), 0);
        }
    }
}

impl Element {
    /// The fields of a run of elements, with their offsets from its start.
    pub fn run(&self) -> impl Iterator<Item = Field> {
        (0..).flat_map(move |index: usize| {
            let moved = move |field: &Field| Field {
                offset: index * self.size + field.offset,
                ..*field
            };
            self.fields.iter().map(moved)
        })
    }

    /// The count of the elements that `numbers` numbers reach into.
    pub fn count_for(&self, numbers: usize) -> usize {
        numbers.div_ceil(self.fields.len())
    }

    /// `count` elements that hold `numbers` from the start on, and are otherwise zero.
    pub fn encode(&self, count: usize, numbers: impl Iterator<Item = Number>) -> Vec<u8> {
        let mut bytes = vec![0; count * self.size];
        for (field, number) in self.run().take(count * self.fields.len()).zip(numbers) {
            field.write(&mut bytes, number);
        }
        bytes
    }
}

impl Field {
    pub fn read(self, bytes: &[u8]) -> u64 {
        let own = &bytes[self.offset..][..self.scalar.bytes()];
        own.iter()
            .rev()
            .fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    pub fn write(self, bytes: &mut [u8], number: Number) {
        let own = &number.to_bits(self.scalar).to_le_bytes()[..self.scalar.bytes()];
        bytes[self.offset..][..own.len()].copy_from_slice(own);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FLOAT: Scalar = Scalar {
        number: reflect::Number::Float,
        bits: 32,
    };

    fn offsets(own: &Type, padding: Padding) -> (Vec<usize>, usize) {
        let element = own.element(padding);
        (
            element.fields.iter().map(|field| field.offset).collect(),
            element.size,
        )
    }

    #[test]
    fn vectors_and_matrices_are_padded_as_glsl_pads_them() {
        let (vec3, mat2) = (Type::numbers(FLOAT, 3, 1), Type::numbers(FLOAT, 2, 2));
        assert_eq!(offsets(&vec3, Padding::Std430), (vec![0, 4, 8], 16));
        assert_eq!(offsets(&vec3, Padding::None), (vec![0, 4, 8], 12));
        assert_eq!(offsets(&mat2, Padding::Std430), (vec![0, 4, 8, 12], 16));
        assert_eq!(offsets(&mat2, Padding::Std140), (vec![0, 4, 16, 20], 32));
    }

    #[test]
    fn only_a_scalar_fills_the_rest_of_a_structs_slot() {
        let members = [4, 1, 1, 2].map(|rows| (Type::numbers(FLOAT, rows, 1), None));
        let own = Type::Struct(Arc::new(Struct {
            members: members.into(),
            stride: None,
        }));
        assert_eq!(
            offsets(&own, Padding::Std430),
            (vec![0, 4, 8, 12, 16, 20, 32, 36], 48)
        );
    }

    #[test]
    fn a_half_is_rounded_towards_zero() {
        let halves = [1.0009, -1.0009, 65535.0, 65536.0].map(half_towards_zero);
        assert_eq!(halves, [0x3C00, 0xBC00, 0x7BFF, 0x7C00]);
    }
}
