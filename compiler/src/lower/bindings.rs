//! Gives each resource its globals, sets and bindings, as DXC does: first those with `vk::binding`,
//! then those with a `register`, then the rest in order of declaration, each at the lowest free
//! binding. Unused resources count too.

use super::Lowerer;
use super::resources::{Resource, sampled_scalar};
use crate::check::hir::{self, GlobalId, GlobalKind};
use crate::check::types::{Object, Type, TypeId};
use crate::diagnostic::Result;
use crate::ir;
use crate::options::{BoundRegister, Slot};
use crate::parse::ast::Modifier;
use crate::scalar::Scalar;
use crate::vocabulary::{Access, Dimension, ObjectKind, RegisterClass};
use rspirv::spirv::{Decoration, ImageFormat, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

/// One declaration's globals, which take consecutive bindings.
struct BindingRequest<'a, 'l> {
    global: &'l hir::Global<'a>,
    /// The globals to bind, each with its distance from the first binding.
    variables: Vec<(ir::GlobalId, u32)>,
    count: u32,
    /// The letter of its registers.
    class: RegisterClass,
    slot: Option<Slot>,
}

#[derive(Default)]
pub struct Taken {
    slots: FxHashSet<Slot>,
    /// For each set and starting point, where the search for a free binding resumes.
    resume: FxHashMap<(u32, u32), u32>,
}

impl Taken {
    fn take(&mut self, first: Slot, count: u32) -> Slot {
        self.slots.extend((0..count).map(|offset| Slot {
            binding: first.binding.wrapping_add(offset),
            ..first
        }));
        first
    }

    pub fn take_next(&mut self, set: u32, lowest: u32, count: u32) -> Slot {
        let is_free = |binding: u32| !self.slots.contains(&Slot { set, binding });
        let resume = self.resume.entry((set, lowest)).or_insert(lowest);
        *resume = (*resume..u32::MAX)
            .find(|binding| is_free(*binding))
            .unwrap_or(lowest);
        let binding = (*resume..u32::MAX)
            .find(|first| (0..count).all(|offset| is_free(first.wrapping_add(offset))));
        self.take(
            Slot {
                set,
                binding: binding.unwrap_or(lowest),
            },
            count,
        )
    }
}

fn register_class(kind: ObjectKind) -> RegisterClass {
    match kind {
        ObjectKind::ConstantBuffer => RegisterClass::ConstantBuffer,
        ObjectKind::Sampler { .. } => RegisterClass::Sampler,
        _ if kind.access() == Access::Read => RegisterClass::ShaderResource,
        _ => RegisterClass::UnorderedAccess,
    }
}

/// The scalar that an image of `format` is read as, unless that is a float.
fn integer_component(format: ImageFormat) -> Option<Scalar> {
    use ImageFormat::*;
    match format {
        R8i | Rg8i | Rgba8i | R16i | Rg16i | Rgba16i | R32i | Rg32i | Rgba32i => Some(Scalar::I32),
        R8ui | Rg8ui | Rgba8ui | R16ui | Rg16ui | Rgba16ui | R32ui | Rg32ui | Rgba32ui
        | Rgb10a2ui => Some(Scalar::U32),
        R64i => Some(Scalar::I64),
        R64ui => Some(Scalar::U64),
        _ => None,
    }
}

impl<'a, 'l> Lowerer<'a, 'l> {
    pub(super) fn declare_resources(&mut self, order: &[GlobalId]) -> Result<()> {
        let mut requests = Vec::new();
        // Beside a struct of resources, DXC gives every array a binding for each element.
        let is_struct = |id: &GlobalId| {
            matches!(
                self.types.get(self.types.innermost(self.globals[id.0].ty)),
                Type::Struct(_)
            )
        };
        let spaces_arrays = order.iter().any(is_struct);
        for &id in order {
            let global = &self.globals[id.0];
            let mut request = BindingRequest {
                global,
                variables: Vec::new(),
                count: 0,
                class: RegisterClass::ShaderResource,
                slot: None,
            };
            let resource =
                self.resource_variables(global.name.text, global.ty, spaces_arrays, &mut request)?;
            self.resources.insert(id, resource);
            request.slot = self.stated_slot(&request)?;
            requests.push(request);
        }
        let mut taken = Taken::default();
        let stated = &self.options.bindings;
        for slot in [
            stated.resource_heap,
            stated.sampler_heap,
            stated.counter_heap,
        ]
        .into_iter()
        .flatten()
        {
            taken.take(slot, 1);
        }
        for request in &requests {
            if let Some(slot) = request.slot {
                taken.take(slot, request.count);
            }
            if let Some(binding) = request.global.attributes.counter_binding {
                taken.take(
                    Slot {
                        set: self.set_of(request),
                        binding,
                    },
                    1,
                );
            }
        }
        for request in &mut requests {
            let set = self.set_of(request);
            let lowest = if self.options.bindings.shift_implicit {
                self.shifted(request.class, set, 0)
            } else {
                0
            };
            let slot = *request
                .slot
                .get_or_insert_with(|| taken.take_next(set, lowest, request.count));
            for (variable, offset) in &request.variables {
                self.bind(*variable, set, Some(slot.binding.wrapping_add(*offset)));
                let Some(counter) = self.module.globals[*variable].counter else {
                    continue;
                };
                // The `resolve` pass binds the counters of `RWStructuredBuffer`s, since only those
                // in use exist.
                let kind = self
                    .types
                    .object(self.types.innermost(request.global.ty))
                    .map(|object| object.kind);
                let always_exists = matches!(kind, Some(ObjectKind::Append | ObjectKind::Consume));
                let binding = request
                    .global
                    .attributes
                    .counter_binding
                    .or_else(|| always_exists.then(|| taken.take_next(set, 0, 1).binding));
                self.bind(counter, set, binding);
            }
        }
        self.taken = taken;
        requests
            .iter()
            .try_for_each(|request| self.require_partner(request, &requests))
    }

    /// Binds the counters of these buffers now, ahead of the `resolve` pass.
    pub(super) fn bind_counters(&mut self, buffers: &[GlobalId]) {
        let mut buffers = buffers.to_vec();
        buffers.sort();
        for buffer in buffers {
            if let Some(&Resource::Global(variable)) = self.resources.get(&buffer)
                && let Some(counter) = self.module.globals[variable].counter
                && !self.module.globals[counter].has(Decoration::Binding)
            {
                let set = self.module.globals[counter]
                    .literal(Decoration::DescriptorSet)
                    .unwrap_or(0);
                let binding = self.taken.take_next(set, 0, 1).binding;
                self.bind(counter, set, Some(binding));
            }
        }
    }

    pub(super) fn bind(&mut self, variable: ir::GlobalId, set: u32, binding: Option<u32>) {
        let global = &mut self.module.globals[variable];
        global.decorate(Decoration::DescriptorSet, &[set]);
        if let Some(binding) = binding {
            global.decorate(Decoration::Binding, &[binding]);
        }
    }

    /// An image variable and a sampler variable can share one combined descriptor, so the pair
    /// needs nothing more.
    fn require_partner(&mut self, request: &BindingRequest, all: &[BindingRequest]) -> Result<()> {
        let is_marked = |request: &BindingRequest| request.global.attributes.combined_image_sampler;
        let is_partner = |other: &BindingRequest| {
            is_marked(other) && other.slot == request.slot && other.class != RegisterClass::Sampler
        };
        if is_marked(request)
            && request.class == RegisterClass::Sampler
            && !all.iter().any(is_partner)
        {
            return Err(self.error(
                request.global.name.span,
                "no texture with `vk::combinedImageSampler` has this sampler's binding",
            ));
        }
        Ok(())
    }

    fn set_of(&self, request: &BindingRequest) -> u32 {
        let space = if let GlobalKind::Resource(Some(register)) = request.global.kind {
            register.space
        } else {
            None
        };
        request
            .slot
            .map(|slot| slot.set)
            .or(space)
            .unwrap_or(self.options.bindings.default_space)
    }

    fn shifted(&self, class: RegisterClass, set: u32, number: u32) -> u32 {
        let shifts =
            self.options.bindings.shifts.iter().filter(|shift| {
                shift.class == class && shift.space.is_none_or(|space| space == set)
            });
        number.wrapping_add(
            shifts
                .max_by_key(|shift| shift.space)
                .map_or(0, |shift| shift.amount),
        )
    }

    fn stated_slot(&mut self, request: &BindingRequest) -> Result<Option<Slot>> {
        let (global, bindings) = (request.global, &self.options.bindings);
        let register = match global.kind {
            GlobalKind::Resource(Some(register)) => register
                .slot
                .filter(|slot| slot.0 != RegisterClass::Constant)
                .map(|(class, number)| BoundRegister {
                    class,
                    number,
                    space: register.space.unwrap_or(bindings.default_space),
                }),
            _ => None,
        };
        if global.name.text == "$Globals" && bindings.globals.is_some() {
            return Ok(bindings.globals);
        }
        if !bindings.registers.is_empty() {
            let slot = bindings
                .registers
                .iter()
                .find(|(given, _)| Some(*given) == register)
                .map(|found| Some(found.1));
            return slot.ok_or_else(|| {
                self.error(
                    global.name.span,
                    format!(
                        "no `-fvk-bind-register` names the register of `{}`",
                        global.name.text
                    ),
                )
            });
        }
        let explicit = global.attributes.binding.map(|(binding, set)| Slot {
            binding,
            set: set.unwrap_or(bindings.default_space),
        });
        Ok(explicit.or(register.map(
            |BoundRegister {
                 class,
                 number,
                 space,
             }| {
                // A combined sampler goes where its texture does.
                let class = if global.attributes.combined_image_sampler {
                    RegisterClass::ShaderResource
                } else {
                    class
                };
                Slot {
                    set: space,
                    binding: self.shifted(class, space, number),
                }
            },
        )))
    }

    fn resource_variables(
        &mut self,
        name: &str,
        ty: TypeId,
        spaces_arrays: bool,
        request: &mut BindingRequest<'a, 'l>,
    ) -> Result<Resource> {
        // A struct of two structs of two structs… is short to write.
        self.emitted += 16;
        self.span = request.global.name.span;
        self.enforce_instruction_limit()?;
        let innermost = self.types.innermost(ty);
        let is_struct = matches!(self.types.get(innermost), Type::Struct(_));
        let parts: Vec<(String, TypeId)> = match self.types.get(ty) {
            Type::Struct(_) => self
                .types
                .fields(ty)
                .iter()
                .map(|field| (format!("{name}.{}", field.name.text), field.ty))
                .collect(),
            Type::Array(element, Some(length))
                if is_struct || self.options.bindings.flatten_arrays =>
            {
                self.require_room(length as usize * 16)?;
                (0..length)
                    .map(|index| (format!("{name}[{index}]"), element))
                    .collect()
            }
            Type::Array(_, None) if is_struct => {
                return Err(self.error(
                    request.global.name.span,
                    "an array of structs of resources needs a length",
                ));
            }
            _ => {
                return self
                    .resource_variable(name, ty, spaces_arrays, request)
                    .map(Resource::Global);
            }
        };
        let parts = parts
            .iter()
            .map(|(name, part)| self.resource_variables(name, *part, spaces_arrays, request));
        parts.collect::<Result<_>>().map(Resource::Parts)
    }

    fn resource_variable(
        &mut self,
        name: &str,
        ty: TypeId,
        spaces_arrays: bool,
        request: &mut BindingRequest<'a, 'l>,
    ) -> Result<ir::GlobalId> {
        let (global, innermost) = (request.global, self.types.innermost(ty));
        let object = self.types.object(innermost);
        let (space, element) = match object {
            Some(object) => {
                self.require_compatible_format(object, global)?;
                request.class = register_class(object.kind);
                self.resource_type(object, global.attributes.image_format)
            }
            None => (StorageClass::UniformConstant, self.value_type(innermost)),
        };
        let summary = self.types.summary(ty);
        let length = (innermost != ty).then_some(if summary.has_unsized {
            0
        } else {
            summary.leaves as u32
        });
        let add = |this: &mut Self, name: &str, element| {
            let ty = length.map_or(element, |length| this.module.array(element, length));
            this.module.add_global(name, space, ty)
        };
        let variable = add(self, name, element);
        let counter = object.filter(|object| object.kind.has_counter()).map(|_| {
            let block = self.counter_type();
            add(self, &format!("counter.var.{name}"), block)
        });
        let lowered = &mut self.module.globals[variable];
        *lowered = ir::Global {
            counter,
            decorations: super::decorations(global.attributes),
            name: name.to_owned(),
            ..*lowered
        };
        if space == StorageClass::StorageBuffer && request.class == RegisterClass::ShaderResource {
            lowered.decorate(Decoration::NonWritable, &[]);
        }
        let is_ordered = object.is_some_and(|object| object.kind.access() == Access::Ordered);
        if request.class == RegisterClass::UnorderedAccess
            && (is_ordered
                || global.modifiers.has(Modifier::GloballyCoherent)
                || global.modifiers.has(Modifier::ReorderCoherent))
        {
            lowered.decorate(Decoration::Coherent, &[]);
        }
        if let (Some(index), Some(ObjectKind::Texture(texture))) = (
            global.attributes.input_attachment,
            object.map(|object| object.kind),
        ) && texture.dimension == Dimension::Subpass
        {
            lowered.decorate(Decoration::InputAttachmentIndex, &[index]);
        }
        request.variables.push((variable, request.count));
        request.count += if spaces_arrays {
            summary.leaves as u32
        } else {
            1
        };
        Ok(variable)
    }

    fn require_compatible_format(&mut self, object: Object, global: &hir::Global) -> Result<()> {
        let format = global
            .attributes
            .image_format
            .filter(|format| *format != ImageFormat::Unknown);
        let (Some(format), Some((prim, _))) = (format, self.types.numeric(object.element)) else {
            return Ok(());
        };
        let scalar = sampled_scalar(prim);
        let fits = match integer_component(format) {
            Some(integer) => scalar == integer,
            None => scalar.is_float(),
        };
        if fits {
            return Ok(());
        }
        let name = format!("{format:?}").to_lowercase();
        Err(self.error(
            global.name.span,
            format!(
                "the format `{name}` does not hold `{}`",
                self.types.name(object.element)
            ),
        ))
    }
}
