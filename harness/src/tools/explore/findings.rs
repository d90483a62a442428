//! The findings of this run and of earlier ones. A failure joins the one with its cause, or becomes
//! a new one.

use super::cause::Cause;
use super::generate;
use super::search::{Searcher, Tried};
use super::stored::{self, Finding};
use super::study::{ORIGINAL, REDUCED, Specimen, Study, cause_by_place, read_case};
use crate::formats::reduced;
use crate::model::case::Case;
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
    /// The seeds of this run that have been put down to it.
    pub seeds: Vec<u64>,
    /// Whether the case of an earlier run's finding passes today, once that has been tried.
    is_mended: Option<bool>,
}

impl Kept {
    fn covers(&self, cause: &Cause) -> bool {
        let own = self.finding.cause();
        if self.is_new {
            own.is_like(cause)
        } else {
            own.silences(cause) && self.is_mended != Some(true)
        }
    }

    /// A bug that is gone must not hide another that only looks like it.
    fn check_whether_mended(&mut self, searcher: &Searcher) {
        let places = [
            self.folder.join(REDUCED).join(reduced::FILE_NAME),
            // `adopt` puts the case beside the finding.
            self.folder.join(reduced::FILE_NAME),
            self.folder.join(ORIGINAL).join(format!(
                "{}.yaml",
                generate::name_of(self.finding.seeds.first().copied().unwrap_or_default())
            )),
        ];
        let case = places
            .iter()
            .find(|it| it.exists())
            .and_then(|it| read_case(it).ok());
        let passes = |case: Box<dyn Case>| searcher.passes(case.as_ref(), &self.finding.compiler);
        self.is_mended = Some(!self.finding.is_flaky() && case.is_some_and(passes));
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
                        seeds: Vec::new(),
                        is_mended: None,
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
            && let Some(is_known) = self.count_again(cause, seed, searcher)?
        {
            return Ok(is_known);
        }
        let (original, shrunk) = Specimen::of(failure, searcher, &self.devices, deadline)?;
        let study = Study::of(&original, shrunk.as_ref(), deadline)?;
        let cause = place.map_or_else(|| study.cause(searcher), Ok)?;
        if let Some(is_known) = self.count_again(&cause, seed, searcher)?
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
            say!(
                "  It takes the place of {}, as a simpler case of one cause.",
                earlier.finding.name
            );
            finding.absorb(earlier.finding);
            output::remove(&earlier.folder);
        }
        finding.write(&folder)?;
        self.all.push(Kept {
            folder,
            finding,
            is_new: true,
            is_own: true,
            seeds: vec![seed],
            is_mended: None,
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
        alike.all(|it| it.is_new && cause.telling().len() < it.finding.cause().telling().len())
    }

    /// Adds the seed to the finding that has this cause, if one has. Gives whether that is from an
    /// earlier run.
    fn count_again(
        &mut self,
        cause: &Cause,
        seed: u64,
        searcher: &Searcher,
    ) -> anyhow::Result<Option<bool>> {
        for kept in &mut self.all {
            if !kept.is_new && kept.is_mended.is_none() && kept.covers(cause) {
                kept.check_whether_mended(searcher);
            }
        }
        let alike = self.all.iter_mut().filter(|it| it.covers(cause));
        let Some(kept) = alike.min_by_key(|it| it.is_new) else {
            return Ok(None);
        };
        kept.seeds.push(seed);
        if kept.is_own {
            kept.finding.add_seed(seed);
            kept.finding.write(&kept.folder)?;
        }
        Ok(Some(!kept.is_new))
    }
}
