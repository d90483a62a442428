//! What a failed case leaves for a person to look at.

use super::{Attempt, Device};
use crate::execute::Trace;
use crate::judge::compare::in_full;
use crate::judge::golden;
use crate::model::case::{Case, Mismatch};
use crate::model::file_names::DIFFERENCES;
use crate::model::source::Code;
use crate::support::output;
use std::path::Path;

/// Writes each shader as `N-NAME`, and its module as `N-NAME.spv`. A picture that differs gives
/// `N-NAME.expected.png`, and the same with `actual`, `difference` and, where alpha differs,
/// `expected-alpha` and `actual-alpha`.
pub(crate) fn save(attempt: &Attempt, folder: &Path) -> anyhow::Result<()> {
    output::remove(folder);
    for (index, source) in attempt.sources.iter().enumerate() {
        if !matches!(source.code, Code::Binary(_)) {
            output::write(
                &folder.join(source_name(attempt, index)),
                source.text().as_bytes(),
            )?;
        }
    }
    for (index, module) in attempt.modules.iter().enumerate() {
        output::write(&folder.join(module_name(attempt, index)), module.bytes())?;
    }
    for (index, mismatch) in attempt.mismatches.iter().enumerate() {
        let Some(pictures) = &mismatch.pictures else {
            continue;
        };
        let colors = [
            ("expected", &pictures.expected),
            ("actual", &pictures.actual),
            ("difference", &pictures.difference),
        ];
        let alphas = ["expected-alpha", "actual-alpha"].into_iter();
        for (role, picture) in colors
            .into_iter()
            .chain(alphas.zip(pictures.alpha.iter().flatten()))
        {
            let mut png = std::io::Cursor::new(Vec::new());
            picture.write_to(&mut png, image::ImageFormat::Png)?;
            output::write(
                &folder.join(format!("{index}-{}.{role}.png", plain(&mismatch.subject))),
                png.into_inner(),
            )?;
        }
    }
    Ok(())
}

/// As [`save`]. After a mismatch it also writes the whole readback, as `actual.yaml`. What the
/// driver printed goes in `driver.log`, and where it died or hung in `crash.txt`.
pub(crate) fn save_all(
    case: &dyn Case,
    attempt: &Attempt,
    device: &Device,
    folder: &Path,
) -> anyhow::Result<Option<Trace>> {
    save(attempt, folder)?;
    let Some(plan) = attempt
        .plan
        .as_ref()
        .filter(|_| attempt.outcome.kind.is_failure())
    else {
        return Ok(None);
    };
    if let Some(readback) = attempt
        .readback
        .as_ref()
        .filter(|_| !attempt.mismatches.is_empty())
    {
        golden::write_actual(folder, case.values(plan, readback, device.info()))?;
        save_differences(
            &attempt.mismatches,
            &in_full(|| case.judge(plan, readback, device.info())),
            folder,
        )?;
    }
    let trace = device.executor.trace(plan);
    if let Some(Trace {
        output,
        call,
        backtrace,
    }) = &trace
    {
        let call = call
            .as_ref()
            .map_or(String::new(), |call| format!("During {call}\n"));
        for (name, text) in [("driver.log", output), ("crash.txt", &(call + backtrace))] {
            if !text.is_empty() {
                output::write(&folder.join(name), text)?;
            }
        }
    }
    Ok(trace)
}

/// Writes `differences.txt`, if the `full` messages say more than the `brief` ones.
fn save_differences(brief: &[Mismatch], full: &[Mismatch], folder: &Path) -> anyhow::Result<()> {
    let text = |all: &[Mismatch]| -> String {
        all.iter()
            .map(|it| format!("{}: {}\n", it.subject, it.message))
            .collect()
    };
    if text(full) == text(brief) {
        return Ok(());
    }
    output::write(&folder.join(DIFFERENCES), text(full))
}

fn plain(name: &str) -> String {
    name.chars()
        .take(100)
        .map(|c| {
            if c.is_ascii_alphanumeric() || ".-_".contains(c) {
                c
            } else {
                '-'
            }
        })
        .collect()
}

fn source_name(attempt: &Attempt, index: usize) -> String {
    let source = &attempt.sources[index];
    match (&source.code, source.path.file_name()) {
        (Code::Binary(_), _) | (_, None) => format!("{index}-module"),
        // Only a module's name may end in `.spv`.
        (Code::Assembly(_), Some(name)) if name.as_encoded_bytes().ends_with(b".spv") => {
            format!("{index}-{}asm", plain(&name.to_string_lossy()))
        }
        (_, Some(name)) => format!("{index}-{}", plain(&name.to_string_lossy())),
    }
}

pub(crate) fn module_name(attempt: &Attempt, index: usize) -> String {
    source_name(attempt, index) + ".spv"
}
