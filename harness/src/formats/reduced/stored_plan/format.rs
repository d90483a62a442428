//! The stored formats of texels and vertex attributes.

use crate::model::plan;
use crate::support::stored::same_variants;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Format {
    Color {
        channels: u8,
        bits: u8,
        numeric: Numeric,
    },
    Bgra {
        channels: u8,
        numeric: Numeric,
    },
    Packed {
        packing: Packing,
        numeric: Numeric,
    },
    D16Unorm,
    D24Unorm,
    D32Float,
    S8Uint,
    D16UnormS8Uint,
    D24UnormS8Uint,
    D32FloatS8Uint,
}

impl From<plan::Format> for Format {
    fn from(value: plan::Format) -> Self {
        match value {
            plan::Format::Color {
                channels,
                bits,
                numeric,
            } => Self::Color {
                channels,
                bits,
                numeric: numeric.into(),
            },
            plan::Format::Bgra { channels, numeric } => Self::Bgra {
                channels,
                numeric: numeric.into(),
            },
            plan::Format::Packed { packing, numeric } => Self::Packed {
                packing: packing.into(),
                numeric: numeric.into(),
            },
            plan::Format::D16Unorm => Self::D16Unorm,
            plan::Format::D24Unorm => Self::D24Unorm,
            plan::Format::D32Float => Self::D32Float,
            plan::Format::S8Uint => Self::S8Uint,
            plan::Format::D16UnormS8Uint => Self::D16UnormS8Uint,
            plan::Format::D24UnormS8Uint => Self::D24UnormS8Uint,
            plan::Format::D32FloatS8Uint => Self::D32FloatS8Uint,
        }
    }
}

impl From<Format> for plan::Format {
    fn from(value: Format) -> Self {
        match value {
            Format::Color {
                channels,
                bits,
                numeric,
            } => Self::Color {
                channels,
                bits,
                numeric: numeric.into(),
            },
            Format::Bgra { channels, numeric } => Self::Bgra {
                channels,
                numeric: numeric.into(),
            },
            Format::Packed { packing, numeric } => Self::Packed {
                packing: packing.into(),
                numeric: numeric.into(),
            },
            Format::D16Unorm => Self::D16Unorm,
            Format::D24Unorm => Self::D24Unorm,
            Format::D32Float => Self::D32Float,
            Format::S8Uint => Self::S8Uint,
            Format::D16UnormS8Uint => Self::D16UnormS8Uint,
            Format::D24UnormS8Uint => Self::D24UnormS8Uint,
            Format::D32FloatS8Uint => Self::D32FloatS8Uint,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Numeric {
    Unorm,
    Snorm,
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    Float,
    Ufloat,
    Srgb,
}

same_variants!(
    Numeric, plan::Numeric:
    Unorm, Snorm, Uscaled, Sscaled, Uint, Sint, Float, Ufloat, Srgb
);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Packing {
    R4G4,
    R4G4B4A4,
    B4G4R4A4,
    R5G6B5,
    B5G6R5,
    R5G5B5A1,
    B5G5R5A1,
    A1R5G5B5,
    A8B8G8R8,
    A2R10G10B10,
    A2B10G10R10,
    B10G11R11,
    E5B9G9R9,
}

same_variants!(
    Packing, plan::Packing:
    R4G4, R4G4B4A4, B4G4R4A4, R5G6B5, B5G6R5, R5G5B5A1, B5G5R5A1, A1R5G5B5, A8B8G8R8, A2R10G10B10,
    A2B10G10R10, B10G11R11, E5B9G9R9
);
