//! Cases as tests of `cargo test` and `cargo nextest`.

use crate::compile::{Compiler, Route, isolated};
use crate::execute::worker::{self, Settings};
use crate::formats::discover;
use crate::formats::lit;
use crate::model::case::Case;
use crate::model::device::Validation;
use crate::model::outcome::{Kind, Status};
use crate::results::events;
use crate::results::expectations::{Expectations, file::File};
use crate::results::report::describe_device;
use crate::run::{self, Device};
use crate::support::jobs;
use crate::support::text::complain;
use anyhow::bail;
use libtest_mimic::{Arguments, Completion, Failed, Trial};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, OnceLock};

/// A test executable is its own worker.
const WORKER_FLAG: &str = "--shaderproof-worker";

const ORPHANS_TEST: &str = "every-golden-has-a-case";

/// The `main` of a test target with `harness = false`: each case in these files and folders is a
/// test.
///
/// `SHADERPROOF_DEVICE` and `SHADERPROOF_COMPILER` stand for `--device` and `--compiler`. Where
/// `CI` is set, a missing device, validation layer or spirv-val fails every test; elsewhere the
/// tests are ignored for want of a device.
pub fn test_main(paths: &[impl AsRef<Path>]) -> ExitCode {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|word| word == WORKER_FLAG)
    {
        worker::serve();
    }
    isolated::serve_if_child();
    let result = run_tests(
        paths.iter().map(|path| path.as_ref().to_owned()).collect(),
        &Arguments::from_args(),
    );
    result.unwrap_or_else(|error| {
        complain!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run_tests(paths: Vec<PathBuf>, arguments: &Arguments) -> anyhow::Result<ExitCode> {
    // nextest starts a process for each test, which need not read the whole suite.
    let only = arguments
        .filter
        .as_deref()
        .filter(|name| arguments.exact && *name != ORPHANS_TEST);
    let found = discover::discover(&paths, &lit::Options::default(), only)?;
    let route = std::env::var("SHADERPROOF_COMPILER").map_or(Ok(Route::Hlslc), |text| text.parse());
    let compiler = Compiler::new(route.map_err(anyhow::Error::msg)?);
    let shared = Arc::new(Shared {
        paths,
        compiler,
        only_lists: arguments.list,
        rig: OnceLock::new(),
    });

    // nextest shows whatever it has started as passed or failed, so it must learn of a skip when it
    // lists the tests.
    let cases: Vec<_> = found.cases.into_values().collect();
    let lists_skips = arguments.list && arguments.ignored;
    let skips = jobs::in_parallel(&cases, jobs::default_jobs(), |case| {
        lists_skips && shared.will_skip(case.as_ref())
    })?;
    let trial = |(case, skips): (Box<dyn Case>, bool)| {
        let shared = shared.clone();
        let name = case.name().to_owned();
        let test = move || shared.test(case.as_ref());
        Trial::ignorable_test(name, test).with_ignored_flag(skips)
    };
    let mut trials: Vec<_> = cases.into_iter().zip(skips).map(trial).collect();
    for (name, error) in found.unreadable {
        trials.push(Trial::test(name, move || Err(error.into())));
    }
    trials.push(Trial::test(ORPHANS_TEST, move || {
        match &found.orphaned_goldens[..] {
            [] => Ok(()),
            orphans => Err(format!("no case uses {orphans:#?}").into()),
        }
    }));

    let conclusion = libtest_mimic::run(arguments, trials);
    if let Some(Ok((device, _))) = shared.rig.get()
        && device.report_deaths()?
    {
        return Ok(ExitCode::FAILURE);
    }
    Ok(conclusion.exit_code())
}

struct Shared {
    paths: Vec<PathBuf>,
    compiler: Compiler,
    only_lists: bool,
    /// The device and the expectations for it, which the first test to run opens.
    rig: OnceLock<anyhow::Result<(Device, Expectations)>>,
}

fn in_ci() -> bool {
    std::env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&value.as_str()))
}

impl Shared {
    fn open(&self) -> anyhow::Result<(Device, Expectations)> {
        let is_strict = in_ci() && !self.only_lists;
        let usual = if self.only_lists {
            Validation::Off
        } else {
            Validation::WhereInstalled
        };
        let device = Device::open(Settings {
            arguments: vec![WORKER_FLAG.into()],
            device: std::env::var("SHADERPROOF_DEVICE").ok(),
            validation: if is_strict { Validation::On } else { usual },
            ..Settings::new(std::env::current_exe()?)
        })?;
        if is_strict && device.validator.is_none() {
            bail!("spirv-val is not on PATH");
        }
        let mut expectations = Expectations::default();
        for path in self
            .paths
            .iter()
            .filter_map(|path| File::beside_suites(path))
        {
            expectations.entries.extend(File::read(&path)?.expectations);
        }
        expectations
            .entries
            .retain(|entry| entry.when.holds(device.info(), &self.compiler.name()));
        Ok((device, expectations))
    }

    fn will_skip(&self, case: &dyn Case) -> bool {
        match self.rig.get_or_init(|| self.open()) {
            Ok((device, expectations)) => {
                let prepared = device.prepare(case, &self.compiler);
                expectations.skip(case.name()).is_some()
                    || prepared.outcome.kind == Kind::Skip
                    || prepared
                        .plan
                        .is_some_and(|plan| plan.lacks(device.info()).is_some())
            }
            Err(error) => error.is::<worker::NoDevice>() && !in_ci(),
        }
    }

    fn test(&self, case: &dyn Case) -> Result<Completion, Failed> {
        let skip = |why: String| match std::env::var_os("NEXTEST") {
            Some(_) => Err(format!("skipped, which nextest would show as a pass: {why}").into()),
            None => Ok(Completion::ignored_with(why)),
        };
        let (device, expectations) = match self.rig.get_or_init(|| self.open()) {
            Ok(rig) => rig,
            Err(error) if error.is::<worker::NoDevice>() && !in_ci() => {
                return skip(error.to_string());
            }
            Err(error) => return Err(format!("{error:#}").into()),
        };
        if let Some(why) = expectations.skip(case.name()) {
            return skip(why);
        }
        let attempt = device.attempt(case, &self.compiler);
        let (status, note) = expectations.status(
            case.name(),
            attempt.outcome.kind,
            case.expected_failure(device.info()),
        );
        let note = note.unwrap_or_default();
        match status {
            Status::Pass if let Some(why) = case.weakness(device.info()) => {
                Ok(Completion::ignored_with(format!("Warn: {why}")))
            }
            Status::Pass => Ok(Completion::Completed),
            Status::Skip => skip(attempt.outcome.message),
            _ if !status.is_surprise() => Ok(Completion::ignored_with(format!("{status}: {note}"))),
            _ => {
                let folder = events::artefacts(Path::new(run::DEFAULT_FOLDER), case.name());
                let saved = run::artefacts::save_all(case, &attempt, device, &folder);
                let files = match saved {
                    Ok(_) => folder.display().to_string(),
                    Err(error) => error.to_string(),
                };
                let device = describe_device(device.info());
                Err(format!(
                    "{status} on {device}\n{}\n{note}\nfiles: {files}",
                    attempt.outcome
                )
                .into())
            }
        }
    }
}
