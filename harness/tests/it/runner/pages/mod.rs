//! The three pages in a browser, by keyboard. Pictures of them are left in `target/tmp/pages`.

mod browser;

use super::*;
use browser::Browser;

const PICTURE_CASE: &str = "source: { hlsl: fade.hlsl }
shaders: { vertex: {}, pixel: {} }
images: { color: { format: rgba8_unorm, size: [8, 8] } }
targets: [color]
draw: { vertices: 3 }
expect: { color: exact }
axes: { copy: { a: {}, b: {}, c: {} } }";

const PICTURE_SHADER: &str = "#if SHADER_VERTEX
float4 main(uint i : SV_VertexID) : SV_Position {
  return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
}
#else
float4 main(float4 at : SV_Position) : SV_Target { return float4(0, 1, 0, at.x < 8); }
#endif";

/// An archive of three nights. The last has a case of every status, and a worker's death.
fn archive() -> Project {
    let project = Project::new();
    for index in 0..7 {
        let test = marked_test(FIRST_MARK + index, ![1, 5].contains(&index));
        project.write(&format!("suites/{}", case_name(index)), &test);
    }
    project.write(
        "suites/skipped.test",
        &(marked_test(1, true) + "# REQUIRES: Absent\n"),
    );
    project.write(
        "suites/depth & co.amber",
        include_str!("../fixtures/depth.amber"),
    );
    project.write("suites/fade.yaml", PICTURE_CASE);
    project.write("suites/fade.hlsl", PICTURE_SHADER);
    let golden = "golden_version: 1\nderivation: It is green.\nresults: { color: { all: { all: [0, 255, 0, 255] } } }";
    project.write("golden/fade.yaml", golden);
    project.write("archive/baseline.csv", "0005.test,Fail\n");
    let night = |date: &str, rules: &str, more: &[&str]| {
        let mut script = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/nightly"));
        script
            .args("archive suites --validation off --device lavapipe --timeout 2 -j 1".split(' '));
        script.args(more).current_dir(project.path(""));
        script.envs(fault_layer::environment(project.0.path(), rules));
        finish(script.env("SHADERPROOF", PROGRAM).env("NIGHT", date)).exits(1)
    };
    night("2030-01-01", "", &[]);
    project.edit("suites/fade.hlsl", "at.x < 8", "at.x < 4");
    night("2030-01-02", "", &[]).says("2 distinct problems, 1 new since 2030-01-01");
    let rules = "70002=hang,70003=corrupt/99,70004=crash/99";
    night("2030-01-03", rules, &["--env", "LP_PERF=no_depth,no_blend"])
        .says("5 distinct problems, 3 new since 2030-01-02")
        .says("[new] [blame: driver] 0002.test: timeout")
        .never_says("Triaging fade");
    project
}

#[test]
fn a_morning_leads_from_the_history_to_a_rerun() {
    let project = archive();
    let mut browser = Browser::start();
    browser.open(&project.path("archive/latest/report.html"));
    the_first_screen_has_each_problem(&mut browser);
    filters_live_in_the_address(&mut browser);

    browser.open(&project.path("archive/history.html"));
    browser.shows(".remark", "first bad: 2030-01-02 [changed: case, module]");
    browser.tab_to(".remark summary", "environment (LP_PERF)");
    browser.search("depth");
    browser.tab_to(".remark summary", "first bad: 2030-01-03");
    browser.press("Enter");
    browser.shows(".remark", "LP_PERF=no_depth,no_blend was set");
    let bisect = browser.texts(".command pre").remove(0);
    project.shell(&bisect).exits(0).says("no_depth");
    browser.photograph("history-command");

    browser.search("fade");
    browser.tab_to("a.cell", "");
    for key in ["ArrowDown", "ArrowRight"] {
        browser.press(key);
    }
    browser.leave(|browser| browser.press("Enter"));
    browser.holds("location.href.endsWith('/2030-01-02/report.html#case=fade.b')");
    a_case_shows_all_that_differs(&mut browser);

    browser.tab_to(".chosen .copy", "");
    browser.press("Enter");
    browser.wait_for("document.activeElement.textContent == 'Copied'");
    let rerun = browser.eval("navigator.clipboard.readText()");
    // A colleague has the same files in another folder.
    let colleague = Project::new();
    let copy = format!(
        "cp -r '{0}/suites' '{0}/golden' .",
        project.path("").display()
    );
    colleague.shell(&copy).exits(0);
    colleague
        .shell(rerun.as_str().unwrap())
        .exits(1)
        .says("Fail fade.b")
        .says("1 case in");
}

fn the_first_screen_has_each_problem(browser: &mut Browser) {
    browser.shows("h1", "5 distinct problems, 3 new since 2030-01-02");
    let lines = browser.texts(".group > summary");
    let expected = [
        "A worker died new under 0004.test: the worker was ended by signal: 11",
        "Timeout new blame: driver 0002.test",
        "Fail new blame: driver depth & co.amber",
        "Fail blame: case fade.a",
        "Fail blame: case 0001.test",
        "Flake 0003.test mismatch",
        "ExpectedFail 0005.test",
        "Skip skipped.test REQUIRES: Absent",
    ];
    assert_eq!(lines.len(), expected.len(), "{lines:#?}");
    for (line, start) in lines.iter().zip(expected) {
        assert!(line.starts_with(start), "{line}");
    }
    browser.shows(
        ".group > summary",
        "fade.a and 2 more mismatch: color: 32 of 64 pixels",
    );
    browser.holds("document.querySelectorAll('.group')[4].getBoundingClientRect().bottom < 800");
    browser.check_on_a_phone("report");
}

fn filters_live_in_the_address(browser: &mut Browser) {
    browser.search("FragCoord pixels");
    assert_eq!(browser.texts(".case .name").len(), 4);
    browser.search("0006.test");
    browser.shows("#withheld", "The filters hide 1 match: Pass");
    browser.tab_to("#withheld button", "");
    browser.press("Enter");
    browser.reload();
    assert_eq!(browser.texts(".case .name"), ["0006.test"]);
    browser.eval("history.back()");
    browser.wait_for("!document.querySelector('[value=Pass]').checked");
    browser.eval("history.back()");
    browser.wait_for("document.getElementById('search').value == ''");
    browser.tab_to("[value=Fail]", "");
    browser.press(" ");
    assert_eq!(browser.texts(".group > summary").len(), 5);
}

fn a_case_shows_all_that_differs(browser: &mut Browser) {
    browser.shows(".chosen .name", "fade.b");
    browser.shows(".verdict", "Triage of fade.a: Verdict: case");
    browser.shows(".chosen figcaption", "color: actual alpha");
    browser.shows(".chosen .key", "was never written");
    browser.shows(".chosen summary", "Source of fade.hlsl (pixel)");
    browser.shows(".chosen summary", "Disassembly of fade.hlsl (vertex)");
    browser.holds(
        "new Set([...document.querySelectorAll('.chosen img')].map(it => it.src)).size == 4",
    );
    browser.check_on_a_phone("report-case");
    browser.tab_to(".chosen summary", "All values that differ");
    browser.press("Enter");
    browser.shows(".chosen pre", "color pixel (7, 7) channel a: expected 255");
}

#[test]
fn a_bundled_cases_rerun_command_names_no_cache() {
    let project = Project::new();
    project.compiler("cc", "exit 1");
    let name = "vertex/instance-index";
    let failed = project
        .run(&format!("run --filter ^{name} --compiler ./cc -j 1"))
        .exits(1);
    assert!(
        failed
            .rerun()
            .contains(&format!("run --bundled --case {name}")),
        "{}",
        failed.rerun()
    );
    project.shell(failed.rerun()).exits(1).says("1 Fail");
}

/// 30 nights of 10,000 cases, made from the log of one. A thousand break on the twentieth night,
/// with a new driver, and the last night lacks a hundred.
fn large_archive() -> Project {
    let project = Project::with_cases(2, |index| index == 0);
    project
        .run("run cases --out seed --validation off -j 1")
        .exits(1);
    let log = project.read("seed/results.jsonl");
    let lines: Vec<_> = log.lines().collect();
    let mut header: serde_json::Value = serde_json::from_str(lines[0]).unwrap();
    let names: Vec<_> = (0..10_000)
        .map(|index| format!("folder/case-{index:04}"))
        .collect();
    header["cases"] = names.iter().map(|name| (name.clone(), "hash")).collect();
    for night in 1..=30 {
        let has_broken = night >= 20;
        header["started"] = format!("2030-01-{night:02}T02:00:00Z").into();
        header["device"]["driver_info"] = format!("Mesa 26.2.{}", u8::from(has_broken)).into();
        let mut log = format!("{header}\n");
        for (index, name) in names
            .iter()
            .enumerate()
            .skip(if night == 30 { 100 } else { 0 })
        {
            let seed = usize::from(has_broken && index % 10 == 0);
            log += &lines[1 + seed].replacen(&case_name(seed as u32), name, 1);
            log += "\n";
        }
        log = log.replace(r#","provisional":true"#, "") + lines.last().unwrap() + "\n";
        project.write(&format!("nights/{night:02}/results.jsonl"), &log);
        // Only the last night's page is looked at, so the others need not be made.
        for report in ["results.csv", "junit.xml", "report.html"]
            .iter()
            .filter(|_| night < 30)
        {
            project.write(&format!("nights/{night:02}/{report}"), "");
        }
    }
    project
        .shell("shaderproof report nights/* --out .")
        .exits(0);
    project
}

#[test]
fn a_month_of_ten_thousand_cases_can_be_read() {
    let project = large_archive();
    let mut browser = Browser::start();
    browser.open(&project.path("history.html"));
    browser.shows("#shown", "1090 of 10000 shown");
    browser.tab_to(".remark summary", "first bad: 20 [changed: driver, module]");
    browser.press("Enter");
    browser.shows(".command pre", "--good mesa-26.2.0 --bad mesa-26.2.1");
    browser.check_on_a_phone("history");
    assert_eq!(browser.texts("tbody th").len(), 200);
    browser.eval("document.getElementById('more').click()");
    assert_eq!(browser.texts("tbody th").len(), 400);

    browser.search("case-9999");
    browser.tab_to("#withheld button", "");
    browser.press("Enter");
    browser.tab_to("a.cell", "");
    (0..29).for_each(|_| browser.press("ArrowRight"));
    browser.leave(|browser| browser.press("Enter"));
    browser.shows(".chosen .name", "folder/case-9999");
    browser.shows("h1", "2 distinct problems");
    browser.shows(".group > summary", "Missing folder/case-0000 and 99 more");
    browser.holds("document.querySelector('.chosen').getBoundingClientRect().top < 800");
}

#[test]
fn the_matrix_names_cases_and_its_panel_closes() {
    let project = Project::new();
    let cases = only(&["vertex/instance-index.semantic"]);
    project
        .run(&format!("coverage {cases} --validation off --out out"))
        .exits(0);
    let mut browser = Browser::start();
    browser.open(&project.path("out/coverage.html"));
    browser.holds(r"/with hlslc .*, at \d{4}-\d\d-\d\dT/.test(document.body.innerText)");
    browser.check_on_a_phone("matrix");

    browser.search("instance-index");
    assert_eq!(browser.texts("tbody th"), ["InstanceIndex in"]);
    browser.tab_to("a.cell", "");
    browser.press("Enter");
    browser.reload();
    browser.shows(".panel", "Cases: vertex/instance-index.semantic");
    browser.shows(".panel li", "caught by vertex/instance-index.semantic");
    browser.photograph("matrix-panel");
    // The focus is on the panel's button, and then on its cell again.
    for key in ["Enter", "Enter", "Escape"] {
        let was_open = !browser.texts(".panel").is_empty();
        browser.press(key);
        assert_eq!(browser.texts(".panel").is_empty(), was_open, "{key}");
    }
    browser.holds("location.hash == '#q=instance-index'");
}
