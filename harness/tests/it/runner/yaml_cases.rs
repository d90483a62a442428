//! A user's own suite of YAML cases, and the ways in which it must fail.

use super::compilers::COMPILE;
use super::*;

pub(super) const CASE: &str = "proves: [WorkgroupId/compute/in]
shaders:
  compute: { hlsl: ids.hlsl, glsl: ids.glsl }
buffers:
  seen: { count: 3 }
dispatch: { groups: [2, 1, 1] }
expect:
  seen: exact
";

pub(super) const HLSL: &str = "RWStructuredBuffer<uint> seen : register(u0);
[numthreads(1, 1, 1)]
void main(uint3 group : SV_GroupID, uint3 global : SV_DispatchThreadID) { seen[global.x] = 10 + group.x; }
";

pub(super) const GLSL: &str = "#version 450
layout(binding = 0) buffer Records { uint seen[]; };
void main() { seen[gl_GlobalInvocationID.x] = 10 + gl_WorkGroupID.x; }
";

pub(super) const GOLDEN: &str = "golden_version: 1
derivation: Workgroup g writes 10 + g. # a comment
results:
  seen: [10, 11, poison]
";

impl Project {
    /// A project with the case `compute/ids`, and no golden.
    pub(super) fn with_yaml_case() -> Project {
        let project = Project::new();
        for (extension, text) in [("yaml", CASE), ("hlsl", HLSL), ("glsl", GLSL)] {
            project.write(&format!("suites/compute/ids.{extension}"), text);
        }
        project
    }

    pub(super) fn with_golden(self, text: &str) -> Project {
        self.write("golden/compute/ids.yaml", text);
        self
    }

    /// A 16x16 picture, whose pixel (x, y) has the red x + `red` and the green y.
    pub(super) fn write_picture_case(&self, red: u32) {
        let case = "shaders: { compute: { hlsl: ramp.hlsl, glsl: ramp.glsl } }
defines: { RED: NUMBER }
images: { ramp: { format: rgba8_uint, size: [16, 16] } }
dispatch: { groups: [16, 16, 1] }
expect: { ramp: exact }";
        self.write(
            "suites/ramp.yaml",
            &case.replace("NUMBER", &red.to_string()),
        );
        let hlsl = "[[vk::image_format(\"rgba8ui\")]] RWTexture2D<uint4> ramp : register(u0);
[numthreads(1, 1, 1)] void main(uint3 at : SV_GroupID) { ramp[at.xy] = uint4(at.x + RED, at.y, 0, 255); }";
        self.write("suites/ramp.hlsl", hlsl);
        let glsl = "#version 450\nlayout(binding = 0, rgba8ui) uniform uimage2D ramp;
void main() { imageStore(ramp, ivec2(gl_WorkGroupID), uvec4(gl_WorkGroupID.x + RED, gl_WorkGroupID.y, 0, 255)); }";
        self.write("suites/ramp.glsl", glsl);
    }
}

#[test]
fn a_suite_outside_the_checkout_passes_by_both_routes() {
    let project = Project::with_yaml_case().with_golden(GOLDEN);
    for compiler in ["hlslc", "shaderc"] {
        project
            .run(&format!("run . --compiler {compiler} --out out"))
            .exits(0);
        assert_eq!(
            project.statuses("out"),
            [("compute/ids".into(), "Pass".into())].into()
        );
    }
    finish(
        project
            .command("run ids.yaml")
            .current_dir(project.path("suites/compute")),
    )
    .exits(0);
}

#[test]
fn files_as_windows_saves_them_pass() {
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let project =
        Project::with_yaml_case().with_golden(&saved(&GOLDEN.replace("10, 11", "0xA, 1.1e1")));
    project.write(
        "suites/compute/ids.yaml",
        &saved(&format!("# café\n\n{CASE}")),
    );
    project.write("suites/compute/ids.hlsl", &saved(HLSL));
    project.run("run").exits(0);
}

#[test]
fn a_wrong_golden_fails() {
    let project = Project::with_yaml_case().with_golden(&GOLDEN.replace("11", "12"));
    let finished = project
        .run("run")
        .exits(1)
        .says("1 of 3 elements differ (rule: exact)");
    finished
        .says("seen[1]: expected 12 (0x0000000c), actual 11 (0x0000000b)")
        .says("run suites/compute/ids.yaml");
}

#[test]
fn a_golden_of_another_shape_fails() {
    let project = Project::with_yaml_case().with_golden(&GOLDEN.replace(", poison", ""));
    project
        .run("run")
        .exits(1)
        .says("does not fit the case: seen: has 2 items where 3 belong");
}

#[test]
fn a_compiler_that_swaps_two_builtins_fails() {
    let project = Project::with_yaml_case().with_golden(GOLDEN);
    project.compiler(
        "cc",
        &format!(
            "sed s/SV_GroupID/SV_GroupThreadID/ \"$input\" >swapped\ninput=swapped\n{COMPILE}"
        ),
    );
    let finished = project
        .run("run --compiler ./cc")
        .exits(1)
        .says("seen[1]: expected 11 (0x0000000b), actual 10");
    finished.says("the case is about WorkgroupId/compute/in, which the module does not use");
}

#[test]
fn a_shader_that_writes_nothing_fails() {
    let project = Project::with_yaml_case().with_golden(GOLDEN);
    project.write(
        "suites/compute/ids.hlsl",
        &HLSL.replace("{ seen", "{ if (group.x > 5) seen"),
    );
    project
        .run("run")
        .exits(1)
        .says("seen[0]: expected 10 (0x0000000a), actual poison (0xcdcdcdcd: never written)");
    project.write(
        "suites/compute/ids.hlsl",
        "[numthreads(1, 1, 1)] void main() {}",
    );
    project
        .run("run")
        .exits(1)
        .says("no module declares the buffer `seen`, so it is never written");
}

#[test]
fn a_missing_golden_fails_and_a_golden_without_a_case_is_reported() {
    let project = Project::with_yaml_case();
    project.write("golden/compute/gone.yaml", GOLDEN);
    project
        .run("run")
        .exits(1)
        .says("there is no golden golden/compute/ids.yaml")
        .says("golden/compute/gone.yaml");
}

#[test]
fn an_unknown_key_is_an_error_and_the_other_cases_still_run() {
    let project = Project::with_yaml_case().with_golden(GOLDEN);
    project.write("suites/compute/typo.yaml", &CASE.replace("count", "cuont"));
    project
        .run("run --out out")
        .exits(2)
        .says("suites/compute/typo.yaml:5:")
        .says("unknown field `cuont`");
    assert_eq!(project.statuses("out")["compute/ids"], "Pass");
}

#[test]
fn a_pinned_module_runs_without_a_compiler() {
    let project = Project::with_yaml_case().with_golden(GOLDEN);
    let mut glslc = Command::new("glslc");
    finish(
        glslc
            .args(["-fshader-stage=compute", "ids.glsl", "-o", "ids.spv"])
            .current_dir(project.path("suites/compute")),
    )
    .exits(0);
    project.write(
        "suites/compute/ids.yaml",
        &CASE.replace("hlsl: ids.hlsl, glsl: ids.glsl", "spirv: ids.spv"),
    );
    project.compiler("cc", "exit 1");
    project.run("run --compiler ./cc").exits(0);
}

#[test]
fn an_image_mismatch_names_the_pixel_and_writes_three_pictures() {
    let project = Project::new();
    project.write_picture_case(0);
    project.run("bless").exits(0);
    project.write_picture_case(1);
    let finished = project
        .run("run --compiler hlslc --out out")
        .exits(1)
        .says("256 of 256 pixels differ");
    finished.says("ramp pixel (1, 0) channel r: expected 1 (0x01), actual 2 (0x02)");
    let files = walkdir::WalkDir::new(project.path("out"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let pictures: Vec<_> = files
        .filter(|path| path.extension().is_some_and(|extension| extension == "png"))
        .collect();
    for (kind, color) in [
        ("expected", [3, 2, 0, 255]),
        ("actual", [4, 2, 0, 255]),
        ("difference", [255, 0, 0, 255]),
    ] {
        let path = pictures
            .iter()
            .find(|path| path.file_name().unwrap().to_string_lossy().contains(kind))
            .unwrap();
        assert_eq!(
            image::open(path).unwrap().into_rgba8()[(3, 2)].0,
            color,
            "{kind}"
        );
    }
}

/// The sum overflows glslang on the 2 MiB that a new thread has by default. The passes nest as deep
/// as YAML may.
#[test]
fn deep_input_does_not_overflow_a_stack() {
    let project = Project::with_yaml_case().with_golden(GOLDEN);
    let long_sum = format!("uint sum = {}0;", "seen[2] + ".repeat(10_000));
    let unused = format!("void unused() {{ {long_sum} }}\nvoid main()");
    project.write(
        "suites/compute/ids.glsl",
        &GLSL.replace("void main()", &unused),
    );
    project.run("run suites --compiler shaderc").exits(0);

    let nested = format!("{}{{}}{}", "{ passes: [".repeat(63), "] }".repeat(63));
    project.write("nested.yaml", &nested);
    project.run("list nested.yaml").exits(2).says("nested.yaml");
}
