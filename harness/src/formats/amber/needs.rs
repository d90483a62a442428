//! What a script requires of the device.

use crate::execute::is_device_feature;
use crate::model::case::NotRun;
use crate::model::device::DeviceInfo;
use crate::model::outcome::SkipCause;

/// The extensions of an instance that Vulkan 1.1 took in, so that every device here has them.
const CORE_INSTANCE_EXTENSIONS: [&str; 5] = [
    "VK_KHR_get_physical_device_properties2",
    "VK_KHR_device_group_creation",
    "VK_KHR_external_fence_capabilities",
    "VK_KHR_external_memory_capabilities",
    "VK_KHR_external_semaphore_capabilities",
];

#[derive(Default)]
pub(super) struct Needs {
    /// Features, properties and extensions, as [`DeviceInfo::has`] names them.
    names: Vec<String>,
    /// What the script uses that shaderproof does not implement.
    pub not_implemented: Option<String>,
}

impl Needs {
    /// Adds a feature or a property by Amber's name for it, such as
    /// `Float16Int8Features.shaderInt8`. Returns whether there is one of that name.
    pub fn add_feature(&mut self, name: &str) -> bool {
        let own = match name.split_once('.') {
            Some(("SubgroupSupportedOperations", operation)) => subgroup_operation(operation),
            Some(("SubgroupSupportedStages", stage)) => subgroup_stage(stage),
            Some(("ShaderLongVectorFeaturesEXT", "longVector")) => {
                self.not_implemented = Some("long vectors".into());
                return true;
            }
            Some((_, field)) => is_device_feature(field).then(|| field.to_owned()),
            None => is_device_feature(name).then(|| name.to_owned()),
        };
        own.map(|own| self.names.push(own)).is_some()
    }

    pub fn add_extension(&mut self, name: &str) {
        if !CORE_INSTANCE_EXTENSIONS.contains(&name) {
            self.names.push(name.to_owned());
        }
    }

    pub fn add_instance_extension(&mut self, name: &str) {
        if !CORE_INSTANCE_EXTENSIONS.contains(&name) {
            self.not_implemented = Some(format!("the instance extension {name}"));
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|own| own == name)
    }

    pub fn check(&self, device: &DeviceInfo) -> Result<(), NotRun> {
        if let Some(name) = self.names.iter().find(|name| !device.has(name)) {
            return Err(NotRun::device_lacks(name));
        }
        match &self.not_implemented {
            Some(what) => Err(not_implemented(what)),
            None => Ok(()),
        }
    }
}

pub(super) fn not_implemented(what: &str) -> NotRun {
    NotRun::Skip(
        SkipCause::NotImplemented,
        format!("shaderproof does not implement {what}"),
    )
}

fn subgroup_operation(name: &str) -> Option<String> {
    let bit = match name {
        "basic" | "vote" | "arithmetic" | "ballot" | "shuffle" | "clustered" | "quad" => name,
        "shuffleRelative" => "shuffle_relative",
        _ => return None,
    };
    Some(format!("VK_SUBGROUP_FEATURE_{}_BIT", bit.to_uppercase()))
}

fn subgroup_stage(name: &str) -> Option<String> {
    let stage = match name {
        "vertex" | "geometry" | "compute" => name,
        "tessellationControl" => "hull",
        "tessellationEvaluation" => "domain",
        "fragment" => "pixel",
        _ => return None,
    };
    Some(format!("subgroupSupportedStages({stage})"))
}
