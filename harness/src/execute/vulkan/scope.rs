//! The owner of one plan's handles, memory and command buffer.

use super::device::{LogicalDevice, Recorder};
use super::post_mortem::Call;
use super::{Called, Result, validation};
use crate::model::plan::Execution;
use ash::prelude::VkResult;
use ash::vk;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};
use gpu_allocator::{AllocationError, MemoryLocation};

pub(super) struct Scope<'d> {
    pub device: &'d LogicalDevice,
    recorder: Recorder,
    /// The handles are destroyed last to first.
    handles: Vec<Handle>,
    allocations: Vec<Allocation>,
    /// Whether work was submitted, and not seen to finish.
    pending: bool,
}

/// A buffer that a [`Scope`] owns.
#[derive(Clone, Copy)]
pub(super) struct OwnedBuffer {
    pub raw: vk::Buffer,
    allocation: usize,
}

macro_rules! handles {
    ($($kind:ident: $table:ident.$destroy:ident,)*) => {
        pub(super) enum Handle {
            $($kind(vk::$kind),)*
        }

        $(impl From<vk::$kind> for Handle {
            fn from(handle: vk::$kind) -> Handle {
                Handle::$kind(handle)
            }
        })*

        impl Handle {
            /// # Safety
            /// The device must be done with the handle, and no copy of it may be used again.
            unsafe fn destroy(self, device: &LogicalDevice) {
                match self {
                    // SAFETY: the caller's promise.
                    $(Handle::$kind(handle) => unsafe { device.$table.$destroy(handle, None) },)*
                }
            }
        }
    };
}

handles! {
    AccelerationStructureKHR: structures.destroy_acceleration_structure,
    Buffer: raw.destroy_buffer,
    BufferView: raw.destroy_buffer_view,
    DescriptorPool: raw.destroy_descriptor_pool,
    DescriptorSetLayout: raw.destroy_descriptor_set_layout,
    Framebuffer: raw.destroy_framebuffer,
    Image: raw.destroy_image,
    ImageView: raw.destroy_image_view,
    Pipeline: raw.destroy_pipeline,
    PipelineLayout: raw.destroy_pipeline_layout,
    RenderPass: raw.destroy_render_pass,
    Sampler: raw.destroy_sampler,
    ShaderModule: raw.destroy_shader_module,
}

impl<'d> Scope<'d> {
    /// An empty scope, whose command buffer is recording.
    pub fn new(device: &'d LogicalDevice) -> Result<Scope<'d>> {
        let recorder = device.take_recorder()?;
        let scope = Scope {
            device,
            recorder,
            handles: Vec::new(),
            allocations: Vec::new(),
            pending: false,
        };
        scope.begin()?;
        Ok(scope)
    }

    pub fn raw(&self) -> &'d ash::Device {
        &self.device.raw
    }

    pub fn commands(&self) -> vk::CommandBuffer {
        self.recorder.commands
    }

    /// Takes the handle that `function` has just created.
    pub fn own<H: Copy + Into<Handle>>(
        &mut self,
        function: &str,
        created: VkResult<H>,
    ) -> Result<H> {
        let handle = created.called(function)?;
        self.handles.push(handle.into());
        validation::stop_after_errors()?;
        Ok(handle)
    }

    pub fn own_pipeline(
        &mut self,
        function: &str,
        created: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<vk::Pipeline> {
        self.own(
            function,
            created
                .map(|pipelines| pipelines[0])
                .map_err(|(_, error)| error),
        )
    }

    pub fn buffer(
        &mut self,
        size: u64,
        usage: vk::BufferUsageFlags,
        location: MemoryLocation,
    ) -> Result<OwnedBuffer> {
        let info = vk::BufferCreateInfo::default()
            .size(size.max(1))
            .usage(usage);
        // SAFETY: the scope owns the buffer, and binds it once, to memory that meets its
        // requirements.
        unsafe {
            let raw = self.own("vkCreateBuffer", self.raw().create_buffer(&info, None))?;
            let allocation = self.allocate(
                self.raw().get_buffer_memory_requirements(raw),
                location,
                true,
            )?;
            let memory = &self.allocations[allocation];
            self.raw()
                .bind_buffer_memory(raw, memory.memory(), memory.offset())
                .called("vkBindBufferMemory")?;
            Ok(OwnedBuffer { raw, allocation })
        }
    }

    pub fn image(&mut self, info: &vk::ImageCreateInfo) -> Result<vk::Image> {
        // SAFETY: the scope owns the image, and binds it once, to memory that meets its
        // requirements.
        unsafe {
            let raw = self.own("vkCreateImage", self.raw().create_image(info, None))?;
            let requirements = self.raw().get_image_memory_requirements(raw);
            let allocation = self.allocate(requirements, MemoryLocation::GpuOnly, false)?;
            let memory = &self.allocations[allocation];
            self.raw()
                .bind_image_memory(raw, memory.memory(), memory.offset())
                .called("vkBindImageMemory")?;
            Ok(raw)
        }
    }

    /// The address of `size` bytes that start with `data`, for ray tracing. Only a buffer with data
    /// is host-visible.
    pub fn addressed(
        &mut self,
        data: &[u8],
        size: u64,
        alignment: u64,
        usage: vk::BufferUsageFlags,
    ) -> Result<u64> {
        let location = if data.is_empty() {
            MemoryLocation::GpuOnly
        } else {
            MemoryLocation::CpuToGpu
        };
        let buffer = self.buffer(
            size + alignment,
            usage | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS,
            location,
        )?;
        let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.raw);
        // SAFETY: the buffer is bound, and has the usage. Ray tracing implies bufferDeviceAddress.
        let start = unsafe { self.raw().get_buffer_device_address(&info) };
        let address = start.next_multiple_of(alignment);
        if !data.is_empty() {
            self.mapped(buffer)[(address - start) as usize..][..data.len()].copy_from_slice(data);
        }
        Ok(address)
    }

    /// The memory of a buffer that is not `GpuOnly`. It is coherent, so it needs no flush.
    pub fn mapped(&mut self, buffer: OwnedBuffer) -> &mut [u8] {
        self.allocations[buffer.allocation]
            .mapped_slice_mut()
            .expect("the buffer is host-visible")
    }

    fn allocate(
        &mut self,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        linear: bool,
    ) -> Result<usize> {
        let allocation_scheme = AllocationScheme::GpuAllocatorManaged;
        let request = AllocationCreateDesc {
            name: "",
            requirements,
            location,
            linear,
            allocation_scheme,
        };
        let allocation = self
            .device
            .allocator
            .lock()
            .unwrap()
            .allocate(&request)
            .map_err(|error| {
                let message = format!("allocating {} bytes: {error}", requirements.size);
                match error {
                    AllocationError::OutOfMemory | AllocationError::FailedToMap(_) => {
                        Execution::OutOfMemory(message)
                    }
                    // gpu-allocator passes on the other results of vkAllocateMemory only as text.
                    _ if message.contains("OUT_OF_HOST_MEMORY") => Execution::OutOfMemory(message),
                    _ if message.contains("DEVICE_LOST") => Execution::DeviceLost(message),
                    _ => Execution::Error(message),
                }
            })?;
        self.allocations.push(allocation);
        Ok(self.allocations.len() - 1)
    }

    /// Makes all that was written so far visible to every later command.
    pub fn barrier(&self) {
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        self.barrier_to(vk::PipelineStageFlags::ALL_COMMANDS, access);
    }

    fn barrier_to(&self, stage: vk::PipelineStageFlags, access: vk::AccessFlags) {
        let memory = [vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(access)];
        let (all, none) = (
            vk::PipelineStageFlags::ALL_COMMANDS,
            vk::DependencyFlags::empty(),
        );
        // SAFETY: the command buffer is recording, outside any render pass.
        unsafe {
            self.raw()
                .cmd_pipeline_barrier(self.commands(), all, stage, none, &memory, &[], &[])
        }
    }

    pub fn begin(&self) -> Result<()> {
        let once = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: the recorder is this thread's, and nothing of it is pending, since a failed
        // submit ends the plan.
        unsafe {
            self.raw()
                .reset_command_pool(self.recorder.pool, Default::default())
                .called("vkResetCommandPool")?;
            self.raw()
                .begin_command_buffer(self.commands(), &once)
                .called("vkBeginCommandBuffer")
        }
    }

    /// Runs what was recorded, and waits until the host can read the results. The supervisor keeps
    /// the time.
    pub fn submit(&mut self) -> Result<()> {
        self.barrier_to(vk::PipelineStageFlags::HOST, vk::AccessFlags::HOST_READ);
        let (raw, commands, fence) = (self.raw(), [self.commands()], self.recorder.fence);
        // SAFETY: the recorder is this thread's, the queue is locked, and the scope owns all that
        // the commands use.
        unsafe {
            raw.end_command_buffer(commands[0])
                .called("vkEndCommandBuffer")?;
            validation::stop_after_errors()?;
            let submit = vk::SubmitInfo::default().command_buffers(&commands);
            let submission = Call::start("vkQueueSubmit");
            raw.queue_submit(*self.device.queue.lock().unwrap(), &[submit], fence)
                .called("vkQueueSubmit")?;
            self.pending = true;
            drop(submission);
            let _wait = Call::start("vkWaitForFences");
            raw.wait_for_fences(&[fence], true, u64::MAX)
                .called("vkWaitForFences")?;
            raw.reset_fences(&[fence]).called("vkResetFences")?;
        }
        self.pending = false;
        Ok(())
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        // The device may still use the handles, so they leak. The worker is about to be replaced.
        if self.pending {
            return;
        }
        for handle in self.handles.drain(..).rev() {
            // SAFETY: nothing is pending, and what holds copies of the handles does not outlive the
            // plan.
            unsafe { handle.destroy(self.device) };
        }
        let mut allocator = self.device.allocator.lock().unwrap();
        for allocation in self.allocations.drain(..) {
            allocator.free(allocation).expect("it is this allocator's");
        }
        self.device
            .idle_recorders
            .lock()
            .unwrap()
            .push(self.recorder);
    }
}
