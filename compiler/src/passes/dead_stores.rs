//! Removes stores that nothing can see: to a private global that is never read, and those
//! overwritten with nothing in between that could read them. An output's last store always stays,
//! since the pipeline reads it.

use super::memory::{self, MemoryKind, PartPath};
use crate::ir::{Block, Function, GlobalId, Module, Op, Stmt, Table, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Bounds the search among the parts of one variable.
const PARTS_REMEMBERED: usize = 32;

/// Returns whether any store went.
pub fn run(module: &mut Module) -> bool {
    let mut removed = false;
    let is_read = memory::globals_touched_by(module, Op::Load);
    for id in module.live_functions() {
        module.edit(id, |module, function| {
            let mut body = std::mem::take(&mut function.body);
            removed |= sweep(module, function, &is_read, &mut body);
            function.body = body;
        });
    }
    removed
}

fn sweep(
    module: &Module,
    function: &Function,
    is_read: &Table<GlobalId, bool>,
    block: &mut Block,
) -> bool {
    let (length, mut removed) = (block.len(), false);
    let mut overwritten: FxHashMap<Value, SmallVec<[PartPath; 1]>> = FxHashMap::default();
    block.reverse();
    block.retain_mut(|stmt| {
        let inst = match stmt {
            Stmt::Inst(id) => &function.insts[*id],
            _ => {
                stmt.blocks_mut()
                    .for_each(|inner| removed |= sweep(module, function, is_read, inner));
                overwritten = FxHashMap::default();
                return true;
            }
        };
        if inst.op == Op::Store {
            let at = memory::locate(module, function, inst.arguments[0]);
            match (memory::kind(module, at.root), at.root) {
                (MemoryKind::Opaque, _) => return true,
                (MemoryKind::Private, Value::Global(global)) if !is_read[global] => {
                    return false;
                }
                _ => {}
            }
            let later = overwritten.entry(at.root).or_default();
            if later.iter().any(|path| at.path.starts_with(path)) {
                return false;
            }
            if at.is_exact && later.len() < PARTS_REMEMBERED {
                later.push(at.path);
            }
        } else if inst.op.has_effect() || memory::goes_through_parameter(function, inst) {
            overwritten = FxHashMap::default();
        } else if inst.op != Op::Access {
            for argument in &inst.arguments {
                overwritten.remove(&function.root(*argument));
            }
        }
        true
    });
    block.reverse();
    removed || block.len() < length
}
