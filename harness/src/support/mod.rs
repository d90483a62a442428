//! Plumbing that knows nothing of shaders: files, text, YAML, threads and processes.

pub(crate) mod files;
pub(crate) mod jobs;
pub(crate) mod messages;
pub(crate) mod output;
pub(crate) mod process;
pub(crate) mod scratch;
pub(crate) mod stored;
pub(crate) mod text;
pub(crate) mod unix;
pub mod yaml;
