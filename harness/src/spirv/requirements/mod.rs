//! What a module asks of a device, by the "SPIR-V Environment" appendix of the Vulkan specification.
//!
//! This runs for every plan, and must cope with instructions newer than rspirv's grammar, so it reads raw words.

mod tables;

use super::words::{RawInstruction, split, string, within};
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};
use std::collections::{HashMap, HashSet};
use tables::{of_capability, of_extension};

/// Features, properties or extensions, by the names that [`crate::model::device::DeviceInfo::has`] takes. Any one will do.
pub(crate) type AnyOf = &'static [&'static str];

#[derive(Default)]
pub(crate) struct Requirements {
    spirv_minor: u32,
    capabilities: Vec<u32>,
    extensions: Vec<String>,
    entry_points: Vec<EntryPoint>,
    functions: HashMap<u32, Function>,
    subgroup_builtins: HashSet<u32>,
}

struct EntryPoint {
    model: u32,
    function: u32,
    name: String,
    interface: Vec<u32>,
}

#[derive(Default)]
struct Function {
    calls: Vec<u32>,
    usage: Usage,
}

/// What an entry point's call tree does that devices allow in some stages only.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Usage {
    pub subgroups: bool,
    pub quads: bool,
    pub stores: bool,
    /// Zero unless it is given by literals.
    pub workgroup_size: [u32; 3],
}

#[derive(Debug, PartialEq)]
pub(crate) enum Refusal {
    /// No device may be given this.
    Invalid(String),
    /// It is not known which feature enables this.
    Unknown(String),
}

impl Requirements {
    pub fn read(words: &[u32]) -> Result<Requirements, Refusal> {
        let (spirv_minor, instructions) = split(words).map_err(Refusal::Invalid)?;
        let mut module = Requirements {
            spirv_minor,
            ..Requirements::default()
        };
        // The types and values that point into a buffer.
        let mut buffer_pointers = HashSet::new();
        let mut current = 0;
        for RawInstruction { op, operands, .. } in instructions {
            match (op, operands) {
                (Op::Capability, &[capability]) => module.capabilities.push(capability),
                (Op::Extension, name) => module.extensions.push(string(name).0),
                (Op::EntryPoint, &[model, function, ref tail @ ..]) => {
                    let (name, interface) = string(tail);
                    module.entry_points.push(EntryPoint {
                        model,
                        function,
                        name,
                        interface: interface.to_vec(),
                    });
                }
                (Op::ExecutionMode, &[function, mode, x, y, z])
                    if mode == ExecutionMode::LocalSize as u32 =>
                {
                    module.function(function).usage.workgroup_size = [x, y, z];
                }
                (Op::Decorate, &[id, decoration, builtin])
                    if decoration == Decoration::BuiltIn as u32 && is_subgroup_builtin(builtin) =>
                {
                    module.subgroup_builtins.insert(id);
                }
                (Op::TypePointer, &[id, class, _]) if is_buffer(class) => {
                    _ = buffer_pointers.insert(id)
                }
                (
                    Op::Variable | Op::AccessChain | Op::InBoundsAccessChain,
                    &[pointer_type, id, ..],
                ) if buffer_pointers.contains(&pointer_type) => {
                    buffer_pointers.insert(id);
                }
                (Op::Function, &[_, id, ..]) => current = id,
                (Op::FunctionCall, &[_, _, callee, ..]) => {
                    module.function(current).calls.push(callee)
                }
                (Op::Store, [pointer, ..]) if buffer_pointers.contains(pointer) => {
                    module.function(current).usage.stores = true;
                }
                _ if op == Op::ImageWrite || within(op, Op::AtomicStore, Op::AtomicXor) => {
                    module.function(current).usage.stores = true;
                }
                _ if within(op, Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) => {
                    module.function(current).usage.subgroups = true;
                    module.function(current).usage.quads |= within(
                        op,
                        Op::GroupNonUniformQuadBroadcast,
                        Op::GroupNonUniformQuadSwap,
                    );
                }
                _ => {}
            }
        }
        Ok(module)
    }

    fn function(&mut self, id: u32) -> &mut Function {
        self.functions.entry(id).or_default()
    }

    /// What the module needs, whichever entry point runs.
    pub fn of_module(&self) -> Result<Vec<AnyOf>, Refusal> {
        let version: AnyOf = match self.spirv_minor {
            0..=5 => &[],
            6 => &["VK_VERSION_1_3"],
            minor => return Err(Refusal::Unknown(format!("SPIR-V 1.{minor}"))),
        };
        let capabilities = self.capabilities.iter().map(|&number| {
            let capability = Capability::from_u32(number);
            capability
                .and_then(of_capability)
                .ok_or_else(|| match capability {
                    // The core capabilities that the table lacks are OpenCL's and OpenGL's.
                    Some(capability) if number <= Capability::UniformDecoration as u32 => {
                        Refusal::Invalid(format!(
                            "Vulkan does not allow the capability {capability:?}"
                        ))
                    }
                    Some(capability) => Refusal::Unknown(format!("the capability {capability:?}")),
                    None => Refusal::Unknown(format!("the capability {number}")),
                })
        });
        let extensions = self
            .extensions
            .iter()
            .map(|name| of_extension(name).ok_or(Refusal::Unknown(name.clone())));
        let mut needs = capabilities
            .chain(extensions)
            .chain([Ok(version)])
            .collect::<Result<Vec<_>, _>>()?;
        needs.retain(|any_of| !any_of.is_empty());
        Ok(needs)
    }

    /// `None` if there is no such entry point.
    pub fn of_entry_point(&self, stage: Stage, name: &str) -> Option<Usage> {
        let model = stage.execution_model() as u32;
        let entry = self
            .entry_points
            .iter()
            .find(|entry| entry.model == model && entry.name == name)?;
        let mut usage = self
            .functions
            .get(&entry.function)
            .map(|function| function.usage)
            .unwrap_or_default();
        usage.subgroups |= entry
            .interface
            .iter()
            .any(|id| self.subgroup_builtins.contains(id));
        let (mut pending, mut seen) = (vec![entry.function], HashSet::new());
        while let Some(id) = pending.pop() {
            if let Some(function) = self.functions.get(&id).filter(|_| seen.insert(id)) {
                usage.subgroups |= function.usage.subgroups;
                usage.quads |= function.usage.quads;
                usage.stores |= function.usage.stores;
                pending.extend(&function.calls);
            }
        }
        Some(usage)
    }
}

fn is_buffer(class: u32) -> bool {
    use StorageClass::*;
    matches!(
        StorageClass::from_u32(class),
        Some(Uniform | StorageBuffer | PhysicalStorageBuffer)
    )
}

fn is_subgroup_builtin(number: u32) -> bool {
    use BuiltIn::*;
    let masks = SubgroupEqMask as u32..=SubgroupLtMask as u32;
    masks.contains(&number)
        || matches!(
            BuiltIn::from_u32(number),
            Some(SubgroupSize | SubgroupId | NumSubgroups | SubgroupLocalInvocationId)
        )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needs(capability: u32) -> Result<Vec<AnyOf>, Refusal> {
        let words = [
            rspirv::spirv::MAGIC_NUMBER,
            0x0001_0300,
            0,
            1,
            0,
            2 << 16 | Op::Capability as u32,
            capability,
        ];
        Requirements::read(&words)?.of_module()
    }

    #[test]
    fn a_capability_is_known_forbidden_or_named_as_unknown() {
        assert_eq!(
            needs(Capability::Float64 as u32).unwrap(),
            [["shaderFloat64"]]
        );
        assert!(matches!(
            needs(Capability::Kernel as u32),
            Err(Refusal::Invalid(_))
        ));
        assert_eq!(
            needs(Capability::TensorsARM as u32),
            Err(Refusal::Unknown("the capability TensorsARM".into()))
        );
        assert_eq!(
            needs(99_999),
            Err(Refusal::Unknown("the capability 99999".into()))
        );
    }

    #[test]
    fn a_corrupt_length_is_refused() {
        for first in [0, 9 << 16 | Op::Capability as u32] {
            let words = [rspirv::spirv::MAGIC_NUMBER, 0x0001_0300, 0, 1, 0, first, 1];
            assert!(matches!(
                Requirements::read(&words),
                Err(Refusal::Invalid(_))
            ));
        }
    }
}
