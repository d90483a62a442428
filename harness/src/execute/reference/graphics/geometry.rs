//! The geometry shader.

use super::assembly::{assemble, without_adjacency};
use super::{Pipeline, Primitive, Varyings};
use crate::execute::reference::group::no_services;
use crate::execute::reference::machine::Machine;
use crate::execute::reference::report::Name;
use crate::execute::reference::stop::Result;
use crate::execute::reference::value::{Reason, Value, lanes};
use crate::model::plan::Topology;
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, ExecutionMode as Mode, Op};
use std::rc::Rc;

impl Pipeline<'_> {
    /// Rasterises a primitive, or what the geometry shader makes of it.
    pub(super) fn amplify(&mut self, machine: &mut Machine, mut input: Primitive) -> Result<()> {
        let Some(program) = self.program(Stage::Geometry) else {
            input.vertices = without_adjacency(&input.vertices);
            return self.fragments.rasterise(machine, &input);
        };
        let count = program.mode(Mode::Invocations).unwrap_or(1);
        let most = program.mode(Mode::OutputVertices).unwrap_or(0) as usize;
        let mut group = self.take_group(machine, &program, count as usize)?;
        group.take_turn(input.id as usize, count as usize);
        let names = (0..count).map(|invocation| Name::OfPrimitive {
            invocation,
            primitive: input.id,
        });
        group.start(machine, names, |index, port, element| {
            match port.key.builtin() {
                Some(BuiltIn::InvocationId) => Some(Value::exact(index as u64)),
                _ => self.primitive_input(&input, port.key, port.elements.map(|_| element)),
            }
        })?;
        // For each invocation, its vertices. `None` ends a strip.
        let mut emitted: Vec<Vec<Option<Rc<Varyings>>>> = vec![Vec::new(); count as usize];
        group.run(machine, &mut |machine, subgroup, step| {
            let emits = match step.op {
                Op::EmitVertex | Op::EmitStreamVertex => true,
                Op::EndPrimitive | Op::EndStreamPrimitive => false,
                _ => return no_services(machine, subgroup, step),
            };
            for lane in lanes(subgroup.active) {
                let own = &mut emitted[subgroup.indices[lane]];
                let is_rasterised = step
                    .arguments
                    .first()
                    .is_none_or(|&stream| subgroup.get(stream, lane).bits == 0);
                if is_rasterised && own.iter().flatten().count() < most {
                    let vertex =
                        || Varyings::of_lane(subgroup, lane).doubted(subgroup.steering_doubt(lane));
                    own.push(emits.then(|| Rc::new(vertex())));
                }
                // The outputs are undefined after each vertex. Most devices keep them.
                for port in program.outputs.iter().filter(|_| emits) {
                    let undefined = Value::poison(Reason::Unwritten, step.site).doubt;
                    let kept = subgroup.registers.get(port.cell, lane).doubted(undefined);
                    subgroup.registers.set(port.cell, lane, kept);
                }
            }
            Ok(())
        })?;
        self.idle.push(group);
        let topology = match () {
            _ if program.has_mode(Mode::OutputPoints) => Topology::Points,
            _ if program.has_mode(Mode::OutputLineStrip) => Topology::LineStrip,
            _ => Topology::TriangleStrip,
        };
        for strip in emitted.iter().flat_map(|own| own.split(Option::is_none)) {
            for positions in assemble(topology, strip.len()) {
                let vertices = positions
                    .into_iter()
                    .filter_map(|position| strip[position].clone());
                self.fragments
                    .rasterise(machine, &Primitive::new(vertices.collect(), input.id))?;
            }
        }
        Ok(())
    }
}
