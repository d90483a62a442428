//! The preprocessor and HLSL, through to each writer. An input's first line gives its profile and
//! flags.

#![cfg_attr(fuzzing, no_main)]

use shaderproof_fuzz::{compile, compile_to_each_output, flags, target, two_files};

target!(exercise);

fn exercise(input: &[u8]) {
    let (source, included) = two_files(input);
    let flags = [&["-T", "lib_6_8"], &flags(&source)[..]].concat();
    if compile(&source, &included, &[&flags[..], &["-P"]].concat()).is_ok() {
        compile_to_each_output(&source, &included, &flags);
    }
}
