//! What `hlslc --emit hlsl` writes means the same as its source, to hlslc and to glslang.

use super::*;

/// Each stage that glslang has, and each spelling that the writer chose for its sake.
const SAMPLE: [&str; 9] = [
    "declarations/input.all-at-once",
    "declarations/output.function",
    "geometry/ids.ext",
    "hazards/output-arguments",
    "hazards/stores-across-emit.append",
    "language/types.loaded",
    "raster/distances.vertex.ext",
    "raster/position.domain.ext",
    "tessellation/coordinates.triangles.ext",
];

fn passes(route: &str, cases: &[&str]) {
    let project = Project::new();
    project
        .run(&format!(
            "run {} --compiler {route} --no-expectations --out out",
            only(cases)
        ))
        .exits(0);
    assert_eq!(project.status_list("out"), vec!["Pass"; cases.len()]);
}

#[test]
fn portable_hlsl_passes_through_hlslc() {
    passes("portable-hlslc", &SAMPLE);
}

#[test]
fn portable_hlsl_passes_through_shaderc() {
    passes("portable", &SAMPLE);
}

#[test]
fn a_mesh_shader_stores_a_distance_at_a_variable_index() {
    let finished = Project::new().run(&format!(
        "run {} --compiler portable-hlslc",
        only(&["raster/distances.mesh.ext"])
    ));
    // 3 is for a device without mesh shaders.
    assert!(
        finished.code == 0 || finished.code == 3 && finished.text.contains("1 Skip"),
        "{}",
        finished.text
    );
}

#[test]
fn what_has_no_portable_hlsl_is_skipped_by_name() {
    let arguments = format!(
        "run {} --compiler portable -v",
        only(&["workgroup/num-workgroups.compute"])
    );
    Project::new()
        .run(&arguments)
        .exits(3)
        .says("NumWorkgroups has no portable HLSL");
}
