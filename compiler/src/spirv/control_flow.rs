//! Functions and their basic blocks. In a promoted function, the locals that are only loaded and
//! stored whole are written as values and `OpPhi`s, with no variable.

use super::sections::Section;
use super::selection::Selection;
use super::{Id, Writer, declarations};
use crate::ir::graph::{Exit, Graph, Merge};
use crate::ir::reaching::{Reaching, Source};
use crate::ir::{
    self, Function, FunctionId, Hint, Inlining, InstId, LabelId, LocalId, ParameterId, PhiId,
    Table, TypeId, Value, table,
};
use crate::scalar::Scalar;
use rspirv::spirv::{FunctionControl, Op, SelectionControl, StorageClass};

/// The ids of the parts of the function being written.
#[derive(Default)]
pub struct Body {
    parameters: Table<ParameterId, Id>,
    locals: Table<LocalId, Id>,
    values: Table<InstId, Id>,
    labels: Table<LabelId, Id>,
    phis: Table<PhiId, Id>,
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
        for decoration in &function.decorations {
            self.annotate(&[id], decoration);
        }
        let mut types = vec![self.ty(function.result)];
        types.extend(
            function
                .parameters
                .iter()
                .map(|parameter| self.ty(parameter.ty)),
        );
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
        // Declares the function's file, even if no line of it is.
        self.position(function.span);
        self.blocks(function, id);
        self.out.end_function();
    }

    fn blocks(&mut self, function: &Function, id: Id) {
        let graph = Graph::of(self.module, function);
        let reaching = if function.is_promoted {
            Reaching::of(self.module, function, &graph)
        } else {
            Reaching::default()
        };
        let selection = Selection::of(self.module, function, &graph);
        self.body.labels = graph.blocks.iter().map(|_| self.id()).collect();
        self.body.phis = reaching.phis.iter().map(|_| self.id()).collect();
        let mut phis: Vec<_> = reaching.phis.iter_enumerated().collect();
        phis.sort_by_key(|(_, phi)| graph.blocks[phi.block].position);
        let mut phis = phis.into_iter().peekable();
        // A phi can use values that come later, so its operands are filled in at the end.
        let mut blanks = Vec::new();
        for (position, &label) in graph.order.iter().enumerate() {
            let block = &graph.blocks[label];
            // The function's variables go after its first label.
            let section = if position == 0 {
                Section::Functions
            } else {
                Section::Body
            };
            self.out
                .add(section, Op::Label, None, Some(self.body.labels[label]), &[]);
            self.sources.start_block();
            if position == 0 {
                self.describe_function(function, id);
            }
            while let Some((id, phi)) = phis.next_if(|(_, phi)| phi.block == label) {
                let pointer = function.locals[phi.local].ty;
                let ty = self
                    .module
                    .as_pointer(pointer)
                    .map_or(pointer, |(_, held)| held);
                let words: Vec<_> = block
                    .predecessors
                    .iter()
                    .flat_map(|from| [0, self.body.labels[*from]])
                    .collect();
                let written = self.ty(ty);
                self.out.add(
                    Section::Body,
                    Op::Phi,
                    Some(written),
                    Some(self.body.phis[id]),
                    &words,
                );
                let first = self.out.body().len() - words.len();
                blanks.extend(
                    (first..)
                        .step_by(2)
                        .zip(&phi.sources)
                        .map(|(at, source)| (at, *source, ty)),
                );
            }
            for &id in graph.insts(label) {
                let inst = &function.insts[id];
                self.span = inst.span;
                self.body.values[id] = match inst.op {
                    ir::Op::Load if reaching.covers(inst) => {
                        self.source(function, reaching.seen_by(id), inst.ty)
                    }
                    _ if reaching.covers(inst) || selection.is_absorbed(id) => 0,
                    _ => {
                        self.locate(inst, function);
                        self.selected(function, inst)
                            .unwrap_or_else(|| self.instruction(function, inst))
                    }
                };
            }
            self.exit(function, block.merge, &block.exit);
        }
        for (at, source, ty) in blanks {
            self.out.body()[at] = self.source(function, source, ty);
        }
    }

    fn source(&mut self, function: &Function, source: Source, ty: TypeId) -> Id {
        match source {
            Source::Store(store) => self.value(function, function.insts[store].arguments[1]),
            Source::Phi(phi) => self.body.phis[phi],
            Source::Unset => {
                let ty = self.ty(ty);
                self.declare_once(Op::Undef, Some(ty), &[])
            }
        }
    }

    fn exit(&mut self, function: &Function, merge: Option<Merge>, exit: &Exit) {
        let operand = exit
            .operand()
            .map_or(0, |value| self.value(function, value));
        let labels = &self.body.labels;
        let mut add = |op, words: &[u32]| self.out.add(Section::Body, op, None, None, words);
        match merge {
            Some(Merge::Selection { after, hint }) => {
                add(Op::SelectionMerge, &[labels[after], control(hint)])
            }
            Some(Merge::Loop { after, latch, hint }) => add(
                Op::LoopMerge,
                &[labels[after], labels[latch], control(hint)],
            ),
            None => {}
        }
        match *exit {
            Exit::Jump(to) => add(Op::Branch, &[labels[to]]),
            Exit::Branch(_, [yes, no]) => {
                add(Op::BranchConditional, &[operand, labels[yes], labels[no]])
            }
            Exit::Switch {
                selector,
                default,
                ref cases,
            } => {
                let ty = self.module.type_of(function, selector);
                let scalar = self
                    .module
                    .as_vector(ty)
                    .map_or(Scalar::U32, |(scalar, _)| scalar);
                let mut words = vec![operand, labels[default]];
                for (bits, to) in cases {
                    words.extend(declarations::literal(scalar, *bits));
                    words.push(labels[*to]);
                }
                add(Op::Switch, &words);
            }
            Exit::Return(Some(_)) => add(Op::ReturnValue, &[operand]),
            Exit::Return(None) => add(Op::Return, &[]),
            Exit::Unreachable => add(Op::Unreachable, &[]),
            Exit::Ended => {}
        }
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
    }
}
