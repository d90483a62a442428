//! The execution modes and interface decorations that give a builtin its meaning, and the ways in
//! which each can be wrong. A case claims one as `VertexOrderCw/hull`, and `coverage` tests the
//! claim.
//!
//! The table has all that hlslc emits without inline SPIR-V, apart from one vendor's. The fine
//! derivatives are here too, since each is a mode of an instruction.

use crate::spirv::Instruction;
use hlslc::builtins::Stage::{self, *};
use rspirv::spirv::{Decoration as D, ExecutionMode as E, Op};

/// One mode in one stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct ModeCell {
    /// The position in [`MODES`].
    row: usize,
    pub stage: Stage,
}

pub(crate) struct Mode {
    pub marker: Marker,
    pub stages: &'static [Stage],
    pub proof: Proof,
}

/// What a module holds if it has the mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Marker {
    Execution(E),
    /// On an input or output that is not a builtin, unless only a builtin can have it.
    Decoration(D),
    Instruction(Op),
}

pub(crate) enum Proof {
    /// Each of these mutants must make a readback differ.
    Readback(&'static [Wrong]),
    /// Each of these mutants is invalid or undefined, so it is kept from a driver. The reference
    /// must fail it.
    Refusal(&'static [Wrong]),
    /// No result can depend on the mode, for this reason.
    None(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wrong {
    Dropped,
    /// A decoration is dropped here and in the stage that feeds this one.
    DroppedOnBothSides,
    Replaced(Marker),
    /// This operand of an execution mode is smaller by one.
    OneFewer(usize),
    /// Two variables of one type have each other's value of a decoration.
    Exchanged,
}

impl ModeCell {
    pub fn all() -> impl Iterator<Item = ModeCell> {
        let rows = MODES.iter().enumerate();
        rows.flat_map(|(row, mode)| {
            mode.stages
                .iter()
                .map(move |&stage| ModeCell { row, stage })
        })
    }

    pub fn mode(self) -> &'static Mode {
        &MODES[self.row]
    }
}

impl Marker {
    /// A decoration counts whatever it is on.
    pub fn is_stated_by(self, instruction: &Instruction) -> bool {
        let has = |op, position: usize, value| {
            instruction.is(op) && instruction.operands.get(position) == Some(&value)
        };
        match self {
            Marker::Execution(mode) => has(Op::ExecutionMode, 1, mode as u32),
            Marker::Decoration(it) => {
                has(Op::Decorate, 1, it as u32) || has(Op::MemberDecorate, 2, it as u32)
            }
            Marker::Instruction(op) => instruction.is(op),
        }
    }
}

impl std::fmt::Display for ModeCell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.mode().marker, self.stage.name())
    }
}

impl std::fmt::Display for Marker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Marker::Execution(mode) => write!(f, "{mode:?}"),
            Marker::Decoration(decoration) => write!(f, "{decoration:?}"),
            Marker::Instruction(op) => write!(f, "{op:?}"),
        }
    }
}

impl std::fmt::Display for Wrong {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Wrong::Dropped => f.write_str("dropped"),
            Wrong::DroppedOnBothSides => f.write_str("dropped in both stages"),
            Wrong::Replaced(other) => other.fmt(f),
            Wrong::OneFewer(operand) => write!(f, "one fewer in operand {operand}"),
            Wrong::Exchanged => f.write_str("two variables exchanged"),
        }
    }
}

const fn execution(mode: E, stages: &'static [Stage], proof: Proof) -> Mode {
    Mode {
        marker: Marker::Execution(mode),
        stages,
        proof,
    }
}

const fn decoration(decoration: D, stages: &'static [Stage], proof: Proof) -> Mode {
    Mode {
        marker: Marker::Decoration(decoration),
        stages,
        proof,
    }
}

const fn instruction(op: Op, stages: &'static [Stage], proof: Proof) -> Mode {
    Mode {
        marker: Marker::Instruction(op),
        stages,
        proof,
    }
}

/// The mutants that put each of these execution modes in the place of the true one.
macro_rules! instead {
    ($($mode:ident),*) => { &[$(Wrong::Replaced(Marker::Execution(E::$mode))),*] };
}

const DROPPED: &[Wrong] = &[Wrong::Dropped];
const FEWER: &[Wrong] = &[Wrong::OneFewer(0)];
const SMALLER: &[Wrong] = &[Wrong::OneFewer(0), Wrong::OneFewer(1), Wrong::OneFewer(2)];
const EXCHANGED: &[Wrong] = &[Wrong::Exchanged];
const CENTROID: Wrong = Wrong::Replaced(Marker::Decoration(D::Centroid));
const COARSE_X: &[Wrong] = &[Wrong::Replaced(Marker::Instruction(Op::DPdxCoarse))];
const COARSE_Y: &[Wrong] = &[Wrong::Replaced(Marker::Instruction(Op::DPdyCoarse))];

const A_PROMISE: Proof = Proof::None("it is the shader's promise, which a device may ignore");
const A_GUARANTEE: Proof = Proof::None("a device may give the same guarantee unasked");

use Proof::{Readback, Refusal};

/// The tessellator's modes are under the stage where HLSL states them. A module may have them in
/// either.
#[rustfmt::skip]
static MODES: &[Mode] = &[
    execution(E::VertexOrderCw, &[Hull], Readback(instead![VertexOrderCcw])),
    execution(E::VertexOrderCcw, &[Hull], Readback(instead![VertexOrderCw])),
    execution(E::SpacingEqual, &[Hull],
        Readback(instead![SpacingFractionalEven, SpacingFractionalOdd])),
    execution(E::SpacingFractionalEven, &[Hull],
        Readback(instead![SpacingEqual, SpacingFractionalOdd])),
    execution(E::SpacingFractionalOdd, &[Hull],
        Readback(instead![SpacingEqual, SpacingFractionalEven])),
    execution(E::PointMode, &[Hull], Readback(DROPPED)),
    execution(E::Quads, &[Domain], Readback(instead![Triangles, Isolines])),
    execution(E::Isolines, &[Domain], Readback(instead![Triangles, Quads])),
    execution(E::Triangles, &[Domain], Readback(instead![Quads, Isolines])),
    execution(E::Triangles, &[Geometry], Refusal(instead![InputLines])),
    execution(E::InputPoints, &[Geometry], Refusal(instead![InputLines])),
    execution(E::InputLines, &[Geometry], Refusal(instead![InputLinesAdjacency])),
    execution(E::InputLinesAdjacency, &[Geometry], Refusal(instead![InputLines])),
    execution(E::InputTrianglesAdjacency, &[Geometry], Refusal(instead![Triangles])),
    execution(E::Invocations, &[Geometry], Readback(FEWER)),
    execution(E::OutputPoints, &[Geometry],
        Readback(instead![OutputLineStrip, OutputTriangleStrip])),
    execution(E::OutputPoints, &[Mesh], Refusal(instead![OutputLinesEXT])),
    execution(E::OutputLineStrip, &[Geometry], Readback(instead![OutputTriangleStrip])),
    execution(E::OutputTriangleStrip, &[Geometry], Readback(instead![OutputLineStrip])),
    execution(E::OutputLinesEXT, &[Mesh], Refusal(instead![OutputTrianglesEXT])),
    execution(E::OutputTrianglesEXT, &[Mesh], Refusal(instead![OutputLinesEXT])),
    execution(E::OutputVertices, &[Hull], Readback(FEWER)),
    execution(E::OutputVertices, &[Geometry, Mesh], Refusal(FEWER)),
    execution(E::OutputPrimitivesEXT, &[Mesh], Refusal(FEWER)),
    execution(E::LocalSize, &[Compute, Amplification, Mesh], Readback(SMALLER)),
    execution(E::DerivativeGroupQuadsKHR, &[Compute], Readback(instead![DerivativeGroupLinearKHR])),
    execution(E::DerivativeGroupLinearKHR, &[Compute], Readback(instead![DerivativeGroupQuadsKHR])),
    execution(E::OriginUpperLeft, &[Pixel], Refusal(instead![OriginLowerLeft])),
    execution(E::EarlyFragmentTests, &[Pixel], Readback(DROPPED)),
    execution(E::PostDepthCoverage, &[Pixel], Readback(DROPPED)),
    execution(E::DepthReplacing, &[Pixel], Refusal(DROPPED)),
    execution(E::DepthGreater, &[Pixel], A_PROMISE),
    execution(E::DepthLess, &[Pixel], A_PROMISE),
    execution(E::DepthUnchanged, &[Pixel], A_PROMISE),
    execution(E::StencilRefReplacingEXT, &[Pixel], Refusal(DROPPED)),
    execution(E::PixelInterlockOrderedEXT, &[Pixel], A_GUARANTEE),
    execution(E::DenormPreserve, &[Compute], Readback(instead![DenormFlushToZero])),
    execution(E::DenormFlushToZero, &[Compute], Readback(instead![DenormPreserve])),
    execution(E::SignedZeroInfNanPreserve, &[Compute], A_GUARANTEE),
    execution(E::MaximallyReconvergesKHR, &[Compute], A_GUARANTEE),
    decoration(D::Flat, &[Pixel], Readback(DROPPED)),
    decoration(D::NoPerspective, &[Pixel], Readback(DROPPED)),
    decoration(D::Centroid, &[Pixel], Readback(DROPPED)),
    decoration(D::Sample, &[Pixel], Readback(&[Wrong::Dropped, CENTROID])),
    decoration(D::Patch, &[Domain], Refusal(DROPPED)),
    decoration(D::PerPrimitiveEXT, &[Pixel], Readback(&[Wrong::DroppedOnBothSides])),
    decoration(D::PerVertexKHR, &[Pixel], Refusal(DROPPED)),
    decoration(D::Location, &[Vertex, Pixel], Readback(EXCHANGED)),
    decoration(D::Component, &[Vertex, Pixel], Readback(EXCHANGED)),
    decoration(D::Index, &[Pixel], Readback(EXCHANGED)),
    decoration(D::Invariant, &[Vertex], A_GUARANTEE),
    decoration(D::Stream, &[Geometry], Proof::None("only transform feedback reads it")),
    instruction(Op::DPdxFine, &[Pixel], Readback(COARSE_X)),
    instruction(Op::DPdyFine, &[Pixel], Readback(COARSE_Y)),
];
