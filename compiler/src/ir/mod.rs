//! The IR: typed SSA values in nested blocks, with variables read and written by `load` and
//! `store`.
//!
//! There are no phis. A value is visible after its instruction, in its own block and the blocks
//! inside that; whatever must leave a block goes through a variable. Instructions sit in a flat
//! table, and blocks give their order.

pub mod debug;
pub mod fold;
pub mod graph;
mod ids;
mod queries;
pub mod reaching;
pub mod text;
mod types;
pub mod validate;

pub use crate::vocabulary::Hint;
pub use ids::*;
pub use queries::*;
pub use types::*;

use crate::builtins::Stage;
use crate::diagnostic::Span;
use crate::intrinsics::Intrinsic;
use crate::scalar::{BinaryOp, UnaryOp};
use rspirv::spirv::{Decoration, StorageClass};
use smallvec::SmallVec;
use std::collections::BTreeSet;
use thin_vec::ThinVec;

#[derive(Default)]
pub struct Module {
    /// The x of SPIR-V 1.x.
    pub spirv_minor: u8,
    /// Float arithmetic may not be fused or reordered.
    pub precise: bool,
    /// Indices into arrays of resources may differ between invocations.
    pub non_uniform: bool,
    /// The capabilities that the source asks for, beyond what the instructions, types and builtins
    /// need.
    pub capabilities: BTreeSet<u32>,
    pub extensions: BTreeSet<String>,
    pub types: Interner<TypeId, Type>,
    pub constants: Interner<ConstantId, Constant>,
    pub instructions: Interner<InlineId, InlineInstruction>,
    pub globals: Table<GlobalId, Global>,
    pub functions: Table<FunctionId, Function>,
    pub entries: Vec<Entry>,
    pub debug: debug::DebugInfo,
}

/// A decoration or an execution mode.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Annotation {
    pub number: u32,
    pub operands: Operands,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operands {
    Literals(Vec<u32>),
    /// Numbers that are written as the ids of 32-bit unsigned constants.
    Constants(Vec<u32>),
    Strings(Vec<String>),
}

impl Annotation {
    pub fn new(number: u32, literals: &[u32]) -> Annotation {
        Annotation {
            number,
            operands: Operands::Literals(literals.to_vec()),
        }
    }

    pub fn decoration(decoration: Decoration, literals: &[u32]) -> Annotation {
        Annotation::new(decoration as u32, literals)
    }
}

/// The literal operands of the annotation with that number.
pub fn find(annotations: &[Annotation], number: u32) -> Option<&[u32]> {
    annotations
        .iter()
        .find(|annotation| annotation.number == number)
        .map(|annotation| match &annotation.operands {
            Operands::Literals(literals) => &literals[..],
            _ => &[],
        })
}

/// `vk::ext_instruction`
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct InlineInstruction {
    pub opcode: u32,
    /// The extended instruction set; empty for a core instruction.
    pub set: String,
    /// A string that comes before the arguments.
    pub text: Option<String>,
    /// The positions of the arguments that are encoded as literals.
    pub literals: Vec<u32>,
    pub decorations: Vec<Annotation>,
}

impl InlineInstruction {
    /// Whether it is InterpolateAtCentroid, InterpolateAtSample or InterpolateAtOffset.
    pub fn interpolates(&self) -> bool {
        use rspirv::spirv::GlslStd450Op::{InterpolateAtCentroid, InterpolateAtOffset};
        self.set == "GLSL.std.450"
            && (InterpolateAtCentroid as u32..=InterpolateAtOffset as u32).contains(&self.opcode)
    }
}

impl Module {
    /// Whether the first argument of `op` stands for an input of the pixel shader itself.
    pub fn takes_input(&self, op: Op) -> bool {
        match op {
            Op::Intrinsic(intrinsic) => intrinsic.row().traits.input,
            Op::Inline(id) => self.instructions[id].interpolates(),
            _ => false,
        }
    }
}

pub struct Global {
    pub name: String,
    /// A pointer to what the global holds.
    pub ty: TypeId,
    pub initial: Option<ConstantId>,
    pub decorations: Vec<Annotation>,
    /// The global that holds this buffer's counter.
    pub counter: Option<GlobalId>,
}

impl Global {
    pub fn has(&self, decoration: Decoration) -> bool {
        find(&self.decorations, decoration as u32).is_some()
    }

    pub fn literal(&self, decoration: Decoration) -> Option<u32> {
        find(&self.decorations, decoration as u32)?.first().copied()
    }

    pub fn decorate(&mut self, decoration: Decoration, literals: &[u32]) {
        if !self.has(decoration) {
            self.decorations
                .push(Annotation::decoration(decoration, literals));
        }
    }
}

pub struct Entry {
    pub name: String,
    pub stage: Stage,
    /// The entry point's function, which takes and returns nothing.
    pub function: FunctionId,
    pub modes: Vec<Annotation>,
    /// The inputs and outputs that the source declares or uses. They stay whatever the optimiser
    /// removes, since a declaration alone can change behaviour.
    pub interface: Vec<GlobalId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    WhenOptimising,
    Always,
    OnlyToLegalise,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    /// A parameter's type, or a pointer to what a local holds.
    pub ty: TypeId,
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    pub span: Span,
    pub inlining: Inlining,
    pub decorations: Vec<Annotation>,
    pub result: TypeId,
    pub parameters: Table<ParameterId, Variable>,
    pub locals: Table<LocalId, Variable>,
    pub insts: Table<InstId, Inst>,
    pub body: Block,
    /// Whether [`Function::add`] ever got a call. After inlining, the call graph is known without a
    /// walk.
    pub may_call: bool,
    /// Whether the locals that are only loaded and stored whole become values in SPIR-V.
    pub is_promoted: bool,
    pub scope: Option<ScopeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Inst(InstId),
    Constant(ConstantId),
    Parameter(ParameterId),
    /// A pointer to a local variable.
    Local(LocalId),
    /// A pointer to a global variable.
    Global(GlobalId),
}

pub type Arguments = SmallVec<[Value; 3]>;

pub struct Inst {
    pub op: Op,
    pub ty: TypeId,
    pub arguments: Arguments,
    pub span: Span,
    /// For a debugger, the function that it comes from.
    pub scope: Option<ScopeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Load,
    /// Takes the pointer, then the value.
    Store,
    /// Takes a pointer, then indices, and points to that part.
    Access,
    Extract(u32),
    /// Makes a composite, from one argument for each part.
    Construct,
    /// Components of one vector; the result's type says how many.
    Shuffle([u8; 4]),
    Unary(UnaryOp),
    Binary(BinaryOp),
    Convert,
    Bitcast,
    /// Chooses between two values. The condition has as many components as the other two.
    Select,
    Call(FunctionId),
    Intrinsic(Intrinsic),
    /// An instruction of inline SPIR-V.
    Inline(InlineId),
    /// The handle of a global, or of its first element.
    Handle,
    /// The handle that many elements further on.
    HandleAt,
    HandleIndex,
    /// A pointer to the resource behind a handle.
    Resolve,
    ResolveCounter,
    /// Tells a debugger what a variable now holds. It takes the value, then the indices of the
    /// part.
    Describe(DebugVariableId),
}

/// A list of statements. It is one word wide, which halves a statement. On a large module, the
/// passes' time goes in fetching statements.
pub type Block = ThinVec<Stmt>;

#[derive(Clone)]
pub enum Stmt {
    Inst(InstId),
    If {
        test: Value,
        yes: Block,
        no: Block,
        hint: Hint,
    },
    /// `continuing` runs after `body` and after each `continue`. The loop ends there if `until` is
    /// true.
    Loop {
        body: Block,
        continuing: Block,
        until: Option<Value>,
        hint: Hint,
    },
    Switch {
        selector: Value,
        cases: ThinVec<Case>,
        hint: Hint,
    },
    /// Leaves the innermost loop or switch.
    Break,
    Continue,
    Return(Option<Value>),
    Unreachable,
}

/// One arm of a `switch`. It falls through to the next unless it leaves.
#[derive(Clone)]
pub struct Case {
    /// `None` is `default`.
    pub labels: Vec<Option<u64>>,
    pub body: Block,
}

impl Function {
    pub fn new(name: &str, result: TypeId, span: Span) -> Function {
        Function {
            name: name.to_owned(),
            span,
            inlining: Inlining::default(),
            decorations: Vec::new(),
            result,
            parameters: Table::new(),
            locals: Table::new(),
            insts: Table::new(),
            body: Block::new(),
            may_call: false,
            is_promoted: false,
            scope: None,
        }
    }

    pub fn add_local(&mut self, module: &mut Module, name: &str, ty: TypeId) -> Value {
        Value::Local(self.locals.push_and_get_key(Variable {
            name: name.to_owned(),
            ty: module.pointer(StorageClass::Function, ty),
        }))
    }

    /// Gives an instruction its number, and no place in a block yet.
    pub fn add(&mut self, inst: Inst) -> InstId {
        self.may_call |= matches!(inst.op, Op::Call(_));
        self.insts.push_and_get_key(inst)
    }

    /// Appends an instruction to `block` as it is.
    pub fn push(&mut self, block: &mut Block, inst: Inst) -> Value {
        let id = self.add(inst);
        block.push(Stmt::Inst(id));
        Value::Inst(id)
    }

    /// Appends an instruction to `block`, unless it folds to a value that exists.
    pub fn emit(&mut self, module: &mut Module, block: &mut Block, mut inst: Inst) -> Value {
        fold::fold(module, self, &mut inst).unwrap_or_else(|| self.push(block, inst))
    }
}

/// By hand, since `SmallVec` clones element by element, which is slow enough to show in every pass.
impl Clone for Inst {
    fn clone(&self) -> Inst {
        Inst {
            arguments: Arguments::from_slice(&self.arguments),
            ..*self
        }
    }
}

impl Inst {
    pub fn new(op: Op, ty: TypeId, arguments: &[Value], span: Span) -> Inst {
        Inst {
            op,
            ty,
            arguments: Arguments::from_slice(arguments),
            span,
            scope: None,
        }
    }

    /// What it counts towards the limit on instructions. A long one takes the memory of several.
    pub fn weight(&self) -> usize {
        1 + self.arguments.len() / 8
    }
}
