//! `shaderproof compare`: a driver beside the reference, in every value that the reference calls
//! exact, whether or not a case checks it.

use super::expect_options::ExpectOptions;
use crate::compile::Compiler;
use crate::execute::Isolation;
use crate::judge::allowed::{Allowed, Deviation, Promise};
use crate::model::case::Case;
use crate::model::device::Validation;
use crate::model::exit::{CouldNotTest, Exit};
use crate::model::outcome::Status;
use crate::results::expectations::Expectations;
use crate::results::report::describe_device;
use crate::run::Device;
use crate::run::options::{CompilerOptions, DeviceOptions, Selection};
use crate::support::jobs::{default_jobs, in_parallel_with_bar};
use crate::support::output;
use crate::support::text::{counted, csv_name, one_line, say};
use crate::tools::audit::Auditor;
use anyhow::ensure;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
pub(super) struct Arguments {
    /// Write compare.csv here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Cases in flight at once [default: one for each core]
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
enum Likeness {
    Same,
    Differs,
    /// It differs, in a case whose failure the expectations record.
    Known,
    /// One of the two read nothing back.
    NotCompared,
}

struct Comparer<'a> {
    device: &'a Device,
    auditor: Auditor,
    compiler: Compiler,
    expectations: Expectations,
}

impl Comparer<'_> {
    /// The text is the first value that differs, or why none was compared. The reference runs first,
    /// so that nothing undefined reaches the driver.
    fn compare(&self, case: &dyn Case) -> (Likeness, String) {
        if let Some(why) = self.expectations.skip(case.name()) {
            return (Likeness::NotCompared, why);
        }
        let prepared = self.device.prepare(case, &self.compiler);
        let Some(plan) = &prepared.plan else {
            return (Likeness::NotCompared, prepared.outcome.to_string());
        };
        let refused = |outcome| {
            (
                Likeness::NotCompared,
                format!("on the reference, {outcome}"),
            )
        };
        let nominal = match self.auditor.nominal().run(plan, Isolation::Once) {
            Ok(nominal) => nominal,
            Err(outcome) => return refused(outcome),
        };
        let attempt = self.device.execute(
            case,
            prepared.clone(),
            Isolation::Shared { name: case.name() },
        );
        let Some(readback) = &attempt.readback else {
            return (Likeness::NotCompared, attempt.outcome.to_string());
        };
        let is_exact = |it: &Deviation| it.expected.promise == Promise::Exact;
        // Other choices can only make a value less exact, so they are tried only on a difference.
        if !Allowed::of(plan, &nominal, std::iter::empty())
            .deviations(readback)
            .any(|it| is_exact(&it))
        {
            return (Likeness::Same, String::new());
        }
        let allowed = match self.auditor.allowed(plan, &nominal) {
            Ok(allowed) => allowed,
            Err(outcome) => return refused(outcome),
        };
        let mut exact = allowed.deviations(readback).filter(is_exact);
        let Some(first) = exact.next() else {
            return (Likeness::Same, String::new());
        };
        let likeness = match self
            .expectations
            .status(case.name(), attempt.outcome.kind, None)
        {
            (Status::ExpectedFail | Status::KnownFlake, _) => Likeness::Known,
            _ => Likeness::Differs,
        };
        (
            likeness,
            format!("{first}; {} in all", counted(1 + exact.count(), "value")),
        )
    }
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<Exit> {
    let settings = arguments.device.settings()?;
    let (timeout, compiler) = (
        settings.timeout,
        arguments.compiler.compiler(settings.timeout),
    );
    let mut expectations = arguments.expect.read(&arguments.selection)?;
    let found = arguments.selection.find()?;
    super::print_unreadable(&found);
    let device = Device::open(settings)?;
    ensure!(
        !device.info().is_reference(),
        "`compare` needs a driver to set beside the reference"
    );
    expectations
        .entries
        .retain(|entry| entry.when.holds(device.info(), &compiler.name()));
    say!("Device: {}", describe_device(device.info()));
    let auditor = Auditor::for_device(device.info(), Validation::Off, timeout);
    let comparer = Comparer {
        device: &device,
        auditor,
        compiler,
        expectations,
    };
    let cases: Vec<_> = found.cases.values().map(Box::as_ref).collect();
    let jobs = arguments.jobs.map_or_else(default_jobs, usize::from);
    let results = in_parallel_with_bar("cases", &cases, jobs, |&case| comparer.compare(case))?;

    let (mut counts, mut csv) = (BTreeMap::new(), csv::Writer::from_writer(Vec::new()));
    csv.write_record(["name", "result", "detail"])?;
    for (case, (likeness, detail)) in cases.iter().zip(&results) {
        *counts.entry(*likeness).or_insert(0) += 1;
        csv.write_record([
            csv_name(case.name()),
            likeness.to_string(),
            csv_name(&one_line(detail)),
        ])?;
        if matches!(likeness, Likeness::Differs | Likeness::Known) {
            say!(
                "{likeness}: {}\n    {}",
                one_line(case.name()),
                one_line(detail)
            );
        }
    }
    let tally: Vec<_> = counts
        .iter()
        .map(|(likeness, count)| format!("{count} {likeness}"))
        .collect();
    say!("{}: {}", counted(cases.len(), "case"), tally.join(", "));
    if let Some(folder) = &arguments.out {
        output::write(&folder.join("compare.csv"), csv.into_inner()?)?;
    }
    if !found.unreadable.is_empty() {
        return Ok(Exit::Usage);
    }
    if device.report_deaths()? || counts.contains_key(&Likeness::Differs) {
        return Ok(Exit::Regression);
    }
    ensure!(
        counts.keys().any(|it| *it != Likeness::NotCompared),
        CouldNotTest("no case could be compared".into())
    );
    Ok(Exit::AsExpected)
}
