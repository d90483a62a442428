//! One variant of a YAML file, as the runner sees it.

use super::spec::Spec;
use super::{planner, sources};
use crate::compile::Includes;
use crate::judge::compare::Observed;
use crate::judge::golden::Golden;
use crate::model::case::{Case, Cell, Mismatch, NotRun};
use crate::model::device::DeviceInfo;
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::{Language, Source};
use crate::model::values::{self, NamedValues};
use crate::spirv::reflect::Reflection;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct YamlCase {
    pub name: String,
    /// The case's own, then its includes and defaults.
    pub yaml_files: Arc<[PathBuf]>,
    /// With no includes or axes left, and with paths that are independent of the file's folder.
    pub spec: Spec,
    pub cells: Vec<Cell>,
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
        self.cells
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

    fn proves(&self) -> &[Cell] {
        &self.cells
    }

    fn shaders(&self, language: Language, _device: &DeviceInfo) -> Result<Vec<Source>, NotRun> {
        let mut all = Vec::new();
        for pass in self.spec.each_pass() {
            for (name, shader) in pass.each_shader() {
                all.push(sources::source(&pass, name, &shader, language)?);
            }
        }
        Ok(all)
    }

    fn plan(&self, modules: Vec<Module>, device: &DeviceInfo) -> Result<Plan, NotRun> {
        if let Some(name) = self.spec.requires.iter().find(|name| !device.has(name)) {
            return Err(NotRun::device_lacks(name));
        }
        planner::plan(&self.spec, modules, device)
    }

    fn judge(&self, plan: &Plan, readback: &Readback, _device: &DeviceInfo) -> Vec<Mismatch> {
        let failure = |subject: &str, message| {
            vec![Mismatch {
                subject: subject.into(),
                message,
                pictures: None,
            }]
        };
        let Some(golden) = &self.golden else {
            let path = self.golden_path.display();
            return failure(
                "golden",
                format!("there is no golden {path}: write it, or run `shaderproof bless`"),
            );
        };
        let observed = match self.observe(plan, readback) {
            Ok(observed) => observed,
            Err(message) => return failure("readback", message),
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
        mismatches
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
