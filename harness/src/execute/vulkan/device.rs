//! A logical device, shared by all of a worker's threads.

use super::{Called, Result, VulkanInstance, features, properties};
use crate::model::device::DeviceInfo;
use crate::model::plan::{DepthRules, Execution};
use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use std::ffi::CString;
use std::sync::Mutex;

const MEMORY_BLOCK_BYTES: u64 = 16 << 20;

/// The choices that are fixed when a device is created.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Flavour {
    /// Robustness changes the code that a driver generates, so only plans that need it have it.
    pub robust: bool,
    /// Vulkan does not allow density maps and shading rates together.
    pub density_maps: bool,
    /// With ray tracing, NVIDIA's driver starts CUDA too, which is slow and can fail.
    pub rays: bool,
    pub depth_rules: DepthRules,
}

/// The extensions of [`Flavour::rays`], and their features that a module can need.
pub(super) const RAY_TRACING: [&str; 11] = [
    "VK_KHR_acceleration_structure",
    "VK_KHR_ray_query",
    "VK_KHR_ray_tracing_maintenance1",
    "VK_KHR_ray_tracing_pipeline",
    "VK_KHR_ray_tracing_position_fetch",
    "accelerationStructure",
    "rayQuery",
    "rayTracingMaintenance1",
    "rayTracingPipeline",
    "rayTracingPositionFetch",
    "rayTraversalPrimitiveCulling",
];

pub(super) struct LogicalDevice {
    pub raw: ash::Device,
    pub info: DeviceInfo,
    pub queue: Mutex<vk::Queue>,
    pub allocator: Mutex<Allocator>,
    pub mesh: ext::mesh_shader::Device,
    pub structures: khr::acceleration_structure::Device,
    pub rays: khr::ray_tracing_pipeline::Device,
    /// Recorders are kept between plans, since a pool holds memory that is slow to get.
    pub idle_recorders: Mutex<Vec<Recorder>>,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    queue_family: u32,
}

/// A command buffer, with a pool of its own and the fence for its submissions.
#[derive(Clone, Copy)]
pub(super) struct Recorder {
    pub pool: vk::CommandPool,
    pub commands: vk::CommandBuffer,
    pub fence: vk::Fence,
}

impl LogicalDevice {
    pub fn new(
        instance: &VulkanInstance,
        info: &DeviceInfo,
        flavour: Flavour,
    ) -> Result<LogicalDevice> {
        let (instance, physical) = (&instance.raw, instance.physical_devices[info.index]);
        let queue_family = [
            vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE,
            vk::QueueFlags::COMPUTE,
        ]
        .into_iter()
        .find_map(|flags| properties::queue_family(instance, physical, flags))
        .ok_or_else(|| Execution::Unsupported("VK_QUEUE_COMPUTE_BIT".into()))?;
        let mut enabled = features::enable(info, &flavour.disabled());
        let names: Vec<_> = enabled
            .extensions
            .iter()
            .flat_map(|&name| CString::new(name))
            .collect();
        let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(queue_family)
            .queue_priorities(&[1.0])];
        let mut create = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&names)
            .enabled_features(&enabled.core);
        for group in &mut enabled.chain {
            create = create.push_next(&mut **group);
        }
        // SAFETY: the structure borrows what it points to, and asks only for what the device
        // reported.
        let raw =
            unsafe { instance.create_device(physical, &create, None) }.called("vkCreateDevice")?;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.clone(),
            device: raw.clone(),
            physical_device: physical,
            debug_settings: Default::default(),
            buffer_device_address: info.has("bufferDeviceAddress"),
            allocation_sizes: AllocationSizes::new(MEMORY_BLOCK_BYTES, MEMORY_BLOCK_BYTES),
        });
        Ok(LogicalDevice {
            info: info.clone(),
            // SAFETY: the device was created with this queue.
            queue: Mutex::new(unsafe { raw.get_device_queue(queue_family, 0) }),
            allocator: Mutex::new(allocator.map_err(|error| Execution::Error(error.to_string()))?),
            mesh: ext::mesh_shader::Device::new(instance, &raw),
            structures: khr::acceleration_structure::Device::new(instance, &raw),
            rays: khr::ray_tracing_pipeline::Device::new(instance, &raw),
            idle_recorders: Mutex::default(),
            instance: instance.clone(),
            physical,
            queue_family,
            raw,
        })
    }

    /// A recorder that is the caller's alone, until it is put back among the idle ones.
    pub fn take_recorder(&self) -> Result<Recorder> {
        if let Some(recorder) = self.idle_recorders.lock().unwrap().pop() {
            return Ok(recorder);
        }
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(self.queue_family);
        // SAFETY: the device lives forever, and no other thread has the new pool.
        unsafe {
            let pool = self
                .raw
                .create_command_pool(&pool, None)
                .called("vkCreateCommandPool")?;
            let one = vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(1);
            let commands = self
                .raw
                .allocate_command_buffers(&one)
                .called("vkAllocateCommandBuffers")?[0];
            let fence = self
                .raw
                .create_fence(&Default::default(), None)
                .called("vkCreateFence")?;
            Ok(Recorder {
                pool,
                commands,
                fence,
            })
        }
    }

    /// A limit that the device has, given the features that the plan was checked for.
    pub fn limit(&self, name: &str) -> u64 {
        self.info.limits[name]
    }

    pub fn format_properties(&self, format: vk::Format) -> vk::FormatProperties {
        // SAFETY: the instance lives forever.
        unsafe {
            self.instance
                .get_physical_device_format_properties(self.physical, format)
        }
    }

    /// The limits on images of this format, type and usage, or `None` where none can be made.
    pub fn image_limits(&self, image: &vk::ImageCreateInfo) -> Option<vk::ImageFormatProperties> {
        let &vk::ImageCreateInfo {
            format,
            image_type,
            tiling,
            usage,
            flags,
            ..
        } = image;
        // SAFETY: the instance lives forever.
        unsafe {
            self.instance.get_physical_device_image_format_properties(
                self.physical,
                format,
                image_type,
                tiling,
                usage,
                flags,
            )
        }
        .ok()
    }
}

impl Flavour {
    /// The features and extensions that a device of this flavour leaves off.
    fn disabled(self) -> Vec<&'static str> {
        let mut disabled = match self.density_maps {
            true => vec![
                "pipelineFragmentShadingRate",
                "primitiveFragmentShadingRate",
                "primitiveFragmentShadingRateMeshShader",
            ],
            false => vec![
                "fragmentDensityMap",
                "fragmentDensityMapNonSubsampledImages",
            ],
        };
        if !self.robust {
            disabled.extend(["robustBufferAccess", "robustImageAccess"]);
        }
        if !self.rays {
            disabled.extend(RAY_TRACING);
        }
        if !self.depth_rules.unrestricted_range {
            disabled.push("VK_EXT_depth_range_unrestricted");
        }
        if !self.depth_rules.clamp_zero_one {
            disabled.push("VK_EXT_depth_clamp_zero_one");
        }
        disabled
    }
}
