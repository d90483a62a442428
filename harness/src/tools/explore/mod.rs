//! `shaderproof explore`: generates well-defined cases, runs them on a device, and makes each
//! distinct failure ready to file.
//!
//! ```text
//! seed → generate → compile → reference → device ─ fails → shrink → triage → reduce → group → export
//! ```
//!
//! The search stops while a finding is studied, since that needs the device to itself.

mod adopt;
mod cause;
mod findings;
mod generate;
mod marks;
mod page;
mod search;
pub(crate) mod stored;
mod study;

pub(crate) use adopt::{AdoptArguments, adopt};

use crate::compile::{Compiler, Route, Validator};
use crate::model::exit::{CouldNotTest, Exit};
use crate::results::events::Shard;
use crate::results::report::describe_device;
use crate::run::Device;
use crate::run::options::{DeviceOptions, seconds};
use crate::support::files::existing_path;
use crate::support::jobs::default_jobs;
use crate::support::output;
use crate::support::text::{one_line, say};
use anyhow::ensure;
use findings::Findings;
use indicatif::{ProgressBar, ProgressStyle};
use search::Searcher;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};
use stored::State;

/// Each day starts at its own multiple of this.
const SEEDS_OF_A_DAY: u64 = 100_000_000;
/// The search goes on for this long before its failures are studied, so that the simplest of
/// several can come first.
const ROUND: Duration = Duration::from_secs(10);

#[derive(clap::Args, Debug)]
#[group(id = "explore")]
pub(crate) struct Arguments {
    /// Start no case after this long
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    budget: Duration,
    /// Write a folder for each finding here, and explore.html
    #[arg(long, value_name = "DIR", default_value = "shaderproof-out/explore")]
    out: PathBuf,
    /// The first seed [default: one that follows from today's date]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many seeds
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// Take only every Nth seed, from the Ith
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Go on from where the run in --out stopped, with what is left of the budget
    #[arg(long)]
    resume: bool,
    /// Keep quiet about the findings in this folder, as about those in --out. It may be given again
    #[arg(long, value_name = "DIR", value_parser = existing_path)]
    known: Vec<PathBuf>,
    /// Run nothing, and write the seeds' cases to --out
    #[arg(long, requires = "count")]
    write_cases: bool,
    /// Cases in flight at once [default: one more than there are cores]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// A compiler, named as for `run`. Several take turns [default: hlslc, hlslc and shaderc]
    #[arg(long = "compiler", value_name = "NAME|PATH", help_heading = "Compiler")]
    compilers: Vec<Route>,
    /// Give the compilers this flag too
    #[arg(
        long = "compiler-flag",
        value_name = "FLAG",
        allow_hyphen_values = true,
        help_heading = "Compiler"
    )]
    flags: Vec<String>,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Arguments {
    fn compilers(&self) -> Vec<Compiler> {
        let usual = [Route::Hlslc, Route::Hlslc, Route::Shaderc];
        let routes = if self.compilers.is_empty() {
            &usual[..]
        } else {
            &self.compilers
        };
        let compiler = |route: &Route| Compiler {
            route: route.clone(),
            flags: self.flags.clone(),
            timeout: self.device.guard.timeout,
        };
        routes.iter().map(compiler).collect()
    }

    fn first_seed(&self) -> u64 {
        let days = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs()
            / (24 * 60 * 60);
        self.seed.unwrap_or(days * SEEDS_OF_A_DAY)
    }

    /// The seed after the last, of a run that started at `first`.
    fn end(&self, first: u64) -> u64 {
        self.count
            .map_or(u64::MAX, |count| first.saturating_add(count))
    }

    /// This shard's seeds, of a run that started at `first`.
    fn seeds(&self, first: u64) -> impl Iterator<Item = u64> + use<> {
        let end = self.end(first);
        self.shard.unwrap_or(Shard::WHOLE).select(first..end)
    }
}

pub(crate) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let folder = &arguments.out;
    if arguments.write_cases {
        for seed in arguments.seeds(arguments.first_seed()) {
            for (name, text) in generate::generate(seed).files() {
                output::write(&folder.join(name), text)?;
            }
        }
        return Ok(Exit::AsExpected);
    }
    let mut device = Device::open(arguments.device.settings()?.without_driver_caches())?;
    // `--validation off` spares only the layer.
    device.validator = Validator::find(device.info());
    let devices: Arc<[Device]> = Arc::new([device]);
    let compilers = arguments.compilers();
    let searcher = Searcher::new(&devices[0], &compilers);
    ensure!(
        searcher.validates(),
        CouldNotTest(
            "without spirv-val or the validation layer, an invalid module could reach the driver"
                .into()
        )
    );
    for compiler in &compilers {
        compiler.check_works().map_err(|why| {
            CouldNotTest(format!(
                "{} cannot compile an empty shader: {why}",
                compiler.name()
            ))
        })?;
    }
    let mut labels: Vec<_> = compilers.iter().map(Compiler::label).collect();
    labels.dedup();
    let fresh = State::new(
        describe_device(devices[0].info()),
        labels,
        arguments.first_seed(),
        arguments.shard.unwrap_or(Shard::WHOLE),
    );
    let mut state = if arguments.resume {
        fresh.resumed_from(folder)?
    } else {
        fresh
    };
    say!(
        "Device:   {}\nCompiler: {}\nSeeds:    from {}, of generator {}",
        state.device,
        one_line(&state.compilers.join(", ")),
        state.next_seed,
        generate::VERSION
    );
    state.write(folder)?;

    let (started, spent) = (Instant::now(), Duration::from_secs_f64(state.seconds));
    let deadline = started + arguments.budget.saturating_sub(spent);
    let mut findings = Findings::open(
        folder,
        &arguments.known,
        devices.clone(),
        &state.new_findings,
    )?;
    let next_seed = state.next_seed;
    let mut seeds = arguments
        .seeds(state.first_seed)
        .skip_while(|&seed| seed < next_seed)
        .peekable();
    let style =
        ProgressStyle::with_template("[{elapsed_precise}] {wide_bar} {msg}").expect("it is valid");
    let bar = ProgressBar::new(arguments.budget.as_secs()).with_style(style);
    let jobs = arguments.jobs.map_or(default_jobs() + 1, usize::from);
    while Instant::now() < deadline && seeds.peek().is_some() {
        let show = |cases: u64| {
            bar.set_position((spent + started.elapsed()).as_secs());
            bar.set_message(format!(
                "{} cases, {} new findings",
                state.cases + cases,
                state.new_findings.len()
            ));
        };
        let round = searcher.search(
            &mut seeds,
            deadline.min(Instant::now() + ROUND),
            jobs,
            &show,
        )?;
        state.add(&round);
        for failure in round.failures {
            state.unstudied.push(failure.blueprint.seed);
            if Instant::now() < deadline
                || findings.new_names().is_empty() && state.known_failures == 0
            {
                state.known_failures +=
                    u64::from(bar.suspend(|| findings.study(failure, &searcher, deadline))?);
                state.unstudied.pop();
            }
        }
        state.next_seed = seeds
            .peek()
            .copied()
            .unwrap_or(arguments.end(state.first_seed));
        (state.seconds, state.new_findings) = (
            (spent + started.elapsed()).as_secs_f64(),
            findings.new_names(),
        );
        state.write(folder)?;
        page::write(folder, &state, &findings)?;
        if let Some(why) = devices[0].executor.wedged() {
            return Err(CouldNotTest(format!("the device stopped working: {why}")).into());
        }
    }
    bar.finish_and_clear();
    page::write(folder, &state, &findings)?;
    page::print(folder, &state, &findings);
    if !state.new_findings.is_empty() || devices[0].report_deaths()? {
        return Ok(Exit::Regression);
    }
    ensure!(
        state.cases > 0,
        CouldNotTest("no case could run on this device".into())
    );
    Ok(Exit::AsExpected)
}
