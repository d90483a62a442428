//! What the functions that an entry point calls really touch.

use crate::spirv::{DeclaredEntry, Function, Id, Index};
use rspirv::spirv::Op;
use std::collections::HashMap;

/// One instruction's use of a variable or a constant.
pub(super) struct Use<'a> {
    /// The indices that lead from the variable to the part that is used.
    pub indices: &'a [Id],
    pub is_load: bool,
}

/// The uses of each id. A use of a pointer counts for the variable that the pointer comes from.
pub(super) type Uses<'a> = HashMap<Id, Vec<Use<'a>>>;

pub(super) fn uses_in_call_tree<'a>(index: &'a Index, entry: &DeclaredEntry) -> Uses<'a> {
    let mut uses = Uses::new();
    let functions = index.call_tree(entry.function);
    for instruction in functions.into_iter().flat_map(Function::body) {
        // To make a pointer is not yet to use what it points to.
        if instruction
            .result
            .is_some_and(|id| index.pointer(id).is_some())
        {
            continue;
        }
        let is_load = instruction.is(Op::Load);
        for id in index.used_ids(instruction) {
            let (root, indices) = match index.pointer(id) {
                Some(pointer) => (pointer.root, &pointer.indices[..]),
                None => (id, &[][..]),
            };
            uses.entry(root).or_default().push(Use { indices, is_load });
        }
    }
    uses
}
