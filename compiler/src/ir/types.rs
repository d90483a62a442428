//! The IR's types and constants, both interned.

use super::{Annotation, ConstantId, Table, TypeId};
use crate::scalar::Scalar;
use crate::vocabulary::Texture;
use rspirv::spirv::{ImageFormat, StorageClass};
use rustc_hash::FxHashMap;
use std::hash::Hash;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Scalar(Scalar),
    /// A vector of two to four components.
    Vector(Scalar, u8),
    /// A matrix of floats: rows, then columns, two to four of each. Indexing gives a row, which
    /// SPIR-V calls a column.
    Matrix(Scalar, u8, u8),
    /// A length of 0 is decided at run time, and a stride of 0 is left to the driver.
    Array {
        element: TypeId,
        length: u32,
        stride: u32,
    },
    Struct(Struct),
    Pointer(StorageClass, TypeId),
    /// Stands for a resource in variables and values. At run time it is only an index into an array
    /// of resources; the `resolve` pass finds which array.
    Handle,
    Image(Image),
    Sampler {
        comparison: bool,
    },
    AccelerationStructure,
    RayQuery,
    /// Inline SPIR-V.
    Spirv {
        opcode: u32,
        operands: Vec<TypeOperand>,
    },
}

impl Type {
    /// The component type of a scalar, a vector or a matrix.
    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            Type::Scalar(scalar) | Type::Vector(scalar, _) | Type::Matrix(scalar, ..) => {
                Some(scalar)
            }
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    pub name: String,
    /// The whole contents of a buffer.
    pub is_block: bool,
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    pub name: String,
    pub ty: TypeId,
    /// The member's decorations, which include its layout.
    pub decorations: Vec<Annotation>,
    /// Whether the source chose its offset.
    pub is_placed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub texture: Texture,
    pub scalar: Scalar,
    pub format: ImageFormat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeOperand {
    Type(TypeId),
    Constant(ConstantId),
    Literal(u32),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    pub ty: TypeId,
    pub kind: ConstantKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstantKind {
    Scalar(u64),
    Composite(Vec<ConstantId>),
    /// The zero of any type but a scalar.
    Zero,
    Specialisation {
        name: String,
        id: u32,
        default: u64,
    },
}

/// A list in which each item appears once. An item refers only to earlier ones.
pub struct Interner<Id, T> {
    items: Table<Id, T>,
    ids: FxHashMap<T, Id>,
}

impl<Id, T> Default for Interner<Id, T> {
    fn default() -> Self {
        Interner {
            items: Table::new(),
            ids: FxHashMap::default(),
        }
    }
}

impl<Id: Copy + From<usize>, T: Clone + Eq + Hash> Interner<Id, T> {
    pub fn intern(&mut self, item: T) -> Id {
        if let Some(id) = self.ids.get(&item) {
            return *id;
        }
        let id = Id::from(self.items.len());
        self.items.push(item.clone());
        self.ids.insert(item, id);
        id
    }
}

impl<Id, T> std::ops::Deref for Interner<Id, T> {
    type Target = Table<Id, T>;

    fn deref(&self) -> &Table<Id, T> {
        &self.items
    }
}
