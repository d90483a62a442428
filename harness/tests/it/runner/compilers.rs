//! An external compiler may do anything, and costs one case when it does.

use super::*;

/// Shell text that compiles `$input` to `$output`.
pub(super) const COMPILE: &str = r#"glslc -x hlsl -fshader-stage=compute "$input" -o "$output""#;

impl Project {
    /// An executable that takes DXC's flags, and runs `body` with `$input` and `$output` set.
    pub(super) fn compiler(&self, name: &str, body: &str) {
        self.script(
            name,
            &format!("[[ $1 == --version ]] && exit\ninput=${{*: -1}} output=${{*: -2:1}}\n{body}"),
        );
    }
}

#[test]
fn each_fault_of_a_compiler_lands_on_its_own_case() {
    let project = Project::with_cases(6, |_| true);
    let faults = r#"case $(grep -o '7000.' "$input") in
        70000) echo "bad source"; exit 1 ;;
        70001) kill -SEGV $$ ;;
        70002) sleep 600 & echo $! >sleeper; wait ;;
        70003) exit ;;
        70004) echo text >"$output"; exit ;;
    esac"#;
    project.compiler("cc", &format!("{faults}\n{COMPILE}"));
    let finished = project
        .run("run cases --compiler ./cc --timeout 3 --out out")
        .exits(1);
    finished
        .says("bad source")
        .says("SIGSEGV")
        .says("wrote no module")
        .says("are not a SPIR-V module");
    assert_eq!(
        project.status_list("out"),
        ["Fail", "Crash", "Timeout", "Fail", "Fail", "Pass"]
    );
    wait_until(|| !is_alive(project.read("sleeper").trim().parse().unwrap()));
}

#[test]
fn a_crash_or_a_hang_of_shadercs_hlsl_front_end_costs_one_case() {
    let project = Project::with_cases(3, |_| true);
    let main = |value: &str| format!("[numthreads(1, 1, 1)] void main() {{ Out[0] = {value}; }}");
    let overflows_the_stack = main(&format!("{}1", "(".repeat(2_000_000)));
    project.write("cases/0000.test", &lit_test(&overflows_the_stack, &[1]));
    project
        .run("run cases --compiler shaderc-hlsl --out out")
        .exits(1)
        .says("HLSL front end crashed");
    assert_eq!(project.status_list("out"), ["Crash", "Pass", "Pass"]);

    let doublings: String = (0..60)
        .map(|level| format!("#define M{} M{level} + M{level}\n", level + 1))
        .collect();
    project.write(
        "hangs.test",
        &lit_test(
            &format!("#define M0 0\n{doublings}#if M60\n#endif\n{}", main("1")),
            &[1],
        ),
    );
    project
        .run("run hangs.test --compiler shaderc-hlsl --timeout 2")
        .exits(1)
        .says("HLSL front end did not finish");
}

#[test]
fn an_invalid_module_never_reaches_the_driver() {
    let project = Project::with_cases(1, |_| true);
    // The second word is the version.
    project.compiler(
        "cc",
        &format!(r#"{COMPILE}; printf '\x09' | dd of="$output" bs=1 seek=6 conv=notrunc"#),
    );
    project
        .run_with_faults("run cases --compiler ./cc", "*=crash-compiling")
        .exits(1)
        .says("invalid-module")
        .says("spirv-val");
}

#[test]
fn wrong_usage_and_a_missing_device_have_their_own_exit_codes() {
    let project = Project::with_cases(1, |_| true);
    project
        .run("run cases --compiler ./absent")
        .exits(2)
        .says("`./absent` is not an executable");
    project
        .run("run cases --compiler ./absent --git-bisect")
        .exits(125);
    project
        .run("run absent")
        .exits(2)
        .says("cannot read absent");
    project
        .run("run cases --shard 0/2")
        .exits(2)
        .says("I from 1 to N");
    project
        .run("run cases --device absent")
        .exits(3)
        .says("no Vulkan device matches");
    project
        .run("run cases --require-device absent")
        .exits(3)
        .says("`absent` is required");
    let without_driver = |arguments| {
        finish(
            project
                .command(arguments)
                .env("VK_DRIVER_FILES", "absent.json")
                .env("VK_ICD_FILENAMES", "absent.json"),
        )
    };
    without_driver("run cases").exits(3);
    without_driver("list cases").exits(0).says("0000.test");
}

impl Project {
    /// A compiler that first edits its source with this `sed` script.
    pub(super) fn miscompiler(&self, name: &str, script: &str) {
        self.compiler(name, &miscompile(script));
    }
}

pub(super) fn miscompile(script: &str) -> String {
    format!("sed -E '{script}' \"$input\" >\"$output.hlsl\"; input=$output.hlsl\n{COMPILE}")
}

#[test]
fn a_compiler_skips_a_case_only_by_refusing_what_the_case_needs() {
    let project = Project::new();
    let hlslc = Path::new(PROGRAM).with_file_name("hlslc");
    let cases = only(&["declarations/input.function", "declarations/input.static"]);
    let run = |fault: &str| {
        project.compiler("cc", &format!("{fault}\nexec {hlslc:?} \"$@\""));
        project.run(&format!("run {cases} --compiler ./cc --out out"))
    };
    run(r#"set -- --static-builtins-only "$@""#)
        .exits(0)
        .says("cc lacks builtin-functions");
    assert_eq!(project.status_list("out"), ["Skip", "Pass"]);

    run(r#"grep -q ext_builtin "$input" && kill -SEGV $$"#).exits(1);
    assert_eq!(project.status_list("out"), ["Crash", "Crash"]);
    run("exit 1").exits(1);
    assert_eq!(project.status_list("out"), ["Fail", "Fail"]);
}

#[test]
fn a_mode_that_no_readback_tells_must_be_in_the_module() {
    let project = Project::new();
    let hlslc = Path::new(PROGRAM).with_file_name("hlslc");
    for (case, edit, code) in [
        ("modes/invariant", "/OpDecorate.* Invariant/d", 1),
        (
            "pixel/frag-depth.greater-equal",
            "s/DepthGreater/DepthLess/",
            1,
        ),
        ("pixel/frag-depth.greater-equal", "/DepthGreater/d", 0),
    ] {
        project.compiler("cc", &format!(r#"{hlslc:?} "$@" && spirv-dis "$output" | sed '{edit}' | spirv-as --target-env spv1.0 -o "$output.new" - && mv "$output.new" "$output""#));
        let finished = project.run(&format!(
            "run {} --compiler ./cc --device reference",
            only(&[case])
        ));
        let finished = finished.exits(code);
        assert_eq!(finished.text.contains("the case proves"), code == 1);
    }
}
