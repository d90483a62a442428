//! What the optimiser leaves in a module, and what it takes out.

use super::*;

fn count(module: &str, opcode: &str) -> usize {
    module
        .split_whitespace()
        .filter(|word| *word == opcode)
        .count()
}

#[test]
fn structs_and_values_that_cross_branches_need_no_variables() {
    let source = "struct Light { float3 colour; float weights[2]; };
        static Light total;
        void Add(inout Light to, float3 colour) { if (colour.x < 0) return; to.colour += colour; }
        Texture1D<float3> colours;
        float3 main(int n : N) : SV_Target {
            for (int i = 0; i < n; ++i) { Add(total, colours[i]); total.weights[1] += i; }
            return total.colour / total.weights[1];
        }";
    let module = disassembly("-T ps_6_0", source);
    // The texture, the input and the output.
    assert_eq!(count(&module, "OpVariable"), 3, "{module}");
    assert_eq!(count(&module, "OpStore"), 1, "{module}");
    assert_eq!(count(&disassembly("-T ps_6_0 -O0", source), "OpPhi"), 0);
}

#[test]
fn a_resource_that_feeds_only_an_unread_member_goes_unless_it_is_preserved() {
    let source = "Texture2D used, unused;
        struct Material { float4 base; float4 normal; };
        Material Fetch(uint2 p, uint flags) {
            Material m = (Material)0;
            if (flags & 1) m.base = used[p];
            if (flags & 2) m.normal = unused[p];
            return m;
        }
        float4 main(uint3 p : P) : SV_Target { return Fetch(p.xy, p.z).base; }";
    let module = disassembly("-T ps_6_0", source);
    assert!(module.contains("\"used\"") && !module.contains("\"unused\""));
    for target in ["vulkan1.0", "vulkan1.3"] {
        let flags = format!("-T ps_6_0 -fspv-preserve-bindings -fspv-target-env={target}");
        assert!(disassembly(&flags, source).contains("\"unused\""));
    }
}

#[test]
fn an_unread_input_goes_unless_it_is_preserved_and_the_others_keep_their_locations() {
    let source = "float4 main(float3 normal : NORMAL, float4 at : AT) : SV_Position { return at; }";
    let module = disassembly("-T vs_6_0", source);
    assert!(!module.contains("NORMAL") && module.contains("Location 1"));
    assert!(disassembly("-T vs_6_0 -fspv-preserve-interface", source).contains("NORMAL"));
}

#[test]
fn vectors_are_built_by_the_shortest_instruction() {
    for (expression, opcode) in [
        ("float4(a.xy, b.wz)", "OpVectorShuffle"),
        ("float4(a.xy, s, a.w)", "OpCompositeInsert"),
        ("float4(c, s)", "OpCompositeConstruct"),
        ("s * a", "OpVectorTimesScalar"),
    ] {
        let source = format!(
            "float4 main(float4 a : A, float4 b : B, float3 c : C, float s : S) : SV_Target {{
                return {expression};
            }}"
        );
        let module = disassembly("-T ps_6_0", &source);
        assert_eq!(count(&module, opcode), 1, "{module}");
        assert_eq!(count(&module, "OpCompositeExtract"), 0, "{module}");
    }
}

/// Each variable is live across all the branches, which is more than is followed.
#[test]
fn locals_past_the_budget_for_promotion_stay_variables() {
    let numbers = || 0..400;
    let branches: String = numbers()
        .map(|i| format!("int x{i} = 0; [branch] if (n == {i}) x{i} = 1;\n"))
        .collect();
    let sum: String = numbers().map(|i| format!("n += x{i};\n")).collect();
    let source = format!("int main(int n : N) : SV_Target {{ {branches} {sum} return n; }}");
    let module = disassembly("-T ps_6_0", &source);
    let (promoted, kept) = (count(&module, "OpPhi"), count(&module, "OpVariable") - 2);
    assert!(promoted > 0 && kept > 0);
    assert_eq!(promoted + kept, 400);
}

#[test]
fn what_can_be_undefined_behaviour_stays_behind_its_test() {
    for body in [
        "return f < 10 ? int(f) : 0;",
        "int r = 0; if (f < 10) r = f; return r;",
        "int r = 0; if (n != 0) r = 100 / n; return r;",
    ] {
        let source = format!("int main(float f : F, int n : N) : SV_Target {{ {body} }}");
        let module = disassembly("-T ps_6_0", &source);
        assert_eq!(count(&module, "OpBranchConditional"), 1, "{module}");
    }
    let source =
        "uint main(float2 f : F) : SV_Target { return uint2(float2(f.x, sqrt(f.y)) - 1).x; }";
    assert!(disassembly("-T ps_6_0", source).contains("Sqrt"));
}

#[test]
fn a_groupshared_payload_is_sent_without_a_copy() {
    let source = "struct Payload { uint ids[64]; };
        groupshared Payload sent;
        [shader(\"amplification\")] [numthreads(64, 1, 1)]
        void Send(uint i : SV_GroupIndex) { sent.ids[i] = i; DispatchMesh(1, 1, 1, sent); }
        [shader(\"compute\")] [numthreads(64, 1, 1)]
        void Keep(uint i : SV_GroupIndex) { sent.ids[i] = i; }";
    let module = disassembly("-T as_6_5 -E Send -fspv-target-env=vulkan1.2", source);
    assert_eq!(count(&module, "Workgroup"), 0, "{module}");
    assert_eq!(count(&module, "OpStore"), 1, "{module}");
    let module = disassembly("-T cs_6_5 -E Keep", source);
    assert_eq!(count(&module, "TaskPayloadWorkgroupEXT"), 0, "{module}");
    compile("-T lib_6_5 -fspv-target-env=vulkan1.2", source);
}

#[test]
fn a_word_of_bitfields_is_not_built_on_an_undefined_one() {
    let source = "struct Handle { uint index : 8; uint tag : 24; };
        void Make(out Handle h, uint i) { h.index = i; h.tag = 2; }
        uint main(uint i : I) : SV_Target { Handle h; Make(h, i); return (uint)h; }";
    let module = disassembly("-T ps_6_0", source);
    assert_eq!(count(&module, "OpUndef"), 0, "{module}");
}
