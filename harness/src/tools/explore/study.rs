//! What is at fault in one failure, and the smallest case that shows it.

use super::cause::Cause;
use super::generate::{self, Blueprint};
use super::marks;
use super::search::{self, Searcher, Tried};
use crate::compile::{Compiler, Route};
use crate::execute::reference::{Choice, Reference};
use crate::formats::discover::discover;
use crate::formats::{lit, reduced};
use crate::model::case::Case;
use crate::model::device::Validation;
use crate::model::outcome::Kind;
use crate::model::plan::Module;
use crate::model::source::{Language, Source};
use crate::run::{Attempt, Device, artefacts};
use crate::support::text::one_line;
use crate::support::{output, scratch};
use crate::tools::lab::Lab;
use crate::tools::triage::{self, Blame, Survey, Verdict};
use crate::tools::{export, reduce};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The folders in a finding's own.
pub(super) const REDUCED: &str = "reduced";
pub(super) const ORIGINAL: &str = "seed";
/// What is left of a failure that did not repeat.
const FAILURE: &str = "failure";
pub(super) const EXPORT: &str = "export";

const REPEATS: usize = 3;
/// Shrinking gets what is left of the budget, within these, and so does reduction.
const TIME_FOR_A_STEP: (Duration, Duration) = (Duration::from_secs(20), Duration::from_secs(60));

/// A failing case in its lab.
pub(super) struct Specimen {
    blueprint: Blueprint,
    lab: Lab,
    /// The run in which it was seen to fail.
    attempt: Attempt,
    /// It holds the case's files.
    _folder: tempfile::TempDir,
}

pub(super) struct Study<'a> {
    specimen: &'a Specimen,
    survey: Survey<'a>,
    verdict: Verdict,
    /// The reduced case's sources, and the folder that holds that case.
    reduced: Option<(Vec<Source>, tempfile::TempDir)>,
}

fn driver_of(device: &Device) -> String {
    format!("driver {}", device.info().driver)
}

fn time_until(deadline: Instant) -> Duration {
    let left = deadline.saturating_duration_since(Instant::now());
    left.clamp(TIME_FOR_A_STEP.0, TIME_FOR_A_STEP.1)
}

/// The cause of a failure that says where it happened, which needs no study to be known again.
pub(super) fn cause_by_place(failure: &Tried, device: &Device) -> Option<Cause> {
    let Attempt { outcome, plan, .. } = &failure.attempt;
    let crashed = plan.as_ref().filter(|_| outcome.kind == Kind::Crash);
    let trace = crashed.and_then(|plan| device.executor.trace(plan));
    let party = match outcome.kind.is_compilers() {
        true => failure.compiler.name(),
        false => driver_of(device),
    };
    Cause::by_place(&party, outcome, trace)
}

impl Specimen {
    /// The failure as it was met, and then as it has been shrunk, if it could be.
    pub fn of(
        failure: Tried,
        searcher: &Searcher,
        devices: &Arc<[Device]>,
        deadline: Instant,
    ) -> anyhow::Result<(Specimen, Option<Specimen>)> {
        let shrunk = searcher.shrink(&failure, Instant::now() + time_until(deadline))?;
        // What the reference finds wrong is no work for a driver.
        let devices = if failure.has_reached_device {
            devices.clone()
        } else {
            let reference = Reference::new(Choice::Nominal, search::patience(&failure.compiler));
            Arc::new([Device::new(Box::new(reference), Validation::WhereInstalled)])
        };
        let in_a_lab = |tried: Tried| Specimen {
            blueprint: tried.blueprint,
            lab: Lab {
                is_generated: true,
                ..lab(Box::new(tried.case), &devices, &tried.compiler)
            },
            attempt: tried.attempt,
            _folder: tried.folder,
        };
        Ok((in_a_lab(failure), shrunk.map(in_a_lab)))
    }

    fn compiler(&self) -> &Compiler {
        &self.lab.routes[0]
    }

    fn triage(&self) -> Study<'_> {
        let survey = Survey::measure(&self.lab, REPEATS);
        Study {
            specimen: self,
            verdict: triage::decide(&survey),
            survey,
            reduced: None,
        }
    }
}

impl<'a> Study<'a> {
    /// Triages and reduces. The `shrunk` case stands for the `original` where it has a culprit.
    pub fn of(
        original: &'a Specimen,
        shrunk: Option<&'a Specimen>,
        deadline: Instant,
    ) -> anyhow::Result<Study<'a>> {
        let has_culprit = |it: &Study| matches!(it.verdict.blame, Blame::Driver | Blame::Compiler);
        let mut study = shrunk
            .map(Specimen::triage)
            .filter(has_culprit)
            .unwrap_or_else(|| original.triage());
        let folder = scratch::folder()?;
        let options = reduce::Options {
            out: folder.path().to_owned(),
            budget: time_until(deadline),
            spirv: false,
            may_move: true,
        };
        let reduction = reduce::reduce(&study.survey, &study.verdict, &options, &|_| {});
        study.reduced = reduction.ok().map(|it| (it.candidate.sources, folder));
        Ok(study)
    }

    /// A finding has failed at least once, beside other cases, even if it passes by itself.
    pub fn blame(&self) -> Blame {
        match self.verdict.blame {
            Blame::None => Blame::Flaky,
            blame => blame,
        }
    }

    pub fn cause(&self, searcher: &Searcher) -> anyhow::Result<Cause> {
        let Specimen {
            blueprint,
            lab,
            attempt,
            ..
        } = self.specimen;
        let compiler = self.specimen.compiler();
        let party = match self.blame() {
            Blame::Driver => driver_of(&lab.devices[0]),
            Blame::Compiler => compiler.name(),
            other => other.to_string(),
        };
        let cause = |marks| Cause::by_marks(&party, self.blame(), &attempt.outcome, marks);
        let Some((sources, _)) = &self.reduced else {
            let mut marks = marks_of_program(blueprint, searcher)?;
            // With one mark more, it gives way to a like failure that could be reduced.
            marks.insert("not reduced".into());
            return Ok(cause(marks));
        };
        // A driver's fault lies in what it was given, and a compiler's in what it should have given.
        let compiler = match (self.blame(), compiler.language()) {
            (Blame::Driver, _) => compiler.clone(),
            (_, Language::Hlsl) => as_written(),
            (_, Language::Glsl) => Compiler::new(Route::Shaderc),
        };
        let modules: Vec<Module> = sources.iter().flat_map(|it| compiler.compile(it)).collect();
        Ok(cause(marks::of(&modules, blueprint.host)))
    }

    /// Writes the finding's folder. Gives the report's title, and the verdict as `driver (certain)`.
    pub fn file(&self, folder: &Path) -> anyhow::Result<(String, String)> {
        let Specimen {
            blueprint,
            lab: own,
            attempt,
            ..
        } = self.specimen;
        for (file, text) in generate::generate(blueprint.seed).files() {
            output::write(&folder.join(ORIGINAL).join(file), text)?;
        }
        let small = match &self.reduced {
            Some((_, from)) => {
                output::copy_folder(from.path(), &folder.join(REDUCED))?;
                let case = read_case(&folder.join(REDUCED).join(reduced::FILE_NAME))?;
                Some(lab(case, &own.devices, self.specimen.compiler()))
            }
            None => None,
        };
        let small = small.as_ref().map(|lab| Survey::measure(lab, REPEATS));
        let small = small.map(|survey| (triage::decide(&survey), survey));
        // The report is of the reduced case, as long as that has the same verdict.
        let (verdict, survey) = match &small {
            Some((verdict, survey)) if verdict.blame == self.verdict.blame => (verdict, survey),
            _ => (&self.verdict, &self.survey),
        };
        triage::save(verdict, survey, folder)?;
        let options = lit::Options::default();
        let mut title = export::export(survey, verdict, &options, &folder.join(EXPORT))?.title;
        if verdict.blame == Blame::None {
            artefacts::save(attempt, &folder.join(FAILURE))?;
            title = format!(
                "{} in one run, and in none after it",
                one_line(&attempt.outcome.to_string())
            );
        }
        let confidence = verdict
            .confidence
            .map_or(String::new(), |it| format!(" ({it})"));
        Ok((title, format!("{}{confidence}", self.blame())))
    }
}

/// The compiler whose modules are nearest to the text of HLSL.
fn as_written() -> Compiler {
    Compiler::new(Route::Hlslc).with_flags(&["-O0"])
}

/// The marks of a program, without those of the pipeline around it.
fn marks_of_program(
    blueprint: &Blueprint,
    searcher: &Searcher,
) -> anyhow::Result<BTreeSet<String>> {
    let host = blueprint.host;
    let marks = |blueprint: Blueprint| -> anyhow::Result<_> {
        let tried = searcher.try_on_reference(blueprint, &as_written())?;
        Ok(marks::of(&tried.attempt.modules, host))
    };
    Ok(&marks(blueprint.clone())? - &marks(blueprint.without_program())?)
}

fn lab(case: Box<dyn Case>, devices: &Arc<[Device]>, compiler: &Compiler) -> Lab {
    Lab {
        patience: search::patience(compiler),
        ..Lab::new(case, devices.clone(), vec![compiler.clone()])
    }
}

pub(super) fn read_case(file: &Path) -> anyhow::Result<Box<dyn Case>> {
    let mut found = discover(&[file.to_owned()], &lit::Options::default(), None)?;
    match (found.cases.pop_first(), found.unreadable.pop_first()) {
        (Some((_, case)), _) => Ok(case),
        (None, error) => anyhow::bail!("{} cannot be read: {error:?}", file.display()),
    }
}
