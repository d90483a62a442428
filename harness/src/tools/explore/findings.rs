//! From a failing seed to a folder that is ready to file, unless its cause is known.

use super::cause::Cause;
use super::generate;
use super::search::Failure;
use super::stored::{self, Finding};
use crate::compile::{Compiler, Route};
use crate::execute::reference::{Choice, Reference};
use crate::formats::discover::discover;
use crate::formats::{lit, reduced};
use crate::model::case::Case;
use crate::model::device::Validation;
use crate::model::outcome::Kind;
use crate::model::plan::Module;
use crate::model::source::{Language, Source};
use crate::run::{Device, artefacts};
use crate::support::text::{one_line, say};
use crate::support::{output, scratch};
use crate::tools::lab::Lab;
use crate::tools::triage::{self, Blame, Survey, Verdict};
use crate::tools::{export, reduce};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The folders in a finding's own.
pub(super) const REDUCED: &str = "reduced";
const ORIGINAL: &str = "seed";
/// What is left of a failure that did not repeat.
const FAILURE: &str = "failure";
pub(super) const EXPORT: &str = "export";

const REPEATS: usize = 3;
/// A reduction gets what is left of the budget, within these.
const REDUCTION_TIME: (Duration, Duration) = (Duration::from_secs(20), Duration::from_secs(90));

pub(super) struct Findings {
    folder: PathBuf,
    devices: Arc<[Device]>,
    pub all: Vec<Kept>,
}

pub(super) struct Kept {
    pub folder: PathBuf,
    pub finding: Finding,
    /// Whether this run has found it first.
    pub is_new: bool,
    /// Whether it lies in this run's folder.
    pub is_own: bool,
}

impl Kept {
    fn covers(&self, cause: &Cause) -> bool {
        let own = self.finding.cause();
        if self.is_new {
            own.is_like(cause)
        } else {
            own.silences(cause)
        }
    }
}

impl Findings {
    /// `new_names` are the findings of the run that is resumed.
    pub fn open(
        folder: &Path,
        known: &[PathBuf],
        devices: Arc<[Device]>,
        new_names: &[String],
    ) -> anyhow::Result<Findings> {
        let mut all: Vec<Kept> = Vec::new();
        for root in [folder]
            .into_iter()
            .chain(known.iter().map(PathBuf::as_path))
        {
            let files = walkdir::WalkDir::new(root)
                .sort_by_file_name()
                .into_iter()
                .flatten();
            for file in files.filter(|it| it.file_name() == stored::FINDING) {
                let (finding, is_own) = (Finding::read(file.path())?, root == folder);
                if all.iter().all(|it| it.finding != finding) {
                    all.push(Kept {
                        folder: file.path().with_file_name(""),
                        is_new: is_own && new_names.contains(&finding.name),
                        finding,
                        is_own,
                    });
                }
            }
        }
        Ok(Findings {
            folder: folder.to_owned(),
            devices,
            all,
        })
    }

    pub fn new_names(&self) -> Vec<String> {
        self.all
            .iter()
            .filter(|it| it.is_new)
            .map(|it| it.finding.name.clone())
            .collect()
    }

    /// Returns whether an earlier run has found the cause.
    pub fn study(&mut self, failure: Failure, deadline: Instant) -> anyhow::Result<bool> {
        let Failure {
            seed,
            host,
            case,
            compiler,
            attempt,
            has_reached_device,
            folder: _files,
        } = failure;
        let (device, kind) = (&self.devices[0], attempt.outcome.kind);
        let driver = format!("driver {}", device.info().driver);
        let trace = attempt
            .plan
            .as_ref()
            .filter(|_| kind == Kind::Crash)
            .and_then(|plan| device.executor.trace(plan));
        let place = Cause::by_place(
            &if kind.is_compilers() {
                compiler.name()
            } else {
                driver.clone()
            },
            &attempt.outcome,
            trace,
        );
        if let Some(is_known) = place
            .as_ref()
            .and_then(|cause| self.count_again(cause, seed).transpose())
        {
            return is_known;
        }

        // What the reference finds wrong is no work for a driver.
        let devices = if has_reached_device {
            self.devices.clone()
        } else {
            self.reference(&compiler)
        };
        let lab = Lab {
            is_generated: true,
            ..Lab::new(Box::new(case), devices.clone(), vec![compiler.clone()])
        };
        let survey = Survey::measure(&lab, REPEATS);
        let verdict = triage::decide(&survey);
        let work = scratch::folder()?;
        let budget = deadline
            .saturating_duration_since(Instant::now())
            .clamp(REDUCTION_TIME.0, REDUCTION_TIME.1);
        let options = reduce::Options {
            out: work.path().to_owned(),
            budget,
            spirv: false,
            may_move: true,
        };
        let reduction = reduce::reduce(&survey, &verdict, &options, &|_| {}).ok();
        let party = match verdict.blame {
            Blame::Driver => driver,
            Blame::Compiler => compiler.name(),
            // It failed once, beside other cases.
            Blame::None => Blame::Flaky.to_string(),
            other => other.to_string(),
        };
        let cause = place.unwrap_or_else(|| {
            let modules = reduction
                .iter()
                .flat_map(|it| &it.candidate.sources)
                .filter_map(|source| as_written(source, &compiler));
            let cause = Cause::by_instructions(
                &party,
                &attempt.outcome,
                &modules.collect::<Vec<_>>(),
                host,
            );
            // What could not be reduced must not stand for every later failure of its kind.
            if reduction.is_some() {
                cause
            } else {
                Cause {
                    fault: format!("{}, not reduced", cause.fault),
                    ..cause
                }
            }
        });
        if let Some(is_known) = self
            .count_again(&cause, seed)?
            .filter(|_| !self.is_simplest(&cause))
        {
            return Ok(is_known);
        }

        let name = self.free_name(seed);
        let folder = self.folder.join(&name);
        for (file, text) in generate::generate(seed).files {
            output::write(&folder.join(ORIGINAL).join(file), text)?;
        }
        let small = match reduction {
            Some(_) => Some(Lab::new(
                keep_reduced(work.path(), &folder.join(REDUCED))?,
                devices,
                vec![compiler.clone()],
            )),
            None => None,
        };
        let small = small
            .as_ref()
            .map(|lab| Survey::measure(lab, REPEATS))
            .map(|survey| (triage::decide(&survey), survey));
        // The report is of the reduced case, as long as that has the same verdict.
        let (verdict, survey) = small
            .as_ref()
            .filter(|(own, _)| own.blame == verdict.blame)
            .map_or((&verdict, &survey), |(own, survey)| (own, survey));
        let mut title = file(verdict, survey, &folder)?;
        if verdict.blame == Blame::None {
            artefacts::save(&attempt, &folder.join(FAILURE))?;
            title = format!(
                "{} in one run, and in none after it",
                one_line(&attempt.outcome.to_string())
            );
        }
        say!("{}: {}", name, one_line(&title));
        let mut finding = Finding::new(name, title, verdict, compiler.label(), seed, cause.clone());
        for earlier in self
            .all
            .extract_if(.., |it| it.is_new && it.finding.cause().is_like(&cause))
        {
            finding.absorb(earlier.finding);
            output::remove(&earlier.folder);
        }
        finding.write(&folder)?;
        self.all.push(Kept {
            folder,
            finding,
            is_new: true,
            is_own: true,
        });
        Ok(false)
    }

    /// One seed may give another finding with another compiler or device.
    fn free_name(&self, seed: u64) -> String {
        let plain = generate::name_of(seed);
        let numbered = (2..).map(|number| format!("{plain}-{number}"));
        let mut names = [plain.clone()].into_iter().chain(numbered);
        let is_free = |name: &String| !self.folder.join(name).join(stored::FINDING).exists();
        names.find(is_free).expect("the names never end")
    }

    fn reference(&self, compiler: &Compiler) -> Arc<[Device]> {
        let reference = Reference::new(Choice::Nominal, compiler.timeout);
        Arc::new([Device::new(Box::new(reference), Validation::WhereInstalled)])
    }

    /// Whether `cause` has fewer marks than each finding that is like it, and only this run has those.
    fn is_simplest(&self, cause: &Cause) -> bool {
        let mut alike = self.all.iter().filter(|it| it.covers(cause));
        alike.all(|it| it.is_new && cause.marks.len() < it.finding.cause().marks.len())
    }

    /// Adds the seed to the finding that has this cause, if one has. Gives whether that is from an
    /// earlier run.
    fn count_again(&mut self, cause: &Cause, seed: u64) -> anyhow::Result<Option<bool>> {
        let alike = self.all.iter_mut().filter(|it| it.covers(cause));
        let Some(kept) = alike.min_by_key(|it| it.is_new) else {
            return Ok(None);
        };
        if kept.is_own {
            kept.finding.add_seed(seed);
            kept.finding.write(&kept.folder)?;
        }
        Ok(Some(!kept.is_new))
    }
}

/// The module that is nearest to a source's text, whichever compiler is at fault.
fn as_written(source: &Source, compiler: &Compiler) -> Option<Module> {
    let plain = match compiler.language() {
        Language::Hlsl => Compiler::new(Route::Hlslc).with_flags(&["-O0"]),
        Language::Glsl => Compiler::new(Route::Shaderc),
    };
    plain.compile(source).ok()
}

/// Copies a reduced case, and reads the copy.
fn keep_reduced(from: &Path, to: &Path) -> anyhow::Result<Box<dyn Case>> {
    output::copy_folder(from, to)?;
    let mut found = discover(
        &[to.join(reduced::FILE_NAME)],
        &lit::Options::default(),
        None,
    )?;
    match (found.cases.pop_first(), found.unreadable.pop_first()) {
        (Some((_, case)), _) => Ok(case),
        (None, error) => anyhow::bail!("the reduced case cannot be read: {error:?}"),
    }
}

/// Writes the verdict and the export, and returns the report's title.
fn file(verdict: &Verdict, survey: &Survey, folder: &Path) -> anyhow::Result<String> {
    triage::save(verdict, survey, folder)?;
    Ok(export::export(
        survey,
        verdict,
        &lit::Options::default(),
        &folder.join(EXPORT),
    )?
    .title)
}
