//! Drivers crash and hang, so only worker processes touch them. A [`Pool`] supervises them, and
//! [`serve`] is their `main`.

mod host;
mod pool;
mod probe;
mod process;
mod protocol;
mod relay;
mod remote;
mod serve;

pub use pool::Pool;
pub use relay::relay;
pub use serve::serve;

use crate::model::device::{DeviceInfo, DeviceKind, Setup, Validation};
use protocol::{Greeting, Task};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Settings {
    /// A program that calls [`serve`] when it is given `arguments`.
    pub executable: PathBuf,
    pub arguments: Vec<OsString>,
    /// A line of shell that starts shaderproof on another machine, in place of `executable`.
    pub command: Option<String>,
    /// The device's index, or part of its name. `None` prefers a GPU to a CPU driver.
    pub device: Option<String>,
    pub validation: Validation,
    /// How long one plan may take.
    pub timeout: Duration,
    /// Added to the workers' environment: a driver's manifest, or caches turned off.
    pub environment: Vec<(OsString, OsString)>,
}

impl Settings {
    /// Runs `executable worker`, on the default device.
    pub fn new(executable: impl Into<PathBuf>) -> Settings {
        Settings {
            executable: executable.into(),
            arguments: vec!["worker".into()],
            command: None,
            device: None,
            validation: Validation::WhereInstalled,
            timeout: Duration::from_secs(60),
            environment: Vec::new(),
        }
    }

    fn local_command(&self) -> Command {
        let mut command = Command::new(&self.executable);
        command
            .args(&self.arguments)
            .envs([super::vulkan::LAYER_ENVIRONMENT])
            .envs(self.environment.iter().cloned());
        command
    }

    /// Shows the loader only the driver that `manifest` describes.
    pub fn with_driver(mut self, manifest: impl Into<OsString>) -> Settings {
        let manifest = manifest.into();
        self.environment.extend(
            ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name.into(), manifest.clone())),
        );
        self
    }

    /// Sets a variable for the workers. Of two values for one name, the later stands.
    pub fn with_variable(mut self, name: &str, value: &str) -> Settings {
        self.environment.push((name.into(), value.into()));
        self
    }

    /// Turns off Mesa's and NVIDIA's disk caches of compiled shaders.
    pub fn without_driver_caches(mut self) -> Settings {
        let variables = [
            ("MESA_SHADER_CACHE_DISABLE", "true"),
            ("__GL_SHADER_DISK_CACHE", "0"),
        ];
        self.environment
            .extend(variables.map(|(name, value)| (name.into(), value.into())));
        self
    }
}

/// There is no device to test on. The text says why, and what to install.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoDevice(pub String);

impl std::fmt::Display for NoDevice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NoDevice {}

/// Every device that the loader finds: at least one.
pub fn devices(settings: &Settings) -> Result<Vec<DeviceInfo>, NoDevice> {
    match process::Worker::start(settings, &Task::List)?.1 {
        Greeting::Devices(devices) => Ok(devices),
        _ => Err(NoDevice("the worker did not list its devices".into())),
    }
}

/// The driver's build and variables, for the device that `settings` choose.
///
/// Finding the build means calling drivers behind the loader's back. So it has a worker of its own,
/// and if that fails only the build is left unknown.
pub fn setup(settings: &Settings) -> Result<Setup, NoDevice> {
    let ask = |finds_build| {
        let given = settings.environment.iter();
        let task = Task::Setup {
            device: settings.device.clone(),
            given: given.map(|(name, _)| name.clone()).collect(),
            finds_build,
        };
        match process::Worker::start(settings, &task)?.1 {
            Greeting::Setup(setup) => Ok(setup),
            _ => Err(NoDevice("the worker did not describe its setup".into())),
        }
    };
    ask(true).or_else(|_| ask(false))
}

/// The device that `wanted` names: see [`Settings::device`]. Letter case is ignored, and the
/// driver's name matches as well as the device's.
pub fn choose<'a>(
    devices: &'a [DeviceInfo],
    wanted: Option<&str>,
) -> Result<&'a DeviceInfo, NoDevice> {
    let wanted = wanted.map(|text| text.trim().to_lowercase());
    // A number past the last index may be part of a name, as in `--device 4090`, but `1` never
    // means "LLVM 15".
    let index = wanted
        .as_deref()
        .filter(|text| text.len() < 3)
        .and_then(|text| text.parse::<usize>().ok());
    let matches = |device: &&DeviceInfo| match (&wanted, index) {
        (None, _) => true,
        (_, Some(index)) => device.index == index,
        (Some(text), None) => {
            let alias = if device.driver == "llvmpipe" {
                "lavapipe"
            } else {
                ""
            };
            [&device.name, &device.driver, alias]
                .iter()
                .any(|name| name.to_lowercase().contains(text))
        }
    };
    let rank = |device: &&DeviceInfo| match device.kind {
        DeviceKind::Discrete => 0,
        DeviceKind::Integrated => 1,
        DeviceKind::Virtual | DeviceKind::Other => 2,
        DeviceKind::Cpu => 3,
    };
    if let Some(best) = devices.iter().filter(matches).min_by_key(rank) {
        return Ok(best);
    }
    let list: String = devices
        .iter()
        .map(|device| format!("\n  {}: {}", device.index, device.name))
        .collect();
    Err(NoDevice(format!(
        "no Vulkan device matches `{}`. The devices are:{list}",
        wanted.unwrap_or_default()
    )))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(wanted: Option<&str>) -> Option<usize> {
        let rows = [
            (
                "llvmpipe (LLVM 15.0.6, 256 bits)",
                "llvmpipe",
                DeviceKind::Cpu,
            ),
            (
                "Intel(R) UHD Graphics 770",
                "Intel open-source Mesa driver",
                DeviceKind::Integrated,
            ),
            ("NVIDIA GeForce RTX 4090", "NVIDIA", DeviceKind::Discrete),
        ];
        let device =
            |(index, (name, driver, kind)): (usize, (&str, &str, DeviceKind))| DeviceInfo {
                index,
                name: name.into(),
                driver: driver.into(),
                kind,
                ..DeviceInfo::default()
            };
        let devices: Vec<_> = rows.into_iter().enumerate().map(device).collect();
        choose(&devices, wanted).ok().map(|device| device.index)
    }

    #[test]
    fn a_device_is_chosen_by_kind_index_or_name() {
        assert_eq!(chosen(None), Some(2));
        assert_eq!(chosen(Some("0")), Some(0));
        assert_eq!(chosen(Some("4090")), Some(2));
        assert_eq!(chosen(Some("INTEL")), Some(1));
        assert_eq!(chosen(Some("lavapipe")), Some(0));
        assert_eq!(chosen(Some("5")), None);
        assert_eq!(chosen(Some("radeon")), None);
    }
}
