//! The YAML case reader.

use crate::case::Case;
use crate::yaml;
use std::path::{Path, PathBuf};

/// The cases that the `.yaml` file at `path` expands to.
pub fn read(path: &Path) -> Result<Vec<Box<dyn Case>>, yaml::Error> {
    Err(yaml::Error::new(path, None, "reading YAML cases is not implemented"))
}

/// The goldens that mirror `folder` and that none of `cases` uses.
pub fn orphaned_goldens(_folder: &Path, _cases: &[Box<dyn Case>]) -> Vec<PathBuf> {
    Vec::new()
}
