//! The suite catches a pass that treats builtins as private globals.

use super::*;

const INPUT_CASES: [&str; 3] = [
    "declarations/input.function",
    "declarations/input.static",
    "hazards/input-is-not-a-constant",
];
const OUTPUT_CASES: [&str; 3] = [
    "declarations/output.function",
    "declarations/output.static",
    "hazards/output-stores.last-store",
];

/// Runs the cases with a compiler that puts the faulty pass between hlslc's lowering and its
/// optimiser.
fn run_with_private(class: &str, cases: &[&str]) -> (Project, Finished) {
    let hlslc = Path::new(PROGRAM).with_file_name("hlslc");
    assert!(
        hlslc.exists(),
        "this test needs hlslc's executable: run `cargo test --workspace`"
    );
    let project = Project::new();
    project.write("pass.awk", include_str!("fixtures/private-builtins.awk"));
    // The host's vertex shader is spared, or no pixel case could pass whatever it checked.
    let body = r#"set -e -o pipefail
        [[ $* == *vs_6_* ]] && exec "$HLSLC" "$@"
        "$HLSLC" "${@:1:$#-3}" --emit ir --passes= "$input" | awk -v class="$CLASS" -f pass.awk >"$output.ir"
        "$HLSLC" "$output.ir" -Fo "$output""#;
    project.compiler("cc", body);
    let mut command = project.command(&format!("run {} --compiler ./cc --out out", only(cases)));
    let finished = finish(command.env("HLSLC", hlslc).env("CLASS", class));
    (project, finished)
}

fn is_caught_by_readback(class: &str, cases: &[&str]) {
    let (project, finished) = run_with_private(class, cases);
    let finished = finished.exits(1);
    assert_eq!(project.status_list("out"), vec!["Fail"; cases.len()]);
    assert_eq!(
        finished.text.matches("    mismatch: ").count(),
        cases.len(),
        "{}",
        finished.text
    );
}

#[test]
fn an_input_taken_for_a_private_global_is_caught() {
    is_caught_by_readback("Input", &INPUT_CASES);
}

#[test]
fn an_output_taken_for_a_private_global_is_caught() {
    is_caught_by_readback("Output", &OUTPUT_CASES);
}

#[test]
fn the_same_compiler_passes_when_the_pass_changes_nothing() {
    let (project, finished) = run_with_private("None", &[INPUT_CASES, OUTPUT_CASES].concat());
    finished.exits(0);
    assert_eq!(project.status_list("out"), ["Pass"; 6]);
}
