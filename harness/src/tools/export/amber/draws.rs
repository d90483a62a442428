//! The state, the targets and the draws of a graphics pass.

use super::adapt::clear_levels;
use super::pipeline::{on, word};
use super::{Lack, WORDS, Writer, number, refuse_if};
use crate::model::plan::*;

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

fn blend_block(graphics: &Graphics) -> Result<String, Lack> {
    let blends: Vec<_> = graphics
        .color_targets
        .iter()
        .flatten()
        .map(|it| it.blend)
        .collect();
    refuse_if(
        blends.iter().any(|it| *it != blends[0]),
        "blending that differs between targets",
    )?;
    refuse_if(graphics.logic_op.is_some(), "a logic operation")?;
    let Some(&Some(blend)) = blends.first() else {
        return Ok(String::new());
    };
    refuse_if(
        graphics.blend_constants != [0.0; 4],
        "the constants of blending",
    )?;
    let mut block = "  BLEND\n".to_owned();
    for (part, equation) in ["COLOR", "ALPHA"].into_iter().zip(blend.equations()) {
        let operation = match equation.operation {
            BlendOp::Basic(BasicBlendOp::Subtract) => "substract".into(),
            BlendOp::Basic(BasicBlendOp::ReverseSubtract) => "reverse_substract".into(),
            BlendOp::Basic(other) => word(other),
            BlendOp::Advanced(_) => return Err("this advanced blending".into()),
        };
        let (source, destination) = (word(equation.source), word(equation.destination));
        block += &format!(
            "    SRC_{part}_FACTOR {source}\n    DST_{part}_FACTOR {destination}\n    {part}_OP {operation}\n"
        );
    }
    Ok(block + "  END\n")
}

fn depth_block(graphics: &Graphics) -> String {
    let Rasterization {
        depth_clamp,
        depth_bias,
        ..
    } = graphics.rasterization;
    let (test, writes) = graphics
        .depth_stencil
        .as_ref()
        .map_or((None, false), |it| (it.depth_test, it.depth_write));
    if test.is_none() && !depth_clamp {
        return String::new();
    }
    let bias = depth_bias.map_or(String::new(), |it| {
        let [constant, clamp, slope] = [it.constant, it.clamp, it.slope].map(number);
        format!("    BIAS constant {constant} clamp {clamp} slope {slope}\n")
    });
    let compare = word(test.unwrap_or(CompareOp::Always));
    let [test, writes, clamp] = [test.is_some(), writes, depth_clamp].map(on);
    format!(
        "  DEPTH\n    TEST {test}\n    WRITE {writes}\n    COMPARE_OP {compare}\n    CLAMP {clamp}\n{bias}  END\n"
    )
}

fn check_state(graphics: &Graphics) -> Result<(), Lack> {
    let has_bounds = graphics
        .depth_stencil
        .as_ref()
        .is_some_and(|it| it.depth_bounds.is_some());
    [
        (graphics.viewports.len() > 1, "several viewports"),
        (
            graphics.cull != Cull::None || graphics.front_face != FrontFace::CounterClockwise,
            "culling or a winding order",
        ),
        (graphics.view_mask != 0, "multiview"),
        (graphics.primitive_restart, "primitive restart"),
        (
            graphics.rasterization.line_width != 1.0,
            "the width of lines",
        ),
        (
            graphics.sample_shading || graphics.conservative.is_some(),
            "sample shading or conservative rasterisation",
        ),
        (
            graphics.shading_rate.is_some() || graphics.density_map.is_some(),
            "a shading rate or a density map",
        ),
        (has_bounds, "a test of depth bounds"),
    ]
    .into_iter()
    .try_for_each(|(is_used, what)| refuse_if(is_used, what))
}

impl Writer<'_> {
    /// Sets the state and binds the targets. Returns the commands that clear those.
    pub(super) fn targets(
        &mut self,
        pipeline: &str,
        graphics: &Graphics,
        body: &mut String,
    ) -> Result<String, Lack> {
        check_state(graphics)?;
        let images = &self.plan.images;
        let is_cleared = graphics.targets().any(|it| {
            self.declared
                .contains(&self.name_of(ReadResource::Image(it)))
        });
        let mut clear = String::new();
        for (location, color) in graphics.color_targets.iter().enumerate() {
            let is_plain = |it: &&ColorTarget| {
                **it == ColorTarget {
                    blend: it.blend,
                    ..ColorTarget::new(it.image)
                }
            };
            let color = color
                .as_ref()
                .filter(is_plain)
                .ok_or("an unused or masked colour target")?;
            *body += &format!(
                "  BIND BUFFER {} AS color LOCATION {location}\n",
                self.target(color.image)?
            );
            let [r, g, b, a] =
                clear_levels(&images[color.image]).ok_or("a target with initial texels")?;
            clear = format!("CLEAR_COLOR {pipeline} {r} {g} {b} {a}\n");
        }
        if let Some(DepthStencil { image, stencil, .. }) = &graphics.depth_stencil {
            *body += &format!("  BIND BUFFER {} AS depth_stencil\n", self.target(*image)?);
            for (face, state) in ["front", "back"].into_iter().zip(stencil.iter().flatten()) {
                *body += &stencil_block(face, state);
            }
            let ImageContents::Cleared(ClearValue::DepthStencil { depth, stencil }) =
                images[*image].initial
            else {
                return Err("a target with initial texels".into());
            };
            clear += &format!(
                "CLEAR_DEPTH {pipeline} {}\nCLEAR_STENCIL {pipeline} {stencil}\n",
                number(depth)
            );
        }
        *body += &(depth_block(graphics) + &blend_block(graphics)?);
        if graphics.rasterization.polygon_mode != PolygonMode::Fill {
            *body += &format!(
                "  POLYGON_MODE {}\n",
                word(graphics.rasterization.polygon_mode).to_lowercase()
            );
        }
        if let Some(&Viewport {
            rect,
            depth_range,
            scissor,
        }) = graphics.viewports.first()
        {
            let first = graphics.targets().next().map(|it| images[it].extent);
            let [width, height, _] = first.unwrap_or([scissor[2], scissor[3], 1]);
            refuse_if(scissor != [0, 0, width, height], "a scissor")?;
            let ([x, y, across, down], [near, far]) = (rect.map(number), depth_range.map(number));
            *body += &format!(
                "  FRAMEBUFFER_SIZE {width} {height}\n  VIEWPORT {x} {y} SIZE {across} {down} MIN_DEPTH {near} MAX_DEPTH {far}\n"
            );
        }
        let needs_clear = !is_cleared && !clear.is_empty();
        Ok(if needs_clear {
            format!("{clear}CLEAR {pipeline}\n")
        } else {
            String::new()
        })
    }

    fn target(&mut self, index: usize) -> Result<String, Lack> {
        let (resource, image) = (ReadResource::Image(index), &self.plan.images[index]);
        refuse_if(
            image.layers > 1 || image.samples > 1 || image.mip_levels > 1,
            "reading back layers, levels or samples",
        )?;
        let name = self.declare(
            "BUFFER",
            self.name_of(resource),
            format!("FORMAT {}", image.format),
        );
        self.resources
            .insert(resource, (name.clone(), image.format));
        Ok(name)
    }

    pub(super) fn draws(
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
                self.buffer(*buffer, None)?,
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
                self.data(format!("indices_{buffer}_"), &widened, WORDS)?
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
