//! `results.jsonl`: the append-only log of a run, from which every report derives.

use super::stored;
use crate::model::device::DeviceInfo;
use crate::model::outcome::{Outcome, Status};
use crate::support::stored::check_json_version;
use anyhow::{Context, bail};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

/// Why a run whose log has no end did not finish.
const KILLED: &str = "it was killed";
pub(crate) const FILE_NAME: &str = crate::model::file_names::LOG;
/// The files that derive from the log, and go when it does.
pub(crate) const REPORT_NAMES: [&str; 3] = ["results.csv", "junit.xml", "report.html"];

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// The first line.
    Start(Box<Header>),
    /// Replaces any earlier result of that case.
    Result(Box<CaseResult>),
    Death(Death),
    /// Something wrong with the run that is no case's fault.
    Problem {
        message: String,
    },
    /// The last line, unless the process was killed or a resumed run follows.
    End {
        seconds: f64,
        /// Why the run did not finish.
        stopped: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Header {
    /// When the run started, as RFC 3339 in UTC.
    pub started: String,
    pub harness: String,
    pub device: DeviceInfo,
    pub compiler: CompilerInfo,
    pub validation_layer: bool,
    pub spirv_val: bool,
    /// A hash of `cases`, and of the options that decide how they are read.
    pub suite_hash: String,
    /// A hash of the baseline, the lists and the expectations in force.
    pub expectations_hash: String,
    pub shard: Shard,
    /// The name and hash of every case, those of other shards too, so that a merge knows what a
    /// lost shard owed.
    pub cases: BTreeMap<String, String>,
}

/// A part of a run's setting, in which two runs may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Aspect {
    #[strum(to_string = "the device or its driver")]
    Device,
    #[strum(to_string = "the compiler")]
    Compiler,
    #[strum(to_string = "the cases")]
    Cases,
    #[strum(to_string = "the expectations")]
    Expectations,
    #[strum(to_string = "validation")]
    Validation,
    #[strum(to_string = "the shard")]
    Shard,
    #[strum(to_string = "the number of shards")]
    ShardCount,
}

impl Aspect {
    /// Such as `the compiler and the cases`.
    pub fn list(aspects: &[Aspect]) -> String {
        let names: Vec<_> = aspects.iter().map(Aspect::to_string).collect();
        names.join(" and ")
    }
}

impl Header {
    /// What keeps the results of two runs from standing together as one.
    pub fn differences(&self, other: &Header) -> Vec<Aspect> {
        let parts = [
            (Aspect::Device, !self.device.is_same_as(&other.device)),
            (Aspect::Compiler, self.compiler != other.compiler),
            (Aspect::Cases, self.suite_hash != other.suite_hash),
            (
                Aspect::Expectations,
                self.expectations_hash != other.expectations_hash,
            ),
            (
                Aspect::Validation,
                (self.validation_layer, self.spirv_val)
                    != (other.validation_layer, other.spirv_val),
            ),
        ];
        parts
            .into_iter()
            .filter_map(|(aspect, differs)| differs.then_some(aspect))
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct CompilerInfo {
    pub name: String,
    pub version: String,
    pub flags: Vec<String>,
}

impl std::fmt::Display for CompilerInfo {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.name, self.version)?;
        self.flags.iter().try_for_each(|flag| write!(f, " {flag}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// The shard's number, counted from 1.
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 1, count: 1 };

    /// Deals out the cases, in the order of their names, so that each shard gets its share of a
    /// slow folder.
    pub fn select<T>(self, sorted: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        sorted
            .skip(self.index.saturating_sub(1))
            .step_by(self.count.max(1))
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let shard = text.split_once('/').and_then(|(i, n)| {
            Some(Shard {
                index: i.parse().ok()?,
                count: n.parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N, with I from 1 to N")
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CaseResult {
    pub name: String,
    pub status: Status,
    pub outcome: Outcome,
    pub seconds: f64,
    /// The hash of each module.
    pub modules: Vec<String>,
    /// Why the status is not simply the outcome's: an expectation's reason, or what a second run
    /// showed.
    pub note: Option<String>,
    /// The command that runs this case again.
    pub rerun: Option<String>,
    /// Whether this is a surprise that has yet to be run again, alone.
    pub provisional: bool,
}

/// A worker's death that none of the cases in flight reproduced alone.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Death {
    pub cause: String,
    pub cases: Vec<String>,
    pub last_output: String,
    /// Whether one of the cases is a known flake.
    pub excused: bool,
}

impl std::fmt::Display for Death {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{}\nIn flight: {}\n{}",
            self.cause,
            self.cases.join(", "),
            self.last_output
        )
    }
}

/// What a log amounts to.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    /// The folder that holds the log and the artefacts.
    pub folder: PathBuf,
    pub header: Header,
    pub results: BTreeMap<String, CaseResult>,
    pub deaths: Vec<Death>,
    pub problems: Vec<String>,
    pub seconds: f64,
    pub stopped: Option<String>,
}

impl Run {
    pub fn new(folder: &Path, header: Header) -> Run {
        let stopped = Some(KILLED.to_owned());
        Run {
            folder: folder.to_owned(),
            header,
            results: BTreeMap::new(),
            deaths: Vec::new(),
            problems: Vec::new(),
            seconds: 0.0,
            stopped,
        }
    }

    /// Reads a run from its folder, or from the log itself.
    pub fn read(path: &Path) -> anyhow::Result<Run> {
        let path = if path.is_file() {
            path.to_owned()
        } else {
            path.join(FILE_NAME)
        };
        read_log(&path)?.0.with_context(|| {
            format!(
                "{} is empty, or cut short in its first line",
                path.display()
            )
        })
    }

    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Start(header) => self.header = *header,
            Event::Result(result) => {
                self.results.insert(result.name.clone(), *result);
                self.stopped.get_or_insert_with(|| KILLED.to_owned());
            }
            Event::Death(death) => self.deaths.push(death),
            Event::Problem { message } if self.problems.contains(&message) => {}
            Event::Problem { message } => self.problems.push(message),
            Event::End { seconds, stopped } => {
                self.seconds += seconds;
                self.stopped = stopped;
            }
        }
    }

    /// The cases that this run should have a result for, in order, with those results.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.header
            .shard
            .select(self.header.cases.keys())
            .map(|name| self.row(name))
    }

    pub fn row<'a>(&'a self, name: &'a str) -> Row<'a> {
        let result = self.results.get(name);
        Row {
            name,
            status: result.map_or(Status::Missing, |result| result.status),
            result,
        }
    }

    pub fn counts(&self) -> BTreeMap<Status, usize> {
        let mut counts = BTreeMap::new();
        for row in self.rows() {
            *counts.entry(row.status).or_default() += 1;
        }
        counts
    }

    /// Where a failed case's sources, modules and pictures are.
    pub fn artefacts(&self, name: &str) -> PathBuf {
        artefacts(&self.folder, name)
    }
}

pub(crate) const ARTEFACTS: &str = "failures";

pub(crate) fn artefacts(folder: &Path, name: &str) -> PathBuf {
    folder
        .join(ARTEFACTS)
        .join(crate::support::files::safe_name(name))
}

#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub name: &'a str,
    pub status: Status,
    pub result: Option<&'a CaseResult>,
}

/// Returns the run, and the length of the log's whole lines. A last line with no end is what a kill
/// or a full disk leaves.
fn read_log(path: &Path) -> anyhow::Result<(Option<Run>, u64)> {
    let mut reader = BufReader::new(
        File::open(path).with_context(|| format!("cannot read {}", path.display()))?,
    );
    let (mut run, mut length, mut line) = (None::<Run>, 0, Vec::new());
    for number in 1.. {
        line.clear();
        reader.read_until(b'\n', &mut line)?;
        if !line.ends_with(b"\n") {
            break;
        }
        length += line.len() as u64;
        let at = || format!("{}:{number}", path.display());
        let damaged = || format!("{}: this line is damaged, or is not from a run's log", at());
        if line.trim_ascii().is_empty() {
            continue;
        }
        if run.is_none() {
            let first: serde_json::Value = serde_json::from_slice(&line).with_context(damaged)?;
            if let Err(why) = check_json_version(&first, stored::VERSION) {
                bail!("{}: {why}", at());
            }
        }
        let event: stored::Event = serde_json::from_slice(&line).with_context(damaged)?;
        match (&mut run, Event::from(event)) {
            (None, Event::Start(header)) => {
                run = Some(Run::new(path.parent().unwrap_or(Path::new("")), *header))
            }
            (None, _) | (Some(_), Event::Start(_)) => {
                bail!("{}: a log has one `start` event, on its first line", at())
            }
            (Some(run), event) => run.apply(event),
        }
    }
    Ok((run, length))
}

/// The log of a folder, locked against other runs.
pub(crate) struct Log {
    file: File,
    path: PathBuf,
}

impl Log {
    pub fn open(folder: &Path) -> anyhow::Result<Log> {
        let path = folder.join(FILE_NAME);
        let file = std::fs::create_dir_all(folder)
            .and_then(|()| File::options().append(true).create(true).open(&path))
            .with_context(|| format!("cannot write {}", path.display()))?;
        // Some network file systems have no locks, which is no reason not to run.
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            bail!("another run is writing to {}", folder.display());
        }
        Ok(Log { file, path })
    }

    /// The run so far, if there is one, with the log ready to continue it.
    pub fn resume(&mut self) -> anyhow::Result<Option<Run>> {
        let (run, length) = read_log(&self.path)?;
        self.file.set_len(length)?;
        Ok(run)
    }

    /// Removes an earlier run, so that none of its files can be taken for this one's.
    pub fn clear(&mut self) -> anyhow::Result<()> {
        if self.file.metadata()?.len() > 0 {
            let _ = std::fs::remove_dir_all(self.path.with_file_name(ARTEFACTS));
            for report in REPORT_NAMES {
                let _ = std::fs::remove_file(self.path.with_file_name(report));
            }
            self.file.set_len(0)?;
        }
        Ok(())
    }

    pub fn append(&mut self, event: &Event) -> anyhow::Result<()> {
        let mut line = serde_json::to_vec(&stored::Event::from(event.clone()))?;
        line.push(b'\n');
        self.file
            .write_all(&line)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}
