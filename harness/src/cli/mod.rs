//! The command line. A command returns its [`Exit`]; an error is wrong usage, unless it is
//! [`CouldNotTest`] or [`NoDevice`].

mod audit;
mod bless;
pub(crate) mod cargo_test;
mod check;
mod compare;
mod coverage;
mod expect_options;
mod listing;
mod results;
mod run;
mod setup;

use crate::compile::isolated;
use crate::execute::worker::{self, NoDevice};
use crate::formats::discover::Found;
use crate::model::exit::{CouldNotTest, Exit};
use crate::run::options;
use crate::support::text::{complain, lost_output, note_output, plain};
use crate::support::{scratch, unix};
use clap::Parser;
use std::process::ExitCode;

/// What `git bisect run` takes to mean "skip this revision".
const GIT_BISECT_SKIP: u8 = 125;

const EXIT_CODES: &str = "Exit codes:
  0  no regression
  1  a regression, or a broken rule
  2  wrong usage, or a file that cannot be read as a case
  3  could not test: no device, a wedged device, nothing selected, or everything skipped";

const EXPLORE_EXIT_CODES: &str = "Exit codes:
  0  no new finding
  1  a new finding
  2  wrong usage
  3  could not test";

/// Runs shaders on a Vulkan device and compares the readback with golden files
#[derive(Parser, Debug)]
#[command(name = "shaderproof", version, after_help = EXIT_CODES)]
enum Command {
    /// Compile and run cases, and judge what they read back
    #[command(after_help = EXIT_CODES)]
    Run(Box<run::Arguments>),
    /// List the Vulkan devices
    Devices(listing::DevicesArguments),
    /// List the cases
    List(options::Selection),
    /// Join the shards of a run. What a lost shard owed is Missing
    Merge(results::MergeArguments),
    /// List the regressions, fixes and new skips between two runs, and what changed with them
    Diff(results::DiffArguments),
    /// Draw cases against nights and devices
    Report(results::ReportArguments),
    /// Update expectations.yaml from a run, and drop its stale entries
    Expect(results::ExpectArguments),
    /// Write or confirm goldens, where the HLSL and its GLSL twin, or a second compiler, agree
    Bless(Box<bless::Arguments>),
    /// Say whether cases are valid: free of undefined behaviour, and expecting only what the
    /// specification promises
    Audit(Box<audit::Arguments>),
    /// Set a driver beside the reference, in every value that the specification fixes
    Compare(Box<compare::Arguments>),
    /// Check the rules on builtins in SPIR-V modules from any compiler
    Check(check::Arguments),
    /// Prove by mutation which builtins the cases really check
    Coverage(Box<coverage::Arguments>),
    /// Run a case across compilers and devices, and say whose fault a failure is
    Triage(crate::tools::triage::Arguments),
    /// Shrink a failing case while it still fails, and stays well defined
    Reduce(crate::tools::reduce::Arguments),
    /// Write a folder for a vendor: a report, the exact modules, a case that replays them, and
    /// AmberScript
    Export(crate::tools::export::Arguments),
    /// Generate well-defined cases, run them, and make each new failure ready to file
    #[command(after_help = EXPLORE_EXIT_CODES)]
    Explore(Box<crate::tools::explore::Arguments>),
    /// Add a finding, or any reduced case, to a suite
    Adopt(crate::tools::explore::AdoptArguments),
    /// Find the commit, the driver or the pass that broke a case
    #[command(subcommand)]
    Bisect(crate::tools::bisect::Search),
    /// Start a suite of your own, with a passing example and a JSON Schema for editors, or write a
    /// case for a shader that you have
    Init(setup::InitArguments),
    /// Print the JSON Schema of a case
    Schema,
    /// Print a shell's script for completing this program's arguments
    Completions(setup::CompletionsArguments),
    #[command(hide = true)]
    Worker {
        #[arg(long)]
        relay: bool,
    },
}

impl Command {
    fn execute(&self) -> anyhow::Result<Exit> {
        if !matches!(self, Command::Worker { .. }) {
            unix::handle_termination(scratch::remove_all)?;
        }
        match self {
            Command::Run(arguments) => run::run(arguments),
            Command::Devices(arguments) => listing::devices(arguments),
            Command::List(selection) => listing::list(selection),
            Command::Merge(arguments) => results::merge(arguments),
            Command::Diff(arguments) => results::diff(arguments),
            Command::Report(arguments) => results::history(arguments),
            Command::Expect(arguments) => results::expect(arguments),
            Command::Bless(arguments) => bless::bless(arguments),
            Command::Audit(arguments) => audit::run(arguments),
            Command::Compare(arguments) => compare::run(arguments),
            Command::Check(arguments) => Ok(check::run(arguments)),
            Command::Coverage(arguments) => coverage::run(arguments),
            Command::Triage(arguments) => crate::tools::triage::command(arguments),
            Command::Reduce(arguments) => crate::tools::reduce::command(arguments),
            Command::Export(arguments) => crate::tools::export::command(arguments),
            Command::Explore(arguments) => crate::tools::explore::command(arguments),
            Command::Adopt(arguments) => crate::tools::explore::adopt(arguments),
            Command::Bisect(command) => command.execute(),
            Command::Init(arguments) => setup::init(arguments),
            Command::Schema => Ok(setup::schema()),
            Command::Completions(arguments) => Ok(setup::completions(arguments)),
            Command::Worker { relay: false } => worker::serve(),
            Command::Worker { relay: true } => worker::relay(),
        }
    }
}

/// Prints the error of each file that could not be read as a case.
fn print_unreadable(found: &Found) {
    for error in found.unreadable.values() {
        complain!("error: {}", plain(&error.to_string()));
    }
}

/// The whole of the `shaderproof` program. `bundle` holds the suite for use outside a checkout.
#[doc(hidden)]
pub fn main(bundle: &'static include_dir::Dir) -> ExitCode {
    isolated::serve_if_child();
    crate::formats::discover::set_bundle(bundle);
    let parsed = Command::try_parse();
    let is_bisecting = match &parsed {
        Ok(command) => matches!(command, Command::Run(arguments) if arguments.git_bisect),
        // A revision of a compiler that did not build leaves no executable for `--compiler`.
        Err(_) => std::env::args_os().any(|word| word == "--git-bisect"),
    };
    let mut exit = match parsed {
        Ok(command) => command.execute().unwrap_or_else(print_error),
        Err(error) if error.use_stderr() => {
            let _ = error.print();
            Exit::Usage
        }
        Err(help) => {
            note_output(help.print());
            Exit::AsExpected
        }
    };
    scratch::remove_all();
    if let Some(why) = lost_output() {
        complain!("error: cannot write to standard output: {why}");
        if exit == Exit::AsExpected {
            exit = Exit::CouldNotTest;
        }
    }
    match exit {
        Exit::Usage | Exit::CouldNotTest if is_bisecting => GIT_BISECT_SKIP.into(),
        _ => (exit as u8).into(),
    }
}

/// Returns the exit code that the error calls for.
fn print_error(error: anyhow::Error) -> Exit {
    complain!("error: {}", plain(&format!("{error:#}")));
    if could_not_test(&error) {
        Exit::CouldNotTest
    } else {
        Exit::Usage
    }
}

fn could_not_test(error: &anyhow::Error) -> bool {
    error.is::<CouldNotTest>() || error.is::<NoDevice>()
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    /// Commands share groups of options, and clap finds a clash only in the one that is run.
    #[test]
    fn no_command_has_two_options_of_one_name() {
        super::Command::command().debug_assert();
    }
}
