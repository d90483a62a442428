//! Describes a physical device as plain data.

use super::features::{self, vulkan_name};
use super::{VulkanInstance, convert};
use crate::model::device::{DeviceInfo, DeviceKind};
use ash::vk;
use hlslc::builtins::Stage;
use std::ffi::{CStr, FromBytesUntilNulError};
use std::sync::LazyLock;

const NVIDIA: u32 = 0x10DE;

/// Records fields of ash's structure among the device's limits, under their Vulkan names.
macro_rules! limits {
    ($device:ident, $source:expr; $($field:ident)*) => {
        $device.limits.extend([$((vulkan_name(stringify!($field)), $source.$field as u64)),*])
    };
}

/// Records each element of the arrays in ash's structure, as `name[0]` and so on.
macro_rules! limits_by_axis {
    ($device:ident, $source:expr; $($field:ident)*) => {
        $(for (axis, limit) in $source.$field.into_iter().enumerate() {
            let name = format!("{}[{axis}]", vulkan_name(stringify!($field)));
            $device.limits.insert(name, limit.into());
        })*
    };
}

/// Records the fields that are true among the device's features, under their Vulkan names.
macro_rules! truths {
    ($device:ident, $source:expr; $($field:ident)*) => {
        $(if $source.$field != vk::FALSE || is_catalogue($device) {
            $device.features.insert(vulkan_name(stringify!($field)));
        })*
    };
}

macro_rules! float_controls {
    ($($field:ident)*) => {
        /// ash's names for the properties that say which float controls a device has.
        pub(super) const FLOAT_CONTROLS: &[&str] = &[$(stringify!($field)),*];

        fn add_float_controls(
            device: &mut DeviceInfo,
            source: &vk::PhysicalDeviceVulkan12Properties,
        ) {
            truths!(device, source; $($field)*);
        }
    };
}

float_controls! {
    shader_signed_zero_inf_nan_preserve_float16 shader_signed_zero_inf_nan_preserve_float32
    shader_signed_zero_inf_nan_preserve_float64 shader_denorm_preserve_float16
    shader_denorm_preserve_float32 shader_denorm_preserve_float64
    shader_denorm_flush_to_zero_float16 shader_denorm_flush_to_zero_float32
    shader_denorm_flush_to_zero_float64 shader_rounding_mode_rte_float16
    shader_rounding_mode_rte_float32 shader_rounding_mode_rte_float64
    shader_rounding_mode_rtz_float16 shader_rounding_mode_rtz_float32
    shader_rounding_mode_rtz_float64
}

/// The index of the [`catalogue`], which no real device has.
const CATALOGUE: usize = usize::MAX;

/// A device with every feature, property, extension and limit that shaderproof knows. It tells a
/// name that one device lacks from a name that is mistyped.
pub(crate) fn catalogue() -> &'static DeviceInfo {
    static ALL: LazyLock<DeviceInfo> = LazyLock::new(|| {
        let lines = include_str!("extensions.txt").lines();
        let names = lines
            .filter(|line| !line.starts_with('#'))
            .flat_map(str::split_whitespace);
        let mut device = DeviceInfo {
            index: CATALOGUE,
            features: features::FIELDS.iter().map(|it| vulkan_name(it)).collect(),
            extensions: names.map(|name| format!("VK_{name}")).collect(),
            ..DeviceInfo::default()
        };
        device
            .features
            .extend((0..=4).map(|minor| format!("VK_VERSION_1_{minor}")));
        device.features.insert("VK_QUEUE_GRAPHICS_BIT".into());
        add_core_limits(&mut device, &Default::default());
        add_later_properties(&mut device, &PropertyQuery(None));
        device
    });
    &ALL
}

fn is_catalogue(device: &DeviceInfo) -> bool {
    device.index == CATALOGUE
}

pub(super) fn describe(instance: &VulkanInstance, index: usize) -> DeviceInfo {
    let (instance, physical) = (&instance.raw, instance.physical_devices[index]);
    // SAFETY: the instance lives forever.
    let (core, extensions) = unsafe {
        (
            instance.get_physical_device_properties(physical),
            instance.enumerate_device_extension_properties(physical),
        )
    };
    let version = core.api_version;
    let mut device = DeviceInfo {
        index,
        name: text(core.device_name_as_c_str()),
        kind: kind(core.device_type),
        vendor_id: core.vendor_id,
        device_id: core.device_id,
        driver_version: driver_version(core.vendor_id, core.driver_version),
        api_version: [
            vk::api_version_major(version),
            vk::api_version_minor(version),
            vk::api_version_patch(version),
        ],
        features: (0..=vk::api_version_minor(version))
            .map(|minor| format!("VK_VERSION_1_{minor}"))
            .collect(),
        extensions: extensions
            .iter()
            .flatten()
            .map(|extension| text(extension.extension_name_as_c_str()))
            .collect(),
        ..DeviceInfo::default()
    };
    let graphics = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
    if queue_family(instance, physical, graphics).is_some() {
        device.features.insert("VK_QUEUE_GRAPHICS_BIT".into());
    }
    add_core_limits(&mut device, &core.limits);
    if device.has("VK_VERSION_1_2") {
        features::query(instance, physical, &mut device);
        add_later_properties(&mut device, &PropertyQuery(Some((instance, physical))));
    }
    // Mesa 22's lavapipe gives 0.0.1 as its version, and the real one only in the text.
    if let Some(rest) = device.driver_info.strip_prefix("Mesa ") {
        device.driver_version = rest
            .chars()
            .take_while(|&c| c.is_ascii_digit() || c == '.')
            .collect();
    }
    device
}

pub(super) fn queue_family(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
    flags: vk::QueueFlags,
) -> Option<u32> {
    // SAFETY: the instance lives forever.
    let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
    families
        .iter()
        .position(|family| family.queue_flags.contains(flags))
        .map(|index| index as u32)
}

fn add_core_limits(device: &mut DeviceInfo, limits: &vk::PhysicalDeviceLimits) {
    limits!(device, limits;
        max_texel_buffer_elements max_uniform_buffer_range max_storage_buffer_range
        max_push_constants_size max_bound_descriptor_sets max_per_stage_descriptor_samplers
        max_per_stage_descriptor_uniform_buffers max_per_stage_descriptor_storage_buffers
        max_per_stage_descriptor_sampled_images max_per_stage_descriptor_storage_images
        max_tessellation_generation_level max_tessellation_patch_size
        max_geometry_shader_invocations max_compute_shared_memory_size
        max_compute_work_group_invocations sub_pixel_precision_bits max_viewports
        max_framebuffer_layers max_color_attachments max_clip_distances max_cull_distances
        max_combined_clip_and_cull_distances min_uniform_buffer_offset_alignment
        min_storage_buffer_offset_alignment max_descriptor_set_uniform_buffers_dynamic
        max_descriptor_set_storage_buffers_dynamic
    );
    limits_by_axis!(device, limits; max_compute_work_group_count max_compute_work_group_size);
    device.limits.insert(
        "framebufferColorSampleCounts".into(),
        limits.framebuffer_color_sample_counts.as_raw().into(),
    );
    truths!(device, limits; standard_sample_locations strict_lines);
}

fn add_later_properties(device: &mut DeviceInfo, source: &PropertyQuery) {
    let v11: vk::PhysicalDeviceVulkan11Properties = source.get();
    limits!(device, v11; subgroup_size max_multiview_view_count max_memory_allocation_size);
    let subgroups: vk::PhysicalDeviceSubgroupProperties = source.get();
    truths!(device, subgroups; quad_operations_in_all_stages);
    add_stages(
        device,
        "subgroupSupportedStages",
        v11.subgroup_supported_stages,
    );
    let operations = [
        "BASIC",
        "VOTE",
        "ARITHMETIC",
        "BALLOT",
        "SHUFFLE",
        "SHUFFLE_RELATIVE",
        "CLUSTERED",
        "QUAD",
    ];
    for (bit, name) in operations.into_iter().enumerate() {
        if v11.subgroup_supported_operations.as_raw() & (1 << bit) != 0 || is_catalogue(device) {
            device
                .features
                .insert(format!("VK_SUBGROUP_FEATURE_{name}_BIT"));
        }
    }
    let v12: vk::PhysicalDeviceVulkan12Properties = source.get();
    device.driver = text(v12.driver_name_as_c_str());
    device.driver_info = text(v12.driver_info_as_c_str());
    add_float_controls(device, &v12);
    if device.has("VK_VERSION_1_3") {
        let v13: vk::PhysicalDeviceVulkan13Properties = source.get();
        limits!(device, v13; min_subgroup_size max_subgroup_size max_compute_workgroup_subgroups);
        add_stages(
            device,
            "requiredSubgroupSizeStages",
            v13.required_subgroup_size_stages,
        );
    }
    if device.has("VK_EXT_mesh_shader") {
        let mesh: vk::PhysicalDeviceMeshShaderPropertiesEXT = source.get();
        limits!(device, mesh;
            max_task_work_group_invocations max_mesh_work_group_invocations max_mesh_output_layers
            max_mesh_multiview_view_count max_task_payload_size max_task_shared_memory_size
            max_task_payload_and_shared_memory_size max_mesh_shared_memory_size
            max_mesh_payload_and_shared_memory_size max_mesh_output_vertices
            max_mesh_output_primitives
        );
        limits_by_axis!(device, mesh; max_task_work_group_size max_mesh_work_group_size);
    }
    if device.has("VK_KHR_acceleration_structure") {
        let structures: vk::PhysicalDeviceAccelerationStructurePropertiesKHR = source.get();
        limits!(device, structures; min_acceleration_structure_scratch_offset_alignment);
    }
    if device.has("VK_KHR_ray_tracing_pipeline") {
        let rays: vk::PhysicalDeviceRayTracingPipelinePropertiesKHR = source.get();
        limits!(device, rays;
            max_ray_recursion_depth shader_group_handle_size shader_group_handle_alignment
            shader_group_base_alignment
        );
    }
    if device.has("VK_EXT_blend_operation_advanced") {
        let blending: vk::PhysicalDeviceBlendOperationAdvancedPropertiesEXT = source.get();
        limits!(device, blending; advanced_blend_max_color_attachments);
        truths!(device, blending; advanced_blend_all_operations);
    }
    if device.has("VK_EXT_conservative_rasterization") {
        let conservative: vk::PhysicalDeviceConservativeRasterizationPropertiesEXT = source.get();
        truths!(device, conservative;
            primitive_underestimation fully_covered_fragment_shader_input_variable
        );
    }
}

/// Fetches a physical device's structures of properties, each by its type. Without a device they
/// are empty.
struct PropertyQuery<'a>(Option<(&'a ash::Instance, vk::PhysicalDevice)>);

impl PropertyQuery<'_> {
    fn get<T: Default + vk::ExtendsPhysicalDeviceProperties2>(&self) -> T {
        let mut group = T::default();
        let Some((instance, physical)) = self.0 else {
            return group;
        };
        let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut group);
        // SAFETY: each caller has checked for the version or extension that provides the structure.
        unsafe { instance.get_physical_device_properties2(physical, &mut properties) };
        group
    }
}

fn add_stages(device: &mut DeviceInfo, name: &str, mask: vk::ShaderStageFlags) {
    let has_all = is_catalogue(device);
    let stages = Stage::all().filter(|&stage| has_all || mask.contains(convert::stage(stage)));
    device
        .features
        .extend(stages.map(|stage| format!("{name}({})", stage.name())));
    device.limits.insert(name.into(), mask.as_raw().into());
}

fn text(text: Result<&CStr, FromBytesUntilNulError>) -> String {
    text.unwrap_or_default().to_string_lossy().into_owned()
}

fn kind(kind: vk::PhysicalDeviceType) -> DeviceKind {
    match kind {
        vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
        vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
        vk::PhysicalDeviceType::VIRTUAL_GPU => DeviceKind::Virtual,
        vk::PhysicalDeviceType::CPU => DeviceKind::Cpu,
        _ => DeviceKind::Other,
    }
}

fn driver_version(vendor: u32, packed: u32) -> String {
    match vendor {
        NVIDIA => format!(
            "{}.{}.{}",
            packed >> 22,
            (packed >> 14) & 0xFF,
            (packed >> 6) & 0xFF
        ),
        _ => format!(
            "{}.{}.{}",
            packed >> 22,
            (packed >> 12) & 0x3FF,
            packed & 0xFFF
        ),
    }
}
