use super::check;
use crate::spirv::testing::{assemble, damaged_copies, make_unknown};
use rspirv::spirv::Op;

const TYPES: &str = "
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %float = OpTypeFloat 32
    %uint3 = OpTypeVector %uint 3
    %ulong3 = OpTypeVector %ulong 3
    %float4 = OpTypeVector %float 4
    %true = OpConstantTrue %bool
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %half = OpConstant %float 0.5
    %floats = OpTypeArray %float %one
    %positions = OpTypeArray %float4 %one
    %uints = OpTypeArray %uint %one";

fn messages(words: &[u32]) -> Vec<String> {
    let without_ids = |message: &str| {
        regex::Regex::new(r"%\d+")
            .unwrap()
            .replace_all(message, "%")
            .into_owned()
    };
    check(words)
        .unwrap()
        .iter()
        .map(|finding| without_ids(&finding.message))
        .collect()
}

fn assert_finds(words: &[u32], expected: &str) {
    let messages = messages(words);
    match expected {
        "" => assert_eq!(messages, [""; 0]),
        _ => assert!(
            messages.len() == 1 && messages[0].contains(expected),
            "{expected:?} is not {messages:?}"
        ),
    }
}

fn kernel(body: &str) -> Vec<u32> {
    assemble(&format!(
        "OpCapability Kernel
        OpCapability Addresses
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %main \"main\" %id
        OpName %main \"main\"
        OpDecorate %id BuiltIn GlobalInvocationId
        {TYPES}
        %in3 = OpTypePointer Input %ulong3
        %in = OpTypePointer Input %ulong
        %generic = OpTypePointer Generic %ulong3
        %local = OpTypePointer Function %in3
        %pair = OpTypeStruct %in3
        %id = OpVariable %in3 Input
        %takes = OpTypeFunction %void %in3
        %callee = OpFunction %void None %takes
        %p = OpFunctionParameter %in3
        %a = OpLabel
        OpReturn
        OpFunctionEnd
        %main = OpFunction %void None %fn
        %b = OpLabel
        %slot = OpVariable %local Function
        {body}
        OpReturn
        OpFunctionEnd"
    ))
}

#[test]
fn a_builtin_has_no_address() {
    let rows = [
        (
            "%x = OpBitcast %in %id",
            "% = OpBitcast casts a pointer to the input builtin GlobalInvocationId \
            in function % (main)",
        ),
        (
            "%x = OpPtrCastToGeneric %generic %id",
            "OpPtrCastToGeneric casts",
        ),
        (
            "%c = OpCopyObject %in3 %id
            %e = OpAccessChain %in %c %one
            %x = OpConvertPtrToU %ulong %e",
            "to an integer",
        ),
        (
            "%x = OpInBoundsPtrAccessChain %in3 %id %one",
            "does arithmetic on",
        ),
        // OpPtrEqual, which shaderc's assembler knows only by number.
        ("OpNop\n !0x50191 %bool %x %id %id", "OpPtrEqual compares"),
        ("OpStore %slot %id", "OpStore stores a pointer"),
        ("%x = OpCompositeConstruct %pair %id", "in a composite"),
        ("%x = OpSelect %in3 %true %id %id", "OpSelect selects"),
        (
            "OpBranch %next\n %next = OpLabel\n %x = OpPhi %in3 %id %b",
            "OpPhi selects",
        ),
        ("%x = OpFunctionCall %void %callee %id", "to a call"),
        (
            "%v = OpLoad %ulong3 %id\n OpStore %id %v",
            "OpStore writes to the input builtin GlobalInvocationId",
        ),
        (
            "%e = OpInBoundsPtrAccessChain %in %id %zero %one\n %v = OpLoad %ulong %e Aligned 8",
            "",
        ),
    ];
    for (body, expected) in rows {
        assert_finds(&kernel(body), expected);
    }
}

/// `declaration` is the builtin, its storage class and its type. `notes` are execution modes and
/// decorations.
fn shader(model: &str, declaration: &str, notes: &str, body: &str) -> Vec<u32> {
    let [builtin, class, held] = declaration.split(' ').collect::<Vec<_>>()[..] else {
        unreachable!()
    };
    let body = body.replace("LOAD", &format!("%value = OpLoad {held} %it"));
    assemble(&format!(
        "OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint {model} %main \"main\" %it
        {notes}
        OpDecorate %it BuiltIn {builtin}
        {TYPES}
        %pointer = OpTypePointer {class} {held}
        %it = OpVariable %pointer {class}
        %main = OpFunction %void None %fn
        %a = OpLabel
        %call = OpFunctionCall %void %helper
        OpReturn
        OpFunctionEnd
        %helper = OpFunction %void None %fn
        %b = OpLabel
        {body}
        OpReturn
        OpFunctionEnd"
    ))
}

#[test]
fn builtins_follow_the_table() {
    let (volatile, flat) = ("OpDecorate %it Volatile", "OpDecorate %it Flat");
    let memory_model = "OpCapability VulkanMemoryModel";
    let rows = [
        (
            "Vertex",
            "FragCoord Input %float4",
            "",
            "LOAD",
            "is not allowed there. Vulkan has it as an input of pixel shaders",
        ),
        ("Vertex", "FragCoord Input %float4", "", "", ""),
        (
            "Vertex",
            "Position Input %float4",
            "",
            "LOAD",
            "the input Position of vertex shader `main`, %, is not allowed",
        ),
        (
            "GLCompute",
            "NumWorkgroups Input %ulong3",
            "",
            "LOAD",
            "has the wrong type: it must be uint3",
        ),
        ("GLCompute", "NumWorkgroups Input %uint3", "", "LOAD", ""),
        (
            "GLCompute",
            "WorkgroupSize Input %uint3",
            "",
            "LOAD",
            "only on a constant",
        ),
        (
            "Geometry",
            "Position Input %float4",
            "",
            "LOAD",
            "it must be an array, each element float4",
        ),
        ("Geometry", "Position Input %positions", "", "LOAD", ""),
        (
            "TessellationControl",
            "TessLevelOuter Output %floats",
            "",
            "",
            "it must be float[4]",
        ),
        (
            "Fragment",
            "SampleMask Output %uint",
            "",
            "",
            "it must be uint[]",
        ),
        (
            "Fragment",
            "SampleId Input %uint",
            "",
            "LOAD",
            "must be decorated Flat",
        ),
        ("Fragment", "SampleId Input %uint", flat, "LOAD", ""),
        ("Fragment", "SampleMask Input %uints", "", "", ""),
        (
            "Fragment",
            "FragStencilRefEXT Output %uint",
            "",
            "OpStore %it %one",
            "the execution mode StencilRefReplacingEXT",
        ),
        (
            "Fragment",
            "FragDepth Output %float",
            "",
            "OpStore %it %half",
            "the execution mode DepthReplacing",
        ),
        (
            "Fragment",
            "FragDepth Output %float",
            "OpExecutionMode %main DepthReplacing",
            "OpStore %it %half",
            "",
        ),
        ("Fragment", "FragDepth Output %float", "", "", ""),
        (
            "IntersectionKHR",
            "RayTmaxKHR Input %float",
            "",
            "LOAD",
            "must be decorated Volatile",
        ),
        (
            "IntersectionKHR",
            "RayTmaxKHR Input %float",
            volatile,
            "LOAD",
            "",
        ),
        ("ClosestHitKHR", "RayTmaxKHR Input %float", "", "LOAD", ""),
        (
            "MissKHR",
            "SubgroupSize Input %uint",
            memory_model,
            "LOAD",
            "% = OpLoad reads the input SubgroupSize",
        ),
        (
            "MissKHR",
            "SubgroupSize Input %uint",
            memory_model,
            "LOAD Volatile",
            "",
        ),
        ("AnyHitKHR", "SubgroupSize Input %uint", "", "LOAD", ""),
        ("Vertex", "!9999 Input %uint", "", "LOAD", ""),
    ];
    for (model, declaration, notes, body, expected) in rows {
        assert_finds(&shader(model, declaration, notes, body), expected);
    }
}

#[test]
fn demotion_makes_helper_invocation_volatile_from_spirv_1_6() {
    let demote = "OpDemoteToHelperInvocationEXT\n LOAD";
    for (version, body, expected) in [
        (0x10600, demote, "Volatile"),
        (0x10500, demote, ""),
        (0x10600, "LOAD", ""),
    ] {
        let mut words = shader("Fragment", "HelperInvocation Input %bool", "", body);
        words[1] = version;
        assert_finds(&words, expected);
    }
}

#[test]
fn no_truncation_passes_and_no_damage_panics() {
    let whole = shader(
        "Fragment",
        "FragDepth Output %float",
        "",
        "OpStore %it %half",
    );
    for length in 0..whole.len() {
        assert_ne!(check(&whole[..length]), Ok(vec![]), "{length}");
    }
    for module in [whole, kernel("%x = OpBitcast %in %id")] {
        for damaged in damaged_copies(&module) {
            let _ = check(&damaged);
        }
    }
}

#[test]
fn an_unknown_instruction_is_accepted_and_hides_nothing() {
    let body = "%x = OpBitcast %in %id\n OpStore %slot %id";
    assert_eq!(messages(&kernel(body)).len(), 2);
    assert_finds(
        &make_unknown(kernel(body), Op::Bitcast),
        "OpStore stores a pointer",
    );
}
