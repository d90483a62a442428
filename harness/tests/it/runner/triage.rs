//! Faults of compilers, drivers and cases, each of which `triage` must lay at the right door.

use super::compilers::{COMPILE, miscompile};
use super::*;

impl Project {
    /// Makes `second.json` the manifest of the distribution's lavapipe, which must not be the
    /// default device too.
    pub(super) fn add_second_driver(&self) {
        const ADVICE: &str = "the test needs two builds of lavapipe, which scripts/test installs";
        let manifests = std::fs::read_dir("/usr/share/vulkan/icd.d").expect(ADVICE);
        let lavapipe = manifests
            .map(|file| file.unwrap().path())
            .find(|path| path.to_string_lossy().contains("lvp_icd"));
        std::fs::copy(lavapipe.expect(ADVICE), self.path("second.json")).unwrap();

        static IS_ANOTHER: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
        let is_another = *IS_ANOTHER.get_or_init(|| {
            let second = finish(
                self.command("devices")
                    .env("VK_DRIVER_FILES", self.path("second.json")),
            );
            second.text != self.run("devices").text
        });
        assert!(is_another, "{ADVICE}");
    }
}

#[derive(Clone)]
enum Fault {
    None,
    /// The body of a compiler.
    Compiler(String),
    /// A rule of the fault layer, for the module.
    Driver(&'static str),
    /// The expected values are off by one.
    Golden,
    /// A script of `sed` has changed the source.
    Source(&'static str),
}

#[derive(Clone)]
struct Plant {
    /// It runs for `i` from 0 to 3, with `x` holding `In[i]` and the mark.
    body: &'static str,
    expected: [u32; 4],
    fault: Fault,
    /// As the verdict's line has it, such as `driver (certain)` without the party.
    verdict: &'static str,
}

const X: [u32; 4] = [1 ^ 70_000, 2 ^ 70_000, 3 ^ 70_000, 4 ^ 70_000];

/// Each shader with its results, an edit that makes it wrong, and one that makes it undefined.
fn shaders() -> [(&'static str, [u32; 4], &'static str, &'static str); 6] {
    [
        (
            "Out[i] = x + 5;",
            X.map(|x| x + 5),
            r"s/x \+ 5/x - 5/",
            r"s/Out\[i\] =/Out[0] =/",
        ),
        (
            "uint s = 0; for (uint k = 0; k < In[i]; k++) s += x; Out[i] = s;",
            [X[0], 2 * X[1], 3 * X[2], 4 * X[3]],
            "s/k < /k <= /",
            "s/s = 0/s/",
        ),
        (
            "uint a[4] = { 1, 2, 3, x }; Out[i] = a[3 - i];",
            [X[0], 3, 2, 1],
            "s/3 - i/i/",
            "s/3 - i/4 - i/",
        ),
        (
            "cells[i] = x; GroupMemoryBarrierWithGroupSync(); Out[i] = cells[3 - i];",
            [X[3], X[2], X[1], X[0]],
            "s/= x; Group/= i; Group/",
            r"s/GroupMemoryBarrierWithGroupSync\(\);//",
        ),
        (
            "Out[i] = i > 1 ? x / In[i] : x >> i;",
            [X[0], X[1] >> 1, X[2] / 3, X[3] / 4],
            "s/>> i/<< i/",
            r"s/x \/ In\[i\]/x \/ (In[i] - 3)/",
        ),
        (
            "Out[i] = (uint)(x * 0.5 + 1);",
            X.map(|x| x / 2 + 1),
            "s/0.5/0.25/",
            "s/0.5/-0.5/",
        ),
    ]
}

fn plants() -> Vec<Plant> {
    let mut plants = Vec::new();
    let deaths = ["crash", "lose-device", "crash-compiling"]
        .into_iter()
        .cycle();
    for ((body, expected, wrong, undefined), death) in shaders().into_iter().zip(deaths) {
        let faults = [
            (Fault::Compiler(miscompile(wrong)), "compiler (certain)"),
            (Fault::Compiler(miscompile(undefined)), "compiler (certain)"),
            (Fault::Source(wrong), "case (certain)"),
            (Fault::Source(undefined), "case (certain)"),
            (Fault::Golden, "case (certain)"),
            (Fault::Driver("corrupt"), "driver (certain)"),
            (Fault::Driver(death), "driver (certain)"),
            (Fault::Driver("out-of-memory"), "driver (likely)"),
            (Fault::Driver("corrupt/3"), "flaky"),
        ];
        plants.extend(faults.map(|(fault, verdict)| Plant {
            body,
            expected,
            fault,
            verdict,
        }));
    }
    plants
}

/// Faults that do not depend on the shader.
fn other_plants() -> Vec<Plant> {
    let (body, expected, wrong, _) = shaders()[0];
    let compiler = |body: &str| Fault::Compiler(body.into());
    let one_in_three = format!(
        "echo >>count; if (($(wc -l <count) % 3 == 1)); then {}; else {COMPILE}; fi",
        miscompile(wrong)
    );
    let faults = [
        (compiler("echo text >\"$output\""), "compiler (certain)"),
        (compiler("kill -SEGV $$"), "compiler (certain)"),
        (compiler("echo error: no; exit 1"), "compiler (likely)"),
        (compiler(&one_in_three), "flaky"),
        (Fault::Source("s/x + 5/x +/;s/5;/;/"), "case (likely)"),
        (Fault::None, "none"),
    ];
    faults
        .map(|(fault, verdict)| Plant {
            body,
            expected,
            fault,
            verdict,
        })
        .into()
}

impl Project {
    /// The blame and the confidence in `out/verdict.json`.
    pub(super) fn verdict(&self) -> String {
        let verdict: serde_json::Value =
            serde_json::from_str(&self.read("out/verdict.json")).unwrap();
        assert_eq!(
            verdict["experiment"].is_string(),
            verdict["blame"] == "unknown"
        );
        let confidence = verdict["confidence"].as_str().map(|it| format!(" ({it})"));
        format!(
            "{}{}",
            verdict["blame"].as_str().unwrap(),
            confidence.unwrap_or_default()
        )
    }
}

/// With `has_two_drivers`, a driver's fault is SwiftShader's alone.
fn triage(plant: &Plant, has_two_drivers: bool) {
    let project = Project::new();
    let source = format!(
        "groupshared uint cells[4];
        [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {{ uint x = In[i] ^ 70000; {} }}",
        plant.body
    );
    let expected = plant
        .expected
        .map(|value| value + u32::from(matches!(plant.fault, Fault::Golden)));
    project.write("a.test", &lit_test(&source, &expected));
    let (mut arguments, mut rule) = (
        "triage a.test --out out --repeats 3".to_owned(),
        "1=chatter".to_owned(),
    );
    if has_two_drivers {
        arguments += &format!(" --driver {SWIFTSHADER}");
    }
    match &plant.fault {
        Fault::Compiler(body) => {
            project.compiler("cc", body);
            arguments += " --compiler ./cc";
        }
        Fault::Driver(fault) => {
            rule = format!(
                "70000={fault}{}",
                if has_two_drivers { "@swiftshader" } else { "" }
            )
        }
        Fault::Source(script) => {
            _ = project
                .shell(&format!("sed -i -E '/numthreads/ {{ {script} }}' a.test"))
                .exits(0)
        }
        Fault::None | Fault::Golden => {}
    }
    let finished = project
        .run_with_faults(&arguments, &rule)
        .exits((plant.verdict != "none").into());
    assert_eq!(
        project.verdict(),
        plant.verdict,
        "{}\n{}",
        project.read("a.test"),
        finished.text
    );
}

#[test]
fn each_party_is_blamed_for_its_own_faults() {
    for (index, plant) in plants()
        .iter()
        .step_by(5)
        .chain(&other_plants())
        .enumerate()
    {
        triage(plant, index % 4 == 1);
    }
}

#[test]
#[ignore = "takes minutes: scripts/test-slow runs it"]
fn all_planted_faults_are_placed_on_one_driver_and_on_two() {
    for plant in plants().iter().chain(&other_plants()) {
        triage(plant, false);
        triage(plant, true);
    }
}

#[test]
fn each_real_bug_is_the_drivers_with_only_that_driver_installed() {
    let (project, older) = (Project::new(), older_lavapipe());
    for (case, driver, says) in [
        (
            "mesh/cull-primitive.mesh.computed.ext",
            None,
            "it ends in crash",
        ),
        (
            "hazards/t-max-around-report",
            None,
            "that the specification fixes",
        ),
        (
            "hazards/helper-around-discard",
            Some(&*older),
            "it ends in crash",
        ),
        (
            "hazards/long-loop",
            Some(&*older),
            "that the specification fixes",
        ),
        (
            "hazards/helper-around-discard",
            Some(SWIFTSHADER),
            "that the specification fixes",
        ),
    ] {
        let mut command = project.command(&format!("triage {case} --repeats 1 --out out"));
        let finished = finish(command.envs(driver.map(|it| ("VK_DRIVER_FILES", it))))
            .exits(1)
            .says(says);
        assert_eq!(project.verdict(), "driver (certain)", "{}", finished.text);
    }
}

#[test]
fn a_slip_in_the_hlsl_is_no_fault_of_its_compiler() {
    let project = Project::initialised();
    project
        .shell("sed -i -E '/squares\\[/ s/;/ + 1;/' suites/squares.hlsl")
        .exits(0);
    project.run("triage squares --repeats 1 --out out").exits(1);
    assert_eq!(project.verdict(), "case (certain)");
}

#[test]
fn a_ready_made_module_has_no_compiler_for_a_witness() {
    let project = Project::new();
    project.write("a.comp", "#version 450\nlayout(binding = 0) buffer Seen { uint seen[]; };\nvoid main() { seen[0] = 8; }");
    project.shell("glslc a.comp -o a.spv").exits(0);
    project.write_seven_case("spirv: a.spv", "");
    project
        .run("triage a.yaml --repeats 1 --out out")
        .exits(1)
        .never_says("hlslc")
        .never_says("shaderc");
    assert_eq!(project.verdict(), "case (likely)");
}

#[test]
fn a_machine_without_a_temporary_folder_is_no_ones_fault() {
    let project = Project::with_cases(1, |_| true);
    let mut command = project.command("triage cases/0000.test --out out");
    finish(command.env("TMPDIR", project.path("missing")))
        .exits(3)
        .says("no one's fault");
    assert_eq!(project.verdict(), "unknown");
}

#[test]
fn a_crash_leaves_the_call_the_backtrace_and_all_that_the_driver_printed() {
    let project = Project::with_cases(2, |index| index == 0);
    let failures = |case: &str, file: &str| {
        project
            .shell(&format!("cat out/failures/{case}*/{file}"))
            .exits(0)
    };
    project
        .run_with_faults("run cases/0000.test --out out", "70000=crash-compiling")
        .exits(1);
    failures("0000", "crash.txt")
        .says("During vkCreateShaderModule")
        .says("libfault_layer");
    project.run("run cases/0001.test --env GALLIVM_DEBUG=ir --env MESA_SHADER_CACHE_DISABLE=true --env LP_DEBUG=cs --out out").exits(1);
    failures("0001", "driver.log").says("70001");
}

#[test]
fn a_source_that_only_the_suspect_refuses_is_not_blamed_where_the_others_skip() {
    let project = Project::new();
    project.compiler("cc", "echo error: no; exit 1");
    project
        .run("triage raster/shading-rate.mesh.ext --compiler ./cc --repeats 1 --out out")
        .exits(1);
    assert_eq!(project.verdict(), "unknown");
}
