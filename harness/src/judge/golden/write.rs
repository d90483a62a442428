//! Writes goldens. Each change takes effect in one rename, so a reader sees the old golden or the
//! new one.

use super::{Golden, MAX_TEXT_BYTES, PNG, RAW, VERSION};
use crate::judge::compare::{Observed, Value, quoted};
use crate::support::{files, yaml};
use anyhow::{Result, ensure};
use std::io::Cursor;
use std::path::Path;

const LINE_WIDTH: usize = 120;
/// A smaller image reads better as numbers.
const PIXELS_IN_A_PICTURE: u32 = 256;
/// A larger resource is too slow to read as numbers.
const MAX_BYTES_AS_NUMBERS: usize = 4 << 20;

/// Who has confirmed a golden.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Confirmations {
    pub drivers: Vec<String>,
    pub by_reference: bool,
}

impl std::fmt::Display for Confirmations {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if !self.drivers.is_empty() {
            writeln!(f, "confirmed_by:")?;
        }
        for driver in &self.drivers {
            writeln!(f, "  - {}", quoted(driver))?;
        }
        if self.by_reference {
            writeln!(f, "confirmed_by_reference: true")?;
        }
        Ok(())
    }
}

/// Writes a golden of `results`, in place of any at `path`.
pub(crate) fn record(
    path: &Path,
    derivation: &str,
    confirmations: &Confirmations,
    results: &[Observed],
) -> Result<()> {
    let replaced = Golden::read(path)?;
    let mut text = format!(
        "golden_version: {VERSION}\nderivation: {}\n",
        quoted(derivation)
    );
    text += &confirmations.to_string();
    text += "results:\n";
    for observed in results {
        let entry = entry(path, observed, MAX_TEXT_BYTES.saturating_sub(text.len()))?;
        text += &format!("  {}:{entry}", quoted(observed.name));
    }
    let kept = Golden::parse(path, &text)?.files();
    files::write(path, text.as_bytes())?;
    for file in replaced.iter().flat_map(Golden::files) {
        if !kept.contains(&file) && is_companion(path, &file) {
            std::fs::remove_file(&file).ok();
        }
    }
    Ok(())
}

/// Replaces the confirmations of `golden`, and leaves the rest of its text, comments included.
pub(crate) fn confirm(golden: &Golden, confirmations: &Confirmations) -> Result<()> {
    let old = yaml::read_text(&golden.path)?;
    let existing =
        regex::Regex::new(r"(?m)^confirmed_by(_reference)?:.*(\n|\z)([ \t-].*(\n|\z))*")?;
    let old = existing.replace_all(&old, "");
    let start = regex::Regex::new(r"(?m)^results:")?
        .find(&old)
        .map_or(old.len(), |results| results.start());
    let text = [&old[..start], &confirmations.to_string(), &old[start..]].concat();
    let is_intact = |new: Golden| {
        new.confirmations() == *confirmations
            && Value::Map(new.results).to_string() == Value::Map(golden.results.clone()).to_string()
    };
    ensure!(
        Golden::parse(&golden.path, &text).is_ok_and(is_intact),
        "{}: put `confirmed_by` and `results` at the start of their lines, so that a driver can \
         be added",
        golden.path.display()
    );
    let had_crlf = std::fs::read(&golden.path)?.contains(&b'\r');
    files::write(
        &golden.path,
        if had_crlf {
            text.replace('\n', "\r\n")
        } else {
            text
        },
    )
}

/// On one line if it fits, and otherwise with a line for each item.
pub(super) fn write_value(text: &mut String, value: &Value, indent: usize) {
    let flow = value.to_string();
    let is_nested = |items: &[Value]| {
        items
            .iter()
            .any(|item| matches!(item, Value::List(_) | Value::Map(_)))
    };
    match value {
        Value::List(items) if flow.len() + indent > LINE_WIDTH && is_nested(items) => {
            text.push('\n');
            for item in items {
                *text += &format!("{:indent$}-", "");
                write_value(text, item, indent + 2);
            }
        }
        _ => *text += &format!(" {flow}\n"),
    }
}

/// The name of a file that holds a part of a golden. It has a hash of the contents, so the old
/// golden keeps its own files until it is replaced.
fn companion_name(golden: &Path, hash: &str, extension: &str) -> String {
    let stem = golden.file_stem().unwrap_or_default().to_string_lossy();
    format!("{stem}.{hash}.{extension}")
}

/// Whether [`write_companion`] made `file`, as opposed to the user.
fn is_companion(golden: &Path, file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    files::hash_of(file).is_some_and(|hash| {
        file == golden.with_file_name(companion_name(golden, &hash, &extension))
    })
}

/// Writes a file beside the golden, and returns its name.
fn write_companion(golden: &Path, extension: &str, contents: &[u8]) -> Result<Value> {
    let name = companion_name(golden, &files::hash([contents]), extension);
    files::write(&golden.with_file_name(&name), contents)?;
    Ok(Value::Word(name))
}

/// The text of one result, after its name. What would take more than `room` goes in a file.
fn entry(golden: &Path, observed: &Observed, room: usize) -> Result<String> {
    let mut text = String::new();
    if let Some(picture) = observed.to_picture()
        && picture.width() * picture.height() >= PIXELS_IN_A_PICTURE
    {
        let mut png = Cursor::new(Vec::new());
        picture.write_to(&mut png, image::ImageFormat::Png)?;
        let file = write_companion(golden, "png", png.get_ref())?;
        return Ok(format!(" {}\n", Value::single(PNG, file)));
    }
    if observed.bytes.len() <= MAX_BYTES_AS_NUMBERS {
        write_value(&mut text, &observed.to_value(), 4);
    }
    if text.is_empty() || text.len() > room {
        let file = write_companion(golden, "bin", observed.bytes)?;
        text = format!(" {}\n", Value::single(RAW, file));
    }
    Ok(text)
}
