//! `shaderproof triage`: runs a case across routes and devices and on the reference, and says whose
//! fault a failure is.
//!
//! ```text
//! survey → inquiry → evidence → rules → wording → verdict
//! ```

mod evidence;
mod inquiry;
pub(crate) mod interface;
mod problems;
mod rules;
pub(crate) mod stored;
mod survey;
mod verdict;
mod wording;

pub(crate) use problems::triage_new_problems;
pub(crate) use survey::{Survey, Trial};
pub(crate) use verdict::{Blame, Verdict};

use crate::model::exit::Exit;
use crate::results::events;
use crate::run::{DEFAULT_FOLDER, artefacts};
use crate::support::output;
use crate::support::text::{complain, one_line, plain, say};
use crate::tools::lab::LabOptions;
use inquiry::Inquiry;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

pub(crate) const FILE_NAME: &str = "verdict.json";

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

pub(crate) fn decide(survey: &Survey) -> Verdict {
    let inquiry = Inquiry {
        survey,
        trial: survey.studied(),
    };
    let evidence = inquiry.evidence();
    inquiry.verdict(&evidence, rules::decide(&evidence))
}

pub(crate) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let lab = arguments.lab.open()?;
    say!("Case: {}\n", one_line(lab.case.name()));
    let survey = Survey::measure(&lab, arguments.repeats.get());
    say!("{}", survey.table());
    let (verdict, trial) = (decide(&survey), survey.studied());
    if trial.fails() {
        let outcome = plain(&trial.attempt.outcome.to_string()).replace('\n', "\n    ");
        say!("{}:\n    {outcome}\n", survey.describe(trial));
    }
    say!("{}", plain(&verdict.to_string()));
    // The verdict stands whether or not it can be kept.
    let saved = save(&verdict, &survey, &arguments.out)
        .and_then(|()| save_artefacts(&survey, &arguments.out));
    if let Err(error) = saved {
        complain!("warning: {}", plain(&format!("{error:#}")));
    }
    Ok(match verdict.blame {
        Blame::None => Exit::AsExpected,
        _ if verdict.could_not_test => Exit::CouldNotTest,
        _ => Exit::Regression,
    })
}

pub(crate) fn save(verdict: &Verdict, survey: &Survey, folder: &Path) -> anyhow::Result<()> {
    let document = serde_json::to_string_pretty(&stored::File::new(verdict, survey))?;
    output::write(&folder.join(FILE_NAME), format!("{document}\n"))
}

fn save_artefacts(survey: &Survey, folder: &Path) -> anyhow::Result<()> {
    let (case, trial) = (survey.lab.case.as_ref(), survey.studied());
    if !trial.fails() {
        return Ok(());
    }
    let folder = events::artefacts(folder, case.name());
    artefacts::save_all(
        case,
        &trial.attempt,
        &survey.lab.devices[trial.device],
        &folder,
    )
    .map(drop)
}
