//! The state, the targets and the vertices of a draw.

use super::memory::Access;
use super::{Lowering, Result};
use crate::formats::amber::script::{Drawing, Pipeline};
use crate::model::plan::*;
use crate::spirv::reflect::Number;

const POSITION: Format = Format::Color {
    channels: 2,
    bits: 32,
    numeric: Numeric::Float,
};

impl Lowering<'_> {
    pub(super) fn graphics(
        &mut self,
        pipeline: &Pipeline,
        drawing: &Drawing,
        line: usize,
    ) -> Result<Graphics> {
        let state = &pipeline.state;
        let [width, height] = pipeline.framebuffer_size;
        let whole = ([0.0, 0.0, width as f32, height as f32], [0.0, 1.0]);
        let (rect, depth_range) = state.viewport.unwrap_or(whole);
        let viewport = Viewport {
            rect,
            depth_range,
            scissor: [0, 0, width, height],
        };
        // The vertices come first: they are read before the pass writes its targets.
        let primitives = self.primitives(pipeline, drawing, line)?;
        Ok(Graphics {
            primitive_restart: state.primitive_restart,
            viewports: if state.discards_primitives {
                Vec::new()
            } else {
                vec![viewport]
            },
            front_face: state.front_face,
            cull: state.cull,
            rasterization: Rasterization {
                polygon_mode: state.polygon_mode,
                line_width: state.line_width,
                depth_clamp: state.depth_clamp,
                depth_bias: state.depth_bias.get(),
            },
            color_targets: self.color_targets(pipeline)?,
            logic_op: state.logic_op.get(),
            depth_stencil: self.depth_stencil(pipeline)?,
            ..primitives
        })
    }

    fn color_targets(&mut self, pipeline: &Pipeline) -> Result<Vec<Option<ColorTarget>>> {
        let mut resolves = pipeline.resolves.iter();
        let mut targets = Vec::new();
        for (&location, color) in &pipeline.colors {
            let is_multisampled = self.script.buffers[color.buffer].samples > 1;
            let resolve = if is_multisampled {
                resolves.next()
            } else {
                None
            };
            targets.resize(location as usize, None);
            targets.push(Some(ColorTarget {
                image: self.target(color.buffer, true)?,
                level: color.level,
                write_mask: pipeline.state.write_mask,
                blend: pipeline.state.blend.get(),
                resolve: resolve
                    .map(|&buffer| self.target(buffer, true))
                    .transpose()?,
            }));
        }
        match resolves.next() {
            Some(_) => Err("the pipeline has more resolve targets than multisampled ones".into()),
            None => Ok(targets),
        }
    }

    fn depth_stencil(&mut self, pipeline: &Pipeline) -> Result<Option<DepthStencil>> {
        let Some(buffer) = pipeline.depth_stencil else {
            return Ok(None);
        };
        let state = &pipeline.state;
        Ok(Some(DepthStencil {
            image: self.target(buffer, false)?,
            depth_test: state.depth_test.get(),
            // Vulkan writes depth only while the test is on.
            depth_write: state.depth_write && state.depth_test.is_on,
            depth_bounds: state.depth_bounds.get(),
            stencil: state.stencil.get(),
        }))
    }

    /// A pass that has only its topology, its vertex buffers and its draw.
    fn primitives(
        &mut self,
        pipeline: &Pipeline,
        drawing: &Drawing,
        line: usize,
    ) -> Result<Graphics> {
        let (topology, vertex_buffers, record, indices) = match *drawing {
            Drawing::Rectangle {
                area: [x, y, width, height],
                topology,
            } => {
                let (right, bottom) = (x + width, y + height);
                let corners = [[x, bottom], [x, y], [right, bottom], [right, y]];
                (
                    topology,
                    self.positions(line, 4, corners)?,
                    plain_draw(4),
                    None,
                )
            }
            Drawing::Grid { area, cells } => {
                let count = cells[0].saturating_mul(cells[1]).saturating_mul(6);
                let positions = self.positions(line, count, grid(area, cells))?;
                (Topology::Triangles, positions, plain_draw(count), None)
            }
            Drawing::Array {
                topology,
                is_indexed: false,
                first,
                count,
                first_instance,
                instances,
            } => {
                let record = DrawRecord::Vertices {
                    count,
                    instances,
                    first_vertex: first,
                    first_instance,
                };
                (topology, self.vertex_buffers(pipeline)?, record, None)
            }
            Drawing::Array {
                topology,
                is_indexed: true,
                first,
                count,
                first_instance,
                instances,
            } => {
                let vertex_offset = first.cast_signed();
                let record = DrawRecord::Indexed {
                    count,
                    instances,
                    first_index: 0,
                    vertex_offset,
                    first_instance,
                };
                (
                    topology,
                    self.vertex_buffers(pipeline)?,
                    record,
                    Some(self.indices(pipeline)?),
                )
            }
        };
        let draws = vec![Draw {
            records: vec![record],
            indirect: false,
            indices,
        }];
        Ok(Graphics {
            topology,
            vertex_buffers,
            draws,
            ..Graphics::default()
        })
    }

    /// The vertex buffer of the `count` positions that the command on `line` generates.
    fn positions(
        &mut self,
        line: usize,
        count: u32,
        positions: impl IntoIterator<Item = [f32; 2]>,
    ) -> Result<Vec<VertexBuffer>> {
        let stride = POSITION.bytes() as u32;
        if !self.generated_vertices.contains_key(&line) {
            self.memory.reserve(u64::from(count) * u64::from(stride))?;
            let bytes = positions
                .into_iter()
                .flatten()
                .flat_map(f32::to_le_bytes)
                .collect();
            let buffer = self
                .memory
                .add_buffer(format!("positions at line {line}"), bytes);
            self.generated_vertices.insert(line, buffer);
        }
        Ok(vec![VertexBuffer {
            buffer: self.generated_vertices[&line],
            stride,
            per_instance: false,
            attributes: vec![VertexAttribute {
                location: 0,
                offset: 0,
                format: POSITION,
            }],
        }])
    }

    fn vertex_buffers(&mut self, pipeline: &Pipeline) -> Result<Vec<VertexBuffer>> {
        let mut buffers = Vec::new();
        for data in &pipeline.vertex_data {
            let element_size = self.script.buffers[data.buffer].element().size as u32;
            buffers.push(VertexBuffer {
                buffer: self.memory.buffer(data.buffer, Access::Read)?,
                stride: data.stride.unwrap_or(element_size),
                per_instance: data.per_instance,
                attributes: vec![VertexAttribute {
                    location: data.location,
                    offset: data.offset,
                    format: data.format,
                }],
            });
        }
        Ok(buffers)
    }

    fn indices(&mut self, pipeline: &Pipeline) -> Result<IndexBuffer> {
        let own = pipeline.index_data.ok_or("an indexed draw needs indices")?;
        let scalar = self.script.buffers[own].element().fields[0].scalar;
        if scalar.number == Number::Float || scalar.bits == 64 {
            return Err("indices are integers of 8, 16 or 32 bits".into());
        }
        Ok(IndexBuffer {
            buffer: self.memory.buffer(own, Access::Read)?,
            bits: scalar.bits,
        })
    }
}

fn plain_draw(count: u32) -> DrawRecord {
    DrawRecord::Vertices {
        count,
        instances: 1,
        first_vertex: 0,
        first_instance: 0,
    }
}

/// Two triangles for each cell, row by row, with their corners in Amber's order.
fn grid(
    [x, y, width, height]: [f32; 4],
    [columns, rows]: [u32; 2],
) -> impl Iterator<Item = [f32; 2]> {
    const CORNERS: [(u32, u32); 6] = [(1, 1), (0, 1), (0, 0), (1, 1), (0, 0), (1, 0)];
    let (across, down) = (width / columns as f32, height / rows as f32);
    let cells = (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
    cells.flat_map(move |(column, row)| {
        CORNERS.map(|(right, below)| {
            [
                x + across * (column + right) as f32,
                y + down * (row + below) as f32,
            ]
        })
    })
}
