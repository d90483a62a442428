//! Value numbering: an instruction that repeats one in scope gives way to it.
//!
//! Only what depends on its arguments alone is numbered. Wave operations, derivatives and texture
//! instructions also depend on where they stand, so they never move or merge.

use crate::intrinsics::{Intrinsic, Lowering};
use crate::ir::{Arguments, Function, Inst, Module, Op, TypeId, Value};
use rspirv::spirv::{Decoration, StorageClass};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

type Key = (Op, TypeId, Arguments);

pub struct Numbers {
    values: FxHashMap<Key, Value>,
    /// The keys that were added inside the open blocks, oldest first.
    trail: Vec<Key>,
}

/// Whether `op` computes from the values of its arguments, and from nothing else.
pub fn is_pure(op: Op) -> bool {
    match op {
        Op::Load | Op::Store | Op::Call(_) | Op::Inline(_) | Op::Describe(_) => false,
        Op::Intrinsic(intrinsic) => {
            use Intrinsic::*;
            let row = intrinsic.row();
            matches!(row.lowering, Lowering::Glsl(_) if !row.traits.input)
                || matches!(
                    intrinsic,
                    Dot | Mul | Transpose | Any | All | Isnan | Isinf | Countbits | Reversebits
                )
        }
        _ => true,
    }
}

/// Whether `inst` loads from a constant buffer or from push constants.
fn loads_a_constant(module: &Module, function: &Function, inst: &Inst) -> bool {
    let (Op::Load, Some(&pointer)) = (inst.op, inst.arguments.first()) else {
        return false;
    };
    let is_volatile = match function.root(pointer) {
        Value::Global(id) => module.globals[id].has(Decoration::Volatile),
        _ => false,
    };
    let space = module.as_pointer(module.type_of(function, pointer));
    matches!(
        space,
        Some((StorageClass::Uniform | StorageClass::PushConstant, _))
    ) && !is_volatile
}

impl Numbers {
    pub fn for_instructions(count: usize) -> Numbers {
        // Most instructions are loads and stores, or fold away.
        let expected = (count / 2).min(1024);
        Numbers {
            values: FxHashMap::with_capacity_and_hasher(expected, Default::default()),
            trail: Vec::new(),
        }
    }
    /// The earlier value that equals `inst`. If there is none, later instructions will get `own`.
    pub fn find_or_add(
        &mut self,
        module: &Module,
        function: &Function,
        inst: &Inst,
        own: Value,
    ) -> Option<Value> {
        // Portable HLSL writes what precedes and follows this barrier as two functions.
        if inst.op == Op::Intrinsic(Intrinsic::PatchBarrier) {
            self.values.clear();
        }
        if !is_pure(inst.op) && !loads_a_constant(module, function, inst) {
            return None;
        }
        match self
            .values
            .entry((inst.op, inst.ty, Arguments::from_slice(&inst.arguments)))
        {
            Entry::Occupied(earlier) => Some(*earlier.get()),
            Entry::Vacant(place) => {
                self.trail.push(place.key().clone());
                place.insert(own);
                None
            }
        }
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Forgets the values since `mark`, which go out of scope.
    pub fn undo_to(&mut self, mark: usize) {
        for key in self.trail.drain(mark..) {
            self.values.remove(&key);
        }
    }

    /// Says that the values so far stay in scope to the end of the function.
    pub fn keep_all(&mut self) {
        self.trail.clear();
    }
}
