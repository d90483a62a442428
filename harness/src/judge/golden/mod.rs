//! Golden files: the expected readbacks, how they were derived, and the drivers that have confirmed
//! them.

mod actual;
mod write;

pub(crate) use actual::{changed_values, write_actual};
pub(crate) use write::{Confirmations, confirm, record};

use crate::judge::compare::{Observed, Value};
use crate::model::case::Mismatch;
use crate::support::yaml::{self, Map};
use schemars::JsonSchema;
use serde::Deserialize;
use std::path::{Path, PathBuf};

pub(crate) const VERSION: u32 = 2;
/// `{ png: FILE }` stands for the pixels of a picture beside the golden.
const PNG: &str = "png";
/// `{ raw: FILE }` stands for the bytes of a file beside the golden.
const RAW: &str = "raw";
/// The most text that is written as numbers, which keeps a golden well within what can be read.
const MAX_TEXT_BYTES: usize = yaml::MAX_FILE_BYTES as usize / 2;

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Golden {
    golden_version: u32,
    pub derivation: String,
    #[serde(default)]
    pub confirmed_by: Vec<String>,
    /// Whether `audit` has found the golden's cases sound. That is no proof on any driver.
    #[serde(default)]
    pub confirmed_by_reference: bool,
    pub results: Map<Value>,
    #[serde(skip)]
    pub path: PathBuf,
}

impl Golden {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Golden>, yaml::Error> {
        if !path.exists() {
            return Ok(None);
        }
        Golden::parse(path, &yaml::read_text(path)?).map(Some)
    }

    /// The golden that `results` would make, before it is written to `path`.
    pub fn proposed(path: &Path, results: &[Observed]) -> Golden {
        let result = |it: &Observed| (it.name.to_owned(), it.to_value());
        Golden {
            golden_version: VERSION,
            derivation: String::new(),
            confirmed_by: Vec::new(),
            confirmed_by_reference: false,
            results: Map(results.iter().map(result).collect()),
            path: path.to_owned(),
        }
    }

    pub fn confirmations(&self) -> Confirmations {
        Confirmations {
            drivers: self.confirmed_by.clone(),
            by_reference: self.confirmed_by_reference,
        }
    }

    fn parse(path: &Path, text: &str) -> Result<Golden, yaml::Error> {
        let golden =
            yaml::parse_versioned(path, text, ("golden_version", VERSION), |it: &Golden| {
                it.golden_version
            })?;
        Ok(Golden {
            path: path.to_owned(),
            ..golden
        })
    }

    /// The golden, and the files that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for (_, value) in self.results.iter() {
            files.extend(self.file_of(value, PNG).or(self.file_of(value, RAW)));
        }
        files.push(self.path.clone());
        files
    }

    /// The file of `{ KEY: FILE }`. A struct may have one field of that name, but it holds no file.
    fn file_of(&self, value: &Value, key: &str) -> Option<PathBuf> {
        match value.only(key)? {
            inner if *inner == Value::poison() || inner.spells_an_address() => None,
            Value::Word(file) => Some(self.path.with_file_name("").join(file)),
            _ => None,
        }
    }

    pub fn judge(&self, observed: &Observed) -> Option<Mismatch> {
        let outcome = match self.results.get(observed.name) {
            None => Err(": there is no such result".into()),
            Some(value) => match (self.file_of(value, PNG), self.file_of(value, RAW)) {
                (Some(picture), _) => compare_picture(&picture, observed),
                (_, Some(raw)) => compare_raw(&raw, observed),
                _ => observed.compare(value),
            },
        };
        outcome.unwrap_or_else(|error| {
            let (path, name) = (self.path.display(), observed.name);
            let message = format!("{path} does not fit the case: {name}{error}");
            Some(Mismatch::bad_check(name, message))
        })
    }
}

/// Of any version.
pub(crate) fn is_golden(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Header {
        #[serde(rename = "golden_version")]
        _version: u32,
    }
    text.contains("golden_version") && yaml::parse::<Header>(Path::new(""), text).is_ok()
}

fn compare_raw(path: &Path, observed: &Observed) -> Result<Option<Mismatch>, String> {
    let problem = |error| format!(": {}: {error}", path.display());
    let size = path.metadata().map_err(problem)?.len();
    if size != observed.bytes.len() as u64 {
        let wanted = observed.bytes.len();
        return Err(format!(
            ": {} has {size} bytes, and the resource {wanted}",
            path.display()
        ));
    }
    let bytes = &std::fs::read(path).map_err(problem)?;
    observed.compare_with(&Observed {
        bytes,
        ..observed.clone()
    })
}

fn compare_picture(path: &Path, observed: &Observed) -> Result<Option<Mismatch>, String> {
    let actual = observed.to_picture();
    let actual =
        actual.ok_or(": a PNG serves only one layer of 8-bit RGBA, compared pixel by pixel")?;
    let expected = read_picture(path, actual.dimensions()).map_err(|error| format!(": {error}"))?;
    Ok(observed.compare_bytes(&expected))
}

/// The RGBA bytes of a PNG.
pub(crate) fn read_picture(path: &Path, size: (u32, u32)) -> Result<Vec<u8>, String> {
    Ok(open_picture(path, size)?.into_rgba8().into_raw())
}

/// A PNG, whose size is checked before it is decoded.
pub(crate) fn open_picture(path: &Path, size: (u32, u32)) -> Result<image::DynamicImage, String> {
    let problem = |error: image::ImageError| format!("{}: {error}", path.display());
    let (width, height) = image::image_dimensions(path).map_err(problem)?;
    if (width, height) != size {
        return Err(format!(
            "{} is {width}x{height}, and the image is {}x{}",
            path.display(),
            size.0,
            size.1
        ));
    }
    image::open(path).map_err(problem)
}
