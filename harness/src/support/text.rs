//! Printing, such that users' text stays text in a terminal, a page or a spreadsheet.

use std::io::{ErrorKind, Result};
use std::sync::OnceLock;

/// `println!` that never panics. A failure shows in [`lost_output`].
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        $crate::support::text::note_output(writeln!(std::io::stdout(), $($argument)*));
    }};
}
pub(crate) use say;

/// `eprintln!` that never panics. There is nowhere to report its failure.
macro_rules! complain {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stderr(), $($argument)*);
    }};
}
pub(crate) use complain;

static LOST_OUTPUT: OnceLock<String> = OnceLock::new();

/// Takes the result of a write to standard output. A reader that has left, as `head` does, wants no
/// more, so that is no failure.
pub(crate) fn note_output(written: Result<()>) {
    if let Err(error) = written
        && error.kind() != ErrorKind::BrokenPipe
    {
        LOST_OUTPUT.get_or_init(|| error.to_string());
    }
}

/// Why something could not be written to standard output, if that has happened.
pub(crate) fn lost_output() -> Option<&'static str> {
    LOST_OUTPUT.get().map(String::as_str)
}

/// The time in UTC, to the second.
pub(crate) fn now() -> String {
    humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string()
}

/// `text` with its control characters spelled out, apart from line ends and tabs.
pub(crate) fn plain(text: &str) -> String {
    let mut plain = String::new();
    for c in text.replace("\r\n", "\n").chars() {
        // XML allows neither of the two noncharacters.
        let is_text =
            !c.is_control() && !['\u{fffe}', '\u{ffff}'].contains(&c) || c == '\n' || c == '\t';
        if !is_text {
            plain.extend(c.escape_default())
        } else {
            plain.push(c)
        }
    }
    plain
}

pub(crate) fn one_line(text: &str) -> String {
    plain(text).replace('\n', "\\n")
}

/// A name as `results.csv` has it: on one line, and never a formula to a spreadsheet.
pub(crate) fn csv_name(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{}", one_line(name))
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
