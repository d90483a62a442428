//! A run survives its driver, signals and a full disk.

use super::*;
use std::process::Stdio;

/// Every tenth case has a fault, of each kind in turn.
fn faults_land_on_their_own_cases(cases: u32) {
    const FAULTS: [(&str, &str); 6] = [
        ("crash", "Crash"),
        ("corrupt", "Fail"),
        ("lose-device", "Crash"),
        ("out-of-memory", "Fail"),
        ("crash-compiling", "Crash"),
        ("hang", "Timeout"),
    ];
    let fault = |index: u32| {
        index
            .is_multiple_of(10)
            .then(|| FAULTS[index as usize / 10 % FAULTS.len()])
    };
    let rules: Vec<_> = (0..cases)
        .filter_map(|index| Some(format!("{}={}", FIRST_MARK + index, fault(index)?.0)))
        .collect();
    let project = Project::with_cases(cases, |_| true);
    let arguments = "run cases --out out --jobs 4 --timeout 3 --validation off";
    let finished = project
        .run_with_faults(arguments, &rules.join(","))
        .exits(1);
    let expected: Vec<_> = (0..cases)
        .map(|index| fault(index).map_or("Pass", |(_, status)| status))
        .collect();
    assert_eq!(project.status_list("out"), expected);
    assert!(
        !finished.text.contains("A worker died"),
        "{}",
        finished.text
    );
}

#[test]
fn each_fault_of_a_driver_lands_on_its_own_case() {
    faults_land_on_their_own_cases(60);
}

#[test]
#[ignore = "takes minutes: scripts/test-slow runs it"]
fn a_hundred_faults_in_a_thousand_cases() {
    faults_land_on_their_own_cases(1000);
}

#[test]
fn a_wedged_device_stops_the_run_which_cannot_be_a_baseline_but_can_be_resumed() {
    let project = Project::with_cases(3, |_| true);
    let arguments = "run cases --out out --jobs 1 --validation off";
    project
        .run_with_faults(arguments, "70001=wedge")
        .exits(3)
        .says("the device no longer works");
    assert_eq!(project.status_list("out"), ["Pass", "Crash", "Missing"]);
    project
        .run("run cases --baseline out/results.csv")
        .exits(2)
        .says("cannot be a baseline");
    project
        .run("expect out --reason why")
        .exits(2)
        .says("did not finish");
    project
        .run_with_faults(&format!("{arguments} --resume"), "")
        .exits(0);
    assert_eq!(project.status_list("out"), ["Pass", "Flake", "Pass"]);
}

#[test]
fn a_signal_loses_no_result_and_leaves_no_worker() {
    for signal in ["INT", "TERM", "KILL"] {
        let project = Project::with_cases(3, |_| true);
        let arguments = "run cases --out out --jobs 1 --validation off --resume";
        let child = project
            .command_with_faults(arguments, "70001=hang")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| fault_layer::hung_process(project.0.path()).is_some());
        stop(child, signal);
        wait_until(|| !is_alive(fault_layer::hung_process(project.0.path()).unwrap()));
        if signal == "KILL" {
            project.run("report out").exits(0);
        }
        assert_eq!(
            project.status_list("out"),
            ["Pass", "Missing", "Missing"],
            "{signal}"
        );
        project
            .run_with_faults(arguments, "")
            .exits(0)
            .says("of which 1 ran before");
    }
}

#[test]
fn killed_twenty_times_and_resumed_a_run_equals_an_unbroken_one() {
    let project = Project::with_cases(120, |index| index % 20 != 7);
    project
        .run("run cases --out whole --validation off")
        .exits(1);
    let arguments = "run cases --out broken --validation off --resume";
    let logged = || std::fs::read(project.path("broken/results.jsonl")).map_or(0, |log| log.len());
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..20 {
        // Some kills come while it starts, and the others after a few more results.
        let goal = if random.u32(..4) == 0 {
            0
        } else {
            logged() + random.usize(..900)
        };
        let mut child = project
            .command(arguments)
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        wait_until(|| logged() >= goal || child.try_wait().unwrap().is_some());
        std::thread::sleep(std::time::Duration::from_micros(random.u64(..10_000)));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    project.run(arguments).exits(1);
    assert_eq!(project.statuses("broken"), project.statuses("whole"));
    project
        .run("diff whole broken")
        .exits(0)
        .says("No case changed");
}

#[test]
fn a_full_disk_stops_the_run_and_resume_finishes_it_unless_something_changed() {
    let project = Project::with_cases(8, |_| true);
    // A limit on the size of the harness's files fails a write part of the way through, as a full
    // disk does.
    let fill = "[[ -f fill ]] && rm fill && prlimit --pid $PPID --fsize=$(($(stat -c %s out/results.jsonl) + 700))";
    project.compiler("cc", &format!("{fill}\n{}", compilers::COMPILE));
    let arguments = "run cases --out out --validation off --compiler ./cc --jobs 1";
    project.run(arguments).exits(0);
    project.write("fill", "");
    project
        .run(arguments)
        .exits(3)
        .says("cannot write out/results.jsonl");
    assert!(
        !project.path("out/results.csv").exists(),
        "the earlier run's is gone"
    );

    project
        .run(&format!("{arguments} --resume --compiler-flag -O0"))
        .exits(2)
        .says("the compiler changed");
    project.set_case(0, false);
    project
        .run(&format!("{arguments} --resume"))
        .exits(2)
        .says("the cases changed");
    project.set_case(0, true);
    project
        .run(&format!("{arguments} --resume"))
        .exits(0)
        .says("ran before")
        .says("8 Pass");
}
