//! Errors and warnings as data, and the source files that they point into.

use crate::limits;
use codespan_reporting::diagnostic::{Diagnostic, Label, Severity};
use codespan_reporting::files::SimpleFiles;
use codespan_reporting::term;
use std::ops::Range;

/// A range of bytes. Files take consecutive ranges of one space, which starts at 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The span of what has no place in the source, such as a flag.
    pub const NONE: Span = Span { start: 0, end: 0 };

    pub fn to(self, last: Span) -> Span {
        Span {
            start: self.start,
            end: last.end.max(self.end),
        }
    }
}

/// Proof that an error is on record, so that callers give up without adding another.
#[derive(Clone, Copy, Debug)]
pub struct Reported(());

pub type Result<T> = std::result::Result<T, Reported>;

#[derive(PartialEq)]
struct Message {
    severity: Severity,
    span: Span,
    message: String,
    related: Option<(Span, String)>,
}

/// A copy of a file's text, which outlives the syntax tree.
pub struct SourceFile {
    pub name: String,
    pub text: String,
    /// The offset of its first byte in the space of spans.
    pub start: u32,
}

#[derive(Default)]
pub struct Diagnostics {
    files: Vec<SourceFile>,
    entries: Vec<Message>,
    errors: usize,
    /// Messages are dropped while a template is tried for size, where a failure only rules it out.
    pub muted: bool,
    /// The first error that says only that `--emit hlsl` cannot spell something.
    pub not_portable: Option<String>,
    hide_warnings: bool,
    warnings_are_errors: bool,
}

impl Diagnostics {
    pub fn new(options: &crate::Options) -> Self {
        Diagnostics {
            hide_warnings: options.hide_warnings,
            warnings_are_errors: options.warnings_are_errors,
            ..Self::default()
        }
    }

    /// Returns the offset of the file's first byte.
    pub fn add_file(&mut self, name: &str, text: &str) -> u32 {
        let start = self
            .files
            .last()
            .map_or(1, |last| last.start + last.text.len() as u32 + 1);
        self.files.push(SourceFile {
            name: name.to_owned(),
            text: text.to_owned(),
            start,
        });
        start
    }

    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.add(Message {
            severity: Severity::Error,
            span,
            message: message.into(),
            related: None,
        })
    }

    /// An error with a second place, such as an earlier declaration.
    pub fn error_beside(
        &mut self,
        span: Span,
        message: impl Into<String>,
        other: Span,
        label: &str,
    ) -> Reported {
        let related = Some((other, label.to_owned()));
        self.add(Message {
            severity: Severity::Error,
            span,
            message: message.into(),
            related,
        })
    }

    pub fn warning(&mut self, span: Span, message: impl Into<String>) {
        let severity = if self.warnings_are_errors {
            Severity::Error
        } else {
            Severity::Warning
        };
        self.warn_as(severity, span, message.into());
    }

    /// Warns that DXC may give another value. `-WX` leaves it a warning, since a build that DXC
    /// takes must still compile.
    pub fn difference(&mut self, span: Span, message: &str) {
        self.warn_as(Severity::Warning, span, message.into());
    }

    fn warn_as(&mut self, severity: Severity, span: Span, message: String) {
        if !self.hide_warnings {
            self.add(Message {
                severity,
                span,
                message,
                related: None,
            });
        }
    }

    fn add(&mut self, entry: Message) -> Reported {
        let is_error = entry.severity == Severity::Error;
        let room = if is_error {
            self.errors < limits::ERRORS
        } else {
            self.entries.len() < limits::ERRORS
        };
        // Templates and shared helpers are visited more than once.
        if !self.muted && !self.entries.contains(&entry) {
            self.errors += usize::from(is_error);
            if room {
                self.entries.push(entry);
            }
        }
        Reported(())
    }

    pub fn status(&self) -> Result<()> {
        if self.errors == 0 {
            Ok(())
        } else {
            Err(Reported(()))
        }
    }

    pub fn render(&self) -> String {
        let mut files = SimpleFiles::new();
        if !self.entries.is_empty() {
            for file in &self.files {
                files.add(&file.name, &file.text);
            }
        }
        let mut config = term::Config {
            chars: term::Chars::ascii(),
            ..term::Config::default()
        };
        let mut text = String::new();
        for entry in &self.entries {
            let mut diagnostic = Diagnostic::new(entry.severity).with_message(&entry.message);
            diagnostic.labels.extend(
                self.locate(entry.span)
                    .map(|(file, range)| Label::primary(file, range)),
            );
            if let Some((span, label)) = &entry.related {
                let place = self.locate(*span);
                diagnostic.labels.extend(
                    place.map(|(file, range)| Label::secondary(file, range).with_message(label)),
                );
            }
            let is_quotable = diagnostic
                .labels
                .iter()
                .all(|label| has_short_lines(&self.files[label.file_id].text, &label.range));
            config.display_style = if is_quotable {
                term::DisplayStyle::Rich
            } else {
                term::DisplayStyle::Short
            };
            term::emit_to_string(&mut text, &config, &files, &diagnostic)
                .expect("spans are clamped to their files");
        }
        if self.errors > limits::ERRORS {
            text += &format!(
                "error: only the first {} errors are shown\n",
                limits::ERRORS
            );
        }
        text
    }

    fn locate(&self, span: Span) -> Option<(usize, Range<usize>)> {
        let index = self
            .files
            .partition_point(|file| file.start <= span.start)
            .checked_sub(1)?;
        let file = &self.files[index];
        let offset = |position: u32| ((position - file.start) as usize).min(file.text.len());
        Some((index, offset(span.start)..offset(span.end.max(span.start))))
    }
}

/// A generated file can be one line of megabytes. An error in it gives its place without quoting
/// it.
fn has_short_lines(text: &str, range: &Range<usize>) -> bool {
    const LONGEST_QUOTED: usize = 1000;
    let around =
        range.start.saturating_sub(LONGEST_QUOTED)..text.len().min(range.end + LONGEST_QUOTED);
    text.as_bytes()[around]
        .split(|byte| *byte == b'\n')
        .all(|line| line.len() < LONGEST_QUOTED)
}
