//! The state and the draws of a graphics pass.

use super::Format;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graphics {
    pub topology: Topology,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// Each with its scissor.
    pub viewports: Vec<Viewport>,
    pub front_face: FrontFace,
    pub cull: Cull,
    /// By location. `None` leaves one unused.
    pub color_targets: Vec<Option<ColorTarget>>,
    pub depth_stencil: Option<DepthStencil>,
    /// Images by input attachment index.
    pub input_attachments: Vec<usize>,
    pub sample_shading: bool,
    /// Not zero for multiview.
    pub view_mask: u32,
    pub conservative: Option<Conservative>,
    pub shading_rate: Option<ShadingRate>,
    /// The image that is the fragment density map.
    pub density_map: Option<usize>,
    pub draws: Vec<Draw>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Topology {
    Points,
    Lines,
    LineStrip,
    #[default]
    Triangles,
    TriangleStrip,
    TriangleFan,
    LinesWithAdjacency,
    TrianglesWithAdjacency,
    /// With this many control points.
    Patches(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VertexBuffer {
    pub buffer: usize,
    pub stride: u32,
    pub per_instance: bool,
    pub attributes: Vec<VertexAttribute>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VertexAttribute {
    pub location: u32,
    pub offset: u32,
    pub format: Format,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    /// x, y, width and height. A negative height flips y.
    pub rect: [f32; 4],
    pub depth_range: [f32; 2],
    /// x, y, width and height.
    pub scissor: [u32; 4],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FrontFace {
    #[default]
    CounterClockwise,
    Clockwise,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Cull {
    #[default]
    None,
    Front,
    Back,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColorTarget {
    pub image: usize,
    /// Bit 0 is red.
    pub write_mask: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DepthStencil {
    pub image: usize,
    /// `None` turns the test off.
    pub depth_test: Option<CompareOp>,
    pub depth_write: bool,
    pub stencil: Option<Stencil>,
}

/// The same for both faces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stencil {
    pub test: CompareOp,
    pub reference: u8,
    pub pass: StencilOp,
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CompareOp {
    Never,
    Less,
    Equal,
    LessOrEqual,
    Greater,
    NotEqual,
    GreaterOrEqual,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StencilOp {
    Keep,
    Zero,
    Replace,
    Increment,
    Decrement,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Conservative {
    Overestimate,
    Underestimate,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShadingRate {
    /// The pipeline's fragment size.
    pub size: [u32; 2],
    /// Whether a primitive's rate replaces it.
    pub from_primitive: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// One command each, or the records of a single indirect command. All are of one kind.
    pub records: Vec<DrawRecord>,
    pub indirect: bool,
    pub indices: Option<IndexBuffer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DrawRecord {
    Vertices {
        count: u32,
        instances: u32,
        first_vertex: u32,
        first_instance: u32,
    },
    Indexed {
        count: u32,
        instances: u32,
        first_index: u32,
        vertex_offset: i32,
        first_instance: u32,
    },
    MeshTasks {
        groups: [u32; 3],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct IndexBuffer {
    pub buffer: usize,
    /// 16 or 32.
    pub bits: u8,
}

impl Graphics {
    /// The images that it draws to: the colour targets, then depth and stencil.
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        let colors = self
            .color_targets
            .iter()
            .flatten()
            .map(|target| target.image);
        colors.chain(self.depth_stencil.iter().map(|target| target.image))
    }
}
