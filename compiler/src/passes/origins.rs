//! Follows resources and stage inputs through a function's variables, structs and arrays, to find
//! which global a value came from.

use super::memory;
use crate::ir::{
    self, Block, Function, GlobalId, Inst, InstId, Module, Op, Stmt, Table, Type, TypeId, Value,
    table,
};
use rspirv::spirv::StorageClass;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Default, PartialEq)]
pub enum Origin {
    #[default]
    Unset,
    /// A global, or the part of an input that the path leads to.
    At(GlobalId, memory::PartPath),
    /// Computed, or from different places on different paths.
    Mixed,
    Parts(Rc<[Origin]>),
}

/// Larger arrays of plain data are not followed.
const PARTS_FOLLOWED: u32 = 256;
/// Larger arrays of handles are not followed.
const HANDLES_FOLLOWED: u32 = 65536;

impl Origin {
    fn part(&self, index: u32) -> Origin {
        match self {
            Origin::At(global, path) => {
                Origin::At(*global, path.iter().copied().chain([index]).collect())
            }
            Origin::Parts(parts) => parts.get(index as usize).cloned().unwrap_or_default(),
            other => other.clone(),
        }
    }

    fn join(&self, other: &Origin) -> Origin {
        match (self, other) {
            (Origin::Unset, only) | (only, Origin::Unset) => only.clone(),
            (Origin::Parts(a), Origin::Parts(b)) if Rc::ptr_eq(a, b) => self.clone(),
            (Origin::Parts(parts), whole) | (whole, Origin::Parts(parts)) => Origin::Parts(
                parts
                    .iter()
                    .zip(0..)
                    .map(|(part, index)| part.join(&whole.part(index)))
                    .collect(),
            ),
            _ if self == other => self.clone(),
            _ => Origin::Mixed,
        }
    }
}

/// What each variable holds. `None` where control does not reach.
type State = Option<FxHashMap<Value, Origin>>;

fn merge(into: &mut State, other: State) {
    match (into.as_mut(), other) {
        (Some(into), Some(other)) => {
            for (variable, origin) in other {
                let held = into.entry(variable).or_default();
                *held = held.join(&origin);
            }
        }
        (None, other) => *into = other,
        (_, None) => {}
    }
}

/// One origin for each of the function's instructions.
pub fn find(
    module: &mut Module,
    function: &Function,
    follow_inputs: bool,
) -> Table<InstId, Origin> {
    let mut stores: FxHashMap<Value, u32> = FxHashMap::default();
    let mut last_loads = FxHashMap::default();
    let mut positions: Table<InstId, u32> = table![0; function.insts.len()];
    let mut position = 0;
    ir::each_stmt(&function.body, &mut |stmt| {
        let Stmt::Inst(id) = *stmt else { return };
        position += 1;
        positions[id] = position;
        let inst = &function.insts[id];
        match inst.op {
            Op::Store => *stores.entry(function.root(inst.arguments[0])).or_default() += 1,
            Op::Load => drop(last_loads.insert(function.root(inst.arguments[0]), position)),
            _ => {}
        }
    });
    let mut analysis = Analysis {
        has_handles: module.summarise_types(|ty| *ty == Type::Handle),
        module,
        function,
        follow_inputs,
        values: table![Origin::Unset; function.insts.len()],
        stored_once: stores
            .into_iter()
            .filter(|(_, count)| *count == 1)
            .map(|(root, _)| (root, Origin::Unset))
            .collect(),
        last_loads,
        positions,
        position: 0,
        open_loops: 0,
        state: Some(FxHashMap::default()),
        at_break: None,
        at_continue: None,
    };
    analysis.block(&function.body);
    analysis.values
}

struct Analysis<'a> {
    module: &'a mut Module,
    function: &'a Function,
    has_handles: Table<TypeId, bool>,
    follow_inputs: bool,
    values: Table<InstId, Origin>,
    /// Most variables are inlined parameters. Kept apart, they are not copied at each branch.
    stored_once: FxHashMap<Value, Origin>,
    /// The position of each variable's last load, and of each instruction, in the order of the
    /// text.
    last_loads: FxHashMap<Value, u32>,
    positions: Table<InstId, u32>,
    /// The position of the instruction last followed.
    position: u32,
    open_loops: u32,
    state: State,
    at_break: State,
    at_continue: State,
}

impl Analysis<'_> {
    fn holds_handles(&self, ty: TypeId) -> bool {
        self.has_handles.get(ty).is_some_and(|holds| *holds)
    }

    fn origin(&self, value: Value) -> Origin {
        match value {
            Value::Inst(id) => self.values[id].clone(),
            Value::Constant(id) if self.holds_handles(self.module.constant(id).ty) => Origin::Unset,
            _ => Origin::Mixed,
        }
    }

    fn block(&mut self, block: &Block) {
        for stmt in block {
            if !matches!(stmt, Stmt::Inst(_)) {
                self.forget_finished_variables();
            }
            match stmt {
                _ if self.state.is_none() => return,
                Stmt::Inst(id) => {
                    self.values[*id] = self.instruction(&self.function.insts[*id]);
                    self.position = self.positions[*id];
                }
                Stmt::If { yes, no, .. } => {
                    let before = self.state.clone();
                    self.block(yes);
                    let after_yes = std::mem::replace(&mut self.state, before);
                    self.block(no);
                    merge(&mut self.state, after_yes);
                }
                Stmt::Switch { cases, .. } => {
                    let (before, outer) = (self.state.take(), self.at_break.take());
                    for case in cases {
                        merge(&mut self.state, before.clone());
                        self.block(&case.body);
                    }
                    let has_default = cases.iter().any(|case| case.labels.contains(&None));
                    if !has_default {
                        merge(&mut self.state, before);
                    }
                    merge(
                        &mut self.state,
                        std::mem::replace(&mut self.at_break, outer),
                    );
                }
                Stmt::Loop {
                    body,
                    continuing,
                    until,
                    ..
                } => self.until_settled(body, continuing, until.is_some()),
                Stmt::Break => merge(&mut self.at_break, self.state.take()),
                Stmt::Continue => merge(&mut self.at_continue, self.state.take()),
                Stmt::Return(_) | Stmt::Unreachable => self.state = None,
            }
        }
    }

    /// Each branch copies the state, so it must not grow with the length of the function.
    fn forget_finished_variables(&mut self) {
        if let (Some(state), 0) = (&mut self.state, self.open_loops) {
            state.retain(|variable, _| {
                self.last_loads
                    .get(variable)
                    .is_some_and(|last| *last > self.position)
            });
        }
    }

    fn until_settled(&mut self, body: &Block, continuing: &Block, tests_last: bool) {
        let outer = (self.at_break.take(), self.at_continue.take());
        self.open_loops += 1;
        loop {
            let before = self.state.clone();
            self.block(body);
            merge(&mut self.state, self.at_continue.take());
            self.block(continuing);
            if tests_last {
                merge(&mut self.at_break, self.state.clone());
            }
            merge(&mut self.state, before.clone());
            if self.state == before {
                break;
            }
        }
        self.open_loops -= 1;
        self.state = self.at_break.take();
        (self.at_break, self.at_continue) = outer;
    }

    fn instruction(&mut self, inst: &Inst) -> Origin {
        let ty = if inst.op == Op::Store {
            self.module.type_of(self.function, inst.arguments[1])
        } else {
            inst.ty
        };
        if !self.follow_inputs && !self.holds_handles(ty) {
            return Origin::Mixed;
        }
        match (inst.op, &inst.arguments[..]) {
            (Op::Handle, [Value::Global(global)]) => Origin::At(*global, memory::PartPath::new()),
            (Op::HandleAt, [handle, _]) => self.origin(*handle),
            (Op::Extract(index), [whole]) => self.origin(*whole).part(index),
            (Op::Construct, parts) => {
                Origin::Parts(parts.iter().map(|part| self.origin(*part)).collect())
            }
            (Op::Shuffle(components), [vector]) => Origin::Parts(
                components
                    .iter()
                    .map(|index| self.origin(*vector).part((*index).into()))
                    .collect(),
            ),
            (Op::Load, [pointer]) => {
                let (root, indices) = self.function.chain(*pointer);
                indices.iter().fold(self.held_by(root), |whole, index| {
                    match (self.module.known(*index), whole) {
                        (Some(index), whole) => whole.part(index as u32),
                        (None, Origin::Parts(parts)) => {
                            parts.iter().fold(Origin::Unset, |all, part| all.join(part))
                        }
                        (None, Origin::Unset) => Origin::Unset,
                        (None, _) => Origin::Mixed,
                    }
                })
            }
            (Op::Store, [pointer, value]) => {
                let (root, indices) = self.function.chain(*pointer);
                let ty = self
                    .module
                    .as_pointer(self.module.type_of(self.function, root))
                    .map_or(ty, |found| found.1);
                let new = self.with_part(&self.held_by(root), ty, &indices, self.origin(*value));
                match (self.stored_once.get_mut(&root), &mut self.state) {
                    (Some(held), _) => *held = held.join(&new),
                    (None, Some(state)) => {
                        state.insert(root, new);
                    }
                    (None, None) => {}
                }
                Origin::Mixed
            }
            _ => Origin::Mixed,
        }
    }

    fn held_by(&self, root: Value) -> Origin {
        match (root, memory::kind(self.module, root)) {
            (Value::Global(global), _)
                if self.module.global_type(global).0 == StorageClass::Input =>
            {
                Origin::At(global, memory::PartPath::new())
            }
            (_, memory::MemoryKind::Local | memory::MemoryKind::Private) => self
                .stored_once
                .get(&root)
                .or(self.state.as_ref().and_then(|state| state.get(&root)))
                .cloned()
                .unwrap_or_default(),
            _ => Origin::Mixed,
        }
    }

    fn with_part(&mut self, whole: &Origin, ty: TypeId, indices: &[Value], new: Origin) -> Origin {
        let Some((index, rest)) = indices.split_first() else {
            return new;
        };
        let (count, known) = (self.module.part_count(ty), self.module.known(*index));
        let limit = if self.holds_handles(ty) {
            HANDLES_FOLLOWED
        } else {
            PARTS_FOLLOWED
        };
        if count > limit {
            return Origin::Mixed;
        }
        let parts = (0..count).map(|position| {
            let (old, ty) = (
                whole.part(position),
                self.module.part_type(ty, position).unwrap_or(ty),
            );
            match known {
                Some(known) if known != position.into() => old,
                Some(_) => self.with_part(&old, ty, rest, new.clone()),
                None => old.join(&self.with_part(&old, ty, rest, new.clone())),
            }
        });
        Origin::Parts(parts.collect())
    }
}
