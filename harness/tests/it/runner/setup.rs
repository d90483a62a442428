//! A run records its driver's build and variables, and nothing else of its environment.

use super::*;

/// A case that passes unless lavapipe's subgroups are narrowed.
fn with_subgroup_case() -> Project {
    let project = Project::initialised();
    project.edit("suites/squares.yaml", "[2, 3,", "[$subgroupSize, 3,");
    project.edit("golden/squares.yaml", "[4,", "[64,");
    project
}

#[test]
fn a_variable_goes_into_diff_resume_merge_and_the_rerun_command() {
    let project = Project::new();
    project.write("depth.amber", include_str!("fixtures/depth.amber"));
    let run = "shaderproof run depth.amber --device lavapipe --validation off";
    let secrets = "API_TOKEN=hunter2 VK_SECRET=hunter2 MESA_VK_TOKEN=hunter2";
    project.shell(&format!("{run} --out old")).exits(0);
    let failed = project
        .shell(&format!("{secrets} LP_PERF=no_depth {run} --out new"))
        .exits(1);
    project.shell("grep -r hunter2 new").exits(1);
    project.shell(failed.rerun()).exits(1);

    let finished = project.run("diff old new").exits(1);
    finished
        .says("Environment changed: LP_PERF=no_depth was set")
        .says("[changed: environment (LP_PERF); same module]");
    let changed = "the environment (LP_PERF)";
    project
        .shell(&format!("{run} --out new --resume"))
        .exits(2)
        .says(changed);
    project
        .run("merge old new --out merged")
        .exits(2)
        .says(changed);
    // A path differs between machines that behave alike.
    let elsewhere = format!("MESA_SHADER_CACHE_DIR=$PWD/cache {run} --out old --resume");
    project.shell(&elsewhere).exits(0);
}

#[test]
fn a_variable_can_be_given_to_the_driver_alone() {
    let project = with_subgroup_case();
    let run = |width| {
        project.run(&format!(
            "run --device lavapipe --env LP_NATIVE_VECTOR_WIDTH={width}"
        ))
    };
    run(256).exits(0);
    project
        .shell(run(128).exits(1).rerun())
        .exits(1)
        .says("actual 16 ");
    project.run("run --env 128").exits(2).says("NAME=VALUE");
}

#[test]
fn two_builds_with_one_version_are_told_apart() {
    let project = Project::with_cases(1, |_| false);
    let copy =
        format!("cp {SWIFTSHADER} icd.json && cp $(dirname {SWIFTSHADER})/libvk_swiftshader.so .");
    project.shell(&copy).exits(0);
    let run = "run cases --driver icd.json --validation off";
    let old = project.run(&format!("{run} --out old")).exits(1);
    project.shell(old.rerun()).exits(1).never_says("Warning");

    // Beside other drivers, the same library is found.
    let both = format!("VK_DRIVER_FILES={}:{SWIFTSHADER}", older_lavapipe());
    let beside =
        format!("run cases --device swiftshader --env {both} --validation off --out beside");
    let build = old
        .text
        .lines()
        .find(|line| line.starts_with("Build:"))
        .unwrap();
    project.run(&beside).says(build);

    project.shell("echo >>libvk_swiftshader.so").exits(0);
    project.run(&format!("{run} --out new")).exits(1);
    project
        .run("diff old new")
        .exits(0)
        .says("Driver build changed");
    let changed = "the driver's build";
    project
        .run(&format!("{run} --out old --resume"))
        .exits(2)
        .says(changed);
    project
        .run("merge old new --out merged")
        .exits(2)
        .says(changed);
    project
        .shell(old.rerun())
        .exits(1)
        .says("Warning: the driver's build is");
}
