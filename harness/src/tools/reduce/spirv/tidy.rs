//! What follows from an edit: blocks that nothing reaches, phis with nothing to choose, and
//! instructions that nothing needs.

use super::replace;
use crate::spirv::{Block, Editor, Function, Id, Index, Instruction, Module};
use rspirv::spirv::{BuiltIn, Op, StorageClass};
use std::collections::{HashMap, HashSet};

/// Whether the instruction only names or decorates its first operand.
pub(super) fn is_annotation(instruction: &Instruction) -> bool {
    instruction
        .op()
        .is_some_and(|op| op.is_annotation() || matches!(op, Op::Name | Op::MemberName))
}

/// The blocks that the last instruction of `block` may go to, in order.
pub(super) fn successors(index: &Index, block: Block) -> Vec<Id> {
    let ids = block
        .instructions
        .last()
        .into_iter()
        .flat_map(|it| index.used_ids(it));
    ids.filter(|&id| index.definition(id).is_some_and(|it| it.is(Op::Label)))
        .collect()
}

/// The `OpSelectionMerge` or `OpLoopMerge` of a block that has one.
pub(super) fn merge_of(block: Block<'_>) -> Option<&Instruction> {
    let second_last = block.instructions.iter().rev().nth(1)?;
    (second_last.is(Op::SelectionMerge) || second_last.is(Op::LoopMerge)).then_some(second_last)
}

pub(super) fn branch(target: Id) -> Instruction {
    Instruction::new(Op::Branch, None, None, [target])
}

/// Makes the blocks and phis agree with the branches again.
pub(super) fn flow(mut module: Module) -> Option<Module> {
    for step in [remove_unreachable, mend_phis, join_blocks] {
        loop {
            let index = Index::of(&module.words).ok()?;
            let mut editor = Editor::new(&index);
            index
                .functions()
                .for_each(|function| step(&mut editor, function));
            let next = editor.finish().ok()?;
            if next == module {
                break;
            }
            module = next;
        }
    }
    Some(module)
}

/// A block that a merge instruction names must stay, and keeps nothing but a terminator.
fn remove_unreachable(editor: &mut Editor, function: Function) {
    let index = editor.index;
    let (mut reached, mut named) = (HashSet::new(), HashMap::new());
    let mut pending = Vec::from_iter(function.blocks().next());
    while let Some(block) = pending.pop() {
        if !reached.insert(block.label) {
            continue;
        }
        pending.extend(
            successors(index, block)
                .into_iter()
                .filter_map(|it| index.block(it)),
        );
        if let Some(merge) = merge_of(block) {
            named.insert(
                merge.operands[0],
                Instruction::new(Op::Unreachable, None, None, []),
            );
            if merge.is(Op::LoopMerge) {
                named.insert(merge.operands[1], branch(block.label));
            }
        }
    }
    for block in function.blocks().filter(|it| !reached.contains(&it.label)) {
        let Some(((last, others), label)) = block
            .instructions
            .split_last()
            .zip(index.definition(block.label))
        else {
            continue;
        };
        others.iter().for_each(|it| editor.remove(it));
        match named.remove(&block.label) {
            Some(terminator) => *editor.edit(last) = terminator,
            None => [label, last].into_iter().for_each(|it| editor.remove(it)),
        }
    }
}

/// A phi takes its first value from a block that is new to it.
fn mend_phis(editor: &mut Editor, function: Function) {
    let index = editor.index;
    let mut predecessors = HashMap::<Id, Vec<Id>>::new();
    for block in function.blocks() {
        for next in HashSet::<Id>::from_iter(successors(index, block)) {
            predecessors.entry(next).or_default().push(block.label);
        }
    }

    for block in function.blocks() {
        for phi in block.instructions.iter().filter(|it| it.is(Op::Phi)) {
            let known: Vec<_> = phi
                .operands
                .chunks(2)
                .filter(|pair| index.definition(pair[0]).is_some())
                .collect();
            let Some(first) = known.first() else {
                continue;
            };
            let pair_from = |&parent: &Id| {
                [
                    known
                        .iter()
                        .find(|pair| pair.last() == Some(&parent))
                        .unwrap_or(first)[0],
                    parent,
                ]
            };
            let pairs: Vec<_> = predecessors
                .get(&block.label)
                .into_iter()
                .flatten()
                .map(pair_from)
                .collect();
            let values: HashSet<_> = pairs
                .iter()
                .map(|pair| pair[0])
                .filter(|&it| Some(it) != phi.result)
                .collect();
            match Vec::from_iter(values)[..] {
                // One replacement a round for each function, since a second could name the first.
                [only] => return replace(editor, phi, only),
                _ if pairs.len() * 2 == phi.operands.len()
                    && pairs
                        .iter()
                        .all(|pair| phi.operands.chunks(2).any(|it| it == pair)) => {}
                _ => editor.edit(phi).operands = pairs.concat(),
            }
        }
    }
}

/// Joins a block to the one before it, where that is the only way in.
fn join_blocks(editor: &mut Editor, function: Function) {
    let index = editor.index;
    let mut mentions = HashMap::<Id, usize>::new();
    for instruction in function.body().filter(|it| !it.is(Op::Phi)) {
        index
            .used_ids(instruction)
            .for_each(|id| *mentions.entry(id).or_default() += 1);
    }
    let blocks: Vec<_> = function.blocks().collect();
    let mut first_of_run = blocks.first().map_or(0, |it| it.label);
    for pair in blocks.windows(2) {
        let (last, label) = (pair[0].instructions.last(), index.definition(pair[1].label));
        let is_only_way = last
            .is_some_and(|it| it.is(Op::Branch) && it.operands[0] == pair[1].label)
            && merge_of(pair[0]).is_none()
            && mentions[&pair[1].label] == 1;
        match last.zip(label).filter(|_| is_only_way) {
            Some((last, label)) => {
                editor.remove(last);
                replace(editor, label, first_of_run);
            }
            None => first_of_run = pair[1].label,
        }
    }
}

/// Whether an instruction in a function matters only for its result.
pub(super) fn is_pure(index: &Index, instruction: &Instruction) -> bool {
    use Op::*;
    let writes_through_pointer = instruction.is(ExtInst)
        && index.used_ids(instruction).any(|id| {
            index
                .pointer_type(id)
                .is_some_and(|it| it.class != StorageClass::Input)
        });
    let has_effect = matches!(
        instruction.op(),
        Some(
            Label
                | Function
                | FunctionParameter
                | FunctionCall
                | ReportIntersectionKHR
                | RayQueryProceedKHR
                | AtomicFAddEXT
                | AtomicFMinEXT
                | AtomicFMaxEXT
        )
    );
    instruction.result.is_some()
        && !has_effect
        && !writes_through_pointer
        && !instruction.is_within(AtomicExchange, AtomicXor)
}

/// The ids that nothing with an effect needs. Outputs and `kept` count as needed.
fn dead_but_for(index: &Index, kept: &HashSet<Id>) -> HashSet<Id> {
    let mut pending: Vec<Id> = index
        .entries()
        .iter()
        .map(|it| it.function)
        .chain(kept.iter().copied())
        .collect();
    for global in index.globals() {
        let is_output =
            global.is(Op::Variable) && global.operands[0] == StorageClass::Output as u32;
        match global.result {
            Some(id) if is_output || index.builtin(id) == Some(BuiltIn::WorkgroupSize as u32) => {
                pending.push(id)
            }
            None if !is_annotation(global) && !global.is(Op::EntryPoint) => {
                pending.extend(index.used_ids(global))
            }
            _ => {}
        }
    }
    let mut dead: HashSet<Id> = index
        .instructions()
        .iter()
        .filter_map(|it| it.result)
        .collect();
    while let Some(id) = pending.pop() {
        let Some(definition) = index.definition(id).filter(|_| dead.remove(&id)) else {
            continue;
        };
        pending.extend(index.used_ids(definition).chain(definition.result_type));
        for instruction in index.function(id).map_or(&[][..], |it| it.instructions) {
            if !is_pure(index, instruction) {
                pending.extend(index.used_ids(instruction).chain(instruction.result));
            }
        }
    }
    dead
}

pub(super) fn dead(index: &Index) -> HashSet<Id> {
    dead_but_for(index, &HashSet::new())
}

/// Removes what nothing needs, apart from `kept`, which an earlier try could not remove.
pub(super) fn sweep(module: &Module, kept: &HashSet<Id>) -> Option<Module> {
    let index = Index::of(&module.words).ok()?;
    let mut editor = Editor::new(&index);
    remove_all(&mut editor, &dead_but_for(&index, kept));
    editor.finish().ok()
}

/// Removes definitions, a function with its whole body, and a variable from the interfaces too.
pub(super) fn remove_all(editor: &mut Editor, ids: &HashSet<Id>) {
    let index = editor.index;
    for &id in ids {
        let whole = index
            .function(id)
            .map(|it| it.instructions)
            .or(index.definition(id).map(std::slice::from_ref));
        whole.into_iter().flatten().for_each(|it| editor.remove(it));
    }
    for (declaration, entry) in index
        .globals()
        .filter(|it| it.is(Op::EntryPoint))
        .zip(index.entries())
    {
        let operands = &mut editor.edit(declaration).operands;
        let mut interface = operands.split_off(declaration.operands.len() - entry.interface.len());
        interface.retain(|id| !ids.contains(id));
        operands.extend(interface);
    }
}
