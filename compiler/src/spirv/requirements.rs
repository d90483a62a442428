//! Capabilities, and the extensions and versions that they need.

use super::Writer;
use crate::ir::{Annotation, Operands};
use rspirv::spirv::{Capability, Decoration, ExecutionMode};

/// The version given to extensions that no version of SPIR-V includes.
const NEVER_CORE: u8 = u8::MAX;

/// The extension, and the SPIR-V 1.x that includes it.
fn extension_of(capability: Capability) -> Option<(&'static str, u8)> {
    use Capability::*;
    let descriptor_indexing =
        ShaderNonUniform as u32..=StorageTexelBufferArrayNonUniformIndexing as u32;
    Some(match capability {
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", 3),
        _ if descriptor_indexing.contains(&(capability as u32)) => {
            ("SPV_EXT_descriptor_indexing", 5)
        }
        SignedZeroInfNanPreserve | DenormPreserve | DenormFlushToZero => {
            ("SPV_KHR_float_controls", 4)
        }
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", 6),
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", 5),
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", 5),
        MeshShadingEXT => ("SPV_EXT_mesh_shader", NEVER_CORE),
        RayTracingKHR => ("SPV_KHR_ray_tracing", NEVER_CORE),
        RayQueryKHR => ("SPV_KHR_ray_query", NEVER_CORE),
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", NEVER_CORE),
        ShaderClockKHR => ("SPV_KHR_shader_clock", NEVER_CORE),
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", NEVER_CORE),
        FragmentShaderPixelInterlockEXT => ("SPV_EXT_fragment_shader_interlock", NEVER_CORE),
        GroupNonUniformPartitionedEXT => ("SPV_NV_shader_subgroup_partitioned", NEVER_CORE),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", NEVER_CORE),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", NEVER_CORE),
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
            ("SPV_KHR_compute_shader_derivatives", NEVER_CORE)
        }
        _ => return None,
    })
}

impl<'w> Writer<'w> {
    pub(super) fn require_number(&mut self, number: u32) {
        match Capability::from_u32(number) {
            Some(capability) => self.require(capability),
            None => drop(self.capabilities.insert(number)),
        }
    }

    pub(super) fn require(&mut self, capability: Capability) {
        if !self.capabilities.insert(capability as u32) {
            return;
        }
        let waves = Capability::GroupNonUniform as u32..=Capability::GroupNonUniformQuad as u32;
        match capability {
            Capability::GroupNonUniformPartitionedEXT => {
                self.require(Capability::GroupNonUniformArithmetic)
            }
            Capability::MeshShadingEXT => {
                self.require_version(4, "mesh and amplification shaders need")
            }
            Capability::VulkanMemoryModel => {
                self.require_version(3, "the Vulkan memory model needs")
            }
            Capability::RayTracingKHR => self.require_version(4, "ray tracing needs"),
            _ if waves.contains(&(capability as u32)) => {
                self.require_version(3, "wave operations need")
            }
            _ => {}
        }
        if let Some((extension, _)) =
            extension_of(capability).filter(|(_, core)| self.module.spirv_minor < *core)
        {
            self.require_extension(extension);
        }
    }

    pub(super) fn require_version(&mut self, minor: u8, what: &str) {
        if self.module.spirv_minor < minor {
            let target = if minor <= 3 {
                "vulkan1.1"
            } else {
                "vulkan1.1spirv1.4"
            };
            self.diagnostics.error(
                self.span,
                format!("{what} `-fspv-target-env={target}` or later"),
            );
        }
    }

    pub(super) fn require_extension(&mut self, name: &'w str) {
        let allows = |allowed: &String| {
            allowed == name || (allowed == "KHR" && name.starts_with("SPV_KHR_"))
        };
        if self.extensions.insert(name)
            && self
                .options
                .extensions
                .as_ref()
                .is_some_and(|allowed| !allowed.iter().any(allows))
        {
            self.diagnostics.error(
                self.span,
                format!("this needs `{name}`, which `-fspv-extension` does not allow"),
            );
        }
    }

    pub(super) fn require_for_decoration(&mut self, decoration: &Annotation) {
        let core_since = match decoration.operands {
            Operands::Literals(_) => 0,
            Operands::Constants(_) => 2,
            Operands::Strings(_) => 4,
        };
        if self.module.spirv_minor < core_since {
            self.extensions.insert("SPV_GOOGLE_hlsl_functionality1");
        }
        match Decoration::from_u32(decoration.number) {
            Some(Decoration::Sample) => self.require(Capability::SampleRateShading),
            Some(Decoration::Stream) => self.require(Capability::GeometryStreams),
            Some(Decoration::PerVertexKHR) => self.require(Capability::FragmentBarycentricKHR),
            Some(Decoration::PerPrimitiveEXT) => self.require(Capability::MeshShadingEXT),
            Some(Decoration::NonUniform) => self.require(Capability::ShaderNonUniform),
            Some(Decoration::UserTypeGOOGLE) => self.require_extension("SPV_GOOGLE_user_type"),
            _ => {}
        }
    }

    pub(super) fn require_for_mode(&mut self, mode: u32) {
        use ExecutionMode::*;
        let stencil_promises = StencilRefUnchangedFrontAMD as u32..=StencilRefLessBackAMD as u32;
        match ExecutionMode::from_u32(mode) {
            Some(PostDepthCoverage) => self.require(Capability::SampleMaskPostDepthCoverage),
            Some(StencilRefReplacingEXT) => self.require(Capability::StencilExportEXT),
            Some(DerivativeGroupQuadsKHR) => {
                self.require(Capability::ComputeDerivativeGroupQuadsKHR)
            }
            Some(DerivativeGroupLinearKHR) => {
                self.require(Capability::ComputeDerivativeGroupLinearKHR)
            }
            Some(MaximallyReconvergesKHR) => {
                self.require_extension("SPV_KHR_maximal_reconvergence")
            }
            Some(EarlyAndLateFragmentTestsAMD) => {
                self.require_extension("SPV_AMD_shader_early_and_late_fragment_tests")
            }
            _ if stencil_promises.contains(&mode) => {
                self.require_extension("SPV_AMD_shader_early_and_late_fragment_tests");
                self.require(Capability::StencilExportEXT);
            }
            _ => {}
        }
    }
}
