//! Features that a module's capabilities alone do not decide.

use super::*;

const FLOAT_ATOMICS: &str = "#extension GL_EXT_shader_atomic_float : require\n";
const LONG_ATOMICS: &str = "#extension GL_EXT_shader_atomic_int64 : require
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require\n";

/// What the device would lack for `plan`, if it did not have `feature`.
fn lack_without(feature: &str, plan: &Plan) -> Option<String> {
    require(feature);
    let mut device = POOL.device().clone();
    device.features.remove(feature);
    plan.lacks(&device)
}

#[test]
fn float_controls_go_by_width_and_atomics_by_storage() {
    let rounding = |bits| {
        format!(
            "#extension GL_EXT_spirv_intrinsics : require
            spirv_execution_mode(capabilities = [4467], 4462, {bits}); void main() {{}}"
        )
    };
    let atomic = |extension, declaration| {
        format!("{extension}{declaration} void main() {{ atomicAdd(sum, 1); }}")
    };
    let in_buffer = |kind| format!("layout(binding = 1) buffer Sum {{ {kind} sum; }};");
    for (text, needed, idle) in [
        (
            rounding(16),
            "shaderRoundingModeRTEFloat16",
            "shaderRoundingModeRTEFloat32",
        ),
        (
            rounding(64),
            "shaderRoundingModeRTEFloat64",
            "shaderRoundingModeRTEFloat16",
        ),
        (
            atomic(FLOAT_ATOMICS, "shared float sum;".into()),
            "shaderSharedFloat32AtomicAdd",
            "shaderBufferFloat32AtomicAdd",
        ),
        (
            atomic(FLOAT_ATOMICS, in_buffer("float")),
            "shaderBufferFloat32AtomicAdd",
            "shaderSharedFloat32AtomicAdd",
        ),
        (
            atomic(LONG_ATOMICS, "shared int64_t sum;".into()),
            "shaderSharedInt64Atomics",
            "shaderBufferInt64Atomics",
        ),
    ] {
        let plan = compute(&text, 1);
        assert_eq!(lack_without(needed, &plan).as_deref(), Some(needed));
        assert_eq!(lack_without(idle, &plan), None);
    }
}

#[test]
fn writable_storage_needs_the_feature_for_stores_even_if_it_is_only_read() {
    let reads = |qualifier: &str, result: &str| {
        format!(
            "layout(binding = 1) {qualifier} buffer Input {{ vec4 value; }};
            layout(location = 0) out vec4 result; void main() {{ {result} = value; }}"
        )
    };
    let (vertex, pixel) = ("vertexPipelineStoresAndAtomics", "fragmentStoresAndAtomics");
    for (in_vertex, in_pixel, needed, idle) in [
        ("", "readonly", vertex, pixel),
        ("readonly", "", pixel, vertex),
    ] {
        let shaders = [
            (Stage::Vertex, &*reads(in_vertex, "gl_Position")),
            (Stage::Pixel, &*reads(in_pixel, "result")),
        ];
        let plan = plan(&shaders, 1, Work::Graphics(Box::default()));
        assert_eq!(lack_without(needed, &plan).as_deref(), Some(needed));
        assert_eq!(lack_without(idle, &plan), None);
    }
}
