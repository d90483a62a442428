//! No case drops out of a run unseen.

use super::*;

impl Project {
    fn listed(&self, arguments: &str) -> Vec<String> {
        let finished = self.run(&format!("list {arguments}")).exits(0);
        finished.text.lines().map(str::to_owned).collect()
    }
}

#[test]
fn every_case_of_a_folder_is_found() {
    let project = Project::new();
    for name in ["logged/a.test", "real/b.test", "c.hlsl"] {
        project.write(&format!("cases/{name}"), &marked_test(1, false));
    }
    project.write("cases/logged/results.jsonl", "{}\n");
    project.write("cases/plain.hlsl", "void main() {}\n");
    let links =
        "ln -s real cases/twin; ln -s nobody@host.1 'cases/.#a.yaml'; ln -s .. cases/real/up";
    project.shell(links).exits(0);
    let all = ["c.hlsl", "logged/a.test", "real/b.test", "twin/b.test"];
    assert_eq!(project.listed("cases"), all);
    // A failure's artefacts have a copy of its source, which is no further case.
    project
        .run("run cases --out cases/out --validation off")
        .exits(1);
    assert_eq!(project.listed("cases"), all);
}

#[test]
fn a_folder_of_yaml_cases_that_is_linked_twice_runs_twice() {
    let project = Project::initialised();
    let links = "rm -r golden; mv suites shared; mkdir suites; ln -s ../shared suites/a; ln -s ../shared suites/b";
    project.shell(links).exits(0);
    assert_eq!(project.listed("suites"), ["a/squares", "b/squares"]);
}

#[test]
fn a_dangling_link_to_a_case_costs_only_that_case() {
    let project = Project::with_cases(1, |_| true);
    project.shell("ln -s absent cases/gone.test").exits(0);
    project
        .run("run cases --out out")
        .exits(2)
        .says("gone.test");
    assert_eq!(project.status_list("out"), ["Pass", "Fail"]);
}

#[test]
fn a_mistyped_selection_is_refused_beside_a_right_one() {
    let project = Project::initialised();
    for command in ["run", "list", "audit", "bless", "coverage"] {
        for mistake in ["--case sqares", "--filter sqares"] {
            let finished = project.run(&format!("{command} --case squares {mistake}"));
            finished.exits(2).says("`sqares`");
        }
    }
}

#[test]
fn a_mistyped_name_is_not_what_the_device_lacks() {
    let requires = |name: &str| ("dispatch:", format!("requires: [{name}]\ndispatch:"));
    for ((old, new), code, text) in [
        (
            requires("shaderFlaot64"),
            2,
            "squares.yaml:10: `requires` has `shaderFlaot64`",
        ),
        (
            requires("VK_KHR_ray_qeury"),
            2,
            "did you mean `VK_KHR_ray_query`?",
        ),
        (
            requires("VK_KHR_mesh_shader"),
            2,
            "did you mean `VK_EXT_mesh_shader`?",
        ),
        (
            ("[2, 3,", "[$subgroupSise, 3,".into()),
            2,
            "squares.yaml:8: `$subgroupSise`",
        ),
        (
            requires("VK_NV_cooperative_vector"),
            3,
            "the device lacks VK_NV_cooperative_vector",
        ),
        (
            requires("VK_KHR_maintenance99"),
            3,
            "an extension that shaderproof does not know",
        ),
    ] {
        let project = Project::initialised();
        project.edit("suites/squares.yaml", old, &new);
        project.run("run --validation off").exits(code).says(text);
    }
}

#[test]
fn a_case_of_the_baseline_that_has_vanished_is_named() {
    let project = Project::with_cases(2, |_| true);
    project.write(
        "baseline.csv",
        "0000.test,Pass\n0001.test,Pass\ngone.test,Fail\n",
    );
    let arguments = "run cases --case 0000.test --baseline baseline.csv --validation off";
    let finished = project.run(arguments).exits(0);
    finished.says("the baseline has 1 case not found here: gone.test\n");
}

#[test]
fn a_root_fixes_an_offload_tests_name_and_its_rerun_keeps_it() {
    let project = Project::new();
    project.write("cases/inner/a.test", &marked_test(1, false));
    project.write("cases/b.test", &marked_test(1, true));
    assert_eq!(project.listed("cases/inner"), ["a.test"]);
    assert_eq!(project.listed("cases/inner --root cases"), ["inner/a.test"]);
    project
        .run("list cases --root cases/inner")
        .exits(2)
        .says("--root");

    let failed = project.run("run cases --validation off").exits(1);
    project.write("baseline.csv", "inner/a.test,Fail\n");
    let again = project.shell(&format!("{} --baseline baseline.csv", failed.rerun()));
    again.exits(0).says("1 ExpectedFail");
}

#[test]
fn a_file_that_gives_no_case_is_not_passed_over_in_silence() {
    let project = Project::initialised();
    project.write("suites/_shared.yaml", "about: A fragment.\n");
    let finished = project
        .run("list suites/squares.yaml suites/_shared.yaml golden")
        .exits(0);
    let finished = finished.never_says("no case in suites/squares");
    finished
        .says("no case in suites/_shared.yaml")
        .says("no case in golden");
    project.edit("suites/squares.yaml", "version: 1", "golden_version: 1");
    project
        .run("list")
        .exits(2)
        .says("unknown field `golden_version`");
}
