//! Amber's scripts through each command. Every check of the scripts in `amber/` ends in a comment
//! `# OLD => NEW`, which says how to make it wrong.

use super::*;

const SCRIPTS: [(&str, &str); 5] = [
    ("buffers.amber", include_str!("amber/buffers.amber")),
    ("drawing.amber", include_str!("amber/drawing.amber")),
    ("languages.amber", include_str!("amber/languages.amber")),
    ("probes.vkscript", include_str!("amber/probes.vkscript")),
    ("rays.amber", include_str!("amber/rays.amber")),
];

/// A script that runs `shader`, which is a language and a text, on four words that hold 1 to 4.
fn compute_script(shader: &str, expected: &str) -> String {
    format!(
        "#!amber
SHADER compute shader {shader}
END
BUFFER words DATA_TYPE uint32 SIZE 4 SERIES_FROM 1 INC_BY 1
PIPELINE compute pipeline
  ATTACH shader
  BIND BUFFER words AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN pipeline 1 1 1
EXPECT words IDX 0 EQ {expected}
"
    )
}

/// GLSL whose module holds [`FIRST_MARK`], which it stores in the first word.
fn marking_glsl() -> String {
    format!(
        "GLSL
#version 450
layout(binding = 0) buffer Words {{ uint words[]; }};
uint unrelated(uint x) {{ return x * x + 1; }}
void main() {{
  words[3] = unrelated(words[2]);
  words[0] = {FIRST_MARK};
}}"
    )
}

const EMPTY_ASSEMBLY: &str = "SPIRV-ASM
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main \"main\"
OpExecutionMode %main LocalSize 1 1 1
%void = OpTypeVoid
%signature = OpTypeFunction %void
%main = OpFunction %void None %signature
%start = OpLabel
OpReturn
OpFunctionEnd";

/// A script whose pipelines `p` and `q` draw white to `frame`, each with more lines of its own.
fn drawing_script(declarations: &str, [p, q]: [&str; 2], commands: &str) -> String {
    let common = "ATTACH vertex\nATTACH fragment\nFRAMEBUFFER_SIZE 4 2";
    format!(
        "#!amber
SHADER vertex vertex PASSTHROUGH
SHADER fragment fragment GLSL
#version 450
layout(location = 0) out vec4 color;
void main() {{ color = vec4(1); }}
END
BUFFER frame FORMAT R8G8B8A8_UNORM
{declarations}
PIPELINE graphics p\n{common}\n{p}\nEND
PIPELINE graphics q\n{common}\n{q}\nEND
{commands}
"
    )
}

const TO_FRAME: &str = "BIND BUFFER frame AS color LOCATION 0";

#[test]
fn checks_see_resolved_clears_stencils_and_whole_integers() {
    // Each is a script, a check that holds after it, and one that does not.
    let mut table = vec![(
        drawing_script(
            "IMAGE samples FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 4 HEIGHT 2 SAMPLES 4",
            [
                "BIND BUFFER samples AS color LOCATION 0\nBIND BUFFER frame AS resolve",
                TO_FRAME,
            ],
            "RUN p DRAW_RECT POS 0 0 SIZE 4 2\nCLEAR_COLOR p 9 9 9 9\nCLEAR p",
        ),
        "frame IDX 0 0 SIZE 4 2 EQ_RGB 9 9 9",
        "frame IDX 0 0 SIZE 4 2 EQ_RGB 255 255 255",
    )];
    for (format, holds, fails) in [
        (
            "D24_UNORM_S8_UINT",
            "a IDX 4 EQ 0xFFFFFF 7",
            "a EQ_BUFFER b",
        ),
        (
            "D24_UNORM_S8_UINT",
            "b IDX 4 EQ 0xFFFFFF 0",
            "a RMSE_BUFFER b TOLERANCE 1",
        ),
        ("D32_SFLOAT_S8_UINT", "a IDX 5 EQ 1.0 7", "a EQ_BUFFER b"),
        (
            "D32_SFLOAT_S8_UINT",
            "a RMSE_BUFFER b TOLERANCE 5",
            "a RMSE_BUFFER b TOLERANCE 4.9",
        ),
    ] {
        let [p, q] = ["a", "b"].map(|it| format!("{TO_FRAME}\nBIND BUFFER {it} AS depth_stencil"));
        let script = drawing_script(
            &format!("BUFFER a FORMAT {format}\nBUFFER b FORMAT {format}"),
            [&p, &q],
            "CLEAR_STENCIL p 7\nCLEAR p\nCLEAR q",
        );
        table.push((script, holds, fails));
    }
    let integers = "#!amber
BUFFER a DATA_TYPE uint64 DATA 9007199254740993 END
BUFFER b DATA_TYPE uint64 DATA 9007199254740992 END
BUFFER signed DATA_TYPE int8 DATA 5 END
";
    for (holds, fails) in [
        (
            "a RMSE_BUFFER b TOLERANCE 1",
            "a RMSE_BUFFER b TOLERANCE 0.5",
        ),
        (
            "a IDX 0 TOLERANCE 1 EQ 9007199254740994",
            "a IDX 0 TOLERANCE 0.5 EQ 9007199254740992",
        ),
        ("a IDX 0 GT -1", "a IDX 0 LT -1"),
        ("signed IDX 0 LE 200", "signed IDX 0 GE 200"),
    ] {
        table.push((integers.to_owned(), holds, fails));
    }
    let project = Project::new();
    for (index, (script, holds, fails)) in table.iter().enumerate() {
        let text = format!("{script}EXPECT {holds}\nEXPECT {fails}\n");
        project.write(&format!("cases/{index}.amber"), &text);
    }
    project.run("run cases --out out").exits(1);
    let log = project.read("out/results.jsonl");
    for (index, (script, ..)) in table.iter().enumerate() {
        let name = format!("\"{index}.amber\"");
        let event = log.lines().rfind(|it| it.contains(&name)).unwrap();
        let event: serde_json::Value = serde_json::from_str(event).unwrap();
        let message = event["outcome"]["message"].as_str().unwrap_or_default();
        let last_line = format!(" at line {}:", script.lines().count() + 2);
        assert_eq!(message.matches(" at line ").count(), 1, "{event}");
        assert!(message.contains(&last_line), "{event}");
    }
}

#[test]
fn tessellation_shaders_and_patches_go_only_together() {
    let shaders = "BUFFER corners DATA_TYPE vec2<float> DATA -1 -1 3 -1 -1 3 END
SHADER tessellation_control control GLSL
#version 450
layout(vertices = 3) out;
void main() {}
END
SHADER tessellation_evaluation evaluation GLSL
#version 450
layout(triangles) in;
void main() {}
END";
    let (both, patches) = (
        "ATTACH control\nATTACH evaluation",
        "DRAW_ARRAY AS PATCH_LIST",
    );
    let vertices = "VERTEX_DATA corners LOCATION 0";
    let table = [
        (
            both,
            "",
            "DRAW_RECT POS 0 0 SIZE 4 2",
            "only a list of patches",
        ),
        (
            both,
            "",
            "DRAW_GRID POS 0 0 SIZE 4 2 CELLS 2 2",
            "only a list of patches",
        ),
        (
            both,
            vertices,
            "DRAW_ARRAY AS TRIANGLE_LIST",
            "only a list of patches",
        ),
        ("", vertices, patches, "needs tessellation shaders"),
        ("ATTACH control", vertices, patches, "both of its shaders"),
    ];
    let project = Project::new();
    let mut errors = Vec::new();
    for (index, (stages, vertices, draw, why)) in table.into_iter().enumerate() {
        let p = format!("{TO_FRAME}\n{stages}\n{vertices}");
        let script = drawing_script(shaders, [&p, TO_FRAME], &format!("RUN p {draw}"));
        project.write(&format!("cases/{index}.amber"), &script);
        errors.push((format!("{index}.amber:{}:", script.lines().count()), why));
    }
    let text = project.run("run cases").exits(1).text;
    for (place, why) in errors {
        let says_it = |line: &str| line.contains(&place) && line.contains(why);
        assert!(text.lines().any(says_it), "{place} {why}\n{text}");
    }
}

#[test]
fn discarding_primitives_is_valid_beside_a_fragment_shader() {
    let project = Project::new();
    let script = "[vertex shader passthrough]
[fragment shader]
#version 450
layout(location = 0) out vec4 color;
void main() { color = vec4(1); }
[test]
clear
rasterizerDiscardEnable true
draw rect -1 -1 2 2
probe all rgb 0 0 0
";
    project.write("discard.vkscript", script);
    project.run("run discard.vkscript --out out").exits(0);
    assert_eq!(project.status_list("out"), ["Pass"]);
}

#[test]
fn triage_blames_no_driver_where_a_shader_reads_past_its_bound_range() {
    let project = Project::new();
    project.add_second_driver();
    let triage = |shader: &str| {
        let script = compute_script(shader, &FIRST_MARK.to_string());
        project.write("short.amber", &script);
        let rule = format!("{FIRST_MARK}=corrupt@second.json");
        project.run_with_faults("triage short.amber --repeats 2 --driver second.json", &rule)
    };
    // A block may be larger than its range, while nothing past the range is touched.
    let shader = marking_glsl().replace("words[]", "words[8]");
    triage(&shader).says("Verdict: driver");
    triage(&shader.replace("words[2]", "words[7]"))
        .says("Verdict: case")
        .says("byte 28 of `words` is accessed, and it has 16");
}

#[test]
fn an_export_runs_with_all_the_files_that_its_case_needs() {
    let project = Project::new();
    project.write("numbers.txt", "1 2");
    project.write(
        "file.amber",
        "#!amber\nBUFFER a DATA_TYPE float SIZE 2 FILE TEXT numbers.txt\nEXPECT a IDX 0 EQ 1 2\n",
    );
    project
        .run("export file.amber --repeats 1 --out script")
        .exits(0)
        .says("`original/file.amber`");
    assert!(!project.path("script/case.amber").exists());
    project.run("run script/original/file.amber").exits(0);
    project.run("run script/replay.yaml --out out").exits(0);
    // The check holds, and needs no device.
    assert_eq!(project.status_list("out"), ["Warn"]);
}

#[test]
fn scripts_pass_however_they_are_saved() {
    let project = Project::new();
    for (name, text) in SCRIPTS {
        project.write(&format!("cases/{name}"), text);
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        project.write(&format!("cases/é {}", name.to_uppercase()), &from_windows);
    }
    project.run("list cases").exits(0).says("probes.vkscript");
    project.run("run cases --out out").exits(0);
    assert_eq!(project.status_list("out"), ["Pass"; 10]);
}

#[test]
fn each_check_fails_alone_when_it_is_wrong() {
    let project = Project::new();
    let mut wrong_lines = BTreeMap::new();
    for (name, text) in SCRIPTS {
        for (line, number) in text.lines().zip(1..) {
            let mut words = line.split_whitespace();
            if !matches!(words.next(), Some("EXPECT" | "probe" | "relative")) {
                continue;
            }
            let (check, comment) = line.split_once(" # ").expect(line);
            let (old, new) = comment.split_once(" => ").expect(line);
            assert!(check.contains(old), "{line}");
            let case = format!("{number}-{name}");
            let wrong = text.replace(line, &check.replacen(old, new, 1));
            project.write(&format!("cases/{case}"), &wrong);
            wrong_lines.insert(case, number);
        }
    }
    project.run("run cases --out out").exits(1);
    let log = project.read("out/results.jsonl");
    for event in log.lines() {
        let event: serde_json::Value = serde_json::from_str(event).unwrap();
        let Some(number) = event["name"].as_str().and_then(|it| wrong_lines.remove(it)) else {
            continue;
        };
        assert_eq!(event["outcome"]["kind"], "mismatch", "{event}");
        let message = event["outcome"]["message"].as_str().unwrap();
        assert_eq!(message.matches(" at line ").count(), 1, "{message}");
        assert!(message.contains(&format!(" at line {number}:")), "{event}");
    }
    assert_eq!(wrong_lines, BTreeMap::new());
    let saved = walkdir::WalkDir::new(project.path("out")).into_iter();
    let names: Vec<_> = saved.map(|it| it.unwrap().file_name().to_owned()).collect();
    for ending in [".difference.png", "actual.yaml"] {
        let has_ending = |name: &std::ffi::OsString| name.to_string_lossy().ends_with(ending);
        assert!(names.iter().any(has_ending), "{ending}");
    }
}

#[test]
fn what_a_script_gets_wrong_is_an_error_with_its_line() {
    let project = Project::new();
    let script = compute_script(EMPTY_ASSEMBLY, "1 2 3 4");
    let line = script.lines().count() + 1;
    let faults = [
        ("EXPCT words IDX 0 EQ 1", "EXPCT"),
        ("EXPECT words IDX 16 EQ 1", "words"),
        ("EXPECT words IDX 0 EQ", "number"),
        ("EXPECT other IDX 0 EQ 1", "other"),
        ("RUN pipeline 1 1 1 1", "`1`"),
        ("EXPECT words IDX 2 EQ 1", "multiple"),
        ("EXPECT words IDX 0 EQ -1", "write 4294967295"),
        ("EXPECT words IDX 0 NE 4294967297", "write 1"),
    ];
    for (index, (fault, _)) in faults.iter().enumerate() {
        project.write(
            &format!("cases/{index}.amber"),
            &format!("{script}{fault}\n"),
        );
    }
    let finished = project.run("run cases --out out");
    assert_eq!(project.status_list("out"), ["Fail"; 8], "{}", finished.text);
    for (index, (_, word)) in faults.iter().enumerate() {
        let place = format!("{index}.amber:{line}:");
        let names_it = |said: &str| said.contains(&place) && said.contains(word);
        assert!(
            finished.text.lines().any(names_it),
            "{place} {word}\n{}",
            finished.text
        );
    }
    let huge = script.replace("SIZE 4", "SIZE 4000000000");
    project.write("huge.amber", &huge);
    project.run("run huge.amber").exits(1).says("2 GiB");
    let endless = format!("{script}REPEAT 4000000000\nRUN pipeline 1 1 1\nEND\n");
    project.write("endless.amber", &endless);
    project
        .run("run endless.amber")
        .exits(1)
        .says("limit of 100000");
}

#[test]
fn what_the_device_lacks_is_a_skip() {
    let project = Project::new();
    let needs = "#!amber\nDEVICE_EXTENSION VK_EXT_no_such_thing";
    let script = compute_script(EMPTY_ASSEMBLY, "0").replace("#!amber", needs);
    project.write("cases/extension.amber", &script);
    let asks_for_guarantee = EMPTY_ASSEMBLY
        .replace(
            "OpMemoryModel",
            "OpExtension \"SPV_KHR_subgroup_uniform_control_flow\"\nOpMemoryModel",
        )
        .replace(
            "%void = ",
            "OpExecutionMode %main SubgroupUniformControlFlowKHR\n%void = ",
        );
    project.write(
        "cases/right.amber",
        &compute_script(&asks_for_guarantee, "1"),
    );
    project.write(
        "cases/wrong.amber",
        &compute_script(&asks_for_guarantee, "2"),
    );
    let devices = shaderproof::worker::devices(&shaderproof::worker::Settings::new(PROGRAM));
    let devices = devices.unwrap();
    let device = shaderproof::worker::choose(&devices, None).unwrap();
    let (validated, unvalidated) = match device.has("shaderSubgroupUniformControlFlow") {
        true => (["Skip", "Pass", "Fail"], ["Skip", "Pass", "Fail"]),
        false => (["Skip"; 3], ["Skip", "Pass", "Skip"]),
    };
    project.run("run cases --out on");
    assert_eq!(project.status_list("on"), validated);
    project.run("run cases --out off --validation off");
    assert_eq!(project.status_list("off"), unvalidated);
}

#[test]
fn triage_blames_no_compiler_for_a_shader_that_it_did_not_compile() {
    let project = Project::new();
    project.add_second_driver();
    let triage = |script: String| {
        project.write("case.amber", &script);
        let finished = project.run("triage case.amber --repeats 2 --driver second.json");
        assert!(!finished.text.contains("hlslc"), "{}", finished.text);
        finished
    };
    let invalid = EMPTY_ASSEMBLY.replace("OpReturn", "OpReturnValue %void");
    triage(compute_script(&invalid, "1")).says("Verdict: case (likely)");
    triage(compute_script(EMPTY_ASSEMBLY, "2")).says("Verdict: case (likely)");
    triage(compute_script(&marking_glsl(), "2")).says("Verdict: case (likely)");
    triage(compute_script(
        "GLSL\n#version 450\nvoid main() { 1 = 2; }",
        "1",
    ))
    .says("Verdict: case (likely)");

    let mixed = SCRIPTS[2].1.replace("OpReturn", "OpReturnValue %one");
    let (start, end) = (
        mixed.find("  SHADER_OPT").unwrap(),
        mixed.rfind("  BIND").unwrap(),
    );
    project.write("mixed.amber", &[&mixed[..start], &mixed[end..]].concat());
    project
        .run("triage mixed.amber --repeats 2")
        .says("Verdict: case (likely)");
}

#[test]
fn a_drivers_fault_in_a_script_is_triaged_reduced_and_exported() {
    let project = Project::new();
    project.add_second_driver();
    let script = compute_script(&marking_glsl(), &format!("{FIRST_MARK} 2 3 10"));
    project.write("bug.amber", &script);
    let under_fault = |command: &str| {
        let rule = format!("{FIRST_MARK}=corrupt@second.json");
        project.run_with_faults(&format!("{command} bug.amber --driver second.json"), &rule)
    };
    under_fault("triage --repeats 2").says("Verdict: driver");
    under_fault("reduce --out reduced").exits(0);
    project.run("run reduced/reduced.yaml").exits(0);
    let sources = walkdir::WalkDir::new(project.path("reduced")).into_iter();
    let mut paths = sources.map(|entry| entry.unwrap().into_path());
    let shader = paths.find(|path| path.ends_with("shader-0.glsl")).unwrap();
    let shader = std::fs::read_to_string(shader).unwrap();
    assert!(
        shader.contains("70000") && !shader.contains("unrelated"),
        "{shader}"
    );

    under_fault("export --repeats 2 --out exported").exits(0);
    assert_eq!(project.read("exported/case.amber"), script);
    project.run("run exported --out out").exits(0);
    assert_eq!(project.status_list("out"), ["Pass"]);
}
