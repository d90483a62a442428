//! What a case may need of a compiler of HLSL, beyond the language that all of them take.
//!
//! A compiler that never claimed a feature is not wrong to lack it, so such a case skips. The
//! compiler itself says what it lacks, by refusing the smallest shader that uses the feature.

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CompilerNeed {
    /// The model as a case spells it: `6.5`.
    ShaderModel(String),
    Feature(&'static Feature),
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Feature {
    pub name: &'static str,
    /// What a compiler lacks if it lacks the feature.
    pub meaning: &'static str,
    pub evidence: Evidence,
}

/// How a compiler shows that it has a feature.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) enum Evidence {
    /// It compiles this shader with these flags, and no warning.
    Compiles {
        flags: &'static str,
        text: &'static str,
    },
    /// The feature is a meaning, which no refusal can show. A compiler that takes DXC's flags
    /// claims DXC's meanings.
    TakesDxcFlags,
}

impl Feature {
    pub fn named(name: &str) -> Result<&'static Feature, String> {
        FEATURES.iter().find(|it| it.name == name).ok_or_else(|| {
            let names: Vec<_> = FEATURES.iter().map(|it| it.name).collect();
            format!("`{name}` is not one of the needs {}", names.join(", "))
        })
    }
}

impl std::fmt::Display for CompilerNeed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            CompilerNeed::ShaderModel(model) => write!(f, "shader model {model}"),
            CompilerNeed::Feature(feature) => write!(f, "{} ({})", feature.name, feature.meaning),
        }
    }
}

const fn compiles(
    name: &'static str,
    meaning: &'static str,
    flags: &'static str,
    text: &'static str,
) -> Feature {
    Feature {
        name,
        meaning,
        evidence: Evidence::Compiles { flags, text },
    }
}

const PIXEL: &str = "-T ps_6_0";
const COMPUTE: &str = "-T cs_6_0";
const MESH: &str = "-T ms_6_5 -fspv-target-env=vulkan1.2";

pub(crate) static FEATURES: &[Feature] = &[
    Feature {
        name: "dxc-draw-ids",
        meaning: "SV_VertexID and SV_InstanceID that include the draw's bases",
        evidence: Evidence::TakesDxcFlags,
    },
    Feature {
        name: "dxc-language",
        meaning: "DXC's own rules for literals, conversions, bitfields, methods and semantics",
        evidence: Evidence::TakesDxcFlags,
    },
    compiles(
        "hlslc-rules",
        "what hlslc does otherwise than DXC on purpose",
        PIXEL,
        "float main() : SV_Target { return __hlslc__; }",
    ),
    compiles(
        "inline-builtins",
        "vk::ext_builtin_input and vk::ext_builtin_output",
        PIXEL,
        "[[vk::ext_builtin_input(15)]] static const float4 window;
         float4 main() : SV_Target { return window; }",
    ),
    compiles(
        "extern-builtins",
        "the proposed `extern` declarations of builtins",
        PIXEL,
        "[[vk::ext_builtin_input(15)]] extern thread_local const float4 window;
         float4 main() : SV_Target { return window; }",
    ),
    compiles(
        "builtin-functions",
        "the proposed declarations of builtins as functions",
        PIXEL,
        "[[vk::ext_builtin_input(15)]] float4 Window();
         float4 main() : SV_Target { return Window(); }",
    ),
    compiles(
        "inline-spirv",
        "vk::ext_instruction, vk::ext_decorate and vk::ext_execution_mode",
        PIXEL,
        "[[vk::ext_instruction(127)]] float Negate(float x);
         float main(float x : X) : SV_Target { return Negate(x); }",
    ),
    compiles(
        "builtin-attribute",
        "vk::builtin",
        PIXEL,
        r#"float main([[vk::builtin("HelperInvocation")]] bool h : H) : SV_Target { return h; }"#,
    ),
    compiles(
        "optional-indices",
        "a mesh shader without `out indices`",
        MESH,
        r#"[[vk::ext_builtin_output(5296)]] static uint3 links[1];
           struct V { float4 at : SV_Position; };
           [outputtopology("triangle")] [numthreads(1, 1, 1)]
           void main(out vertices V corners[3]) { SetMeshOutputCounts(0, 0); }"#,
    ),
    compiles(
        "optional-levels",
        "a patch constant function without SV_TessFactor",
        "-T hs_6_0",
        r#"struct P { uint n : N; };
           struct C { uint m : M; };
           C PerPatch() { return (C)0; }
           [domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
           [outputcontrolpoints(1)] [patchconstantfunc("PerPatch")]
           P main(InputPatch<P, 1> p, uint i : SV_OutputControlPointID) { return p[i]; }"#,
    ),
    compiles(
        "point-meshes",
        "outputtopology(\"point\") in a mesh shader",
        MESH,
        r#"struct V { float4 at : SV_Position; };
           [outputtopology("point")] [numthreads(1, 1, 1)]
           void main(out vertices V v[1], out indices uint i[1]) { SetMeshOutputCounts(0, 0); }"#,
    ),
    compiles(
        "invert-y-in-meshes",
        "-fvk-invert-y in a mesh shader",
        "-T ms_6_5 -fspv-target-env=vulkan1.2 -fvk-invert-y",
        r#"struct V { float4 at : SV_Position; };
           [outputtopology("triangle")] [numthreads(1, 1, 1)]
           void main(out vertices V v[3], out indices uint3 i[1]) { SetMeshOutputCounts(0, 0); }"#,
    ),
    compiles(
        "base-vertex-flag",
        "-fvk-support-nonzero-base-vertex",
        "-T vs_6_0 -fvk-support-nonzero-base-vertex",
        "float4 main() : SV_Position { return 0; }",
    ),
    compiles(
        "start-locations",
        "SV_StartVertexLocation and SV_StartInstanceLocation",
        "-T vs_6_8",
        "float4 main(int start : SV_StartVertexLocation) : SV_Position { return start; }",
    ),
    compiles(
        "vector-distances",
        "vectors as SV_ClipDistance and SV_CullDistance",
        PIXEL,
        "float2 main(float2 clip : SV_ClipDistance) : SV_Target { return clip; }",
    ),
    compiles(
        "attribute-evaluation",
        "the EvaluateAttribute intrinsics",
        PIXEL,
        "float main(float x : X) : SV_Target { return EvaluateAttributeSnapped(x, int2(1, 1)); }",
    ),
    compiles(
        "component-attribute",
        "vk::component",
        PIXEL,
        "float main([[vk::location(0), vk::component(1)]] float x : X) : SV_Target { return x; }",
    ),
    compiles(
        "post-depth-coverage",
        "vk::post_depth_coverage",
        PIXEL,
        "[[vk::post_depth_coverage]] [earlydepthstencil] float main() : SV_Target { return 0; }",
    ),
    compiles(
        "depth-unchanged",
        "vk::depth_unchanged",
        PIXEL,
        "[[vk::depth_unchanged]] float main(float4 at : SV_Position) : SV_Depth { return at.z; }",
    ),
    compiles(
        "builtins-both-ways",
        "one inline builtin as both input and output",
        PIXEL,
        "[[vk::ext_builtin_input(20)]] static const uint covered[1];
         [[vk::ext_builtin_output(20)]] static uint kept[1];
         void main() { kept[0] = covered[0]; }",
    ),
    compiles(
        "builtin-attribute-anywhere",
        "vk::builtin where a stage takes no user's semantic",
        COMPUTE,
        r#"[numthreads(1, 1, 1)] void main([[vk::builtin("DeviceIndex")]] uint i : DEVICE) {}"#,
    ),
    compiles(
        "linear-derivatives",
        "derivatives in a workgroup of one row",
        "-T cs_6_6",
        "RWBuffer<float> b;
         [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { b[i] = ddx(float(i)); }",
    ),
    compiles(
        "group-wave-intrinsics",
        "GetGroupWaveCount and GetGroupWaveIndex",
        "-T cs_6_10 -fspv-target-env=vulkan1.1",
        "RWBuffer<uint> b; [numthreads(1, 1, 1)] void main() { b[0] = GetGroupWaveCount(); }",
    ),
    compiles(
        "shader-records",
        "vk::shader_record_ext",
        "-T lib_6_3 -fspv-target-env=vulkan1.2",
        r#"struct P { uint n; };
           [[vk::shader_record_ext]] ConstantBuffer<P> record;
           [shader("miss")] void main(inout P p) { p.n = record.n; }"#,
    ),
    compiles(
        "strict-ieee-flag",
        "-Gis",
        "-T ps_6_0 -Gis",
        "float main() : SV_Target { return 0; }",
    ),
    compiles(
        "isnormal",
        "the intrinsic isnormal",
        "-T ps_6_9",
        "float main(float x : X) : SV_Target { return isnormal(x) ? 1.0 : 0.0; }",
    ),
    compiles(
        "float-exponents",
        "frexp with a float as its exponent",
        PIXEL,
        "float main(float x : X) : SV_Target { float e; return frexp(x, e) + e; }",
    ),
    compiles(
        "descriptor-heaps",
        "ResourceDescriptorHeap",
        "-T ps_6_6",
        "float main() : SV_Target { Buffer<float> b = ResourceDescriptorHeap[0]; return b[0]; }",
    ),
    compiles(
        "templates",
        "HLSL 2021's templates",
        PIXEL,
        "template <typename T> T Same(T x) { return x; }
         template <int n> struct S { static const int value = n; };
         template <> struct S<0> { static const int value = 1; };
         float main() : SV_Target { return Same(S<0>::value); }",
    ),
    compiles(
        "struct-conditionals",
        "`?:` between structs",
        PIXEL,
        "struct S { float x; };
         float main(float x : X) : SV_Target { S a = {x}, b = {0}; return (x > 0 ? a : b).x; }",
    ),
    compiles(
        "atomics-on-parameters",
        "an atomic on an `inout` parameter",
        COMPUTE,
        "groupshared int cell;
         void Add(inout int to) { InterlockedAdd(to, 1); }
         [numthreads(1, 1, 1)] void main() { Add(cell); }",
    ),
];
