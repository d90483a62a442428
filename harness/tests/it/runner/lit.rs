//! LLVM's offload tests can pass, and each of their checks can fail.

use super::*;

fn with_checks(checks: &str) -> String {
    marked_test(41, true).replace(
        "%t/pipeline.yaml %t.o",
        "%t/pipeline.yaml %t.o | FileCheck %s",
    ) + checks
}

#[test]
fn a_wrong_check_line_fails_and_its_rerun_command_does_the_same() {
    let project = Project::new();
    project.write(
        "cases/right.test",
        &with_checks("# CHECK: Name: Out\n# CHECK: Data: [ 42 ]\n"),
    );
    project.write(
        "cases/it's wrong.test",
        &with_checks("# CHECK: Name: Out\n# CHECK: Data: [ 43 ]\n"),
    );
    let finished = project
        .run("run cases --out out")
        .exits(1)
        .says("Device: ")
        .says("driver ");
    let finished = finished
        .says("line 21: `CHECK: Data: [ 43 ]` has no match")
        .says("Data: [ 42 ]");
    assert_eq!(project.status_list("out"), ["Fail", "Pass"]);

    let rerun = finished
        .text
        .lines()
        .find_map(|line| line.trim().strip_prefix("rerun: "))
        .unwrap();
    finish(
        Command::new("sh")
            .args(["-c", rerun])
            .current_dir(project.path("")),
    )
    .exits(1)
    .says("1 case in");
}

#[test]
fn a_wrong_result_names_the_element_and_both_values() {
    let project = Project::new();
    project.write("a.test", &marked_test(41, false));
    project
        .run("run a.test")
        .exits(1)
        .says("1 of 1 values differ (rule: exact)")
        .says("Out[0]: expected 41 (0x00000029), got 42 (0x0000002a)");
}

#[test]
fn a_validation_error_fails_the_case() {
    let project = Project::new();
    // The shader stores unsigned integers in a view of signed ones, and the values come out right
    // all the same.
    let test = marked_test(41, true).replace("RWStructuredBuffer", "RWBuffer");
    project.write(
        "a.test",
        &test.replace("Name: Out, Format: UInt32", "Name: Out, Format: Int32"),
    );
    project
        .run("run a.test --validation on")
        .exits(1)
        .says("validation: ")
        .says("VUID-");
}

#[test]
fn what_is_not_understood_is_an_error_with_its_line_and_the_rest_still_run() {
    let good = marked_test(41, true);
    let project = Project::new();
    project.write(
        "cases/good.test",
        &format!("\u{feff}{}", good.replace('\n', "\r\n")),
    );
    let bad = [
        (
            good.clone() + "# RUN: touch escaped\n",
            ":20: the command `touch` is not understood",
        ),
        (
            good.clone() + "# RUN: split-file %s %t && touch escaped\n",
            ":20: `&&` is not understood",
        ),
        (
            good.replace("-T cs_6_0", "-T cs_6_0 -Fc escaped"),
            ":18: `-Fc` is not allowed",
        ),
        (
            good.replace("FillSize", "FilSize"),
            ":9: Buffers[1]: unknown field `FilSize`",
        ),
        (
            good.replace("FillSize: 4", "FillSize: 9999999999"),
            "limit of 2 GiB",
        ),
        (
            good.replace("[1, 2, 3, 4]", "[1, two]"),
            "`two` is not a value of UInt32",
        ),
        (
            good.replace("#--- end", "#--- ../escaped"),
            ":16: `../escaped` is not a plain relative name",
        ),
        (
            good.replace("# RUN: %offloader", "# %offloader"),
            "nothing would be tested",
        ),
        (
            good.clone() + "# XFAIL: A &&\n",
            ":20: `A &&` is not a boolean expression",
        ),
        (
            good.clone() + &"# RUN: split-file %s %t\n".repeat(300),
            ":273: there are more directives than the limit",
        ),
        (
            (0..300).map(|index| format!("#--- {index}\n")).collect(),
            ":257: there are more sections than the limit",
        ),
        (with_checks(""), "there is no `CHECK:` line"),
    ];
    for (index, (text, _)) in bad.iter().enumerate() {
        project.write(&format!("cases/bad{index}.test"), text);
    }
    bad.iter().fold(
        project.run("run cases --out out").exits(2),
        |finished, (_, message)| finished.says(message),
    );
    assert_eq!(
        project
            .statuses("out")
            .iter()
            .filter(|(_, status)| *status == "Pass")
            .count(),
        1
    );
    assert!(!project.path("escaped").exists());
}

#[test]
fn features_decide_what_runs_and_what_may_fail() {
    let project = Project::new();
    project.write(
        "cases/a.test",
        &(marked_test(1, true) + "# REQUIRES: Extra\n"),
    );
    project.write(
        "cases/b.test",
        &(marked_test(2, false) + "# XFAIL: Vulkan && !Extra\n"),
    );
    project.write(
        "cases/c.test",
        &(marked_test(3, true) + "# XFAIL: DXC, Clang, Extra\n"),
    );
    project.write(
        "cases/d.test",
        "# UNSUPPORTED: !DirectX\n# RUN: only-for-directx\n",
    );
    project
        .run("run cases --out out")
        .exits(0)
        .says("REQUIRES: Extra");
    assert_eq!(
        project.status_list("out"),
        ["Skip", "ExpectedFail", "Pass", "Skip"]
    );
    project
        .run("run cases --out out --lit-feature Extra")
        .exits(1);
    assert_eq!(
        project.status_list("out"),
        ["Pass", "Fail", "UnexpectedImprovement(Pass)", "Skip"]
    );
    project
        .run("run cases/a.test")
        .exits(3)
        .says("Every case was skipped");
    project
        .run("run cases --filter nothing")
        .exits(3)
        .says("no case was selected");
    project
        .run("run cases --filter nothing --git-bisect")
        .exits(125);
}

#[test]
fn a_picture_is_compared_with_its_golden_and_a_difference_is_saved() {
    let project = Project::new();
    project.write("a.test", include_str!("fixtures/upper-half.test"));
    let golden = |is_red: fn(u32) -> bool| {
        let pixel = |_, y| {
            image::Rgba(if is_red(y) {
                [u16::MAX, 0, 0, u16::MAX]
            } else {
                [0; 4]
            })
        };
        image::ImageBuffer::from_fn(4, 4, pixel)
            .save(project.path("upper-half.png"))
            .unwrap();
    };
    golden(|y| y < 2);
    project.run("run a.test --lit-images .").exits(0);
    golden(|y| y >= 2);
    project
        .run("run a.test --lit-images . --out out")
        .exits(1)
        .says("16 of 16 pixels differ visibly");
    assert_eq!(
        project
            .read("out/report.html")
            .matches("data:image/png")
            .count(),
        3
    );
    image::GrayImage::new(5, 4)
        .save(project.path("upper-half.png"))
        .unwrap();
    project
        .run("run a.test --lit-images .")
        .exits(1)
        .says("upper-half.png is 5x4, and the image is 4x4");
    project
        .run("run a.test")
        .exits(3)
        .says("REQUIRES: goldenimage");
}
