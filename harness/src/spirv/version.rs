//! The lowest version of SPIR-V that has all that a module uses.
//!
//! Assembly text does not state its version, and a module that claims too low a one is invalid. Too
//! high a one is no way out: from 1.4 on, `BufferBlock` is gone, and an entry point must list every
//! variable that it uses. The rules here are the specification's notes "missing before version".

use super::{Index, Instruction, Type};
use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, ImageOperands, LoopControl, Op, StorageClass};

/// The 3 of SPIR-V 1.3.
pub(crate) type Minor = u8;

/// The extensions that are written against a later version than 1.0.
const EXTENSION_VERSIONS: [(&str, Minor); 8] = [
    ("SPV_KHR_vulkan_memory_model", 3),
    ("SPV_KHR_subgroup_uniform_control_flow", 3),
    ("SPV_KHR_quad_control", 3),
    ("SPV_NV_shader_subgroup_partitioned", 3),
    ("SPV_KHR_ray_tracing", 4),
    ("SPV_EXT_mesh_shader", 4),
    ("SPV_KHR_workgroup_memory_explicit_layout", 4),
    ("SPV_NV_shader_invocation_reorder", 4),
];

pub(crate) fn lowest_version(module: &Index) -> Minor {
    let rules = Rules(module);
    let mut lowest = 0;
    for (name, version) in EXTENSION_VERSIONS {
        if rules.declares_any(&[name]) {
            lowest = lowest.max(version);
        }
    }
    for capability in module
        .capabilities()
        .iter()
        .filter_map(|&it| Capability::from_u32(it))
    {
        lowest = lowest.max(rules.of_capability(capability));
    }
    for variable in module.entries().iter().flat_map(|entry| &entry.interface) {
        if !matches!(
            rules.class(*variable),
            Some(StorageClass::Input | StorageClass::Output)
        ) {
            lowest = lowest.max(4);
        }
    }
    let instructions = module.instructions().iter();
    instructions
        .filter_map(|it| rules.of_instruction(it))
        .fold(lowest, Minor::max)
}

struct Rules<'a>(&'a Index);

impl Rules<'_> {
    fn declares_any(&self, extensions: &[&str]) -> bool {
        self.0
            .extensions()
            .iter()
            .any(|own| extensions.contains(&own.as_str()))
    }

    /// For what came into the core in `version`, and that `extensions` offer earlier.
    fn core_or(&self, version: Minor, extensions: &[&str]) -> Minor {
        if self.declares_any(extensions) {
            0
        } else {
            version
        }
    }

    fn class(&self, pointer: u32) -> Option<StorageClass> {
        Some(self.0.pointer_type(pointer)?.class)
    }

    fn of_capability(&self, capability: Capability) -> Minor {
        use Capability::*;
        let is_within = |first: Capability, last: Capability| {
            (first as u32..=last as u32).contains(&(capability as u32))
        };
        let version = match capability {
            DrawParameters | DeviceGroup | MultiView => 3,
            VariablePointersStorageBuffer | VariablePointers => 3,
            _ if is_within(GroupNonUniform, GroupNonUniformQuad) => 3,
            _ if is_within(StorageBuffer16BitAccess, StorageInputOutput16) => 3,
            _ if is_within(DenormPreserve, RoundingModeRTZ) => 4,
            ShaderLayer | ShaderViewportIndex | PhysicalStorageBufferAddresses => 5,
            VulkanMemoryModel | VulkanMemoryModelDeviceScope => 5,
            _ if is_within(StorageBuffer8BitAccess, StoragePushConstant8) => 5,
            _ if is_within(ShaderNonUniform, StorageTexelBufferArrayNonUniformIndexing) => 5,
            UniformDecoration | DemoteToHelperInvocation => 6,
            _ if is_within(DotProductInputAll, DotProduct) => 6,
            // It implies GroupNonUniform, which no extension offers.
            GroupNonUniformRotateKHR => return 3,
            _ => 0,
        };
        self.core_or(
            version,
            &Operand::Capability(capability).required_extensions(),
        )
    }

    fn of_instruction(&self, instruction: &Instruction) -> Option<Minor> {
        let operands = &instruction.operands[..];
        Some(match instruction.op()? {
            Op::ModuleProcessed => 1,
            Op::ExecutionModeId => 2,
            Op::CopyLogical | Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => 4,
            Op::TerminateInvocation => self.core_or(6, &["SPV_KHR_terminate_invocation"]),
            Op::ExtInstImport if operands[0] == u32::from_le_bytes(*b"NonS") => {
                self.core_or(6, &["SPV_KHR_non_semantic_info"])
            }
            Op::TypePointer if operands[0] == StorageClass::StorageBuffer as u32 => self.core_or(
                3,
                &[
                    "SPV_KHR_storage_buffer_storage_class",
                    "SPV_KHR_variable_pointers",
                ],
            ),
            Op::Decorate => self.of_decoration(operands)?,
            Op::DecorateId => {
                let own = self.core_or(2, &["SPV_GOOGLE_hlsl_functionality1"]);
                own.max(self.of_decoration(operands).unwrap_or(0))
            }
            Op::DecorateString | Op::MemberDecorateString => self.core_or(
                4,
                &[
                    "SPV_GOOGLE_decorate_string",
                    "SPV_GOOGLE_hlsl_functionality1",
                ],
            ),
            Op::LoopMerge => match operands[2] {
                control if control >= LoopControl::MIN_ITERATIONS.bits() => 4,
                control if control >= LoopControl::DEPENDENCY_INFINITE.bits() => 1,
                _ => 0,
            },
            Op::SpecConstantOp if operands[0] == Op::UConvert as u32 => {
                self.core_or(4, &["SPV_AMD_gpu_shader_int16"])
            }
            Op::Select if self.selects_a_whole_composite(instruction) => 4,
            Op::CopyMemory if has_two_memory_operands(&operands[2..]) => 4,
            Op::GroupNonUniformBroadcast | Op::GroupNonUniformQuadBroadcast => {
                let lane = self.0.definition(operands[2])?;
                if lane.is_within(Op::ConstantTrue, Op::SpecConstantOp) {
                    0
                } else {
                    5
                }
            }
            op => {
                let mask =
                    ImageOperands::from_bits_retain(*operands.get(image_mask_position(op)?)?);
                if mask.contains(ImageOperands::NONTEMPORAL) {
                    6
                } else if mask.intersects(ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND) {
                    4
                } else {
                    0
                }
            }
        })
    }

    /// `operands` are the target, the decoration and its parameters.
    fn of_decoration(&self, operands: &[u32]) -> Option<Minor> {
        let decoration = Decoration::from_u32(operands[1])?;
        let is_private = || {
            matches!(
                self.class(operands[0]),
                Some(StorageClass::Private | StorageClass::Function)
            )
        };
        let version = match decoration {
            Decoration::UniformId | Decoration::CounterBuffer => 4,
            Decoration::NoSignedWrap | Decoration::NoUnsignedWrap => 4,
            Decoration::NonWritable if is_private() => 4,
            _ => return None,
        };
        Some(self.core_or(
            version,
            &Operand::Decoration(decoration).required_extensions(),
        ))
    }

    fn selects_a_whole_composite(&self, select: &Instruction) -> bool {
        let type_of = |id: Option<u32>| id.map_or(Type::Other, |id| self.0.type_by_id(id));
        match type_of(select.result_type) {
            Type::Vector { .. } => type_of(self.0.type_of(select.operands[0])) == Type::Bool,
            Type::Matrix { .. } | Type::Array { .. } | Type::Struct { .. } => true,
            _ => false,
        }
    }
}

fn has_two_memory_operands(operands: &[u32]) -> bool {
    use rspirv::spirv::MemoryAccess as Access;
    let with_parameter =
        Access::ALIGNED | Access::MAKE_POINTER_AVAILABLE | Access::MAKE_POINTER_VISIBLE;
    let first_length = |mask: &u32| 1 + (mask & with_parameter.bits()).count_ones() as usize;
    operands
        .first()
        .is_some_and(|mask| operands.len() > first_length(mask))
}

/// Where an image instruction has its optional mask of operands.
fn image_mask_position(op: Op) -> Option<usize> {
    use Op::*;
    match op {
        ImageSampleImplicitLod
        | ImageSampleExplicitLod
        | ImageSampleProjImplicitLod
        | ImageSampleProjExplicitLod
        | ImageFetch
        | ImageRead
        | ImageSparseSampleImplicitLod
        | ImageSparseSampleExplicitLod
        | ImageSparseFetch
        | ImageSparseRead => Some(2),
        ImageSampleDrefImplicitLod
        | ImageSampleDrefExplicitLod
        | ImageSampleProjDrefImplicitLod
        | ImageSampleProjDrefExplicitLod
        | ImageGather
        | ImageDrefGather
        | ImageWrite
        | ImageSparseSampleDrefImplicitLod
        | ImageSparseSampleDrefExplicitLod
        | ImageSparseGather
        | ImageSparseDrefGather => Some(3),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile::{Compiler, Route};
    use crate::model::source::{Code, Source};

    /// The parts of a compute shader that a row of the table fills in.
    #[derive(Default)]
    struct Parts {
        preamble: &'static str,
        interface: &'static str,
        annotations: &'static str,
        globals: &'static str,
        body: &'static str,
    }

    #[track_caller]
    fn check(expected: Minor, parts: Parts) {
        let Parts {
            preamble,
            interface,
            annotations,
            globals,
            body,
        } = parts;
        let text = format!(
            "OpCapability Shader
            {preamble}
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main \"main\" {interface}
            {annotations}
            %void = OpTypeVoid
            %signature = OpTypeFunction %void
            %bool = OpTypeBool
            %uint = OpTypeInt 32 0
            %pair = OpTypeVector %uint 2
            %true = OpConstantTrue %bool
            %three = OpConstant %uint 3
            %zeros = OpConstantNull %pair
            %to_private = OpTypePointer Private %uint
            %private = OpVariable %to_private Private
            {globals}
            %main = OpFunction %void None %signature
            %start = OpLabel
            {body}
            OpReturn
            OpFunctionEnd"
        );
        let source = Source::new("a.spvasm".into(), Code::Assembly(text.clone()));
        let module = Compiler::new(Route::Hlslc).compile(&source).unwrap();
        assert_eq!(
            lowest_version(&Index::of(&module.words).unwrap()),
            expected,
            "{text}"
        );
    }

    #[test]
    fn a_capability_needs_its_version_unless_an_extension_offers_it() {
        for (expected, preamble) in [
            (0, ""),
            (3, "OpCapability GroupNonUniformBallot"),
            (3, "OpCapability DrawParameters"),
            (
                0,
                "OpCapability DrawParameters OpExtension \"SPV_KHR_shader_draw_parameters\"",
            ),
            (4, "OpCapability DenormPreserve"),
            (5, "OpCapability VulkanMemoryModel"),
            (
                3,
                "OpCapability VulkanMemoryModel OpExtension \"SPV_KHR_vulkan_memory_model\"",
            ),
            (
                4,
                "OpCapability MeshShadingEXT OpExtension \"SPV_EXT_mesh_shader\"",
            ),
            (6, "OpCapability DemoteToHelperInvocation"),
            (6, "%notes = OpExtInstImport \"NonSemantic.Notes\""),
            (0, "%std = OpExtInstImport \"GLSL.std.450\""),
        ] {
            check(
                expected,
                Parts {
                    preamble,
                    ..Parts::default()
                },
            );
        }
    }

    #[test]
    fn an_instruction_needs_the_version_that_allows_its_operands() {
        for (expected, body) in [
            (0, "%a = OpSelect %uint %true %three %three"),
            (4, "%a = OpSelect %pair %true %zeros %zeros"),
            (4, "%a = OpCopyLogical %pair %zeros"),
            (0, "OpCopyMemory %private %private Aligned 4"),
            (4, "OpCopyMemory %private %private Aligned 4 Volatile"),
            (0, "OpLoopMerge %start %start Unroll"),
            (1, "OpLoopMerge %start %start DependencyLength 2"),
            (4, "OpLoopMerge %start %start PeelCount 2"),
            (
                0,
                "%a = OpGroupNonUniformBroadcast %uint %three %three %three",
            ),
            (
                5,
                "%a = OpLoad %uint %private %b = OpGroupNonUniformBroadcast %uint %three %a %a",
            ),
            (0, "OpImageWrite %private %zeros %three Sample %three"),
            (4, "OpImageWrite %private %zeros %three ZeroExtend"),
            (6, "%a = OpImageRead %uint %private %zeros Nontemporal"),
        ] {
            check(
                expected,
                Parts {
                    body,
                    ..Parts::default()
                },
            );
        }
    }

    #[test]
    fn a_declaration_needs_the_version_that_allows_it() {
        check(
            4,
            Parts {
                interface: "%private",
                ..Parts::default()
            },
        );
        for (expected, annotations) in [
            (
                2,
                "OpExecutionModeId %main LocalSizeId %three %three %three",
            ),
            (4, "OpDecorate %private NonWritable"),
        ] {
            check(
                expected,
                Parts {
                    annotations,
                    ..Parts::default()
                },
            );
        }
        let globals = "%to_stored = OpTypePointer StorageBuffer %uint";
        check(
            3,
            Parts {
                globals,
                ..Parts::default()
            },
        );
        let preamble = "OpExtension \"SPV_KHR_storage_buffer_storage_class\"";
        check(
            0,
            Parts {
                preamble,
                globals,
                ..Parts::default()
            },
        );
    }
}
