//! The types in which a row of the table states its signature.

use crate::vocabulary::{Dimension, Prim, Shape, Texture};

/// The objects that share a set of methods: the `Family` of a row named `Family.method`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// Every texture and typed buffer.
    Texture,
    /// Textures whose size is one number. The other numbered families follow the same rule.
    Texture1,
    Texture2,
    Texture3,
    /// Textures with levels of detail.
    Mipped,
    Mipped1,
    Mipped2,
    Mipped3,
    /// Textures that can be gathered from.
    Gathered,
    /// Textures whose `Load` takes a level of detail.
    Fetched,
    Multisampled,
    Multisampled2,
    Multisampled3,
    /// Read-only typed buffers.
    Buffer,
    /// Writable textures and typed buffers.
    Storage,
    Subpass,
    SubpassMS,
    Structured,
    /// Structured buffers whose counter can be stepped directly.
    Counted,
    Append,
    Consume,
    /// Byte-address buffers.
    Bytes,
    RWBytes,
    RayQuery,
    Stream,
}

/// A type in a signature. Most depend on the call's arguments or on its receiver.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pattern {
    Void,
    /// `T`, the type that the arguments have in common.
    Generic,
    /// `S`, `T3` and `T4`: this many components of `T`'s scalar.
    GenericVector(u8),
    /// `T` with its rows and columns swapped.
    Transposed,
    /// As in `uint@`: a fixed scalar in the shape of `T`.
    GenericShape(Prim),
    /// `E`, the receiver's element.
    Element,
    /// `E4`: four components of the scalar of the receiver's element.
    FourElements,
    /// `X`: any type, taken from an argument or from between angle brackets.
    Free,
    /// A fixed type such as `uint2`.
    Numeric(Prim, Shape),
    RayDesc,
    AccelerationStructure,
    Sampler {
        comparison: bool,
    },
    Role(Role),
}

/// What a value means to a texture method. Its type follows from the texture.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The point to sample, with its layer.
    Coordinate,
    /// The point to sample, without a layer.
    Position,
    Gradient,
    Bias,
    Level,
    /// The lowest level of detail that may be sampled.
    Clamp,
    /// The value that a depth is compared with.
    Reference,
    Offset,
    /// A texel's integer coordinates.
    Texel,
    /// A texel's integer coordinates, with its level as one more component.
    TexelAndLevel,
    /// The index of one of a texel's samples.
    Sample,
    /// Receives the code that says whether the texels were resident.
    Status,
    /// The texture's size.
    Extent,
}

/// How an argument is passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    In,
    Out,
    InOut,
    /// The callee gets the variable itself, not a copy.
    Reference,
}

/// One parameter in a row's signature.
#[derive(Clone, Copy)]
pub struct RowParameter {
    pub pattern: Pattern,
    /// The pattern as the table writes it, with which a body declares an omitted parameter.
    pub spelling: &'static str,
    pub mode: Mode,
    pub optional: bool,
}

impl RowParameter {
    /// Whether a method of `texture` has this parameter. Cubes take no offsets, and combined
    /// textures no sampler.
    pub(super) fn applies_to(&self, texture: Texture) -> bool {
        match self.pattern {
            Pattern::Role(Role::Offset) => texture.dimension != Dimension::Cube,
            Pattern::Sampler { .. } => !texture.combined,
            _ => true,
        }
    }
}
