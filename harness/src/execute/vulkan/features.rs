//! The features and extensions that are enabled wherever they are supported. One list serves to
//! query and to enable.

use super::properties;
use crate::model::device::DeviceInfo;
use ash::vk;

/// Extensions that have no features, or that others depend on.
const PLAIN_EXTENSIONS: &[&str] = &[
    "VK_AMD_shader_explicit_vertex_parameter",
    "VK_AMD_shader_trinary_minmax",
    "VK_EXT_blend_operation_advanced",
    "VK_EXT_conservative_rasterization",
    "VK_EXT_depth_range_unrestricted",
    "VK_EXT_post_depth_coverage",
    "VK_EXT_shader_stencil_export",
    "VK_EXT_shader_subgroup_ballot",
    "VK_EXT_shader_subgroup_vote",
    "VK_EXT_shader_viewport_index_layer",
    "VK_GOOGLE_decorate_string",
    "VK_GOOGLE_hlsl_functionality1",
    "VK_GOOGLE_user_type",
    "VK_KHR_deferred_host_operations",
    "VK_KHR_dynamic_rendering",
    "VK_KHR_pipeline_library",
    "VK_KHR_shader_non_semantic_info",
    "VK_NV_shader_subgroup_partitioned",
    "VK_NV_viewport_array2",
];

/// The specification's name for one of ash's fields.
pub(super) fn vulkan_name(field: &str) -> String {
    let mut words = field.split('_');
    let mut name = words.next().unwrap_or_default().to_owned();
    for word in words {
        let capitals = match word {
            "sm" | "rte" | "rtz" | "etc2" | "astc" | "ldr" | "bc" => word.len(),
            _ => 1,
        };
        if word == "ldr" {
            name.push('_');
        }
        name.extend([&word[..capitals].to_uppercase(), &word[capitals..]]);
    }
    name
}

/// Whether a device that has the feature or the float control of this name would report it.
pub(crate) fn is_device_feature(name: &str) -> bool {
    FIELDS
        .iter()
        .chain(properties::FLOAT_CONTROLS)
        .any(|field| vulkan_name(field) == name)
}

/// What `vkCreateDevice` is given.
pub(super) struct Enabled {
    pub core: vk::PhysicalDeviceFeatures,
    pub chain: Vec<Box<dyn vk::ExtendsDeviceCreateInfo>>,
    pub extensions: Vec<&'static str>,
}

/// Defines `FIELDS`, `query` and `enable` from one list. After the core features, each group is
/// ash's structure, the versions or extensions that provide it, and its fields.
macro_rules! features {
    (core: $($core:ident)*; $($structure:ident $($provider:literal)|+: $($field:ident)*;)*) => {
        /// ash's names for all the features.
        pub(super) const FIELDS: &[&str] =
            &[$(stringify!($core),)* $($(stringify!($field),)*)*];

        /// Adds the supported features to `device`, which has its versions and extensions.
        pub(super) fn query(
            instance: &ash::Instance,
            physical: vk::PhysicalDevice,
            device: &mut DeviceInfo,
        ) {
            let mut supported = Vec::new();
            // SAFETY: the instance lives forever.
            let core = unsafe { instance.get_physical_device_features(physical) };
            supported.extend([$((stringify!($core), core.$core)),*]);
            $(if $(device.has($provider))||+ {
                let mut group = vk::$structure::default();
                let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut group);
                // SAFETY: the device has the version or extension that provides the structure.
                unsafe { instance.get_physical_device_features2(physical, &mut features) };
                supported.extend([$((stringify!($field), group.$field)),*]);
            })*
            supported.retain(|&(_, value)| value != vk::FALSE);
            device.features.extend(supported.into_iter().map(|(field, _)| vulkan_name(field)));
        }

        /// All that `device` has, apart from the features and extensions in `except`.
        #[allow(clippy::needless_update)]
        pub(super) fn enable(device: &DeviceInfo, except: &[&str]) -> Enabled {
            let on = |field| {
                let name = vulkan_name(field);
                vk::Bool32::from(device.has(&name) && !except.contains(&name.as_str()))
            };
            let core = vk::PhysicalDeviceFeatures {
                $($core: on(stringify!($core)),)*
                ..Default::default()
            };
            let mut enabled = Enabled {
                core,
                chain: Vec::new(),
                extensions: PLAIN_EXTENSIONS.to_vec(),
            };
            $(if $(device.has($provider) && !except.contains(&$provider))||+ {
                let group = vk::$structure {
                    $($field: on(stringify!($field)),)*
                    ..Default::default()
                };
                enabled.chain.push(Box::new(group));
                enabled.extensions.extend([$($provider),+]);
            })*
            enabled
                .extensions
                .retain(|name| device.extensions.contains(*name) && !except.contains(name));
            enabled
        }
    };
}

features! {
    core:
        robust_buffer_access full_draw_index_uint32 image_cube_array independent_blend
        geometry_shader tessellation_shader sample_rate_shading dual_src_blend multi_draw_indirect
        draw_indirect_first_instance large_points multi_viewport vertex_pipeline_stores_and_atomics
        fragment_stores_and_atomics shader_tessellation_and_geometry_point_size
        shader_image_gather_extended shader_storage_image_extended_formats
        shader_storage_image_multisample shader_storage_image_read_without_format
        shader_storage_image_write_without_format shader_uniform_buffer_array_dynamic_indexing
        shader_sampled_image_array_dynamic_indexing shader_storage_buffer_array_dynamic_indexing
        shader_storage_image_array_dynamic_indexing shader_clip_distance shader_cull_distance
        shader_float64 shader_int64 shader_int16 shader_resource_residency shader_resource_min_lod
        logic_op depth_clamp depth_bias_clamp fill_mode_non_solid depth_bounds wide_lines
        alpha_to_one sampler_anisotropy texture_compression_etc2 texture_compression_astc_ldr
        texture_compression_bc occlusion_query_precise pipeline_statistics_query sparse_binding
        sparse_residency_buffer sparse_residency_image2_d sparse_residency_image3_d
        sparse_residency2_samples sparse_residency4_samples sparse_residency8_samples
        sparse_residency16_samples sparse_residency_aliased variable_multisample_rate
        inherited_queries;
    PhysicalDeviceVulkan11Features "VK_VERSION_1_2":
        storage_buffer16_bit_access uniform_and_storage_buffer16_bit_access storage_push_constant16
        storage_input_output16 multiview multiview_geometry_shader multiview_tessellation_shader
        variable_pointers_storage_buffer variable_pointers shader_draw_parameters;
    PhysicalDeviceVulkan12Features "VK_VERSION_1_2":
        sampler_mirror_clamp_to_edge storage_buffer8_bit_access
        uniform_and_storage_buffer8_bit_access storage_push_constant8 shader_buffer_int64_atomics
        shader_shared_int64_atomics shader_float16 shader_int8 descriptor_indexing
        shader_input_attachment_array_dynamic_indexing
        shader_uniform_texel_buffer_array_dynamic_indexing
        shader_storage_texel_buffer_array_dynamic_indexing
        shader_uniform_buffer_array_non_uniform_indexing
        shader_sampled_image_array_non_uniform_indexing
        shader_storage_buffer_array_non_uniform_indexing
        shader_storage_image_array_non_uniform_indexing
        shader_input_attachment_array_non_uniform_indexing
        shader_uniform_texel_buffer_array_non_uniform_indexing
        shader_storage_texel_buffer_array_non_uniform_indexing runtime_descriptor_array
        scalar_block_layout uniform_buffer_standard_layout shader_subgroup_extended_types
        buffer_device_address vulkan_memory_model vulkan_memory_model_device_scope
        vulkan_memory_model_availability_visibility_chains shader_output_viewport_index
        shader_output_layer subgroup_broadcast_dynamic_id;
    PhysicalDeviceVulkan13Features "VK_VERSION_1_3":
        robust_image_access shader_demote_to_helper_invocation shader_terminate_invocation
        subgroup_size_control compute_full_subgroups shader_zero_initialize_workgroup_memory
        shader_integer_dot_product maintenance4;
    PhysicalDevicePortabilitySubsetFeaturesKHR "VK_KHR_portability_subset":
        constant_alpha_color_blend_factors multisample_array_image mutable_comparison_samplers
        point_polygons sampler_mip_lod_bias separate_stencil_mask_ref
        shader_sample_rate_interpolation_functions tessellation_isolines tessellation_point_mode
        triangle_fans vertex_attribute_access_beyond_stride;
    PhysicalDeviceMaintenance5FeaturesKHR "VK_KHR_maintenance5":
        maintenance5;
    PhysicalDeviceIndexTypeUint8FeaturesKHR "VK_KHR_index_type_uint8" | "VK_EXT_index_type_uint8":
        index_type_uint8;
    PhysicalDevicePrimitiveTopologyListRestartFeaturesEXT "VK_EXT_primitive_topology_list_restart":
        primitive_topology_list_restart primitive_topology_patch_list_restart;
    PhysicalDeviceDepthClampZeroOneFeaturesEXT "VK_EXT_depth_clamp_zero_one":
        depth_clamp_zero_one;
    PhysicalDeviceCooperativeMatrixFeaturesKHR "VK_KHR_cooperative_matrix":
        cooperative_matrix;
    PhysicalDeviceMeshShaderFeaturesEXT "VK_EXT_mesh_shader":
        task_shader mesh_shader multiview_mesh_shader primitive_fragment_shading_rate_mesh_shader;
    PhysicalDeviceAccelerationStructureFeaturesKHR "VK_KHR_acceleration_structure":
        acceleration_structure;
    PhysicalDeviceRayTracingPipelineFeaturesKHR "VK_KHR_ray_tracing_pipeline":
        ray_tracing_pipeline ray_traversal_primitive_culling;
    PhysicalDeviceRayQueryFeaturesKHR "VK_KHR_ray_query":
        ray_query;
    PhysicalDeviceRayTracingMaintenance1FeaturesKHR "VK_KHR_ray_tracing_maintenance1":
        ray_tracing_maintenance1;
    PhysicalDeviceRayTracingPositionFetchFeaturesKHR "VK_KHR_ray_tracing_position_fetch":
        ray_tracing_position_fetch;
    PhysicalDeviceFragmentShadingRateFeaturesKHR "VK_KHR_fragment_shading_rate":
        pipeline_fragment_shading_rate primitive_fragment_shading_rate;
    PhysicalDeviceFragmentDensityMapFeaturesEXT "VK_EXT_fragment_density_map":
        fragment_density_map fragment_density_map_non_subsampled_images;
    PhysicalDeviceFragmentShaderBarycentricFeaturesKHR "VK_KHR_fragment_shader_barycentric":
        fragment_shader_barycentric;
    PhysicalDeviceFragmentShaderInterlockFeaturesEXT "VK_EXT_fragment_shader_interlock":
        fragment_shader_sample_interlock fragment_shader_pixel_interlock
        fragment_shader_shading_rate_interlock;
    PhysicalDeviceTransformFeedbackFeaturesEXT "VK_EXT_transform_feedback":
        transform_feedback geometry_streams;
    PhysicalDeviceComputeShaderDerivativesFeaturesNV
        "VK_KHR_compute_shader_derivatives" | "VK_NV_compute_shader_derivatives":
        compute_derivative_group_quads compute_derivative_group_linear;
    PhysicalDeviceShaderImageAtomicInt64FeaturesEXT "VK_EXT_shader_image_atomic_int64":
        shader_image_int64_atomics;
    PhysicalDeviceShaderAtomicFloatFeaturesEXT "VK_EXT_shader_atomic_float":
        shader_buffer_float32_atomics shader_buffer_float32_atomic_add shader_buffer_float64_atomics
        shader_buffer_float64_atomic_add shader_shared_float32_atomics
        shader_shared_float32_atomic_add shader_shared_float64_atomics
        shader_shared_float64_atomic_add shader_image_float32_atomics
        shader_image_float32_atomic_add;
    PhysicalDeviceShaderAtomicFloat2FeaturesEXT "VK_EXT_shader_atomic_float2":
        shader_buffer_float16_atomics shader_buffer_float16_atomic_add
        shader_buffer_float16_atomic_min_max shader_buffer_float32_atomic_min_max
        shader_buffer_float64_atomic_min_max shader_shared_float16_atomics
        shader_shared_float16_atomic_add shader_shared_float16_atomic_min_max
        shader_shared_float32_atomic_min_max shader_shared_float64_atomic_min_max
        shader_image_float32_atomic_min_max;
    PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR
        "VK_KHR_workgroup_memory_explicit_layout":
        workgroup_memory_explicit_layout workgroup_memory_explicit_layout_scalar_block_layout
        workgroup_memory_explicit_layout8_bit_access workgroup_memory_explicit_layout16_bit_access;
    PhysicalDeviceShaderClockFeaturesKHR "VK_KHR_shader_clock":
        shader_subgroup_clock shader_device_clock;
    PhysicalDeviceShaderSubgroupRotateFeaturesKHR "VK_KHR_shader_subgroup_rotate":
        shader_subgroup_rotate shader_subgroup_rotate_clustered;
    PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR
        "VK_KHR_shader_subgroup_uniform_control_flow":
        shader_subgroup_uniform_control_flow;
    PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR "VK_KHR_shader_maximal_reconvergence":
        shader_maximal_reconvergence;
    PhysicalDeviceShaderQuadControlFeaturesKHR "VK_KHR_shader_quad_control":
        shader_quad_control;
    PhysicalDeviceShaderFloatControls2FeaturesKHR "VK_KHR_shader_float_controls2":
        shader_float_controls2;
    PhysicalDeviceShaderExpectAssumeFeaturesKHR "VK_KHR_shader_expect_assume":
        shader_expect_assume;
    PhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD
        "VK_AMD_shader_early_and_late_fragment_tests":
        shader_early_and_late_fragment_tests;
    PhysicalDeviceShaderSMBuiltinsFeaturesNV "VK_NV_shader_sm_builtins":
        shader_sm_builtins;
    PhysicalDeviceShaderCoreBuiltinsFeaturesARM "VK_ARM_shader_core_builtins":
        shader_core_builtins;
}
