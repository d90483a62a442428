//! Functions, their blocks, and what they call. Each is a view of a run of the instructions.

use super::{Index, TRUNCATED};
use crate::spirv::instruction::{Id, Instruction};
use rspirv::spirv::Op;
use std::collections::HashSet;
use std::ops::Range;

#[derive(Clone, Copy)]
pub(crate) struct Function<'a> {
    pub id: Id,
    /// From `OpFunction` to `OpFunctionEnd`.
    pub instructions: &'a [Instruction],
}

#[derive(Clone, Copy)]
pub(crate) struct Block<'a> {
    pub label: Id,
    /// From after the label to the terminator.
    pub instructions: &'a [Instruction],
}

impl<'a> Function<'a> {
    /// The `OpFunction`, whose result type is the type that the function returns.
    pub fn header(self) -> &'a Instruction {
        &self.instructions[0]
    }

    pub fn parameters(self) -> impl Iterator<Item = &'a Instruction> {
        let before_blocks = self.instructions.iter().take_while(|it| !it.is(Op::Label));
        before_blocks.filter(|it| it.is(Op::FunctionParameter))
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> {
        let starts = 0..self.instructions.len();
        starts.filter_map(move |start| Block::at_start_of(&self.instructions[start..]))
    }

    /// The instructions of all the blocks.
    pub fn body(self) -> impl Iterator<Item = &'a Instruction> {
        self.blocks().flat_map(|block| block.instructions)
    }

    fn callees(self) -> impl Iterator<Item = Id> {
        let calls = self
            .instructions
            .iter()
            .filter(|it| it.is(Op::FunctionCall));
        calls.map(|call| call.operands[0])
    }
}

impl<'a> Block<'a> {
    /// A block runs to the next label, so its terminator need not be a known instruction.
    fn at_start_of(instructions: &'a [Instruction]) -> Option<Block<'a>> {
        let (label, rest) = instructions.split_first()?;
        if !label.is(Op::Label) {
            return None;
        }
        let mut end = rest
            .iter()
            .position(|it| it.is(Op::Label) || it.is(Op::FunctionEnd))?;
        while end > 0 && rest[end - 1].is_line() {
            end -= 1;
        }
        Some(Block {
            label: label.result?,
            instructions: &rest[..end],
        })
    }
}

pub(super) fn find_functions(instructions: &[Instruction]) -> Result<Vec<Range<usize>>, String> {
    let mut functions = Vec::new();
    let mut open = None;
    for (position, instruction) in instructions.iter().enumerate() {
        match (instruction.op(), open) {
            (Some(Op::Function), None) => open = Some(position),
            (Some(Op::FunctionEnd), Some(start)) => {
                functions.push(start..position + 1);
                open = None;
            }
            (Some(Op::Function | Op::FunctionEnd), _) => return Err(TRUNCATED.into()),
            _ => {}
        }
    }
    match open {
        Some(_) => Err(TRUNCATED.into()),
        None => Ok(functions),
    }
}

impl Index {
    /// A module that is cut between two functions would otherwise look whole.
    pub(super) fn check_calls(&self) -> Result<(), String> {
        let entries = self.entries.iter().map(|entry| entry.function);
        for id in entries.chain(self.functions().flat_map(Function::callees)) {
            if self.function(id).is_none() {
                return Err(TRUNCATED.into());
            }
        }
        Ok(())
    }

    /// The instructions outside functions: capabilities, decorations, types, constants and so on.
    pub fn globals(&self) -> impl Iterator<Item = &Instruction> {
        let starts = [0]
            .into_iter()
            .chain(self.functions.iter().map(|range| range.end));
        let ends = self.functions.iter().map(|range| range.start);
        let gaps = starts.zip(ends.chain([self.instructions.len()]));
        gaps.flat_map(|(start, end)| &self.instructions[start..end])
    }

    pub fn functions(&self) -> impl Iterator<Item = Function<'_>> {
        self.functions
            .iter()
            .filter_map(|range| self.function_at(range))
    }

    pub fn function(&self, id: Id) -> Option<Function<'_>> {
        let start = self.definitions.get(&id)?;
        let found = self
            .functions
            .binary_search_by_key(start, |range| range.start);
        self.function_at(&self.functions[found.ok()?])
    }

    fn function_at(&self, range: &Range<usize>) -> Option<Function<'_>> {
        let instructions = &self.instructions[range.clone()];
        Some(Function {
            id: instructions[0].result?,
            instructions,
        })
    }

    pub fn block(&self, label: Id) -> Option<Block<'_>> {
        Block::at_start_of(&self.instructions[*self.definitions.get(&label)?..])
    }

    /// The function `root` and all that it calls, directly or not. Each comes once.
    pub fn call_tree(&self, root: Id) -> Vec<Function<'_>> {
        let mut tree = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if seen.insert(id)
                && let Some(function) = self.function(id)
            {
                pending.extend(function.callees());
                tree.push(function);
            }
        }
        tree
    }
}
