//! Refuses a test with `CHECK` lines that no command reads. It would pass without them.

use super::text::TestFile;
use crate::support::yaml::Error;
use regex::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

/// A comment that starts with a directive: any prefix with `CHECK` in it, or another prefix with
/// one of FileCheck's suffixes.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let suffix = r"-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+)";
    let directive = format!(r"([-\w]*CHECK[-\w]*?)(?:{suffix})?|([A-Z][-\w]*?){suffix}");
    Regex::new(&format!(r"^[\s#/;]*(?:{directive}):")).expect("it is valid")
});

/// `read` has the lines that a `FileCheck` of this run reads.
pub(super) fn refuse_unread_checks(file: &TestFile, read: &HashSet<usize>) -> Result<(), Error> {
    for (text, line) in file.text.lines().zip(1..) {
        let Some(found) = DIRECTIVE.captures(text) else {
            continue;
        };
        let prefix = found.get(1).or(found.get(2)).map_or("", |it| it.as_str());
        let is_meant = read.is_empty() || !is_for_another_platform(prefix);
        if is_meant && !read.contains(&line) && !is_read_elsewhere(file, prefix) {
            let message = format!("no FileCheck of a RUN line reads this `{prefix}` line");
            return Err(file.error(line, message));
        }
    }
    Ok(())
}

/// Beside the lines that are read, LLVM's tests keep some under a prefix such as `METAL`. One that
/// holds `CHECK`, or is a slip of it, is not of that kind.
fn is_for_another_platform(prefix: &str) -> bool {
    !prefix.contains("CHECK") && strsim::osa_distance(prefix, "CHECK") > 1
}

/// Whether a `RUN` line that depends on the device may read the lines of this prefix.
fn is_read_elsewhere(file: &TestFile, prefix: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
    let mut conditional = file.directives.iter().filter(|it| it.text.contains("%if "));
    conditional.any(|run| {
        let mut words = run.text.split(|letter| !is_in_name(letter));
        words.any(|word| word == prefix || (prefix, word) == ("CHECK", "FileCheck"))
    })
}
