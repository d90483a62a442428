//! Printing, such that users' text stays text in a terminal, a page or a spreadsheet.

/// `println!` that does not panic when the reader has gone.
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        let _ = writeln!(std::io::stdout(), $($argument)*);
    }};
}
pub(crate) use say;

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
