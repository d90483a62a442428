//! The files that commands leave in a folder of the user's choice. A command replaces or removes
//! only what shaderproof wrote, and what nobody has changed since.
//!
//! Each folder has a hidden ledger, with a line for each version of a file that was written there:
//!
//! ```text
//! 9f2c41d07be35a18 report.html
//! ```
//!
//! A file is ours while its hash is on such a line. The line is added before the file is written,
//! so a kill between the two leaves no file that is taken for the user's.

mod unlisted;

use super::files;
use anyhow::{Context, ensure};
use std::io::Write;
use std::path::{Path, PathBuf};

const LEDGER: &str = ".shaderproof.files";

/// As [`files::write`], but refuses to replace a file that is not ours.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let hash = files::hash([contents.as_ref()]);
    if files::hash_of(path).as_ref() != Some(&hash) {
        check(path)?;
    }
    let record = || {
        std::fs::create_dir_all(path.with_file_name(""))?;
        let mut options = std::fs::File::options();
        let mut ledger = options.append(true).create(true).open(ledger_of(path))?;
        ledger.write_all(format!("{hash} {}\n", listed_name(path)).as_bytes())
    };
    record().with_context(|| format!("cannot write {}", path.display()))?;
    files::write(path, contents)
}

/// Fails if [`write`] would refuse `path`, so that a command can say so before its work.
pub(crate) fn check(path: &Path) -> anyhow::Result<()> {
    ensure!(
        !path.exists() || is_ours(path),
        "shaderproof did not write {}, or it was changed since: move it, or name another folder",
        path.display()
    );
    Ok(())
}

/// Removes our files at or below `path`, and the folders that this leaves empty.
pub(crate) fn remove(path: &Path) {
    let entries = walkdir::WalkDir::new(path).contents_first(true);
    let all: Vec<_> = entries.into_iter().flatten().collect();
    // Whether one file is ours may depend on another, so all are decided before any goes.
    let ours: Vec<_> = all.iter().filter(|it| is_ours(it.path())).collect();
    for file in ours {
        // A link is the user's, and only what was written through it is ours.
        let _ = file.path().canonicalize().and_then(std::fs::remove_file);
    }
    for folder in all.iter().filter(|it| it.file_type().is_dir()) {
        let mut left = std::fs::read_dir(folder.path()).into_iter().flatten();
        if left.all(|file| file.is_ok_and(|file| file.file_name() == LEDGER)) {
            let _ = std::fs::remove_file(folder.path().join(LEDGER));
            let _ = std::fs::remove_dir(folder.path());
        }
    }
}

/// Writes each of our files at or below `from` to its place below `to`.
pub(crate) fn copy_folder(from: &Path, to: &Path) -> anyhow::Result<()> {
    for entry in walkdir::WalkDir::new(from) {
        let path = entry?.into_path();
        if is_ours(&path) {
            write(&to.join(path.strip_prefix(from)?), std::fs::read(&path)?)?;
        }
    }
    Ok(())
}

/// The files directly in `folder` that are ours, in the order of their names.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| is_ours(path));
    paths.sort();
    paths
}

/// Whether shaderproof wrote the file, as it is now.
pub(crate) fn is_ours(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let (ledger, name) = (std::fs::read_to_string(ledger_of(path)), listed_name(path));
    let lines = ledger.iter().flat_map(|text| text.lines());
    let hashes: Vec<_> = lines
        .filter_map(|line| line.strip_suffix(&name)?.strip_suffix(' '))
        .filter(|hash| !hash.contains(' '))
        .collect();
    if hashes.is_empty() {
        return unlisted::is_report(path) || ledger.is_err() && unlisted::is_artefact(path);
    }
    files::hash_of(path).is_some_and(|hash| hashes.contains(&hash.as_str()))
}

fn ledger_of(path: &Path) -> PathBuf {
    path.with_file_name(LEDGER)
}

fn listed_name(path: &Path) -> String {
    super::text::one_line(&path.file_name().unwrap_or_default().to_string_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_was_written_and_not_changed_is_replaced_or_removed() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join("out").join(name);
        for name in ["ours", "edited", "inner/ours"] {
            write(&path(name), "first").unwrap();
            write(&path(name), "second").unwrap();
        }
        for name in ["edited", "theirs", "junit.xml"] {
            std::fs::write(path(name), "the user's").unwrap();
            assert!(write(&path(name), "third").is_err(), "{name}");
        }
        assert_eq!(files_in(&path("")), [path("ours")]);
        remove(&path(""));
        let left = ["ours", "inner", "edited", "theirs", "junit.xml"].map(|it| path(it).exists());
        assert_eq!(left, [false, false, true, true, true]);
    }
}
