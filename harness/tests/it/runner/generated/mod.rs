//! Generated programs that read and write builtins, through every route, against an interpreter's
//! answer. `SHADERPROOF_SEEDS=FIRST..END` chooses other programs.

mod evaluate;
mod program;

use super::Project;
use program::Program;

const COLUMNS: u32 = 4;

const CASE: &str = "about: A generated program.
shaders:
  vertex: { hlsl: cover.hlsl }
  pixel: { hlsl: NAME.hlsl }
axes:
  opt: { default: {}, O0: { flags: [-O0] } }
images:
  color: { format: rgba32_uint, size: [4, 1] }
  depth: { format: d32_float, size: [4, 1], clear: 1 }
targets: [color]
depth_stencil: { image: depth }
draw: { vertices: 3 }
expect: { color: exact, depth: exact }
";

const COVER: &str = "float4 main(uint i : SV_VertexID) : SV_Position { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }";

fn compile(flags: &[&str], source: &str) -> Vec<u8> {
    let compiled = hlslc::compile(
        "generated.hlsl",
        source,
        &hlslc::Options::parse(flags).unwrap(),
        &hlslc::NoIncludes,
    );
    compiled
        .output
        .unwrap_or_else(|| panic!("{}\n{source}", compiled.diagnostics))
}

#[test]
fn every_route_agrees_with_the_interpreter() {
    let seeds = std::env::var("SHADERPROOF_SEEDS").unwrap_or("0..6".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let project = Project::new();
    project.write("suites/cover.hlsl", COVER);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let program = Program::random(seed);
        let source = program.to_string();
        // The same bytes mean the same on any device.
        let lowered =
            String::from_utf8(compile(&["-Tps_6_0", "--passes=", "--emit", "ir"], &source))
                .unwrap();
        assert_eq!(
            compile(&["--from-ir"], &lowered),
            compile(&["-Tps_6_0"], &source),
            "seed {seed}"
        );

        let colors: Vec<_> = (0..COLUMNS)
            .map(|column| evaluate::pixel(&program, column))
            .collect();
        let depths: Vec<_> = colors
            .iter()
            .map(|color| f64::from(color[3]) / 1024.0)
            .collect();
        let golden = format!(
            "golden_version: 1\nderivation: Interpreted.\nresults:\n  color: [{colors:?}]\n  depth: [{depths:?}]\n"
        );
        project.write(&format!("suites/seed{seed}.hlsl"), &source);
        project.write(
            &format!("suites/seed{seed}.yaml"),
            &CASE.replace("NAME", &format!("seed{seed}")),
        );
        project.write(&format!("golden/seed{seed}.yaml"), &golden);
    }
    let mut failures = String::new();
    for route in ["hlslc", "portable-hlslc", "portable"] {
        let finished = project.run(&format!(
            "run suites --compiler {route} --timeout 20 --out {route}"
        ));
        if finished.code != 0
            || project
                .status_list(route)
                .iter()
                .any(|status| status != "Pass")
        {
            failures += &finished.text;
        }
    }
    assert!(
        failures.is_empty(),
        "{failures}\nThe cases are kept in {}",
        project.0.keep().display()
    );
}
