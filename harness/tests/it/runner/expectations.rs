//! Baselines, lists and expectations decide what a result means.

use super::*;

#[test]
fn deqp_runners_files_work_as_they_are() {
    let project = Project::with_cases(5, |index| index == 1 || index == 4);
    project.write(
        "fails.txt",
        "\u{feff}# known\r\n0000.test,Fail\r\n0001.test,Fail\r\n0004.test,Pass\r\n",
    );
    project.write("skips.txt", "# slow\n000[24]\n");
    project.write("flakes.txt", "0003.test\n");
    let arguments = "run cases --out out --baseline fails.txt --skips skips.txt --flakes flakes.txt --validation off";
    project
        .run(arguments)
        .exits(1)
        .says("Newly skipped: 0004.test");
    assert_eq!(
        project.status_list("out"),
        [
            "ExpectedFail",
            "UnexpectedImprovement(Pass)",
            "Skip",
            "KnownFlake",
            "Skip"
        ]
    );
    project
        .run("run cases --skips fails.txt")
        .exits(2)
        .says("fails.txt:2: a status belongs in a baseline");
}

#[test]
fn a_second_try_tells_a_flake_from_a_regression() {
    let project = Project::with_cases(2, |_| true);
    let arguments = "run cases --out out --validation off";
    project
        .run_with_faults(arguments, "70000=corrupt/3")
        .exits(0)
        .says("1 flaky case");
    assert_eq!(project.status_list("out"), ["Flake", "Pass"]);
    project
        .run_with_faults(&format!("{arguments} --git-bisect"), "70000=corrupt/3")
        .exits(1);
    project.run_with_faults(arguments, "70000=corrupt").exits(1);
    assert_eq!(project.status_list("out"), ["Fail", "Pass"]);
}

#[test]
fn one_command_records_failures_and_drops_stale_entries() {
    let project = Project::with_cases(3, |index| index == 2);
    let arguments = "run cases --out out --validation off --expectations known.yaml";
    let other_driver =
        "{ reason: elsewhere, when: { driver: other }, expect: mismatch, cases: ['*'] }";
    project.write(
        "known.yaml",
        &format!("version: 1\nexpectations: [{other_driver}]\n"),
    );
    project.run(arguments).exits(1);
    project
        .run("expect out --expectations known.yaml")
        .exits(2)
        .says("--reason");
    project
        .run("expect out --expectations known.yaml --reason 'bug 12'")
        .exits(0)
        .says("added 0001.test: mismatch");
    project.run(arguments).exits(0).says("2 ExpectedFail");

    project
        .run_with_faults(arguments, "70000=crash")
        .exits(1)
        .says("expected mismatch: bug 12");
    assert_eq!(
        project.status_list("out"),
        ["Crash", "ExpectedFail", "Pass"]
    );

    project.set_case(1, true);
    project
        .run(arguments)
        .exits(1)
        .says("UnexpectedImprovement(Pass) 0001.test");
    project
        .run("expect out --expectations known.yaml")
        .exits(0)
        .says("dropped 0001.test");
    project.run(arguments).exits(0).says("1 ExpectedFail");
    assert!(project.read("known.yaml").contains("elsewhere"));
}
