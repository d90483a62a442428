//! Resources: their IR types, and reaching them through handles.

use super::Lowerer;
use super::places::{Place, PlaceKind};
use super::types::Layout;
use crate::check::hir::Expr;
use crate::check::layout::Rule;
use crate::check::types::{Object, Type, TypeId};
use crate::diagnostic::Result;
use crate::intrinsics::Intrinsic;
use crate::ir::{self, Op, Value};
use crate::options;
use crate::scalar::Scalar;
use crate::vocabulary::{Access, ObjectKind, Prim, Texture};
use rspirv::spirv::{ImageFormat, StorageClass};

/// The IR globals of one HLSL global. A struct of resources has several.
#[derive(Clone)]
pub enum Resource {
    Global(ir::GlobalId),
    Parts(Vec<Resource>),
}

/// Images hold 32-bit components, or 64-bit integers.
pub fn sampled_scalar(prim: Prim) -> Scalar {
    match prim.machine() {
        wide @ (Scalar::I64 | Scalar::U64) => wide,
        scalar if scalar.is_float() => Scalar::F32,
        scalar => Scalar::integer(32, scalar.is_signed()),
    }
}

/// The format that DXC infers for a storage image.
fn implied_format(prim: Prim, components: u32) -> ImageFormat {
    use ImageFormat::*;
    let [one, two, four] = match prim {
        Prim::Int64 => [R64i, Unknown, Unknown],
        Prim::Uint64 => [R64ui, Unknown, Unknown],
        Prim::Float16 | Prim::MinFloat => [R16f, Rg16f, Rgba16f],
        Prim::Int16 | Prim::MinInt => [R16i, Rg16i, Rgba16i],
        Prim::Uint16 | Prim::MinUint => [R16ui, Rg16ui, Rgba16ui],
        Prim::Int => [R32i, Rg32i, Rgba32i],
        Prim::Uint | Prim::Bool => [R32ui, Rg32ui, Rgba32ui],
        _ => [R32f, Rg32f, Rgba32f],
    };
    [one, two, Unknown, four][components as usize - 1]
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn rule(&self, kind: ObjectKind) -> Rule {
        match (self.options.layout, kind) {
            (options::LayoutFlag::Relaxed, ObjectKind::ConstantBuffer) => Rule::Relaxed140,
            (options::LayoutFlag::Relaxed, _) => Rule::Relaxed430,
            (options::LayoutFlag::Gl, ObjectKind::ConstantBuffer) => Rule::Std140,
            (options::LayoutFlag::Gl, _) => Rule::Std430,
            (options::LayoutFlag::Dx, ObjectKind::ConstantBuffer | ObjectKind::TextureBuffer) => {
                Rule::Registers
            }
            (options::LayoutFlag::Dx | options::LayoutFlag::Scalar, _) => Rule::Scalar,
        }
    }

    pub(super) fn layout_of(&self, object: Object) -> Layout {
        let rule = if matches!(object.kind, ObjectKind::Bytes(_)) {
            Rule::Scalar
        } else {
            self.rule(object.kind)
        };
        Layout {
            rule,
            row_major: object.row_major.unwrap_or(self.options.row_major),
        }
    }

    /// Each kind of buffer has block types of its own, since Vulkan 1.0 marks the kind on the type.
    pub(super) fn block_type(&mut self, kind: &str, ty: TypeId, rule: Rule) -> ir::TypeId {
        let mut definition = ir::Struct {
            is_block: true,
            ..self.struct_type(ty, Some(rule))
        };
        // The struct of a `cbuffer` is already named after its buffer.
        if !matches!(self.types.get(ty), Type::Struct(id) if self.types.structs[id.0].is_implicit) {
            definition.name = format!("type.{kind}.{}", definition.name);
        }
        self.module.add_type(ir::Type::Struct(definition))
    }

    fn wrapping_block(
        &mut self,
        name: String,
        member: &str,
        ty: TypeId,
        layout: Layout,
    ) -> ir::TypeId {
        let members = vec![self.member(member, ty, layout, 0)];
        self.module.add_type(ir::Type::Struct(ir::Struct {
            name,
            is_block: true,
            members,
        }))
    }

    pub(super) fn counter_type(&mut self) -> ir::TypeId {
        self.wrapping_block(
            "type.ACSBuffer.counter".into(),
            "counter",
            TypeId::INT,
            Layout {
                rule: Rule::Scalar,
                row_major: false,
            },
        )
    }

    pub(super) fn resource_type(
        &mut self,
        object: Object,
        format: Option<ImageFormat>,
    ) -> (StorageClass, ir::TypeId) {
        let ty = match object.kind {
            ObjectKind::Texture(texture) => {
                let (prim, components) = self
                    .types
                    .numeric(object.element)
                    .map_or((Prim::Float, 4), |(prim, shape)| (prim, shape.count()));
                let is_implied =
                    texture.access != Access::Read && !self.options.unknown_image_format;
                let format = format.unwrap_or(if is_implied {
                    implied_format(prim, components)
                } else {
                    ImageFormat::Unknown
                });
                let access = if texture.access == Access::Ordered {
                    Access::Write
                } else {
                    texture.access
                };
                ir::Type::Image(ir::Image {
                    texture: Texture { access, ..texture },
                    scalar: sampled_scalar(prim),
                    format,
                })
            }
            ObjectKind::Sampler { comparison } => ir::Type::Sampler { comparison },
            ObjectKind::AccelerationStructure => ir::Type::AccelerationStructure,
            ObjectKind::RayQuery => {
                return (
                    StorageClass::Private,
                    self.module.add_type(ir::Type::RayQuery),
                );
            }
            ObjectKind::ConstantBuffer => {
                return (
                    StorageClass::Uniform,
                    self.block_type(&object.kind.name(), object.element, self.rule(object.kind)),
                );
            }
            ObjectKind::TextureBuffer => {
                return (
                    StorageClass::StorageBuffer,
                    self.block_type(&object.kind.name(), object.element, self.rule(object.kind)),
                );
            }
            kind => {
                let element = if matches!(kind, ObjectKind::Bytes(_)) {
                    TypeId::UINT
                } else {
                    object.element
                };
                let (array, name) = (
                    self.types.intern(Type::Array(element, None)),
                    format!("type.{}.{}", kind.name(), self.types.name(element)),
                );
                return (
                    StorageClass::StorageBuffer,
                    self.wrapping_block(name, "data", array, self.layout_of(object)),
                );
            }
        };
        (StorageClass::UniformConstant, self.module.add_type(ty))
    }

    pub(super) fn resource_place(&mut self, resource: &Resource, ty: TypeId) -> Place {
        let kind = match resource {
            Resource::Global(global) if !self.types.summary(ty).has_objects => {
                PlaceKind::Memory(Value::Global(*global), None)
            }
            Resource::Global(global) => {
                let handle = self.module.add_type(ir::Type::Handle);
                let handle = self.emit(Op::Handle, handle, &[Value::Global(*global)]);
                if self.types.object(ty).is_some() {
                    PlaceKind::Value(handle)
                } else {
                    PlaceKind::Resources(handle)
                }
            }
            Resource::Parts(parts) => {
                let places = parts.iter().enumerate().map(|(index, part)| {
                    let part_type = self
                        .types
                        .fields(ty)
                        .get(index)
                        .map(|field| field.ty)
                        .unwrap_or_else(|| self.element_type(ty));
                    self.resource_place(part, part_type)
                });
                PlaceKind::Parts(places.collect())
            }
        };
        Place { ty, kind }
    }

    /// A pointer to the resource that `expr` stands for.
    pub(super) fn resolve(&mut self, expr: Expr<'a>) -> Result<Value> {
        let place = self.place(expr)?;
        self.resolve_place(&place)
    }

    pub(super) fn resolve_place(&mut self, place: &Place) -> Result<Value> {
        let object = self
            .types
            .object(place.ty)
            .expect("the checker passes only objects");
        self.entry.is_ordered |= object.kind.access() == Access::Ordered;
        let handle = self.load(place)?;
        if let Some(global) = ir::fold::direct_global(&self.body.function, handle)
            && !matches!(
                self.module.ty(self.module.global_type(global).1),
                ir::Type::Array { .. }
            )
        {
            return Ok(Value::Global(global));
        }
        let (space, ty) = self.resource_type(object, None);
        let pointer = self.module.pointer(space, ty);
        Ok(self.emit(Op::Resolve, pointer, &[handle]))
    }

    pub(super) fn contents(&mut self, buffer: Expr<'a>, ty: TypeId) -> Result<Place> {
        let (block, object) = (
            self.resolve(buffer)?,
            self.types
                .object(buffer.ty)
                .expect("only a buffer has contents"),
        );
        let pointer = if matches!(self.types.get(ty), Type::Struct(_)) {
            block
        } else {
            self.access_at(block, 0)
        };
        Ok(Place {
            ty,
            kind: PlaceKind::Memory(pointer, Some(self.layout_of(object))),
        })
    }

    pub(super) fn counter(&mut self, buffer: Expr<'a>) -> Result<Place> {
        let (handle, block) = (self.value(buffer)?, self.counter_type());
        let pointer = self.module.pointer(StorageClass::StorageBuffer, block);
        let block = self.emit(Op::ResolveCounter, pointer, &[handle]);
        Ok(Place::memory(self.access_at(block, 0), TypeId::INT))
    }

    pub(super) fn at_address(&mut self, address: Expr<'a>, ty: TypeId) -> Result<Place> {
        let (address, layout) = (
            self.value(address)?,
            Layout {
                rule: self.rule(ObjectKind::Append),
                row_major: self.options.row_major,
            },
        );
        // A matrix has its layout only as a member.
        let block = self.wrapping_block(
            format!("type.BufferPointer.{}", self.types.name(ty)),
            "value",
            ty,
            layout,
        );
        let conversion = ir::InlineInstruction {
            opcode: rspirv::spirv::Op::ConvertUToPtr as u32,
            ..Default::default()
        };
        let (op, pointer) = (
            Op::Inline(self.module.instructions.intern(conversion)),
            self.module
                .pointer(StorageClass::PhysicalStorageBuffer, block),
        );
        let block = self.emit(op, pointer, &[address]);
        Ok(Place {
            ty,
            kind: PlaceKind::Memory(self.access_at(block, 0), Some(layout)),
        })
    }

    pub(super) fn image_of(&self, pointer: Value) -> ir::Image {
        match self
            .module
            .as_pointer(self.type_of(pointer))
            .map(|found| self.module.ty(found.1))
        {
            Some(ir::Type::Image(image)) => *image,
            _ => unreachable!("a texture resolves to an image"),
        }
    }

    /// Image instructions give four components; `ty` says how many are wanted, and as what.
    pub(super) fn image_result(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Value],
        ty: TypeId,
    ) -> Value {
        let (scalar, wanted) = (self.image_of(arguments[0]).scalar, self.value_type(ty));
        let width = self.module.as_vector(wanted).map_or(4, |found| found.1);
        let (full, narrow) = (
            self.module.vector(scalar, 4),
            self.module.vector(scalar, width),
        );
        let texel = self.emit(Op::Intrinsic(intrinsic), full, arguments);
        let texel = self.emit(
            if width == 1 {
                Op::Extract(0)
            } else {
                Op::Shuffle([0, 1, 2, 3])
            },
            narrow,
            &[texel],
        );
        self.emit(Op::Convert, wanted, &[texel])
    }

    pub(super) fn read_texel(
        &mut self,
        image: Value,
        coordinate: Value,
        level: Option<Value>,
        ty: TypeId,
    ) -> Value {
        let texture = self.image_of(image).texture;
        let level = level.unwrap_or_else(|| self.zero(TypeId::INT));
        if texture.has_mips() {
            let count = texture.coordinates();
            let mut parts: Vec<_> = (0..count.into())
                .map(|axis| {
                    if count == 1 {
                        coordinate
                    } else {
                        self.extract(coordinate, axis)
                    }
                })
                .collect();
            parts.push(level);
            let located = self.module.vector(Scalar::I32, count + 1);
            let located = self.emit(Op::Construct, located, &parts);
            return self.image_result(Intrinsic::FetchedLoad, &[image, located], ty);
        }
        match (texture.multisampled, texture.access) {
            (true, _) => {
                self.image_result(Intrinsic::MultisampledLoad, &[image, coordinate, level], ty)
            }
            (_, Access::Read) => self.image_result(Intrinsic::BufferLoad, &[image, coordinate], ty),
            _ => self.image_result(Intrinsic::StorageLoad, &[image, coordinate], ty),
        }
    }

    /// Writes four components, since the format may have more than the type.
    pub(super) fn write_texel(
        &mut self,
        image: Value,
        coordinate: Value,
        source: &Place,
    ) -> Result<()> {
        let scalar = self.image_of(image).scalar;
        let (component, full) = (self.module.scalar(scalar), self.module.vector(scalar, 4));
        let mut parts: Vec<_> = self
            .leaves(source)?
            .into_iter()
            .map(|(leaf, _)| self.emit(Op::Convert, component, &[leaf]))
            .collect();
        parts.resize(4, self.module.scalar_constant(scalar, 0));
        let texel = self.emit(Op::Construct, full, &parts);
        self.emit_effect(
            Op::Intrinsic(Intrinsic::StorageWrite),
            &[image, coordinate, texel],
        );
        Ok(())
    }
}
