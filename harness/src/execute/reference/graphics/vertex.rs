//! Draws that start from vertices.

use super::assembly::assemble;
use super::{Pipeline, Primitive, Varyings};
use crate::execute::reference::group::{Group, no_services};
use crate::execute::reference::image::Codec;
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::{Key, Port};
use crate::execute::reference::report::Name;
use crate::execute::reference::stop::{Result, Rule, Stop, unsupported};
use crate::execute::reference::value::{Doubt, Reason, Value, ones};
use crate::model::plan::{DrawRecord, IndexBuffer};
use hlslc::builtins::Stage;
use rspirv::spirv::BuiltIn;
use std::collections::HashMap;
use std::rc::Rc;

const MAX_VERTICES: u32 = 1 << 22;

/// One instance of a draw.
#[derive(Clone, Copy)]
struct Instance {
    index: u32,
    base_vertex: u32,
    base_instance: u32,
}

impl Pipeline<'_> {
    pub(super) fn draw_vertices(
        &mut self,
        machine: &mut Machine,
        record: DrawRecord,
        indices: Option<IndexBuffer>,
    ) -> Result<()> {
        let (count, instances, base_vertex, base_instance, first_index) = match record {
            DrawRecord::Vertices {
                count,
                instances,
                first_vertex,
                first_instance,
            } => (count, instances, first_vertex, first_instance, None),
            DrawRecord::Indexed {
                count,
                instances,
                first_index,
                vertex_offset,
                first_instance,
            } => (
                count,
                instances,
                vertex_offset as u32,
                first_instance,
                Some(first_index),
            ),
            DrawRecord::MeshTasks { .. } => return Ok(()),
        };
        if count > MAX_VERTICES {
            return Err(Stop::TooLarge(format!(
                "a draw has over {MAX_VERTICES} vertices"
            )));
        }
        // `None` restarts the primitive.
        let mut sequence = Vec::new();
        for position in 0..count {
            let index = match first_index.zip(indices) {
                Some((first, buffer)) => {
                    self.read_index(machine, buffer, first as usize + position as usize)?
                }
                None => Some(position),
            };
            sequence.push(index.map(|index| index.wrapping_add(base_vertex)));
        }
        let mut primitives: Vec<Vec<u32>> = Vec::new();
        for run in sequence.split(Option::is_none) {
            for positions in assemble(self.state.topology, run.len()) {
                primitives.push(
                    positions
                        .into_iter()
                        .filter_map(|position| run[position])
                        .collect(),
                );
            }
        }
        for instance in 0..instances {
            machine.spend()?;
            let instance = Instance {
                index: base_instance.wrapping_add(instance),
                base_vertex,
                base_instance,
            };
            let shaded =
                self.shade_vertices(machine, primitives.iter().flatten().copied(), instance)?;
            for (id, vertices) in (0..).zip(&primitives) {
                let primitive = Primitive::new(
                    vertices.iter().map(|index| shaded[index].clone()).collect(),
                    id,
                );
                self.tessellate(machine, primitive)?;
            }
        }
        Ok(())
    }

    fn read_index(
        &self,
        machine: &Machine,
        indices: IndexBuffer,
        position: usize,
    ) -> Result<Option<u32>> {
        let (memory, size) = (
            &machine.memories[indices.buffer],
            usize::from(indices.bits / 8),
        );
        if (position + 1) * size > memory.bytes.len() {
            return Rule::OutOfBounds.broken(format!(
                "a draw reads indices past the end of `{}`",
                memory.name
            ));
        }
        let index = memory.read(position * size, size).bits;
        Ok((!self.state.primitive_restart || index != ones(indices.bits)).then_some(index as u32))
    }

    /// Runs the shader once for each vertex, however many primitives have it.
    fn shade_vertices(
        &mut self,
        machine: &mut Machine,
        used: impl Iterator<Item = u32>,
        instance: Instance,
    ) -> Result<HashMap<u32, Rc<Varyings>>> {
        let Some(program) = self.program(Stage::Vertex) else {
            return unsupported("a draw with no vertex shader");
        };
        let mut seen = std::collections::HashSet::new();
        let distinct: Vec<_> = used.filter(|&index| seen.insert(index)).collect();
        let size = Group::subgroup_size(machine, &program);
        let (mut group, mut shaded) = (self.take_group(machine, &program, size)?, HashMap::new());
        for batch in distinct.chunks(size) {
            let mut inputs = Vec::new();
            for &index in batch {
                let mut own = Varyings::default();
                for port in &program.inputs {
                    own.0.extend(
                        self.vertex_input(machine, port, index, instance)?
                            .map(|value| (port.key, value)),
                    );
                }
                inputs.push(own);
            }
            let names = batch.iter().map(|&index| Name::Vertex {
                index,
                instance: instance.index,
            });
            group.start(machine, names, |position, port, _| {
                inputs[position].get(port.key)
            })?;
            group.run(machine, &mut no_services)?;
            for (position, &index) in batch.iter().enumerate() {
                let (subgroup, lane) = group.lane_of(position);
                shaded.insert(index, Rc::new(Varyings::of_lane(subgroup, lane)));
            }
        }
        self.idle.push(group);
        Ok(shaded)
    }

    fn vertex_input(
        &self,
        machine: &Machine,
        port: &Port,
        index: u32,
        instance: Instance,
    ) -> Result<Option<Value>> {
        let (location, component) = match port.key {
            Key::Location {
                location,
                component,
                ..
            } => (location, component),
            Key::BuiltIn(BuiltIn::VertexIndex, _) => return Ok(Some(Value::exact(index))),
            Key::BuiltIn(BuiltIn::InstanceIndex, _) => {
                return Ok(Some(Value::exact(instance.index)));
            }
            Key::BuiltIn(BuiltIn::BaseVertex, _) => {
                return Ok(Some(Value::exact(instance.base_vertex)));
            }
            Key::BuiltIn(BuiltIn::BaseInstance, _) => {
                return Ok(Some(Value::exact(instance.base_instance)));
            }
            Key::BuiltIn(builtin, _) => return Ok(self.draw_input(builtin).map(Value::exact)),
        };
        for buffer in &self.state.vertex_buffers {
            for attribute in &buffer.attributes {
                // A vector of three or four doubles goes on in the next location.
                let further = location.wrapping_sub(attribute.location);
                if further as usize >= attribute.format.bytes().div_ceil(16) {
                    continue;
                }
                let channel = if port.scalar.width == 64 {
                    2 * further + component / 2
                } else {
                    component
                };
                let (codec, memory) = (
                    Codec::of(attribute.format),
                    &machine.memories[buffer.buffer],
                );
                let element = if buffer.per_instance {
                    instance.index
                } else {
                    index
                };
                let offset = element as usize * buffer.stride as usize + attribute.offset as usize;
                if offset + codec.bytes <= memory.bytes.len() {
                    let value = codec.read(memory, offset)[channel as usize % 4];
                    return Ok(Some(codec.to_shader(value, port.scalar, &machine.chooser)));
                } else if machine.plan.robust_access {
                    return Ok(Some(
                        Value::default().doubted(Doubt::new(Reason::Robustness, 0)),
                    ));
                }
                return Rule::OutOfBounds.broken(format!(
                    "vertex {index} reads past the end of `{}`",
                    memory.name
                ));
            }
        }
        Ok(None)
    }
}
