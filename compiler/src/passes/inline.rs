//! Replaces calls by their functions' bodies, from the entry points down.
//!
//! A body that returns early goes inside a `switch` with one case, so that `return` can become
//! `break`. From inside a loop or another `switch`, a flag carries the `break` outwards.

use crate::diagnostic::{Diagnostics, Result, Span};
use crate::ir::debug::Scope;
use crate::ir::{
    self, Block, Case, Function, FunctionId, Hint, Inlining, Inst, InstId, LocalId, Module, Op,
    ScopeId, Stmt, Table, Type, Value, table,
};
use crate::limits;
use crate::scalar::Scalar;
use rspirv::spirv::StorageClass;
use rustc_hash::FxHashMap;
use thin_vec::thin_vec;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// Only the calls that SPIR-V cannot express, and the bodies of intrinsics.
    Required,
    /// All but `[noinline]` functions.
    Optimise,
    Everything,
}

#[derive(Clone, Copy, Default)]
struct CalleeTraits {
    must_inline: bool,
    returns_early: bool,
}

pub fn run(module: &mut Module, mut policy: Policy, diagnostics: &mut Diagnostics) -> Result<()> {
    let live = module.live_functions();
    if live.iter().all(|id| !module.functions[*id].may_call) {
        return Ok(());
    }
    let has_handles = module.summarise_types(|ty| *ty == Type::Handle);
    // The `resolve` pass follows handles and inputs within one function only.
    if module.globals.iter().any(|global| has_handles[global.ty]) {
        policy = Policy::Everything;
    }
    let mut traits: Table<FunctionId, CalleeTraits> =
        table![CalleeTraits::default(); module.functions.len()];
    for id in live {
        let function = &module.functions[id];
        let signature = function
            .parameters
            .iter()
            .map(|parameter| parameter.ty)
            .chain([function.result]);
        let is_illegal = |ty: ir::TypeId| {
            has_handles[ty]
                || module
                    .as_pointer(ty)
                    .is_some_and(|(space, _)| space != StorageClass::Function)
        };
        traits[id] = CalleeTraits {
            must_inline: function.inlining == Inlining::Always
                || signature.into_iter().any(is_illegal),
            returns_early: function.body.iter().flat_map(Stmt::blocks).any(returns),
        };
        function.each_inst(|inst| {
            if module.takes_input(inst.op) {
                policy = Policy::Everything;
            }
        });
    }
    let mut pending = module.roots();
    let (sources, mut rewritten) = (std::mem::take(&mut module.functions), Vec::new());
    let mut is_done: Table<FunctionId, bool> = table![false; sources.len()];
    let mut size = 0;
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_done[id], true) {
            continue;
        }
        let source = &sources[id];
        let target = Function {
            inlining: source.inlining,
            is_promoted: source.is_promoted,
            scope: source.scope,
            decorations: source.decorations.clone(),
            parameters: source.parameters.clone(),
            ..Function::new(&source.name, source.result, source.span)
        };
        let mut inliner = Inliner {
            module,
            sources: &sources,
            traits: &traits,
            policy,
            target,
            pending: &mut pending,
            size: &mut size,
            depth: 0,
        };
        let mut frame = inliner.frame(
            source,
            source.parameters.keys().map(Value::Parameter).collect(),
            Exit::Return,
            None,
        );
        let body = inliner
            .nested(&mut frame, &source.body)
            .map_err(|message| diagnostics.error(source.span, message))?;
        rewritten.push((
            id,
            Function {
                body,
                ..inliner.target
            },
        ));
    }
    // Only the rewritten functions are still called. The others keep their numbers, and give their
    // memory back.
    module.functions = sources
        .into_iter()
        .map(|source| Function::new("", source.result, source.span))
        .collect();
    for (id, function) in rewritten {
        module.functions[id] = function;
    }
    Ok(())
}

fn returns(block: &Block) -> bool {
    block
        .iter()
        .any(|stmt| matches!(stmt, Stmt::Return(_)) || stmt.blocks().any(returns))
}

/// What `return` becomes.
#[derive(Clone, Copy)]
enum Exit {
    Return,
    /// The `return` is the body's last statement, and only gives its value.
    Yield(Option<Value>),
    Break {
        result: Option<Value>,
        flag: Value,
    },
}

struct Frame<'s> {
    source: &'s Function,
    values: Table<InstId, Value>,
    arguments: ir::Arguments,
    /// How many locals the caller had before it took over those of this body.
    locals_before: usize,
    exit: Exit,
    /// The loops and switches that are open within this body.
    open: u32,
    /// The call that this body replaces.
    site: Option<CallSite>,
    /// For each scope in this body, the one that its copy has.
    scopes: FxHashMap<ScopeId, ScopeId>,
}

#[derive(Clone, Copy)]
struct CallSite {
    span: Span,
    scope: Option<ScopeId>,
}

impl Frame<'_> {
    fn map(&self, value: Value) -> Value {
        match value {
            Value::Inst(id) => self.values[id],
            Value::Parameter(index) => self.arguments[usize::from(index)],
            Value::Local(index) => {
                Value::Local(LocalId::from(self.locals_before + usize::from(index)))
            }
            _ => value,
        }
    }
}

type Outcome<T> = std::result::Result<T, String>;

struct Inliner<'s, 'm> {
    module: &'m mut Module,
    sources: &'s Table<FunctionId, Function>,
    traits: &'s Table<FunctionId, CalleeTraits>,
    policy: Policy,
    target: Function,
    /// Functions that are still called.
    pending: &'m mut Vec<FunctionId>,
    size: &'m mut usize,
    depth: u32,
}

impl<'s> Inliner<'s, '_> {
    fn frame(
        &mut self,
        source: &'s Function,
        arguments: ir::Arguments,
        exit: Exit,
        site: Option<CallSite>,
    ) -> Frame<'s> {
        let locals_before = self.target.locals.len();
        self.target.locals.extend(source.locals.iter().cloned());
        *self.size += source.locals.len();
        Frame {
            source,
            values: table![Value::Inst(InstId::from(0)); source.insts.len()],
            arguments,
            locals_before,
            exit,
            open: 0,
            site,
            scopes: FxHashMap::default(),
        }
    }

    /// Says where a copied instruction comes from. An intrinsic's body has no place but its call.
    fn relocate(&mut self, frame: &mut Frame, inst: &mut Inst) {
        let Some(site) = frame.site else { return };
        if frame.source.inlining == Inlining::Always && site.span != Span::NONE {
            (inst.span, inst.scope) = (site.span, site.scope);
        } else if let (Some(scope), Some(caller)) = (inst.scope, site.scope) {
            inst.scope = Some(self.inlined_scope(frame, scope, site.span, caller));
        }
    }

    /// The copy of `scope` for a body that `caller` calls at `call`.
    fn inlined_scope(
        &mut self,
        frame: &mut Frame,
        scope: ScopeId,
        call: Span,
        caller: ScopeId,
    ) -> ScopeId {
        if let Some(copy) = frame.scopes.get(&scope) {
            return *copy;
        }
        let copy = match self.module.debug.scopes[scope] {
            Scope::Function { .. } => Scope::Inlined {
                function: scope,
                call,
                caller,
            },
            Scope::Inlined {
                function,
                call: inner_call,
                caller: inner_caller,
            } => Scope::Inlined {
                function,
                call: inner_call,
                caller: self.inlined_scope(frame, inner_caller, call, caller),
            },
        };
        let copy = self.module.debug.scopes.push_and_get_key(copy);
        frame.scopes.insert(scope, copy);
        copy
    }

    fn emit(&mut self, out: &mut Block, op: Op, ty: ir::TypeId, arguments: &[Value]) -> Value {
        self.target
            .push(out, Inst::new(op, ty, arguments, Span::NONE))
    }

    fn store(&mut self, out: &mut Block, pointer: Value, value: Value) {
        let void = self.module.void();
        self.emit(out, Op::Store, void, &[pointer, value]);
    }

    fn set_flag(&mut self, out: &mut Block, flag: Value, value: bool) {
        let value = self.module.scalar_constant(Scalar::Bool, value.into());
        self.store(out, flag, value);
    }

    fn nested(&mut self, frame: &mut Frame<'s>, block: &Block) -> Outcome<Block> {
        let mut out = Block::with_capacity(block.len());
        self.append(frame, block, &mut out).map(|()| out)
    }

    fn append(&mut self, frame: &mut Frame<'s>, block: &Block, out: &mut Block) -> Outcome<()> {
        self.depth += 1;
        for stmt in block {
            *self.size += 1;
            if *self.size > limits::INSTRUCTIONS {
                return Err(format!(
                    "inlining passes the limit of {} instructions",
                    limits::INSTRUCTIONS
                ));
            }
            if self.depth > limits::INLINED_NESTING {
                return Err(format!(
                    "calls and blocks nest deeper than the limit of {}",
                    limits::INLINED_NESTING
                ));
            }
            if ir::leaves(out) {
                break;
            }
            self.statement(frame, stmt, out)?;
        }
        self.depth -= 1;
        Ok(())
    }

    fn statement(&mut self, frame: &mut Frame<'s>, stmt: &Stmt, out: &mut Block) -> Outcome<()> {
        let copy = match *stmt {
            Stmt::Inst(id) => {
                let mut inst = frame.source.insts[id].clone();
                *self.size += inst.weight() - 1;
                self.relocate(frame, &mut inst);
                inst.arguments
                    .iter_mut()
                    .for_each(|argument| *argument = frame.map(*argument));
                frame.values[id] = match inst.op {
                    Op::Call(callee) => self.call(callee, inst, out)?,
                    _ => self.target.emit(self.module, out, inst),
                };
                return Ok(());
            }
            Stmt::Return(value) => match (frame.exit, value.map(|value| frame.map(value))) {
                (Exit::Return, value) => Stmt::Return(value),
                (Exit::Yield(_), value) => {
                    frame.exit = Exit::Yield(value);
                    return Ok(());
                }
                (Exit::Break { result, flag }, value) => {
                    if let (Some(result), Some(value)) = (result, value) {
                        self.store(out, result, value);
                    }
                    if frame.open > 0 {
                        self.set_flag(out, flag, true);
                    }
                    Stmt::Break
                }
            },
            Stmt::If {
                test,
                ref yes,
                ref no,
                hint,
            } => Stmt::If {
                test: frame.map(test),
                yes: self.nested(frame, yes)?,
                no: self.nested(frame, no)?,
                hint,
            },
            Stmt::Loop { .. } | Stmt::Switch { .. } => return self.breakable(frame, stmt, out),
            _ => stmt.clone(),
        };
        out.push(copy);
        Ok(())
    }

    fn breakable(&mut self, frame: &mut Frame<'s>, stmt: &Stmt, out: &mut Block) -> Outcome<()> {
        let flag = match frame.exit {
            Exit::Break { flag, .. } if stmt.blocks().any(returns) => Some(flag),
            _ => None,
        };
        if let (Some(flag), 0) = (flag, frame.open) {
            self.set_flag(out, flag, false);
        }
        frame.open += 1;
        let copy = match *stmt {
            Stmt::Loop {
                ref body,
                ref continuing,
                until,
                hint,
            } => {
                let body = self.nested(frame, body)?;
                let continuing = self.nested(frame, continuing)?;
                let until = match until {
                    Some(test) if !ir::leaves(&continuing) => Some(frame.map(test)),
                    _ => None,
                };
                self.legal_loop(body, continuing, until, hint, out)
            }
            Stmt::Switch {
                selector,
                ref cases,
                hint,
            } => {
                let cases = cases.iter().map(|case| {
                    Ok(Case {
                        labels: case.labels.clone(),
                        body: self.nested(frame, &case.body)?,
                    })
                });
                let cases = cases.collect::<Outcome<_>>()?;
                Stmt::Switch {
                    selector: frame.map(selector),
                    cases,
                    hint,
                }
            }
            _ => stmt.clone(),
        };
        frame.open -= 1;
        out.push(copy);
        if let Some(flag) = flag {
            let boolean = self.module.scalar(Scalar::Bool);
            let test = self.emit(out, Op::Load, boolean, &[flag]);
            out.push(Stmt::break_if(test, Hint::None));
        }
        Ok(())
    }

    /// SPIR-V does not let an invocation end in a continuing block. One that may is moved to the
    /// top of the body, and skipped the first time.
    fn legal_loop(
        &mut self,
        body: Block,
        mut continuing: Block,
        until: Option<Value>,
        hint: Hint,
        out: &mut Block,
    ) -> Stmt {
        let mut may_end = false;
        self.target
            .each_inst_in(&continuing, |inst| may_end |= inst.op.ends_invocation());
        if !may_end {
            return Stmt::Loop {
                body,
                continuing,
                until,
                hint,
            };
        }
        let boolean = self.module.scalar(Scalar::Bool);
        let (again, mut top) = (
            self.target.add_local(self.module, "again", boolean),
            Block::new(),
        );
        self.set_flag(out, again, false);
        continuing.extend(until.map(|test| Stmt::break_if(test, Hint::None)));
        let test = self.emit(&mut top, Op::Load, boolean, &[again]);
        top.push(Stmt::If {
            test,
            yes: continuing,
            no: Block::new(),
            hint: Hint::None,
        });
        self.set_flag(&mut top, again, true);
        top.extend(body);
        Stmt::Loop {
            body: top,
            continuing: Block::new(),
            until: None,
            hint,
        }
    }

    fn call(&mut self, callee: FunctionId, call: Inst, out: &mut Block) -> Outcome<Value> {
        let (source, traits) = (&self.sources[callee], self.traits[callee]);
        // SPIR-V passes only whole variables.
        let passes_a_part = call
            .arguments
            .iter()
            .any(|argument| self.target.root(*argument) != *argument);
        let is_wanted = match self.policy {
            Policy::Required => false,
            Policy::Optimise => source.inlining != Inlining::OnlyToLegalise,
            Policy::Everything => true,
        };
        if !(is_wanted || traits.must_inline || passes_a_part) {
            self.pending.push(callee);
            return Ok(self.target.push(out, call));
        }
        let site = Some(CallSite {
            span: call.span,
            scope: call.scope,
        });
        let nothing = Value::Constant(self.module.zero(call.ty));
        if !traits.returns_early {
            let mut frame = self.frame(source, call.arguments, Exit::Yield(None), site);
            self.append(&mut frame, &source.body, out)?;
            return Ok(if let Exit::Yield(Some(value)) = frame.exit {
                value
            } else {
                nothing
            });
        }
        let boolean = self.module.scalar(Scalar::Bool);
        let flag = self.target.add_local(self.module, "returned", boolean);
        let result = (*self.module.ty(call.ty) != Type::Void)
            .then(|| self.target.add_local(self.module, "result", call.ty));
        let mut frame = self.frame(source, call.arguments, Exit::Break { result, flag }, site);
        let cases = thin_vec![Case {
            labels: vec![None],
            body: self.nested(&mut frame, &source.body)?
        }];
        out.push(Stmt::Switch {
            selector: self.module.uint(0),
            cases,
            hint: Hint::None,
        });
        Ok(result.map_or(nothing, |result| {
            self.emit(out, Op::Load, call.ty, &[result])
        }))
    }
}
