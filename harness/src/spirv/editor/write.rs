//! Writes the original's words with an editor's changes.

use super::Editor;
use super::globals::ModuleSection;
use crate::spirv::{Id, Instruction, Module};
use rspirv::spirv::Op;

impl Editor<'_> {
    /// The error says which of SPIR-V's limits the changes go beyond.
    pub fn finish(&self) -> Result<Module, String> {
        if self.header.bound == Id::MAX {
            return Err("the module has no ids left".into());
        }
        let originals = self.index.instructions();
        let mut words = self.header.words().to_vec();
        let mut written = 0;
        for (&section, additions) in &self.additions {
            let end = self.end_of(section);
            self.write_patched(&originals[written..end], &mut words)?;
            written = end;
            for instruction in additions {
                self.write(instruction, &mut words)?;
            }
        }
        self.write_patched(&originals[written..], &mut words)?;
        Ok(Module { words })
    }

    /// How many of the original's instructions come before the additions to a section.
    fn end_of(&self, section: ModuleSection) -> usize {
        let originals = self.index.instructions().iter();
        let mut end = 0;
        for (position, global) in originals.take_while(|it| !it.is(Op::Function)).enumerate() {
            if ModuleSection::of(global) <= section {
                end = position + 1;
            }
        }
        end
    }

    fn write_patched(&self, originals: &[Instruction], words: &mut Vec<u32>) -> Result<(), String> {
        for original in originals {
            let Some(patch) = self.patches.get(&original.offset) else {
                self.write(original, words)?;
                continue;
            };
            for instruction in &patch.before {
                self.write(instruction, words)?;
            }
            if !patch.is_removed {
                self.write(patch.replacement.as_ref().unwrap_or(original), words)?;
            }
            for instruction in &patch.after {
                self.write(instruction, words)?;
            }
        }
        Ok(())
    }

    /// Leaves out the names and decorations of removed ids.
    fn write(&self, instruction: &Instruction, words: &mut Vec<u32>) -> Result<(), String> {
        let is_annotation = |op: Op| op.is_annotation() || matches!(op, Op::Name | Op::MemberName);
        let (Some(op), Some(subject)) = (instruction.op(), instruction.operands.first()) else {
            return instruction.encode(words);
        };
        if is_annotation(op) && self.removed_ids.contains(subject) {
            return Ok(());
        }
        let words_per_target = match op {
            Op::GroupDecorate => 1,
            Op::GroupMemberDecorate => 2,
            _ => return instruction.encode(words),
        };
        let mut operands = vec![*subject];
        for target in instruction.operands[1..].chunks(words_per_target) {
            if !self.removed_ids.contains(&target[0]) {
                operands.extend(target);
            }
        }
        Instruction::new(op, None, None, operands).encode(words)
    }
}
