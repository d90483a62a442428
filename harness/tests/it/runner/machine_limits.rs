//! Large files, little memory, and streams or folders that cannot be written.

use super::*;

#[test]
fn a_golden_too_large_for_text_is_blessed_and_then_runs() {
    let project = Project::initialised();
    project.edit("suites/squares.yaml", "count: 5", "count: 9000000");
    std::fs::remove_file(project.path("golden/squares.yaml")).unwrap();
    project
        .run("bless --validation off")
        .exits(0)
        .says("written");
    assert!(project.read("golden/squares.yaml").contains("raw:"));
    project.run("run --validation off").exits(0);
}

#[test]
fn a_buffer_too_large_for_the_memory_costs_one_case() {
    let project = Project::initialised();
    project.set_case(0, true);
    project.edit("suites/squares.yaml", "count: 5", "count: 536000000");
    let line = "ulimit -v 4000000; shaderproof run suites cases --out out --validation off -j 1";
    project
        .shell(line)
        .exits(0)
        .says("over this process's limit");
    assert_eq!(project.status_list("out"), ["Pass", "Skip"]);
}

#[test]
fn no_command_reads_an_endless_file() {
    let project = Project::initialised();
    for command in [
        "check /dev/zero",
        "list /dev/zero",
        "run --baseline /dev/zero",
        "coverage --merge /dev/zero",
        "init --from /dev/zero",
    ] {
        let finished = project.shell(&format!("ulimit -v 4000000; shaderproof {command}"));
        finished.exits(2).says("larger than the limit");
    }
}

#[test]
fn an_unwritable_stream_is_no_panic_and_no_success() {
    let project = Project::new();
    project
        .shell("shaderproof check absent 2>/dev/full")
        .exits(2);
    project
        .shell("shaderproof list absent 2>/dev/full")
        .exits(2);
    for command in ["schema", "--help", "completions bash", "devices"] {
        let finished = project.shell(&format!("shaderproof {command} >/dev/full"));
        finished.exits(3).says("cannot write to standard output");
    }
    project
        .shell("set -o pipefail; shaderproof schema | true")
        .exits(0);
}

#[test]
fn triage_gives_its_verdict_where_it_cannot_save_it() {
    let project = Project::initialised();
    project.edit("golden/squares.yaml", "49", "50");
    // Unlike a folder's permissions, a file in its place also stops root.
    project.write("shaderproof-out", "");
    let finished = project.run("triage squares").exits(1);
    finished
        .says("Verdict: ")
        .says("cannot write shaderproof-out");
}

#[test]
fn a_comment_or_a_string_never_changes_how_a_pipeline_is_read() {
    let project = Project::new();
    let test = marked_test(1, true);
    let commented = test.replace("Data: [1, 2,", "Data: [ # x in [0, 1],, Data: [[\n 1, 2,");
    let quoted = test.replace("Result: Sum", "Result: 'Data: [[,, ...'");
    project.write("cases/comment.test", &commented);
    project.write("cases/string.test", &quoted);
    project
        .run("run cases --validation off")
        .exits(0)
        .says("2 Pass");
}
