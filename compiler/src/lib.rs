//! A compiler from HLSL to SPIR-V. It does no I/O: included files come through [`Includes`].

#![forbid(unsafe_code)]

pub mod builtins;

/// Reads the files that `#include` names.
pub trait Includes {
    /// The text of the file at `path`, or `None` where there is no such file.
    fn read(&self, path: &str) -> std::io::Result<Option<String>>;
}

/// What to compile for, read from DXC's flags.
#[derive(Clone, Debug)]
pub struct Options {}

/// A flag that is unknown, malformed or not implemented.
#[derive(Debug)]
pub struct UsageError(String);

impl std::fmt::Display for UsageError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

impl Options {
    /// Reads DXC's flags and `--emit`, without the input file and `-Fo`.
    pub fn parse<S: AsRef<str>>(_flags: &[S]) -> Result<Options, UsageError> {
        Ok(Options {})
    }
}

/// The result of [`compile`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Compilation {
    /// The bytes of the output file: SPIR-V, or the text that `--emit` chose. `None` if the source has errors.
    pub output: Option<Vec<u8>>,
    /// Errors and warnings, rendered with their source lines.
    pub diagnostics: String,
}

/// Compiles `source`. `path` names it in diagnostics, and is where relative includes start.
pub fn compile(_path: &str, _source: &str, _options: &Options, _includes: &dyn Includes) -> Compilation {
    Compilation { output: None, diagnostics: "error: code generation is not implemented\n".into() }
}
