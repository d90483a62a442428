//! One variant of a YAML file, as the runner sees it.

use super::cell::Claims;
use super::spec::{ShaderSpec, Spec};
use super::{planner, requires, vacuity};
use crate::compile::Includes;
use crate::judge::compare::Observed;
use crate::judge::golden::Golden;
use crate::model::case::{Case, Cell, Mismatch, NotRun};
use crate::model::device::DeviceInfo;
use crate::model::file_names::ACTUAL;
use crate::model::modes::ModeCell;
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::{Language, Source};
use crate::model::values::{self, NamedValues};
use crate::spirv::reflect::Reflection;
use crate::support::process::command_line;
use crate::support::yaml;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct YamlCase {
    pub name: String,
    /// The case's own, then its includes and defaults.
    pub yaml_files: Arc<[PathBuf]>,
    /// With no includes or axes left, and with paths that are independent of the file's folder.
    pub spec: Spec,
    pub claims: Claims,
    pub golden_path: PathBuf,
    pub golden: Option<Arc<Golden>>,
}

impl YamlCase {
    pub fn observe<'a>(
        &'a self,
        plan: &Plan,
        readback: &'a Readback,
    ) -> Result<Vec<Observed<'a>>, String> {
        planner::observe(&self.spec, plan, readback)
    }

    /// Whether any shader is compiled from HLSL. Only such a case has a second route to a module.
    pub fn has_hlsl(&self) -> bool {
        let is_hlsl =
            |(_, shader): (_, ShaderSpec)| shader.hlsl.is_some() && shader.spirv.is_none();
        let passes = self.spec.each_pass();
        passes.iter().any(|pass| pass.each_shader().any(is_hlsl))
    }

    /// The steps that give this case a golden. `twin_may_run` is false once `bless` has found that
    /// it does not.
    pub fn advice_for_missing_golden(&self, twin_may_run: bool) -> String {
        let mut advice = format!(
            "there is no golden {}\n`shaderproof run` leaves what came back in {ACTUAL}: \
             check its values, and copy it to that path",
            self.golden_path.display()
        );
        if self.has_hlsl() {
            let bless = command_line([
                "shaderproof",
                "bless",
                &self.yaml_files[0].to_string_lossy(),
            ]);
            advice += &match self.spec.sources(Language::Glsl) {
                Ok(_) if twin_may_run => {
                    format!("\nor run `{bless}`, which writes it if the GLSL twin agrees")
                }
                _ => format!(
                    "\nor run `{bless} --witness COMPILER`, which writes it if that second HLSL \
                     compiler (dxc, slangc or shaderc-hlsl) agrees"
                ),
            };
        }
        advice
    }

    /// An error at the line that mentions `word`, in whichever of the case's files has it.
    fn unreadable(&self, word: &str, message: String) -> NotRun {
        let near = |path: &PathBuf| {
            let text = yaml::read_text(path).unwrap_or_default();
            yaml::Error::near(path, &text, word, &message)
        };
        let placed = self
            .yaml_files
            .iter()
            .map(near)
            .find(|it| it.line.is_some());
        NotRun::Unreadable(
            placed
                .unwrap_or_else(|| near(&self.yaml_files[0]))
                .to_string(),
        )
    }

    /// The claimed cells that no shader of `plan` really uses.
    pub fn unused_cells(&self, plan: &Plan) -> Vec<Cell> {
        let modules: Vec<_> = plan
            .modules
            .iter()
            .map(|module| Reflection::of(&module.words).ok())
            .collect();
        let is_used = |cell: &Cell| {
            let shaders = plan
                .passes
                .iter()
                .flat_map(|pass| &pass.shaders)
                .filter(|shader| shader.stage == cell.stage);
            let mut entries = shaders.filter_map(|one| {
                modules[one.module]
                    .as_ref()?
                    .entry_point(one.stage, &one.entry)
            });
            entries.any(|entry| entry.uses_builtin(cell.builtin, cell.direction))
        };
        self.proves()
            .iter()
            .filter(|cell| !is_used(cell))
            .copied()
            .collect()
    }
}

impl Case for YamlCase {
    fn name(&self) -> &str {
        &self.name
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.yaml_files[0])
    }

    fn files(&self) -> Vec<PathBuf> {
        let mut files = self.yaml_files.to_vec();
        files.extend(
            Includes::default().files_reached(
                self.spec
                    .each_pass()
                    .iter_mut()
                    .flat_map(Spec::paths_mut)
                    .map(|path| path.clone()),
            ),
        );
        files.extend(self.golden.iter().flat_map(|golden| golden.files()));
        files
    }

    fn requirements(&self) -> &[String] {
        &self.spec.requires
    }

    fn proves(&self) -> &[Cell] {
        &self.claims.builtins
    }

    fn proves_modes(&self) -> &[ModeCell] {
        &self.claims.modes
    }

    fn shaders(&self, language: Language, _device: &DeviceInfo) -> Result<Vec<Source>, NotRun> {
        self.spec.sources(language)
    }

    fn plan(&self, modules: Vec<Module>, device: &DeviceInfo) -> Result<Plan, NotRun> {
        let lacking = || self.spec.requires.iter().filter(|name| !device.has(name));
        for name in lacking() {
            if let Some(why) = requires::why_mistyped(name) {
                return Err(self.unreadable(name, format!("`requires` has `{name}`, {why}")));
            }
        }
        if let Some(name) = lacking().next() {
            return Err(NotRun::device_lacks(&requires::describe(name)));
        }
        let plan = planner::plan(&self.spec, self.golden.as_deref(), modules, device).map_err(
            |not_run| match not_run {
                NotRun::Unreadable(word) => self.unreadable(
                    &word,
                    format!("`{word}` is no limit that shaderproof knows"),
                ),
                other => other,
            },
        )?;
        super::stated_modes::check(&plan, &self.claims.modes).map_err(NotRun::Fail)?;
        Ok(plan)
    }

    fn judge(&self, plan: &Plan, readback: &Readback, _device: &DeviceInfo) -> Vec<Mismatch> {
        let Some(golden) = &self.golden else {
            let advice = self.advice_for_missing_golden(true);
            return vec![Mismatch::bad_check("golden", advice)];
        };
        let observed = match self.observe(plan, readback) {
            Ok(observed) => observed,
            Err(message) => return vec![Mismatch::new("readback", message)],
        };
        let mut mismatches: Vec<_> = observed
            .iter()
            .filter_map(|one| golden.judge(one))
            .collect();
        if let Some(last) = mismatches.last_mut() {
            for cell in self.unused_cells(plan) {
                last.message +=
                    &format!("\nnote: the case is about {cell}, which the module does not use");
            }
        }
        if mismatches.is_empty()
            && let Some(why) = vacuity::why_nothing_is_checked(plan, &observed)
        {
            return vec![Mismatch::bad_check("expect", why)];
        }
        mismatches
    }

    fn weakness(&self, _device: &DeviceInfo) -> Option<&'static str> {
        let results = &self.golden.as_ref()?.results;
        let mut values = self.spec.expect.keys().filter_map(|name| results.get(name));
        let why = "it checks nothing but that no value is written";
        values.all(vacuity::expects_no_write).then_some(why)
    }

    fn is_confirmed(&self) -> bool {
        let golden = self.golden.as_deref();
        let is_named = |driver: &String| !driver.trim().is_empty();
        golden.is_some_and(|it| it.confirmed_by_reference || it.confirmed_by.iter().any(is_named))
    }

    fn values<'a>(
        &'a self,
        plan: &Plan,
        readback: &'a Readback,
        _device: &DeviceInfo,
    ) -> Vec<NamedValues<'a>> {
        let Ok(observed) = self.observe(plan, readback) else {
            return values::by_reflection(plan, readback);
        };
        let named = |one: Observed<'a>| NamedValues {
            is_set: one.rule.as_set,
            addresses: one.addresses,
            ..NamedValues::new(one.name.to_owned(), one.shape, one.bytes)
        };
        observed.into_iter().map(named).collect()
    }
}
