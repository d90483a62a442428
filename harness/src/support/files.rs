//! Small helpers for files and paths that several commands share.

use anyhow::Context;
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

/// Replaces `path` whole or not at all, creating its folder.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let replace = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        // A file that tempfile opened itself would be readable only by its owner.
        let mut partial = tempfile::Builder::new()
            .suffix(".partial")
            .make_in(folder, |name| File::create_new(name))?;
        partial.as_file_mut().write_all(contents.as_ref())?;
        partial.persist(path)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Parses a path on the command line, which must exist.
pub(crate) fn existing_path(text: &str) -> std::io::Result<PathBuf> {
    std::fs::metadata(text).and_then(|_| std::path::absolute(text))
}

/// The deepest folder that holds all of `paths`, or is one of them.
pub(crate) fn common_folder(paths: &[PathBuf]) -> PathBuf {
    let holds_all =
        |folder: &&Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
    paths
        .first()
        .and_then(|first| first.ancestors().find(holds_all))
        .unwrap_or(Path::new("/"))
        .to_owned()
}

/// `path` without `.`, and without `..` after a folder that is not a link.
pub(crate) fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() && !tidy.is_symlink() => {
                tidy.pop();
            }
            other => tidy.push(other),
        }
    }
    tidy
}

/// The way from `folder` to `file`. Both are absolute, and without links.
pub(crate) fn relative(folder: &Path, file: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    for ancestor in folder.ancestors() {
        if let Ok(below) = file.strip_prefix(ancestor) {
            return way.join(below);
        }
        way.push("..");
    }
    file.to_owned()
}

/// 16 hexadecimal digits that tell one sequence of byte strings from another.
pub(crate) fn hash<B: AsRef<[u8]>>(parts: impl IntoIterator<Item = B>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    format!("{:x}", hasher.finalize())[..16].to_owned()
}

/// One harmless path component for any name. Different names get different ones.
pub(crate) fn safe_name(name: &str) -> String {
    let readable: String = name
        .chars()
        .take(100)
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
        .collect();
    format!("{}-{}", readable.trim_matches('-'), &hash([name])[..8])
        .trim_start_matches('-')
        .to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_file_is_like_any_other_and_stands_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (ours, usual) = (folder.path().join("new/ours"), folder.path().join("usual"));
        std::fs::write(&usual, "").unwrap();
        write(&ours, "first").unwrap();
        write(&ours, "second").unwrap();
        assert_eq!(std::fs::read_to_string(&ours).unwrap(), "second");
        let permissions = |path: &Path| path.metadata().unwrap().permissions();
        assert_eq!(permissions(&ours), permissions(&usual));
        assert_eq!(folder.path().join("new").read_dir().unwrap().count(), 1);
    }

    #[test]
    fn no_name_leaves_its_folder() {
        for name in ["../../etc", "/", "..", "a/b", ""] {
            assert!(
                safe_name(name)
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || c == '-'),
                "{name}"
            );
        }
        assert_ne!(safe_name("a/b"), safe_name("a.b"));
    }
}
