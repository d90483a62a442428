//! What came of running a plan.

use super::Readback;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Execution {
    Finished(Readback),
    /// The device lacks this feature, extension, format or limit.
    Unsupported(String),
    /// The reference device found undefined behaviour. The text is its finding.
    Undefined(String),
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
