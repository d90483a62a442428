//! Planted faults, each of which `triage` must lay at the right door or leave open.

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

enum Fault {
    None,
    /// The body of a compiler.
    Compiler(String),
    /// A rule of the fault layer, for the module.
    Driver(&'static str),
    /// The expected values are off by one.
    Golden,
}

struct Plant {
    source: String,
    expected: Vec<u32>,
    fault: Fault,
    two_devices: bool,
    blame: &'static str,
    says: &'static str,
}

/// Runs `body` for `i` from 0 to 3, with `x` holding `In[i]` and the mark.
fn plant(
    body: &str,
    expected: [u32; 4],
    fault: Fault,
    blame: &'static str,
    says: &'static str,
) -> Plant {
    let source = format!(
        "groupshared uint shared_memory[4];
        [numthreads(4, 1, 1)] void main(uint3 id : SV_GroupThreadID) {{ uint i = id.x, x = In[i] ^ 70000; {body} }}"
    );
    Plant {
        source,
        expected: expected.to_vec(),
        fault,
        two_devices: true,
        blame,
        says,
    }
}

fn plants() -> Vec<Plant> {
    let x = [1, 2, 3, 4].map(|value: u32| value ^ 70_000);
    let shaders = [
        ("Out[i] = x + 5;", x.map(|x| x + 5), "s/x \\+ 5/x - 5/"),
        (
            "uint s = 0; for (uint k = 0; k < In[i]; k++) s += x; Out[i] = s;",
            [x[0], 2 * x[1], 3 * x[2], 4 * x[3]],
            "s/k < /k <= /",
        ),
        (
            "uint a[4] = { 1, 2, 3, x }; Out[i] = a[3 - i];",
            [x[0], 3, 2, 1],
            "s/3 - i/i/",
        ),
        (
            "shared_memory[i] = x; GroupMemoryBarrierWithGroupSync(); Out[i] = shared_memory[3 - i];",
            [x[3], x[2], x[1], x[0]],
            "s/= x; Group/= i; Group/",
        ),
        (
            "Out[i] = i > 1 ? x / In[i] : x >> i;",
            [x[0], x[1] >> 1, x[2] / 3, x[3] / 4],
            "s/>> i/<< i/",
        ),
    ];
    let mut plants = Vec::new();
    for ((body, expected, script), crash) in shaders.into_iter().zip([
        "crash",
        "lose-device",
        "crash-compiling",
        "out-of-memory",
        "crash",
    ]) {
        let rule = |fault: &str| Fault::Driver(format!("{fault}@second.json").leak());
        plants.extend([
            plant(
                body,
                expected,
                Fault::Compiler(miscompile(script)),
                "compiler",
                "where another route passes",
            ),
            plant(body, expected, rule("corrupt"), "driver", "(likely)"),
            plant(
                body,
                expected,
                Fault::Golden,
                "case",
                "Every route on every device agrees",
            ),
            plant(
                body,
                expected,
                rule(crash),
                "driver",
                "the same module passes",
            ),
            plant(
                body,
                expected,
                rule("corrupt/3"),
                "flaky",
                "failed in 2 of 6 runs",
            ),
        ]);
    }
    let (body, expected, script) = shaders[0];
    let alone = |plant| Plant {
        two_devices: false,
        ..plant
    };
    let compiler = |body_of_compiler: String, blame, says| {
        alone(plant(
            body,
            expected,
            Fault::Compiler(body_of_compiler),
            blame,
            says,
        ))
    };
    let one_in_three = format!(
        "echo >>count; if (($(wc -l <count) % 3 == 1)); then {}; else {COMPILE}; fi",
        miscompile(script)
    );
    plants.extend([
        compiler(
            miscompile("s/SV_GroupThreadID/SV_GroupID/"),
            "compiler",
            "+ uses WorkgroupId/compute/in",
        ),
        compiler(
            "echo text >\"$output\"".into(),
            "compiler",
            "invalid module",
        ),
        compiler("kill -SEGV $$".into(), "compiler", "crashes"),
        compiler(
            "echo error: no; exit 1".into(),
            "compiler",
            "on a source that passes",
        ),
        compiler(one_in_three, "flaky", "failed in 2 of 6 runs"),
        alone(plant(
            body,
            expected,
            Fault::None,
            "none",
            "passes wherever it runs",
        )),
    ]);
    plants
}

/// Faults that the evidence cannot place.
fn riddles() -> Vec<Plant> {
    let x = [1, 2, 3, 4].map(|value: u32| value ^ 70_000);
    let on_second = |body, expected, says| {
        plant(
            body,
            expected,
            Fault::Driver("corrupt@second.json"),
            "unknown",
            says,
        )
    };
    let alone = |fault, says| Plant {
        two_devices: false,
        ..plant("Out[i] = x + 5;", x.map(|x| x + 5), fault, "unknown", says)
    };
    vec![
        alone(
            Fault::Compiler(miscompile("s/x \\+ 5/x/")),
            "either it or the driver is wrong",
        ),
        alone(Fault::Golden, "on one device only"),
        on_second("Out[i] = x + In[i + 4];", x, "out of bounds"),
        on_second(
            "uint a[2] = { x, x }; Out[i] = min(a[i], 0) + x;",
            x,
            "out of bounds",
        ),
        on_second(
            "uint u; if (i > 9) u = In[0]; Out[i] = x + (u == 93);",
            x,
            "uninitialised",
        ),
        on_second("Out[i] = x + (shared_memory[i] == 93);", x, "uninitialised"),
    ]
}

fn triage(plant: &Plant) {
    let project = Project::new();
    if plant.two_devices {
        project.add_second_driver();
    }
    let expected: Vec<_> = plant
        .expected
        .iter()
        .map(|value| value + u32::from(matches!(plant.fault, Fault::Golden)))
        .collect();
    project.write("a.test", &lit_test(&plant.source, &expected));
    let mut arguments = format!(
        "triage a.test --out out --repeats 6 {}",
        if plant.two_devices {
            "--driver second.json"
        } else {
            ""
        }
    );
    let mut rule = "1=chatter".to_owned();
    match &plant.fault {
        Fault::Compiler(body) => {
            project.compiler("cc", body);
            arguments += " --compiler ./cc";
        }
        Fault::Driver(fault) => rule = format!("70000={fault}"),
        Fault::None | Fault::Golden => {}
    }
    let finished = project
        .run_with_faults(&arguments, &rule)
        .exits((plant.blame != "none").into());
    let verdict: serde_json::Value =
        serde_json::from_str(&project.read("out/verdict.json")).unwrap();
    assert_eq!(
        verdict["blame"], plant.blame,
        "{}\n{}",
        plant.source, finished.text
    );
    assert_eq!(verdict["experiment"].is_string(), plant.blame == "unknown");
    finished.says(plant.says);
}

#[test]
fn each_party_is_blamed_for_its_own_faults() {
    let plants = plants();
    plants
        .iter()
        .step_by(6)
        .take(5)
        .chain(&plants[25..])
        .for_each(triage);
}

#[test]
#[ignore = "takes minutes: scripts/test-slow runs it"]
fn all_thirty_planted_faults_are_placed() {
    plants().iter().for_each(triage);
}

#[test]
fn undefined_behaviour_and_thin_evidence_blame_no_one() {
    riddles().iter().for_each(triage);
}

#[test]
fn a_verdict_says_that_device_addresses_were_not_probed() {
    let project = Project::new();
    project.add_second_driver();
    project.write(
        "a.glsl",
        "#version 450
        #extension GL_EXT_buffer_reference : require
        layout(buffer_reference, buffer_reference_align = 4) buffer Items { uint items[]; };
        layout(push_constant) uniform Push { Items first; };
        layout(binding = 0) buffer Seen { uint seen[]; };
        void main() { seen[0] = first.items[gl_LocalInvocationIndex] + 5; }",
    );
    let case = "shaders: { compute: { glsl: a.glsl } }
push_constants: { first: $address(items) }
buffers: { items: { data: [2] }, seen: { count: 1 } }
dispatch: {}
expect: { seen: exact }";
    project.write_case("a", case, "{ seen: [7] }");
    project.write("wrong.glsl", &project.read("a.glsl").replace("+ 5", "+ 6"));
    for (folder, source) in [("bad", "wrong"), ("good", "a")] {
        std::fs::create_dir(project.path(folder)).unwrap();
        let body = format!("glslc -fshader-stage=compute {source}.glsl -o \"$output\"");
        project.compiler(&format!("{folder}/glslc"), &body);
    }
    project
        .run(
            "triage a.yaml --compiler bad/glslc --compiler good/glslc \
              --driver second.json --repeats 1",
        )
        .exits(1)
        .says("bad/glslc (likely)")
        .says("accesses through device addresses were not checked");
}

#[test]
fn a_rule_that_every_route_breaks_is_named() {
    let project = Project::new();
    let script = "#!amber
SHADER compute shader GLSL
#version 450
layout(push_constant) uniform Push { vec4 items[2]; };
layout(binding = 0) buffer Seen { vec4 seen; };
void main() { seen = items[1]; }
END
BUFFER short DATA_TYPE float SIZE 1 FILL 1.0
BUFFER seen DATA_TYPE float SIZE 4 FILL 0.0
PIPELINE compute pipeline
ATTACH shader
BIND BUFFER seen AS storage DESCRIPTOR_SET 0 BINDING 0
BIND BUFFER short AS push_constant
END
RUN pipeline 1 1 1
EXPECT seen IDX 0 EQ 0";
    project.write("a.amber", script);
    project
        .run("triage a.amber --repeats 1")
        .exits(1)
        .says("Every route fails validation: VUID-");
}
