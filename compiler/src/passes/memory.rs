//! What the optimiser may assume of each variable.

use crate::ir::{Function, GlobalId, Inst, Module, Op, Table, Value, table};
use rspirv::spirv::{Decoration, StorageClass};
use smallvec::SmallVec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MemoryKind {
    /// Only this function's instructions touch it.
    Local,
    /// Called functions touch it too.
    Private,
    /// An input or an output. Its first value is unknown and its last is used, and any instruction
    /// with an effect may read or change it.
    Interface,
    /// Shared with other invocations, volatile, or behind a parameter. Every access stays as it is.
    Opaque,
}

pub fn kind(module: &Module, root: Value) -> MemoryKind {
    match root {
        Value::Local(_) => MemoryKind::Local,
        Value::Global(global) if !module.globals[global].has(Decoration::Volatile) => {
            match module.global_type(global).0 {
                StorageClass::Private => MemoryKind::Private,
                StorageClass::Input | StorageClass::Output => MemoryKind::Interface,
                _ => MemoryKind::Opaque,
            }
        }
        _ => MemoryKind::Opaque,
    }
}

/// Whether `inst` loads or stores through a parameter, which may point to any private global.
pub fn goes_through_parameter(function: &Function, inst: &Inst) -> bool {
    matches!(inst.op, Op::Load | Op::Store)
        && matches!(function.root(inst.arguments[0]), Value::Parameter(_))
}

pub type PartPath = SmallVec<[u32; 4]>;

/// A part of a variable.
#[derive(Clone)]
pub struct Location {
    pub root: Value,
    /// The indices up to the first that is not known.
    pub path: PartPath,
    /// Whether all are known.
    pub is_exact: bool,
}

pub fn locate(module: &Module, function: &Function, pointer: Value) -> Location {
    if function.definition(pointer).is_none() {
        return Location {
            root: pointer,
            path: PartPath::new(),
            is_exact: true,
        };
    }
    let (root, indices) = function.chain(pointer);
    let path: PartPath = indices
        .iter()
        .map_while(|index| module.known(*index).map(|index| index as u32))
        .collect();
    Location {
        root,
        is_exact: path.len() == indices.len(),
        path,
    }
}

pub fn overlaps(a: &[u32], b: &[u32]) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

/// The variables that `inst` uses in some other way than by a plain load or store.
pub fn handed_over<'f>(function: &'f Function, inst: &'f Inst) -> impl Iterator<Item = Value> + 'f {
    let pointers = if matches!(
        inst.op,
        Op::Call(_) | Op::Intrinsic(_) | Op::Inline(_) | Op::Handle
    ) {
        &inst.arguments[..]
    } else {
        &[]
    };
    pointers
        .iter()
        .map(|pointer| function.root(*pointer))
        .filter(|root| matches!(root, Value::Local(_) | Value::Global(_)))
}

/// For each private global, whether any live function accesses it by `op`, or hands it over.
pub fn globals_touched_by(module: &Module, op: Op) -> Table<GlobalId, bool> {
    let mut touched: Table<GlobalId, bool> = table![false; module.globals.len()];
    if module
        .globals
        .keys()
        .all(|global| kind(module, Value::Global(global)) != MemoryKind::Private)
    {
        return touched;
    }
    for function in module
        .live_functions()
        .into_iter()
        .map(|id| &module.functions[id])
    {
        function.each_inst(|inst| {
            for root in handed_over(function, inst)
                .chain((inst.op == op).then(|| function.root(inst.arguments[0])))
            {
                if let Value::Global(global) = root {
                    touched[global] = true;
                }
            }
        });
    }
    touched
}
