//! The checks that go before an index, a texel's access, a division, a shift and a loop's next turn.

use super::{Id, Literal, Writer, id_at, literal_at};
use crate::tools::lab::Hazard;
use rspirv::dr::{Function, Instruction, Operand};
use rspirv::spirv::{Capability, Dim, ImageOperands, Op, Word};
use std::collections::HashSet;

/// Of all the loops of one invocation. lavapipe itself gives up at 65,535.
const MAX_ITERATIONS: u32 = 50_000;

impl Writer {
    pub(super) fn function(&mut self, function: &mut Function) {
        let of = |op| {
            function
                .all_inst_iter()
                .filter(move |it| it.class.opcode == op)
        };
        let merges: HashSet<_> = of(Op::LoopMerge)
            .filter_map(|merge| id_at(merge, 0))
            .collect();
        let breaks = function.blocks.iter().filter(|block| {
            let branch = block
                .instructions
                .last()
                .filter(|last| last.class.opcode == Op::Branch);
            branch
                .and_then(|branch| id_at(branch, 0))
                .is_some_and(|target| merges.contains(&target))
        });
        let exits: HashSet<_> = breaks
            .filter_map(|block| block.label_id())
            .chain(merges.iter().copied())
            .collect();

        let mut is_at_start = true;
        let id = function.def_id();
        for block in &mut function.blocks {
            for instruction in std::mem::take(&mut block.instructions) {
                let mut instruction = self.filled(&instruction).unwrap_or(instruction);
                let op = instruction.class.opcode;
                if !matches!(op, Op::Variable | Op::Line | Op::NoLine)
                    && std::mem::take(&mut is_at_start)
                {
                    self.fill_shared_memory(id);
                }
                // A merge instruction stays next to its branch.
                let merge = self
                    .block
                    .pop_if(|last| matches!(last.class.opcode, Op::LoopMerge | Op::SelectionMerge));
                if op == Op::BranchConditional {
                    self.leave_long_loop(&mut instruction, &exits);
                }
                self.check(&instruction);
                self.block.extend(merge.into_iter().chain([instruction]));
            }
            block.instructions = std::mem::take(&mut self.block);
        }
    }

    /// `None` where there is nothing to check.
    fn check(&mut self, instruction: &Instruction) -> Option<()> {
        match instruction.class.opcode {
            Op::AccessChain | Op::InBoundsAccessChain => self.check_indices(instruction),
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
                let count = literal_at(self.type_of(id_at(instruction, 0)?)?, 1)?;
                self.flag_from(
                    Hazard::OutOfBounds,
                    instruction.operands.last()?.id_ref_any()?,
                    count,
                )
            }
            Op::ImageFetch | Op::ImageRead | Op::ImageWrite => self.check_texel(instruction),
            Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => {
                let divisor = id_at(instruction, 1)?;
                let zero = self.constant(self.type_of(divisor)?.result_id?, 0);
                self.flag_at_least(Hazard::DivisionByZero, zero, divisor)
            }
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
                let (bits, _) = self.integer_shape(self.type_of(id_at(instruction, 0)?)?)?;
                self.flag_from(Hazard::WideShift, id_at(instruction, 1)?, bits)
            }
            Op::LoopMerge => {
                let (uint, one) = (self.uint(), self.number(1));
                let before = self.emit(Op::Load, uint, &[self.iterations]);
                let after = self.emit(Op::IAdd, uint, &[before, one]);
                self.store(self.iterations, after);
                self.flag_from(Hazard::EndlessLoop, after, MAX_ITERATIONS)
            }
            _ => None,
        }
    }

    fn flag_from(&mut self, hazard: Hazard, value: Word, limit: u32) -> Option<()> {
        let limit = self.constant(self.type_of(value)?.result_id?, limit);
        self.flag_at_least(hazard, value, limit)
    }

    /// Without sign, so that a negative index is too large.
    fn flag_at_least(&mut self, hazard: Hazard, value: Word, limit: Word) -> Option<()> {
        let shape = self.integer_shape(self.type_of(value)?)?;
        self.integer_shape(self.type_of(limit)?)
            .filter(|other| *other == shape)?;
        let (bool, uint) = (self.bool(), self.uint());
        let failed = if shape.1 == 1 {
            self.emit(Op::UGreaterThanEqual, bool, &[value, limit])
        } else {
            let bools = self.ty(Op::TypeVector, vec![Id(bool), Literal(shape.1)]);
            let each = self.emit(Op::UGreaterThanEqual, bools, &[value, limit]);
            self.emit(Op::Any, bool, &[each])
        };
        let [flag, zero, one] = [hazard as u32, 0, 1].map(|value| self.number(value));
        let index = self.emit(Op::Select, uint, &[failed, flag, zero]);
        let to_flag = self.pointer(self.flags_class, uint);
        let pointer = self.emit(Op::AccessChain, to_flag, &[self.flags, zero, index]);
        self.store(pointer, one);
        Some(())
    }

    /// The pointer that a chain of chains starts from, and all of their indices.
    fn root(&self, chain: &Instruction) -> Option<(Word, Vec<Word>)> {
        let base = id_at(chain, 0)?;
        let is_chain = |it: &&Instruction| {
            matches!(it.class.opcode, Op::AccessChain | Op::InBoundsAccessChain)
        };
        let (root, mut indices) = self
            .definitions
            .get(&base)
            .filter(is_chain)
            .map_or(Some((base, Vec::new())), |it| self.root(it))?;
        indices.extend(chain.operands[1..].iter().filter_map(Operand::id_ref_any));
        Some((root, indices))
    }

    fn check_indices(&mut self, chain: &Instruction) -> Option<()> {
        let (root, indices) = self.root(chain)?;
        let pointer = self.type_of(root)?.clone();
        let (class, mut ty) = (
            pointer.operands.first()?.unwrap_storage_class(),
            id_at(&pointer, 1)?,
        );
        let mut outer = None;
        for (depth, &index) in indices.iter().enumerate() {
            let definition = self.definitions.get(&ty)?.clone();
            let is_own = depth + chain.operands.len() > indices.len();
            let member = || literal_at(self.definitions.get(&index)?, 0);
            let member = if definition.class.opcode == Op::TypeStruct {
                member()?
            } else {
                0
            };
            match (definition.class.opcode, outer) {
                _ if !is_own => None,
                (Op::TypeVector | Op::TypeMatrix, _) => {
                    self.flag_from(Hazard::OutOfBounds, index, literal_at(&definition, 1)?)
                }
                (Op::TypeArray, _) => {
                    self.flag_at_least(Hazard::OutOfBounds, index, id_at(&definition, 1)?)
                }
                (Op::TypeRuntimeArray, Some((block, member))) => {
                    let (to_block, uint) = (self.pointer(class, block), self.uint());
                    let path = [&[root], &indices[..depth - 1]].concat();
                    let block = if depth == 1 {
                        root
                    } else {
                        self.emit(Op::AccessChain, to_block, &path)
                    };
                    let (length, instruction) = self.define(
                        Op::ArrayLength,
                        Some(uint),
                        vec![Id(block), Literal(member)],
                    );
                    self.block.push(instruction);
                    self.flag_at_least(Hazard::OutOfBounds, index, length)
                }
                _ => None,
            };
            outer = (definition.class.opcode == Op::TypeStruct).then_some((ty, member));
            ty = id_at(&definition, member as usize)?;
        }
        Some(())
    }

    fn check_texel(&mut self, access: &Instruction) -> Option<()> {
        let (image, coordinate) = (id_at(access, 0)?, id_at(access, 1)?);
        let (image_type, coordinate_type) = (
            self.type_of(image)?.clone(),
            self.type_of(coordinate)?.clone(),
        );
        let (axes, has_levels) = match image_type.operands.get(1)? {
            Operand::Dim(Dim::DimBuffer) => (1, false),
            Operand::Dim(Dim::Dim1D) => (1, true),
            Operand::Dim(Dim::Dim2D) => (2, true),
            Operand::Dim(Dim::Dim3D) => (3, true),
            _ => return None,
        };
        let (arrayed, multisampled, sampled) = (
            literal_at(&image_type, 3)?,
            literal_at(&image_type, 4)?,
            literal_at(&image_type, 5)?,
        );
        self.integer_shape(&coordinate_type)
            .filter(|shape| *shape == (32, axes + arrayed))?;
        let query = Instruction::new(
            Op::Capability,
            None,
            None,
            vec![Operand::Capability(Capability::ImageQuery)],
        );
        if !self.module.capabilities.contains(&query) {
            self.module.capabilities.push(query);
        }
        let size = if has_levels && multisampled == 0 && sampled == 1 {
            let has_level = matches!(access.operands.get(2), Some(Operand::ImageOperands(it)) if it.contains(ImageOperands::LOD));
            let level = if has_level {
                id_at(access, 3)?
            } else {
                self.number(0)
            };
            self.emit(
                Op::ImageQuerySizeLod,
                coordinate_type.result_id?,
                &[image, level],
            )
        } else {
            self.emit(Op::ImageQuerySize, coordinate_type.result_id?, &[image])
        };
        self.flag_at_least(Hazard::OutOfBounds, coordinate, size)
    }

    /// So that a loop which would never end does not hang the device.
    fn leave_long_loop(&mut self, branch: &mut Instruction, exits: &HashSet<Word>) -> Option<()> {
        let (compare, combine) =
            match [id_at(branch, 1)?, id_at(branch, 2)?].map(|target| exits.contains(&target)) {
                [true, false] => (Op::UGreaterThanEqual, Op::LogicalOr),
                [false, true] => (Op::ULessThan, Op::LogicalAnd),
                _ => return None,
            };
        let (uint, bool, limit) = (self.uint(), self.bool(), self.number(MAX_ITERATIONS));
        let count = self.emit(Op::Load, uint, &[self.iterations]);
        let comparison = self.emit(compare, bool, &[count, limit]);
        branch.operands[0] = Id(self.emit(combine, bool, &[id_at(branch, 0)?, comparison]));
        Some(())
    }
}
