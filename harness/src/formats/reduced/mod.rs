//! `reduced.yaml`: the case that reduction leaves. It has sources, a plan, and values that a
//! right device reads back.

mod candidate;
mod frozen;
pub(crate) mod stored_plan;
mod values;

pub(crate) use candidate::Candidate;
pub(crate) use frozen::Frozen;

use super::readers::{CaseFile, Cases};
use crate::judge::allowed::Expected;
use crate::model::case::{Case, Mismatch, NotRun, check_needs_no_twin};
use crate::model::device::DeviceInfo;
use crate::model::flags;
use crate::model::values::Part;
use values::{StoredValue, Words};

use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::{Code, Language, Source};
use crate::support::yaml::{self, Error};
use crate::support::{files, output};
use anyhow::Context;
use hlslc::builtins::Stage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use std::path::{Path, PathBuf};

pub(crate) const FILE_NAME: &str = "reduced.yaml";
pub(crate) const VERSION: u32 = 2;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    reduced_version: u32,
    name: String,
    about: String,
    shaders: Vec<Shader>,
    #[serde(default)]
    values: Vec<StoredValue>,
    /// Version 1 has these two in place of `values`.
    #[serde(default, skip_serializing)]
    expect: Words,
    #[serde(default, skip_serializing)]
    exact: bool,
    /// In JSON.
    plan: PathBuf,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Shader {
    file: PathBuf,
    stage: Option<String>,
    flags: Vec<String>,
    /// Whether, where no flag names a target, the shader gets the lowest at which it is valid.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    finds_target: bool,
    /// The passes of spirv-opt.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    optimisations: Vec<String>,
}

/// The folder always holds a whole case: each state's files go in a new folder, and one rename
/// makes them the case's.
pub(crate) fn write(
    folder: &Path,
    name: &str,
    about: &str,
    candidate: &Candidate,
    expected: &[Expected],
) -> anyhow::Result<()> {
    let path = folder.join(FILE_NAME);
    let earlier = yaml::read::<File>(&path)
        .ok()
        .and_then(|file| Some(file.plan.parent()?.to_owned()));
    let inner = PathBuf::from(format!("sources-{}", &candidate.hash()[..8]));
    let mut shaders = Vec::new();
    for source in &candidate.sources {
        let first = candidate
            .sources
            .iter()
            .position(|other| other.code == source.code)
            .unwrap_or(0);
        let file = inner.join(format!("shader-{first}.{}", source.code.extension()));
        output::write(&folder.join(&file), source.code.bytes())?;
        if let Code::Binary(module) = &source.code {
            output::write(
                &folder.join(file.with_extension("spvasm")),
                module.disassembly(),
            )?;
        }
        shaders.push(Shader {
            file,
            stage: source.stage.map(|stage| stage.name().to_owned()),
            flags: source.flags.clone(),
            finds_target: source.finds_target,
            optimisations: source.optimisations.clone(),
        });
    }
    let plan = inner.join("plan.json");
    let stored = stored_plan::File::from(candidate.frozen.clone());
    output::write(&folder.join(&plan), serde_json::to_vec(&stored)?)?;
    let (name, about) = (
        format!("{}.reduced", name.trim_end_matches(".reduced")),
        about.to_owned(),
    );
    let file = File {
        reduced_version: VERSION,
        name,
        about,
        shaders,
        values: expected.iter().map(Into::into).collect(),
        expect: Words::new(),
        exact: false,
        plan,
    };
    output::write(&path, yaml::to_text(&file)?)?;
    let is_own = |earlier: &PathBuf| {
        earlier
            .to_str()
            .is_some_and(|it| it.starts_with("sources-") && !it.contains('/'))
    };
    if let Some(earlier) = earlier.filter(|earlier| *earlier != inner && is_own(earlier)) {
        output::remove(&folder.join(earlier));
    }
    Ok(())
}

/// Copies the case at `path` into `folder` under another name, as files that are the user's.
pub(crate) fn copy_as(path: &Path, name: &str, folder: &Path) -> anyhow::Result<()> {
    let mut file = parse(path, &yaml::read_text(path)?)?;
    anyhow::ensure!(
        file.expect.is_empty(),
        "{} is of version 1: reduce it again",
        path.display()
    );
    file.name = name.to_owned();
    let shaders = file.shaders.iter_mut().map(|it| &mut it.file);
    for inner in shaders.chain([&mut file.plan]) {
        let from = path.with_file_name(&*inner);
        let contents =
            std::fs::read(&from).with_context(|| format!("cannot read {}", from.display()))?;
        *inner = inner.file_name().unwrap_or_default().into();
        files::write(&folder.join(inner), contents)?;
    }
    files::write(&folder.join(FILE_NAME), yaml::to_text(&file)?)
}

fn parse(path: &Path, text: &str) -> Result<File, Error> {
    yaml::parse_versioned(path, text, ("reduced_version", VERSION), |it: &File| {
        it.reduced_version
    })
}

pub(super) fn is_reduced(text: &str) -> bool {
    text.lines()
        .any(|line| line.starts_with("reduced_version:"))
}

pub(super) fn read(&CaseFile { path, text, .. }: &CaseFile) -> Result<Cases, Error> {
    let file = parse(path, text)?;
    let refuse = |message: String| Error::new(path, None, message);
    for value in &file.values {
        value.typed().map_err(refuse)?;
    }
    let source = |shader: &Shader| {
        let stage = shader
            .stage
            .as_ref()
            .map(|name| Stage::from_name(name).ok_or(format!("`{name}` is not a stage")));
        flags::check(&shader.flags).map_err(|(_, why)| refuse(why))?;
        if let Some(word) = shader
            .optimisations
            .iter()
            .find(|it| !flags::is_optimisation(it))
        {
            return Err(refuse(format!("`{word}` is not a pass of spirv-opt")));
        }
        let path = path.with_file_name(&shader.file);
        let code = match path.extension().and_then(|it| it.to_str()) {
            Some("spv") => Code::Binary(Module::read(&path).map_err(refuse)?),
            Some("spvasm") => Code::Assembly(yaml::read_text(&path)?),
            Some("glsl") => Code::Glsl(yaml::read_text(&path)?),
            _ => Code::Hlsl(yaml::read_text(&path)?),
        };
        Ok(Source {
            stage: stage.transpose().map_err(refuse)?,
            flags: shader.flags.clone(),
            finds_target: shader.finds_target,
            optimisations: shader.optimisations.clone(),
            ..Source::new(path, code)
        })
    };
    let sources = file
        .shaders
        .iter()
        .map(source)
        .collect::<Result<_, Error>>()?;
    let plan = path.with_file_name(&file.plan);
    let frozen = serde_json::from_str::<stored_plan::File>(&yaml::read_text(&plan)?)
        .map_err(|error| Error::new(&plan, None, error))?
        .into();
    Ok(vec![Box::new(Reduced {
        path: path.to_owned(),
        file,
        sources,
        frozen,
    })])
}

struct Reduced {
    path: PathBuf,
    file: File,
    sources: Vec<Source>,
    frozen: Frozen,
}

impl Case for Reduced {
    fn name(&self) -> &str {
        &self.file.name
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }

    fn files(&self) -> Vec<PathBuf> {
        let sources = self.sources.iter().map(|source| source.path.clone());
        [self.path.clone(), self.path.with_file_name(&self.file.plan)]
            .into_iter()
            .chain(sources)
            .collect()
    }

    fn shaders(&self, language: Language, _: &DeviceInfo) -> Result<Vec<Source>, NotRun> {
        check_needs_no_twin(&self.sources, language)?;
        Ok(self.sources.clone())
    }

    fn plan(&self, modules: Vec<Module>, _: &DeviceInfo) -> Result<Plan, NotRun> {
        self.frozen.thaw(modules).map_err(NotRun::Fail)
    }

    fn judge(&self, plan: &Plan, readback: &Readback, _: &DeviceInfo) -> Vec<Mismatch> {
        let mut mismatches =
            values::judge_words(&self.file.expect, self.file.exact, plan, readback);
        let parts = Part::all_of(plan);
        mismatches.extend(
            self.file
                .values
                .iter()
                .filter_map(|it| it.judge(&parts, readback)),
        );
        mismatches
    }
}
