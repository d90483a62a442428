//! Small helpers for files and paths that several commands share.

use anyhow::Context;
use sha2::{Digest, Sha256};
use std::path::Component;
use std::path::{Path, PathBuf};

/// Replaces `path` whole or not at all, creating its folder.
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let mut partial = path.as_os_str().to_owned();
    partial.push(format!(".{}.partial", std::process::id()));
    let written = std::fs::create_dir_all(path.parent().unwrap_or(Path::new("")))
        .and_then(|()| std::fs::write(&partial, contents))
        .and_then(|()| std::fs::rename(&partial, path));
    if written.is_err() {
        let _ = std::fs::remove_file(&partial);
    }
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// For a path on the command line.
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
