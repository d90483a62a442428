//! `shaderproof export`: one folder with what a vendor asks for.

mod amber;
mod headline;
mod markdown;
mod reproducer;

use crate::formats::lit;
use crate::formats::replay::{self, AMBER, ORIGINAL, REPLAY};
use crate::model::exit::{CouldNotTest, Exit};
use crate::run::artefacts;
use crate::support::output;
use crate::support::text::{plain, say};
use crate::tools::lab::LabOptions;
use crate::tools::triage::{self, Survey, Verdict};
use anyhow::{bail, ensure};
use markdown::Report;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

const SHADERS: &str = "shaders";
const VALIDATION: &str = "validation.log";
const FEATURES: &str = "device.txt";
pub(crate) const REPORT: &str = "report.md";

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

pub(crate) struct Exported {
    pub title: String,
    /// A sentence on the AmberScript.
    amber: String,
}

fn own_paths(folder: &Path) -> [PathBuf; 6] {
    [SHADERS, ORIGINAL, AMBER, REPLAY, REPORT, FEATURES].map(|name| folder.join(name))
}

pub(crate) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let (folder, own) = (&arguments.out, own_paths(&arguments.out));
    ensure!(
        own.iter().all(|path| !path.exists()) || folder.join(SHADERS).join(VALIDATION).exists(),
        "{} holds files that an export would replace",
        folder.display()
    );
    let lab = arguments.lab.open()?;
    if let Some(case) = lab.case.path().and_then(|path| path.canonicalize().ok()) {
        let mut replaced = own.iter().flat_map(|it| it.canonicalize());
        ensure!(
            !replaced.any(|it| case.starts_with(it)),
            "--out would replace the case itself"
        );
    }
    let survey = Survey::measure(&lab, arguments.repeats.get());
    let verdict = triage::decide(&survey);
    if verdict.could_not_test {
        bail!(CouldNotTest(format!(
            "the case was not run: {}",
            survey.studied().attempt.outcome
        )));
    }
    let exported = export(&survey, &verdict, &arguments.lab.subject.lit, folder)?;
    say!(
        "{}\n{}\n{}\nWrote {}: {}",
        survey.table(),
        plain(&verdict.to_string()),
        plain(&exported.amber),
        folder.join(REPORT).display(),
        plain(&exported.title)
    );
    Ok(Exit::AsExpected)
}

pub(crate) fn export(
    survey: &Survey,
    verdict: &Verdict,
    lit: &lit::Options,
    folder: &Path,
) -> anyhow::Result<Exported> {
    let (case, trial) = (survey.lab.case.as_ref(), survey.studied());
    let (attempt, device) = (&trial.attempt, &survey.lab.devices[trial.device]);
    // Where no ledger lists them, the other parts are known by the one in `shaders`.
    for path in own_paths(folder).iter().rev() {
        output::remove(path);
    }
    let shaders = folder.join(SHADERS);
    let trace = artefacts::save_all(case, attempt, device, &shaders)?;
    output::write(
        &shaders.join(VALIDATION),
        markdown::validation_log(device, attempt),
    )?;
    output::write(&folder.join(FEATURES), markdown::features(device.info()))?;
    let mut modules = Vec::new();
    for (index, module) in attempt.modules.iter().enumerate() {
        let name = artefacts::module_name(attempt, index);
        output::write(&shaders.join(format!("{name}asm")), module.disassembly())?;
        modules.push(Path::new(SHADERS).join(name));
    }
    // A case with no shaders replays too, if it came as far as a plan.
    let replays =
        (!modules.is_empty() || attempt.plan.is_some()) && modules.len() >= attempt.sources.len();
    if replays {
        replay::write(folder, case, modules, lit)?;
    }
    let amber = reproducer::write(survey, verdict, lit, folder)?;
    let report = Report {
        survey,
        verdict,
        setup: device.own_setup(),
        trace: trace.unwrap_or_default(),
        replays,
        amber: &amber,
    };
    output::write(&folder.join(REPORT), report.text()?)?;
    Ok(Exported {
        title: report.title(),
        amber: amber.about.clone(),
    })
}
