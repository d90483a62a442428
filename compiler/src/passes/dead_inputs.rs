//! Takes the inputs that nothing reads out of each entry point's interface, so that a pipeline need
//! not supply them. The others keep their locations.
//!
//! Builtins stay, and so does a `sample` input, since declaring one can change how a shader runs.

use crate::ir::{Module, Value};
use rspirv::spirv::{Decoration, StorageClass};
use rustc_hash::FxHashSet;

pub fn run(module: &mut Module) {
    for index in 0..module.entries.len() {
        let mut idle = FxHashSet::default();
        for &id in &module.entries[index].interface {
            let global = &module.globals[id];
            if module.global_type(id).0 == StorageClass::Input
                && !global.has(Decoration::BuiltIn)
                && !global.has(Decoration::Sample)
            {
                idle.insert(id);
            }
        }
        if idle.is_empty() {
            continue;
        }
        for function in module.reached_from([module.entries[index].function]) {
            module.functions[function].each_inst(|inst| {
                for argument in &inst.arguments {
                    if let Value::Global(id) = argument {
                        idle.remove(id);
                    }
                }
            });
        }
        module.entries[index]
            .interface
            .retain(|id| !idle.contains(id));
    }
}
