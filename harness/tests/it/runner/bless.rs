//! A golden is written only on the word of two routes.

use super::yaml_cases::{CASE, GLSL, GOLDEN, HLSL};
use super::*;

const PATH: &str = "golden/compute/ids.yaml";

#[test]
fn a_new_golden_records_its_derivation_and_driver() {
    let project = Project::with_yaml_case();
    project
        .run("bless --derivation 'Group g: 10 + g'")
        .exits(0)
        .says("written");
    let golden = project.read(PATH);
    assert!(
        golden
            .starts_with("golden_version: 2\nderivation: \"Group g: 10 + g\"\nconfirmed_by:\n  - "),
        "{golden}"
    );
    assert!(
        golden.ends_with("results:\n  seen: [10, 11, poison]\n"),
        "{golden}"
    );
    project.run("run").exits(0);
}

#[test]
fn confirming_adds_the_driver_once_and_keeps_the_text() {
    let project = Project::with_yaml_case().with_golden(GOLDEN);
    project.run("bless --unconfirmed").exits(0).says(PATH);
    project.run("bless").exits(0).says("confirmed");
    assert_eq!(project.run("bless --unconfirmed").exits(0).text, "");
    let confirmed = project.read(PATH);
    let kept: String = confirmed
        .split_inclusive('\n')
        .filter(|line| !line.starts_with("  - "))
        .collect();
    let confirmations = "confirmed_by:\nconfirmed_by_reference: true\n";
    assert_eq!(kept.replace(confirmations, ""), GOLDEN);
    project.run("bless").exits(0).says("unchanged");
    assert_eq!(project.read(PATH), confirmed);
}

#[test]
fn confirming_keeps_windows_line_ends() {
    let project = Project::with_yaml_case().with_golden(&GOLDEN.replace('\n', "\r\n"));
    project.run("bless").exits(0).says("confirmed");
    let confirmed = project.read(PATH);
    assert_eq!(
        confirmed.matches("\r\n").count(),
        GOLDEN.lines().count() + 3,
        "{confirmed:?}"
    );
}

#[test]
fn a_golden_is_replaced_only_by_force() {
    let old = GOLDEN
        .replace("11", "12")
        .replace("results", "confirmed_by: [another driver]\nresults");
    let project = Project::with_yaml_case().with_golden(&old);
    project
        .run("bless")
        .exits(1)
        .says("--force")
        .says("seen[1]: expected 12");
    assert_eq!(project.read(PATH), old);
    project
        .run("bless --force")
        .exits(0)
        .says("replaced")
        .says("seen[1]: expected 12");
    let new = project.read(PATH);
    assert!(
        new.contains("[10, 11, poison]")
            && !new.contains("another driver")
            && !new.contains("10 + g"),
        "{new}"
    );
}

#[test]
fn nothing_is_written_without_two_witnesses_that_agree() {
    let faults = [
        ("glsl", GLSL.replace("10 +", "20 +"), "the routes disagree"),
        (
            "glsl",
            GLSL.replace("gl_WorkGroupID", "gl_GlobalInvocationID"),
            "does not use WorkgroupId/compute/in",
        ),
        (
            "hlsl",
            HLSL.replace("uint3 group : SV_GroupID, ", "")
                .replace("group", "global"),
            "by hlslc is no witness",
        ),
        (
            "glsl",
            GLSL.replace("{ seen", "{ if (gl_WorkGroupID.x > 5) seen"),
            "writes nothing to `seen`",
        ),
        ("glsl", "not GLSL".into(), "compile-error"),
        ("yaml", CASE.replace(", glsl: ids.glsl", ""), "no GLSL twin"),
    ];
    for (extension, text, reason) in faults {
        let project = Project::with_yaml_case();
        project.write(&format!("suites/compute/ids.{extension}"), &text);
        project.run("bless --force").exits(1).says(reason);
        assert!(!project.path("golden").exists());
    }
}

#[test]
fn every_case_that_shares_a_golden_must_agree_even_if_it_is_not_selected() {
    let project = Project::with_yaml_case();
    project.write(
        "suites/compute/ids.yaml",
        &format!(
            "{CASE}axes: {{ size: {{ default: {{}}, wide: {{ dispatch: {{ groups: [3, 1, 1] \
                  }} }} }} }}"
        ),
    );
    project
        .run("bless --case compute/ids")
        .exits(1)
        .says("compute/ids.wide by shaderc (actual)");
}

#[test]
fn a_picture_is_kept_as_a_png_that_goes_with_its_golden() {
    let project = Project::new();
    for red in [0, 7] {
        project.write_picture_case(red);
        project.run("bless --force").exits(0);
        let files = std::fs::read_dir(project.path("golden"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        let pictures: Vec<_> = files.filter(|path| !path.ends_with("ramp.yaml")).collect();
        assert_eq!(pictures.len(), 1);
        assert_eq!(
            image::open(&pictures[0]).unwrap().into_rgba8()[(3, 2)].0,
            [3 + red as u8, 2, 0, 255]
        );
        project.run("run --compiler hlslc").exits(0);
    }
}

fn project_without_a_twin() -> Project {
    let project = Project::with_yaml_case();
    project.write(
        "suites/compute/ids.yaml",
        &CASE.replace(", glsl: ids.glsl", ""),
    );
    project
}

#[test]
fn a_second_compiler_is_the_witness_where_there_is_no_twin() {
    let project = project_without_a_twin();
    let advice = "shaderproof bless suites/compute/ids.yaml --witness";
    project.run("run").exits(1).says(advice);
    project.run("bless").exits(1).says(advice);
    project.miscompiler("wrong", "s/10 \\+/20 +/");
    project
        .run("bless --witness ./wrong")
        .exits(1)
        .says("the routes disagree");
    project
        .run("bless --witness shaderc-hlsl")
        .exits(0)
        .says("written");
    let golden = project.read(PATH);
    assert!(
        golden.contains("the HLSL by hlslc and by shaderc-hlsl agreed") && !golden.contains("twin"),
        "{golden}"
    );
    project.run("run").exits(0);
}

#[test]
fn a_witness_must_be_independent() {
    let project = project_without_a_twin();
    project.compiler("wrapper", super::compilers::COMPILE);
    for routes in [
        "--witness hlslc",
        "--witness portable",
        "--witness portable-hlslc",
        "--compiler shaderc-hlsl --witness ./wrapper",
    ] {
        project
            .run(&format!("bless {routes}"))
            .exits(1)
            .says("is not independent");
    }
    let round_trip =
        r#"spirv-dis "$output" -o text && spirv-as --target-env spv1.0 text -o "$output""#;
    let compile = super::compilers::COMPILE;
    project.compiler("disguised", &format!("{compile} && {round_trip}"));
    project
        .run("bless --compiler shaderc-hlsl --witness ./disguised")
        .exits(1)
        .says("names an assembler or a linker");
    project
        .run("bless --witness shaderc")
        .exits(2)
        .says("must compile HLSL");
    assert!(!project.path("golden").exists());
}

#[test]
fn a_case_without_hlsl_has_no_second_route() {
    let project = Project::with_yaml_case();
    project.write(
        "suites/compute/ids.yaml",
        &CASE.replace("hlsl: ids.hlsl, ", ""),
    );
    for command in ["bless", "bless --witness shaderc-hlsl", "run --out out"] {
        let advice = project
            .run(command)
            .exits(1)
            .says("copy it to that path")
            .text;
        assert!(!advice.contains("shaderproof bless"), "{advice}");
    }
    assert!(!project.path("golden").exists());
    project.adopt_readback("out", PATH);
    project.run("run").exits(0);
    project
        .run("bless")
        .exits(3)
        .says("every route gives the same modules");
}
