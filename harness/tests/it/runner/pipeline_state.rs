//! Blending, depth state and indices in YAML cases. The values are derived from the specification.

use super::*;

/// One triangle covers the target, with the depth `DEPTH + SLOPE * x` at x from -1 to 1.
const SHADERS: &str = "#if SHADER_VERTEX
float4 main(uint i : SV_VertexID) : SV_Position {
  float x = i == 1 ? 3 : -1;
  return float4(x, i == 2 ? 3 : -1, DEPTH + SLOPE * x, 1);
}
#else
void main([[vk::location(0), vk::index(0)]] out float4 first : SV_Target0
#if DUAL
        , [[vk::location(0), vk::index(1)]] out float4 second : SV_Target1) {
  second = float4(0.25, 0.5, 0.75, 0.125);
#else
) {
#endif
  first = float4(0.5, 0.25, 1, 0.5);
}
#endif";

/// Each row is the keys of one case, which follow `common`, and its one result.
fn check(shaders: &str, common: &str, rows: &[(&str, &str)]) {
    let project = Project::new();
    project.write("a.hlsl", shaders);
    project.write(
        "_defaults.yaml",
        &format!("source: {{ hlsl: a.hlsl }}\n{common}"),
    );
    for (index, (keys, result)) in rows.iter().enumerate() {
        project.write_case(&index.to_string(), keys, &format!("{{ seen: {result} }}"));
    }
    project.all_pass(".", rows.len());
}

#[test]
fn blending_follows_its_factors_and_operations() {
    let common = "shaders: { vertex: {}, pixel: {} }
defines: { DEPTH: 0, SLOPE: 0 }
images: { seen: { format: rgba32_float, size: [1, 1], clear: [1, 0.5, 0.25, 1] } }
targets: [seen]
draw: { vertices: 3 }
expect: { seen: exact }";
    let rows = [
        // Half of the source, and half of the destination.
        (
            "blend: { seen: { source: src_alpha, destination: one_minus_src_alpha } }",
            "[[[0.75, 0.375, 0.625, 0.75]]]",
        ),
        // The destination less the source times the constants, and the smaller alpha.
        (
            "blend_constants: [0.5, 1, 0.25, 0]
blend: { seen: { source: constant_color, destination: one,
                 operation: reverse_subtract, alpha_operation: min } }",
            "[[[0.75, 0.25, 0, 0.5]]]",
        ),
        // The colour is replaced, and the alphas are added.
        (
            "blend: { seen: { source_alpha: one, destination_alpha: one } }",
            "[[[0.5, 0.25, 1, 1.5]]]",
        ),
        // The source times the second output, and an eighth of the destination.
        (
            "defines: { DUAL: 1 }
blend: { seen: { source: src1_color, destination: src1_alpha } }",
            "[[[0.25, 0.1875, 0.78125, 0.1875]]]",
        ),
    ];
    check(SHADERS, common, &rows);
}

/// The two pixels' centres are at x = -0.5 and 0.5, so the depth changes by `SLOPE` between them.
#[test]
fn depth_is_biased_clamped_and_bounded() {
    let common = "shaders: { vertex: {} }
defines: { DEPTH: 0.5, SLOPE: 0.125 }
images: { seen: { format: d32_float, size: [2, 1], data: [[0.125, 0.875]] } }
depth_stencil: { image: seen }
draw: { vertices: 3 }
expect: { seen: { absolute: 1e-6 } }";
    let rows = [
        ("about: No state.", "[[0.4375, 0.5625]]"),
        ("depth_bias: { slope: 2 }", "[[0.6875, 0.8125]]"),
        ("depth_bias: { slope: 2, clamp: 0.0625 }", "[[0.5, 0.625]]"),
        // At a depth of 0.5 the unit is 2^-24, and 2^20 of them are a sixteenth.
        (
            "defines: { SLOPE: 0 }\ndepth_bias: { constant: 1048576 }",
            "[[0.5625, 0.5625]]",
        ),
        // The right pixel's depth of 1.25 is clipped, or else clamped.
        ("defines: { DEPTH: 0.75, SLOPE: 1 }", "[[0.25, 0.875]]"),
        (
            "defines: { DEPTH: 0.75, SLOPE: 1 }\ndepth_clamp: true",
            "[[0.25, 1]]",
        ),
        // The bounds apply to the stored depth, and not to the fragment's.
        (
            "depth_stencil: { image: seen, bounds: [0.75, 1] }",
            "[[0.125, 0.5625]]",
        ),
    ];
    check(SHADERS, common, &rows);
}

/// Vertices 2n and 2n + 1 are the left edge of pixel n.
#[test]
fn an_index_of_all_ones_restarts_a_strip() {
    let shaders = "#if SHADER_VERTEX
float4 main(uint i : SV_VertexID) : SV_Position {
  return float4(i / 2 * 0.5 - 1, i % 2 * 2.0 - 1, 0, 1);
}
#else
uint main() : SV_Target { return 1; }
#endif";
    let common = "shaders: { vertex: {}, pixel: {} }
images: { seen: { format: r32_uint, size: [4, 1], clear: 0 } }
targets: [seen]
topology: triangle_strip
draw: {}
expect: { seen: exact }";
    let restarted = |bits: u32| {
        let restart = u32::MAX >> (32 - bits);
        format!(
            "index_bits: {bits}\nprimitive_restart: true\n\
             indices: [0, 1, 2, 3, {restart}, 4, 5, 6, 7]"
        )
    };
    let keys = [8, 16, 32].map(restarted);
    let mut rows = Vec::from(
        keys.each_ref()
            .map(|keys| (keys.as_str(), "[[1, 0, 1, 0]]")),
    );
    rows.push((
        "index_bits: 8\nindices: [0, 1, 2, 3, 4, 5, 6, 7]",
        "[[1, 1, 1, 0]]",
    ));
    check(shaders, common, &rows);
}

#[test]
fn state_that_vulkan_leaves_undefined_is_refused() {
    let project = Project::new();
    project.write("a.hlsl", SHADERS);
    let third = "void main([[vk::location(2)]] out float4 third : SV_Target2, ";
    let with_third = SHADERS
        .replace("void main(", third)
        .replace("first = ", "third = first = ");
    project.write("b.hlsl", &with_third);
    let common = "shaders: { vertex: {}, pixel: {} }
images:
  seen: { format: rgba32_float, size: [1, 1] }
  depth: { format: d32_float, size: [1, 1] }
targets: [seen]
blend: { seen: { source: src1_color } }
draw: { vertices: 3 }
expect: { seen: exact }";
    for (file, dual, keys, code, message) in [
        (
            "a",
            0,
            "",
            1,
            "writes no output with location 0 and index 1",
        ),
        ("b", 1, "", 1, "may write only location 0"),
        (
            "a",
            1,
            "depth_stencil: { image: depth, bounds: [-1, 2] }",
            2,
            "between 0 and 1",
        ),
    ] {
        let defines = format!("defines: {{ DEPTH: 0, SLOPE: 0, DUAL: {dual} }}");
        let case = format!("source: {{ hlsl: {file}.hlsl }}\n{defines}\n{common}\n{keys}");
        project.write_case("a", &case, "{ seen: 0 }");
        project.run("run a.yaml").exits(code).says(message);
    }
}
