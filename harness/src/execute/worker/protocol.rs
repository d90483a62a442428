//! What a supervisor and a worker say to each other, over a socket that is the worker's standard
//! input. Drivers print to standard output and error, so neither of those can carry it.

use crate::model::device::{DeviceInfo, Setup, Validation};
use crate::model::plan::Execution;
pub(super) use crate::support::messages::{frame, receive, send};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;

/// The supervisor's first message. After `Open`, each message is an id, an admitted plan, and
/// what its modules need.
#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    List,
    Setup {
        device: Option<String>,
        /// The variables that the supervisor has set, which count whatever their names.
        given: Vec<OsString>,
        finds_build: bool,
    },
    Open {
        device: Option<String>,
        validation: Validation,
    },
}

/// The worker's first message. After `Opened`, each message is an id and a [`PlanReply`].
#[derive(Serialize, Deserialize)]
pub(super) enum Greeting {
    Devices(Vec<DeviceInfo>),
    Setup(Setup),
    Opened {
        device: Box<DeviceInfo>,
        validation: bool,
    },
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct PlanReply {
    pub execution: Execution,
    /// Another plan in this worker may be the cause, and the worker must be replaced.
    pub tainted: bool,
}
