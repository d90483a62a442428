//! Runs another program under a deadline, so that neither it nor its children outlive the deadline
//! or this process.

use super::unix::ProcessGroup;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;

/// How much of a program's output is kept, counted from its end.
const MAX_OUTPUT_BYTES: u64 = 64 << 10;

pub(crate) struct Finished {
    /// How the program ended, or `None` if it was killed at the deadline.
    pub status: Option<ExitStatus>,
    /// Standard output and standard error together.
    pub output: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }
}

pub(crate) fn run(command: &mut Command, timeout: Duration) -> io::Result<Finished> {
    let group = ProcessGroup::new()?;
    let log = tempfile::tempfile()?;
    command
        .stdin(Stdio::null())
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?);
    let mut child = group.spawn(command)?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait()));
    let status = receiver.recv_timeout(timeout).ok().transpose()?;
    Ok(Finished {
        status,
        output: last_output(log)?,
    })
}

/// The end of what a program wrote to `log`.
pub(crate) fn last_output(mut log: std::fs::File) -> io::Result<String> {
    let start = log.metadata()?.len().saturating_sub(MAX_OUTPUT_BYTES);
    log.seek(SeekFrom::Start(start))?;
    let mut output = Vec::new();
    log.take(MAX_OUTPUT_BYTES).read_to_end(&mut output)?;
    Ok(String::from_utf8_lossy(&output).trim_end().to_owned())
}

/// The executable that a shell would run for `program`, as an absolute path.
pub(crate) fn find(program: &str) -> Option<PathBuf> {
    std::path::absolute(which::which(program).ok()?).ok()
}

/// A command line to paste into a shell.
pub(crate) fn command_line<S: AsRef<str>>(words: impl IntoIterator<Item = S>) -> String {
    let quoter = shlex::Quoter::new().allow_nul(true);
    let quoted = words.into_iter().map(|word| {
        quoter
            .quote(word.as_ref())
            .expect("NUL is allowed")
            .into_owned()
    });
    quoted.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_streams_and_the_status_come_back() {
        let script = "echo one; echo two >&2; exit 7";
        let finished = run(
            Command::new("sh").args(["-c", script]),
            Duration::from_secs(60),
        )
        .unwrap();
        assert_eq!(
            (finished.status.unwrap().code(), finished.output.as_str()),
            (Some(7), "one\ntwo")
        );
    }

    #[test]
    fn a_program_that_hangs_has_no_status() {
        assert!(
            run(Command::new("sleep").arg("600"), Duration::from_millis(50))
                .unwrap()
                .status
                .is_none()
        );
    }
}
