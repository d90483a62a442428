//! What an entry point declares: builtins, locations and bindings.

use super::*;
use rspirv::dr::{Module, Operand};
use rspirv::spirv::{BuiltIn, Op};

/// The builtins that an entry point lists.
fn builtins(module: &Module, entry: &str) -> Vec<BuiltIn> {
    let entry = module
        .entry_points
        .iter()
        .find(|found| found.operands[2].unwrap_literal_string() == entry)
        .unwrap();
    let decorations = module.annotations.iter().filter(|found| {
        found.class.opcode == Op::Decorate && entry.operands[3..].contains(&found.operands[0])
    });
    decorations
        .filter_map(|found| {
            if let Operand::BuiltIn(builtin) = found.operands.get(2)? {
                Some(*builtin)
            } else {
                None
            }
        })
        .collect()
}

fn module(flags: &str, source: &str) -> Module {
    rspirv::dr::load_bytes(compile(flags, source)).unwrap()
}

/// `name=value` for each global with that decoration.
fn decorated(flags: &str, source: &str, decoration: &str) -> String {
    compile(flags, source);
    let ir = text(&format!("{flags} --emit ir"), source);
    let found = ir
        .lines()
        .filter(|line| line.starts_with("global"))
        .filter_map(|line| {
            let value = line
                .split_once(&format!("{decoration} "))?
                .1
                .split([',', ']'])
                .next()?;
            Some(format!("{}={value}", line.split('"').nth(1)?))
        });
    found.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_builtin_named_in_every_way_is_one_variable() {
    let source = "enum { Base = 4424 };
        [[vk::ext_builtin_input(Base)]] static const int a;
        [[vk::ext_builtin_input(4400 + 24)]] extern const int b;
        [[vk::ext_builtin_input(Base)]] extern thread_local const int c;
        [[vk::ext_builtin_input(Base)]] int d();
        [[vk::ext_builtin_output(0)]] static float4 position;
        [[vk::ext_builtin_output(0)]] void place(float4 at);
        float4 main(int e : SV_StartVertexLocation, [[vk::builtin(\"BaseVertex\")]] int f : F,
                    uint g : SV_VertexID) : SV_Position {
            place(a + b + c + d() + e + f + g);
            return position;
        }";
    for level in ["-O0", "-O3"] {
        let module = module(
            &format!("-T vs_6_8 -fvk-support-nonzero-base-vertex {level}"),
            source,
        );
        let mut found = builtins(&module, "main");
        found.sort();
        assert_eq!(
            found,
            [BuiltIn::Position, BuiltIn::VertexIndex, BuiltIn::BaseVertex]
        );
    }
}

#[test]
fn a_builtin_is_listed_by_the_entry_points_that_reach_it() {
    let source = "[[vk::ext_builtin_input(24)]] static const uint3 groups;
        [[vk::ext_builtin_input(18)]] static const int sample_id;
        RWStructuredBuffer<uint> seen;
        void Record() { seen[0] = groups.x; }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void reaches() { Record(); }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void shares() { seen[1] = groups.y; }
        [shader(\"compute\")] [numthreads(1, 1, 1)] void ignores() { seen[0] = 0; }
        [shader(\"pixel\")] void discards_the_value() { int unused = sample_id; }";
    let module = module("-T lib_6_3", source);
    assert_eq!(builtins(&module, "reaches"), [BuiltIn::NumWorkgroups]);
    assert_eq!(builtins(&module, "shares"), [BuiltIn::NumWorkgroups]);
    assert_eq!(builtins(&module, "ignores"), []);
    assert_eq!(builtins(&module, "discards_the_value"), [BuiltIn::SampleId]);
    assert_eq!(
        module
            .annotations
            .iter()
            .filter(|found| found
                .operands
                .contains(&Operand::BuiltIn(BuiltIn::NumWorkgroups)))
            .count(),
        1
    );
}

#[test]
fn requirements_follow_from_the_builtin_table() {
    let source = "[[vk::ext_builtin_output(5014)]] static int stencil;
         [[vk::ext_builtin_input(9)]] static const int layer;
        [[vk::ext_builtin_input(23)]] static const bool helper;
        void main() { if (layer) discard; stencil = helper; }";
    let text = disassembly("-T ps_6_0 -fspv-target-env=vulkan1.3", source);
    for wanted in [
        "StencilExportEXT",
        "SPV_EXT_shader_stencil_export",
        "StencilRefReplacingEXT",
        "Capability Geometry",
        "Flat",
        "Volatile",
    ] {
        assert!(text.contains(wanted), "no {wanted} in\n{text}");
    }
}

#[test]
fn a_builtin_that_the_table_lacks_takes_its_requirements_from_attributes() {
    // SecondaryPositionNV.
    let source = "[[vk::ext_builtin_output(5257), vk::ext_capability(5259),
        vk::ext_extension(\"SPV_NV_stereo_view_rendering\")]]
        static float4 second;
        void main() { second = 1; }";
    assert_eq!(
        builtins(&module("-T vs_6_0", source), "main"),
        [BuiltIn::SecondaryPositionNV]
    );
}

#[test]
fn locations_go_to_the_return_value_first_and_count_rows() {
    let source = "struct S { float2x3 m : M; double3 d : D; };
        float main(out S s, out float a[2] : A) : R { s = (S)0; a[0] = a[1] = 0; return 0; }";
    assert_eq!(
        decorated("-T vs_6_0", source, "Location"),
        "out.var.R=0 out.var.M=1 out.var.D=3 out.var.A=5"
    );
    assert_eq!(
        decorated("-T vs_6_0 -fvk-stage-io-order=alpha", source, "Location"),
        "out.var.R=6 out.var.M=4 out.var.D=2 out.var.A=0"
    );
}

#[test]
fn implicit_bindings_fill_the_gaps_in_order_of_declaration() {
    let source = "Texture2D unused; float loose;
        cbuffer Outer { float x; SamplerState inner; } cbuffer Empty {}
        RWStructuredBuffer<int> counted, uncounted; AppendStructuredBuffer<int> appended;
        Texture2D registered : register(t1); [[vk::binding(3)]] Texture2D bound : register(t9);
        [numthreads(1, 1, 1)] void main() { uncounted[counted.IncrementCounter()] = 1; }";
    assert_eq!(
        decorated("-T cs_6_0", source, "Binding"),
        "unused=0 $Globals=2 inner=4 Outer=5 counted=6 counter.var.counted=10 uncounted=7 \
         appended=8 counter.var.appended=9 registered=1 bound=3"
    );
}

#[test]
fn shifts_apply_by_register_class_and_space() {
    let source = "Texture2D a : register(t1), b : register(t1, space2);
        SamplerState c : register(s1); void main() {}";
    assert_eq!(
        decorated(
            "-T ps_6_0 -fvk-t-shift 10 all -fvk-t-shift 20 2 -fvk-s-shift 30 1",
            source,
            "Binding"
        ),
        "a=11 b=21 c=1"
    );
}
