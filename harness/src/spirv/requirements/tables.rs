//! The feature that enables each SPIR-V capability and extension. `vulkan::features` enables all
//! that are named here.

use super::AnyOf;
use rspirv::spirv::Capability;

pub(super) fn of_capability(capability: Capability) -> Option<AnyOf> {
    use Capability::*;
    Some(match capability {
        Matrix
        | Shader
        | InputAttachment
        | Sampled1D
        | Image1D
        | SampledBuffer
        | ImageBuffer
        | ImageQuery
        | DerivativeControl
        | StorageImageExtendedFormats
        | DeviceGroup
        | ShaderNonUniform => &[],
        Geometry => &["geometryShader"],
        Tessellation => &["tessellationShader"],
        Float16 => &["shaderFloat16"],
        Float64 => &["shaderFloat64"],
        Int8 => &["shaderInt8"],
        Int16 => &["shaderInt16"],
        Int64 => &["shaderInt64"],
        Int64Atomics => &[
            "shaderBufferInt64Atomics",
            "shaderSharedInt64Atomics",
            "shaderImageInt64Atomics",
        ],
        Int64ImageEXT => &["shaderImageInt64Atomics"],
        AtomicFloat16AddEXT => &[
            "shaderBufferFloat16AtomicAdd",
            "shaderSharedFloat16AtomicAdd",
        ],
        AtomicFloat32AddEXT => &[
            "shaderBufferFloat32AtomicAdd",
            "shaderSharedFloat32AtomicAdd",
            "shaderImageFloat32AtomicAdd",
        ],
        AtomicFloat64AddEXT => &[
            "shaderBufferFloat64AtomicAdd",
            "shaderSharedFloat64AtomicAdd",
        ],
        AtomicFloat16MinMaxEXT => &[
            "shaderBufferFloat16AtomicMinMax",
            "shaderSharedFloat16AtomicMinMax",
        ],
        AtomicFloat32MinMaxEXT => &[
            "shaderBufferFloat32AtomicMinMax",
            "shaderSharedFloat32AtomicMinMax",
            "shaderImageFloat32AtomicMinMax",
        ],
        AtomicFloat64MinMaxEXT => &[
            "shaderBufferFloat64AtomicMinMax",
            "shaderSharedFloat64AtomicMinMax",
        ],
        TessellationPointSize | GeometryPointSize => &["shaderTessellationAndGeometryPointSize"],
        ImageGatherExtended => &["shaderImageGatherExtended"],
        StorageImageMultisample | ImageMSArray => &["shaderStorageImageMultisample"],
        UniformBufferArrayDynamicIndexing => &["shaderUniformBufferArrayDynamicIndexing"],
        SampledImageArrayDynamicIndexing => &["shaderSampledImageArrayDynamicIndexing"],
        StorageBufferArrayDynamicIndexing => &["shaderStorageBufferArrayDynamicIndexing"],
        StorageImageArrayDynamicIndexing => &["shaderStorageImageArrayDynamicIndexing"],
        InputAttachmentArrayDynamicIndexing => &["shaderInputAttachmentArrayDynamicIndexing"],
        UniformTexelBufferArrayDynamicIndexing => &["shaderUniformTexelBufferArrayDynamicIndexing"],
        StorageTexelBufferArrayDynamicIndexing => &["shaderStorageTexelBufferArrayDynamicIndexing"],
        UniformBufferArrayNonUniformIndexing => &["shaderUniformBufferArrayNonUniformIndexing"],
        SampledImageArrayNonUniformIndexing => &["shaderSampledImageArrayNonUniformIndexing"],
        StorageBufferArrayNonUniformIndexing => &["shaderStorageBufferArrayNonUniformIndexing"],
        StorageImageArrayNonUniformIndexing => &["shaderStorageImageArrayNonUniformIndexing"],
        InputAttachmentArrayNonUniformIndexing => &["shaderInputAttachmentArrayNonUniformIndexing"],
        UniformTexelBufferArrayNonUniformIndexing => {
            &["shaderUniformTexelBufferArrayNonUniformIndexing"]
        }
        StorageTexelBufferArrayNonUniformIndexing => {
            &["shaderStorageTexelBufferArrayNonUniformIndexing"]
        }
        RuntimeDescriptorArray => &["runtimeDescriptorArray"],
        ClipDistance => &["shaderClipDistance"],
        CullDistance => &["shaderCullDistance"],
        ImageCubeArray | SampledCubeArray => &["imageCubeArray"],
        SampleRateShading | InterpolationFunction => &["sampleRateShading"],
        SparseResidency => &["shaderResourceResidency"],
        MinLod => &["shaderResourceMinLod"],
        TransformFeedback => &["transformFeedback"],
        GeometryStreams => &["geometryStreams"],
        StorageImageReadWithoutFormat => &["shaderStorageImageReadWithoutFormat", "VK_VERSION_1_3"],
        StorageImageWriteWithoutFormat => {
            &["shaderStorageImageWriteWithoutFormat", "VK_VERSION_1_3"]
        }
        MultiViewport => &["multiViewport"],
        ShaderLayer => &["shaderOutputLayer"],
        ShaderViewportIndex => &["shaderOutputViewportIndex"],
        ShaderViewportIndexLayerEXT => &["VK_EXT_shader_viewport_index_layer"],
        GroupNonUniform => &["VK_SUBGROUP_FEATURE_BASIC_BIT"],
        GroupNonUniformVote => &["VK_SUBGROUP_FEATURE_VOTE_BIT"],
        GroupNonUniformArithmetic => &["VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"],
        GroupNonUniformBallot => &["VK_SUBGROUP_FEATURE_BALLOT_BIT"],
        GroupNonUniformShuffle => &["VK_SUBGROUP_FEATURE_SHUFFLE_BIT"],
        GroupNonUniformShuffleRelative => &["VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"],
        GroupNonUniformClustered => &["VK_SUBGROUP_FEATURE_CLUSTERED_BIT"],
        GroupNonUniformQuad => &["VK_SUBGROUP_FEATURE_QUAD_BIT"],
        GroupNonUniformPartitionedEXT => &["VK_NV_shader_subgroup_partitioned"],
        GroupNonUniformRotateKHR => &["shaderSubgroupRotate"],
        SubgroupBallotKHR => &["VK_EXT_shader_subgroup_ballot"],
        SubgroupVoteKHR => &["VK_EXT_shader_subgroup_vote"],
        QuadControlKHR => &["shaderQuadControl"],
        DrawParameters => &["shaderDrawParameters"],
        MultiView => &["multiview"],
        StorageBuffer16BitAccess => &["storageBuffer16BitAccess"],
        UniformAndStorageBuffer16BitAccess => &["uniformAndStorageBuffer16BitAccess"],
        StoragePushConstant16 => &["storagePushConstant16"],
        StorageInputOutput16 => &["storageInputOutput16"],
        StorageBuffer8BitAccess => &["storageBuffer8BitAccess"],
        UniformAndStorageBuffer8BitAccess => &["uniformAndStorageBuffer8BitAccess"],
        StoragePushConstant8 => &["storagePushConstant8"],
        VariablePointersStorageBuffer => &["variablePointersStorageBuffer"],
        VariablePointers => &["variablePointers"],
        PhysicalStorageBufferAddresses => &["bufferDeviceAddress"],
        VulkanMemoryModel => &["vulkanMemoryModel"],
        VulkanMemoryModelDeviceScope => &["vulkanMemoryModelDeviceScope"],
        WorkgroupMemoryExplicitLayoutKHR => &["workgroupMemoryExplicitLayout"],
        WorkgroupMemoryExplicitLayout8BitAccessKHR => &["workgroupMemoryExplicitLayout8BitAccess"],
        WorkgroupMemoryExplicitLayout16BitAccessKHR => {
            &["workgroupMemoryExplicitLayout16BitAccess"]
        }
        DenormPreserve => &[
            "shaderDenormPreserveFloat16",
            "shaderDenormPreserveFloat32",
            "shaderDenormPreserveFloat64",
        ],
        DenormFlushToZero => &[
            "shaderDenormFlushToZeroFloat16",
            "shaderDenormFlushToZeroFloat32",
            "shaderDenormFlushToZeroFloat64",
        ],
        SignedZeroInfNanPreserve => &[
            "shaderSignedZeroInfNanPreserveFloat16",
            "shaderSignedZeroInfNanPreserveFloat32",
            "shaderSignedZeroInfNanPreserveFloat64",
        ],
        RoundingModeRTE => &[
            "shaderRoundingModeRTEFloat16",
            "shaderRoundingModeRTEFloat32",
            "shaderRoundingModeRTEFloat64",
        ],
        RoundingModeRTZ => &[
            "shaderRoundingModeRTZFloat16",
            "shaderRoundingModeRTZFloat32",
            "shaderRoundingModeRTZFloat64",
        ],
        FloatControls2 => &["shaderFloatControls2"],
        ExpectAssumeKHR => &["shaderExpectAssume"],
        DotProduct | DotProductInputAll | DotProductInput4x8Bit | DotProductInput4x8BitPacked => {
            &["shaderIntegerDotProduct"]
        }
        DemoteToHelperInvocation => &["shaderDemoteToHelperInvocation"],
        ShaderClockKHR => &["shaderSubgroupClock"],
        ComputeDerivativeGroupQuadsKHR => &["computeDerivativeGroupQuads"],
        ComputeDerivativeGroupLinearKHR => &["computeDerivativeGroupLinear"],
        SampleMaskPostDepthCoverage => &["VK_EXT_post_depth_coverage"],
        StencilExportEXT => &["VK_EXT_shader_stencil_export"],
        FragmentBarycentricKHR => &["fragmentShaderBarycentric"],
        FragmentDensityEXT => &["fragmentDensityMap"],
        FragmentFullyCoveredEXT => &["fullyCoveredFragmentShaderInputVariable"],
        FragmentShadingRateKHR => &[
            "pipelineFragmentShadingRate",
            "primitiveFragmentShadingRate",
        ],
        FragmentShaderSampleInterlockEXT => &["fragmentShaderSampleInterlock"],
        FragmentShaderPixelInterlockEXT => &["fragmentShaderPixelInterlock"],
        FragmentShaderShadingRateInterlockEXT => &["fragmentShaderShadingRateInterlock"],
        MeshShadingEXT => &["meshShader"],
        RayTracingKHR => &["rayTracingPipeline"],
        RayQueryKHR => &["rayQuery"],
        RayTraversalPrimitiveCullingKHR => &["rayTraversalPrimitiveCulling", "rayQuery"],
        RayCullMaskKHR => &["rayTracingMaintenance1"],
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => &["rayTracingPositionFetch"],
        ShaderSMBuiltinsNV => &["shaderSMBuiltins"],
        CoreBuiltinsARM => &["shaderCoreBuiltins"],
        ShaderViewportMaskNV => &["VK_NV_viewport_array2"],
        _ => return None,
    })
}

/// Empty for an extension that Vulkan 1.2 includes, or whose capabilities decide.
pub(super) fn of_extension(name: &str) -> Option<AnyOf> {
    Some(match name.strip_prefix("SPV_")? {
        "KHR_16bit_storage"
        | "KHR_8bit_storage"
        | "KHR_device_group"
        | "KHR_float_controls"
        | "KHR_multiview"
        | "KHR_no_integer_wrap_decoration"
        | "KHR_physical_storage_buffer"
        | "KHR_shader_draw_parameters"
        | "KHR_storage_buffer_storage_class"
        | "KHR_variable_pointers"
        | "KHR_vulkan_memory_model"
        | "EXT_descriptor_indexing"
        | "EXT_shader_viewport_index_layer" => &[],
        "KHR_non_semantic_info" => &["VK_KHR_shader_non_semantic_info", "VK_VERSION_1_3"],
        "KHR_terminate_invocation" => &["shaderTerminateInvocation"],
        "KHR_integer_dot_product" => &["shaderIntegerDotProduct"],
        "EXT_demote_to_helper_invocation" => &["shaderDemoteToHelperInvocation"],
        "KHR_maximal_reconvergence" => &["shaderMaximalReconvergence"],
        "KHR_subgroup_uniform_control_flow" => &["shaderSubgroupUniformControlFlow"],
        "KHR_quad_control" => &["shaderQuadControl"],
        "KHR_subgroup_rotate" => &["shaderSubgroupRotate"],
        "KHR_subgroup_vote" => &["VK_EXT_shader_subgroup_vote"],
        "KHR_shader_ballot" => &["VK_EXT_shader_subgroup_ballot"],
        "KHR_shader_clock" => &["VK_KHR_shader_clock"],
        "KHR_float_controls2" => &["shaderFloatControls2"],
        "KHR_expect_assume" => &["shaderExpectAssume"],
        "KHR_post_depth_coverage" => &["VK_EXT_post_depth_coverage"],
        "KHR_workgroup_memory_explicit_layout" => &["workgroupMemoryExplicitLayout"],
        "KHR_compute_shader_derivatives" => &["VK_KHR_compute_shader_derivatives"],
        "NV_compute_shader_derivatives" => &["VK_NV_compute_shader_derivatives"],
        "KHR_fragment_shader_barycentric" => &["fragmentShaderBarycentric"],
        "KHR_fragment_shading_rate" => &["VK_KHR_fragment_shading_rate"],
        "KHR_ray_tracing" => &["rayTracingPipeline"],
        "KHR_ray_query" => &["rayQuery"],
        "KHR_ray_cull_mask" => &["rayTracingMaintenance1"],
        "KHR_ray_tracing_position_fetch" => &["rayTracingPositionFetch"],
        "EXT_mesh_shader" => &["meshShader"],
        "EXT_shader_stencil_export" => &["VK_EXT_shader_stencil_export"],
        "EXT_fragment_fully_covered" => &["VK_EXT_conservative_rasterization"],
        "EXT_fragment_invocation_density" => &["fragmentDensityMap"],
        "EXT_fragment_shader_interlock" => &["VK_EXT_fragment_shader_interlock"],
        "EXT_shader_image_int64" => &["VK_EXT_shader_image_atomic_int64"],
        "EXT_shader_atomic_float_add" => &["VK_EXT_shader_atomic_float"],
        "EXT_shader_atomic_float_min_max" | "EXT_shader_atomic_float16_add" => {
            &["VK_EXT_shader_atomic_float2"]
        }
        "GOOGLE_decorate_string" => &["VK_GOOGLE_decorate_string"],
        "GOOGLE_hlsl_functionality1" => &["VK_GOOGLE_hlsl_functionality1"],
        "GOOGLE_user_type" => &["VK_GOOGLE_user_type"],
        "NV_shader_subgroup_partitioned" => &["VK_NV_shader_subgroup_partitioned"],
        "NV_shader_sm_builtins" => &["shaderSMBuiltins"],
        "NV_viewport_array2" => &["VK_NV_viewport_array2"],
        "AMD_shader_explicit_vertex_parameter" => &["VK_AMD_shader_explicit_vertex_parameter"],
        "AMD_shader_early_and_late_fragment_tests" => &["shaderEarlyAndLateFragmentTests"],
        "ARM_core_builtins" => &["shaderCoreBuiltins"],
        _ => return None,
    })
}
