//! Runs a program for the lanes of one subgroup, a step for all of them at a time.

mod atomics;
mod control;
mod images;
mod mesh;
mod operations;
mod pointers;
mod quads;

use super::compute::{Computation, Registers};
use super::float::Floats;
use super::group::{Services, Shared};
use super::machine::Machine;
use super::memory::Order;
use super::program::{Detail, Operand, Program, Step};
use super::rays::Traversal;
use super::stop::{Actor, Result, Rule, Stop};
use super::value::{Mask, Reason, Value, lanes};
use control::{Frame, Steering};
use rspirv::spirv::{BuiltIn, GlslStd450Op as Glsl, Op};
use std::rc::Rc;

/// The steps after which the other subgroups of a workgroup get a turn, in case this one waits for
/// them.
const STEPS_IN_A_TURN: usize = 1 << 12;

/// Why a subgroup has stopped running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Event {
    Paused,
    AtBarrier,
    Finished,
}

pub(super) struct Subgroup {
    pub program: Rc<Program>,
    pub registers: Registers,
    /// What SubgroupSize says. Fewer lanes may be launched.
    pub size: usize,
    pub launched: Mask,
    /// The lanes that run the current step.
    pub active: Mask,
    /// The lanes that only run for their quad's sake, from the start or since a demotion.
    pub helpers: Mask,
    /// The lanes that have discarded their fragment, or ignored their intersection.
    pub discarded: Mask,
    /// For each lane, the index of its invocation in the group, and its number in the plan.
    pub indices: Vec<usize>,
    pub invocations: Vec<u32>,
    pub queries: Vec<Traversal>,
    /// The lanes that have given a mesh's counts or a task's, and those counts.
    pub counted: Mask,
    pub counts: [u32; 3],
    /// The time of the last atomic that a lane has acquired through.
    pub acquired: u32,
    last_atomic_read: u32,
    last_release_fence: u32,
    order: Order,
    /// The lanes that are within a fragment shader's interlock.
    interlocked: Mask,
    next_step: usize,
    frames: Vec<Frame>,
    /// The lanes whose way through the code rests on a value that is not exact.
    steered: Mask,
    steering: Vec<Steering>,
}

impl Subgroup {
    pub fn new(program: Rc<Program>, size: usize, capacity: usize) -> Subgroup {
        Subgroup {
            registers: Registers::new(&program.slots, capacity),
            program,
            size,
            launched: 0,
            active: 0,
            helpers: 0,
            discarded: 0,
            indices: vec![0; capacity],
            invocations: vec![0; capacity],
            queries: Vec::new(),
            counted: 0,
            counts: [0; 3],
            acquired: 0,
            last_atomic_read: 0,
            last_release_fence: 0,
            order: Order::default(),
            interlocked: 0,
            next_step: 0,
            frames: Vec::new(),
            steered: 0,
            steering: vec![Steering::default(); capacity],
        }
    }

    /// Makes the lanes ready for new invocations.
    pub fn reset(&mut self, launched: Mask) {
        for slot in self.program.globals.iter().flat_map(|it| it.cells.clone()) {
            self.registers.fill(slot, self.program.slots[slot]);
        }
        (self.launched, self.active) = (launched, launched);
        (self.helpers, self.discarded, self.interlocked, self.steered) = (0, 0, 0, 0);
        (
            self.acquired,
            self.last_atomic_read,
            self.last_release_fence,
        ) = (0, 0, 0);
        (self.order, self.next_step, self.counted) = (Order::default(), 0, 0);
        self.queries.clear();
        self.frames.clear();
        self.frames.push(Frame::default());
    }

    /// The first scalar of an operand.
    pub fn get(&self, operand: Operand, lane: usize) -> Value {
        self.registers.get(operand.slot, lane)
    }

    /// The first active lane, at the step that ran last.
    pub fn actor(&self, verb: &'static str) -> Actor {
        let lane = lanes(self.active).next().unwrap_or(0);
        Actor {
            verb,
            invocation: self.invocations[lane],
            site: self.program.steps[self.next_step - 1].site,
        }
    }

    fn floats<'a>(&self, machine: &'a Machine, step: &Step, width: u8) -> Floats<'a> {
        let mode = self.program.float_modes[usize::from(width / 32)];
        Floats {
            mode,
            site: step.site,
            ..Floats::fixed_function(width, &machine.chooser)
        }
    }

    pub fn run(
        &mut self,
        machine: &mut Machine,
        shared: &mut Shared,
        services: &mut Services,
    ) -> Result<Event> {
        let program = self.program.clone();
        for _ in 0..STEPS_IN_A_TURN {
            if self.active == 0 && !self.resume() {
                return Ok(Event::Finished);
            }
            machine.spend()?;
            let step = &program.steps[self.next_step];
            self.next_step += 1;
            if step.op == Op::ControlBarrier {
                if self.control_barrier(machine, shared, step) {
                    return Ok(Event::AtBarrier);
                }
            } else if let Err(stop) = self.execute(machine, shared, step, services) {
                return Err(self.attribute(stop, step));
            }
        }
        Ok(Event::Paused)
    }

    /// Says who broke the rule, unless a shader that this one called has said so.
    fn attribute(&self, mut stop: Stop, step: &Step) -> Stop {
        if let Stop::Undefined(violation) = &mut stop
            && violation.actors.is_empty()
        {
            let lane = violation.lane.or(lanes(self.active).next()).unwrap_or(0);
            violation.actors.push(Actor {
                verb: "done",
                invocation: self.invocations[lane],
                site: step.site,
            });
        }
        stop
    }

    fn execute(
        &mut self,
        machine: &mut Machine,
        shared: &mut Shared,
        step: &Step,
        services: &mut Services,
    ) -> Result<()> {
        use Op::*;
        match (step.op, &step.detail) {
            (_, Detail::Moves(moves)) => self.registers.copy(moves, self.active),
            (_, Detail::Jump(jump)) => return self.jump(step, jump),
            (_, Detail::Chain(chain)) => return self.chain(step, chain),
            (Load, Detail::Access(access)) => return self.load(machine, shared, step, access),
            (Store, Detail::Access(access)) => return self.store(machine, shared, step, access),
            (
                _,
                Detail::Call {
                    function,
                    parameters,
                },
            ) => return self.call(step, *function, parameters),
            (Return | ReturnValue, _) => self.leave_function(step),
            (Variable, _) => {
                self.fill(step.result, |_| Value::poison(Reason::Unwritten, step.site))
            }
            (Unreachable, _) => return Rule::Unreachable.broken("OpUnreachable is reached"),
            (Kill | TerminateInvocation | IgnoreIntersectionKHR, _) => {
                self.discarded |= self.active;
                self.terminate();
            }
            (TerminateRayKHR | EmitMeshTasksEXT, _) => {
                services(machine, self, step)?;
                self.terminate();
            }
            (DemoteToHelperInvocation, _) => {
                self.discarded |= self.active;
                self.become_helpers(self.active);
            }
            (IsHelperInvocationEXT, _) => {
                let helpers = self.helpers;
                self.fill(step.result, |lane| Value::exact(helpers >> lane & 1 != 0));
            }
            (BeginInvocationInterlockEXT, _) => self.interlocked |= self.active,
            (EndInvocationInterlockEXT, _) => self.interlocked &= !self.active,
            (ReadClockKHR, _) => {
                let doubt = super::value::Doubt::new(Reason::Clock, step.site);
                let now = Value::exact(machine.clock.tick()).doubted(doubt);
                self.fill(step.result, |_| now);
            }
            (MemoryBarrier, _) => self.fence(machine, shared, step.arguments[1]),
            (ArrayLength, &Detail::Array { offset, stride }) => {
                return self.array_length(machine, step, offset, stride);
            }
            (
                EmitVertex
                | EndPrimitive
                | EmitStreamVertex
                | EndStreamPrimitive
                | SetMeshOutputsEXT
                | TraceRayKHR
                | ExecuteCallableKHR
                | ReportIntersectionKHR,
                _,
            )
            | (
                _,
                Detail::Glsl(
                    Glsl::InterpolateAtCentroid
                    | Glsl::InterpolateAtSample
                    | Glsl::InterpolateAtOffset,
                ),
            ) => {
                return services(machine, self, step);
            }
            (_, Detail::Access(access)) => return self.atomic(machine, shared, step, access),
            (op, Detail::Image(image)) if !matches!(op, SampledImage | Image) => {
                return self.image_step(machine, shared, step, *image);
            }
            (
                DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine | DPdxCoarse | DPdyCoarse
                | FwidthCoarse,
                _,
            ) => {
                return self.derivative(machine, step);
            }
            (op, _) if operations::is_subgroup_operation(op) => {
                return self.subgroup_operation(machine, step);
            }
            (op, _) if super::rays::is_query(op) => return super::rays::query(machine, self, step),
            _ => {
                let (active, helpers, chooser) = (self.active, self.helpers, &machine.chooser);
                let (registers, float_modes) = (&mut self.registers, &self.program.float_modes);
                return Computation {
                    registers,
                    step,
                    active,
                    helpers,
                    float_modes,
                    chooser,
                }
                .run();
            }
        }
        Ok(())
    }

    /// Gives every scalar of an operand one value, in each active lane.
    fn fill(&mut self, operand: Operand, value: impl Fn(usize) -> Value) {
        for lane in lanes(self.active) {
            self.registers
                .set_all(operand, lane, std::iter::repeat(value(lane)));
        }
    }

    pub fn become_helpers(&mut self, helpers: Mask) {
        self.helpers |= helpers;
        for port in &self.program.inputs {
            if port.key.builtin() == Some(BuiltIn::HelperInvocation) {
                lanes(helpers)
                    .for_each(|lane| self.registers.set(port.cell, lane, Value::exact(true)));
            }
        }
    }
}
