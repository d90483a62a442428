//! The rows, from the "Built-In Variables" chapter of the Vulkan 1.4 specification.

use super::Component::{Bool, Float, Int, Uint};
use super::Stage::*;
use super::{Array, Builtin, Component, Rate, Requirements, Shape, Stage};
use rspirv::spirv::{Capability, ExecutionMode};

const EVERY_STAGE: &[Stage] = &[
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
];
const WORKGROUP: &[Stage] = &[Compute, Amplification, Mesh];
const RAY_TRACING: &[Stage] = &[
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
];
const ALONG_A_RAY: &[Stage] = &[Intersection, AnyHit, ClosestHit, Miss];
const HIT_GROUP: &[Stage] = &[Intersection, AnyHit, ClosestHit];
const HIT: &[Stage] = &[AnyHit, ClosestHit];
const READ_VERTICES: &[Stage] = &[Hull, Domain, Geometry];
const WRITE_VERTICES: &[Stage] = &[Vertex, Hull, Domain, Geometry, Mesh];
const BEFORE_RASTERISER: &[Stage] = &[Vertex, Domain, Geometry, Mesh];

const TRANSFORM: Shape = Shape {
    columns: 4,
    ..of(Float, 3)
};

#[rustfmt::skip]
pub static TABLE: &[Builtin] = &[
    row("Position", 0, of(Float, 4)).input(READ_VERTICES).output(WRITE_VERTICES).named("SV_Position").per(Rate::Vertex),
    row("PointSize", 1, of(Float, 1)).input(READ_VERTICES).output(WRITE_VERTICES).per(Rate::Vertex),
    row("ClipDistance", 3, array(of(Float, 1), Array::AnyLength)).input(&[Hull, Domain, Geometry, Pixel]).output(WRITE_VERTICES).named("SV_ClipDistance").per(Rate::Vertex),
    row("CullDistance", 4, array(of(Float, 1), Array::AnyLength)).input(&[Hull, Domain, Geometry, Pixel]).output(WRITE_VERTICES).named("SV_CullDistance").per(Rate::Vertex),
    row("InstanceId", 6, of(Uint, 1)).input(HIT_GROUP),
    row("PrimitiveId", 7, of(Uint, 1)).input(&[Hull, Domain, Geometry, Pixel, Intersection, AnyHit, ClosestHit]).output(&[Geometry, Mesh]).named("SV_PrimitiveID").per(Rate::Primitive),
    row("InvocationId", 8, of(Uint, 1)).input(&[Hull, Geometry]).named("SV_OutputControlPointID"),
    row("Layer", 9, of(Uint, 1)).input(&[Pixel]).output(BEFORE_RASTERISER).named("SV_RenderTargetArrayIndex").per(Rate::Primitive),
    row("ViewportIndex", 10, of(Uint, 1)).input(&[Pixel]).output(BEFORE_RASTERISER).named("SV_ViewportArrayIndex").per(Rate::Primitive),
    row("TessLevelOuter", 11, array(of(Float, 1), Array::Of(4))).input(&[Domain]).output(&[Hull]).named("SV_TessFactor").per(Rate::Patch),
    row("TessLevelInner", 12, array(of(Float, 1), Array::Of(2))).input(&[Domain]).output(&[Hull]).named("SV_InsideTessFactor").per(Rate::Patch),
    row("TessCoord", 13, of(Float, 3)).input(&[Domain]).named("SV_DomainLocation"),
    row("PatchVertices", 14, of(Uint, 1)).input(&[Hull, Domain]),
    row("FragCoord", 15, of(Float, 4)).input(&[Pixel]).named("SV_Position"),
    row("PointCoord", 16, of(Float, 2)).input(&[Pixel]),
    row("FrontFacing", 17, of(Bool, 1)).input(&[Pixel]).named("SV_IsFrontFace"),
    row("SampleId", 18, of(Uint, 1)).input(&[Pixel]).named("SV_SampleIndex"),
    row("SamplePosition", 19, of(Float, 2)).input(&[Pixel]),
    row("SampleMask", 20, array(of(Uint, 1), Array::AnyLength)).input(&[Pixel]).output(&[Pixel]).named("SV_Coverage"),
    row("FragDepth", 22, of(Float, 1)).output(&[Pixel]).named("SV_Depth").mode(ExecutionMode::DepthReplacing),
    row("HelperInvocation", 23, of(Bool, 1)).input(&[Pixel]),
    row("NumWorkgroups", 24, of(Uint, 3)).input(WORKGROUP),
    row("WorkgroupSize", 25, of(Uint, 3)).input(WORKGROUP),
    row("WorkgroupId", 26, of(Uint, 3)).input(WORKGROUP).named("SV_GroupID"),
    row("LocalInvocationId", 27, of(Uint, 3)).input(WORKGROUP).named("SV_GroupThreadID"),
    row("GlobalInvocationId", 28, of(Uint, 3)).input(WORKGROUP).named("SV_DispatchThreadID"),
    row("LocalInvocationIndex", 29, of(Uint, 1)).input(WORKGROUP).named("SV_GroupIndex"),
    row("SubgroupSize", 36, of(Uint, 1)).input(EVERY_STAGE),
    row("NumSubgroups", 38, of(Uint, 1)).input(WORKGROUP),
    row("SubgroupId", 40, of(Uint, 1)).input(WORKGROUP),
    row("SubgroupLocalInvocationId", 41, of(Uint, 1)).input(EVERY_STAGE),
    row("VertexIndex", 42, of(Uint, 1)).input(&[Vertex]).named("SV_VertexID"),
    row("InstanceIndex", 43, of(Uint, 1)).input(&[Vertex]).named("SV_InstanceID"),
    row("SubgroupEqMask", 4416, of(Uint, 4)).input(EVERY_STAGE),
    row("SubgroupGeMask", 4417, of(Uint, 4)).input(EVERY_STAGE),
    row("SubgroupGtMask", 4418, of(Uint, 4)).input(EVERY_STAGE),
    row("SubgroupLeMask", 4419, of(Uint, 4)).input(EVERY_STAGE),
    row("SubgroupLtMask", 4420, of(Uint, 4)).input(EVERY_STAGE),
    row("BaseVertex", 4424, of(Int, 1)).input(&[Vertex]).named("SV_StartVertexLocation"),
    row("BaseInstance", 4425, of(Uint, 1)).input(&[Vertex]).named("SV_StartInstanceLocation"),
    row("DrawIndex", 4426, of(Uint, 1)).input(&[Vertex, Amplification, Mesh]),
    row("PrimitiveShadingRateKHR", 4432, of(Uint, 1)).output(&[Vertex, Geometry, Mesh]).named("SV_ShadingRate").per(Rate::Primitive),
    row("DeviceIndex", 4438, of(Uint, 1)).input(EVERY_STAGE),
    row("ViewIndex", 4440, of(Uint, 1)).input(&[Vertex, Hull, Domain, Geometry, Pixel, Mesh]).named("SV_ViewID"),
    row("ShadingRateKHR", 4444, of(Uint, 1)).input(&[Pixel]).named("SV_ShadingRate"),
    row("FragStencilRefEXT", 5014, of(Uint, 1)).output(&[Pixel]).named("SV_StencilRef").mode(ExecutionMode::StencilRefReplacingEXT),
    row("FullyCoveredEXT", 5264, of(Bool, 1)).input(&[Pixel]).named("SV_InnerCoverage"),
    row("BaryCoordKHR", 5286, of(Float, 3)).input(&[Pixel]).named("SV_Barycentrics"),
    row("BaryCoordNoPerspKHR", 5287, of(Float, 3)).input(&[Pixel]).named("SV_Barycentrics"),
    row("FragSizeEXT", 5292, of(Uint, 2)).input(&[Pixel]),
    row("FragInvocationCountEXT", 5293, of(Uint, 1)).input(&[Pixel]),
    row("PrimitivePointIndicesEXT", 5294, array(of(Uint, 1), Array::AnyLength)).output(&[Mesh]),
    row("PrimitiveLineIndicesEXT", 5295, array(of(Uint, 2), Array::AnyLength)).output(&[Mesh]),
    row("PrimitiveTriangleIndicesEXT", 5296, array(of(Uint, 3), Array::AnyLength)).output(&[Mesh]),
    row("CullPrimitiveEXT", 5299, of(Bool, 1)).output(&[Mesh]).named("SV_CullPrimitive").per(Rate::Primitive),
    row("LaunchIdKHR", 5319, of(Uint, 3)).input(RAY_TRACING),
    row("LaunchSizeKHR", 5320, of(Uint, 3)).input(RAY_TRACING),
    row("WorldRayOriginKHR", 5321, of(Float, 3)).input(ALONG_A_RAY),
    row("WorldRayDirectionKHR", 5322, of(Float, 3)).input(ALONG_A_RAY),
    row("ObjectRayOriginKHR", 5323, of(Float, 3)).input(HIT_GROUP),
    row("ObjectRayDirectionKHR", 5324, of(Float, 3)).input(HIT_GROUP),
    row("RayTminKHR", 5325, of(Float, 1)).input(ALONG_A_RAY),
    row("RayTmaxKHR", 5326, of(Float, 1)).input(ALONG_A_RAY),
    row("InstanceCustomIndexKHR", 5327, of(Uint, 1)).input(HIT_GROUP),
    row("ObjectToWorldKHR", 5330, TRANSFORM).input(HIT_GROUP),
    row("WorldToObjectKHR", 5331, TRANSFORM).input(HIT_GROUP),
    row("HitKindKHR", 5333, of(Uint, 1)).input(HIT),
    row("HitTriangleVertexPositionsKHR", 5335, array(of(Float, 3), Array::Of(3))).input(HIT),
    row("IncomingRayFlagsKHR", 5351, of(Uint, 1)).input(ALONG_A_RAY),
    row("RayGeometryIndexKHR", 5352, of(Uint, 1)).input(HIT_GROUP),
    row("CullMaskKHR", 6021, of(Uint, 1)).input(ALONG_A_RAY),
    row("CoreIDARM", 4160, of(Uint, 1)).input(EVERY_STAGE).vendor(),
    row("CoreCountARM", 4161, of(Uint, 1)).input(EVERY_STAGE).vendor(),
    row("CoreMaxIDARM", 4162, of(Uint, 1)).input(EVERY_STAGE).vendor(),
    row("WarpIDARM", 4163, of(Uint, 1)).input(EVERY_STAGE).vendor(),
    row("WarpMaxIDARM", 4164, of(Uint, 1)).input(EVERY_STAGE).vendor(),
    row("TileOffsetQCOM", 4492, of(Uint, 2)).input(&[Pixel, Compute]).vendor(),
    row("TileDimensionQCOM", 4493, of(Uint, 2)).input(&[Pixel, Compute]).vendor(),
    row("TileApronSizeQCOM", 4494, of(Uint, 2)).input(&[Pixel, Compute]).vendor(),
    row("BaryCoordNoPerspAMD", 4992, of(Float, 2)).input(&[Pixel]).vendor(),
    row("BaryCoordNoPerspCentroidAMD", 4993, of(Float, 3)).input(&[Pixel]).vendor(),
    row("BaryCoordNoPerspSampleAMD", 4994, of(Float, 2)).input(&[Pixel]).vendor(),
    row("BaryCoordSmoothAMD", 4995, of(Float, 2)).input(&[Pixel]).vendor(),
    row("BaryCoordSmoothCentroidAMD", 4996, of(Float, 2)).input(&[Pixel]).vendor(),
    row("BaryCoordSmoothSampleAMD", 4997, of(Float, 2)).input(&[Pixel]).vendor(),
    row("BaryCoordPullModelAMD", 4998, of(Float, 3)).input(&[Pixel]).vendor(),
    row("CoalescedInputCountAMDX", 5021, of(Uint, 1)).input(&[Compute]).vendor(),
    row("ShaderIndexAMDX", 5073, of(Uint, 1)).input(&[Compute, Mesh]).vendor(),
    row("ViewportMaskNV", 5253, array(of(Uint, 1), Array::AnyLength)).output(&[Vertex, Domain, Geometry]).vendor(),
    row("PositionPerViewNV", 5261, array(of(Float, 4), Array::AnyLength)).input(READ_VERTICES).output(&[Vertex, Hull, Domain, Geometry]).per(Rate::Vertex).vendor(),
    row("ViewportMaskPerViewNV", 5262, array(of(Uint, 1), Array::AnyLength)).output(&[Vertex, Hull, Domain, Geometry]).vendor(),
    row("HitTNV", 5332, of(Float, 1)).input(HIT).vendor(),
    row("CurrentRayTimeNV", 5334, of(Float, 1)).input(ALONG_A_RAY).vendor(),
    row("HitIsSphereNV", 5359, of(Bool, 1)).input(HIT).vendor(),
    row("HitIsLSSNV", 5360, of(Bool, 1)).input(HIT).vendor(),
    row("HitSpherePositionNV", 5361, of(Float, 3)).input(HIT).vendor(),
    row("WarpsPerSMNV", 5374, of(Uint, 1)).input(EVERY_STAGE).vendor(),
    row("SMCountNV", 5375, of(Uint, 1)).input(EVERY_STAGE).vendor(),
    row("WarpIDNV", 5376, of(Uint, 1)).input(EVERY_STAGE).vendor(),
    row("SMIDNV", 5377, of(Uint, 1)).input(EVERY_STAGE).vendor(),
    row("HitLSSPositionsNV", 5396, array(of(Float, 3), Array::Of(2))).input(HIT).vendor(),
    row("HitSphereRadiusNV", 5420, of(Float, 1)).input(HIT).vendor(),
    row("HitLSSRadiiNV", 5421, array(of(Float, 1), Array::Of(2))).input(HIT).vendor(),
    row("ClusterIDNV", 5436, of(Int, 1)).input(HIT).vendor(),
];

pub(super) fn requirements(builtin: &Builtin, stage: Stage, spirv_minor: u8) -> Requirements {
    use Capability as C;
    let core = |capability| Requirements {
        capabilities: vec![capability],
        ..Requirements::default()
    };
    let extension = |capability, name| Requirements {
        extensions: vec![name],
        ..core(capability)
    };
    let core_since = |minor, capability, name| match spirv_minor >= minor {
        true => core(capability),
        false => extension(capability, name),
    };
    let subgroup = |capability| Requirements {
        spirv_minor: 3,
        ..core(capability)
    };
    let name = builtin.name;
    match (name, stage) {
        ("PointSize", Hull | Domain) => core(C::TessellationPointSize),
        ("PointSize", Geometry) => core(C::GeometryPointSize),
        ("ClipDistance", _) => core(C::ClipDistance),
        ("CullDistance", _) => core(C::CullDistance),
        ("PrimitiveId" | "Layer", Pixel) => core(C::Geometry),
        ("Layer", Vertex | Domain) if spirv_minor >= 5 => core(C::ShaderLayer),
        ("ViewportIndex", Vertex | Domain) if spirv_minor >= 5 => core(C::ShaderViewportIndex),
        ("Layer" | "ViewportIndex", Vertex | Domain) => extension(
            C::ShaderViewportIndexLayerEXT,
            "SPV_EXT_shader_viewport_index_layer",
        ),
        ("ViewportIndex", Geometry | Pixel) => core(C::MultiViewport),
        ("SampleId" | "SamplePosition", _) => core(C::SampleRateShading),
        ("SubgroupSize" | "SubgroupLocalInvocationId" | "NumSubgroups" | "SubgroupId", _) => {
            subgroup(C::GroupNonUniform)
        }
        _ if is_subgroup_mask(name) => subgroup(C::GroupNonUniformBallot),
        ("BaseVertex" | "BaseInstance" | "DrawIndex", _) => {
            core_since(3, C::DrawParameters, "SPV_KHR_shader_draw_parameters")
        }
        ("DeviceIndex", _) => core_since(3, C::DeviceGroup, "SPV_KHR_device_group"),
        ("ViewIndex", _) => core_since(3, C::MultiView, "SPV_KHR_multiview"),
        ("PrimitiveShadingRateKHR" | "ShadingRateKHR", _) => {
            extension(C::FragmentShadingRateKHR, "SPV_KHR_fragment_shading_rate")
        }
        ("FragStencilRefEXT", _) => extension(C::StencilExportEXT, "SPV_EXT_shader_stencil_export"),
        ("FullyCoveredEXT", _) => {
            extension(C::FragmentFullyCoveredEXT, "SPV_EXT_fragment_fully_covered")
        }
        ("BaryCoordKHR" | "BaryCoordNoPerspKHR", _) => extension(
            C::FragmentBarycentricKHR,
            "SPV_KHR_fragment_shader_barycentric",
        ),
        ("FragSizeEXT" | "FragInvocationCountEXT", _) => {
            extension(C::FragmentDensityEXT, "SPV_EXT_fragment_invocation_density")
        }
        ("HitTriangleVertexPositionsKHR", _) => extension(
            C::RayTracingPositionFetchKHR,
            "SPV_KHR_ray_tracing_position_fetch",
        ),
        ("CullMaskKHR", _) => extension(C::RayCullMaskKHR, "SPV_KHR_ray_cull_mask"),
        _ if name.ends_with("ARM") => extension(C::CoreBuiltinsARM, "SPV_ARM_core_builtins"),
        _ if name.ends_with("QCOM") => extension(C::TileShadingQCOM, "SPV_QCOM_tile_shading"),
        _ if name.ends_with("AMD") => {
            extension(C::Shader, "SPV_AMD_shader_explicit_vertex_parameter")
        }
        _ if name.ends_with("AMDX") => extension(C::ShaderEnqueueAMDX, "SPV_AMDX_shader_enqueue"),
        ("ViewportMaskNV", _) => extension(C::ShaderViewportMaskNV, "SPV_NV_viewport_array2"),
        ("PositionPerViewNV" | "ViewportMaskPerViewNV", _) => extension(
            C::PerViewAttributesNV,
            "SPV_NVX_multiview_per_view_attributes",
        ),
        ("HitTNV", _) => extension(C::RayTracingNV, "SPV_NV_ray_tracing"),
        ("CurrentRayTimeNV", _) => {
            extension(C::RayTracingMotionBlurNV, "SPV_NV_ray_tracing_motion_blur")
        }
        _ if name.contains("Sphere") => extension(
            C::RayTracingSpheresGeometryNV,
            "SPV_NV_linear_swept_spheres",
        ),
        _ if name.contains("LSS") => extension(
            C::RayTracingLinearSweptSpheresGeometryNV,
            "SPV_NV_linear_swept_spheres",
        ),
        ("WarpsPerSMNV" | "SMCountNV" | "WarpIDNV" | "SMIDNV", _) => {
            extension(C::ShaderSMBuiltinsNV, "SPV_NV_shader_sm_builtins")
        }
        ("ClusterIDNV", _) => extension(
            C::RayTracingClusterAccelerationStructureNV,
            "SPV_NV_cluster_acceleration_structure",
        ),
        _ => Requirements::default(),
    }
}

pub(super) fn is_volatile(builtin: &Builtin, stage: Stage, demotes: bool) -> bool {
    // A shader call may regroup invocations. Any-hit shaders make none.
    let regroups = stage.is_ray_tracing() && stage != AnyHit;
    match builtin.name {
        "HelperInvocation" => demotes,
        "RayTmaxKHR" => stage == Intersection,
        "SubgroupSize" | "SubgroupLocalInvocationId" | "SMIDNV" | "WarpIDNV" => regroups,
        name => regroups && is_subgroup_mask(name),
    }
}

fn is_subgroup_mask(name: &str) -> bool {
    name.starts_with("Subgroup") && name.ends_with("Mask")
}

const fn of(component: Component, width: u8) -> Shape {
    Shape {
        component,
        width,
        columns: 1,
        array: Array::No,
    }
}

const fn array(element: Shape, array: Array) -> Shape {
    Shape { array, ..element }
}

const fn row(name: &'static str, number: u32, shape: Shape) -> Builtin {
    Builtin {
        name,
        number,
        shape,
        rate: Rate::Invocation,
        inputs: &[],
        outputs: &[],
        semantic: None,
        mode: None,
        vendor: false,
    }
}

impl Builtin {
    const fn input(self, inputs: &'static [Stage]) -> Self {
        Builtin { inputs, ..self }
    }

    const fn output(self, outputs: &'static [Stage]) -> Self {
        Builtin { outputs, ..self }
    }

    const fn named(self, semantic: &'static str) -> Self {
        Builtin {
            semantic: Some(semantic),
            ..self
        }
    }

    const fn per(self, rate: Rate) -> Self {
        Builtin { rate, ..self }
    }

    const fn mode(self, mode: ExecutionMode) -> Self {
        Builtin {
            mode: Some(mode),
            ..self
        }
    }

    const fn vendor(self) -> Self {
        Builtin {
            vendor: true,
            ..self
        }
    }
}
