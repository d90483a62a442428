//! The preprocessor, through `-P`.

use super::*;

#[track_caller]
fn check(flags: &str, source: &str, files: &[(&str, &str)], expected: &str) {
    let compiled = try_compile(&format!("-P {flags}"), source, files);
    let output = String::from_utf8(compiled.output.expect(&compiled.diagnostics)).unwrap();
    assert_eq!(
        output.split_whitespace().collect::<Vec<_>>().join(" "),
        expected
    );
}

#[test]
fn macros_expand_as_in_c() {
    check("", "#define a a + b\n#define b a\na b", &[], "a + a a + b");
    check(
        "",
        "#define f(x) [x]\n#define g f\ng(1) f (f(2)) f",
        &[],
        "[ 1 ] [ [ 2 ] ] f",
    );
    check(
        "",
        "#define s(x) #x\n#define t(x) s(x)\n#define N 4\ns(N + \"q\") t(N)",
        &[],
        r#""N + \"q\"" "4""#,
    );
    check(
        "",
        "#define cat(a, b) a ## b\n#define xy 1\ncat(x, y) cat(, y) cat(x,) cat(float, 4)",
        &[],
        "1 y x float4",
    );
    check(
        "",
        "#define v(first, ...) first(__VA_ARGS__)\nv(f) v(f, (1, 2), 3)",
        &[],
        "f ( ) f ( ( 1 , 2 ) , 3 )",
    );
    check(
        "",
        "#define long one \\\n  two\nlo\\\nng __LINE__",
        &[],
        "one two 4",
    );
}

#[test]
fn conditions_are_evaluated_as_in_c() {
    let source = "#if defined A && A > 1 || 0 && 1 / 0\nbig\n#elif -1 < 0u\nunsigned\n\
                  #elif !defined(A)\nnone\n#else\nsmall\n#endif";
    check("-DA=2", source, &[], "big");
    check("-D A", source, &[], "small");
    check("", source, &[], "none");
    check(
        "",
        "#if 0\n#if 1\nit's @ skipped\n#error no\n#endif\n#else\nkept\n#endif",
        &[],
        "kept",
    );
    check(
        "-T ps_6_5 -HV 2018",
        "__SHADER_TARGET_STAGE __SHADER_STAGE_PIXEL __SHADER_TARGET_MINOR __HLSL_VERSION __spirv__",
        &[],
        "0 0 5 2018 1",
    );
}

#[test]
fn includes_are_found_beside_their_includers_and_then_in_the_folders() {
    let files = [
        ("lib/a.h", "#pragma once\na\n#include \"b.h\""),
        ("lib/b.h", "beside"),
        ("inc/b.h", "folder"),
        ("inc/c.h", "c"),
    ];
    let source = "#include \"lib\\a.h\"\n#include \"lib/../lib/a.h\"\n#define C <c.h>\n\
                  #include C\n#if __has_include(\"d.h\")\nd\n#endif";
    check("-I inc", source, &files, "a beside c");
}

#[test]
fn a_file_as_people_save_it_gives_the_same_module() {
    let clean = "#define K \\\n 2\n// note\nfloat main() : SV_Target {\n  return K;\n}\n";
    let saved = format!(
        "\u{feff}{}",
        clean
            .replace("note", "na\u{ef}ve \u{2014} \u{65e5}")
            .replace("  ", "\t\u{a0}")
            .replace('\n', "\r\n")
    );
    assert_eq!(
        compile("-T ps_6_0", &clean.replace('\n', "\r")),
        compile("-T ps_6_0", clean)
    );
    assert_eq!(compile("-T ps_6_0", &saved), compile("-T ps_6_0", clean));
}
