//! The stored state of a graphics pass.

use super::blend::{Blend, LogicOp};
use super::draws::{Draw, Topology, VertexBuffer};
use crate::model::plan;
use crate::support::stored::{convert_all, same_fields, same_variants};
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
    #[serde(default)]
    primitive_restart: bool,
    #[serde(default)]
    rasterization: Option<Rasterization>,
    #[serde(default)]
    blend_constants: [f32; 4],
    #[serde(default)]
    logic_op: Option<LogicOp>,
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
            primitive_restart: graphics.primitive_restart,
            rasterization: Some(graphics.rasterization.into()),
            blend_constants: graphics.blend_constants,
            logic_op: graphics.logic_op.map(Into::into),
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
            primitive_restart: graphics.primitive_restart,
            rasterization: graphics.rasterization.map(Into::into).unwrap_or_default(),
            blend_constants: graphics.blend_constants,
            logic_op: graphics.logic_op.map(Into::into),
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
    FrontAndBack,
}

same_variants!(Cull, plan::Cull: None, Front, Back, FrontAndBack);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct ColorTarget {
    image: usize,
    write_mask: u8,
    #[serde(default)]
    level: u32,
    #[serde(default)]
    blend: Option<Blend>,
    #[serde(default)]
    resolve: Option<usize>,
}

impl From<plan::ColorTarget> for ColorTarget {
    fn from(target: plan::ColorTarget) -> Self {
        Self {
            image: target.image,
            write_mask: target.write_mask,
            level: target.level,
            blend: target.blend.map(Into::into),
            resolve: target.resolve,
        }
    }
}

impl From<ColorTarget> for plan::ColorTarget {
    fn from(target: ColorTarget) -> Self {
        Self {
            image: target.image,
            write_mask: target.write_mask,
            level: target.level,
            blend: target.blend.map(Into::into),
            resolve: target.resolve,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct DepthStencil {
    image: usize,
    depth_test: Option<CompareOp>,
    depth_write: bool,
    stencil: Option<Stencil>,
    /// Without it `stencil` serves back faces too.
    #[serde(default)]
    back_stencil: Option<Stencil>,
    #[serde(default)]
    depth_bounds: Option<[f32; 2]>,
}

impl From<plan::DepthStencil> for DepthStencil {
    fn from(target: plan::DepthStencil) -> Self {
        Self {
            image: target.image,
            depth_test: target.depth_test.map(Into::into),
            depth_write: target.depth_write,
            stencil: target.stencil.map(|[front, _]| front.into()),
            back_stencil: target.stencil.map(|[_, back]| back.into()),
            depth_bounds: target.depth_bounds,
        }
    }
}

impl From<DepthStencil> for plan::DepthStencil {
    fn from(target: DepthStencil) -> Self {
        let [front, back] = [target.stencil, target.back_stencil].map(|face| face.map(Into::into));
        Self {
            image: target.image,
            depth_test: target.depth_test.map(Into::into),
            depth_write: target.depth_write,
            stencil: front.map(|front| [front, back.unwrap_or(front)]),
            depth_bounds: target.depth_bounds,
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
    #[serde(default = "all_bits")]
    compare_mask: u8,
    #[serde(default = "all_bits")]
    write_mask: u8,
}

fn all_bits() -> u8 {
    u8::MAX
}

same_fields!(
    Stencil, plan::Stencil: test, reference, pass, fail, depth_fail, compare_mask, write_mask
);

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
    IncrementAndWrap,
    DecrementAndWrap,
}

same_variants!(
    StencilOp, plan::StencilOp:
    Keep, Zero, Replace, Increment, Decrement, Invert, IncrementAndWrap, DecrementAndWrap
);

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

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Rasterization {
    polygon_mode: PolygonMode,
    line_width: f32,
    depth_clamp: bool,
    depth_bias: Option<DepthBias>,
}

impl From<plan::Rasterization> for Rasterization {
    fn from(state: plan::Rasterization) -> Self {
        Self {
            polygon_mode: state.polygon_mode.into(),
            line_width: state.line_width,
            depth_clamp: state.depth_clamp,
            depth_bias: state.depth_bias.map(Into::into),
        }
    }
}

impl From<Rasterization> for plan::Rasterization {
    fn from(state: Rasterization) -> Self {
        Self {
            polygon_mode: state.polygon_mode.into(),
            line_width: state.line_width,
            depth_clamp: state.depth_clamp,
            depth_bias: state.depth_bias.map(Into::into),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum PolygonMode {
    Fill,
    Line,
    Point,
}

same_variants!(
    PolygonMode, plan::PolygonMode:
    Fill, Line, Point
);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct DepthBias {
    constant: f32,
    slope: f32,
    clamp: f32,
}

same_fields!(DepthBias, plan::DepthBias: constant, slope, clamp);
