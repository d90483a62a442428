//! The least that running each module takes: create its pipeline, submit one dispatch, and wait.
//! Nothing is compiled, uploaded, read back or compared, and each thread keeps its buffer,
//! descriptors and command buffer.

use ash::prelude::VkResult;
use ash::vk;
use std::path::Path;
use std::sync::Mutex;

pub fn run(device_index: usize, folder: &Path) {
    let read = |file: std::fs::DirEntry| {
        ash::util::read_spv(&mut std::fs::File::open(file.path()).unwrap()).unwrap()
    };
    let modules: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .flatten()
        .map(read)
        .collect();
    let (threads, modules) = (super::threads().min(modules.len()), Mutex::new(modules));
    // SAFETY: plain use of Vulkan. The queue is behind a lock, and the rest belongs to one thread.
    unsafe {
        let entry = ash::Entry::load().unwrap();
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
        let instance = entry
            .create_instance(
                &vk::InstanceCreateInfo::default().application_info(&application),
                None,
            )
            .unwrap();
        let physical = instance.enumerate_physical_devices().unwrap()[device_index];
        let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
        let device = instance
            .create_device(
                physical,
                &vk::DeviceCreateInfo::default().queue_create_infos(&queues),
                None,
            )
            .unwrap();
        let queue = Mutex::new(device.get_device_queue(0, 0));
        std::thread::scope(|scope| {
            for _ in 0..threads {
                scope.spawn(|| run_modules(&device, &queue, &modules).unwrap());
            }
        });
        // As a worker does, so that neither side pays for the driver's exit handlers.
        signal_hook::low_level::exit(0)
    }
}

unsafe fn run_modules(
    device: &ash::Device,
    queue: &Mutex<vk::Queue>,
    modules: &Mutex<Vec<Vec<u32>>>,
) -> VkResult<()> {
    let compute = vk::PipelineBindPoint::COMPUTE;
    // SAFETY: as in `run`. A pipeline is destroyed only after its fence has been waited for.
    unsafe {
        let (layout, set) = bind_a_buffer(device)?;
        let pool = device.create_command_pool(&Default::default(), None)?;
        let commands = device.allocate_command_buffers(
            &vk::CommandBufferAllocateInfo::default()
                .command_pool(pool)
                .command_buffer_count(1),
        )?;
        let fence = device.create_fence(&Default::default(), None)?;
        for words in std::iter::from_fn(|| modules.lock().unwrap().pop()) {
            let module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&words), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(vk::ShaderStageFlags::COMPUTE)
                .module(module)
                .name(c"main");
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage)
                .layout(layout);
            let pipeline = device
                .create_compute_pipelines(Default::default(), &[info], None)
                .map_err(|failed| failed.1)?[0];
            device.reset_command_pool(pool, Default::default())?;
            device.begin_command_buffer(commands[0], &Default::default())?;
            device.cmd_bind_pipeline(commands[0], compute, pipeline);
            device.cmd_bind_descriptor_sets(commands[0], compute, layout, 0, &[set], &[]);
            device.cmd_dispatch(commands[0], 1, 1, 1);
            device.end_command_buffer(commands[0])?;
            device.queue_submit(
                *queue.lock().unwrap(),
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                fence,
            )?;
            device.wait_for_fences(&[fence], true, u64::MAX)?;
            device.reset_fences(&[fence])?;
            device.destroy_pipeline(pipeline, None);
            device.destroy_shader_module(module, None);
        }
    }
    Ok(())
}

unsafe fn bind_a_buffer(device: &ash::Device) -> VkResult<(vk::PipelineLayout, vk::DescriptorSet)> {
    let kind = vk::DescriptorType::STORAGE_BUFFER;
    // SAFETY: as in `run`.
    unsafe {
        let buffer = device.create_buffer(
            &vk::BufferCreateInfo::default()
                .size(256)
                .usage(vk::BufferUsageFlags::STORAGE_BUFFER),
            None,
        )?;
        let needs = device.get_buffer_memory_requirements(buffer);
        let memory = vk::MemoryAllocateInfo::default()
            .allocation_size(needs.size)
            .memory_type_index(needs.memory_type_bits.trailing_zeros());
        device.bind_buffer_memory(buffer, device.allocate_memory(&memory, None)?, 0)?;
        let binding = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(kind)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)];
        let layouts = [device.create_descriptor_set_layout(
            &vk::DescriptorSetLayoutCreateInfo::default().bindings(&binding),
            None,
        )?];
        let sizes = [vk::DescriptorPoolSize {
            ty: kind,
            descriptor_count: 1,
        }];
        let pool = device.create_descriptor_pool(
            &vk::DescriptorPoolCreateInfo::default()
                .max_sets(1)
                .pool_sizes(&sizes),
            None,
        )?;
        let set = device.allocate_descriptor_sets(
            &vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&layouts),
        )?[0];
        let whole = [vk::DescriptorBufferInfo::default()
            .buffer(buffer)
            .range(vk::WHOLE_SIZE)];
        device.update_descriptor_sets(
            &[vk::WriteDescriptorSet::default()
                .dst_set(set)
                .descriptor_type(kind)
                .buffer_info(&whole)],
            &[],
        );
        Ok((
            device.create_pipeline_layout(
                &vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts),
                None,
            )?,
            set,
        ))
    }
}
