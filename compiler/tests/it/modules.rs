//! Each section of `shaders/*.hlsl` gives a valid module at both levels, and survives both text
//! forms.

use super::*;

pub fn each_shader(check: impl Fn(&str, &str)) {
    for (_, file) in files("shaders", ".hlsl") {
        for (heading, flags, source) in sections(&file) {
            println!("{heading}");
            ["", "-O0"]
                .iter()
                .for_each(|level| check(&format!("{flags} {level}"), source));
        }
    }
}

#[test]
fn modules_are_valid_and_deterministic_for_the_oldest_and_newest_target() {
    each_shader(|flags, source| {
        assert_eq!(
            Some(compile(flags, source)),
            try_compile(flags, source, &[]).output
        );
        compile(&format!("{flags} -fspv-target-env=vulkan1.3"), source);
    });
}

#[test]
fn the_ir_text_round_trips() {
    each_shader(|flags, source| {
        let ir = text(&format!("{flags} --emit ir"), source);
        assert_eq!(text("--from-ir --passes= --emit ir", &ir), ir);
        assert_eq!(
            Some(compile("--from-ir --passes=", &ir)),
            try_compile(flags, source, &[]).output
        );
    });
}

#[test]
fn portable_hlsl_compiles_again_unless_it_is_marked() {
    each_shader(
        |flags, source| match try_compile(&format!("{flags} --emit hlsl"), source, &[]) {
            refused if source.contains("// not portable") => {
                let reason = refused.not_portable.expect(&refused.diagnostics);
                assert!(refused.diagnostics.contains(&reason));
            }
            written => {
                let portable =
                    String::from_utf8(written.output.expect(&written.diagnostics)).unwrap();
                assert!(!portable.contains("vk::ext_"));
                compile(flags, &portable);
            }
        },
    );
}
