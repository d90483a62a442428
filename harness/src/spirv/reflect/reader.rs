//! Builds a [`Reflection`] from the index of a module, which need not be valid.

use super::constants::Constants;
use super::layout::Layouts;
use super::usage::{Use, Uses, uses_in_call_tree};
use super::{
    DeclaredBuiltin, DeclaredImage, EntryPoint, Layout, Reflection, Resource, ResourceKind,
    SpecializationConstant, StageVariable,
};
use crate::spirv::{
    Annotated, DeclaredEntry, Id, ImageType, Index, Instruction, PointerType, Type,
};
use hlslc::builtins::Direction;
use rspirv::spirv::{BuiltIn, Decoration, Dim, ExecutionMode, ImageFormat, Op, StorageClass};
use std::sync::Arc;

pub(super) fn reflect(
    index: &Index,
    specialization: &[(u32, Vec<u8>)],
) -> Result<Reflection, String> {
    let values = Constants::of(index, specialization);
    let reflector = Reflector {
        index,
        layouts: Layouts::of(index, &values),
        constants: &values,
    };
    let mut resources = Vec::new();
    let mut resource_ids = Vec::new();
    for variable in reflector.variables() {
        let id = variable.id;
        if let Some(binding) = index.decoration_value(id, Decoration::Binding) {
            let unbindable = || format!("the resource %{id} has a type that cannot be bound");
            resources.push(
                reflector
                    .resource(variable, binding)
                    .ok_or_else(unbindable)?,
            );
            resource_ids.push(id);
        }
    }
    let entries = index.entries().iter();
    let entry_points = entries.filter_map(|entry| reflector.entry_point(entry, &resource_ids));
    let constants = index
        .globals()
        .filter_map(|it| reflector.specialization_constant(it));
    Ok(Reflection {
        entry_points: entry_points.collect(),
        resources,
        specialization_constants: constants.collect(),
        pointees: reflector.layouts.pointees(),
    })
}

struct Reflector<'a> {
    index: &'a Index,
    layouts: Layouts<'a>,
    constants: &'a Constants<'a>,
}

#[derive(Clone, Copy)]
struct GlobalVariable {
    id: Id,
    class: StorageClass,
    /// The type that the variable holds.
    pointee: Id,
}

impl Reflector<'_> {
    fn variable(&self, definition: &Instruction) -> Option<GlobalVariable> {
        if !definition.is(Op::Variable) {
            return None;
        }
        let id = definition.result?;
        let PointerType { class, pointee } = self.index.pointer_type(id)?;
        Some(GlobalVariable { id, class, pointee })
    }

    fn variables(&self) -> impl Iterator<Item = GlobalVariable> {
        self.index
            .globals()
            .filter_map(|global| self.variable(global))
    }

    fn name(&self, id: Id) -> String {
        self.index.name(id).unwrap_or_default().to_owned()
    }

    fn resource(&self, variable: GlobalVariable, binding: u32) -> Option<Resource> {
        let index = self.index;
        let (descriptor_type, count) = match index.type_by_id(variable.pointee) {
            Type::Array { element, length } => (element, self.constants.get(length)),
            Type::RuntimeArray { element } => (element, None),
            _ => (variable.pointee, Some(1)),
        };
        let set = index.decoration_value(variable.id, Decoration::DescriptorSet);
        let name = self.resource_name(variable, descriptor_type);
        Some(Resource {
            name: name.unwrap_or_default().to_owned(),
            set: set.unwrap_or(0),
            binding,
            count,
            kind: self.resource_kind(variable, descriptor_type)?,
            is_read_only: self.is_read_only(variable, descriptor_type),
            image: self.image(descriptor_type),
        })
    }

    fn is_read_only(&self, variable: GlobalVariable, descriptor_type: Id) -> bool {
        let is_marked = |target| self.index.has_decoration(target, Decoration::NonWritable);
        let count = self.index.member_types(descriptor_type).len() as u32;
        let mut members = (0..count).map(|member| Annotated::Member(descriptor_type, member));
        is_marked(Annotated::from(variable.id)) || count > 0 && members.all(is_marked)
    }

    fn image(&self, mut id: Id) -> Option<DeclaredImage> {
        if let Type::SampledImage { image } = self.index.type_by_id(id) {
            id = image;
        }
        let Type::Image(image) = self.index.type_by_id(id) else {
            return None;
        };
        let [texel, _, depth, _, _, _, format, ..] = self.index.definition(id)?.operands[..] else {
            return None;
        };
        let Layout::Scalar(scalar) = *self.layouts.get(texel)? else {
            return None;
        };
        Some(DeclaredImage {
            dim: image.dim,
            is_arrayed: image.is_arrayed,
            is_multisampled: image.is_multisampled,
            is_depth: depth == 1,
            scalar,
            format: ImageFormat::from_u32(format)?,
        })
    }

    fn resource_name(&self, variable: GlobalVariable, descriptor_type: Id) -> Option<&str> {
        if let Some(name) = self.index.name(variable.id) {
            return Some(name);
        }
        // glslang calls the array of an HLSL structured buffer `@data`, which no source does.
        if let Some(block) = self.layouts.get(descriptor_type)
            && block.structured_element().is_some()
            && let Some(name) = self.index.name(Annotated::Member(descriptor_type, 0))
            && !name.starts_with('@')
        {
            return Some(name);
        }
        self.index.name(descriptor_type)
    }

    fn resource_kind(&self, variable: GlobalVariable, descriptor_type: Id) -> Option<ResourceKind> {
        let index = self.index;
        let is_storage = variable.class == StorageClass::StorageBuffer
            || index.has_decoration(descriptor_type, Decoration::BufferBlock);
        let layout = self.layouts.get(descriptor_type);
        Some(match index.type_by_id(descriptor_type) {
            Type::Struct { .. } if is_storage => ResourceKind::StorageBuffer(layout?),
            Type::Struct { .. } => ResourceKind::UniformBuffer(layout?),
            Type::Image(image) => self.image_kind(variable, image),
            Type::SampledImage { image } => {
                let Type::Image(image) = index.type_by_id(image) else {
                    return None;
                };
                match self.image_kind(variable, image) {
                    ResourceKind::SampledImage => ResourceKind::CombinedImageSampler,
                    other => other,
                }
            }
            Type::Sampler => ResourceKind::Sampler,
            Type::AccelerationStructure => ResourceKind::AccelerationStructure,
            _ => return None,
        })
    }

    fn image_kind(&self, variable: GlobalVariable, image: ImageType) -> ResourceKind {
        match image.dim {
            Dim::DimBuffer if image.is_sampled => ResourceKind::UniformTexelBuffer,
            Dim::DimBuffer => ResourceKind::StorageTexelBuffer,
            Dim::DimSubpassData => {
                let decoration = Decoration::InputAttachmentIndex;
                let attachment = self.index.decoration_value(variable.id, decoration);
                ResourceKind::InputAttachment(attachment.unwrap_or(0))
            }
            _ if image.is_sampled => ResourceKind::SampledImage,
            _ => ResourceKind::StorageImage,
        }
    }

    fn specialization_constant(&self, global: &Instruction) -> Option<SpecializationConstant> {
        let constant = global.result?;
        let id = self.index.decoration_value(constant, Decoration::SpecId)?;
        let Layout::Scalar(scalar) = *self.layouts.get(global.result_type?)? else {
            return None;
        };
        Some(SpecializationConstant {
            id,
            name: self.name(constant),
            scalar,
        })
    }

    /// `resource_ids` are the variables of [`Reflection::resources`].
    fn entry_point(&self, entry: &DeclaredEntry, resource_ids: &[Id]) -> Option<EntryPoint> {
        let uses = uses_in_call_tree(self.index, entry);
        let is_used = |position: &usize| uses.contains_key(&resource_ids[*position]);
        let mut reflected = EntryPoint {
            name: entry.name.clone(),
            stage: entry.stage?,
            inputs: Vec::new(),
            outputs: Vec::new(),
            builtins: Vec::new(),
            resources: (0..resource_ids.len()).filter(is_used).collect(),
            push_constants: self.push_constants(&uses),
            invocations: self
                .workgroup_size(entry)
                .into_iter()
                .fold(1, u32::saturating_mul),
        };
        for &id in &entry.interface {
            let Some(variable) = self.index.definition(id).and_then(|it| self.variable(it)) else {
                continue;
            };
            let (direction, list) = match variable.class {
                StorageClass::Input => (Direction::In, &mut reflected.inputs),
                StorageClass::Output => (Direction::Out, &mut reflected.outputs),
                _ => continue,
            };
            list.extend(self.stage_variable(variable, &uses));
            reflected
                .builtins
                .extend(self.builtins(variable, direction, &uses));
        }
        reflected.builtins.extend(self.constant_builtins(&uses));
        reflected.inputs.sort_by_key(|variable| variable.location);
        reflected.outputs.sort_by_key(|variable| variable.location);
        Some(reflected)
    }

    /// The constant WorkgroupSize overrides the execution modes.
    fn workgroup_size(&self, entry: &DeclaredEntry) -> Vec<u32> {
        let index = self.index;
        let is_size = |id| index.builtin(id) == Some(BuiltIn::WorkgroupSize as u32);
        let builtin = index.globals().find(|it| it.result.is_some_and(is_size));
        let ids = builtin.map(|constant| &constant.operands[..]);
        match ids.or(index.mode(entry, ExecutionMode::LocalSizeId)) {
            Some(ids) => ids.iter().flat_map(|&id| self.constants.get(id)).collect(),
            None => index
                .mode(entry, ExecutionMode::LocalSize)
                .unwrap_or_default()
                .to_vec(),
        }
    }

    fn push_constants(&self, uses: &Uses) -> Option<Arc<Layout>> {
        let block = self.variables().find(|variable| {
            variable.class == StorageClass::PushConstant && uses.contains_key(&variable.id)
        })?;
        self.layouts.get(block.pointee)
    }

    fn stage_variable(&self, variable: GlobalVariable, uses: &Uses) -> Option<StageVariable> {
        let value_of = |decoration| self.index.decoration_value(variable.id, decoration);
        Some(StageVariable {
            name: self.name(variable.id),
            location: value_of(Decoration::Location)?,
            component: value_of(Decoration::Component).unwrap_or(0),
            index: value_of(Decoration::Index).unwrap_or(0),
            is_used: uses.contains_key(&variable.id),
            layout: self.layouts.get(variable.pointee)?,
        })
    }

    /// The variable's own builtin, or those of its block, as in glslang's `gl_PerVertex`.
    fn builtins(
        &self,
        variable: GlobalVariable,
        direction: Direction,
        uses: &Uses,
    ) -> Vec<DeclaredBuiltin> {
        let index = self.index;
        let all_uses = uses.get(&variable.id).into_iter().flatten();
        // To read an output back is not to write it.
        let uses: Vec<&Use> = all_uses
            .filter(|it| direction == Direction::In || !it.is_load)
            .collect();
        if let Some(number) = index.builtin(variable.id) {
            return vec![DeclaredBuiltin {
                number,
                direction,
                used: !uses.is_empty(),
            }];
        }
        // In an array of blocks, the first index chooses the vertex and the second the member.
        let (block, member_depth) = match index.element_type(variable.pointee) {
            Some(block) => (block, 1),
            None => (variable.pointee, 0),
        };
        let mut builtins = Vec::new();
        for member in 0..index.member_types(block).len() as u32 {
            let Some(number) = index.builtin(Annotated::Member(block, member)) else {
                continue;
            };
            let used = uses.iter().any(|it| match it.indices.get(member_depth) {
                Some(&chosen) => index.constant(chosen) == Some(member),
                None => true,
            });
            builtins.push(DeclaredBuiltin {
                number,
                direction,
                used,
            });
        }
        builtins
    }

    /// WorkgroupSize decorates a constant, which no interface lists.
    fn constant_builtins(&self, uses: &Uses) -> Vec<DeclaredBuiltin> {
        let mut builtins = Vec::new();
        for global in self.index.globals() {
            if global.op().is_some_and(Op::is_constant)
                && let Some(id) = global.result
                && let Some(number) = self.index.builtin(id)
            {
                let used = uses.contains_key(&id);
                builtins.push(DeclaredBuiltin {
                    number,
                    direction: Direction::In,
                    used,
                });
            }
        }
        builtins
    }
}
