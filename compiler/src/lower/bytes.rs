//! Byte-address buffers, which hold any type in the scalar layout as an array of words.

use super::Lowerer;
use super::places::{Place, PlaceKind};
use crate::check::hir::{Expr, ExprKind};
use crate::check::layout::{self, Rule};
use crate::check::types::{Type, TypeId};
use crate::diagnostic::Result;
use crate::intrinsics::Intrinsic;
use crate::ir::{Op, Value};
use crate::scalar::{BinaryOp, Scalar};
use crate::vocabulary::{Prim, Shape};

/// A byte address in a buffer of words.
pub struct Bytes {
    words: Value,
    address: Value,
}

impl<'a> Lowerer<'a, '_> {
    /// `stated` is the argument that the checker adds for an order between the angle brackets.
    pub(super) fn bytes_are_row_major(&self, stated: Option<&Expr>) -> bool {
        match stated.map(|order| order.kind) {
            Some(ExprKind::Constant(bits)) => bits[0] != 0,
            _ => self.options.legacy_buffer_matrix_order || self.options.row_major,
        }
    }

    pub(super) fn bytes_at(
        &mut self,
        buffer: Expr<'a>,
        address: Expr<'a>,
        ty: TypeId,
    ) -> Result<Bytes> {
        self.require_room(16 * self.types.summary(ty).leaves as usize)?;
        let block = self.resolve(buffer)?;
        Ok(Bytes {
            words: self.access_at(block, 0),
            address: self.value(address)?,
        })
    }

    /// The offset of each of a type's parts, and whether its matrices are row-major.
    fn byte_offsets(&mut self, ty: TypeId, row_major: bool) -> Vec<(u32, TypeId, bool)> {
        let element = self.element_type(ty);
        match self.types.get(ty) {
            Type::Struct(_) => {
                let layout = self.layouts.of_struct(&self.types, ty, Rule::Scalar);
                let legacy = self.options.legacy_buffer_matrix_order;
                let fields = self.types.fields(ty);
                let mut parts = Vec::new();
                for (index, storage) in layout::storage(&self.types, fields).iter().enumerate() {
                    parts.push((
                        layout.offsets[index],
                        storage.ty,
                        fields[index].row_major || legacy,
                    ));
                }
                parts
            }
            Type::Array(_, Some(length)) => {
                let stride = self
                    .layouts
                    .extent(&self.types, ty, Rule::Scalar, row_major)
                    .stride;
                (0..length)
                    .map(|index| (index * stride, element, row_major))
                    .collect()
            }
            Type::Numeric(prim, shape) => {
                let (rows, columns) = if let Shape::Matrix(rows, columns) = shape {
                    (rows.into(), columns.into())
                } else {
                    (1, shape.count())
                };
                let position = |index: u32| {
                    if row_major {
                        index
                    } else {
                        index % columns * rows + index / columns
                    }
                };
                let scalar = self.types.scalar(prim);
                (0..shape.count())
                    .map(|index| (position(index) * prim.machine().bytes(), scalar, row_major))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The word that holds the byte at `offset`, and that byte's distance in bits from the word's
    /// start.
    fn word(&mut self, at: &Bytes, offset: u32) -> (Place, Value) {
        let address = self.with_constant(BinaryOp::Add, at.address, offset.into());
        let (index, within) = (
            self.with_constant(BinaryOp::Shr, address, 2),
            self.with_constant(BinaryOp::And, address, 2),
        );
        (
            Place::memory(self.access(at.words, index), TypeId::UINT),
            self.with_constant(BinaryOp::Shl, within, 3),
        )
    }

    pub(super) fn load_bytes(
        &mut self,
        at: &Bytes,
        offset: u32,
        ty: TypeId,
        row_major: bool,
    ) -> Result<Value> {
        let Some((prim, Shape::Scalar)) = self.types.numeric(ty) else {
            let parts = self
                .byte_offsets(ty, row_major)
                .into_iter()
                .map(|(inner, part, order)| self.load_bytes(at, offset + inner, part, order));
            let mut parts = parts.collect::<Result<Vec<_>>>()?;
            for ((part, field), storage) in parts
                .iter_mut()
                .zip(0..)
                .zip(layout::storage(&self.types, self.types.fields(ty)))
            {
                if let Some((first, width)) = storage.bits {
                    let ty = self.types.fields(ty)[field].ty;
                    *part = self.load(&Place {
                        ty,
                        kind: PlaceKind::Bits(Place::value(*part, storage.ty).into(), first, width),
                    })?;
                }
            }
            return Ok(if self.types.numeric(ty).is_some() {
                self.build(ty, &mut parts.into_iter())
            } else {
                self.assemble(ty, parts)
            });
        };
        let ((word, shift), lowered) = (self.word(at, offset), self.value_type(ty));
        let mut bits = self.load(&word)?;
        match prim.machine().bits() {
            16 => {
                let (shifted, narrow) = (
                    self.emit(
                        Op::Binary(BinaryOp::Shr),
                        self.type_of(bits),
                        &[bits, shift],
                    ),
                    self.module.scalar(Scalar::U16),
                );
                bits = self.emit(Op::Convert, narrow, &[shifted]);
            }
            64 => {
                let (high, pair) = (
                    self.load_bytes(at, offset + 4, TypeId::UINT, false)?,
                    self.module.vector(Scalar::U32, 2),
                );
                bits = self.emit(Op::Construct, pair, &[bits, high]);
            }
            _ => {}
        }
        Ok(self.emit(
            if prim == Prim::Bool {
                Op::Convert
            } else {
                Op::Bitcast
            },
            lowered,
            &[bits],
        ))
    }

    pub(super) fn store_bytes(
        &mut self,
        at: &Bytes,
        offset: u32,
        source: &Place,
        row_major: bool,
    ) -> Result<()> {
        let Some((prim, Shape::Scalar)) = self.types.numeric(source.ty) else {
            let parts = match self.types.numeric(source.ty) {
                Some(_) => self
                    .leaves(source)?
                    .into_iter()
                    .map(|(value, ty)| Place::value(value, ty))
                    .collect(),
                None => self.parts(source)?,
            };
            for (part, (inner, _, order)) in
                parts.iter().zip(self.byte_offsets(source.ty, row_major))
            {
                let whole = if let PlaceKind::Bits(unit, ..) = &part.kind {
                    unit
                } else {
                    part
                };
                self.store_bytes(at, offset + inner, whole, order)?;
            }
            return Ok(());
        };
        let (value, (word, shift), uint) = (
            self.load(source)?,
            self.word(at, offset),
            self.module.scalar(Scalar::U32),
        );
        match (prim.machine().bits(), &word.kind) {
            // Atomics, since another invocation may be writing the word's other half.
            (16, PlaceKind::Memory(pointer, _)) => {
                let narrow = self.module.scalar(Scalar::U16);
                let narrow = self.emit(Op::Bitcast, narrow, &[value]);
                let (wide, mask) = (
                    self.emit(Op::Convert, uint, &[narrow]),
                    self.module.uint(0xffff),
                );
                let [new, mask] = [wide, mask]
                    .map(|bits| self.emit(Op::Binary(BinaryOp::Shl), uint, &[bits, shift]));
                let kept = self.with_constant(BinaryOp::Xor, mask, u64::MAX);
                self.emit(
                    Op::Intrinsic(Intrinsic::InterlockedAnd),
                    uint,
                    &[*pointer, kept],
                );
                self.emit(
                    Op::Intrinsic(Intrinsic::InterlockedOr),
                    uint,
                    &[*pointer, new],
                );
                Ok(())
            }
            (64, _) => {
                let pair = self.module.vector(Scalar::U32, 2);
                let pair = self.emit(Op::Bitcast, pair, &[value]);
                let pair = Place::value(pair, self.types.vector(Prim::Uint, 2));
                self.store_bytes(at, offset, &pair, false)
            }
            _ => {
                let bits = self.emit(
                    if prim == Prim::Bool {
                        Op::Convert
                    } else {
                        Op::Bitcast
                    },
                    uint,
                    &[value],
                );
                self.store(&word, bits)
            }
        }
    }
}
