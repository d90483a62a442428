//! The options that say which results are expected.

use crate::formats::discover::is_bundled;
use crate::results::expectations::{Baseline, Expectations, NameList, file};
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
    pub fn read(&self, paths: &[PathBuf]) -> anyhow::Result<Expectations> {
        let mut own = self.expectations.clone();
        if own.is_empty() && !self.no_expectations {
            own = paths
                .iter()
                .filter_map(|path| file::File::beside_suites(path))
                .collect();
            own.dedup();
            // For the bundled suite, `expect` writes its file in the current folder.
            let here = PathBuf::from(file::FILE_NAME);
            if paths.iter().any(|path| is_bundled(path)) && here.is_file() {
                own.push(here);
            }
        }
        let own: Vec<_> = own
            .iter()
            .map(|path| file::File::read(path))
            .collect::<Result<_, _>>()?;
        Ok(Expectations {
            baseline: match &self.baseline {
                Some(path) => Baseline::read(path)?,
                None => Baseline::default(),
            },
            skips: NameList::read(&self.skips)?,
            flakes: NameList::read(&self.flakes)?,
            entries: own.into_iter().flat_map(|file| file.expectations).collect(),
        })
    }
}
