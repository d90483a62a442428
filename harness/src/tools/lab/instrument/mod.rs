//! Rewrites a module so that it fills its uninitialised memory, and raises a flag in a buffer of its own at each
//! [`super::Hazard`]. It adds no control flow: a check stores to element `failed ? hazard : 0`.

mod checks;
mod filling;

use super::Fill;
use rspirv::binary::Assemble;
use rspirv::dr::{Function, Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};
use std::collections::HashMap;

pub(super) const FLAGS: u32 = 8;

use Operand::{IdRef as Id, LiteralBit32 as Literal};

pub(super) fn instrument(words: &[u32], binding: u32, fill: Fill) -> Result<Vec<u32>, String> {
    let mut module = crate::spirv::load(words)?;
    let mut functions = std::mem::take(&mut module.functions);
    let locals = functions.iter().flat_map(Function::all_inst_iter);
    let definitions = module
        .types_global_values
        .iter()
        .chain(locals)
        .filter_map(|it| Some((it.result_id?, it.clone())));
    let mut writer = Writer {
        definitions: definitions.collect(),
        module,
        fill,
        ..Writer::new()
    };
    writer.declare_flags(binding);
    writer.fill_globals();
    functions
        .iter_mut()
        .for_each(|function| writer.function(function));

    let mut module = Module {
        functions,
        ..writer.module
    };
    // The new constants must come before the variables that they initialise.
    module.types_global_values.sort_by_key(|it| {
        (
            it.class.opcode == Op::ExtInst,
            it.class.opcode == Op::Variable,
        )
    });
    Ok(module.assemble())
}

struct Writer {
    module: Module,
    definitions: HashMap<Word, Instruction>,
    fill: Fill,
    /// By type and value.
    constants: HashMap<(Word, u32), Word>,
    fillers: HashMap<Word, Option<Word>>,
    flags: Word,
    flags_class: StorageClass,
    iterations: Word,
    /// The block that is being written.
    block: Vec<Instruction>,
}

fn id_at(instruction: &Instruction, index: usize) -> Option<Word> {
    instruction.operands.get(index)?.id_ref_any()
}

fn literal_at(instruction: &Instruction, index: usize) -> Option<u32> {
    if let Literal(value) = instruction.operands.get(index)? {
        Some(*value)
    } else {
        None
    }
}

impl Writer {
    fn new() -> Writer {
        let (module, definitions, constants, fillers, block) = Default::default();
        let flags_class = StorageClass::Uniform;
        Writer {
            module,
            definitions,
            fill: Fill::Zeros,
            constants,
            fillers,
            flags: 0,
            flags_class,
            iterations: 0,
            block,
        }
    }

    fn minor_version(&self) -> u8 {
        self.module
            .header
            .as_ref()
            .map_or(0, |header| header.version().1)
    }

    fn define(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> (Word, Instruction) {
        let header = self
            .module
            .header
            .as_mut()
            .expect("a loaded module has a header");
        let id = header.bound;
        header.bound += 1;
        let instruction = Instruction::new(op, ty, Some(id), operands);
        self.definitions.insert(id, instruction.clone());
        (id, instruction)
    }

    fn global(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let (id, instruction) = self.define(op, ty, operands);
        self.module.types_global_values.push(instruction);
        id
    }

    fn emit(&mut self, op: Op, ty: Word, ids: &[Word]) -> Word {
        let (id, instruction) = self.define(op, Some(ty), ids.iter().copied().map(Id).collect());
        self.block.push(instruction);
        id
    }

    fn store(&mut self, pointer: Word, value: Word) {
        self.block.push(Instruction::new(
            Op::Store,
            None,
            None,
            vec![Id(pointer), Id(value)],
        ));
    }

    /// A type that may only be declared once.
    fn ty(&mut self, op: Op, operands: Vec<Operand>) -> Word {
        let existing = self
            .module
            .types_global_values
            .iter()
            .find(|it| it.class.opcode == op && it.operands == operands);
        existing
            .and_then(|it| it.result_id)
            .unwrap_or_else(|| self.global(op, None, operands))
    }

    fn uint(&mut self) -> Word {
        self.ty(Op::TypeInt, vec![Literal(32), Literal(0)])
    }

    fn bool(&mut self) -> Word {
        self.ty(Op::TypeBool, Vec::new())
    }

    fn pointer(&mut self, class: StorageClass, to: Word) -> Word {
        self.ty(Op::TypePointer, vec![Operand::StorageClass(class), Id(to)])
    }

    fn type_of(&self, value: Word) -> Option<&Instruction> {
        self.definitions
            .get(&self.definitions.get(&value)?.result_type?)
    }

    /// The bits of each component of an integer or a vector of them, and their number.
    fn integer_shape(&self, ty: &Instruction) -> Option<(u32, u32)> {
        match ty.class.opcode {
            Op::TypeInt => Some((literal_at(ty, 0)?, 1)),
            Op::TypeVector => Some((
                self.integer_shape(self.definitions.get(&id_at(ty, 0)?)?)?.0,
                literal_at(ty, 1)?,
            )),
            _ => None,
        }
    }

    /// Of an integer type, or in each component of a vector of one.
    fn constant(&mut self, ty: Word, value: u32) -> Word {
        if let Some(known) = self.constants.get(&(ty, value)) {
            return *known;
        }
        let definition = self.definitions[&ty].clone();
        let id = match (id_at(&definition, 0), self.integer_shape(&definition)) {
            (Some(scalar), Some((_, count))) => {
                let component = Id(self.constant(scalar, value));
                self.global(
                    Op::ConstantComposite,
                    Some(ty),
                    vec![component; count as usize],
                )
            }
            (_, Some((64, _))) => self.global(
                Op::Constant,
                Some(ty),
                vec![Operand::LiteralBit64(value.into())],
            ),
            _ => self.global(Op::Constant, Some(ty), vec![Literal(value)]),
        };
        *self.constants.entry((ty, value)).or_insert(id)
    }

    fn number(&mut self, value: u32) -> Word {
        let uint = self.uint();
        self.constant(uint, value)
    }

    fn declare_flags(&mut self, binding: u32) {
        let is_modern = self.minor_version() >= 3;
        self.flags_class = if is_modern {
            StorageClass::StorageBuffer
        } else {
            StorageClass::Uniform
        };
        let (uint, count, zero) = (self.uint(), self.number(FLAGS), self.number(0));
        let array = self.global(Op::TypeArray, None, vec![Id(uint), Id(count)]);
        let block = self.global(Op::TypeStruct, None, vec![Id(array)]);
        let (to_block, to_counter) = (
            self.pointer(self.flags_class, block),
            self.pointer(StorageClass::Private, uint),
        );
        self.flags = self.global(
            Op::Variable,
            Some(to_block),
            vec![Operand::StorageClass(self.flags_class)],
        );
        self.iterations = self.global(
            Op::Variable,
            Some(to_counter),
            vec![Operand::StorageClass(StorageClass::Private), Id(zero)],
        );
        let decoration = Operand::Decoration;
        for (op, operands) in [
            (
                Op::Decorate,
                vec![Id(array), decoration(Decoration::ArrayStride), Literal(4)],
            ),
            (
                Op::Decorate,
                vec![
                    Id(block),
                    decoration(if is_modern {
                        Decoration::Block
                    } else {
                        Decoration::BufferBlock
                    }),
                ],
            ),
            (
                Op::MemberDecorate,
                vec![
                    Id(block),
                    Literal(0),
                    decoration(Decoration::Offset),
                    Literal(0),
                ],
            ),
            (
                Op::Decorate,
                vec![
                    Id(self.flags),
                    decoration(Decoration::DescriptorSet),
                    Literal(0),
                ],
            ),
            (
                Op::Decorate,
                vec![
                    Id(self.flags),
                    decoration(Decoration::Binding),
                    Literal(binding),
                ],
            ),
        ] {
            self.module
                .annotations
                .push(Instruction::new(op, None, None, operands));
        }
        if self.minor_version() >= 4 {
            self.module
                .entry_points
                .iter_mut()
                .for_each(|entry| entry.operands.extend([Id(self.flags), Id(self.iterations)]));
        }
    }
}
