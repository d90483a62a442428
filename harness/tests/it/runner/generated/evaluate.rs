//! What a generated program must give, worked out without any compiler.

use super::program::{Expr, Place, Program, STATICS, Stmt, VARIABLES};
use std::ops::ControlFlow;

enum Jump {
    Break,
    Continue,
    Return(u32),
}

struct Machine<'p> {
    program: &'p Program,
    column: u32,
    depth: u32,
    carried: u32,
    variables: [[u32; 4]; VARIABLES],
    counters: Vec<u32>,
}

/// The pixel's colour. Its last channel is also its depth, in 1024ths.
pub fn pixel(program: &Program, column: u32) -> [u32; 4] {
    let mut machine = Machine {
        program,
        column,
        depth: 0,
        carried: 0,
        variables: [[1, 2, 3, 4]; VARIABLES],
        counters: Vec::new(),
    };
    let (result, carried) = machine.call(program.0.len() - 1, column, 5);
    [
        result,
        carried,
        digest(&machine.variables[..STATICS]),
        machine.depth,
    ]
}

fn digest(variables: &[[u32; 4]]) -> u32 {
    variables
        .as_flattened()
        .iter()
        .fold(0, |all, value| all.wrapping_mul(31).wrapping_add(*value))
}

fn binary(op: &str, a: u32, b: u32) -> u32 {
    match op {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<<" => a.wrapping_shl(b),
        ">>" => a.wrapping_shr(b),
        "/" => a / (b | 1),
        "%" => a % (b | 1),
        "<" => (a < b).into(),
        "==" => (a == b).into(),
        "&&" => (a != 0 && b != 0).into(),
        _ => (a != 0 || b != 0).into(),
    }
}

impl Machine<'_> {
    /// Returns the result and the `inout` parameter.
    fn call(&mut self, function: usize, given: u32, carried: u32) -> (u32, u32) {
        let caller = (
            self.variables,
            std::mem::replace(&mut self.carried, carried),
            std::mem::take(&mut self.counters),
        );
        (STATICS..VARIABLES)
            .for_each(|variable| self.variables[variable] = [given, variable as u32, carried, 7]);
        let result = match self.block(&self.program.0[function]) {
            ControlFlow::Break(Jump::Return(value)) => value,
            _ => digest(&self.variables[STATICS..]),
        };
        self.variables[STATICS..].copy_from_slice(&caller.0[STATICS..]);
        self.counters = caller.2;
        (result, std::mem::replace(&mut self.carried, caller.1))
    }

    fn place(&mut self, place: &Place) -> &mut u32 {
        match place {
            Place::Fixed(variable, index) => &mut self.variables[*variable][*index],
            Place::Indexed(variable, index) => {
                let index = self.value(index) as usize & 3;
                &mut self.variables[*variable][index]
            }
            Place::Carried => &mut self.carried,
            Place::Depth => &mut self.depth,
        }
    }

    fn value(&mut self, expr: &Expr) -> u32 {
        match expr {
            Expr::Literal(value) => *value,
            Expr::Column => self.column,
            Expr::Counter(depth) => self.counters[*depth],
            Expr::Read(place) => *self.place(place),
            Expr::Binary(op, operands) => {
                binary(op, self.value(&operands[0]), self.value(&operands[1]))
            }
            Expr::Choose(operands) => {
                let chosen = if self.value(&operands[0]) != 0 { 1 } else { 2 };
                self.value(&operands[chosen])
            }
        }
    }

    fn block(&mut self, block: &[Stmt]) -> ControlFlow<Jump> {
        block.iter().try_for_each(|stmt| self.statement(stmt))
    }

    fn statement(&mut self, stmt: &Stmt) -> ControlFlow<Jump> {
        match stmt {
            Stmt::Assign(place, op, value) => {
                let (value, target) = (self.value(value), self.place(place));
                *target = op.map_or(value, |op| binary(op, *target, value));
                self.depth &= 1023;
            }
            Stmt::Copy(to, from) => self.variables[*to] = self.variables[*from],
            Stmt::Call(target, function, argument, (variable, index)) => {
                let given = self.value(argument);
                let (result, carried) =
                    self.call(*function, given, self.variables[*variable][*index]);
                self.variables[*variable][*index] = carried;
                *self.place(target) = result;
            }
            Stmt::If(test, yes, no) => {
                let chosen = if self.value(test) & 1 == 1 { yes } else { no };
                self.block(chosen)?;
            }
            Stmt::Loop(count, _, body) => {
                for counter in 0..*count {
                    self.counters.push(counter);
                    let flow = self.block(body);
                    self.counters.pop();
                    match flow {
                        ControlFlow::Break(Jump::Break) => break,
                        ControlFlow::Break(Jump::Return(_)) => return flow,
                        _ => {}
                    }
                }
            }
            Stmt::Switch(selector, cases) => {
                let first = (self.value(selector) as usize & 3).min(cases.len() - 1);
                match cases[first..].iter().try_for_each(|case| self.block(case)) {
                    ControlFlow::Break(Jump::Break) => {}
                    flow => flow?,
                }
            }
            Stmt::Break => return ControlFlow::Break(Jump::Break),
            Stmt::Continue => return ControlFlow::Break(Jump::Continue),
            Stmt::Return(value) => return ControlFlow::Break(Jump::Return(self.value(value))),
        }
        ControlFlow::Continue(())
    }
}
