//! The compiler flags that a case may give. A case is data, and an external compiler has flags that
//! write files, load libraries and run programs. Those differ between compilers, so this module
//! lists the harmless flags and refuses the rest.

use regex::Regex;
use std::path::Path;
use std::sync::LazyLock;

/// Regular expressions for the harmless flags, without the leading dash or slash.
const ALLOWED: &[&str] = &[
    // The profile, entry point, macros, include folders and language.
    "[TEDI].*|HV.*|encoding.*|exports.*|export-shaders-only|default-linkage.*|flegacy-.*",
    // Warnings. With a comma, `-Wp` and its fellows pass any flag on.
    "w|W[-+=_a-zA-Z0-9]*|no-warnings|nologo",
    "f(no-)?diagnostics-(show-option|format.*)|ferror-limit.*",
    // Optimisation, validation and debug information.
    "O[0-3d]|Oconfig=.*|fcgl|opt-(en|dis)able|Vd|[GQZ][-_a-z]+",
    // What the code may assume.
    "(en|dis)able-[-a-z0-9]+|denorm.*|f(no-)?finite-math-only",
    "all.resources.bound|res.may.alias|pack.[-_a-z]+",
    // SPIR-V.
    "spirv|fspv-.*|fvk-.*|vkbr|auto-binding-space.*",
    // hlslc's own.
    "static-builtins-only|from-ir|passes.*|stop-after-pass.*",
    // A negative value.
    "[0-9]+",
];

/// Checks a command line. The error has the first flag that is refused, and says why.
pub(crate) fn check(words: &[String]) -> Result<(), (&str, String)> {
    static FLAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!("(?s)^(--?|/)({})$", ALLOWED.join("|"))).expect("it is valid")
    });
    for (index, word) in words.iter().enumerate() {
        let is_include_folder = || {
            index > 0
                && words[index - 1] == "-I"
                && word.starts_with('/')
                && Path::new(word).is_dir()
        };
        // Every case has `-O0`, so that flag is spared the time that the pattern takes to build.
        let is_harmless =
            word == "-O0" || !word.starts_with(['-', '/', '@']) || FLAG.is_match(word);
        if !is_harmless && !is_include_folder() {
            let why =
                "a case may only give flags that are known not to write, load or run other files";
            return Err((
                word,
                format!("`{word}` is not allowed: {why}. --compiler-flag takes any flag"),
            ));
        }
    }
    Ok(())
}

/// Whether a word is one of spirv-opt's passes, or a set of them. Its other flags name files.
pub(crate) fn is_optimisation(word: &str) -> bool {
    static PASS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(-Os?|--[a-z][-a-z0-9]*(=[-\w:.]*)?)$").expect("it is valid")
    });
    PASS.is_match(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused(line: &str) -> Option<String> {
        check(&shlex::split(line).unwrap())
            .err()
            .map(|(flag, _)| flag.to_owned())
    }

    #[test]
    fn only_flags_that_touch_no_other_file_are_allowed() {
        let usual = "-T cs_6_2 -Emain -DA=-Fo -I / -HV 2021 /Zpr -O0 -Wno-conversion \
                     -fvk-b-shift -1 all -enable-16bit-types";
        assert_eq!(refused(usual), None);
        let harmful = "-Fc /Fofile -MF -P -Xclang @more --dxv-path=a --config=a -fplugin=a \
                       -Wp,-MD,a -external -o";
        for flag in harmful.split(' ') {
            assert_eq!(refused(&format!("-O3 {flag} a")).as_deref(), Some(flag));
        }
        assert_eq!(refused("-D -I /Fofile").as_deref(), Some("/Fofile"));
    }
}
