//! Shards, and the reports of one run and of several.

use super::*;

#[test]
fn four_shards_merge_into_one_run_and_a_lost_one_is_named() {
    let project = Project::with_cases(10, |index| index != 4);
    project
        .run("run cases --out whole --validation off")
        .exits(1);
    for shard in 1..=4 {
        project
            .run(&format!(
                "run cases --out s{shard} --shard {shard}/4 --validation off"
            ))
            .exits((shard == 1).into());
    }
    assert_eq!(
        ["s1", "s2", "s3", "s4"].map(|shard| project.statuses(shard).len()),
        [3, 3, 2, 2]
    );
    project.run("merge s4 s3 s2 s1 --out merged").exits(1);
    assert_eq!(project.statuses("merged"), project.statuses("whole"));
    assert!(
        project
            .read("merged/report.html")
            .contains("Disassembly of source.hlsl")
    );

    let finished = project
        .run("merge s2 s3 s4 lost --out merged")
        .exits(1)
        .says("shard 1/4 is missing");
    finished
        .says("Missing 0000.test\nMissing 0004.test\nMissing 0008.test")
        .says("3 Missing, 7 Pass");
    project
        .run("merge s1 s1 --out merged")
        .exits(2)
        .says("both shard 1/4");
    project
        .run("merge s1 whole --out merged")
        .exits(2)
        .says("not shards of one run");
    project
        .run("merge s1 s2 --out s2")
        .exits(2)
        .says("would overwrite");
}

#[test]
fn diff_and_report_say_what_changed_and_when() {
    let project = Project::with_cases(4, |index| index != 1);
    let night = |name: &str, rules| {
        project.run_with_faults(&format!("run cases --validation off --out {name}"), rules)
    };
    night("monday", "1=chatter");
    project.set_case(1, true);
    project.write(
        "cases/0002.test",
        &(marked_test(2, true) + "# REQUIRES: Absent\n"),
    );
    night("tuesday", "70000=corrupt,70003=corrupt/2");
    night("wednesday", "70000=corrupt");

    let finished = project
        .run("diff monday tuesday")
        .exits(1)
        .says("Device unchanged")
        .says("Suite changed");
    let finished =
        finished.says("Regressions (1):\n  0000.test: Pass -> Fail (mismatch) [nothing changed]");
    let finished = finished
        .says("Fixes (1):\n  0001.test: Fail (mismatch) -> Pass [changed: case; same module]");
    finished.says("New skips (1):\n  0002.test: Pass -> Skip (REQUIRES: Absent)");
    project.run("diff tuesday wednesday").exits(0);

    let finished = project
        .run("report monday tuesday wednesday --out pages")
        .exits(0);
    finished
        .says(".FF  0000.test  first bad: tuesday")
        .says(".~.  0003.test  flaky");
    assert_eq!(
        project
            .read("pages/history.html")
            .matches("first bad: tuesday [nothing changed]")
            .count(),
        1
    );

    let log = project.read("monday/results.jsonl");
    project.write("cut/results.jsonl", &log[..100]);
    project.run("diff monday cut").exits(2).says("cut short");
    project.write(
        "cut/results.jsonl",
        &log.replacen("\"version\":2", "\"version\":99", 1),
    );
    project.run("diff monday cut").exits(2).says("version 99");
}

#[test]
fn hostile_names_and_messages_stay_text_in_every_report() {
    let name = "=<script>alert(\"a,b\")'\u{1b}[2J\u{7}\n]]>.test";
    let escaped = r#"=<script>alert("a,b")'\u{1b}[2J\u{7}\n]]>.test"#;
    let project = Project::new();
    project.write(&format!("cases/{name}"), &marked_test(1, true));
    project.compiler(
        "cc",
        r#"printf '</pre><script>alert(1)</script>\033[2J\000"a,b"'; exit 1"#,
    );
    let printed = [
        project
            .run("run cases --compiler ./cc --out out")
            .exits(1)
            .text,
        project.run("report out --out out").exits(0).text,
        project.run("merge out --out merged").exits(1).text,
    ];
    let pages = ["report.html", "history.html"].map(|file| project.read(&format!("out/{file}")));
    let others = ["junit.xml", "results.csv", "results.jsonl"]
        .map(|file| project.read(&format!("out/{file}")));
    for text in printed.iter().chain(&pages).chain(&others) {
        assert!(
            !text.contains(|c: char| c.is_control() && c != '\n'),
            "{text}"
        );
    }
    for page in &pages {
        assert!(
            !page.contains("<script>alert") && page.contains("&lt;script&gt;alert"),
            "{page}"
        );
    }
    let junit = roxmltree::Document::parse(&others[0]).unwrap();
    let case = junit
        .descendants()
        .find(|node| node.has_tag_name("testcase"))
        .unwrap();
    assert_eq!(case.attribute("name"), Some(escaped));
    assert!(
        case.first_element_child()
            .unwrap()
            .text()
            .unwrap()
            .contains("</pre><script>alert(1)</script>\\u{1b}")
    );
    assert_eq!(
        project.statuses("out"),
        [(format!("'{escaped}"), "Fail".to_owned())].into()
    );
    project
        .run("run cases --compiler ./cc --baseline out/results.csv")
        .exits(0);
}

#[test]
fn the_nightly_script_keeps_an_archive_with_a_baseline() {
    let project = Project::with_cases(2, |index| index == 0);
    let night = |date| {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/nightly"));
        script.args(["the archive", "cases", "--validation", "off"]);
        finish(
            script
                .current_dir(project.path(""))
                .env("SHADERPROOF", PROGRAM)
                .env("EXPLORE", "--count 2 --device 'reference'")
                .env("NIGHT", date),
        )
    };
    night("2030-01-01").exits(1);
    project.write(
        "the archive/baseline.csv",
        &project.read("the archive/latest/results.csv"),
    );
    night("2030-01-02")
        .exits(0)
        .says("Since 2030-01-01")
        .says("No case changed");
    assert!(
        project
            .read("the archive/latest/explore/explore.html")
            .contains("2 cases")
    );
    project.set_case(0, false);
    night("2030-01-03")
        .exits(1)
        .says("Regressions (1):\n  0000.test");
    assert!(
        project
            .read("the archive/history.html")
            .contains("first bad: 2030-01-03")
    );
}

#[test]
fn verdicts_and_new_problems_survive_a_merge() {
    let project = Project::with_cases(2, |index| index == 1);
    project
        .run("run cases --out before --validation off")
        .exits(1);
    project.set_case(1, false);
    for shard in 1..=2 {
        let arguments = format!("run cases --out s{shard} --shard {shard}/2 --validation off");
        project
            .run(&format!("{arguments} --triage"))
            .exits(1)
            .says("Triaging");
        project
            .run(&format!("{arguments} --triage --resume"))
            .exits(1)
            .never_says("Triaging");
    }
    let merged = project
        .run("merge s1 s2 --out merged --since before")
        .exits(1);
    merged.says("2 distinct problems, 1 new since before:\n  [new] [blame: case] 0001.test");
    let damaged = project
        .run("merge s1 s2 --out merged --since absent")
        .exits(1);
    damaged
        .says("warning: cannot read absent")
        .says("2 distinct problems:");
}
