//! The rows, from the "Built-In Variables" chapter of the Vulkan 1.4 specification.

use super::Component::{Bool, Float, Int, Uint};
use super::Stage::*;
use super::needs::ChangedBy;
use super::needs::Needs::{self, *};
use super::{Array, Builtin, Component, Rate, Shape, Stage};
use rspirv::spirv::{Capability as C, ExecutionMode};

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

const POINT_SIZE: Needs = ByStage(&[
    (&[Hull, Domain], Core(C::TessellationPointSize)),
    (&[Geometry], Core(C::GeometryPointSize)),
]);
const PRIMITIVE_ID: Needs = ByStage(&[(&[Pixel], Core(C::Geometry))]);
const LAYER: Needs = ByStage(&[
    (&[Pixel], Core(C::Geometry)),
    (&[Vertex, Domain], LayerOrViewport(C::ShaderLayer)),
]);
const VIEWPORT_INDEX: Needs = ByStage(&[
    (&[Geometry, Pixel], Core(C::MultiViewport)),
    (&[Vertex, Domain], LayerOrViewport(C::ShaderViewportIndex)),
]);
const SUBGROUPS: Needs = Subgroup(C::GroupNonUniform);
const BALLOT: Needs = Subgroup(C::GroupNonUniformBallot);
const DRAW_PARAMETERS: Needs = Promoted(C::DrawParameters, "SPV_KHR_shader_draw_parameters");
const DEVICE_GROUP: Needs = Promoted(C::DeviceGroup, "SPV_KHR_device_group");
const MULTIVIEW: Needs = Promoted(C::MultiView, "SPV_KHR_multiview");
const SHADING_RATE: Needs = Extension(C::FragmentShadingRateKHR, "SPV_KHR_fragment_shading_rate");
const STENCIL_EXPORT: Needs = Extension(C::StencilExportEXT, "SPV_EXT_shader_stencil_export");
const FULLY_COVERED: Needs =
    Extension(C::FragmentFullyCoveredEXT, "SPV_EXT_fragment_fully_covered");
const BARYCENTRICS: Needs = Extension(
    C::FragmentBarycentricKHR,
    "SPV_KHR_fragment_shader_barycentric",
);
const DENSITY: Needs = Extension(C::FragmentDensityEXT, "SPV_EXT_fragment_invocation_density");
const POSITION_FETCH: Needs = Extension(
    C::RayTracingPositionFetchKHR,
    "SPV_KHR_ray_tracing_position_fetch",
);
const CULL_MASK: Needs = Extension(C::RayCullMaskKHR, "SPV_KHR_ray_cull_mask");
const ARM_CORES: Needs = Extension(C::CoreBuiltinsARM, "SPV_ARM_core_builtins");
const QCOM_TILES: Needs = Extension(C::TileShadingQCOM, "SPV_QCOM_tile_shading");
const AMD_VERTEX_PARAMETER: Needs =
    Extension(C::Shader, "SPV_AMD_shader_explicit_vertex_parameter");
const AMD_ENQUEUE: Needs = Extension(C::ShaderEnqueueAMDX, "SPV_AMDX_shader_enqueue");
const NV_VIEWPORT_MASK: Needs = Extension(C::ShaderViewportMaskNV, "SPV_NV_viewport_array2");
const NV_PER_VIEW: Needs = Extension(
    C::PerViewAttributesNV,
    "SPV_NVX_multiview_per_view_attributes",
);
const NV_RAY_TRACING: Needs = Extension(C::RayTracingNV, "SPV_NV_ray_tracing");
const NV_MOTION_BLUR: Needs =
    Extension(C::RayTracingMotionBlurNV, "SPV_NV_ray_tracing_motion_blur");
const NV_SPHERES: Needs = Extension(
    C::RayTracingSpheresGeometryNV,
    "SPV_NV_linear_swept_spheres",
);
const NV_SWEPT_SPHERES: Needs = Extension(
    C::RayTracingLinearSweptSpheresGeometryNV,
    "SPV_NV_linear_swept_spheres",
);
const NV_MULTIPROCESSORS: Needs = Extension(C::ShaderSMBuiltinsNV, "SPV_NV_shader_sm_builtins");
const NV_CLUSTERS: Needs = Extension(
    C::RayTracingClusterAccelerationStructureNV,
    "SPV_NV_cluster_acceleration_structure",
);

/// Every builtin that the compiler knows: first those of Vulkan and its multi-vendor extensions,
/// then those of single vendors.
#[rustfmt::skip]
pub static TABLE: &[Builtin] = &[
    row("Position", 0, of(Float, 4), Nothing)
        .input(READ_VERTICES).output(WRITE_VERTICES).named("SV_Position").per(Rate::Vertex),
    row("PointSize", 1, of(Float, 1), POINT_SIZE)
        .input(READ_VERTICES).output(WRITE_VERTICES).per(Rate::Vertex),
    row("ClipDistance", 3, array(of(Float, 1), Array::AnyLength), Core(C::ClipDistance))
        .input(&[Hull, Domain, Geometry, Pixel]).output(WRITE_VERTICES).named("SV_ClipDistance")
        .per(Rate::Vertex),
    row("CullDistance", 4, array(of(Float, 1), Array::AnyLength), Core(C::CullDistance))
        .input(&[Hull, Domain, Geometry, Pixel]).output(WRITE_VERTICES).named("SV_CullDistance")
        .per(Rate::Vertex),
    row("InstanceId", 6, of(Uint, 1), Nothing).input(HIT_GROUP),
    row("PrimitiveId", 7, of(Uint, 1), PRIMITIVE_ID)
        .input(&[Hull, Domain, Geometry, Pixel, Intersection, AnyHit, ClosestHit])
        .output(&[Geometry, Mesh]).named("SV_PrimitiveID").per(Rate::Primitive),
    row("InvocationId", 8, of(Uint, 1), Nothing)
        .input(&[Hull, Geometry]).named("SV_OutputControlPointID"),
    row("Layer", 9, of(Uint, 1), LAYER)
        .input(&[Pixel]).output(BEFORE_RASTERISER).named("SV_RenderTargetArrayIndex")
        .per(Rate::Primitive),
    row("ViewportIndex", 10, of(Uint, 1), VIEWPORT_INDEX)
        .input(&[Pixel]).output(BEFORE_RASTERISER).named("SV_ViewportArrayIndex")
        .per(Rate::Primitive),
    row("TessLevelOuter", 11, array(of(Float, 1), Array::Of(4)), Nothing)
        .input(&[Domain]).output(&[Hull]).named("SV_TessFactor").per(Rate::Patch),
    row("TessLevelInner", 12, array(of(Float, 1), Array::Of(2)), Nothing)
        .input(&[Domain]).output(&[Hull]).named("SV_InsideTessFactor").per(Rate::Patch),
    row("TessCoord", 13, of(Float, 3), Nothing).input(&[Domain]).named("SV_DomainLocation"),
    row("PatchVertices", 14, of(Uint, 1), Nothing).input(&[Hull, Domain]),
    row("FragCoord", 15, of(Float, 4), Nothing).input(&[Pixel]).named("SV_Position"),
    row("PointCoord", 16, of(Float, 2), Nothing).input(&[Pixel]),
    row("FrontFacing", 17, of(Bool, 1), Nothing).input(&[Pixel]).named("SV_IsFrontFace"),
    row("SampleId", 18, of(Uint, 1), Core(C::SampleRateShading))
        .input(&[Pixel]).named("SV_SampleIndex"),
    row("SamplePosition", 19, of(Float, 2), Core(C::SampleRateShading)).input(&[Pixel]),
    row("SampleMask", 20, array(of(Uint, 1), Array::AnyLength), Nothing)
        .input(&[Pixel]).output(&[Pixel]).named("SV_Coverage"),
    row("FragDepth", 22, of(Float, 1), Nothing)
        .output(&[Pixel]).named("SV_Depth").mode(ExecutionMode::DepthReplacing),
    row("HelperInvocation", 23, of(Bool, 1), Nothing)
        .input(&[Pixel]).changed_by(ChangedBy::Demotion),
    row("NumWorkgroups", 24, of(Uint, 3), Nothing).input(WORKGROUP),
    row("WorkgroupSize", 25, of(Uint, 3), Nothing).input(WORKGROUP),
    row("WorkgroupId", 26, of(Uint, 3), Nothing).input(WORKGROUP).named("SV_GroupID"),
    row("LocalInvocationId", 27, of(Uint, 3), Nothing).input(WORKGROUP).named("SV_GroupThreadID"),
    row("GlobalInvocationId", 28, of(Uint, 3), Nothing)
        .input(WORKGROUP).named("SV_DispatchThreadID"),
    row("LocalInvocationIndex", 29, of(Uint, 1), Nothing).input(WORKGROUP).named("SV_GroupIndex"),
    row("SubgroupSize", 36, of(Uint, 1), SUBGROUPS)
        .input(EVERY_STAGE).changed_by(ChangedBy::ShaderCall),
    row("NumSubgroups", 38, of(Uint, 1), SUBGROUPS).input(WORKGROUP),
    row("SubgroupId", 40, of(Uint, 1), SUBGROUPS).input(WORKGROUP),
    row("SubgroupLocalInvocationId", 41, of(Uint, 1), SUBGROUPS)
        .input(EVERY_STAGE).changed_by(ChangedBy::ShaderCall),
    row("VertexIndex", 42, of(Uint, 1), Nothing).input(&[Vertex]).named("SV_VertexID"),
    row("InstanceIndex", 43, of(Uint, 1), Nothing).input(&[Vertex]).named("SV_InstanceID"),
    row("SubgroupEqMask", 4416, of(Uint, 4), BALLOT)
        .input(EVERY_STAGE).changed_by(ChangedBy::ShaderCall),
    row("SubgroupGeMask", 4417, of(Uint, 4), BALLOT)
        .input(EVERY_STAGE).changed_by(ChangedBy::ShaderCall),
    row("SubgroupGtMask", 4418, of(Uint, 4), BALLOT)
        .input(EVERY_STAGE).changed_by(ChangedBy::ShaderCall),
    row("SubgroupLeMask", 4419, of(Uint, 4), BALLOT)
        .input(EVERY_STAGE).changed_by(ChangedBy::ShaderCall),
    row("SubgroupLtMask", 4420, of(Uint, 4), BALLOT)
        .input(EVERY_STAGE).changed_by(ChangedBy::ShaderCall),
    row("BaseVertex", 4424, of(Int, 1), DRAW_PARAMETERS)
        .input(&[Vertex]).named("SV_StartVertexLocation"),
    row("BaseInstance", 4425, of(Uint, 1), DRAW_PARAMETERS)
        .input(&[Vertex]).named("SV_StartInstanceLocation"),
    row("DrawIndex", 4426, of(Uint, 1), DRAW_PARAMETERS).input(&[Vertex, Amplification, Mesh]),
    row("PrimitiveShadingRateKHR", 4432, of(Uint, 1), SHADING_RATE)
        .output(&[Vertex, Geometry, Mesh]).named("SV_ShadingRate").per(Rate::Primitive),
    row("DeviceIndex", 4438, of(Uint, 1), DEVICE_GROUP).input(EVERY_STAGE),
    row("ViewIndex", 4440, of(Uint, 1), MULTIVIEW)
        .input(&[Vertex, Hull, Domain, Geometry, Pixel, Mesh]).named("SV_ViewID"),
    row("ShadingRateKHR", 4444, of(Uint, 1), SHADING_RATE).input(&[Pixel]).named("SV_ShadingRate"),
    row("FragStencilRefEXT", 5014, of(Uint, 1), STENCIL_EXPORT)
        .output(&[Pixel]).named("SV_StencilRef").mode(ExecutionMode::StencilRefReplacingEXT),
    row("FullyCoveredEXT", 5264, of(Bool, 1), FULLY_COVERED)
        .input(&[Pixel]).named("SV_InnerCoverage"),
    row("BaryCoordKHR", 5286, of(Float, 3), BARYCENTRICS).input(&[Pixel]).named("SV_Barycentrics"),
    row("BaryCoordNoPerspKHR", 5287, of(Float, 3), BARYCENTRICS)
        .input(&[Pixel]).named("SV_Barycentrics"),
    row("FragSizeEXT", 5292, of(Uint, 2), DENSITY).input(&[Pixel]),
    row("FragInvocationCountEXT", 5293, of(Uint, 1), DENSITY).input(&[Pixel]),
    row("PrimitivePointIndicesEXT", 5294, array(of(Uint, 1), Array::AnyLength), Nothing)
        .output(&[Mesh]),
    row("PrimitiveLineIndicesEXT", 5295, array(of(Uint, 2), Array::AnyLength), Nothing)
        .output(&[Mesh]),
    row("PrimitiveTriangleIndicesEXT", 5296, array(of(Uint, 3), Array::AnyLength), Nothing)
        .output(&[Mesh]),
    row("CullPrimitiveEXT", 5299, of(Bool, 1), Nothing)
        .output(&[Mesh]).named("SV_CullPrimitive").per(Rate::Primitive),
    row("LaunchIdKHR", 5319, of(Uint, 3), Nothing).input(RAY_TRACING),
    row("LaunchSizeKHR", 5320, of(Uint, 3), Nothing).input(RAY_TRACING),
    row("WorldRayOriginKHR", 5321, of(Float, 3), Nothing).input(ALONG_A_RAY),
    row("WorldRayDirectionKHR", 5322, of(Float, 3), Nothing).input(ALONG_A_RAY),
    row("ObjectRayOriginKHR", 5323, of(Float, 3), Nothing).input(HIT_GROUP),
    row("ObjectRayDirectionKHR", 5324, of(Float, 3), Nothing).input(HIT_GROUP),
    row("RayTminKHR", 5325, of(Float, 1), Nothing).input(ALONG_A_RAY),
    row("RayTmaxKHR", 5326, of(Float, 1), Nothing)
        .input(ALONG_A_RAY).changed_by(ChangedBy::ReportedHit),
    row("InstanceCustomIndexKHR", 5327, of(Uint, 1), Nothing).input(HIT_GROUP),
    row("ObjectToWorldKHR", 5330, TRANSFORM, Nothing).input(HIT_GROUP),
    row("WorldToObjectKHR", 5331, TRANSFORM, Nothing).input(HIT_GROUP),
    row("HitKindKHR", 5333, of(Uint, 1), Nothing).input(HIT),
    row("HitTriangleVertexPositionsKHR", 5335, array(of(Float, 3), Array::Of(3)), POSITION_FETCH)
        .input(HIT),
    row("IncomingRayFlagsKHR", 5351, of(Uint, 1), Nothing).input(ALONG_A_RAY),
    row("RayGeometryIndexKHR", 5352, of(Uint, 1), Nothing).input(HIT_GROUP),
    row("CullMaskKHR", 6021, of(Uint, 1), CULL_MASK).input(ALONG_A_RAY),
    row("CoreIDARM", 4160, of(Uint, 1), ARM_CORES).input(EVERY_STAGE).vendor(),
    row("CoreCountARM", 4161, of(Uint, 1), ARM_CORES).input(EVERY_STAGE).vendor(),
    row("CoreMaxIDARM", 4162, of(Uint, 1), ARM_CORES).input(EVERY_STAGE).vendor(),
    row("WarpIDARM", 4163, of(Uint, 1), ARM_CORES).input(EVERY_STAGE).vendor(),
    row("WarpMaxIDARM", 4164, of(Uint, 1), ARM_CORES).input(EVERY_STAGE).vendor(),
    row("TileOffsetQCOM", 4492, of(Uint, 2), QCOM_TILES).input(&[Pixel, Compute]).vendor(),
    row("TileDimensionQCOM", 4493, of(Uint, 2), QCOM_TILES).input(&[Pixel, Compute]).vendor(),
    row("TileApronSizeQCOM", 4494, of(Uint, 2), QCOM_TILES).input(&[Pixel, Compute]).vendor(),
    row("BaryCoordNoPerspAMD", 4992, of(Float, 2), AMD_VERTEX_PARAMETER).input(&[Pixel]).vendor(),
    row("BaryCoordNoPerspCentroidAMD", 4993, of(Float, 3), AMD_VERTEX_PARAMETER)
        .input(&[Pixel]).vendor(),
    row("BaryCoordNoPerspSampleAMD", 4994, of(Float, 2), AMD_VERTEX_PARAMETER)
        .input(&[Pixel]).vendor(),
    row("BaryCoordSmoothAMD", 4995, of(Float, 2), AMD_VERTEX_PARAMETER).input(&[Pixel]).vendor(),
    row("BaryCoordSmoothCentroidAMD", 4996, of(Float, 2), AMD_VERTEX_PARAMETER)
        .input(&[Pixel]).vendor(),
    row("BaryCoordSmoothSampleAMD", 4997, of(Float, 2), AMD_VERTEX_PARAMETER)
        .input(&[Pixel]).vendor(),
    row("BaryCoordPullModelAMD", 4998, of(Float, 3), AMD_VERTEX_PARAMETER).input(&[Pixel]).vendor(),
    row("CoalescedInputCountAMDX", 5021, of(Uint, 1), AMD_ENQUEUE).input(&[Compute]).vendor(),
    row("ShaderIndexAMDX", 5073, of(Uint, 1), AMD_ENQUEUE).input(&[Compute, Mesh]).vendor(),
    row("ViewportMaskNV", 5253, array(of(Uint, 1), Array::AnyLength), NV_VIEWPORT_MASK)
        .output(&[Vertex, Domain, Geometry]).vendor(),
    row("PositionPerViewNV", 5261, array(of(Float, 4), Array::AnyLength), NV_PER_VIEW)
        .input(READ_VERTICES).output(&[Vertex, Hull, Domain, Geometry]).per(Rate::Vertex).vendor(),
    row("ViewportMaskPerViewNV", 5262, array(of(Uint, 1), Array::AnyLength), NV_PER_VIEW)
        .output(&[Vertex, Hull, Domain, Geometry]).vendor(),
    row("HitTNV", 5332, of(Float, 1), NV_RAY_TRACING).input(HIT).vendor(),
    row("CurrentRayTimeNV", 5334, of(Float, 1), NV_MOTION_BLUR).input(ALONG_A_RAY).vendor(),
    row("HitIsSphereNV", 5359, of(Bool, 1), NV_SPHERES).input(HIT).vendor(),
    row("HitIsLSSNV", 5360, of(Bool, 1), NV_SWEPT_SPHERES).input(HIT).vendor(),
    row("HitSpherePositionNV", 5361, of(Float, 3), NV_SPHERES).input(HIT).vendor(),
    row("WarpsPerSMNV", 5374, of(Uint, 1), NV_MULTIPROCESSORS).input(EVERY_STAGE).vendor(),
    row("SMCountNV", 5375, of(Uint, 1), NV_MULTIPROCESSORS).input(EVERY_STAGE).vendor(),
    row("WarpIDNV", 5376, of(Uint, 1), NV_MULTIPROCESSORS)
        .input(EVERY_STAGE).vendor().changed_by(ChangedBy::ShaderCall),
    row("SMIDNV", 5377, of(Uint, 1), NV_MULTIPROCESSORS)
        .input(EVERY_STAGE).vendor().changed_by(ChangedBy::ShaderCall),
    row("HitLSSPositionsNV", 5396, array(of(Float, 3), Array::Of(2)), NV_SWEPT_SPHERES)
        .input(HIT).vendor(),
    row("HitSphereRadiusNV", 5420, of(Float, 1), NV_SPHERES).input(HIT).vendor(),
    row("HitLSSRadiiNV", 5421, array(of(Float, 1), Array::Of(2)), NV_SWEPT_SPHERES)
        .input(HIT).vendor(),
    row("ClusterIDNV", 5436, of(Int, 1), NV_CLUSTERS).input(HIT).vendor(),
];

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

const fn row(name: &'static str, number: u32, shape: Shape, needs: Needs) -> Builtin {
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
        needs,
        changed_by: ChangedBy::Nothing,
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

    const fn changed_by(self, changed_by: ChangedBy) -> Self {
        Builtin { changed_by, ..self }
    }

    const fn vendor(self) -> Self {
        Builtin {
            vendor: true,
            ..self
        }
    }
}
