//! The report of an exported case. All that others wrote is indented, which makes it a code block.

use super::SHADERS;
use crate::formats::replay::{ORIGINAL, REPLAY};
use crate::model::outcome::Kind;
use crate::results::report::describe_device;
use crate::run::{Attempt, Device};
use crate::support::text::plain;
use crate::support::unix;
use crate::tools::triage::{Survey, Trial, Verdict};

fn block(text: &str) -> String {
    plain(text)
        .lines()
        .map(|line| format!("    {line}\n"))
        .collect()
}

pub(super) fn validation_log(device: &Device, attempt: &Attempt) -> String {
    let (kind, message) = (attempt.outcome.kind, attempt.outcome.message.as_str());
    let entry = |is_on: bool, own: Kind, clean: &'static str| match kind {
        _ if !is_on => "not run: it is turned off, or not installed",
        _ if kind == own => message,
        _ if kind.is_failure() && kind < own => "not reached",
        _ => clean,
    };
    let layer_clean = if attempt.readback.is_some() {
        "no error"
    } else {
        "no error was received, but the run did not finish"
    };
    format!(
        "spirv-val: {}\nshaderproof check: {}\n\
         Khronos validation layer, with synchronisation validation: {}\n",
        entry(device.validator.is_some(), Kind::InvalidModule, "no error"),
        entry(true, Kind::BrokenRule, "no error"),
        entry(device.executor.validates(), Kind::Validation, layer_clean),
    )
}

pub(super) fn report(
    survey: &Survey,
    trial: &Trial,
    verdict: &Verdict,
    replays: bool,
    amber: &str,
) -> String {
    let (device, compiler) = (
        &survey.lab.devices[trial.device],
        &survey.lab.routes[trial.route],
    );
    let info = device.info();
    let facts = block(&format!(
        "Case:     {}\nDevice:   {}\nIds:      vendor {:#06x}, device {:#06x}\nDriver:   {}\n\
         OS:       {}\nCompiler: {} {}",
        survey.lab.case.name(),
        describe_device(info),
        info.vendor_id,
        info.device_id,
        info.driver_info,
        unix::describe_system(),
        compiler.label(),
        compiler.version(),
    ));
    let reproduce = match replays {
        true => format!(
            "In this folder, `shaderproof run {REPLAY}` runs the exact modules with no compiler. \
             It judges them by the copy of the case in `{ORIGINAL}/`."
        ),
        false => {
            "The compiler did not give every module, so there is nothing to replay.".to_owned()
        }
    };
    let flags: String = trial
        .attempt
        .sources
        .iter()
        .zip(0..)
        .map(|(it, index)| format!("{index}: {}\n", it.flags.join(" ")))
        .collect();
    let features: Vec<_> = info
        .features
        .iter()
        .chain(&info.extensions)
        .map(String::as_str)
        .collect();
    let features: String = features.chunks(3).map(|row| row.join(" ") + "\n").collect();
    let (failures, runs) = (trial.failures, trial.runs);
    let [outcome, table, verdict, validation, flags, features] = [
        trial.attempt.outcome.to_string(),
        survey.table(),
        verdict.to_string(),
        validation_log(device, &trial.attempt),
        flags,
        features,
    ]
    .map(|text| block(&text));
    let amber = plain(amber).replace(['<', '\n'], " ");
    format!(
        "# Shader test report

{facts}
## Expected and actual

It failed in {failures} of {runs} runs, with the driver's shader cache off.

{outcome}
## Other compilers and devices

{table}
{verdict}
## Validation

{validation}
## To reproduce

{reproduce}

{amber}

`{SHADERS}/` holds each source, its SPIR-V (`.spv`) and the disassembly (`.spvasm`), and any pictures. The flags were:

{flags}
## The device's features and extensions

{features}"
    )
}
