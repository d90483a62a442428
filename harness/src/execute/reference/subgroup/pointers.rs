//! Access chains, loads and stores.

use super::Subgroup;
use crate::execute::reference::compute::excused;
use crate::execute::reference::group::Shared;
use crate::execute::reference::machine::Machine;
use crate::execute::reference::memory::{Accessor, Memory, Race, Storage, Touch, Visit};
use crate::execute::reference::program::{
    Access, Chain, Detail, MAX_OFFSET, OFFSET_BITS, Space, Step,
};
use crate::execute::reference::stop::{Result, Rule, Stop, Violation, poison_decides, unsupported};
use crate::execute::reference::value::{Doubt, Reason, Value, has_lane, lanes};
use crate::model::plan::{Buffer, Descriptor};
use hlslc::builtins::Stage;
use rspirv::spirv::{Scope, StorageClass};

const MAX_WARNINGS: usize = 8;

/// Where a scalar lies.
#[derive(Clone, Copy)]
pub(super) enum Cell {
    Slot(usize),
    Shared(usize),
    /// `memory` is one of the machine's, or with `None` the workgroup's.
    Bytes {
        memory: Option<usize>,
        offset: usize,
        size: usize,
    },
    /// It cannot be written, and has this value.
    Fixed(Value),
}

/// Who touches a scalar, and how.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub step: &'a Step,
    pub lane: usize,
    pub touch: Touch,
}

fn memory_of<'a>(
    memories: &'a mut [Memory],
    shared: &'a mut Memory,
    index: Option<usize>,
) -> &'a mut Memory {
    index.map_or(shared, |index| &mut memories[index])
}

impl Subgroup {
    pub(super) fn chain(&mut self, step: &Step, chain: &Chain) -> Result<()> {
        for lane in lanes(self.active) {
            let pointer = excused(self.follow(step, chain, lane), self.helpers, lane, step)?;
            self.registers.set(step.result.slot, lane, pointer);
        }
        match chain.links.first() {
            Some(link) if link.stride == 1 << OFFSET_BITS && !chain.is_non_uniform => {
                let mut indices = lanes(self.active & !self.helpers)
                    .map(|lane| (lane, self.get(link.index, lane).bits));
                let first = indices.next().map(|(_, index)| index);
                match indices.find(|&(_, index)| Some(index) != first) {
                    Some((lane, _)) => Rule::MissingNonUniform
                        .broken("the lanes of a subgroup index different descriptors")
                        .map_err(|stop| stop.in_lane(lane)),
                    None => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    fn follow(&self, step: &Step, chain: &Chain, lane: usize) -> Result<Value> {
        let mut pointer = self.get(step.arguments[0], lane);
        pointer.bits = pointer.bits.wrapping_add(chain.offset);
        for link in &chain.links {
            let value = self.get(link.index, lane);
            if value.is_poison() {
                return poison_decides("an index", value.doubt);
            }
            let index = value.signed(link.index.scalar.width);
            if let Some(count) = link
                .count
                .filter(|&count| !(0..count.into()).contains(&index))
            {
                return Rule::OutOfBounds
                    .broken(format!("the index {index} is outside an array of {count}"));
            }
            let moved = pointer
                .bits
                .wrapping_add((index as u64).wrapping_mul(link.stride));
            // However far it goes, a pointer into a buffer must not come to name another.
            let strays = chain.space == Space::Buffer
                && link.count.is_none()
                && (moved ^ pointer.bits) > MAX_OFFSET;
            pointer.bits = if strays {
                pointer.bits & !MAX_OFFSET | MAX_OFFSET >> 1
            } else {
                moved
            };
            pointer.doubt = pointer.doubt.or(value.doubt.as_bits());
        }
        Ok(pointer)
    }

    /// The descriptor that a pointer into a buffer or an image names.
    fn descriptor_of(&self, pointer: Value) -> Result<Descriptor> {
        match self
            .program
            .descriptors
            .get(((pointer.bits >> OFFSET_BITS) as usize).wrapping_sub(1))
        {
            Some(&descriptor) => Ok(descriptor),
            None => Rule::OutOfBounds.broken("a pointer is null"),
        }
    }

    /// What is read from outside a resource, where the plan has robust access.
    pub(super) fn outside(
        &self,
        machine: &Machine,
        step: &Step,
        what: impl FnOnce() -> String,
    ) -> Result<Cell> {
        if !machine.plan.robust_access {
            return Rule::OutOfBounds.broken(what());
        }
        // Only robustBufferAccess2 promises a zero.
        let other_data = u32::from(machine.chooser.lean() != 0.0);
        Ok(Cell::Fixed(
            Value::exact(other_data).doubted(Doubt::new(Reason::Robustness, step.site)),
        ))
    }

    /// Finds one scalar of what `pointer` points to.
    pub(super) fn locate(
        &self,
        machine: &Machine,
        step: &Step,
        access: &Access,
        pointer: Value,
        part: usize,
    ) -> Result<Cell> {
        if pointer.is_poison() {
            return poison_decides("an address", pointer.doubt);
        }
        if access.space.is_in_cells() {
            let is_private = access.space == Space::Private;
            let cells = if is_private {
                self.registers.slots()
            } else {
                self.program.shared.len()
            };
            return match (pointer.bits as usize).checked_add(part) {
                Some(cell) if pointer.bits != 0 && cell < cells => Ok(if is_private {
                    Cell::Slot(cell)
                } else {
                    Cell::Shared(cell)
                }),
                _ => Rule::OutOfBounds.broken("a pointer is null, or has left its variable"),
            };
        }
        let (field, size) = access.fields[part];
        let address = pointer.bits.wrapping_add(field);
        let (offset, size, region) = (
            (address & MAX_OFFSET) as usize,
            usize::from(size),
            address >> OFFSET_BITS,
        );
        let past = |name: &str, length: usize| {
            format!("byte {offset} of `{name}` is accessed, and it has {length}")
        };
        let (memory, start, length) = match access.space {
            Space::Handle => {
                return Ok(Cell::Fixed(Value::exact((region - 1) << 32 | (region - 1))));
            }
            Space::ExplicitShared if offset + size <= self.program.explicit_shared.0 => {
                return Ok(Cell::Bytes {
                    memory: None,
                    offset,
                    size,
                });
            }
            Space::PushConstants | Space::ShaderRecord => {
                let (name, bytes) = match access.space {
                    Space::PushConstants => {
                        ("the push constants", &machine.pass.push_constants[..])
                    }
                    _ => ("the shader record", &machine.shader_record[..]),
                };
                let Some(own) = bytes.get(offset..offset + size) else {
                    return Rule::OutOfBounds.broken(past(name, bytes.len()));
                };
                return Ok(Cell::Fixed(Value::exact(
                    own.iter()
                        .rev()
                        .fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
                )));
            }
            Space::Physical => {
                return self.locate_address(machine, pointer.bits, access.alignment, address, size);
            }
            Space::Buffer | Space::Texel => match self.descriptor_of(pointer)? {
                Descriptor::UniformBuffer(range) | Descriptor::StorageBuffer(range) => (
                    range.buffer,
                    range.start() as usize,
                    range.bytes(&machine.plan.buffers) as usize,
                ),
                Descriptor::StorageTexelBuffer(buffer, _) => {
                    (buffer, 0, machine.memories[buffer].bytes.len())
                }
                Descriptor::StorageImage(view) => {
                    let memory = machine.image_memory(view.image);
                    (memory, 0, machine.memories[memory].bytes.len())
                }
                _ => return unsupported("a descriptor of another kind than its variable"),
            },
            _ => return Rule::OutOfBounds.broken("a pointer has left shared memory"),
        };
        if offset + size > length {
            return self.outside(machine, step, || {
                past(&machine.memories[memory].name, length)
            });
        }
        Ok(Cell::Bytes {
            memory: Some(memory),
            offset: start + offset,
            size,
        })
    }

    fn locate_address(
        &self,
        machine: &Machine,
        start: u64,
        alignment: u64,
        address: u64,
        size: usize,
    ) -> Result<Cell> {
        let (buffer, offset) = (
            (address.wrapping_sub(Buffer::address(0)) >> OFFSET_BITS) as usize,
            (address & MAX_OFFSET) as usize,
        );
        let Some(own) = machine.plan.buffers.get(buffer) else {
            return Rule::OutOfBounds.broken("a device address is null, or in no buffer");
        };
        if offset + size > own.data.len() {
            let (name, length) = (&own.name, own.data.len());
            return Rule::OutOfBounds.broken(format!(
                "byte {offset} of `{name}` is accessed by its address, and it has {length}"
            ));
        }
        if !start.is_multiple_of(alignment.max(1)) {
            let offset = start & MAX_OFFSET;
            return Rule::Misaligned.broken(format!(
                "byte {offset} of `{}` is not aligned to {alignment}",
                own.name
            ));
        }
        Ok(Cell::Bytes {
            memory: Some(buffer),
            offset,
            size,
        })
    }

    pub(super) fn peek(
        &self,
        machine: &Machine,
        shared: &Shared,
        cell: Cell,
        lane: usize,
    ) -> Value {
        match cell {
            Cell::Slot(slot) => self.registers.get(slot, lane),
            Cell::Shared(cell) => shared.cells[cell],
            Cell::Bytes {
                memory,
                offset,
                size,
            } => memory
                .map_or(&shared.explicit, |it| &machine.memories[it])
                .read(offset, size),
            Cell::Fixed(value) => value,
        }
    }

    pub(super) fn poke(
        &mut self,
        machine: &mut Machine,
        shared: &mut Shared,
        cell: Cell,
        lane: usize,
        value: Value,
    ) {
        match cell {
            Cell::Slot(slot) => self.registers.set(slot, lane, value),
            Cell::Shared(cell) => shared.cells[cell] = value,
            Cell::Bytes {
                memory,
                offset,
                size,
            } => {
                memory_of(&mut machine.memories, &mut shared.explicit, memory)
                    .write(offset, size, value);
            }
            Cell::Fixed(_) => {}
        }
    }

    /// Looks for a race. `is_silent` says that a write leaves the memory as it was.
    pub(super) fn watch(
        &self,
        machine: &mut Machine,
        shared: &mut Shared,
        cell: Cell,
        request: Request,
        is_silent: bool,
    ) -> Result<()> {
        let Request {
            step,
            lane,
            mut touch,
        } = request;
        if has_lane(self.helpers, lane) {
            return Ok(());
        }
        let shared_variable = |cell: usize| {
            self.program
                .shared_variables
                .iter()
                .find(|it| it.cells.contains(&cell))
        };
        let (history, range, storage) = match cell {
            Cell::Shared(cell) => {
                let output = shared_variable(cell).filter(|it| it.class == StorageClass::Output);
                if let Some(output) = output.filter(|_| self.program.stage == Stage::Mesh) {
                    self.check_mesh_output(output, cell, lane, touch)?;
                }
                (
                    &mut shared.history,
                    cell..cell + 1,
                    if output.is_some() {
                        Storage::Output
                    } else {
                        Storage::Shared
                    },
                )
            }
            Cell::Bytes {
                memory,
                offset,
                size,
            } => match memory_of(&mut machine.memories, &mut shared.explicit, memory) {
                Memory {
                    history: Some(history),
                    storage,
                    ..
                } => (history, offset..offset + size, *storage),
                _ => return Ok(()),
            },
            Cell::Slot(_) | Cell::Fixed(_) => return Ok(()),
        };
        if has_lane(self.interlocked, lane) {
            let scope = Scope::Device as u8;
            touch = if touch.writes() {
                Touch::AtomicWrite(scope)
            } else {
                Touch::AtomicRead(scope)
            };
        }
        let invocation = self.invocations[lane];
        let visit = Visit {
            invocation,
            time: machine.clock.now,
            site: step.site,
            touch,
            is_repeat: is_silent,
        };
        if let (
            Cell::Bytes {
                memory: Some(buffer),
                offset,
                ..
            },
            Detail::Access(Access {
                space: Space::Buffer,
                ..
            }),
        ) = (cell, &step.detail)
            && let Some(write) = machine.aliases.record(
                buffer,
                offset,
                self.get(step.arguments[0], lane).bits >> OFFSET_BITS,
                visit,
            )
        {
            let name = &machine.plan.buffers[buffer].name;
            let violation = Rule::Aliasing.violation(format!(
                "byte {offset} of `{name}` is reached through two descriptors"
            ));
            return Err(Violation {
                actors: vec![write.actor(), visit.actor()],
                ..violation
            }
            .into());
        }
        let accessor = Accessor {
            invocation,
            group: &shared.order,
            subgroup: &self.order,
            acquired: self.acquired,
        };
        let Some(Race { earlier, is_benign }) =
            history.record(range, visit, &accessor, storage, &machine.clock)
        else {
            return Ok(());
        };
        // Several invocations may give one output the same value.
        let is_known = |it: &Violation| {
            it.actors
                .last()
                .is_some_and(|actor| actor.site == step.site)
        };
        if is_benign
            && (storage == Storage::Output
                || machine.warnings.len() == MAX_WARNINGS
                || machine.warnings.iter().any(is_known))
        {
            return Ok(());
        }
        let place = match (
            cell,
            shared_variable(if let Cell::Shared(cell) = cell {
                cell
            } else {
                0
            }),
        ) {
            (Cell::Shared(cell), Some(variable)) => match variable.element {
                Some(size) => format!(
                    "{}[{}]",
                    variable.name,
                    (cell - variable.cells.start) / size
                ),
                None => variable.name.clone(),
            },
            (
                Cell::Bytes {
                    memory: Some(memory),
                    offset,
                    ..
                },
                _,
            ) => format!("byte {offset} of `{}`", machine.memories[memory].name),
            _ => "shared memory".into(),
        };
        let kind = if is_benign {
            "data race with equal values"
        } else {
            "data race"
        };
        let violation = Violation {
            actors: vec![earlier.actor(), visit.actor()],
            ..Rule::Race.violation(format!("{kind} on {place}"))
        };
        if !is_benign {
            return Err(violation.into());
        }
        machine.warnings.push(violation);
        Ok(())
    }

    pub(super) fn load(
        &mut self,
        machine: &mut Machine,
        shared: &mut Shared,
        step: &Step,
        access: &Access,
    ) -> Result<()> {
        for lane in lanes(self.active) {
            let pointer = self.get(step.arguments[0], lane);
            for part in 0..access.len {
                let value = self
                    .locate(machine, step, access, pointer, part)
                    .and_then(|cell| {
                        if !matches!(cell, Cell::Slot(_)) {
                            self.watch(
                                machine,
                                shared,
                                cell,
                                Request {
                                    step,
                                    lane,
                                    touch: Touch::Read,
                                },
                                false,
                            )?;
                        }
                        Ok(self
                            .peek(machine, shared, cell, lane)
                            .doubted(pointer.doubt))
                    });
                self.registers.set(
                    step.result.slot + part,
                    lane,
                    excused(value, self.helpers, lane, step)?,
                );
            }
        }
        Ok(())
    }

    pub(super) fn store(
        &mut self,
        machine: &mut Machine,
        shared: &mut Shared,
        step: &Step,
        access: &Access,
    ) -> Result<()> {
        let is_private = access.space == Space::Private;
        for lane in lanes(if is_private {
            self.active
        } else {
            self.active & !self.helpers
        }) {
            let pointer = self.get(step.arguments[0], lane);
            let doubt = pointer.doubt.or(self.steering_doubt(lane));
            for part in 0..access.len {
                let value = self
                    .registers
                    .get(step.arguments[1].slot + part, lane)
                    .doubted(doubt);
                let cell = match self.locate(machine, step, access, pointer, part) {
                    Ok(cell) => cell,
                    Err(Stop::Undefined(_)) if has_lane(self.helpers, lane) => break,
                    Err(stop) => return Err(stop.in_lane(lane)),
                };
                if !is_private {
                    let old = self.peek(machine, shared, cell, lane);
                    let is_silent = old.bits == value.bits && old.is_poison() == value.is_poison();
                    self.watch(
                        machine,
                        shared,
                        cell,
                        Request {
                            step,
                            lane,
                            touch: Touch::Write,
                        },
                        is_silent,
                    )?;
                }
                self.poke(machine, shared, cell, lane, value);
            }
        }
        Ok(())
    }

    pub(super) fn array_length(
        &mut self,
        machine: &Machine,
        step: &Step,
        offset: u64,
        stride: u64,
    ) -> Result<()> {
        for lane in lanes(self.active) {
            let pointer = self.get(step.arguments[0], lane);
            let range = self.descriptor_of(pointer)?.buffer_range();
            let bytes = range.map_or(0, |range| range.bytes(&machine.plan.buffers));
            let length = Value::exact(bytes.saturating_sub(offset) / stride.max(1));
            self.registers
                .set(step.result.slot, lane, length.doubted(pointer.doubt));
        }
        Ok(())
    }
}
