//! Writes goldens. Each change takes effect in one rename, so a reader sees the old golden or the
//! new one.

use super::{Golden, PNG, VERSION};
use crate::judge::compare::{Observed, Value, quoted};
use crate::support::{files, yaml};
use anyhow::{Result, ensure};
use std::io::Cursor;
use std::path::Path;

const LINE_WIDTH: usize = 120;
/// A smaller image reads better as numbers.
const PIXELS_IN_A_PICTURE: u32 = 256;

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
        let picture = observed
            .to_picture()
            .filter(|picture| picture.width() * picture.height() >= PIXELS_IN_A_PICTURE);
        let value = match picture {
            Some(picture) => Value::single(PNG, Value::Word(write_picture(path, &picture)?)),
            None => observed.to_value(),
        };
        text += &format!("  {}:", quoted(observed.name));
        write_value(&mut text, &value, 4);
    }
    let kept = Golden::parse(path, &text)?.files();
    files::write(path, text.as_bytes())?;
    let prefix = picture_prefix(path);
    let is_ours = |file: &Path| {
        file.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with(&prefix))
    };
    for file in replaced.iter().flat_map(Golden::files) {
        if !kept.contains(&file) && file.parent() == path.parent() && is_ours(&file) {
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

fn picture_prefix(golden: &Path) -> String {
    format!(
        "{}.",
        golden.file_stem().unwrap_or_default().to_string_lossy()
    )
}

/// The name holds a hash of the contents, so the old golden keeps its picture until it is replaced.
fn write_picture(golden: &Path, picture: &image::RgbaImage) -> Result<String> {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png)?;
    let name = format!(
        "{}{}.png",
        picture_prefix(golden),
        files::hash([png.get_ref()])
    );
    files::write(&golden.with_file_name(&name), png.get_ref())?;
    Ok(name)
}
