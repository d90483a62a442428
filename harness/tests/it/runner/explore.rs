//! `explore`: its cases are right by three opinions, and its runs can be shared, resumed and trusted.

use super::*;
use serde_json::Value;

impl Project {
    pub(super) fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The `finding.json` of each new finding in `folder`.
    pub(super) fn findings(&self, folder: &str) -> Vec<Value> {
        let state = self.json(&format!("{folder}/explore.json"));
        let names = state["new_findings"].as_array().unwrap().iter();
        let finding =
            |name: &Value| self.json(&format!("{folder}/{}/finding.json", name.as_str().unwrap()));
        names.map(finding).collect()
    }

    pub(super) fn verdicts(&self, folder: &str) -> Vec<String> {
        let findings = self.findings(folder);
        findings
            .iter()
            .map(|it| it["verdict"].as_str().unwrap().to_owned())
            .collect()
    }
}

#[test]
fn the_evaluator_the_compilers_and_the_reference_agree() {
    let project = Project::new();
    project
        .run("explore --seed 0 --count 150 --device reference --out out")
        .exits(0)
        .says("150 cases");
    assert!(
        project.json("out/explore.json")["cells"]
            .as_array()
            .unwrap()
            .len()
            > 40
    );
}

#[test]
fn generated_cases_are_sound_and_pass_as_portable_hlsl() {
    let project = Project::new();
    project
        .run("explore --seed 1000 --count 12 --write-cases --out cases")
        .exits(0);
    project
        .run("audit cases")
        .exits(0)
        .says("12 cases: 12 sound");
    project
        .run("run cases --compiler portable-hlslc --device reference")
        .exits(0)
        .says("12 Pass");
}

/// A change of this hash raises the generator's version.
#[test]
fn a_seed_is_the_same_case_everywhere() {
    let project = Project::new();
    project
        .run("explore --seed 7 --count 40 --write-cases --out cases")
        .exits(0);
    project
        .shell("export LC_ALL=C; cat cases/*.* cases/golden/* | sha256sum")
        .says("2e59bfe2e18ade31");
}

#[test]
fn a_generated_program_compiles_alike_from_its_ir() {
    let project = Project::new();
    project
        .run("explore --seed 2000 --count 30 --write-cases --out cases")
        .exits(0);
    let compile = |flags: &[&str], source: &str| {
        let options = hlslc::Options::parse(flags).unwrap();
        let compiled = hlslc::compile("generated.hlsl", source, &options, &hlslc::NoIncludes);
        compiled
            .output
            .unwrap_or_else(|| panic!("{}\n{source}", compiled.diagnostics))
    };
    let names = (2000..2030).map(|seed| project.path(&format!("cases/seed-{seed}.compute.hlsl")));
    let sources: Vec<_> = names.flat_map(std::fs::read_to_string).collect();
    assert!(sources.len() > 5);
    for source in sources {
        let flags = [
            "-Tcs_6_2",
            "-enable-16bit-types",
            "-fspv-target-env=vulkan1.2",
        ];
        let lowered = compile(
            &[&flags[..], &["--passes=", "--emit", "ir"]].concat(),
            &source,
        );
        let from_ir = compile(&["--from-ir"], &String::from_utf8(lowered).unwrap());
        assert!(from_ir == compile(&flags, &source), "{source}");
    }
}

#[test]
fn shards_share_the_seeds_and_a_finished_run_resumes_with_none() {
    let project = Project::new();
    let arguments = "explore --seed 50 --count 9 --device reference";
    project
        .run(&format!("{arguments} --shard 1/2 --out a"))
        .exits(0)
        .says("5 cases");
    project
        .run(&format!("{arguments} --shard 2/2 --out b"))
        .exits(0)
        .says("4 cases");
    project
        .run(&format!("{arguments} --shard 2/2 --out b --resume"))
        .exits(0)
        .says("4 cases");
    project
        .run(&format!("{arguments} --out b --resume"))
        .exits(2)
        .says("cannot resume");
}

#[test]
fn a_run_of_a_few_seeds_resumes_with_the_next() {
    let project = Project::new();
    let explore = "explore --seed 50 --device reference --out out";
    project.run(&format!("{explore} --count 2")).exits(0);
    project
        .run(&format!("{explore} --count 5 --resume"))
        .exits(0)
        .says("from 52")
        .says("5 cases");
}

#[test]
fn a_compiler_that_compiles_nothing_is_no_finding() {
    let project = Project::new();
    project.compiler("cc", "exit 127");
    for compiler in ["--compiler ./cc", "--compiler-flag -bogus"] {
        project
            .run(&format!(
                "explore --seed 2 --count 1 --device reference --out out {compiler}"
            ))
            .exits(3)
            .says("cannot compile an empty shader");
    }
}

impl Project {
    /// Explores one seed with hlslc, which first runs `fault` on any shader that has a buffer.
    fn explore_with_compiler(&self, fault: &str) -> Finished {
        let hlslc = Path::new(PROGRAM).with_file_name("hlslc");
        self.compiler(
            "cc",
            &format!(
                r#"for input; do :; done
            if grep -q StructuredBuffer "$input"; then {fault}; fi; exec {hlslc:?} "$@""#
            ),
        );
        self.run(
            "explore --seed 2 --count 1 --budget 1 --compiler ./cc --device reference --out out",
        )
    }
}

#[test]
fn another_crash_on_the_same_seed_is_another_finding() {
    let project = Project::new();
    let crash = |place: &str| {
        project.explore_with_compiler(&format!(
            "echo 'Assertion failed in {place}'; kill -ABRT $$"
        ))
    };
    crash("lowerSwitch").exits(1);
    crash("foldXor").exits(1);
    assert!(
        project
            .read("out/seed-2/finding.json")
            .contains("lowerSwitch")
    );
    assert!(
        project
            .read("out/seed-2-2/finding.json")
            .contains("foldXor")
    );
    project.run("init .").exits(0);
    project
        .run("adopt out/seed-2 --name .hidden")
        .exits(2)
        .says("is no name for a case");
}

#[test]
fn a_failure_that_does_not_repeat_is_flaky() {
    let project = Project::new();
    project
        .explore_with_compiler("if mkdir once; then kill -SEGV $$; fi")
        .exits(1)
        .says("in one run, and in none after it");
    assert_eq!(project.verdicts("out"), ["flaky"]);
    assert!(project.path("out/seed-2/failure").is_dir());
}

#[test]
fn a_buffer_that_only_discarded_pixels_would_write_is_not_checked() {
    let project = Project::new();
    for seed in [1139, 1367] {
        project
            .run(&format!(
                "explore --seed {seed} --count 1 --compiler hlslc --device reference --out out"
            ))
            .exits(0)
            .says("1 case");
    }
}
