//! Edits of what lies outside functions.

use super::{Edit, code, removal, tidy};
use crate::spirv::{Editor, Id, Index, Instruction, Type};
use rspirv::spirv::{Capability, Decoration, Op, StorageClass};
use std::collections::HashSet;

fn removals(index: &Index, is_chosen: impl Fn(&Instruction) -> bool) -> Vec<Edit<'_>> {
    index
        .instructions()
        .iter()
        .filter(|it| is_chosen(it))
        .map(removal)
        .collect()
}

pub(super) fn debug_information(index: &Index) -> Vec<Edit<'_>> {
    use Op::*;
    removals(index, |it| {
        let is_non_semantic = it.is(ExtInst)
            && index
                .imported_set(it.operands[0])
                .is_some_and(|set| set.starts_with("NonSemantic."));
        is_non_semantic
            || matches!(
                it.op(),
                Some(Line | NoLine | Source | SourceContinued | SourceExtension | ModuleProcessed)
            )
    })
}

pub(super) fn names(index: &Index) -> Vec<Edit<'_>> {
    removals(index, |it| it.is(Op::Name) || it.is(Op::MemberName))
}

/// One entry point goes, with its execution modes.
pub(super) fn other_entry_points(index: &Index) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for entry in index
        .globals()
        .filter(|it| it.is(Op::EntryPoint) && index.entries().len() > 1)
    {
        edits.push(Box::new(move |editor| {
            editor.remove(entry);
            let modes = index
                .globals()
                .filter(|it| it.is(Op::ExecutionMode) || it.is(Op::ExecutionModeId));
            modes
                .filter(|it| it.operands[0] == entry.operands[1])
                .for_each(|it| editor.remove(it));
        }));
    }
    edits
}

/// The outputs that no code uses.
pub(super) fn outputs(index: &Index) -> Vec<Edit<'_>> {
    let used: HashSet<_> = code(index).flat_map(|it| index.used_ids(it)).collect();
    let variables = index
        .globals()
        .filter(|it| it.is(Op::Variable) && it.operands[0] == StorageClass::Output as u32);
    let unused = variables
        .filter_map(|it| it.result)
        .filter(|id| !used.contains(id));
    unused
        .map(|id| {
            Box::new(move |editor: &mut Editor| tidy::remove_all(editor, &HashSet::from([id])))
                as Edit
        })
        .collect()
}

/// Only those go without which a module is as well defined, or which the reference would miss.
pub(super) fn decorations(index: &Index) -> Vec<Edit<'_>> {
    use Decoration::*;
    removals(index, |it| {
        let position = match it.op() {
            Some(Op::Decorate | Op::DecorateString) => 1,
            Some(Op::MemberDecorate | Op::MemberDecorateString) => 2,
            _ => return false,
        };
        let is_of_constant = index
            .definition(it.operands[0])
            .is_some_and(|target| target.op().is_some_and(|op| op.is_constant()));
        is_of_constant
            || matches!(
                Decoration::from_u32(it.operands[position]),
                Some(
                    RelaxedPrecision
                        | NoContraction
                        | NonWritable
                        | NonReadable
                        | Restrict
                        | Invariant
                        | NoSignedWrap
                        | NoUnsignedWrap
                        | NonUniform
                        | Centroid
                        | Sample
                        | NoPerspective
                        | UserSemantic
                        | UserTypeGOOGLE
                )
            )
    })
}

/// spirv-val says which are needed, apart from those that depend on how a shader runs.
pub(super) fn capabilities(index: &Index) -> Vec<Edit<'_>> {
    use Capability::*;
    let is_unchecked = |number: u32| {
        (UniformBufferArrayDynamicIndexing as u32..=CullDistance as u32).contains(&number)
            || (ShaderNonUniform as u32..=StorageTexelBufferArrayNonUniformIndexing as u32)
                .contains(&number)
            || matches!(
                Capability::from_u32(number),
                Some(
                    Shader
                        | TessellationPointSize
                        | GeometryPointSize
                        | StorageImageReadWithoutFormat
                        | StorageImageWriteWithoutFormat
                )
            )
    };
    removals(index, |it| {
        it.is(Op::Extension) || it.is(Op::Capability) && !is_unchecked(it.operands[0])
    })
}

/// The members of structs that no access chain names. Those after it move up.
pub(super) fn members(index: &Index) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for structure in index
        .globals()
        .filter(|it| it.is(Op::TypeStruct) && it.operands.len() > 1)
    {
        let id = structure.result.unwrap_or_default();
        let accesses = accesses_to(index, id);
        for member in (0..structure.operands.len() as u32).rev() {
            if accesses.iter().any(|access| access.member == member) {
                continue;
            }
            let later: Vec<_> = accesses
                .iter()
                .copied()
                .filter(|it| it.member > member)
                .collect();
            edits.push(Box::new(move |editor| {
                editor.edit(structure).operands.remove(member as usize);
                let is_of_member = |it: &&Instruction| {
                    matches!(
                        it.op(),
                        Some(Op::MemberDecorate | Op::MemberDecorateString | Op::MemberName)
                    ) && it.operands[0] == id
                };
                for annotation in index.globals().filter(is_of_member) {
                    match annotation.operands[1] {
                        own if own == member => editor.remove(annotation),
                        own if own > member => editor.edit(annotation).operands[1] -= 1,
                        _ => {}
                    }
                }
                for access in &later {
                    let index_type = index
                        .type_of(access.chain.operands[access.position])
                        .unwrap_or_default();
                    editor.edit(access.chain).operands[access.position] =
                        editor.constant(index_type, access.member - 1);
                }
            }));
        }
    }
    edits
}

#[derive(Clone, Copy)]
struct MemberAccess<'a> {
    chain: &'a Instruction,
    /// Of the operand that names the member.
    position: usize,
    member: u32,
}

fn accesses_to(index: &Index, structure: Id) -> Vec<MemberAccess<'_>> {
    let mut accesses = Vec::new();
    for chain in code(index).filter(|it| it.is(Op::AccessChain) || it.is(Op::InBoundsAccessChain)) {
        let mut current = index.pointer_type(chain.operands[0]).map(|it| it.pointee);
        for (position, &subscript) in chain.operands.iter().enumerate().skip(1) {
            let Some(own) = current else {
                break;
            };
            current = match (index.type_by_id(own), index.constant(subscript)) {
                (Type::Struct { members }, Some(member)) => {
                    accesses.extend((own == structure).then_some(MemberAccess {
                        chain,
                        position,
                        member,
                    }));
                    members.get(member as usize).copied()
                }
                _ => index.element_type(own),
            };
        }
    }
    accesses
}
