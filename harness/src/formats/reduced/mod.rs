//! `reduced.yaml`: the case that reduction leaves. It has sources, a plan, and the words that the witness read back.

mod candidate;
mod frozen;
pub(crate) mod stored_plan;

pub(crate) use candidate::{Candidate, Proof};
pub(crate) use frozen::Frozen;

use super::readers::{CaseFile, Cases};
use crate::judge::outputs::{differences, outputs};
use crate::model::case::{Case, Mismatch, NotRun};
use crate::model::device::DeviceInfo;
use crate::model::outcome::SkipCause;
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::{Language, Source};
use crate::support::files;
use crate::support::yaml::{self, Error};
use hlslc::builtins::Stage;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) const FILE_NAME: &str = "reduced.yaml";
pub(crate) const VERSION: u32 = 2;
const MAX_EXPECTED_WORDS: usize = 16;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    reduced_version: u32,
    name: String,
    about: String,
    shaders: Vec<Shader>,
    /// By resource, then by offset in bytes.
    expect: BTreeMap<String, BTreeMap<usize, u32>>,
    /// Otherwise floats may differ as unspecified precision could explain.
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
}

/// The folder always holds a whole case: each state's files go in a new folder, and one rename makes them the case's.
pub(crate) fn write(
    folder: &Path,
    name: &str,
    about: &str,
    candidate: &Candidate,
    proof: &Proof,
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
        let extension = if source.language() == Some(Language::Hlsl) {
            "hlsl"
        } else {
            "glsl"
        };
        let file = inner.join(format!("shader-{first}.{extension}"));
        files::write(&folder.join(&file), source.text().as_bytes())?;
        let flags = source.flags.clone();
        shaders.push(Shader {
            file,
            stage: source.stage.map(|stage| stage.name().to_owned()),
            flags,
        });
    }
    let plan = inner.join("plan.json");
    let stored = stored_plan::File::from(candidate.frozen.clone());
    files::write(&folder.join(&plan), serde_json::to_vec(&stored)?)?;
    let mut expect = BTreeMap::<_, BTreeMap<_, _>>::new();
    for word in proof.words.iter().take(MAX_EXPECTED_WORDS) {
        expect
            .entry(word.name.clone())
            .or_default()
            .insert(word.offset, word.expected);
    }
    let (name, about) = (format!("{name}.reduced"), about.to_owned());
    let file = File {
        reduced_version: VERSION,
        name,
        about,
        shaders,
        expect,
        exact: proof.is_exact,
        plan,
    };
    files::write(&path, yaml::to_text(&file)?)?;
    let is_own = |earlier: &PathBuf| {
        earlier
            .to_str()
            .is_some_and(|it| it.starts_with("sources-") && !it.contains('/'))
    };
    if let Some(earlier) = earlier.filter(|earlier| *earlier != inner && is_own(earlier)) {
        let _ = std::fs::remove_dir_all(folder.join(earlier));
    }
    Ok(())
}

pub(super) fn is_reduced(text: &str) -> bool {
    text.lines()
        .any(|line| line.starts_with("reduced_version:"))
}

pub(super) fn read(&CaseFile { path, text, .. }: &CaseFile) -> Result<Cases, Error> {
    let file = yaml::parse_versioned(path, text, ("reduced_version", VERSION), |it: &File| {
        it.reduced_version
    })?;
    let refuse = |message: String| Error::new(path, None, message);
    let source = |shader: &Shader| {
        let stage = shader
            .stage
            .as_ref()
            .map(|name| Stage::from_name(name).ok_or(format!("`{name}` is not a stage")));
        let flags = shader.flags.clone();
        crate::model::flags::check(&flags).map_err(|(_, why)| refuse(why))?;
        let path = path.with_file_name(&shader.file);
        let language = if path.extension().is_some_and(|it| it == "glsl") {
            Language::Glsl
        } else {
            Language::Hlsl
        };
        let (text, stage) = (yaml::read_text(&path)?, stage.transpose().map_err(refuse)?);
        Ok(Source {
            path,
            code: language.code(text),
            virtual_files: Vec::new(),
            stage,
            flags,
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
        match self
            .sources
            .iter()
            .all(|source| source.language() == Some(language))
        {
            true => Ok(self.sources.clone()),
            false => Err(NotRun::Skip(
                SkipCause::Compiler,
                "a reduced case has its sources in one language".into(),
            )),
        }
    }

    fn plan(&self, modules: Vec<Module>, _: &DeviceInfo) -> Result<Plan, NotRun> {
        self.frozen.thaw(modules).map_err(NotRun::Fail)
    }

    fn judge(&self, plan: &Plan, readback: &Readback, _: &DeviceInfo) -> Vec<Mismatch> {
        let mismatch = |name: &str, message| Mismatch {
            subject: name.to_owned(),
            message,
            pictures: None,
        };
        let actual = outputs(plan, readback);
        let mut expected = actual.clone();
        for (name, words) in &self.file.expect {
            for (&offset, word) in words {
                match expected
                    .get_mut(name)
                    .and_then(|bytes| bytes.get_mut(offset..))
                    .filter(|rest| !rest.is_empty())
                {
                    Some(rest) => rest
                        .iter_mut()
                        .zip(word.to_le_bytes())
                        .for_each(|(byte, wanted)| *byte = wanted),
                    None => {
                        return vec![mismatch(
                            name,
                            format!("no word at byte {offset} is read back"),
                        )];
                    }
                }
            }
        }
        let wrong = differences(plan, &expected, &actual)
            .into_iter()
            .filter(|it| self.file.exact || !it.may_be_precision);
        let describe = |word: u32| format!("{word} ({word:#010x})");
        wrong
            .map(|it| {
                mismatch(
                    &it.name,
                    format!(
                        "at byte {}: expected {}, got {}",
                        it.offset,
                        describe(it.expected),
                        describe(it.actual)
                    ),
                )
            })
            .collect()
    }
}
