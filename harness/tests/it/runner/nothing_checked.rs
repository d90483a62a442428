//! What was meant as a check and never runs is an error, and a case with no check is a Warn.

use super::*;

const CASE: &str = "suites/squares.yaml";
const GOLDEN: &str = "golden/squares.yaml";
const VALUES: &str = "[4, 9, 25, 49, poison]";

fn without_results() -> String {
    let test = marked_test(1, true);
    let lines = test.split_inclusive('\n');
    lines.filter(|line| !line.starts_with("Results:")).collect()
}

#[test]
fn check_lines_that_no_command_reads_are_an_error() {
    let project = Project::new();
    let piped = without_results().replace("%t.o\n", "%t.o | FileCheck %s\n");
    for (test, prefix) in [
        (without_results() + "# CHECK: Data: [ 99 ]\n", "CHECK"),
        (marked_test(1, true) + "// CHECK-NEXT: absent\n", "CHECK"),
        (piped + "# CHECK: Name: Out\n# CHEK-NEXT: absent\n", "CHEK"),
    ] {
        project.write("unread.test", &test);
        let finished = project.run("run unread.test").exits(2);
        let line = test.lines().count();
        finished.says(&format!(
            "unread.test:{line}: no FileCheck of a RUN line reads this `{prefix}`"
        ));
    }
}

#[test]
fn a_case_with_no_check_is_a_warning() {
    let project = Project::new();
    project.write("cases/lit.test", &without_results());
    project.write(
        "cases/script.amber",
        "#!amber\nSHADER compute idle GLSL\n#version 450\nvoid main() {}\nEND\n\
         PIPELINE compute p\nATTACH idle\nEND\nRUN p 1 1 1\n",
    );
    let finished = project.run("run cases --out out").exits(0);
    finished.says("checks nothing").never_says("as expected");
    assert_eq!(project.status_list("out"), ["Warn", "Warn"]);
    assert!(project.read("out/report.html").contains("checks nothing"));
}

#[test]
fn a_golden_that_holds_whatever_the_shaders_do_is_an_error() {
    let no_groups = ("[2, 1, 1]", "[0, 1, 1]");
    let as_set = ("squares: exact", "squares: set");
    let unbound = (
        "squares: { count: 5 }",
        "squares: { count: 5 }\n  idle: { format: r32_uint, data: [1] }",
    );
    let rows: [(&[_], _, _); 3] = [
        (
            &[no_groups],
            "squares: { all: poison }",
            "dispatches, draws and traces nothing",
        ),
        (
            &[no_groups, as_set],
            "squares: []",
            "dispatches, draws and traces nothing",
        ),
        (
            &[unbound, ("squares: exact", "idle: exact")],
            "idle: [1]",
            "can write",
        ),
    ];
    for (edits, result, why) in rows {
        let project = Project::initialised();
        edits
            .iter()
            .for_each(|(old, new)| project.edit(CASE, old, new));
        project.edit(GOLDEN, &format!("squares: {VALUES}"), result);
        project.run("run").exits(1).says("checks nothing").says(why);
        project.run("bless").exits(1).says("refused");
        assert!(!project.read(GOLDEN).contains("confirmed_by"));
        std::fs::remove_file(project.path(GOLDEN)).unwrap();
        project.run("bless").exits(1).says("refused");
    }
}

#[test]
fn a_golden_that_only_forbids_writes_is_a_warning() {
    let project = Project::initialised();
    project.edit(
        "suites/squares.hlsl",
        "  squares[",
        "  if (numbers[0] == 99) squares[",
    );
    project.edit(GOLDEN, VALUES, "{ all: poison }");
    project
        .run("run")
        .exits(0)
        .says("1 Warn")
        .says("no value is written");
    project.edit(CASE, "squares: exact", "squares: set");
    project.edit(GOLDEN, "{ all: poison }", "[]");
    project.run("run").exits(0).says("1 Warn");
}

#[test]
fn results_that_hold_whatever_the_shaders_do_are_an_error() {
    let project = Project::new();
    let idle = "[numthreads(1, 1, 1)] void main() { Out[0] = In[0]; }";
    let no_groups = "DispatchParameters: { DispatchGroupCount: [0, 1, 1] }\nBuffers:";
    for (test, code, why) in [
        (
            lit_test(idle, &[1, 2, 3, 4]).replace("Actual: Out", "Actual: In"),
            1,
            "can write",
        ),
        (
            lit_test(idle, &[0]).replace("Buffers:", no_groups),
            1,
            "traces nothing",
        ),
        (
            lit_test(idle, &[9]).replace("Actual: Out", "Actual: Expected"),
            2,
            "with itself",
        ),
    ] {
        project.write("idle.test", &test);
        project.run("run idle.test").exits(code).says(why);
    }
}

#[test]
fn lines_for_another_platform_may_stand_beside_those_that_are_read() {
    let project = Project::new();
    let piped = without_results().replace("%t.o\n", "%t.o | FileCheck %s\n");
    project.write(
        "a.test",
        &(piped + "# CHECK: Name: Out\n# METAL-NEXT: absent\n"),
    );
    project.run("run a.test").exits(0).says("1 Pass");
    project.write("a.test", &(marked_test(1, true) + "# METAL-NEXT: absent\n"));
    project.run("run a.test").exits(2).says("`METAL`");
}

#[test]
fn a_script_whose_checks_cannot_see_the_device_is_a_warning() {
    let project = Project::new();
    let start = "#!amber\nSHADER compute idle GLSL\n#version 450\n\
                 layout(binding = 0) buffer B { int value; };\nvoid main() { value = 1; }\nEND\n\
                 BUFFER bound DATA_TYPE int32 DATA 0 END\nBUFFER other DATA_TYPE int32 DATA 0 END\n\
                 PIPELINE compute p\nATTACH idle\n\
                 BIND BUFFER bound AS storage DESCRIPTOR_SET 0 BINDING 0\nEND\n";
    for (commands, tally) in [
        ("RUN p 1 1 1\nEXPECT bound IDX 0 EQ 1", "1 Pass"),
        ("EXPECT bound IDX 0 EQ 0", "1 Warn"),
        ("EXPECT bound IDX 0 EQ 0\nRUN p 1 1 1", "1 Warn"),
        ("RUN p 0 1 1\nEXPECT bound IDX 0 EQ 0", "1 Warn"),
        ("RUN p 1 1 1\nEXPECT other IDX 0 EQ 0", "1 Warn"),
        ("RUN p 1 1 1\nEXPECT bound EQ_BUFFER bound", "1 Warn"),
    ] {
        project.write("a.amber", &format!("{start}{commands}\n"));
        project.run("run a.amber").exits(0).says(tally);
    }
}
