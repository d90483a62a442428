//! The pipeline around a program: which stage hosts it, the work that starts its invocations, and
//! the builtins that each of those sees.
//!
//! Every invocation has a *slot*, its own element of each buffer and its own pixel. The templates
//! beside this file work it out from the builtins.

use fastrand::Rng;
use hlslc::builtins::Stage::{self, *};
use serde::Serialize;

/// The templates read these fields.
#[derive(Clone, Serialize)]
pub(super) struct Work {
    /// Of a workgroup, a target or a launch. For a draw, its vertices or primitives and then the
    /// instances or invocations of each.
    pub size: [u32; 3],
    pub groups: [u32; 3],
    /// The first workgroup, or the first vertex and instance.
    pub first: [u32; 3],
    /// A choice between two forms of the stage, such as an indexed draw or a plain one.
    pub is_other_form: bool,
}

/// What the ray of each slot meets.
const INSTANCES: u32 = 2;
const BOXES: u32 = 3;

/// Compute is the commonest host, since its failures reduce best.
const HOSTS: [(Stage, u32); 14] = [
    (Compute, 40),
    (Vertex, 10),
    (Pixel, 14),
    (Geometry, 5),
    (Hull, 4),
    (Domain, 4),
    (Mesh, 5),
    (Amplification, 4),
    (RayGeneration, 3),
    (Intersection, 2),
    (AnyHit, 2),
    (ClosestHit, 3),
    (Miss, 2),
    (Callable, 2),
];

pub(super) fn choose_host(random: &mut Rng) -> Stage {
    let all: Vec<_> = HOSTS
        .iter()
        .flat_map(|&(stage, weight)| std::iter::repeat_n(stage, weight as usize))
        .collect();
    all[random.usize(..all.len())]
}

/// The stages of the pipeline.
pub(super) fn stages(host: Stage) -> Vec<Stage> {
    match host {
        Compute | RayGeneration => vec![host],
        Vertex | Pixel => vec![Vertex, Pixel],
        Geometry => vec![Vertex, Geometry, Pixel],
        Hull | Domain => vec![Vertex, Hull, Domain, Pixel],
        Mesh => vec![Mesh, Pixel],
        Amplification => vec![Amplification, Mesh, Pixel],
        Callable | Miss => vec![RayGeneration, host],
        Intersection | ClosestHit => vec![RayGeneration, Intersection, ClosestHit, Miss],
        AnyHit => vec![RayGeneration, Intersection, AnyHit, ClosestHit, Miss],
    }
}

/// The features that the pipeline's stages need.
pub(super) fn features(host: Stage) -> &'static [&'static str] {
    match host {
        Compute | Vertex | Pixel => &[],
        Geometry => &["geometryShader"],
        Hull | Domain => &["tessellationShader"],
        Mesh => &["meshShader"],
        Amplification => &["meshShader", "taskShader"],
        RayGeneration | Intersection | AnyHit | ClosestHit | Miss | Callable => {
            &["rayTracingPipeline"]
        }
    }
}

pub(super) fn has_workgroups(host: Stage) -> bool {
    matches!(host, Compute | Amplification | Mesh)
}

/// One builtin input as a `uint`: in HLSL, in GLSL, and its value.
type Input = (&'static str, &'static str, u32);

impl Work {
    pub fn random(host: Stage, random: &mut Rng) -> Work {
        let mut up_to = |most: [u32; 3]| most.map(|it| random.u32(1..=it));
        let (size, groups, first) = match host {
            Compute => (up_to([9, 3, 2]), up_to([2, 2, 1]), up_to([3, 2, 2])),
            Amplification | Mesh => (up_to([5, 2, 1]), up_to([2, 2, 1]), [1; 3]),
            Hull | Domain => ([up_to([4; 3])[0], 4, 1], [1; 3], [1; 3]),
            _ => (up_to([7, 4, 1]), [1; 3], up_to([9, 5, 1])),
        };
        Work {
            size,
            groups,
            first: first.map(|it| it - 1),
            is_other_form: random.bool(),
        }
    }

    /// One workgroup of a dispatch.
    pub fn line(length: u32) -> Work {
        Work {
            size: [length, 1, 1],
            groups: [1; 3],
            first: [0; 3],
            is_other_form: false,
        }
    }

    pub fn group_size(&self) -> u32 {
        self.size.iter().product()
    }

    pub fn slots(&self) -> u32 {
        self.group_size() * self.groups.iter().product::<u32>()
    }

    /// Slots count along x first, and then through the workgroups.
    pub fn inputs(&self, host: Stage, slot: u32) -> Vec<Input> {
        let place = |index: u32, [width, height, _]: [u32; 3]| {
            [
                index % width,
                index / width % height,
                index / width / height,
            ]
        };
        let index = slot % self.group_size();
        let ([x, y, z], group) = (
            place(index, self.size),
            place(slot / self.group_size(), self.groups),
        );
        let group = [0, 1, 2].map(|axis| group[axis] + self.first[axis]);
        match host {
            Compute | Amplification | Mesh => vec![
                ("index", "gl_LocalInvocationIndex", index),
                ("local.x", "gl_LocalInvocationID.x", x),
                ("local.y", "gl_LocalInvocationID.y", y),
                ("local.z", "gl_LocalInvocationID.z", z),
                ("group.x", "gl_WorkGroupID.x", group[0]),
                ("group.y", "gl_WorkGroupID.y", group[1]),
                (
                    "global.x",
                    "gl_GlobalInvocationID.x",
                    group[0] * self.size[0] + x,
                ),
                (
                    "global.y",
                    "gl_GlobalInvocationID.y",
                    group[1] * self.size[1] + y,
                ),
                (
                    "global.z",
                    "gl_GlobalInvocationID.z",
                    group[2] * self.size[2] + z,
                ),
            ],
            Vertex => vec![
                ("vertex", "uint(gl_VertexIndex)", self.first[0] + x),
                ("instance", "uint(gl_InstanceIndex)", self.first[1] + y),
            ],
            Pixel => vec![
                ("uint(window.x)", "uint(gl_FragCoord.x)", x),
                ("uint(window.y)", "uint(gl_FragCoord.y)", y),
                (
                    "uint(is_front)",
                    "uint(gl_FrontFacing)",
                    self.is_other_form.into(),
                ),
            ],
            Geometry => vec![
                ("primitive", "uint(gl_PrimitiveIDIn)", x),
                ("invocation", "uint(gl_InvocationID)", y),
            ],
            Hull => vec![
                ("primitive", "uint(gl_PrimitiveID)", x),
                ("invocation", "uint(gl_InvocationID)", y),
            ],
            Domain => vec![
                ("primitive", "uint(gl_PrimitiveID)", x),
                ("uint(coordinate.x)", "uint(gl_TessCoord.x)", y % 2),
                ("uint(coordinate.y)", "uint(gl_TessCoord.y)", y / 2),
            ],
            _ => self.ray_inputs(host, slot, [x, y]),
        }
    }

    fn ray_inputs(&self, host: Stage, slot: u32, [x, y]: [u32; 2]) -> Vec<Input> {
        let (instance, primitive) = (slot % INSTANCES, slot % BOXES);
        let launch = [
            ("DispatchRaysIndex().x", "gl_LaunchIDEXT.x", x),
            ("DispatchRaysIndex().y", "gl_LaunchIDEXT.y", y),
            (
                "DispatchRaysDimensions().x",
                "gl_LaunchSizeEXT.x",
                self.size[0],
            ),
        ];
        let ray = [
            (
                "uint(WorldRayOrigin().x)",
                "uint(gl_WorldRayOriginEXT.x)",
                2 * primitive,
            ),
            ("uint(RayTMin() * 4.0f)", "uint(gl_RayTminEXT * 4.0f)", 2),
        ];
        let candidate = [
            ("InstanceIndex()", "uint(gl_InstanceID)", instance),
            (
                "InstanceID()",
                "uint(gl_InstanceCustomIndexEXT)",
                100 + 7 * instance,
            ),
            ("PrimitiveIndex()", "uint(gl_PrimitiveID)", primitive),
        ];
        let hit = [
            ("HitKind()", "gl_HitKindEXT", slot),
            ("uint(RayTCurrent() * 2.0f)", "uint(gl_HitTEXT * 2.0f)", 3),
        ];
        let sorts = match host {
            Miss => 2,
            Intersection => 3,
            AnyHit | ClosestHit => 4,
            _ => 1,
        };
        [&launch[..], &ray, &candidate, &hit][..sorts].concat()
    }
}
