//! What a worker says of a device, and how it opens one.

use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeviceInfo {
    pub index: usize,
    pub name: String,
    pub kind: DeviceKind,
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

/// `VkPhysicalDeviceType`. Its lower-case names are printed, and stored in logs.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
)]
#[strum(serialize_all = "lowercase")]
pub enum DeviceKind {
    Discrete,
    Integrated,
    Virtual,
    Cpu,
    #[default]
    Other,
}

/// Whether the Khronos validation layer runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Validation {
    /// It is an error if the layer is missing.
    On,
    Off,
    WhereInstalled,
}
