//! The reader of Amber's two dialects, AmberScript and VkScript. A file is one case.
//!
//! ```text
//! text → amber_script or vk_script → Script → lower → Plan, and the checks → judge
//! ```

mod amber_script;
mod checks;
mod judge;
mod lower;
mod needs;
mod script;
mod shaders;
mod state;
mod tokens;
mod types;
mod vk_script;

use super::interface::check_interface;
use super::readers::{CaseFile, Cases, has_extension};
use crate::compile::Includes;
use crate::model::case::{Case, Mismatch, NotRun, check_needs_no_twin};
use crate::model::device::DeviceInfo;
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::{Language, Source};
use crate::support::yaml::Error;
use lower::{Lowered, Refusal};
use script::Script;
use shaders::Sources;
use std::path::{Path, PathBuf};

pub(super) const EXTENSIONS: &[&str] = &["amber", "vkscript"];

pub(crate) fn is_amber_file(path: &Path) -> bool {
    has_extension(path, EXTENSIONS)
}

pub(super) fn is_amber_script(text: &str) -> bool {
    text.starts_with("#!amber")
}

/// The text tells the dialect, since the Vulkan CTS names VkScript `.amber` too.
pub(crate) fn read(
    &CaseFile {
        path, name, text, ..
    }: &CaseFile,
) -> Result<Cases, Error> {
    let script = if !is_amber_script(text) && vk_script::starts_with_section(text) {
        vk_script::parse(path, text)
    } else {
        amber_script::parse(path, text)
    };
    let script = script.map_err(|fault| Error::new(path, Some(fault.line), fault.message))?;
    if script.steps.is_empty() && script.pipelines.iter().all(|it| it.shaders.is_empty()) {
        return Err(Error::new(
            path,
            Some(1),
            "the script compiles, runs and checks nothing",
        ));
    }
    Ok(vec![Box::new(AmberCase {
        name: name.to_owned(),
        path: path.to_owned(),
        script,
    })])
}

struct AmberCase {
    name: String,
    path: PathBuf,
    script: Script,
}

impl AmberCase {
    /// Done afresh each time, since the buffers are too large to keep for a whole run.
    fn lower<'a>(&'a self, device: &'a DeviceInfo) -> Result<Lowered<'a>, NotRun> {
        lower::lower(&self.script, device).map_err(|refusal| match refusal {
            Refusal::NotRun(not_run) => not_run,
            Refusal::Fault(fault) => {
                NotRun::Fail(Error::new(&self.path, Some(fault.line), fault.message).to_string())
            }
        })
    }
}

impl Case for AmberCase {
    fn name(&self) -> &str {
        &self.name
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }

    /// The search for includes reads the script as it would a shader, and so finds those of all the
    /// shaders that stand in it.
    fn files(&self) -> Vec<PathBuf> {
        let shaders = self.script.shaders.iter().map(|shader| shader.path.clone());
        let mut files = Includes::default().files_reached(shaders.chain([self.path.clone()]));
        files.extend(self.script.files.iter().cloned());
        files.into_iter().collect()
    }

    /// Each shader is written in one language, and has no twin.
    fn shaders(&self, language: Language, device: &DeviceInfo) -> Result<Vec<Source>, NotRun> {
        self.script.needs.check(device)?;
        let sources = Sources::of(&self.script).list();
        check_needs_no_twin(&sources, language)?;
        Ok(sources)
    }

    fn plan(&self, modules: Vec<Module>, device: &DeviceInfo) -> Result<Plan, NotRun> {
        self.script.needs.check(device)?;
        let plan = Plan {
            modules,
            ..self.lower(device)?.plan
        };
        let unfit = |why: String| NotRun::Fail(format!("{}: {why}", self.path.display()));
        plan.validate().map_err(unfit)?;
        check_interface(&plan).map_err(unfit)?;
        Ok(plan)
    }

    fn weakness(&self, device: &DeviceInfo) -> Option<&'static str> {
        self.lower(device).ok()?.weakness()
    }

    fn is_tried_without_guarantees(&self) -> bool {
        true
    }

    fn judge(&self, _: &Plan, readback: &Readback, device: &DeviceInfo) -> Vec<Mismatch> {
        match self.lower(device) {
            Ok(lowered) => judge::judge(&self.script, &lowered.observations, readback),
            Err(why) => vec![Mismatch::new(&self.name, why.to_string())],
        }
    }
}
