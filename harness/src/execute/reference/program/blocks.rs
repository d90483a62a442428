//! Lays out the blocks of each function, in an order that makes lanes reconverge.
//!
//! A subgroup always runs the earliest block at which any of its lanes wait. Here a construct's
//! merge block comes after all that is inside it, and a loop's continue target after its body. So
//! lanes that part at a branch wait at its merge block for the others:
//!
//! ```text
//! 0  header      lanes 0 and 1 go to 1, lanes 2 and 3 to 2
//! 1    then      lanes 0 and 1 go on to 3, and wait, since 2 is earlier
//! 2    else
//! 3  merge       all four lanes
//! ```

use super::decode::{Decoder, gather};
use super::{Detail, Edge, Jump, Move, Operand};
use crate::execute::reference::stop::{Result, Stop};
use crate::execute::reference::value::{Value, ones};
use crate::spirv::{Block, Function, Id, Index, Instruction};
use rspirv::spirv::Op;
use std::collections::{HashMap, HashSet};

/// A function's blocks, in the order that they run in.
struct Ordered<'a> {
    blocks: Vec<Block<'a>>,
    /// The position of each label.
    positions: HashMap<Id, usize>,
    /// The position of the first block in the whole program.
    first: usize,
    /// The slots in which each phi's next value waits, since it may still be read for another's.
    incoming: HashMap<Id, Operand>,
}

fn targets(index: &Index, block: Block) -> Vec<Id> {
    match block.instructions.last() {
        Some(last) if last.is(Op::Branch) => last.operands.clone(),
        Some(last) if last.is(Op::BranchConditional) || last.is(Op::Switch) => {
            index.used_ids(last).skip(1).collect()
        }
        _ => Vec::new(),
    }
}

/// The merge block, and for a loop then the continue target.
fn exits(block: Block<'_>) -> &[Id] {
    for instruction in block.instructions.iter().rev() {
        match instruction.op() {
            Some(Op::SelectionMerge) => return &instruction.operands[..1],
            Some(Op::LoopMerge) => return &instruction.operands[..2],
            _ => {}
        }
    }
    &[]
}

/// The reverse of a depth-first order in which the exits are visited first.
fn structured_order<'a>(index: &'a Index, function: Function<'a>) -> Vec<Block<'a>> {
    let successors = |block: Block| {
        let exits = exits(block).iter().rev().copied();
        targets(index, block)
            .into_iter()
            .chain(exits)
            .collect::<Vec<_>>()
    };
    let mut path = Vec::from_iter(function.blocks().next().map(|it| (it, successors(it))));
    let mut seen: HashSet<_> = path.iter().map(|(block, _)| block.label).collect();
    let mut order = Vec::new();
    while let Some((block, unvisited)) = path.last_mut() {
        match unvisited.pop() {
            Some(label) if seen.insert(label) => {
                path.extend(index.block(label).map(|next| (next, successors(next))));
            }
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

impl Ordered<'_> {
    /// For each block, the first that every way on from it passes. A back edge counts as leading to
    /// the loop's merge block.
    fn rejoins(&self, index: &Index) -> Vec<Option<usize>> {
        let end = self.blocks.len();
        let mut rejoins = vec![end; end];
        for (position, &block) in self.blocks.iter().enumerate().rev() {
            let forward = |label: Id| {
                let target = *self.positions.get(&label)?;
                if target > position {
                    return Some(target);
                }
                let merge = self.positions.get(exits(self.blocks[target]).first()?)?;
                Some(*merge).filter(|&merge| merge > position)
            };
            let meet = |mut a: usize, mut b: usize| {
                while a != b {
                    if a < b {
                        a = rejoins[a]
                    } else {
                        b = rejoins[b]
                    }
                }
                a
            };
            let targets = targets(index, block).into_iter();
            rejoins[position] = targets
                .map(|it| forward(it).unwrap_or(end))
                .reduce(meet)
                .unwrap_or(end);
        }
        rejoins
            .into_iter()
            .map(|it| (it < end).then_some(self.first + it))
            .collect()
    }
}

impl<'a> Decoder<'a> {
    pub fn read_functions(&mut self) -> Result<()> {
        let functions = self.index.call_tree(self.entry.function);
        self.functions = functions.iter().map(|it| it.id).zip(0..).collect();
        functions
            .into_iter()
            .try_for_each(|function| self.read_function(function))
    }

    fn read_function(&mut self, function: Function<'a>) -> Result<()> {
        let blocks = structured_order(self.index, function);
        let mut ordered = Ordered {
            positions: blocks.iter().map(|block| block.label).zip(0..).collect(),
            first: self.program.blocks.len(),
            incoming: HashMap::new(),
            blocks,
        };
        for phi in function.body().filter(|it| it.is(Op::Phi)) {
            let id = phi.result.unwrap_or_default();
            ordered
                .incoming
                .insert(id, self.allocate(self.type_of(id)?, Value::default())?);
        }
        self.program.functions.push(ordered.first);
        for (&block, rejoin) in ordered.blocks.iter().zip(ordered.rejoins(self.index)) {
            self.program.blocks.push(self.program.steps.len());
            for instruction in block.instructions {
                let step = match instruction.op() {
                    Some(Op::Phi) => {
                        let mut step = self.bare_step(Op::Phi, instruction)?;
                        let waiting = ordered.incoming[&instruction.result.unwrap_or_default()];
                        let moves = gather([(waiting.slot, waiting.len)], step.result.slot);
                        step.detail = Detail::Moves(moves);
                        step
                    }
                    Some(op @ (Op::Branch | Op::BranchConditional | Op::Switch)) => {
                        let mut step = self.bare_step(op, instruction)?;
                        let mut jump = Jump {
                            edges: self.edges(&ordered, block)?,
                            cases: Vec::new(),
                            rejoin,
                        };
                        if op != Op::Branch {
                            step.arguments.push(self.operand(instruction.operands[0])?);
                        }
                        if op == Op::Switch {
                            jump.cases = cases(instruction, step.arguments[0].scalar.width);
                        }
                        step.detail = Detail::Jump(jump);
                        step
                    }
                    _ => {
                        self.read_instruction(instruction)?;
                        continue;
                    }
                };
                self.program.steps.push(step);
            }
        }
        Ok(())
    }

    fn edges(&mut self, ordered: &Ordered, from: Block) -> Result<Vec<Edge>> {
        let mut edges = Vec::new();
        for label in targets(self.index, from) {
            let missing = || Stop::Unsupported("a branch to no block".into());
            let position = *ordered.positions.get(&label).ok_or_else(missing)?;
            let mut moves = Vec::new();
            for phi in ordered.blocks[position]
                .instructions
                .iter()
                .filter(|it| it.is(Op::Phi))
            {
                let to = ordered.incoming[&phi.result.unwrap_or_default()];
                for &[value, parent] in phi.operands.as_chunks().0 {
                    if parent == from.label {
                        moves.push(Move {
                            from: self.operand(value)?.slot,
                            to: to.slot,
                            len: to.len,
                        });
                    }
                }
            }
            edges.push(Edge {
                block: ordered.first + position,
                moves,
            });
        }
        Ok(edges)
    }
}

fn cases(switch: &Instruction, width: u8) -> Vec<u64> {
    let words = if width == 64 { 2 } else { 1 };
    let number = |case: &[u32]| {
        let bits = case[..words]
            .iter()
            .rev()
            .fold(0, |bits, &word| bits << 32 | u64::from(word));
        bits & ones(width)
    };
    switch.operands[2..]
        .chunks_exact(words + 1)
        .map(number)
        .collect()
}
