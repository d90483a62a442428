//! `explore` finds, blames and groups planted faults.
//!
//! A fault is a script of `sed` on a module's text. Each file in `plants` has twenty, one a line,
//! which go into a compiler and into a driver by turns.

use super::*;
use serde_json::Value;

const LOGICAL_SHIFT: &str = "s/OpShiftRightArithmetic/OpShiftRightLogical/";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Party {
    Compiler,
    Driver,
}

impl Project {
    /// Explores with a planted fault. Where the edit would make a module invalid, it is not made.
    fn explore_with(&self, plant: &str, party: Party, arguments: &str) -> Finished {
        self.write("plant.sed", plant);
        self.script(
            "rewrite",
            r#"file=$(mktemp); trap 'rm -f "$file"*' EXIT; cat >"$file"
            spirv-dis --raw-id "$file" -o "$file.txt"
            version=$(sed -n 's/^; Version: //p' "$file.txt")
            sed -E -f plant.sed "$file.txt" >"$file.edited"
            if ! cmp -s "$file.txt" "$file.edited" &&
                spirv-as --target-env "spv$version" -o "$file.new" "$file.edited" &&
                spirv-val --target-env vulkan1.3 --scalar-block-layout "$file.new" 2>/dev/null
            then cat "$file.new"; else cat "$file"; fi"#,
        );
        let hlslc = Path::new(PROGRAM).with_file_name("hlslc");
        self.compiler("cc", &format!(r#"{hlslc:?} "$@" && ./rewrite <"$output" >"$output.new" && mv "$output.new" "$output""#));
        match party {
            Party::Compiler => self.run(&format!(
                "explore --compiler ./cc --device reference {arguments}"
            )),
            Party::Driver => self.run_with_faults(&format!("explore {arguments}"), "*=rewrite"),
        }
    }

    /// Whether a finding's case passes once the planted fault is gone. The others are real bugs.
    fn is_planted(&self, finding: &Value, party: Party) -> bool {
        let name = finding["name"].as_str().unwrap();
        let (reduced, seed) = (format!("out/{name}/reduced"), format!("out/{name}/seed"));
        let case = if self.path(&reduced).exists() {
            reduced
        } else {
            seed
        };
        let options = match (party, finding["compiler"].as_str().unwrap()) {
            (Party::Compiler, _) => "--device reference".to_owned(),
            (Party::Driver, compiler) => format!("--compiler {compiler}"),
        };
        self.command(&format!("run {case} {options} --out again"))
            .output()
            .unwrap()
            .status
            .success()
    }
}

#[test]
#[ignore = "takes minutes: scripts/test-slow runs it"]
fn a_drivers_fault_is_filed_once_and_then_known() {
    let project = Project::new();
    let explore = |arguments: &str| {
        project.explore_with(
            LOGICAL_SHIFT,
            Party::Driver,
            &format!("--seed 13 --count 1 {arguments}"),
        )
    };
    explore("--out first").exits(1).says("1 new finding");
    assert_eq!(project.verdicts("first"), ["driver (certain)"]);
    let name = project.json("first/explore.json")["new_findings"][0]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        project
            .read(&format!("first/{name}/export/report.md"))
            .contains(">>")
    );
    assert!(project.read("first/explore.html").contains(&name));

    project.run("init .").exits(0);
    project
        .run(&format!("adopt first/{name} --name found/shift"))
        .exits(0);
    project.run("run suites/found/shift").exits(0);
    project
        .run_with_faults("run suites/found/shift", "*=rewrite")
        .exits(1);
    explore("--out second --known suites")
        .exits(0)
        .says("0 new findings")
        .never_says("and 0 failures");
}

#[test]
fn a_fault_is_shrunk_to_its_one_instruction() {
    let project = Project::new();
    let arguments = "--seed 13 --count 1 --out out";
    project
        .explore_with(LOGICAL_SHIFT, Party::Compiler, arguments)
        .exits(1);
    assert_eq!(project.verdicts("out"), ["compiler (certain)"]);
    assert_eq!(
        project.findings("out")[0]["marks"],
        serde_json::json!(["ShiftRightArithmetic"])
    );
}

#[test]
fn a_known_fault_hides_its_like_only_until_it_is_mended() {
    let project = Project::new();
    let explore = |plant: &str, out: &str| {
        project.explore_with(
            plant,
            Party::Compiler,
            &format!("--seed 13 --count 1 --known known --out {out}"),
        )
    };
    std::fs::create_dir(project.path("known")).unwrap();
    explore(LOGICAL_SHIFT, "known/first").exits(1);
    explore(LOGICAL_SHIFT, "again")
        .exits(0)
        .says("known, 1 seed such as 13");
    // This fault has the same marks, but spares a shader as short as the known one.
    let only_with_builtins =
        r"/BuiltIn/h; /OpShiftRightArithmetic/ { G; s/Arithmetic(.*)\n.+/Logical\1/; s/\n$// }";
    explore(only_with_builtins, "later").exits(1);
}

#[test]
fn a_compilers_wrong_stride_is_found() {
    let project = Project::new();
    let arguments = "--seed 79 --count 1 --budget 1 --out out";
    project
        .explore_with(
            "s/ArrayStride 8$/ArrayStride 16/",
            Party::Compiler,
            arguments,
        )
        .exits(1);
    assert_eq!(project.verdicts("out"), ["compiler (certain)"]);
}

#[test]
#[ignore = "takes minutes: scripts/test-slow runs it"]
fn faults_of_one_compiler_are_told_apart() {
    let project = Project::new();
    // None is in the stages' own code, where it would fail most seeds and leave no time for the rest.
    let plants = [
        ("ShiftRightArithmetic", "ShiftRightLogical"),
        ("SLessThan", "ULessThan"),
        ("BitReverse", "Not"),
        ("SDiv", "SRem"),
        ("SNegate", "Not"),
    ];
    let script = plants
        .map(|(right, wrong)| format!("s/Op{right} /Op{wrong} /\n"))
        .concat();
    project
        .explore_with(&script, Party::Compiler, "--seed 0 --budget 240 --out out")
        .exits(1);
    let marks: Vec<_> = project
        .findings("out")
        .iter()
        .map(|it| it["marks"].clone())
        .collect();
    for (right, _) in plants {
        let own = marks
            .iter()
            .filter(|it| it.as_array().unwrap().contains(&right.into()));
        assert_eq!(own.count(), 1, "{right} in {marks:?}");
    }
}

/// What four minutes with a plant come to: the verdict of each finding that it has caused.
fn verdicts_with(plant: &str, party: Party) -> Vec<String> {
    let project = Project::new();
    project.explore_with(plant, party, "--seed 0 --budget 240 --out out");
    let mut findings = project.findings("out");
    findings.retain(|it| project.is_planted(it, party));
    let mut said = format!(
        "{party:?}, in {} cases: {plant}",
        project.json("out/explore.json")["cases"]
    );
    for it in &findings {
        said += &format!(
            "\n  {} {} x{} {} {}",
            it["name"], it["verdict"], it["failures"], it["fault"], it["marks"]
        );
    }
    println!("{said}");
    findings
        .iter()
        .map(|it| it["verdict"].as_str().unwrap().to_owned())
        .collect()
}

/// Of twenty plants, eighteen must be found. None may be blamed wrongly or reported more than three
/// times. The two parties are tried side by side.
fn finds_blames_and_groups(plants: &str) {
    assert_eq!(plants.lines().count(), 20);
    let with = |party: Party| -> Vec<_> {
        let own = plants.lines().skip(party as usize).step_by(2);
        own.map(|plant| (plant, party, verdicts_with(plant, party)))
            .collect()
    };
    let all = std::thread::scope(|scope| {
        let of_driver = scope.spawn(|| with(Party::Driver));
        [with(Party::Compiler), of_driver.join().unwrap()].concat()
    });
    for (plant, party, verdicts) in &all {
        let blame = format!("{party:?}").to_lowercase();
        let is_right = verdicts.iter().all(|it| it.starts_with(&blame));
        assert!(is_right && verdicts.len() <= 3, "{plant}: {verdicts:?}");
    }
    let missed: Vec<_> = all.iter().filter(|it| it.2.is_empty()).collect();
    assert!(missed.len() <= 2, "{missed:?}");
}

#[test]
#[ignore = "takes forty minutes: scripts/test-slow runs it"]
fn the_first_twenty_are_found_blamed_and_grouped() {
    finds_blames_and_groups(include_str!("plants/first.sed"));
}

#[test]
#[ignore = "takes forty minutes: scripts/test-slow runs it"]
fn the_second_twenty_are_found_blamed_and_grouped() {
    finds_blames_and_groups(include_str!("plants/second.sed"));
}
