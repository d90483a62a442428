//! Branches, calls and barriers. `program/blocks.rs` explains how lanes reconverge.

use super::Subgroup;
use crate::execute::reference::group::Shared;
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::{Jump, Move, Operand, Step};
use crate::execute::reference::stop::{Result, poison_decides, unsupported};
use crate::execute::reference::value::{Doubt, Mask, has_lane, lanes};
use hlslc::builtins::Stage;
use rspirv::spirv::{MemorySemantics, Op, Scope};

const MAX_CALL_DEPTH: usize = 1024;

/// A call that has not returned.
#[derive(Default)]
pub(super) struct Frame {
    /// The blocks at which lanes wait, the earliest last.
    waiting: Vec<(usize, Mask)>,
    /// The lanes that have returned.
    returned: Mask,
    return_step: usize,
    result: Operand,
}

/// Why a lane is where it is, and where it will be whichever way it went.
#[derive(Clone, Copy, Default)]
pub(super) struct Steering {
    doubt: Doubt,
    depth: usize,
    rejoin: Option<usize>,
}

pub(super) fn acquires(semantics: MemorySemantics) -> bool {
    semantics.intersects(
        MemorySemantics::ACQUIRE
            | MemorySemantics::ACQUIRE_RELEASE
            | MemorySemantics::SEQUENTIALLY_CONSISTENT,
    )
}

pub(super) fn releases(semantics: MemorySemantics) -> bool {
    semantics.intersects(
        MemorySemantics::RELEASE
            | MemorySemantics::ACQUIRE_RELEASE
            | MemorySemantics::SEQUENTIALLY_CONSISTENT,
    )
}

impl Subgroup {
    /// The doubt that all a lane writes has, since another device might not write it.
    pub fn steering_doubt(&self, lane: usize) -> Doubt {
        if has_lane(self.steered, lane) {
            self.steering[lane].doubt
        } else {
            Doubt::NONE
        }
    }

    /// Goes on with the earliest lanes that wait. False once all have ended.
    pub(super) fn resume(&mut self) -> bool {
        while self.active == 0 {
            let depth = self.frames.len();
            let Some(frame) = self.frames.last_mut() else {
                return false;
            };
            let block = match frame.waiting.pop() {
                Some((block, waiting)) => {
                    (self.active, self.next_step) = (waiting, self.program.blocks[block]);
                    Some(block)
                }
                None if depth == 1 => return false,
                None => {
                    (self.active, self.next_step) = (frame.returned, frame.return_step);
                    self.frames.pop();
                    None
                }
            };
            for lane in lanes(self.steered & self.active) {
                let steering = self.steering[lane];
                if steering.depth == depth && (block.is_none() || steering.rejoin == block) {
                    self.steered &= !(1 << lane);
                }
            }
        }
        true
    }

    fn wait_at(&mut self, block: usize, arriving: Mask) {
        let Some(Frame { waiting, .. }) = self.frames.last_mut() else {
            return;
        };
        match waiting.binary_search_by(|(other, _)| block.cmp(other)) {
            Ok(position) => waiting[position].1 |= arriving,
            Err(position) => waiting.insert(position, (block, arriving)),
        }
    }

    /// A copy whose values have the doubt of the way that led to it.
    fn copy_steered(&mut self, moves: &[Move], copying: Mask) {
        self.registers.copy(moves, copying);
        for lane in lanes(copying & self.steered) {
            for slot in moves.iter().flat_map(|it| it.to..it.to + it.len) {
                let value = self
                    .registers
                    .get(slot, lane)
                    .doubted(self.steering[lane].doubt);
                self.registers.set(slot, lane, value);
            }
        }
    }

    pub(super) fn jump(&mut self, step: &Step, jump: &Jump) -> Result<()> {
        let mut remaining = self.active;
        if let Some(&selector) = step.arguments.first() {
            self.steer(selector, jump.rejoin)?;
            // The second edge of a condition is the case of false.
            let cases = if step.op == Op::Switch {
                &jump.cases[..]
            } else {
                &[0]
            };
            for (&case, edge) in cases.iter().zip(&jump.edges[1..]) {
                let taking = lanes(remaining).filter(|&lane| self.get(selector, lane).bits == case);
                let taking = taking.fold(0, |mask, lane| mask | 1 << lane);
                if taking != 0 {
                    self.copy_steered(&edge.moves, taking);
                    self.wait_at(edge.block, taking);
                    remaining &= !taking;
                }
            }
        }
        if remaining != 0 {
            self.copy_steered(&jump.edges[0].moves, remaining);
            self.wait_at(jump.edges[0].block, remaining);
        }
        self.active = 0;
        Ok(())
    }

    fn steer(&mut self, selector: Operand, rejoin: Option<usize>) -> Result<()> {
        for lane in lanes(self.active & !self.helpers) {
            let value = self.get(selector, lane);
            if value.is_poison() {
                return poison_decides("a branch", value.doubt).map_err(|stop| stop.in_lane(lane));
            }
            if !value.doubt.is_exact() && !has_lane(self.steered, lane) {
                self.steered |= 1 << lane;
                self.steering[lane] = Steering {
                    doubt: value.doubt.as_bits(),
                    depth: self.frames.len(),
                    rejoin,
                };
            }
        }
        Ok(())
    }

    pub(super) fn call(&mut self, step: &Step, function: usize, parameters: &[Move]) -> Result<()> {
        if self.frames.len() > MAX_CALL_DEPTH {
            return unsupported("recursion");
        }
        self.registers.copy(parameters, self.active);
        self.frames.push(Frame {
            return_step: self.next_step,
            result: step.result,
            ..Frame::default()
        });
        self.next_step = self.program.blocks[self.program.functions[function]];
        Ok(())
    }

    pub(super) fn leave_function(&mut self, step: &Step) {
        if let Some(frame) = self.frames.last_mut() {
            frame.returned |= self.active;
            let (to, len) = (frame.result.slot, frame.result.len);
            if let Some(value) = step.arguments.first() {
                self.copy_steered(
                    &[Move {
                        from: value.slot,
                        to,
                        len,
                    }],
                    self.active,
                );
            }
        }
        self.active = 0;
    }

    /// Ends the invocations of the active lanes, which never return from their calls.
    pub fn terminate(&mut self) {
        self.active = 0;
    }

    pub fn is_at_same_step(&self, other: &Subgroup) -> bool {
        let [own, others] = [self, other].map(|it| it.frames.iter().map(|frame| frame.return_step));
        self.next_step == other.next_step && own.eq(others)
    }

    /// An operand that is a constant, such as a scope.
    pub(super) fn constant(&self, operand: Operand) -> u32 {
        self.program.slots[operand.slot].bits as u32
    }

    pub(super) fn fence(&mut self, machine: &mut Machine, shared: &mut Shared, semantics: Operand) {
        let (semantics, now) = (
            MemorySemantics::from_bits_retain(self.constant(semantics)),
            machine.clock.tick(),
        );
        shared.order.fence(semantics, now);
        self.order.fence(semantics, now);
        if releases(semantics) {
            self.last_release_fence = now;
        }
        if acquires(semantics) {
            self.acquired = self.acquired.max(self.last_atomic_read);
        }
    }

    /// Returns whether the subgroup must wait for the rest of its workgroup.
    pub(super) fn control_barrier(
        &mut self,
        machine: &mut Machine,
        shared: &mut Shared,
        step: &Step,
    ) -> bool {
        self.fence(machine, shared, step.arguments[2]);
        if self.program.stage == Stage::Hull {
            shared
                .order
                .fence(MemorySemantics::OUTPUT_MEMORY, machine.clock.now);
        }
        self.order.barrier(machine.clock.now);
        self.constant(step.arguments[0]) != Scope::Subgroup as u32
    }
}
