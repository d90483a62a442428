//! The hull and domain shaders, around the tessellator.

use super::tessellator::{Domain, Spacing, Tessellated, UNITS};
use super::{Pipeline, Primitive, Varyings};
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::group::{Group, no_services};
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::{Key, Program};
use crate::execute::reference::report::Name;
use crate::execute::reference::stop::{Result, poison_decides};
use crate::execute::reference::value::{Doubt, Reason, Value};
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, ExecutionMode as Mode};
use std::rc::Rc;

impl Pipeline<'_> {
    /// Passes a primitive on, cut up if it is a patch.
    pub(super) fn tessellate(&mut self, machine: &mut Machine, input: Primitive) -> Result<()> {
        let Some((hull, domain)) = self.program(Stage::Hull).zip(self.program(Stage::Domain))
        else {
            return self.amplify(machine, input);
        };
        // Either shader may declare a mode.
        let has = |mode| hull.has_mode(mode) || domain.has_mode(mode);
        let points = hull
            .mode(Mode::OutputVertices)
            .or(domain.mode(Mode::OutputVertices));
        let patch = self.shade_patch(machine, &hull, &input, points.unwrap_or(0))?;
        let (shape, outers, inners) = match () {
            _ if has(Mode::Quads) => (Domain::Quads, 4, 2),
            _ if has(Mode::Isolines) => (Domain::Isolines, 2, 0),
            _ => (Domain::Triangles, 3, 1),
        };
        let spacing = match () {
            _ if has(Mode::SpacingFractionalEven) => Spacing::FractionalEven,
            _ if has(Mode::SpacingFractionalOdd) => Spacing::FractionalOdd,
            _ => Spacing::Equal,
        };
        let (mut outer, mut inner, mut doubt) = ([0.0; 4], [0.0; 2], Doubt::NONE);
        for (builtin, levels) in [
            (BuiltIn::TessLevelOuter, &mut outer[..outers]),
            (BuiltIn::TessLevelInner, &mut inner[..inners]),
        ] {
            for (part, level) in levels.iter_mut().enumerate() {
                let value = patch
                    .own
                    .builtin(builtin, part)
                    .unwrap_or(Value::poison(Reason::Unwritten, 0));
                if value.is_poison() {
                    return poison_decides("a tessellation level", value.doubt);
                }
                *level = value.as_f32().into();
                let floats = Floats::fixed_function(32, &machine.chooser);
                doubt = doubt.or(floats.stepped(Real::of(value, 32), f64::ceil).doubt);
            }
        }
        let mut cut = Tessellated::new(shape, spacing, outer, inner);
        let vertices = self.shade_points(machine, &domain, &patch, &cut.points, shape, doubt)?;
        if has(Mode::PointMode) {
            cut.primitives = (0..vertices.len()).map(|point| vec![point]).collect();
        }
        for mut corners in cut.primitives {
            // The domain's origin is at the upper left, so a positive area is clockwise.
            if corners.len() == 3 && has(Mode::VertexOrderCcw) {
                corners.swap(1, 2);
            }
            self.amplify(
                machine,
                Primitive::new(
                    corners.iter().map(|&it| vertices[it].clone()).collect(),
                    input.id,
                ),
            )?;
        }
        Ok(())
    }

    /// The inputs that a shader has from a whole primitive or patch.
    pub(super) fn primitive_input(
        &self,
        primitive: &Primitive,
        key: Key,
        element: Option<usize>,
    ) -> Option<Value> {
        match (key.builtin(), element) {
            (_, Some(vertex)) => primitive.vertices.get(vertex)?.get(key),
            (Some(BuiltIn::PrimitiveId), _) => Some(Value::exact(primitive.id)),
            (Some(BuiltIn::PatchVertices), _) => {
                Some(Value::exact(primitive.vertices.len() as u64))
            }
            (builtin, _) => primitive
                .own
                .get(key)
                .or_else(|| self.draw_input(builtin?).map(Value::exact)),
        }
    }

    fn shade_patch(
        &mut self,
        machine: &mut Machine,
        hull: &Rc<Program>,
        input: &Primitive,
        points: u32,
    ) -> Result<Primitive> {
        let mut group = self.take_group(machine, hull, points as usize)?;
        group.take_turn(input.id as usize, points as usize);
        let names = (0..points).map(|invocation| Name::OfPrimitive {
            invocation,
            primitive: input.id,
        });
        group.start(machine, names, |index, port, element| {
            match port.key.builtin() {
                Some(BuiltIn::InvocationId) => Some(Value::exact(index as u64)),
                _ => self.primitive_input(input, port.key, port.elements.map(|_| element)),
            }
        })?;
        group.run(machine, &mut no_services)?;
        let point = |index| {
            Rc::new(Varyings::of_group(&group, index, |port| {
                port.elements.is_some()
            }))
        };
        let own = Varyings::of_group(&group, 0, |port| port.elements.is_none());
        let patch = Primitive {
            vertices: (0..points as usize).map(point).collect(),
            own,
            id: input.id,
        };
        self.idle.push(group);
        Ok(patch)
    }

    /// `doubt` is that on where the points are.
    fn shade_points(
        &mut self,
        machine: &mut Machine,
        domain: &Rc<Program>,
        patch: &Primitive,
        points: &[[f64; 2]],
        shape: Domain,
        doubt: Doubt,
    ) -> Result<Vec<Rc<Varyings>>> {
        let size = Group::subgroup_size(machine, domain);
        let (mut group, mut shaded) = (self.take_group(machine, domain, size)?, Vec::new());
        for batch in points.chunks(size) {
            let numbers = shaded.len() as u32..(shaded.len() + batch.len()) as u32;
            let names = numbers.map(|invocation| Name::OfPrimitive {
                invocation,
                primitive: patch.id,
            });
            group.start(machine, names, |index, port, element| {
                let Key::BuiltIn(BuiltIn::TessCoord, axis) = port.key else {
                    return self.primitive_input(patch, port.key, port.elements.map(|_| element));
                };
                let [u, v] = batch[index];
                let value = [
                    u,
                    v,
                    if shape == Domain::Triangles {
                        1.0 - u - v
                    } else {
                        0.0
                    },
                ][axis];
                let error = if value.fract() == 0.0 {
                    0.0
                } else {
                    2.0 / UNITS
                };
                Some(
                    Real {
                        value,
                        doubt: doubt.widened(Reason::Interpolation, 0, error),
                    }
                    .to_value(32),
                )
            })?;
            group.run(machine, &mut no_services)?;
            for (subgroup, lane) in (0..batch.len()).map(|index| group.lane_of(index)) {
                shaded.push(Rc::new(Varyings::of_lane(subgroup, lane)));
            }
        }
        self.idle.push(group);
        Ok(shaded)
    }
}
