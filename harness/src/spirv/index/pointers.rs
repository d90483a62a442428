//! Where each pointer comes from.

use super::{Index, MAX_NESTING};
use crate::spirv::instruction::{Id, Instruction};
use rspirv::spirv::{Op, StorageClass};
use std::collections::HashMap;

/// A pointer as a path from a variable or a parameter.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pointer {
    pub root: Id,
    /// The indices of every access chain on the way. The step of an `OpPtrAccessChain` is left out.
    pub indices: Vec<Id>,
}

impl Index {
    /// A block comes after those that dominate it, so one pass meets each base before its chains.
    pub(super) fn trace_pointers(&self) -> Result<HashMap<Id, Pointer>, String> {
        let mut pointers = HashMap::<Id, Pointer>::new();
        for instruction in &self.instructions {
            let (Some(op), Some(id)) = (instruction.op(), instruction.result) else {
                continue;
            };
            if matches!(op, Op::Variable | Op::FunctionParameter) && self.pointer_type(id).is_some()
            {
                pointers.insert(
                    id,
                    Pointer {
                        root: id,
                        indices: Vec::new(),
                    },
                );
            }
            let (base, more) = match (op, &instruction.operands[..]) {
                (Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject, [base, more @ ..])
                | (Op::PtrAccessChain | Op::InBoundsPtrAccessChain, [base, _, more @ ..]) => {
                    (base, more)
                }
                _ => continue,
            };
            let Some(mut pointer) = pointers.get(base).cloned() else {
                continue;
            };
            pointer.indices.extend(more);
            if pointer.indices.len() > MAX_NESTING {
                return Err(format!(
                    "the pointer %{id} takes over {MAX_NESTING} indices"
                ));
            }
            pointers.insert(id, pointer);
        }
        Ok(pointers)
    }

    /// `None` for what is no pointer, and for a pointer that is loaded, selected, cast or returned.
    pub fn pointer(&self, id: Id) -> Option<&Pointer> {
        self.pointers.get(&id)
    }

    /// Whether the instruction stores to a buffer, writes an image, or is an atomic that writes.
    pub fn writes_resource(&self, instruction: &Instruction) -> bool {
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Uniform};
        if instruction.is(Op::Store) {
            let pointer = self.pointer_type(instruction.operands[0]);
            let class = pointer.map(|pointer| pointer.class);
            return matches!(class, Some(Uniform | StorageBuffer | PhysicalStorageBuffer));
        }
        instruction.is(Op::ImageWrite) || instruction.is_within(Op::AtomicStore, Op::AtomicXor)
    }
}
