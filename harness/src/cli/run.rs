//! `shaderproof run`.

use super::expect_options::ExpectOptions;
use super::results::SinceOption;
use crate::compile::Compiler;
use crate::execute::worker;
use crate::formats::discover::Found;
use crate::model::device::{DeviceInfo, Setup};
use crate::model::exit::{CouldNotTest, Exit};
use crate::model::file_names::LOG;
use crate::model::outcome::Status;
use crate::results::events::{Aspect, CompilerInfo, Event, Header, Run, Shard};
use crate::results::expectations::{Baseline, Expectations};
use crate::results::flakes::FlakeCeiling;
use crate::results::groups;
use crate::results::log::Log;
use crate::results::report::{self, describe_device};
use crate::run::options::{CompilerOptions, DeviceOptions, Selection};
use crate::run::{DEFAULT_FOLDER, Device, EventRecorder, Rerun, Session};
use crate::support::files;
use crate::support::jobs::default_jobs;
use crate::support::text::counted;
use crate::support::unix;
use crate::tools::triage::triage_new_problems;
use anyhow::bail;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

#[derive(clap::Args, Debug)]
pub(crate) struct Arguments {
    /// Write results.jsonl, results.csv, junit.xml, report.html and failures' artefacts here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Finish the run in --out, if there is one
    #[arg(long, requires = "out")]
    resume: bool,
    /// Cases in flight at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run the Ith of N equal parts, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Fail the run if more cases than this, or a larger share, are flaky and not listed as such
    #[arg(long, value_name = "N|P%", default_value = "1%")]
    max_flakes: FlakeCeiling,
    /// Find who is at fault for one case of each new problem
    #[arg(long, overrides_with = "triage")]
    triage: bool,
    /// Print a line for every case
    #[arg(long, short)]
    verbose: bool,
    /// Exit as `git bisect run` expects: 0 for good, 1 for bad, 125 where nothing could be tested
    #[arg(long)]
    pub git_bisect: bool,
    #[command(flatten)]
    since: SinceOption,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    compiler: CompilerOptions,
    #[command(flatten)]
    device: DeviceOptions,
    /// Exit with code 3 unless the device's or its driver's name contains this
    #[arg(long, value_name = "TEXT")]
    require_device: Option<String>,
    /// Warn unless the driver's library has this hash. Rerun commands give it
    #[arg(long, value_name = "HASH")]
    driver_build: Option<String>,
    #[command(flatten)]
    expect: ExpectOptions,
}

pub(crate) fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    unix::survive_file_size_limit()?;
    // The baseline may be the earlier run's results.csv, so it is read before that goes.
    let expectations = arguments.expect.read(&arguments.selection);
    let earlier_run = arguments.out.as_ref().filter(|it| it.join(LOG).exists());
    let supersede = |why: String| match earlier_run {
        Some(folder) => Log::open(folder)?.supersede(why),
        None => Ok(()),
    };
    if !arguments.resume {
        supersede("a later run was started in this folder, and tested nothing".into())?;
    }
    run_cases(arguments, expectations?).inspect_err(|error| {
        if arguments.resume && super::could_not_test(error) {
            let _ = supersede(format!("it could not be resumed: {error:#}"));
        }
    })
}

fn run_cases(arguments: &Arguments, mut expectations: Expectations) -> anyhow::Result<Exit> {
    let selection = &arguments.selection;
    let settings = arguments.device.settings()?;
    let compiler = arguments.compiler.compiler(arguments.device.guard.timeout);
    // Opening a device takes as long as reading a large suite, so both happen at once.
    let describing = std::thread::spawn({
        let settings = settings.clone();
        move || Device::setup(&settings)
    });
    let opening = std::thread::spawn(|| Device::open(settings));
    let found = selection.find()?;
    let cases = found.hashes();
    if cases.is_empty() {
        bail!(CouldNotTest("no case was selected".into()));
    }
    let device = opening
        .join()
        .expect("opening a device does not panic")
        .inspect_err(|_| super::print_unreadable(&found))?;
    check_required(arguments.require_device.as_deref(), device.info())?;
    let setup = describing
        .join()
        .expect("a worker's greeting does not panic")?;
    expectations
        .entries
        .retain(|entry| entry.when.holds(device.info(), &compiler.name()));

    let header = header(arguments, &device, setup, &compiler, &expectations, cases);
    let rerun = Rerun::new(
        &found.root,
        &header,
        &arguments.device,
        &compiler,
        &selection.lit,
    );
    let mut warnings = found.warnings();
    warnings.extend(vanished(&expectations.baseline, &found));
    if let (Some(wanted), Some(build)) = (&arguments.driver_build, header.driver_build())
        && wanted != build
    {
        warnings.push(format!("the driver's build is {build}, and not {wanted}"));
    }
    let folder = arguments
        .out
        .as_deref()
        .unwrap_or(Path::new(DEFAULT_FOLDER));
    // It may be the run that this one replaces.
    let earlier = arguments.since.read();
    let (run, log) = match &arguments.out {
        Some(folder) => {
            let (run, log) = open_log(folder, header, arguments.resume)?;
            (run, Some(log))
        }
        None => (Run::new(folder, header), None),
    };
    let mut recorder = EventRecorder::new(run, log, arguments.verbose);
    for message in warnings {
        recorder.record(Event::Problem { message });
    }
    if let Some(earlier) = &earlier {
        recorder.record(groups::since(earlier));
    }
    let recorder = Arc::new(Mutex::new(recorder));
    finish_on_signal(recorder.clone());

    Session {
        device: &device,
        compiler: &compiler,
        expectations: &expectations,
        found: &found,
        recorder: &recorder,
        folder,
        rerun: &rerun,
    }
    .run(arguments.jobs.map_or_else(default_jobs, usize::from))?;
    drop(device);
    if arguments.triage && !recorder.lock().expect("no panic holds it").is_stopped() {
        triage_new_problems(&recorder, found, arguments.device.settings()?, &compiler);
    }
    let mut recorder = recorder.lock().expect("no panic holds it");
    if let Some(earlier) = &earlier {
        for triage in groups::lasting_triages(earlier, &recorder.run) {
            recorder.record(triage);
        }
    }
    recorder.finish();
    let (exit, _) = report::conclusion(&recorder.run);
    // In a bisection, a failure that showed once marks the revision.
    let has_flake = recorder.run.counts().contains_key(&Status::Flake);
    if exit == Exit::AsExpected && arguments.git_bisect && has_flake {
        return Ok(Exit::Regression);
    }
    Ok(exit)
}

fn check_required(wanted: Option<&str>, device: &DeviceInfo) -> Result<(), CouldNotTest> {
    match wanted {
        Some(wanted) if worker::choose(std::slice::from_ref(device), Some(wanted)).is_err() => {
            let found = describe_device(device);
            Err(CouldNotTest(format!(
                "`{wanted}` is required, but the device is {found}"
            )))
        }
        _ => Ok(()),
    }
}

/// `cases` has each case's name and hash.
fn header(
    arguments: &Arguments,
    device: &Device,
    setup: Setup,
    compiler: &Compiler,
    expectations: &Expectations,
    cases: BTreeMap<String, String>,
) -> Header {
    let lit_options = format!(
        "{:?} {}",
        arguments.selection.lit.features,
        arguments.selection.lit.images.is_some()
    );
    Header {
        started: crate::support::text::now(),
        harness: env!("CARGO_PKG_VERSION").to_owned(),
        device: device.info().clone(),
        setup: Some(setup),
        compiler: CompilerInfo {
            name: compiler.name(),
            version: compiler.version(),
            flags: compiler.flags.clone(),
        },
        validation_layer: device.executor.validates(),
        spirv_val: device.validator.is_some(),
        suite_hash: files::hash(
            cases
                .iter()
                .flat_map(|(name, hash)| [name, hash])
                .chain([&lit_options]),
        ),
        expectations_hash: expectations.hash(),
        max_flakes: Some(arguments.max_flakes),
        shard: arguments.shard.unwrap_or(Shard::WHOLE),
        cases,
    }
}

/// A warning on the baseline's cases that no longer exist.
fn vanished(baseline: &Baseline, found: &Found) -> Option<String> {
    const MOST_NAMED: usize = 100;
    let existing = found.cases.keys().chain(found.unreadable.keys());
    let mut names = baseline.vanished(existing.chain(&found.left_out));
    let count = counted(names.len(), "case");
    if names.len() > MOST_NAMED {
        names.truncate(MOST_NAMED);
        names.push("and more");
    }
    (!names.is_empty()).then(|| {
        format!(
            "the baseline has {count} not found here: {}",
            names.join(", ")
        )
    })
}

fn open_log(folder: &Path, header: Header, resume: bool) -> anyhow::Result<(Run, Log)> {
    let cannot_write = |error| CouldNotTest(format!("{error:#}"));
    let mut log = Log::open(folder)?;
    if resume && let Some(run) = log.resume()? {
        let mut changes = header.differences(&run.header);
        if header.shard != run.header.shard {
            changes.push(Aspect::Shard);
        }
        if !changes.is_empty() {
            bail!(
                "cannot resume the run in {}: {} changed",
                folder.display(),
                Aspect::list(&changes)
            );
        }
        log.remove_reports();
        return Ok((run, log));
    }
    log.clear()
        .and_then(|()| log.append(&Event::Start(Box::new(header.clone()))))
        .map_err(cannot_write)?;
    Ok((Run::new(folder, header), log))
}

/// On a signal, writes the reports at once, without waiting for the cases in flight. Workers and
/// compilers end when this process does.
fn finish_on_signal(recorder: Arc<Mutex<EventRecorder>>) {
    unix::before_termination(move |signal| {
        let mut recorder = recorder.lock().expect("no panic holds it");
        recorder.stop(format!("it was stopped by {signal}"));
        recorder.finish();
        // The lock stays held until the process dies, so that no result follows the log's end.
        std::mem::forget(recorder);
    })
}
