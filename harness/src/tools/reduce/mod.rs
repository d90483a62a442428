//! `shaderproof reduce`: shrinks a case's shaders and work while the suspect still fails as it did,
//! and the reference finds the case well defined.

mod edits;
mod oracle;
mod party;
mod search;
mod spirv;
mod syntax;
mod work;

use crate::formats::reduced;
use crate::model::exit::Exit;
use crate::run::options::seconds;
use crate::support::text::{one_line, plain, say};
use crate::tools::lab::LabOptions;
use crate::tools::triage::{self, Survey, Verdict};
use oracle::Oracle;
use search::Search;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Runs that tell a steady failure from a flaky one.
pub(crate) const REPEATS: usize = 5;

#[derive(clap::Args, Debug)]
#[group(id = "reduce")]
pub(crate) struct Arguments {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    lab: LabOptions,
}

#[derive(clap::Args, Debug)]
pub(crate) struct Options {
    /// Keep the smallest case so far here, as reduced.yaml and its sources
    #[arg(long, value_name = "DIR", default_value = "shaderproof-out/reduced")]
    pub out: PathBuf,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    pub budget: Duration,
    /// Once the sources are reduced, compile them and reduce their SPIR-V too
    #[arg(long)]
    pub spirv: bool,
    /// Whether the wrong value may move within its resource. A generated case may, since no one
    /// has asked about one of its values.
    #[arg(skip)]
    pub may_move: bool,
}

pub(crate) struct Reduction {
    pub candidate: reduced::Candidate,
    first_size: String,
    tries: usize,
    is_finished: bool,
}

pub(crate) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let (started, lab) = (Instant::now(), arguments.lab.open()?);
    let survey = Survey::measure(&lab, REPEATS);
    let report = |progress: &str| say!("{}", plain(progress));
    let done = reduce(
        &survey,
        &triage::decide(&survey),
        &arguments.options,
        &report,
    )?;
    say!(
        "Reduced {} from {} to {}, in {:.1} s and {} tries.{}",
        one_line(lab.case.name()),
        done.first_size,
        done.candidate.size(),
        started.elapsed().as_secs_f64(),
        done.tries,
        if done.is_finished {
            ""
        } else {
            " The time budget ran out."
        }
    );
    say!(
        "The case is {}",
        arguments.options.out.join(reduced::FILE_NAME).display()
    );
    Ok(Exit::AsExpected)
}

/// Reduces the failure that `verdict` is about. `report` gets lines on its progress.
pub(crate) fn reduce(
    survey: &Survey,
    verdict: &Verdict,
    options: &Options,
    report: &dyn Fn(&str),
) -> anyhow::Result<Reduction> {
    let (oracle, first, expected) = Oracle::establish(survey, verdict, options)?;
    report(&oracle.to_string());
    let first_size = first.size();
    let mut search = Search::new(survey.lab.case.name(), oracle, first, options, report);
    search.save(&expected)?;
    search.run()?;
    Ok(Reduction {
        first_size,
        tries: search.tries,
        is_finished: search.has_time(),
        candidate: search.best,
    })
}
