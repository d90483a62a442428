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
    /// The driver's version as dotted numbers, decoded by the vendor's scheme.
    pub driver_version: String,
    pub api_version: [u32; 3],
    /// The supported features and true properties, by their Vulkan names. A mask of stages has an
    /// entry for each, such as `subgroupSupportedStages(pixel)`.
    pub features: BTreeSet<String>,
    pub extensions: BTreeSet<String>,
    /// Numeric limits and properties by their Vulkan names, such as `subgroupSize`.
    pub limits: BTreeMap<String, u64>,
}

impl DeviceInfo {
    /// Whether the device has a feature, an extension, or a version such as `VK_VERSION_1_3`.
    pub fn has(&self, name: &str) -> bool {
        self.features.contains(name) || self.extensions.contains(name)
    }

    /// Whether two descriptions are of one kind of device, with one driver.
    pub(crate) fn is_same_as(&self, other: &DeviceInfo) -> bool {
        // Two machines may list the device at different indices.
        let mut own = DeviceInfo {
            index: other.index,
            ..self.clone()
        };
        let mut other = other.clone();
        // Later releases of shaderproof record more of a device, which is no change of the device.
        if !own.limits.keys().eq(other.limits.keys()) {
            own.limits.retain(|name, _| other.limits.contains_key(name));
            other.limits.retain(|name, _| own.limits.contains_key(name));
            own.features.clone_from(&other.features);
        }
        own == other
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
    /// The layer runs, and it is an error if it is missing.
    On,
    Off,
    WhereInstalled,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fuller_description_of_a_device_is_not_another_device() {
        let mut earlier = DeviceInfo::default();
        earlier.limits.insert("subgroupSize".into(), 8);
        let mut later = earlier.clone();
        later.features.insert("depthClamp".into());
        assert!(!earlier.is_same_as(&later));
        later
            .limits
            .insert("minStorageBufferOffsetAlignment".into(), 16);
        assert!(earlier.is_same_as(&later) && later.is_same_as(&earlier));
        later.limits.insert("subgroupSize".into(), 4);
        assert!(!earlier.is_same_as(&later));
    }
}
