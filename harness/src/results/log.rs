//! `results.jsonl`: the append-only file of a run's events.

use super::events::{Event, REPORT_NAMES, Run};
use super::stored;
use crate::model::exit::CouldNotTest;
use crate::model::file_names::{ARTEFACTS, LOG};
use crate::support::stored::check_json_version;
use crate::support::{files, output, unix};
use anyhow::{Context, bail, ensure};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

/// How every log begins.
const START: &[u8] = br#"{"event":"start""#;
/// Far more than the names and hashes of a million cases take.
const MAX_LINE_BYTES: u64 = 256 << 20;

impl Run {
    /// Reads a run from its folder, or from the log itself.
    pub fn read(path: &Path) -> anyhow::Result<Run> {
        let path = if path.is_file() {
            path.to_owned()
        } else {
            path.join(LOG)
        };
        let (run, _) = read_log(&path)?;
        run.with_context(|| {
            format!(
                "{} is empty, or cut short in its first line",
                path.display()
            )
        })
    }
}

/// Returns the run, and the length of the log's whole lines. A last line with no end is what a kill
/// or a full disk leaves.
fn read_log(path: &Path) -> anyhow::Result<(Option<Run>, u64)> {
    let mut reader = BufReader::new(
        File::open(path).with_context(|| format!("cannot read {}", path.display()))?,
    );
    let (mut run, mut length, mut line) = (None::<Run>, 0, Vec::new());
    for number in 1.. {
        line.clear();
        (&mut reader)
            .take(MAX_LINE_BYTES)
            .read_until(b'\n', &mut line)?;
        ensure!(
            (line.len() as u64) < MAX_LINE_BYTES,
            "{}:{number}: the line is too long",
            path.display()
        );
        if !line.ends_with(b"\n") {
            break;
        }
        length += line.len() as u64;
        let at = || format!("{}:{number}", path.display());
        let damaged = || format!("{}: this line is damaged, or is not from a run's log", at());
        if line.trim_ascii().is_empty() {
            continue;
        }
        if run.is_none() {
            let first: serde_json::Value = serde_json::from_slice(&line).with_context(damaged)?;
            if let Err(why) = check_json_version(&first, stored::VERSION) {
                bail!("{}: {why}", at());
            }
        }
        let event: stored::Event = serde_json::from_slice(&line).with_context(damaged)?;
        match (&mut run, Event::from(event)) {
            (None, Event::Start(header)) => {
                run = Some(Run::new(path.parent().unwrap_or(Path::new("")), *header))
            }
            (None, _) | (Some(_), Event::Start(_)) => {
                bail!("{}: a log has one `start` event, on its first line", at())
            }
            (Some(run), event) => run.apply(event),
        }
    }
    Ok((run, length))
}

/// The log of a folder, locked against other runs.
pub(crate) struct Log {
    file: File,
    path: PathBuf,
}

impl Log {
    /// Refuses a folder in which the run would replace a file that is not shaderproof's.
    pub fn open(folder: &Path) -> anyhow::Result<Log> {
        let path = folder.join(LOG);
        ensure!(
            !path.exists() || is_a_log(&path),
            "shaderproof did not write {}: move it, or name another folder",
            path.display()
        );
        for report in REPORT_NAMES {
            output::check(&folder.join(report))?;
        }
        let mut file = open_locked(folder)?;
        // The log is changed in place, and a snapshot made of hard links must keep its own.
        if unix::is_hard_linked(&file)? {
            files::write(&path, std::fs::read(&path)?)?;
            file = open_locked(folder)?;
        }
        Ok(Log { file, path })
    }

    /// The run so far, if there is one, with the log ready to continue it.
    pub fn resume(&mut self) -> anyhow::Result<Option<Run>> {
        let (run, length) = read_log(&self.path)?;
        self.file.set_len(length)?;
        Ok(run)
    }

    /// Removes an earlier run, so that none of its files can be taken for this one's.
    pub fn clear(&mut self) -> anyhow::Result<()> {
        self.remove_reports();
        if self.file.metadata()?.len() > 0 {
            output::remove(&self.path.with_file_name(ARTEFACTS));
            self.file.set_len(0)?;
        }
        Ok(())
    }

    /// Marks the run in the log as unfinished, and removes its reports. Its results stay, but none
    /// can be taken for those of a later run that stops before it has any.
    pub fn supersede(&mut self, why: String) -> anyhow::Result<()> {
        self.remove_reports();
        if let Ok(Some(_)) = self.resume() {
            self.append(&Event::End {
                seconds: 0.0,
                stopped: Some(why),
            })?;
        }
        Ok(())
    }

    pub fn remove_reports(&self) {
        for report in REPORT_NAMES {
            output::remove(&self.path.with_file_name(report));
        }
    }

    pub fn append(&mut self, event: &Event) -> anyhow::Result<()> {
        let mut line = serde_json::to_vec(&stored::Event::from(event.clone()))?;
        line.push(b'\n');
        self.file
            .write_all(&line)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn open_locked(folder: &Path) -> anyhow::Result<File> {
    let path = folder.join(LOG);
    let file = std::fs::create_dir_all(folder)
        .and_then(|()| File::options().append(true).create(true).open(&path))
        .map_err(|error| CouldNotTest(format!("cannot write {}: {error}", path.display())))?;
    // Some network file systems have no locks, which is no reason not to run.
    if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
        let why = format!("another run is writing to {}", folder.display());
        bail!(CouldNotTest(why));
    }
    Ok(file)
}

/// Whether the file starts as a log does, as far as it goes.
fn is_a_log(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(START.len() as u64).read_to_end(&mut start);
    // The error for a file that cannot be read comes when it is opened.
    File::open(path).and_then(read).is_err() || START.starts_with(&start)
}
