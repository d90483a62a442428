//! No result is lost, and none outlives what it was true of.

use super::compilers::{COMPILE, miscompile};
use super::*;
use std::process::Stdio;

#[test]
fn a_death_before_a_signal_still_fails_the_resumed_run() {
    let project = Project::with_cases(2, |_| true);
    let arguments = "run cases --out out --jobs 1 --validation off --resume";
    let mut command = project.command_with_faults(arguments, "70000=crash/99,70001=hang");
    let child = command.stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| fault_layer::hung_process(project.0.path()).is_some());
    stop(child, "TERM");
    project
        .run_with_faults(arguments, "")
        .exits(1)
        .says("A worker died");
    assert_eq!(project.status_list("out"), ["Pass", "Pass"]);
}

#[test]
fn coverage_and_bless_heed_a_death() {
    let project = Project::initialised();
    let golden = project.read("golden/squares.yaml");
    for command in ["coverage", "bless"] {
        let finished = project.run_with_faults(command, "*=crash/9999");
        finished.exits(1).says("a worker died");
    }
    assert_eq!(project.read("golden/squares.yaml"), golden);
}

#[test]
fn a_changed_header_is_noticed_however_it_is_reached() {
    for (header, include) in [
        ("headers/add.h", "#include \"add.h\""),
        ("headers/add.h", "#include <add.h>"),
        ("suites/add.h", "#define NAME \"add.h\"\n#include NAME"),
        ("suites/inner/add.h", "#include \"inner\\add.h\""),
    ] {
        let project = Project::initialised();
        project.write(header, "#define ADD 0\n");
        let shader = project
            .read("suites/squares.hlsl")
            .replace("] * n", "] * ADD + numbers[thread.x] * n");
        project.write("suites/squares.hlsl", &format!("{include}\n{shader}"));
        let arguments = "run --out out --resume --validation off --compiler-flag -Iheaders";
        project.run(arguments).exits(0);
        project.write(header, "#define ADD 1\n");
        let resumed = project.run(arguments);
        let is_refused = resumed.code == 2 && resumed.text.contains("the cases changed");
        let ran_again = resumed.code == 1 && resumed.text.contains("ran again");
        assert!(is_refused || ran_again, "{include}: {}", resumed.text);
    }
}

#[test]
fn a_changed_compiler_behind_a_wrapper_is_noticed() {
    let project = Project::with_cases(2, |_| true);
    project.script("wrapper", "exec ./cc \"$@\"");
    project.compiler("cc", COMPILE);
    let arguments = "run cases --out out --resume --validation off --compiler ./wrapper";
    project.run(arguments).exits(0);
    project.run(arguments).exits(0).never_says("ran again");
    project.compiler("cc", &miscompile(r"s/\+ 70001/+ 3/"));
    project.run(arguments).exits(1).says("0001.test ran again");
    assert_eq!(project.status_list("out"), ["Pass", "Fail"]);
    project.compiler("cc", COMPILE);
    project.run(arguments).exits(0);
}

#[test]
fn a_run_that_tests_nothing_leaves_no_green_report() {
    let project = Project::with_cases(1, |_| true);
    let arguments = "run cases --out out --validation off";
    for (flaw, code) in [
        ("--require-device absent", 3),
        ("--require-device absent --resume", 3),
        ("--device absent", 3),
        ("--filter absent", 3),
        ("--baseline absent.csv", 2),
    ] {
        project.run(arguments).exits(0);
        project.run(&format!("{arguments} {flaw}")).exits(code);
        for report in ["results.csv", "junit.xml", "report.html"] {
            assert!(!project.path("out").join(report).exists(), "{flaw}");
        }
        project.run("merge out --out merged").exits(3);
    }
}
