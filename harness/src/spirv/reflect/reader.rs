//! Builds a [`Reflection`] from a parsed module, which need not be valid.

use super::layout::Layouts;
use super::usage::{Use, uses_in_call_tree};
use super::*;
use rspirv::spirv::{Dim, StorageClass};
use std::collections::HashSet;

pub(super) fn reflect(module: &Module) -> Result<Reflection, String> {
    let reader = Reader::new(module);
    let mut resources = Vec::new();
    for variable in reader.variables() {
        if let Some(binding) = reader.notes.number(variable.id, None, Decoration::Binding) {
            let resource = reader.resource(variable, binding);
            let problem = || {
                format!(
                    "the resource %{} has a type that cannot be bound",
                    variable.id
                )
            };
            resources.push((variable.id, resource.ok_or_else(problem)?));
        }
    }
    let constants = module
        .types_global_values
        .iter()
        .filter_map(|global| reader.specialization_constant(global));
    Ok(Reflection {
        entry_points: module
            .entry_points
            .iter()
            .filter_map(|entry| reader.entry_point(entry, &resources))
            .collect(),
        resources: resources
            .into_iter()
            .map(|(_, resource)| resource)
            .collect(),
        specialization_constants: constants.collect(),
    })
}

struct Reader<'a> {
    module: &'a Module,
    notes: Annotations<'a>,
    globals: HashMap<Word, &'a Instruction>,
    constants: HashMap<Word, u32>,
    layouts: Layouts,
}

#[derive(Clone, Copy)]
struct Variable<'a> {
    id: Word,
    class: StorageClass,
    pointee: &'a Instruction,
}

impl<'a> Reader<'a> {
    fn new(module: &'a Module) -> Self {
        let notes = Annotations::of(module);
        let (mut globals, mut constants, mut layouts) =
            (HashMap::new(), HashMap::new(), Layouts::default());
        for global in &module.types_global_values {
            let Some(id) = global.result_id else { continue };
            globals.insert(id, global);
            layouts.add(global, &notes, &constants);
            if matches!(global.class.opcode, Op::Constant | Op::SpecConstant) {
                constants.extend(
                    global
                        .operands
                        .first()
                        .and_then(literal)
                        .map(|value| (id, value)),
                );
            }
        }
        Reader {
            module,
            notes,
            globals,
            constants,
            layouts,
        }
    }

    fn operand(&self, instruction: &Instruction, index: usize) -> Option<&'a Instruction> {
        self.globals
            .get(&instruction.operands.get(index)?.id_ref_any()?)
            .copied()
    }

    fn layout(&self, ty: &Instruction) -> Option<Arc<Layout>> {
        self.layouts.get(ty.result_id?).cloned()
    }

    fn variable(&self, global: &Instruction) -> Option<Variable<'a>> {
        let (Op::Variable, Operand::StorageClass(class)) =
            (global.class.opcode, global.operands.first()?)
        else {
            return None;
        };
        let pointee = self.operand(self.globals.get(&global.result_type?)?, 1)?;
        Some(Variable {
            id: global.result_id?,
            class: *class,
            pointee,
        })
    }

    fn variables(&self) -> impl Iterator<Item = Variable<'a>> {
        self.module
            .types_global_values
            .iter()
            .filter_map(|global| self.variable(global))
    }

    /// An array's element and length, or any other type and one.
    fn without_array(&self, ty: &'a Instruction) -> Option<(&'a Instruction, Option<u32>)> {
        Some(match ty.class.opcode {
            Op::TypeArray => (
                self.operand(ty, 0)?,
                self.constants
                    .get(&ty.operands.get(1)?.id_ref_any()?)
                    .copied(),
            ),
            Op::TypeRuntimeArray => (self.operand(ty, 0)?, None),
            _ => (ty, Some(1)),
        })
    }

    fn resource(&self, variable: Variable<'a>, binding: u32) -> Option<Resource> {
        let (ty, count) = self.without_array(variable.pointee)?;
        let type_id = ty.result_id?;
        let number = |decoration| {
            self.notes
                .number(variable.id, None, decoration)
                .unwrap_or(0)
        };
        let is_storage = variable.class == StorageClass::StorageBuffer
            || self.notes.has(type_id, None, Decoration::BufferBlock);
        let image = |image: &Instruction| {
            let is_sampled = literal(image.operands.get(5)?)? == 1;
            Some(match image.operands.get(1)? {
                Operand::Dim(Dim::DimBuffer) if is_sampled => ResourceKind::UniformTexelBuffer,
                Operand::Dim(Dim::DimBuffer) => ResourceKind::StorageTexelBuffer,
                Operand::Dim(Dim::DimSubpassData) => {
                    ResourceKind::InputAttachment(number(Decoration::InputAttachmentIndex))
                }
                _ if is_sampled => ResourceKind::SampledImage,
                _ => ResourceKind::StorageImage,
            })
        };
        let kind = match ty.class.opcode {
            Op::TypeStruct if is_storage => ResourceKind::StorageBuffer(self.layout(ty)?),
            Op::TypeStruct => ResourceKind::UniformBuffer(self.layout(ty)?),
            Op::TypeImage => image(ty)?,
            Op::TypeSampledImage => match image(self.operand(ty, 0)?)? {
                ResourceKind::SampledImage => ResourceKind::CombinedImageSampler,
                other => other,
            },
            Op::TypeSampler => ResourceKind::Sampler,
            Op::TypeAccelerationStructureKHR => ResourceKind::AccelerationStructure,
            _ => return None,
        };
        let is_structured = self
            .layout(ty)
            .is_some_and(|block| block.structured_element().is_some());
        let name = (self.notes.name(variable.id, None))
            .or_else(|| {
                self.notes
                    .name(type_id, Some(0))
                    .filter(|name| is_structured && !name.starts_with('@'))
            })
            .or_else(|| self.notes.name(type_id, None));
        let name = name.unwrap_or_default().to_owned();
        Some(Resource {
            name,
            set: number(Decoration::DescriptorSet),
            binding,
            count,
            kind,
        })
    }

    fn specialization_constant(&self, global: &Instruction) -> Option<SpecializationConstant> {
        let id = self
            .notes
            .number(global.result_id?, None, Decoration::SpecId)?;
        let Layout::Scalar(scalar) = **self.layouts.get(global.result_type?)? else {
            return None;
        };
        let name = self
            .notes
            .name(global.result_id?, None)
            .unwrap_or_default()
            .to_owned();
        Some(SpecializationConstant { id, name, scalar })
    }

    fn entry_point(
        &self,
        declaration: &Instruction,
        resources: &[(Word, Resource)],
    ) -> Option<EntryPoint> {
        let [
            Operand::ExecutionModel(model),
            Operand::IdRef(function),
            Operand::LiteralString(name),
            interface @ ..,
        ] = declaration.operands.as_slice()
        else {
            return None;
        };
        let uses = uses_in_call_tree(self.module, *function);
        let used: HashSet<Word> = uses.iter().map(|one| one.global).collect();
        let mut entry = EntryPoint {
            name: name.clone(),
            stage: Stage::from_execution_model(*model)?,
            inputs: Vec::new(),
            outputs: Vec::new(),
            builtins: Vec::new(),
            resources: (0..resources.len())
                .filter(|index| used.contains(&resources[*index].0))
                .collect(),
            push_constants: (self.variables())
                .find(|variable| {
                    variable.class == StorageClass::PushConstant && used.contains(&variable.id)
                })
                .and_then(|variable| self.layout(variable.pointee)),
        };
        for variable in interface
            .iter()
            .filter_map(|id| self.variable(self.globals.get(&id.id_ref_any()?)?))
        {
            let (direction, list) = match variable.class {
                StorageClass::Input => (Direction::In, &mut entry.inputs),
                StorageClass::Output => (Direction::Out, &mut entry.outputs),
                _ => continue,
            };
            list.extend(self.stage_variable(variable));
            entry.builtins.extend(
                self.builtins(variable, direction, &uses)
                    .into_iter()
                    .flatten(),
            );
        }
        // WorkgroupSize decorates a constant, which no interface lists.
        for constant in self
            .module
            .types_global_values
            .iter()
            .filter(|global| global.class.opcode != Op::Variable)
        {
            let Some(id) = constant.result_id else {
                continue;
            };
            if let Some(number) = self.notes.number(id, None, Decoration::BuiltIn) {
                entry.builtins.push(DeclaredBuiltin {
                    number,
                    direction: Direction::In,
                    used: used.contains(&id),
                });
            }
        }
        entry.inputs.sort_by_key(|variable| variable.location);
        entry.outputs.sort_by_key(|variable| variable.location);
        Some(entry)
    }

    fn stage_variable(&self, variable: Variable<'a>) -> Option<StageVariable> {
        Some(StageVariable {
            name: self
                .notes
                .name(variable.id, None)
                .unwrap_or_default()
                .to_owned(),
            location: self.notes.number(variable.id, None, Decoration::Location)?,
            layout: self.layout(variable.pointee)?,
        })
    }

    /// The variable's own builtin, or those of its block, as in glslang's `gl_PerVertex`.
    fn builtins(
        &self,
        variable: Variable<'a>,
        direction: Direction,
        uses: &HashSet<Use>,
    ) -> Option<Vec<DeclaredBuiltin>> {
        let uses = uses.iter().filter(|one| {
            one.global == variable.id && (direction == Direction::In || !one.is_load)
        });
        if let Some(number) = self.notes.number(variable.id, None, Decoration::BuiltIn) {
            return Some(vec![DeclaredBuiltin {
                number,
                direction,
                used: uses.count() > 0,
            }]);
        }
        let (block, _) = self.without_array(variable.pointee)?;
        let position = usize::from(variable.pointee.class.opcode != Op::TypeStruct);
        let members = (0..block.operands.len() as u32).filter_map(|member| {
            let number = self
                .notes
                .number(block.result_id?, Some(member), Decoration::BuiltIn)?;
            let reaches = |one: &Use| {
                one.indices
                    .get(position)
                    .is_none_or(|id| self.constants.get(id) == Some(&member))
            };
            Some(DeclaredBuiltin {
                number,
                direction,
                used: uses.clone().any(reaches),
            })
        });
        Some(members.collect())
    }
}
