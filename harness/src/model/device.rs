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

/// What decides a driver's behaviour, and is not in its description of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// A hash of the driver's library, if that could be found.
    pub build: Option<String>,
    /// The environment variables that drivers and the loader read.
    pub variables: BTreeMap<String, String>,
}

/// A variable with its earlier and its later value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ChangedVariable<'a> {
    pub name: &'a str,
    pub values: [Option<&'a str>; 2],
}

impl Setup {
    /// Whether a variable changes what a driver does. The others say where a file is, or which
    /// device comes first, and differ between machines that behave alike.
    pub(crate) fn is_switch(name: &str) -> bool {
        let ends = [
            "_DIR",
            "_FILE",
            "_FILENAMES",
            "_FILES",
            "_PATH",
            "_DEVICE_SELECT",
            "_PRIME",
        ];
        !ends.iter().any(|end| name.ends_with(end))
    }

    /// Whether both builds are known, and differ.
    pub(crate) fn has_other_build(&self, other: &Setup) -> bool {
        self.build.is_some() && other.build.is_some() && self.build != other.build
    }

    pub(crate) fn changes_to<'a>(&'a self, later: &'a Setup) -> Vec<ChangedVariable<'a>> {
        let names: BTreeSet<_> = self
            .variables
            .keys()
            .chain(later.variables.keys())
            .collect();
        let change = |name: &'a String| ChangedVariable {
            name,
            values: [self, later].map(|it| it.variables.get(name).map(String::as_str)),
        };
        let all = names.into_iter().map(change);
        all.filter(|it| it.values[0] != it.values[1]).collect()
    }
}

impl std::fmt::Display for ChangedVariable<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let name = self.name;
        match self.values {
            [None, Some(new)] => write!(f, "{name}={new} was set"),
            [Some(old), None] => write!(f, "{name}={old} was unset"),
            [old, new] => {
                let [old, new] = [old, new].map(Option::unwrap_or_default);
                write!(f, "{name}={old} became {name}={new}")
            }
        }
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
