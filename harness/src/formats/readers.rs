//! The table of the formats that hold cases. A new format is one more row.

use super::{amber, lit, reduced, replay, suite};
use crate::model::case::Case;
use crate::support::yaml::{self, Error};
use std::path::Path;

/// A file that may hold cases.
pub(crate) struct CaseFile<'a> {
    pub path: &'a Path,
    /// The path from the folder that is being run, which names the case of a file that is one case.
    pub name: &'a str,
    pub text: &'a str,
    pub lit: &'a lit::Options,
}

pub(crate) type Cases = Vec<Box<dyn Case>>;

struct Reader {
    /// A folder is searched for the files with these extensions.
    extensions: &'static [&'static str],
    /// Whether a text is of this format, whatever the file's name.
    recognises: fn(&str) -> bool,
    read: fn(&CaseFile) -> Result<Cases, Error>,
}

/// The first row that knows a file, by its text or by its extension, reads it. So the formats that
/// may also be named `.yaml` come before the one that owns the extension.
const READERS: [Reader; 5] = [
    Reader {
        extensions: amber::EXTENSIONS,
        recognises: amber::is_amber_script,
        read: amber::read,
    },
    Reader {
        extensions: &[],
        recognises: replay::is_replay,
        read: replay::read,
    },
    Reader {
        extensions: &[],
        recognises: reduced::is_reduced,
        read: reduced::read,
    },
    Reader {
        extensions: &["test"],
        recognises: lit::is_test,
        read: lit::read,
    },
    Reader {
        extensions: suite::EXTENSIONS,
        recognises: |_| false,
        read: suite::read,
    },
];

/// Whether the search of a folder takes this file.
pub(super) fn may_hold_cases(path: &Path) -> bool {
    if has_extension(path, &["hlsl"]) {
        return yaml::read_text(path).is_ok_and(|text| lit::is_offload_test(&text));
    }
    READERS
        .iter()
        .any(|reader| has_extension(path, reader.extensions))
}

pub(super) fn read(path: &Path, name: &str, lit: &lit::Options) -> Result<Cases, Error> {
    let text = &yaml::read_text(path)?;
    for reader in &READERS {
        if (reader.recognises)(text) || has_extension(path, reader.extensions) {
            return (reader.read)(&CaseFile {
                path,
                name,
                text,
                lit,
            });
        }
    }
    let message = "a case is a .yaml, .amber or .vkscript file, or one of LLVM's offload tests";
    Err(Error::new(path, None, message))
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|known| own.eq_ignore_ascii_case(known))
}
