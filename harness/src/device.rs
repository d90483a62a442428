//! What a worker says of a device, and of a plan that it ran there.

use crate::plan::Readback;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeviceInfo {
    pub index: usize,
    pub name: String,
    /// `discrete`, `integrated`, `virtual`, `cpu` or `other`.
    pub kind: String,
    pub vendor_id: u32,
    pub device_id: u32,
    /// `VkPhysicalDeviceDriverProperties::driverName`.
    pub driver: String,
    pub driver_info: String,
    /// Dotted numbers, decoded by the vendor's scheme.
    pub driver_version: String,
    pub api_version: [u32; 3],
    /// The supported features and true properties, by their Vulkan names. A mask of stages has an entry for each,
    /// such as `subgroupSupportedStages(pixel)`.
    pub features: BTreeSet<String>,
    pub extensions: BTreeSet<String>,
    /// Numeric limits and properties by their Vulkan names, such as `subgroupSize`.
    pub limits: BTreeMap<String, u64>,
}

impl DeviceInfo {
    /// Whether it has a feature, an extension, or a version such as `VK_VERSION_1_3`.
    pub fn has(&self, name: &str) -> bool {
        self.features.contains(name) || self.extensions.contains(name)
    }
}

/// What came of running a plan.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Execution {
    Finished(Readback),
    /// The device lacks this feature, extension, format or limit.
    Unsupported(String),
    /// The validation layer's errors.
    Invalid(Vec<String>),
    /// A Vulkan call failed, and the device is still usable.
    Error(String),
    OutOfMemory(String),
    DeviceLost(String),
    /// The worker died with this plan alone in flight.
    Crashed {
        cause: String,
        last_output: String,
    },
    TimedOut {
        last_output: String,
    },
    /// The device no longer runs even a known-good shader, so this plan has no result.
    Wedged(String),
}
