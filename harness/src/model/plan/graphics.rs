//! The state and the draws of a graphics pass.

use super::{Blend, Format, LogicOp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graphics {
    pub topology: Topology,
    /// Whether an index of all ones ends a primitive.
    pub primitive_restart: bool,
    pub vertex_buffers: Vec<VertexBuffer>,
    /// With no viewport, nothing is rasterised.
    pub viewports: Vec<Viewport>,
    pub front_face: FrontFace,
    pub cull: Cull,
    pub rasterization: Rasterization,
    /// The targets by location. `None` leaves a location unused.
    pub color_targets: Vec<Option<ColorTarget>>,
    pub blend_constants: [f32; 4],
    /// A logic operation takes the place of blending, in every target.
    pub logic_op: Option<LogicOp>,
    pub depth_stencil: Option<DepthStencil>,
    /// Images by input attachment index.
    pub input_attachments: Vec<usize>,
    pub sample_shading: bool,
    /// A bit for each view under multiview, and otherwise zero.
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
    LineStripWithAdjacency,
    TriangleStripWithAdjacency,
    /// With this many control points.
    Patches(u32),
}

impl Topology {
    /// The number of vertices in the first primitive.
    pub fn vertices(self) -> u32 {
        match self {
            Topology::Points => 1,
            Topology::Lines | Topology::LineStrip => 2,
            Topology::Triangles | Topology::TriangleStrip | Topology::TriangleFan => 3,
            Topology::LinesWithAdjacency | Topology::LineStripWithAdjacency => 4,
            Topology::TrianglesWithAdjacency | Topology::TriangleStripWithAdjacency => 6,
            Topology::Patches(points) => points,
        }
    }

    /// Whether the primitives are separate ones, other than patches.
    pub fn is_list(self) -> bool {
        use Topology::*;
        matches!(
            self,
            Points | Lines | Triangles | LinesWithAdjacency | TrianglesWithAdjacency
        )
    }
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

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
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
    FrontAndBack,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rasterization {
    pub polygon_mode: PolygonMode,
    pub line_width: f32,
    /// Whether depth is clamped to the viewport's range, in place of clipping at near and far.
    pub depth_clamp: bool,
    pub depth_bias: Option<DepthBias>,
}

impl Default for Rasterization {
    fn default() -> Self {
        Rasterization {
            polygon_mode: PolygonMode::Fill,
            line_width: 1.0,
            depth_clamp: false,
            depth_bias: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum PolygonMode {
    Fill,
    Line,
    Point,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DepthBias {
    pub constant: f32,
    pub slope: f32,
    /// The largest bias, or zero for no limit.
    pub clamp: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ColorTarget {
    pub image: usize,
    pub level: u32,
    /// The channels that are written. Bit 0 is red.
    pub write_mask: u8,
    pub blend: Option<Blend>,
    /// The image that the samples are resolved to at the end of the pass.
    pub resolve: Option<usize>,
}

impl ColorTarget {
    /// A target in which all channels of the first mip level are replaced.
    pub fn new(image: usize) -> ColorTarget {
        ColorTarget {
            image,
            level: 0,
            write_mask: 0xF,
            blend: None,
            resolve: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DepthStencil {
    pub image: usize,
    /// `None` turns the test off.
    pub depth_test: Option<CompareOp>,
    pub depth_write: bool,
    /// Fragments are discarded where the stored depth is outside these.
    pub depth_bounds: Option<[f32; 2]>,
    /// The stencil test for front faces, then for back faces.
    pub stencil: Option<[Stencil; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stencil {
    pub test: CompareOp,
    pub reference: u8,
    pub pass: StencilOp,
    pub fail: StencilOp,
    pub depth_fail: StencilOp,
    pub compare_mask: u8,
    pub write_mask: u8,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    IncrementAndWrap,
    DecrementAndWrap,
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
    /// Whether a primitive's rate replaces the pipeline's.
    pub from_primitive: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draw {
    /// Each record is a command, or all form one indirect command. All are of one kind.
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
    /// The width of an index: 8, 16 or 32.
    pub bits: u8,
}

impl Graphics {
    /// The images that the pass draws to: the colour targets, then depth and stencil.
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        let colors = self
            .color_targets
            .iter()
            .flatten()
            .map(|target| target.image);
        colors.chain(self.depth_stencil.iter().map(|target| target.image))
    }

    pub fn resolve_targets(&self) -> impl Iterator<Item = usize> {
        self.color_targets
            .iter()
            .flatten()
            .filter_map(|target| target.resolve)
    }

    /// Every image of the render pass. One that has two roles comes twice.
    pub fn attachments(&self) -> impl Iterator<Item = usize> {
        self.targets()
            .chain(self.resolve_targets())
            .chain(self.input_attachments.iter().copied())
            .chain(self.density_map)
    }

    /// The mip level of an attachment that the pass sees.
    pub fn level_of(&self, image: usize) -> u32 {
        let mut targets = self.color_targets.iter().flatten();
        targets
            .find(|target| target.image == image)
            .map_or(0, |target| target.level)
    }

    pub fn blends(&self) -> impl Iterator<Item = Blend> {
        self.color_targets
            .iter()
            .flatten()
            .filter_map(|target| target.blend)
    }
}

impl CompareOp {
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            CompareOp::Never => false,
            CompareOp::Less => left < right,
            CompareOp::Equal => left == right,
            CompareOp::LessOrEqual => left <= right,
            CompareOp::Greater => left > right,
            CompareOp::NotEqual => left != right,
            CompareOp::GreaterOrEqual => left >= right,
            CompareOp::Always => true,
        }
    }
}
