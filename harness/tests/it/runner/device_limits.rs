//! A legal case that a device cannot take is skipped, with the name of what the device lacks.

use super::*;

const FIXTURES: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/it/runner/fixtures/limits"
);

impl Project {
    fn run_fixture(&self, name: &str, more: &str) -> Finished {
        let path = format!("{FIXTURES}/{name}.yaml");
        finish(self.command(&format!("run {more}")).arg(path))
    }
}

#[test]
fn what_swiftshader_lacks_is_a_skip() {
    let project = Project::new();
    for (name, lack) in [
        ("deep-workgroup", "maxComputeWorkGroupSize[2]"),
        ("large-shared", "maxComputeSharedMemorySize"),
        ("large-payload", "mesh"),
    ] {
        let finished = project.run_fixture(name, &format!("--driver {SWIFTSHADER}"));
        finished.exits(3).says("1 Skip").says(lack);
    }
}

#[test]
fn a_format_that_cannot_be_filtered_is_a_skip() {
    let project = Project::new();
    let finished = project.run_fixture("linear-filter", &format!("--driver {}", older_lavapipe()));
    finished.exits(3).says("for SAMPLED_IMAGE_FILTER_LINEAR");
    project
        .run_fixture("linear-filter", "--device lavapipe")
        .exits(0);
}

/// That is VUID-vkCmdDraw-None-07469.
#[test]
fn an_input_attachment_has_the_same_kind_of_view_as_in_the_framebuffer() {
    let project = Project::new();
    let mut command = project.command_with_faults("run", "");
    finish(command.arg(format!("{FIXTURES}/input-attachment.yaml"))).exits(0);
    let views = fault_layer::image_views(project.0.path());
    // The target has one view, and the input attachment two that are alike.
    let distinct: std::collections::BTreeSet<_> = views.iter().collect();
    assert_eq!((views.len(), distinct.len()), (3, 2), "{views:?}");
}

#[test]
fn a_portability_driver_is_listed() {
    let project = Project::new();
    let manifest = serde_json::json!({
        "file_format_version": "1.0.1",
        "ICD": {
            "library_path": Path::new(SWIFTSHADER).with_file_name("libvk_swiftshader.so"),
            "api_version": "1.3.0",
            "is_portability_driver": true,
        },
    });
    project.write("subset.json", &manifest.to_string());
    project
        .run("devices --driver subset.json")
        .exits(0)
        .says("SwiftShader");
}

#[test]
fn devices_takes_a_driver() {
    let finished = Project::new().run(&format!("devices --driver {SWIFTSHADER}"));
    finished.exits(0).says("SwiftShader").never_says("llvmpipe");
}

#[test]
fn an_extension_that_only_the_module_asks_for_is_laid_at_its_door() {
    let project = Project::initialised();
    let assembly = "OpCapability Shader\nOpExtension \"SPV_KHR_ray_query\"\n\
        OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n\
        OpExecutionMode %main LocalSize 1 1 1\n%void = OpTypeVoid\n%f = OpTypeFunction %void\n\
        %main = OpFunction %void None %f\n%start = OpLabel\nOpReturn\nOpFunctionEnd\n";
    project.write(
        "idle.amber",
        &format!(
            "#!amber\nSHADER compute idle SPIRV-ASM TARGET_ENV spv1.4\n{assembly}END\n\
             PIPELINE compute p\nATTACH idle\nEND\nRUN p 1 1 1\n"
        ),
    );
    let finished = project.run(&format!("run idle.amber --driver {SWIFTSHADER}"));
    let finished = finished.exits(3).never_says("the device lacks");
    finished
        .says("the module of")
        .says("declares SPV_KHR_ray_query");
}
