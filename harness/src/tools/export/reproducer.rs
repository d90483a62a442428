//! The AmberScript of an export: what it expects, and a trial of it before it is handed over.

use super::amber::{self, Expectations, Lack};
use crate::compile::{Compiler, Route};
use crate::execute::Isolation;
use crate::formats::amber::is_amber_file;
use crate::formats::discover::discover;
use crate::formats::lit;
use crate::formats::replay::{self, AMBER};
use crate::judge::allowed::{Allowed, Promise};
use crate::model::outcome::Kind;
use crate::model::plan::Plan;
use crate::support::{output, scratch};
use crate::tools::audit::Soundness;
use crate::tools::lab::try_once;
use crate::tools::triage::{Blame, Survey, Verdict};
use std::path::Path;

pub(super) struct Reproducer {
    /// A few sentences for the report.
    pub about: String,
    /// The words of Amber's command, if there is a script.
    pub command: Option<Vec<String>>,
}

impl Reproducer {
    fn none(why: &str) -> Reproducer {
        Reproducer {
            about: format!("There is no AmberScript, since {why}."),
            command: None,
        }
    }
}

pub(super) fn write(
    survey: &Survey,
    verdict: &Verdict,
    lit: &lit::Options,
    folder: &Path,
) -> anyhow::Result<Reproducer> {
    let (case, trial) = (survey.lab.case.as_ref(), survey.studied());
    // A script's own checks say more than any that could be written for it.
    if let Some(script) = case.path().filter(|path| is_amber_file(path)) {
        let (copy, among) = if case.files().len() == 1 {
            output::write(&folder.join(AMBER), std::fs::read(script)?)?;
            (AMBER.into(), "")
        } else {
            (
                replay::copy_original(folder, case, lit)?.case,
                ", among the files that it reads",
            )
        };
        let copy = copy.display().to_string();
        return Ok(Reproducer {
            about: format!("`{copy}` is the script itself{among}."),
            command: Some(amber::command(&trial.attempt.modules, &copy)),
        });
    }
    let Some(plan) = &trial.attempt.plan else {
        return Ok(Reproducer::none("the modules are missing or refused"));
    };
    if verdict.blame == Blame::Case
        && survey.audits[trial.route]
            .as_ref()
            .is_some_and(|it| it.soundness == Soundness::Undefined)
    {
        return Ok(Reproducer::none(
            "no result of an undefined case is right or wrong",
        ));
    }
    let written = amber::adapted(plan).and_then(|plan| {
        let expectations = expectations(survey, verdict, &plan)?;
        amber::script(
            &plan,
            &expectations,
            case.requirements(),
            survey.lab.devices[trial.device].info(),
        )
    });
    let script = match written {
        Ok(script) => script,
        Err(lack) => {
            return Ok(Reproducer::none(&format!(
                "Amber lacks a way to express {lack}"
            )));
        }
    };
    let mut about = format!("`{AMBER}` is the same work in AmberScript.");
    match try_script(survey, verdict, &script.text)? {
        Tried::FailsOnRightDevice(why) => {
            return Ok(Reproducer::none(&format!(
                "the one that was written fails on the reference: {why}"
            )));
        }
        Tried::Fails => about += " Read by shaderproof, it fails on this device too.",
        Tried::Passes if trial.fails() => {
            about += " It does not show the failure: Amber cannot check what is wrong."
        }
        Tried::Passes | Tried::NotRun => {}
    }
    if !script.expects_values {
        about += " It expects no values.";
    }
    if !script.features_left_off.is_empty() {
        about += &format!(
            " Amber enables the extension of {}, and cannot enable the feature.",
            script.features_left_off.join(" and ")
        );
    }
    output::write(&folder.join(AMBER), &script.text)?;
    Ok(Reproducer {
        about,
        command: Some(amber::command(&plan.modules, AMBER)),
    })
}

/// The values that the device gets wrong, or else those that the work writes.
fn expectations(survey: &Survey, verdict: &Verdict, plan: &Plan) -> Result<Expectations, Lack> {
    let trial = survey.studied();
    let (device, auditor) = (
        &survey.lab.devices[trial.device],
        survey.lab.auditor(trial.device),
    );
    let witness = verdict.witness.filter(|_| verdict.blame == Blame::Compiler);
    let right =
        match witness.and_then(|route| survey.trial(route, trial.device).attempt.plan.as_ref()) {
            Some(right) => amber::adapted(right)?,
            None => plan.clone(),
        };
    let nominal = auditor.nominal().run(&right, Isolation::Once);
    let on_reference = nominal
        .and_then(|nominal| auditor.allowed(&right, &nominal))
        .ok();
    let is_by_specification = on_reference.is_some();
    let on_passing_device = || {
        let route = witness.unwrap_or(trial.route);
        let passing = survey
            .trials
            .iter()
            .find(|it| it.route == route && it.passes())?;
        let readback = survey.lab.devices[passing.device]
            .run(&right, Isolation::Once)
            .ok()?;
        Some(Allowed::of(&right, &readback, std::iter::empty()))
    };
    let Some(allowed) = on_reference.or_else(on_passing_device) else {
        return Ok(Expectations::default());
    };
    let (mut values, mut strangers) = (Vec::new(), Vec::new());
    if trial.kind() == Kind::Mismatch
        && let Ok(actual) = device.run(plan, Isolation::Once)
    {
        let mut all: Vec<_> = allowed.deviations(&actual).collect();
        let firmest = all.iter().map(|it| it.expected.promise).min();
        all.retain(|it| {
            Some(it.expected.promise) == firmest && (is_by_specification || !it.may_be_precision())
        });
        values = all.into_iter().map(|it| it.expected).collect();
        if values.is_empty() {
            strangers = amber::strangers_in_sets(
                survey.lab.case.as_ref(),
                plan,
                [&allowed.nominal, &actual],
                device.info(),
            );
        }
    }
    if values.is_empty() && is_by_specification {
        let initial = auditor.initial_contents(plan).unwrap_or_default();
        values = allowed
            .written(&initial)
            .filter(|it| it.promise < Promise::Steady)
            .collect();
    }
    Ok(Expectations {
        values,
        strangers,
        allowed: Some(allowed),
    })
}

enum Tried {
    FailsOnRightDevice(String),
    Fails,
    Passes,
    NotRun,
}

/// Runs the script as any other, on the reference and then on the device.
fn try_script(survey: &Survey, verdict: &Verdict, text: &str) -> anyhow::Result<Tried> {
    let (trial, folder) = (survey.studied(), scratch::folder()?);
    let path = folder.path().join(AMBER);
    std::fs::write(&path, text)?;
    let found = discover(&[path], &lit::Options::default(), None)?;
    if let Some(error) = found.unreadable.values().next() {
        return Ok(Tried::FailsOnRightDevice(error.to_string()));
    }
    let Some(case) = found.cases.values().next() else {
        return Ok(Tried::NotRun);
    };
    let compiler = Compiler::new(Route::Hlslc);
    let on_reference = try_once(
        survey.lab.auditor(trial.device).nominal(),
        case.as_ref(),
        &compiler,
    )
    .outcome;
    // A miscompiled module is wrong on every device.
    if verdict.blame != Blame::Compiler
        && on_reference.kind.is_failure()
        && on_reference.kind != Kind::Timeout
    {
        return Ok(Tried::FailsOnRightDevice(on_reference.to_string()));
    }
    if !trial.fails() || trial.is_flaky() || on_reference.kind == Kind::Undefined {
        return Ok(Tried::NotRun);
    }
    Ok(
        match try_once(&survey.lab.devices[trial.device], case.as_ref(), &compiler)
            .outcome
            .kind
        {
            Kind::Pass => Tried::Passes,
            kind if kind == trial.kind() => Tried::Fails,
            _ => Tried::NotRun,
        },
    )
}
