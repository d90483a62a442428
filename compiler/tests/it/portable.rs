//! What `--emit hlsl` writes. That it means the same is checked on the device, by the harness's
//! portable routes.

use super::*;

#[test]
fn helpers_are_handed_the_structs_and_names_stay_apart() {
    let source = "[[vk::ext_builtin_input(42)]] static const uint vertex;
        [[vk::ext_builtin_output(0)]] static float4 position;
        static uint input, output, texture;
        void Place() { position = float(vertex + input + output + texture); }
        [shader(\"vertex\")] void first([[vk::location(3)]] float2 uv : UV) { Place(); }
        [shader(\"vertex\")] float second() : AMOUNT { Place(); return 1; }";
    let written = text("-T lib_6_3 -O0 --emit hlsl", source);
    expect_test::expect_file!["../shaders/portable.txt"].assert_eq(&written);
    compile("-T lib_6_3", &written);
}
