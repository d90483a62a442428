//! A device, as `results.jsonl` stores it and `devices --json` prints it.

use crate::model::device::DeviceInfo;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Device {
    index: usize,
    name: String,
    kind: String,
    vendor_id: u32,
    device_id: u32,
    driver: String,
    driver_info: String,
    driver_version: String,
    api_version: [u32; 3],
    features: BTreeSet<String>,
    extensions: BTreeSet<String>,
    limits: BTreeMap<String, u64>,
}

impl From<DeviceInfo> for Device {
    fn from(device: DeviceInfo) -> Self {
        Self {
            index: device.index,
            name: device.name,
            kind: device.kind.to_string(),
            vendor_id: device.vendor_id,
            device_id: device.device_id,
            driver: device.driver,
            driver_info: device.driver_info,
            driver_version: device.driver_version,
            api_version: device.api_version,
            features: device.features,
            extensions: device.extensions,
            limits: device.limits,
        }
    }
}

impl From<Device> for DeviceInfo {
    fn from(device: Device) -> Self {
        Self {
            index: device.index,
            name: device.name,
            kind: device.kind.parse().unwrap_or_default(),
            vendor_id: device.vendor_id,
            device_id: device.device_id,
            driver: device.driver,
            driver_info: device.driver_info,
            driver_version: device.driver_version,
            api_version: device.api_version,
            features: device.features,
            extensions: device.extensions,
            limits: device.limits,
        }
    }
}
