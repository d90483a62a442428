//! Adds instructions, types, constants and variables to a copy of a program.

use super::program::Program;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

pub(super) struct Emitter<'a> {
    pub program: &'a Program,
    pub module: Module,
    /// The block being written.
    pub block: Vec<Instruction>,
}

pub(super) fn ids(ids: impl IntoIterator<Item = Word>) -> Vec<Operand> {
    ids.into_iter().map(Operand::IdRef).collect()
}

impl<'a> Emitter<'a> {
    pub fn new(program: &'a Program) -> Emitter<'a> {
        Emitter {
            program,
            module: program.module.clone(),
            block: Vec::new(),
        }
    }

    fn header(&mut self) -> &mut rspirv::dr::ModuleHeader {
        self.module
            .header
            .as_mut()
            .expect("a loaded module has a header")
    }

    pub fn fresh_id(&mut self) -> Word {
        self.header().bound += 1;
        self.header().bound - 1
    }

    /// The module's minor version, after raising it to `least`.
    pub fn raise_version(&mut self, least: u8) -> u8 {
        let minor = self.header().version().1.max(least);
        self.header().set_version(1, minor);
        minor
    }

    /// An instruction whose operands are all ids.
    pub fn op(
        &mut self,
        op: Op,
        result_type: Word,
        operands: impl IntoIterator<Item = Word>,
    ) -> Word {
        self.instruction(op, result_type, ids(operands))
    }

    pub fn instruction(&mut self, op: Op, result_type: Word, operands: Vec<Operand>) -> Word {
        let id = self.fresh_id();
        self.block
            .push(Instruction::new(op, Some(result_type), Some(id), operands));
        id
    }

    pub fn extract(&mut self, part_type: Word, composite: Word, index: u32) -> Word {
        self.instruction(
            Op::CompositeExtract,
            part_type,
            vec![Operand::IdRef(composite), Operand::LiteralBit32(index)],
        )
    }

    /// A type or a constant: the module's own, if it has an equal one.
    pub fn global(&mut self, op: Op, result_type: Option<Word>, operands: Vec<Operand>) -> Word {
        let is_equal = |it: &&Instruction| {
            it.class.opcode == op && it.result_type == result_type && it.operands == operands
        };
        match self
            .module
            .types_global_values
            .iter()
            .find(is_equal)
            .and_then(|it| it.result_id)
        {
            Some(id) => id,
            None => self.new_global(op, result_type, operands),
        }
    }

    pub fn new_global(
        &mut self,
        op: Op,
        result_type: Option<Word>,
        operands: Vec<Operand>,
    ) -> Word {
        let id = self.fresh_id();
        self.module
            .types_global_values
            .push(Instruction::new(op, result_type, Some(id), operands));
        id
    }

    pub fn bool_type(&mut self) -> Word {
        self.global(Op::TypeBool, None, vec![])
    }

    pub fn uint_type(&mut self) -> Word {
        self.global(
            Op::TypeInt,
            None,
            vec![Operand::LiteralBit32(32), Operand::LiteralBit32(0)],
        )
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.global(
            Op::TypePointer,
            None,
            vec![Operand::StorageClass(class), Operand::IdRef(pointee)],
        )
    }

    /// An integer, or a float by its bits.
    pub fn constant(&mut self, scalar_type: Word, bits: u32) -> Word {
        self.global(
            Op::Constant,
            Some(scalar_type),
            vec![Operand::LiteralBit32(bits)],
        )
    }

    pub fn uint(&mut self, value: u32) -> Word {
        let uint = self.uint_type();
        self.constant(uint, value)
    }

    /// `left op constant`.
    pub fn with_constant(&mut self, op: Op, scalar_type: Word, left: Word, bits: u32) -> Word {
        let right = self.constant(scalar_type, bits);
        self.op(op, scalar_type, [left, right])
    }

    pub fn variable(&mut self, class: StorageClass, held: Word) -> Word {
        let pointer = self.pointer_type(class, held);
        let id = self.new_global(
            Op::Variable,
            Some(pointer),
            vec![Operand::StorageClass(class)],
        );
        self.list_in_interface(id, class);
        id
    }

    /// From SPIR-V 1.4 on, an entry point lists every global variable that it uses.
    pub fn list_in_interface(&mut self, variable: Word, class: StorageClass) {
        let is_listed = class == StorageClass::Input || self.raise_version(0) >= 4;
        let interface = &mut self.module.entry_points[0].operands;
        if is_listed && !interface.contains(&Operand::IdRef(variable)) {
            interface.push(Operand::IdRef(variable));
        }
    }

    pub fn decorate(&mut self, id: Word, decoration: Decoration, value: Option<Operand>) {
        let operands = [Operand::IdRef(id), Operand::Decoration(decoration)]
            .into_iter()
            .chain(value)
            .collect();
        add_once(&mut self.module.annotations, Op::Decorate, operands);
    }
}

pub(super) fn add_once(section: &mut Vec<Instruction>, op: Op, operands: Vec<Operand>) {
    let instruction = Instruction::new(op, None, None, operands);
    if !section.contains(&instruction) {
        section.push(instruction);
    }
}
