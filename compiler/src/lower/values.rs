//! Taking values apart, putting them together, and converting them.

use super::Lowerer;
use super::places::{Place, PlaceKind};
use crate::check::layout;
use crate::check::types::{Type, TypeId};
use crate::diagnostic::Result;
use crate::ir::{self, Op, Value};
use crate::vocabulary::Shape;

impl Lowerer<'_, '_> {
    pub(super) fn zero(&mut self, ty: TypeId) -> Value {
        let ty = self.value_type(ty);
        Value::Constant(self.module.zero(ty))
    }

    /// `ty` is a scalar or a vector.
    pub(super) fn splat_constant(&mut self, ty: ir::TypeId, bits: u64) -> Value {
        let (scalar, width) = self
            .module
            .as_vector(ty)
            .expect("callers pass a scalar or a vector");
        let component = self.module.scalar_constant(scalar, scalar.wrap(bits));
        if width == 1 {
            component
        } else {
            self.emit(Op::Construct, ty, &[component; 4][..width.into()])
        }
    }

    pub(super) fn constant(&mut self, bits: &[u64], ty: TypeId) -> Value {
        if bits.iter().all(|bits| *bits == 0) {
            return self.zero(ty);
        }
        let mut leaves = Vec::new();
        self.types.leaves(ty, &mut leaves);
        let scalars = leaves.iter().zip(bits).filter_map(|(leaf, bits)| {
            Some(
                self.module
                    .scalar_constant(self.types.machine(*leaf)?, *bits),
            )
        });
        let scalars: Vec<_> = scalars.collect();
        self.build(ty, &mut scalars.into_iter())
    }

    fn is_leaf(&self, ty: TypeId) -> bool {
        !matches!(
            self.types.get(ty),
            Type::Struct(_)
                | Type::Array(..)
                | Type::Numeric(_, Shape::Vector(_) | Shape::Matrix(..))
        )
    }

    /// The scalars and resources, in the order of an initialiser list.
    pub(super) fn leaves(&mut self, whole: &Place) -> Result<Vec<(Value, TypeId)>> {
        if self.is_leaf(whole.ty) {
            return Ok(vec![(self.load(whole)?, whole.ty)]);
        }
        let mut leaves = Vec::new();
        for part in self.parts(whole)? {
            leaves.extend(self.leaves(&part)?);
        }
        Ok(leaves)
    }

    /// As [`Lowerer::leaves`], with each word of bitfields in place of its fields.
    fn words(&mut self, whole: &Place) -> Result<Vec<(Value, TypeId)>> {
        match &whole.kind {
            PlaceKind::Bits(word, 0, _) => return self.leaves(word),
            PlaceKind::Bits(..) => return Ok(Vec::new()),
            _ if !self.types.summary(whole.ty).has_bitfields => return self.leaves(whole),
            _ => {}
        }
        let mut words = Vec::new();
        for part in self.parts(whole)? {
            words.extend(self.words(&part)?);
        }
        Ok(words)
    }

    /// The reverse of [`Lowerer::leaves`]. Each leaf already has its type.
    pub(super) fn build(&mut self, ty: TypeId, leaves: &mut dyn Iterator<Item = Value>) -> Value {
        let parts: Vec<_> = match self.types.get(ty) {
            _ if self.types.summary(ty).leaves == 0 => return self.zero(ty),
            Type::Struct(_) => (0..self.types.fields(ty).len())
                .map(|index| self.types.fields(ty)[index].ty)
                .collect(),
            Type::Array(element, Some(length)) => vec![element; length as usize],
            Type::Numeric(_, Shape::Vector(count) | Shape::Matrix(count, _)) => {
                vec![self.element_type(ty); count.into()]
            }
            _ => return leaves.next().unwrap_or_else(|| self.zero(ty)),
        };
        let parts = parts
            .into_iter()
            .map(|part| self.build(part, leaves))
            .collect();
        self.assemble(ty, parts)
    }

    /// The reverse of [`Lowerer::parts`].
    pub(super) fn assemble(&mut self, ty: TypeId, mut parts: Vec<Value>) -> Value {
        let lowered = self.value_type(ty);
        if self
            .types
            .fields(ty)
            .iter()
            .any(|field| field.bit_width.is_some())
        {
            let mut members: Vec<Value> = Vec::new();
            for (part, storage) in parts
                .into_iter()
                .zip(layout::storage(&self.types, self.types.fields(ty)))
            {
                let open = if (storage.member as usize) < members.len() {
                    members.pop()
                } else {
                    None
                };
                let unit = open.unwrap_or_else(|| self.zero(storage.ty));
                members.push(storage.bits.map_or(part, |(first, width)| {
                    self.write_bits(unit, first, width, part)
                }));
            }
            parts = members;
        }
        match parts[..] {
            [] => self.zero(ty),
            [only] if self.types.numeric(ty).is_some() => only,
            _ => self.emit(Op::Construct, lowered, &parts),
        }
    }

    pub(super) fn convert(&mut self, value: Value, from: TypeId, to: TypeId) -> Result<Value> {
        if from == to {
            return Ok(value);
        }
        if let Type::Descriptor(heap) = self.types.get(from) {
            return Ok(self.heap_element(heap, to, value));
        }
        let lowered = self.value_type(to);
        let width = |ty| self.module.as_vector(ty).map(|found| found.1);
        if width(lowered).is_some()
            && width(lowered) == width(self.type_of(value))
            && self.types.numeric(from).is_some()
        {
            return Ok(self.emit(Op::Convert, lowered, &[value]));
        }
        let is_scalar = |ty| {
            self.types
                .numeric(ty)
                .is_some_and(|(_, shape)| shape.count() == 1)
        };
        if is_scalar(from) && self.types.summary(to).has_bitfields {
            return self.splat_over_words(value, from, to);
        }
        if is_scalar(to) && self.types.summary(from).has_bitfields {
            let word = self.first_word(Place::value(value, from))?;
            let value = self.load(&word)?;
            return self.convert(value, word.ty, to);
        }
        let (source, target) = (self.types.summary(from), self.types.summary(to));
        if source.has_bitfields && !target.has_bitfields && self.types.numeric(to).is_none() {
            let words = self.words(&Place::value(value, from))?;
            if words.len() as u64 >= target.leaves {
                return self.build_converted(to, &words);
            }
        }
        let mut leaves = self.leaves(&Place::value(value, from))?;
        if let (
            Type::Numeric(_, Shape::Matrix(_, wide)),
            Type::Numeric(_, Shape::Matrix(_, narrow)),
        ) = (self.types.get(from), self.types.get(to))
        {
            leaves = leaves
                .chunks(wide.into())
                .flat_map(|row| row.iter().take(narrow.into()).copied())
                .collect();
        }
        self.build_converted(to, &leaves)
    }

    /// A scalar cast to a struct fills each word of bitfields whole, not each field.
    fn splat_over_words(&mut self, value: Value, from: TypeId, to: TypeId) -> Result<Value> {
        self.require_room(self.types.summary(to).leaves as usize)?;
        let parts = match self.types.get(to) {
            Type::Array(element, length) => {
                vec![self.convert(value, from, element)?; length.unwrap_or(0) as usize]
            }
            _ => {
                let mut members = layout::storage(&self.types, self.types.fields(to));
                members.dedup_by_key(|storage| storage.member);
                let mut parts = Vec::new();
                for member in members {
                    parts.push(self.convert(value, from, member.ty)?);
                }
                parts
            }
        };
        let lowered = self.value_type(to);
        Ok(self.emit(Op::Construct, lowered, &parts))
    }

    /// What a cast to a scalar takes: the first leaf, or the whole word where that is a bitfield.
    fn first_word(&mut self, whole: Place) -> Result<Place> {
        if let PlaceKind::Bits(word, ..) = &whole.kind {
            return Ok((**word).clone());
        }
        let first = match self.types.get(whole.ty) {
            _ if self.is_leaf(whole.ty) => return Ok(whole),
            Type::Struct(_) => {
                let fields = self.types.fields(whole.ty);
                let index = fields
                    .iter()
                    .position(|field| self.types.summary(field.ty).leaves > 0);
                self.field(&whole, index.unwrap_or(0))?
            }
            _ => self.element_at(&whole, 0)?,
        };
        self.first_word(first)
    }

    /// A single leaf is repeated, and spare ones are dropped.
    pub(super) fn build_converted(
        &mut self,
        ty: TypeId,
        leaves: &[(Value, TypeId)],
    ) -> Result<Value> {
        self.require_room(self.types.summary(ty).leaves as usize)?;
        let mut wanted = Vec::new();
        self.types.leaves(ty, &mut wanted);
        let mut last = None;
        let mut converted = Vec::with_capacity(wanted.len());
        for (to, (value, from)) in wanted.into_iter().zip(leaves.iter().cycle()) {
            let lowered = self.value_type(to);
            let result = match last {
                Some((same, result)) if same == (*value, to) => result,
                _ if *from != to && self.types.numeric(to).is_none() => self.zero(to),
                _ => self.emit(Op::Convert, lowered, &[*value]),
            };
            last = Some(((*value, to), result));
            converted.push(result);
        }
        Ok(self.build(ty, &mut converted.into_iter()))
    }

    /// Applies `op` to scalars or vectors, and to a matrix row by row.
    pub(super) fn componentwise(&mut self, op: Op, ty: ir::TypeId, operands: &[Value]) -> Value {
        let is_matrix = |this: &Self, ty| {
            matches!(
                this.module.ty(ty),
                ir::Type::Matrix(..) | ir::Type::Array { .. }
            )
        };
        let is_by_rows = is_matrix(self, ty)
            && operands
                .iter()
                .any(|operand| is_matrix(self, self.type_of(*operand)));
        let row_type = match self.module.part_type(ty, 0) {
            Some(row_type) if is_by_rows => row_type,
            _ => return self.emit(op, ty, operands),
        };
        let rows = (0..self.module.part_count(ty)).map(|row| {
            let operands = operands.iter().map(|whole| {
                if is_matrix(self, self.type_of(*whole)) {
                    self.extract(*whole, row)
                } else {
                    *whole
                }
            });
            let operands: Vec<_> = operands.collect();
            self.emit(op, row_type, &operands)
        });
        let rows: Vec<_> = rows.collect();
        self.emit(Op::Construct, ty, &rows)
    }
}
