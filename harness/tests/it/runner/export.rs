//! An exported folder replays by itself.

use super::*;

#[test]
fn an_exported_folder_replays_its_modules_with_nothing_else_at_hand() {
    let project = Project::with_cases(1, |_| true);
    project.miscompiler("cc", r"s/\+ 70000/- 70000/");
    project
        .run("export cases/0000.test --compiler ./cc --repeats 2 --out vendor")
        .exits(0);
    let report = project.read("vendor/report.md");
    for text in [
        "OS:  ",
        "failed in 2 of 2 runs",
        "expected 70001",
        "# cc miscompiles a compute shader",
        "Verdict: compiler",
        "In[0] + 70000",
        "amber -d -v 1.1 -t spv1.0 case.amber",
        "shaderproof check: no error",
    ] {
        assert!(report.contains(text), "no `{text}` in:\n{report}");
    }
    let amber = project.read("vendor/case.amber");
    assert!(
        amber.contains("OpISub") && amber.contains("EXPECT Out_1 IDX 0 EQ 70001 "),
        "{amber}"
    );

    // Amber assembles this text, and must arrive at the same instructions.
    project.write(
        "amber.spvasm",
        amber
            .split_once("TARGET_ENV spv1.0\n")
            .unwrap()
            .1
            .split_once("END")
            .unwrap()
            .0,
    );
    let assemble = "spirv-as --target-env spv1.0 --preserve-numeric-ids amber.spvasm -o amber.spv";
    finish(
        Command::new("sh")
            .args(["-c", assemble])
            .current_dir(project.path("")),
    )
    .exits(0);
    let instructions = |name| std::fs::read(project.path(name)).unwrap().split_off(20);
    assert_eq!(
        instructions("amber.spv"),
        instructions("vendor/shaders/0-source.hlsl.spv")
    );

    let elsewhere = Project::new();
    std::fs::rename(project.path("vendor"), elsewhere.path("moved")).unwrap();
    drop(project);
    let replay = finish(elsewhere.command("run moved --out out").env("PATH", ""));
    replay.exits(1).says("expected 70001").says("1 case in");
}

#[test]
fn a_case_of_the_suite_is_exported_by_name_and_what_amber_lacks_is_said() {
    let project = Project::new();
    let export = |name: &str| {
        project
            .run(&format!("export {name} --repeats 1 --out vendor"))
            .exits(0)
    };
    export("vertex/instance-index");
    assert!(project.read("vendor/case.amber").contains("START_INSTANCE"));
    project.run("run vendor").exits(0).says("1 Pass");
    export("reports/draw-index-indirect").says("Amber lacks a way to express an indirect draw");
    assert!(!project.path("vendor/case.amber").exists());
    project.run("run vendor").exits(0).says("1 Pass");
    // Another case of its file has sources of its own.
    export("pixel/sample-position");
    project.run("run vendor").exits(0).says("1 Pass");

    project.write("mine/report.md", "mine");
    project
        .run("export reports/draw-index-indirect --out mine")
        .exits(2)
        .says("would replace");
}

#[test]
fn a_script_fails_on_the_wrong_driver_and_passes_on_a_right_one() {
    let project = Project::new();
    let on_swiftshader = |arguments: &str| {
        finish(
            project
                .command(arguments)
                .env("VK_DRIVER_FILES", SWIFTSHADER),
        )
    };
    on_swiftshader("export hazards/helper-around-discard --repeats 1 --env A=b --out vendor")
        .exits(0)
        .says("it fails on this device too");
    let report = project.read("vendor/report.md");
    for text in [
        "reads HelperInvocation",
        "The rule that is broken",
        "env 'A=b' amber -d -v 1.3",
    ] {
        assert!(report.contains(text), "no `{text}` in:\n{report}");
    }
    assert!(!report.contains("VK_KHR_") && project.read("vendor/device.txt").contains("VK_KHR_"));
    project.write("alone.amber", &project.read("vendor/case.amber"));
    on_swiftshader("run alone.amber").exits(1);
    project.run("run alone.amber").exits(0).says("1 Pass");
}
