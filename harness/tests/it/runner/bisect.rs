//! Bisection names the planted commit, driver or pass.

use super::compilers::{COMPILE, miscompile};
use super::*;

const PLANTED: u32 = 37;

fn git(project: &Project, arguments: &str) -> String {
    let mut command = Command::new("git");
    command.current_dir(project.path("repo")).args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
    ]);
    finish(
        command
            .args(arguments.split(' '))
            .env("GIT_CONFIG_GLOBAL", "/dev/null"),
    )
    .exits(0)
    .text
    .trim()
    .to_owned()
}

/// 64 commits of a compiler, with their hashes. From the planted one on, it adds wrongly where
/// `fault` holds.
fn history(project: &Project, fault: &str, builds: impl Fn(u32) -> bool) -> Vec<String> {
    project.write("repo/untouched", "");
    git(project, "init --quiet");
    let commit = |number| {
        let body = match number {
            // An unrelated failure, with other wrong values.
            20..=24 | 46..=49 => miscompile(r"s/\+ 70000/+ 3/"),
            PLANTED.. => format!(
                "if {fault}; then {}; else {COMPILE}; fi",
                miscompile(r"s/\+ 70000/- 70000/")
            ),
            _ => COMPILE.to_owned(),
        };
        project.write(
            "repo/cc.in",
            &format!("#!/bin/bash\ninput=${{*: -1}} output=${{*: -2:1}}\n{body}\n"),
        );
        let step = if builds(number) {
            "install cc.in cc"
        } else {
            "false"
        };
        project.write("repo/build", &format!("# {number}\n{step}\n"));
        git(project, "add cc.in build");
        git(
            project,
            &format!("commit --quiet --message=commit-{number}"),
        );
        git(project, "rev-parse HEAD")
    };
    (0..64).map(commit).collect()
}

const BISECT: &str =
    "bisect git cases/0000.test --repo repo --build 'sh build' --compiler cc --validation off";

fn names_the_planted_commit(fault: &str) -> Finished {
    let project = Project::with_cases(1, |_| true);
    let commits = history(&project, fault, |number| {
        !matches!(number, 29..=33 | 41 | 55)
    });
    project.write("repo/cc.in", "work in progress");
    let state = || {
        [
            "status --porcelain",
            "rev-parse HEAD",
            "worktree list",
            "for-each-ref",
        ]
        .map(|it| git(&project, it))
    };
    let before = state();
    let finished = project
        .run(&format!("{BISECT} --good HEAD~63 --bad HEAD"))
        .exits(0)
        .says("skipped: it does not build");
    assert_eq!(
        finished.text.lines().last(),
        Some(commits[PLANTED as usize].as_str())
    );
    assert_eq!(state(), before);
    finished
}

#[test]
fn git_names_the_planted_commit_and_runs_each_module_once() {
    // Eight runs at the bad end, and then one for each of the two other modules at most.
    let finished = names_the_planted_commit("true");
    assert!(
        ["after 9 runs", "after 10 runs"]
            .iter()
            .any(|text| finished.text.contains(text)),
        "{}",
        finished.text
    );
}

#[test]
fn git_names_the_planted_commit_when_the_fault_shows_one_run_in_three() {
    names_the_planted_commit("echo >>count; (($(wc -l <count) % 3 == 0))");
}

#[test]
fn git_checks_both_ends_and_gives_a_range_where_skips_hide_the_commit() {
    let project = Project::with_cases(1, |_| true);
    let commits = history(&project, "true", |number| !matches!(number, 36 | 37));
    let between = |good: usize, bad: usize| {
        project.run(&format!(
            "{BISECT} --good {} --bad {}",
            commits[good], commits[bad]
        ))
    };
    let finished = between(34, 40).exits(3).says("commit-37");
    assert_eq!(
        finished.text.lines().last().unwrap(),
        format!("{}..{}", commits[35], commits[38])
    );
    between(39, 40).exits(2).says("the good end is not good");
    between(1, 2).exits(2).says("the bad end is not bad");
    between(22, 40).exits(3).says("it fails in another way");
}

#[test]
fn a_list_of_drivers_is_bisected() {
    let project = Project::with_cases(1, |_| true);
    project.add_second_driver();
    let names = [
        "1.json",
        "2.json",
        "3.json",
        "4-bad.json",
        "5-bad.json",
        "6-bad.json",
    ];
    let manifest = |name: &str| {
        if name == "2.json" {
            "{}".to_owned()
        } else {
            project.read("second.json")
        }
    };
    names
        .iter()
        .for_each(|name| project.write(name, &manifest(name)));
    let arguments = format!(
        "bisect drivers cases/0000.test {} --validation off",
        names.join(" ")
    );
    let finished = project
        .run_with_faults(&arguments, "70000=corrupt/2@-bad.json")
        .exits(0);
    assert!(
        finished.text.trim_end().ends_with("/4-bad.json"),
        "{}",
        finished.text
    );
}

#[test]
fn git_bisects_a_driver() {
    let project = Project::with_cases(1, |_| true);
    project.add_second_driver();
    // The two builds of lavapipe stand for a driver before and after a commit that changes what the
    // case reads back.
    let feature = "VK_EXT_mesh_shader";
    let test = project.read("cases/0000.test").replace(
        "-T cs_6_0",
        &format!("-T cs_6_0 -DN=%if {feature} %{{70000%}} %else %{{0%}}"),
    );
    project.write("cases/0000.test", &test.replace("+ 70000;", "+ N;"));
    let drivers = std::env::var_os("VK_DRIVER_FILES").unwrap();
    let newer = std::fs::read_to_string(std::env::split_paths(&drivers).next().unwrap()).unwrap();
    project.write("repo/icd.in", &newer);
    git(&project, "init --quiet");
    git(&project, "add icd.in");
    for number in 0..4 {
        if number == 2 {
            project.write("repo/icd.in", &project.read("second.json"));
        }
        git(
            &project,
            &format!("commit --quiet --all --allow-empty --message=commit-{number}"),
        );
    }
    let arguments = "bisect git cases/0000.test --repo repo --good HEAD~3 --bad HEAD --build 'cp icd.in built.json'";
    let finished = project.run(&format!(
        "{arguments} --built-driver built.json --validation off"
    ));
    assert_eq!(
        finished.exits(0).text.lines().last().unwrap(),
        git(&project, "rev-parse HEAD~")
    );
}

#[test]
fn passes_names_the_first_that_changes_the_result() {
    let project = Project::with_cases(1, |_| true);
    // hlslc's own executable is not built with these tests, so this stands in for one whose second
    // pass is wrong.
    let body = format!(
        r#"count=$(grep -oP -- '--stop-after-pass \K\d+' <<<"$*")
        case $* in
            *--list-passes*) printf 'inline\nfold\ndead-code\n' >"$output" ;;
            *--emit\ ir*) ((count < 2)) && echo add >"$output" || echo subtract >"$output" ;;
            *) if ((count < 2)); then {COMPILE}; else {}; fi ;;
        esac"#,
        miscompile(r"s/\+ 70000/- 70000/")
    );
    project.compiler("cc", &body);
    let finished = project
        .run("bisect passes cases/0000.test --compiler ./cc --out out")
        .exits(0);
    assert!(
        finished
            .says("-add\n+subtract")
            .text
            .ends_with("number 2:\nfold\n")
    );
    project
        .run("bisect passes cases/0000.test")
        .exits(3)
        .says("  1 ")
        .says("no optional pass changes the result");
}

#[test]
fn a_killed_bisection_leaves_no_worktree() {
    let project = Project::with_cases(1, |_| true);
    project.write("repo/untouched", "");
    git(&project, "init --quiet");
    for _ in 0..3 {
        git(&project, "commit --quiet --allow-empty --message=empty");
    }
    let worktrees = || git(&project, "worktree list").lines().count();
    let arguments = "bisect git cases/0000.test --repo repo --build 'touch \"$MARK\"; sleep 600' \
        --compiler cc --good HEAD~2 --bad HEAD";
    let mut command = project.command(arguments);
    command.env("MARK", project.path("building"));
    let child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
    wait_until(|| project.path("building").exists());
    assert_eq!(worktrees(), 2);
    stop(child, "KILL");
    wait_until(|| worktrees() == 1);
}

#[test]
fn the_switches_that_hide_or_show_a_failure_are_named() {
    let project = Project::with_cases(1, |_| true);
    let bisect = |breaks_if: &str| {
        let rewrite = "spirv-dis | sed s/70000/5/g | spirv-as --target-env vulkan1.1 -o - -";
        project.script(
            "rewrite",
            &format!("if [[ {breaks_if} ]]; then {rewrite}; else cat; fi"),
        );
        project.run_with_faults(
            "bisect flags cases/0000.test KNOBS=a,b,c,d --validation off",
            "70000=rewrite",
        )
    };
    bisect("$KNOBS != *b*d*")
        .exits(0)
        .says("hides the failure:\n'KNOBS=b,d'");
    bisect("$KNOBS == *c*")
        .exits(0)
        .says("shows the failure:\n'KNOBS=c'");
    bisect("always").exits(3).says("no set of these switches");
}
