//! AmberScript or VkScript: its commands, the plan that they make, and its checks.

#![cfg_attr(fuzzing, no_main)]

shaderproof_fuzz::target!(exercise);

fn exercise(input: &[u8]) {
    shaderproof::fuzzing::amber_script(&String::from_utf8_lossy(input));
}
