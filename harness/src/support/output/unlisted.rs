//! Knows shaderproof's files where no ledger lists them. The first release kept none, and a copy of
//! a folder often leaves hidden files behind.

use regex::Regex;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

/// Enough of a file to hold its mark.
const START_BYTES: u64 = 64 << 10;

/// Each file's name, with a text that shaderproof's file of that name has near its start.
const MARKS: [(&str, &str); 10] = [
    ("results.jsonl", r#"{"event":"start""#),
    ("junit.xml", r#"<testsuites name="shaderproof""#),
    ("report.html", "<title>shaderproof: "),
    ("history.html", "<title>shaderproof: "),
    ("coverage.html", "<title>shaderproof: "),
    ("coverage.csv", "builtin,stage,direction,state\n"),
    ("modes.csv", "mode,stage,state\n"),
    ("coverage.json", r#""has_one_value":"#),
    ("verdict.json", r#""blame":"#),
    ("reduced.yaml", "reduced_version:"),
];

/// Whether the file has the name and the contents of one of a command's main results.
pub(super) fn is_report(path: &Path) -> bool {
    if path.ends_with("results.csv") {
        return is_report(&path.with_file_name("results.jsonl"));
    }
    let Some((_, mark)) = MARKS.iter().find(|(name, _)| path.ends_with(name)) else {
        return false;
    };
    let mut start = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|it| it.take(START_BYTES).read_to_end(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).contains(mark)
}

/// Whether the file lies where a failure, a reduction, a bisection or an export puts its parts.
pub(super) fn is_artefact(path: &Path) -> bool {
    static PLACES: LazyLock<Regex> = LazyLock::new(|| {
        let places = [
            r"failures/([-[:alnum:]]+-)?[0-9a-f]{8}/(\d+-[^/]+|actual\.(yaml|\d+\.bin))",
            r"sources-[0-9a-f]{8}/(shader-\d+\.\w+|plan\.json)",
            r"\d+-(before|after)\.ir",
        ];
        Regex::new(&format!("(^|/)({})$", places.join("|"))).expect("it is valid")
    });
    static IN_EXPORT: LazyLock<Regex> = LazyLock::new(|| {
        let parts = r"shaders/(\d+-[^/]+|validation\.log)|original/.+|replay\.yaml|case\.amber";
        Regex::new(&format!(r"^({parts}|report\.md)$")).expect("it is valid")
    });
    let is_in_export = |folder: &Path| {
        let inside = path.strip_prefix(folder).unwrap_or(path);
        IN_EXPORT.is_match(&inside.to_string_lossy())
            && folder.join("shaders/validation.log").is_file()
            && !folder.join(super::LEDGER).exists()
    };
    PLACES.is_match(&path.to_string_lossy()) || path.ancestors().any(is_in_export)
}
