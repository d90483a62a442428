use super::*;
use crate::compile::{Compiler, Route};
use crate::execute::Isolation;
use crate::formats::discover::discover;
use crate::formats::lit;
use crate::judge::allowed::Promise;
use crate::model::case::Case;
use crate::model::device::Validation;
use crate::model::outcome::Kind;
use crate::support::files;
use crate::support::jobs::{default_jobs, in_parallel};
use crate::tools::audit::Auditor;
use crate::tools::lab::try_once;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The script that `export` writes for a case that passes, unless Amber lacks something.
fn script_of(case: &dyn Case, auditor: &Auditor) -> Option<(String, Plan)> {
    let prepared = auditor
        .nominal()
        .prepare(case, &Compiler::new(Route::Hlslc));
    let plan = adapted(&prepared.plan?).ok()?;
    let nominal = auditor
        .nominal()
        .run(&plan, Isolation::Once)
        .unwrap_or_else(|why| panic!("{}: {why}", case.name()));
    let allowed = auditor
        .allowed(&plan, &nominal)
        .unwrap_or_else(|why| panic!("{}: {why}", case.name()));
    let initial = auditor.initial_contents(&plan).unwrap_or_default();
    let values = allowed
        .written(&initial)
        .filter(|it| it.promise < Promise::Steady)
        .collect();
    let expectations = Expectations {
        values,
        strangers: Vec::new(),
        allowed: Some(allowed),
    };
    let written = script(
        &plan,
        &expectations,
        case.requirements(),
        auditor.nominal().info(),
    )
    .ok()?;
    Some((written.text, plan))
}

/// `SHADERPROOF_SCRIPTS=DIR` keeps the scripts, each with its command in its last line.
#[test]
fn each_script_of_the_suite_passes_when_it_is_read_back() {
    let find = |path: PathBuf| discover(&[path], &lit::Options::default(), None).unwrap();
    let suite = find(Path::new(env!("CARGO_MANIFEST_DIR")).join("../suites"));
    let cases: Vec<_> = suite.cases.values().map(Box::as_ref).collect();
    let scratch = tempfile::tempdir().unwrap();
    let folder =
        std::env::var_os("SHADERPROOF_SCRIPTS").map_or(scratch.path().to_owned(), PathBuf::from);
    let auditor = Auditor::new(Validation::Off, Duration::from_secs(120));
    let outcomes = in_parallel(&cases, default_jobs(), |&case| {
        let (text, plan) = script_of(case, &auditor)?;
        let name = format!("{}.amber", case.name().replace('/', "_"));
        // Our reader takes these, and Amber's does not.
        for refused in ["FLAGS 0\n", "PIPELINE ray_tracing", "FULLY_POPULATED off"] {
            assert!(!text.contains(refused), "{name} has {refused}");
        }
        let command = command(&plan.modules, &name).join(" ");
        files::write(&folder.join(&name), format!("{text}# {command}\n")).unwrap();
        let mut found = find(folder.join(&name));
        let (_, script) = found
            .cases
            .pop_first()
            .unwrap_or_else(|| panic!("{:?}", found.unreadable));
        Some((
            name,
            try_once(
                auditor.nominal(),
                script.as_ref(),
                &Compiler::new(Route::Hlslc),
            )
            .outcome,
        ))
    });
    let outcomes: Vec<_> = outcomes.unwrap().into_iter().flatten().collect();
    let failures = outcomes.iter().filter(|(_, it)| it.kind != Kind::Pass);
    let failures: Vec<_> = failures.map(|(name, it)| format!("{name}: {it}")).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(outcomes.len() >= 400, "{}", outcomes.len());
}
