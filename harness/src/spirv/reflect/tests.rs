use super::*;
use crate::spirv::testing::{assemble, make_unknown};
use rspirv::spirv::Op;
use shaderc::ShaderKind;

fn reflect_glsl(kind: ShaderKind, text: &str) -> Reflection {
    let module = shaderc::Compiler::new()
        .unwrap()
        .compile_into_spirv(text, kind, "a.glsl", "main", None)
        .unwrap();
    Reflection::of(module.as_binary()).unwrap()
}

#[test]
fn an_unnamed_block_is_known_by_its_array_or_its_type() {
    let reflection = reflect_glsl(
        ShaderKind::Compute,
        "#version 450
        struct Row { uint a; vec3 b; };
        layout(set = 1, binding = 2) buffer Rows { Row rows[]; };
        layout(binding = 0, row_major) uniform Settings { mat2x3 m; };
        layout(binding = 1) uniform sampler2D unused[3];
        void main() { rows[0].b = m[1]; }",
    );
    let listed: Vec<_> = reflection
        .resources
        .iter()
        .map(|r| (r.name.as_str(), r.set, r.binding, r.count))
        .collect();
    assert_eq!(
        listed,
        [
            ("rows", 1, 2, Some(1)),
            ("Settings", 0, 0, Some(1)),
            ("unused", 0, 1, Some(3))
        ]
    );
    assert_eq!(reflection.entry_points[0].resources, [0, 1]);

    let ResourceKind::StorageBuffer(rows) = &reflection.resources[0].kind else {
        panic!("not a storage buffer")
    };
    let (row, stride) = rows.structured_element().unwrap();
    assert_eq!((row.size(), stride), (28, 32));
    let ResourceKind::UniformBuffer(settings) = &reflection.resources[1].kind else {
        panic!("not a uniform buffer")
    };
    assert_eq!(
        settings.size(),
        2 * 16 + 2 * 4,
        "three rows of two, 16 bytes apart"
    );
}

#[test]
fn a_builtin_in_a_block_is_used_only_if_its_member_is() {
    let reflection = reflect_glsl(
        ShaderKind::TessControl,
        "#version 450
        layout(vertices = 3) out;
        layout(location = 2) in vec2 shade[];
        void main() {
            gl_out[gl_InvocationID].gl_PointSize =
                gl_in[0].gl_Position.x + gl_out[0].gl_Position.x + shade[0].x;
        }",
    );
    let entry = reflection.entry_point(Stage::Hull, "any name").unwrap();
    let (position, point_size) = (0, 1);
    assert!(
        entry.uses_builtin(position, Direction::In)
            && entry.uses_builtin(point_size, Direction::Out)
    );
    assert!(!entry.uses_builtin(point_size, Direction::In));
    assert!(
        !entry.uses_builtin(position, Direction::Out),
        "reading an output back does not write it"
    );
    assert_eq!(
        (entry.inputs[0].name.as_str(), entry.inputs[0].location),
        ("shade", 2)
    );
}

#[test]
fn a_truncated_module_is_an_error() {
    assert!(Reflection::of(&[0x0723_0203, 0x1_0000, 0, 9, 0, 0x0004_003b]).is_err());
}

#[test]
fn a_resource_that_only_an_unknown_instruction_names_is_used() {
    let words = assemble(
        "OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main \"main\"
        OpDecorate %idle Binding 0
        OpDecorate %busy Binding 1
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %sampler = OpTypeSampler
        %pointer = OpTypePointer UniformConstant %sampler
        %idle = OpVariable %pointer UniformConstant
        %busy = OpVariable %pointer UniformConstant
        %main = OpFunction %void None %signature
        %start = OpLabel
        %loaded = OpLoad %sampler %busy
        OpReturn
        OpFunctionEnd",
    );
    let known = Reflection::of(&words).unwrap();
    assert_eq!(known.entry_points[0].resources, [1]);
    assert_eq!(Reflection::of(&make_unknown(words, Op::Load)), Ok(known));
}

#[test]
fn a_forward_declared_pointer_in_a_buffer_is_a_device_address() {
    let reflection = reflect_glsl(
        ShaderKind::Compute,
        "#version 450
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Link { uint value; };
        layout(binding = 0) buffer List { uint count; Link first; };
        void main() { first.value = count; }",
    );
    let ResourceKind::StorageBuffer(list) = &reflection.resources[0].kind else {
        panic!("not a storage buffer")
    };
    assert_eq!(list.size(), 8 + 8);
}
