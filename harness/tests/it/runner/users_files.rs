//! No command removes or overwrites what it did not write, or leaves litter behind.

use super::*;
use std::process::Stdio;

const THEIRS: &str = "the user's own\n";

#[test]
fn a_second_run_removes_only_the_first_ones_artefacts() {
    let project = Project::with_cases(1, |_| false);
    let arguments = "run cases --out out --validation off";
    project.run(arguments).exits(1);
    let mut folders = std::fs::read_dir(project.path("out/failures")).unwrap();
    let artefacts = folders.next().unwrap().unwrap().file_name();
    let artefacts = format!("out/failures/{}", artefacts.display());
    let theirs = [
        "out/failures/notes.txt".to_owned(),
        "out/failures/old bug/1-shader.hlsl".to_owned(),
        format!("{artefacts}/0-my copy.hlsl"),
        format!("{artefacts}/0-source.hlsl"),
    ];
    theirs.iter().for_each(|name| project.write(name, THEIRS));
    project.set_case(0, true);
    project.run(arguments).exits(0);
    for name in &theirs {
        assert_eq!(project.read(name), THEIRS);
    }
    assert!(!project.path(&format!("{artefacts}/actual.yaml")).exists());
}

#[test]
fn no_command_overwrites_another_tools_file() {
    let project = Project::initialised();
    project.run("run --out night --validation off").exits(0);
    project.edit("golden/squares.yaml", "49", "50");
    for (command, file) in [
        ("run", "results.jsonl"),
        ("run --resume", "results.jsonl"),
        ("run", "results.csv"),
        ("run", "junit.xml"),
        ("run", "report.html"),
        ("merge night", "results.jsonl"),
        ("report night", "history.html"),
        ("audit", "audit.csv"),
        ("coverage", "coverage.json"),
        ("triage squares", "verdict.json"),
        ("export squares", "report.md"),
    ] {
        let _ = std::fs::remove_dir_all(project.path("out"));
        let path = format!("out/{file}");
        project.write(&path, THEIRS);
        let finished = project.run(&format!("{command} --out out"));
        assert_ne!(finished.says("out").code, 0, "{command}");
        assert_eq!(project.read(&path), THEIRS, "{command}");
    }
}

#[test]
fn bless_writes_through_a_link() {
    let project = Project::initialised();
    let link = "mkdir store && mv golden/squares.yaml store && ln -s ../store/squares.yaml golden";
    project.shell(link).exits(0);
    project.run("bless").exits(0).says("confirmed");
    assert!(project.path("golden/squares.yaml").is_symlink());
    assert!(project.read("store/squares.yaml").contains("confirmed_by"));
}

#[test]
fn no_signal_leaves_a_temporary_folder() {
    let project = Project::with_cases(1, |_| true);
    project.compiler("cc", "touch started; sleep 600");
    std::fs::create_dir(project.path("tmp")).unwrap();
    let litter = || std::fs::read_dir(project.path("tmp")).unwrap().count();
    for (command, signal) in [("run", "TERM"), ("audit", "INT"), ("run", "KILL")] {
        let _ = std::fs::remove_file(project.path("started"));
        let mut command = project.command(&format!("{command} cases --compiler ./cc"));
        command
            .env("TMPDIR", project.path("tmp"))
            .stdout(Stdio::null());
        let child = command.spawn().unwrap();
        wait_until(|| project.path("started").exists());
        assert!(litter() > 0);
        stop(child, signal);
        wait_until(|| litter() == 0);
    }
}

#[test]
fn a_snapshot_made_of_hard_links_outlives_the_next_run() {
    let project = Project::with_cases(1, |_| true);
    project.run("run cases --out out --validation off").exits(0);
    project.shell("cp -al out snapshot").exits(0);
    let kept = || ["jsonl", "csv"].map(|it| project.read(&format!("snapshot/results.{it}")));
    let before = kept();
    project.set_case(0, false);
    project.run("run cases --out out --validation off").exits(1);
    assert_eq!(kept(), before);
}
