//! How a fragment's colour is combined with what its target holds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blend {
    pub color: BlendEquation,
    pub alpha: BlendEquation,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlendEquation {
    pub source: BlendFactor,
    pub destination: BlendFactor,
    pub operation: BlendOp,
}

/// The source replaces the destination.
impl Default for BlendEquation {
    fn default() -> Self {
        BlendEquation {
            source: BlendFactor::One,
            destination: BlendFactor::Zero,
            operation: BlendOp::Basic(BasicBlendOp::Add),
        }
    }
}

impl Blend {
    pub fn equations(&self) -> [BlendEquation; 2] {
        [self.color, self.alpha]
    }

    /// Whether a factor reads the fragment shader's second output.
    pub fn has_dual_sources(&self) -> bool {
        let mut factors = self
            .equations()
            .into_iter()
            .flat_map(|it| [it.source, it.destination]);
        factors.any(|factor| factor >= BlendFactor::Src1Color)
    }
}

/// In the order of `VkBlendFactor`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BlendFactor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    DstColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SrcAlphaSaturate,
    Src1Color,
    OneMinusSrc1Color,
    Src1Alpha,
    OneMinusSrc1Alpha,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlendOp {
    Basic(BasicBlendOp),
    /// One of VK_EXT_blend_operation_advanced, by its place in [`ADVANCED_BLEND_OPS`].
    Advanced(u8),
}

/// In the order of `VkBlendOp`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BasicBlendOp {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

/// Vulkan's names without `VK_BLEND_OP_` and `_EXT`, in the order of their numbers.
#[rustfmt::skip]
pub const ADVANCED_BLEND_OPS: [&str; 46] = [
    "ZERO", "SRC", "DST", "SRC_OVER", "DST_OVER", "SRC_IN", "DST_IN", "SRC_OUT", "DST_OUT",
    "SRC_ATOP", "DST_ATOP", "XOR", "MULTIPLY", "SCREEN", "OVERLAY", "DARKEN", "LIGHTEN",
    "COLORDODGE", "COLORBURN", "HARDLIGHT", "SOFTLIGHT", "DIFFERENCE", "EXCLUSION", "INVERT",
    "INVERT_RGB", "LINEARDODGE", "LINEARBURN", "VIVIDLIGHT", "LINEARLIGHT", "PINLIGHT", "HARDMIX",
    "HSL_HUE", "HSL_SATURATION", "HSL_COLOR", "HSL_LUMINOSITY", "PLUS", "PLUS_CLAMPED",
    "PLUS_CLAMPED_ALPHA", "PLUS_DARKER", "MINUS", "MINUS_CLAMPED", "CONTRAST", "INVERT_OVG", "RED",
    "GREEN", "BLUE",
];

impl BlendOp {
    /// Whether the operation is advanced, and not among those that every device with the
    /// extension has: `MULTIPLY` to `EXCLUSION`, and the four of HSL.
    pub fn is_optional(self) -> bool {
        matches!(self, BlendOp::Advanced(index) if !matches!(index, 12..=22 | 31..=34))
    }
}

/// In the order of `VkLogicOp`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum LogicOp {
    Clear,
    And,
    AndReverse,
    Copy,
    AndInverted,
    NoOp,
    Xor,
    Or,
    Nor,
    Equivalent,
    Invert,
    OrReverse,
    CopyInverted,
    OrInverted,
    Nand,
    Set,
}
