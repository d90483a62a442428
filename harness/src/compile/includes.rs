//! Where `#include` finds a file. Compilers in this process, the hash of a case and the reducer
//! all ask here, so they agree on which files a source is made of.

use super::flag_values;
use crate::model::source::Source;
use crate::support::{files, yaml};
use regex::Regex;
use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

/// The most files that are put in place in one source.
const MAX_INLINED_FILES: usize = 200;

/// The files that one source can include. By default they are those on disk.
#[derive(Default)]
pub(crate) struct Includes<'a> {
    virtual_files: &'a [(PathBuf, String)],
    /// The folders of `-I`, in order.
    folders: Vec<&'a str>,
}

pub(crate) struct Included {
    pub path: PathBuf,
    pub text: String,
}

impl<'a> Includes<'a> {
    /// `flags` are all that the compiler gets, the source's own among them.
    pub fn of(source: &'a Source, flags: &'a [String]) -> Includes<'a> {
        Includes {
            virtual_files: &source.virtual_files,
            folders: flag_values(flags, "-I"),
        }
    }

    /// The file that `#include "name"` means in the file `from`.
    pub fn find(&self, from: &Path, name: &str) -> io::Result<Option<Included>> {
        let beside = from.parent().into_iter();
        for folder in beside.chain(self.folders.iter().map(Path::new)) {
            let path = folder.join(name);
            if let Some(text) = self.read_file(&path)? {
                return Ok(Some(Included { path, text }));
            }
        }
        Ok(None)
    }

    /// The files among `roots` that exist, and those that they may include by a quoted name,
    /// whatever the conditionals choose.
    pub fn files_reached(&self, roots: impl Iterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(path) = pending.pop() {
            if !path.is_file() || !reached.insert(path.clone()) {
                continue;
            }
            for line in yaml::read_text(&path).unwrap_or_default().lines() {
                if let Some(included) = self.included_by(&path, line) {
                    pending.push(files::tidy(&included.path));
                }
            }
        }
        reached
    }

    /// `text` with each quoted `#include` that can be read in its place, once.
    pub fn inline(&self, path: &Path, text: &str) -> String {
        let mut whole = String::new();
        self.append_inlined(path, text, &mut Vec::new(), &mut whole);
        whole
    }

    fn append_inlined(&self, path: &Path, text: &str, seen: &mut Vec<PathBuf>, whole: &mut String) {
        for line in text.lines() {
            let is_directive = line.trim_start().starts_with('#');
            match self.included_by(path, line) {
                Some(included) if is_directive => {
                    if !seen.contains(&included.path) && seen.len() < MAX_INLINED_FILES {
                        seen.push(included.path.clone());
                        let text = included.text.replace("#pragma once", "");
                        self.append_inlined(&included.path, &text, seen, whole);
                    }
                }
                _ => whole.extend([line, "\n"]),
            }
        }
    }

    /// The file that a quoted `#include` on this line of the file `from` names.
    fn included_by(&self, from: &Path, line: &str) -> Option<Included> {
        static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"#\s*include\s*"([^"]+)""#).expect("the pattern is valid")
        });
        self.find(from, &DIRECTIVE.captures(line)?[1]).ok()?
    }

    fn read_file(&self, path: &Path) -> io::Result<Option<String>> {
        let plain = without_dots(path);
        for (virtual_path, text) in self.virtual_files {
            if without_dots(virtual_path) == plain {
                return Ok(Some(text.clone()));
            }
        }
        // A section's folder is not on disk, so `..` cannot be followed through it.
        let Some(on_disk) = [path, &plain].into_iter().find(|path| path.is_file()) else {
            return Ok(None);
        };
        match yaml::read_text(on_disk) {
            Ok(text) => Ok(Some(text)),
            Err(error) => Err(io::Error::other(error.message)),
        }
    }
}

/// hlslc searches the folders itself, and asks for each candidate.
impl hlslc::Includes for Includes<'_> {
    fn read(&self, path: &str) -> io::Result<Option<String>> {
        self.read_file(Path::new(path))
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}
