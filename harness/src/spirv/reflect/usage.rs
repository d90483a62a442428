//! What the functions that an entry point calls really touch.

use rspirv::dr::{Function, Module, Operand};
use rspirv::spirv::{Op, Word};
use std::collections::{HashMap, HashSet};

/// An instruction's use of a global variable or a constant.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Use {
    pub global: Word,
    /// The first two indices that lead to the part used, which is enough to find a block's member.
    pub indices: Vec<Word>,
    pub is_load: bool,
}

pub(super) fn uses_in_call_tree(module: &Module, root: Word) -> HashSet<Use> {
    let globals: HashSet<Word> = module
        .types_global_values
        .iter()
        .filter_map(|global| global.result_id)
        .collect();
    let functions: HashMap<Word, &Function> = module
        .functions
        .iter()
        .filter_map(|function| Some((function.def_id()?, function)))
        .collect();
    let mut uses = HashSet::new();
    let mut pointers: HashMap<Word, (Word, Vec<Word>)> = HashMap::new();
    let mut seen = HashSet::from([root]);
    let mut pending = vec![root];
    while let Some(function) = pending.pop() {
        let Some(function) = functions.get(&function) else {
            continue;
        };
        for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
            let ids: Vec<Word> = instruction
                .operands
                .iter()
                .filter_map(Operand::id_ref_any)
                .collect();
            let origin = |id: &Word| {
                globals
                    .contains(id)
                    .then(|| (*id, Vec::new()))
                    .or_else(|| pointers.get(id).cloned())
            };
            match (
                instruction.class.opcode,
                instruction.result_id,
                ids.split_first(),
            ) {
                (
                    Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject,
                    Some(result),
                    Some((base, more)),
                ) => {
                    if let Some((global, mut indices)) = origin(base) {
                        indices.extend(more);
                        indices.truncate(2);
                        pointers.insert(result, (global, indices));
                    }
                }
                (opcode, ..) => {
                    if opcode == Op::FunctionCall {
                        pending.extend(ids.first().filter(|callee| seen.insert(**callee)));
                    }
                    let is_load = opcode == Op::Load;
                    uses.extend(ids.iter().filter_map(origin).map(|(global, indices)| Use {
                        global,
                        indices,
                        is_load,
                    }));
                }
            }
        }
    }
    uses
}
