//! Edits of branches and loops.

use super::Edit;
use super::tidy::{branch, merge_of, successors};
use crate::spirv::{Block, Index};
use rspirv::spirv::Op;

pub(super) fn first_branches(index: &Index) -> Vec<Edit<'_>> {
    always_taken(index, 0..1)
}

pub(super) fn second_branches(index: &Index) -> Vec<Edit<'_>> {
    always_taken(index, 1..2)
}

/// The cases of a switch after its first.
pub(super) fn cases(index: &Index) -> Vec<Edit<'_>> {
    always_taken(index, 2..usize::MAX)
}

/// A branch always goes to its successor with one of these `ranks`.
fn always_taken(index: &Index, ranks: std::ops::Range<usize>) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for block in index.functions().flat_map(|it| it.blocks()) {
        let Some(last) = block.instructions.last().filter(|it| !it.is(Op::Branch)) else {
            continue;
        };
        for target in successors(index, block)
            .into_iter()
            .take(ranks.end)
            .skip(ranks.start)
        {
            edits.push(Box::new(move |editor| {
                *editor.edit(last) = branch(target);
                if let Some(merge) = merge_of(block).filter(|it| it.is(Op::SelectionMerge)) {
                    editor.remove(merge);
                }
            }));
        }
    }
    edits
}

/// A loop is skipped, or runs its body once.
pub(super) fn loops(index: &Index) -> Vec<Edit<'_>> {
    let mut edits: Vec<Edit> = Vec::new();
    for function in index.functions() {
        let blocks: Vec<Block> = function.blocks().collect();
        for (position, &header) in blocks.iter().enumerate() {
            let Some((merge, last)) = merge_of(header)
                .filter(|it| it.is(Op::LoopMerge))
                .zip(header.instructions.last())
            else {
                continue;
            };
            let (exit, later) = (merge.operands[0], blocks[position..].to_vec());
            edits.push(Box::new(move |editor| {
                editor.remove(merge);
                *editor.edit(last) = branch(exit);
            }));
            edits.push(Box::new(move |editor| {
                editor.remove(merge);
                for &block in &later {
                    let targets = successors(index, block);
                    let is_exit_test = targets.contains(&exit)
                        && merge_of(block).is_none_or(|it| it.is(Op::LoopMerge));
                    let target = match targets.iter().find(|&&it| it != exit) {
                        _ if targets.contains(&header.label) => exit,
                        Some(&inside) if is_exit_test => inside,
                        _ => continue,
                    };
                    block
                        .instructions
                        .last()
                        .into_iter()
                        .for_each(|it| *editor.edit(it) = branch(target));
                }
            }));
        }
    }
    edits
}
