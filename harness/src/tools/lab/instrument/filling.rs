//! Gives every variable that has no initial value, and every `OpUndef`, a chosen one.

use super::{Fill, Id, Literal, Writer, id_at, literal_at};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{ExecutionModel, MemorySemantics, Op, Scope, StorageClass, Word};

/// A longer array is left as it is.
const MAX_FILLED_ELEMENTS: u32 = 4096;
const GARBAGE: u8 = 93;

impl Writer {
    /// `None` for a type that has no constants.
    fn filler(&mut self, ty: Word) -> Option<Word> {
        if !self.fillers.contains_key(&ty) {
            let filler = self.new_filler(ty);
            self.fillers.insert(ty, filler);
        }
        self.fillers[&ty]
    }

    fn new_filler(&mut self, ty: Word) -> Option<Word> {
        let definition = self.definitions.get(&ty)?.clone();
        let value = if self.fill == Fill::Garbage {
            GARBAGE
        } else {
            0
        };
        let (op, operands) = match definition.class.opcode {
            Op::TypeInt => return Some(self.constant(ty, value.into())),
            Op::TypeBool => (
                if value == 0 {
                    Op::ConstantFalse
                } else {
                    Op::ConstantTrue
                },
                Vec::new(),
            ),
            Op::TypeFloat => {
                let bits = match literal_at(&definition, 0)? {
                    16 => Literal(half::f16::from(value).to_bits().into()),
                    32 => Literal(f32::from(value).to_bits()),
                    _ => Operand::LiteralBit64(f64::from(value).to_bits()),
                };
                (Op::Constant, vec![bits])
            }
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray => {
                let length = id_at(&definition, 1).and_then(|id| self.definitions.get(&id));
                let length = length
                    .filter(|it| it.class.opcode == Op::Constant)
                    .and_then(|it| literal_at(it, 0));
                let count = literal_at(&definition, 1)
                    .or(length)
                    .filter(|count| *count <= MAX_FILLED_ELEMENTS)?;
                (
                    Op::ConstantComposite,
                    vec![Id(self.filler(id_at(&definition, 0)?)?); count as usize],
                )
            }
            Op::TypeStruct => {
                let members = definition
                    .operands
                    .iter()
                    .map(|member| self.filler(member.id_ref_any()?).map(Id));
                (Op::ConstantComposite, members.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(self.global(op, Some(ty), operands))
    }

    fn pointee(&self, variable: &Instruction) -> Option<Word> {
        id_at(self.definitions.get(&variable.result_type?)?, 1)
    }

    /// `instruction` with a value, if it is a variable that needs one or an `OpUndef`.
    pub(super) fn filled(&mut self, instruction: &Instruction) -> Option<Instruction> {
        let mut filled = instruction.clone();
        match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::Undef, _) => {
                let value = self.filler(instruction.result_type?)?;
                filled = Instruction::new(
                    Op::CopyObject,
                    filled.result_type,
                    filled.result_id,
                    vec![Id(value)],
                );
            }
            (Op::Variable, [Operand::StorageClass(class)]) => {
                let pointee = self.pointee(instruction)?;
                // A block of builtins has members that need not be written, and other stages share their outputs.
                let is_own_output = *class == StorageClass::Output
                    && self.definitions.get(&pointee)?.class.opcode != Op::TypeStruct
                    && self
                        .models()
                        .all(|it| matches!(it, ExecutionModel::Vertex | ExecutionModel::Fragment));
                let is_filled = is_own_output
                    || matches!(class, StorageClass::Function | StorageClass::Private);
                filled
                    .operands
                    .push(Id(is_filled.then(|| self.filler(pointee))??));
            }
            _ => return None,
        }
        Some(filled)
    }

    fn models(&self) -> impl Iterator<Item = ExecutionModel> {
        self.module
            .entry_points
            .iter()
            .map(|entry| entry.operands[0].unwrap_execution_model())
    }

    pub(super) fn fill_globals(&mut self) {
        for index in 0..self.module.types_global_values.len() {
            let global = self.module.types_global_values[index].clone();
            let Some(filled) = self.filled(&global) else {
                continue;
            };
            match id_at(&filled, 0).filter(|_| global.class.opcode == Op::Undef) {
                // A global cannot be a copy, so the constant takes its id as well, after its own parts.
                Some(value) if self.is_only_used_in_functions(&global) => {
                    let constant = Instruction {
                        result_id: global.result_id,
                        ..self.definitions[&value].clone()
                    };
                    self.module.types_global_values[index] =
                        Instruction::new(Op::Nop, None, None, Vec::new());
                    self.module.types_global_values.push(constant);
                }
                Some(_) => {}
                None => self.module.types_global_values[index] = filled,
            }
        }
        self.module
            .types_global_values
            .retain(|global| global.class.opcode != Op::Nop);
    }

    fn is_only_used_in_functions(&self, global: &Instruction) -> bool {
        let mut operands = self
            .module
            .types_global_values
            .iter()
            .flat_map(|other| &other.operands);
        operands.all(|operand| {
            operand
                .id_ref_any()
                .is_none_or(|id| Some(id) != global.result_id)
        })
    }

    /// At the start of an entry point, every invocation fills the group's memory and waits for the others.
    pub(super) fn fill_shared_memory(&mut self, function: Option<Word>) {
        let Some(entry) = self
            .module
            .entry_points
            .iter()
            .find(|entry| id_at(entry, 1) == function)
            .cloned()
        else {
            return;
        };
        let is_shared = |it: &&Instruction| {
            let is_listed = self.minor_version() < 4
                || entry
                    .operands
                    .iter()
                    .any(|id| id.id_ref_any() == it.result_id);
            it.class.opcode == Op::Variable
                && it.operands == [Operand::StorageClass(StorageClass::Workgroup)]
                && is_listed
        };
        let shared: Vec<_> = self
            .module
            .types_global_values
            .iter()
            .filter(is_shared)
            .cloned()
            .collect();
        if shared.is_empty()
            || entry.operands[0] != Operand::ExecutionModel(ExecutionModel::GLCompute)
        {
            return;
        }
        for variable in shared {
            let value = self.pointee(&variable).and_then(|ty| self.filler(ty));
            variable
                .result_id
                .zip(value)
                .into_iter()
                .for_each(|(pointer, value)| self.store(pointer, value));
        }
        let scope = Operand::IdScope(self.number(Scope::Workgroup as u32));
        let semantics = self
            .number((MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY).bits());
        let operands = vec![scope.clone(), scope, Operand::IdMemorySemantics(semantics)];
        self.block
            .push(Instruction::new(Op::ControlBarrier, None, None, operands));
    }
}
