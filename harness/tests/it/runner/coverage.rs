//! `coverage` proves a cell only as far as its cases really check it.

use super::*;

const SEEN: &str = "#version 460\nlayout(binding = 0) buffer Records { uint seen[]; };\n";
const COVER: &str =
    "gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);";

impl Project {
    /// A GLSL case whose `seen` holds `expected`.
    fn add_case(&self, name: &str, keys: &str, shaders: &[(&str, &str)], expected: &[u32]) {
        let mut case = format!(
            "{keys}\nbuffers: {{ seen: {{ count: {} }} }}\nexpect: {{ seen: exact }}\nshaders:\n",
            expected.len()
        );
        for (stage, text) in shaders {
            self.write(&format!("suites/{name}.{stage}"), &format!("{SEEN}{text}"));
            case += &format!("  {stage}: {{ hlsl: unused.hlsl, glsl: {name}.{stage} }}\n");
        }
        self.write("suites/unused.hlsl", "");
        self.write(
            &format!("suites/{name}.yaml"),
            &format!("about: A test.\n{case}"),
        );
        let golden = format!(
            "golden_version: 1\nderivation: By the specification.\nconfirmed_by: [a driver]\n\
             results: {{ seen: {expected:?} }}"
        );
        self.write(&format!("golden/{name}.yaml"), &golden);
    }

    fn add_compute_case(
        &self,
        name: &str,
        builtin: &str,
        groups: [u32; 3],
        text: &str,
        expected: &[u32],
    ) {
        let keys = format!("proves: [{builtin}/compute/in]\ndispatch: {{ groups: {groups:?} }}");
        self.add_case(name, &keys, &[("compute", text)], expected);
    }

    fn cover(&self, more: &str) -> Finished {
        self.run(&format!(
            "coverage suites --compiler shaderc --out out {more}"
        ))
    }

    fn state(&self, folder: &str, cell: &str) -> String {
        let (csv, start) = (
            self.read(&format!("{folder}/coverage.csv")),
            format!("{},", cell.replace('/', ",")),
        );
        csv.lines()
            .find_map(|line| line.strip_prefix(&start))
            .unwrap()
            .to_owned()
    }
}

const COUNTS: &str = "NumWorkgroups/compute/in";

fn records_counts(project: &Project, groups: [u32; 3], axes: usize) {
    let text = format!(
        "layout(local_size_x = 2, local_size_y = 3, local_size_z = 4) in; void main() {{
            if (gl_GlobalInvocationID == uvec3(0)) for (int i = 0; i < {axes}; ++i) seen[i] = gl_NumWorkGroups[i]; }}"
    );
    project.add_compute_case("counts", "NumWorkgroups", groups, &text, &groups[..axes]);
}

#[test]
fn a_weakened_case_demotes_its_cell() {
    let project = Project::new();
    records_counts(&project, [5, 6, 7], 3);
    project
        .cover("--at-least 1")
        .exits(0)
        .says("295 cells: 1 proven, 0 exercised, 0 failing, 0 unsupported, 294 untested");
    assert_eq!(project.state("out", COUNTS), "proven");

    records_counts(&project, [5, 6, 7], 2);
    project
        .cover("--at-least 1")
        .exits(1)
        .says("another value at [2]: counts still passes");
    assert_eq!(project.state("out", COUNTS), "exercised");

    records_counts(&project, [2, 3, 4], 3);
    project
        .cover("")
        .exits(0)
        .says("is exercised\n    WorkgroupSize: counts still passes\n295 cells");
}

#[test]
fn an_index_proves_nothing_but_the_same_value_recorded_does() {
    let project = Project::new();
    let cell = "LocalInvocationIndex/compute/in";
    let record = |value: &str, expected: &[u32]| {
        let text = format!(
            "layout(local_size_x = 130) in; uint twice(uint i) {{ return 2 * i; }}
            void main() {{ uint i = gl_LocalInvocationIndex; if (i >= 128) seen[twice(i - 128) / 2] = {value}; }}"
        );
        project.add_compute_case("index", "LocalInvocationIndex", [1; 3], &text, expected);
        project.cover("").exits(0)
    };
    record("7", &[7, 7]).says("only used to index or to branch");
    assert_eq!(project.state("out", cell), "exercised");
    record("twice(i)", &[256, 258]);
    assert_eq!(project.state("out", cell), "proven");
    record("i == 128 ? 5 + i / 1000 : 6", &[5, 6]);
    assert_eq!(project.state("out", cell), "proven");
}

#[test]
fn an_index_of_a_later_stage_proves_nothing() {
    let project = Project::new();
    let vertex = format!(
        "layout(location = 0) out uint passed; void main() {{ {COVER} passed = gl_BaseInstance; }}"
    );
    let keys = "proves: [BaseInstance/vertex/in]\ndraw: { vertices: 3, first_instance: 1 }\nviewports: [{ rect: [0, 0, 1, 1] }]";
    let with_pixel = |body: &str, expected: &[u32]| {
        let pixel = format!("layout(location = 0) flat in uint passed; void main() {{ {body} }}");
        project.add_case(
            "varying",
            keys,
            &[("vertex", &vertex), ("pixel", &pixel)],
            expected,
        );
        project.cover("").exits(0)
    };
    with_pixel("seen[passed - 1] = 7;", &[7])
        .says("not run in varying: the builtin is only used to index");
    with_pixel("seen[0] = passed;", &[1])
        .says("is exercised\n    InstanceIndex: varying still passes\n295 cells");
}

#[test]
fn an_output_is_proven_by_what_the_next_stage_sees() {
    let project = Project::new();
    let vertex = "void main() { gl_Position = vec4(0, 0, 0.5, 2); gl_PointSize = 1; }";
    let keys = "proves: [Position/vertex/out]\ndraw: { vertices: 1 }\ntopology: points";
    let mut expected = vec![0, 0, 2, 8];
    for (state, survivor) in [
        ("proven", ""),
        ("exercised", "another value at [3]: position still passes"),
    ] {
        let geometry = format!(
            "layout(points) in; layout(points, max_vertices = 1) out;
            void main() {{ for (int i = 0; i < {}; ++i) seen[i] = uint(4 * gl_in[0].gl_Position[i]); }}",
            expected.len()
        );
        project.add_case(
            "position",
            keys,
            &[("vertex", vertex), ("geometry", &geometry)],
            &expected,
        );
        project.cover("").exits(0).says(survivor);
        assert_eq!(project.state("out", "Position/vertex/out"), state);
        expected.pop();
    }
}

#[test]
fn a_claim_that_is_unused_failing_or_unsupported_is_not_proven() {
    let project = Project::new();
    let stores = |value: &str| format!("void main() {{ seen[0] = {value}; }}");
    project.add_compute_case("unused", "WorkgroupId", [1; 3], &stores("0"), &[0]);
    project.add_compute_case(
        "wrong",
        "NumWorkgroups",
        [1; 3],
        &stores("gl_NumWorkGroups.x"),
        &[2],
    );
    let keys = "proves: [LocalInvocationId/compute/in]\ndispatch: { groups: [1, 1, 1] }\nrequires: [VK_NV_cooperative_vector]";
    project.add_case(
        "lacking",
        keys,
        &[("compute", &stores("gl_LocalInvocationID.x"))],
        &[0],
    );
    project
        .cover("")
        .exits(1)
        .says("unused: the module does not use the builtin");
    let states = ["WorkgroupId", "NumWorkgroups", "LocalInvocationId"]
        .map(|name| project.state("out", &format!("{name}/compute/in")));
    assert_eq!(states, ["untested", "failing", "unsupported"]);

    project.write(
        "expectations.yaml",
        "version: 1\nexpectations: [{ reason: <b>its bug</b>, expect: mismatch, cases: [wrong] }]",
    );
    project
        .cover("")
        .exits(0)
        .says("wrong: known: <b>its bug</b>");
    assert_eq!(project.state("out", COUNTS), "failing");
    assert!(
        project
            .read("out/coverage.html")
            .contains("&lt;b&gt;its bug")
    );
}

#[test]
fn a_mutant_that_crashes_or_fails_for_another_reason_counts_for_nothing() {
    let project = Project::new();
    let text = "#extension GL_EXT_device_group : require\nlayout(local_size_x = 130) in;
        void main() { if (gl_LocalInvocationIndex == 129) seen[0] = gl_DeviceIndex + 40; }";
    project.add_compute_case("device", "DeviceIndex", [1; 3], text, &[40]);
    let arguments = "coverage suites --compiler shaderc --out out --validation off --jobs 1";
    // The first rule takes the unmutated case, and the second every mutant.
    project
        .run_with_faults(arguments, "40=chatter/1000,40=crash")
        .exits(0)
        .says("no readback from device: crash");
    assert_eq!(project.state("out", "DeviceIndex/compute/in"), "exercised");
    project
        .run_with_faults(arguments, "40=chatter/1000,40=corrupt")
        .exits(0)
        .says("also fails when it is rewritten");
    assert_eq!(project.state("out", "DeviceIndex/compute/in"), "exercised");
}

#[test]
fn devices_merge_into_one_matrix() {
    let project = Project::new();
    for (folder, axes) in [("weak", 2), ("strong", 3)] {
        records_counts(&project, [5, 6, 7], axes);
        project
            .run(&format!(
                "coverage suites --compiler shaderc --out {folder}"
            ))
            .exits(0);
    }
    project
        .run("coverage --merge weak strong --out both")
        .exits(0)
        .says("is exercised on");
    assert_eq!(project.state("both", COUNTS), "proven");
    project.write(
        "weak/coverage.json",
        &project.read("weak/coverage.json")[..500],
    );
    project
        .run("coverage --merge weak strong")
        .exits(2)
        .says("cannot read weak/coverage.json");
}

#[test]
fn a_golden_that_nothing_has_confirmed_proves_nothing() {
    let project = Project::new();
    records_counts(&project, [5, 6, 7], 3);
    project.edit("golden/counts.yaml", "confirmed_by: [a driver]\n", "");
    project
        .cover("")
        .exits(0)
        .says("nothing has confirmed the golden of counts");
    assert_eq!(project.state("out", COUNTS), "exercised");
}

#[test]
fn one_corrupt_readback_is_no_catch() {
    let project = Project::new();
    let text = "#extension GL_EXT_device_group : require\nlayout(local_size_x = 130) in;
        void main() { if (gl_LocalInvocationIndex == 129) seen[0] = gl_DeviceIndex * 0 + 40; }";
    project.add_compute_case("device", "DeviceIndex", [1; 3], text, &[40]);
    let arguments = "coverage suites --compiler shaderc --out out --validation off --jobs 1";
    // The first rule takes the unmutated case, and the second the first mutant.
    let finished = project.run_with_faults(arguments, "40=chatter/1000,40=corrupt/1000");
    finished
        .exits(0)
        .says("caught it once, and not a second time");
    assert_eq!(project.state("out", "DeviceIndex/compute/in"), "exercised");
}

#[test]
fn a_mode_is_proven_only_where_the_case_can_tell_it_from_a_wrong_one() {
    let project = Project::new();
    let cover = |recorded: &str, expected: &[u32]| {
        let text = format!(
            "layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;
             void main() {{ if ({recorded}) seen[gl_LocalInvocationIndex] = 1; }}"
        );
        let keys = "proves: [LocalSize/compute]\ndispatch: {}";
        project.add_case("size", keys, &[("compute", &text)], expected);
        project.cover("--device reference --modes-at-least 1")
    };
    cover("true", &[1; 8]).exits(0).says("modes: 1 proven");
    assert!(
        project
            .read("out/modes.csv")
            .contains("LocalSize,compute,proven")
    );
    project
        .run("coverage --merge out --modes-at-least 1")
        .exits(0);

    cover("gl_LocalInvocationIndex == 0", &[1])
        .exits(1)
        .says("one fewer in operand 2: size still passes");
}

#[test]
fn a_geometry_shader_that_takes_another_primitive_never_reaches_the_device() {
    let project = Project::new();
    let geometry = "layout(lines) in; layout(points, max_vertices = 1) out;
                    void main() { seen[0] = 1; }";
    let shaders = [("vertex", "void main() {}"), ("geometry", geometry)];
    project.add_case("lines", "draw: { vertices: 3 }", &shaders, &[1]);
    project
        .run("run suites --compiler shaderc --validation off")
        .exits(1)
        .says("interface: the draw's topology is Triangles");
}

#[test]
fn glsl_keeps_its_maximal_reconvergence_through_the_linked_shaderc() {
    let project = Project::new();
    let case = only(&["modes/reconvergence"]);
    project
        .run(&format!(
            "coverage {case} --compiler shaderc --device reference --out out"
        ))
        .exits(0);
    let modes = project.read("out/modes.csv");
    assert!(modes.contains("MaximallyReconvergesKHR,compute,unobservable"));
}

/// `identity[v] == v` holds for a wrong `v` too, once the index is wrong with it.
#[test]
fn a_check_that_holds_for_any_value_proves_nothing() {
    let project = Project::new();
    let text = "const uint identity[8] = uint[](0, 1, 2, 3, 4, 5, 6, 7);
        void main() { uint v = gl_LocalInvocationIndex; seen[0] = uint(identity[v % 8] == v); }";
    let text = format!("layout(local_size_x = 1) in; {text}");
    project.add_compute_case("any", "LocalInvocationIndex", [1; 3], &text, &[1]);
    project.cover("--device reference").exits(0);
    assert_eq!(
        project.state("out", "LocalInvocationIndex/compute/in"),
        "exercised"
    );
}

#[test]
fn a_race_that_a_driver_passes_proves_nothing() {
    let project = Project::new();
    let text = "layout(local_size_x = 2) in; shared uint last;
        void main() { uint i = gl_LocalInvocationIndex; last = i; seen[i] = i + last / 2; }";
    project.add_compute_case("race", "LocalInvocationIndex", [1; 3], text, &[0, 1]);
    project.cover("").exits(1).says("data race");
    assert_eq!(
        project.state("out", "LocalInvocationIndex/compute/in"),
        "failing"
    );
}
