//! `shaderproof export`: one folder with what a vendor asks for.

mod amber;
mod markdown;

use crate::formats::amber::is_amber_file;
use crate::formats::lit;
use crate::formats::replay::{self, AMBER, ORIGINAL, REPLAY};
use crate::judge::outputs::outputs;
use crate::model::case::Case;
use crate::model::exit::{CouldNotTest, Exit};
use crate::run::artefacts;
use crate::support::output;
use crate::support::text::{plain, say};
use crate::tools::lab::LabOptions;
use crate::tools::triage::{Survey, Trial, decide};
use anyhow::bail;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

const SHADERS: &str = "shaders";

const REPORT: &str = "report.md";

#[derive(clap::Args, Debug)]
#[group(id = "export")]
pub(crate) struct Arguments {
    /// The folder to write: a new one, an empty one, or an earlier export
    #[arg(long, value_name = "DIR", default_value = "shaderproof-out/export")]
    out: PathBuf,
    /// Runs of each suspect on each device
    #[arg(long, value_name = "N", default_value = "12")]
    repeats: NonZeroUsize,
    #[command(flatten)]
    lab: LabOptions,
}

pub(crate) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let folder = &arguments.out;
    let own = [SHADERS, ORIGINAL, AMBER, REPLAY, REPORT].map(|name| folder.join(name));
    if own.iter().any(|path| path.exists()) && !folder.join(SHADERS).join("validation.log").exists()
    {
        bail!(
            "{} holds files that an export would replace",
            folder.display()
        );
    }
    let lab = arguments.lab.open()?;
    if lab
        .case
        .path()
        .and_then(|path| path.canonicalize().ok())
        .is_some_and(|case| {
            own.iter()
                .flat_map(|it| it.canonicalize())
                .any(|it| case.starts_with(it))
        })
    {
        bail!("--out would replace the case itself");
    }
    let survey = Survey::measure(&lab, arguments.repeats.get());
    let Some(trial) = survey
        .failure()
        .or_else(|| survey.suspects().find(|trial| trial.passes()))
    else {
        bail!(CouldNotTest(format!(
            "the case was not run: {}",
            survey.trials[0].attempt.outcome
        )));
    };
    let (attempt, verdict) = (&trial.attempt, decide(&survey));
    // Where no ledger lists them, the other parts are known by the one in `shaders`.
    for path in own.iter().rev() {
        output::remove(path);
    }

    let shaders = folder.join(SHADERS);
    artefacts::save(attempt, &shaders)?;
    output::write(
        &shaders.join("validation.log"),
        markdown::validation_log(&lab.devices[trial.device], attempt),
    )?;
    let modules: Vec<_> = (0..attempt.modules.len())
        .map(|index| artefacts::module_name(attempt, index))
        .collect();
    for (name, module) in modules.iter().zip(&attempt.modules) {
        output::write(&shaders.join(format!("{name}asm")), module.disassembly())?;
    }
    // A case with no shaders replays too, if it came as far as a plan.
    let replays =
        (!modules.is_empty() || attempt.plan.is_some()) && modules.len() >= attempt.sources.len();
    if replays {
        let modules = modules
            .iter()
            .map(|name| PathBuf::from(SHADERS).join(name))
            .collect();
        replay::write(
            folder,
            lab.case.as_ref(),
            modules,
            &arguments.lab.subject.lit,
        )?;
    }

    let amber = match lab.case.path().filter(|path| is_amber_file(path)) {
        Some(script) => copy_amber(
            lab.case.as_ref(),
            script,
            folder,
            &arguments.lab.subject.lit,
        )?,
        None => write_amber(&survey, trial, folder)?,
    };
    output::write(
        &folder.join(REPORT),
        markdown::report(&survey, trial, &verdict, replays, &amber),
    )?;
    say!(
        "{}\n{}\n{}\nWrote {}",
        survey.table(),
        plain(&verdict.to_string()),
        plain(&amber),
        folder.join(REPORT).display()
    );
    Ok(Exit::AsExpected)
}

/// A script's own checks say more than any that could be written for it. Returns a sentence on the
/// copy for the report.
fn copy_amber(
    case: &dyn Case,
    script: &Path,
    folder: &Path,
    lit: &lit::Options,
) -> anyhow::Result<String> {
    if case.files().len() == 1 {
        output::write(&folder.join(AMBER), std::fs::read(script)?)?;
        return Ok(format!("`{AMBER}` is the script itself."));
    }
    let copy = replay::copy_original(folder, case, lit)?.case;
    Ok(format!(
        "`{}` is the script itself, among the files that it reads.",
        copy.display()
    ))
}

/// Writes the trial's plan as AmberScript, if Amber can express it. Returns a sentence on that for
/// the report.
fn write_amber(survey: &Survey, trial: &Trial, folder: &Path) -> anyhow::Result<String> {
    let passing = || survey.trials.iter().filter(|other| other.passes());
    let reference = passing()
        .find(|other| other.route == trial.route)
        .or_else(|| passing().next());
    let [right, actual] = [reference, Some(trial)].map(|trial| {
        Some(outputs(
            trial?.attempt.plan.as_ref()?,
            trial?.attempt.readback.as_ref()?,
        ))
    });
    let wrong = if trial.fails() { actual } else { None };
    let script = match &trial.attempt.plan {
        Some(plan) => amber::script(plan, right.as_ref(), wrong.as_ref()),
        None => Err("a case whose modules are missing or refused".into()),
    };
    if let Ok(script) = &script {
        output::write(&folder.join(AMBER), &script.text)?;
    }
    Ok(match script {
        Ok(script) if script.expects_values => {
            format!(
                "`{AMBER}` is the same case in AmberScript. It expects what a passing run read \
                 back."
            )
        }
        Ok(_) => {
            format!(
                "`{AMBER}` runs the same work in Amber. It expects no values, since no passing run \
                 wrote any."
            )
        }
        Err(lack) => format!("There is no AmberScript, since Amber lacks a way to express {lack}."),
    })
}
