//! Atomic instructions, which the lanes run one after another.

use super::Subgroup;
use super::control::{acquires, releases};
use super::pointers::Request;
use crate::execute::reference::compute::combine_integers;
use crate::execute::reference::float::Floats;
use crate::execute::reference::group::Shared;
use crate::execute::reference::machine::Machine;
use crate::execute::reference::memory::Touch;
use crate::execute::reference::program::{Access, Step};
use crate::execute::reference::stop::{Result, unsupported};
use crate::execute::reference::value::{Doubt, Reason, Value, has_lane};
use rspirv::spirv::{MemorySemantics, Op};

impl Subgroup {
    pub(super) fn atomic(
        &mut self,
        machine: &mut Machine,
        shared: &mut Shared,
        step: &Step,
        access: &Access,
    ) -> Result<()> {
        let scope = self.constant(step.arguments[1]) as u8;
        let semantics = MemorySemantics::from_bits_retain(self.constant(step.arguments[2]));
        let order = Doubt::new(Reason::AtomicOrder, step.site);
        for lane in machine.chooser.schedule(self.indices.len()) {
            if !has_lane(self.active, lane) {
                continue;
            }
            if has_lane(self.helpers, lane) {
                self.registers.set_all(
                    step.result,
                    lane,
                    [Value::poison(Reason::Helper, step.site)],
                );
                continue;
            }
            let pointer = self.get(step.arguments[0], lane);
            let cell = self
                .locate(machine, step, access, pointer, 0)
                .map_err(|stop| stop.in_lane(lane))?;
            let old = self.peek(machine, shared, cell, lane);
            let new = self.updated(machine, step, lane, old)?;
            let touch = if new.is_some() {
                Touch::AtomicWrite(scope)
            } else {
                Touch::AtomicRead(scope)
            };
            if step.op != Op::AtomicStore {
                self.last_atomic_read = machine.clock.tick();
                if acquires(semantics) {
                    self.acquired = self.last_atomic_read;
                }
            }
            self.watch(machine, shared, cell, Request { step, lane, touch }, false)?;
            if let Some(new) = new {
                self.poke(
                    machine,
                    shared,
                    cell,
                    lane,
                    new.doubted(pointer.doubt)
                        .doubted(self.steering_doubt(lane)),
                );
                let now = machine.clock.tick();
                let covers = if releases(semantics) {
                    now
                } else {
                    self.last_release_fence
                };
                if covers != 0 {
                    machine
                        .clock
                        .release(self.invocations[lane], &shared.order, covers);
                }
            }
            self.registers
                .set_all(step.result, lane, [old.doubted(order)]);
        }
        Ok(())
    }

    /// What the atomic stores in place of `old`, if anything.
    fn updated(
        &self,
        machine: &Machine,
        step: &Step,
        lane: usize,
        old: Value,
    ) -> Result<Option<Value>> {
        let (argument, width) = (
            |index: usize| self.get(step.arguments[index], lane),
            step.result.scalar.width,
        );
        let order = Doubt::new(Reason::AtomicOrder, step.site);
        let on_floats = |operation: &dyn Fn(&Floats, _, _) -> _| {
            let floats = self.floats(machine, step, width);
            floats.write(operation(
                &floats,
                floats.read(old),
                floats.read(argument(3)),
            ))
        };
        Ok(match step.op {
            Op::AtomicLoad => None,
            Op::AtomicStore | Op::AtomicExchange => Some(argument(3).doubted(order)),
            Op::AtomicCompareExchange => {
                (old.bits == argument(5).bits).then(|| argument(4).doubted(order))
            }
            Op::AtomicIIncrement => {
                combine_integers(Op::AtomicIAdd, old, Value::exact(1u32), width)
            }
            Op::AtomicIDecrement => {
                combine_integers(Op::AtomicISub, old, Value::exact(1u32), width)
            }
            Op::AtomicFAddEXT => Some(on_floats(&|floats, a, b| floats.add(a, b))),
            Op::AtomicFMinEXT => Some(on_floats(&|floats, a, b| floats.min(a, b))),
            Op::AtomicFMaxEXT => Some(on_floats(&|floats, a, b| floats.max(a, b))),
            op => match combine_integers(op, old, argument(3), width) {
                None => return unsupported(format!("Op{op:?}")),
                combined => combined,
            },
        })
    }
}
