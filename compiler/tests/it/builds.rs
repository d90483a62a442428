//! What the builds of real renderers ask for: debug information, heaps, the memory model, linking.

#[path = "../../src/disassembly.rs"]
mod program;

use super::*;

const PIXEL: &str = "struct Light { float3 colour; float3x3 turn; };
static float gain;
Texture2D unused;
float Twice(float x) {
    return x + x;
}
float3 main(float3 colour : COLOR, float unread : UNREAD) : SV_Target {
    Light light = {colour, colour, colour, colour};
    float4 dead = unused[int2(0, 0)];
    gain = Twice(colour.x);
    float lit = sqrt(gain);
    return mul(light.turn, light.colour) * lit;
}";

/// The program's disassembly, which unlike rspirv's takes debug information.
fn listing(flags: &str, source: &str) -> String {
    program::disassemble(&compile(flags, source)).unwrap()
}

/// The line that the last `OpLine` before the first `opcode` gives.
fn line_of(module: &str, opcode: &str) -> u32 {
    let before = module.split_once(opcode).unwrap().0;
    let operands = before.rsplit_once("OpLine ").unwrap().1;
    operands.split_whitespace().nth(1).unwrap().parse().unwrap()
}

#[test]
fn zi_gives_the_source_and_each_instruction_its_line() {
    for level in ["-O0", "-O3"] {
        let module = disassembly(&format!("-T ps_6_0 -Zi {level}"), PIXEL);
        assert!(module.contains("OpSource HLSL 600") && module.contains("float Twice(float x)"));
        assert_eq!(line_of(&module, "OpFAdd"), 5, "{module}");
        assert_eq!(line_of(&module, "Sqrt"), 11, "{module}");
    }
}

#[test]
fn a_category_of_debug_information_overrules_zi() {
    let module = disassembly("-T ps_6_0 -Zi -fspv-debug=file", PIXEL);
    assert!(
        module.contains("test.hlsl")
            && !module.contains("OpLine")
            && !module.contains("float Twice")
    );
    let module = disassembly(
        "-T ps_6_0 -fspv-debug=tool -fspv-target-env=vulkan1.1",
        PIXEL,
    );
    assert!(module.contains("OpModuleProcessed \"hlslc") && !module.contains("OpSource"));
}

#[test]
fn a_source_too_long_for_one_instruction_is_continued() {
    let source = format!("// {}\n{PIXEL}", "é".repeat(300_000));
    for flag in ["-Zi", "-fspv-debug=vulkan-with-source"] {
        let module = listing(&format!("-T ps_6_0 {flag}"), &source);
        assert_eq!(module.matches('é').count(), 300_000, "{flag}");
    }
}

#[test]
fn a_debugger_is_told_of_functions_and_variables_and_the_interface_stays_the_same() {
    use rspirv::spirv::NonsemanticShaderDebuginfo100Op::*;
    let flags = "-T ps_6_0 -fspv-debug=vulkan";
    let text = listing(flags, PIXEL);
    let count = |op| {
        // rspirv names the instructions inside functions, and numbers the others.
        let spellings = [(op as u32).to_string(), format!("{op:?}")];
        let extended = text.lines().filter(|line| line.contains("OpExtInst "));
        let opcodes = extended.filter_map(|line| line.split_whitespace().nth(5));
        opcodes
            .filter(|opcode| spellings.iter().any(|spelling| spelling == opcode))
            .count()
    };
    // The wrapper, `main` and `Twice`, of which the last two are inlined.
    assert_eq!((count(DebugFunction), count(DebugInlinedAt)), (3, 2));
    // `colour`, both members of `light`, `x` and `lit`. The value of `dead` is never computed.
    assert_eq!(count(DebugValue), 5, "{text}");

    for name in ["Twice", "x", "colour", "light", "lit"] {
        assert!(text.contains(&format!("OpString \"{name}\"")), "{name}");
    }
    assert!(!text.contains("UNREAD") && !text.contains("unused"));
    assert!(listing(&format!("{flags} -O0"), PIXEL).contains("OpString \"gain\""));
}

#[test]
fn every_test_shader_is_valid_with_debug_information_and_in_the_vulkan_memory_model() {
    modules::each_shader(|flags, source| {
        let rest = "-fspv-use-vulkan-memory-model -fspv-target-env=vulkan1.3";
        compile(
            &format!("{flags} -fspv-debug=vulkan-with-source {rest}"),
            source,
        );
    });
}

#[test]
fn in_the_vulkan_memory_model_accesses_and_barriers_say_what_they_order() {
    let source = "globallycoherent RWStructuredBuffer<int> coherent; RWTexture1D<int> image;
        groupshared int cell;
        [numthreads(2, 1, 1)] void main() {
            cell = coherent[0];
            AllMemoryBarrierWithGroupSync();
            coherent[1] = image[cell];
        }";
    let module = disassembly(
        "-T cs_6_0 -fspv-use-vulkan-memory-model -fspv-target-env=vulkan1.1",
        source,
    );
    for expected in [
        "Logical Vulkan",
        "MakePointerVisible",
        "MakePointerAvailable",
        "NonPrivateTexel",
    ] {
        assert!(module.contains(expected), "{expected}\n{module}");
    }
    // MakeAvailable and MakeVisible, with the barrier's usual 0x948.
    assert!(module.contains(&format!(" {}\n", 0x6948)) && !module.contains("Coherent"));
}

/// Each resource's name and binding, in the order of the bindings.
fn bindings(flags: &str, source: &str) -> String {
    let module = disassembly(flags, source);
    let mut found = Vec::new();
    for line in module.lines() {
        if let ["OpDecorate", id, "Binding", binding] =
            line.split_whitespace().collect::<Vec<_>>()[..]
        {
            let name = module.split_once(&format!("OpName {id} \"")).unwrap().1;
            found.push(format!("{binding}:{}", name.split_once('"').unwrap().0));
        }
    }
    found.sort();
    found.join(" ")
}

#[test]
fn heaps_take_the_first_free_bindings_or_those_that_flags_give() {
    let source = "RWStructuredBuffer<int> plain;
        float4 Get(Texture2D from, SamplerState by) { return from.Sample(by, 0); }
        float4 main(uint i : I) : SV_Target {
            globallycoherent RWStructuredBuffer<int> counted = ResourceDescriptorHeap[i];
            counted[counted.IncrementCounter()] = plain.IncrementCounter();
            return Get(ResourceDescriptorHeap[NonUniformResourceIndex(i)],
                       SamplerDescriptorHeap[2]);
        }";
    assert_eq!(
        bindings("-T ps_6_6", source),
        "1:counter.var.plain 2:ResourceDescriptorHeap 2:ResourceDescriptorHeap \
         3:SamplerDescriptorHeap 4:counter.var.ResourceDescriptorHeap"
    );
    assert_eq!(
        bindings(
            "-T ps_6_6 -O0 -fvk-bind-sampler-heap 0 0 -fvk-bind-resource-heap 7 1",
            source
        ),
        "0:SamplerDescriptorHeap 2:counter.var.plain 3:counter.var.ResourceDescriptorHeap \
         7:ResourceDescriptorHeap 7:ResourceDescriptorHeap"
    );
    let module = disassembly("-T ps_6_6", source);
    assert!(module.contains("Coherent") && module.contains("NonUniform"));
}

#[test]
fn a_library_exports_functions_for_a_linker() {
    let source = "static const int steps[2] = {3, 4};
        int Hidden(int x) { return steps[x]; }
        export int Step(int x, inout int count) { ++count; return Hidden(x); }
        export int Four(int x) { return Step(x, x); }";
    let flags = "-T lib_6_3 -fspv-target-env=universal1.5";
    let module = disassembly(flags, source);
    assert!(
        module.contains("LinkageAttributes \"Step\" Export") && module.contains("\"Four\" Export")
    );
    assert!(!module.contains("Hidden") && !module.contains("OpEntryPoint"));
    let ir = text(&format!("{flags} --emit ir"), source);
    assert_eq!(
        disassembly("--from-ir --passes= -fspv-target-env=universal1.5", &ir),
        module
    );
}

#[test]
fn packed_varyings_share_locations_alike_in_both_stages() {
    let fields =
        "float2 a : A; float3 b : B; float c : C; float d : D; float2x2 e : E; float f : F;";
    let places = |profile: &str, entry: &str| {
        let source = format!("struct V {{ {fields} }}; {entry}");
        let module = disassembly(
            &format!("-T {profile} -pack-optimized -fspv-preserve-interface"),
            &source,
        );
        let decorations = module.lines().filter(|line| line.starts_with("OpDecorate"));
        let places: Vec<_> = decorations
            .map(|line| line.splitn(3, ' ').last().unwrap())
            .collect();
        places
            .join(", ")
            .replace("Location ", "")
            .replace(", Component ", ".")
    };
    assert_eq!(
        places("vs_6_0", "V main() { return (V)0; }"),
        "0, 1, 0.2, 0.3, 2, 1.3"
    );
    assert_eq!(
        places("ps_6_0", "void main(V v) {}"),
        "0, 1, 0.2, 0.3, 2, 1.3"
    );
}

#[test]
fn a_pixel_shader_may_declare_point_size_if_it_does_not_read_it() {
    let source = |field| {
        format!(
            "struct V {{ float4 at : SV_Position;
                         [[vk::builtin(\"PointSize\")]] float size : PSIZE; }};
             float4 main(V v) : SV_Target {{ return v.{field}; }}"
        )
    };
    for flags in ["-T ps_6_0", "-T ps_6_0 -O0"] {
        assert!(!disassembly(flags, &source("at")).contains("PointSize"));
        assert!(errors(flags, &source("size")).contains("cannot read the builtin PointSize"));
    }
}

#[test]
fn the_wrapper_alone_has_the_entry_points_name() {
    let module = disassembly("-T ps_6_0 -O0", "void main() {}");
    let names: Vec<_> = module
        .lines()
        .filter(|line| line.starts_with("OpName"))
        .collect();
    assert!(
        names[0].ends_with("\"src.main\"") && names[1].ends_with("\"main\""),
        "{names:?}"
    );
}

#[test]
fn older_languages_and_dxcs_version_have_their_macros() {
    for year in ["2016", "2017"] {
        let macros = text(
            &format!("-P -HV {year}"),
            "__HLSL_VERSION __DXC_VERSION_MAJOR",
        );
        assert_eq!(macros.trim(), format!("{year} 1"));
    }
}

#[test]
fn the_last_of_two_contrary_flags_counts() {
    let source = "float2x3 m; float2 main(float4 v : V) : SV_Target { return max(v, m[1][2]); }";
    for [first, second] in [
        ["-O0", "-O3"],
        ["-Zpr", "-Zpc"],
        ["-ffinite-math-only", "-fno-finite-math-only"],
        ["-Werror", "-Wno-error"],
    ] {
        let output = |flags: &str| try_compile(&format!("-T ps_6_0 {flags}"), source, &[]).output;
        assert_ne!(output(first), output(second));
        assert_eq!(output(&format!("{first} {second}")), output(second));
        assert_eq!(output(&format!("{second} {first}")), output(first));
    }
}

#[test]
fn the_older_inline_types_are_defined_by_calls() {
    let source = "[[vk::ext_type_def(0, 21)]]
        void Integer([[vk::ext_literal]] int bits, [[vk::ext_literal]] int sign);
        [[vk::ext_type_def(1, 23)]]
        void Vector([[vk::ext_reference]] vk::ext_type<0> of, [[vk::ext_literal]] int count);
        [[vk::ext_instruction(124)]] vk::ext_type<1> Pack(float3 x);
        [[vk::ext_instruction(124)]] vk::ext_result_id<float3> Unpack(vk::ext_type<1> x);
        float3 main(float3 x : X) : SV_Target {
            vk::ext_type<0> component;
            Integer(32, 1);
            Vector(component, 3);
            return Unpack(Pack(x));
        }";
    let module = disassembly("-T ps_6_0", source);
    assert!(
        module.contains("OpTypeInt 32 1") && module.matches("OpBitcast").count() == 2,
        "{module}"
    );
}
