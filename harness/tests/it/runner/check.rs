//! `check` as a command, and before a module runs.

use super::*;

/// A pixel shader that exports stencil, with or without the execution mode that this needs.
pub(super) fn stencil_shader(mode: &str) -> Vec<u8> {
    let text = format!(
        "OpCapability Shader\n OpCapability StencilExportEXT\n OpExtension \"SPV_EXT_shader_stencil_export\"
        OpMemoryModel Logical GLSL450\n OpEntryPoint Fragment %main \"main\" %out\n OpExecutionMode %main OriginUpperLeft
        {mode}\n OpDecorate %out BuiltIn FragStencilRefEXT\n %void = OpTypeVoid\n %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0\n %one = OpConstant %uint 1\n %pointer = OpTypePointer Output %uint
        %out = OpVariable %pointer Output\n %main = OpFunction %void None %fn\n %start = OpLabel\n OpStore %out %one
        OpReturn\n OpFunctionEnd"
    );
    shaderc::Compiler::new()
        .unwrap()
        .assemble(&text, None)
        .unwrap()
        .as_binary_u8()
        .to_vec()
}

#[test]
fn a_broken_rule_fails_check_and_run() {
    let project = Project::with_cases(1, |_| true);
    let (good, bad) = (
        stencil_shader("OpExecutionMode %main StencilRefReplacingEXT"),
        stencil_shader(""),
    );
    let swapped: Vec<u8> = bad
        .chunks(4)
        .flat_map(|word| word.iter().rev().copied())
        .collect();
    for (name, bytes) in [
        ("good", &good[..]),
        ("bad", &bad),
        ("swapped", &swapped),
        ("short", &good[..good.len() - 4]),
    ] {
        std::fs::write(project.path(&format!("{name}.spv")), bytes).unwrap();
    }
    project
        .run("check good.spv")
        .exits(0)
        .says("1 module checked, 0 rules broken");
    project
        .run("check good.spv bad.spv swapped.spv")
        .exits(1)
        .says("bad.spv: error: the output FragStencilRefEXT")
        .says("2 rules");
    project
        .run("check short.spv bad.spv")
        .exits(2)
        .says("short.spv: the module is truncated")
        .says("1 rule broken");
    project
        .run("check cases/0000.test")
        .exits(2)
        .says("not a whole, binary SPIR-V module");

    project.script(
        "compiler",
        r#"while [[ $# -gt 0 && $1 != -Fo ]]; do shift; done; cp "$(dirname "$0")/bad.spv" "$2""#,
    );
    project
        .run("run cases --compiler ./compiler")
        .exits(1)
        .says("broken-rule")
        .says("StencilRefReplacingEXT");
}
