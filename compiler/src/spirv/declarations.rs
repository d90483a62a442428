//! Types, constants and global variables.

use super::sections::Section;
use super::{Id, Words, Writer};
use crate::ir::{self, ConstantId, ConstantKind, Type, TypeId, TypeOperand};
use crate::scalar::Scalar;
use crate::vocabulary::{Access, Dimension};
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op, StorageClass};
use smallvec::smallvec;

impl Writer<'_> {
    pub(super) fn declare(&mut self, op: Op, ty: Option<Id>, words: &[u32]) -> Id {
        let id = self.id();
        self.out.add(Section::Declarations, op, ty, Some(id), words);
        id
    }

    pub(super) fn declare_once(&mut self, op: Op, ty: Option<Id>, words: &[u32]) -> Id {
        let key = (op, ty, Words::from_slice(words));
        self.unique.get(&key).copied().unwrap_or_else(|| {
            let id = self.declare(op, ty, words);
            *self.unique.entry(key).or_insert(id)
        })
    }

    /// A scalar where `width` is 1.
    pub(super) fn vector(&mut self, scalar: Scalar, width: u8) -> Id {
        match scalar {
            Scalar::F16 => self.require(Capability::Float16),
            Scalar::F64 => self.require(Capability::Float64),
            Scalar::I16 | Scalar::U16 => self.require(Capability::Int16),
            Scalar::I64 | Scalar::U64 => self.require(Capability::Int64),
            _ => {}
        }
        let component = match scalar {
            Scalar::Bool => self.declare_once(Op::TypeBool, None, &[]),
            _ if scalar.is_float() => self.declare_once(Op::TypeFloat, None, &[scalar.bits()]),
            _ => self.declare_once(
                Op::TypeInt,
                None,
                &[scalar.bits(), scalar.is_signed().into()],
            ),
        };
        if width == 1 {
            component
        } else {
            self.declare_once(Op::TypeVector, None, &[component, width.into()])
        }
    }

    /// Before SPIR-V 1.3, storage buffers are uniform buffers with another decoration.
    fn storage_class(&self, space: StorageClass) -> u32 {
        (if space == StorageClass::StorageBuffer && self.module.spirv_minor < 3 {
            StorageClass::Uniform
        } else {
            space
        }) as u32
    }

    pub(super) fn ty(&mut self, id: TypeId) -> Id {
        if self.types[id] == 0 {
            self.types[id] = self.new_type(self.module.ty(id));
        }
        self.types[id]
    }

    fn new_type(&mut self, ty: &Type) -> Id {
        let (op, words): (Op, Words) = match *ty {
            Type::Void => (Op::TypeVoid, smallvec![]),
            Type::Scalar(scalar) => return self.vector(scalar, 1),
            Type::Handle => return self.vector(Scalar::U32, 1),
            Type::Vector(scalar, width) => return self.vector(scalar, width),
            Type::Matrix(scalar, rows, columns) => (
                Op::TypeMatrix,
                smallvec![self.vector(scalar, columns), rows.into()],
            ),
            Type::Array {
                element, length: 0, ..
            } => (Op::TypeRuntimeArray, smallvec![self.ty(element)]),
            Type::Array {
                element, length, ..
            } => (
                Op::TypeArray,
                smallvec![self.ty(element), self.uint(length)],
            ),
            Type::Struct(ref definition) => return self.struct_type(definition),
            Type::Pointer(space, to) => {
                if space == StorageClass::PhysicalStorageBuffer {
                    self.require(Capability::PhysicalStorageBufferAddresses);
                    self.has_16_bit_scalars[to]
                        .then(|| self.require(Capability::StorageBuffer16BitAccess));
                }
                (
                    Op::TypePointer,
                    smallvec![self.storage_class(space), self.ty(to)],
                )
            }
            Type::Image(image) if image.texture.combined => {
                (Op::TypeSampledImage, smallvec![self.image_type(image)])
            }
            Type::Image(image) => return self.image_type(image),
            Type::Sampler { .. } => (Op::TypeSampler, smallvec![]),
            Type::AccelerationStructure => {
                if !self
                    .module
                    .entries
                    .iter()
                    .any(|entry| entry.stage.is_ray_tracing())
                {
                    self.require(Capability::RayQueryKHR);
                }
                (Op::TypeAccelerationStructureKHR, smallvec![])
            }
            Type::RayQuery => {
                self.require(Capability::RayQueryKHR);
                (Op::TypeRayQueryKHR, smallvec![])
            }
            Type::Spirv {
                opcode,
                ref operands,
            } => {
                let words = operands.iter().map(|operand| match *operand {
                    TypeOperand::Type(ty) => self.ty(ty),
                    TypeOperand::Constant(constant) => self.constant(constant),
                    TypeOperand::Literal(word) => word,
                });
                let words = words.collect();
                (self.opcode(opcode), words)
            }
        };
        let Type::Array {
            stride: stride @ 1..,
            ..
        } = *ty
        else {
            return self.declare_once(op, None, &words);
        };
        let id = self.declare(op, None, &words);
        self.decorate(id, Decoration::ArrayStride, &[stride]);
        id
    }

    pub(super) fn opcode(&mut self, number: u32) -> Op {
        let complaint = match Op::from_u32(number) {
            Some(op) if format!("{op:?}").contains("Cooperative") => {
                "hlslc does not support cooperative matrices and vectors".into()
            }
            Some(op) => return op,
            None => format!("{number} is not an opcode of SPIR-V"),
        };
        self.diagnostics.error(self.span, complaint);
        Op::Nop
    }

    fn struct_type(&mut self, definition: &ir::Struct) -> Id {
        let members: Vec<_> = definition
            .members
            .iter()
            .map(|member| self.ty(member.ty))
            .collect();
        let id = self.declare(Op::TypeStruct, None, &members);
        self.name(id, &definition.name);
        for (member, index) in definition.members.iter().zip(0..) {
            let operands = [
                Operand::IdRef(id),
                Operand::LiteralBit32(index),
                member.name.as_str().into(),
            ];
            self.out
                .add_operands(Section::Names, Op::MemberName, None, None, operands);
            member
                .decorations
                .iter()
                .for_each(|decoration| self.annotate(&[id, index], decoration));
        }
        id
    }

    pub(super) fn image_type(&mut self, image: ir::Image) -> Id {
        use ImageFormat::*;
        let texture = image.texture;
        let is_storage = texture.access != Access::Read;
        let (dimension, capabilities) = match texture.dimension {
            Dimension::D1 => (Dim::Dim1D, [Capability::Sampled1D, Capability::Image1D]),
            Dimension::D2 => (Dim::Dim2D, [Capability::Shader; 2]),
            Dimension::D3 => (Dim::Dim3D, [Capability::Shader; 2]),
            Dimension::Cube => (
                Dim::DimCube,
                [if texture.arrayed {
                    Capability::SampledCubeArray
                } else {
                    Capability::Shader
                }; 2],
            ),
            Dimension::Buffer => (
                Dim::DimBuffer,
                [Capability::SampledBuffer, Capability::ImageBuffer],
            ),
            Dimension::Subpass => (Dim::DimSubpassData, [Capability::InputAttachment; 2]),
        };
        self.require(capabilities[usize::from(is_storage)]);
        match image.format {
            _ if image.scalar.bits() == 64 => self.require(Capability::Int64ImageEXT),
            Unknown | Rgba32f | Rgba16f | R32f | Rgba8 | Rgba8Snorm | Rgba32i | Rgba16i
            | Rgba8i | R32i | Rgba32ui | Rgba16ui | Rgba8ui | R32ui => {}
            _ => self.require(Capability::StorageImageExtendedFormats),
        }
        // HLSL does not say whether a texture holds depth.
        let (component, depth_unknown) = (self.vector(image.scalar, 1), 2);
        let sampled = if is_storage || texture.dimension == Dimension::Subpass {
            2
        } else {
            1
        };
        let words = [
            component,
            dimension as u32,
            depth_unknown,
            texture.arrayed.into(),
            texture.multisampled.into(),
            sampled,
            image.format as u32,
        ];
        self.declare_once(Op::TypeImage, None, &words)
    }

    pub(super) fn uint(&mut self, value: u32) -> Id {
        self.splat(Scalar::U32, 1, value.into())
    }

    pub(super) fn splat(&mut self, scalar: Scalar, width: u8, bits: u64) -> Id {
        let ty = Some(self.vector(scalar, width));
        match scalar {
            _ if width > 1 => {
                let component = self.splat(scalar, 1, bits);
                self.declare_once(Op::ConstantComposite, ty, &[component; 4][..width.into()])
            }
            Scalar::Bool => self.declare_once(
                if bits == 0 {
                    Op::ConstantFalse
                } else {
                    Op::ConstantTrue
                },
                ty,
                &[],
            ),
            _ => self.declare_once(Op::Constant, ty, &literal(scalar, bits)),
        }
    }

    pub(super) fn constant(&mut self, id: ConstantId) -> Id {
        if self.constants[id] == 0 {
            self.constants[id] = self.new_constant(self.module.constant(id));
        }
        self.constants[id]
    }

    fn new_constant(&mut self, constant: &ir::Constant) -> Id {
        let (ty, scalar) = (
            Some(self.ty(constant.ty)),
            self.module
                .as_vector(constant.ty)
                .map_or(Scalar::U32, |found| found.0),
        );
        match constant.kind {
            ConstantKind::Scalar(bits) => self.splat(scalar, 1, bits),
            // Image operands must be spelt out.
            ConstantKind::Zero
                if let Some((scalar, width)) = self.module.as_vector(constant.ty) =>
            {
                self.splat(scalar, width, 0)
            }
            ConstantKind::Zero => self.declare_once(Op::ConstantNull, ty, &[]),
            ConstantKind::Composite(ref parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.constant(*part)).collect();
                self.declare_once(Op::ConstantComposite, ty, &parts)
            }
            ConstantKind::Specialisation {
                ref name,
                id: number,
                default,
            } => {
                let id = match (scalar, default) {
                    (Scalar::Bool, 0) => self.declare(Op::SpecConstantFalse, ty, &[]),
                    (Scalar::Bool, _) => self.declare(Op::SpecConstantTrue, ty, &[]),
                    _ => self.declare(Op::SpecConstant, ty, &literal(scalar, default)),
                };
                self.name(id, name);
                self.decorate(id, Decoration::SpecId, &[number]);
                id
            }
        }
    }

    pub(super) fn global(&mut self, index: ir::GlobalId) -> Id {
        if self.globals[index] != 0 {
            return self.globals[index];
        }
        let (global, (space, contents)) =
            (&self.module.globals[index], self.module.global_type(index));
        let mut words = vec![self.storage_class(space)];
        words.extend(global.initial.map(|initial| self.constant(initial)));
        let ty = self.ty(global.ty);
        let id = self.declare(Op::Variable, Some(ty), &words);
        self.name(id, &global.name);
        self.describe_global(index, id);
        global
            .decorations
            .iter()
            .for_each(|decoration| self.annotate(&[id], decoration));
        let element = if let Type::Array { element, .. } = *self.module.ty(contents) {
            element
        } else {
            contents
        };
        if matches!(self.module.ty(contents), Type::Array { length: 0, .. }) {
            self.require(Capability::RuntimeDescriptorArray);
        }
        if matches!(
            self.module.ty(element),
            Type::Struct(ir::Struct { is_block: true, .. })
        ) {
            let (block, is_legacy) = (self.ty(element), words[0] != space as u32);
            if self.blocks.insert(block) {
                self.decorate(
                    block,
                    if is_legacy {
                        Decoration::BufferBlock
                    } else {
                        Decoration::Block
                    },
                    &[],
                );
            }
        }
        let narrow_storage = match space {
            StorageClass::StorageBuffer | StorageClass::ShaderRecordBufferKHR => {
                Some(Capability::StorageBuffer16BitAccess)
            }
            StorageClass::Uniform => Some(Capability::UniformAndStorageBuffer16BitAccess),
            StorageClass::PushConstant => Some(Capability::StoragePushConstant16),
            StorageClass::Input | StorageClass::Output => Some(Capability::StorageInputOutput16),
            _ => None,
        };
        if let Some(capability) = narrow_storage
            && self.has_16_bit_scalars[contents]
        {
            self.require(capability);
        }
        self.globals[index] = id;
        id
    }
}

/// A narrow signed integer is sign-extended to a word.
pub fn literal(scalar: Scalar, bits: u64) -> Words {
    let bits = if scalar.is_signed() {
        scalar.integer_value(bits) as u64
    } else {
        bits
    };
    Words::from_slice(&[bits as u32, (bits >> 32) as u32][..scalar.bits().div_ceil(32) as usize])
}
