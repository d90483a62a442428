//! The loader's layer interface, and the calls that misbehave. A module arms its fault on the
//! thread that creates it, which is the thread that later records and submits its commands.
//!
//! Every function here is called by the loader or the application with the arguments that Vulkan
//! specifies, and passes them on unchanged. That is what each `unsafe` block rests on.

use crate::rules::{self, Fault};
use ash::vk;
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

const CORRUPT_WORD: u32 = 0x7BAD_C0DE;

/// A worker has one instance and one driver, so one set of the next layer's functions serves.
static NEXT_INSTANCE: OnceLock<vk::PFN_vkGetInstanceProcAddr> = OnceLock::new();
static NEXT_DEVICE: OnceLock<(vk::PFN_vkGetDeviceProcAddr, ash::DeviceFnV1_0)> = OnceLock::new();
static INSTANCE: OnceLock<vk::Instance> = OnceLock::new();
static LOST: AtomicBool = AtomicBool::new(false);

thread_local! {
    static ARMED: Cell<Option<Fault>> = const { Cell::new(None) };
    /// Copies that follow a pipeline are readbacks.
    static HAS_PIPELINE: Cell<bool> = const { Cell::new(false) };
}

/// The start of `VkLayerInstanceCreateInfo` and `VkLayerDeviceCreateInfo`, from the loader's
/// `vk_layer.h`.
#[repr(C)]
struct LinkInfo {
    kind: vk::StructureType,
    next: *mut LinkInfo,
    /// Zero for the chain of layers.
    function: u32,
    link: *const Link,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Link {
    next: *const Link,
    instance_functions: vk::PFN_vkGetInstanceProcAddr,
    /// Only in a device's chain.
    device_functions: Option<vk::PFN_vkGetDeviceProcAddr>,
}

/// Takes this layer's link, and leaves the next one in its place.
unsafe fn take_link(chain: *const c_void, kind: vk::StructureType) -> Link {
    let mut info = chain as *mut LinkInfo;
    // SAFETY: the loader puts this structure in the chain, for layers to change.
    unsafe {
        while (*info).kind != kind || (*info).function != 0 {
            info = (*info).next;
        }
        let link = *(*info).link;
        (*info).link = link.next;
        link
    }
}

fn next() -> &'static ash::DeviceFnV1_0 {
    &NEXT_DEVICE.get().expect("there is a device").1
}

fn own_function(name: &CStr) -> vk::PFN_vkVoidFunction {
    let function = match name.to_bytes() {
        b"vkGetInstanceProcAddr" => vkGetInstanceProcAddr as *const (),
        b"vkGetDeviceProcAddr" => vkGetDeviceProcAddr as _,
        b"vkCreateInstance" => create_instance as _,
        b"vkCreateDevice" => create_device as _,
        b"vkCreateShaderModule" => create_shader_module as _,
        b"vkCreateImageView" => create_image_view as _,
        b"vkBeginCommandBuffer" => begin_command_buffer as _,
        b"vkCmdBindPipeline" => bind_pipeline as _,
        b"vkCmdCopyBuffer" => copy_buffer as _,
        b"vkCmdCopyImageToBuffer" => copy_image_to_buffer as _,
        b"vkQueueSubmit" => queue_submit as _,
        _ => return None,
    };
    // SAFETY: the caller casts it back to the signature that goes with the name.
    unsafe { transmute::<*const (), vk::PFN_vkVoidFunction>(function) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn vkGetInstanceProcAddr(
    instance: vk::Instance,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: see the module's comment.
    unsafe { own_function(CStr::from_ptr(name)).or_else(|| NEXT_INSTANCE.get()?(instance, name)) }
}

#[unsafe(no_mangle)]
unsafe extern "system" fn vkGetDeviceProcAddr(
    device: vk::Device,
    name: *const c_char,
) -> vk::PFN_vkVoidFunction {
    // SAFETY: see the module's comment.
    unsafe { own_function(CStr::from_ptr(name)).or_else(|| NEXT_DEVICE.get()?.0(device, name)) }
}

unsafe extern "system" fn create_instance(
    info: &vk::InstanceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    instance: *mut vk::Instance,
) -> vk::Result {
    // SAFETY: see the module's comment.
    unsafe {
        let link = take_link(info.p_next, vk::StructureType::LOADER_INSTANCE_CREATE_INFO);
        let create = NEXT_INSTANCE.get_or_init(|| link.instance_functions)(
            vk::Instance::null(),
            c"vkCreateInstance".as_ptr(),
        );
        let result = transmute::<vk::PFN_vkVoidFunction, vk::PFN_vkCreateInstance>(create)(
            info, allocator, instance,
        );
        if result == vk::Result::SUCCESS {
            INSTANCE.get_or_init(|| *instance);
        }
        result
    }
}

unsafe extern "system" fn create_device(
    physical: vk::PhysicalDevice,
    info: &vk::DeviceCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    device: *mut vk::Device,
) -> vk::Result {
    // SAFETY: see the module's comment.
    unsafe {
        let link = take_link(info.p_next, vk::StructureType::LOADER_DEVICE_CREATE_INFO);
        let create = (link.instance_functions)(*INSTANCE.wait(), c"vkCreateDevice".as_ptr());
        let result = transmute::<vk::PFN_vkVoidFunction, vk::PFN_vkCreateDevice>(create)(
            physical, info, allocator, device,
        );
        if let (vk::Result::SUCCESS, Some(find)) = (result, link.device_functions) {
            let load = |name: &CStr| {
                transmute::<vk::PFN_vkVoidFunction, *const c_void>(find(*device, name.as_ptr()))
            };
            NEXT_DEVICE.get_or_init(|| (find, ash::DeviceFnV1_0::load(load)));
        }
        result
    }
}

unsafe extern "system" fn begin_command_buffer(
    commands: vk::CommandBuffer,
    info: &vk::CommandBufferBeginInfo,
) -> vk::Result {
    ARMED.set(None);
    HAS_PIPELINE.set(false);
    // SAFETY: see the module's comment.
    unsafe { (next().begin_command_buffer)(commands, info) }
}

unsafe extern "system" fn create_shader_module(
    device: vk::Device,
    info: &vk::ShaderModuleCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    module: *mut vk::ShaderModule,
) -> vk::Result {
    // SAFETY: the structure gives the code's size in bytes.
    let words = unsafe { std::slice::from_raw_parts(info.p_code, info.code_size / 4) };
    ARMED.set(ARMED.get().or_else(|| rules::fault_for(words)));
    match ARMED.get() {
        Some(Fault::CrashCompiling) => {
            eprintln!("fault layer: an assertion failed in the shader compiler");
            std::process::abort()
        }
        Some(Fault::OutOfMemory) => vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
        Some(Fault::Rewrite) => {
            let words = rules::rewritten(words);
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            // SAFETY: see the module's comment. `words` outlives the call.
            unsafe { (next().create_shader_module)(device, &info, allocator, module) }
        }
        // SAFETY: see the module's comment.
        _ => unsafe { (next().create_shader_module)(device, info, allocator, module) },
    }
}

unsafe extern "system" fn create_image_view(
    device: vk::Device,
    info: &vk::ImageViewCreateInfo,
    allocator: *const vk::AllocationCallbacks,
    view: *mut vk::ImageView,
) -> vk::Result {
    rules::record_view(&format!("{:?} {:?}\n", info.image, info.view_type));
    // SAFETY: see the module's comment.
    unsafe { (next().create_image_view)(device, info, allocator, view) }
}

unsafe extern "system" fn bind_pipeline(
    commands: vk::CommandBuffer,
    point: vk::PipelineBindPoint,
    pipeline: vk::Pipeline,
) {
    HAS_PIPELINE.set(true);
    // SAFETY: see the module's comment.
    unsafe { (next().cmd_bind_pipeline)(commands, point, pipeline) }
}

unsafe extern "system" fn copy_buffer(
    commands: vk::CommandBuffer,
    from: vk::Buffer,
    to: vk::Buffer,
    count: u32,
    regions: *const vk::BufferCopy,
) {
    // SAFETY: see the module's comment. There is at least one region.
    unsafe {
        (next().cmd_copy_buffer)(commands, from, to, count, regions);
        corrupt(commands, to, (*regions).dst_offset);
    }
}

unsafe extern "system" fn copy_image_to_buffer(
    commands: vk::CommandBuffer,
    from: vk::Image,
    layout: vk::ImageLayout,
    to: vk::Buffer,
    count: u32,
    regions: *const vk::BufferImageCopy,
) {
    // SAFETY: see the module's comment. There is at least one region.
    unsafe {
        (next().cmd_copy_image_to_buffer)(commands, from, layout, to, count, regions);
        corrupt(commands, to, (*regions).buffer_offset);
    }
}

unsafe fn corrupt(commands: vk::CommandBuffer, buffer: vk::Buffer, offset: u64) {
    if ARMED.get() == Some(Fault::Corrupt) && HAS_PIPELINE.get() {
        let (stage, write) = (
            vk::PipelineStageFlags::TRANSFER,
            vk::AccessFlags::TRANSFER_WRITE,
        );
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(write)
            .dst_access_mask(write);
        let (flags, no_buffers, no_images) =
            (Default::default(), std::ptr::null(), std::ptr::null());
        // SAFETY: the command buffer is recording, and has just copied at least a word to this
        // place.
        unsafe {
            (next().cmd_pipeline_barrier)(
                commands, stage, stage, flags, 1, &barrier, 0, no_buffers, 0, no_images,
            );
            (next().cmd_fill_buffer)(commands, buffer, offset, 4, CORRUPT_WORD);
        }
    }
}

unsafe extern "system" fn queue_submit(
    queue: vk::Queue,
    count: u32,
    submits: *const vk::SubmitInfo,
    fence: vk::Fence,
) -> vk::Result {
    match ARMED.get() {
        Some(Fault::Crash) => {
            eprintln!("fault layer: crashing");
            // SAFETY: it is not. This is the crash.
            unsafe { std::ptr::dangling_mut::<u32>().write_volatile(0) }
        }
        Some(Fault::Hang) => {
            eprintln!("fault layer: hanging");
            rules::record_hang();
            loop {
                std::thread::park();
            }
        }
        Some(Fault::LoseDevice) => LOST.store(true, Ordering::SeqCst),
        Some(Fault::Wedge) => rules::wedge(),
        Some(Fault::Chatter) => {
            println!("{}", "fault layer: <chatter> \"\0\x1b[31m\n".repeat(10_000))
        }
        _ => {}
    }
    if LOST.load(Ordering::SeqCst) || rules::is_wedged() {
        return vk::Result::ERROR_DEVICE_LOST;
    }
    // SAFETY: see the module's comment.
    unsafe { (next().queue_submit)(queue, count, submits, fence) }
}
