//! `shaderproof coverage`.

use super::expect_options::ExpectOptions;
use crate::execute::reference::{Choice, Reference};
use crate::model::device::Validation;
use crate::model::exit::Exit;
use crate::results::report::describe_device;
use crate::run::Device;
use crate::run::options::{CompilerOptions, DeviceOptions, Selection};
use crate::support::jobs::default_jobs;
use crate::support::text::{complain, one_line, say};
use crate::tools::coverage::{self, DeviceCoverage, Matrix, Prover, State};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// A wrong value may make a loop endless, and the reference waits no longer than this for it.
const MUTANT_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(clap::Args, Debug)]
pub(super) struct Arguments {
    /// Write coverage.csv, modes.csv, coverage.json and coverage.html here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run nothing, and join the coverage that other devices wrote to these folders
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with = "Selection")]
    merge: Vec<PathBuf>,
    /// Exit with code 1 if fewer cells of builtins are proven
    #[arg(long, value_name = "N", default_value_t = 0)]
    at_least: usize,
    /// Exit with code 1 if fewer modes and decorations are proven
    #[arg(long, value_name = "N", default_value_t = 0)]
    modes_at_least: usize,
    /// Mutants in flight at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    compiler: CompilerOptions,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    expect: ExpectOptions,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let (devices, flaw) = if arguments.merge.is_empty() {
        let (device, flaw) = measure(arguments)?;
        (vec![device], flaw)
    } else {
        let mut devices = Vec::new();
        for path in &arguments.merge {
            devices.extend(Matrix::read(path)?.devices);
        }
        (devices, None)
    };
    let matrix = Matrix::new(devices);
    coverage::print(&matrix);
    if let Some(folder) = &arguments.out {
        coverage::write_all(&matrix, folder)?;
        say!("Report: {}", folder.join("coverage.html").display());
    }
    let [builtins, modes] = matrix.split();
    let tested = [
        State::Proven,
        State::Unobservable,
        State::Exercised,
        State::Failing,
    ];
    let (exit, why) = if let Some((exit, why)) = flaw {
        (exit, why.to_owned())
    } else if matrix.has_regression() {
        (
            Exit::Regression,
            "Some cases fail, and the expectations do not say why".into(),
        )
    } else if builtins.count(State::Proven) < arguments.at_least {
        (
            Exit::Regression,
            format!("At least {} cells must be proven", arguments.at_least),
        )
    } else if modes.count(State::Proven) < arguments.modes_at_least {
        (
            Exit::Regression,
            format!("At least {} modes must be proven", arguments.modes_at_least),
        )
    } else if tested.iter().all(|&state| matrix.count(state) == 0) {
        (
            Exit::CouldNotTest,
            "No case that uses a cell it claims could run".to_owned(),
        )
    } else {
        return Ok(Exit::AsExpected);
    };
    say!("{why}.");
    Ok(exit)
}

/// What fails the command whatever the cells are: its exit code, and a sentence.
type Flaw = (Exit, &'static str);

/// Measures one device's coverage.
fn measure(arguments: &Arguments) -> anyhow::Result<(DeviceCoverage, Option<Flaw>)> {
    let compiler = arguments.compiler.compiler(arguments.device.guard.timeout);
    let mut expectations = arguments.expect.read(&arguments.selection)?;
    let found = arguments.selection.find()?;
    super::print_unreadable(&found);
    let device = Device::open(arguments.device.settings()?)?;
    expectations
        .entries
        .retain(|entry| entry.when.holds(device.info(), &compiler.name()));
    let (device_name, compiler_name) = (describe_device(device.info()), compiler.label());
    say!(
        "Device:   {device_name}\nCompiler: {}",
        one_line(&compiler_name)
    );
    if !device.executor.validates() && device.validator.is_none() {
        complain!(
            "warning: without the validation layer or spirv-val, a mutant that is not valid may \
             count as caught"
        );
    }
    let cases: Vec<_> = found.cases.values().map(Box::as_ref).collect();
    let jobs = arguments.jobs.map_or_else(default_jobs, usize::from);
    let reference = Reference::imitating(device.info(), Choice::Nominal, MUTANT_TIMEOUT);
    let cells = Prover {
        device: &device,
        reference: &Device::new(Box::new(reference), Validation::Off),
        compiler: &compiler,
        expectations: &expectations,
        jobs,
    }
    .prove(&cases)?;
    let died = device.report_deaths()?;
    let flaw = if !found.unreadable.is_empty() {
        Some((Exit::Usage, "Some files could not be read"))
    } else {
        died.then_some((Exit::Regression, "A worker died, and no case reproduced it"))
    };
    Ok((
        DeviceCoverage {
            device: device_name,
            compiler: format!("{compiler_name} {}", compiler.version()),
            date: Some(crate::support::text::now()),
            is_reference: device.info().is_reference(),
            cells,
        },
        flaw,
    ))
}
