//! Types and constants.

use super::{Index, MAX_NESTING};
use crate::spirv::instruction::{Id, Instruction};
use rspirv::spirv::{Dim, ImageFormat, Op, StorageClass};
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Type<'a> {
    Bool,
    Int {
        bits: u32,
        is_signed: bool,
    },
    /// A float with an encoding of its own, such as bfloat16, is not IEEE 754's.
    Float {
        bits: u32,
        is_ieee: bool,
    },
    Vector {
        component: Id,
        count: u32,
    },
    Matrix {
        column: Id,
        count: u32,
    },
    /// The length is the id of a constant, which may be specialised.
    Array {
        element: Id,
        length: Id,
    },
    RuntimeArray {
        element: Id,
    },
    Struct {
        members: &'a [Id],
    },
    Pointer(PointerType),
    Image(ImageType),
    SampledImage {
        image: Id,
    },
    Sampler,
    AccelerationStructure,
    /// Another type, one with a storage class or a dimension that rspirv lacks, or no type at all.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PointerType {
    pub class: StorageClass,
    pub pointee: Id,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ImageType {
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// Whether the image is for sampling, as opposed to storage.
    pub is_sampled: bool,
    pub format: ImageFormat,
}

impl<'a> Type<'a> {
    pub fn declared_by(instruction: &'a Instruction) -> Type<'a> {
        Type::decode(instruction).unwrap_or(Type::Other)
    }

    fn decode(instruction: &'a Instruction) -> Option<Type<'a>> {
        Some(match (instruction.op()?, &instruction.operands[..]) {
            (Op::TypeBool, _) => Type::Bool,
            (Op::TypeInt, &[bits, sign]) => Type::Int {
                bits,
                is_signed: sign != 0,
            },
            (Op::TypeFloat, &[bits, ref encoding @ ..]) => Type::Float {
                bits,
                is_ieee: encoding.is_empty(),
            },
            (Op::TypeVector, &[component, count]) => Type::Vector { component, count },
            (Op::TypeMatrix, &[column, count]) => Type::Matrix { column, count },
            (Op::TypeArray, &[element, length]) => Type::Array { element, length },
            (Op::TypeRuntimeArray, &[element]) => Type::RuntimeArray { element },
            (Op::TypeStruct, members) => Type::Struct { members },
            (Op::TypePointer, &[class, pointee]) => Type::Pointer(PointerType {
                class: StorageClass::from_u32(class)?,
                pointee,
            }),
            (Op::TypeImage, &[_, dim, _, arrayed, multisampled, sampled, format, ..]) => {
                Type::Image(ImageType {
                    dim: Dim::from_u32(dim)?,
                    is_arrayed: arrayed != 0,
                    is_multisampled: multisampled != 0,
                    is_sampled: sampled == 1,
                    format: ImageFormat::from_u32(format)?,
                })
            }
            (Op::TypeSampledImage, &[image]) => Type::SampledImage { image },
            (Op::TypeSampler, _) => Type::Sampler,
            (Op::TypeAccelerationStructureKHR, _) => Type::AccelerationStructure,
            _ => return None,
        })
    }

    /// The types that a composite is made of, or `None` for a type that is no composite.
    fn made_of(&self) -> Option<&[Id]> {
        match self {
            Type::Vector {
                component: part, ..
            }
            | Type::Matrix { column: part, .. }
            | Type::Array { element: part, .. }
            | Type::RuntimeArray { element: part } => Some(std::slice::from_ref(part)),
            Type::Struct { members } => Some(members),
            _ => None,
        }
    }
}

impl Index {
    /// A composite may be made only of earlier composites, so none can contain itself.
    pub(super) fn check_nesting(&self) -> Result<(), String> {
        let mut depths = HashMap::<Id, usize>::new();
        for instruction in &self.instructions {
            let declared = Type::declared_by(instruction);
            let (Some(id), Some(parts)) = (instruction.result, declared.made_of()) else {
                continue;
            };
            let mut depth = 1;
            for &part in parts {
                if let Some(below) = depths.get(&part) {
                    depth = depth.max(below + 1);
                } else if self.type_by_id(part).made_of().is_some() {
                    return Err(format!(
                        "the type %{id} holds %{part} before that is defined"
                    ));
                }
            }
            if depth > MAX_NESTING {
                return Err(format!(
                    "the type %{id} nests over {MAX_NESTING} levels deep"
                ));
            }
            depths.insert(id, depth);
        }
        Ok(())
    }

    /// The type that `id` names.
    pub fn type_by_id(&self, id: Id) -> Type<'_> {
        self.definition(id).map_or(Type::Other, Type::declared_by)
    }

    /// The id of a value's type.
    pub fn type_of(&self, value: Id) -> Option<Id> {
        self.definition(value)?.result_type
    }

    /// The type of a value that is a pointer, such as a variable.
    pub fn pointer_type(&self, value: Id) -> Option<PointerType> {
        match self.type_by_id(self.type_of(value)?) {
            Type::Pointer(pointer) => Some(pointer),
            _ => None,
        }
    }

    /// The type of the elements of an array, with a length or without.
    pub fn element_type(&self, array: Id) -> Option<Id> {
        match self.type_by_id(array) {
            Type::Array { element, .. } | Type::RuntimeArray { element } => Some(element),
            _ => None,
        }
    }

    /// The members' types of a struct. Another type has no members.
    pub fn member_types(&self, id: Id) -> &[Id] {
        match self.type_by_id(id) {
            Type::Struct { members } => members,
            _ => &[],
        }
    }

    /// The type of each part of a composite type. A scalar has no parts, and nor has an array whose
    /// length is no plain constant.
    pub fn part_types(&self, composite: Id) -> impl ExactSizeIterator<Item = Id> {
        let whole = self.type_by_id(composite);
        let count = match whole {
            Type::Vector { count, .. } | Type::Matrix { count, .. } => count as usize,
            Type::Array { length, .. } => self.constant(length).unwrap_or(0) as usize,
            Type::Struct { members } => members.len(),
            _ => 0,
        };
        (0..count).map(move |part| {
            let types = whole.made_of().unwrap_or_default();
            types[part % types.len()]
        })
    }

    /// The type of the scalars of a vector, a matrix or an array. A scalar type is its own.
    pub fn scalar_type(&self, mut id: Id) -> Id {
        while let Some(part) = self.part_types(id).next() {
            id = part;
        }
        id
    }

    /// The bits of a scalar constant, if they fit a word. A null constant of any type gives zero.
    pub fn constant(&self, id: Id) -> Option<u32> {
        let definition = self.definition(id)?;
        match definition.op()? {
            Op::Constant => one_word(definition),
            Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// As [`Self::constant`], or the default value of a specialisation constant.
    pub fn constant_or_default(&self, id: Id) -> Option<u32> {
        match self.definition(id)? {
            definition if definition.is(Op::SpecConstant) => one_word(definition),
            _ => self.constant(id),
        }
    }
}

fn one_word(constant: &Instruction) -> Option<u32> {
    match constant.operands[..] {
        [value] | [value, 0] => Some(value),
        _ => None,
    }
}
