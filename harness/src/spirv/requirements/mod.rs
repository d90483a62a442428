//! What a module asks of a device, by the Vulkan specification's appendix "SPIR-V Environment".

mod features;
mod sampling;
mod tables;
mod workgroup;

pub(crate) use workgroup::Workgroup;

use super::guarantees::GUARANTEES;
use super::{DeclaredEntry, Function, Id, Index};
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, Capability, Op};
use std::collections::BTreeSet;
use tables::{of_capability, of_extension};

/// Features, properties or extensions, of which any one will do. The names are those that
/// [`crate::model::device::DeviceInfo::has`] takes.
pub(crate) type AnyOf = &'static [&'static str];

pub(crate) struct Requirements {
    index: Index,
}

/// What an entry point's call tree does that devices allow in some stages only.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Usage {
    pub subgroups: bool,
    pub quads: bool,
    /// Whether it writes a resource, or uses a storage resource that is not `NonWritable`.
    pub stores: bool,
    /// The features for its atomics and its float controls, which depend on types and storage.
    pub features: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Refusal {
    /// No device may be given the module, for this reason.
    Invalid(String),
    /// It is not known which feature enables this capability, extension or version.
    Unknown(String),
}

impl Requirements {
    pub fn read(words: &[u32]) -> Result<Requirements, Refusal> {
        let index = Index::of(words).map_err(Refusal::Invalid)?;
        Ok(Requirements { index })
    }

    /// What the module needs, whichever entry point runs.
    pub fn of_module(&self) -> Result<Vec<AnyOf>, Refusal> {
        let version: AnyOf = match self.index.minor_version() {
            0..=5 => &[],
            6 => &["VK_VERSION_1_3"],
            minor => return Err(Refusal::Unknown(format!("SPIR-V 1.{minor}"))),
        };
        let mut needs = Vec::new();
        for &number in self.index.capabilities() {
            needs.push(need_of_capability(number)?);
        }
        for name in self.index.extensions() {
            needs.push(of_extension(name).ok_or_else(|| Refusal::Unknown(name.clone()))?);
        }
        needs.push(version);
        needs.retain(|any_of| !any_of.is_empty());
        Ok(needs)
    }

    /// An extension that a device cannot take though it has all of the module's capabilities, with
    /// what the extension needs. `has` says whether the device has a feature or an extension.
    pub fn idle_extension(&self, has: impl Fn(&str) -> bool) -> Option<(String, AnyOf)> {
        let is_met = |needs: AnyOf| needs.is_empty() || needs.iter().any(|name| has(name));
        for &number in self.index.capabilities() {
            need_of_capability(number)
                .ok()
                .filter(|needs| is_met(needs))?;
        }
        let is_guarantee = |needs: AnyOf| GUARANTEES.iter().any(|it| needs == [it.feature]);
        self.index.extensions().iter().find_map(|name| {
            let needs = of_extension(name).filter(|it| !is_met(it) && !is_guarantee(it))?;
            Some((name.clone(), needs))
        })
    }

    /// `None` if there is no such entry point.
    pub fn of_entry_point(&self, stage: Stage, name: &str) -> Option<Usage> {
        let index = &self.index;
        let entry = index.entry(stage, name)?;
        let mut usage = Usage {
            features: features::for_float_controls(index, entry),
            ..Usage::default()
        };
        for &variable in &entry.interface {
            usage.subgroups |= index.builtin(variable).is_some_and(is_subgroup_builtin);
        }
        let functions = index.call_tree(entry.function);
        for it in functions.into_iter().flat_map(Function::body) {
            let last = Op::GroupNonUniformQuadSwap;
            usage.subgroups |= it.is_within(Op::GroupNonUniformElect, last);
            usage.quads |= it.is_within(Op::GroupNonUniformQuadBroadcast, last);
            usage.stores |= index.writes_resource(it);
            usage.features.extend(features::for_atomic(index, it));
        }
        if entry.stage <= Some(Stage::Pixel) {
            let mut variables = used_variables(index, entry).into_iter();
            usage.stores |= variables.any(|it| features::is_writable_storage(index, it));
        }
        Some(usage)
    }

    /// Whether the module declares one of Vulkan's subgroup capabilities, so that its result may
    /// depend on the size of a subgroup.
    pub fn uses_subgroups(&self) -> bool {
        let numbers = self.index.capabilities().iter();
        let mut capabilities = numbers.filter_map(|&number| Capability::from_u32(number));
        capabilities.any(is_subgroup_capability)
    }
}

/// The module-scope variables that an entry point's call tree refers to, in the order of their ids.
fn used_variables(index: &Index, entry: &DeclaredEntry) -> BTreeSet<Id> {
    let globals = index.globals().filter(|it| it.is(Op::Variable));
    let globals: BTreeSet<_> = globals.filter_map(|it| it.result).collect();
    let code = index
        .call_tree(entry.function)
        .into_iter()
        .flat_map(Function::body);
    let used = code.flat_map(|it| index.used_ids(it));
    used.filter(|id| globals.contains(id)).collect()
}

fn need_of_capability(number: u32) -> Result<AnyOf, Refusal> {
    let Some(capability) = Capability::from_u32(number) else {
        return Err(Refusal::Unknown(format!("the capability {number}")));
    };
    if let Some(need) = of_capability(capability) {
        return Ok(need);
    }
    // The core capabilities that the table lacks are OpenCL's and OpenGL's.
    if number <= Capability::UniformDecoration as u32 {
        let why = format!("Vulkan does not allow the capability {capability:?}");
        return Err(Refusal::Invalid(why));
    }
    Err(Refusal::Unknown(format!("the capability {capability:?}")))
}

fn is_subgroup_capability(capability: Capability) -> bool {
    use Capability::*;
    matches!(
        capability,
        GroupNonUniform
            | GroupNonUniformVote
            | GroupNonUniformArithmetic
            | GroupNonUniformBallot
            | GroupNonUniformShuffle
            | GroupNonUniformShuffleRelative
            | GroupNonUniformClustered
            | GroupNonUniformQuad
            | GroupNonUniformPartitionedEXT
            | GroupNonUniformRotateKHR
            | SubgroupBallotKHR
            | SubgroupVoteKHR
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
    use crate::spirv::testing::{assemble, make_unknown};

    fn declaring(capability: u32) -> Requirements {
        Requirements::read(&assemble(&format!("OpCapability !{capability}"))).unwrap()
    }

    fn needs(capability: u32) -> Result<Vec<AnyOf>, Refusal> {
        declaring(capability).of_module()
    }

    #[test]
    fn only_a_subgroup_capability_uses_subgroups() {
        assert!(declaring(Capability::GroupNonUniformBallot as u32).uses_subgroups());
        assert!(declaring(Capability::SubgroupVoteKHR as u32).uses_subgroups());
        assert!(!declaring(Capability::DeviceGroup as u32).uses_subgroups());
    }

    #[test]
    fn a_store_in_a_callee_is_found_past_an_unknown_instruction() {
        let words = assemble(
            r#"OpCapability Int64
            OpEntryPoint GLCompute %main "main"
            OpEntryPoint Vertex %idle "idle"
            OpExecutionMode %main LocalSize 4 2 1
            %void = OpTypeVoid
            %signature = OpTypeFunction %void
            %uint = OpTypeInt 32 0
            %pointer = OpTypePointer Uniform %uint
            %buffer = OpVariable %pointer Uniform
            %main = OpFunction %void None %signature
            %a = OpLabel
            %call = OpFunctionCall %void %helper
            OpReturn
            OpFunctionEnd
            %idle = OpFunction %void None %signature
            %b = OpLabel
            OpReturn
            OpFunctionEnd
            %helper = OpFunction %void None %signature
            %c = OpLabel
            %value = OpUndef %uint
            %copy = OpCopyObject %pointer %buffer
            OpStore %copy %value
            OpReturn
            OpFunctionEnd"#,
        );
        let module = Requirements::read(&make_unknown(words, Op::Undef)).unwrap();
        assert_eq!(module.of_module().unwrap(), [["shaderInt64"]]);
        let storing = Usage {
            stores: true,
            ..Usage::default()
        };
        assert_eq!(module.of_entry_point(Stage::Compute, "main"), Some(storing));
        assert_eq!(
            module.of_entry_point(Stage::Vertex, "idle"),
            Some(Usage::default())
        );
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
