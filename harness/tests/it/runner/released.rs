//! What the first release stored still opens, and means what it meant. `tests/released/README.md`
//! says how the files were made.

use super::*;
use serde_json::Value;

/// A copy of the released files, since commands write beside them.
fn released() -> Project {
    let project = Project::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/v1");
    for entry in walkdir::WalkDir::new(&folder).min_depth(1) {
        let path = entry.unwrap().into_path();
        let copy = project.path(path.strip_prefix(&folder).unwrap().to_str().unwrap());
        if path.is_dir() {
            std::fs::create_dir(copy).unwrap();
        } else {
            std::fs::copy(path, copy).unwrap();
        }
    }
    project
}

fn json(project: &Project, name: &str) -> Value {
    serde_json::from_str(&project.read(name)).unwrap()
}

fn events(project: &Project, folder: &str) -> Vec<Value> {
    let log = project.read(&format!("{folder}/results.jsonl"));
    log.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Today's value may have more keys than the released one, and a later version.
#[track_caller]
fn assert_keeps(today: &Value, released: &Value, place: &str) {
    match (today, released) {
        (Value::Object(today), Value::Object(released)) => {
            for (key, value) in released.iter().filter(|(key, _)| *key != "version") {
                let place = format!("{place}.{key}");
                let kept = today.get(key).unwrap_or_else(|| panic!("{place} is gone"));
                assert_keeps(kept, value, &place);
            }
        }
        (Value::Array(today), Value::Array(released)) => {
            assert_eq!(today.len(), released.len(), "{place}");
            for (index, (kept, value)) in today.iter().zip(released).enumerate() {
                assert_keeps(kept, value, &format!("{place}[{index}]"));
            }
        }
        _ => assert_eq!(today, released, "{place}"),
    }
}

#[test]
fn cases_goldens_and_expectations_give_the_released_results() {
    let project = released();
    project
        .run("run suites --device lavapipe --out today")
        .exits(0);
    assert_eq!(
        project.status_list("today"),
        ["Pass", "Pass", "Pass", "Pass", "ExpectedFail"]
    );
    assert_eq!(project.statuses("today"), project.statuses("results"));
    project
        .run("diff results today")
        .exits(0)
        .says("No case changed its result");

    // `--resume`, `merge` and `diff` compare these hashes with stored ones.
    let (today, released) = (events(&project, "today"), events(&project, "results"));
    for key in ["cases", "suite_hash", "expectations_hash"] {
        assert_eq!(today[0][key], released[0][key], "{key}");
    }
}

#[test]
fn a_results_folder_is_read_whole() {
    let project = released();
    project
        .run("merge results --out merged")
        .exits(0)
        .says("1 ExpectedFail, 4 Pass");
    assert_eq!(
        project.read("merged/results.csv"),
        project.read("results/results.csv")
    );
    let page = project.read("merged/report.html");
    assert!(page.contains("Disassembly of squares.hlsl"), "{page}");

    // A merge writes the results in the order of their names.
    let [merged, released] = ["merged", "results"].map(|folder| {
        let mut events = events(&project, folder);
        events.sort_by_key(|event| (event["event"].to_string(), event["name"].to_string()));
        Value::Array(events)
    });
    assert_keeps(&merged, &released, "results.jsonl");
}

#[test]
fn a_results_csv_is_a_baseline() {
    let project = released();
    let arguments = "suites/wrong.yaml --no-expectations --baseline results/results.csv";
    project
        .run(&format!("run {arguments}"))
        .exits(0)
        .says("1 ExpectedFail");
}

#[test]
fn a_coverage_file_is_read_whole() {
    let project = released();
    project
        .run("coverage --merge coverage.json --out merged")
        .exits(0)
        .says("1 proven, 1 exercised, 0 failing, 0 unsupported, 293 untested");
    assert!(
        project
            .read("merged/coverage.csv")
            .contains("\nWorkgroupId,compute,in,proven\n")
    );
    let merged = json(&project, "merged/coverage.json");
    assert_keeps(&merged, &json(&project, "coverage.json"), "coverage.json");
}

/// Only users' scripts read a verdict, so the same fault must give them the same keys and values.
#[test]
fn a_verdict_keeps_its_keys() {
    let project = released();
    project.add_second_driver();
    project.miscompiler("miscompile", r"s/\] \* numbers/] + numbers/");
    let arguments = "--compiler ./miscompile --driver second.json --device lavapipe --repeats 2";
    project
        .run(&format!(
            "triage suites/squares.yaml {arguments} --out today"
        ))
        .exits(1);

    let (today, released) = (
        json(&project, "today/verdict.json"),
        json(&project, "verdict.json"),
    );
    for key in ["blame", "case", "experiment", "party", "rate"] {
        assert_eq!(today.get(key), released.get(key), "{key}");
    }
    // The reference settles what two drivers could only make likely.
    assert_eq!(released["confidence"], "likely");
    assert_eq!(today["confidence"], "certain");
    for key in ["compiler", "failures", "outcome", "runs"] {
        assert_keeps(&today["matrix"][0][key], &released["matrix"][0][key], key);
    }
    // These hold prose, or name devices and modules, which differ from one machine to another.
    for list in ["/evidence", "/interface_difference", "/matrix/0/modules"] {
        assert!(today.pointer(list).is_some_and(Value::is_array), "{list}");
    }
    assert!(today["matrix"][0]["device"].is_string());
}

#[test]
fn reduced_cases_run_their_stored_plans() {
    let project = released();
    project
        .run("run reduced --device lavapipe")
        .exits(0)
        .says("2 Pass");

    // The planted faults still show, in the words that the cases stored.
    for entry in walkdir::WalkDir::new(project.path("reduced")) {
        let path = entry.unwrap().into_path();
        if path
            .extension()
            .is_some_and(|extension| extension == "hlsl")
        {
            let source = std::fs::read_to_string(&path).unwrap();
            std::fs::write(path, source.replace("255", "127")).unwrap();
        }
    }
    project
        .run("run reduced --device lavapipe")
        .exits(1)
        .says("color: at byte 12: expected 4291297283 (0xffc80003), got 4291297286")
        .says("seen: at byte 44: expected 255 (0x000000ff), got 127");
}

#[test]
fn an_exported_folder_replays_its_faulty_module() {
    released()
        .run("run exported")
        .exits(1)
        .says("squares[3]: expected 49 (0x00000031), actual 14 (0x0000000e)");
}

#[test]
fn a_newer_version_of_each_format_is_refused_as_such() {
    for (file, key, command) in [
        ("suites/ray.yaml", "version: ", "list suites/ray.yaml"),
        (
            "golden/ray.yaml",
            "golden_version: ",
            "list suites/ray.yaml",
        ),
        ("expectations.yaml", "version: ", "run suites/ray.yaml"),
        (
            "reduced/ray/reduced.yaml",
            "reduced_version: ",
            "list reduced",
        ),
        ("exported/replay.yaml", "replay_version: ", "list exported"),
        (
            "results/results.jsonl",
            "\"version\":",
            "report results --out history",
        ),
        (
            "coverage.json",
            "\"version\": ",
            "coverage --merge coverage.json",
        ),
    ] {
        let project = released();
        // A newer file also has keys that this program does not know.
        let newer = if file.ends_with(".yaml") {
            format!("{key}999\nunknown: 1")
        } else {
            format!("{key}999, \"unknown\": 1")
        };
        project.write(
            file,
            &project.read(file).replacen(&format!("{key}1"), &newer, 1),
        );
        project
            .run(command)
            .exits(2)
            .says(file)
            .says("the file has version 999, and this program reads version");
    }
}

#[test]
fn every_released_command_keeps_its_flags() {
    let project = released();
    let commands = project.read("flags.txt");
    assert_eq!(commands.lines().count(), 19);
    for line in commands.lines() {
        let (command, flags) = line.split_once(':').unwrap();
        let help = project.run(&format!("{command} --help")).exits(0).text;
        let words: Vec<_> = help.split([' ', ',', '\n']).collect();
        for flag in flags.split_whitespace() {
            assert!(words.contains(&flag), "`{command}` has lost {flag}");
        }
    }
}
