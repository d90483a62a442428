//! The state and the draws of a graphics pass.

use super::targets::{color_targets, depth_stencil};
use super::{Fault, fault, images, index_of};
use crate::formats::suite::spec::{AttributeSpec, DrawSpec, Spec, ViewportSpec};
use crate::judge::compare::{Spread, encode};
use crate::model::plan::*;
use hlslc::builtins::Stage;

/// Vertex and index data are added to `buffers`.
pub(super) fn graphics(pass: &Spec, buffers: &mut Vec<Buffer>) -> Result<Graphics, Fault> {
    let mut add_buffer = |name: String, data| {
        buffers.push(Buffer {
            name,
            data,
            ..Buffer::default()
        });
        buffers.len() - 1
    };
    let mut vertex_buffers = Vec::new();
    for (place, attribute) in (0..).zip(pass.attributes.iter().flatten()) {
        let location = attribute.location.unwrap_or(place);
        let (format, data) = attribute_data(attribute).map_err(|error| {
            fault(
                "attributes",
                format!("the attribute at location {location}{error}"),
            )
        })?;
        vertex_buffers.push(VertexBuffer {
            buffer: add_buffer(format!("attribute {location}"), data),
            stride: format.bytes() as u32,
            per_instance: attribute.per_instance == Some(true),
            attributes: vec![VertexAttribute {
                location,
                offset: 0,
                format,
            }],
        });
    }
    let indices = index_data(pass)?.map(|(bits, data)| IndexBuffer {
        buffer: add_buffer("indices".into(), data),
        bits,
    });
    let records = pass
        .draw
        .iter()
        .flat_map(|draws| &draws.0)
        .map(|draw| record(pass, draw));
    let draw = Draw {
        records: records.collect::<Result<_, _>>()?,
        indirect: pass.indirect == Some(true),
        indices,
    };

    let mut graphics = Graphics {
        topology: pass.topology.unwrap_or_default(),
        primitive_restart: pass.primitive_restart == Some(true),
        vertex_buffers,
        viewports: Vec::new(),
        front_face: pass.front_face.unwrap_or_default(),
        cull: pass.cull.unwrap_or_default(),
        rasterization: Rasterization {
            depth_clamp: pass.depth_clamp == Some(true),
            depth_bias: pass.depth_bias.as_ref().map(|bias| DepthBias {
                constant: bias.constant.unwrap_or(0.0),
                slope: bias.slope.unwrap_or(0.0),
                clamp: bias.clamp.unwrap_or(0.0),
            }),
            ..Rasterization::default()
        },
        color_targets: color_targets(pass)?,
        blend_constants: pass.blend_constants.unwrap_or_default(),
        logic_op: None,
        depth_stencil: pass
            .depth_stencil
            .as_ref()
            .map(|spec| depth_stencil(pass, spec))
            .transpose()?,
        input_attachments: Vec::new(),
        sample_shading: pass.sample_shading == Some(true),
        view_mask: pass.view_mask.unwrap_or(0),
        conservative: pass.conservative,
        shading_rate: pass.shading_rate.as_ref().map(|rate| ShadingRate {
            size: rate.size.unwrap_or([1, 1]),
            from_primitive: rate.from_primitive == Some(true),
        }),
        density_map: pass
            .density_map
            .as_ref()
            .map(|name| index_of(&pass.images, "image", name))
            .transpose()?,
        draws: vec![draw],
    };
    let first = graphics.targets().next().map(|index| &pass.images.0[index]);
    let first = first
        .map(|(name, image)| images::describe(name, image))
        .transpose()?;
    graphics.viewports = viewports(pass, first.map(|image| image.extent));
    Ok(graphics)
}

fn attribute_data(attribute: &AttributeSpec) -> Result<(Format, Vec<u8>), String> {
    let format = attribute
        .format
        .filter(|_| !attribute.data.is_empty())
        .ok_or(" needs a `format` and `data`")?;
    let mut bytes = vec![0; attribute.data.len() * format.0.bytes()];
    for (index, (value, place)) in attribute
        .data
        .iter()
        .zip(bytes.chunks_mut(format.0.bytes()))
        .enumerate()
    {
        encode(value, &format.0.layout(), place, Spread::Refused)
            .map_err(|error| format!(", data[{index}]{error}"))?;
    }
    Ok((format.0, bytes))
}

fn index_data(pass: &Spec) -> Result<Option<(u8, Vec<u8>)>, Fault> {
    let Some(indices) = &pass.indices else {
        if pass.primitive_restart == Some(true) {
            return Err(fault(
                "primitive_restart",
                "`primitive_restart` needs `indices`",
            ));
        }
        return Ok(None);
    };
    let bits = pass.index_bits.unwrap_or(32);
    if ![8, 16, 32].contains(&bits)
        || indices.is_empty()
        || indices.iter().any(|index| u64::from(*index) >> bits != 0)
    {
        return Err(fault(
            "indices",
            "`index_bits` is 8, 16 or 32, and `indices` holds at least one number of that size",
        ));
    }
    let bytes = indices
        .iter()
        .flat_map(|index| index.to_le_bytes().into_iter().take(usize::from(bits / 8)));
    Ok(Some((bits, bytes.collect())))
}

fn record(pass: &Spec, draw: &DrawSpec) -> Result<DrawRecord, Fault> {
    let problem = |message: &str| fault("draw", message);
    if pass
        .each_shader()
        .any(|(_, shader)| shader.stage() == Ok(Stage::Mesh))
    {
        return match *draw
            == (DrawSpec {
                groups: draw.groups,
                ..DrawSpec::default()
            })
            && pass.indices.is_none()
        {
            true => Ok(DrawRecord::MeshTasks {
                groups: draw.groups.unwrap_or([1; 3]),
            }),
            false => Err(problem("a draw with a mesh shader has only `groups`")),
        };
    }
    let (instances, first_instance) = (
        draw.instances.unwrap_or(1),
        draw.first_instance.unwrap_or(0),
    );
    let end = |first: u32, count: u32| u64::from(first) + u64::from(count);
    let is_too_short = |per_instance: bool, needed: u64| {
        let mut attributes = pass.attributes.iter().flatten();
        attributes.any(|one| {
            (one.per_instance == Some(true)) == per_instance && (one.data.len() as u64) < needed
        })
    };
    let (record, vertices_read) = match &pass.indices {
        _ if draw.groups.is_some() => return Err(problem("`groups` needs a mesh shader")),
        None if draw.first_index.is_some() || draw.vertex_offset.is_some() => {
            return Err(problem("`first_index` and `vertex_offset` need `indices`"));
        }
        None => {
            let count = draw
                .vertices
                .ok_or_else(|| problem("a draw needs a number of `vertices`"))?;
            let first_vertex = draw.first_vertex.unwrap_or(0);
            (
                DrawRecord::Vertices {
                    count,
                    instances,
                    first_vertex,
                    first_instance,
                },
                end(first_vertex, count),
            )
        }
        Some(_) if draw.first_vertex.is_some() => {
            return Err(problem("with `indices`, write `vertex_offset`"));
        }
        Some(indices) => {
            let (first_index, vertex_offset) = (
                draw.first_index.unwrap_or(0),
                draw.vertex_offset.unwrap_or(0),
            );
            let count = draw
                .vertices
                .unwrap_or((indices.len() as u32).saturating_sub(first_index));
            let read = indices.get(first_index as usize..end(first_index, count) as usize);
            let read = read.ok_or_else(|| problem("the draw reads past the end of `indices`"))?;
            let all_ones = u32::MAX.unbounded_shr(32 - u32::from(pass.index_bits.unwrap_or(32)));
            let restart = (pass.primitive_restart == Some(true)).then_some(all_ones);
            let highest = read
                .iter()
                .filter(|&&index| Some(index) != restart)
                .map(|index| end(index.wrapping_add_signed(vertex_offset), 1))
                .max();
            (
                DrawRecord::Indexed {
                    count,
                    instances,
                    first_index,
                    vertex_offset,
                    first_instance,
                },
                highest.unwrap_or(0),
            )
        }
    };
    let is_out_of_bounds =
        is_too_short(false, vertices_read) || is_too_short(true, end(first_instance, instances));
    if is_out_of_bounds && pass.robust_access != Some(true) {
        return Err(problem(
            "the draw reads past the end of an attribute's `data`",
        ));
    }
    Ok(record)
}

/// By default one covers the first attachment, or one pixel where there is none.
fn viewports(pass: &Spec, attachment: Option<[u32; 3]>) -> Vec<Viewport> {
    let [width, height, _] = attachment.unwrap_or([1; 3]);
    let specs = pass
        .viewports
        .clone()
        .filter(|specs| !specs.is_empty())
        .unwrap_or_else(|| vec![Default::default()]);
    let viewport = |spec: ViewportSpec| {
        let rect = spec.rect.unwrap_or([0.0, 0.0, width as f32, height as f32]);
        let span = |start: f32, length: f32, limit: u32| {
            let clamp = |edge: f32| (edge as u32).min(attachment.map_or(u32::MAX, |_| limit));
            let (low, high) = (
                clamp(start.min(start + length)),
                clamp(start.max(start + length).ceil()),
            );
            (low, high - low)
        };
        let ((x, across), (y, down)) = (
            span(rect[0], rect[2], width),
            span(rect[1], rect[3], height),
        );
        let scissor = spec.scissor.unwrap_or([x, y, across, down]);
        Viewport {
            rect,
            depth_range: spec.depth_range.unwrap_or([0.0, 1.0]),
            scissor,
        }
    };
    specs.into_iter().map(viewport).collect()
}
