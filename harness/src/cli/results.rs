//! The commands that read runs: `merge`, `diff`, `report` and `expect`.

use crate::formats::discover;
use crate::formats::lit;
use crate::model::exit::{CouldNotTest, Exit};
use crate::model::outcome::Status;
use crate::results::events::{REPORT_NAMES, Run};
use crate::results::expectations::{file, update};
use crate::results::report;
use crate::run::DEFAULT_FOLDER;
use crate::support::text::{complain, plain, say};
use crate::support::{files, output, yaml};
use anyhow::{Context, bail};
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
pub(crate) struct MergeArguments {
    /// The shards' --out folders
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    since: SinceOption,
}

#[derive(clap::Args, Debug)]
pub(super) struct SinceOption {
    /// Mark the problems that this earlier run did not have as new
    #[arg(long, value_name = "DIR")]
    since: Option<PathBuf>,
}

impl SinceOption {
    /// A night that is damaged must not cost the next one, so it is only warned of.
    pub fn read(&self) -> Option<Run> {
        let warn = |error: &anyhow::Error| complain!("warning: {}", plain(&format!("{error:#}")));
        Run::read(self.since.as_ref()?).inspect_err(warn).ok()
    }
}

pub(crate) fn merge(arguments: &MergeArguments) -> anyhow::Result<Exit> {
    let (mut shards, mut unreadable) = (Vec::new(), Vec::new());
    for folder in &arguments.shards {
        match Run::read(folder) {
            Ok(shard) => shards.push(shard),
            Err(error) => unreadable.push(format!("{error:#}")),
        }
    }
    if shards.is_empty() {
        bail!(CouldNotTest(format!(
            "there is no shard to merge: {}",
            unreadable.join("; ")
        )));
    }
    let run = report::merge(
        &shards,
        unreadable,
        arguments.since.read().as_ref(),
        &arguments.out,
    )?;
    report::summary(&run);
    Ok(report::conclusion(&run).0)
}

#[derive(clap::Args, Debug)]
pub(crate) struct DiffArguments {
    /// The earlier run's folder
    old: PathBuf,
    /// The later run's folder
    new: PathBuf,
}

pub(crate) fn diff(arguments: &DiffArguments) -> anyhow::Result<Exit> {
    Ok(report::diff(
        &Run::read(&arguments.old)?,
        &Run::read(&arguments.new)?,
    ))
}

#[derive(clap::Args, Debug)]
pub(crate) struct ReportArguments {
    /// The runs' folders. One that was killed before it wrote its reports gets them
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,
    /// Write history.html here
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    out: PathBuf,
}

pub(crate) fn history(arguments: &ReportArguments) -> anyhow::Result<Exit> {
    let runs: Vec<_> = arguments
        .runs
        .iter()
        .map(|folder| Run::read(folder))
        .collect::<Result<_, _>>()?;
    for run in &runs {
        let exists = |name: &&str| run.folder.join(name).exists();
        if !REPORT_NAMES.iter().all(exists) {
            report::write_all(run)?;
        }
    }
    let path = arguments.out.join("history.html");
    output::write(&path, report::history(runs, &arguments.out)?)?;
    say!("Report: {}", path.display());
    Ok(Exit::AsExpected)
}

#[derive(clap::Args, Debug)]
pub(crate) struct ExpectArguments {
    /// The run's folder
    #[arg(value_name = "DIR")]
    run: PathBuf,
    /// Why the run's new failures are to be expected
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// The file to rewrite. Its comments are not kept
    #[arg(long, value_name = "FILE", default_value = file::FILE_NAME)]
    expectations: PathBuf,
}

pub(crate) fn expect(arguments: &ExpectArguments) -> anyhow::Result<Exit> {
    let (run, path) = (Run::read(&arguments.run)?, &arguments.expectations);
    if run.stopped.is_some() || run.counts().contains_key(&Status::Missing) {
        bail!(
            "the run in {} did not finish, so it cannot say what to expect",
            run.folder.display()
        );
    }
    let mut file = if path.exists() {
        file::File::read(path)?
    } else {
        file::File::default()
    };
    let suites = discover::discover(
        &[path.with_file_name("suites")],
        &lit::Options::default(),
        None,
    )
    .ok();
    let names = suites
        .filter(|found| found.unreadable.is_empty())
        .map(|found| found.cases.into_keys().collect());
    let mut changes = update::drop_stale(&mut file, &run, names.as_ref());
    for mut entry in update::new_entries(&file, &run) {
        let reason = arguments
            .reason
            .clone()
            .filter(|reason| !reason.trim().is_empty());
        entry.reason = reason.with_context(|| {
            format!(
                "`{}` is a new {}: say why with --reason",
                entry.cases[0], entry.expect
            )
        })?;
        for name in &entry.cases {
            changes.push(format!("added {name}: {}", entry.expect));
        }
        file.expectations.push(entry);
    }
    if !changes.is_empty() {
        files::write(path, yaml::to_text(&file)?)?;
    }
    for change in &changes {
        say!("{}", plain(change));
    }
    say!("{} is up to date.", path.display());
    Ok(Exit::AsExpected)
}
