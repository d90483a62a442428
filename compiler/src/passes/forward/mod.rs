//! Folds instructions and branches, replaces loads and repeated instructions by values that are
//! already at hand, and unrolls loops. These feed each other, so they are one walk.
//!
//! The walk remembers what each part of each variable holds. Here `x` is a local:
//!
//! ```text
//! store(x, 1)              // learns x = 1
//! if test {
//!   a = load(x)            // goes, and its users get 1
//!   store(x, 2)            // learns x = 2, and notes the write
//!   b = add(load(x), a)    // folds to 3
//! }                        // undoes to x = 1, then forgets x because of the noted write
//! c = load(x)              // stays, and learns x = c
//! ```
//!
//! Each change to what is known goes on a trail, which is undone on leaving the block. So no value
//! is used outside its scope, and a branch costs only as much as it writes.

mod branches;
mod numbering;
mod simplify;

use super::memory::{self, Location, MemoryKind, PartPath};
use crate::diagnostic::{Diagnostics, Result};
use crate::ir::{
    self, Block, Case, Function, GlobalId, Hint, Inst, InstId, Module, Op, Stmt, Table, Value,
    table,
};
use crate::limits;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use thin_vec::{ThinVec, thin_vec};

/// How much the walk does. Each level includes the ones before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    Values,
    Memory,
    Loops,
}

/// More than this many known parts of one variable cost more to search than they save.
const PARTS_REMEMBERED: usize = 32;

/// How much deeper a block may nest, to be rid of its `break`s.
const LEVELS_FOR_BREAKS: u32 = 8;

pub fn run(module: &mut Module, reach: Reach, diagnostics: &mut Diagnostics) -> Result<()> {
    let is_written = memory::globals_touched_by(module, Op::Store);
    for id in module.live_functions() {
        let size = module.edit(id, |module, function| {
            let mut escaped = FxHashSet::default();
            if !module.instructions.is_empty() {
                function.each_inst(|inst| {
                    if matches!(inst.op, Op::Inline(_)) {
                        escaped.extend(memory::handed_over(function, inst));
                    }
                });
            }
            let body = std::mem::take(&mut function.body);
            let numbers = numbering::Numbers::for_instructions(function.insts.len());
            let mut walk = Walk {
                replacements: table![None; function.insts.len()],
                size: function.insts.len(),
                module,
                function,
                reach,
                is_written: &is_written,
                escaped,
                known: FxHashMap::default(),
                trail: Vec::new(),
                numbers,
                depth: 0,
                writes: Vec::new(),
                calls: 0,
                effects: 0,
            };
            walk.function.body = walk.outermost(body);
            walk.size
        });
        let function = &module.functions[id];
        if size > limits::INSTRUCTIONS {
            return Err(diagnostics.error(
                function.span,
                format!(
                    "unrolling passes the limit of {} instructions",
                    limits::INSTRUCTIONS
                ),
            ));
        }
    }
    Ok(())
}

/// The known parts of one variable, each with the value that it holds.
#[derive(Clone, Default)]
struct Facts {
    parts: SmallVec<[(PartPath, Value); 1]>,
    /// [`Walk::epoch`] when they were learnt.
    epoch: u32,
}

/// The lengths of the trails at the start of a block.
struct Mark {
    facts: usize,
    numbers: usize,
}

struct Walk<'w> {
    module: &'w mut Module,
    function: &'w mut Function,
    reach: Reach,
    /// For each private global, whether anything stores to it.
    is_written: &'w Table<GlobalId, bool>,
    /// Inline SPIR-V may keep a pointer to these.
    escaped: FxHashSet<Value>,
    /// For each instruction that was removed, the value that its users get instead.
    replacements: Table<InstId, Option<Value>>,
    /// What is known of each variable at this point of the walk.
    known: FxHashMap<Value, Facts>,
    /// The entries of `known` that were replaced, oldest first, for [`Walk::undo_to`].
    trail: Vec<(Value, Facts)>,
    numbers: numbering::Numbers,
    /// How many blocks are open.
    depth: u32,
    /// The places written so far. Those written in a nested block are forgotten after it.
    writes: Vec<Location>,
    /// The function's instructions and the statements that unrolling adds. The walk gives up past
    /// the limit.
    size: usize,
    /// How many calls and accesses through parameters were passed: the epoch of private globals.
    calls: u32,
    /// How many effects other than stores were passed: the epoch of inputs and outputs.
    effects: u32,
}

impl Walk<'_> {
    fn current(&self, mut value: Value) -> Value {
        // An instruction that is walked twice can be replaced after it has replaced another.
        while let Value::Inst(id) = value
            && let Some(Some(replacement)) = self.replacements.get(id)
        {
            value = *replacement;
        }
        value
    }

    /// Changes whenever something other than a store may have changed the variable. `None` if
    /// nothing can be known.
    fn epoch(&self, root: Value) -> Option<u32> {
        match memory::kind(self.module, root) {
            _ if self.reach < Reach::Memory || self.escaped.contains(&root) => None,
            MemoryKind::Local => Some(0),
            MemoryKind::Private => Some(self.calls),
            MemoryKind::Interface => Some(self.effects),
            MemoryKind::Opaque => None,
        }
    }

    fn facts(&self, root: Value) -> &[(PartPath, Value)] {
        self.known
            .get(&root)
            .filter(|facts| Some(facts.epoch) == self.epoch(root))
            .map_or(&[], |facts| &facts.parts)
    }

    /// Forgets what overlaps `at`, and learns that it holds `value`.
    fn learn(&mut self, at: &Location, value: Option<Value>) {
        let Some(epoch) = self.epoch(at.root) else {
            return;
        };
        let mut parts = SmallVec::new();
        for fact in self
            .facts(at.root)
            .iter()
            .filter(|(path, _)| !memory::overlaps(path, &at.path))
        {
            parts.push(fact.clone());
        }
        if parts.len() > PARTS_REMEMBERED {
            parts.remove(0);
        }
        if let Some(value) = value
            && at.is_exact
        {
            parts.push((at.path.clone(), value));
        }
        let old = self.known.insert(at.root, Facts { parts, epoch });
        self.trail.push((at.root, old.unwrap_or_default()));
    }

    fn mark(&self) -> Mark {
        Mark {
            facts: self.trail.len(),
            numbers: self.numbers.mark(),
        }
    }

    fn undo_to(&mut self, mark: Mark) {
        self.known.extend(self.trail.drain(mark.facts..).rev());
        self.numbers.undo_to(mark.numbers);
    }

    fn forget_writes(&mut self, range: std::ops::Range<usize>) {
        for index in range {
            let written = self.writes[index].clone();
            if !self.facts(written.root).is_empty() {
                self.learn(&written, None);
            }
        }
    }

    fn note_effects(&mut self, inst: &Inst) {
        if matches!(inst.op, Op::Call(_)) || memory::goes_through_parameter(self.function, inst) {
            self.calls += 1;
        }
        if inst.op != Op::Store && inst.op.has_effect() {
            self.effects += 1;
        }
        let whole = memory::handed_over(self.function, inst).map(|root| Location {
            root,
            path: PartPath::new(),
            is_exact: false,
        });
        self.writes.extend(whole);
        if inst.op == Op::Store {
            self.writes.push(memory::locate(
                self.module,
                self.function,
                self.current(inst.arguments[0]),
            ));
        }
    }

    /// No statement looks back at the writes of those before it, and nothing is undone out here.
    fn outermost(&mut self, block: Block) -> Block {
        let mut out = Block::with_capacity(block.len());
        for stmt in block {
            self.append([stmt], &mut out);
            self.trail.clear();
            self.numbers.keep_all();
            self.writes.clear();
        }
        out
    }

    fn scoped(&mut self, block: Block) -> Block {
        let (mark, mut out) = (self.mark(), Block::with_capacity(block.len()));
        self.depth += 1;
        self.append(block, &mut out);
        self.depth -= 1;
        self.undo_to(mark);
        out
    }

    fn append(&mut self, block: impl IntoIterator<Item = Stmt>, out: &mut Block) {
        for stmt in block {
            if ir::leaves(out) || self.size > limits::INSTRUCTIONS {
                return;
            }
            match stmt {
                Stmt::Inst(id) => self.instruction(id, out),
                Stmt::If {
                    test,
                    yes,
                    no,
                    hint,
                } => self.branch(self.current(test), yes, no, hint, out),
                Stmt::Switch {
                    selector,
                    cases,
                    hint,
                } => self.switch(self.current(selector), cases, hint, out),
                Stmt::Loop {
                    ref body,
                    hint: Hint::Straighten,
                    ..
                } if self.reach == Reach::Loops && !ir::continues(body) => self.unroll(stmt, out),
                Stmt::Loop {
                    mut body,
                    continuing,
                    until: Some(test),
                    ..
                } if self.module.known(test) == Some(1)
                    && continuing.is_empty()
                    && !ir::continues(&body) =>
                {
                    // `do { … } while (false)`, as macros have it.
                    self.remove_breaks(&mut body);
                    self.once(out, |this, once| this.append(body, once));
                }
                Stmt::Loop { .. } => self.keep_loop(stmt, out),
                Stmt::Return(value) => {
                    out.push(Stmt::Return(value.map(|value| self.current(value))))
                }
                jump => out.push(jump),
            }
        }
    }

    /// Walks a new instruction, and returns its value.
    fn add(&mut self, inst: Inst, out: &mut Block) -> Value {
        let id = self.function.add(inst);
        self.instruction(id, out);
        self.current(Value::Inst(id))
    }

    fn remove_breaks(&self, block: &mut Block) {
        if self.reach >= Reach::Memory && self.depth < limits::NESTING {
            branches::remove_breaks(block, LEVELS_FOR_BREAKS);
        }
    }

    fn instruction(&mut self, id: InstId, out: &mut Block) {
        let mut inst = self.function.insts[id].clone();
        inst.arguments
            .iter_mut()
            .for_each(|argument| *argument = self.current(*argument));
        let mut replacement = ir::fold::fold(self.module, self.function, &mut inst);
        if replacement.is_none() && self.reach >= Reach::Memory {
            replacement = simplify::simplify(self.module, self.function, &mut inst).or_else(|| {
                self.numbers
                    .find_or_add(self.module, self.function, &inst, Value::Inst(id))
            });
        }
        if inst.op == Op::Load && replacement.is_none() {
            let at = memory::locate(self.module, self.function, inst.arguments[0]);
            replacement = self.recall(&at, &inst, out);
            if replacement.is_none() && at.is_exact {
                self.learn(&at, Some(Value::Inst(id)));
            }
        } else if replacement.is_none() {
            let first_write = self.writes.len();
            self.note_effects(&inst);
            match self.writes.last() {
                Some(at) if inst.op == Op::Store => {
                    self.learn(&at.clone(), Some(inst.arguments[1]))
                }
                _ => self.forget_writes(first_write..self.writes.len()),
            }
        }
        self.function.insts[id] = inst;
        if usize::from(id) >= self.replacements.len() {
            self.replacements.resize(self.function.insts.len(), None);
        }
        self.replacements[id] = replacement;
        if replacement.is_none() {
            out.push(Stmt::Inst(id));
        }
    }

    /// The value of a load, if it is part of a known value or made of known values.
    fn recall(&mut self, at: &Location, load: &Inst, out: &mut Block) -> Option<Value> {
        if !at.is_exact || self.epoch(at.root).is_none() {
            return None;
        }
        let unchanging = match at.root {
            Value::Global(global)
                if !self.is_written[global]
                    && memory::kind(self.module, at.root) == MemoryKind::Private =>
            {
                self.module.globals[global]
                    .initial
                    .map(|initial| (0, Value::Constant(initial)))
            }
            _ => None,
        };
        let facts = self.facts(at.root);
        let enclosing = facts
            .iter()
            .find(|(path, _)| at.path.starts_with(path))
            .map(|(path, value)| (path.len(), *value));
        if let Some((depth, whole)) = enclosing.or(unchanging) {
            let mut value = whole;
            for &index in &at.path[depth..] {
                let ty = self.module.type_of(self.function, value);
                let part = self.module.part_type(ty, index)?;
                if index >= self.module.part_count(ty) {
                    return None;
                }
                let extract = Inst::new(Op::Extract(index), part, &[value], load.span);
                value = self.add(extract, out);
            }
            return Some(value);
        }
        let mut parts = Vec::new();
        for index in 0..self.module.part_count(load.ty) {
            let is_this_part = |path: &PartPath| path.split_last() == Some((&index, &at.path[..]));
            let (_, value) = facts.iter().find(|(path, _)| is_this_part(path))?;
            parts.push(*value);
        }
        if parts.is_empty() {
            return None;
        }
        Some(self.add(Inst::new(Op::Construct, load.ty, &parts, load.span), out))
    }

    fn branch(&mut self, test: Value, yes: Block, no: Block, hint: Hint, out: &mut Block) {
        if let Some(known) = self.module.known(test) {
            return self.append(if known == 0 { no } else { yes }, out);
        }
        let start = self.writes.len();
        let yes = self.scoped(yes);
        let middle = self.writes.len();
        let no = self.scoped(no);
        if self.reach >= Reach::Memory && hint != Hint::Keep && self.can_flatten([&yes, &no]) {
            self.writes.truncate(start);
            return self.flatten(test, [yes, no], out);
        }
        for (block, writes) in [(&yes, start..middle), (&no, middle..self.writes.len())] {
            if !ir::leaves(block) {
                self.forget_writes(writes);
            }
        }
        out.push(Stmt::If {
            test,
            yes,
            no,
            hint,
        });
    }

    fn switch(&mut self, selector: Value, mut cases: ThinVec<Case>, hint: Hint, out: &mut Block) {
        if let Some(known) = self.module.known(selector) {
            let position = |label| cases.iter().position(|case| case.labels.contains(&label));
            let first = position(Some(known))
                .or(position(None))
                .unwrap_or(cases.len());
            let mut taken = Block::new();
            for case in cases.drain(first..) {
                if !ir::leaves(&taken) {
                    taken.extend(case.body);
                }
            }
            self.remove_breaks(&mut taken);
            return self.once(out, |this, body| this.append(taken, body));
        }
        for case in &mut cases {
            let start = self.writes.len();
            case.body = self.scoped(std::mem::take(&mut case.body));
            self.forget_writes(start..self.writes.len());
        }
        out.push(Stmt::Switch {
            selector,
            cases,
            hint,
        });
    }

    /// Builds a block that `break` can leave, and keeps a `switch` around it only if one does
    /// before its end.
    fn once(&mut self, out: &mut Block, build: impl FnOnce(&mut Self, &mut Block)) {
        let (mark, start, mut body) = (self.mark(), self.writes.len(), Block::new());
        build(self, &mut body);
        let had_break = matches!(body.last(), Some(Stmt::Break));
        if had_break {
            body.pop();
        }
        if !ir::breaks(&body) {
            return out.append(&mut body);
        }
        if had_break {
            body.push(Stmt::Break);
        }
        self.undo_to(mark);
        self.forget_writes(start..self.writes.len());
        out.push(Stmt::Switch {
            selector: self.module.uint(0),
            cases: thin_vec![Case {
                labels: vec![None],
                body
            }],
            hint: Hint::None,
        });
    }

    fn keep_loop(&mut self, stmt: Stmt, out: &mut Block) {
        let (start, mut inside) = (self.writes.len(), Vec::new());
        for block in stmt.blocks() {
            self.function.each_inst_in(block, |inst| {
                if inst.op.may_write() {
                    inside.push(inst.clone());
                }
            });
        }
        for inst in &inside {
            self.note_effects(inst);
        }
        self.forget_writes(start..self.writes.len());
        self.writes.truncate(start);
        if let Stmt::Loop {
            body,
            continuing,
            until,
            hint,
        } = stmt
        {
            let (body, continuing) = (self.scoped(body), self.scoped(continuing));
            let until = match until {
                Some(test) if !ir::leaves(&continuing) => Some(self.current(test)),
                _ => None,
            };
            out.push(Stmt::Loop {
                body,
                continuing,
                until,
                hint,
            });
        }
    }

    /// Peels iterations off while the loop's test is known. What remains of the loop, if anything,
    /// follows them.
    fn unroll(&mut self, stmt: Stmt, out: &mut Block) {
        self.once(out, |this, peeled| {
            for _ in 0..limits::UNROLLED_ITERATIONS {
                let Stmt::Loop {
                    mut body,
                    continuing,
                    until,
                    ..
                } = this.duplicate(&stmt, &mut FxHashMap::default())
                else {
                    break;
                };
                let start = peeled.len();
                body.extend(continuing);
                body.extend(until.map(|test| Stmt::break_if(test, Hint::Keep)));
                this.append(body, peeled);
                if ir::leaves(peeled) {
                    return;
                }
                let is_open_test = |stmt: &Stmt| match stmt {
                    Stmt::If { yes, no, hint, .. } => {
                        matches!(
                            (&yes[..], &no[..], hint),
                            ([], [Stmt::Break], _) | ([Stmt::Break], [], Hint::Keep)
                        )
                    }
                    _ => false,
                };
                if peeled[start..].iter().any(is_open_test) || this.size > limits::INSTRUCTIONS {
                    break;
                }
            }
            this.keep_loop(stmt, peeled);
        });
    }

    fn duplicate(&mut self, stmt: &Stmt, copies: &mut FxHashMap<Value, Value>) -> Stmt {
        let mut copy = stmt.clone();
        self.renumber(&mut copy, copies);
        copy
    }

    fn renumber(&mut self, stmt: &mut Stmt, copies: &mut FxHashMap<Value, Value>) {
        self.size += if let Stmt::Inst(id) = stmt {
            self.function.insts[*id].weight()
        } else {
            1
        };
        if let Stmt::Inst(id) = stmt {
            let mut inst = self.function.insts[*id].clone();
            inst.arguments.iter_mut().for_each(|argument| {
                *argument = copies.get(argument).copied().unwrap_or(*argument)
            });
            let original = std::mem::replace(id, self.function.add(inst));
            copies.insert(Value::Inst(original), Value::Inst(*id));
        }
        stmt.blocks_mut()
            .flatten()
            .for_each(|inner| self.renumber(inner, copies));
        if let Some(operand) = stmt.operand_mut() {
            *operand = copies.get(operand).copied().unwrap_or(*operand);
        }
    }
}
