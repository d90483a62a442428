//! YAML text to typed values and back. The only module that calls `serde_yaml`, which is no longer
//! maintained.
//!
//! An enum with data is a map of one key (`patches: 3`), not a tag. A `String` takes any scalar as
//! it was typed.

mod limits;
mod map;
pub(crate) mod tokens;

pub(crate) use map::Map;

use super::{files, stored};
use serde::{Serialize, de::DeserializeOwned};
use serde_yaml::with::singleton_map_recursive as enums_as_maps;
use std::borrow::Cow;
use std::path::{Path, PathBuf};

pub(crate) const MAX_FILE_BYTES: u64 = 64 << 20;

/// A file that cannot be read, shown as `path:line: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub path: PathBuf,
    /// The line, counted from 1.
    pub line: Option<usize>,
    pub message: String,
}

impl Error {
    pub fn new(path: &Path, line: Option<usize>, message: impl ToString) -> Error {
        Error {
            path: path.to_owned(),
            line,
            message: message.to_string(),
        }
    }

    /// An error at the first line of `text` that holds `word` outside a comment, for faults found
    /// after parsing.
    pub fn near(path: &Path, text: &str, word: &str, message: impl ToString) -> Error {
        let is_edge = |letter: Option<char>| {
            letter.is_none_or(|letter| !letter.is_alphanumeric() && letter != '_')
        };
        let holds = |line: &str| {
            let mut found = line.split('#').next().unwrap_or(line).match_indices(word);
            found.any(|(at, _)| {
                is_edge(line[..at].chars().next_back())
                    && is_edge(line[at + word.len()..].chars().next())
            })
        };
        Error::new(
            path,
            text.lines().position(holds).map(|index| index + 1),
            message,
        )
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.path.display(), self.message),
            None => write!(f, "{}: {}", self.path.display(), self.message),
        }
    }
}

impl std::error::Error for Error {}

/// A text file of at most 64 MiB, in UTF-8 or as its byte-order mark says, with plain line ends.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let bytes = files::read(path, MAX_FILE_BYTES).map_err(|error| Error::new(path, None, error))?;
    Ok(encoding_rs::UTF_8
        .decode(&bytes)
        .0
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    parse(path, &read_text(path)?)
}

/// Parses a file that gives its format's version, from 1 to `current`, under `key`. Any other
/// version is named as such, whatever else is wrong with the file.
pub(crate) fn parse_versioned<T: DeserializeOwned>(
    path: &Path,
    text: &str,
    (key, current): (&str, u32),
    version_of: fn(&T) -> u32,
) -> Result<T, Error> {
    let parsed = parse(path, text);
    let version = match &parsed {
        Ok(value) => Some(version_of(value).into()),
        Err(_) => parse::<serde_yaml::Value>(path, text)
            .ok()
            .and_then(|file| file[key].as_u64()),
    };
    if let Some(version) = version {
        stored::check_version(version, current)
            .map_err(|message| Error::near(path, text, key, message))?;
    }
    parsed
}

/// Parses YAML text. `path` names the text in errors.
pub fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
    let text = without_idle_tabs(text);
    limits::check(&text).map_err(|(line, message)| Error::new(path, Some(line), message))?;
    enums_as_maps::deserialize(serde_yaml::Deserializer::from_str(&text)).map_err(|error| {
        let line = error.location().map(|at| at.line());
        let cause = line
            .and_then(|line| unseen_cause(&text, line))
            .unwrap_or_default();
        Error::new(path, line, format!("{error}{cause}"))
    })
}

/// Turns tabs into spaces on empty lines and comment lines, where YAML allows them and libyaml does
/// not.
fn without_idle_tabs(text: &str) -> Cow<'_, str> {
    if !text.contains('\t') {
        return text.into();
    }
    let mut cleaned = String::new();
    for line in text.split_inclusive('\n') {
        let content = line.trim_start();
        if content.is_empty() || content.starts_with('#') {
            cleaned.push_str(&line.replace('\t', " "));
        } else {
            cleaned.push_str(line);
        }
    }
    cleaned.into()
}

/// A character that looks like a space, on the line of an error or on the one before, where its
/// cause often lies.
fn unseen_cause(text: &str, line: usize) -> Option<String> {
    let up_to_error = text.lines().zip(1..).take(line);
    for (text, number) in up_to_error.skip(line.saturating_sub(2)) {
        let before_comment = text.split('#').next().unwrap_or(text);
        let cause = if before_comment.trim_start_matches(' ').starts_with('\t') {
            "is indented with a tab"
        } else if before_comment.contains('\u{a0}') {
            "has a no-break space"
        } else {
            continue;
        };
        return Some(format!(" (line {number} {cause}: YAML needs plain spaces)"));
    }
    None
}

/// Parses a part of the file at `path` that starts on its line `first_line`, counted from 1.
pub fn parse_section<T: DeserializeOwned>(
    path: &Path,
    first_line: usize,
    text: &str,
) -> Result<T, Error> {
    parse(path, &("\n".repeat(first_line.saturating_sub(1)) + text))
}

pub fn to_text<T: Serialize>(value: &T) -> anyhow::Result<String> {
    let mut text = Vec::new();
    enums_as_maps::serialize(value, &mut serde_yaml::Serializer::new(&mut text))?;
    Ok(String::from_utf8(text)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::plan::Topology;

    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        topology: Topology,
        text: String,
    }

    #[test]
    fn a_value_survives_a_round_trip() {
        let sample: Sample = parse(
            Path::new("a.yaml"),
            "topology: { patches: 3 }\r\ntext: 0x10\r\n",
        )
        .unwrap();
        assert_eq!(
            sample,
            Sample {
                topology: Topology::Patches(3),
                text: "0x10".into()
            }
        );
        assert_eq!(
            parse(Path::new("a.yaml"), &to_text(&sample).unwrap()),
            Ok(sample)
        );
    }

    fn error(text: &str) -> String {
        parse::<Map<crate::judge::compare::Value>>(Path::new("a.yaml"), text)
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn a_text_cannot_stand_for_much_more_than_its_size() {
        let doubling: String = (1..40)
            .map(|n| format!(", &a{n} [*a{0}, *a{0}]", n - 1))
            .collect();
        let too_much = "a.yaml:2: the aliases together stand for more than the limit of 1 MiB";
        assert_eq!(error(&format!("a: &a0 [1]\nb: [0{doubling}]")), too_much);
        assert_eq!(
            error(&format!(
                "a: &a [{}]\nb: [{}]",
                "1,".repeat(1000),
                "*a,".repeat(1000)
            )),
            too_much
        );
        assert_eq!(
            error(&format!(
                "a: &a [&a {}]\nb: [{}]",
                "x".repeat(2000),
                "*a,".repeat(1000)
            )),
            too_much
        );
        assert_eq!(
            error("a: &a [1, *a]"),
            "a.yaml:1: this alias lies inside the value that it stands for"
        );
        assert_eq!(
            error(&"[".repeat(1 << 20)),
            "a.yaml:1: lists and maps nest deeper than the limit of 128"
        );
        let keys: String = (0..=10_000).map(|key| format!("{key}: 1\n")).collect();
        assert!(error(&keys).contains("more keys than the limit of 10000"));
        assert_eq!(
            parse(Path::new("a.yaml"), "[&a [1, 2], *a]"),
            Ok([[1, 2], [1, 2]])
        );
    }

    #[test]
    fn a_tab_or_a_no_break_space_is_read_or_named() {
        assert_eq!(
            parse(Path::new("a.yaml"), "- 1\t# größe\n\t\n\t# two\n- 0x2\t\n"),
            Ok([1, 2])
        );
        assert!(
            error("a:\n\tb: 1")
                .ends_with("(line 2 is indented with a tab: YAML needs plain spaces)")
        );
        assert!(
            error("a: 1\nb:\u{a0}2\nc: 3")
                .ends_with("(line 2 has a no-break space: YAML needs plain spaces)")
        );
    }

    #[test]
    fn an_unknown_key_is_named_with_its_line_in_the_whole_file() {
        let error =
            parse_section::<Sample>(Path::new("a.test"), 10, "text: a\ncolour: red\n").unwrap_err();
        assert!(
            error
                .to_string()
                .starts_with("a.test:11: unknown field `colour`"),
            "{error}"
        );
    }
}
