//! Constants, with the values that the pipeline specialises them to.

use super::Operand;
use super::decode::Decoder;
use crate::execute::reference::choices::{Choice, Chooser};
use crate::execute::reference::compute::{Computation, Registers};
use crate::execute::reference::stop::{Result, Stop, unsupported};
use crate::execute::reference::value::{Reason, Value, ones};
use crate::spirv::{Id, Instruction};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, Op};

impl Decoder<'_> {
    /// The bits of a scalar constant.
    pub fn constant(&mut self, id: Id) -> Result<u64> {
        let operand = self.operand(id)?;
        Ok(self.program.slots[operand.slot].bits)
    }

    /// Fills the slots of a constant. It leaves those of any other instruction alone.
    pub fn evaluate_constant(&mut self, definition: &Instruction, own: Operand) -> Result<()> {
        let words = &definition.operands;
        let bits = match definition.op() {
            Some(Op::ConstantTrue | Op::SpecConstantTrue) => 1,
            Some(Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull) => 0,
            Some(Op::Constant | Op::SpecConstant) => words
                .iter()
                .rev()
                .fold(0, |bits, &word| bits << 32 | u64::from(word)),
            Some(Op::ConstantComposite | Op::SpecConstantComposite) => {
                let mut slot = own.slot;
                for &part in words {
                    let part = self.operand(part)?;
                    self.program
                        .slots
                        .copy_within(part.slot..part.slot + part.len, slot);
                    slot += part.len;
                }
                return Ok(());
            }
            Some(Op::SpecConstantOp) => return self.evaluate_operation(definition, own),
            Some(
                op @ (Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT),
            ) => {
                return unsupported(format!("Op{op:?}"));
            }
            _ => return Ok(()),
        };
        let bits = match (self.specialised(definition), own.scalar.width) {
            (Some(given), 1) => (given != 0).into(),
            (given, width) => given.unwrap_or(bits) & ones(width),
        };
        self.program.slots[own.slot..][..own.len].fill(Value::exact(bits));
        Ok(())
    }

    fn specialised(&self, constant: &Instruction) -> Option<u64> {
        let number = self
            .index
            .decoration_value(constant.result?, Decoration::SpecId)?;
        let (_, bytes) = self
            .shader
            .specialization
            .iter()
            .find(|(id, _)| *id == number)?;
        Some(
            bytes
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        )
    }

    /// Runs the operation on the slots themselves, as a subgroup of one lane.
    fn evaluate_operation(&mut self, definition: &Instruction, own: Operand) -> Result<()> {
        let Some(op) = Op::from_u32(definition.operands[0]) else {
            return unsupported(format!("the opcode {}", definition.operands[0]));
        };
        let operation = Instruction {
            opcode: op as u16,
            operands: definition.operands[1..].to_vec(),
            ..definition.clone()
        };
        let step = self.value_step(op, &operation)?;
        let mut registers = Registers::of_one_lane(std::mem::take(&mut self.program.slots));
        let computed = Computation {
            registers: &mut registers,
            step: &step,
            active: 1,
            helpers: 0,
            float_modes: &self.program.float_modes,
            chooser: &Chooser::new(Choice::Nominal),
        }
        .run();
        self.program.slots = registers.into_values();
        if let Err(Stop::Undefined(_)) = computed {
            // It does no harm until it is used.
            let poison = Value::poison(Reason::NoValue, step.site);
            self.program.slots[own.slot..][..own.len].fill(poison);
            return Ok(());
        }
        computed
    }

    pub fn read_workgroup_size(&mut self) -> Result<()> {
        let index = self.index;
        if let Some(&[x, y, z]) = index.mode(self.entry, ExecutionMode::LocalSize) {
            self.program.workgroup_size = [x, y, z];
        }
        let by_id = index
            .mode(self.entry, ExecutionMode::LocalSizeId)
            .unwrap_or_default();
        for (axis, &id) in by_id.iter().enumerate() {
            self.program.workgroup_size[axis] = self.constant(id)? as u32;
        }
        let is_size = |it: &&Instruction| {
            let builtin = it.result.and_then(|id| index.builtin(id));
            builtin == Some(BuiltIn::WorkgroupSize as u32) && !it.is(Op::Variable)
        };
        if let Some(id) = index.globals().find(is_size).and_then(|it| it.result) {
            let slot = self.operand(id)?.slot;
            let slots = &self.program.slots;
            self.program.workgroup_size = [0, 1, 2].map(|axis| slots[slot + axis].bits as u32);
        }
        Ok(())
    }
}
