//! Times `reduce` on real bugs of drivers, and measures how busy `explore` keeps one.
//!
//! `cargo bench --bench findings`. It needs the three software drivers that `scripts/test` installs.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

const SWIFTSHADER: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";

fn main() {
    let older = format!(
        "/usr/share/vulkan/icd.d/lvp_icd.{}.json",
        std::env::consts::ARCH
    );
    for (case, driver) in [
        ("mesh/cull-primitive.mesh.computed.ext", None),
        ("hazards/t-max-around-report", None),
        ("hazards/helper-around-discard", Some(&*older)),
        ("hazards/long-loop", Some(&*older)),
        ("hazards/helper-around-discard", Some(SWIFTSHADER)),
    ] {
        let (out, started) = (tempfile::tempdir().unwrap(), Instant::now());
        assert_eq!(
            run(&["reduce", case], driver, out.path()),
            Some(0),
            "{case}"
        );
        let (seconds, driver) = (
            started.elapsed().as_secs_f64(),
            driver.unwrap_or("lavapipe"),
        );
        println!(
            "{case} on {driver}: {seconds:.0} s, and the longest shader has {} lines",
            longest_shader(out.path())
        );
    }
    for driver in [None, Some(SWIFTSHADER)] {
        let out = tempfile::tempdir().unwrap();
        run(
            &["explore", "--seed", "0", "--budget", "60"],
            driver,
            out.path(),
        );
        let state: serde_json::Value =
            serde_json::from_slice(&std::fs::read(out.path().join("explore.json")).unwrap())
                .unwrap();
        let [cases, busy, searching] =
            ["cases", "busy_seconds", "searching_seconds"].map(|key| state[key].as_f64().unwrap());
        println!(
            "explore on {}: {:.1} cases a second, with the driver busy for {:.0}%",
            driver.unwrap_or("lavapipe"),
            cases / searching,
            100.0 * busy / searching
        );
    }
}

/// Gives the exit code.
fn run(arguments: &[&str], driver: Option<&str>, out: &Path) -> Option<i32> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_shaderproof"));
    command
        .args(arguments)
        .args(["--validation", "off", "--out"])
        .arg(out);
    command.envs(driver.map(|manifest| ("VK_DRIVER_FILES", manifest)));
    command.output().unwrap().status.code()
}

fn longest_shader(folder: &Path) -> usize {
    let files = walkdir::WalkDir::new(folder).into_iter().flatten();
    let shaders = files.filter(|it| it.path().extension().is_some_and(|it| it == "hlsl"));
    shaders
        .map(|it| std::fs::read_to_string(it.path()).unwrap().lines().count())
        .max()
        .unwrap()
}
