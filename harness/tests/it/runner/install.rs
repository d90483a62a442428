//! The program away from any checkout: its bundled suite, `init` and `completions`.

use super::{Finished, Project, finish};
use std::process::Command;

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

fn run_with_own_cache(project: &Project, arguments: &str) -> Finished {
    finish(
        project
            .command(arguments)
            .env("XDG_CACHE_HOME", project.path("cache")),
    )
}

#[test]
fn the_bundled_suite_is_the_checkouts() {
    let project = Project::new();
    let bundled = run_with_own_cache(&project, "list")
        .exits(0)
        .says("the bundled suite is used")
        .text;
    let root = std::fs::read_dir(project.path("cache/shaderproof"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    std::fs::write(root.join("expectations.yaml"), "damaged").unwrap();
    run_with_own_cache(&project, "bless")
        .exits(2)
        .says("cannot be blessed");

    for name in ["suites", "golden", "expectations.yaml"] {
        let diff = finish(
            Command::new("diff")
                .arg("-rq")
                .arg(root.join(name))
                .arg(format!("{CHECKOUT}/{name}")),
        );
        assert_eq!(
            diff.code, 0,
            "{}After adding a file, touch harness/src/main.rs",
            diff.text
        );
    }
    let from_below = finish(
        project
            .command("list")
            .current_dir(format!("{CHECKOUT}/harness/src")),
    )
    .exits(0)
    .text;
    assert_eq!(bundled.split("note: ").next().unwrap(), from_below);
}

#[test]
fn a_bundled_case_runs_and_its_failure_can_be_rerun_and_expected() {
    let project = Project::new();
    let names = run_with_own_cache(&project, "list --filter ^workgroup/")
        .exits(0)
        .text;
    let run = format!("run --out out --case {}", names.lines().next().unwrap());
    run_with_own_cache(&project, &run).exits(0);
    assert_eq!(project.status_list("out"), ["Pass"]);

    project.script("cc", "echo refused; exit 1");
    let run = format!("{run} --compiler ./cc");
    let failure = run_with_own_cache(&project, &run).exits(1).text;
    let rerun = &failure[failure.find(super::PROGRAM).expect(&failure)..];
    let rerun = rerun.lines().next().unwrap();
    finish(
        Command::new("bash")
            .args(["-c", rerun])
            .current_dir(project.path(".")),
    )
    .exits(1)
    .says("refused");

    project.run("expect out --reason broken").exits(0);
    run_with_own_cache(&project, &run).exits(0);
}

#[test]
fn a_machine_with_no_driver_is_told_what_to_install() {
    let project = Project::new();
    let mut devices = project.command("devices");
    devices.envs(
        ["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, project.path("none.json"))),
    );
    finish(&mut devices).exits(3).says("mesa-vulkan-drivers");

    project.write("libvulkan.so.1", "not a library");
    finish(
        project
            .command("devices")
            .env("LD_LIBRARY_PATH", project.path(".")),
    )
    .exits(3)
    .says("libvulkan1");
}

#[test]
fn init_starts_a_suite_that_passes_and_overwrites_nothing() {
    let project = Project::new();
    project
        .run("init 'my tests'")
        .exits(0)
        .says("run './my tests/suites'");
    for compiler in ["hlslc", "shaderc"] {
        let mut run = project.command(&format!("run --out ../out --compiler {compiler}"));
        finish(run.current_dir(project.path("my tests"))).exits(0);
        assert_eq!(project.status_list("out"), ["Pass"]);
    }

    project.write("old/golden/squares.yaml", "mine");
    project.run("init old").exits(2).says("nothing was written");
    assert_eq!(project.read("old/golden/squares.yaml"), "mine");
    assert!(!project.path("old/suites").exists());
}

#[test]
fn bash_completes_commands_and_options() {
    let project = Project::new();
    project.write(
        "completions",
        &project.run("completions bash").exits(0).text,
    );
    let script = r#"source ./completions
        complete_last() { COMP_WORDS=(shaderproof "$@") COMP_CWORD=$#; _shaderproof shaderproof "${!#}" ""; echo "${COMPREPLY[@]}"; }
        complete_last tri; complete_last run --resu"#;
    let completed = finish(
        Command::new("bash")
            .args(["-c", script])
            .current_dir(project.path(".")),
    )
    .exits(0);
    assert_eq!(completed.text, "triage\n--resume\n");
}
