//! Functions, and nested blocks as SPIR-V's structured control flow.

use super::sections::Section;
use super::{Id, Writer, declarations};
use crate::ir::{
    Block, Case, Function, FunctionId, Hint, Inlining, InstId, LocalId, ParameterId, Stmt, Table,
    Type, Value, table,
};
use crate::scalar::Scalar;
use rspirv::spirv::{FunctionControl, Op, SelectionControl, StorageClass};
use rustc_hash::FxHashSet;

/// The function being written.
#[derive(Default)]
pub struct Body {
    /// Whether the last block still lacks its terminator.
    is_open: bool,
    /// The labels that something branches to.
    reached: FxHashSet<Id>,
    break_to: Id,
    continue_to: Id,
    parameters: Table<ParameterId, Id>,
    locals: Table<LocalId, Id>,
    values: Table<InstId, Id>,
}

/// The control mask of `OpSelectionMerge`. That of `OpLoopMerge` has the same bits for unrolling.
fn control(hint: Hint) -> u32 {
    match hint {
        Hint::None => SelectionControl::NONE,
        Hint::Straighten => SelectionControl::FLATTEN,
        Hint::Keep => SelectionControl::DONT_FLATTEN,
    }
    .bits()
}

impl Writer<'_> {
    /// Writes a function. The functions that it calls are written already.
    pub(super) fn function(&mut self, index: FunctionId) {
        if self.functions[index] != 0 {
            return;
        }
        let (function, id) = (&self.module.functions[index], self.id());
        self.functions[index] = id;
        self.name(id, &function.name);
        function
            .decorations
            .iter()
            .for_each(|decoration| self.annotate(&[id], decoration));
        let types = [function.result]
            .into_iter()
            .chain(function.parameters.iter().map(|parameter| parameter.ty));
        let types: Vec<_> = types.map(|ty| self.ty(ty)).collect();
        let signature = self.declare_once(Op::TypeFunction, None, &types);
        let hint = if function.inlining == Inlining::OnlyToLegalise {
            FunctionControl::DONT_INLINE
        } else {
            FunctionControl::NONE
        };
        self.out.add(
            Section::Functions,
            Op::Function,
            Some(types[0]),
            Some(id),
            &[hint.bits(), signature],
        );
        self.body = Body {
            locals: table![0; function.locals.len()],
            values: table![0; function.insts.len()],
            ..Body::default()
        };
        for (parameter, ty) in function.parameters.iter().zip(&types[1..]) {
            let id = self.id();
            self.name(id, &parameter.name);
            self.body.parameters.push(id);
            self.out.add(
                Section::Functions,
                Op::FunctionParameter,
                Some(*ty),
                Some(id),
                &[],
            );
        }
        let first = self.id();
        self.out
            .add(Section::Functions, Op::Label, None, Some(first), &[]);
        self.body.is_open = true;
        self.block(function, &function.body);
        self.terminate(
            if *self.module.ty(function.result) == Type::Void {
                Op::Return
            } else {
                Op::Unreachable
            },
            &[],
        );
        self.out.end_function();
    }

    pub(super) fn value(&mut self, function: &Function, value: Value) -> Id {
        match value {
            Value::Inst(id) => self.body.values[id],
            Value::Constant(id) => self.constant(id),
            Value::Parameter(index) => self.body.parameters[index],
            Value::Global(index) => self.global(index),
            Value::Local(index) if self.body.locals[index] == 0 => {
                let local = &function.locals[index];
                let (ty, id) = (self.ty(local.ty), self.id());
                self.name(id, &local.name);
                self.out.add(
                    Section::Functions,
                    Op::Variable,
                    Some(ty),
                    Some(id),
                    &[StorageClass::Function as u32],
                );
                self.body.locals[index] = id;
                id
            }
            Value::Local(index) => self.body.locals[index],
        }
    }

    /// Writes an instruction that has a result.
    pub(super) fn compute(&mut self, op: Op, ty: Id, words: &[u32]) -> Id {
        let id = self.id();
        self.out.add(Section::Body, op, Some(ty), Some(id), words);
        id
    }

    /// Writes an instruction that has no result.
    pub(super) fn perform(&mut self, op: Op, words: &[u32]) {
        self.out.add(Section::Body, op, None, None, words);
        self.body.is_open =
            !rspirv::grammar::reflect::is_block_terminator(op) && op != Op::EmitMeshTasksEXT;
    }

    fn terminate(&mut self, op: Op, words: &[u32]) {
        if self.body.is_open {
            self.perform(op, words);
        }
    }

    fn branch(&mut self, label: Id) {
        if self.body.is_open {
            self.body.reached.insert(label);
            self.perform(Op::Branch, &[label]);
        }
    }

    fn start(&mut self, label: Id) {
        self.out
            .add(Section::Body, Op::Label, None, Some(label), &[]);
        self.body.is_open = true;
    }

    fn start_merge(&mut self, label: Id) {
        self.start(label);
        if !self.body.reached.contains(&label) {
            self.perform(Op::Unreachable, &[]);
        }
    }

    fn block(&mut self, function: &Function, block: &Block) {
        for stmt in block {
            match stmt {
                _ if !self.body.is_open => return,
                Stmt::Inst(id) => {
                    self.body.values[*id] = self.instruction(function, &function.insts[*id])
                }
                Stmt::If {
                    test,
                    yes,
                    no,
                    hint,
                } => self.selection(function, *test, [yes, no], *hint),
                Stmt::Loop {
                    body,
                    continuing,
                    until,
                    hint,
                } => self.repetition(function, body, continuing, *until, *hint),
                Stmt::Switch {
                    selector,
                    cases,
                    hint,
                } => self.switch(function, *selector, cases, *hint),
                Stmt::Break => self.branch(self.body.break_to),
                Stmt::Continue => self.branch(self.body.continue_to),
                Stmt::Return(None) => self.perform(Op::Return, &[]),
                Stmt::Return(Some(value)) => {
                    let value = self.value(function, *value);
                    self.perform(Op::ReturnValue, &[value]);
                }
                Stmt::Unreachable => self.perform(Op::Unreachable, &[]),
            }
        }
    }

    fn selection(&mut self, function: &Function, test: Value, branches: [&Block; 2], hint: Hint) {
        if branches.iter().all(|branch| branch.is_empty()) {
            return;
        }
        let (test, merge) = (self.value(function, test), self.id());
        let labels = branches.map(|branch| if branch.is_empty() { merge } else { self.id() });
        self.perform(Op::SelectionMerge, &[merge, control(hint)]);
        self.perform(Op::BranchConditional, &[test, labels[0], labels[1]]);
        self.body.reached.extend(labels);
        for (label, branch) in labels
            .into_iter()
            .zip(branches)
            .filter(|(label, _)| *label != merge)
        {
            self.start(label);
            self.block(function, branch);
            self.branch(merge);
        }
        self.start_merge(merge);
    }

    fn repetition(
        &mut self,
        function: &Function,
        body: &Block,
        continuing: &Block,
        until: Option<Value>,
        hint: Hint,
    ) {
        let [header, first, latch, merge] = [(); 4].map(|()| self.id());
        self.branch(header);
        self.start(header);
        self.perform(Op::LoopMerge, &[merge, latch, control(hint)]);
        self.branch(first);
        let outer = (
            std::mem::replace(&mut self.body.break_to, merge),
            std::mem::replace(&mut self.body.continue_to, latch),
        );
        self.start(first);
        self.block(function, body);
        self.branch(latch);
        self.start(latch);
        if self.body.reached.contains(&latch) {
            self.block(function, continuing);
            if let Some(until) = until {
                let until = self.value(function, until);
                self.body.reached.insert(merge);
                self.terminate(Op::BranchConditional, &[until, merge, header]);
            }
        }
        self.branch(header);
        (self.body.break_to, self.body.continue_to) = outer;
        self.start_merge(merge);
    }

    fn switch(&mut self, function: &Function, selector: Value, cases: &[Case], hint: Hint) {
        let scalar = self
            .module
            .as_vector(self.type_of(function, selector))
            .map_or(Scalar::U32, |found| found.0);
        let labels: Vec<_> = (0..=cases.len()).map(|_| self.id()).collect();
        let merge = labels[cases.len()];
        let default = labels[cases
            .iter()
            .position(|case| case.labels.contains(&None))
            .unwrap_or(cases.len())];
        let mut words = vec![self.value(function, selector), default];
        for (case, label) in cases.iter().zip(&labels) {
            words.extend(case.labels.iter().flatten().flat_map(|bits| {
                declarations::literal(scalar, *bits)
                    .into_iter()
                    .chain([*label])
            }));
        }
        self.perform(Op::SelectionMerge, &[merge, control(hint)]);
        self.perform(Op::Switch, &words);
        self.body.reached.insert(default);
        let outer = std::mem::replace(&mut self.body.break_to, merge);
        for (case, labels) in cases.iter().zip(labels.windows(2)) {
            self.start(labels[0]);
            self.block(function, &case.body);
            self.branch(labels[1]);
        }
        self.body.break_to = outer;
        self.start_merge(merge);
    }
}
