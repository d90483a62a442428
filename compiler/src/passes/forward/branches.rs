//! Makes control flow simpler: a small `if` becomes `select`s, and early exits become `else`s.

use super::{Walk, numbering};
use crate::diagnostic::Span;
use crate::ir::{self, Block, Inst, Op, Stmt, Value};
use crate::scalar::Scalar;
use smallvec::SmallVec;

/// An `if` whose branches together compute more than this keeps its branch.
const MOST_SPECULATED: usize = 4;
/// An `if` with more statements than this is not looked at.
const MOST_STATEMENTS: usize = 32;

/// A local that an `if` stores to, and what each branch leaves in it.
type Choice = (Value, [Option<Value>; 2]);

impl Walk<'_> {
    /// Whether the branches are cheap, can run when they should not, and only change locals.
    pub(super) fn can_flatten(&self, branches: [&Block; 2]) -> bool {
        if branches[0].len() + branches[1].len() > MOST_STATEMENTS {
            return false;
        }
        let mut cost = 0;
        for branch in branches {
            let mut stored: SmallVec<[Value; 4]> = SmallVec::new();
            for stmt in branch {
                let Stmt::Inst(id) = stmt else { return false };
                let inst = &self.function.insts[*id];

                match (inst.op, &inst.arguments[..]) {
                    (Op::Store, &[local @ Value::Local(_), value])
                        if !self.escaped.contains(&local) =>
                    {
                        if self
                            .module
                            .as_vector(self.module.type_of(self.function, value))
                            .is_none()
                        {
                            return false;
                        }
                        stored.push(local);
                    }
                    // The stores move to the end, where this load would miss them.
                    (Op::Load, [local @ Value::Local(_)]) if !stored.contains(local) => {}
                    (Op::Extract(_) | Op::Construct | Op::Shuffle(_), _) => {}
                    _ if self.module.is_hazardous(self.function, inst) => return false,
                    (Op::Access | Op::Resolve | Op::ResolveCounter, _) => return false,
                    (op, _) if numbering::is_pure(op) => cost += 1,
                    _ => return false,
                }
            }
        }
        cost <= MOST_SPECULATED
    }

    /// Runs both branches, and stores what `test` selects. They have been walked once already.
    pub(super) fn flatten(&mut self, test: Value, branches: [Block; 2], out: &mut Block) {
        let mut choices: SmallVec<[Choice; 4]> = SmallVec::new();
        let mut span = Span::NONE;
        for (side, branch) in branches.into_iter().enumerate() {
            for stmt in branch {
                let Stmt::Inst(id) = stmt else { continue };
                let inst = &self.function.insts[id];
                if inst.op != Op::Store {
                    self.instruction(id, out);
                    continue;
                }
                let (local, value) = (inst.arguments[0], self.current(inst.arguments[1]));
                span = inst.span;
                let position = choices
                    .iter()
                    .position(|choice| choice.0 == local)
                    .unwrap_or_else(|| {
                        choices.push((local, [None; 2]));
                        choices.len() - 1
                    });
                choices[position].1[side] = Some(value);
            }
        }
        for (local, values) in choices {
            let Some(given) = values[0].or(values[1]) else {
                continue;
            };
            let ty = self.module.type_of(self.function, given);
            let [yes, no] = values.map(|value| {
                value.unwrap_or_else(|| self.add(Inst::new(Op::Load, ty, &[local], span), out))
            });
            let width = self.module.as_vector(ty).map_or(1, |(_, width)| width);
            let mut mask = test;
            if width > 1 {
                let mask_type = self.module.vector(Scalar::Bool, width);
                mask = self.add(
                    Inst::new(Op::Construct, mask_type, &[test; 4][..width.into()], span),
                    out,
                );
            }
            let chosen = self.add(Inst::new(Op::Select, ty, &[mask, yes, no], span), out);
            let void = self.module.void();
            self.add(Inst::new(Op::Store, void, &[local, chosen], span), out);
        }
    }
}

/// Rewrites a block that `break` leaves so that it needs fewer of them, nesting it at most
/// `levels` deeper. `if c { a; break } b; break` becomes `if c { a } else { b }`.
pub fn remove_breaks(block: &mut Block, levels: u32) {
    let Some(first) = block
        .iter()
        .position(|stmt| ir::breaks(std::slice::from_ref(stmt)))
    else {
        return;
    };
    let mut rest = block.split_off(first + 1);
    let ends_here = matches!(rest[..], [] | [Stmt::Break, ..]);
    match &mut block[first] {
        Stmt::Break => block.truncate(first),
        Stmt::If { yes, no, .. }
            if levels > 0 && (ends_here || ir::leaves(yes) || ir::leaves(no)) =>
        {
            match (ir::leaves(yes), ir::leaves(no)) {
                (true, false) => no.append(&mut rest),
                (false, true) => yes.append(&mut rest),
                _ => {}
            }
            remove_breaks(yes, levels - 1);
            remove_breaks(no, levels - 1);
        }
        _ => block.append(&mut rest),
    }
}
