//! `replay.yaml`: a case that runs exact modules, with no compiler, and is judged by a copy of the case they came from.

use crate::formats::lit;
use crate::model::case::{Case, Language, Mismatch, NotRun, Source};
use crate::model::device::DeviceInfo;
use crate::model::plan::{Module, Plan, Readback};
use crate::support::files;
use crate::support::yaml::{self, Error};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub(crate) const REPLAY: &str = "replay.yaml";
pub(crate) const ORIGINAL: &str = "original";
const VERSION: u32 = 1;

/// Its paths start from its own folder.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    replay_version: u32,
    name: String,
    modules: Vec<PathBuf>,
    case: PathBuf,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lit_features: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lit_images: Option<PathBuf>,
}

/// Copies the case's files, placed as they are to one another.
pub(crate) fn write(
    folder: &Path,
    case: &dyn Case,
    modules: Vec<PathBuf>,
    lit: &lit::Options,
) -> anyhow::Result<()> {
    let paths: Vec<_> = case
        .files()
        .iter()
        .flat_map(|path| path.canonicalize())
        .collect();
    let images = lit
        .images
        .as_ref()
        .map(|images| images.canonicalize())
        .transpose()?;
    let own = case.path().canonicalize()?;
    // A case's name and its golden's place follow from the `suites` folder above it.
    let above_suites = own
        .ancestors()
        .find(|ancestor| ancestor.ends_with("suites"))
        .and_then(Path::parent)
        .map(Path::to_owned);
    let base = files::common_folder(
        &paths
            .iter()
            .chain(&images)
            .chain(&above_suites)
            .cloned()
            .collect::<Vec<_>>(),
    );
    let copy_of = |path: &Path| {
        path.strip_prefix(&base)
            .map(|inside| Path::new(ORIGINAL).join(inside))
    };
    for path in &paths {
        files::write(&folder.join(copy_of(path)?), std::fs::read(path)?)?;
    }
    let file = File {
        replay_version: VERSION,
        name: case.name().to_owned(),
        modules,
        case: copy_of(&own)?,
        lit_features: lit.features.clone(),
        lit_images: images.as_deref().map(copy_of).transpose()?,
    };
    files::write(&folder.join(REPLAY), yaml::to_text(&file)?)
}

/// `None` where `text` is another kind of file.
pub(super) fn read(path: &Path, text: &str) -> Option<Result<Box<dyn Case>, Error>> {
    text.lines()
        .any(|line| line.starts_with("replay_version:"))
        .then(|| {
            let file =
                yaml::parse_versioned(path, text, ("replay_version", VERSION), |it: &File| {
                    it.replay_version
                })?;
            let refuse = |message: String| Error::new(path, None, message);
            // So that a replay of a replay ends.
            if !file.case.starts_with(ORIGINAL) || file.case.iter().any(|part| part == "..") {
                return Err(refuse(format!("`case` must lie in `{ORIGINAL}`")));
            }
            let folder = path.parent().unwrap_or(Path::new(""));
            let lit = lit::Options {
                images: file.lit_images.map(|images| folder.join(images)),
                features: file.lit_features,
            };
            let found = super::discover(&[folder.join(&file.case)], &lit, None)
                .map_err(|error| refuse(format!("{error:#}")))?;
            if let Some(error) = found.unreadable.into_values().next() {
                return Err(error);
            }
            let is_only = found.cases.len() == 1;
            let original = found
                .cases
                .into_values()
                .find(|case| is_only || case.name() == file.name);
            let original = original.ok_or_else(|| {
                refuse(format!(
                    "{} has no case `{}`",
                    file.case.display(),
                    file.name
                ))
            })?;

            let paths: Vec<_> = file
                .modules
                .iter()
                .map(|module| folder.join(module))
                .collect();
            let module = |path: &PathBuf| {
                let bytes = std::fs::read(path).map_err(|error| Error::new(path, None, error))?;
                Module::from_bytes(&bytes).map_err(|why| Error::new(path, None, why))
            };
            let modules = paths.iter().map(module).collect::<Result<_, _>>()?;
            Ok(Box::new(Replay {
                name: file.name,
                files: [vec![path.to_owned()], paths].concat(),
                modules,
                original,
            }) as _)
        })
}

struct Replay {
    name: String,
    /// Its own, then the modules'.
    files: Vec<PathBuf>,
    modules: Vec<Module>,
    original: Box<dyn Case>,
}

impl Case for Replay {
    fn name(&self) -> &str {
        &self.name
    }

    fn path(&self) -> &Path {
        &self.files[0]
    }

    fn files(&self) -> Vec<PathBuf> {
        [self.files.clone(), self.original.files()].concat()
    }

    fn modules(&self) -> Option<&[Module]> {
        Some(&self.modules)
    }

    fn shaders(&self, _: Language, _: &DeviceInfo) -> Result<Vec<Source>, NotRun> {
        Err(NotRun::Skip("a replay has no sources".into()))
    }

    fn plan(&self, modules: Vec<Module>, device: &DeviceInfo) -> Result<Plan, NotRun> {
        self.original.plan(modules, device)
    }

    fn judge(&self, plan: &Plan, readback: &Readback, device: &DeviceInfo) -> Vec<Mismatch> {
        self.original.judge(plan, readback, device)
    }
}
