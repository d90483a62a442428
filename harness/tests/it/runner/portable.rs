//! What `hlslc --emit hlsl` writes means the same as its source, to hlslc and to glslang.

use super::*;

/// Each stage that glslang has, and each spelling that the writer chose for its sake.
const SAMPLE: [&str; 8] = [
    "declarations/input.all-at-once",
    "declarations/output.function",
    "geometry/ids.ext",
    "hazards/output-arguments",
    "hazards/stores-across-emit.append",
    "language/types.loaded",
    "raster/position.domain.ext",
    "tessellation/coordinates.triangles.ext",
];

fn passes_the_sample(route: &str) {
    let project = Project::new();
    project.run(&format!("run {} --compiler {route} --no-expectations --out out", only(&SAMPLE))).exits(0);
    assert_eq!(project.status_list("out"), ["Pass"; SAMPLE.len()]);
}

#[test]
fn portable_hlsl_passes_through_hlslc() {
    passes_the_sample("portable-hlslc");
}

#[test]
fn portable_hlsl_passes_through_shaderc() {
    passes_the_sample("portable");
}

#[test]
fn what_has_no_portable_hlsl_is_skipped_by_name() {
    let arguments = format!("run {} --compiler portable -v", only(&["workgroup/num-workgroups.compute"]));
    Project::new().run(&arguments).exits(3).says("NumWorkgroups has no portable HLSL");
}
