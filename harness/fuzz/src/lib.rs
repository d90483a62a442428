//! What the fuzz targets share.

/// Ends the first part of an input that holds two files: a shader and what it includes, or a case
/// and its golden.
pub const NEXT_FILE: &str = "\n#--- next file\n";

/// Hands each input to a function. Built without cargo-fuzz, the program replays the files that it
/// is given.
#[macro_export]
macro_rules! target {
    ($exercise:ident) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|input: &[u8]| $exercise(input));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            std::env::args_os()
                .skip(1)
                .try_for_each(|path| std::fs::read(path).map(|input| $exercise(&input)))
        }
    };
}

/// The text of an input's two files. The second may be empty.
pub fn two_files(input: &[u8]) -> (String, String) {
    let text = String::from_utf8_lossy(input);
    let (first, second) = text.split_once(NEXT_FILE).unwrap_or((&text, ""));
    (first.to_owned(), second.to_owned())
}

/// The flags in a first line of the form that the compiler's tests have: `//--- TITLE: FLAGS`.
pub fn flags(source: &str) -> Vec<&str> {
    let flags = source
        .lines()
        .next()
        .and_then(|line| line.rsplit_once(": "));
    flags.map_or(Vec::new(), |(_, flags)| flags.split_whitespace().collect())
}

/// Gives one text for every `#include`.
struct AnyFile<'a>(&'a str);

impl hlslc::Includes for AnyFile<'_> {
    fn read(&self, _path: &str) -> std::io::Result<Option<String>> {
        Ok((!self.0.is_empty()).then(|| self.0.to_owned()))
    }
}

/// The output, or why there is none. Panics where the compiler finds a fault in itself.
pub fn compile(source: &str, included: &str, flags: &[&str]) -> Result<Vec<u8>, String> {
    let options = hlslc::Options::parse(flags).map_err(|error| error.to_string())?;
    let hlslc::Compilation {
        output,
        diagnostics,
        ..
    } = hlslc::compile("input", source, &options, &AnyFile(included));
    assert!(
        !diagnostics
            .lines()
            .any(|line| line.starts_with("error: internal error")),
        "{diagnostics}"
    );
    output.ok_or(diagnostics)
}

/// Takes a source through each writer. The IR that is printed must read back.
pub fn compile_to_each_output(source: &str, included: &str, flags: &[&str]) {
    let emit = |output| compile(source, included, &[flags, &["--emit", output]].concat());
    let Ok(ir) = emit("ir") else { return };
    let (_, _) = (emit("spirv"), emit("hlsl"));
    let ir = String::from_utf8(ir).expect("IR is text");
    if let Err(errors) = compile(&ir, "", &["-from-ir", "-passes=", "--emit", "ir"]) {
        panic!("the printed IR does not read back: {errors}");
    }
}
