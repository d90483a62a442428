//! What the reference says that it has. A case that needs anything else skips.

use crate::model::device::{DeviceInfo, DeviceKind};
use hlslc::builtins::Stage;
use std::collections::BTreeSet;

/// The whole of what `--device` must say. No part of it, and no default, chooses the reference.
pub(crate) const NAME: &str = "reference";

const FEATURES: &str = "
    robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend geometryShader
    tessellationShader sampleRateShading dualSrcBlend logicOp multiDrawIndirect
    drawIndirectFirstInstance depthClamp depthBiasClamp fillModeNonSolid depthBounds wideLines
    largePoints multiViewport vertexPipelineStoresAndAtomics fragmentStoresAndAtomics
    shaderTessellationAndGeometryPointSize shaderImageGatherExtended
    shaderStorageImageExtendedFormats shaderStorageImageMultisample
    shaderStorageImageReadWithoutFormat shaderStorageImageWriteWithoutFormat shaderClipDistance
    shaderCullDistance shaderFloat64 shaderInt64 shaderInt16 shaderFloat16 shaderInt8
    shaderResourceMinLod storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess
    storagePushConstant16 storageInputOutput16 storageBuffer8BitAccess
    uniformAndStorageBuffer8BitAccess storagePushConstant8 multiview multiviewGeometryShader
    multiviewTessellationShader multiviewMeshShader variablePointers variablePointersStorageBuffer
    shaderDrawParameters samplerMirrorClampToEdge shaderBufferInt64Atomics
    shaderSharedInt64Atomics shaderImageInt64Atomics descriptorIndexing runtimeDescriptorArray
    scalarBlockLayout uniformBufferStandardLayout shaderSubgroupExtendedTypes bufferDeviceAddress
    vulkanMemoryModel vulkanMemoryModelDeviceScope shaderOutputViewportIndex shaderOutputLayer
    subgroupBroadcastDynamicId robustImageAccess shaderDemoteToHelperInvocation
    shaderTerminateInvocation subgroupSizeControl computeFullSubgroups
    shaderZeroInitializeWorkgroupMemory shaderIntegerDotProduct maintenance4 maintenance5
    indexTypeUint8 primitiveTopologyListRestart primitiveTopologyPatchListRestart
    depthClampZeroOne taskShader meshShader primitiveFragmentShadingRateMeshShader
    accelerationStructure rayTracingPipeline rayTraversalPrimitiveCulling rayQuery
    rayTracingMaintenance1 rayTracingPositionFetch pipelineFragmentShadingRate
    primitiveFragmentShadingRate fragmentShaderBarycentric fragmentShaderSampleInterlock
    fragmentShaderPixelInterlock transformFeedback geometryStreams computeDerivativeGroupQuads
    computeDerivativeGroupLinear workgroupMemoryExplicitLayout
    workgroupMemoryExplicitLayoutScalarBlockLayout workgroupMemoryExplicitLayout8BitAccess
    workgroupMemoryExplicitLayout16BitAccess shaderSubgroupClock shaderDeviceClock
    shaderSubgroupRotate shaderSubgroupRotateClustered shaderSubgroupUniformControlFlow
    shaderMaximalReconvergence shaderQuadControl shaderExpectAssume quadOperationsInAllStages
    standardSampleLocations primitiveUnderestimation fullyCoveredFragmentShaderInputVariable
    fragmentDensityMap fragmentDensityMapNonSubsampledImages
    VK_QUEUE_GRAPHICS_BIT VK_VERSION_1_0 VK_VERSION_1_1 VK_VERSION_1_2 VK_VERSION_1_3";

/// Without `VK_`.
const EXTENSIONS: &str = "
    EXT_conservative_rasterization EXT_depth_clamp_zero_one EXT_depth_range_unrestricted
    EXT_descriptor_indexing EXT_fragment_shader_interlock EXT_mesh_shader EXT_post_depth_coverage
    EXT_fragment_density_map EXT_index_type_uint8 KHR_index_type_uint8
    EXT_primitive_topology_list_restart
    EXT_scalar_block_layout EXT_shader_atomic_float EXT_shader_atomic_float2
    EXT_shader_demote_to_helper_invocation EXT_shader_image_atomic_int64 EXT_shader_stencil_export
    EXT_shader_viewport_index_layer EXT_subgroup_size_control GOOGLE_decorate_string
    GOOGLE_hlsl_functionality1 GOOGLE_user_type KHR_16bit_storage KHR_8bit_storage
    KHR_acceleration_structure KHR_buffer_device_address KHR_compute_shader_derivatives
    KHR_deferred_host_operations KHR_fragment_shader_barycentric KHR_fragment_shading_rate
    KHR_maintenance4 KHR_pipeline_library KHR_ray_query KHR_ray_tracing_maintenance1
    KHR_ray_tracing_pipeline KHR_ray_tracing_position_fetch KHR_shader_atomic_int64
    KHR_shader_clock KHR_shader_float16_int8 KHR_shader_float_controls
    KHR_shader_draw_parameters
    KHR_shader_integer_dot_product KHR_shader_maximal_reconvergence KHR_shader_non_semantic_info
    KHR_shader_quad_control KHR_shader_subgroup_extended_types
    KHR_shader_subgroup_uniform_control_flow KHR_shader_terminate_invocation KHR_spirv_1_4
    KHR_storage_buffer_storage_class KHR_variable_pointers KHR_vulkan_memory_model
    KHR_workgroup_memory_explicit_layout KHR_zero_initialize_workgroup_memory
    NV_compute_shader_derivatives NV_shader_subgroup_partitioned";

/// The families of features, each as the lists that its names are joined from.
const FAMILIES: [&[&str]; 4] = [
    &[
        "shader",
        "DenormPreserve DenormFlushToZero RoundingModeRTE RoundingModeRTZ \
       SignedZeroInfNanPreserve",
        "Float16 Float32 Float64",
    ],
    &[
        "shader",
        "Buffer Shared Image",
        "Float16 Float32 Float64",
        "Atomics AtomicAdd AtomicMinMax",
    ],
    &[
        "shader",
        "UniformBuffer StorageBuffer SampledImage StorageImage InputAttachment \
       UniformTexelBuffer StorageTexelBuffer",
        "ArrayDynamicIndexing ArrayNonUniformIndexing",
    ],
    &[
        "VK_SUBGROUP_FEATURE_",
        "BASIC VOTE ARITHMETIC BALLOT SHUFFLE SHUFFLE_RELATIVE CLUSTERED QUAD",
        "_BIT",
    ],
];

fn joined(lists: &[&str]) -> Vec<String> {
    let Some((first, rest)) = lists.split_first() else {
        return vec![String::new()];
    };
    let endings = joined(rest);
    first
        .split_whitespace()
        .flat_map(|word| endings.iter().map(move |ending| format!("{word}{ending}")))
        .collect()
}

impl DeviceInfo {
    pub(crate) fn is_reference(&self) -> bool {
        self.driver == NAME
    }
}

pub(super) fn describe(subgroup_size: u32) -> DeviceInfo {
    let mut features: BTreeSet<_> = FAMILIES
        .into_iter()
        .chain([&[FEATURES][..]])
        .flat_map(joined)
        .collect();
    for stage in Stage::all() {
        features.insert(format!("subgroupSupportedStages({})", stage.name()));
        features.insert(format!("requiredSubgroupSizeStages({})", stage.name()));
    }
    let size = u64::from(subgroup_size);
    // Vulkan allows these only with subgroups of 4 or more, and our pixels always come in quads.
    if size < 4 {
        for feature in [
            "VK_SUBGROUP_FEATURE_QUAD_BIT",
            "quadOperationsInAllStages",
            "shaderQuadControl",
            "shaderSubgroupUniformControlFlow",
            "subgroupSupportedStages(pixel)",
        ] {
            features.remove(feature);
        }
    }
    let limits = [
        ("subgroupSize", size),
        ("minSubgroupSize", size.min(4)),
        ("maxSubgroupSize", 128),
        ("maxComputeWorkGroupInvocations", 1024),
        ("maxTaskWorkGroupInvocations", 1024),
        ("maxMeshWorkGroupInvocations", 1024),
        ("maxRayRecursionDepth", 31),
        ("maxTessellationGenerationLevel", 64),
        ("subPixelPrecisionBits", 8),
    ];
    DeviceInfo {
        name: NAME.into(),
        kind: DeviceKind::Cpu,
        driver: NAME.into(),
        driver_info: "shaderproof's own, by the specification".into(),
        driver_version: env!("CARGO_PKG_VERSION").into(),
        api_version: [1, 3, 0],
        features,
        extensions: joined(&["VK_", EXTENSIONS]).into_iter().collect(),
        limits: limits.map(|(name, limit)| (name.to_owned(), limit)).into(),
        ..DeviceInfo::default()
    }
}
