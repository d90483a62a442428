//! Makes a changed copy of a module.
//!
//! An editor only records changes, and [`Editor::finish`] applies them as it writes the words. So
//! the [`Index`] goes on describing the original while it is edited, one index can serve many
//! editors, and an instruction that no change touches is copied word for word, known or not.
//!
//! This makes `store`, an instruction of the index, write one more than it did:
//!
//! ```text
//! let mut editor = Editor::new(&index);
//! editor.move_before(store);
//! let (uint, one) = (editor.uint_type(), editor.uint(1));
//! let sum = editor.emit(Op::IAdd, uint, [store.operands[1], one]);
//! editor.edit(store).operands[1] = sum;
//! let module = editor.finish()?;
//! ```
//!
//! The type is the module's own, the constant joins the globals, and the sum is at the cursor:
//!
//! ```text
//! %uint = OpTypeInt 32 0                 %uint = OpTypeInt 32 0
//!                                         %one = OpConstant %uint 1
//!         ...                                    ...
//!                                         %sum = OpIAdd %uint %value %one
//!         OpStore %pointer %value                OpStore %pointer %sum
//! ```
//!
//! The editor does not check that the result is valid.

mod globals;
#[cfg(test)]
mod tests;
mod write;

use super::instruction::{ModuleHeader, string_words};
use super::{DeclaredEntry, Id, Index, Instruction};
use globals::{GlobalKey, ModuleSection};
use rspirv::spirv::Op;
use std::collections::{BTreeMap, HashMap, HashSet};

pub(crate) struct Editor<'a> {
    /// The original, which shows none of the changes.
    pub index: &'a Index,
    header: ModuleHeader,
    /// The changes at the original's instructions, by [`Instruction::offset`].
    patches: HashMap<usize, Patch>,
    /// The new instructions that go at the end of each section.
    additions: BTreeMap<ModuleSection, Vec<Instruction>>,
    cursor: Option<Cursor>,
    new_definitions: HashMap<Id, Instruction>,
    /// The types and constants, old and new, so that none is declared twice.
    declared: HashMap<GlobalKey, Id>,
    removed_ids: HashSet<Id>,
}

/// The changes at one instruction of the original.
#[derive(Default)]
struct Patch {
    before: Vec<Instruction>,
    replacement: Option<Instruction>,
    is_removed: bool,
    after: Vec<Instruction>,
}

/// Where new code goes: beside the instruction of the original that has this offset.
#[derive(Clone, Copy)]
enum Cursor {
    Before(usize),
    After(usize),
}

impl<'a> Editor<'a> {
    pub fn new(index: &'a Index) -> Editor<'a> {
        Editor {
            index,
            header: index.header,
            patches: HashMap::new(),
            additions: BTreeMap::new(),
            cursor: None,
            new_definitions: HashMap::new(),
            declared: globals::declared_in(index),
            removed_ids: HashSet::new(),
        }
    }

    pub fn fresh_id(&mut self) -> Id {
        let id = self.header.bound;
        self.header.bound = id.saturating_add(1);
        id
    }

    pub fn minor_version(&self) -> u8 {
        self.header.minor_version()
    }

    /// Makes the module's version at least SPIR-V 1.`minor`.
    pub fn raise_version(&mut self, minor: u8) {
        self.header
            .set_minor_version(self.minor_version().max(minor));
    }

    /// The instruction that defines an id, whether the editor made it or the original has it.
    pub fn definition(&self, id: Id) -> Option<&Instruction> {
        self.new_definitions
            .get(&id)
            .or_else(|| self.index.definition(id))
    }

    /// New code will go before `original`, and after any that is already there.
    pub fn move_before(&mut self, original: &Instruction) {
        self.cursor = Some(Cursor::Before(original.offset));
    }

    /// New code will go after `original`, and after any that is already there.
    pub fn move_after(&mut self, original: &Instruction) {
        self.cursor = Some(Cursor::After(original.offset));
    }

    /// Adds an instruction at the cursor, which must have been placed.
    pub fn insert(&mut self, instruction: Instruction) {
        self.note_definition(&instruction);
        match self
            .cursor
            .expect("the cursor is placed before code is added")
        {
            Cursor::Before(offset) => self.patch(offset).before.push(instruction),
            Cursor::After(offset) => self.patch(offset).after.push(instruction),
        }
    }

    /// Adds an instruction with a result at the cursor, and gives the result's id.
    pub fn emit(&mut self, op: Op, result_type: Id, operands: impl IntoIterator<Item = u32>) -> Id {
        let id = self.fresh_id();
        self.insert(Instruction::new(op, Some(result_type), Some(id), operands));
        id
    }

    /// Adds `left op right` at the cursor, where `right` is a constant with these bits.
    pub fn emit_with_constant(&mut self, op: Op, scalar_type: Id, left: Id, bits: u32) -> Id {
        let right = self.constant(scalar_type, bits);
        self.emit(op, scalar_type, [left, right])
    }

    pub fn emit_store(&mut self, pointer: Id, value: Id) {
        self.insert(Instruction::new(Op::Store, None, None, [pointer, value]));
    }

    /// The copy that will take the place of `original`, with any earlier edits.
    pub fn edit(&mut self, original: &Instruction) -> &mut Instruction {
        let patch = self.patch(original.offset);
        patch.replacement.get_or_insert_with(|| original.clone())
    }

    /// Makes `original` use `new` wherever it uses `old`.
    pub fn replace_operand(&mut self, original: &Instruction, old: Id, new: Id) {
        if !original.operands.contains(&old) {
            return;
        }
        for position in self.index.id_positions(original) {
            if original.operands[position] == old {
                self.edit(original).operands[position] = new;
            }
        }
    }

    /// Removes an instruction, with the names and decorations of its result. Other uses remain.
    pub fn remove(&mut self, original: &Instruction) {
        self.patch(original.offset).is_removed = true;
        if let Some(id) = original.result {
            self.removed_ids.insert(id);
        }
    }

    /// Removes the other entry points, their execution modes, and the functions that `kept`, an
    /// entry of the index, never calls.
    pub fn keep_only_entry(&mut self, kept: &DeclaredEntry) {
        let index = self.index;
        let declarations = index.globals().filter(|it| it.is(Op::EntryPoint));
        for (declaration, entry) in declarations.zip(index.entries()) {
            if !std::ptr::eq(entry, kept) {
                self.remove(declaration);
            }
        }
        for global in index.globals() {
            let is_mode = global.is(Op::ExecutionMode) || global.is(Op::ExecutionModeId);
            if is_mode && global.operands[0] != kept.function {
                self.remove(global);
            }
        }
        let called: HashSet<Id> = index
            .call_tree(kept.function)
            .iter()
            .map(|it| it.id)
            .collect();
        for function in index.functions().filter(|it| !called.contains(&it.id)) {
            for instruction in function.instructions {
                self.remove(instruction);
            }
        }
    }

    /// Gives `renamed`, an entry of the index, another name.
    pub fn rename_entry(&mut self, renamed: &DeclaredEntry, name: &str) {
        let declarations = self.index.globals().filter(|it| it.is(Op::EntryPoint));
        for (declaration, entry) in declarations.zip(self.index.entries()) {
            if std::ptr::eq(entry, renamed) {
                let name_end = declaration.operands.len() - entry.interface.len();
                self.edit(declaration)
                    .operands
                    .splice(2..name_end, string_words(name));
            }
        }
    }

    fn patch(&mut self, offset: usize) -> &mut Patch {
        assert_ne!(
            offset, 0,
            "a change is placed by an instruction of the original"
        );
        self.patches.entry(offset).or_default()
    }

    fn note_definition(&mut self, instruction: &Instruction) {
        if let Some(id) = instruction.result {
            self.removed_ids.remove(&id);
            self.new_definitions.insert(id, instruction.clone());
        }
    }
}
