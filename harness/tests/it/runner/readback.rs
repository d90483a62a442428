//! After a mismatch, all that came back can be seen, compared between runs, and made the golden.

use super::*;

/// Element i gets the size i and the weight i / 2, apart from the two at and after `ODD`.
const SHADER: &str = "struct Row { uint size; float weight; };
RWStructuredBuffer<Row> seen;
[[vk::image_format(\"rgba8ui\")]] RWTexture2D<uint4> picture;
[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  seen[id.x].size = id.x / 2 == ODD / 2 ? 99 : id.x;
  seen[id.x].weight = id.x / 2.0;
  picture[uint2(0, 0)] = uint4(1, 2, 3, 4);
}";

impl Project {
    fn write_rows_case(&self, count: u32, odd: u32) {
        self.write("a.hlsl", SHADER);
        let case = format!(
            "shaders: {{ compute: {{ hlsl: a.hlsl }} }}
defines: {{ ODD: {odd} }}
buffers: {{ seen: {{ count: {count} }} }}
images: {{ picture: {{ format: rgba8_uint, size: [2, 1], clear: 0 }} }}
dispatch: {{ groups: [40, 1, 1] }}
expect: {{ seen: exact, picture: exact }}"
        );
        self.write("a.yaml", &case);
    }

    fn actual(&self, out: &str) -> String {
        std::fs::read_to_string(self.artefacts(out).join("actual.yaml")).unwrap()
    }

    /// Follows the advice for a missing golden.
    pub(super) fn adopt_readback(&self, out: &str, golden: &str) {
        self.write(golden, &self.actual(out));
    }
}

#[test]
fn the_whole_readback_is_written_named_and_fit_to_be_the_golden() {
    let project = Project::new();
    project.write_rows_case(41, 100);
    let finished = project
        .run("run a.yaml --out out")
        .exits(1)
        .says("copy it to that path");
    let file = project.artefacts("out").join("actual.yaml");
    let from_run = file
        .strip_prefix(project.path("out"))
        .unwrap()
        .to_str()
        .unwrap();
    finished.says(&format!("readback: out/{from_run}"));
    assert!(
        project
            .read("out/report.html")
            .replace("&#x2f;", "/")
            .contains(from_run)
    );
    let actual = project.actual("out");
    let end =
        "- { size: 39, weight: 19.5 }\n    - poison\n  picture: [[[1, 2, 3, 4], [0, 0, 0, 0]]]\n";
    assert!(
        actual.ends_with(end) && !actual.contains("confirmed_by"),
        "{actual}"
    );
    project.adopt_readback("out", "golden/a.yaml");
    project.all_pass("a.yaml", 1);
}

#[test]
fn a_large_resource_goes_in_a_raw_file() {
    let project = Project::new();
    project.write_rows_case(140_000, 100);
    project.run("run a.yaml --out old").exits(1);
    assert!(
        project
            .actual("old")
            .contains("seen: { raw: actual.0.bin }")
    );
    project.adopt_readback("old", "golden/a.yaml");
    let raw = project.artefacts("old").join("actual.0.bin");
    assert_eq!(
        std::fs::copy(raw, project.path("golden/actual.0.bin")).unwrap(),
        8 * 140_000
    );
    project.all_pass("a.yaml", 1);

    project.write_rows_case(140_000, 30);
    project
        .run("run a.yaml --out new")
        .exits(1)
        .says("seen[31].size: expected 31");
    project
        .run("diff old new")
        .exits(0)
        .says("seen at byte 240: 0x0000001e -> 0x00000063");
}

#[test]
fn a_lit_tests_readback_is_typed_by_its_module() {
    let project = Project::new();
    let test = lit_test(
        "[numthreads(1, 1, 1)] void main() { Out[1] = In[2] / 2.0; }",
        &[0, 0],
    );
    project.write(
        "a.test",
        &test.replace("RWStructuredBuffer<uint>", "RWStructuredBuffer<float>"),
    );
    project
        .run("run a.test --out out")
        .exits(1)
        .says("actual.yaml");
    assert!(
        project.actual("out").contains("Out: [0.0, 1.5]"),
        "{}",
        project.actual("out")
    );
}

#[test]
fn diff_shows_the_values_that_differ() {
    let project = Project::new();
    project.write_rows_case(40, 100);
    project.run("run a.yaml --out first").exits(1);
    project.adopt_readback("first", "golden/a.yaml");
    project.run("run a.yaml --out good").exits(0);
    project.write_rows_case(40, 30);
    project.run("run a.yaml --out bad").exits(1);
    project.write_rows_case(40, 38);
    project.run("run a.yaml --out worse").exits(1);

    project
        .run("diff good bad")
        .exits(1)
        .says("new: seen[30].size: expected 30 (0x0000001e), actual 99")
        .says("new readback: bad/failures/");
    project
        .run("diff bad worse")
        .exits(0)
        .says("Mismatches with other values (1):")
        .says(
            "seen[30].size: 99 -> 30\n      seen[31].size: 99 -> 31\n      seen[38].size: 38 -> 99",
        );
    project
        .run("diff bad bad")
        .exits(0)
        .says("No case changed its result.");
}
