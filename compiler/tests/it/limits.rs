//! Past each limit comes an error that names it; up to it, the source compiles.

use super::*;

#[track_caller]
fn refused(source: &str, limit: &str) {
    let message = errors("-T ps_6_0", source);
    assert!(
        message.contains(limit),
        "{}",
        &message[..message.len().min(300)]
    );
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
    refused(
        &format!("void main() {}", "{".repeat(100_000)),
        "limit of 256",
    );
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
fn chains_that_build_on_each_other() {
    let chain = " + x".repeat(4000);
    refused(
        &main_returning(&format!("(((x{chain}){chain}){chain})")),
        "limit of 10000",
    );
    let chain = " + 1".repeat(8000);
    refused(
        &format!(
            "template <int n> struct S {{ static const int x = S<n + 1>::x{chain}; }}; \
             static S<0> s;"
        ),
        "limit of 10000",
    );
    let levels =
        (0..10_001).map(|n| format!("float f{}(float x = f{n}()) {{ return x; }}\n", n + 1));
    let functions = format!("float f0() {{ return 1; }} {}", levels.collect::<String>());
    refused(
        &(functions.clone() + &main_returning("f10001()")),
        "limit of 10000",
    );
    assert!(
        try_compile("-T ps_6_0", &(functions + &main_returning("f9990()")), &[])
            .output
            .is_some()
    );
}

#[test]
fn an_error_does_not_restart_the_count_of_else_ifs() {
    let level = format!("{} {{ +; ", "if (x) {} else ".repeat(5000));
    refused(
        &format!("void main() {{ {}", level.repeat(2)),
        "limit of 8192",
    );
}

#[test]
fn an_error_in_a_very_long_line_gives_its_place_without_the_line() {
    let message = errors(
        "-T ps_6_0",
        &format!("\n{}$ {}", " ".repeat(5000), main_returning("x")),
    );
    assert!(
        message.starts_with("test.hlsl:2:") && message.len() < 200,
        "{message}"
    );
}

#[test]
fn many_overloads() {
    let overloads = (1..1026).map(|n| format!("void f(int a[{n}]);\n"));
    refused(&overloads.collect::<String>(), "limit of 1024 overloads");
}

#[test]
fn macros_that_paste_or_quote_without_bound() {
    // The blanks count towards the limit but are never reached, which keeps this quick.
    let rest = format!("M({}) ;\n{}", "x".repeat(1 << 16), " ".repeat(63 << 20));
    refused(
        &format!("#define M(x) {}\n{rest}", "#x ".repeat(20)),
        "limit of 64 MiB",
    );
    refused(
        &format!("#define M(x) x{}\n{rest}", "##x".repeat(20)),
        "limit of 64 MiB",
    );
    refused(
        &format!("#define M({})", ["x"; 257].join(",")),
        "limit of 256 parameters",
    );
}

#[test]
fn a_macro_bomb() {
    let levels = (0..40).map(|n| format!("#define M{} M{n} M{n}\n", n + 1));
    refused(
        &format!(
            "#define M0 {}\n{}M40",
            "x".repeat(4000),
            levels.collect::<String>()
        ),
        "limit of 64 MiB",
    );
}

#[test]
fn an_include_cycle() {
    let compiled = try_compile(
        "-T ps_6_0",
        "#include \"a.h\"",
        &[("a.h", "#include \"a.h\"")],
    );
    assert!(compiled.diagnostics.contains("limit of 200"));
}

#[test]
fn runaway_templates() {
    refused(
        "template <int n> struct S { S<n + 1> next; }; static S<0> s;",
        "limit of 256",
    );
    refused(
        "template <int n> void f() { f<n + 1>(); } void main() { f<0>(); }",
        "limit of 256",
    );
}

#[test]
fn a_specialisation_for_another_instance_of_its_template_is_not_runaway() {
    let templates = "template <class T> struct S { static const int x = 1; };
        template <> struct S<S<int> > { static const int x = 2; };
        template <> struct S<int>;
        template <> struct S<int> { static const int x = 3; };
        _Static_assert(S<int>::x == 3 && S<S<int> >::x == 2 && S<float>::x == 1);";
    compile("-T ps_6_0", &(templates.to_owned() + &main_returning("x")));
}

#[test]
fn many_large_instances() {
    let body = ";".repeat(10_000);
    refused(
        &format!(
            "template <uint n> void f() {{ f<2 * n>(); f<2 * n + 1>(); {body} }} \
             void main() {{ f<1>(); }}"
        ),
        "limit of 4000000 expressions",
    );
}

#[test]
fn runaway_inlining() {
    let levels = (0..40).map(|n| format!("void f{}() {{ f{n}(); f{n}(); }}", n + 1));
    refused(
        &format!(
            "void f0() {{}} {} void main() {{ f40(); }}",
            levels.collect::<String>()
        ),
        "limit of 4000000",
    );
}

#[test]
fn huge_arrays() {
    refused("static float4x4 a[1000][1000][1000];", "limit of 16777216");
    let huge = "struct S { float a[16777216]; }; RWStructuredBuffer<S> b;";
    refused(
        &format!("{huge} void main() {{ b[0] = b[1]; }}"),
        "limit of 4000000",
    );
    refused(
        &format!("{huge} void main(S s : A) {{}}"),
        "limit of 65536 locations",
    );
    refused(
        &format!(
            "void main() {{ float a[16777216]; {} }}",
            "(int[16777216])a;".repeat(2)
        ),
        "limit of 33554432 scalars",
    );
    let doubling: String = (0..24)
        .map(|n| format!("struct S{} {{ S{n} a, b; }};", n + 1))
        .collect();
    refused(
        &format!("struct S0 {{ float x; }}; {doubling} static S24 s = (S24)1;"),
        "limit of 33554432 scalars",
    );
    let table = format!(
        "static const float t[] = {{ {} }};",
        ["1"; 70_000].join(",")
    );
    refused(&(table + &main_returning("t[x]")), "65535 words");
}

#[test]
fn ir_types_nest_within_a_limit_whatever_they_are_made_of() {
    let levels =
        (0..600).map(|n| format!("struct s{} \"\" {{ \"\" spirv(30, type s{n}) }}\n", n + 1));
    let ir = format!(
        "hlslc_ir 1 spirv 1.0 struct s0 \"\" {{}} {}",
        levels.collect::<String>()
    );
    assert!(errors("--from-ir", &ir).contains("limit of 512"));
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

#[test]
fn tokens() {
    let many = ";".repeat(8_000_001);
    refused(&many, "limit of 8000000 tokens");
    refused(&format!("#define UNUSED {many}"), "limit of 8000000 tokens");
}

#[test]
fn names() {
    let names: Vec<_> = (0..=1_000_000).map(|index| format!("a{index}")).collect();
    refused(
        &format!("typedef int {};", names.join(",")),
        "limit of 1000000 names",
    );
}

#[test]
fn resources_in_structs() {
    let mut source = "struct S0 { Buffer<uint> a; };".to_owned();
    for level in 0..23 {
        source += &format!("struct S{} {{ S{level} a, b; }};", level + 1);
    }
    refused(&source, "limit of 65536 resources");
    refused(
        "struct S { Buffer<uint> a; }; S s[70000];",
        "limit of 65536 resources",
    );
    let array = "Buffer<float> all[100000];";
    compile(
        "-T ps_6_0",
        &format!("{array} {}", main_returning("all[7][0]")),
    );
}
