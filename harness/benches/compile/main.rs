//! Times hlslc beside shaderc's HLSL front end, in process and as a process, and against the size
//! of its source.
//!
//! `cargo bench --bench compile -- PATH-TO-HLSLC`. The two sides take turns, each with its default
//! optimisation.

use std::process::Command;
use std::time::Instant;

// Its build script names the libraries that shaderc is linked with.
use shaderproof as _;

/// Small compute shaders that both accept, apart at blank lines.
const SHADERS: &str = include_str!("shaders.hlsl");
const GLSLC_FLAGS: &str = "-fshader-stage=comp in.hlsl -o out.spv";

fn main() {
    let program = std::env::args()
        .skip(1)
        .find(|word| word != "--bench")
        .expect("the argument is an hlslc executable");
    let options = hlslc::Options::parse(&["-T", "cs_6_0"]).unwrap();
    let ours = |source: &str| {
        assert!(
            hlslc::compile("bench.hlsl", source, &options, &hlslc::NoIncludes)
                .output
                .is_some()
        )
    };
    let (shaderc, mut their_options) = (
        shaderc::Compiler::new().unwrap(),
        shaderc::CompileOptions::new().unwrap(),
    );
    their_options.set_source_language(shaderc::SourceLanguage::HLSL);
    let theirs = |source: &str| {
        shaderc
            .compile_into_spirv(
                source,
                shaderc::ShaderKind::Compute,
                "bench.hlsl",
                "main",
                Some(&their_options),
            )
            .unwrap();
    };
    let shaders: Vec<&str> = SHADERS.split("\n\n").collect();
    report(
        "in process",
        "shaderc",
        shaders
            .iter()
            .map(|source| side_by_side(201, || ours(source), || theirs(source))),
    );

    let scratch = tempfile::tempdir().unwrap();
    let run = |program: &str, flags: &str| {
        assert!(
            Command::new(program)
                .args(flags.split(' '))
                .current_dir(&scratch)
                .status()
                .unwrap()
                .success()
        );
    };
    let as_processes = shaders.iter().map(|source| {
        std::fs::write(scratch.path().join("in.hlsl"), source).unwrap();
        side_by_side(
            21,
            || run(&program, "-T cs_6_0 in.hlsl -Fo out.spv"),
            || run("glslc", GLSLC_FLAGS),
        )
    });
    report("as a process", "glslc", as_processes);
    let (empty, glslc) = side_by_side(21, || run("/bin/true", ""), || run("glslc", GLSLC_FLAGS));
    println!(
        "a program that does nothing: {:.3} ms ({:.1} times as fast as glslc)",
        empty * 1e3,
        glslc / empty
    );

    let (small, large) = (long_shader(500), long_shader(5000));
    let (once, tenfold) = side_by_side(7, || ours(&small), || ours(&large));
    println!(
        "{} KiB of source: {:.1} ms; ten times that: {:.1} times as long",
        small.len() / 1024,
        once * 1e3,
        tenfold / once
    );
}

/// The median time of each side, in seconds.
fn side_by_side(rounds: usize, first: impl Fn(), second: impl Fn()) -> (f64, f64) {
    let time = |work: &dyn Fn()| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    medians((0..rounds).map(|_| (time(&first), time(&second))))
}

fn medians(pairs: impl Iterator<Item = (f64, f64)>) -> (f64, f64) {
    let median = |mut values: Vec<f64>| {
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let (first, second) = pairs.unzip();
    (median(first), median(second))
}

fn report(what: &str, other: &str, times: impl Iterator<Item = (f64, f64)>) {
    let (ours, theirs) = medians(times);
    println!(
        "{what}: hlslc {:.3} ms, {other} {:.3} ms ({:.1} times as fast)",
        ours * 1e3,
        theirs * 1e3,
        theirs / ours
    );
}

/// That many functions, each called once, with a loop, a branch and an early return.
fn long_shader(functions: usize) -> String {
    let definitions = (0..functions).map(|index| {
        format!("float3 f{index}(float3 v) {{ for (int i = 0; i < 3; ++i) {{ if (v[i] > {index}) return v.zxy; v += saturate(v * 2); }} return v; }}\n")
    });
    let calls: String = (0..functions)
        .map(|index| format!("v = f{index}(v);\n"))
        .collect();
    let main = format!(
        "RWStructuredBuffer<float3> b;\n[numthreads(1, 1, 1)] void main() {{ float3 v = b[0];\n{calls}b[0] = v; }}"
    );
    definitions.chain([main]).collect()
}
