//! deqp-runner's baselines, skip lists and flake lists.

use crate::model::outcome::{Kind, Status};
use crate::support::text::csv_name;
use crate::support::yaml::{self, Error};
use regex::{Regex, RegexSet};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// The note of a case that is skipped, and passed in the baseline. It is all that a log stores of
/// that fact, so its words are part of the format.
pub(crate) const NEWLY_SKIPPED: &str = "passed in the baseline";

/// The status that each case had before, from lines of `name,Status[,seconds]`.
#[derive(Debug, Default)]
pub(crate) struct Baseline(BTreeMap<String, Status>);

impl Baseline {
    pub fn read(path: &Path) -> Result<Baseline, Error> {
        Baseline::parse(path, &yaml::read_text(path)?)
    }

    fn parse(path: &Path, text: &str) -> Result<Baseline, Error> {
        // Comments are blanked, since the CSV reader would take a quote in one for a field.
        let is_comment = |line: &str| line.trim_start().starts_with('#');
        let text: String = text
            .lines()
            .flat_map(|line| [if is_comment(line) { "" } else { line }, "\n"])
            .collect();
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::Fields)
            .from_reader(text.as_bytes());
        let mut statuses = BTreeMap::new();
        for record in reader.into_records() {
            let record = record.map_err(|error| Error::new(path, None, error))?;
            let refuse = |message: String| {
                let start = record.position().map_or(0, |at| at.byte() as usize);
                let start = text.len() - text[start..].trim_start_matches('\n').len();
                Error::new(path, Some(text[..start].matches('\n').count() + 1), message)
            };
            if record.iter().all(str::is_empty) {
                continue;
            }
            let (name, status) = (&record[0], record.get(1).unwrap_or_default());
            if name.is_empty() || status.is_empty() {
                return Err(refuse(
                    "expected `name,Status` in the first two columns, with a comma between them"
                        .into(),
                ));
            }
            let status = status
                .parse()
                .map_err(|_| refuse(format!("`{status}` is not a status, such as Fail")))?;
            // Only a run writes the seconds: a list that a person keeps may name a case as Missing.
            if status == Status::Missing && record.get(2).is_some_and(|seconds| !seconds.is_empty())
            {
                return Err(refuse(format!(
                    "`{name}` is Missing: a run that did not finish cannot be a baseline"
                )));
            }
            if statuses.insert(name.to_owned(), status).is_some() {
                return Err(refuse(format!("`{name}` is listed twice")));
            }
        }
        Ok(Baseline(statuses))
    }

    /// The names that are listed here, and are not among `existing`.
    pub fn vanished<'a>(&self, existing: impl Iterator<Item = &'a String>) -> Vec<&str> {
        let spellings = existing.flat_map(|name| [name.clone(), csv_name(name)]);
        let existing: HashSet<_> = spellings.collect();
        let names = self.0.keys().filter(|name| !existing.contains(*name));
        names.map(String::as_str).collect()
    }

    /// The status of an outcome against the baseline, by deqp-runner's rules, and a note on it.
    pub fn status(&self, name: &str, kind: Kind) -> (Status, Option<String>) {
        use Status::*;
        let found = self.0.get(name).or_else(|| self.0.get(&csv_name(name)));
        let Some(&before) = found else {
            return (kind.status(), None);
        };
        let status = match (kind.status(), before) {
            (Fail, Fail | ExpectedFail) | (Crash, Crash | ExpectedFail) | (Timeout, Timeout) => {
                ExpectedFail
            }
            (Fail, Crash | Timeout) => ImprovedToFail,
            (Pass, Fail | Crash | Missing | Timeout) => ImprovedToPass,
            (Skip, Fail | Crash | Missing | Timeout) => ImprovedToSkip,
            (Skip, Pass) => return (Skip, Some(NEWLY_SKIPPED.to_owned())),
            (Pass | Skip, _) => return (kind.status(), None),
            (now, _) => now,
        };
        (status, Some(format!("{before} in the baseline")))
    }
}

/// A regular expression on each line, which may match anywhere in a name.
#[derive(Debug, Default)]
pub(crate) struct NameList(RegexSet);

impl NameList {
    pub fn read(paths: &[PathBuf]) -> anyhow::Result<NameList> {
        let mut patterns = Vec::new();
        for path in paths {
            for (line, number) in yaml::read_text(path)?.lines().map(str::trim).zip(1..) {
                if line.is_empty() || line.starts_with('#') {
                    continue;
                }
                if line
                    .rsplit_once(',')
                    .is_some_and(|(_, last)| last.parse::<Status>().is_ok())
                {
                    return Err(Error::new(
                        path,
                        Some(number),
                        "a status belongs in a baseline, not in this list",
                    )
                    .into());
                }
                Regex::new(line).map_err(|error| Error::new(path, Some(number), error))?;
                // A name pasted from a report matches itself, brackets and all.
                patterns.push(line.to_owned());
                patterns.push(format!("^{}$", regex::escape(line)));
            }
        }
        Ok(NameList(RegexSet::new(patterns)?))
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.is_match(name)
    }

    pub fn patterns(&self) -> &[String] {
        self.0.patterns()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Baseline, String> {
        Baseline::parse(Path::new("b.csv"), text).map_err(|error| error.to_string())
    }

    #[test]
    fn a_baseline_follows_deqp_runners_rules() {
        let baseline = parse(
            "# it's \"known\r\n\r\nf,Fail\r\n c , crash ,0.1\r\n\"a,b\",Pass\nm,Missing\n,\n",
        )
        .unwrap();
        for (name, kind, status) in [
            ("f", Kind::Mismatch, Status::ExpectedFail),
            ("f", Kind::Crash, Status::Crash),
            ("f", Kind::Pass, Status::ImprovedToPass),
            ("f", Kind::Skip, Status::ImprovedToSkip),
            ("c", Kind::DeviceLost, Status::ExpectedFail),
            ("c", Kind::Mismatch, Status::ImprovedToFail),
            ("c", Kind::Timeout, Status::Timeout),
            ("a,b", Kind::Mismatch, Status::Fail),
            ("new", Kind::Pass, Status::Pass),
        ] {
            assert_eq!(baseline.status(name, kind).0, status, "{name} {kind:?}");
        }
        assert_eq!(
            baseline.status("a,b", Kind::Skip),
            (Status::Skip, Some(NEWLY_SKIPPED.into()))
        );
    }

    #[test]
    fn a_bad_line_is_named() {
        assert_eq!(
            parse("a,Pass\n\n#\nb,Broken\n").unwrap_err(),
            "b.csv:4: `Broken` is not a status, such as Fail"
        );
        assert_eq!(
            parse("a,Pass\na,Fail\n").unwrap_err(),
            "b.csv:2: `a` is listed twice"
        );
        for line in ["a;Fail", "a\tFail", ",Fail", "Title,,"] {
            assert!(
                parse(line)
                    .unwrap_err()
                    .starts_with("b.csv:1: expected `name,Status` in the first"),
                "{line}"
            );
        }
        assert!(
            parse("a,Missing,0.000\n")
                .unwrap_err()
                .contains("cannot be a baseline")
        );
    }
}
