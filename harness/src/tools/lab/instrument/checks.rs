//! The checks before an index, a texel's access, a division, a shift and a loop's next turn.

use super::{Instrumenter, IntegerShape};
use crate::spirv::{Function, Id, Instruction, PointerType, Type};
use crate::tools::lab::Hazard;
use rspirv::spirv::{Capability, Dim, ImageOperands, Op, StorageClass};
use std::collections::HashSet;

/// The most turns of all the loops of one invocation. lavapipe itself gives up at 65,535.
const MAX_ITERATIONS: u32 = 50_000;

/// The blocks that follow a loop, and those that only break to one of them.
fn loop_exits(function: Function) -> HashSet<Id> {
    let loops = function.body().filter(|it| it.is(Op::LoopMerge));
    let merges: HashSet<Id> = loops.map(|merge| merge.operands[0]).collect();
    let mut exits = merges.clone();
    for block in function.blocks() {
        if let Some(last) = block.instructions.last()
            && last.is(Op::Branch)
            && merges.contains(&last.operands[0])
        {
            exits.insert(block.label);
        }
    }
    exits
}

impl Instrumenter<'_> {
    pub(super) fn instrument_function(&mut self, function: Function) {
        if let Some(first) = function
            .body()
            .find(|it| !it.is(Op::Variable) && !it.is_line())
        {
            self.editor.move_before(first);
            self.fill_shared_memory(function.id);
        }
        let exits = loop_exits(function);
        let mut follows_merge = false;
        for instruction in function.body() {
            if let Some(filled) = self.filled(instruction) {
                *self.editor.edit(instruction) = filled;
            }
            // A merge instruction stays next to its branch, so the cursor stays before both.
            if !follows_merge {
                self.editor.move_before(instruction);
            }
            follows_merge = instruction.is(Op::LoopMerge) || instruction.is(Op::SelectionMerge);
            if instruction.is(Op::BranchConditional) {
                self.leave_long_loop(instruction, &exits);
            }
            self.check(instruction);
        }
    }

    /// `None` where there is nothing to check.
    fn check(&mut self, instruction: &Instruction) -> Option<()> {
        let operands = &instruction.operands;
        match instruction.op()? {
            Op::AccessChain | Op::InBoundsAccessChain => self.check_indices(instruction),
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
                let count = self.index.part_types(self.type_of(operands[0])?).len();
                self.flag_from(Hazard::OutOfBounds, *operands.last()?, count as u32)
            }
            Op::ImageFetch | Op::ImageRead | Op::ImageWrite => self.check_texel(instruction),
            Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => {
                let divisor = operands[1];
                let zero = self.integer(self.type_of(divisor)?, 0);
                self.flag_at_least(Hazard::DivisionByZero, zero, divisor)
            }
            Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
                let shifted = self.integer_shape(self.type_of(operands[0])?)?;
                self.flag_from(Hazard::WideShift, operands[1], shifted.bits)
            }
            Op::LoopMerge => {
                let uint = self.editor.uint_type();
                let before = self.editor.emit(Op::Load, uint, [self.iterations]);
                let after = self.editor.emit_with_constant(Op::IAdd, uint, before, 1);
                self.editor.emit_store(self.iterations, after);
                self.flag_from(Hazard::EndlessLoop, after, MAX_ITERATIONS)
            }
            _ => None,
        }
    }

    fn flag_from(&mut self, hazard: Hazard, value: Id, limit: u32) -> Option<()> {
        let limit = self.integer(self.type_of(value)?, limit);
        self.flag_at_least(hazard, value, limit)
    }

    /// The comparison is unsigned, so that a negative index is too large.
    fn flag_at_least(&mut self, hazard: Hazard, value: Id, limit: Id) -> Option<()> {
        let shape = self.integer_shape(self.type_of(value)?)?;
        if self.integer_shape(self.type_of(limit)?)? != shape {
            return None;
        }
        let editor = &mut self.editor;
        let (bool, uint) = (editor.bool_type(), editor.uint_type());
        let failed = if shape.count == 1 {
            editor.emit(Op::UGreaterThanEqual, bool, [value, limit])
        } else {
            let bools = editor.declare(Op::TypeVector, None, [bool, shape.count]);
            let each = editor.emit(Op::UGreaterThanEqual, bools, [value, limit]);
            editor.emit(Op::Any, bool, [each])
        };
        let [flag, zero, one] = [hazard as u32, 0, 1].map(|value| editor.uint(value));
        let element = editor.emit(Op::Select, uint, [failed, flag, zero]);
        let to_flag = editor.pointer_type(self.flags_class, uint);
        let pointer = editor.emit(Op::AccessChain, to_flag, [self.flags, zero, element]);
        editor.emit_store(pointer, one);
        Some(())
    }

    /// The walk starts at the variable, since a runtime array's length is asked of its block.
    fn check_indices(&mut self, chain: &Instruction) -> Option<()> {
        let (&base, own_indices) = chain.operands.split_first()?;
        // Nothing in a module says how much memory lies behind a device address.
        if self.index.pointer_type(base)?.class == StorageClass::PhysicalStorageBuffer {
            return None;
        }
        let (root, indices) = match self.index.pointer(chain.result?) {
            Some(pointer) => (pointer.root, &pointer.indices[..]),
            None => (base, own_indices),
        };
        let PointerType {
            class,
            pointee: mut current,
        } = self.index.pointer_type(root)?;
        // The struct type and the member that the previous index chose.
        let mut outer = None;
        for (depth, &index) in indices.iter().enumerate() {
            let whole = self.index.type_by_id(current);
            let is_own = depth + own_indices.len() >= indices.len();
            match (whole, outer) {
                _ if !is_own => None,
                (Type::Vector { count, .. } | Type::Matrix { count, .. }, _) => {
                    self.flag_from(Hazard::OutOfBounds, index, count)
                }
                (Type::Array { length, .. }, _) => {
                    self.flag_at_least(Hazard::OutOfBounds, index, length)
                }
                (Type::RuntimeArray { .. }, Some((block_type, member))) => {
                    let mut block = root;
                    if depth > 1 {
                        let to_block = self.editor.pointer_type(class, block_type);
                        let path = [&[root], &indices[..depth - 1]].concat();
                        block = self.editor.emit(Op::AccessChain, to_block, path);
                    }
                    let uint = self.editor.uint_type();
                    let length = self.editor.emit(Op::ArrayLength, uint, [block, member]);
                    self.flag_at_least(Hazard::OutOfBounds, index, length)
                }
                _ => None,
            };
            (outer, current) = match whole {
                Type::Struct { members } => {
                    let member = self.index.constant(index)?;
                    (Some((current, member)), *members.get(member as usize)?)
                }
                Type::Vector {
                    component: part, ..
                }
                | Type::Matrix { column: part, .. } => (None, part),
                _ => (None, self.index.element_type(current)?),
            };
        }
        Some(())
    }

    fn check_texel(&mut self, access: &Instruction) -> Option<()> {
        let (image, coordinate) = (access.operands[0], access.operands[1]);
        let coordinate_type = self.type_of(coordinate)?;
        let Type::Image(image_type) = self.index.type_by_id(self.type_of(image)?) else {
            return None;
        };
        let (axes, has_levels) = match image_type.dim {
            Dim::DimBuffer => (1, false),
            Dim::Dim1D => (1, true),
            Dim::Dim2D => (2, true),
            Dim::Dim3D => (3, true),
            _ => return None,
        };
        let count = axes + u32::from(image_type.is_arrayed);
        if self.integer_shape(coordinate_type)? != (IntegerShape { bits: 32, count }) {
            return None;
        }
        self.editor.require_capability(Capability::ImageQuery);
        let size = if has_levels && !image_type.is_multisampled && image_type.is_sampled {
            let level = match access.operands[2..] {
                [flags, level, ..] if flags & ImageOperands::LOD.bits() != 0 => level,
                _ => self.editor.uint(0),
            };
            self.editor
                .emit(Op::ImageQuerySizeLod, coordinate_type, [image, level])
        } else {
            self.editor
                .emit(Op::ImageQuerySize, coordinate_type, [image])
        };
        self.flag_at_least(Hazard::OutOfBounds, coordinate, size)
    }

    /// Makes a branch leave its loop at the limit, so that an endless loop hangs no device.
    fn leave_long_loop(&mut self, branch: &Instruction, exits: &HashSet<Id>) {
        let leaves = |operand: usize| exits.contains(&branch.operands[operand]);
        let (compare, combine) = match (leaves(1), leaves(2)) {
            (true, false) => (Op::UGreaterThanEqual, Op::LogicalOr),
            (false, true) => (Op::ULessThan, Op::LogicalAnd),
            _ => return,
        };
        let editor = &mut self.editor;
        let (uint, bool) = (editor.uint_type(), editor.bool_type());
        let limit = editor.uint(MAX_ITERATIONS);
        let count = editor.emit(Op::Load, uint, [self.iterations]);
        let comparison = editor.emit(compare, bool, [count, limit]);
        let condition = editor.emit(combine, bool, [branch.operands[0], comparison]);
        editor.edit(branch).operands[0] = condition;
    }
}
