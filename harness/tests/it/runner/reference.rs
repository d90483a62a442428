//! The reference device finds each kind of undefined behaviour, and nothing in its sound twin.

use super::*;

/// A case that is undefined as it is written, and sound once `mend` is made to its source.
struct Undefined {
    name: &'static str,
    /// Keys beside those of [`COMPUTE`], or a whole case if it starts with `shaders`.
    case: &'static str,
    source: &'static str,
    mend: [&'static str; 2],
    golden: &'static str,
    says: &'static str,
}

const COMPUTE: &str = "shaders: { compute: { hlsl: NAME.hlsl } }
vulkan: '1.2'
buffers: { seen: { count: 4 }, given: { data: [0, 1, 2, 3] } }
dispatch: {}
expect: { seen: exact }
";

/// Around the body of a compute shader, in which `i` and `n` both count from 0 to 3.
const AROUND: [&str; 2] = [
    "RWStructuredBuffer<int> seen; StructuredBuffer<int> given; groupshared int s[4];
    [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { int n = given[i];\n",
    "\n}",
];

const fn compute(
    name: &'static str,
    source: &'static str,
    mend: [&'static str; 2],
    golden: &'static str,
    says: &'static str,
) -> Undefined {
    Undefined {
        name,
        case: "",
        source,
        mend,
        golden,
        says,
    }
}

const MESH: &str = "shaders: { mesh: { hlsl: NAME.hlsl } }\nvulkan: '1.2'\nshader_model: '6.5'
images: { color: { format: r32_uint, size: [1, 1] } }\ntargets: [color]\ndraw: { groups: [1, 1, 1] }
buffers: { seen: { count: 2 } }\nexpect: { seen: exact }";

const AROUND_MESH: [&str; 2] = [
    "RWStructuredBuffer<uint> seen; struct Corner { float4 place : SV_Position; };
    [outputtopology(\"line\")] [numthreads(2, 1, 1)]
    void main(uint i : SV_GroupIndex, out vertices Corner corners[2], out indices uint2 links[2]) {\n",
    "\ncorners[i].place = 1; seen[i] = i; }",
];

const fn mesh(
    name: &'static str,
    source: &'static str,
    mend: [&'static str; 2],
    says: &'static str,
) -> Undefined {
    Undefined {
        case: MESH,
        ..compute(name, source, mend, "[0, 1]", says)
    }
}

const KINDS: &[Undefined] = &[
    compute("shared-race", "s[i] = n; ; seen[i] = s[3 - i];", ["; ;", "; GroupMemoryBarrierWithGroupSync();"], "[3, 2, 1, 0]", "data race on s["),
    compute("buffer-race", "seen[i] = 0; DeviceMemoryBarrierWithGroupSync(); seen[0] += n;", ["seen[0] += n", "InterlockedAdd(seen[0], n)"], "[6, 0, 0, 0]", "data race on byte 0 of `seen`"),
    compute("barrier", "if (n < 2) GroupMemoryBarrierWithGroupSync(); seen[i] = n;", ["< 2", "< 4"], "[0, 1, 2, 3]", "a barrier in divergent control flow"),
    compute("array", "int a[3] = { 5, 6, 7 }; seen[i] = a[n];", ["[n]", "[n % 3]"], "[5, 6, 7, 5]", "the index 3 is outside an array of 3"),
    compute("buffer", "seen[i] = given[n + 1];", ["n + 1", "n ^ 1"], "[1, 0, 3, 2]", "byte 16 of `given`"),
    compute("division", "seen[i] = 6 / n;", ["/ n", "/ (n + 1)"], "[6, 3, 2, 1]", "division by zero"),
    compute("overflow", "seen[i] = (n << 31) / (n - 2 | 1) > 0;", ["<< 31", "<< 1"], "[0, 0, 1, 1]", "by -1 overflows"),
    compute("conversion", "seen[i] = (uint)(n - 1.5);", ["- 1.5", "+ 0.5"], "[0, 1, 2, 3]", "does not fit 32 unsigned bits"),
    compute("poison-branch", "; if (s[i] > 0) seen[i] = n;", ["; if", "s[i] = 1; if"], "[0, 1, 2, 3]", "since it was never written, at the variable `s`"),
    compute("poison-index", "; seen[i] = given[s[i]];", ["; seen", "s[i] = n; seen"], "[0, 1, 2, 3]", "poison decides an index"),
    compute("poison-compared", "; seen[i] = s[i] + n;", ["; seen", "s[i] = 0; seen"], "[0, 1, 2, 3]", "poison is compared in seen"),
    compute("poison-guarded", "if (n < 2) s[i] = 1; bool is_set = s[i] != 0; if (or(n > 2, is_set)) seen[i] = n;", ["> 2", "> 1"], "[0, 1, 2, 3]", "poison decides a branch"),
    compute("inactive-lane", "seen[i] = WaveReadLaneAt(given[1], WaveGetLaneIndex() + 128);", [" + 128", ""], "[1, 1, 1, 1]", "inactive or does not exist"),
    Undefined {
        name: "misaligned",
        case: "shaders: { compute: { hlsl: NAME.hlsl } }\nvulkan: '1.2'\ndispatch: {}
push_constants: { start: $address(given) }
buffers: { seen: { count: 1 }, given: { format: r32_uint, data: [5, 6] } }\nexpect: { seen: exact }",
        source: "struct Push { uint64_t start; }; [[vk::push_constant]] Push push;
            RWStructuredBuffer<uint> seen;
            [numthreads(1, 1, 1)] void main() { seen[0] = vk::RawBufferLoad<uint>(push.start + 2); }",
        mend: ["+ 2", "+ 4"],
        golden: "[6]",
        says: "byte 2 of `given` is not aligned to 4",
    },
    Undefined {
        name: "non-uniform",
        case: "shaders: { compute: { hlsl: NAME.hlsl } }\nvulkan: '1.2'\ndispatch: {}\nbind: { both: [a, b] }
buffers: { seen: { count: 2 }, a: { data: [5] }, b: { data: [6] } }\nexpect: { seen: exact }",
        source: "[[vk::binding(0)]] RWStructuredBuffer<uint> seen;
            [[vk::binding(1)]] StructuredBuffer<uint> both[2];
            [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { seen[i] = both[(i)][0]; }",
        mend: ["(i)]", "NonUniformResourceIndex(i)]"],
        golden: "[5, 6]",
        says: "needs the NonUniform decoration",
    },
    Undefined {
        name: "derivative",
        case: "shaders: { vertex: { hlsl: NAME.hlsl, entry: cover }, pixel: { hlsl: NAME.hlsl } }
images: { seen: { format: r32_float, size: [2, 1], clear: 0 } }\ntargets: [seen]
draw: { vertices: 3 }\nexpect: { seen: exact }",
        source: "float4 cover(uint i : SV_VertexID) : SV_Position {
                return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
            }
            float main(float4 at : SV_Position) : SV_Target {
                if (at.x < 1) return ddx_fine(at.x);
                return 1;
            }",
        mend: ["< 1", "< 9"],
        golden: "[[1, 1]]",
        says: "Derivative Operations",
    },
    Undefined {
        name: "unreachable",
        case: "shaders: { compute: { spirv: NAME.hlsl } }\ndispatch: {}\nbind: { '0:0': seen }
buffers: { seen: { count: 1 } }\nexpect: { seen: exact }",
        source: "OpCapability Shader\nOpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1
            OpDecorate %seen DescriptorSet 0\nOpDecorate %seen Binding 0\nOpDecorate %all ArrayStride 4
            OpDecorate %block BufferBlock\nOpMemberDecorate %block 0 Offset 0
            %void = OpTypeVoid\n%signature = OpTypeFunction %void\n%uint = OpTypeInt 32 0
            %zero = OpConstant %uint 0\n%all = OpTypeRuntimeArray %uint\n%block = OpTypeStruct %all
            %to_block = OpTypePointer Uniform %block\n%to_uint = OpTypePointer Uniform %uint
            %seen = OpVariable %to_block Uniform\n%main = OpFunction %void None %signature
            %start = OpLabel\n%first = OpAccessChain %to_uint %seen %zero %zero
            OpStore %first %zero\nOpUnreachable\nOpFunctionEnd",
        mend: ["OpUnreachable", "OpReturn"],
        golden: "[0]",
        says: "OpUnreachable is reached",
    },
    Undefined {
        name: "aliases",
        case: "shaders: { compute: { hlsl: NAME.hlsl } }\ndispatch: {}\nbind: { again: seen }
buffers: { seen: { data: [0, 5] } }\nexpect: { seen: exact }",
        source: "RWStructuredBuffer<uint> seen, again; [numthreads(1, 1, 1)] void main() { seen[0] = 5; seen[1] = again[0]; }",
        mend: ["again[0]", "again[1]"],
        golden: "[5, 5]",
        says: "is reached through two descriptors",
    },
    Undefined {
        name: "format",
        case: "shaders: { compute: { hlsl: NAME.hlsl } }\ndispatch: {}\nbuffers: { seen: { count: 1 } }
images: { picture: { format: rgba8_uint, size: [1, 1], clear: 3 } }\nexpect: { seen: exact }",
        source: "[[vk::image_format(\"rgba32ui\")]] RWTexture2D<uint4> picture; RWStructuredBuffer<uint> seen;
            [numthreads(1, 1, 1)] void main() { seen[0] = picture[uint2(0, 0)].x; }",
        mend: ["rgba32ui", "rgba8ui"],
        golden: "[3]",
        says: "another format than the shader declares",
    },
    Undefined {
        name: "sampler",
        case: "shaders: { compute: { hlsl: NAME.hlsl } }\ndispatch: {}\nbuffers: { seen: { count: 1 } }
images: { depths: { format: d32_float, size: [1, 1], clear: 1 } }
samplers: { plain: { compare: less }, shadow: { compare: less } }\nexpect: { seen: exact }",
        source: "Texture2D<float> depths; SamplerState plain; SamplerComparisonState shadow; RWStructuredBuffer<uint> seen;
            [numthreads(1, 1, 1)] void main() { seen[0] = depths.SampleLevel(plain, 0.5, 0) > 0.5; }",
        mend: ["SampleLevel(plain", "SampleCmpLevelZero(shadow"],
        golden: "[1]",
        says: "only one of the sampler and the instruction",
    },
    mesh("mesh-uncounted", "; links[i] = i;", ["; links", "SetMeshOutputCounts(2, 2); links"], "before the counts are set"),
    mesh("mesh-divergent", "if (i < 1) SetMeshOutputCounts(2, 2); links[i] = i;", ["< 1", "< 2"], "in divergent control flow"),
    mesh("mesh-beyond", "SetMeshOutputCounts(2, 1); links[i] = i;", ["2, 1", "2, 2"], "primitive 1 of 1"),
];

impl Project {
    /// Writes a compute case whose shader has this body.
    fn write_body(&self, name: &str, body: &str, golden: &str) {
        self.write(&format!("{name}.hlsl"), &AROUND.join(body));
        self.write_case(
            name,
            &COMPUTE.replace("NAME", name),
            &format!("{{ seen: {golden} }}"),
        );
    }

    /// Each case's verdict and cause.
    fn audited(&self) -> BTreeMap<String, (String, String)> {
        let rows = csv::Reader::from_path(self.path("out/audit.csv"))
            .unwrap()
            .into_deserialize();
        rows.map(Result::unwrap)
            .map(|(name, verdict, cause)| (name, (verdict, cause)))
            .collect()
    }
}

#[test]
fn each_kind_of_undefined_behaviour_is_found_and_its_twin_is_sound() {
    let project = Project::new();
    for kind in KINDS {
        let mended = kind.source.replacen(kind.mend[0], kind.mend[1], 1);
        for (name, source) in [
            (kind.name.to_owned(), kind.source),
            (format!("{}-mended", kind.name), &mended),
        ] {
            if kind.case.is_empty() {
                project.write_body(&name, source, kind.golden);
            } else {
                let [before, after] = if kind.case == MESH {
                    AROUND_MESH
                } else {
                    [""; 2]
                };
                project.write(&format!("{name}.hlsl"), &[before, source, after].concat());
                project.write_case(
                    &name,
                    &kind.case.replace("NAME", &name),
                    &format!("{{ seen: {} }}", kind.golden),
                );
            }
        }
    }
    let (finished, audited) = (project.run("audit . --out out").exits(1), project.audited());
    for kind in KINDS {
        let (verdict, cause) = &audited[kind.name];
        assert!(
            verdict == "undefined" && cause.contains(kind.says),
            "{}: {verdict}: {cause}",
            kind.name
        );
        assert_eq!(
            audited[&format!("{}-mended", kind.name)],
            ("sound".into(), String::new()),
            "{}",
            kind.name
        );
    }
    finished.says("by invocation (3,0,0) of workgroup (0,0,0), at array.hlsl:3    int a[3]");
}

#[test]
fn a_case_that_expects_too_much_is_told_what_would_do() {
    let project = Project::new();
    let table = [
        (
            "wrong",
            "seen[i] = n + 1;",
            "[1, 2, 3, 5]",
            "wrong",
            "expected 5",
        ),
        (
            "lanes",
            "seen[i] = WaveGetLaneCount() + n;",
            "[32, 33, 34, 35]",
            "overspecified",
            "With subgroups of",
        ),
        (
            "steady",
            "seen[i] = WaveGetLaneIndex() < WaveGetLaneCount() ? n : 9;",
            "[0, 1, 2, 3]",
            "sound",
            "",
        ),
        (
            "order",
            "seen[i] = n; DeviceMemoryBarrierWithGroupSync(); int old; InterlockedExchange(seen[0], n, old);",
            "[3, 1, 2, 3]",
            "overspecified",
            "atomics may run in any order",
        ),
        (
            "sine",
            "seen[i] = sin(n) * 100000;",
            "[0, 84147, 90929, 14112]",
            "overspecified",
            "No tolerance would do",
        ),
        (
            "equal-values",
            "seen[i / 2] = given[1];",
            "[1, 1, poison, poison]",
            "sound",
            "data race with equal values",
        ),
    ];
    for (name, body, golden, ..) in table {
        project.write_body(name, body, golden);
    }
    project.run("audit . --out out").exits(1);
    for (name, _, _, verdict, says) in table {
        let (own, cause) = &project.audited()[name];
        assert!(
            own == verdict && cause.contains(says),
            "{name}: {own}: {cause}"
        );
    }
    let run = finish(
        project
            .command("run equal-values.yaml --device reference --out run")
            .env("VK_DRIVER_FILES", "none.json"),
    );
    run.exits(0).says("1 Warn");
}

#[test]
fn compare_sees_a_wrong_value_that_no_case_checks() {
    let project = Project::new();
    project.write_body("a", "seen[i] = n + 70000;", "[70000, 70001, 70002, 70003]");
    project.edit("a.yaml", "seen: exact", "seen: { absolute: 4000000000 }");
    project.run("compare a.yaml").exits(0).says("1 same");
    project
        .run_with_faults("compare a.yaml", "70000=corrupt")
        .exits(1)
        .says("seen[0]: expected 70000");
}

/// SwiftShader snaps the edge at 0.52 pixels to the pixel's centre.
#[test]
fn an_edge_is_open_as_far_as_the_device_may_snap_it() {
    let project = Project::new();
    project.write(
        "edge.amber",
        "#!amber
        SHADER vertex corners PASSTHROUGH
        SHADER fragment white GLSL\n#version 450
        layout(location = 0) out vec4 color; void main() { color = vec4(1); }\nEND
        BUFFER places DATA_TYPE vec2<float> DATA 0.04 -1 1 -1 0.04 1 END
        BUFFER frame FORMAT R32G32B32A32_SFLOAT
        PIPELINE graphics edge\nATTACH corners\nATTACH white\nFRAMEBUFFER_SIZE 1 2
        VERTEX_DATA places LOCATION 0\nBIND BUFFER frame AS color LOCATION 0\nEND
        CLEAR edge\nRUN edge DRAW_ARRAY AS TRIANGLE_LIST START_IDX 0 COUNT 3
        EXPECT frame IDX 0 EQ 0",
    );
    let mut command = project.command("compare edge.amber");
    finish(command.env("VK_DRIVER_FILES", SWIFTSHADER))
        .exits(0)
        .says("1 same");
}

#[test]
fn what_a_device_may_choose_is_not_promised() {
    let project = Project::new();
    let vertex = "RWStructuredBuffer<uint> seen;
        float4 main(uint i : SV_VertexID) : SV_Position { InterlockedAdd(seen[0], 1 << i); return 1; }";
    let draw = "shaders: { vertex: { hlsl: NAME.hlsl } }\ndraw: { vertices: 3 }
images: { color: { format: r32_uint, size: [1, 1] } }\ntargets: [color]";
    let query = "RWStructuredBuffer<uint> seen; RaytracingAccelerationStructure scene;
        [numthreads(1, 1, 1)] void main() { RayQuery<0> query; RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 1 };
            query.TraceRayInline(scene, seen[0] + 3, 255, ray); seen[0] = 7; }";
    let trace = "shaders: { compute: { hlsl: NAME.hlsl } }\ndispatch: {}\nvulkan: '1.2'\nshader_model: '6.5'
scenes: { scene: { models: { box: [{ boxes: [[5, 5, 5, 6, 6, 6]] }] }, instances: [{ model: box }] } }";
    let compute = "shaders: { compute: { hlsl: NAME.hlsl } }\ndispatch: {}\nvulkan: '1.1'";
    let of_zero = |value: &str| {
        format!(
            "RWStructuredBuffer<uint> seen; [numthreads(1, 1, 1)] void main() {{ float x = seen[0]; seen[0] = {value}; }}"
        )
    };
    let points = "shaders: { vertex: { hlsl: NAME.hlsl }, pixel: { hlsl: NAME.hlsl, entry: shade } }
topology: points\ndraw: { vertices: 1 }\nimages: { color: { format: r32_uint, size: [1, 1] } }\ntargets: [color]";
    let wide_point = "RWStructuredBuffer<uint> seen; void shade() { InterlockedOr(seen[0], 8); }
        float4 main([[vk::builtin(\"PointSize\")]] out float size : PSIZE) : SV_Position {
            InterlockedOr(seen[0], 7); size = 8; return float4(-1.5, 0, 0, 1); }";
    let all = [
        (
            "zero",
            compute,
            of_zero("7 + (asuint(x * x) >> 31)"),
            "overspecified",
        ),
        (
            "mix",
            compute,
            of_zero("lerp(x + 1e9, 7, x + 1)"),
            "overspecified",
        ),
        (
            "angle",
            compute,
            of_zero("7 * (atan2(x, -1) > 0)"),
            "overspecified",
        ),
        (
            "guard",
            compute,
            of_zero("7 * or(WaveIsFirstLane(), WaveReadLaneAt(x, 200) > 0)"),
            "sound",
        ),
        (
            "even-mix",
            compute,
            of_zero("lerp(x + 6, 8, x + 0.5)"),
            "sound",
        ),
        ("point", points, wide_point.to_owned(), "overspecified"),
        (
            "far-point",
            points,
            wide_point.replace("-1.5", "-15"),
            "sound",
        ),
        ("count", draw, vertex.to_owned(), "overspecified"),
        ("marks", draw, vertex.replace("Add", "Or"), "sound"),
        ("rivals", trace, query.to_owned(), "undefined"),
        ("friends", trace, query.replace("+ 3", "+ 5"), "sound"),
    ];
    for (name, case, source, _) in &all {
        project.write(&format!("{name}.hlsl"), source);
        let rest = "\nbuffers: { seen: { data: [0] } }\nexpect: { seen: exact }";
        project.write_case(name, &(case.replace("NAME", name) + rest), "{ seen: [7] }");
    }
    project.run("audit . --out out").exits(1);
    for (name, _, _, verdict) in all {
        let (own, cause) = &project.audited()[name];
        assert_eq!(own, verdict, "{name}: {cause}");
    }
}
