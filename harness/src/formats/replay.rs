//! `replay.yaml`: a case that runs exact modules, with no compiler, and is judged by a copy of the
//! case they came from.

use super::discover::discover;
use super::readers::{CaseFile, Cases};
use crate::formats::lit;
use crate::model::case::{Case, Mismatch, NotRun};
use crate::model::device::DeviceInfo;
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::{Language, Source};
use crate::model::values::NamedValues;
use crate::support::files;
use crate::support::output;
use crate::support::yaml::{self, Error};
use anyhow::Context;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

pub(crate) const REPLAY: &str = "replay.yaml";
pub(crate) const ORIGINAL: &str = "original";
/// The same case for Amber, beside a replay.
pub(crate) const AMBER: &str = "case.amber";
pub(crate) const VERSION: u32 = 1;

/// Its paths start from its own folder.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    replay_version: u32,
    name: String,
    modules: Vec<PathBuf>,
    case: PathBuf,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    lit_features: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lit_images: Option<PathBuf>,
}

/// Where the copies of a case's file and of lit's images lie, from the replay's folder.
pub(crate) struct Original {
    pub case: PathBuf,
    lit_images: Option<PathBuf>,
}

pub(crate) fn write(
    folder: &Path,
    case: &dyn Case,
    modules: Vec<PathBuf>,
    lit: &lit::Options,
) -> anyhow::Result<()> {
    let original = copy_original(folder, case, lit)?;
    let file = File {
        replay_version: VERSION,
        name: case.name().to_owned(),
        modules,
        case: original.case,
        lit_features: lit.features.clone(),
        lit_images: original.lit_images,
    };
    output::write(&folder.join(REPLAY), yaml::to_text(&file)?)
}

/// Copies the case's files, placed as they are to one another.
pub(crate) fn copy_original(
    folder: &Path,
    case: &dyn Case,
    lit: &lit::Options,
) -> anyhow::Result<Original> {
    let own = case.path().context("the case is in no file")?;
    let mut needed = case.files();
    // A file is read as a whole, so it is unreadable without the files of its other cases.
    for other in discover(&[own.to_owned()], lit, None)?.cases.values() {
        needed.extend(other.files());
    }
    let mut paths: Vec<_> = needed.iter().flat_map(|path| path.canonicalize()).collect();
    paths.sort();
    paths.dedup();
    let images = lit
        .images
        .as_ref()
        .map(|images| images.canonicalize())
        .transpose()?;
    let own = own.canonicalize()?;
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
        output::write(&folder.join(copy_of(path)?), std::fs::read(path)?)?;
    }
    Ok(Original {
        case: copy_of(&own)?,
        lit_images: images.as_deref().map(copy_of).transpose()?,
    })
}

pub(super) fn is_replay(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("replay_version:"))
}

pub(super) fn read(&CaseFile { path, text, .. }: &CaseFile) -> Result<Cases, Error> {
    let file = yaml::parse_versioned(path, text, ("replay_version", VERSION), |it: &File| {
        it.replay_version
    })?;
    let original = read_original(path, &file)?;
    let mut modules = Vec::new();
    for name in &file.modules {
        let path = path.with_file_name(name);
        let bytes = files::read(&path, Module::MAX_FILE_BYTES)
            .map_err(|error| Error::new(&path, None, error))?;
        let module = Module::from_bytes(&bytes).map_err(|why| Error::new(&path, None, why))?;
        modules.push(Source::binary(path, module));
    }
    Ok(vec![Box::new(Replay {
        name: file.name,
        path: path.to_owned(),
        modules,
        original,
    })])
}

fn read_original(path: &Path, file: &File) -> Result<Box<dyn Case>, Error> {
    let refuse = |message: String| Error::new(path, None, message);
    // With each original in a deeper folder, a replay of a replay ends.
    if !file.case.starts_with(ORIGINAL) || file.case.iter().any(|part| part == "..") {
        return Err(refuse(format!("`case` must lie in `{ORIGINAL}`")));
    }
    let lit = lit::Options {
        images: file
            .lit_images
            .as_ref()
            .map(|images| path.with_file_name(images)),
        features: file.lit_features.clone(),
        root: None,
    };
    let found = discover(&[path.with_file_name(&file.case)], &lit, None)
        .map_err(|error| refuse(format!("{error:#}")))?;
    if let Some(error) = found.unreadable.into_values().next() {
        return Err(error);
    }
    let is_only = found.cases.len() == 1;
    let original = found
        .cases
        .into_values()
        .find(|case| is_only || case.name() == file.name);
    original.ok_or_else(|| {
        refuse(format!(
            "{} has no case `{}`",
            file.case.display(),
            file.name
        ))
    })
}

struct Replay {
    name: String,
    path: PathBuf,
    modules: Vec<Source>,
    original: Box<dyn Case>,
}

impl Case for Replay {
    fn name(&self) -> &str {
        &self.name
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }

    fn files(&self) -> Vec<PathBuf> {
        let mut files = vec![self.path.clone()];
        files.extend(self.modules.iter().map(|module| module.path.clone()));
        files.extend(self.original.files());
        files
    }

    /// A replay may leave out the modules that its original gives ready-made.
    fn shaders(&self, _: Language, device: &DeviceInfo) -> Result<Vec<Source>, NotRun> {
        let mut sources = self
            .original
            .shaders(Language::Hlsl, device)
            .unwrap_or_default();
        if sources.len() <= self.modules.len() {
            return Ok(self.modules.clone());
        }
        let mut compiled: Vec<_> = sources
            .iter_mut()
            .filter(|source| source.language().is_some())
            .collect();
        if compiled.len() != self.modules.len() {
            return Err(NotRun::Fail("the replay lacks a module of its case".into()));
        }
        for (source, module) in compiled.iter_mut().zip(&self.modules) {
            source.clone_from(module);
        }
        Ok(sources)
    }

    fn plan(&self, modules: Vec<Module>, device: &DeviceInfo) -> Result<Plan, NotRun> {
        self.original.plan(modules, device)
    }

    fn weakness(&self, device: &DeviceInfo) -> Option<&'static str> {
        self.original.weakness(device)
    }

    fn is_tried_without_guarantees(&self) -> bool {
        self.original.is_tried_without_guarantees()
    }

    fn judge(&self, plan: &Plan, readback: &Readback, device: &DeviceInfo) -> Vec<Mismatch> {
        self.original.judge(plan, readback, device)
    }

    fn values<'a>(
        &'a self,
        plan: &Plan,
        readback: &'a Readback,
        device: &DeviceInfo,
    ) -> Vec<NamedValues<'a>> {
        self.original.values(plan, readback, device)
    }
}
