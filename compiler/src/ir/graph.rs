//! A function's nested blocks as a graph of basic blocks, in the shape that SPIR-V wants.
//!
//! ```text
//! loop {                     header:  a = …; merges at `after`, continues at `latch`
//!   a = …                             branches on a to `rest` or `after`
//!   if a {} else { break }   rest:    b = …; jumps to `latch`
//!   b = …                    latch:   c = …; jumps to `header`
//! } continuing { c = … }     after:   …
//! ```

use super::*;
use rspirv::spirv;
use std::ops::Range;

pub struct Graph {
    pub blocks: Table<LabelId, BasicBlock>,
    /// The blocks in the order of the text, so each comes after those that dominate it.
    pub order: Vec<LabelId>,
    /// The instructions that control can reach, in the same order.
    pub insts: Vec<InstId>,
}

#[derive(Default)]
pub struct BasicBlock {
    /// Its place in [`Graph::order`].
    pub position: usize,
    pub predecessors: SmallVec<[LabelId; 2]>,
    insts: Range<usize>,
    pub merge: Option<Merge>,
    pub exit: Exit,
}

/// Where the construct that a block opens ends.
#[derive(Clone, Copy)]
pub enum Merge {
    Selection {
        after: LabelId,
        hint: Hint,
    },
    Loop {
        after: LabelId,
        latch: LabelId,
        hint: Hint,
    },
}

#[derive(Default)]
pub enum Exit {
    Jump(LabelId),
    /// The test, and where control goes if it is true and if it is false.
    Branch(Value, [LabelId; 2]),
    Switch {
        selector: Value,
        default: LabelId,
        cases: Vec<(u64, LabelId)>,
    },
    Return(Option<Value>),
    /// The block's last instruction ends the invocation.
    Ended,
    #[default]
    Unreachable,
}

impl Exit {
    pub fn operand(&self) -> Option<Value> {
        match *self {
            Exit::Branch(value, _)
            | Exit::Switch {
                selector: value, ..
            } => Some(value),
            Exit::Return(value) => value,
            _ => None,
        }
    }
}

impl Graph {
    pub fn of(module: &Module, function: &Function) -> Graph {
        let mut builder = Builder {
            module,
            function,
            graph: Graph {
                blocks: Table::new(),
                order: Vec::new(),
                insts: Vec::with_capacity(function.body.len()),
            },
            open: None,
            targets: Targets::default(),
        };
        let first = builder.label();
        builder.start(first);
        builder.block(&function.body);
        if *module.ty(function.result) == Type::Void {
            builder.close(Exit::Return(None));
        }
        builder.close(Exit::Unreachable);
        builder.graph
    }

    pub fn insts(&self, label: LabelId) -> &[InstId] {
        &self.insts[self.blocks[label].insts.clone()]
    }
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
struct Targets {
    after: Option<LabelId>,
    /// Whether `after` follows a loop, and not a `switch`.
    is_loop: bool,
    latch: Option<LabelId>,
}

struct Builder<'b> {
    module: &'b Module,
    function: &'b Function,
    graph: Graph,
    /// The block that still lacks its exit. `None` where control does not reach.
    open: Option<LabelId>,
    targets: Targets,
}

impl Builder<'_> {
    fn label(&mut self) -> LabelId {
        self.graph.blocks.push_and_get_key(BasicBlock::default())
    }

    fn start(&mut self, label: LabelId) {
        let block = &mut self.graph.blocks[label];
        block.position = self.graph.order.len();
        block.insts.start = self.graph.insts.len();
        self.graph.order.push(label);
        self.open = Some(label);
    }

    /// Starts a block that SPIR-V needs even if nothing goes to it.
    fn start_merge(&mut self, label: LabelId) {
        self.start(label);
        if self.graph.blocks[label].predecessors.is_empty() {
            self.close(Exit::Unreachable);
        }
    }

    fn close(&mut self, exit: Exit) {
        let Some(from) = self.open.take() else { return };
        let mut link = |to: LabelId| {
            let predecessors = &mut self.graph.blocks[to].predecessors;
            if predecessors.last() != Some(&from) {
                predecessors.push(from);
            }
        };
        match &exit {
            Exit::Jump(to) => link(*to),
            Exit::Branch(_, targets) => targets.iter().for_each(|to| link(*to)),
            Exit::Switch { default, cases, .. } => {
                link(*default);
                cases.iter().for_each(|(_, to)| link(*to));
            }
            _ => {}
        }
        let block = &mut self.graph.blocks[from];
        block.insts.end = self.graph.insts.len();
        block.exit = exit;
    }

    fn set_merge(&mut self, merge: Merge) {
        if let Some(label) = self.open {
            self.graph.blocks[label].merge = Some(merge);
        }
    }

    /// A negated test becomes the plain one, with the targets swapped.
    fn branch(&mut self, test: Value, [yes, no]: [LabelId; 2]) {
        match self.function.definition(test) {
            Some(inst) if inst.op == Op::Unary(UnaryOp::Not) => {
                self.close(Exit::Branch(inst.arguments[0], [no, yes]))
            }
            _ => self.close(Exit::Branch(test, [yes, no])),
        }
    }

    fn ends_invocation(&self, id: InstId) -> bool {
        match self.function.insts[id].op {
            Op::Inline(index) => {
                let instruction = &self.module.instructions[index];
                let ends = |op| {
                    rspirv::grammar::reflect::is_block_terminator(op)
                        || op == spirv::Op::EmitMeshTasksEXT
                };
                instruction.set.is_empty()
                    && spirv::Op::from_u32(instruction.opcode).is_some_and(ends)
            }
            op => op.ends_invocation(),
        }
    }

    fn block(&mut self, block: &[Stmt]) {
        for stmt in block {
            if self.open.is_none() {
                return;
            }
            if let Some((test, targets)) = self.conditional_jump(stmt, self.targets) {
                let next = self.label();
                self.branch(test, targets.map(|target| target.unwrap_or(next)));
                self.start(next);
                continue;
            }
            match stmt {
                Stmt::Inst(id) => {
                    self.graph.insts.push(*id);
                    if self.ends_invocation(*id) {
                        self.close(Exit::Ended);
                    }
                }
                Stmt::If {
                    test,
                    yes,
                    no,
                    hint,
                } => self.selection(*test, [yes, no], *hint),
                Stmt::Loop {
                    body,
                    continuing,
                    until,
                    hint,
                } => self.repetition(body, continuing, *until, *hint),
                Stmt::Switch {
                    selector,
                    cases,
                    hint,
                } => self.switch(*selector, cases, *hint),
                Stmt::Break => self.close(self.targets.after.map_or(Exit::Unreachable, Exit::Jump)),
                Stmt::Continue => {
                    self.close(self.targets.latch.map_or(Exit::Unreachable, Exit::Jump))
                }
                Stmt::Return(value) => self.close(Exit::Return(*value)),
                Stmt::Unreachable => self.close(Exit::Unreachable),
            }
        }
    }

    /// An `if` that only leaves a loop needs no construct of its own. This gives its test and its
    /// targets, of which `None` is the next statement.
    fn conditional_jump(
        &self,
        stmt: &Stmt,
        targets: Targets,
    ) -> Option<(Value, [Option<LabelId>; 2])> {
        let Stmt::If {
            test,
            yes,
            no,
            hint: Hint::None,
        } = stmt
        else {
            return None;
        };
        match (&yes[..], &no[..]) {
            ([Stmt::Break], []) if targets.is_loop => Some((*test, [targets.after, None])),
            ([], [Stmt::Break]) if targets.is_loop => Some((*test, [None, targets.after])),
            _ => None,
        }
    }

    fn selection(&mut self, test: Value, branches: [&Block; 2], hint: Hint) {
        if branches.iter().all(|branch| branch.is_empty()) {
            return;
        }
        let after = self.label();
        let labels = branches.map(|branch| {
            if branch.is_empty() {
                after
            } else {
                self.label()
            }
        });
        self.set_merge(Merge::Selection { after, hint });
        self.branch(test, labels);
        for (label, branch) in labels.into_iter().zip(branches) {
            if label != after {
                self.start(label);
                self.block(branch);
                self.close(Exit::Jump(after));
            }
        }
        self.start_merge(after);
    }

    fn repetition(&mut self, body: &Block, continuing: &Block, until: Option<Value>, hint: Hint) {
        let [header, latch, after] = [(); 3].map(|()| self.label());
        let inner = Targets {
            after: Some(after),
            is_loop: true,
            latch: Some(latch),
        };
        let outer = std::mem::replace(&mut self.targets, inner);
        self.close(Exit::Jump(header));
        self.start(header);
        self.set_merge(Merge::Loop { after, latch, hint });
        // A header must end in a branch. It can hold the loop's test, but nothing else.
        let is_plain = |stmt: &&Stmt| matches!(stmt, Stmt::Inst(id) if !self.ends_invocation(*id));
        let first_exit = body.iter().find(|stmt| !is_plain(stmt));
        if first_exit
            .and_then(|stmt| self.conditional_jump(stmt, inner))
            .is_none()
        {
            let first = self.label();
            self.close(Exit::Jump(first));
            self.start(first);
        }
        self.block(body);
        self.close(Exit::Jump(latch));
        self.start(latch);
        if !self.graph.blocks[latch].predecessors.is_empty() {
            self.block(continuing);
            if let Some(until) = until {
                self.branch(until, [after, header]);
            }
        }
        self.close(Exit::Jump(header));
        self.targets = outer;
        self.start_merge(after);
    }

    fn switch(&mut self, selector: Value, cases: &[Case], hint: Hint) {
        // Each case falls through to the next label, and the last label follows the `switch`.
        let labels: Vec<_> = (0..=cases.len()).map(|_| self.label()).collect();
        let after = labels[cases.len()];
        let (mut default, mut targets) = (after, Vec::new());
        for (case, label) in cases.iter().zip(&labels) {
            for value in &case.labels {
                match value {
                    Some(bits) => targets.push((*bits, *label)),
                    None => default = *label,
                }
            }
        }
        self.set_merge(Merge::Selection { after, hint });
        self.close(Exit::Switch {
            selector,
            default,
            cases: targets,
        });
        let outer = self.targets;
        self.targets = Targets {
            after: Some(after),
            is_loop: false,
            ..outer
        };
        for (case, labels) in cases.iter().zip(labels.windows(2)) {
            self.start(labels[0]);
            self.block(&case.body);
            self.close(Exit::Jump(labels[1]));
        }
        self.targets = outer;
        self.start_merge(after);
    }
}
