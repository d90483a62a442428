//! A scalar, with what the specification promises about it.

/// How much of a value the specification fixes, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Exact,
    /// Any value within [`Doubt::radius`] of the nominal one is right.
    Bounded,
    /// The implementation chooses.
    Open,
    Poison,
}

/// Why a value is not exact. The two high bits of each number are its [`Class`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, strum::Display)]
#[repr(u8)]
pub(super) enum Reason {
    #[strum(to_string = "a float may be rounded either way")]
    Rounding = 0x40,
    #[strum(to_string = "Vulkan only bounds the error of this operation")]
    Approximation,
    #[strum(to_string = "a denormal may be flushed to zero")]
    Denormal,
    #[strum(to_string = "the operation has RelaxedPrecision")]
    Relaxed,
    #[strum(to_string = "interpolation is only approximate")]
    Interpolation,
    #[strum(to_string = "filtering is only approximate")]
    Filtering,
    #[strum(to_string = "a fixed-point conversion may give either neighbour")]
    FixedPoint,
    #[strum(to_string = "the intersection of a ray is only approximate")]
    Intersection,

    #[strum(to_string = "a float's error is large enough to change this result")]
    Overlap = 0x80,
    #[strum(to_string = "the bits of an inexact float are used as an integer")]
    InexactBits,
    #[strum(to_string = "NaN and infinity are not promised without SignedZeroInfNanPreserve")]
    NonFinite,
    #[strum(
        to_string = "the function takes or gives a NaN or an infinity, and may give any number"
    )]
    OutsideDomain,
    #[strum(to_string = "Vulkan gives this operation no error bound for such an operand")]
    Unbounded,
    #[strum(to_string = "the size of subgroups and their members are the device's choice")]
    Subgroup,
    #[strum(to_string = "atomics may run in any order")]
    AtomicOrder,
    #[strum(to_string = "a robust access out of bounds may give other data than zero")]
    Robustness,
    #[strum(to_string = "a sample on an edge may belong to either side")]
    Edge,
    #[strum(to_string = "a coordinate on a boundary may select either texel or level")]
    TexelChoice,
    #[strum(to_string = "a derivative may come from either row or column of its quad")]
    Derivative,
    #[strum(to_string = "the other bits of a word were never written")]
    PartlyWritten,
    #[strum(to_string = "a device may shade more densely than its density map asks")]
    Density,
    #[strum(to_string = "it comes from a clock")]
    Clock,
    #[strum(to_string = "the sign of a zero is not promised without SignedZeroInfNanPreserve")]
    ZeroSign,

    #[strum(to_string = "it was never written")]
    Unwritten = 0xC0,
    #[strum(to_string = "it comes from OpUndef")]
    Undef,
    #[strum(to_string = "a shift or a bit field reaches past the width of its integer")]
    TooWide,
    #[strum(to_string = "a signed remainder has a negative operand")]
    NegativeRemainder,
    #[strum(to_string = "it was read from a lane that is inactive or does not exist")]
    InactiveLane,
    #[strum(to_string = "the function has no value for this operand")]
    NoValue,
    #[strum(to_string = "a clamp's lower bound is above its upper one")]
    ReversedClamp,
    #[strum(to_string = "a helper invocation computed it")]
    Helper,
    #[strum(to_string = "an implicit level of detail is taken in divergent control flow")]
    DivergentLod,
    #[strum(to_string = "the image has no such level or sample")]
    MissingLevel,
    #[strum(to_string = "the pass has no such layer or viewport")]
    MissingLayer,
    #[strum(to_string = "it does not fit the format that it is written in")]
    Unrepresentable,
    #[strum(to_string = "the image has another format than the shader declares")]
    OtherFormat,
    #[strum(to_string = "only one of the sampler and the instruction compares depths")]
    OtherSampler,
}

/// An instruction, numbered over all the shaders of a plan. Zero is the fixed-function pipeline.
pub(super) type Site = u32;

pub(super) const MAX_SITE: Site = (1 << 24) - 1;

/// The first cause that keeps a value from being exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Doubt {
    /// The [`Reason`] above the [`Site`], or zero for an exact value.
    cause: u32,
    /// How far a bounded float may lie from its nominal value.
    pub radius: f32,
}

impl Doubt {
    pub const NONE: Doubt = Doubt {
        cause: 0,
        radius: 0.0,
    };

    pub fn new(reason: Reason, site: Site) -> Doubt {
        Doubt {
            cause: (reason as u32) << 24 | site,
            radius: 0.0,
        }
    }

    pub fn is_exact(self) -> bool {
        self.cause == 0
    }

    pub fn class(self) -> Class {
        match self.cause >> 30 {
            0 => Class::Exact,
            1 => Class::Bounded,
            2 => Class::Open,
            _ => Class::Poison,
        }
    }

    pub fn cause(self) -> Option<(Reason, Site)> {
        Some((
            Reason::from_repr((self.cause >> 24) as u8)?,
            self.cause & MAX_SITE,
        ))
    }

    /// The graver of the two, or else the first, with the larger radius.
    pub fn or(self, other: Doubt) -> Doubt {
        if other.cause == 0 {
            return self;
        }
        let cause = if other.cause >> 30 > self.cause >> 30 {
            other.cause
        } else {
            self.cause
        };
        Doubt {
            cause,
            radius: self.radius.max(other.radius),
        }
    }

    /// Adds an error of a step's own to the radius.
    pub fn widened(self, reason: Reason, site: Site, error: f64) -> Doubt {
        if error == 0.0 {
            return self;
        }
        self.or(Doubt::new(reason, site))
            .with_radius(f64::from(self.radius) + error)
    }

    /// The same cause, after a step that has changed the error.
    pub fn with_radius(self, radius: f64) -> Doubt {
        match self.class() {
            Class::Bounded if radius == 0.0 => Doubt::NONE,
            Class::Bounded => Doubt {
                radius: (radius as f32).max(f32::from_bits(1)),
                ..self
            },
            _ => Doubt {
                radius: 0.0,
                ..self
            },
        }
    }

    /// For a value that is used as bits, where no interval means anything.
    pub fn as_bits(self) -> Doubt {
        match self.class() {
            Class::Bounded => Doubt::new(Reason::InexactBits, self.cause & MAX_SITE),
            _ => self,
        }
    }
}

/// The nominal bits of a scalar, zero-extended. A truth is 0 or 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Value {
    pub bits: u64,
    pub doubt: Doubt,
}

impl Value {
    pub fn exact(bits: impl Into<u64>) -> Value {
        Value {
            bits: bits.into(),
            doubt: Doubt::NONE,
        }
    }

    pub fn float(number: f32) -> Value {
        Value::exact(number.to_bits())
    }

    /// Poison reads as zero, as it does on most devices.
    pub fn poison(reason: Reason, site: Site) -> Value {
        Value {
            bits: 0,
            doubt: Doubt::new(reason, site),
        }
    }

    pub fn doubted(self, doubt: Doubt) -> Value {
        Value {
            doubt: self.doubt.or(doubt),
            ..self
        }
    }

    pub fn is_poison(self) -> bool {
        self.doubt.class() == Class::Poison
    }

    pub fn is_true(self) -> bool {
        self.bits != 0
    }

    pub fn as_f32(self) -> f32 {
        f32::from_bits(self.bits as u32)
    }

    /// As a signed integer that is `width` bits wide.
    pub fn signed(self, width: u8) -> i64 {
        let unused = 64 - u32::from(width);
        (self.bits << unused).cast_signed() >> unused
    }
}

/// The bits of an integer that is `width` bits wide.
pub(super) fn ones(width: u8) -> u64 {
    u64::MAX >> (64 - u32::from(width))
}

/// The type of a scalar.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Scalar {
    pub width: u8,
    pub is_float: bool,
    pub is_signed: bool,
}

/// A set of a subgroup's lanes, with a bit for each.
pub(super) type Mask = u128;

pub(super) fn lanes(mut mask: Mask) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lane)
    })
}

pub(super) fn has_lane(mask: Mask, lane: usize) -> bool {
    lane < 128 && mask >> lane & 1 != 0
}

/// The lanes below `count`.
pub(super) fn first_lanes(count: usize) -> Mask {
    Mask::MAX.checked_shr(128 - count as u32).unwrap_or(0)
}
