//! `shaderproof triage`: runs a case across routes and devices, and says whose fault a failure is.

mod inquiry;
pub(crate) mod interface;
pub(crate) mod stored;
mod survey;
mod verdict;

pub(crate) use inquiry::decide;
pub(crate) use survey::{Survey, Trial};
pub(crate) use verdict::{Blame, Verdict};

use crate::model::exit::Exit;
use crate::run::{DEFAULT_FOLDER, artefacts};
use crate::support::output;
use crate::support::text::{complain, one_line, plain, say};
use crate::tools::lab::LabOptions;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Debug)]
#[group(id = "triage")]
pub(crate) struct Arguments {
    /// Write verdict.json, and the failure's artefacts, here
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    out: PathBuf,
    /// Runs of each suspect on each device
    #[arg(long, value_name = "N", default_value = "12")]
    repeats: NonZeroUsize,
    #[command(flatten)]
    lab: LabOptions,
}

pub(crate) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let lab = arguments.lab.open()?;
    say!("Case: {}\n", one_line(lab.case.name()));
    let survey = Survey::measure(&lab, arguments.repeats.get());
    say!("{}", survey.table());
    let verdict = decide(&survey);
    if let Some(failure) = survey.failure() {
        say!(
            "{}:\n    {}\n",
            survey.describe(failure),
            plain(&failure.attempt.outcome.to_string()).replace('\n', "\n    ")
        );
    }
    say!("{}", plain(&verdict.to_string()));
    // The verdict stands whether or not it can be kept.
    if let Err(error) = save(&verdict, &survey, lab.case.name(), &arguments.out) {
        complain!("warning: {}", plain(&format!("{error:#}")));
    }
    Ok(match verdict.blame {
        Blame::None => Exit::AsExpected,
        _ if survey.failure().is_none() => Exit::CouldNotTest,
        _ => Exit::Regression,
    })
}

fn save(verdict: &Verdict, survey: &Survey, name: &str, folder: &Path) -> anyhow::Result<()> {
    let document = serde_json::to_string_pretty(&stored::File::new(verdict, survey))?;
    output::write(&folder.join("verdict.json"), format!("{document}\n"))?;
    if let Some(failure) = survey.failure() {
        artefacts::save(
            &failure.attempt,
            &crate::results::events::artefacts(folder, name),
        )?;
    }
    Ok(())
}
