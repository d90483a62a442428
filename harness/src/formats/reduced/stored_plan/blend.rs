//! The stored state of blending.

use crate::model::plan;
use crate::support::stored::{same_fields, same_variants};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Blend {
    color: BlendEquation,
    alpha: BlendEquation,
}

same_fields!(Blend, plan::Blend: color, alpha);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct BlendEquation {
    source: BlendFactor,
    destination: BlendFactor,
    operation: BlendOp,
}

same_fields!(BlendEquation, plan::BlendEquation: source, destination, operation);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BlendFactor {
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

same_variants!(
    BlendFactor, plan::BlendFactor:
    Zero, One, SrcColor, OneMinusSrcColor, DstColor, OneMinusDstColor, SrcAlpha, OneMinusSrcAlpha,
    DstAlpha, OneMinusDstAlpha, ConstantColor, OneMinusConstantColor, ConstantAlpha,
    OneMinusConstantAlpha, SrcAlphaSaturate, Src1Color, OneMinusSrc1Color, Src1Alpha,
    OneMinusSrc1Alpha
);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum BlendOp {
    Basic(BasicBlendOp),
    /// Counted from `VK_BLEND_OP_ZERO_EXT`.
    Advanced(u8),
}

impl From<plan::BlendOp> for BlendOp {
    fn from(value: plan::BlendOp) -> Self {
        match value {
            plan::BlendOp::Basic(basic) => Self::Basic(basic.into()),
            plan::BlendOp::Advanced(index) => Self::Advanced(index),
        }
    }
}

impl From<BlendOp> for plan::BlendOp {
    fn from(value: BlendOp) -> Self {
        match value {
            BlendOp::Basic(basic) => Self::Basic(basic.into()),
            BlendOp::Advanced(index) => Self::Advanced(index),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BasicBlendOp {
    Add,
    Subtract,
    ReverseSubtract,
    Min,
    Max,
}

same_variants!(
    BasicBlendOp, plan::BasicBlendOp:
    Add, Subtract, ReverseSubtract, Min, Max
);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LogicOp {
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

same_variants!(
    LogicOp, plan::LogicOp:
    Clear, And, AndReverse, Copy, AndInverted, NoOp, Xor, Or, Nor, Equivalent, Invert, OrReverse,
    CopyInverted, OrInverted, Nand, Set
);
