//! A draw, under the conventions of LLVM's runner: Y points up, nothing is culled, and the nearer
//! or equal depth wins.

use super::{Lowering, Origin, push};
use crate::formats::lit::pipeline::{self, Bindings};
use crate::model::plan::*;
use hlslc::builtins::Stage;

impl Lowering<'_> {
    pub(super) fn graphics(
        &mut self,
        stages: &[Stage],
        groups: [u32; 3],
    ) -> Result<Graphics, String> {
        let bindings = &self.pipeline.bindings;
        let has = |stage| stages.contains(&stage);
        let allowed: &[Stage] = match has(Stage::Mesh) {
            true => &[Stage::Amplification, Stage::Mesh, Stage::Pixel],
            false => &[
                Stage::Vertex,
                Stage::Hull,
                Stage::Domain,
                Stage::Geometry,
                Stage::Pixel,
            ],
        };
        let each_is_allowed_once =
            allowed.iter().filter(|stage| has(**stage)).count() == stages.len();
        if !each_is_allowed_once
            || !(has(Stage::Mesh) || has(Stage::Vertex))
            || has(Stage::Hull) != has(Stage::Domain)
        {
            return Err("the shaders' stages do not make a pipeline".into());
        }
        let topology = match (
            bindings.topology,
            bindings.patch_control_points,
            has(Stage::Hull),
        ) {
            (pipeline::Topology::PointList, None, false) => Topology::Points,
            (pipeline::Topology::LineList, None, false) => Topology::Lines,
            (pipeline::Topology::LineStrip, None, false) => Topology::LineStrip,
            (pipeline::Topology::TriangleList, None, false) => Topology::Triangles,
            (pipeline::Topology::TriangleStrip, None, false) => Topology::TriangleStrip,
            (pipeline::Topology::PatchList, Some(points @ 1..=32), true) => {
                Topology::Patches(points)
            }
            _ => {
                return Err(
                    "tessellation, PatchList and PatchControlPoints from 1 to 32 go together"
                        .into(),
                );
            }
        };

        let name = bindings
            .render_target
            .as_ref()
            .ok_or("a graphics pipeline needs a RenderTarget")?;
        let buffer = self.pipeline.buffer_index(name)?;
        let elements = self
            .textures(buffer, "2D", true)
            .map_err(|why| format!("render target `{name}`: {why}"))?;
        let target = &mut self.plan.images[elements[0]];
        if elements.len() != 1 || target.mip_levels != 1 || target.format == Format::D32Float {
            return Err(format!(
                "render target `{name}` is not one colour image with one level"
            ));
        }
        target.initial = ImageContents::Cleared(ClearValue::Color([0; 4]));
        let depth = Image {
            name: "depth".into(),
            format: Format::D32Float,
            initial: ImageContents::Cleared(ClearValue::DepthStencil {
                depth: 1.0,
                stencil: 0,
            }),
            read_back: false,
            ..target.clone()
        };
        let viewports = viewports(bindings, depth.extent)?;
        let color_targets = vec![Some(ColorTarget::new(elements[0]))];
        self.origins.0.push(Origin {
            buffer,
            are_images: true,
            elements,
            counters: Vec::new(),
        });
        let (image, depth_test) = (
            push(&mut self.plan.images, depth),
            Some(CompareOp::LessOrEqual),
        );

        let mut vertex_buffers = Vec::new();
        if !has(Stage::Mesh) {
            vertex_buffers.extend(self.vertex_buffer()?);
        }
        let record = if has(Stage::Mesh) {
            DrawRecord::MeshTasks { groups }
        } else {
            let implied = vertex_buffers.first().and_then(|it| {
                (self.plan.buffers[it.buffer].data.len() as u32).checked_div(it.stride)
            });
            let count = self.pipeline.dispatch_parameters.vertex_count.or(implied);
            let count =
                count.ok_or("a draw needs a VertexCount, or a VertexBuffer with attributes")?;
            DrawRecord::Vertices {
                count,
                instances: 1,
                first_vertex: 0,
                first_instance: 0,
            }
        };
        Ok(Graphics {
            topology,
            vertex_buffers,
            viewports,
            color_targets,
            depth_stencil: Some(DepthStencil {
                image,
                depth_test,
                depth_write: true,
                depth_bounds: None,
                stencil: None,
            }),
            draws: vec![Draw {
                records: vec![record],
                indirect: false,
                indices: None,
            }],
            ..Graphics::default()
        })
    }

    fn vertex_buffer(&mut self) -> Result<Option<VertexBuffer>, String> {
        let bindings = &self.pipeline.bindings;
        let Some(name) = &bindings.vertex_buffer else {
            return Ok(None);
        };
        let buffer = self.buffers(self.pipeline.buffer_index(name)?, false)?[0];
        let attribute = |(attribute, location): (&pipeline::VertexAttribute, u32)| {
            let format = attribute.format.texel(attribute.channels.into())?;
            Ok(VertexAttribute {
                location,
                offset: attribute.offset,
                format,
            })
        };
        let attributes: Vec<_> = bindings
            .vertex_attributes
            .iter()
            .zip(0..)
            .map(attribute)
            .collect::<Result<_, String>>()?;
        let stride = attributes
            .iter()
            .map(|attribute| attribute.format.bytes() as u32)
            .sum();
        Ok(Some(VertexBuffer {
            buffer,
            stride,
            per_instance: false,
            attributes,
        }))
    }
}

fn viewports(bindings: &Bindings, [width, height, _]: [u32; 3]) -> Result<Vec<Viewport>, String> {
    let flipped = |[x, y, width, height]: [f32; 4]| [x, y + height, width, -height];
    if bindings.viewports.len() != bindings.scissors.len() {
        return Err("Viewports and Scissors differ in length".into());
    }
    if bindings.viewports.is_empty() {
        let rect = flipped([0.0, 0.0, width as f32, height as f32]);
        return Ok(vec![Viewport {
            rect,
            depth_range: [0.0, 1.0],
            scissor: [0, 0, width, height],
        }]);
    }
    let viewport = |(viewport, scissor): (&pipeline::Viewport, &pipeline::Scissor)| Viewport {
        rect: flipped([viewport.x, viewport.y, viewport.width, viewport.height]),
        depth_range: [viewport.min_depth, viewport.max_depth.unwrap_or(1.0)],
        scissor: [scissor.x, scissor.y, scissor.width, scissor.height],
    };
    Ok(bindings
        .viewports
        .iter()
        .zip(&bindings.scissors)
        .map(viewport)
        .collect())
}
