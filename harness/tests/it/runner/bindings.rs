//! How a case's resources meet a module's: by slot, through wrappers, and by device address.

use super::shader_forms::{ASSEMBLY, WRITES_SEVEN};
use super::*;

#[test]
fn a_slot_takes_a_name_or_a_list_and_only_one_key() {
    let project = Project::new();
    project.write(
        "a.glsl",
        "#version 450
        layout(binding = 0) buffer Part { float value[]; } parts[2];
        layout(set = 1, binding = 3) buffer Seen { float seen[]; };
        void main() { seen[0] = parts[0].value[0] - parts[1].value[0]; }",
    );
    let case = "shaders: { compute: { glsl: a.glsl } }
buffers: { low: { data: [0.5] }, high: { data: [2] }, difference: { count: 1 } }
bind: { 0:0: [high, low], '1:3': difference }
dispatch: {}
expect: { difference: exact }";
    project.write_case("a", case, "{ difference: [1.5] }");
    project.all_pass("a.yaml", 1);
    for rival in ["seen", "01:3"] {
        let case = case.replace("difference }", &format!("difference, '{rival}': low }}"));
        project.write_case("a", &case, "{ difference: [1.5] }");
        let message = format!("the keys `1:3` and `{rival}` for one resource");
        project.run("run a.yaml").exits(1).says(&message);
    }
}

#[test]
fn a_key_of_bind_that_matches_nothing_is_an_error() {
    let project = Project::new();
    project.write("a.glsl", WRITES_SEVEN);
    for keys in [
        "bind: { '2:1': [seen] }",
        "bind: { sene: seen }",
        "version: 2\nbind: { sene: [seen] }",
    ] {
        project.write_seven_case("glsl: a.glsl", keys);
        project
            .run("run a.yaml")
            .exits(1)
            .says("no such resource. They have: 1:2 seen");
    }
    project.write_seven_case("glsl: a.glsl", "version: 1\nbind: { unused: [seen] }");
    project.all_pass("a.yaml", 1);

    project.write("a.spvasm", ASSEMBLY);
    project.write_seven_case("spirv: a.spvasm", "");
    project
        .run("run a.yaml")
        .exits(1)
        .says("bind: { \"1:2\": NAME }");
}

/// The GLSL declares, under Slang's names, what Slang makes of the HLSL.
#[test]
fn one_golden_serves_a_module_with_slangs_wrappers() {
    let project = Project::new();
    project.write(
        "a.hlsl",
        "struct Row { uint list[2]; float2x3 columns; row_major float2x3 rows; };
        RWStructuredBuffer<Row> seen;
        [numthreads(1, 1, 1)] void main() {
            seen[0].list[1] = 9; seen[0].columns[1][2] = seen[0].columns[0][1];
            seen[0].rows[0][2] = 8;
        }",
    );
    project.write(
        "a.glsl",
        "#version 450
        struct _Array_std430_uint2 { uint data[2]; };
        struct _MatrixStorage_float2x3_ColMajorstd430 { vec2 data[3]; };
        struct _MatrixStorage_float2x3std430 { vec3 data[2]; };
        struct Row {
            _Array_std430_uint2 list;
            _MatrixStorage_float2x3_ColMajorstd430 columns;
            _MatrixStorage_float2x3std430 rows;
        };
        layout(binding = 0) buffer Rows { Row seen[]; };
        void main() {
            seen[0].list.data[1] = 9; seen[0].columns.data[2][1] = seen[0].columns.data[1][0];
            seen[0].rows.data[0][2] = 8;
        }",
    );
    let case = "shaders: { compute: { hlsl: a.hlsl, glsl: a.glsl } }
buffers: { seen: { count: 1, fill: { list: 0, columns: [[1, 2, 3], [4, 5, 6]], rows: 0 } } }
dispatch: {}
expect: { seen: exact }";
    let plain = "{ list: [0, 9], columns: [[1, 2, 3], [4, 5, 2]], rows: [[0, 0, 8], 0] }";
    project.write_case("a", case, &format!("{{ seen: [{plain}] }}"));
    project.all_pass("a.yaml", 1);
    project.all_pass("a.yaml --compiler shaderc", 1);

    let of_version_1 = "{ list: { data: [0, 9] }, columns: { data: [[1, 4], [2, 5], [3, 2]] }, \
                        rows: { data: [[0, 0, 8], 0] } }";
    project.write_case("a", case, &format!("{{ seen: [{of_version_1}] }}"));
    project.all_pass("a.yaml --compiler shaderc", 1);
}

#[test]
fn an_array_takes_its_length_from_the_cases_constants() {
    let project = Project::new();
    project.write(
        "a.glsl",
        "#version 450
        layout(local_size_x_id = 1) in;
        layout(constant_id = 0) const int N = 1;
        layout(binding = 0) buffer Seen { uint first; uint rest[2 * N + gl_WorkGroupSize.x]; } seen;
        void main() { seen.rest[2 * N + gl_LocalInvocationIndex] = N; }",
    );
    let case = "shaders: { compute: { glsl: a.glsl, specialization: { N: 2, 1: 2 } } }
buffers: { seen: { fill: 0 } }
dispatch: {}
expect: { seen: exact }";
    project.write_case(
        "a",
        case,
        "{ seen: { first: 0, rest: [0, 0, 0, 0, 2, 2] } }",
    );
    project.all_pass("a.yaml", 1);
}

const LINKED_LIST: &str = "#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint value; };
layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float items[]; };
layout(push_constant) uniform Push { Node head; uvec2 halves; };
layout(binding = 0) buffer Seen { Node last; uvec2 second_item; } seen;
void main() {
    Node node = head;
    for (int i = 0; i < 2; i++, node = node.next) { node.next.value += node.value; }
    Floats(halves).items[1] = node.value / 2.0;
    seen.last = node;
    seen.second_item = halves + uvec2(4, 0);
}";

const LINKED_LIST_CASE: &str = "shaders: { compute: { glsl: a.glsl } }
push_constants: { head: $address(a), halves: $address(floats) }
buffers:
  c: { data: { next: 0, value: 4 } }
  b: { data: { next: $address(c), value: 2 } }
  a: { data: { next: $address(b), value: 1 } }
  floats: { count: 2 }
  seen: {}
dispatch: {}
expect: { b: exact, c: exact, floats: exact, seen: exact }";

const LINKED_LIST_RESULTS: &str = "{ b: { next: $address(c), value: 3 }, c: { next: 0, value: 7 }, \
    floats: [poison, 3.5], seen: { last: $address(c), second_item: $address(floats) + 4 } }";

#[test]
fn addresses_lead_through_a_linked_list_and_come_back_by_name() {
    let project = Project::new();
    project.write("a.glsl", LINKED_LIST);
    project.write_case("a", LINKED_LIST_CASE, LINKED_LIST_RESULTS);
    project.all_pass("a.yaml", 1);

    let wrong = LINKED_LIST_RESULTS.replace("last: $address(c)", "last: $address(b)");
    project.write_case("a", LINKED_LIST_CASE, &wrong);
    project
        .run("run a.yaml --out out")
        .exits(1)
        .says("seen.last: expected $address(b), actual $address(c)");
    std::fs::copy(
        project.artefacts("out").join("actual.yaml"),
        project.path("golden/a.yaml"),
    )
    .unwrap();
    project.all_pass("a.yaml", 1);
}

#[test]
fn an_address_that_cannot_be_given_is_an_error() {
    let project = Project::new();
    project.write("a.glsl", LINKED_LIST);
    for (old, new, code, message) in [
        (
            "$address(a)",
            "$address(d)",
            2,
            "a.yaml:2: `$address(d)` names no buffer",
        ),
        ("$address(b)", "$address b", 2, "is not an address"),
        (
            "$address(floats)",
            "$address(floats) + 12",
            1,
            "past the end of `floats`",
        ),
        (
            "value: 4",
            "value: $address(a)",
            1,
            "c.value: `$address` is not a 32-bit",
        ),
    ] {
        project.write_case(
            "a",
            &LINKED_LIST_CASE.replace(old, new),
            LINKED_LIST_RESULTS,
        );
        project.run("run a.yaml").exits(code).says(message);
    }
}

/// The plan's stand-in for the first buffer's address is 0xADD35B00_00000000.
#[test]
fn no_number_passes_for_an_address() {
    let project = Project::new();
    let case = "shaders: { compute: { glsl: a.glsl } }
buffers: { seen: { count: 1 } }
dispatch: {}
expect: { seen: exact }";
    for high in ["0x100", "0xADD35B00u"] {
        let shader = WRITES_SEVEN.replace("uint", "uvec2");
        project.write("a.glsl", &shader.replace("7", &format!("uvec2(0, {high})")));
        project.write_case("a", case, "{ seen: [$address(seen)] }");
        project
            .run("run a.yaml")
            .exits(1)
            .says("expected $address(seen), actual");
    }
    project.write_case("a", case, "{ seen: [$address(seen) + 12] }");
    project
        .run("run a.yaml")
        .exits(1)
        .says("past the end of `seen`, which has 8 bytes");
}

/// hlslc keeps a pointer as an integer, so only the code shows what it points to.
#[test]
fn a_buffer_pointer_of_hlsl_gives_its_buffer_a_type() {
    let project = Project::new();
    project.write(
        "a.hlsl",
        "struct Job { vk::BufferPointer<int> input; vk::BufferPointer<float> output; };
        StructuredBuffer<Job> jobs;
        [numthreads(1, 1, 1)] void main() { jobs[0].output.Get() = jobs[0].input.Get() / 2.0; }",
    );
    let case = "shaders: { compute: { hlsl: a.hlsl } }
vulkan: 1.2
axes: { level: { default: {}, O0: { flags: [-O0] } } }
buffers:
  jobs: { count: 2, fill: { input: $address(numbers) + 4, output: $address(half) } }
  numbers: { data: [1, -3] }
  half: { count: 1 }
dispatch: {}
expect: { half: exact }";
    project.write_case("a", case, "{ half: [-1.5] }");
    project.all_pass("a.yaml", 2);
}
