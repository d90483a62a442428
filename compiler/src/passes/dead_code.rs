//! Removes what has no effect and no use, including the stores to a local that nothing live reads.

use super::memory;
use crate::ir::{self, Block, Function, InstId, LocalId, Module, Op, Stmt, Table, Value, table};
use smallvec::SmallVec;

pub fn run(module: &mut Module) {
    for id in module.live_functions() {
        let function = &mut module.functions[id];
        // An empty `if` keeps its test alive for one round. A few rounds get nearly all, in linear
        // time.
        for _ in 0..4 {
            let is_live = mark(function);
            if !sweep(&mut function.body, &is_live) {
                break;
            }
        }
    }
}

fn mark(function: &Function) -> Table<InstId, bool> {
    let mut pending = Vec::new();
    let mut writers: Table<LocalId, SmallVec<[Value; 2]>> =
        table![SmallVec::new(); function.locals.len()];
    ir::each_stmt(&function.body, &mut |stmt| {
        let Stmt::Inst(id) = *stmt else {
            return pending.extend(stmt.operand());
        };
        let inst = &function.insts[id];
        let stored = (inst.op == Op::Store).then(|| function.root(inst.arguments[0]));
        if inst.op.has_effect() && !matches!(stored, Some(Value::Local(_))) {
            pending.push(Value::Inst(id));
        }
        for written in memory::handed_over(function, inst).chain(stored) {
            if let Value::Local(local) = written {
                writers[local].push(Value::Inst(id));
            }
        }
    });
    let mut is_live: Table<InstId, bool> = table![false; function.insts.len()];
    while let Some(value) = pending.pop() {
        match value {
            Value::Inst(id) if !std::mem::replace(&mut is_live[id], true) => {
                pending.extend(&function.insts[id].arguments)
            }
            Value::Local(local) => pending.extend(std::mem::take(&mut writers[local])),
            _ => {}
        }
    }
    is_live
}

/// Returns whether a branch went.
fn sweep(block: &mut Block, is_live: &Table<InstId, bool>) -> bool {
    let mut removed_branch = false;
    block.retain_mut(|stmt| {
        stmt.blocks_mut()
            .for_each(|inner| removed_branch |= sweep(inner, is_live));
        let is_idle = match stmt {
            Stmt::Inst(id) => return is_live[*id],
            Stmt::If { .. } => stmt.blocks().all(Block::is_empty),
            Stmt::Switch { .. } => stmt
                .blocks()
                .all(|case| matches!(case[..], [] | [Stmt::Break])),
            _ => false,
        };
        removed_branch |= is_idle;
        !is_idle
    });
    removed_branch
}
