//! Small helpers for files and paths that several commands share.

use anyhow::Context;
use sha2::{Digest, Sha256};
use std::fs::File;
use std::io::{Read, Write};
use std::path::{Component, Path, PathBuf};

/// The most links that are followed from one path, as in Linux.
const MAX_LINKS: usize = 40;

/// Replaces `path` whole or not at all, creating its folder. A link stays, and the file that it
/// leads to is replaced. For a command's results, use [`super::output::write`].
pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let _ends_later = super::unix::delay_termination();
    let replace = || -> std::io::Result<()> {
        let target = end_of_links(path);
        let folder = target.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder)?;
        // A file that tempfile opened itself would be readable only by its owner.
        let mut partial = tempfile::Builder::new()
            .suffix(".partial")
            .make_in(folder, |name| File::create_new(name))?;
        if let Ok(old) = target.metadata() {
            if !old.is_file() {
                return Err(std::io::Error::other("it is not an ordinary file"));
            }
            // Some file systems have no permissions to keep.
            let _ = partial.as_file().set_permissions(old.permissions());
        }
        partial.as_file_mut().write_all(contents.as_ref())?;
        partial.persist(target)?;
        Ok(())
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Where `path` leads, whether or not a file is there.
fn end_of_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.with_file_name(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), next);
    chain.take(MAX_LINKS).last().unwrap_or_default()
}

/// The contents of a file of at most `limit` bytes, which is a whole number of MiB. A device such
/// as `/dev/zero` has no end, so no file that a user names is read without a limit.
pub(crate) fn read(path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        let message = format!("the file is larger than the limit of {} MiB", limit >> 20);
        return Err(std::io::Error::other(message));
    }
    Ok(bytes)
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
    digits(hasher)
}

/// The [`hash`] of the contents of an ordinary file, which is never held in memory.
pub(crate) fn hash_of(path: &Path) -> Option<String> {
    let length = path.metadata().ok().filter(|it| it.is_file())?.len();
    let mut hasher = Sha256::new_with_prefix(length.to_le_bytes());
    std::io::copy(&mut File::open(path).ok()?.take(length), &mut hasher).ok()?;
    Some(digits(hasher))
}

fn digits(hasher: Sha256) -> String {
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
