//! Invocations that start together: a workgroup, a patch, or a batch of vertices or fragments.

use super::choices::Choice;
use super::machine::{Machine, volume};
use super::memory::{History, Invocation, Memory, Order, Shadow, Storage};
use super::program::{Key, Port, Program, Step};
use super::report::Name;
use super::stop::{Actor, Result, Rule, Stop, unsupported};
use super::subgroup::{Event, Subgroup};
use super::value::{Doubt, Reason, Value, first_lanes, lanes};
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, ExecutionMode};
use std::rc::Rc;

/// The most scalars that the invocations of one group may hold, which is 1 GiB of them.
const MAX_SCALARS: usize = 1 << 26;

/// What the invocations of a group have in common.
pub(super) struct Shared {
    pub cells: Vec<Value>,
    pub history: History,
    pub explicit: Memory,
    pub order: Order,
}

/// Does a step that only the stage can do, such as emitting a vertex, for a subgroup's active
/// lanes.
pub(super) type Services<'a> = dyn FnMut(&mut Machine, &mut Subgroup, &Step) -> Result<()> + 'a;

pub(super) fn no_services(_: &mut Machine, _: &mut Subgroup, step: &Step) -> Result<()> {
    unsupported(format!("Op{:?} in this stage", step.op))
}

pub(super) struct Group {
    pub program: Rc<Program>,
    pub shared: Shared,
    pub subgroups: Vec<Subgroup>,
    /// The subgroups that the current invocations fill.
    in_use: usize,
    /// The subgroup and the lane of each invocation.
    seats: Vec<(usize, usize)>,
    /// The lane of the first invocation. Where it is not 0, all of them lie in one subgroup.
    first_lane: usize,
}

impl Group {
    /// The lanes in a subgroup of this shader. A quad must fit in one.
    pub fn subgroup_size(machine: &Machine, program: &Program) -> usize {
        let size = program
            .required_subgroup_size
            .unwrap_or(machine.subgroup_size);
        let has_quads = program.stage == Stage::Pixel
            || program.has_mode(ExecutionMode::DerivativeGroupQuadsKHR)
            || program.has_mode(ExecutionMode::DerivativeGroupLinearKHR);
        size.max(if has_quads { 4 } else { 1 }) as usize
    }

    /// A group with room for `capacity` invocations.
    pub fn new(machine: &Machine, program: &Rc<Program>, capacity: usize) -> Result<Group> {
        if capacity.saturating_mul(program.slots.len()) > MAX_SCALARS {
            return Err(Stop::TooLarge(format!(
                "the invocations of a workgroup hold over {MAX_SCALARS} scalars"
            )));
        }
        let size = Group::subgroup_size(machine, program);
        let subgroups = (0..capacity.div_ceil(size))
            .map(|_| Subgroup::new(program.clone(), size, size.min(capacity)));
        let shared = Shared {
            cells: Vec::new(),
            history: History::new(1),
            explicit: Memory::new("shared memory".into(), Vec::new(), Storage::Shared),
            order: Order::default(),
        };
        Ok(Group {
            program: program.clone(),
            shared,
            subgroups: subgroups.collect(),
            in_use: 0,
            seats: Vec::new(),
            first_lane: 0,
        })
    }

    pub fn for_workgroup(machine: &Machine, program: &Rc<Program>) -> Result<Group> {
        Group::new(machine, program, volume(program.workgroup_size))
    }

    /// A group of one subgroup, for a stage whose invocations have no workgroup.
    pub fn for_batches(machine: &Machine, program: &Rc<Program>) -> Result<Group> {
        Group::new(machine, program, Group::subgroup_size(machine, program))
    }

    /// Makes the next `count` invocations the `turn`th such set in a subgroup, as on a device that
    /// puts several primitives or rays in one. The group must have room for a whole subgroup.
    pub fn take_turn(&mut self, turn: usize, count: usize) {
        let sets = self.subgroups[0].size / count.max(1);
        self.first_lane = turn % sets.max(1) * count;
    }

    /// Which lane, counted over all the subgroups, an invocation gets.
    fn seat(&self, machine: &Machine, index: usize, count: usize) -> usize {
        let program = &self.program;
        if program.has_mode(ExecutionMode::DerivativeGroupQuadsKHR) {
            let width = program.workgroup_size[0] as usize;
            let (x, y) = (index % width, index / width);
            return y / 2 * 2 * width + x / 2 * 4 + y % 2 * 2 + x % 2;
        }
        let has_quads = program.stage == Stage::Pixel
            || program.has_mode(ExecutionMode::DerivativeGroupLinearKHR);
        match machine.chooser.choice {
            Choice::ReversedLanes if !has_quads => count - 1 - index,
            _ => index,
        }
    }

    /// Starts an invocation for each name. `input` gives what the invocation with an index reads
    /// from a port, or from one element of it.
    pub fn start(
        &mut self,
        machine: &mut Machine,
        names: impl ExactSizeIterator<Item = Name>,
        input: impl Fn(usize, &Port, usize) -> Option<Value>,
    ) -> Result<()> {
        let first = machine.clock.invocations.len() as u32;
        self.start_as(machine, first, names.len(), input)?;
        for (name, &(subgroup, _)) in names.zip(&self.seats) {
            machine.clock.invocations.push(Invocation {
                name,
                group: first,
                subgroup: first + subgroup as u32,
            });
        }
        Ok(())
    }

    /// As [`Self::start`], for invocations that have the numbers from `first` on.
    pub fn start_as(
        &mut self,
        machine: &mut Machine,
        first: u32,
        count: usize,
        input: impl Fn(usize, &Port, usize) -> Option<Value>,
    ) -> Result<()> {
        let (program, size) = (
            self.program.clone(),
            Group::subgroup_size(machine, &self.program),
        );
        machine.spend()?;
        self.reset_shared();
        self.in_use = count.div_ceil(size);
        for (number, subgroup) in self.subgroups[..self.in_use].iter_mut().enumerate() {
            subgroup.reset(first_lanes(size.min(count - number * size)) << self.first_lane);
        }
        self.seats.clear();
        for index in 0..count {
            let seat = self.first_lane + self.seat(machine, index, count);
            let (number, lane) = (seat / size, seat % size);
            self.seats.push((number, lane));
            let subgroup = &mut self.subgroups[number];
            (subgroup.indices[lane], subgroup.invocations[lane]) = (index, first + index as u32);
            for port in &program.inputs {
                let (elements, stride) = port.elements.unwrap_or((1, 0));
                for element in 0..elements {
                    let given = input(index, port, element)
                        .or_else(|| common_input(port.key, lane, size, number, self.in_use));
                    let value = given.unwrap_or(Value::poison(Reason::Unwritten, 0));
                    subgroup
                        .registers
                        .set(port.cell + element * stride, lane, value);
                }
            }
        }
        Ok(())
    }

    fn reset_shared(&mut self) {
        let (shared, (size, is_zeroed)) = (&mut self.shared, self.program.explicit_shared);
        shared.cells.clone_from(&self.program.shared);
        (shared.history, shared.order) = (History::new(1), Order::default());
        shared.explicit.bytes = vec![0; size];
        shared.explicit.doubts = Shadow::new(if is_zeroed {
            Doubt::NONE
        } else {
            Doubt::new(Reason::Unwritten, 0)
        });
        shared.explicit.history = Some(History::new(1));
    }

    /// Runs every invocation to its end.
    pub fn run(&mut self, machine: &mut Machine, services: &mut Services) -> Result<()> {
        use Stage::{Domain, Geometry, Hull, Vertex};
        if machine.chooser.choice == Choice::Repeated
            && matches!(self.program.stage, Vertex | Hull | Domain | Geometry)
        {
            self.rehearse(machine)?;
        }
        self.run_once(machine, services)
    }

    /// Runs the invocations for their writes to memory alone, and puts them back at their start.
    /// Vulkan runs some stages "at least once".
    fn rehearse(&mut self, machine: &mut Machine) -> Result<()> {
        let inputs: Vec<_> = self.subgroups[..self.in_use]
            .iter()
            .map(|it| it.registers.clone())
            .collect();
        self.run_once(machine, &mut |_, _, _| Ok(()))?;
        for (subgroup, registers) in self.subgroups.iter_mut().zip(inputs) {
            subgroup.reset(subgroup.launched);
            subgroup.registers = registers;
        }
        self.reset_shared();
        self.shared.order.barrier(machine.clock.tick());
        Ok(())
    }

    fn run_once(&mut self, machine: &mut Machine, services: &mut Services) -> Result<()> {
        let mut states = vec![Event::Paused; self.in_use];
        loop {
            for index in machine.chooser.schedule(self.in_use) {
                if states[index] == Event::Paused {
                    states[index] =
                        self.subgroups[index].run(machine, &mut self.shared, services)?;
                }
            }
            if states.contains(&Event::Paused) {
                continue;
            }
            let Some(waiting) = states.iter().position(|state| *state == Event::AtBarrier) else {
                return Ok(());
            };
            self.pass_barrier(machine, waiting, &states)?;
            states.fill(Event::Paused);
        }
    }

    /// `waiting` is a subgroup that is at the barrier.
    fn pass_barrier(
        &mut self,
        machine: &mut Machine,
        waiting: usize,
        states: &[Event],
    ) -> Result<()> {
        let subgroups = &mut self.subgroups[..self.in_use];
        for (other, state) in subgroups.iter().zip(states) {
            let is_there = *state == Event::AtBarrier && other.is_at_same_step(&subgroups[waiting]);
            let absent = other.launched & !if is_there { other.active } else { 0 };
            if let Some(lane) = lanes(absent).next() {
                let mut violation =
                    Rule::DivergentBarrier.violation("a barrier in divergent control flow");
                let reached = subgroups[waiting].actor("reached");
                violation.actors = vec![
                    reached,
                    Actor {
                        verb: "not reached",
                        invocation: other.invocations[lane],
                        ..reached
                    },
                ];
                return Err(violation.into());
            }
        }
        self.shared.order.barrier(machine.clock.tick());
        let acquired = subgroups.iter().map(|it| it.acquired).max().unwrap_or(0);
        subgroups.iter_mut().for_each(|it| it.acquired = acquired);
        Ok(())
    }

    /// The subgroup and the lane of the invocation with this index.
    pub fn lane_of(&self, index: usize) -> (&Subgroup, usize) {
        let (subgroup, lane) = self.seats[index];
        (&self.subgroups[subgroup], lane)
    }
}

/// The builtins that are the same in every stage.
fn common_input(
    key: Key,
    lane: usize,
    size: usize,
    subgroup: usize,
    subgroups: usize,
) -> Option<Value> {
    let Key::BuiltIn(builtin, word) = key else {
        return None;
    };
    let (below, up_to, all) = (first_lanes(lane), first_lanes(lane + 1), first_lanes(size));
    let number = match builtin {
        BuiltIn::DeviceIndex => return Some(Value::exact(0u32)),
        BuiltIn::SubgroupSize => size as u128,
        BuiltIn::SubgroupLocalInvocationId => lane as u128,
        BuiltIn::SubgroupId => subgroup as u128,
        BuiltIn::NumSubgroups => subgroups as u128,
        BuiltIn::SubgroupEqMask => up_to & !below,
        BuiltIn::SubgroupLtMask => below,
        BuiltIn::SubgroupLeMask => up_to,
        BuiltIn::SubgroupGeMask => all & !below,
        BuiltIn::SubgroupGtMask => all & !up_to,
        _ => return None,
    };
    Some(Value::exact((number >> (32 * word)) as u32).doubted(Doubt::new(Reason::Subgroup, 0)))
}
