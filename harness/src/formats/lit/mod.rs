//! The reader of llvm/offload-test-suite's files. Their `RUN` lines are interpreted, never handed
//! to a shell: all the pipelines of one file become passes of one [`Plan`]. What is not understood
//! is an error.

mod condition;
mod data;
mod dialect;
mod filecheck;
mod imgdiff;
mod lower;
mod pipeline;
mod printing;
mod ray;
mod results;
mod script;
mod text;
mod unread;

use super::interface::check_interface;
use super::readers::{CaseFile, Cases};
use crate::judge::golden::is_golden;
use crate::model::case::{Case, Mismatch, NO_CHECK, NotRun};
use crate::model::device::DeviceInfo;
use crate::model::outcome::SkipCause;
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::{Language, Source};

use crate::support::files::existing_path;
use crate::support::yaml::Error;
use condition::{Conditions, Features};
use script::Script;
use std::path::{Path, PathBuf};
use text::TestFile;

#[derive(clap::Args, Clone, Debug, Default)]
#[group(id = "lit")]
#[command(next_help_heading = "LLVM's offload tests")]
pub(crate) struct Options {
    /// A checkout of llvm/offload-golden-images
    #[arg(long = "lit-images", value_name = "DIR", value_parser = existing_path)]
    pub images: Option<PathBuf>,
    /// Add a feature for REQUIRES, UNSUPPORTED, XFAIL and %if, or remove one with no-
    #[arg(long = "lit-feature", value_name = "[no-]NAME")]
    pub features: Vec<String>,
    /// Name offload tests and Amber scripts by their paths from here [default: the deepest folder
    /// that holds every PATH]
    #[arg(long, value_name = "DIR", value_parser = existing_path, help_heading = "Cases")]
    pub root: Option<PathBuf>,
}

/// Whether `text` is a lit test. Its name cannot tell, since some end in `.yaml` like our cases.
pub(crate) fn is_test(text: &str) -> bool {
    run_lines(text).next().is_some() && !super::suite::is_case(text) && !is_golden(text)
}

/// Whether a shader's file is an offload test too. Tests of a compiler alone have `RUN` lines also.
pub(crate) fn is_offload_test(text: &str) -> bool {
    run_lines(text).any(|line| line.contains("%offloader") || line.contains("%dxc_target"))
}

fn run_lines(text: &str) -> impl Iterator<Item = &str> {
    let after_marks = |line| str::trim_start_matches(line, ['#', '/', ';', ' ', '\t']);
    text.lines()
        .map(after_marks)
        .filter(|line| line.starts_with("RUN:"))
}

pub(crate) fn read(source: &CaseFile) -> Result<Cases, Error> {
    let (name, options) = (source.name, source.lit);
    let file = TestFile::new(source.path, source.text)?;
    let conditions = Conditions::read(&file)?;
    let features = Features::of_any_device(options);
    let inputs = match Script::read(&file, &features, options) {
        Ok(script) => script.inputs,
        // A test for another API may use what has no meaning here.
        Err(_) if conditions.exclude_every_device(&features) => Vec::new(),
        Err(error) => return Err(error),
    };
    Ok(vec![Box::new(LitCase {
        name: name.to_owned(),
        file,
        conditions,
        inputs,
        options: options.clone(),
    })])
}

struct LitCase {
    name: String,
    file: TestFile,
    conditions: Conditions,
    inputs: Vec<PathBuf>,
    options: Options,
}

impl LitCase {
    /// Reads the script afresh each time: `%if` makes it depend on the device, and its buffers are
    /// too large to keep for a whole run.
    fn script(&self, device: &DeviceInfo) -> Result<Script, NotRun> {
        let features = Features::of(device, &self.options);
        if let Some(why) = self.conditions.exclusion(&features) {
            return Err(NotRun::Skip(SkipCause::Case, why));
        }
        let script = Script::read(&self.file, &features, &self.options)
            .map_err(|error| NotRun::Fail(error.to_string()))?;
        if let Some(why) = script.memory_shortage {
            return Err(NotRun::Skip(SkipCause::Tool, why));
        }
        match script
            .invocations
            .iter()
            .find_map(|invocation| invocation.pipeline.out_of_scope())
        {
            Some(what) => Err(NotRun::Skip(
                SkipCause::NotImplemented,
                format!("{what} are not supported"),
            )),
            None => Ok(script),
        }
    }
}

impl Case for LitCase {
    fn name(&self) -> &str {
        &self.name
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.file.path)
    }

    fn files(&self) -> Vec<PathBuf> {
        std::iter::once(&self.file.path)
            .chain(&self.inputs)
            .cloned()
            .collect()
    }

    fn shaders(&self, language: Language, device: &DeviceInfo) -> Result<Vec<Source>, NotRun> {
        match language {
            Language::Hlsl => Ok(self.script(device)?.sources),
            Language::Glsl => Err(NotRun::Skip(
                SkipCause::Compiler,
                "LLVM's tests have no GLSL twin".into(),
            )),
        }
    }

    fn plan(&self, modules: Vec<Module>, device: &DeviceInfo) -> Result<Plan, NotRun> {
        let plan = Plan {
            modules,
            ..self.script(device)?.plan
        };
        check_interface(&plan).map_err(NotRun::Fail)?;
        Ok(plan)
    }

    fn judge(&self, _plan: &Plan, readback: &Readback, device: &DeviceInfo) -> Vec<Mismatch> {
        match self.script(device) {
            Ok(script) => script.judge(readback),
            Err(why) => vec![Mismatch::new(&self.name, why.to_string())],
        }
    }

    fn weakness(&self, device: &DeviceInfo) -> Option<&'static str> {
        (!self.script(device).ok()?.has_checks()).then_some(NO_CHECK)
    }

    fn expected_failure(&self, device: &DeviceInfo) -> Option<String> {
        self.conditions
            .expected_failure(&Features::of(device, &self.options))
    }
}
