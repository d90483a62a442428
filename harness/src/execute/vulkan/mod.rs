//! Executes plans through ash. This is the only module with `unsafe`, and it runs only in worker
//! processes.
//!
//! Its calls rest on three facts, which the safety comments name:
//! - **The device lives forever.** A worker ends by `_exit`, so instance and devices are never
//!   destroyed.
//! - **A [`scope::Scope`] owns every other handle**, is used by one thread, and destroys them only
//!   once the device is done with them.
//! - **The plan is valid and fits the device**, as `Plan::admit` found. What only SPIR-V's rules
//!   can decide is left to the validation layer. Without it a bad module may crash the driver,
//!   which is why a worker is a process of its own.
//!
//! Synchronisation is deliberately plain, since a fault in it would be blamed on a compiler or a
//! driver: images stay in the general layout, and a full barrier separates upload, each build, each
//! command and readback. Resources are device-local and filled through a staging buffer on every
//! device, so that CI runs the path that a discrete GPU takes.

#![allow(unsafe_code)]

mod acceleration;
mod addresses;
mod compute;
mod convert;
mod descriptors;
mod device;
mod draw;
mod execute;
mod features;
mod filtering;
mod graphics_pipeline;
mod images;
mod instance;
mod library;
mod multisample;
mod passes;
mod post_mortem;
mod properties;
mod rays;
mod resources;
mod scope;
mod shaders;
mod validation;
mod variables;

pub(crate) use execute::Engine;
pub(crate) use features::is_device_feature;
pub(crate) use instance::VulkanInstance;
pub(crate) use library::driver_build;
pub(crate) use post_mortem::prepare_for_crashes;
pub(crate) use properties::catalogue;
pub(crate) use validation::{LAYER_ENVIRONMENT, take_stray_errors};
pub(crate) use variables::driver_variables;

use crate::model::plan::Execution;
use ash::vk;

/// The error is how the plan ended early.
type Result<T> = std::result::Result<T, Execution>;

trait Called<T> {
    /// Names the Vulkan function whose result this is.
    fn called(self, function: &str) -> Result<T>;
}

impl<T> Called<T> for ash::prelude::VkResult<T> {
    fn called(self, function: &str) -> Result<T> {
        self.map_err(|error| {
            let message = format!("{function} returned VK_{error:?}");
            match error {
                vk::Result::ERROR_DEVICE_LOST => Execution::DeviceLost(message),
                vk::Result::ERROR_OUT_OF_HOST_MEMORY | vk::Result::ERROR_OUT_OF_DEVICE_MEMORY => {
                    Execution::OutOfMemory(message)
                }
                _ => Execution::Error(message),
            }
        })
    }
}
