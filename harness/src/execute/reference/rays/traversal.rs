//! A ray's way through an acceleration structure, by Vulkan's chapter "Ray Traversal". It tries
//! every primitive, so that no hierarchy has a say in the result.

use crate::execute::reference::choices::Choice;
use crate::execute::reference::compute::joint_doubt;
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::Operand;
use crate::execute::reference::stop::{Result, Rule, poison_decides, unsupported};
use crate::execute::reference::subgroup::Subgroup;
use crate::execute::reference::value::{Class, Doubt, Reason, Value};
use crate::model::plan::{Descriptor, Instance, Primitives, Transform};
use rspirv::spirv::{BuiltIn, RayFlags};

type Vector = [f64; 3];
/// Three rows of four.
type Matrix = [[f64; 4]; 3];

/// The bits of `VkGeometryInstanceFlagsKHR`.
const NO_FACING_CULL: u8 = 1;
const FLIP_FACING: u8 = 2;
const FORCE_OPAQUE: u8 = 4;
const FORCE_NOT_OPAQUE: u8 = 8;

pub(super) const FRONT_FACE: u32 = 0xFE;
const BACK_FACE: u32 = 0xFF;

/// A ray may have one flag of each set.
const RIVAL_FLAGS: [RayFlags; 3] = [
    RayFlags::SKIP_TRIANGLES_KHR.union(RayFlags::SKIP_AAB_BS_KHR),
    RayFlags::SKIP_TRIANGLES_KHR
        .union(RayFlags::CULL_BACK_FACING_TRIANGLES_KHR)
        .union(RayFlags::CULL_FRONT_FACING_TRIANGLES_KHR),
    RayFlags::OPAQUE_KHR
        .union(RayFlags::NO_OPAQUE_KHR)
        .union(RayFlags::CULL_OPAQUE_KHR)
        .union(RayFlags::CULL_NO_OPAQUE_KHR),
];

#[derive(Clone)]
pub(super) struct Hit {
    pub t: Real,
    pub instance: Instance,
    pub instance_index: usize,
    pub geometry: usize,
    pub primitive: usize,
    pub is_opaque: bool,
    /// `None` for a box.
    pub triangle: Option<[Vector; 3]>,
    pub kind: u32,
    /// A triangle's barycentrics, or what an intersection shader gives.
    pub attributes: Vec<Value>,
}

pub(in super::super) struct Traversal {
    pub(super) flags: RayFlags,
    mask: u32,
    origin: Vector,
    direction: Vector,
    pub(super) t_min: f64,
    t_max: f64,
    /// The doubt on the ray, which all that it finds has.
    pub(super) doubt: Doubt,
    /// The next one is last.
    candidates: Vec<Hit>,
    pub(super) candidate: Option<Hit>,
    pub(super) committed: Option<Hit>,
}

fn subtract(a: Vector, b: Vector) -> Vector {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

fn cross(a: Vector, b: Vector) -> Vector {
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - a[j] * b[i])
}

fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn matrix(transform: &Transform) -> Matrix {
    [0, 1, 2].map(|row| [0, 1, 2, 3].map(|column| transform[4 * row + column].into()))
}

/// `w` is 1 for a point, and 0 for a direction.
fn apply(matrix: &Matrix, vector: Vector, w: f64) -> Vector {
    matrix.map(|[x, y, z, shift]| dot([x, y, z], vector) + shift * w)
}

fn inverse(matrix: &Matrix) -> Matrix {
    let [a, b, c, shift] = [0, 1, 2, 3].map(|column| matrix.map(|row| row[column]));
    let determinant = dot(a, cross(b, c));
    [cross(b, c), cross(c, a), cross(a, b)]
        .map(|row| [row[0], row[1], row[2], -dot(row, shift)].map(|it| it / determinant + 0.0))
}

/// Vulkan gives no bound. This is that of other fixed-function arithmetic.
fn inexact(floats: &Floats, value: f64) -> Real {
    floats.approximate(Real::exact(value), Reason::Intersection, value.abs() / 1e5)
}

impl Traversal {
    /// `operands` are the structure, the flags, the mask, the origin, tmin, the direction and tmax.
    pub(super) fn start(
        machine: &mut Machine,
        subgroup: &Subgroup,
        operands: [Operand; 7],
        lane: usize,
    ) -> Result<Traversal> {
        let values: Vec<_> = operands
            .iter()
            .flat_map(|&operand| subgroup.registers.all(operand, lane))
            .collect();
        let doubt = values
            .iter()
            .filter(|it| it.doubt.class() > Class::Bounded)
            .fold(joint_doubt(&values[..3]), |doubt, it| doubt.or(it.doubt));
        if doubt.class() == Class::Poison {
            return poison_decides("a ray", doubt);
        }
        let Descriptor::AccelerationStructure(structure) =
            subgroup.program.descriptors[values[0].bits as u32 as usize]
        else {
            return unsupported("a descriptor of another kind than its variable");
        };
        let number = |index: usize| f64::from(values[index].as_f32());
        let mut own = Traversal {
            flags: RayFlags::from_bits_retain(values[1].bits as u32),
            mask: values[2].bits as u32 & 0xFF,
            origin: [3, 4, 5].map(number),
            t_min: number(6),
            direction: [7, 8, 9].map(number),
            t_max: number(10),
            doubt,
            candidates: Vec::new(),
            candidate: None,
            committed: None,
        };
        if !(own
            .origin
            .iter()
            .chain(&own.direction)
            .all(|it| it.is_finite())
            && (0.0..=own.t_max).contains(&own.t_min))
        {
            return Rule::Ray.broken(format!(
                "a ray from {:?} along {:?} runs from {} to {}",
                own.origin, own.direction, own.t_min, own.t_max
            ));
        }
        if let Some(rivals) = RIVAL_FLAGS
            .iter()
            .map(|&it| it & own.flags)
            .find(|it| it.bits().count_ones() > 1)
        {
            return Rule::RayFlags
                .broken(format!("a ray has the flags {:#x} together", rivals.bits()));
        }
        own.find_candidates(machine, structure)?;
        own.candidates
            .sort_by(|a, b| a.t.value.total_cmp(&b.t.value));
        if machine.chooser.choice != Choice::ReversedCandidates {
            own.candidates.reverse();
        }
        Ok(own)
    }

    fn find_candidates(&mut self, machine: &mut Machine, structure: usize) -> Result<()> {
        let structure = &machine.plan.acceleration_structures[structure];
        for (instance_index, instance) in structure.instances.iter().enumerate() {
            let (origin, direction) = self.in_object_space(instance);
            let geometries = structure.bottom_levels[instance.bottom_level]
                .iter()
                .enumerate();
            for (index, geometry) in
                geometries.filter(|_| u32::from(instance.mask) & self.mask != 0)
            {
                machine.spend()?;
                let floats = Floats::fixed_function(32, &machine.chooser);
                let by_instance = instance.flags & FORCE_OPAQUE != 0
                    || geometry.opaque && instance.flags & FORCE_NOT_OPAQUE == 0;
                let is_opaque = self.flags.contains(RayFlags::OPAQUE_KHR)
                    || by_instance && !self.flags.contains(RayFlags::NO_OPAQUE_KHR);
                let hit = |primitive, t| Hit {
                    t: inexact(&floats, t),
                    instance: instance.clone(),
                    instance_index,
                    geometry: index,
                    primitive,
                    is_opaque,
                    triangle: None,
                    kind: 0,
                    attributes: Vec::new(),
                };
                match &geometry.primitives {
                    _ if self.flags.contains(if is_opaque {
                        RayFlags::CULL_OPAQUE_KHR
                    } else {
                        RayFlags::CULL_NO_OPAQUE_KHR
                    }) => {}
                    Primitives::Boxes(boxes) if !self.flags.contains(RayFlags::SKIP_AAB_BS_KHR) => {
                        for (primitive, bounds) in boxes.iter().enumerate() {
                            self.candidates.extend(
                                self.enters_box(origin, direction, bounds)
                                    .map(|t| hit(primitive, t)),
                            );
                        }
                    }
                    Primitives::Triangles {
                        vertices,
                        indices,
                        transform,
                    } if !self.flags.contains(RayFlags::SKIP_TRIANGLES_KHR) => {
                        let indices = indices
                            .clone()
                            .unwrap_or_else(|| (0..vertices.len() as u32).collect());
                        let corner = |index: u32| {
                            let vertex = vertices[index as usize].map(f64::from);
                            transform.map_or(vertex, |it| apply(&matrix(&it), vertex, 1.0))
                        };
                        for (primitive, triangle) in indices
                            .as_chunks::<3>()
                            .0
                            .iter()
                            .map(|it| it.map(corner))
                            .enumerate()
                        {
                            if let Some(([t, u, v], kind)) =
                                self.meets_triangle(origin, direction, triangle, instance.flags)
                            {
                                let attributes =
                                    Vec::from([u, v].map(|it| floats.write(inexact(&floats, it))));
                                self.candidates.push(Hit {
                                    triangle: Some(triangle),
                                    kind,
                                    attributes,
                                    ..hit(primitive, t)
                                });
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    fn in_object_space(&self, instance: &Instance) -> (Vector, Vector) {
        let inward = inverse(&matrix(&instance.transform));
        (
            apply(&inward, self.origin, 1.0),
            apply(&inward, self.direction, 0.0),
        )
    }

    fn enters_box(&self, origin: Vector, direction: Vector, bounds: &[f32; 6]) -> Option<f64> {
        let (mut near, mut far) = (self.t_min, self.t_max);
        for axis in 0..3 {
            let [low, high] =
                [bounds[axis], bounds[axis + 3]].map(|side| f64::from(side) - origin[axis]);
            if direction[axis] != 0.0 {
                let [a, b] = [low, high].map(|side| side / direction[axis]);
                (near, far) = (near.max(a.min(b)), far.min(a.max(b)));
            } else if !(low..=high).contains(&0.0) {
                return None;
            }
        }
        (near <= far && !bounds[0].is_nan()).then_some(near)
    }

    /// Gives t and the barycentrics, by Cramer's rule, and the kind of hit.
    fn meets_triangle(
        &self,
        origin: Vector,
        direction: Vector,
        [a, b, c]: [Vector; 3],
        flags: u8,
    ) -> Option<(Vector, u32)> {
        let (first, second, from) = (subtract(b, a), subtract(c, a), subtract(origin, a));
        let (normal, turned) = (cross(first, second), cross(from, direction));
        let facing = -dot(direction, normal);
        let [t, u, v] = [dot(from, normal), dot(second, turned), -dot(first, turned)]
            .map(|it| it / facing + 0.0);
        let is_front = (facing > 0.0) == (flags & FLIP_FACING == 0);
        let culled = if is_front {
            RayFlags::CULL_FRONT_FACING_TRIANGLES_KHR
        } else {
            RayFlags::CULL_BACK_FACING_TRIANGLES_KHR
        };
        let is_culled = self.flags.contains(culled) && flags & NO_FACING_CULL == 0;
        let is_inside = u >= 0.0 && v >= 0.0 && u + v <= 1.0 && t > self.t_min && t < self.t_max;
        (is_inside && !is_culled)
            .then_some(([t, u, v], if is_front { FRONT_FACE } else { BACK_FACE }))
    }

    /// How far the ray still reaches.
    pub(super) fn reach(&self) -> Real {
        self.committed
            .as_ref()
            .map_or(Real::exact(self.t_max), |hit| hit.t)
    }

    /// The next candidate that is nearer than the committed hit.
    pub(super) fn next_candidate(&mut self) -> Option<Hit> {
        let reach = self.reach().value;
        let is_in_reach =
            |hit: &Hit| hit.t.value < reach || hit.t.value == reach && hit.triangle.is_none();
        std::iter::from_fn(|| self.candidates.pop()).find(is_in_reach)
    }

    /// Returns whether that ends the traversal.
    pub(super) fn commit(&mut self, hit: Hit) -> bool {
        self.committed = Some(hit);
        let ends = self.flags.contains(RayFlags::TERMINATE_ON_FIRST_HIT_KHR);
        if ends {
            self.end();
        }
        ends
    }

    pub(super) fn end(&mut self) {
        self.candidates.clear();
    }

    /// One scalar of a builtin, for the ray at `hit`.
    pub(super) fn builtin(
        &self,
        floats: &Floats,
        builtin: BuiltIn,
        part: usize,
        hit: Option<&Hit>,
    ) -> Option<Value> {
        use BuiltIn::*;
        let exact = |number: f64| Value::float(number as f32);
        let transformed = |number: f64| floats.write(inexact(floats, number));
        let value = match builtin {
            WorldRayOriginKHR => exact(self.origin[part]),
            WorldRayDirectionKHR => exact(self.direction[part]),
            RayTminKHR => exact(self.t_min),
            RayTmaxKHR => floats.write(hit.map_or(self.reach(), |hit| hit.t)),
            IncomingRayFlagsKHR => Value::exact(self.flags.bits()),
            CullMaskKHR => Value::exact(self.mask),
            ObjectRayOriginKHR => transformed(self.in_object_space(&hit?.instance).0[part]),
            ObjectRayDirectionKHR => transformed(self.in_object_space(&hit?.instance).1[part]),
            ObjectToWorldKHR => transformed(matrix(&hit?.instance.transform)[part % 3][part / 3]),
            WorldToObjectKHR => {
                transformed(inverse(&matrix(&hit?.instance.transform))[part % 3][part / 3])
            }
            HitTriangleVertexPositionsKHR => exact(hit?.triangle?[part / 3][part % 3]),
            InstanceCustomIndexKHR => Value::exact(hit?.instance.custom_index),
            InstanceId => Value::exact(hit?.instance_index as u64),
            RayGeometryIndexKHR => Value::exact(hit?.geometry as u64),
            PrimitiveId => Value::exact(hit?.primitive as u64),
            HitKindKHR => Value::exact(hit?.kind),
            _ => return None,
        };
        Some(value.doubted(self.doubt))
    }
}
