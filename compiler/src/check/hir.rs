//! The checked program: every name is resolved, every expression has a type, and every conversion
//! is explicit.

use super::types::{SpirvType, TypeId, Types};
use crate::builtins::{Builtin, Direction, Stage};
use crate::diagnostic::Span;
use crate::intrinsics::{Intrinsic, Mode};
use crate::parse::ast::{Modifiers, Name, Register};
use crate::scalar::{BinaryOp, UnaryOp};
use crate::vocabulary::Hint;
use rspirv::spirv::{ImageFormat, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub usize);

/// An index into [`Function::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub usize);

pub struct Program<'a> {
    pub types: Types<'a>,
    pub globals: Vec<Global<'a>>,
    /// The globals that need bindings, in the order that they get them.
    pub resources: Vec<GlobalId>,
    pub functions: Vec<Function<'a>>,
    pub entries: Vec<Entry<'a>>,
    pub exports: Vec<FunctionId>,
    /// `vk::ext_capability` and `vk::ext_extension` on an alias or a field, which count where the
    /// type is used.
    pub type_attributes: Vec<(TypeId, &'a Attributes<'a>)>,
    /// The parameters that must be the caller's own memory, with their functions. `None` is `this`.
    pub addressed: FxHashSet<(FunctionId, Option<LocalId>)>,
    /// The types that are `globallycoherent` anywhere, and so are coherent in a heap.
    pub coherent_types: FxHashSet<TypeId>,
    /// The buffers whose counters are used by name.
    pub counted: Vec<GlobalId>,
    /// Each call of `DispatchMesh`.
    pub dispatches: Vec<MeshDispatch>,
    /// Each `vk::ext_type` that a call has defined, by its number.
    pub defined_types: FxHashMap<u32, SpirvType<'a>>,
    pub has_precise: bool,
    pub has_discard: bool,
    pub asks_if_helper: bool,
}

#[derive(Clone, Copy)]
pub struct MeshDispatch {
    pub caller: Option<FunctionId>,
    /// The payload, if it is the whole of a `groupshared` variable.
    pub shared_payload: Option<GlobalId>,
}

pub struct Global<'a> {
    pub name: Name<'a>,
    pub ty: TypeId,
    pub kind: GlobalKind<'a>,
    pub modifiers: Modifiers,
    pub attributes: &'a Attributes<'a>,
}

#[derive(Clone, Copy)]
pub enum GlobalKind<'a> {
    /// A `static` variable, with its initialiser.
    Static(Option<Expr<'a>>),
    /// A `static const` whose value is known.
    Constant(&'a [u64]),
    /// `groupshared`, push constants, shader records and `vk::ext_storage_class`.
    Stored(StorageClass),
    /// A resource. This includes a `cbuffer`, and an array or struct of resources.
    Resource(Option<Register>),
    Specialisation {
        id: u32,
        default: u64,
    },
    Builtin(u32, Direction),
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: Name<'a>,
    pub ty: TypeId,
    pub mode: Mode,
    pub modifiers: Modifiers,
    pub semantic: Option<Name<'a>>,
    pub attributes: &'a Attributes<'a>,
}

#[derive(Clone, Copy)]
pub struct Local<'a> {
    pub name: Name<'a>,
    pub ty: TypeId,
}

pub struct Function<'a> {
    pub name: Name<'a>,
    /// The struct that it is a method of.
    pub this: Option<TypeId>,
    pub parameters: &'a [Parameter<'a>],
    /// The return value, described as an `out` parameter.
    pub result: Parameter<'a>,
    /// The parameters, then the variables.
    pub locals: &'a [Local<'a>],
    pub body: Option<&'a [Stmt<'a>]>,
    /// The body of an intrinsic, which is never a function in the module.
    pub is_intrinsic: bool,
}

pub struct Entry<'a> {
    pub function: FunctionId,
    pub stage: Stage,
    pub name: &'a str,
    pub patch_function: Option<FunctionId>,
}

/// What the attributes of one declaration say.
#[derive(Clone, Default)]
pub struct Attributes<'a> {
    pub location: Option<u32>,
    pub index: Option<u32>,
    pub component: Option<u32>,
    pub offset: Option<u32>,
    /// The binding, then the set.
    pub binding: Option<(u32, Option<u32>)>,
    pub counter_binding: Option<u32>,
    pub input_attachment: Option<u32>,
    pub constant_id: Option<u32>,
    pub image_format: Option<ImageFormat>,
    pub combined_image_sampler: bool,
    pub storage_class: Option<StorageClass>,
    pub builtin: Option<&'static Builtin>,
    pub ext_builtin: Option<(u32, Direction, Span)>,
    pub capabilities: &'a [u32],
    pub extensions: &'a [&'a str],
    pub decorations: &'a [(u32, Operands<'a>)],
    /// The opcode, and its extended instruction set if any.
    pub instruction: Option<(u32, &'a str)>,
    /// `vk::ext_type_def`: the number of the `vk::ext_type`, and its opcode.
    pub type_definition: Option<(u32, u32)>,
    pub literal: bool,
    pub reference: bool,
    pub no_inline: bool,
    pub stage: Option<Stage>,
    pub threads: Option<[u32; 3]>,
    pub domain: Option<Name<'a>>,
    pub partitioning: Option<Name<'a>>,
    pub output_topology: Option<Name<'a>>,
    pub patch_function: Option<Name<'a>>,
    pub control_points: Option<u32>,
    pub max_vertices: Option<u32>,
    pub instances: Option<u32>,
    /// Execution modes that take no operands.
    pub modes: &'a [u32],
}

/// The operands of a decoration or an execution mode.
#[derive(Clone, Copy)]
pub enum Operands<'a> {
    Literals(&'a [u32]),
    Constants(&'a [u32]),
    Strings(&'a [&'a str]),
}

#[derive(Clone, Copy)]
pub enum Stmt<'a> {
    Expr(Expr<'a>),
    /// A local variable's declaration.
    Declare(LocalId, Option<Expr<'a>>),
    /// Where a static local with an initialiser is declared, which runs that once.
    InitialiseOnce(GlobalId, Expr<'a>),
    If(Expr<'a>, &'a [Stmt<'a>], &'a [Stmt<'a>], Hint),
    Loop(&'a Loop<'a>),
    Switch(Expr<'a>, &'a [Case<'a>], Hint),
    Break,
    Continue,
    Discard(Span),
    Return(Option<Expr<'a>>),
    ExecutionMode(u32, Operands<'a>),
}

#[derive(Clone, Copy)]
pub struct Loop<'a> {
    pub test: Option<Expr<'a>>,
    /// Whether the test follows the body, as in `do … while`.
    pub tests_last: bool,
    pub step: Option<Expr<'a>>,
    pub body: &'a [Stmt<'a>],
    pub hint: Hint,
}

/// One arm of a `switch`. It falls through to the next unless it leaves.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// `None` is `default`.
    pub label: Option<u64>,
    pub body: &'a [Stmt<'a>],
}

#[derive(Clone, Copy)]
pub struct Expr<'a> {
    pub kind: &'a ExprKind<'a>,
    pub ty: TypeId,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub enum ExprKind<'a> {
    /// The bits of each leaf of the type.
    Constant(&'a [u64]),
    String(&'a str),
    Local(LocalId),
    Global(GlobalId),
    This,
    Field(Expr<'a>, usize),
    /// An element of an array, a vector, a matrix or a patch.
    Index(Expr<'a>, Expr<'a>),
    /// Components of a scalar, a vector or a matrix, counted row by row.
    Swizzle(Expr<'a>, &'a [u8]),
    /// What a buffer holds: the struct of a constant buffer, or an unsized array.
    Contents(Expr<'a>),
    Counter(Expr<'a>),
    /// The memory at a buffer device address.
    AtAddress(Expr<'a>),
    /// The texture, the coordinate, and the level or sample.
    Texel(Expr<'a>, Expr<'a>, Option<Expr<'a>>),
    /// Converts the operand's leaves one by one. A single leaf is repeated, a matrix keeps its
    /// upper left corner, and other spare leaves are dropped.
    Convert(Expr<'a>),
    /// The operands' leaves, converted, are the result's.
    Construct(&'a [Expr<'a>]),
    Unary(UnaryOp, Expr<'a>),
    /// Both operands have one type.
    Binary(BinaryOp, Expr<'a>, Expr<'a>),
    /// Evaluates one of two operands.
    Conditional(Expr<'a>, Expr<'a>, Expr<'a>),
    Assign(Expr<'a>, Expr<'a>),
    /// `+=` and `++`: the target is converted to the operand's type, and the result back.
    Update {
        op: BinaryOp,
        target: Expr<'a>,
        operand: Expr<'a>,
        yields_old: bool,
    },
    Sequence(Expr<'a>, Expr<'a>),
    /// An `in` argument has its parameter's type; the others are places, converted as they are
    /// copied.
    Call {
        function: FunctionId,
        this: Option<Expr<'a>>,
        arguments: &'a [Expr<'a>],
    },
    /// An instruction for debuggers: its non-semantic set, `printf`'s format, and the values to
    /// print.
    Debug(&'static str, Option<&'a str>, &'a [Expr<'a>]),
    /// A method's receiver comes first.
    Intrinsic(Intrinsic, &'a [Expr<'a>]),
}
