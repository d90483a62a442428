//! Where a builtin lies in a program, and how to change its scalars within any value that is loaded or stored there.

use super::emit::Emitter;
use super::program::{Program, id_at};
use hlslc::builtins::{Builtin, Direction};
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, StorageClass, Word};

#[derive(Clone)]
pub(super) struct Site {
    pub builtin: &'static Builtin,
    pub direction: Direction,
    /// The variable, or for WorkgroupSize the constant.
    pub id: Word,
    /// Whether the first index chooses a vertex or a primitive.
    pub is_arrayed: bool,
    /// The next index, in a block.
    pub member: Option<u32>,
    /// The type for one vertex or primitive.
    pub value_type: Word,
}

/// An index into a composite.
#[derive(Clone, Copy)]
pub(super) enum Index {
    Known(u32),
    Computed(Word),
}

/// One scalar of a builtin.
pub(super) struct Scalar<'a> {
    pub value: Word,
    pub scalar_type: Word,
    pub vertex: Option<Index>,
    /// Within [`Site::value_type`].
    pub indices: &'a [Index],
}

/// Gives a scalar's replacement, or `None` to leave it.
pub(super) type Change<'c> = dyn Fn(&mut Emitter, &Scalar) -> Option<Word> + 'c;

impl Site {
    pub fn find(program: &Program, number: u32, direction: Direction) -> Option<Site> {
        let builtin = Builtin::by_number(number)?;
        let is_index_list = builtin.name.ends_with("IndicesEXT");
        let is_arrayed = is_index_list || builtin.is_arrayed(program.stage, direction);
        let class = if direction == Direction::In {
            StorageClass::Input
        } else {
            StorageClass::Output
        };
        let is_decorated = |id: Word, member: Option<u32>| {
            program
                .module
                .annotations
                .iter()
                .any(|annotation| match annotation.operands[..] {
                    [Operand::IdRef(target), _, Operand::BuiltIn(found)] => {
                        (target, None, found as u32) == (id, member, number)
                    }
                    [
                        Operand::IdRef(target),
                        Operand::LiteralBit32(index),
                        _,
                        Operand::BuiltIn(found),
                    ] => (target, Some(index), found as u32) == (id, member, number),
                    _ => false,
                })
        };
        let site = |global: &Instruction| {
            let id = global.result_id?;
            let site = |member, value_type| {
                Some(Site {
                    builtin,
                    direction,
                    id,
                    is_arrayed,
                    member,
                    value_type,
                })
            };
            let Some((found, held)) = program.pointer_type(id) else {
                return site(None, global.result_type?).filter(|_| is_decorated(id, None));
            };
            let held = if is_arrayed {
                *program.parts(held).first()?
            } else {
                held
            };
            if found != class {
                return None;
            }
            let member = (0..)
                .zip(program.parts(held))
                .find(|&(index, _)| is_decorated(held, Some(index)));
            match member {
                Some((index, member_type)) => site(Some(index), member_type),
                None => site(None, held).filter(|_| is_decorated(id, None)),
            }
        };
        // A library may have a variable for each of its entry points.
        program
            .module
            .types_global_values
            .iter()
            .filter_map(site)
            .max_by_key(|site| site.is_used(program))
    }

    pub fn is_constant(&self, program: &Program) -> bool {
        program.opcode(self.id) != Op::Variable
    }

    pub fn is_used(&self, program: &Program) -> bool {
        match self.is_constant(program) {
            true => program
                .body()
                .any(|instruction| instruction.operands.contains(&Operand::IdRef(self.id))),
            false => program
                .body()
                .any(|instruction| self.access(program, instruction).is_some()),
        }
    }

    /// The indices from the variable, if this instruction loads the input or stores the output.
    pub fn access(&self, program: &Program, instruction: &Instruction) -> Option<Vec<Index>> {
        let op = if self.direction == Direction::In {
            Op::Load
        } else {
            Op::Store
        };
        let (root, indices) = program
            .path(id_at(instruction, 0))
            .filter(|_| instruction.class.opcode == op)?;
        let index = |&id: &Word| {
            program
                .constant(id)
                .map_or(Index::Computed(id), Index::Known)
        };
        let indices: Vec<_> = indices.iter().map(index).collect();
        (*root == self.id && self.may_hold(&indices)).then_some(indices)
    }

    fn may_hold(&self, indices: &[Index]) -> bool {
        match (self.member, indices.get(usize::from(self.is_arrayed))) {
            (Some(member), Some(&Index::Known(index))) => member == index,
            _ => true,
        }
    }

    /// The indices of each scalar.
    pub fn components(&self, program: &Program) -> Vec<Vec<u32>> {
        fn below(program: &Program, value_type: Word, indices: Vec<u32>) -> Vec<Vec<u32>> {
            let parts = program.parts(value_type);
            if parts.is_empty() {
                return vec![indices];
            }
            (0..)
                .zip(parts)
                .flat_map(|(index, part)| below(program, part, [&indices[..], &[index]].concat()))
                .collect()
        }
        below(program, self.value_type, Vec::new())
    }

    /// `value`, which lies at `indices` from the variable, with the builtin's scalars changed. `None` if none is.
    pub fn map(
        &self,
        emitter: &mut Emitter,
        value: Word,
        value_type: Word,
        indices: &[Index],
        change: &Change,
    ) -> Option<Word> {
        if !self.may_hold(indices) {
            return None;
        }
        let part_types = emitter.program.parts(value_type);
        if part_types.is_empty() {
            let vertex = indices.first().copied().filter(|_| self.is_arrayed);
            let indices =
                indices.get(usize::from(self.is_arrayed) + usize::from(self.member.is_some())..)?;
            return change(
                emitter,
                &Scalar {
                    value,
                    scalar_type: value_type,
                    vertex,
                    indices,
                },
            );
        }
        let (mut parts, mut is_changed) = (Vec::new(), false);
        for (index, part_type) in (0..).zip(part_types) {
            let part = emitter.extract(part_type, value, index);
            let changed = self.map(
                emitter,
                part,
                part_type,
                &[indices, &[Index::Known(index)]].concat(),
                change,
            );
            is_changed |= changed.is_some();
            parts.push(changed.unwrap_or(part));
        }
        is_changed.then(|| emitter.op(Op::CompositeConstruct, value_type, parts))
    }
}

impl Index {
    pub fn id(self, emitter: &mut Emitter) -> Word {
        match self {
            Index::Known(index) => emitter.uint(index),
            Index::Computed(id) => id,
        }
    }
}

impl Scalar<'_> {
    /// What `other` gives if this is the component at `wanted`, which may only be known when the shader runs.
    pub fn if_at(
        &self,
        emitter: &mut Emitter,
        wanted: &[u32],
        other: impl FnOnce(&mut Emitter) -> Word,
    ) -> Option<Word> {
        let pairs = || self.indices.iter().copied().zip(wanted.iter().copied());
        if pairs().any(|(index, wanted)| matches!(index, Index::Known(index) if index != wanted)) {
            return None;
        }
        let mut result = other(emitter);
        for (index, wanted) in pairs() {
            if let Index::Computed(index) = index {
                let (bool_type, wanted) = (emitter.bool_type(), emitter.uint(wanted));
                let is_it = emitter.op(Op::IEqual, bool_type, [index, wanted]);
                result = emitter.op(Op::Select, self.scalar_type, [is_it, result, self.value]);
            }
        }
        Some(result)
    }

    /// A value near this one.
    pub fn nudged(&self, emitter: &mut Emitter) -> Word {
        match emitter.program.opcode(self.scalar_type) {
            Op::TypeBool => emitter.op(Op::LogicalNot, self.scalar_type, [self.value]),
            Op::TypeFloat => {
                emitter.with_constant(Op::FAdd, self.scalar_type, self.value, 0.25f32.to_bits())
            }
            _ => emitter.with_constant(Op::IAdd, self.scalar_type, self.value, 1),
        }
    }
}
