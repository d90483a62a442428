//! The loader, opened at run time, and the instance.

use super::{properties, validation};
use crate::model::device::{DeviceInfo, Validation};
use ash::{ext, khr, vk};
use std::ffi::CStr;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";
const INSTALL_A_DRIVER: &str = "Install your GPU's Vulkan driver or, to run on the CPU, lavapipe \
    (mesa-vulkan-drivers on Debian and Ubuntu).";

pub(crate) struct VulkanInstance {
    pub(super) raw: ash::Instance,
    pub(super) physical_devices: Vec<vk::PhysicalDevice>,
    validates: bool,
}

impl VulkanInstance {
    pub fn new(validation: Validation) -> Result<VulkanInstance, String> {
        // SAFETY: the system's loader is trusted, and is never unloaded.
        let entry = unsafe { ash::Entry::load() }.map_err(|error| {
            format!(
                "cannot open the Vulkan loader: {error}\n\
                 Install it (libvulkan1 on Debian and Ubuntu). {INSTALL_A_DRIVER}"
            )
        })?;
        let entry: &ash::Entry = Box::leak(Box::new(entry));
        let validates = validation != Validation::Off && has_validation_layer(entry);
        if validation == Validation::On && !validates {
            return Err("the Khronos validation layer is not installed \
                (vulkan-validationlayers on Debian and Ubuntu)"
                .into());
        }
        let raw = create(entry, validates).map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT => {
                "the loader lists the validation layer, but cannot load its library. \
                Put the folder of the library, and of the libstdc++ that it needs, in \
                LD_LIBRARY_PATH, or pass `--validation off`. VK_LOADER_DEBUG=error makes \
                vulkaninfo show the cause"
                    .into()
            }
            _ => format!("no Vulkan driver could be started (VK_{error:?}). {INSTALL_A_DRIVER}"),
        })?;
        // SAFETY: the instance lives forever.
        let physical_devices = unsafe { raw.enumerate_physical_devices() }.unwrap_or_default();
        Ok(VulkanInstance {
            raw,
            physical_devices,
            validates,
        })
    }

    pub fn validates(&self) -> bool {
        self.validates
    }

    /// Describes every physical device. It is an error if there is none.
    pub fn devices(&self) -> Result<Vec<DeviceInfo>, String> {
        match self.physical_devices.len() {
            0 => Err(format!(
                "the Vulkan loader finds no device. {INSTALL_A_DRIVER}"
            )),
            count => Ok((0..count)
                .map(|index| properties::describe(self, index))
                .collect()),
        }
    }
}

fn has_validation_layer(entry: &ash::Entry) -> bool {
    // SAFETY: the call has no preconditions.
    let layers = unsafe { entry.enumerate_instance_layer_properties() }.unwrap_or_default();
    layers
        .iter()
        .any(|layer| layer.layer_name_as_c_str() == Ok(VALIDATION_LAYER))
}

fn has_extension(entry: &ash::Entry, name: &CStr) -> bool {
    // SAFETY: the call has no preconditions.
    let all = unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
    all.iter()
        .any(|it| it.extension_name_as_c_str() == Ok(name))
}

fn create(entry: &ash::Entry, validates: bool) -> ash::prelude::VkResult<ash::Instance> {
    let application = vk::ApplicationInfo::default()
        .application_name(c"shaderproof")
        .api_version(vk::API_VERSION_1_3);
    let layers = [VALIDATION_LAYER.as_ptr()];
    let mut extensions = Vec::new();
    let mut checks = vk::ValidationFeaturesEXT::default()
        .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION])
        // The layer's cache is off, since every process on the machine would share its file.
        .disabled_validation_features(&[vk::ValidationFeatureDisableEXT::SHADER_VALIDATION_CACHE]);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    if validates {
        extensions.extend([ext::debug_utils::NAME, ext::validation_features::NAME]);
        info = info.enabled_layer_names(&layers).push_next(&mut checks);
    }
    // Unless it is asked, the loader hides the drivers that implement only a subset of Vulkan.
    if has_extension(entry, khr::portability_enumeration::NAME) {
        extensions.push(khr::portability_enumeration::NAME);
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
    }
    let extensions: Vec<_> = extensions.into_iter().map(CStr::as_ptr).collect();
    let info = info.enabled_extension_names(&extensions);
    // SAFETY: the structures borrow what they point to. The messenger needs debug_utils, which the
    // layer provides.
    unsafe {
        let instance = entry.create_instance(&info, None)?;
        if validates {
            let debug_utils = ext::debug_utils::Instance::new(entry, &instance);
            debug_utils.create_debug_utils_messenger(&validation::messenger_info(), None)?;
        }
        Ok(instance)
    }
}
