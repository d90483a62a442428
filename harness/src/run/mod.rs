//! Attempts cases on job threads, and records what comes of them.

pub(crate) mod artefacts;
mod attempt;
mod device;
pub(crate) mod options;
mod recorder;
mod rerun;
mod retry;
mod session;

pub(crate) use attempt::Attempt;
pub(crate) use device::{Device, validate};
pub(crate) use recorder::EventRecorder;
pub(crate) use rerun::Rerun;
pub(crate) use session::Session;

/// Where failures' artefacts go when no folder is named.
pub(crate) const DEFAULT_FOLDER: &str = "shaderproof-out";
