//! The options that say which results are expected.

use crate::formats::discover::is_bundled;
use crate::results::expectations::{Baseline, Expectations, NameList, file};
use crate::run::options::Selection;
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Expectations")]
pub(super) struct ExpectOptions {
    /// Known results, as lines of name,Status: an earlier results.csv will do
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Cases not to run, as a regular expression on each line
    #[arg(long, value_name = "FILE")]
    skips: Vec<PathBuf>,
    /// Cases whose failures do not count, as a regular expression on each line
    #[arg(long, value_name = "FILE")]
    flakes: Vec<PathBuf>,
    /// Known failures with their reasons [default: expectations.yaml beside the suites folder]
    #[arg(long, value_name = "FILE")]
    expectations: Vec<PathBuf>,
    /// Do not look for expectations.yaml
    #[arg(long, conflicts_with = "expectations")]
    no_expectations: bool,
}

impl ExpectOptions {
    /// Reads the expectations, with the entries for every device and compiler.
    pub fn read(&self, selection: &Selection) -> anyhow::Result<Expectations> {
        let mut entries = Vec::new();
        if self.expectations.is_empty() && !self.no_expectations {
            entries = entries_beside(selection)?;
        }
        for path in &self.expectations {
            entries.extend(file::File::read(path)?.expectations);
        }
        Ok(Expectations {
            baseline: match &self.baseline {
                Some(path) => Baseline::read(path)?,
                None => Baseline::default(),
            },
            skips: NameList::read(&self.skips)?,
            flakes: NameList::read(&self.flakes)?,
            entries,
        })
    }
}

/// The entries of the files beside the selected suites. None excuses a case of another suite.
fn entries_beside(selection: &Selection) -> anyhow::Result<Vec<file::Entry>> {
    let paths = selection.paths()?;
    let files: BTreeSet<_> = paths
        .iter()
        .map(|path| file::File::beside_suites(path))
        .collect();
    let found = (files.len() > 1).then(|| selection.find()).transpose()?;
    let mut entries = Vec::new();
    for path in files.iter().flatten() {
        let mut own = file::File::read(path)?.expectations;
        if let Some(found) = &found {
            let cases = found.cases.values().filter(|case| {
                case.path().and_then(file::File::beside_suites).as_ref() == Some(path)
            });
            let names: Vec<_> = cases.map(|case| case.name().to_owned()).collect();
            for entry in &mut own {
                entry.cases = names
                    .iter()
                    .filter(|name| entry.covers(name))
                    .cloned()
                    .collect();
            }
        }
        entries.extend(own);
    }
    // For the bundled suite, `expect` writes its file in the current folder.
    let here = PathBuf::from(file::FILE_NAME);
    if paths.iter().any(|path| is_bundled(path)) && here.is_file() {
        entries.extend(file::File::read(&here)?.expectations);
    }
    Ok(entries)
}
