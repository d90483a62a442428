//! Where a type's parts lie in a buffer. This is the one place that knows the rules.
//!
//! HLSL's matrices are rows of columns, and so are the IR's, whichever way they are stored. A
//! column-major matrix is stored as one vector for each column, a row-major one as one for each
//! row. A matrix with one row or column is a vector, except in Direct3D's constant buffers, where
//! each of its stored vectors has a register of its own.

use super::types::{Field, Type, TypeId, Types};
use crate::diagnostic::Span;
use crate::scalar::Scalar;
use crate::vocabulary::Shape;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Std140,
    Std430,
    /// DXC's default: a vector needs only its component's alignment, unless it would straddle 16
    /// bytes.
    Relaxed140,
    Relaxed430,
    /// Direct3D's constant buffers.
    Registers,
    /// Direct3D's structured buffers, and `VK_EXT_scalar_block_layout`.
    Scalar,
}

impl Rule {
    fn aligns_to_registers(self) -> bool {
        matches!(self, Rule::Std140 | Rule::Relaxed140 | Rule::Registers)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub size: u32,
    pub alignment: u32,
    /// The distance between an array's elements, or a matrix's stored vectors.
    pub stride: u32,
}

/// Where a field is kept. Adjacent bitfields whose types have one size share a member.
#[derive(Clone, Copy)]
pub struct Storage {
    pub member: u32,
    /// The member's type. For bitfields it is the first one's, or `uint` in place of `bool`.
    pub ty: TypeId,
    /// A bitfield's first bit and its width.
    pub bits: Option<(u32, u32)>,
}

pub struct StructLayout {
    /// The offset of each field.
    pub offsets: Vec<u32>,
    pub extent: Extent,
    /// A field that cannot be where it is asked to be, and why.
    pub fault: Option<(Span, &'static str)>,
}

#[derive(Default)]
pub struct Layouts {
    structs: FxHashMap<(TypeId, Rule), Rc<StructLayout>>,
}

fn align(offset: u32, alignment: u32) -> u32 {
    offset
        .checked_next_multiple_of(alignment.max(1))
        .unwrap_or(u32::MAX)
}

pub fn storage(types: &Types, fields: &[Field]) -> Vec<Storage> {
    let mut placed: Vec<Storage> = Vec::with_capacity(fields.len());
    let size = |ty| types.machine(ty).map_or(0, Scalar::bits);
    for field in fields {
        let storage = match (field.bit_width, placed.last()) {
            (
                Some(width @ 1..),
                Some(
                    &open @ Storage {
                        bits: Some((first, taken)),
                        ..
                    },
                ),
            ) if size(open.ty) == size(field.ty) && first + taken + width <= size(field.ty) => {
                Storage {
                    bits: Some((first + taken, width)),
                    ..open
                }
            }
            (width, last) => Storage {
                member: last.map_or(0, |last| last.member + 1),
                ty: if width.is_some() && field.ty == TypeId::BOOL {
                    TypeId::UINT
                } else {
                    field.ty
                },
                bits: width.map(|width| (0, width)),
            },
        };
        placed.push(storage);
    }
    placed
}

/// How many vectors a matrix is stored as, and their length. `None` where it is stored as one.
pub fn stored_vectors(shape: Shape, rule: Rule, row_major: bool) -> Option<(u8, u8)> {
    let Shape::Matrix(rows, columns) = shape else {
        return None;
    };
    let (count, length) = if row_major {
        (rows, columns)
    } else {
        (columns, rows)
    };
    (count > 1 && (length > 1 || rule == Rule::Registers)).then_some((count, length))
}

impl Layouts {
    pub fn size(&mut self, types: &Types, ty: TypeId, rule: Rule) -> u32 {
        self.extent(types, ty, rule, false).size
    }

    pub fn extent(&mut self, types: &Types, ty: TypeId, rule: Rule, row_major: bool) -> Extent {
        let vector = |bytes: u32, length: u32| {
            let is_packed = matches!(rule, Rule::Registers | Rule::Scalar);
            Extent {
                size: bytes * length,
                alignment: if is_packed {
                    bytes
                } else {
                    bytes * length.next_power_of_two()
                },
                stride: 0,
            }
        };
        let array = |element: Extent, count: u32| {
            let alignment = if rule.aligns_to_registers() {
                align(element.alignment, 16)
            } else {
                element.alignment
            };
            let stride = align(element.size.max(1), alignment);
            // What follows may use the rest of the last register.
            let last = if rule == Rule::Registers {
                element.size
            } else {
                stride
            };
            Extent {
                size: stride
                    .saturating_mul(count.saturating_sub(1))
                    .saturating_add(last),
                alignment,
                stride,
            }
        };
        if let Some((prim, shape)) = types.numeric(ty) {
            let bytes = prim.machine().bytes();
            return match stored_vectors(shape, rule, row_major) {
                Some((count, length)) => array(vector(bytes, length.into()), count.into()),
                None => vector(bytes, shape.count()),
            };
        }
        match types.get(ty) {
            Type::Array(element, length) => array(
                self.extent(types, element, rule, row_major),
                length.unwrap_or(1),
            ),
            Type::Struct(_) => self.of_struct(types, ty, rule).extent,
            Type::Spirv(spirv) => Extent {
                size: spirv.size,
                alignment: spirv.alignment,
                stride: 0,
            },
            _ => Extent::default(),
        }
    }

    pub fn of_struct(&mut self, types: &Types, ty: TypeId, rule: Rule) -> Rc<StructLayout> {
        if let Some(known) = self.structs.get(&(ty, rule)) {
            return known.clone();
        }
        let fields = types.fields(ty);
        let storage = storage(types, fields);
        let extents: Vec<_> = fields
            .iter()
            .map(|field| self.extent(types, field.ty, rule, field.row_major))
            .collect();
        // In `$Globals`, what has no `register(c0)` follows all that has one.
        let places_first = types.name(ty) == "type.$Globals";
        let explicit_ends = fields
            .iter()
            .zip(&extents)
            .filter_map(|(field, extent)| Some(field.offset?.saturating_add(extent.size)));
        let mut next = if places_first {
            explicit_ends.max().unwrap_or(0)
        } else {
            0
        };
        let mut layout = StructLayout {
            offsets: Vec::new(),
            extent: Extent {
                alignment: 1,
                ..Extent::default()
            },
            fault: None,
        };
        let mut taken = Vec::new();
        for (index, (field, extent)) in fields.iter().zip(&extents).enumerate() {
            if index > 0 && storage[index].member == storage[index - 1].member {
                layout.offsets.push(layout.offsets[index - 1]);
                continue;
            }
            let offset = field
                .offset
                .unwrap_or_else(|| next_offset(types, field, *extent, rule, next));
            let end = offset.saturating_add(extent.size);
            if end == u32::MAX {
                layout.fault = Some((field.name.span, "ends beyond 4 GiB"));
            } else if field.offset.is_some()
                && next_offset(types, field, *extent, rule, offset) != offset
            {
                layout.fault = Some((field.name.span, "is not aligned for its type"));
            }
            if field.offset.is_none() || !places_first {
                next = end;
            }
            taken.push((offset, end, field.name.span));
            layout.offsets.push(offset);
            layout.extent.size = layout.extent.size.max(end);
            layout.extent.alignment = layout.extent.alignment.max(extent.alignment);
        }
        taken.sort_by_key(|range| (range.0, range.1));
        let overlap = taken.windows(2).find(|pair| pair[1].0 < pair[0].1);
        layout.fault = layout
            .fault
            .or(overlap.map(|pair| (pair[1].2, "overlaps another member")));
        if rule.aligns_to_registers() && !fields.is_empty() {
            layout.extent.alignment = align(layout.extent.alignment, 16);
        }
        if rule != Rule::Registers {
            layout.extent.size = align(layout.extent.size, layout.extent.alignment);
        }
        self.structs
            .entry((ty, rule))
            .or_insert(Rc::new(layout))
            .clone()
    }
}

fn next_offset(types: &Types, field: &Field, extent: Extent, rule: Rule, end: u32) -> u32 {
    let is_relaxed = matches!(rule, Rule::Relaxed140 | Rule::Relaxed430 | Rule::Registers);
    let scalar = match types.machine(field.ty) {
        Some(scalar) if is_relaxed && extent.stride == 0 => scalar,
        _ => return align(end, extent.alignment),
    };
    let offset = align(
        end,
        if scalar.bytes() <= 4 {
            scalar.bytes()
        } else {
            extent.alignment
        },
    );
    if offset % 16 + extent.size > 16 {
        align(offset, 16)
    } else {
        offset
    }
}
