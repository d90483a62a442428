//! The search of one folder for the files that may hold cases.

use crate::formats::{readers, replay};
use crate::model::file_names;
use crate::support::yaml::Error;
use std::path::{Path, PathBuf};

/// Each file, or an error where there may be cases that cannot be reached.
pub(super) fn candidates(root: &Path) -> Vec<Result<PathBuf, Error>> {
    if !root.is_dir() {
        return vec![Ok(root.to_owned())];
    }
    let walk = walkdir::WalkDir::new(root).follow_links(true);
    let entries = walk.sort_by_file_name().into_iter();
    let mut all = Vec::new();
    for entry in entries.filter_entry(|it| it.depth() == 0 || !is_left_out(it.path())) {
        match entry {
            Ok(entry) if entry.file_type().is_file() && readers::may_hold_cases(entry.path()) => {
                all.push(Ok(entry.into_path()));
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(root);
                let may_be_folder = path.is_dir() || path.extension().is_none();
                // A link to a folder above it has no cause, and leads to no case but those found.
                if let Some(cause) = error.io_error()
                    && (path == root || !is_left_out(path))
                    && (may_be_folder || readers::may_hold_cases(path))
                {
                    all.push(Err(Error::new(path, None, cause)));
                }
            }
        }
    }
    all
}

fn is_left_out(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let lies_beside = |file| path.with_file_name(file).exists();
    // An exported folder runs its modules, and not its other copies of the case.
    let is_copy =
        [replay::ORIGINAL, replay::AMBER].contains(&&*name) && lies_beside(replay::REPLAY);
    // A failure's artefacts have copies of its sources, each with a number before its name.
    let is_artefact = name.starts_with(|first: char| first.is_ascii_digit())
        && path
            .ancestors()
            .nth(2)
            .is_some_and(|it| it.ends_with(file_names::ARTEFACTS))
        && crate::support::output::is_ours(path);
    is_copy
        || is_artefact
        || name.starts_with('.')
        || name == file_names::EXPECTATIONS
        || path.join("CACHEDIR.TAG").exists()
}
