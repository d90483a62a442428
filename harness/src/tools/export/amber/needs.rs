//! The `DEVICE_FEATURE` and `DEVICE_EXTENSION` lines of a script.

use super::Lack;
use crate::model::device::DeviceInfo;
use crate::model::plan::Plan;
use crate::spirv::requirements::Requirements;
use std::collections::BTreeSet;

/// The features that `DEVICE_FEATURE` knows: the prefix that it wants, the extension that goes with
/// them, and their names.
const KNOWN: [(&str, &str, &str); 13] = [
    (
        "",
        "",
        "robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend geometryShader \
      tessellationShader sampleRateShading dualSrcBlend drawIndirectFirstInstance depthClamp \
      depthBiasClamp fillModeNonSolid depthBounds wideLines largePoints multiViewport \
      vertexPipelineStoresAndAtomics fragmentStoresAndAtomics shaderFloat64 shaderInt64 \
      shaderInt16 shaderClipDistance shaderCullDistance shaderImageGatherExtended \
      shaderStorageImageExtendedFormats shaderStorageImageMultisample shaderResourceMinLod \
      shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat \
      shaderTessellationAndGeometryPointSize shaderUniformBufferArrayDynamicIndexing \
      shaderSampledImageArrayDynamicIndexing shaderStorageBufferArrayDynamicIndexing \
      shaderStorageImageArrayDynamicIndexing",
    ),
    (
        "VariablePointerFeatures.",
        "VK_KHR_variable_pointers",
        "variablePointers variablePointersStorageBuffer",
    ),
    (
        "Float16Int8Features.",
        "VK_KHR_shader_float16_int8",
        "shaderFloat16 shaderInt8",
    ),
    (
        "Storage8BitFeatures.",
        "VK_KHR_8bit_storage",
        "storageBuffer8BitAccess uniformAndStorageBuffer8BitAccess storagePushConstant8",
    ),
    (
        "Storage16BitFeatures.",
        "VK_KHR_16bit_storage",
        "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 \
      storageInputOutput16",
    ),
    (
        "VulkanMemoryModelFeatures.",
        "VK_KHR_vulkan_memory_model",
        "vulkanMemoryModel vulkanMemoryModelDeviceScope",
    ),
    (
        "ZeroInitializeWorkgroupMemoryFeatures.",
        "VK_KHR_zero_initialize_workgroup_memory",
        "shaderZeroInitializeWorkgroupMemory",
    ),
    (
        "SubgroupSizeControl.",
        "VK_EXT_subgroup_size_control",
        "subgroupSizeControl computeFullSubgroups",
    ),
    (
        "ShaderSubgroupExtendedTypesFeatures.",
        "VK_KHR_shader_subgroup_extended_types",
        "shaderSubgroupExtendedTypes",
    ),
    (
        "DepthClampZeroOneFeatures.",
        "VK_EXT_depth_clamp_zero_one",
        "depthClampZeroOne",
    ),
    (
        "RayTracingPipelineFeaturesKHR.",
        "VK_KHR_ray_tracing_pipeline",
        "rayTracingPipeline",
    ),
    (
        "AccelerationStructureFeaturesKHR.",
        "VK_KHR_acceleration_structure",
        "accelerationStructure",
    ),
    (
        "BufferDeviceAddressFeatures.",
        "VK_KHR_buffer_device_address",
        "bufferDeviceAddress",
    ),
];

/// The features that enabling their extension enables (Vulkan, "Extension Feature Aliases").
const IMPLIED: [(&str, &str); 4] = [
    ("shaderDrawParameters", "VK_KHR_shader_draw_parameters"),
    ("shaderOutputLayer", "VK_EXT_shader_viewport_index_layer"),
    (
        "shaderOutputViewportIndex",
        "VK_EXT_shader_viewport_index_layer",
    ),
    (
        "samplerMirrorClampToEdge",
        "VK_KHR_sampler_mirror_clamp_to_edge",
    ),
];

/// The features that Amber cannot enable. Its users, the CTS among them, name the extension.
const BY_EXTENSION: [(&str, &str); 9] = [
    (
        "shaderDemoteToHelperInvocation",
        "VK_EXT_shader_demote_to_helper_invocation",
    ),
    (
        "shaderTerminateInvocation",
        "VK_KHR_shader_terminate_invocation",
    ),
    (
        "shaderIntegerDotProduct",
        "VK_KHR_shader_integer_dot_product",
    ),
    (
        "shaderMaximalReconvergence",
        "VK_KHR_shader_maximal_reconvergence",
    ),
    (
        "shaderSubgroupUniformControlFlow",
        "VK_KHR_shader_subgroup_uniform_control_flow",
    ),
    (
        "fragmentShaderBarycentric",
        "VK_KHR_fragment_shader_barycentric",
    ),
    ("rayQuery", "VK_KHR_ray_query"),
    ("rayTracingMaintenance1", "VK_KHR_ray_tracing_maintenance1"),
    ("maintenance4", "VK_KHR_maintenance4"),
];

/// What Amber's own ray tracing needs beside the pipeline's feature.
const FOR_RAYS: [&str; 6] = [
    "accelerationStructure",
    "bufferDeviceAddress",
    "VK_KHR_deferred_host_operations",
    "VK_EXT_descriptor_indexing",
    "VK_KHR_spirv_1_4",
    "VK_KHR_shader_float_controls",
];

#[derive(Default)]
pub(super) struct Needs {
    pub lines: BTreeSet<String>,
    /// The features for which the script only enables an extension.
    pub left_off: Vec<String>,
}

impl Needs {
    /// `stated` are those that the case names. `device` runs the plan.
    pub fn of(plan: &Plan, stated: &[String], device: &DeviceInfo) -> Result<Needs, Lack> {
        let mut names: BTreeSet<&str> = stated.iter().map(String::as_str).collect();
        let mut lesser = device.clone();
        for feature in &device.features {
            lesser.features.remove(feature);
            names.extend(plan.lacks(&lesser).map(|_| feature.as_str()));
            lesser.features.insert(feature.clone());
        }
        for module in &plan.modules {
            let all = Requirements::read(&module.words).and_then(|it| it.of_module());
            for any_of in all.map_err(|_| "this module's capabilities")? {
                let mut offered = any_of.iter().filter(|name| device.has(name));
                names.extend(
                    offered
                        .clone()
                        .find(|name| !name.starts_with("VK_VERSION"))
                        .or(offered.next())
                        .copied(),
                );
            }
        }
        if names.contains("rayTracingPipeline") {
            names.extend(FOR_RAYS);
        }
        let mut needs = Needs::default();
        names.into_iter().try_for_each(|name| needs.add(name))?;
        Ok(needs)
    }

    fn add(&mut self, name: &str) -> Result<(), Lack> {
        let extension_in = |table: &[(&str, &'static str)]| {
            table.iter().find(|row| row.0 == name).map(|row| row.1)
        };
        let known = KNOWN
            .iter()
            .find(|(.., names)| names.split_whitespace().any(|it| it == name));
        let extension = if let Some((prefix, extension, _)) = known {
            self.lines.insert(format!("DEVICE_FEATURE {prefix}{name}"));
            extension
        } else if let Some(extension) = extension_in(&IMPLIED) {
            extension
        } else if let Some(extension) = extension_in(&BY_EXTENSION) {
            self.left_off.push(name.to_owned());
            extension
        } else if crate::execute::is_device_feature(name) {
            return Err(format!("the feature {name}"));
        } else if is_extension(name) {
            name
        } else {
            // A version of Vulkan, or a property, needs no enabling.
            ""
        };
        if !extension.is_empty() {
            self.lines.insert(format!("DEVICE_EXTENSION {extension}"));
        }
        Ok(())
    }
}

fn is_extension(name: &str) -> bool {
    name.starts_with("VK_") && name.contains(char::is_lowercase)
}
