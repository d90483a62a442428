//! Finds the library of a device's driver, and hashes it. A version does not tell two builds
//! apart: SwiftShader calls every build 5.0.0.
//!
//! Vulkan has no way to ask which library is behind a device. So each driver that the loader has
//! loaded is asked directly for its devices, and the one that has this device is taken.

use super::VulkanInstance;
use crate::support::{files, unix};
use ash::vk;
use std::path::Path;

/// The function that makes a library a driver.
const DRIVER_ENTRY: &[u8] = b"vk_icdGetInstanceProcAddr\0";

/// The hash of the library behind the device at `index`. Where several offer devices that are alike
/// in every way, it is a hash of them all.
pub(crate) fn driver_build(instance: &VulkanInstance, index: usize) -> Option<String> {
    let libraries = unix::loaded_libraries();
    let mut drivers: Vec<_> = libraries
        .iter()
        .filter_map(|it| Some((it, entry(it)?)))
        .collect();
    if drivers.len() > 1 {
        let wanted = identity(&instance.raw, instance.physical_devices[index]);
        drivers.retain(|(_, entry)| devices(*entry).contains(&wanted));
    }
    let mut hashes: Vec<_> = drivers
        .iter()
        .filter_map(|it| files::hash_of(it.0))
        .collect();
    hashes.sort();
    hashes.dedup();
    match hashes.len() {
        0 | 1 => hashes.pop(),
        _ => Some(files::hash(hashes)),
    }
}

fn entry(path: &Path) -> Option<vk::PFN_vkGetInstanceProcAddr> {
    // SAFETY: the library is loaded already, so no code of it runs. It is never unloaded, so the
    // function stays valid, and the loader's interface to drivers gives its type.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(path).ok()?));
        Some(*library.get(DRIVER_ENTRY).ok()?)
    }
}

fn devices(get_instance_proc_addr: vk::PFN_vkGetInstanceProcAddr) -> Vec<Identity> {
    let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_1);
    let info = vk::InstanceCreateInfo::default().application_info(&application);
    // SAFETY: the loader has agreed on an interface with this driver, whose handles are used only
    // with its own functions. The instance lasts until the worker ends.
    unsafe {
        let entry = ash::Entry::from_static_fn(ash::StaticFn {
            get_instance_proc_addr,
        });
        let Ok(instance) = entry.create_instance(&info, None) else {
            return Vec::new();
        };
        let all = instance.enumerate_physical_devices().unwrap_or_default();
        all.into_iter().map(|it| identity(&instance, it)).collect()
    }
}

/// The vendor, the device and the driver's version, and the id of its pipeline caches.
type Identity = ([u32; 3], [u8; vk::UUID_SIZE]);

fn identity(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Identity {
    // SAFETY: `physical` is one of this instance's devices.
    let it = unsafe { instance.get_physical_device_properties(physical) };
    (
        [it.vendor_id, it.device_id, it.driver_version],
        it.pipeline_cache_uuid,
    )
}
