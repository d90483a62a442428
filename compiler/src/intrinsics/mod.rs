//! The intrinsic table, `table.def`, as the build script compiles it. It feeds overload resolution, lowering, the IR's
//! text and both back ends.

use crate::builtins::Stage;
use crate::vocabulary::{Dimension, Texture};
use rspirv::spirv::{BuiltIn, Capability, GlslStd450Op, Op};

include!(concat!(env!("OUT_DIR"), "/intrinsics.rs"));

// The lowering table is indexed by the committed numbers.
const _: () = {
    let mut number = 0;
    while number < ROWS.len() {
        if let Some(row) = &ROWS[number] {
            assert!(row.intrinsic as usize == number);
        }
        number += 1;
    }
};

pub struct Row {
    pub intrinsic: Intrinsic,
    /// Its name in `opcodes.json`.
    pub key: &'static str,
    /// Its name in HLSL.
    pub name: &'static str,
    pub is_method: bool,
    pub vulkan_only: bool,
    signature: &'static str,
    pub traits: Traits,
    pub lowering: Lowering,
    /// How plain HLSL spells it, with `$0` for the first argument. Empty where that is a call by its name.
    pub portable: &'static str,
}

pub struct Traits {
    pub class: Class,
    pub shapes: Shapes,
    /// The body is repeated for each component, which `@` selects.
    pub each: bool,
    /// It stays even if its result is unused, and other invocations or the pipeline may act at that point.
    pub effect: bool,
    /// Nothing runs after it.
    pub ends: bool,
    pub derivative: bool,
    /// Its first argument must be a stage input itself, not a value computed from one.
    pub input: bool,
    /// Separated by commas; empty for all.
    pub stages: &'static str,
    pub capability: Option<Capability>,
}

impl Traits {
    const NONE: Traits = Traits {
        class: Class::Any,
        shapes: Shapes::Any,
        each: false,
        effect: false,
        ends: false,
        derivative: false,
        input: false,
        stages: "",
        capability: None,
    };

    pub fn allows(&self, stage: Stage) -> bool {
        self.stages.is_empty() || self.stages.split(',').any(|name| name == stage.name())
    }
}

/// The scalars that a signature's `T` can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Any,
    Bool,
    Numeric,
    Real,
    /// 16 or 32 bits.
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
pub enum Shapes {
    Any,
    Scalar,
    /// A vector or a scalar.
    Vector,
    /// A vector of two or more.
    Wide,
    Square,
}

/// One choice each for float, signed and unsigned operands. `None` returns the operand.
pub type ByClass<T> = [Option<T>; 3];

#[derive(Clone, Copy)]
pub enum Lowering {
    /// HLSL, compiled where it is used.
    Body(&'static str),
    Glsl(ByClass<GlslStd450Op>),
    /// With no operands given, the arguments in order.
    Core(ByClass<Op>, &'static [Operand]),
    Atomic(ByClass<Op>),
    /// With the component to gather or extract.
    Image(Op, u32),
    Builtin(BuiltIn),
    Bitcast,
    Custom,
}

#[derive(Clone, Copy)]
pub enum Operand {
    Argument(usize),
    /// What the argument points to.
    Loaded(usize),
    Constant(u32),
    Literal(u32),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    In,
    Out,
    InOut,
    /// The variable itself, not a copy.
    Reference,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    /// A type's name, a pattern such as `T` or `uint@`, or the role of a texture method's argument.
    pub pattern: &'static str,
    pub mode: Mode,
    pub optional: bool,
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
    pub fn result(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    /// The parameters after the receiver. Cubes take no offsets, and combined textures no sampler.
    pub fn parameters(&self, texture: Option<Texture>) -> impl Iterator<Item = Parameter> + use<> {
        let list = &self.signature[self.result().len() + 1..self.signature.len() - 1];
        let mut optional = false;
        let parameters = list
            .split(", ")
            .filter(|text| !text.is_empty())
            .map(move |text| {
                optional |= text.starts_with('?');
                let (mode, pattern) = match text.trim_start_matches('?').split_once(' ') {
                    Some(("out", pattern)) => (Mode::Out, pattern),
                    Some(("inout", pattern)) => (Mode::InOut, pattern),
                    Some((_, pattern)) => (Mode::Reference, pattern),
                    None if text.ends_with("status") => (Mode::Out, "status"),
                    None => (Mode::In, text.trim_start_matches('?')),
                };
                Parameter {
                    pattern,
                    mode,
                    optional,
                }
            });
        parameters.filter(move |parameter| match (parameter.pattern, texture) {
            ("offset", Some(texture)) => texture.dimension != Dimension::Cube,
            ("sampler" | "comparer", Some(texture)) => !texture.combined,
            _ => true,
        })
    }
}

/// The error for an intrinsic in a stage that does not have it.
pub fn wrong_stage(row: &Row, stage: Stage) -> String {
    let name = match row.intrinsic {
        Intrinsic::Kill | Intrinsic::Demote => "discard",
        Intrinsic::Trace => "TraceRay",
        Intrinsic::Call => "CallShader",
        Intrinsic::Report => "ReportHit",
        Intrinsic::AtVertex => "GetAttributeAtVertex",
        _ if row.portable.is_empty() => row.name,
        _ => row.portable.split('(').next().unwrap_or_default(),
    };
    format!("`{name}` is not available in a {} shader", stage.name())
}
