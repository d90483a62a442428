//! Reading and writing places.

use super::Lowerer;
use super::places::{Place, PlaceKind};
use crate::check::types::Type;
use crate::diagnostic::Result;
use crate::ir::{Op, Value};
use crate::scalar::{BinaryOp, Scalar, UnaryOp};
use crate::vocabulary::Shape;
use rspirv::spirv::{Decoration, StorageClass};

impl Lowerer<'_, '_> {
    pub(super) fn space_of(&self, place: &Place) -> Option<StorageClass> {
        let PlaceKind::Memory(pointer, _) = place.kind else {
            return None;
        };
        self.module
            .as_pointer(self.type_of(pointer))
            .map(|found| found.0)
    }

    /// What the pointer points to, if that can be moved in one piece to or from a value of the
    /// place's type.
    fn direct_type(&mut self, place: &Place, pointer: Value) -> Option<crate::ir::TypeId> {
        let stored = self.module.as_pointer(self.type_of(pointer))?.1;
        (stored == self.value_type(place.ty) || self.module.as_vector(stored).is_some())
            .then_some(stored)
    }

    pub(super) fn load(&mut self, place: &Place) -> Result<Value> {
        self.enforce_instruction_limit()?;
        let ty = self.value_type(place.ty);
        Ok(match &place.kind {
            PlaceKind::Value(value) => *value,
            PlaceKind::Memory(pointer, _)
                if let Some(stored) = self.direct_type(place, *pointer) =>
            {
                let value = self.emit(Op::Load, stored, &[*pointer]);
                self.emit(Op::Convert, ty, &[value])
            }
            PlaceKind::Resources(handle)
                if matches!(self.types.get(place.ty), Type::Array(_, None)) =>
            {
                *handle
            }
            PlaceKind::Parts(parts) if self.types.numeric(place.ty).is_some() => {
                let components = parts
                    .iter()
                    .map(|part| self.load(part))
                    .collect::<Result<Vec<_>>>()?;
                self.build(place.ty, &mut components.into_iter())
            }
            PlaceKind::Memory(..) | PlaceKind::Resources(_) | PlaceKind::Parts(_) => {
                let parts = self
                    .parts(place)?
                    .iter()
                    .map(|part| self.load(part))
                    .collect::<Result<Vec<_>>>()?;
                self.assemble(place.ty, parts)
            }
            PlaceKind::Texel {
                image,
                coordinate,
                level,
            } => self.read_texel(*image, *coordinate, *level, place.ty),
            PlaceKind::Bits(unit, first, width) => {
                let unit = self.load(unit)?;
                match self.types.get(place.ty) {
                    Type::Enum(id) if self.types.enums[id.0].has_unsigned_bitfields => {
                        let word =
                            Scalar::integer(self.types.enums[id.0].prim.machine().bits(), false);
                        let word = self.module.scalar(word);
                        let bits = self.read_bits(unit, *first, *width, word);
                        self.emit(Op::Convert, ty, &[bits])
                    }
                    _ => self.read_bits(unit, *first, *width, ty),
                }
            }
            PlaceKind::Swizzle(whole, components) => self.load_swizzle(whole, components, place)?,
            PlaceKind::Element(whole, index) => {
                let whole = Place::value(self.load(whole)?, whole.ty);
                let element = self.element(&whole, *index)?;
                self.load(&element)?
            }
            PlaceKind::Converted(inner) => {
                let value = self.load(inner)?;
                self.convert(value, inner.ty, place.ty)?
            }
            PlaceKind::Negated(inner) => {
                let value = self.load(inner)?;
                self.emit(Op::Unary(UnaryOp::Neg), ty, &[value])
            }
            PlaceKind::Vertices(_) => {
                return Err(self.error(self.span, "a mesh shader's outputs cannot be read"));
            }
        })
    }

    fn load_swizzle(&mut self, whole: &Place, components: &[u8], place: &Place) -> Result<Value> {
        let is_shared = matches!(
            self.space_of(whole),
            Some(
                StorageClass::Workgroup
                    | StorageClass::TaskPayloadWorkgroupEXT
                    | StorageClass::StorageBuffer
                    | StorageClass::PhysicalStorageBuffer
            )
        );
        // Other invocations may be writing the components that are not asked for.
        let whole = if is_shared {
            whole.clone()
        } else {
            Place::value(self.load(whole)?, whole.ty)
        };
        let ty = self.value_type(place.ty);
        if let (PlaceKind::Value(vector), Some((_, Shape::Vector(2..))), 2..) =
            (&whole.kind, self.types.numeric(whole.ty), components.len())
        {
            let mut selection = [0; 4];
            selection[..components.len()].copy_from_slice(components);
            return Ok(self.emit(Op::Shuffle(selection), ty, &[*vector]));
        }
        let mut values = Vec::new();
        for index in components {
            let component = self.component(&whole, *index)?;
            values.push(self.load(&component)?);
        }
        Ok(self.build(place.ty, &mut values.into_iter()))
    }

    pub(super) fn store(&mut self, place: &Place, value: Value) -> Result<()> {
        let source = Place::value(value, place.ty);
        match &place.kind {
            PlaceKind::Value(_) | PlaceKind::Resources(_) => {}
            PlaceKind::Memory(pointer, _)
                if let Some(stored) = self.direct_type(place, *pointer) =>
            {
                self.require_writable(*pointer)?;
                let value = self.emit(Op::Convert, stored, &[value]);
                self.emit_effect(Op::Store, &[*pointer, value]);
                self.describe_store(*pointer, value);
            }
            PlaceKind::Parts(parts) if self.types.numeric(place.ty).is_some() => {
                for (part, (component, _)) in parts.iter().zip(self.leaves(&source)?) {
                    self.store(part, component)?;
                }
            }
            PlaceKind::Memory(..) | PlaceKind::Parts(_) | PlaceKind::Vertices(_) => {
                for (to, from) in self.parts(place)?.iter().zip(self.parts(&source)?) {
                    let part = self.load(&from)?;
                    self.store(to, part)?;
                }
            }
            PlaceKind::Texel {
                image, coordinate, ..
            } => self.write_texel(*image, *coordinate, &source)?,
            PlaceKind::Bits(unit, first, width) => {
                let old = self.load(unit)?;
                let new = self.write_bits(old, *first, *width, value);
                self.store(unit, new)?;
            }
            PlaceKind::Swizzle(whole, components) => {
                let is_addressable =
                    !matches!(whole.kind, PlaceKind::Texel { .. } | PlaceKind::Element(..));
                let target = if is_addressable {
                    (**whole).clone()
                } else {
                    self.spill(whole)?
                };
                for (index, (component, _)) in components.iter().zip(self.leaves(&source)?) {
                    let part = self.component(&target, *index)?;
                    self.store(&part, component)?;
                }
                if !is_addressable {
                    self.copy(whole, &target)?;
                }
            }
            // Writing only the chosen part reads nothing: a mesh shader's outputs cannot be read.
            PlaceKind::Element(whole, index)
                if matches!(whole.kind, PlaceKind::Parts(_) | PlaceKind::Swizzle(..))
                    && self.module.known(*index).is_none() =>
            {
                let (index_type, boolean) =
                    (self.type_of(*index), self.module.scalar(Scalar::Bool));
                for (part, position) in self.parts(whole)?.iter().zip(0..) {
                    let position = self.splat_constant(index_type, position);
                    let is_chosen =
                        self.emit(Op::Binary(BinaryOp::Eq), boolean, &[*index, position]);
                    self.only_if(is_chosen, |this| this.store(part, value))?;
                }
            }
            PlaceKind::Element(whole, index) => {
                let copy = self.spill(whole)?;
                let element = self.element(&copy, *index)?;
                self.store(&element, value)?;
                self.copy(whole, &copy)?;
            }
            PlaceKind::Converted(inner) => {
                let value = self.convert(value, place.ty, inner.ty)?;
                self.store(inner, value)?;
            }
            PlaceKind::Negated(inner) => {
                let value = self.emit(Op::Unary(UnaryOp::Neg), self.type_of(value), &[value]);
                self.store(inner, value)?;
            }
        }
        Ok(())
    }

    pub(super) fn copy(&mut self, to: &Place, from: &Place) -> Result<()> {
        let value = self.load(from)?;
        let value = self.convert(value, from.ty, to.ty)?;
        self.store(to, value)
    }

    /// The checker cannot see that a method writes to the object that it is called on.
    fn require_writable(&mut self, pointer: Value) -> Result<()> {
        use StorageClass::{
            HitAttributeKHR, Input, PushConstant, ShaderRecordBufferKHR, Uniform, UniformConstant,
        };
        let is_read_only = match self.module.as_pointer(self.type_of(pointer)) {
            Some((Input | PushConstant | ShaderRecordBufferKHR | Uniform | UniformConstant, _)) => {
                true
            }
            Some((HitAttributeKHR, _)) => self.entry.stage != crate::builtins::Stage::Intersection,
            _ => match self.body.function.root(pointer) {
                Value::Global(root) => self.module.globals[root].has(Decoration::NonWritable),
                _ => false,
            },
        };
        if is_read_only {
            Err(self.error(self.span, "this writes to memory that is read-only"))
        } else {
            Ok(())
        }
    }

    pub(super) fn with_constant(&mut self, op: BinaryOp, left: Value, right: u64) -> Value {
        let ty = self.type_of(left);
        let right = self.splat_constant(ty, right);
        self.emit(Op::Binary(op), ty, &[left, right])
    }

    /// Shifting the field to the top and back extends its sign, if it has one.
    fn read_bits(&mut self, unit: Value, first: u32, width: u32, ty: crate::ir::TypeId) -> Value {
        let scalar = self
            .module
            .as_vector(ty)
            .map_or(Scalar::U32, |found| found.0);
        if width == 0 {
            return self.splat_constant(ty, 0);
        }
        if scalar == Scalar::Bool {
            let lowest_bit = self.with_constant(BinaryOp::And, unit, 1 << first);
            return self.emit(Op::Convert, ty, &[lowest_bit]);
        }
        let size = scalar.bits();
        let unit = self.emit(Op::Convert, ty, &[unit]);
        let at_top = self.with_constant(BinaryOp::Shl, unit, (size - first - width).into());
        self.with_constant(BinaryOp::Shr, at_top, (size - width).into())
    }

    pub(super) fn write_bits(
        &mut self,
        unit: Value,
        first: u32,
        width: u32,
        value: Value,
    ) -> Value {
        let ty = self.type_of(unit);
        let mask = Scalar::U64.wrap((((1u128 << width) - 1) << first) as u64);
        let value = self.emit(Op::Convert, ty, &[value]);
        let shifted = self.with_constant(BinaryOp::Shl, value, first.into());
        let (new, kept) = (
            self.with_constant(BinaryOp::And, shifted, mask),
            self.with_constant(BinaryOp::And, unit, !mask),
        );
        self.emit(Op::Binary(BinaryOp::Or), ty, &[kept, new])
    }
}
