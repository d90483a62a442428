//! A compiler that `--compiler` names, in a process group of its own and under a deadline.

use super::dialect::{self, Dialect};
use crate::model::outcome::{Kind, Outcome};
use crate::model::source::Source;
use crate::support::scratch;
use crate::support::unix;
use crate::support::{process, yaml};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// `own_flags` are the source's, in DXC's spelling. `user_flags` are given as they are.
pub(super) fn compile(
    program: &Path,
    source: &Source,
    own_flags: &[String],
    user_flags: &[String],
    timeout: Duration,
) -> Result<Vec<u8>, Outcome> {
    let name = program.display();
    let cannot_run =
        |error| Outcome::new(Kind::HarnessError, format!("cannot run {name}: {error}"));
    let scratch = scratch::folder().map_err(cannot_run)?;
    let output = scratch.path().join("output.spv");
    let mut command = Command::new(program);
    let dialect = Dialect::of(program);
    let flags = [&dialect.flags(source, own_flags)?, user_flags].concat();
    if dialect == Dialect::Dxc && !flags.iter().any(|flag| flag == "-spirv") {
        command.arg("-spirv");
    }
    command.args(flags);
    // DXC reads a file as users save it. The others get it with plain line ends, and no byte-order
    // mark.
    let is_on_disk = match dialect {
        Dialect::Dxc => yaml::read_text(&source.path).is_ok_and(|text| text == source.text()),
        _ => std::fs::read(&source.path).is_ok_and(|bytes| bytes == source.text().as_bytes()),
    };
    let input = if is_on_disk && source.virtual_files.is_empty() {
        std::path::absolute(&source.path).map_err(cannot_run)?
    } else {
        if let Some(folder) = source.path.parent().filter(|folder| folder.is_dir()) {
            command.arg("-I").arg(folder);
        }
        write_sources(source, &scratch.path().join("source")).map_err(cannot_run)?
    };
    command.arg(dialect.output_flag()).arg(&output).arg(input);
    if dialect == Dialect::Slangc {
        command.args(dialect::slang_entry(source, own_flags));
    }
    let finished = process::run(&mut command, timeout).map_err(cannot_run)?;

    let said = finished
        .output
        .replace(&format!("{}/", scratch.path().join("source").display()), "");
    let fail = |kind, what: String| Outcome::new(kind, format!("{name} {what}\n{said}").trim_end());
    match finished.status {
        None => Err(fail(
            Kind::CompilerTimeout,
            format!("did not finish in {} s", timeout.as_secs_f64()),
        )),
        Some(status) if status.success() => std::fs::read(&output).map_err(|_| {
            fail(
                Kind::CompileError,
                "reported success but wrote no module".into(),
            )
        }),
        Some(status) if is_crash(status) => {
            Err(fail(Kind::CompilerCrash, format!("crashed ({status})")))
        }
        Some(status) => Err(fail(Kind::CompileError, format!("failed ({status})"))),
    }
}

/// The exit code of a Rust program that panics.
const PANIC_CODE: i32 = 101;

pub(super) fn is_crash(status: ExitStatus) -> bool {
    unix::ended_by_signal(status)
        || unix::shell_reports_signal(status)
        || status.code() == Some(PANIC_CODE)
}

/// Writes the source and its virtual files under `folder`, placed as they are to one another.
/// Returns the source's path.
fn write_sources(source: &Source, folder: &Path) -> std::io::Result<PathBuf> {
    let mut all: Vec<_> = source
        .virtual_files
        .iter()
        .map(|(path, text)| (path, text.into()))
        .collect();
    all.push((&source.path, source.text()));
    let mut base = source.path.parent().unwrap_or(Path::new(""));
    while !all.iter().all(|(path, _)| path.starts_with(base)) {
        base = base.parent().unwrap_or(Path::new(""));
    }
    let mut written = PathBuf::new();
    for (path, text) in &all {
        let inside = path.strip_prefix(base).unwrap_or(path).components();
        written = folder.join(
            inside
                .filter(|part| matches!(part, Component::Normal(_)))
                .collect::<PathBuf>(),
        );
        std::fs::create_dir_all(written.parent().unwrap_or(folder))?;
        std::fs::write(&written, text.as_bytes())?;
    }
    Ok(written)
}

/// The first line of the version that the program prints, if it knows the flag for that.
pub(super) fn version(program: &Path) -> String {
    match process::run(
        Command::new(program).arg(Dialect::of(program).version_flag()),
        Duration::from_secs(2),
    ) {
        Ok(finished) if finished.succeeded() => finished
            .output
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned(),
        _ => String::new(),
    }
}
