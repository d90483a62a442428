//! Each section of `diagnostics/*.hlsl` is refused, with the text in the `.txt` file beside it.

use super::*;

#[test]
fn errors_are_rendered_as_expected() {
    for (path, file) in files("diagnostics", ".hlsl") {
        let rendered = sections(&file)
            .map(|(heading, flags, source)| format!("//--- {heading}\n{}", errors(flags, source)));
        expect_test::expect_file![path.with_extension("txt")]
            .assert_eq(&rendered.collect::<String>());
    }
}

#[test]
fn a_warning_stops_nothing_unless_asked_to() {
    let source = "float2 main(float4 v : V) : SV_Target { return v; }";
    let warned = try_compile("-T ps_6_0", source, &[]);
    assert!(
        warned.output.is_some()
            && warned
                .diagnostics
                .starts_with("warning: `float4` is truncated to `float2`")
    );
    assert_eq!(
        try_compile("-T ps_6_0 -no-warnings", source, &[]).diagnostics,
        ""
    );
    assert!(errors("-T ps_6_0 -WX", source).starts_with("error: `float4` is truncated"));
}

#[test]
fn a_difference_from_dxc_is_told_only_where_a_value_could_change() {
    for (statement, told) in [
        ("f(a++, a++)", Some("from left to right")),
        ("f(a, 2 * (a = 3))", Some("from left to right")),
        ("f(a++, b++)", None),
        ("f(a++ + a, b)", None),
        ("g(v[a++])", Some("is evaluated once")),
        ("g(v[a])", None),
        ("v.zyx[a] = 1", Some("an element of a swizzle")),
        ("b = v.zyx[a]", None),
        ("b = and(a, b)", Some("counts as a `bool`")),
        ("b = or(a > 0, b > 0)", None),
    ] {
        let source = format!(
            "void f(int x, int y) {{}} void g(inout int x) {{}}
            void main(int a : A, int b : B, int3 v : V) {{ {statement}; }}"
        );
        let compiled = try_compile("-T ps_6_0 -WX", &source, &[]);
        let said = &compiled.diagnostics;
        assert!(compiled.output.is_some(), "{statement}: {said}");
        assert!(
            told.map_or(said.is_empty(), |words| said.contains(words)),
            "{statement}: {said}"
        );
    }
}

/// The source of a line of `messages.txt`, with its abbreviations spelt out.
fn spelt_out(snippet: &str) -> String {
    const HULL: &str =
        "[outputtopology(\"point\")] [outputcontrolpoints(3)] [patchconstantfunc(\"P\")]";
    const IR: &str = "hlslc_ir 1 spirv 1.0 function f \"\"() void {";
    let source = snippet
        .replace("\\n", "\n")
        .replace("HULL", HULL)
        .replace("IR", IR);
    if source.contains("main") {
        source
    } else {
        source + " void main() {}"
    }
}

#[test]
fn each_mistake_gets_its_message() {
    let mut misses = Vec::new();
    for line in include_str!("../messages.txt").lines() {
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let [flags, snippet, expected] = line.split('~').map(str::trim).collect::<Vec<_>>()[..]
        else {
            panic!("this line needs three parts: {line}");
        };
        let flags: Vec<_> = ["-T", "ps_6_0"]
            .into_iter()
            .chain(flags.split_whitespace())
            .collect();
        let said = match hlslc::Options::parse(&flags) {
            Ok(options) => {
                hlslc::compile(
                    "test.hlsl",
                    &spelt_out(snippet),
                    &options,
                    &hlslc::NoIncludes,
                )
                .diagnostics
            }
            Err(error) => format!("error: {error}"),
        };
        // The other lines quote the source.
        let mut messages = said
            .lines()
            .filter(|line| line.starts_with("error") || line.starts_with("warning"));
        if !messages.any(|message| message.contains(expected)) {
            misses.push(format!("{line}\n{said}"));
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn techniques_and_render_states_are_passed_over() {
    let source = "BlendState blend { BlendEnable[0] = TRUE; };
        float4 main() : SV_Target { return 1; }
        technique11 Named <string note = \"\";> { pass First { } }
        technique { pass { } };";
    let options = hlslc::Options::parse(&["-T", "ps_6_0"]).unwrap();
    let compiled = hlslc::compile("test.hlsl", source, &options, &hlslc::NoIncludes);
    assert!(compiled.output.is_some(), "{}", compiled.diagnostics);
}
