//! Splits structs, arrays and matrices that are locals into a variable for each part, so that each
//! can be forwarded, found dead or promoted by itself.
//!
//! ```text
//! local s { a f32x2, b array(f32, 4) }     local s.a f32x2
//!                                          local s.b array(f32, 4)
//! store(access(s, 0, 1), x)                store(s.a, construct(extract 0(load(s.a)), x))
//! y = load(access(s, 1, i))                y = load(access(s.b, i))
//! z = load(s)                              z = construct(load(s.a), load(s.b))
//! ```
//!
//! A part that is indexed by an unknown value stays whole. A vector stays one variable, and its
//! components are read and written through its value.

use super::memory;
use crate::diagnostic::Span;
use crate::ir::{
    self, Block, Function, GlobalId, Inst, InstId, LocalId, Module, Op, Stmt, Table, Type, TypeId,
    Value, table,
};
use crate::limits;
use rspirv::spirv::StorageClass;
use rustc_hash::{FxHashMap, FxHashSet};

/// A variable with more scalars, vectors and matrices than this is better off in memory.
const MOST_PARTS: u32 = 128;

/// Returns whether any variable changed.
pub fn run(module: &mut Module) -> bool {
    let sizes = part_counts(module);
    // A debugger finds a static by its variable.
    let mut changed = module.debug.scopes.is_empty() && localise_statics(module, &sizes);
    for id in module.live_functions() {
        changed |= module.edit(id, |module, function| {
            split_locals(module, function, &sizes)
        });
    }
    changed
}

/// For each type, how many variables it could become at most, not counting a matrix's rows.
fn part_counts(module: &Module) -> Table<TypeId, u32> {
    let mut counts: Table<TypeId, u32> = Table::with_capacity(module.types.len());
    for ty in module.types.iter() {
        counts.push(match ty {
            Type::Array {
                element,
                length: length @ 1..,
                ..
            } => counts[*element].saturating_mul(*length),
            Type::Struct(definition) => definition
                .members
                .iter()
                .fold(1, |sum: u32, member| sum.saturating_add(counts[member.ty])),
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix(..) | Type::Handle => 1,
            _ => u32::MAX,
        });
    }
    counts
}

/// Turns each small static that only an entry point's own function uses into a local of that.
fn localise_statics(module: &mut Module, sizes: &Table<TypeId, u32>) -> bool {
    let is_small_static = |id: GlobalId| {
        let (space, ty) = module.global_type(id);
        space == StorageClass::Private
            && sizes[ty] <= MOST_PARTS
            && module.globals[id].decorations.is_empty()
    };
    if !module.globals.keys().any(is_small_static) {
        return false;
    }
    // A static that is never written is a table of constants, and needs no code to fill it.
    let is_written = memory::globals_touched_by(module, Op::Store);
    let mut is_movable: Table<GlobalId, bool> = module
        .globals
        .keys()
        .map(|id| is_written[id] && is_small_static(id))
        .collect();
    let mut entries: FxHashSet<_> = module.entries.iter().map(|entry| entry.function).collect();
    let live = module.live_functions();
    for &id in &live {
        module.functions[id].each_inst(|inst| {
            if let Op::Call(callee) = inst.op {
                entries.remove(&callee);
            }
        });
    }
    for &id in &live {
        let function = &module.functions[id];
        function.each_inst(|inst| {
            let is_plain =
                entries.contains(&id) && matches!(inst.op, Op::Load | Op::Store | Op::Access);
            for argument in &inst.arguments {
                if let Value::Global(global) = function.root(*argument) {
                    is_movable[global] &= is_plain;
                }
            }
        });
    }
    for id in live {
        module.edit(id, |module, function| {
            move_in(module, function, &is_movable)
        });
    }
    is_movable.contains(&true)
}

fn move_in(module: &mut Module, function: &mut Function, is_movable: &Table<GlobalId, bool>) {
    let mut placed = Vec::new();
    ir::each_stmt(&function.body, &mut |stmt| {
        if let Stmt::Inst(id) = stmt {
            placed.push(*id);
        }
    });
    let (mut locals, mut prologue) = (FxHashMap::default(), Block::new());
    for id in placed {
        let Some(&pointer) = function.insts[id].arguments.first() else {
            continue;
        };
        if let Value::Global(global) = pointer
            && is_movable[global]
        {
            let local = *locals.entry(global).or_insert_with(|| {
                let name = module.globals[global].name.clone();
                let local = function.add_local(module, &name, module.global_type(global).1);
                if let Some(initial) = module.globals[global].initial {
                    let store = Inst::new(
                        Op::Store,
                        module.void(),
                        &[local, Value::Constant(initial)],
                        Span::NONE,
                    );
                    function.push(&mut prologue, store);
                }
                local
            });
            function.insts[id].arguments[0] = local;
        }
        let inst = &function.insts[id];
        if inst.op == Op::Access
            && matches!(function.root(inst.arguments[0]), Value::Local(_))
            && let Some((StorageClass::Private, part)) = module.as_pointer(inst.ty)
        {
            function.insts[id].ty = module.pointer(StorageClass::Function, part);
        }
    }
    prologue.append(&mut function.body);
    function.body = prologue;
}

/// How a local, or a part of one, is used.
#[derive(Clone, Default)]
struct Usage {
    /// It is indexed by an unknown value, or its address is handed over.
    must_stay_whole: bool,
    /// Only a whole local has this set. One that is never read is left for `dead-code`.
    is_read: bool,
    /// The usage of each part, once one is accessed by itself.
    parts: Vec<Usage>,
}

/// What a local, or a part of one, has become.
enum Piece {
    Variable(Value),
    /// A vector whose components are reached through its value.
    Vector(Value),
    Parts(TypeId, Vec<Piece>),
}

fn held_type(module: &Module, function: &Function, pointer: Value) -> TypeId {
    let ty = module.type_of(function, pointer);
    module.as_pointer(ty).map_or(ty, |(_, held)| held)
}

fn split_locals(module: &mut Module, function: &mut Function, sizes: &Table<TypeId, u32>) -> bool {
    let mut usages: Table<LocalId, Option<Usage>> = table![None; function.locals.len()];
    let mut growth = 0;
    function.each_inst(|inst| {
        for argument in &inst.arguments {
            let Value::Local(local) = function.root(*argument) else {
                continue;
            };
            let ty = held_type(module, function, Value::Local(local));
            if module.part_count(ty) == 0 && !matches!(module.ty(ty), Type::Struct(_)) {
                continue;
            }
            let usage = usages[local].get_or_insert_default();
            usage.is_read |= inst.op == Op::Load;
            let size = sizes.get(ty).copied().unwrap_or(u32::MAX);
            usage.must_stay_whole |=
                size > MOST_PARTS || !matches!(inst.op, Op::Load | Op::Store | Op::Access);
            if inst.op != Op::Access && !usage.must_stay_whole {
                note_access(module, usage, ty, &function.chain(*argument).1);
                growth += 8 * sizes
                    .get(held_type(module, function, *argument))
                    .map_or(1, |size| *size as usize - 1);
            }
        }
    });
    if growth > limits::INSTRUCTIONS {
        return false;
    }
    let mut splitter = Splitter {
        module,
        function,
        replacements: FxHashMap::default(),
        span: Span::NONE,
    };
    let mut pieces = FxHashMap::default();
    for (local, usage) in usages.iter_enumerated() {
        let Some(usage) = usage else { continue };
        let ty = held_type(splitter.module, splitter.function, Value::Local(local));
        if usage.is_read && splitter.is_split(ty, usage) {
            let name = splitter.function.locals[local].name.clone();
            pieces.insert(Value::Local(local), splitter.piece(&name, ty, usage));
        }
    }
    if !pieces.is_empty() {
        let body = std::mem::take(&mut splitter.function.body);
        splitter.function.body = splitter.block(body, &pieces);
    }
    !pieces.is_empty()
}

fn note_access(module: &mut Module, usage: &mut Usage, ty: TypeId, indices: &[Value]) {
    let Some((index, rest)) = indices.split_first() else {
        return;
    };
    let count = module.part_count(ty);
    match (
        module.known(*index),
        module
            .known(*index)
            .and_then(|index| module.part_type(ty, index as u32)),
    ) {
        (Some(index), Some(part)) if index < count.into() => {
            usage.parts.resize(count as usize, Usage::default());
            note_access(module, &mut usage.parts[index as usize], part, rest);
        }
        _ => usage.must_stay_whole = true,
    }
}

struct Splitter<'s> {
    module: &'s mut Module,
    function: &'s mut Function,
    /// The value of each load that was taken apart.
    replacements: FxHashMap<Value, Value>,
    /// The place in the source of the instruction being rewritten.
    span: Span,
}

impl Splitter<'_> {
    /// A struct is split even if it is only copied, so that its unused members can go.
    fn is_split(&self, ty: TypeId, usage: &Usage) -> bool {
        let is_struct = matches!(self.module.ty(ty), Type::Struct(_));
        !usage.must_stay_whole && (is_struct || !usage.parts.is_empty())
    }

    fn piece(&mut self, name: &str, ty: TypeId, usage: &Usage) -> Piece {
        if !self.is_split(ty, usage) {
            return Piece::Variable(self.function.add_local(self.module, name, ty));
        }
        if matches!(self.module.ty(ty), Type::Vector(..)) {
            return Piece::Vector(self.function.add_local(self.module, name, ty));
        }
        let mut parts = Vec::new();
        for index in 0..self.module.part_count(ty) {
            let name = match self.module.ty(ty) {
                Type::Struct(definition) => {
                    format!("{name}.{}", definition.members[index as usize].name)
                }
                _ => format!("{name}.{index}"),
            };
            let part = self.module.part_type(ty, index).unwrap_or(ty);
            parts.push(self.piece(
                &name,
                part,
                usage.parts.get(index as usize).unwrap_or(&Usage::default()),
            ));
        }
        Piece::Parts(ty, parts)
    }

    fn current(&self, value: Value) -> Value {
        self.replacements.get(&value).copied().unwrap_or(value)
    }

    fn block(&mut self, block: Block, pieces: &FxHashMap<Value, Piece>) -> Block {
        let mut out = Block::with_capacity(block.len());
        for mut stmt in block {
            if let Stmt::Inst(id) = stmt {
                self.instruction(id, pieces, &mut out);
                continue;
            }
            for inner in stmt.blocks_mut() {
                *inner = self.block(std::mem::take(inner), pieces);
            }
            if let Some(operand) = stmt.operand_mut() {
                *operand = self.current(*operand);
            }
            out.push(stmt);
        }
        out
    }

    fn instruction(&mut self, id: InstId, pieces: &FxHashMap<Value, Piece>, out: &mut Block) {
        for position in 0..self.function.insts[id].arguments.len() {
            let argument = self.current(self.function.insts[id].arguments[position]);
            self.function.insts[id].arguments[position] = argument;
        }
        let inst = &self.function.insts[id];
        let root = inst
            .arguments
            .first()
            .map(|first| self.function.root(*first));
        let Some(mut piece) = root.and_then(|root| pieces.get(&root)) else {
            return out.push(Stmt::Inst(id));
        };
        let (op, stored) = (inst.op, inst.arguments.get(1).copied());
        let (indices, ty) = (
            self.function.chain(inst.arguments[0]).1,
            held_type(self.module, self.function, inst.arguments[0]),
        );
        self.span = inst.span;
        // Each load and store finds its own way, so the accesses go.
        if op == Op::Access {
            return;
        }
        let mut rest = &indices[..];
        while let (Piece::Parts(_, parts), [index, deeper @ ..]) = (piece, rest) {
            piece = &parts[self.module.known(*index).unwrap_or(0) as usize];
            rest = deeper;
        }
        let part;
        match (piece, rest) {
            (Piece::Vector(variable), [index]) => {
                let lane = self.module.known(*index).unwrap_or(0) as u32;
                return self.component(id, *variable, lane, stored, out);
            }
            (Piece::Variable(variable), [_, ..]) => {
                let pointer = self.module.pointer(StorageClass::Function, ty);
                part = Piece::Variable(self.emit(
                    Op::Access,
                    pointer,
                    &[&[*variable], rest].concat(),
                    out,
                ));
                piece = &part;
            }
            _ => {}
        }
        match stored {
            Some(value) => self.store(piece, value, out),
            None => {
                let value = self.load(piece, out);
                self.replacements.insert(Value::Inst(id), value);
            }
        }
    }

    /// Rewrites the load or store `id` of one component.
    fn component(
        &mut self,
        id: InstId,
        variable: Value,
        lane: u32,
        stored: Option<Value>,
        out: &mut Block,
    ) {
        let piece = Piece::Vector(variable);
        let old = self.load(&piece, out);
        let Some(stored) = stored else {
            let value = self.extract(old, lane, out);
            self.replacements.insert(Value::Inst(id), value);
            return;
        };
        let ty = self.module.type_of(self.function, old);
        let mut parts = ir::Arguments::new();
        for index in 0..self.module.part_count(ty) {
            parts.push(if index == lane {
                stored
            } else {
                self.extract(old, index, out)
            });
        }
        let new = self.emit(Op::Construct, ty, &parts, out);
        self.store(&piece, new, out);
    }

    fn emit(&mut self, op: Op, ty: TypeId, arguments: &[Value], out: &mut Block) -> Value {
        self.function
            .emit(self.module, out, Inst::new(op, ty, arguments, self.span))
    }

    fn extract(&mut self, whole: Value, index: u32, out: &mut Block) -> Value {
        let ty = self.module.type_of(self.function, whole);
        let part = self.module.part_type(ty, index).unwrap_or(ty);
        self.emit(Op::Extract(index), part, &[whole], out)
    }

    fn load(&mut self, piece: &Piece, out: &mut Block) -> Value {
        match piece {
            Piece::Variable(pointer) | Piece::Vector(pointer) => self.emit(
                Op::Load,
                held_type(self.module, self.function, *pointer),
                &[*pointer],
                out,
            ),
            Piece::Parts(ty, parts) if parts.is_empty() => Value::Constant(self.module.zero(*ty)),
            Piece::Parts(ty, parts) => {
                let values: Vec<_> = parts.iter().map(|part| self.load(part, out)).collect();
                self.emit(Op::Construct, *ty, &values, out)
            }
        }
    }

    fn store(&mut self, piece: &Piece, value: Value, out: &mut Block) {
        match piece {
            Piece::Variable(pointer) | Piece::Vector(pointer) => {
                let void = self.module.void();
                self.emit(Op::Store, void, &[*pointer, value], out);
            }
            Piece::Parts(_, parts) => {
                for (part, index) in parts.iter().zip(0..) {
                    let value = self.extract(value, index, out);
                    self.store(part, value, out);
                }
            }
        }
    }
}
