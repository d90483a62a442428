//! Times `shaderproof run` on a folder of Amber's scripts, beside Amber started once for each file.
//!
//! `cargo bench --bench amber -- FOLDER AMBER [ITS FLAGS…]`. Both sides use every core, have the
//! driver's caches off, and take turns. Give Amber `-d`, since shaderproof's validation is off.

use rayon::prelude::*;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

const PROGRAM: &str = env!("CARGO_BIN_EXE_shaderproof");
const ROUNDS: usize = 3;

fn main() {
    let arguments: Vec<_> = std::env::args().filter(|word| word != "--bench").collect();
    let [_, folder, amber, flags @ ..] = &arguments[..] else {
        return println!("usage: cargo bench --bench amber -- FOLDER AMBER [ITS FLAGS…]");
    };
    let scripts = scripts_in(folder);
    let out = tempfile::tempdir().unwrap();
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let start = Instant::now();
        let mut run = quiet(PROGRAM);
        run.args(["run", folder, "--validation", "off", "--out"]);
        let code = run.arg(out.path()).status().unwrap().code();
        ours.push(start.elapsed().as_secs_f64());
        // A corpus holds scripts that fail, or are malformed, on purpose.
        assert!(matches!(code, Some(0..=2)), "shaderproof could not test");
        let results = std::fs::read_to_string(out.path().join("results.csv")).unwrap();
        let passed = results.matches(",Pass,").count() + results.matches(",Warn,").count();
        println!("shaderproof passes {passed} of {} scripts", scripts.len());

        let start = Instant::now();
        let passes = |script: &&PathBuf| {
            let mut command = quiet(amber);
            command.args(flags).arg(script).status().unwrap().success()
        };
        let passed = scripts.par_iter().filter(passes).count();
        theirs.push(start.elapsed().as_secs_f64());
        println!("Amber passes {passed} of {} scripts", scripts.len());
    }
    let [ours, theirs] = [ours, theirs].map(|mut seconds| {
        seconds.sort_by(f64::total_cmp);
        seconds[ROUNDS / 2]
    });
    let share = 100.0 * ours / theirs;
    println!("median of {ROUNDS}: shaderproof {ours:.1} s, Amber {theirs:.1} s ({share:.0}%)");
}

fn scripts_in(folder: &str) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(folder).into_iter();
    let paths = files.map(|entry| entry.unwrap().into_path());
    paths
        .filter(|path| {
            path.extension()
                .is_some_and(|it| it == "amber" || it == "vkscript")
        })
        .collect()
}

fn quiet(program: &str) -> Command {
    let settings = shaderproof::worker::Settings::new("").without_driver_caches();
    let mut command = Command::new(program);
    command.envs(settings.environment);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}
