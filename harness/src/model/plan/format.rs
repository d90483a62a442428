//! The formats of texels and vertex attributes: Vulkan 1.0's, apart from the compressed ones.

use crate::spirv::reflect::{Layout, Number, Scalar};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    /// R, RG, RGB or RGBA, each channel `bits` wide.
    Color {
        channels: u8,
        bits: u8,
        numeric: Numeric,
    },
    /// BGR or BGRA, each channel 8 bits wide.
    Bgra {
        channels: u8,
        numeric: Numeric,
    },
    /// Channels that share one word.
    Packed {
        packing: Packing,
        numeric: Numeric,
    },
    D16Unorm,
    /// The depth is in the low 24 bits of a word.
    D24Unorm,
    D32Float,
    S8Uint,
    D16UnormS8Uint,
    D24UnormS8Uint,
    D32FloatS8Uint,
}

/// What a channel's bits stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Numeric {
    Unorm,
    Snorm,
    Uscaled,
    Sscaled,
    Uint,
    Sint,
    #[strum(to_string = "SFLOAT")]
    Float,
    /// A float without a sign bit.
    Ufloat,
    /// As `Unorm`, with the sRGB curve on all channels but alpha.
    Srgb,
}

/// The fields of a packed word, from its highest bits down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
pub enum Packing {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Red,
    Green,
    Blue,
    Alpha,
    /// The exponent that the other channels share.
    Exponent,
    Depth,
    Stencil,
}

/// Where one channel lies in a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Component {
    pub channel: Channel,
    /// Counted from the lowest bit of the texel's first byte.
    pub first_bit: u32,
    pub bits: u8,
    pub numeric: Numeric,
}

impl Packing {
    fn fields(self) -> &'static [(Channel, u8)] {
        use Channel::{Alpha as A, Blue as B, Exponent as E, Green as G, Red as R};
        match self {
            Packing::R4G4 => &[(R, 4), (G, 4)],
            Packing::R4G4B4A4 => &[(R, 4), (G, 4), (B, 4), (A, 4)],
            Packing::B4G4R4A4 => &[(B, 4), (G, 4), (R, 4), (A, 4)],
            Packing::R5G6B5 => &[(R, 5), (G, 6), (B, 5)],
            Packing::B5G6R5 => &[(B, 5), (G, 6), (R, 5)],
            Packing::R5G5B5A1 => &[(R, 5), (G, 5), (B, 5), (A, 1)],
            Packing::B5G5R5A1 => &[(B, 5), (G, 5), (R, 5), (A, 1)],
            Packing::A1R5G5B5 => &[(A, 1), (R, 5), (G, 5), (B, 5)],
            Packing::A8B8G8R8 => &[(A, 8), (B, 8), (G, 8), (R, 8)],
            Packing::A2R10G10B10 => &[(A, 2), (R, 10), (G, 10), (B, 10)],
            Packing::A2B10G10R10 => &[(A, 2), (B, 10), (G, 10), (R, 10)],
            Packing::B10G11R11 => &[(B, 10), (G, 11), (R, 11)],
            Packing::E5B9G9R9 => &[(E, 5), (B, 9), (G, 9), (R, 9)],
        }
    }

    fn bits(self) -> u8 {
        self.fields().iter().map(|(_, bits)| bits).sum()
    }
}

impl Format {
    /// Every format, in the order of `VkFormat`, whose numbers start at 1.
    pub fn all() -> &'static [Format] {
        static ALL: std::sync::LazyLock<Vec<Format>> = std::sync::LazyLock::new(list_formats);
        &ALL
    }

    /// By Vulkan's name without its prefix, such as `R8G8B8A8_UNORM`.
    pub fn from_name(name: &str) -> Option<Format> {
        let mut all = Format::all().iter().copied();
        all.find(|format| format.to_string() == name)
    }

    pub fn is_color(self) -> bool {
        !self.has_depth() && !self.has_stencil()
    }

    pub fn has_depth(self) -> bool {
        use Format::*;
        matches!(
            self,
            D16Unorm | D24Unorm | D32Float | D16UnormS8Uint | D24UnormS8Uint | D32FloatS8Uint
        )
    }

    pub fn has_stencil(self) -> bool {
        use Format::*;
        matches!(
            self,
            S8Uint | D16UnormS8Uint | D24UnormS8Uint | D32FloatS8Uint
        )
    }

    /// Whether an image of this format has a stencil aspect beside its main one. The main aspect
    /// is the colour, or else the depth, or else the stencil.
    pub fn has_second_aspect(self) -> bool {
        self.has_depth() && self.has_stencil()
    }

    /// The size of one texel's main aspect.
    pub fn bytes(self) -> usize {
        match self {
            Format::Color { channels, bits, .. } => usize::from(channels) * usize::from(bits / 8),
            Format::Bgra { channels, .. } => channels.into(),
            Format::Packed { packing, .. } => usize::from(packing.bits() / 8),
            Format::S8Uint => 1,
            Format::D16Unorm | Format::D16UnormS8Uint => 2,
            Format::D24Unorm
            | Format::D24UnormS8Uint
            | Format::D32Float
            | Format::D32FloatS8Uint => 4,
        }
    }

    /// The channels of the main aspect, from the lowest bits up.
    pub fn components(self) -> Vec<Component> {
        use Channel::*;
        let first = |channels: u8, order: [Channel; 4], bits: u8| {
            let present = order.into_iter().take(channels.into());
            present.map(|channel| (channel, bits)).collect()
        };
        let (fields, numeric): (Vec<_>, _) = match self {
            Format::Color {
                channels,
                bits,
                numeric,
            } => (first(channels, [Red, Green, Blue, Alpha], bits), numeric),
            Format::Bgra { channels, numeric } => {
                (first(channels, [Blue, Green, Red, Alpha], 8), numeric)
            }
            Format::Packed { packing, numeric } => {
                (packing.fields().iter().rev().copied().collect(), numeric)
            }
            Format::D16Unorm | Format::D16UnormS8Uint => (vec![(Depth, 16)], Numeric::Unorm),
            Format::D24Unorm | Format::D24UnormS8Uint => (vec![(Depth, 24)], Numeric::Unorm),
            Format::D32Float | Format::D32FloatS8Uint => (vec![(Depth, 32)], Numeric::Float),
            Format::S8Uint => (vec![(Stencil, 8)], Numeric::Uint),
        };
        let mut components = Vec::new();
        let mut first_bit = 0;
        for (channel, bits) in fields {
            components.push(Component {
                channel,
                first_bit,
                bits,
                numeric,
            });
            first_bit += u32::from(bits);
        }
        components
    }

    /// The type and count of the numbers that hold one texel's main aspect. A normalised channel
    /// is its integer code, and a packed texel is one word.
    pub(crate) fn numbers(self) -> (Scalar, usize) {
        let number = match (self, self.numeric()) {
            (Format::Packed { .. }, _) => Number::Uint,
            (_, Numeric::Float) => Number::Float,
            (_, Numeric::Snorm | Numeric::Sscaled | Numeric::Sint) => Number::Sint,
            _ => Number::Uint,
        };
        let (bits, count) = match self {
            Format::Color { channels, bits, .. } => (bits, channels),
            Format::Bgra { channels, .. } => (8, channels),
            _ => (8 * self.bytes() as u8, 1),
        };
        (Scalar { number, bits }, count.into())
    }

    pub(crate) fn layout(self) -> Layout {
        let (scalar, count) = self.numbers();
        Layout::packed(scalar, count)
    }

    /// What the channels of the main aspect stand for.
    pub fn numeric(self) -> Numeric {
        self.components()
            .first()
            .map_or(Numeric::Uint, |first| first.numeric)
    }
}

impl Component {
    /// The channel's bits in `texel`.
    pub fn code(self, texel: &[u8]) -> u64 {
        let bytes = texel.iter().skip(self.first_bit as usize / 8).take(8);
        let word = bytes
            .rev()
            .fold(0, |word, &byte| word << 8 | u64::from(byte));
        (word >> (self.first_bit % 8)) & (u64::MAX >> (64 - self.bits))
    }

    /// The number that a shader reads from this channel of `texel`.
    pub fn value(self, texel: &[u8]) -> f64 {
        let code = self.code(texel);
        let unused = 64 - self.bits;
        let signed = ((code << unused).cast_signed() >> unused) as f64;
        let largest = |bits: u8| 2f64.powi(bits.into()) - 1.0;
        let unorm = code as f64 / largest(self.bits);
        match (self.numeric, self.bits) {
            (Numeric::Srgb, _) if self.channel != Channel::Alpha => match unorm {
                ..=0.04045 => unorm / 12.92,
                _ => ((unorm + 0.055) / 1.055).powf(2.4),
            },
            (Numeric::Unorm | Numeric::Srgb, _) => unorm,
            (Numeric::Snorm, _) => (signed / largest(self.bits - 1)).max(-1.0),
            (Numeric::Sint | Numeric::Sscaled, _) => signed,
            (Numeric::Float, 16) => half::f16::from_bits(code as u16).to_f64(),
            (Numeric::Float, 32) => f32::from_bits(code as u32).into(),
            (Numeric::Float, _) => f64::from_bits(code),
            // The 10-bit and 11-bit floats are a half without its sign and the last bits of its
            // mantissa.
            (Numeric::Ufloat, 10 | 11) => {
                half::f16::from_bits((code as u16) << (15 - self.bits)).to_f64()
            }
            // The 9-bit mantissas of E5B9G9R9 share the exponent in the top five bits.
            (Numeric::Ufloat, 9) => {
                let exponent = Component {
                    first_bit: 27,
                    bits: 5,
                    ..self
                }
                .code(texel);
                code as f64 * 2f64.powi(exponent as i32 - 24)
            }
            (Numeric::Uint | Numeric::Uscaled | Numeric::Ufloat, _) => code as f64,
        }
    }
}

/// Vulkan's name without its prefix.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut plain = |order: &str, channels: u8, bits: u8, numeric: Numeric| {
            for channel in order.chars().take(channels.into()) {
                write!(f, "{channel}{bits}")?;
            }
            write!(f, "_{numeric}")
        };
        match *self {
            Format::Color {
                channels,
                bits,
                numeric,
            } => plain("RGBA", channels, bits, numeric),
            Format::Bgra { channels, numeric } => plain("BGRA", channels, 8, numeric),
            Format::Packed { packing, numeric } => {
                write!(f, "{packing}_{numeric}_PACK{}", packing.bits())
            }
            Format::D16Unorm => f.write_str("D16_UNORM"),
            Format::D24Unorm => f.write_str("X8_D24_UNORM_PACK32"),
            Format::D32Float => f.write_str("D32_SFLOAT"),
            Format::S8Uint => f.write_str("S8_UINT"),
            Format::D16UnormS8Uint => f.write_str("D16_UNORM_S8_UINT"),
            Format::D24UnormS8Uint => f.write_str("D24_UNORM_S8_UINT"),
            Format::D32FloatS8Uint => f.write_str("D32_SFLOAT_S8_UINT"),
        }
    }
}

fn list_formats() -> Vec<Format> {
    use {Numeric::*, Packing::*};
    const FIXED_POINT: [Numeric; 6] = [Unorm, Snorm, Uscaled, Sscaled, Uint, Sint];
    let packed = |packing, numeric| Format::Packed { packing, numeric };
    let color = |channels, bits| {
        move |numeric| Format::Color {
            channels,
            bits,
            numeric,
        }
    };
    let of_bytes = || FIXED_POINT.into_iter().chain([Srgb]);

    let small = [
        R4G4, R4G4B4A4, B4G4R4A4, R5G6B5, B5G6R5, R5G5B5A1, B5G5R5A1, A1R5G5B5,
    ];
    let mut all = Vec::from(small.map(|packing| packed(packing, Unorm)));
    for channels in 1..=4 {
        all.extend(of_bytes().map(color(channels, 8)));
        if channels >= 3 {
            all.extend(of_bytes().map(|numeric| Format::Bgra { channels, numeric }));
        }
    }
    all.extend(of_bytes().map(|numeric| packed(A8B8G8R8, numeric)));
    for packing in [A2R10G10B10, A2B10G10R10] {
        all.extend(FIXED_POINT.map(|numeric| packed(packing, numeric)));
    }
    for channels in 1..=4 {
        all.extend(
            FIXED_POINT
                .into_iter()
                .chain([Float])
                .map(color(channels, 16)),
        );
    }
    for bits in [32, 64] {
        for channels in 1..=4 {
            all.extend([Uint, Sint, Float].map(color(channels, bits)));
        }
    }
    all.extend([
        packed(B10G11R11, Ufloat),
        packed(E5B9G9R9, Ufloat),
        Format::D16Unorm,
        Format::D24Unorm,
        Format::D32Float,
        Format::S8Uint,
        Format::D16UnormS8Uint,
        Format::D24UnormS8Uint,
        Format::D32FloatS8Uint,
    ]);
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use Channel::*;

    fn decode(name: &str, texel: u32) -> Vec<(Channel, f64)> {
        let components = Format::from_name(name).unwrap().components();
        let value = |it: &Component| (it.channel, it.value(&texel.to_le_bytes()));
        components.iter().map(value).collect()
    }

    #[test]
    fn a_texel_decodes_as_the_specification_lays_it_out() {
        assert_eq!(
            decode("R5G6B5_UNORM_PACK16", 0xF800),
            [(Blue, 0.0), (Green, 0.0), (Red, 1.0)]
        );
        assert_eq!(
            decode("A2B10G10R10_SINT_PACK32", 0b11 << 30 | 5 << 20 | 0x3FE),
            [(Red, -2.0), (Green, 0.0), (Blue, 5.0), (Alpha, -1.0)]
        );
        assert_eq!(
            decode("B8G8R8_SNORM", 0x7F_80_81),
            [(Blue, -1.0), (Green, -1.0), (Red, 1.0)]
        );
        assert_eq!(
            decode("B10G11R11_UFLOAT_PACK32", (16 << 5) << 22 | 15 << 6 | 32),
            [(Red, 1.5), (Green, 0.0), (Blue, 2.0)]
        );
        assert_eq!(
            decode("E5B9G9R9_UFLOAT_PACK32", 16 << 27 | 256)[0],
            (Red, 1.0)
        );
        assert_eq!(decode("X8_D24_UNORM_PACK32", 0x12FF_FFFF), [(Depth, 1.0)]);
        let srgb = decode("R8G8B8A8_SRGB", 0x33_00_00_BC);
        assert!(
            (srgb[0].1 - 0.5029).abs() < 1e-4 && srgb[3].1 == 0.2,
            "{srgb:?}"
        );
    }
}
