//! The findings of this run and of earlier ones. A failure joins the one with its cause, or becomes
//! a new one.

use super::cause::Cause;
use super::generate;
use super::search::{Searcher, Tried};
use super::stored::{self, Finding};
use super::study::{Specimen, Study, cause_by_place};
use crate::run::Device;
use crate::support::output;
use crate::support::text::{one_line, say};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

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
    pub fn study(
        &mut self,
        failure: Tried,
        searcher: &Searcher,
        deadline: Instant,
    ) -> anyhow::Result<bool> {
        let (seed, compiler) = (failure.blueprint.seed, failure.compiler.label());
        let place = cause_by_place(&failure, &self.devices[0]);
        if let Some(cause) = &place
            && let Some(is_known) = self.count_again(cause, seed)?
        {
            return Ok(is_known);
        }
        let (original, shrunk) = Specimen::of(failure, searcher, &self.devices, deadline)?;
        let study = Study::of(&original, shrunk.as_ref(), deadline)?;
        let cause = place.map_or_else(|| study.cause(searcher), Ok)?;
        if let Some(is_known) = self.count_again(&cause, seed)?
            && !self.is_simplest(&cause)
        {
            return Ok(is_known);
        }

        let name = self.free_name(seed);
        let folder = self.folder.join(&name);
        let (title, verdict) = study.file(&folder)?;
        say!("{}: {}", name, one_line(&title));
        let mut finding = Finding::new(name, title, verdict, compiler, seed, cause.clone());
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
