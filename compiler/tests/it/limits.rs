//! Past each limit comes an error that names it; up to it, the source compiles.

use super::*;

#[track_caller]
fn refused(source: &str, limit: &str) {
    let message = errors("-T ps_6_0", source);
    assert!(message.contains(limit), "{}", &message[..message.len().min(300)]);
}

fn main_returning(expression: &str) -> String {
    format!("float main(float x : X) : SV_Target {{ return {expression}; }}")
}

#[test]
fn nesting() {
    let nested = |depth| main_returning(&format!("{}x{}", "(".repeat(depth), ")".repeat(depth)));
    compile("-T ps_6_0", &nested(250));
    refused(&nested(100_000), "limit of 256");
    refused(&main_returning(&"- ".repeat(100_000)), "limit of 256");
    refused(&format!("void main() {}", "{".repeat(100_000)), "limit of 256");
    refused(&format!("{}float", "vector<".repeat(5000)), "limit of 256");
    refused(&format!("#if {}", "(".repeat(100_000)), "limit of 256");
    refused(
        &(0..300)
            .map(|n| format!("struct S{} {{ S{n} s; }};", n + 1))
            .fold("struct S0 {};".to_owned(), |all, next| all + &next),
        "limit of 256",
    );
}

#[test]
fn operators_in_a_row() {
    compile("-T ps_6_0", &main_returning(&["x"; 8000].join(" + ")));
    refused(&main_returning(&["x"; 9000].join(" + ")), "limit of 8192");
}

#[test]
fn a_macro_bomb() {
    let levels = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1));
    refused(&format!("#define M0 {}\n{}M40", "x".repeat(4000), levels.collect::<String>()), "limit of 64 MiB");
}

#[test]
fn an_include_cycle() {
    let compiled = try_compile("-T ps_6_0", "#include \"a.h\"", &[("a.h", "#include \"a.h\"")]);
    assert!(compiled.diagnostics.contains("limit of 200"));
}

#[test]
fn runaway_templates() {
    refused("template <int n> struct S { S<n + 1> next; }; static S<0> s;", "limit of 256");
    refused("template <int n> void f() { f<n + 1>(); } void main() { f<0>(); }", "limit of 256");
}

#[test]
fn runaway_inlining() {
    let levels = (0..40).map(|n| format!("void f{}() {{ f{n}(); f{n}(); }}", n + 1));
    refused(&format!("void f0() {{}} {} void main() {{ f40(); }}", levels.collect::<String>()), "limit of 4000000");
}

#[test]
fn huge_arrays() {
    refused("static float4x4 a[1000][1000][1000];", "limit of 16777216");
    let table = format!("static const float t[] = {{ {} }};", ["1"; 70_000].join(","));
    refused(&(table + &main_returning("t[x]")), "65535 words");
}

#[test]
fn truncated_sources_and_ir_are_errors_or_modules_but_never_panics() {
    let (_, file) = files("shaders", "language.hlsl").remove(0);
    let (_, flags, source) = sections(&file).next().unwrap();
    let ir = text(&format!("{flags} -O0 --emit ir"), source);
    for (flags, whole) in [(flags, source), ("--from-ir", &ir)] {
        for end in (0..whole.len() - 2).step_by(whole.len() / 200) {
            let compiled = try_compile(flags, &whole[..end], &[]);
            assert!(compiled.output.is_some() || compiled.diagnostics.contains("error: "));
            assert!(!compiled.diagnostics.contains("internal error"));
        }
    }
}
