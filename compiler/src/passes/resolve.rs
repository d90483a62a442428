//! Replaces each use of a handle by the global that it stands for, and gives the intrinsics that
//! need an input itself a pointer to it.

use super::origins::{self, Origin};
use crate::diagnostic::{Diagnostics, Result, Span};
use crate::intrinsics::Intrinsic;
use crate::ir::{Block, Function, GlobalId, Inst, Module, Op, Stmt, Type, Value};
use crate::scalar::Scalar;
use rspirv::spirv::{Decoration, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

fn wants_input(module: &Module, function: &Function, inst: &Inst) -> bool {
    let is_value = |first: &Value| {
        module
            .as_pointer(module.type_of(function, *first))
            .is_none()
    };
    module.takes_input(inst.op) && inst.arguments.first().is_some_and(is_value)
}

pub fn is_unresolved(module: &Module, function: &Function, inst: &Inst) -> bool {
    matches!(inst.op, Op::Resolve | Op::ResolveCounter) || wants_input(module, function, inst)
}

/// For the first argument of each unresolved instruction, its origin and the place to blame.
fn questions(module: &mut Module, function: &Function) -> FxHashMap<Value, (Origin, Span, bool)> {
    let mut asked = Vec::new();
    // The table is quicker to search than the blocks, and most functions have nothing to find.
    if function
        .insts
        .iter()
        .any(|inst| is_unresolved(module, function, inst))
    {
        function.each_inst(|inst| {
            if is_unresolved(module, function, inst) {
                asked.push((
                    inst.arguments[0],
                    inst.span,
                    wants_input(module, function, inst),
                ));
            }
        });
    }
    if asked.is_empty() {
        return FxHashMap::default();
    }
    let origins = origins::find(module, function, asked.iter().any(|question| question.2));
    let origin = |value| {
        if let Value::Inst(id) = value {
            origins[id].clone()
        } else {
            Origin::Unset
        }
    };
    asked
        .into_iter()
        .map(|(value, span, is_input)| (value, (origin(value), span, is_input)))
        .collect()
}

pub fn can_run(module: &mut Module) -> bool {
    let is_answered = |module: &mut Module, function: &mut Function| {
        questions(module, function)
            .values()
            .all(|answer| matches!(answer.0, Origin::At(..)))
    };
    module
        .live_functions()
        .into_iter()
        .all(|id| module.edit(id, is_answered))
}

pub fn run(module: &mut Module, diagnostics: &mut Diagnostics) -> Result<()> {
    for id in module.live_functions() {
        module.edit(id, |module, function| {
            resolve_function(module, function, diagnostics)
        })?;
    }
    Ok(())
}

fn resolve_function(
    module: &mut Module,
    function: &mut Function,
    diagnostics: &mut Diagnostics,
) -> Result<()> {
    let answers = questions(module, function);
    let mut in_order: Vec<_> = answers.values().collect();
    in_order.sort_by_key(|(_, span, _)| span.start);
    for (origin, span, is_input) in in_order {
        let message = match origin {
            Origin::At(..) => continue,
            _ if *is_input => {
                "this needs an input of the pixel shader itself, not a value computed from one"
            }
            Origin::Unset => "this resource is never given a value",
            _ => {
                "which resource this is must be known when compiling; \
                 to choose at run time, index one array of resources"
            }
        };
        diagnostics.error(*span, message);
    }
    diagnostics.status()?;
    if !answers.is_empty() {
        let per_vertex = per_vertex_inputs(module, function, &answers, diagnostics)?;
        let body = std::mem::take(&mut function.body);
        let mut rewrite = Rewrite {
            module,
            function,
            answers,
            per_vertex,
            replacements: FxHashMap::default(),
        };
        function.body = rewrite.block(body);
    }
    Ok(())
}

/// Turns each input that `GetAttributeAtVertex` reads into an array over the triangle's vertices.
fn per_vertex_inputs(
    module: &mut Module,
    function: &Function,
    answers: &FxHashMap<Value, (Origin, Span, bool)>,
    diagnostics: &mut Diagnostics,
) -> Result<FxHashSet<GlobalId>> {
    let mut inputs = FxHashSet::default();
    function.each_inst(|inst| {
        let Some((Origin::At(input, _), span, true)) =
            inst.arguments.first().and_then(|value| answers.get(value))
        else {
            return;
        };
        let global = &module.globals[*input];
        if inst.op != Op::Intrinsic(Intrinsic::AtVertex) || inputs.contains(input) {
            return;
        }
        if !global.has(Decoration::Flat) || global.has(Decoration::BuiltIn) {
            diagnostics.error(
                *span,
                "`GetAttributeAtVertex` needs a `nointerpolation` input",
            );
        }
        let array = module.array(module.global_type(*input).1, 3);
        let ty = module.pointer(StorageClass::Input, array);
        let global = &mut module.globals[*input];
        global.ty = ty;
        global
            .decorations
            .retain(|decoration| decoration.number != Decoration::Flat as u32);
        global.decorate(Decoration::PerVertexKHR, &[]);
        inputs.insert(*input);
    });
    diagnostics.status().map(|()| inputs)
}

struct Rewrite<'r> {
    module: &'r mut Module,
    function: &'r mut Function,
    answers: FxHashMap<Value, (Origin, Span, bool)>,
    per_vertex: FxHashSet<GlobalId>,
    replacements: FxHashMap<Value, Value>,
}

impl Rewrite<'_> {
    fn block(&mut self, block: Block) -> Block {
        let mut out = Block::with_capacity(block.len());
        for mut stmt in block {
            if let Stmt::Inst(id) = stmt {
                let value = self.instruction(self.function.insts[id].clone(), &mut out);
                self.replacements.insert(Value::Inst(id), value);
                continue;
            }
            stmt.blocks_mut()
                .for_each(|inner| *inner = self.block(std::mem::take(inner)));
            if let Some(value) = stmt.operand_mut() {
                *value = self.replacements.get(value).copied().unwrap_or(*value);
            }
            out.push(stmt);
        }
        out
    }

    fn access(
        &mut self,
        global: GlobalId,
        indices: &[Value],
        span: Span,
        out: &mut Block,
    ) -> Value {
        let (space, whole) = self.module.global_type(global);
        let part = indices.iter().fold(whole, |ty, index| {
            self.module
                .part_type(ty, self.module.known(*index).unwrap_or(0) as u32)
                .unwrap_or(ty)
        });
        let inst = Inst::new(
            Op::Access,
            self.module.pointer(space, part),
            &[&[Value::Global(global)], indices].concat(),
            span,
        );
        self.function.emit(self.module, out, inst)
    }

    fn instruction(&mut self, mut inst: Inst, out: &mut Block) -> Value {
        let answer = is_unresolved(self.module, self.function, &inst)
            .then(|| self.answers[&inst.arguments[0]].0.clone());
        for argument in &mut inst.arguments {
            *argument = match *argument {
                // A plain read of such an input gets the provoking vertex.
                Value::Global(input) if self.per_vertex.contains(&input) => {
                    let first = self.module.uint(0);
                    self.access(input, &[first], inst.span, out)
                }
                other => self.replacements.get(&other).copied().unwrap_or(other),
            };
        }
        let Some(Origin::At(global, path)) = answer else {
            return self.function.emit(self.module, out, inst);
        };
        let mut indices: Vec<_> = path.iter().map(|index| self.module.uint(*index)).collect();
        match inst.op {
            Op::Resolve | Op::ResolveCounter => {
                let global = if inst.op == Op::Resolve {
                    global
                } else {
                    self.bound_counter(global)
                };
                if matches!(
                    self.module.ty(self.module.global_type(global).1),
                    Type::Array { .. }
                ) {
                    let index = Inst::new(
                        Op::HandleIndex,
                        self.module.scalar(Scalar::U32),
                        &inst.arguments,
                        inst.span,
                    );
                    indices.push(self.function.emit(self.module, out, index));
                }
                return self.access(global, &indices, inst.span, out);
            }
            Op::Intrinsic(Intrinsic::AtVertex) => {
                indices.insert(0, inst.arguments.remove(1));
                inst.op = Op::Load;
            }
            _ if self.per_vertex.contains(&global) => return inst.arguments[0],
            _ => {}
        }
        inst.arguments[0] = self.access(global, &indices, inst.span, out);
        self.function.push(out, inst)
    }

    /// A counter without a binding of its own takes the lowest that is free in its set.
    fn bound_counter(&mut self, buffer: GlobalId) -> GlobalId {
        let globals = &mut self.module.globals;
        let counter = globals[buffer].counter.unwrap_or(buffer);
        if !globals[counter].has(Decoration::Binding) {
            let set = globals[counter].literal(Decoration::DescriptorSet);
            let same_set = globals
                .iter()
                .filter(|global| global.literal(Decoration::DescriptorSet) == set);
            let taken: FxHashSet<_> = same_set
                .filter_map(|global| global.literal(Decoration::Binding))
                .collect();
            let free = (0..)
                .find(|binding| !taken.contains(binding))
                .unwrap_or_default();
            globals[counter].decorate(Decoration::Binding, &[free]);
        }
        counter
    }
}
