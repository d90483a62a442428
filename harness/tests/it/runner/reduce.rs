//! Reduction keeps the failure, and keeps the shader well defined.

use super::*;

/// A shader of about `lines` lines in which every statement feeds the result, with that result. One
/// uses `max`.
fn long_shader(lines: u32) -> (String, u32) {
    let (mut functions, mut body, mut value) =
        (String::new(), String::from("    uint v0 = In[1];\n"), 2u32);
    let steps = lines * 4 / 11;
    for step in 1..=steps {
        let (last, k) = (format!("v{}", step - 1), step * 7 + 3);
        let (statement, next) = match step % 4 {
            _ if step == steps / 2 => (
                format!("uint v{step} = {last} + max(In[2], {k}u);"),
                value.wrapping_add(k),
            ),
            0 => (
                format!("uint v{step} = ({last} ^ {k}u) + In[0];"),
                (value ^ k).wrapping_add(1),
            ),
            1 => {
                functions += &format!("uint mix{step}(uint a) {{\n    return a * 3u + {k}u;\n}}\n");
                (
                    format!("uint v{step} = mix{step}({last});"),
                    value.wrapping_mul(3).wrapping_add(k),
                )
            }
            2 => {
                let text = format!(
                    "uint v{step} = {last};\n    for (uint i{step} = 0; i{step} < In[3]; i{step}++) {{\n        v{step} += i{step};\n    }}"
                );
                (text, value.wrapping_add(6))
            }
            _ => (
                format!(
                    "uint v{step};\n    if (In[0] == 1) v{step} = {last} - {k}u; else v{step} = 0;"
                ),
                value.wrapping_sub(k),
            ),
        };
        body += &format!("    {statement}\n");
        value = next;
    }
    (
        format!(
            "{functions}[numthreads(1, 1, 1)]\nvoid main() {{\n{body}    Out[0] = v{steps};\n}}"
        ),
        value,
    )
}

fn reduced_source(project: &Project) -> String {
    let file = project.read("out/reduced.yaml");
    project.read(&format!(
        "out/{}",
        file.lines()
            .find_map(|line| line.strip_prefix("- file: "))
            .unwrap()
    ))
}

fn reduces(lines: u32) {
    let project = Project::new();
    let (source, value) = long_shader(lines);
    assert!(source.lines().count() >= lines as usize);
    project.write("a.test", &lit_test(&source, &[value]));
    project.miscompiler("cc", r"s/max\(/min(/");
    let finished = project
        .run("reduce a.test --compiler ./cc --out out")
        .exits(0);
    let source = reduced_source(&project);
    println!("{}\n{source}", finished.text);
    assert!(source.lines().count() <= 20 && source.contains("max("));
    project
        .run("run out --compiler ./cc")
        .exits(1)
        .says("mismatch");
    project.run("run out").exits(0);
}

#[test]
fn a_miscompile_is_reduced_to_a_case_that_still_shows_it() {
    reduces(30);
}

#[test]
#[ignore = "takes minutes: scripts/test-slow runs it"]
fn three_hundred_lines_reduce_to_twenty() {
    reduces(300);
}

#[test]
fn poison_counts_as_wrong_where_it_happens_to_be_the_right_value() {
    let project = Project::new();
    // The reference leaves zero in a variable that was never written.
    let source =
        "[numthreads(1, 1, 1)] void main() { uint a[2]; a[In[0]] = 0; Out[0] = a[1]; Out[1] = 5; }";
    project.write("a.test", &lit_test(source, &[0, 5]));
    project.miscompiler("cc", r"s/a\[In\[0\]\] = 0/a[In[0] - 1] = 0/");
    project
        .run("reduce a.test --compiler ./cc --device reference --out out")
        .exits(0);
    assert!(!reduced_source(&project).contains("Out[1]"));
}

#[test]
fn reduction_does_not_drift_to_a_constant_that_does_not_fit() {
    let project = Project::new();
    let source = "[numthreads(1, 1, 1)] void main() { Out[0] = uint(int(-2.0f)); }";
    project.write("a.test", &lit_test(source, &[4_294_967_294]));
    project.miscompiler("cc", r"s/-2\.0f/0.0f/");
    project
        .run("reduce a.test --compiler ./cc --out out")
        .exits(0);
    let source = reduced_source(&project);
    assert!(source.contains("= int(-2.0f)"), "{source}");
}

#[test]
fn reduction_does_not_drift_into_undefined_behaviour() {
    let project = Project::new();
    // The fault shows whatever these compute, so only the reference keeps `a` written, `n` in
    // bounds and the loop finite.
    let source = "[numthreads(1, 1, 1)] void main() {
        uint a[2];
        a[1] = 0;
        uint n = 9;
        n = 1;
        uint i = 0;
        while (i < 2) {
            i++;
        }
        Out[0] = a[n] + i + 70000;
    }";
    project.write("a.test", &lit_test(source, &[70_002]));
    let needs_all =
        r#"grep -q 'while' "$input" && grep -q 'a\[n\]' "$input" && grep -q 'n = 9' "$input""#;
    project.compiler(
        "cc",
        &format!(
            "if {needs_all}; then {}; else {}; fi",
            compilers::miscompile("s/70000/7/"),
            compilers::COMPILE
        ),
    );
    project
        .run("reduce a.test --compiler ./cc --out out --validation off")
        .exits(0);
    let source = reduced_source(&project);
    assert!(
        ["a[1] =", "n = 1", "i++"]
            .iter()
            .all(|kept| source.contains(kept)),
        "{source}"
    );
}

#[test]
fn the_best_case_so_far_is_kept_when_time_runs_out_and_no_witness_is_said() {
    let project = Project::with_cases(2, |index| index == 0);
    project.miscompiler("cc", r"s/\+ 7000/- 7000/");
    project
        .run("reduce cases/0000.test --compiler ./cc --out out --budget 0.001")
        .exits(0)
        .says("budget ran out");
    project.run("run out --compiler ./cc").exits(1);
    project
        .run("reduce cases/0001.test --compiler ./cc")
        .exits(3)
        .says("none can witness");
}

#[test]
fn a_drivers_fault_is_reduced_with_no_second_driver_down_to_spirv() {
    let project = Project::new();
    let (source, value) = long_shader(12);
    let source = source.replace("Out[0] = ", "Out[0] = 70000 + ");
    project.write("a.test", &lit_test(&source, &[value + 70_000]));
    let with_fault = |arguments: &str| project.run_with_faults(arguments, "70000=corrupt");
    with_fault("reduce a.test --spirv --validation off --out out").exits(0);
    let listing = project
        .shell("grep -hv '^;' out/sources-*/*.spvasm")
        .exits(0)
        .text;
    assert!(
        listing.lines().count() <= 25 && !listing.contains("OpUndef"),
        "{listing}"
    );
    with_fault("run out --out again")
        .exits(1)
        .says("Out[0]: expected 70000");
    project.run("audit out").exits(0);
}

#[test]
fn a_real_bug_keeps_what_causes_it() {
    let project = Project::new();
    let on_swiftshader = |arguments: &str| {
        finish(
            project
                .command(arguments)
                .env("VK_DRIVER_FILES", SWIFTSHADER),
        )
    };
    on_swiftshader("reduce hazards/helper-around-discard --validation off --out out").exits(0);
    project.shell("cat out/sources-*/*.hlsl").says("discard");
    on_swiftshader("run out --out again")
        .exits(1)
        .says("float32");
    project.run("run out --out again").exits(0);
    project.run("audit out").exits(0);
}
