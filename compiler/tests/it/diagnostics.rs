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
