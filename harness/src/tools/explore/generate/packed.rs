//! Structs that lie alike in a storage buffer under every layout, so that a case can give their
//! bytes.
//!
//! A case's other data is laid out as the module says, which hides a compiler's wrong offset or
//! stride. Layouts differ only in their padding, and these structs need none: where std430 would
//! leave a gap, they have a member.
//!
//! ```hlsl
//! struct S1 { uint m0; uint m1; uint64_t m2; float3 m3; uint m4; };   // m1 and m4 fill gaps
//! ```

use super::Generator;
use super::program::*;
use std::ops::Range;

const WORD: Type = Type::Vector(UINT, 1);

#[derive(Clone)]
pub(super) struct Packing {
    /// The numbers of the structs that are packed.
    pub structs: Range<usize>,
    /// Whether their matrices are `row_major`, as HLSL counts rows.
    pub is_by_rows: bool,
}

fn bytes_of(scalar: Scalar) -> usize {
    match scalar {
        Scalar::Int { bits, .. } => bits as usize / 8,
        Scalar::Bool | Scalar::Float => 4,
    }
}

fn size_of(kind: &Type) -> usize {
    kind.scalars().into_iter().map(bytes_of).sum()
}

impl Generator {
    /// A packed struct that starts with a `uint`. The program has one at most.
    pub fn packed_buffer(&mut self) -> Type {
        let (first, is_by_rows) = (self.program.structs.len(), self.random.bool());
        let (kind, _) = self.packed_struct(vec![WORD], 2, is_by_rows);
        let structs = first..self.program.structs.len();
        self.program.packing = Some(Packing {
            structs,
            is_by_rows,
        });
        kind
    }

    /// Also gives the struct's alignment in std430.
    fn packed_struct(
        &mut self,
        mut members: Vec<Type>,
        depth: u32,
        is_by_rows: bool,
    ) -> (Type, usize) {
        let pad = |members: &mut Vec<Type>, alignment: usize| {
            while !members
                .iter()
                .map(size_of)
                .sum::<usize>()
                .is_multiple_of(alignment)
            {
                members.push(WORD);
            }
        };
        let mut alignment = size_of(&WORD);
        for _ in 0..self.random.usize(1..=3) {
            let (member, own) = self.packed_type(depth, is_by_rows);
            pad(&mut members, own);
            members.push(member);
            alignment = alignment.max(own);
        }
        pad(&mut members, alignment);
        let kind = Type::Struct(self.program.structs.len(), members);
        self.program.structs.push(kind.clone());
        (kind, alignment)
    }

    /// Also gives the type's alignment in std430.
    fn packed_type(&mut self, depth: u32, is_by_rows: bool) -> (Type, usize) {
        let can_nest = depth > 0 && self.mix.has_aggregates;
        match self.random.u32(..6) {
            0 | 1 if can_nest => match self.packed_type(depth - 1, is_by_rows) {
                // An array of three-component vectors has gaps.
                vector @ (Type::Vector(_, 3), _) => vector,
                (element, alignment) => (
                    Type::Array(Box::new(element), self.random.usize(2..=3)),
                    alignment,
                ),
            },
            2 if can_nest => self.packed_struct(Vec::new(), depth - 1, is_by_rows),
            3 if depth > 0 && self.mix.has_floats => {
                let (length, count) = (self.pick(&[2, 4]), self.random.usize(2..=3));
                let (rows, columns) = if is_by_rows {
                    (count, length)
                } else {
                    (length, count)
                };
                (
                    Type::Matrix { rows, columns },
                    length * bytes_of(Scalar::Float),
                )
            }
            choice => {
                let is_float = choice == 4 && self.mix.has_floats;
                let scalar = if is_float {
                    Scalar::Float
                } else {
                    self.integer_type(32)
                };
                let width = self.width();
                (
                    Type::Vector(scalar, width),
                    bytes_of(scalar) * width.next_power_of_two(),
                )
            }
        }
    }
}

impl Packing {
    /// A value as it lies in memory.
    pub fn words(&self, kind: &Type, values: &[i128]) -> Vec<u32> {
        let of_float = |value: i128| (value as f32).to_bits();
        match *kind {
            Type::Vector(Scalar::Float, 1) => vec![of_float(values[0])],
            Type::Vector(scalar, 1) => {
                let words = 0..bytes_of(scalar) / 4;
                words
                    .map(|word| (values[0] >> (32 * word)) as u32)
                    .collect()
            }
            Type::Matrix { columns, .. } if !self.is_by_rows => {
                let column = |column| values.iter().skip(column).step_by(columns);
                (0..columns)
                    .flat_map(column)
                    .map(|&it| of_float(it))
                    .collect()
            }
            _ => {
                let parts = kind.split(values).into_iter();
                parts
                    .flat_map(|(part, own)| self.words(&part, own))
                    .collect()
            }
        }
    }
}
