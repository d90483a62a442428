//! The events of a run, and what they amount to. Every report derives from them.

use super::flakes::FlakeCeiling;
use crate::model::device::{ChangedVariable, DeviceInfo, Setup};
use crate::model::file_names::ARTEFACTS;
use crate::model::outcome::{Kind, Outcome, Status};
use crate::support::text::one_line;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// Why a run whose log has no end did not finish.
const KILLED: &str = "it was killed";
/// The files that derive from the log, and go when it does.
pub(crate) const REPORT_NAMES: [&str; 3] = ["results.csv", "junit.xml", "report.html"];

#[derive(Clone, Debug)]
pub(crate) enum Event {
    /// The first line.
    Start(Box<Header>),
    /// Replaces any earlier result of that case.
    Result(Box<CaseResult>),
    /// A worker has just died of this kind of failure, and its cases have yet to run alone.
    Inquest(Death, Kind),
    /// The verdict of an inquest: none of those cases did the same alone.
    Death(Death),
    /// Something wrong with the run that is no case's fault.
    Problem { message: String },
    /// The last line, unless the process was killed or a resumed run follows.
    /// Replaces any earlier one.
    Since(Since),
    /// Holds until its case gets another result.
    Triage(Triage),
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
    /// The first release did not record it.
    pub setup: Option<Setup>,
    pub compiler: CompilerInfo,
    pub validation_layer: bool,
    pub spirv_val: bool,
    /// A hash of `cases`, and of the options that decide how they are read.
    pub suite_hash: String,
    /// A hash of the baseline, the lists and the expectations in force.
    pub expectations_hash: String,
    /// The first release had no ceiling.
    pub max_flakes: Option<FlakeCeiling>,
    pub shard: Shard,
    /// The name and hash of every case, those of other shards too, so that a merge knows what a
    /// lost shard owed.
    pub cases: BTreeMap<String, String>,
}

/// A part of a run's setting, in which two runs may differ.
#[derive(Clone, Debug, PartialEq, Eq, strum::Display)]
pub(crate) enum Aspect {
    #[strum(to_string = "the device or its driver")]
    Device,
    #[strum(to_string = "the driver's build")]
    Build,
    /// With the name of a variable.
    #[strum(to_string = "the environment ({0})")]
    Environment(String),
    #[strum(to_string = "the compiler")]
    Compiler,
    #[strum(to_string = "the cases")]
    Cases,
    #[strum(to_string = "the expectations")]
    Expectations,
    #[strum(to_string = "validation")]
    Validation,
    #[strum(to_string = "--max-flakes")]
    FlakeCeiling,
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
        let ceilings = self.max_flakes.zip(other.max_flakes);
        let parts = [
            (Aspect::FlakeCeiling, ceilings.is_some_and(|(a, b)| a != b)),
            (Aspect::Device, !self.device.is_same_as(&other.device)),
            (Aspect::Build, self.has_other_build(other)),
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
        let parts = parts.into_iter().filter(|(_, differs)| *differs);
        let variables = self.changed_variables(other).into_iter();
        let switches = variables.filter(|it| Setup::is_switch(it.name));
        parts
            .map(|(part, _)| part)
            .chain(switches.map(|it| Aspect::Environment(it.name.to_owned())))
            .collect()
    }

    pub fn has_other_build(&self, other: &Header) -> bool {
        let setups = self.setup.as_ref().zip(other.setup.as_ref());
        setups.is_some_and(|(own, other)| own.has_other_build(other))
    }

    pub fn changed_variables<'a>(&'a self, later: &'a Header) -> Vec<ChangedVariable<'a>> {
        let setups = self.setup.as_ref().zip(later.setup.as_ref());
        setups.map_or_else(Vec::new, |(own, later)| own.changes_to(later))
    }

    pub fn driver_build(&self) -> Option<&str> {
        self.setup.as_ref()?.build.as_deref()
    }

    /// The variables that change what the driver does, as `NAME=VALUE`.
    pub fn switches(&self) -> Vec<String> {
        let variables = self.setup.iter().flat_map(|it| &it.variables);
        let switches = variables.filter(|(name, _)| Setup::is_switch(name));
        switches
            .map(|(name, value)| format!("{name}={value}"))
            .collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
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
    /// For a failure, the stages that use each module, such as `vertex, pixel`.
    pub stages: Vec<String>,
    /// The builtins that the case claims, or that its modules declare.
    pub builtins: BTreeSet<String>,
    /// Why the status is not simply the outcome's: an expectation's reason, or what a second run
    /// showed.
    pub note: Option<String>,
    /// The command that runs this case again.
    pub rerun: Option<String>,
    /// Whether this is a surprise that has yet to be run again, alone.
    pub provisional: bool,
}

impl CaseResult {
    /// The result where nothing but a pass is expected.
    pub fn new(name: &str, outcome: Outcome) -> CaseResult {
        CaseResult {
            name: name.to_owned(),
            status: outcome.kind.status(),
            outcome,
            seconds: 0.0,
            modules: Vec::new(),
            stages: Vec::new(),
            builtins: BTreeSet::new(),
            note: None,
            rerun: None,
            provisional: false,
        }
    }
}

/// The earlier run against which a problem is new or old.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Since {
    /// The name of its folder.
    pub run: String,
    /// For each case that was a surprise there, a hash of its cause.
    pub causes: BTreeMap<String, String>,
}

/// Whose fault a case's failure is, in the words of `triage`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Triage {
    pub case: String,
    pub blame: String,
    /// The whole verdict, with its evidence.
    pub verdict: String,
}

/// A worker's death, with the cases that were in flight.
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
    deaths: Vec<Death>,
    /// The deaths that have no verdict in the log.
    inquests: Vec<(Death, Kind)>,
    pub problems: Vec<String>,
    pub since: Option<Since>,
    /// By the names of their cases.
    pub triages: BTreeMap<String, Triage>,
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
            inquests: Vec::new(),
            problems: Vec::new(),
            since: None,
            triages: BTreeMap::new(),
            seconds: 0.0,
            stopped,
        }
    }

    pub fn apply(&mut self, event: Event) {
        match event {
            Event::Start(header) => self.header = *header,
            Event::Since(since) => self.since = Some(since),
            Event::Triage(triage) => _ = self.triages.insert(triage.case.clone(), triage),
            Event::Result(result) => {
                self.triages.remove(&result.name);
                self.results.insert(result.name.clone(), *result);
                self.stopped.get_or_insert_with(|| KILLED.to_owned());
            }
            Event::Inquest(death, kind) => self.inquests.push((death, kind)),
            Event::Death(death) => {
                if let Some(index) = self.inquests.iter().position(|it| it.0 == death) {
                    self.inquests.remove(index);
                }
                self.deaths.push(death);
            }
            Event::Problem { message } if self.problems.contains(&message) => {}
            Event::Problem { message } => self.problems.push(message),
            Event::End { seconds, stopped } => {
                self.seconds += seconds;
                self.stopped = stopped;
            }
        }
    }

    /// The name of the run's folder, which for a nightly run is its date.
    pub fn name(&self) -> String {
        let folder = std::path::absolute(Path::new(".").join(&self.folder)).unwrap_or_default();
        one_line(&folder.file_name().unwrap_or_default().to_string_lossy())
    }

    /// The deaths that no case has reproduced alone.
    pub fn deaths(&self) -> impl Iterator<Item = &Death> {
        self.deaths.iter().chain(self.open_inquests())
    }

    /// Those of [`Run::deaths`] that the log does not give as such yet.
    pub fn open_inquests(&self) -> impl Iterator<Item = &Death> {
        let is_open = |(death, kind): &&(Death, Kind)| {
            let mut results = death.cases.iter().filter_map(|name| self.results.get(name));
            !results.any(|it| it.outcome.kind == *kind || it.outcome.kind.ends_a_worker())
        };
        self.inquests.iter().filter(is_open).map(|(death, _)| death)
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

#[cfg(test)]
pub(crate) mod testing {
    use super::*;

    /// A finished run, whose cases are named `0`, `1` and so on.
    pub fn run_of(results: &[(Status, Kind)]) -> Run {
        let names = (0..results.len()).map(|index| index.to_string());
        let header = Header {
            started: String::new(),
            harness: String::new(),
            device: DeviceInfo::default(),
            setup: None,
            compiler: CompilerInfo::default(),
            validation_layer: false,
            spirv_val: false,
            suite_hash: String::new(),
            expectations_hash: String::new(),
            max_flakes: Some(FlakeCeiling::Percent(1.0)),
            shard: Shard::WHOLE,
            cases: names.clone().map(|name| (name, String::new())).collect(),
        };
        let mut run = Run::new(Path::new(""), header);
        for (name, &(status, kind)) in names.zip(results) {
            let result = CaseResult::new(&name, Outcome::new(kind, ""));
            run.apply(Event::Result(Box::new(CaseResult { status, ..result })));
        }
        run.stopped = None;
        run
    }

    pub fn death(case: &str) -> Death {
        Death {
            cause: String::new(),
            cases: vec![case.to_owned()],
            last_output: String::new(),
            excused: false,
        }
    }
}
