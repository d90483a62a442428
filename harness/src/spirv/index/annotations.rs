//! The names and decorations of ids and of structs' members.

use super::Index;
use crate::spirv::instruction::{Id, Instruction, read_string};
use rspirv::spirv::{Decoration, Op};
use std::collections::HashMap;

/// What a name or a decoration is attached to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Annotated {
    Whole(Id),
    /// A struct type, and the index of one of its members.
    Member(Id, u32),
}

impl From<Id> for Annotated {
    fn from(id: Id) -> Annotated {
        Annotated::Whole(id)
    }
}

#[derive(Default)]
pub(super) struct Annotations {
    names: HashMap<Annotated, String>,
    /// The parameters of each decoration, by its target and its number.
    decorations: HashMap<(Annotated, u32), Vec<u32>>,
    /// The decoration groups that apply to each target.
    groups: HashMap<Annotated, Vec<Id>>,
}

impl Annotations {
    pub fn of(instructions: &[Instruction]) -> Annotations {
        let mut annotations = Annotations::default();
        for instruction in instructions {
            if let Some(op) = instruction.op() {
                annotations.read(op, &instruction.operands);
            }
        }
        annotations
    }

    fn read(&mut self, op: Op, operands: &[u32]) {
        match (op, operands) {
            (Op::Name, [id, name @ ..]) => self.add_name(Annotated::Whole(*id), name),
            (Op::MemberName, [id, member, name @ ..]) => {
                self.add_name(Annotated::Member(*id, *member), name);
            }
            (Op::Decorate | Op::DecorateId | Op::DecorateString, [id, number, rest @ ..]) => {
                self.decorations
                    .insert((Annotated::Whole(*id), *number), rest.to_vec());
            }
            (
                Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString,
                [id, member, number, rest @ ..],
            ) => {
                let target = Annotated::Member(*id, *member);
                self.decorations.insert((target, *number), rest.to_vec());
            }
            (Op::GroupDecorate, [group, ids @ ..]) => {
                for &id in ids {
                    self.add_to_group(Annotated::Whole(id), *group);
                }
            }
            (Op::GroupMemberDecorate, [group, members @ ..]) => {
                for &[id, member] in members.as_chunks().0 {
                    self.add_to_group(Annotated::Member(id, member), *group);
                }
            }
            _ => {}
        }
    }

    fn add_name(&mut self, target: Annotated, words: &[u32]) {
        let (name, _) = read_string(words);
        if !name.is_empty() {
            self.names.insert(target, name);
        }
    }

    fn add_to_group(&mut self, target: Annotated, group: Id) {
        self.groups.entry(target).or_default().push(group);
    }
}

impl Index {
    /// An empty name, which glslang gives to a block without one, counts as none.
    pub fn name(&self, target: impl Into<Annotated>) -> Option<&str> {
        Some(self.annotations.names.get(&target.into())?)
    }

    /// The parameters of a decoration that the target has, itself or through a group.
    pub fn decoration(
        &self,
        target: impl Into<Annotated>,
        decoration: Decoration,
    ) -> Option<&[u32]> {
        let Annotations {
            decorations,
            groups,
            ..
        } = &self.annotations;
        let target = target.into();
        let own = |target| Some(decorations.get(&(target, decoration as u32))?.as_slice());
        own(target).or_else(|| {
            let mut groups = groups.get(&target)?.iter();
            groups.find_map(|&group| own(Annotated::Whole(group)))
        })
    }

    pub fn has_decoration(&self, target: impl Into<Annotated>, decoration: Decoration) -> bool {
        self.decoration(target, decoration).is_some()
    }

    /// The number that a decoration gives, such as the 2 of `Binding 2`.
    pub fn decoration_value(
        &self,
        target: impl Into<Annotated>,
        decoration: Decoration,
    ) -> Option<u32> {
        self.decoration(target, decoration)?.first().copied()
    }

    /// The number of the builtin that the target is.
    pub fn builtin(&self, target: impl Into<Annotated>) -> Option<u32> {
        self.decoration_value(target, Decoration::BuiltIn)
    }
}
