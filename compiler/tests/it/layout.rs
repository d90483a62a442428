//! Buffer layouts. The offsets are derived from Vulkan's "Offset and Stride Assignment" and
//! Direct3D's packing rules.

use super::*;

const FIELDS: &str = "float a; float3 b; float2 c[2]; float d; float2x3 e; bool f; double g;";

fn offsets(flags: &str, buffer: &str, read: &str) -> Vec<u32> {
    let source = format!(
        "struct S {{ {FIELDS} }}; {buffer}<S> s; float main() : SV_Target {{ return {read}.a; }}"
    );
    compile(&format!("-T ps_6_0 {flags}"), &source);
    let ir = text(&format!("-T ps_6_0 {flags} --emit ir"), &source);
    let members = ir
        .lines()
        .filter(|line| !line.contains("\"data\""))
        .filter_map(|line| {
            line.split_once("[Offset ")?
                .1
                .split([',', ']'])
                .next()?
                .parse()
                .ok()
        });
    members.collect()
}

#[test]
fn constant_buffers() {
    let offsets = |flags| offsets(flags, "ConstantBuffer", "s");
    assert_eq!(offsets(""), [0, 4, 16, 48, 64, 112, 120]);
    assert_eq!(offsets("-Zpr"), [0, 4, 16, 48, 64, 96, 104]);
    assert_eq!(offsets("-fvk-use-gl-layout"), [0, 16, 32, 64, 80, 128, 136]);
    assert_eq!(offsets("-fvk-use-dx-layout"), [0, 4, 16, 40, 48, 88, 96]);
    assert_eq!(
        offsets("-fvk-use-scalar-layout"),
        [0, 4, 16, 32, 36, 60, 64]
    );
}

#[test]
fn structured_buffers() {
    let offsets = |flags| offsets(flags, "StructuredBuffer", "s[0]");
    assert_eq!(offsets(""), [0, 4, 16, 32, 40, 64, 72]);
    assert_eq!(offsets("-fvk-use-gl-layout"), [0, 16, 32, 48, 56, 80, 88]);
    assert_eq!(offsets("-fvk-use-dx-layout"), [0, 4, 16, 32, 36, 60, 64]);
}
