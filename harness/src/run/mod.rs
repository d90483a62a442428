//! Attempts cases on job threads, and records what comes of them.

pub(crate) mod artefacts;
mod bench;
pub(crate) mod options;
mod session;

pub(crate) use bench::{Attempt, Bench, execution_outcome};
pub(crate) use session::{Recorder, Session};

/// Where failures' artefacts go when no folder is named.
pub(crate) const DEFAULT_FOLDER: &str = "shaderproof-out";
