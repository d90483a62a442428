//! Writes a legal module as plain HLSL, with no inline SPIR-V.
//!
//! Each instruction becomes a statement that declares its value, so the order of evaluation is the
//! IR's. A pointer is never a value in the output: it is spelt out as an lvalue wherever it is
//! used.

mod declarations;
mod expressions;
mod interface;
mod intrinsics;
mod names;
mod places;
mod stages;
mod statements;

use crate::diagnostic::{Diagnostics, Reported, Result, Span};
use crate::ir::{ConstantId, FunctionId, GlobalId, Module, Table, TypeId, Value};
use names::Names;
use rustc_hash::FxHashMap;

/// In a library, each entry point states its stage.
pub fn write(module: &Module, is_library: bool, diagnostics: &mut Diagnostics) -> Result<String> {
    let mut writer = Writer {
        module,
        is_library,
        diagnostics,
        span: Span::NONE,
        names: Names::default(),
        declarations: String::new(),
        types: FxHashMap::default(),
        constants: FxHashMap::default(),
        globals: FxHashMap::default(),
        global_names: Table::new(),
        interface: interface::Interface::default(),
        functions: FxHashMap::default(),
        body: statements::Body::default(),
    };
    if module.exports().next().is_some() {
        return Err(writer.not_portable("an exported function"));
    }
    // What an application refers to by name chooses first.
    let entry_names: Vec<_> = module
        .entries
        .iter()
        .map(|entry| writer.names.claim(&entry.name))
        .collect();
    writer.global_names = module
        .globals
        .iter()
        .map(|global| {
            global
                .has(rspirv::spirv::Decoration::Binding)
                .then(|| writer.names.claim(&global.name))
        })
        .collect();
    let mut functions = String::new();
    for (entry, name) in module.entries.iter().zip(entry_names) {
        functions += &writer.entry_point(entry, &name)?;
    }
    Ok(writer.declarations + &functions)
}

struct Writer<'w> {
    module: &'w Module,
    is_library: bool,
    diagnostics: &'w mut Diagnostics,
    span: Span,
    names: Names,
    /// What comes before the functions. Each is added when it is first used.
    declarations: String,
    /// Each struct's name, and its members' names.
    types: FxHashMap<TypeId, (String, Vec<String>)>,
    constants: FxHashMap<ConstantId, String>,
    globals: FxHashMap<GlobalId, String>,
    /// Claimed in advance, for resources.
    global_names: Table<GlobalId, Option<String>>,
    interface: interface::Interface,
    /// For the entry point being written: each function's name, and whether it takes the input and
    /// output structs.
    functions: FxHashMap<FunctionId, (String, bool)>,
    body: statements::Body,
}

impl Writer<'_> {
    /// Refuses what only SPIR-V can express.
    fn not_portable(&mut self, what: &str) -> Reported {
        let message = format!("{what} has no portable HLSL");
        self.diagnostics
            .not_portable
            .get_or_insert_with(|| message.clone());
        self.diagnostics.error(self.span, message)
    }

    fn pointee(&self, function: &crate::ir::Function, pointer: Value) -> TypeId {
        let ty = self.module.type_of(function, pointer);
        self.module.as_pointer(ty).map_or(ty, |found| found.1)
    }
}
