//! spirv-val, which keeps invalid modules from the driver.

use crate::model::device::DeviceInfo;
use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::plan::Module;
use crate::spirv::Index;
use crate::support::{process, scratch};
use rspirv::spirv::Capability;
use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Validator {
    program: PathBuf,
    flags: Vec<String>,
    /// Hashes of the modules that passed: many cases share a vertex shader.
    valid: Mutex<HashSet<String>>,
}

impl Validator {
    /// The spirv-val on `PATH`, set to allow what `device` allows.
    pub fn find(device: &DeviceInfo) -> Option<Validator> {
        let mut flags = vec![
            "--target-env".to_owned(),
            format!("vulkan1.{}", device.api_version[1].min(3)),
        ];
        for (feature, flag) in [
            ("scalarBlockLayout", "--scalar-block-layout"),
            (
                "uniformBufferStandardLayout",
                "--uniform-buffer-standard-layout",
            ),
            (
                "workgroupMemoryExplicitLayoutScalarBlockLayout",
                "--workgroup-scalar-block-layout",
            ),
        ] {
            if device.features.contains(feature) {
                flags.push(flag.to_owned());
            }
        }
        Some(Validator {
            program: process::find("spirv-val")?,
            flags,
            valid: Mutex::default(),
        })
    }

    pub fn validate(&self, module: &Module) -> Result<(), Outcome> {
        let hash = module.hash();
        if self
            .valid
            .lock()
            .expect("no panic holds it")
            .contains(&hash)
        {
            return Ok(());
        }
        let cannot_run =
            |error| Outcome::new(Kind::HarnessError, format!("cannot run spirv-val: {error}"));
        let folder = scratch::folder().map_err(cannot_run)?;
        let file = folder.path().join("module.spv");
        std::fs::write(&file, module.bytes()).map_err(cannot_run)?;
        let mut command = Command::new(&self.program);
        let finished =
            process::run(command.args(&self.flags).arg(file), TIMEOUT).map_err(cannot_run)?;
        let said = format!("spirv-val: {}", finished.output);
        match finished.status.and_then(|status| status.code()) {
            Some(0) => _ = self.valid.lock().expect("no panic holds it").insert(hash),
            Some(1) if self.is_too_old(module, &said) => {
                return Err(Outcome::skip(
                    SkipCause::Tool,
                    format!("a newer spirv-val is needed; {said}"),
                ));
            }
            Some(1) => return Err(Outcome::new(Kind::InvalidModule, said)),
            _ => {
                return Err(Outcome::new(
                    Kind::HarnessError,
                    format!("spirv-val gave no verdict\n{said}"),
                ));
            }
        }
        Ok(())
    }

    /// A distribution's validator does not know every capability, and 2023's refuses a mesh
    /// shader's per-primitive array of a builtin. Neither is the compiler's fault.
    fn is_too_old(&self, module: &Module, said: &str) -> bool {
        let Ok(index) = Index::of(&module.words) else {
            return false;
        };
        let is_mesh = index.has_capability(Capability::MeshShadingEXT);
        let year = || {
            let version = process::run(Command::new(&self.program).arg("--version"), TIMEOUT)
                .ok()?
                .output;
            version
                .strip_prefix("SPIRV-Tools v")?
                .get(..4)?
                .parse::<u32>()
                .ok()
        };
        said.contains("Invalid capability operand")
            || is_mesh && said.contains("needs to be a") && year().is_some_and(|year| year < 2025)
    }
}
