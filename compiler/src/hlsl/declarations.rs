//! Types, constants, and the globals that are not stage inputs or outputs.

use super::Writer;
use super::names::Names;
use crate::diagnostic::Result;
use crate::ir::{self, ConstantId, ConstantKind, Global, Member, Type, TypeId};
use crate::scalar::Scalar;
use crate::vocabulary::{Access, ObjectKind};
use rspirv::spirv::{Decoration, ImageFormat, StorageClass};

pub fn numeric_name(scalar: Scalar, width: u8) -> String {
    let name = match scalar {
        Scalar::Bool => "bool",
        Scalar::I16 => "int16_t",
        Scalar::U16 => "uint16_t",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::I64 => "int64_t",
        Scalar::U64 => "uint64_t",
        Scalar::F16 => "float16_t",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    };
    if width == 1 {
        name.into()
    } else {
        format!("{name}{width}")
    }
}

pub fn literal(scalar: Scalar, bits: u64) -> String {
    let (float, integer) = (scalar.float_value(bits), scalar.integer_value(bits));
    let text = match scalar {
        Scalar::Bool => (bits != 0).to_string(),
        Scalar::U32 => format!("{bits}u"),
        Scalar::I32 if integer > i32::MIN.into() => integer.to_string(),
        Scalar::I16 | Scalar::U16 | Scalar::I32 => format!("{}({bits}u)", numeric_name(scalar, 1)),
        Scalar::I64 | Scalar::U64 => format!("{}({bits}ull)", numeric_name(scalar, 1)),
        Scalar::F16 if float.is_finite() => format!("float16_t({:?}f)", float as f32),
        Scalar::F32 if float.is_finite() => format!("{:?}f", float as f32),
        Scalar::F64 if float.is_finite() => format!("{float:?}L"),
        Scalar::F16 => format!("asfloat16(uint16_t({bits:#x}u))"),
        Scalar::F32 => format!("asfloat({bits:#x}u)"),
        Scalar::F64 => format!("asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32),
    };
    if text.starts_with('-') {
        format!("({text})")
    } else {
        text
    }
}

/// How many components the element of a texture is declared with. Atomics need exactly one.
pub fn texel_width(image: ir::Image) -> u8 {
    use ImageFormat::*;
    match image.format {
        R32f | R32i | R32ui | R64i | R64ui => 1,
        Rg32f | Rg32i | Rg32ui => 2,
        _ => 4,
    }
}

/// Whether a compiler infers `format` from the element type that the texture is declared with.
fn follows_from_element(format: ImageFormat) -> bool {
    use ImageFormat::*;
    matches!(
        format,
        R32f | R32i | R32ui | Rg32f | Rg32i | Rg32ui | Rgba32f | Rgba32i | Rgba32ui | R64i | R64ui
    )
}

fn matrix_order(member: &Member) -> &'static str {
    // HLSL's rows are SPIR-V's columns.
    let has = |decoration: Decoration| ir::find(&member.decorations, decoration as u32).is_some();
    if has(Decoration::ColMajor) {
        "row_major "
    } else if has(Decoration::RowMajor) {
        "column_major "
    } else {
        ""
    }
}

impl Writer<'_> {
    /// The type's name, and the dimensions that follow a declared name.
    pub(super) fn type_parts(&mut self, id: TypeId) -> Result<(String, String)> {
        let name = match *self.module.ty(id) {
            Type::Void => "void".into(),
            Type::Scalar(scalar) => numeric_name(scalar, 1),
            Type::Vector(scalar, width) => numeric_name(scalar, width),
            Type::Matrix(scalar, rows, columns) => {
                format!("{}x{columns}", numeric_name(scalar, rows))
            }
            Type::Handle => "uint".into(),
            Type::Array {
                element, length, ..
            } => {
                let (name, inner) = self.type_parts(element)?;
                return Ok((
                    name,
                    if length == 0 {
                        format!("[]{inner}")
                    } else {
                        format!("[{length}]{inner}")
                    },
                ));
            }
            Type::Struct(ref definition) => self.struct_name(id, definition)?,
            Type::Image(image) => {
                let namespace = if image.texture.combined { "vk::" } else { "" };
                format!(
                    "{namespace}{}<{}>",
                    ObjectKind::Texture(image.texture).name(),
                    numeric_name(image.scalar, texel_width(image))
                )
            }
            Type::Sampler { comparison } => ObjectKind::Sampler { comparison }.name(),
            Type::AccelerationStructure => ObjectKind::AccelerationStructure.name(),
            Type::RayQuery => "RayQuery<0>".into(),
            Type::Pointer(..) | Type::Spirv { .. } => {
                return Err(self.not_portable("an inline SPIR-V type"));
            }
        };
        Ok((name, String::new()))
    }

    pub(super) fn declaration(&mut self, ty: TypeId, name: &str) -> Result<String> {
        self.type_parts(ty)
            .map(|(ty, dimensions)| format!("{ty} {name}{dimensions}"))
    }

    /// A single word, which for an array takes a `typedef`.
    pub(super) fn type_name(&mut self, ty: TypeId) -> Result<String> {
        let (name, dimensions) = self.type_parts(ty)?;
        if dimensions.is_empty() {
            return Ok(name);
        }
        let alias = self.names.claim(&format!("{name}_array"));
        self.declarations += &format!("typedef {name} {alias}{dimensions};\n");
        Ok(alias)
    }

    fn struct_name(&mut self, id: TypeId, definition: &ir::Struct) -> Result<String> {
        if let Some((name, _)) = self.types.get(&id) {
            return Ok(name.clone());
        }
        let (mut member_names, mut names, mut lines) =
            (Names::of_members(), Vec::new(), String::new());
        let has_placed_member = definition.members.iter().any(|member| member.is_placed);
        for member in &definition.members {
            let layout = [
                Decoration::Offset,
                Decoration::MatrixStride,
                Decoration::RowMajor,
                Decoration::ColMajor,
            ];
            self.require_only(&member.decorations, &layout, &member.name)?;
            let name = member_names.claim(&member.name);
            let offset = match ir::find(&member.decorations, Decoration::Offset as u32) {
                Some([offset, ..]) if has_placed_member => format!("[[vk::offset({offset})]] "),
                _ => String::new(),
            };
            lines += &format!(
                "    {offset}{}{};\n",
                matrix_order(member),
                self.declaration(member.ty, &name)?
            );
            names.push(name);
        }
        let name = self.names.claim(&definition.name);
        self.declarations += &format!("struct {name} {{\n{lines}}};\n");
        self.types.insert(id, (name.clone(), names));
        Ok(name)
    }

    /// Refuses a decoration that is not among those that the caller writes.
    pub(super) fn require_only(
        &mut self,
        decorations: &[ir::Annotation],
        written: &[Decoration],
        name: &str,
    ) -> Result<()> {
        let only_informs = [
            Decoration::RelaxedPrecision,
            Decoration::UserSemantic,
            Decoration::UserTypeGOOGLE,
        ];
        match decorations.iter().find(|found| {
            !written
                .iter()
                .chain(&only_informs)
                .any(|known| *known as u32 == found.number)
        }) {
            Some(other) => {
                Err(self.not_portable(&format!("decoration {} on `{name}`", other.number)))
            }
            None => Ok(()),
        }
    }

    pub(super) fn constant(&mut self, id: ConstantId) -> Result<String> {
        if let Some(name) = self.constants.get(&id) {
            return Ok(name.clone());
        }
        let constant = self.module.constant(id);
        let (wanted, qualifiers, value) = match (&constant.kind, self.module.ty(constant.ty)) {
            (ConstantKind::Specialisation { name, id, default }, Type::Scalar(scalar)) => (
                &name[..],
                format!("[[vk::constant_id({id})]] const"),
                literal(*scalar, *default),
            ),
            (_, Type::Array { .. } | Type::Struct(_)) => (
                "constant",
                "static const".into(),
                self.initialiser(constant.ty, Some(id))?,
            ),
            _ => return self.initialiser(constant.ty, Some(id)),
        };
        let name = self.names.claim(wanted);
        let declaration = self.declaration(constant.ty, &name)?;
        self.declarations += &format!("{qualifiers} {declaration} = {value};\n");
        self.constants.insert(id, name.clone());
        Ok(name)
    }

    /// `None` is zero.
    pub(super) fn initialiser(
        &mut self,
        ty: TypeId,
        constant: Option<ConstantId>,
    ) -> Result<String> {
        let kind = constant.map(|id| &self.module.constant(id).kind);
        let bits = if let Some(ConstantKind::Scalar(bits)) = kind {
            *bits
        } else {
            0
        };
        let part = |index: usize| {
            if let Some(ConstantKind::Composite(parts)) = kind {
                parts.get(index).copied()
            } else {
                None
            }
        };
        let components = |vector: Option<ConstantId>, scalar, width: u8| {
            let bits = (0..width.into()).map(|index: usize| {
                match vector.map(|id| &self.module.constant(id).kind) {
                    Some(ConstantKind::Composite(parts)) => self
                        .module
                        .known(ir::Value::Constant(parts[index]))
                        .unwrap_or(0),
                    _ => 0,
                }
            });
            bits.map(|bits| literal(scalar, bits))
                .collect::<Vec<_>>()
                .join(", ")
        };
        let parts: Vec<TypeId> = match *self.module.ty(ty) {
            Type::Scalar(scalar) => return Ok(literal(scalar, bits)),
            Type::Vector(scalar, width) => {
                return Ok(format!(
                    "{}({})",
                    numeric_name(scalar, width),
                    components(constant, scalar, width)
                ));
            }
            Type::Matrix(scalar, rows, columns) => {
                let rows: Vec<_> = (0..rows.into())
                    .map(|row| components(part(row), scalar, columns))
                    .collect();
                return Ok(format!("{}({})", self.type_name(ty)?, rows.join(", ")));
            }
            Type::Array {
                element, length, ..
            } => vec![element; length as usize],
            Type::Struct(ref definition) if !definition.members.is_empty() => {
                definition.members.iter().map(|member| member.ty).collect()
            }
            _ => return Ok(format!("({})0", self.type_name(ty)?)),
        };
        let parts = parts
            .into_iter()
            .enumerate()
            .map(|(index, ty)| self.initialiser(ty, part(index)));
        Ok(format!(
            "{{ {} }}",
            parts.collect::<Result<Vec<_>>>()?.join(", ")
        ))
    }

    pub(super) fn global(&mut self, index: ir::GlobalId) -> Result<String> {
        if let Some(name) = self.globals.get(&index) {
            return Ok(name.clone());
        }
        let (global, (space, ty)) = (&self.module.globals[index], self.module.global_type(index));
        let name = self.global_names[index]
            .clone()
            .unwrap_or_else(|| self.names.claim(&global.name));
        use Decoration::{Binding, Coherent, DescriptorSet, InputAttachmentIndex, NonWritable};
        self.require_only(
            &global.decorations,
            &[
                Binding,
                DescriptorSet,
                NonWritable,
                Coherent,
                InputAttachmentIndex,
            ],
            &global.name,
        )?;
        let declaration = match space {
            StorageClass::UniformConstant | StorageClass::Uniform | StorageClass::StorageBuffer => {
                self.resource(global, &name, space, ty)?
            }
            StorageClass::PushConstant => {
                format!(
                    "[[vk::push_constant]] ConstantBuffer<{}> {name}",
                    self.type_name(ty)?
                )
            }
            StorageClass::ShaderRecordBufferKHR => {
                format!(
                    "[[vk::shader_record_ext]] ConstantBuffer<{}> {name}",
                    self.type_name(ty)?
                )
            }
            StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => {
                format!("groupshared {}", self.declaration(ty, &name)?)
            }
            StorageClass::Private
            | StorageClass::RayPayloadKHR
            | StorageClass::CallableDataKHR
            | StorageClass::HitAttributeKHR => {
                let value = global
                    .initial
                    .map(|initial| self.initialiser(ty, Some(initial)))
                    .transpose()?;
                format!(
                    "static {}{}",
                    self.declaration(ty, &name)?,
                    value.map_or(String::new(), |value| format!(" = {value}"))
                )
            }
            _ => {
                return Err(
                    self.not_portable(&format!("`{}`, a variable in {space:?},", global.name))
                );
            }
        };
        self.declarations += &format!("{declaration};\n");
        self.globals.insert(index, name.clone());
        Ok(name)
    }

    /// The one member of a block that is a structured buffer's array.
    pub(super) fn structured_member(&self, block: TypeId) -> Option<(&Member, TypeId)> {
        let Type::Struct(ir::Struct {
            is_block: true,
            members,
            ..
        }) = self.module.ty(block)
        else {
            return None;
        };
        let [only] = &members[..] else { return None };
        if let Type::Array {
            element, length: 0, ..
        } = *self.module.ty(only.ty)
        {
            Some((only, element))
        } else {
            None
        }
    }

    fn resource(
        &mut self,
        global: &Global,
        name: &str,
        space: StorageClass,
        ty: TypeId,
    ) -> Result<String> {
        let (element, dimensions) = match *self.module.ty(ty) {
            Type::Array {
                element, length: 0, ..
            } => (element, "[]".into()),
            Type::Array {
                element, length, ..
            } => (element, format!("[{length}]")),
            _ => (ty, String::new()),
        };
        let (binding, set) = (
            global.literal(Decoration::Binding).unwrap_or(0),
            global.literal(Decoration::DescriptorSet).unwrap_or(0),
        );
        let mut attributes = format!("[[vk::binding({binding}, {set})]] ");
        let counter = global
            .counter
            .and_then(|counter| self.module.globals[counter].literal(Decoration::Binding));
        attributes.extend(counter.map(|binding| format!("[[vk::counter_binding({binding})]] ")));
        attributes.extend(
            global
                .literal(Decoration::InputAttachmentIndex)
                .map(|index| format!("[[vk::input_attachment_index({index})]] ")),
        );
        let structured = self
            .structured_member(element)
            .map(|(member, inner)| (matrix_order(member), inner));
        let (class, type_name) = match (space, self.module.ty(element), structured) {
            (StorageClass::Uniform, ..) => {
                ('b', format!("ConstantBuffer<{}>", self.type_name(element)?))
            }
            (StorageClass::StorageBuffer, _, None) => {
                ('t', format!("TextureBuffer<{}>", self.type_name(element)?))
            }
            (_, _, Some((order, inner))) if global.has(Decoration::NonWritable) => (
                't',
                format!("StructuredBuffer<{order}{}>", self.type_name(inner)?),
            ),
            (_, _, Some((order, inner))) => (
                'u',
                format!("RWStructuredBuffer<{order}{}>", self.type_name(inner)?),
            ),
            (_, Type::Image(image), _) if image.texture.access != Access::Read => {
                if !follows_from_element(image.format) {
                    let format = match image.format {
                        ImageFormat::R11fG11fB10f => "r11g11b10f".into(),
                        other => format!("{other:?}").to_lowercase(),
                    };
                    attributes += &format!("[[vk::image_format(\"{format}\")]] ");
                }
                ('u', self.type_name(element)?)
            }
            (_, Type::Sampler { .. }, _) => ('s', self.type_name(element)?),
            _ => ('t', self.type_name(element)?),
        };
        let coherent = if global.has(Decoration::Coherent) {
            "globallycoherent "
        } else {
            ""
        };
        let register = format!("register({class}{binding}, space{set})");
        Ok(format!(
            "{attributes}{coherent}{type_name} {name}{dimensions} : {register}"
        ))
    }
}
