//! Whether each jump and each counter of a program stands where the languages allow it. Shrinking
//! may leave one outside its loop, in code that the evaluator never comes to.

use super::program::*;
use super::walk::Part;

#[derive(Clone, Copy, Default)]
struct Allowed {
    loops: usize,
    can_break: bool,
    can_return: bool,
    can_discard: bool,
}

impl Program {
    pub fn is_well_scoped(&mut self, can_discard: bool) -> bool {
        let in_entry_point = Allowed {
            can_discard,
            ..Allowed::default()
        };
        let in_function = Allowed {
            can_return: true,
            ..in_entry_point
        };
        let is_whole = |function: &mut Function| {
            matches!(function.body.last(), Some(Statement::Return(_)))
                && in_function.admits(&mut function.body)
        };
        self.functions.values_mut().all(is_whole) && in_entry_point.admits_phases(&mut self.phases)
    }
}

impl Allowed {
    fn admits_phases(self, phases: &mut [Phase]) -> bool {
        phases.iter_mut().all(|phase| match phase {
            Phase::Alone(statements) => self.admits(statements),
            Phase::Repeat(_, inside) => self.admits_phases(inside),
            Phase::Exchange { .. } | Phase::Gather { .. } | Phase::Wave(..) => true,
        })
    }

    fn admits(self, block: &mut [Statement]) -> bool {
        block
            .iter_mut()
            .all(|it| self.has_counters_of(it) && self.admits_jumps_of(it))
    }

    fn has_counters_of(self, statement: &mut Statement) -> bool {
        let mut has_all = true;
        statement.walk_heading(&mut |part| {
            if let Part::Expr(Expr {
                node: Node::Counter(depth),
                ..
            }) = part
            {
                has_all &= *depth < self.loops;
            }
        });
        has_all
    }

    fn admits_jumps_of(self, statement: &mut Statement) -> bool {
        let breakable = Allowed {
            can_break: true,
            ..self
        };
        match statement {
            Statement::If(_, then, otherwise) => self.admits(then) && self.admits(otherwise),
            Statement::Loop(_, _, body) => Allowed {
                loops: self.loops + 1,
                ..breakable
            }
            .admits(body),
            // GLSL wants a statement after the last label.
            Statement::Switch(_, cases) => {
                cases.last().is_some_and(|it| !it.is_empty())
                    && cases.iter_mut().all(|it| breakable.admits(it))
            }
            Statement::Break => self.can_break,
            Statement::Continue => self.loops > 0,
            Statement::Return(_) => self.can_return,
            Statement::Discard => self.can_discard,
            _ => true,
        }
    }
}
