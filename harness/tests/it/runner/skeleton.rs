//! `init --from` writes a case that runs.

use super::shader_forms::{ASSEMBLY, WRITES_SEVEN};
use super::*;

const MANY_RESOURCES: &str = "struct Row { float3 at; uint2 ids[2]; float2x2 turn; };
struct Push { uint scale; };
[[vk::push_constant]] Push push;
cbuffer Settings { float4 tint; }
float loose;
StructuredBuffer<Row> rows;
RWStructuredBuffer<Row> seen[2];
AppendStructuredBuffer<uint> list;
RWByteAddressBuffer bytes;
Buffer<int> texels;
Texture2DArray<float4> layers;
TextureCube<float4> sky;
Texture2DMS<uint> samples;
SamplerState nearest;
RWTexture3D<float2> volume;
[numthreads(32, 2, 1)] void main(uint i : SV_GroupIndex) {
  seen[1][i] = rows[i];
  bytes.Store(4 * i, texels[i] + push.scale + samples.Load(int2(0, 0), 1));
  float4 color = layers.SampleLevel(nearest, 0, 0) + sky.SampleLevel(nearest, 1, 0) + tint + loose;
  volume[uint3(0, 0, 0)] = color.xy;
  list.Append(1);
}";

const POINTERS: &str = "struct Entry { vk::BufferPointer<uint> target; uint add; };
struct Push { vk::BufferPointer<Entry> root; };
[[vk::push_constant]] Push push;
[numthreads(1, 1, 1)] void main() { Entry e = push.root.Get(); e.target.Get() = e.add + 5; }";

const PIXEL: &str = "#version 450
layout(location = 1) in vec2 uv;
layout(location = 2) flat in ivec3 id;
layout(location = 1, component = 3) in float bias;
layout(binding = 0) uniform sampler2D picture;
layout(location = 1) out vec3 color;
void main() { color = texture(picture, uv, bias).rgb + id + 0.5; gl_FragDepth = 0.25; }";

const VERTEX: &str =
    "float4 main(float3 at : AT, float2x2 turn : TURN, uint id : ID) : SV_Position {
  return float4(at + turn[1][1] + id, 1);
}";

#[test]
fn a_skeleton_runs_and_passes_once_its_readback_is_the_golden() {
    for (file, text, written, read_back) in [
        (
            "many.hlsl",
            MANY_RESOURCES,
            "fill: { at: [0, 0, 0], ids: { all: [0, 0] }",
            "list.counter: 64",
        ),
        (
            "pointers.hlsl",
            POINTERS,
            "{ root: \"$address(at_root)\" }",
            "at_target: [5, 0,",
        ),
        (
            "vertex.hlsl",
            VERTEX,
            "location: 3, format: r32_uint",
            "[1.0, 1.0, 1.0, 1.0]",
        ),
        (
            "pixel shader.txt",
            PIXEL,
            "targets: [null, target1]",
            "depth: [[0.25,",
        ),
        (
            "seven.comp",
            WRITES_SEVEN,
            "glsl: seven.comp",
            "seen: [7, 0,",
        ),
        (
            "bare.spvasm",
            ASSEMBLY,
            "\"1:2\": set1_binding2",
            "set1_binding2: [7, 0,",
        ),
    ] {
        let project = Project::new();
        project.write(file, text);
        project
            .run(&format!("init --from '{file}'"))
            .exits(0)
            .says("run it with");
        let case = format!("{}.yaml", file.split('.').next().unwrap());
        assert!(
            project.read(&case).contains(written),
            "{}",
            project.read(&case)
        );
        project
            .run(&format!("run '{case}' --out out"))
            .exits(1)
            .says("there is no golden");
        let golden = format!("golden/{case}");
        project.adopt_readback("out", &golden);
        assert!(
            project.read(&golden).contains(read_back),
            "{}",
            project.read(&golden)
        );
        project.all_pass(&format!("'{case}'"), 1);
    }
}

#[test]
fn a_module_gets_a_case_in_a_folder_and_nothing_is_overwritten() {
    let project = Project::new();
    project.write("in/a.comp", WRITES_SEVEN);
    let mut glslc = Command::new("glslc");
    finish(
        glslc
            .args(["-O", "a.comp", "-o", "a.spv"])
            .current_dir(project.path("in")),
    )
    .exits(0);
    project.run("init mine --from in/a.spv").exits(0);
    assert!(
        project
            .read("mine/suites/a.yaml")
            .contains("spirv: \"../../in/a.spv\"")
    );
    project
        .run("run mine")
        .exits(1)
        .says("there is no golden mine/golden/a.yaml");

    project.write("mine/suites/a.yaml", "mine");
    project
        .run("init mine --from in/a.spv")
        .exits(2)
        .says("exists already");
    assert_eq!(project.read("mine/suites/a.yaml"), "mine");
}

#[test]
fn a_file_that_gives_no_case_is_refused_with_the_reason() {
    let project = Project::new();
    project.write("a.hlsl", "[numthreads(1, 1, 1)]\nvoid go() {}");
    project.run("init --from a.hlsl").exits(2).says("`--entry`");
    project
        .run("init --from a.hlsl --entry go")
        .exits(2)
        .says("nothing to compare");
    project
        .run("init --from a.hlsl --stage hull")
        .exits(2)
        .says("only from a compute");
    project
        .run("init --from absent.hlsl")
        .exits(2)
        .says("absent.hlsl");
    assert!(!project.path("a.yaml").exists());
}

#[test]
fn two_kinds_of_resource_at_one_binding_are_named() {
    let project = Project::new();
    let shader = "Texture2D<float> source : register(t0); RWTexture2D<float> dest : register(u0);
                  [numthreads(1, 1, 1)] void main() { dest[uint2(0, 0)] = source[uint2(0, 0)]; }";
    project.write("copy.hlsl", shader);
    project
        .run("init --from copy.hlsl")
        .exits(2)
        .says("are both at set 0, binding 0");
}
