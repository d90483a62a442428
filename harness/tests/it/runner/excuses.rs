//! Expectations and second tries excuse no more than they should.

use super::compilers::COMPILE;
use super::*;

#[test]
fn nothing_excuses_a_missing_or_mistyped_golden() {
    let project = Project::initialised();
    let known = "version: 1\nexpectations: [{ reason: a bug, expect: mismatch, cases: [squares] }]";
    project.write("expectations.yaml", known);
    project.write("baseline.csv", "squares,Fail\n");
    let golden = project.read("golden/squares.yaml");
    let run = || project.run("run --baseline baseline.csv --validation off");
    project.edit("golden/squares.yaml", "49", "50");
    run().exits(0).says("1 ExpectedFail");
    for mistake in ["fifty", "49, 81", "4.5"] {
        project.write("golden/squares.yaml", &golden.replace("49", mistake));
        run().exits(1).says("bad-check");
    }
    std::fs::remove_file(project.path("golden/squares.yaml")).unwrap();
    run().exits(1).says("bad-check");
}

#[test]
fn diff_fails_a_regression_that_a_new_baseline_covers() {
    let project = Project::with_cases(1, |_| true);
    project.run("run cases --out old --validation off").exits(0);
    project.set_case(0, false);
    project.write("baseline.csv", "0000.test,Fail\n");
    project
        .run("run cases --out new --validation off --baseline baseline.csv")
        .exits(0);
    project.run("diff old new").exits(1).says("Regressions (1)");
}

#[test]
fn flakes_pass_only_under_the_ceiling() {
    let project = Project::with_cases(4, |_| true);
    let run = |flakes: u32, more: &str| {
        let rules = (0..flakes).map(|index| format!("{}=corrupt/99", FIRST_MARK + index));
        let arguments = format!("run cases --out out --validation off {more}");
        let finished = project.run_with_faults(&arguments, &Vec::from_iter(rules).join(","));
        finished.never_says("as expected")
    };
    run(4, "")
        .exits(1)
        .says("4 flaky cases in 4, and --max-flakes allows 1");
    assert!(project.read("out/junit.xml").contains("<error"));
    project.run("merge out --out merged").exits(1);
    run(2, "--max-flakes 50%").exits(0);
    run(1, "--max-flakes 0").exits(1);
    run(1, "").exits(0).says("1 flaky case");
    let junit = project.read("out/junit.xml");
    assert!(junit.contains("<flakyFailure") && junit.contains(r#"value="Flake""#));
}

#[test]
fn a_compiler_that_crashes_every_other_time_fails_the_run() {
    let project = Project::with_cases(1, |_| true);
    let crash = "echo >>count; (($(wc -l <count) % 2)) && kill -SEGV $$";
    project.compiler("cc", &format!("{crash}\n{COMPILE}"));
    let finished = project.run("run cases --compiler ./cc --out out --validation off");
    finished.exits(1).says("1 Crash");
    assert!(
        project
            .read("out/results.jsonl")
            .contains("failed in 2 of 3 tries")
    );
}

#[test]
fn one_suites_expectations_excuse_no_case_of_another() {
    let project = Project::new();
    project.write("ours/suites/a.test", &marked_test(1, false));
    project.write("theirs/suites/b.test", &marked_test(2, false));
    project.write(
        "ours/expectations.yaml",
        "version: 1\nexpectations: [{ reason: a bug, expect: mismatch, cases: ['*'] }]",
    );
    project
        .run("run ours/suites theirs/suites --device reference --out out")
        .exits(1);
    assert_eq!(project.status_list("out"), ["ExpectedFail", "Fail"]);
}

#[test]
fn a_verdict_ends_with_its_case_and_a_lost_module_is_a_change() {
    let project = Project::with_cases(1, |_| true);
    let night = |arguments: &str| {
        project.run(&format!(
            "run cases --compiler ./cc --device reference --triage {arguments}"
        ))
    };
    project.compiler("cc", "./inner \"$@\"");
    project.compiler("inner", COMPILE);
    night("--out first").exits(0);
    project.compiler("inner", "echo error: no; exit 1");
    night("--out second --since first")
        .exits(1)
        .says("blame: compiler");
    project.run("diff first second").says("changed: module");
    project.edit("cases/0000.test", "In[0] +", "In[0] + +;");
    night("--out third --since second")
        .exits(1)
        .never_says("blame: compiler");
}
