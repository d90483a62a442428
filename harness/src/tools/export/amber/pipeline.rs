//! A pass as an Amber pipeline, with the commands that run it.

use super::{Lack, WORDS, Writer, values};
use crate::model::plan::*;
use hlslc::builtins::Stage;

fn refuse_if(condition: bool, what: &str) -> Result<(), Lack> {
    if condition {
        Err(what.to_owned())
    } else {
        Ok(())
    }
}

/// Amber's names for these are the plan's own.
fn word(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value)
        .unwrap_or_default()
        .trim_matches('"')
        .to_owned()
}

fn whole_buffer(range: BufferRange) -> Result<usize, Lack> {
    refuse_if(range != range.buffer.into(), "this range of a buffer")?;
    Ok(range.buffer)
}

fn stencil_block(face: &str, state: &Stencil) -> String {
    let [pass, fail, depth_fail] = [state.pass, state.fail, state.depth_fail].map(|op| match op {
        StencilOp::Increment | StencilOp::Decrement => word(op) + "_and_clamp",
        _ => word(op),
    });
    let Stencil {
        reference,
        compare_mask,
        write_mask,
        ..
    } = state;
    format!(
        "  STENCIL {face}\n    TEST on\n    FAIL_OP {fail}\n    PASS_OP {pass}\n    \
         DEPTH_FAIL_OP {depth_fail}\n    COMPARE_OP {}\n    COMPARE_MASK {compare_mask}\n    \
         WRITE_MASK {write_mask}\n    REFERENCE {reference}\n  END\n",
        word(state.test)
    )
}

fn on(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

impl Writer<'_> {
    pub(super) fn pass(&mut self, index: usize, pass: &Pass) -> Result<String, Lack> {
        let name = format!("pipeline_{index}");
        let mut body = String::new();
        for shader in &pass.shaders {
            body += &self.shader(format!("{}_{index}", shader.stage.name()), shader)?;
        }
        for binding in &pass.bindings {
            body += &self.binding(binding)?;
        }
        if !pass.push_constants.is_empty() {
            body += &format!(
                "  BIND BUFFER {} AS push_constant\n",
                self.data(format!("push_{index}"), &pass.push_constants, WORDS)?
            );
        }
        let (kind, commands) = match &pass.work {
            Work::Dispatch {
                base: [0, 0, 0],
                groups: [x, y, z],
            } => ("compute", format!("RUN {name} {x} {y} {z}\n")),
            Work::Dispatch { .. } => return Err("a dispatch with a base group".into()),
            Work::TraceRays(_) => return Err("ray tracing".into()),
            Work::Graphics(graphics) => {
                if pass
                    .shaders
                    .iter()
                    .all(|shader| shader.stage != Stage::Pixel)
                {
                    let empty = self.declare(
                        "SHADER fragment",
                        "empty".into(),
                        "GLSL\n#version 450\nvoid main() {}\nEND\n".into(),
                    );
                    body += &format!("  ATTACH {empty}\n");
                }
                let clear = self.targets(&name, graphics, &mut body)?;
                ("graphics", clear + &self.draws(&name, graphics, &mut body)?)
            }
        };
        Ok(format!("PIPELINE {kind} {name}\n{body}END\n\n{commands}\n"))
    }

    fn binding(
        &mut self,
        Binding {
            set,
            binding,
            descriptors,
        }: &Binding,
    ) -> Result<String, Lack> {
        let (mut names, mut role) = (Vec::new(), String::new());
        for descriptor in descriptors {
            let name;
            (name, role) = match *descriptor {
                Descriptor::UniformBuffer(range) => (
                    self.buffer(whole_buffer(range)?, WORDS)?,
                    " AS uniform".into(),
                ),
                Descriptor::StorageBuffer(range) => (
                    self.buffer(whole_buffer(range)?, WORDS)?,
                    " AS storage".into(),
                ),
                Descriptor::UniformTexelBuffer(index, format) => (
                    self.buffer(index, format)?,
                    " AS uniform_texel_buffer".into(),
                ),
                Descriptor::StorageTexelBuffer(index, format) => (
                    self.buffer(index, format)?,
                    " AS storage_texel_buffer".into(),
                ),
                Descriptor::SampledImage(view) => (self.texture(view)?, " AS sampled_image".into()),
                Descriptor::StorageImage(view) => (self.texture(view)?, " AS storage_image".into()),
                Descriptor::Sampler(index) => (self.sampler(index), String::new()),
                Descriptor::CombinedImageSampler { image, sampler } => (
                    self.texture(image)?,
                    format!(
                        " AS combined_image_sampler SAMPLER {}",
                        self.sampler(sampler)
                    ),
                ),
                Descriptor::InputAttachment(_) => return Err("an input attachment".into()),
                Descriptor::AccelerationStructure(_) => {
                    return Err("an acceleration structure".into());
                }
            };
            names.push(name);
        }
        let kind = if role.is_empty() { "SAMPLER" } else { "BUFFER" };
        let array = if names.len() > 1 { "_ARRAY" } else { "" };
        Ok(format!(
            "  BIND {kind}{array} {}{role} DESCRIPTOR_SET {set} BINDING {binding}\n",
            names.join(" ")
        ))
    }

    fn texture(&mut self, view: ImageView) -> Result<String, Lack> {
        let index = view.image;
        let Image {
            format,
            kind,
            extent: [width, height, depth],
            mip_levels,
            samples,
            initial,
            ..
        } = &self.plan.images[index];
        refuse_if(
            *mip_levels > 1 || *samples > 1,
            "the contents of mip levels or samples",
        )?;
        let size = match kind {
            ImageKind::D1 => format!("DIM_1D WIDTH {width}"),
            ImageKind::D2 => format!("DIM_2D WIDTH {width} HEIGHT {height}"),
            ImageKind::D3 => format!("DIM_3D WIDTH {width} HEIGHT {height} DEPTH {depth}"),
            _ => return Err("an array or a cube of images".into()),
        };
        let bytes = match initial {
            ImageContents::Texels(bytes) => bytes.clone(),
            ImageContents::Cleared(ClearValue::Color(words)) => {
                let texel = words.map(u32::to_le_bytes);
                texel.as_flattened()[..format.bytes().min(16)]
                    .repeat((width * height * depth) as usize)
            }
            ImageContents::Cleared(ClearValue::DepthStencil { .. }) => {
                return Err("a depth texture".into());
            }
        };
        let text = format!(
            "DATA_TYPE {format} {size} DATA\n{}\nEND",
            values(&bytes, *format)?
        );
        Ok(self.declare("IMAGE", format!("image_{index}"), text))
    }

    fn sampler(&mut self, index: usize) -> String {
        let Sampler {
            min_filter,
            mag_filter,
            address,
            lod_range: [low, high],
            compare,
            ..
        } = self.plan.samplers[index];
        let address = address.map(|mode| match mode {
            AddressMode::Clamp => "clamp_to_edge",
            AddressMode::Repeat => "repeat",
            AddressMode::Mirror => "mirrored_repeat",
            AddressMode::Border => "clamp_to_border",
            AddressMode::MirrorOnce => "mirror_clamp_to_edge",
        });
        let address: String = "UVW"
            .chars()
            .zip(address)
            .map(|(axis, address)| format!(" ADDRESS_MODE_{axis} {address}"))
            .collect();
        let compare = compare
            .map(|op| format!(" COMPARE on COMPARE_OP {}", word(op)))
            .unwrap_or_default();
        let (min, mag, high) = (word(min_filter), word(mag_filter), high.min(1000.0));
        let text = format!(
            "MAG_FILTER {mag} MIN_FILTER {min}{address} MIN_LOD {low:.3} MAX_LOD {high:.3}{compare}"
        );
        self.declare("SAMPLER", format!("sampler_{index}"), text)
    }

    /// Binds the targets, and returns the commands that clear them. Amber clears every colour
    /// target alike, so this takes zero, and a pixel is only compared where it was drawn.
    fn targets(
        &mut self,
        pipeline: &str,
        graphics: &Graphics,
        body: &mut String,
    ) -> Result<String, Lack> {
        refuse_if(graphics.viewports.len() != 1, "several viewports")?;
        refuse_if(
            graphics.cull != Cull::None || graphics.front_face != FrontFace::CounterClockwise,
            "culling or a winding order",
        )?;
        refuse_if(graphics.view_mask != 0, "multiview")?;
        refuse_if(graphics.primitive_restart, "primitive restart")?;
        refuse_if(
            graphics.rasterization != Rasterization::default(),
            "this state of the rasteriser",
        )?;
        refuse_if(
            graphics.blends().next().is_some() || graphics.logic_op.is_some(),
            "blending onto a target's first contents",
        )?;
        refuse_if(
            graphics.sample_shading || graphics.conservative.is_some(),
            "sample shading or conservative rasterisation",
        )?;
        refuse_if(
            graphics.shading_rate.is_some() || graphics.density_map.is_some(),
            "a shading rate or a density map",
        )?;
        let Viewport {
            rect: [x, y, width, height],
            depth_range: [near, far],
            scissor,
        } = graphics.viewports[0];
        let mut size = [scissor[2], scissor[3]];
        let mut is_cleared = false;
        let mut target = |writer: &mut Self, index: usize| {
            let image = &writer.plan.images[index];
            refuse_if(
                image.layers > 1 || image.samples > 1,
                "reading back layers or samples",
            )?;
            refuse_if(
                matches!(image.initial, ImageContents::Texels(_)),
                "a target with initial texels",
            )?;
            size = [image.extent[0], image.extent[1]];
            is_cleared |= writer.declared.contains(&format!("image_{index}"));
            Ok::<_, Lack>(writer.declare(
                "BUFFER",
                format!("image_{index}"),
                format!("FORMAT {}", image.format),
            ))
        };
        for (location, color) in graphics.color_targets.iter().enumerate() {
            let color = color
                .as_ref()
                .filter(|&color| *color == ColorTarget::new(color.image))
                .ok_or("an unused or masked colour target")?;
            *body += &format!(
                "  BIND BUFFER {} AS color LOCATION {location}\n",
                target(self, color.image)?
            );
        }
        let mut clear = format!("CLEAR_COLOR {pipeline} 0 0 0 0\n");
        if let Some(DepthStencil {
            image,
            depth_test,
            depth_write,
            depth_bounds,
            stencil,
        }) = &graphics.depth_stencil
        {
            refuse_if(depth_bounds.is_some(), "a test of depth bounds")?;
            *body += &format!("  BIND BUFFER {} AS depth_stencil\n", target(self, *image)?);
            let (test, write, compare) = (
                on(depth_test.is_some()),
                on(*depth_write),
                word(depth_test.unwrap_or(CompareOp::Always)),
            );
            *body += &format!(
                "  DEPTH\n    TEST {test}\n    WRITE {write}\n    COMPARE_OP {compare}\n  END\n"
            );
            for (face, state) in ["front", "back"].into_iter().zip(stencil.iter().flatten()) {
                *body += &stencil_block(face, state);
            }
            if let ImageContents::Cleared(ClearValue::DepthStencil { depth, stencil }) =
                self.plan.images[*image].initial
            {
                clear += &format!(
                    "CLEAR_DEPTH {pipeline} {depth:?}\nCLEAR_STENCIL {pipeline} {stencil}\n"
                );
            }
        }
        refuse_if(scissor != [0, 0, size[0], size[1]], "a scissor")?;
        *body += &format!("  FRAMEBUFFER_SIZE {} {}\n", size[0], size[1]);
        *body += &format!(
            "  VIEWPORT {x:?} {y:?} SIZE {width:?} {height:?} MIN_DEPTH {near:?} MAX_DEPTH \
             {far:?}\n"
        );
        Ok(if is_cleared {
            String::new()
        } else {
            format!("{clear}CLEAR {pipeline}\n")
        })
    }

    fn draws(
        &mut self,
        pipeline: &str,
        graphics: &Graphics,
        body: &mut String,
    ) -> Result<String, Lack> {
        let topology = match graphics.topology {
            Topology::Points => "POINT_LIST",
            Topology::Lines => "LINE_LIST",
            Topology::LineStrip => "LINE_STRIP",
            Topology::Triangles => "TRIANGLE_LIST",
            Topology::TriangleStrip => "TRIANGLE_STRIP",
            Topology::TriangleFan => "TRIANGLE_FAN",
            Topology::LinesWithAdjacency => "LINE_LIST_WITH_ADJACENCY",
            Topology::TrianglesWithAdjacency => "TRIANGLE_LIST_WITH_ADJACENCY",
            Topology::LineStripWithAdjacency => "LINE_STRIP_WITH_ADJACENCY",
            Topology::TriangleStripWithAdjacency => "TRIANGLE_STRIP_WITH_ADJACENCY",
            Topology::Patches(points) => {
                *body += &format!("  PATCH_CONTROL_POINTS {points}\n");
                "PATCH_LIST"
            }
        };
        for VertexBuffer {
            buffer,
            stride,
            per_instance,
            attributes,
        } in &graphics.vertex_buffers
        {
            let (name, rate) = (
                self.buffer(*buffer, WORDS)?,
                if *per_instance { "instance" } else { "vertex" },
            );
            for VertexAttribute {
                location,
                offset,
                format,
            } in attributes
            {
                *body += &format!(
                    "  VERTEX_DATA {name} LOCATION {location} RATE {rate} FORMAT {format} OFFSET \
                     {offset} STRIDE {stride}\n"
                );
            }
        }
        let indices = graphics.draws.iter().find_map(|draw| draw.indices);
        if let Some(IndexBuffer { buffer, bits }) = indices {
            let chunks = self.plan.buffers[buffer]
                .data
                .chunks_exact(usize::from(bits / 8));
            let widened: Vec<_> = chunks
                .flat_map(|index| [index, &[0; 3]].concat()[..4].to_vec())
                .collect();
            *body += &format!(
                "  INDEX_DATA {}\n",
                self.data(format!("indices_{buffer}"), &widened, WORDS)?
            );
        }
        let (mut commands, mut vertices) = (String::new(), 1);
        for draw in &graphics.draws {
            refuse_if(draw.indirect, "an indirect draw")?;
            refuse_if(
                draw.indices.is_some() && draw.indices != indices,
                "several index buffers",
            )?;
            for record in &draw.records {
                let (indexed, first, count, first_instance, instances) = match *record {
                    DrawRecord::Vertices {
                        count,
                        instances,
                        first_vertex,
                        first_instance,
                    } => ("", first_vertex, count, first_instance, instances),
                    DrawRecord::Indexed {
                        count,
                        instances,
                        first_index: 0,
                        vertex_offset: 0,
                        first_instance,
                    } => (" INDEXED", 0, count, first_instance, instances),
                    _ => return Err("a first index or a base vertex".into()),
                };
                vertices = vertices.max(u64::from(first) + u64::from(count));
                commands += &format!(
                    "RUN {pipeline} DRAW_ARRAY AS {topology}{indexed} START_IDX {first} COUNT \
                     {count} START_INSTANCE {first_instance} INSTANCE_COUNT {instances}\n"
                );
            }
        }
        if graphics.vertex_buffers.is_empty() {
            // Amber draws nothing without vertex data.
            let unused = self.declare(
                "BUFFER",
                format!("unused_{pipeline}"),
                format!("DATA_TYPE uint32 SIZE {vertices} FILL 0"),
            );
            *body += &format!("  VERTEX_DATA {unused} LOCATION 0\n");
        }
        Ok(commands)
    }
}
