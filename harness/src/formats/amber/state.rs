//! A graphics pipeline's fixed state as scripts set it, one field at a time, and the names that
//! both dialects give its values.

use crate::model::plan::*;

#[derive(Clone, PartialEq)]
pub(super) struct State {
    /// The rectangle and the depth range. By default they are the framebuffer, and 0 to 1.
    pub viewport: Option<([f32; 4], [f32; 2])>,
    pub patch_points: Option<u32>,
    pub primitive_restart: bool,
    pub discards_primitives: bool,
    pub polygon_mode: PolygonMode,
    pub front_face: FrontFace,
    pub cull: Cull,
    pub line_width: f32,
    pub depth_clamp: bool,
    pub depth_bias: Switched<DepthBias>,
    pub depth_test: Switched<CompareOp>,
    pub depth_write: bool,
    pub depth_bounds: Switched<[f32; 2]>,
    pub stencil: Switched<[Stencil; 2]>,
    pub blend: Switched<Blend>,
    pub logic_op: Switched<LogicOp>,
    pub write_mask: u8,
}

/// A setting that keeps its value while it is off.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Switched<T> {
    pub is_on: bool,
    pub value: T,
}

impl<T> Switched<T> {
    fn off(value: T) -> Self {
        Switched {
            is_on: false,
            value,
        }
    }

    pub fn get(self) -> Option<T> {
        self.is_on.then_some(self.value)
    }
}

impl Default for State {
    fn default() -> Self {
        let face = Stencil {
            test: CompareOp::Always,
            reference: 0,
            pass: StencilOp::Keep,
            fail: StencilOp::Keep,
            depth_fail: StencilOp::Keep,
            compare_mask: u8::MAX,
            write_mask: u8::MAX,
        };
        State {
            viewport: None,
            patch_points: None,
            primitive_restart: false,
            discards_primitives: false,
            polygon_mode: PolygonMode::Fill,
            front_face: FrontFace::CounterClockwise,
            cull: Cull::None,
            line_width: 1.0,
            depth_clamp: false,
            depth_bias: Switched::off(DepthBias::default()),
            depth_test: Switched::off(CompareOp::Always),
            depth_write: false,
            depth_bounds: Switched::off([0.0; 2]),
            stencil: Switched::off([face; 2]),
            blend: Switched::off(Blend::default()),
            logic_op: Switched::off(LogicOp::Clear),
            write_mask: 0xF,
        }
    }
}

impl State {
    /// By Vulkan's name without its prefix, or by OpenGL's.
    pub fn topology(&self, name: &str) -> Option<Topology> {
        Some(match name {
            "POINT_LIST" | "GL_POINTS" => Topology::Points,
            "LINE_LIST" | "GL_LINES" => Topology::Lines,
            "LINE_STRIP" | "GL_LINE_STRIP" => Topology::LineStrip,
            "TRIANGLE_LIST" | "GL_TRIANGLES" => Topology::Triangles,
            "TRIANGLE_STRIP" | "GL_TRIANGLE_STRIP" => Topology::TriangleStrip,
            "TRIANGLE_FAN" | "GL_TRIANGLE_FAN" => Topology::TriangleFan,
            "LINE_LIST_WITH_ADJACENCY" | "GL_LINES_ADJACENCY" => Topology::LinesWithAdjacency,
            "LINE_STRIP_WITH_ADJACENCY" | "GL_LINE_STRIP_ADJACENCY" => {
                Topology::LineStripWithAdjacency
            }
            "TRIANGLE_LIST_WITH_ADJACENCY" | "GL_TRIANGLES_ADJACENCY" => {
                Topology::TrianglesWithAdjacency
            }
            "TRIANGLE_STRIP_WITH_ADJACENCY" | "GL_TRIANGLE_STRIP_ADJACENCY" => {
                Topology::TriangleStripWithAdjacency
            }
            "PATCH_LIST" | "GL_PATCHES" => Topology::Patches(self.patch_points.unwrap_or(3)),
            _ => return None,
        })
    }
}

pub(super) fn stencil_op(name: &str) -> Option<StencilOp> {
    Some(match name {
        "keep" => StencilOp::Keep,
        "zero" => StencilOp::Zero,
        "replace" => StencilOp::Replace,
        "increment_and_clamp" => StencilOp::Increment,
        "decrement_and_clamp" => StencilOp::Decrement,
        "invert" => StencilOp::Invert,
        "increment_and_wrap" => StencilOp::IncrementAndWrap,
        "decrement_and_wrap" => StencilOp::DecrementAndWrap,
        _ => return None,
    })
}

/// Amber misspells some of these names, and its scripts follow it.
pub(super) fn blend_factor(name: &str) -> Option<BlendFactor> {
    name.replace("costant", "constant").parse().ok()
}

/// As [`blend_factor`]. Amber also parts some words that Vulkan joins, as in `color_dodge`.
pub(super) fn blend_op(name: &str) -> Option<BlendOp> {
    if let Ok(basic) = name.replace("substract", "subtract").parse() {
        return Some(BlendOp::Basic(basic));
    }
    let letters = |name: &str| name.to_lowercase().replace('_', "");
    let own = letters(&name.trim_end_matches("_ext").replace("_org", "_ovg"));
    let index = ADVANCED_BLEND_OPS
        .iter()
        .position(|known| letters(known) == own)?;
    Some(BlendOp::Advanced(index as u8))
}
