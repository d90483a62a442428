//! Executes plans through ash.

use crate::device::{DeviceInfo, Execution};
use crate::plan::Plan;
use crate::worker::Validation;

pub(crate) struct Instance;
pub(crate) struct Engine;

impl Instance {
    pub fn new(_: Validation) -> Result<Instance, String> {
        Err("the Vulkan engine is not implemented".into())
    }

    pub fn validates(&self) -> bool {
        false
    }

    pub fn devices(&self) -> Result<Vec<DeviceInfo>, String> {
        Ok(Vec::new())
    }
}

impl Engine {
    pub fn new(_: Instance, _: usize) -> Result<Engine, String> {
        Ok(Engine)
    }

    pub fn execute(&self, _: &Plan) -> Execution {
        Execution::Error("the Vulkan engine is not implemented".into())
    }
}

pub(crate) fn take_stray_errors() -> Vec<String> {
    Vec::new()
}

pub(crate) fn exit_now(code: i32) -> ! {
    std::process::exit(code)
}
