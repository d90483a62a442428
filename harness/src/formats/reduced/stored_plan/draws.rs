//! The stored draws of a graphics pass, and the vertices that they read.

use super::format::Format;
use crate::model::plan;
use crate::support::stored::convert_all;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Topology {
    Points,
    Lines,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
    LinesWithAdjacency,
    TrianglesWithAdjacency,
    LineStripWithAdjacency,
    TriangleStripWithAdjacency,
    Patches(u32),
}

impl From<plan::Topology> for Topology {
    fn from(topology: plan::Topology) -> Self {
        match topology {
            plan::Topology::Points => Self::Points,
            plan::Topology::Lines => Self::Lines,
            plan::Topology::LineStrip => Self::LineStrip,
            plan::Topology::Triangles => Self::Triangles,
            plan::Topology::TriangleStrip => Self::TriangleStrip,
            plan::Topology::TriangleFan => Self::TriangleFan,
            plan::Topology::LinesWithAdjacency => Self::LinesWithAdjacency,
            plan::Topology::TrianglesWithAdjacency => Self::TrianglesWithAdjacency,
            plan::Topology::LineStripWithAdjacency => Self::LineStripWithAdjacency,
            plan::Topology::TriangleStripWithAdjacency => Self::TriangleStripWithAdjacency,
            plan::Topology::Patches(points) => Self::Patches(points),
        }
    }
}

impl From<Topology> for plan::Topology {
    fn from(topology: Topology) -> Self {
        match topology {
            Topology::Points => Self::Points,
            Topology::Lines => Self::Lines,
            Topology::LineStrip => Self::LineStrip,
            Topology::Triangles => Self::Triangles,
            Topology::TriangleStrip => Self::TriangleStrip,
            Topology::TriangleFan => Self::TriangleFan,
            Topology::LinesWithAdjacency => Self::LinesWithAdjacency,
            Topology::TrianglesWithAdjacency => Self::TrianglesWithAdjacency,
            Topology::LineStripWithAdjacency => Self::LineStripWithAdjacency,
            Topology::TriangleStripWithAdjacency => Self::TriangleStripWithAdjacency,
            Topology::Patches(points) => Self::Patches(points),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct VertexBuffer {
    buffer: usize,
    stride: u32,
    per_instance: bool,
    attributes: Vec<VertexAttribute>,
}

impl From<plan::VertexBuffer> for VertexBuffer {
    fn from(buffer: plan::VertexBuffer) -> Self {
        Self {
            buffer: buffer.buffer,
            stride: buffer.stride,
            per_instance: buffer.per_instance,
            attributes: convert_all(buffer.attributes),
        }
    }
}

impl From<VertexBuffer> for plan::VertexBuffer {
    fn from(buffer: VertexBuffer) -> Self {
        Self {
            buffer: buffer.buffer,
            stride: buffer.stride,
            per_instance: buffer.per_instance,
            attributes: convert_all(buffer.attributes),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct VertexAttribute {
    location: u32,
    offset: u32,
    format: Format,
}

impl From<plan::VertexAttribute> for VertexAttribute {
    fn from(attribute: plan::VertexAttribute) -> Self {
        Self {
            location: attribute.location,
            offset: attribute.offset,
            format: attribute.format.into(),
        }
    }
}

impl From<VertexAttribute> for plan::VertexAttribute {
    fn from(attribute: VertexAttribute) -> Self {
        Self {
            location: attribute.location,
            offset: attribute.offset,
            format: attribute.format.into(),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Draw {
    records: Vec<DrawRecord>,
    indirect: bool,
    indices: Option<IndexBuffer>,
}

impl From<plan::Draw> for Draw {
    fn from(draw: plan::Draw) -> Self {
        Self {
            records: convert_all(draw.records),
            indirect: draw.indirect,
            indices: draw.indices.map(Into::into),
        }
    }
}

impl From<Draw> for plan::Draw {
    fn from(draw: Draw) -> Self {
        Self {
            records: convert_all(draw.records),
            indirect: draw.indirect,
            indices: draw.indices.map(Into::into),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum DrawRecord {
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

impl From<plan::DrawRecord> for DrawRecord {
    fn from(record: plan::DrawRecord) -> Self {
        match record {
            plan::DrawRecord::Vertices {
                count,
                instances,
                first_vertex,
                first_instance,
            } => Self::Vertices {
                count,
                instances,
                first_vertex,
                first_instance,
            },
            plan::DrawRecord::Indexed {
                count,
                instances,
                first_index,
                vertex_offset,
                first_instance,
            } => Self::Indexed {
                count,
                instances,
                first_index,
                vertex_offset,
                first_instance,
            },
            plan::DrawRecord::MeshTasks { groups } => Self::MeshTasks { groups },
        }
    }
}

impl From<DrawRecord> for plan::DrawRecord {
    fn from(record: DrawRecord) -> Self {
        match record {
            DrawRecord::Vertices {
                count,
                instances,
                first_vertex,
                first_instance,
            } => Self::Vertices {
                count,
                instances,
                first_vertex,
                first_instance,
            },
            DrawRecord::Indexed {
                count,
                instances,
                first_index,
                vertex_offset,
                first_instance,
            } => Self::Indexed {
                count,
                instances,
                first_index,
                vertex_offset,
                first_instance,
            },
            DrawRecord::MeshTasks { groups } => Self::MeshTasks { groups },
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct IndexBuffer {
    buffer: usize,
    bits: u8,
}

impl From<plan::IndexBuffer> for IndexBuffer {
    fn from(buffer: plan::IndexBuffer) -> Self {
        Self {
            buffer: buffer.buffer,
            bits: buffer.bits,
        }
    }
}

impl From<IndexBuffer> for plan::IndexBuffer {
    fn from(buffer: IndexBuffer) -> Self {
        Self {
            buffer: buffer.buffer,
            bits: buffer.bits,
        }
    }
}
