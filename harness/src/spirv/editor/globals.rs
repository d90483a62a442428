//! Adds what stands outside functions: types, constants, variables, decorations and capabilities.

use super::Editor;
use crate::spirv::instruction::{read_string, string_words};
use crate::spirv::{Annotated, Id, Index, Instruction};
use rspirv::spirv::{Capability, Decoration, Op, StorageClass};
use std::collections::HashMap;

/// The parts of a module before its functions, in the order that SPIR-V requires.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ModuleSection {
    Capabilities,
    Extensions,
    /// Imports, the memory model, entry points, execution modes, sources and names.
    Description,
    Decorations,
    /// Types, constants and variables, and any instruction that is not known.
    Definitions,
}

impl ModuleSection {
    pub fn of(instruction: &Instruction) -> ModuleSection {
        match instruction.op() {
            Some(Op::Capability) => ModuleSection::Capabilities,
            Some(Op::Extension) => ModuleSection::Extensions,
            Some(
                Op::ExtInstImport
                | Op::MemoryModel
                | Op::EntryPoint
                | Op::ExecutionMode
                | Op::ExecutionModeId,
            ) => ModuleSection::Description,
            Some(op) if op.is_debug() && !instruction.is_line() => ModuleSection::Description,
            Some(op) if op.is_annotation() => ModuleSection::Decorations,
            _ => ModuleSection::Definitions,
        }
    }
}

/// The opcode, the result's type and the operands of a type or a constant.
pub(super) type GlobalKey = (Op, Option<Id>, Vec<u32>);

pub(super) fn declared_in(index: &Index) -> HashMap<GlobalKey, Id> {
    let mut declared = HashMap::new();
    for global in index.globals() {
        if let (Some(op), Some(id)) = (global.op(), global.result)
            && (op.is_type() || op.is_constant())
        {
            let key = (op, global.result_type, global.operands.clone());
            declared.entry(key).or_insert(id);
        }
    }
    declared
}

impl Editor<'_> {
    /// Adds an instruction at the end of the section where it belongs.
    pub fn add_global(&mut self, instruction: Instruction) {
        self.note_definition(&instruction);
        let section = ModuleSection::of(&instruction);
        self.additions.entry(section).or_default().push(instruction);
    }

    /// A new type, constant or variable, even if the module has an equal one.
    pub fn define(
        &mut self,
        op: Op,
        result_type: Option<Id>,
        operands: impl IntoIterator<Item = u32>,
    ) -> Id {
        let id = self.fresh_id();
        self.add_global(Instruction::new(op, result_type, Some(id), operands));
        id
    }

    /// A type or a constant: the module's own, if it has an equal one.
    pub fn declare(
        &mut self,
        op: Op,
        result_type: Option<Id>,
        operands: impl IntoIterator<Item = u32>,
    ) -> Id {
        let key = (op, result_type, Vec::from_iter(operands));
        if let Some(&id) = self.declared.get(&key)
            && !self.removed_ids.contains(&id)
        {
            return id;
        }
        let id = self.define(op, result_type, key.2.iter().copied());
        self.declared.insert(key, id);
        id
    }

    pub fn bool_type(&mut self) -> Id {
        self.declare(Op::TypeBool, None, [])
    }

    pub fn uint_type(&mut self) -> Id {
        self.declare(Op::TypeInt, None, [32, 0])
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.declare(Op::TypePointer, None, [class as u32, pointee])
    }

    /// An integer of up to 32 bits, or such a float by its bits.
    pub fn constant(&mut self, scalar_type: Id, bits: u32) -> Id {
        self.declare(Op::Constant, Some(scalar_type), [bits])
    }

    pub fn uint(&mut self, value: u32) -> Id {
        let uint = self.uint_type();
        self.constant(uint, value)
    }

    /// A new global variable, which every entry point may use.
    pub fn variable(&mut self, class: StorageClass, held: Id, initialiser: Option<Id>) -> Id {
        let pointer = self.pointer_type(class, held);
        let operands = [class as u32].into_iter().chain(initialiser);
        let id = self.define(Op::Variable, Some(pointer), operands);
        self.list_in_interfaces(id, class);
        id
    }

    /// An entry point lists its inputs and outputs, and from SPIR-V 1.4 on every global variable.
    pub fn list_in_interfaces(&mut self, variable: Id, class: StorageClass) {
        if self.minor_version() < 4 && !matches!(class, StorageClass::Input | StorageClass::Output)
        {
            return;
        }
        for declaration in self.index.globals().filter(|it| it.is(Op::EntryPoint)) {
            let operands = &mut self.edit(declaration).operands;
            let (_name, interface) = read_string(&operands[2..]);
            if !interface.contains(&variable) {
                operands.push(variable);
            }
        }
    }

    /// Gives the target a decoration, unless the original already gives it one of this kind.
    pub fn decorate(
        &mut self,
        target: impl Into<Annotated>,
        decoration: Decoration,
        values: &[u32],
    ) {
        let target = target.into();
        if self.index.has_decoration(target, decoration) {
            return;
        }
        let (op, mut operands) = match target {
            Annotated::Whole(id) => (Op::Decorate, vec![id]),
            Annotated::Member(id, member) => (Op::MemberDecorate, vec![id, member]),
        };
        operands.push(decoration as u32);
        operands.extend(values);
        self.add_once(op, operands);
    }

    pub fn require_capability(&mut self, capability: Capability) {
        if !self.index.has_capability(capability) {
            self.add_once(Op::Capability, vec![capability as u32]);
        }
    }

    pub fn require_extension(&mut self, name: &str) {
        if !self.index.extensions().iter().any(|it| it == name) {
            self.add_once(Op::Extension, string_words(name));
        }
    }

    fn add_once(&mut self, op: Op, operands: Vec<u32>) {
        let instruction = Instruction::new(op, None, None, operands);
        let added = self.additions.get(&ModuleSection::of(&instruction));
        if !added.is_some_and(|added| added.contains(&instruction)) {
            self.add_global(instruction);
        }
    }
}
