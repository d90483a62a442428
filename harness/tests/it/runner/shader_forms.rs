//! A reproducer runs in the form in which it arrives: GLSL, assembly, or a module without names.

use super::check::stencil_shader;
use super::*;

pub(super) const WRITES_SEVEN: &str = "#version 450
layout(set = 1, binding = 2) buffer Seen { uint seen[]; };
void main() { seen[0] = 7; }
";

/// The same, without names. It is valid up to SPIR-V 1.3.
pub(super) const ASSEMBLY: &str = "OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\"
OpExecutionMode %main LocalSize 1 1 1
OpDecorate %array ArrayStride 4
OpDecorate %block BufferBlock
OpMemberDecorate %block 0 Offset 0
OpDecorate %seen DescriptorSet 1
OpDecorate %seen Binding 2
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%array = OpTypeRuntimeArray %uint
%block = OpTypeStruct %array
%to_block = OpTypePointer Uniform %block
%to_uint = OpTypePointer Uniform %uint
%seen = OpVariable %to_block Uniform
%zero = OpConstant %uint 0
%seven = OpConstant %uint 7
%main = OpFunction %void None %signature
%start = OpLabel
%first = OpAccessChain %to_uint %seen %zero %zero
OpStore %first %seven
OpReturn
OpFunctionEnd
";

impl Project {
    /// Writes the case `NAME.yaml`, and a golden with these results.
    pub(super) fn write_case(&self, name: &str, case: &str, results: &str) {
        self.write(&format!("{name}.yaml"), case);
        let golden = format!("golden_version: 1\nderivation: See the test.\nresults: {results}\n");
        self.write(&format!("golden/{name}.yaml"), &golden);
    }

    /// Writes `a.yaml`, whose one compute shader must write 7 to `seen`.
    pub(super) fn write_seven_case(&self, shader: &str, more_keys: &str) {
        let case = format!(
            "shaders: {{ compute: {{ {shader} }} }}\nbuffers: {{ seen: {{ count: 1 }} }}\n\
             dispatch: {{}}\nexpect: {{ seen: exact }}\n{more_keys}\n"
        );
        self.write_case("a", &case, "{ seen: [7] }");
    }

    /// Runs these cases, none of which may skip.
    #[track_caller]
    pub(super) fn all_pass(&self, arguments: &str, count: usize) {
        let finished = self.run(&format!("run {arguments} --out out")).exits(0);
        assert_eq!(
            self.status_list("out"),
            vec!["Pass"; count],
            "{}",
            finished.text
        );
    }

    /// The artefacts of the one case that failed in the run `out`.
    pub(super) fn artefacts(&self, out: &str) -> PathBuf {
        let mut folders = self.path(out).join("failures").read_dir().unwrap();
        folders.next().unwrap().unwrap().path()
    }

    /// The minor version of SPIR-V that `a.yaml` runs with. Its golden is made wrong, so that the
    /// module is kept.
    fn minor_version(&self) -> u8 {
        self.write(
            "golden/a.yaml",
            &self.read("golden/a.yaml").replace("[7]", "[8]"),
        );
        self.run("run a.yaml --out out")
            .exits(1)
            .says("expected 8 (0x00000008), actual 7");
        let files = self
            .artefacts("out")
            .read_dir()
            .unwrap()
            .map(|it| it.unwrap().path());
        let mut modules = files.filter(|path| path.extension().unwrap() == "spv");
        std::fs::read(modules.next().unwrap()).unwrap()[5]
    }
}

#[test]
fn reproducers_of_reported_bugs_pass() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/it/runner/fixtures/reproducers");
    Project::new().all_pass(&shlex::try_quote(folder.to_str().unwrap()).unwrap(), 4);
}

#[test]
fn glsl_alone_runs_under_any_compiler_at_the_lowest_target() {
    let project = Project::new();
    project.write("a.glsl", WRITES_SEVEN);
    project.write_seven_case("glsl: a.glsl", "");
    project.compiler("cc", "exit 1");
    for compiler in ["./cc", "shaderc", "glslc"] {
        project.all_pass(&format!("a.yaml --compiler {compiler}"), 1);
    }
    assert_eq!(project.minor_version(), 0);

    let with_subgroups = WRITES_SEVEN
        .replace(
            "450",
            "450\n#extension GL_KHR_shader_subgroup_basic : require",
        )
        .replace("= 7", "= 7 + gl_SubgroupID");
    project.write("a.glsl", &with_subgroups);
    assert_eq!(project.minor_version(), 3);
    project.write_seven_case("glsl: a.glsl", "vulkan: 1.2");
    assert_eq!(project.minor_version(), 5);
}

#[test]
fn one_pipeline_may_mix_languages() {
    let project = Project::new();
    project.write(
        "a.hlsl",
        "void main(uint i : SV_VertexID, out float4 at : SV_Position, out uint label : LABEL) {
            at = float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); label = 5; }",
    );
    project.write(
        "a.glsl",
        "#version 450
        layout(location = 0) flat in uint label; layout(location = 0) out uint color;
        void main() { color = label + 1; }",
    );
    let case = "shaders: { vertex: { hlsl: a.hlsl }, pixel: { glsl: a.glsl } }
images: { color: { format: r32_uint, size: [1, 1] } }
targets: [color]
draw: { vertices: 3 }
expect: { color: exact }";
    project.write_case("a", case, "{ color: [[6]] }");
    project.all_pass("a.yaml", 1);
}

#[test]
fn assembly_gets_the_version_of_its_case_or_of_its_header_or_the_lowest() {
    let project = Project::new();
    let header = "; SPIR-V\n; Version: 1.2\n; Generator: café\n";
    let from_windows = format!("\u{feff}{header}{ASSEMBLY}").replace('\n', "\r\n");
    for (text, keys, minor) in [
        (ASSEMBLY, "", 0),
        (&from_windows, "", 2),
        (&from_windows, "vulkan: 1.1", 3),
    ] {
        // The contents decide between text and binary, and not the name.
        project.write("text.spv", text);
        project.write_seven_case(
            "spirv: text.spv",
            &format!("bind: {{ '1:2': seen }}\n{keys}"),
        );
        assert_eq!(project.minor_version(), minor);
    }
    project.write("text.spv", "\0\0\0\0");
    project
        .run("run a.yaml")
        .exits(1)
        .says("text.spv is neither a SPIR-V module nor text");
}

#[test]
fn a_ready_made_module_is_validated_and_checked() {
    let project = Project::new();
    project.write(
        "a.spvasm",
        &ASSEMBLY.replace("OpStore %first %seven", "OpStore %seen %seven"),
    );
    project.write_seven_case("spirv: a.spvasm", "bind: { '1:2': seen }");
    project
        .run("run a.yaml")
        .exits(1)
        .says("invalid-module")
        .says("spirv-val");

    std::fs::write(project.path("a.spv"), stencil_shader("")).unwrap();
    project.write_seven_case("spirv: a.spv", "");
    project
        .run("run a.yaml")
        .exits(1)
        .says("broken-rule")
        .says("StencilRefReplacingEXT");
}

#[test]
fn a_shader_too_new_for_the_linked_shaderc_skips_and_a_mistake_fails() {
    let project = Project::new();
    let glsl = WRITES_SEVEN
        .replace(
            "450",
            "450\n#extension GL_EXT_shader_quad_control : require",
        )
        .replace("main()", "main() [[maximally_reconverges]]");
    let assembly = ASSEMBLY
        .replace(
            "OpMemoryModel",
            "OpExtension \"SPV_KHR_maximal_reconvergence\"\nOpMemoryModel",
        )
        .replace(
            "1 1 1",
            "1 1 1\nOpExecutionMode %main MaximallyReconvergesKHR",
        );
    project.write_seven_case("glsl: shader", "");
    project.write("shader", &glsl);
    project
        .run("run a.yaml")
        .exits(3)
        .says("GL_EXT_shader_quad_control: `--compiler PATH/glslc`");
    let mistaken = WRITES_SEVEN.replace("= 7", "= eight");
    project.write("shader", &mistaken);
    project.run("run a.yaml").exits(1).says("compile-error");
    let enabling = "450\n#extension GL_EXT_expect_assume : enable";
    project.write("shader", &mistaken.replace("450", enabling));
    project
        .run("run a.yaml")
        .exits(3)
        .says("may run")
        .says("'eight' : undeclared");
    project.write("shader", &glsl.replace("quad_control", "quad_controls"));
    project.run("run a.yaml").exits(1).says("compile-error");

    project.write_seven_case("spirv: shader", "bind: { '1:2': seen }");
    project.write("shader", &assembly);
    finish(
        project
            .command("run a.yaml")
            .env("PATH", project.path("empty")),
    )
    .exits(3)
    .says("MaximallyReconvergesKHR: a newer spirv-as on PATH");
    project.all_pass("a.yaml", 1);
    let untagged = "OpCapability FloatControls2\nOpExtension \"SPV_KHR_float_controls2\"\n";
    let untagged = ASSEMBLY.replace("OpMemoryModel", &format!("{untagged}OpMemoryModel"));
    project.write("shader", &untagged);
    project.all_pass("a.yaml", 1);
    finish(
        project
            .command("run a.yaml")
            .env("PATH", project.path("empty")),
    )
    .exits(3)
    .says("FloatControls2: a newer spirv-as");
    // Each wrong word but the first is in the grammar, for another place.
    for (right, wrong) in [
        ("LocalSize", "LocalSise"),
        ("LocalSize", "Shader"),
        ("%void = ", ""),
    ] {
        project.write("shader", &ASSEMBLY.replace(right, wrong));
        project.run("run a.yaml").exits(1).says("compile-error");
    }
}

#[test]
fn glslangs_crash_costs_one_case_and_its_dump_is_not_shown() {
    let project = Project::new();
    let crashes = "#version 460
        #extension GL_EXT_buffer_reference2 : require
        layout(buffer_reference) buffer Incomplete;
        layout(push_constant) uniform Push { Incomplete first; };
        void main() { Incomplete next = first; next += 1; }";
    project.write_seven_case("glsl: a.glsl", "");
    let case = project.read("a.yaml");
    for (name, text) in [("a", crashes), ("b", "void main() {}"), ("c", WRITES_SEVEN)] {
        project.write(&format!("{name}.glsl"), text);
        let case = case.replace("a.glsl", &format!("{name}.glsl"));
        project.write_case(name, &case, "{ seen: [7] }");
    }
    let finished = project.run("run . --out out").exits(1);
    assert!(!finished.text.contains("radians"), "{}", finished.text);
    finished
        .says("compiler-crash")
        .says("GLSL front end crashed")
        .says("compile-error");
    let statuses = project.status_list("out");
    assert_eq!(statuses.iter().filter(|it| *it == "Pass").count(), 1);
}

#[test]
fn glslc_takes_the_twin_and_leaves_assembly_as_it_is() {
    let project = Project::new();
    project.write("a.hlsl", "not HLSL");
    project.write("a.glsl", &WRITES_SEVEN.replace("= 7", "= VALUE"));
    project.write_seven_case("hlsl: a.hlsl, glsl: a.glsl", "defines: { VALUE: 7 }");
    project.all_pass("a.yaml --compiler glslc", 1);
    project.write("a.txt", ASSEMBLY);
    project.write_seven_case("spirv: a.txt", "bind: { '1:2': seen }");
    project.all_pass("a.yaml --compiler glslc", 1);
}

#[test]
fn slangc_gets_its_own_spelling_of_the_flags() {
    let project = Project::new();
    project.script(
        "slangc",
        "[[ $1 == -version ]] && exit\necho \"$*\" >arguments\nexit 1",
    );
    project.write("a.hlsl", "");
    let keys = "vulkan: 1.2\ndefines: { N: 3 }\nflags: [-Zpr, -HV, '2021', -fvk-u-shift, '4', '0']";
    project.write_seven_case("hlsl: a.hlsl, entry: go", keys);
    project
        .run("run a.yaml --compiler ./slangc --compiler-flag -O2")
        .exits(1);
    let arguments = project.read("arguments");
    let flags = "-target spirv -fvk-use-entrypoint-name -Wno-15205 -lang hlsl \
                 -DSHADER_COMPUTE=1 -DN=3 -fvk-u-shift 4 0 \
                 -matrix-layout-row-major -profile spirv_1_5 -O2 -o ";
    assert!(arguments.starts_with(flags), "{arguments}");
    assert!(
        arguments.ends_with("/a.hlsl -entry go -stage compute\n"),
        "{arguments}"
    );

    project.write_seven_case("hlsl: a.hlsl", "flags: [-fspv-preserve-interface]");
    project
        .run("run a.yaml --compiler ./slangc")
        .exits(3)
        .says("slangc has no equivalent of -fspv-preserve-interface");
}
