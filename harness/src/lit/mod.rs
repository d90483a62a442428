//! The reader of LLVM's offload tests.

use crate::case::Case;
use crate::yaml::Error;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "lit")]
#[command(next_help_heading = "LLVM's offload tests")]
pub(crate) struct Options {
    /// A checkout of llvm/offload-golden-images
    #[arg(long = "lit-images", value_name = "DIR", value_parser = crate::cli::options::existing_path)]
    pub images: Option<PathBuf>,
    /// Add a feature for REQUIRES, UNSUPPORTED, XFAIL and %if, or remove one with no-
    #[arg(long = "lit-feature", value_name = "[no-]NAME")]
    pub features: Vec<String>,
}

/// Some of LLVM's tests end in `.yaml`, like our own cases.
pub(crate) fn has_run_line(text: &str) -> bool {
    text.lines().any(|line| line.trim_start_matches(['#', '/', ';', ' ', '\t']).starts_with("RUN:"))
}

pub(crate) fn read(path: &Path, _name: &str, _text: &str, _options: &Options) -> Result<Box<dyn Case>, Error> {
    Err(Error::new(path, None, "reading LLVM's offload tests is not implemented"))
}
