//! IR text, through the validator and the passes to each writer. An input's first line may give
//! flags.

#![cfg_attr(fuzzing, no_main)]

use shaderproof_fuzz::{compile_to_each_output, flags, target};

target!(exercise);

fn exercise(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let flags = if text.starts_with("//---") {
        flags(&text)
    } else {
        Vec::new()
    };
    compile_to_each_output(&text, "", &[&flags[..], &["-from-ir"]].concat());
}
