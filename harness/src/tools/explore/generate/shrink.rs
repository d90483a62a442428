//! Makes a failing program smaller, with what only the generator knows: the value of each
//! expression.
//!
//! [`reduce`](crate::tools::reduce) edits text, so it must keep whatever computes the operands that
//! a fault needs. Here an expression can give way to its own value, read from a buffer where no
//! compiler can fold it, and a part of a statement can be stored by itself. Where a driver takes
//! `>>` of an `int` as unsigned:
//!
//! ```hlsl
//! sum = sum * 31u ^ uint((-int(group.x) >> (v4 & 31)) + 7);
//! values[slot].v9 = -int(group.x) >> (v4 & 31);           // a part is stored by itself
//! values[slot].v9 = values[slot].v10 >> 3;                // its operands give way to their values
//! ```
//!
//! Nothing then needs the stage or the other invocations, so those go too. What is left is the
//! fault's [cause](crate::tools::explore::cause) and little else, whichever seed it came from.
//!
//! An edit need not keep the program's meaning, since the golden is evaluated anew.

use super::Blueprint;
use super::program::*;
use super::walk::Part;
use super::work::{self, Work};
use hlslc::builtins::Stage;
use std::collections::HashSet;
use std::time::Instant;

/// Vulkan promises workgroups of this many invocations.
const LONGEST_LINE: u32 = 128;
/// What a place for a stored part holds at first, so that a lost store of zero shows.
const UNWRITTEN: i128 = 7777;

/// Gives the edits of the part at a position, the boldest first, or `None` past the last part.
type Tactic = fn(&Blueprint, usize) -> Option<Vec<Blueprint>>;
/// Tells the kind of part that a tactic edits.
type Kind<T> = for<'a> fn(Part<'a>) -> Option<&'a mut T>;

const TACTICS: [Tactic; 6] = [
    Blueprint::with_fewer_phases,
    Blueprint::with_fewer_statements,
    Blueprint::with_a_statement_unwrapped,
    Blueprint::with_less_work,
    Blueprint::with_a_part_stored,
    Blueprint::with_a_simpler_expression,
];

const PHASES: Kind<Vec<Phase>> = |part| match part {
    Part::Phases(phases) => Some(phases),
    _ => None,
};
const BLOCK: Kind<Vec<Statement>> = |part| match part {
    Part::Block(block) => Some(block),
    _ => None,
};
const EXPR: Kind<Expr> = |part| match part {
    Part::Expr(expr) => Some(expr),
    _ => None,
};

impl Blueprint {
    /// Tries ever smaller programs, and goes on from each that `still_fails`.
    pub fn shrink(
        mut self,
        deadline: Instant,
        mut still_fails: impl FnMut(&Blueprint) -> anyhow::Result<bool>,
    ) -> anyhow::Result<()> {
        let mut tried = HashSet::new();
        loop {
            let size_before = self.size();
            for tactic in TACTICS {
                let (mut position, mut first) = (0, 0);
                'parts: while let Some(edited) = tactic(&self, position) {
                    for (index, mut candidate) in edited.into_iter().enumerate().skip(first) {
                        if Instant::now() > deadline {
                            return Ok(());
                        }
                        candidate.program.tidy();
                        if candidate.size() < self.size()
                            && candidate.has_meaning()
                            && tried.insert(candidate.files())
                            && still_fails(&candidate)?
                        {
                            // The edits before this one have just been tried on much the same part.
                            (self, first) = (candidate, index);
                            continue 'parts;
                        }
                    }
                    (position, first) = (position + 1, 0);
                }
            }
            if self.size() == size_before {
                return Ok(());
            }
        }
    }

    /// Each edit that is kept lowers this, so shrinking ends.
    fn size(&mut self) -> (usize, bool, u32) {
        let values = self.program.values();
        let mut weight = 0;
        self.program.walk(&mut |part| {
            weight += match part {
                Part::Phases(phases) => 8 * phases.len(),
                Part::Block(block) => {
                    let is_plain = |it: &&Statement| matches!(it, Statement::Assign(_, None, _));
                    20 * block.len() - 12 * block.iter().filter(is_plain).count()
                }
                Part::Expr(expr) => match expr.node {
                    Node::Literal(_) | Node::Read(_) => 1,
                    Node::Input(_) | Node::Counter(_) => 8,
                    _ => 4,
                },
                Part::Variable(variable) if values.contains(&variable) => 1,
                Part::Variable(_) => 8,
                Part::Function(_) => 100,
            }
        });
        (weight, self.host != Stage::Compute, self.work.slots())
    }

    fn has_meaning(&mut self) -> bool {
        self.program.is_well_scoped(self.host == Stage::Pixel) && self.evaluate().is_some()
    }

    /// Calls `change` on the part at `position` among those of its kind.
    fn at<T>(&mut self, kind: Kind<T>, position: usize, mut change: impl FnMut(&mut T)) {
        let mut count = 0;
        self.program.walk(&mut |part| {
            if let Some(own) = kind(part) {
                if count == position {
                    change(own);
                }
                count += 1;
            }
        });
    }

    /// A copy for each of the `replacements` of one part. Those may add variables to the program.
    fn replace<T: Clone>(
        &self,
        kind: Kind<T>,
        position: usize,
        replacements: impl FnOnce(T, &mut Blueprint) -> Vec<T>,
    ) -> Option<Vec<Blueprint>> {
        let (mut base, mut old) = (self.clone(), None);
        base.at(kind, position, |own| old = Some(own.clone()));
        let replacements = replacements(old?, &mut base);
        let with = |new: T| {
            let mut edited = base.clone();
            edited.at(kind, position, |own| own.clone_from(&new));
            edited
        };
        Some(replacements.into_iter().map(with).collect())
    }

    fn with_fewer_phases(&self, position: usize) -> Option<Vec<Blueprint>> {
        self.replace(PHASES, position, |phases, _| {
            let unwrapped = each_replaced(&phases, |phase| match phase {
                Phase::Repeat(_, inside) => vec![inside.clone()],
                _ => Vec::new(),
            });
            [without_runs(&phases), unwrapped].concat()
        })
    }

    fn with_fewer_statements(&self, position: usize) -> Option<Vec<Blueprint>> {
        self.replace(BLOCK, position, |block, _| without_runs(&block))
    }

    fn with_a_statement_unwrapped(&self, position: usize) -> Option<Vec<Blueprint>> {
        self.replace(BLOCK, position, |block, base| {
            each_replaced(&block, |statement| match statement {
                Statement::If(_, then, otherwise) => vec![then.clone(), otherwise.clone()],
                Statement::Loop(_, _, body) => vec![body.clone()],
                Statement::Switch(_, cases) => {
                    let goes_on = |it: &&Statement| !matches!(it, Statement::Break);
                    cases
                        .iter()
                        .map(|case| case.iter().take_while(goes_on).cloned().collect())
                        .collect()
                }
                Statement::Assign(place, Some(_), value) => {
                    vec![vec![Statement::Assign(place.clone(), None, value.clone())]]
                }
                Statement::Call {
                    result,
                    function,
                    arguments,
                } => Vec::from_iter(base.inlined(*function, arguments, *result)),
                _ => Vec::new(),
            })
        })
    }

    /// What stands for a call once the function's variables are those of the entry point. So it
    /// must be the only call that is left.
    fn inlined(
        &mut self,
        function: usize,
        arguments: &[usize],
        result: usize,
    ) -> Option<Vec<Statement>> {
        let mut calls = Vec::new();
        self.program.walk(&mut |part| {
            if let Part::Function(called) = part {
                calls.push(called);
            }
        });
        // The walk starts in the entry point.
        if calls[0] != function || calls[1..].contains(&function) {
            return None;
        }
        let Function {
            parameters, body, ..
        } = &self.program.functions[&function];
        let (Statement::Return(value), rest) = body.split_last()? else {
            return None;
        };
        let pass = |(&to, &from): (&usize, &usize)| Statement::Copy {
            to: to.into(),
            from: from.into(),
        };
        let mut statements: Vec<_> = parameters.iter().zip(arguments).map(pass).collect();
        statements.extend_from_slice(rest);
        statements.push(Statement::Assign(result.into(), None, value.clone()));
        Some(statements)
    }

    fn with_a_part_stored(&self, position: usize) -> Option<Vec<Blueprint>> {
        self.replace(BLOCK, position, |block, base| {
            each_replaced(&block, |statement| {
                let mut parts = Vec::new();
                statement
                    .clone()
                    .walk_heading(&mut |part| parts.extend(EXPR(part).cloned()));
                parts.retain(|it| !matches!(it.node, Node::Literal(_)));
                parts
                    .into_iter()
                    .map(|part| vec![base.store(part)])
                    .collect()
            })
        })
    }

    fn store(&mut self, value: Expr) -> Statement {
        // The golden does not know the sign of a float's zero.
        let value = match value.scalar {
            Scalar::Float => value.converted(INT),
            own => value.converted(in_a_buffer(own)),
        };
        let firsts = vec![vec![UNWRITTEN; value.width]; self.work.slots() as usize];
        let kind = Type::Vector(value.scalar, value.width);
        let variable = self.program.add_variable(kind, Storage::Value, firsts);
        Statement::Assign(variable.into(), None, value)
    }

    fn with_a_simpler_expression(&self, position: usize) -> Option<Vec<Blueprint>> {
        self.replace(EXPR, position, |mut expr, base| {
            if matches!(expr.node, Node::Literal(_)) {
                return Vec::new();
            }
            let [firsts, lasts] = self.values_at(position, expr.width);
            let mut simpler = vec![Expr {
                node: Node::Literal(firsts[0].clone()),
                ..expr
            }];
            if lasts != firsts {
                simpler.push(base.read_of(&expr, lasts));
            }
            simpler.insert(1, base.read_of(&expr, firsts));
            let own_type = (expr.scalar, expr.width);
            expr.walk(&mut |part| {
                let is_alike = |it: &&mut Expr| (it.scalar, it.width) == own_type;
                simpler.extend(EXPR(part).filter(is_alike).cloned());
            });
            simpler
        })
    }

    /// The first value in each slot of the expression at `position`, and the last. A slot that
    /// never comes to it takes another's.
    fn values_at(&self, position: usize, width: usize) -> [Vec<Vec<i128>>; 2] {
        let mut watching = self.clone();
        watching.at(EXPR, position, |own| {
            own.node = Node::Watched(Box::new(own.clone()))
        });
        let all = watching.evaluate().expect("watching changes nothing");
        let any = all.iter().find_map(|it| it.watched.first().cloned());
        let any = any.unwrap_or(vec![1; width]);
        [<[_]>::first, <[_]>::last].map(|end| {
            all.iter()
                .map(|it| end(&it.watched[..]).unwrap_or(&any).clone())
                .collect()
        })
    }

    /// An expression of the type of `like`, that reads each slot's value from the buffer.
    fn read_of(&mut self, like: &Expr, values: Vec<Vec<i128>>) -> Expr {
        let (scalar, width) = (in_a_buffer(like.scalar), like.width);
        let variable =
            self.program
                .add_variable(Type::Vector(scalar, width), Storage::Value, values);
        let read = Expr {
            scalar,
            width,
            node: Node::Read(variable.into()),
        };
        match like.scalar {
            Scalar::Bool => read.with(Binary::NotEqual, 0),
            own => read.converted(own),
        }
    }

    /// The program in one workgroup of a compute shader, with all of its slots or half of them.
    fn with_less_work(&self, position: usize) -> Option<Vec<Blueprint>> {
        if position > 0 {
            return None;
        }
        let mut reads_builtins = false;
        self.clone().program.walk(&mut |part| {
            reads_builtins |= EXPR(part).is_some_and(|it| matches!(it.node, Node::Input(_)));
        });
        if reads_builtins && !work::has_workgroups(self.host) {
            return None;
        }
        let (slots, half) = (self.work.slots(), self.work.slots() / 2);
        let kept = [0..1, 0..half, half..slots, 0..slots].into_iter();
        let with_slots = |kept: std::ops::Range<u32>| {
            let mut edited = self.clone();
            (edited.host, edited.work) = (Stage::Compute, Work::line(kept.len() as u32));
            for Variable {
                storage,
                first_values,
                ..
            } in &mut edited.program.variables
            {
                let count = first_values.len();
                first_values.rotate_left(kept.start as usize % count);
                if *storage == Storage::Value {
                    first_values.truncate(kept.len());
                }
            }
            edited
        };
        Some(
            kept.filter(|it| (1..=LONGEST_LINE).contains(&(it.end - it.start)))
                .map(with_slots)
                .collect(),
        )
    }
}

/// The nearest type that a buffer can hold with no further feature.
fn in_a_buffer(scalar: Scalar) -> Scalar {
    match scalar {
        Scalar::Bool => UINT,
        Scalar::Int { bits, is_signed } => Scalar::Int {
            bits: bits.max(32),
            is_signed,
        },
        Scalar::Float => Scalar::Float,
    }
}

/// `all` without everything, without each half, each quarter, and so on down to single items.
fn without_runs<T: Clone>(all: &[T]) -> Vec<Vec<T>> {
    let mut shorter = Vec::new();
    let mut length = all.len().next_power_of_two();
    while length > 0 {
        for start in (0..all.len()).step_by(length) {
            shorter.push([&all[..start], &all[all.len().min(start + length)..]].concat());
        }
        length /= 2;
    }
    shorter
}

/// `all` with one item given way to one of its `replacements`, in every way.
fn each_replaced<T: Clone>(
    all: &[T],
    mut replacements: impl FnMut(&T) -> Vec<Vec<T>>,
) -> Vec<Vec<T>> {
    let mut edited = Vec::new();
    for (index, item) in all.iter().enumerate() {
        for new in replacements(item) {
            edited.push([&all[..index], &new, &all[index + 1..]].concat());
        }
    }
    edited
}
