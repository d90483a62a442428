//! A place is where an expression's value lives, so that it can be read, written or narrowed to a
//! part.

use super::Lowerer;
use super::signature::Node;
use super::types::{Layout, is_native_matrix};
use crate::check::layout;
use crate::check::types::{Type, TypeId};
use crate::diagnostic::Result;
use crate::ir::{Op, Value};
use crate::scalar::{BinaryOp, Scalar};
use crate::vocabulary::{Prim, Shape};
use std::rc::Rc;

#[derive(Clone)]
pub struct Place {
    pub ty: TypeId,
    pub kind: PlaceKind,
}

#[derive(Clone)]
pub enum PlaceKind {
    Memory(Value, Option<Layout>),
    /// A value that is not stored anywhere. A write to it is lost.
    Value(Value),
    Texel {
        image: Value,
        coordinate: Value,
        level: Option<Value>,
    },
    /// A bitfield: the word that holds it, its first bit, and its width.
    Bits(Rc<Place>, u32, u32),
    Swizzle(Rc<Place>, Rc<[u8]>),
    /// A place for each field, element or component.
    Parts(Rc<[Place]>),
    /// A part of something that can only be read and written whole.
    Element(Rc<Place>, Value),
    /// Something of another numeric type.
    Converted(Rc<Place>),
    Negated(Rc<Place>),
    /// An array of resources, by the handle of its first.
    Resources(Value),
    /// A mesh shader's array of outputs, which is an array for each of its leaves.
    Vertices(Rc<Node>),
}

impl Place {
    pub fn memory(pointer: Value, ty: TypeId) -> Place {
        Place {
            ty,
            kind: PlaceKind::Memory(pointer, None),
        }
    }

    pub fn value(value: Value, ty: TypeId) -> Place {
        Place {
            ty,
            kind: PlaceKind::Value(value),
        }
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn access(&mut self, pointer: Value, index: Value) -> Value {
        let (space, whole) = self
            .module
            .as_pointer(self.type_of(pointer))
            .expect("memory is named by a pointer");
        let part = self
            .module
            .part_type(whole, self.module.known(index).unwrap_or(0) as u32)
            .expect("the checker allows only parts that exist");
        let ty = self.module.pointer(space, part);
        self.emit(Op::Access, ty, &[pointer, index])
    }

    pub(super) fn access_at(&mut self, pointer: Value, index: u32) -> Value {
        let index = self.module.uint(index);
        self.access(pointer, index)
    }

    pub(super) fn extract(&mut self, whole: Value, index: u32) -> Value {
        let ty = self
            .module
            .part_type(self.type_of(whole), index)
            .expect("the checker allows only parts that exist");
        self.emit(Op::Extract(index), ty, &[whole])
    }

    /// Writing a bitfield reads its word, and one undefined bit makes a whole word undefined. So a
    /// variable that holds bitfields starts as zero.
    pub(super) fn temporary(&mut self, name: &str, ty: TypeId) -> Place {
        let lowered = self.value_type(ty);
        let variable = self
            .body
            .function
            .add_local(&mut self.module, name, lowered);
        if self.types.summary(ty).has_bitfields {
            let zero = self.zero(ty);
            self.emit_effect(Op::Store, &[variable, zero]);
        }
        Place::memory(variable, ty)
    }

    /// A copy that can be indexed and changed.
    pub(super) fn spill(&mut self, place: &Place) -> Result<Place> {
        let (value, copy) = (self.load(place)?, self.temporary("copy", place.ty));
        self.store(&copy, value).map(|()| copy)
    }

    pub(super) fn field(&mut self, whole: &Place, index: usize) -> Result<Place> {
        let fields = self.types.fields(whole.ty);
        let field = fields[index];
        let storage = self
            .storages
            .entry(whole.ty)
            .or_insert_with(|| layout::storage(&self.types, fields))[index];
        let kind = match &whole.kind {
            PlaceKind::Parts(parts) => return Ok(parts[index].clone()),
            PlaceKind::Memory(pointer, layout) => PlaceKind::Memory(
                self.access_at(*pointer, storage.member),
                layout.map(|layout| Layout {
                    row_major: field.row_major,
                    ..layout
                }),
            ),
            _ => {
                let value = self.load(whole)?;
                PlaceKind::Value(self.extract(value, storage.member))
            }
        };
        let member = Place {
            ty: storage.ty,
            kind,
        };
        Ok(match storage.bits {
            Some((first, width)) => Place {
                ty: field.ty,
                kind: PlaceKind::Bits(Rc::new(member), first, width),
            },
            None => member,
        })
    }

    pub(super) fn element_type(&mut self, ty: TypeId) -> TypeId {
        match self.types.get(ty) {
            Type::Array(element, _) => element,
            Type::Object(object) => object.element,
            Type::Numeric(prim, Shape::Matrix(_, columns)) => {
                self.types.shaped(prim, Shape::Vector(columns))
            }
            Type::Numeric(prim, _) => self.types.scalar(prim),
            _ => ty,
        }
    }

    pub(super) fn element_at(&mut self, whole: &Place, index: u32) -> Result<Place> {
        let index = self.module.uint(index);
        self.element(whole, index)
    }

    /// An array's element, a matrix's row or a vector's component.
    pub(super) fn element(&mut self, whole: &Place, index: Value) -> Result<Place> {
        let ty = self.element_type(whole.ty);
        // An unsized array of resources is the handle of its first.
        if matches!(self.types.get(whole.ty), Type::Array(_, None))
            && self.types.summary(ty).has_objects
        {
            let first = self.load(whole)?;
            return Ok(self.resource_at(first, ty, index));
        }
        let shape = self.types.numeric(whole.ty).map(|found| found.1);
        let known = self.module.known(index).map(|index| index as usize);
        // Such a type is represented as its only element.
        let is_single = matches!(
            shape,
            Some(Shape::Scalar | Shape::Vector(1) | Shape::Matrix(1, _))
        );
        let kind = match (&whole.kind, shape, known) {
            (PlaceKind::Memory(pointer, Some(layout)), Some(Shape::Matrix(rows, columns)), _)
                if self.is_stored_as_columns(whole.ty, *layout) =>
            {
                let scalar = self.element_type(ty);
                let components = (0..columns.into()).map(|column| {
                    let column = self.access_at(*pointer, column);
                    Place {
                        ty: scalar,
                        kind: PlaceKind::Memory(
                            if rows > 1 {
                                self.access(column, index)
                            } else {
                                column
                            },
                            Some(*layout),
                        ),
                    }
                });
                PlaceKind::Parts(components.collect())
            }
            (PlaceKind::Memory(..) | PlaceKind::Value(_), ..) if is_single => whole.kind.clone(),
            (PlaceKind::Memory(pointer, layout), ..) => {
                PlaceKind::Memory(self.access(*pointer, index), *layout)
            }
            (PlaceKind::Value(value), _, Some(known))
                if known < self.module.part_count(self.type_of(*value)) as usize =>
            {
                PlaceKind::Value(self.extract(*value, known as u32))
            }

            (PlaceKind::Value(_), ..) => {
                let copy = self.spill(whole)?;
                return self.element(&copy, index);
            }
            (PlaceKind::Resources(handle), ..) => return Ok(self.resource_at(*handle, ty, index)),
            (PlaceKind::Vertices(node), ..) => return self.interface_place(node, ty, Some(index)),
            (PlaceKind::Parts(parts), Some(Shape::Matrix(rows, columns)), Some(row))
                if row < rows.into() =>
            {
                PlaceKind::Parts(parts[row * usize::from(columns)..][..columns.into()].into())
            }
            (
                PlaceKind::Parts(parts),
                None | Some(Shape::Scalar | Shape::Vector(_)),
                Some(known),
            ) if known < parts.len() => {
                return Ok(parts[known].clone());
            }
            (PlaceKind::Swizzle(base, components), _, Some(known)) if known < components.len() => {
                return self.component(base, components[known]);
            }
            (PlaceKind::Converted(inner), Some(Shape::Vector(2..)), _) => {
                PlaceKind::Converted(Rc::new(self.element(inner, index)?))
            }
            _ => PlaceKind::Element(Rc::new(whole.clone()), index),
        };
        Ok(Place { ty, kind })
    }

    /// Whether memory holds the matrix as an array of its columns.
    fn is_stored_as_columns(&self, ty: TypeId, layout: Layout) -> bool {
        self.types.numeric(ty).is_some_and(|(prim, shape)| {
            !layout.row_major
                && !is_native_matrix(prim.machine(), shape)
                && layout::stored_vectors(shape, layout.rule, false).is_some()
        })
    }

    /// Arrays of arrays of resources are flat.
    fn resource_at(&mut self, first: Value, ty: TypeId, index: Value) -> Place {
        let uint = self.module.scalar(Scalar::U32);
        let mut offset = self.emit(Op::Convert, uint, &[index]);
        let is_array = matches!(self.types.get(ty), Type::Array(..));
        if is_array {
            let stride = self.module.uint(self.types.summary(ty).leaves as u32);
            offset = self.emit(Op::Binary(BinaryOp::Mul), uint, &[offset, stride]);
        }
        let handle = self.emit(Op::HandleAt, self.type_of(first), &[first, offset]);
        Place {
            ty,
            kind: if is_array {
                PlaceKind::Resources(handle)
            } else {
                PlaceKind::Value(handle)
            },
        }
    }

    /// One component of a scalar, a vector or a matrix, counted row by row.
    pub(super) fn component(&mut self, whole: &Place, index: u8) -> Result<Place> {
        match self.types.numeric(whole.ty) {
            Some((_, Shape::Matrix(_, columns))) => {
                let row = self.element_at(whole, (index / columns).into())?;
                self.element_at(&row, (index % columns).into())
            }
            Some((_, Shape::Vector(_))) => self.element_at(whole, index.into()),
            _ => Ok(whole.clone()),
        }
    }

    /// The fields of a struct, the elements of an array, the rows of a matrix or the components of
    /// a vector.
    pub(super) fn parts(&mut self, whole: &Place) -> Result<Vec<Place>> {
        self.enforce_instruction_limit()?;
        let count = match self.types.get(whole.ty) {
            Type::Struct(_) => {
                return (0..self.types.fields(whole.ty).len())
                    .map(|index| self.field(whole, index))
                    .collect();
            }
            Type::Array(_, length) => length.unwrap_or(0),
            Type::Object(patch) => patch.count,
            Type::Numeric(_, Shape::Matrix(count, _) | Shape::Vector(count)) => count.into(),
            _ => 0,
        };
        self.require_room(count as usize)?;
        (0..count)
            .map(|index| self.element_at(whole, index))
            .collect()
    }

    pub(super) fn with_prim(&mut self, ty: TypeId, prim: Prim) -> TypeId {
        let shape = self
            .types
            .numeric(ty)
            .map_or(Shape::Scalar, |found| found.1);
        self.types.shaped(prim, shape)
    }
}
