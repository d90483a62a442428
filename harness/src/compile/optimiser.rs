//! spirv-opt, for a case that asks for its passes.

use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::plan::Module;
use crate::support::process;
use std::process::Command;
use std::time::Duration;

pub(super) fn optimise(
    module: &Module,
    passes: &[String],
    timeout: Duration,
) -> Result<Module, Outcome> {
    let program = process::find("spirv-opt").ok_or_else(|| {
        Outcome::skip(
            SkipCause::Tool,
            "the case optimises a module, and spirv-opt is not on PATH",
        )
    })?;
    let cannot_run =
        |error| Outcome::new(Kind::HarnessError, format!("cannot run spirv-opt: {error}"));
    let scratch = tempfile::tempdir().map_err(cannot_run)?;
    let [input, output] = ["in.spv", "out.spv"].map(|name| scratch.path().join(name));
    std::fs::write(&input, module.bytes()).map_err(cannot_run)?;
    let mut command = Command::new(program);
    // The module is validated afterwards, for the device.
    command
        .arg("--skip-validation")
        .args(passes)
        .arg(&input)
        .arg("-o")
        .arg(&output);
    let finished = process::run(&mut command, timeout).map_err(cannot_run)?;
    let optimised = match std::fs::read(&output) {
        Ok(bytes) if finished.succeeded() => Module::from_bytes(&bytes),
        _ => Err(finished.output),
    };
    optimised.map_err(|why| Outcome::new(Kind::CompileError, format!("spirv-opt failed\n{why}")))
}
