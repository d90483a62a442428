//! The intrinsic table, `table.def`, as the build script compiles it. It feeds overload resolution,
//! lowering, the IR's text and both back ends.
//!
//! The build script resolves every name in the table to one of the types here, so a mistake in a
//! row fails the build. Only the HLSL of a body is checked later, where the body is used.

mod signature;

pub use signature::{Family, Mode, Pattern, Role, RowParameter};

use crate::builtins::Stage;
use crate::scalar::ScalarKind;
use crate::vocabulary::{Prim, Shape, Texture};
use rspirv::spirv::{BuiltIn, Capability, GlslStd450Op, Op};

include!(concat!(env!("OUT_DIR"), "/intrinsics.rs"));

// Each row must sit at its intrinsic's committed number.
const _: () = {
    let mut number = 0;
    while number < ROWS.len() {
        if let Some(row) = &ROWS[number] {
            assert!(row.intrinsic as usize == number);
        }
        number += 1;
    }
};

/// One overload of an intrinsic.
pub struct Row {
    pub intrinsic: Intrinsic,
    /// The overload's name in `opcodes.json`.
    pub key: &'static str,
    /// The intrinsic's name in HLSL.
    pub name: &'static str,
    pub is_method: bool,
    pub result: Pattern,
    parameters: &'static [RowParameter],
    pub traits: Traits,
    pub lowering: Lowering,
    /// How plain HLSL spells the intrinsic, with `$0` for the first argument. `None` where that is
    /// a call by its name.
    pub portable: Option<&'static str>,
}

/// The third column of a row: where the intrinsic applies, and how it behaves.
pub struct Traits {
    pub scalars: ScalarSet,
    pub shapes: ShapeSet,
    /// The body is repeated for each component, which `@` selects.
    pub each: bool,
    /// A call stays even if its result is unused, and other invocations or the pipeline may act at
    /// that point.
    pub effect: bool,
    /// Nothing runs after a call.
    pub ends: bool,
    /// The intrinsic takes derivatives, so it needs neighbouring invocations.
    pub derivative: bool,
    /// The first argument must be a stage input itself, not a value computed from one.
    pub input: bool,
    /// Only Vulkan has the operation, so it has no portable HLSL.
    pub vulkan: bool,
    /// The stages that have the intrinsic; `None` if all do.
    stages: Option<&'static [Stage]>,
    pub capability: Option<Capability>,
}

impl Traits {
    const NONE: Traits = Traits {
        scalars: ScalarSet::Any,
        shapes: ShapeSet::Any,
        each: false,
        effect: false,
        ends: false,
        derivative: false,
        input: false,
        vulkan: false,
        stages: None,
        capability: None,
    };

    pub fn allows(&self, stage: Stage) -> bool {
        self.stages.is_none_or(|stages| stages.contains(&stage))
    }
}

/// The scalars that a signature's `T` can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScalarSet {
    Any,
    Bool,
    Numeric,
    /// Floats of any width.
    Real,
    /// Floats of 16 or 32 bits.
    Float,
    Float16,
    Float32,
    Double,
    Int,
    Int16,
    Int32,
    Uint32,
    Int64,
    Bits16,
    Bits32,
}

/// The shapes that a signature's `T` can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShapeSet {
    Any,
    Scalar,
    /// A vector or a scalar.
    Vector,
    /// A vector of two or more components.
    Wide,
    Square,
}

/// The instruction for each kind of operand. `None` stands for the table's `-`: in `glsl` the
/// result is the operand itself, and elsewhere no such operand is accepted.
#[derive(Clone, Copy)]
pub struct ByKind<T> {
    float: Option<T>,
    signed: Option<T>,
    unsigned: Option<T>,
}

impl<T> ByKind<T> {
    /// The instruction for operands of `kind`. Booleans take that of unsigned integers.
    pub fn choose(self, kind: ScalarKind) -> Option<T> {
        match kind {
            ScalarKind::Float => self.float,
            ScalarKind::Signed => self.signed,
            ScalarKind::Unsigned | ScalarKind::Bool => self.unsigned,
        }
    }
}

/// What a call of an intrinsic becomes.
#[derive(Clone, Copy)]
pub enum Lowering {
    /// A body in HLSL, compiled where it is used.
    Body(&'static str),
    /// An instruction of `GLSL.std.450`.
    Glsl(ByKind<GlslStd450Op>),
    /// A core instruction. If no operands are listed, it takes the arguments in order.
    Core(ByKind<Op>, &'static [Operand]),
    Atomic(ByKind<Op>),
    /// An image instruction, with the component to gather or extract.
    Image(Op, u32),
    /// A read of a builtin input.
    Builtin(BuiltIn),
    Bitcast,
    /// Code of its own in lowering or in the SPIR-V writer.
    Custom,
}

/// An operand of a [`Lowering::Core`] instruction.
#[derive(Clone, Copy)]
pub enum Operand {
    /// The argument at this position, counting a method's receiver.
    Argument(usize),
    /// The value that the argument at this position points to.
    Loaded(usize),
    /// The id of a 32-bit unsigned constant.
    Constant(u32),
    Literal(u32),
}

impl Intrinsic {
    pub fn row(self) -> &'static Row {
        ROWS[self as usize]
            .as_ref()
            .expect("each variant is generated from a row")
    }

    pub fn all() -> impl Iterator<Item = Intrinsic> {
        ROWS.iter().flatten().map(|row| row.intrinsic)
    }

    pub fn from_number(number: usize) -> Option<Intrinsic> {
        Some(ROWS.get(number)?.as_ref()?.intrinsic)
    }
}

impl Row {
    /// The parameters after the receiver, without those that `texture`, if given, does not take.
    pub fn parameters(
        &self,
        texture: Option<Texture>,
    ) -> impl Iterator<Item = RowParameter> + use<> {
        let all = self.parameters.iter().copied();
        all.filter(move |parameter| texture.is_none_or(|texture| parameter.applies_to(texture)))
    }
}

/// The error for an intrinsic in a stage that does not have it, under the name that the user wrote.
pub fn wrong_stage(row: &Row, stage: Stage) -> String {
    let name = match (row.intrinsic, row.portable) {
        (Intrinsic::Trace, _) => "TraceRay",
        (Intrinsic::Call, _) => "CallShader",
        (Intrinsic::Report, _) => "ReportHit",
        (Intrinsic::AtVertex, _) => "GetAttributeAtVertex",
        (_, Some(portable)) => portable.split('(').next().unwrap_or_default(),
        (_, None) => row.name,
    };
    format!("`{name}` is not available in a {} shader", stage.name())
}
