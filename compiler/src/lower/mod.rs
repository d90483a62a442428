//! From the typed tree to the IR.
//!
//! Each entry point gets its own copy of the functions that it reaches, because what a function
//! does can depend on the stage: which variable a builtin is, and where a stream's vertices go.

mod bindings;
mod builtins;
mod bytes;
mod calls;
mod debug;
mod exports;
mod expressions;
mod globals;
mod heaps;
mod intrinsics;
mod memory;
mod places;
mod resources;
mod signature;
mod stages;
mod statements;
mod types;
mod values;
mod varyings;

use crate::builtins::Stage;
use crate::check::hir::{self, Program};
use crate::check::layout::{Layouts, Storage};
use crate::check::types::{SpirvType, TypeId, Types};
use crate::diagnostic::{Diagnostics, Reported, Result, Span};
use crate::ir::{self, Block, Inst, Op, Value};
use crate::{Options, limits};
use places::Place;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn lower<'a>(
    program: Program<'a>,
    options: &Options,
    diagnostics: &mut Diagnostics,
) -> Result<ir::Module> {
    let mut module = ir::Module {
        spirv_minor: options.spirv_minor,
        precise: program.has_precise || options.ieee_strict,
        ..ir::Module::default()
    };
    let body = Body::new(ir::Function::new("", module.void(), Span::NONE));
    let mut lowerer = Lowerer {
        // `discard` means demotion in HLSL. As in DXC, older targets kill, unless the difference
        // can be asked about.
        demotes: program.has_discard
            && (options.spirv_minor >= 6
                || options.asks_for("SPV_EXT_demote_to_helper_invocation")
                || program.asks_if_helper),
        types: program.types,
        globals: &program.globals,
        functions: &program.functions,
        type_attributes: &program.type_attributes,
        addressed: &program.addressed,
        dispatches: &program.dispatches,
        coherent_types: &program.coherent_types,
        defined_types: &program.defined_types,
        heap_arrays: Vec::new(),
        taken: bindings::Taken::default(),
        options,
        diagnostics,
        module,
        layouts: Layouts::default(),
        storages: FxHashMap::default(),
        lowered_types: FxHashMap::default(),
        variables: FxHashMap::default(),
        resources: FxHashMap::default(),
        builtin_variables: FxHashMap::default(),
        entry: stages::EntryState::new(Stage::Compute),
        body,
        span: Span::NONE,
        emitted: 0,
    };
    lowerer.declare_resources(&program.resources)?;
    for entry in &program.entries {
        // An error is on record, and the next entry point may have another.
        let _ = lowerer.entry_point(entry);
    }
    for function in &program.exports {
        let _ = lowerer.export(*function);
    }
    lowerer.bind_heaps(&program.counted);
    lowerer.diagnostics.status()?;
    let module = lowerer.module;
    match module.call_order(module.roots()) {
        Ok(_) => Ok(module),
        Err(function) => {
            let function = &module.functions[function];
            Err(diagnostics.error(
                function.span,
                format!(
                    "`{}` calls itself, and HLSL has no recursion",
                    function.name
                ),
            ))
        }
    }
}

struct Lowerer<'a, 'l> {
    types: Types<'a>,
    globals: &'l [hir::Global<'a>],
    functions: &'l [hir::Function<'a>],
    type_attributes: &'l [(TypeId, &'a hir::Attributes<'a>)],
    addressed: &'l FxHashSet<(hir::FunctionId, Option<hir::LocalId>)>,
    dispatches: &'l [hir::MeshDispatch],
    coherent_types: &'l FxHashSet<TypeId>,
    defined_types: &'l FxHashMap<u32, SpirvType<'a>>,
    options: &'l Options,
    diagnostics: &'l mut Diagnostics,
    module: ir::Module,
    demotes: bool,
    layouts: Layouts,
    /// For each struct, where each of its fields is kept.
    storages: FxHashMap<TypeId, Vec<Storage>>,
    lowered_types: FxHashMap<(TypeId, Option<types::Layout>), ir::TypeId>,
    variables: FxHashMap<hir::GlobalId, ir::GlobalId>,
    resources: FxHashMap<hir::GlobalId, resources::Resource>,
    heap_arrays: Vec<heaps::HeapArray>,
    /// The bindings that are given out.
    taken: bindings::Taken,
    builtin_variables: FxHashMap<builtins::Key, ir::GlobalId>,
    entry: stages::EntryState<'a>,
    body: Body,
    /// What is being lowered, for the instructions that come of it.
    span: Span,
    emitted: usize,
}

/// The function being built.
struct Body {
    function: ir::Function,
    block: Block,
    locals: Vec<Option<Place>>,
    this: Option<Place>,
    /// The variables that a debugger is told of, and whether member by member.
    described: FxHashMap<Value, (ir::DebugVariableId, bool)>,
}

impl Body {
    fn new(function: ir::Function) -> Body {
        Body {
            function,
            block: Block::new(),
            locals: Vec::new(),
            this: None,
            described: FxHashMap::default(),
        }
    }
}

impl Lowerer<'_, '_> {
    fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.diagnostics.error(span, message)
    }

    fn emit(&mut self, op: Op, ty: ir::TypeId, arguments: &[Value]) -> Value {
        let inst = Inst {
            scope: self.body.function.scope,
            ..Inst::new(op, ty, arguments, self.span)
        };
        self.emitted += inst.weight();
        self.body
            .function
            .emit(&mut self.module, &mut self.body.block, inst)
    }

    fn emit_effect(&mut self, op: Op, arguments: &[Value]) {
        let void = self.module.void();
        self.emit(op, void, arguments);
        if op.ends_invocation() {
            self.body.block.push(ir::Stmt::Unreachable);
        }
    }

    fn enforce_instruction_limit(&mut self) -> Result<()> {
        self.require_room(0)
    }

    /// Asked before work whose size the source's length does not bound.
    fn require_room(&mut self, instructions: usize) -> Result<()> {
        if self.emitted + instructions > limits::INSTRUCTIONS {
            return Err(self.error(
                self.span,
                format!(
                    "the program passes the limit of {} instructions",
                    limits::INSTRUCTIONS
                ),
            ));
        }
        Ok(())
    }

    fn type_of(&self, value: Value) -> ir::TypeId {
        self.module.type_of(&self.body.function, value)
    }

    /// Collects what `build` emits.
    fn block<T>(&mut self, build: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Block, T)> {
        let outer = std::mem::take(&mut self.body.block);
        let outcome = build(self);
        let block = std::mem::replace(&mut self.body.block, outer);
        outcome.map(|value| (block, value))
    }

    fn only_if(&mut self, test: Value, build: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (yes, ()) = self.block(build)?;
        self.body.block.push(ir::Stmt::If {
            test,
            yes,
            no: Block::new(),
            hint: ir::Hint::None,
        });
        Ok(())
    }

    /// Takes over what `vk::ext_capability` and `vk::ext_extension` ask for.
    fn require(&mut self, attributes: &hir::Attributes) {
        self.module.capabilities.extend(attributes.capabilities);
        self.module
            .extensions
            .extend(attributes.extensions.iter().map(|name| (*name).to_owned()));
    }
}

fn annotation(number: u32, operands: hir::Operands) -> ir::Annotation {
    let operands = match operands {
        hir::Operands::Literals(words) => ir::Operands::Literals(words.to_vec()),
        hir::Operands::Constants(words) => ir::Operands::Constants(words.to_vec()),
        hir::Operands::Strings(strings) => {
            ir::Operands::Strings(strings.iter().map(|text| (*text).to_owned()).collect())
        }
    };
    ir::Annotation { number, operands }
}

/// What `vk::ext_decorate` asks for.
fn decorations(attributes: &hir::Attributes) -> Vec<ir::Annotation> {
    attributes
        .decorations
        .iter()
        .map(|(number, operands)| annotation(*number, *operands))
        .collect()
}
