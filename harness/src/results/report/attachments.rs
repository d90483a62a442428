//! A failure's artefacts, as `report.html` shows them.

use crate::model::file_names::{ACTUAL, DIFFERENCES};
use crate::model::plan::Module;
use crate::results::events::{CaseResult, Run};
use crate::support::output;
use crate::support::text::{one_line, plain};
use base64::Engine;
use serde::Serialize;
use std::path::Path;

/// The room in a page for sources, disassemblies and pictures.
const MAX_EMBEDDED_BYTES: u64 = 8 << 20;
/// No one file takes more of that room than this.
const MAX_FILE_BYTES: u64 = 1 << 20;
/// The pictures of one mismatch, in the order in which they are shown.
const ROLES: [&str; 5] = [
    "expected",
    "actual",
    "difference",
    "expected-alpha",
    "actual-alpha",
];

/// The bytes that a page still has room for.
pub(super) struct Budget(u64);

impl Budget {
    pub fn new() -> Budget {
        Budget(MAX_EMBEDDED_BYTES)
    }

    fn read(&mut self, path: &Path) -> Option<Vec<u8>> {
        // A disassembly is some three times its module's size.
        let factor = if path.extension()? == "spv" { 3 } else { 1 };
        let cost = factor * path.metadata().ok()?.len();
        self.0 = self
            .0
            .checked_sub(cost)
            .filter(|_| cost <= MAX_FILE_BYTES)?;
        std::fs::read(path).ok()
    }
}

/// Each has a label, and then its contents.
#[derive(Default, Serialize)]
pub(super) struct Attachments {
    /// PNGs in base 64.
    pictures: Vec<(String, String)>,
    listings: Vec<(String, String)>,
    /// The files that are not in the page, by their paths from the run's folder.
    links: Vec<(String, String)>,
}

impl Attachments {
    pub fn read(run: &Run, result: &CaseResult, budget: &mut Budget) -> Attachments {
        let paths = output::files_in(&run.artefacts(&result.name));
        let mut files: Vec<_> = paths
            .iter()
            .map(|path| (Artefact::at(path), path))
            .collect();
        files.sort();
        let mut all = Attachments::default();
        for (artefact, path) in files {
            let label = artefact.label(&result.stages);
            let is_embedded = !matches!(artefact, Artefact::Readback(_));
            let Some(bytes) = is_embedded.then(|| budget.read(path)).flatten() else {
                let inside = path.strip_prefix(&run.folder).unwrap_or(path);
                all.links.push((label, inside.display().to_string()));
                continue;
            };
            let text = match artefact {
                Artefact::Picture { .. } => {
                    let encoded = base64::engine::general_purpose::STANDARD.encode(bytes);
                    all.pictures.push((label, encoded));
                    continue;
                }
                Artefact::Shader {
                    is_module: true, ..
                } => Module::from_bytes(&bytes).map_or_else(|why| why, |it| it.disassembly()),
                _ => String::from_utf8_lossy(&bytes).into_owned(),
            };
            all.listings.push((label, plain(&text)));
        }
        all
    }
}

/// What a file is, by the name that [`crate::run::artefacts`] gave it, in the order of the page.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Artefact {
    Picture {
        mismatch: usize,
        role: usize,
        subject: String,
    },
    Differences,
    Other(String),
    Shader {
        index: usize,
        is_module: bool,
        name: String,
    },
    Readback(String),
}

impl Artefact {
    fn at(path: &Path) -> Artefact {
        let file = one_line(&path.file_name().unwrap_or_default().to_string_lossy());
        let numbered = file
            .split_once('-')
            .and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
        let Some((index, rest)) = numbered else {
            return match file.as_str() {
                DIFFERENCES => Artefact::Differences,
                name if name.starts_with("actual.") => Artefact::Readback(file),
                _ => Artefact::Other(file),
            };
        };
        if let Some((subject, role)) = rest.strip_suffix(".png").and_then(|it| it.rsplit_once('.'))
            && let Some(role) = ROLES.iter().position(|it| *it == role)
        {
            return Artefact::Picture {
                mismatch: index,
                role,
                subject: subject.to_owned(),
            };
        }
        let module = rest.strip_suffix(".spv");
        Artefact::Shader {
            index,
            is_module: module.is_some(),
            name: module.unwrap_or(rest).to_owned(),
        }
    }

    /// `stages` has those of each shader.
    fn label(&self, stages: &[String]) -> String {
        match self {
            Artefact::Picture { role, subject, .. } => {
                format!("{subject}: {}", ROLES[*role].replace('-', " "))
            }
            Artefact::Differences => "All values that differ".into(),
            Artefact::Shader {
                index,
                is_module,
                name,
            } => {
                let form = if *is_module { "Disassembly" } else { "Source" };
                match stages.get(*index).filter(|it| !it.is_empty()) {
                    Some(stages) => format!("{form} of {name} ({})", one_line(stages)),
                    None => format!("{form} of {name}"),
                }
            }
            Artefact::Readback(name) if name == ACTUAL => "The whole readback".into(),
            Artefact::Other(name) | Artefact::Readback(name) => name.clone(),
        }
    }
}
