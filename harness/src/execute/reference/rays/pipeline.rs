//! A ray tracing pipeline. Each shader that a trace calls runs alone, as part of the invocation
//! that launched the ray.

use super::traversal::{Hit, Traversal};
use crate::execute::reference::choices::Chooser;
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::group::{Group, Services, no_services};
use crate::execute::reference::machine::{Machine, position, volume};
use crate::execute::reference::program::{Detail, Key, Program, Step};
use crate::execute::reference::report::Name;
use crate::execute::reference::stop::{Result, Rule, unsupported};
use crate::execute::reference::subgroup::Subgroup;
use crate::execute::reference::value::{Class, Doubt, Value, lanes};
use crate::model::plan::{HitGroup, RayTracing, Record};
use rspirv::spirv::{BuiltIn, Op, RayFlags, StorageClass};
use std::rc::Rc;

const MAX_NESTED_CALLS: u32 = 64;

/// What the shaders of one launch have in common, and how deep in its calls they are.
#[derive(Clone, Copy)]
struct Launch<'a> {
    table: &'a RayTracing,
    programs: &'a [Rc<Program>],
    invocation: u32,
    /// The lane in which the invocation runs each of its shaders.
    lane: usize,
    traces: u32,
    calls: u32,
}

/// What a called shader is given.
struct Call<'a> {
    shader: usize,
    record: &'a [u8],
    ray: Option<(&'a Traversal, Option<&'a Hit>)>,
}

fn launch_input(table: &RayTracing, id: [u32; 3], key: Key) -> Option<Value> {
    match key {
        Key::BuiltIn(BuiltIn::LaunchIdKHR, axis) => Some(Value::exact(id[axis])),
        Key::BuiltIn(BuiltIn::LaunchSizeKHR, axis) => Some(Value::exact(table.size[axis])),
        _ => None,
    }
}

pub(in super::super) fn trace(
    machine: &mut Machine,
    table: &RayTracing,
    programs: &[Rc<Program>],
) -> Result<()> {
    let mut group = Group::for_batches(machine, &programs[table.ray_generation.shader])?;
    let (count, size) = (volume(table.size), group.subgroups[0].size);
    machine.shader_record.clone_from(&table.ray_generation.data);
    for first in machine
        .chooser
        .schedule(count.div_ceil(size))
        .map(|batch| batch * size)
    {
        let id = |index: usize| position(first + index, table.size);
        let names = (0..size.min(count - first)).map(|index| Name::Ray { launch: id(index) });
        group.start(machine, names, |index, port, _| {
            launch_input(table, id(index), port.key)
        })?;
        let launch = Launch {
            table,
            programs,
            invocation: 0,
            lane: 0,
            traces: 0,
            calls: 0,
        };
        group.run(machine, &mut |machine, subgroup, step| {
            launch.serve(machine, subgroup, step)
        })?;
    }
    Ok(())
}

fn entry<'a, T>(records: &'a [Record<T>], index: usize, kind: &str) -> Result<&'a Record<T>> {
    match records.get(index) {
        Some(record) => Ok(record),
        None => Rule::OutOfBounds.broken(format!("the {kind} table has no record {index}")),
    }
}

impl Launch<'_> {
    /// Traces a ray or calls a shader, for each active lane.
    fn serve(self, machine: &mut Machine, subgroup: &mut Subgroup, step: &Step) -> Result<()> {
        let (Detail::Access(access), Some(&pointer)) = (&step.detail, step.arguments.last()) else {
            return no_services(machine, subgroup, step);
        };
        if self.calls == MAX_NESTED_CALLS {
            return unsupported(format!("shader calls over {MAX_NESTED_CALLS} deep"));
        }
        for lane in lanes(subgroup.active) {
            let launch = Launch {
                invocation: subgroup.invocations[lane],
                lane,
                calls: self.calls + 1,
                ..self
            };
            let first = subgroup.get(pointer, lane).bits as usize;
            let mut payload: Vec<_> = (first..first + access.len)
                .map(|slot| subgroup.registers.get(slot, lane))
                .collect();
            let served = match step.op {
                Op::TraceRayKHR => Launch {
                    traces: self.traces + 1,
                    ..launch
                }
                .trace(machine, subgroup, step, lane, &mut payload),
                _ => entry(
                    &self.table.callable,
                    subgroup.get(step.arguments[0], lane).bits as usize,
                    "callable",
                )
                .and_then(|record| {
                    launch.call(
                        machine,
                        Call {
                            shader: record.shader,
                            record: &record.data,
                            ray: None,
                        },
                        &mut payload,
                    )
                }),
            };
            served.map_err(|stop| stop.in_lane(lane))?;
            // Which shaders ran, and whether any did, rests on the arguments and on the way here.
            let arguments = step
                .arguments
                .iter()
                .flat_map(|&it| subgroup.registers.all(it, lane));
            let open = arguments
                .map(|it| it.doubt)
                .filter(|it| it.class() >= Class::Open);
            let doubt = open.fold(subgroup.steering_doubt(lane), Doubt::or);
            for (slot, value) in (first..).zip(payload) {
                subgroup.registers.set(slot, lane, value.doubted(doubt));
            }
        }
        Ok(())
    }

    fn trace(
        self,
        machine: &mut Machine,
        subgroup: &Subgroup,
        step: &Step,
        lane: usize,
        payload: &mut [Value],
    ) -> Result<()> {
        if self.traces > self.table.max_recursion {
            return Rule::Ray.broken(format!(
                "traces nest deeper than the pipeline's {}",
                self.table.max_recursion
            ));
        }
        let mut ray = Traversal::start(
            machine,
            subgroup,
            [0, 1, 2, 6, 7, 8, 9].map(|at| step.arguments[at]),
            lane,
        )?;
        let [offset, stride, miss] = [(3, 0xF), (4, 0xF), (5, 0xFFFF)]
            .map(|(at, mask)| subgroup.get(step.arguments[at], lane).bits as usize & mask);
        let record_of = |hit: &Hit| {
            entry(
                &self.table.hit,
                hit.instance.hit_group_offset as usize + hit.geometry * stride + offset,
                "hit",
            )
        };
        while let Some(hit) = ray.next_candidate() {
            match hit.triangle {
                Some(_) if hit.is_opaque => _ = ray.commit(hit),
                Some(_) => _ = self.offer(machine, record_of(&hit)?, &mut ray, hit, payload)?,
                None => self.intersect(machine, record_of(&hit)?, &mut ray, hit, payload)?,
            }
        }
        let (shader, record) = match &ray.committed {
            Some(_) if ray.flags.contains(RayFlags::SKIP_CLOSEST_HIT_SHADER_KHR) => return Ok(()),
            Some(hit) => record_of(hit).map(|record| (record.shader.closest_hit, &record.data))?,
            None if self.table.miss.is_empty() => return Ok(()),
            None => entry(&self.table.miss, miss, "miss")
                .map(|record| (Some(record.shader), &record.data))?,
        };
        match shader {
            Some(shader) => self.call(
                machine,
                Call {
                    shader,
                    record,
                    ray: Some((&ray, ray.committed.as_ref())),
                },
                payload,
            ),
            None => Ok(()),
        }
    }

    /// Commits a hit, unless the any-hit shader ignores it. Gives whether it is taken, and whether
    /// the traversal ends.
    fn offer(
        self,
        machine: &mut Machine,
        record: &Record<HitGroup>,
        ray: &mut Traversal,
        hit: Hit,
        payload: &mut [Value],
    ) -> Result<(bool, bool)> {
        let mut ends = false;
        if let Some(shader) = record.shader.any_hit.filter(|_| !hit.is_opaque) {
            let call = Call {
                shader,
                record: &record.data,
                ray: Some((ray, Some(&hit))),
            };
            let mut group = self.start(machine, &call)?;
            run(
                machine,
                &mut group,
                call.record,
                payload,
                &mut |machine, subgroup, step| {
                    ends = step.op == Op::TerminateRayKHR;
                    if ends {
                        Ok(())
                    } else {
                        no_services(machine, subgroup, step)
                    }
                },
            )?;
            if group.subgroups[0].discarded != 0 {
                return Ok((false, false));
            }
        }
        if ends {
            ray.end();
        }
        Ok((true, ray.commit(hit) || ends))
    }

    fn intersect(
        self,
        machine: &mut Machine,
        record: &Record<HitGroup>,
        ray: &mut Traversal,
        hit: Hit,
        payload: &mut [Value],
    ) -> Result<()> {
        let Some(shader) = record.shader.intersection else {
            return Ok(());
        };
        let so_far = Hit {
            t: ray.reach(),
            ..hit
        };
        let mut group = self.start(
            machine,
            &Call {
                shader,
                record: &record.data,
                ray: Some((ray, Some(&so_far))),
            },
        )?;
        let program = &self.programs[shader];
        run(
            machine,
            &mut group,
            &record.data,
            &mut [],
            &mut |machine, subgroup, step| {
                let lane = subgroup.launched.trailing_zeros() as usize;
                let [t, kind] = [0, 1].map(|at| subgroup.get(step.arguments[at], lane));
                let attributes = program
                    .only_variable(StorageClass::HitAttributeKHR)
                    .map(|slot| subgroup.registers.get(slot, lane));
                let reported = Hit {
                    t: Real::of(t, 32),
                    kind: kind.bits as u32,
                    attributes: attributes.collect(),
                    ..so_far.clone()
                };
                let (is_taken, ends) =
                    match (ray.t_min..=ray.reach().value).contains(&reported.t.value) {
                        true => self.offer(machine, record, ray, reported, payload)?,
                        false => (false, false),
                    };
                subgroup
                    .registers
                    .set(step.result.slot, lane, Value::exact(is_taken));
                for port in program
                    .inputs
                    .iter()
                    .filter(|port| port.key.builtin() == Some(BuiltIn::RayTmaxKHR))
                {
                    subgroup
                        .registers
                        .set(port.cell, lane, ray.reach().to_value(32));
                }
                if ends {
                    subgroup.terminate();
                }
                Ok(())
            },
        )
    }

    fn call(self, machine: &mut Machine, call: Call, payload: &mut [Value]) -> Result<()> {
        let mut group = self.start(machine, &call)?;
        run(
            machine,
            &mut group,
            call.record,
            payload,
            &mut |machine, subgroup, step| self.serve(machine, subgroup, step),
        )
    }

    fn start(self, machine: &mut Machine, call: &Call) -> Result<Group> {
        let (program, chooser) = (
            &self.programs[call.shader],
            Chooser::new(machine.chooser.choice),
        );
        let id = match machine.clock.invocations[self.invocation as usize].name {
            Name::Ray { launch } => launch,
            _ => [0; 3],
        };
        let mut group = Group::for_batches(machine, program)?;
        group.take_turn(self.lane, 1);
        group.start_as(machine, self.invocation, 1, |_, port, _| {
            match (port.key, call.ray) {
                (Key::BuiltIn(builtin, part), Some((ray, hit))) => {
                    launch_input(self.table, id, port.key).or_else(|| {
                        ray.builtin(&Floats::fixed_function(32, &chooser), builtin, part, hit)
                    })
                }
                (key, _) => launch_input(self.table, id, key),
            }
        })?;
        let (_, lane) = group.lane_of(0);
        let attributes = call
            .ray
            .and_then(|(_, hit)| hit)
            .map_or(&[][..], |hit| &hit.attributes);
        for (slot, &value) in program
            .only_variable(StorageClass::HitAttributeKHR)
            .zip(attributes)
        {
            group.subgroups[0].registers.set(slot, lane, value);
        }
        Ok(group)
    }
}

/// Runs a called shader, with the payload copied in and out.
fn run(
    machine: &mut Machine,
    group: &mut Group,
    record: &[u8],
    payload: &mut [Value],
    services: &mut Services,
) -> Result<()> {
    let classes = [
        StorageClass::IncomingRayPayloadKHR,
        StorageClass::IncomingCallableDataKHR,
    ];
    let slots: Vec<_> = classes
        .into_iter()
        .flat_map(|class| group.program.only_variable(class))
        .collect();
    let (_, lane) = group.lane_of(0);
    for (&slot, &value) in slots.iter().zip(&*payload) {
        group.subgroups[0].registers.set(slot, lane, value);
    }
    let callers_record = std::mem::replace(&mut machine.shader_record, record.to_vec());
    group.run(machine, services)?;
    machine.shader_record = callers_record;
    for (&slot, value) in slots.iter().zip(payload) {
        *value = group.subgroups[0].registers.get(slot, lane);
    }
    Ok(())
}
