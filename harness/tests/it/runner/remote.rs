//! `--worker-command`, through a wrapper that passes nothing but standard input and output.

use super::*;
use std::process::Stdio;

const RUN: &str = "run cases --out out --jobs 1 --validation off --worker-command ./board";

impl Project {
    /// Like a login shell, the wrapper chatters, and gives the worker an environment of its own.
    /// It adds the process that carries the replies to the file `wires`.
    fn with_board(self, rules: &str) -> Project {
        let variables = fault_layer::environment(self.0.path(), rules).into_iter();
        let variables =
            variables.map(|(name, value)| format!("{}={}", name.display(), value.display()));
        let words: Vec<_> = variables.chain([PROGRAM.to_owned()]).collect();
        let start = shlex::try_join(words.iter().map(String::as_str)).unwrap();
        let body =
            format!("echo Welcome; cat | env {start} \"$@\" | sh -c 'echo $$ >>wires; exec cat'");
        self.script("board", &body);
        self
    }
}

#[test]
fn a_drivers_faults_arrive_through_a_wrapper() {
    let project = Project::with_cases(4, |index| index != 3).with_board("70000=crash,70001=hang");
    let finished = project
        .run(&format!("{RUN} --timeout 2 --env LP_NUM_THREADS=1"))
        .exits(1);
    assert_eq!(
        project.status_list("out"),
        ["Crash", "Timeout", "Pass", "Fail"]
    );
    project.shell(finished.rerun()).exits(1).says("SIGSEGV");
    // The variables are those of the far end.
    finished
        .says("LP_NUM_THREADS=1 VK_INSTANCE_LAYERS=")
        .never_says("A worker died");
}

#[test]
fn triage_and_devices_work_through_a_wrapper() {
    let project = Project::with_cases(1, |_| true).with_board("70000=crash");
    project
        .run("devices --worker-command ./board")
        .exits(0)
        .says("llvmpipe");
    let triage = "triage cases/0000.test --repeats 2 --validation off --worker-command ./board";
    project.run(triage).exits(1).says("SIGSEGV");
}

#[test]
fn a_connection_that_drops_or_stalls_is_no_fault_of_the_driver() {
    let kill_group = "kill -KILL -- -$(cut -d' ' -f5 /proc/$wire/stat)";
    for (cut, how) in [(kill_group, "was lost"), ("kill -STOP $wire", "stalled")] {
        let project = Project::with_cases(3, |_| true).with_board("70001=hang");
        let mut command = project.command(&format!("{RUN} --timeout 4"));
        let child = command.stdout(Stdio::piped()).spawn().unwrap();
        wait_until(|| fault_layer::hung_process(project.0.path()).is_some());
        for wire in project
            .read("wires")
            .lines()
            .filter(|it| is_alive(it.parse().unwrap()))
        {
            project.shell(&format!("wire={wire}; {cut}"));
        }
        let output = child.wait_with_output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert!(
            text.contains(how) && !text.contains("A worker died"),
            "{text}"
        );
        assert_eq!(output.status.code(), Some(3));
        assert_eq!(project.status_list("out"), ["Pass", "Missing", "Missing"]);
        wait_until(|| !is_alive(fault_layer::hung_process(project.0.path()).unwrap()));
        project
            .with_board("")
            .run(&format!("{RUN} --resume"))
            .exits(0);
    }
}

#[test]
fn a_worker_of_another_version_is_refused() {
    let project = Project::with_cases(1, |_| true);
    for (body, why) in [
        (
            "echo shaderproof relay 9.0.0+0; cat",
            "its version is 9.0.0+0, and this program's is",
        ),
        (
            "echo \"error: unexpected argument '$2'\" >&2; exit 2",
            "answered (error: unexpected",
        ),
    ] {
        project.script("board", body);
        project.run(RUN).exits(3).says(why);
    }
}

#[test]
fn no_case_can_name_a_worker_command() {
    let project = Project::initialised();
    for key in [
        "worker_command: touch ran",
        "flags: [--worker-command, touch ran]",
    ] {
        project.write("suites/_defaults.yaml", key);
        project.run("run").exits(2);
        assert!(!project.path("ran").exists());
    }
}

#[test]
fn a_connection_that_drops_only_on_the_way_there_is_no_crash() {
    let project = Project::with_cases(1, |_| true);
    project.script(
        "board",
        &format!("dd bs=1 count=400 status=none | {PROGRAM:?} \"$@\""),
    );
    project.run(RUN).exits(3).never_says("Crash");
}
