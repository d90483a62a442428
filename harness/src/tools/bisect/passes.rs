//! Runs hlslc's optional passes one more at a time, until the result changes.

use crate::compile::Route;
use crate::execute::Isolation;
use crate::model::exit::{CouldNotTest, Exit};
use crate::model::outcome::{Outcome, Status};
use crate::model::source::{Language, Source};
use crate::run::options::{CompilerOptions, DeviceOptions};
use crate::run::{Attempt, Device};
use crate::support::output;
use crate::support::text::{plain, say};
use crate::tools::lab::{Subject, first_failing, try_once};
use anyhow::bail;
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
#[group(id = "passes")]
pub(crate) struct Arguments {
    /// Write the whole IR before and after the pass here
    #[arg(long, value_name = "DIR", default_value = "shaderproof-out/passes")]
    out: PathBuf,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    compiler: CompilerOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

pub(super) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let compiler = arguments.compiler.compiler(arguments.device.guard.timeout);
    if !matches!(compiler.route, Route::Hlslc | Route::External(_)) {
        bail!("--compiler must be hlslc, or the path of a build of it");
    }
    let cases = arguments.subject.cases()?;
    let device = Device::open(arguments.device.settings()?.without_driver_caches())?;
    let case = first_failing(cases, |case| {
        vec![try_once(&device, case, &compiler).outcome.kind]
    });
    let cannot = |outcome: Outcome| CouldNotTest(format!("cannot bisect the passes: {outcome}"));
    let sources = case
        .shaders(Language::Hlsl, device.info())
        .map_err(|not_run| cannot(not_run.into()))?;
    let is_hlsl = |source: &&Source| source.language() == Some(Language::Hlsl);
    if !sources.iter().any(|source| is_hlsl(&source)) {
        bail!("the case has no HLSL, so hlslc's passes have no part in it");
    }
    let list = |source| {
        compiler
            .with_flags(&["--list-passes"])
            .text(source)
            .map_err(cannot)
    };
    let lists: Vec<_> = sources
        .iter()
        .filter(is_hlsl)
        .map(list)
        .collect::<Result<_, _>>()?;
    let passes: Vec<_> = lists
        .iter()
        .map(|list| list.lines().collect::<Vec<_>>())
        .max_by_key(Vec::len)
        .unwrap_or_default();

    let after = |count: usize| compiler.with_flags(&["--stop-after-pass", &count.to_string()]);
    let mut before = try_once(&device, case.as_ref(), &after(0));
    if matches!(before.outcome.kind.status(), Status::Skip | Status::Missing) {
        bail!(cannot(before.outcome));
    }
    say!(
        "{}\n  0 no optional pass: {}",
        plain(case.name()),
        before.outcome.kind.name()
    );
    for (pass, count) in passes.iter().zip(1..) {
        let prepared = device.prepare(case.as_ref(), &after(count));
        let is_same = prepared.plan.is_some() && prepared.modules == before.modules;
        let now = if is_same {
            before.clone()
        } else {
            device.execute(case.as_ref(), prepared, Isolation::Once)
        };
        say!("{count:3} {}: {}", plain(pass), now.outcome.kind.name());
        if now.outcome.signature() != before.outcome.signature() {
            for (index, source) in changed(&sources, &before, &now) {
                let ir = |count| {
                    after(count)
                        .with_flags(&["--emit", "ir"])
                        .text(source)
                        .unwrap_or_else(|it| it.to_string())
                };
                let (old, new) = (ir(count - 1), ir(count));
                let [old_path, new_path] = ["before", "after"]
                    .map(|when| arguments.out.join(format!("{index}-{when}.ir")));
                output::write(&old_path, &old)?;
                output::write(&new_path, &new)?;
                let diff = similar::TextDiff::from_lines(&old, &new);
                say!(
                    "\n{}",
                    plain(
                        &diff
                            .unified_diff()
                            .header(&old_path.to_string_lossy(), &new_path.to_string_lossy())
                            .to_string()
                    )
                );
            }
            say!(
                "{}\nThe first pass that changes the result is number {count}:\n{}",
                plain(&now.outcome.to_string()),
                plain(pass)
            );
            return Ok(Exit::AsExpected);
        }
        before = now;
    }
    bail!(CouldNotTest(format!(
        "no optional pass changes the result, which is {} throughout",
        before.outcome.kind.name()
    )))
}

/// The sources whose modules differ, up to the first that gave none.
fn changed<'a>(
    sources: &'a [Source],
    before: &Attempt,
    now: &Attempt,
) -> impl Iterator<Item = (usize, &'a Source)> {
    let differs = |(index, _): &(usize, _)| before.modules.get(*index) != now.modules.get(*index);
    sources
        .iter()
        .enumerate()
        .take(now.modules.len() + 1)
        .filter(differs)
}
