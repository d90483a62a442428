//! Runs the programs of SPIRV-Tools that make a module: spirv-as and spirv-opt.

use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::plan::Module;
use crate::support::process;
use crate::support::scratch;
use std::process::Command;
use std::time::Duration;

pub(super) fn optimise(
    module: &Module,
    passes: &[String],
    timeout: Duration,
) -> Result<Module, Outcome> {
    // The module is validated afterwards, for the device.
    let flags = [&["--skip-validation".to_owned()], passes].concat();
    match run("spirv-opt", &flags, &module.bytes(), timeout)? {
        Some(Ok(module)) => Ok(module),
        Some(Err(why)) => Err(Outcome::new(
            Kind::CompileError,
            format!("spirv-opt failed\n{why}"),
        )),
        None => Err(Outcome::skip(
            SkipCause::Tool,
            "the case optimises a module, and spirv-opt is not on PATH",
        )),
    }
}

/// The program's module or its complaint. `None` if the program is not on PATH.
pub(super) fn run(
    name: &str,
    flags: &[String],
    contents: &[u8],
    timeout: Duration,
) -> Result<Option<Result<Module, String>>, Outcome> {
    let Some(program) = process::find(name) else {
        return Ok(None);
    };
    let cannot_run =
        |error| Outcome::new(Kind::HarnessError, format!("cannot run {name}: {error}"));
    let scratch = scratch::folder().map_err(cannot_run)?;
    let [input, output] = ["input", "output"].map(|name| scratch.path().join(name));
    std::fs::write(&input, contents).map_err(cannot_run)?;
    let mut command = Command::new(program);
    command.args(flags).arg(&input).arg("-o").arg(&output);
    let finished = process::run(&mut command, timeout).map_err(cannot_run)?;
    Ok(Some(match std::fs::read(&output) {
        Ok(bytes) if finished.succeeded() => Module::from_bytes(&bytes),
        _ => Err(finished.output),
    }))
}
