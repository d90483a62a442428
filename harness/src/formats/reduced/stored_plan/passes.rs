//! A stored pass, with its shaders and its kind of work.

use super::bindings::Binding;
use super::graphics::Graphics;
use super::ray::RayTracing;
use crate::model::plan;
use crate::support::stored::{convert_all, same_fields, same_variants};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Pass {
    shaders: Vec<Shader>,
    bindings: Vec<Binding>,
    push_constants: Vec<u8>,
    #[serde(default)]
    push_addresses: Vec<usize>,
    work: Work,
}

impl From<plan::Pass> for Pass {
    fn from(pass: plan::Pass) -> Self {
        Self {
            shaders: convert_all(pass.shaders),
            bindings: convert_all(pass.bindings),
            push_constants: pass.push_constants,
            push_addresses: pass.push_addresses,
            work: pass.work.into(),
        }
    }
}

impl From<Pass> for plan::Pass {
    fn from(pass: Pass) -> Self {
        Self {
            shaders: convert_all(pass.shaders),
            bindings: convert_all(pass.bindings),
            push_constants: pass.push_constants,
            push_addresses: pass.push_addresses,
            work: pass.work.into(),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Shader {
    module: usize,
    stage: Stage,
    entry: String,
    specialization: Vec<(u32, Vec<u8>)>,
    required_subgroup_size: Option<u32>,
    #[serde(default)]
    full_subgroups: bool,
    #[serde(default)]
    varying_subgroup_size: bool,
}

same_fields!(
    Shader, plan::Shader:
    module, stage, entry, specialization, required_subgroup_size, full_subgroups,
    varying_subgroup_size
);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Amplification,
    Mesh,
    #[serde(rename = "raygen")]
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

same_variants!(
    Stage, hlslc::builtins::Stage:
    Vertex, Hull, Domain, Geometry, Pixel, Compute, Amplification, Mesh, RayGeneration,
    Intersection, AnyHit, ClosestHit, Miss, Callable
);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Work {
    Dispatch { base: [u32; 3], groups: [u32; 3] },
    Graphics(Box<Graphics>),
    TraceRays(RayTracing),
}

impl From<plan::Work> for Work {
    fn from(work: plan::Work) -> Self {
        match work {
            plan::Work::Dispatch { base, groups } => Self::Dispatch { base, groups },
            plan::Work::Graphics(graphics) => Self::Graphics(Box::new((*graphics).into())),
            plan::Work::TraceRays(rays) => Self::TraceRays(rays.into()),
        }
    }
}

impl From<Work> for plan::Work {
    fn from(work: Work) -> Self {
        match work {
            Work::Dispatch { base, groups } => Self::Dispatch { base, groups },
            Work::Graphics(graphics) => Self::Graphics(Box::new((*graphics).into())),
            Work::TraceRays(rays) => Self::TraceRays(rays.into()),
        }
    }
}
