//! The stored state of a graphics pass.

use super::draws::{Draw, Topology, VertexBuffer};
use crate::model::plan;
use crate::support::stored::{convert_all, same_variants};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Graphics {
    topology: Topology,
    vertex_buffers: Vec<VertexBuffer>,
    viewports: Vec<Viewport>,
    front_face: FrontFace,
    cull: Cull,
    color_targets: Vec<Option<ColorTarget>>,
    depth_stencil: Option<DepthStencil>,
    input_attachments: Vec<usize>,
    sample_shading: bool,
    view_mask: u32,
    conservative: Option<Conservative>,
    shading_rate: Option<ShadingRate>,
    density_map: Option<usize>,
    draws: Vec<Draw>,
}

impl From<plan::Graphics> for Graphics {
    fn from(graphics: plan::Graphics) -> Self {
        Self {
            topology: graphics.topology.into(),
            vertex_buffers: convert_all(graphics.vertex_buffers),
            viewports: convert_all(graphics.viewports),
            front_face: graphics.front_face.into(),
            cull: graphics.cull.into(),
            color_targets: graphics
                .color_targets
                .into_iter()
                .map(|target| target.map(Into::into))
                .collect(),
            depth_stencil: graphics.depth_stencil.map(Into::into),
            input_attachments: graphics.input_attachments,
            sample_shading: graphics.sample_shading,
            view_mask: graphics.view_mask,
            conservative: graphics.conservative.map(Into::into),
            shading_rate: graphics.shading_rate.map(Into::into),
            density_map: graphics.density_map,
            draws: convert_all(graphics.draws),
        }
    }
}

impl From<Graphics> for plan::Graphics {
    fn from(graphics: Graphics) -> Self {
        Self {
            topology: graphics.topology.into(),
            vertex_buffers: convert_all(graphics.vertex_buffers),
            viewports: convert_all(graphics.viewports),
            front_face: graphics.front_face.into(),
            cull: graphics.cull.into(),
            color_targets: graphics
                .color_targets
                .into_iter()
                .map(|target| target.map(Into::into))
                .collect(),
            depth_stencil: graphics.depth_stencil.map(Into::into),
            input_attachments: graphics.input_attachments,
            sample_shading: graphics.sample_shading,
            view_mask: graphics.view_mask,
            conservative: graphics.conservative.map(Into::into),
            shading_rate: graphics.shading_rate.map(Into::into),
            density_map: graphics.density_map,
            draws: convert_all(graphics.draws),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Viewport {
    rect: [f32; 4],
    depth_range: [f32; 2],
    scissor: [u32; 4],
}

impl From<plan::Viewport> for Viewport {
    fn from(viewport: plan::Viewport) -> Self {
        Self {
            rect: viewport.rect,
            depth_range: viewport.depth_range,
            scissor: viewport.scissor,
        }
    }
}

impl From<Viewport> for plan::Viewport {
    fn from(viewport: Viewport) -> Self {
        Self {
            rect: viewport.rect,
            depth_range: viewport.depth_range,
            scissor: viewport.scissor,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FrontFace {
    CounterClockwise,
    Clockwise,
}

same_variants!(FrontFace, plan::FrontFace: CounterClockwise, Clockwise);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cull {
    None,
    Front,
    Back,
}

same_variants!(Cull, plan::Cull: None, Front, Back);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct ColorTarget {
    image: usize,
    write_mask: u8,
}

impl From<plan::ColorTarget> for ColorTarget {
    fn from(target: plan::ColorTarget) -> Self {
        Self {
            image: target.image,
            write_mask: target.write_mask,
        }
    }
}

impl From<ColorTarget> for plan::ColorTarget {
    fn from(target: ColorTarget) -> Self {
        Self {
            image: target.image,
            write_mask: target.write_mask,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct DepthStencil {
    image: usize,
    depth_test: Option<CompareOp>,
    depth_write: bool,
    stencil: Option<Stencil>,
}

impl From<plan::DepthStencil> for DepthStencil {
    fn from(target: plan::DepthStencil) -> Self {
        Self {
            image: target.image,
            depth_test: target.depth_test.map(Into::into),
            depth_write: target.depth_write,
            stencil: target.stencil.map(Into::into),
        }
    }
}

impl From<DepthStencil> for plan::DepthStencil {
    fn from(target: DepthStencil) -> Self {
        Self {
            image: target.image,
            depth_test: target.depth_test.map(Into::into),
            depth_write: target.depth_write,
            stencil: target.stencil.map(Into::into),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stencil {
    test: CompareOp,
    reference: u8,
    pass: StencilOp,
    fail: StencilOp,
    depth_fail: StencilOp,
}

impl From<plan::Stencil> for Stencil {
    fn from(stencil: plan::Stencil) -> Self {
        Self {
            test: stencil.test.into(),
            reference: stencil.reference,
            pass: stencil.pass.into(),
            fail: stencil.fail.into(),
            depth_fail: stencil.depth_fail.into(),
        }
    }
}

impl From<Stencil> for plan::Stencil {
    fn from(stencil: Stencil) -> Self {
        Self {
            test: stencil.test.into(),
            reference: stencil.reference,
            pass: stencil.pass.into(),
            fail: stencil.fail.into(),
            depth_fail: stencil.depth_fail.into(),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CompareOp {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always,
}

same_variants!(
    CompareOp, plan::CompareOp:
    Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always
);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum StencilOp {
    Keep,
    Zero,
    Replace,
    Increment,
    Decrement,
    Invert,
}

same_variants!(StencilOp, plan::StencilOp: Keep, Zero, Replace, Increment, Decrement, Invert);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Conservative {
    Overestimate,
    Underestimate,
}

same_variants!(Conservative, plan::Conservative: Overestimate, Underestimate);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct ShadingRate {
    size: [u32; 2],
    from_primitive: bool,
}

impl From<plan::ShadingRate> for ShadingRate {
    fn from(rate: plan::ShadingRate) -> Self {
        Self {
            size: rate.size,
            from_primitive: rate.from_primitive,
        }
    }
}

impl From<ShadingRate> for plan::ShadingRate {
    fn from(rate: ShadingRate) -> Self {
        Self {
            size: rate.size,
            from_primitive: rate.from_primitive,
        }
    }
}
