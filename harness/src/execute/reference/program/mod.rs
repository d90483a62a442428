//! An entry point, decoded once into a flat form.
//!
//! Every value of the module gets a run of *slots*, one for each of its scalars, and so does every
//! variable that is private to an invocation. SPIR-V has no recursion, so the slots never move:
//!
//! ```text
//! %sum = OpFAdd %float3 %a %b     Step { op: FAdd, result: slots 20..23,
//!                                        arguments: [slots 8..11, slots 14..17] }
//! ```
//!
//! A pointer is one scalar. Its [`Space`] is known from its type, and says what its bits mean.

mod blocks;
mod constants;
mod decode;
mod interface;
mod layout;
mod pointers;
mod variables;

pub(super) use interface::{Key, Port, Sampling};

use super::float::FloatMode;
use super::value::{Scalar, Site, Value};
use crate::model::plan::Descriptor;
use crate::spirv::ImageType;
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, ExecutionMode, GlslStd450Op, Op, StorageClass};
use std::ops::Range;

pub(super) struct Program {
    pub stage: Stage,
    pub steps: Vec<Step>,
    /// The first step of each block. The entry point starts at block 0.
    pub blocks: Vec<usize>,
    /// The first block of each function.
    pub functions: Vec<usize>,
    /// What each slot holds when an invocation starts.
    pub slots: Vec<Value>,
    /// The slots of the variables outside functions.
    pub globals: Vec<Variable>,
    /// What the memory that a workgroup shares holds when it starts.
    pub shared: Vec<Value>,
    pub shared_variables: Vec<Variable>,
    /// The size of the shared memory that has an explicit layout, and whether it starts as zeros.
    pub explicit_shared: (usize, bool),
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The descriptors of the pass, which a pointer or a handle names by its index here.
    pub descriptors: Vec<Descriptor>,
    /// The plan's memories that a step may write. Only they can have races.
    pub written: Vec<Descriptor>,
    pub workgroup_size: [u32; 3],
    pub required_subgroup_size: Option<u32>,
    /// For 16, 32 and 64 bits.
    pub float_modes: [FloatMode; 3],
    modes: Vec<(u32, Vec<u32>)>,
}

impl Program {
    /// The first parameter of an execution mode, or 0 for one that has none.
    pub fn mode(&self, mode: ExecutionMode) -> Option<u32> {
        let (_, parameters) = self.modes.iter().find(|(own, _)| *own == mode as u32)?;
        Some(parameters.first().copied().unwrap_or(0))
    }

    pub fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.mode(mode).is_some()
    }

    pub fn reads(&self, builtin: BuiltIn) -> bool {
        self.inputs
            .iter()
            .any(|port| port.key.builtin() == Some(builtin))
    }

    /// The cells of the variable of a class that an entry point has only one of.
    pub fn only_variable(&self, class: StorageClass) -> Range<usize> {
        let mut all = self.globals.iter().chain(&self.shared_variables);
        all.find(|it| it.class == class)
            .map_or(0..0, |it| it.cells.clone())
    }
}

/// A variable that is kept as scalars: in slots, or in shared memory.
pub(super) struct Variable {
    pub name: String,
    pub class: StorageClass,
    pub cells: Range<usize>,
    /// The cells of one element, if it is an array.
    pub element: Option<usize>,
}

/// Where a value lies in the slots.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Operand {
    pub slot: usize,
    pub len: usize,
    /// The type of its first scalar.
    pub scalar: Scalar,
    /// The scalars in a column of a matrix, or else `len`.
    pub rows: usize,
}

pub(super) struct Step {
    pub op: Op,
    pub result: Operand,
    /// The operands that are values.
    pub arguments: Vec<Operand>,
    /// The other operands.
    pub literals: Vec<u32>,
    pub detail: Detail,
    pub decorations: Decorations,
    pub site: Site,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Decorations {
    pub is_relaxed: bool,
    /// Whether it is a bitcast of what a float operation has just computed.
    pub follows_arithmetic: bool,
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
    pub rounding: Option<super::float::Rounding>,
}

/// What the decoder has worked out for a step.
pub(super) enum Detail {
    None,
    Glsl(GlslStd450Op),
    /// The whole instruction, for those that only rearrange scalars.
    Moves(Vec<Move>),
    Chain(Chain),
    Access(Access),
    /// The offset of a block's runtime array, and its stride.
    Array {
        offset: u64,
        stride: u64,
    },
    Image(ImageType),
    Jump(Jump),
    Call {
        function: usize,
        parameters: Vec<Move>,
    },
}

/// A copy from slots to slots.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub from: usize,
    pub to: usize,
    pub len: usize,
}

pub(super) struct Jump {
    /// For a condition, true and then false. For a switch, the default and then each case.
    pub edges: Vec<Edge>,
    pub cases: Vec<u64>,
    /// The block that all the edges lead to in the end, if they meet before the function returns.
    pub rejoin: Option<usize>,
}

pub(super) struct Edge {
    pub block: usize,
    /// They give the block's phis their values.
    pub moves: Vec<Move>,
}

pub(super) struct Chain {
    pub space: Space,
    /// What the struct members add.
    pub offset: u64,
    pub links: Vec<Link>,
    pub is_non_uniform: bool,
}

/// One index into an array, a vector or a matrix.
pub(super) struct Link {
    pub index: Operand,
    pub stride: u64,
    pub count: Option<u32>,
}

pub(super) struct Access {
    pub space: Space,
    /// The offset and the size of each scalar, where the space is counted in bytes.
    pub fields: Vec<(u64, u8)>,
    /// The scalars that the pointer points to.
    pub len: usize,
    pub alignment: u64,
}

/// A pointer into a buffer has its descriptor's number, from 1, above this many bits of offset. A
/// device address in a plan has as many.
pub(super) const OFFSET_BITS: u32 = 40;
pub(super) const MAX_OFFSET: u64 = (1 << OFFSET_BITS) - 1;

/// What a pointer's bits count. No pointer but the null one is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Space {
    /// Slots.
    Private,
    /// Cells of the workgroup's memory.
    Shared,
    /// Bytes of the workgroup's memory.
    ExplicitShared,
    /// A descriptor of a buffer, and bytes.
    Buffer,
    /// A buffer of the plan, and bytes.
    Physical,
    /// A descriptor of an image or a texel buffer, and bytes.
    Texel,
    /// A descriptor that is loaded as a handle.
    Handle,
    PushConstants,
    ShaderRecord,
}

impl Space {
    pub fn is_in_cells(self) -> bool {
        matches!(self, Space::Private | Space::Shared)
    }
}
