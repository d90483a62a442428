//! The suites to use when none are named: those around the current folder, or else the copy inside
//! the program.

use crate::support::files;
use crate::support::text::complain;
use anyhow::Context;
use include_dir::{Dir, File};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

const SUITES: &str = "suites";

static BUNDLE: OnceLock<&'static Dir> = OnceLock::new();
static UNPACKED: OnceLock<PathBuf> = OnceLock::new();

/// Names the copy inside the program, which holds `suites`, `golden` and `expectations.yaml`.
pub(crate) fn set_bundle(bundle: &'static Dir) {
    BUNDLE.get_or_init(|| bundle);
}

pub(crate) fn own_suites() -> anyhow::Result<PathBuf> {
    if let Some(suites) = UNPACKED.get().cloned().or_else(suites_nearby) {
        return Ok(suites);
    }
    let suites = bundled_suites()?;
    complain!("note: there is no `suites` folder here, so the bundled suite is used");
    Ok(suites)
}

pub(crate) fn bundled_suites() -> anyhow::Result<PathBuf> {
    if let Some(suites) = UNPACKED.get() {
        return Ok(suites.clone());
    }
    let bundle = BUNDLE
        .get()
        .context("there is no `suites` folder here: name the files or folders to run")?;
    let root = unpack(bundle)
        .context("cannot unpack the bundled suite: set XDG_CACHE_HOME to a writable folder")?;
    Ok(UNPACKED.get_or_init(|| root.join(SUITES)).clone())
}

/// Whether this path lies in the bundled suite.
pub(crate) fn is_bundled(path: &Path) -> bool {
    UNPACKED
        .get()
        .is_some_and(|suites| path.starts_with(suites))
}

pub(crate) fn suites_nearby() -> Option<PathBuf> {
    if Path::new(SUITES).is_dir() {
        return Some(SUITES.into());
    }
    // Further up, the name alone could be a coincidence.
    let is_project =
        |folder: &&Path| folder.join(SUITES).is_dir() && folder.join("golden").is_dir();
    let current = std::env::current_dir().ok()?;
    let project = current.ancestors().find(is_project)?;
    Some(project.join(SUITES))
}

/// Unpacks the bundle into the user's cache, where other compilers find the files
/// later. Each file is checked every time and replaced whole, so neither a damaged copy nor a
/// second process can change a verdict.
fn unpack(bundle: &'static Dir) -> anyhow::Result<PathBuf> {
    let all = files_in(bundle);
    let hash = files::hash(
        all.iter()
            .flat_map(|file| [file.path().as_os_str().as_encoded_bytes(), file.contents()]),
    );
    let cache = dirs::cache_dir().context("there is no home folder")?;
    let root = cache.join("shaderproof").join(hash);
    for file in all {
        let path = root.join(file.path());
        if !std::fs::read(&path).is_ok_and(|found| found == file.contents()) {
            files::write(&path, file.contents())?;
        }
    }
    Ok(root)
}

fn files_in(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder
        .files()
        .chain(folder.dirs().flat_map(files_in))
        .collect()
}
