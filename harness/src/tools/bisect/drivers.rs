//! A binary search over prebuilt drivers.

use super::judge::{Judge, Mark};
use crate::execute::worker::Settings;
use crate::model::exit::{CouldNotTest, Exit};
use crate::run::Device;
use crate::run::options::{CompilerOptions, GuardOptions};
use crate::support::files::existing_path;
use crate::support::text::{plain, say};
use crate::tools::lab::Subject;
use anyhow::bail;
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
#[group(id = "drivers")]
pub(crate) struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The drivers' ICD manifests in order, from one where the case passes to one where it fails
    #[arg(
        value_name = "MANIFEST",
        num_args = 2..,
        required = true,
        value_parser = existing_path,
        help_heading = None
    )]
    manifests: Vec<PathBuf>,
    /// An index, or part of a name, among each driver's devices
    #[arg(long, value_name = "TEXT", help_heading = None)]
    device: Option<String>,
    #[command(flatten)]
    compiler: CompilerOptions,
    #[command(flatten)]
    guard: GuardOptions,
}

pub(super) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let (manifests, compiler) = (
        &arguments.manifests,
        arguments.compiler.compiler(arguments.guard.timeout),
    );
    let settings = Settings {
        device: arguments.device.clone(),
        ..arguments.guard.settings()?
    }
    .without_driver_caches();
    let open = |index: usize| Device::open(settings.clone().with_driver(&manifests[index]));
    let (mut good, mut bad) = (0, manifests.len() - 1);
    let mut judge = Judge::at_bad_end(arguments.subject.cases()?, &open(bad)?, &compiler)?;
    say!(
        "{} bad: {}",
        manifests[bad].display(),
        plain(&judge.description)
    );
    let mut mark = |index: usize| {
        judge.forget_modules();
        let mark = open(index).map_or_else(
            |error| Ok(Mark::Skip(error.to_string())),
            |device| judge.mark(&device, &compiler),
        )?;
        say!("{} {mark}", manifests[index].display());
        anyhow::Ok(mark)
    };
    match mark(good)? {
        Mark::Good => {}
        Mark::Bad => bail!("the first driver is not good: the case fails there in the same way"),
        Mark::Skip(why) => bail!(CouldNotTest(format!(
            "the first driver cannot be tested: {why}"
        ))),
    }
    let mut skipped = Vec::new();
    while let Some(next) = (good + 1..bad)
        .filter(|it| !skipped.contains(it))
        .min_by_key(|it| it.abs_diff(good.midpoint(bad)))
    {
        match mark(next)? {
            Mark::Good => good = next,
            Mark::Bad => bad = next,
            Mark::Skip(_) => skipped.push(next),
        }
    }
    let is_found = bad == good + 1;
    say!(
        "\n{}",
        if is_found {
            "The first bad driver:"
        } else {
            "Drivers that cannot be tested hide the first bad one, among these:"
        }
    );
    manifests[good + 1..=bad]
        .iter()
        .for_each(|manifest| say!("{}", manifest.display()));
    Ok(if is_found {
        Exit::AsExpected
    } else {
        Exit::CouldNotTest
    })
}
