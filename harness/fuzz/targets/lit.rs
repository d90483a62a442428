//! An offload test: its sections, `RUN` lines, pipeline, rules and FileCheck patterns.

#![cfg_attr(fuzzing, no_main)]

shaderproof_fuzz::target!(exercise);

fn exercise(input: &[u8]) {
    shaderproof::fuzzing::lit_test(&String::from_utf8_lossy(input));
}
