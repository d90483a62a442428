//! Removes what has no effect and no use: instructions, stores that no live load can see,
//! components of vectors, and branches that hold nothing live. Loops stay, since one may not end.

use super::memory;
use crate::ir::graph::Graph;
use crate::ir::reaching::{Reaching, Source};
use crate::ir::{
    Block, Function, Inst, InstId, LocalId, Module, Op, PhiId, Stmt, Table, Type, Value, table,
};

use smallvec::SmallVec;

/// The components of a vector that are needed, one bit each. Any other value has all or none.
type Lanes = u8;
const ALL: Lanes = 0b1111;

pub fn run(module: &mut Module) {
    for id in module.live_functions() {
        module.edit(id, |module, function| {
            let mut reads_a_local = false;
            function.each_inst(|inst| {
                reads_a_local |=
                    inst.op == Op::Load && matches!(inst.arguments[0], Value::Local(_));
            });
            let reaching = if reads_a_local {
                Reaching::of(module, function, &Graph::of(module, function))
            } else {
                Reaching::default()
            };
            let mut body = std::mem::take(&mut function.body);
            let live = mark(module, function, &body, &reaching);
            sweep(module, function, &mut body, &live, &mut 0);
            function.body = body;
        });
    }
}

/// An `if`, a loop or a `switch`. They are numbered in the order of the text.
struct Construct {
    parent: Option<usize>,
    operand: Option<Value>,
    /// The constructs that hold this one's `break`s, which matter only if this one does.
    breaks: Vec<Option<usize>>,
    /// The number of the first construct that follows it.
    end: usize,
    is_live: bool,
}

struct Live {
    insts: Table<InstId, Lanes>,
    constructs: Vec<Construct>,
}

enum Need {
    Value(Value, Lanes),
    Source(Source, Lanes),
    Construct(Option<usize>),
}

struct Marker<'m> {
    module: &'m Module,
    function: &'m Function,
    reaching: &'m Reaching,
    live: Live,
    phis: Table<PhiId, Lanes>,
    /// The construct that each instruction is directly in.
    parents: Table<InstId, Option<u32>>,
    /// What writes to each local that `reaching` does not follow. Any use keeps them all.
    writers: Table<LocalId, SmallVec<[InstId; 2]>>,
    pending: Vec<Need>,
}

fn mark(module: &Module, function: &Function, body: &Block, reaching: &Reaching) -> Live {
    let mut marker = Marker {
        module,
        function,
        reaching,
        live: Live {
            insts: table![0; function.insts.len()],
            constructs: Vec::new(),
        },
        phis: table![0; reaching.phis.len()],
        parents: table![None; function.insts.len()],
        writers: table![SmallVec::new(); function.locals.len()],
        pending: Vec::new(),
    };
    marker.survey(body, None, None);
    while let Some(need) = marker.pending.pop() {
        marker.meet(need);
    }
    marker.live
}

impl Marker<'_> {
    /// Numbers the constructs, and notes what is needed for its own sake.
    fn survey(&mut self, block: &Block, parent: Option<usize>, breakable: Option<usize>) {
        for stmt in block {
            match (stmt, breakable) {
                (Stmt::Inst(id), _) => self.survey_instruction(*id, parent),
                (Stmt::Break, Some(target)) => self.live.constructs[target].breaks.push(parent),
                _ if stmt.is_jump() => {
                    self.pending.push(Need::Construct(parent));
                    self.pending
                        .extend(stmt.operand().map(|value| Need::Value(value, ALL)));
                }
                _ => {
                    let number = self.live.constructs.len();
                    self.live.constructs.push(Construct {
                        parent,
                        operand: stmt.operand(),
                        breaks: Vec::new(),
                        end: 0,
                        is_live: false,
                    });
                    if matches!(stmt, Stmt::Loop { .. }) {
                        self.pending.push(Need::Construct(Some(number)));
                    }
                    let is_if = matches!(stmt, Stmt::If { .. });
                    for inner in stmt.blocks() {
                        self.survey(
                            inner,
                            Some(number),
                            if is_if { breakable } else { Some(number) },
                        );
                    }
                    self.live.constructs[number].end = self.live.constructs.len();
                }
            }
        }
    }

    fn survey_instruction(&mut self, id: InstId, parent: Option<usize>) {
        let inst = &self.function.insts[id];
        self.parents[id] = parent.map(|number| number as u32);
        if !inst.op.may_write() || self.reaching.covers(inst) {
            return;
        }
        let stored = (inst.op == Op::Store).then(|| self.function.root(inst.arguments[0]));
        if inst.op.has_effect() && !matches!(stored, Some(Value::Local(_))) {
            self.pending.push(Need::Value(Value::Inst(id), ALL));
        }
        for written in memory::handed_over(self.function, inst).chain(stored) {
            if let Value::Local(local) = written {
                self.writers[local].push(id);
            }
        }
    }

    fn meet(&mut self, need: Need) {
        match need {
            Need::Value(Value::Inst(id), lanes) | Need::Source(Source::Store(id), lanes) => {
                let new = lanes & !self.live.insts[id];
                if new != 0 {
                    self.live.insts[id] |= new;
                    self.pending.push(Need::Construct(
                        self.parents[id].map(|number| number as usize),
                    ));
                    self.need_arguments(id, new);
                }
            }
            Need::Value(Value::Local(local), _) => {
                for writer in std::mem::take(&mut self.writers[local]) {
                    self.pending.push(Need::Value(Value::Inst(writer), ALL));
                }
            }
            Need::Source(Source::Phi(id), lanes) if lanes & !self.phis[id] != 0 => {
                self.phis[id] |= lanes;
                for source in &self.reaching.phis[id].sources {
                    self.pending.push(Need::Source(*source, lanes));
                }
            }
            Need::Construct(Some(number)) if !self.live.constructs[number].is_live => {
                let construct = &mut self.live.constructs[number];
                construct.is_live = true;
                self.pending.push(Need::Construct(construct.parent));
                self.pending
                    .extend(construct.breaks.drain(..).map(Need::Construct));
                self.pending
                    .extend(construct.operand.map(|value| Need::Value(value, ALL)));
            }
            _ => {}
        }
    }

    fn need_arguments(&mut self, id: InstId, lanes: Lanes) {
        let inst = &self.function.insts[id];
        if self.reaching.covers(inst) {
            return self.pending.push(match inst.op {
                Op::Load => Need::Source(self.reaching.seen_by(id), lanes),
                _ => Need::Value(inst.arguments[1], lanes),
            });
        }
        for (position, argument) in inst.arguments.iter().enumerate() {
            if matches!(argument, Value::Inst(_) | Value::Local(_)) {
                self.pending.push(Need::Value(
                    *argument,
                    self.lanes_of_argument(inst, position, lanes),
                ));
            }
        }
    }

    /// What the argument at `position` must give, for `inst` to give `lanes`.
    fn lanes_of_argument(&self, inst: &Inst, position: usize, lanes: Lanes) -> Lanes {
        let is_vector = |ty| matches!(self.module.ty(ty), Type::Vector(..));
        match inst.op {
            Op::Extract(index)
                if is_vector(self.module.type_of(self.function, inst.arguments[0])) =>
            {
                1 << index
            }
            _ if !is_vector(inst.ty) => ALL,
            Op::Construct if lanes & (1 << position) == 0 => 0,
            Op::Shuffle(components) => {
                let used = components
                    .iter()
                    .take(self.module.part_count(inst.ty) as usize);
                let needed = used
                    .enumerate()
                    .filter(|(lane, _)| lanes & (1 << lane) != 0);
                needed.fold(0, |all, (_, component)| all | 1 << component)
            }
            // Another value in a component that nothing reads could still do harm here.
            _ if self.module.is_hazardous(self.function, inst) => ALL,
            Op::Unary(_) | Op::Binary(_) | Op::Convert | Op::Select => lanes,
            _ => ALL,
        }
    }
}

/// `next` is the number of the next construct.
fn sweep(
    module: &mut Module,
    function: &mut Function,
    block: &mut Block,
    live: &Live,
    next: &mut usize,
) {
    block.retain_mut(|stmt| match stmt {
        Stmt::Inst(id) if matches!(function.insts[*id].op, Op::Describe(_)) => function.insts[*id]
            .arguments
            .iter()
            .all(|value| is_intact(module, function, *value, live)),
        Stmt::Inst(id) if live.insts[*id] == 0 => false,
        Stmt::Inst(id) => {
            if function.insts[*id].op == Op::Construct {
                zero_dead_components(module, function, *id, live);
            }
            true
        }
        _ if stmt.is_jump() => true,
        _ if !live.constructs[*next].is_live => {
            *next = live.constructs[*next].end;
            false
        }
        _ => {
            *next += 1;
            for inner in stmt.blocks_mut() {
                sweep(module, function, inner, live, next);
            }
            true
        }
    });
}

/// Whether all of `value` is still computed.
fn is_intact(module: &Module, function: &Function, value: Value, live: &Live) -> bool {
    let Value::Inst(id) = value else { return true };
    let width = module
        .as_vector(function.insts[id].ty)
        .map_or(1, |(_, width)| width);
    live.insts[id].trailing_ones() >= width.into()
}

fn zero_dead_components(module: &mut Module, function: &mut Function, id: InstId, live: &Live) {
    for position in 0..function.insts[id].arguments.len() {
        if let Value::Inst(part) = function.insts[id].arguments[position]
            && live.insts[part] == 0
        {
            let zero = module.zero(function.insts[part].ty);
            function.insts[id].arguments[position] = Value::Constant(zero);
        }
    }
}
