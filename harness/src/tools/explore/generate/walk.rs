//! A visit to every part of a program, each before what it holds.

use super::program::*;
use std::collections::BTreeSet;

pub(super) enum Part<'a> {
    Phases(&'a mut Vec<Phase>),
    Block(&'a mut Vec<Statement>),
    Expr(&'a mut Expr),
    /// A mention of the variable.
    Variable(usize),
    /// A call of the function.
    Function(usize),
}

type Visit<'v> = &'v mut dyn FnMut(Part);

impl Program {
    pub fn walk(&mut self, visit: Visit) {
        walk_phases(&mut self.phases, visit);
        for function in self.functions.values_mut().rev() {
            walk_block(&mut function.body, visit);
        }
    }

    /// Drops the functions that nothing calls, and notes which variables are in use.
    pub fn tidy(&mut self) {
        loop {
            let (mut called, mut used) = (BTreeSet::new(), BTreeSet::new());
            self.walk(&mut |part| match part {
                Part::Function(function) => _ = called.insert(function),
                Part::Variable(variable) => _ = used.insert(variable),
                _ => {}
            });
            if called.len() == self.functions.len() {
                self.used = used;
                return;
            }
            self.functions.retain(|number, _| called.contains(number));
        }
    }
}

fn walk_phases(phases: &mut Vec<Phase>, visit: Visit) {
    visit(Part::Phases(phases));
    for phase in phases {
        match phase {
            Phase::Alone(statements) => walk_block(statements, visit),
            Phase::Exchange { value, from, to } => {
                visit(Part::Variable(*to));
                value.walk(visit);
                from.walk(visit);
            }
            Phase::Gather { value, to, .. } => {
                visit(Part::Variable(*to));
                value.walk(visit);
            }
            Phase::Wave(_, value) => value.walk(visit),
            Phase::Repeat(_, phases) => walk_phases(phases, visit),
        }
    }
}

fn walk_block(block: &mut Vec<Statement>, visit: Visit) {
    visit(Part::Block(block));
    for statement in block {
        statement.walk_heading(visit);
        match statement {
            Statement::If(_, then, otherwise) => {
                walk_block(then, visit);
                walk_block(otherwise, visit);
            }
            Statement::Loop(_, _, body) => walk_block(body, visit),
            Statement::Switch(_, cases) => cases.iter_mut().for_each(|it| walk_block(it, visit)),
            _ => {}
        }
    }
}

impl Statement {
    /// Visits all of the statement but its nested blocks.
    pub fn walk_heading(&mut self, visit: Visit) {
        match self {
            Statement::Assign(place, _, value) => {
                value.walk(visit);
                place.walk(visit);
            }
            Statement::Copy { to, from } => {
                to.walk(visit);
                from.walk(visit);
            }
            Statement::Call {
                result,
                function,
                arguments,
            } => {
                visit(Part::Function(*function));
                visit(Part::Variable(*result));
                arguments.iter().for_each(|&it| visit(Part::Variable(it)));
            }
            Statement::OwnAtomic {
                form,
                place,
                value,
                old,
            } => {
                visit(Part::Variable(*old));
                place.walk(visit);
                value.walk(visit);
                if let AtomicForm::ExchangeIfEqual(wanted) = form {
                    wanted.walk(visit);
                }
            }
            Statement::If(value, ..)
            | Statement::Loop(_, value, _)
            | Statement::Switch(value, _)
            | Statement::Return(value)
            | Statement::Put(value)
            | Statement::Atomic(_, value) => value.walk(visit),
            Statement::Break | Statement::Continue | Statement::Discard => {}
        }
    }
}

impl Place {
    fn walk(&mut self, visit: Visit) {
        visit(Part::Variable(self.variable));
        for step in &mut self.steps {
            if let Step::Dynamic(index) = step {
                index.walk(visit);
            }
        }
    }
}

impl Expr {
    pub fn walk(&mut self, visit: Visit) {
        visit(Part::Expr(self));
        let operands: &mut [Expr] = match &mut self.node {
            Node::Literal(_) | Node::Input(_) | Node::Counter(_) => return,
            Node::Read(place) => return place.walk(visit),
            Node::Product(_, matrix, vector) => {
                matrix.walk(visit);
                return vector.walk(visit);
            }
            Node::Swizzle(one, _) | Node::Unary(_, one) | Node::Watched(one) => {
                return one.walk(visit);
            }
            Node::Construct(parts) => parts,
            Node::Binary(_, two) => &mut two[..],
            Node::Ternary(_, three) => &mut three[..],
        };
        operands.iter_mut().for_each(|it| it.walk(visit));
    }
}
