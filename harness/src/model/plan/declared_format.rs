//! Vulkan's "Compatibility Between SPIR-V Image Formats and Vulkan Formats".

use super::format::{Format, Numeric, Packing};
use rspirv::spirv::ImageFormat;

impl Format {
    /// The one format that fits an image type. `None` where the type leaves it unknown.
    pub(crate) fn declared_as(declared: ImageFormat) -> Option<Format> {
        use ImageFormat::*;
        use Numeric::*;
        let color = |channels, bits, numeric| {
            Some(Format::Color {
                channels,
                bits,
                numeric,
            })
        };
        let packed = |packing, numeric| Some(Format::Packed { packing, numeric });
        let families = [
            ([R16f, Rg16f, Rgba16f], 16, Float),
            ([R32f, Rg32f, Rgba32f], 32, Float),
            ([R8, Rg8, Rgba8], 8, Unorm),
            ([R8Snorm, Rg8Snorm, Rgba8Snorm], 8, Snorm),
            ([R16, Rg16, Rgba16], 16, Unorm),
            ([R16Snorm, Rg16Snorm, Rgba16Snorm], 16, Snorm),
            ([R8i, Rg8i, Rgba8i], 8, Sint),
            ([R8ui, Rg8ui, Rgba8ui], 8, Uint),
            ([R16i, Rg16i, Rgba16i], 16, Sint),
            ([R16ui, Rg16ui, Rgba16ui], 16, Uint),
            ([R32i, Rg32i, Rgba32i], 32, Sint),
            ([R32ui, Rg32ui, Rgba32ui], 32, Uint),
        ];
        match declared {
            R64i => color(1, 64, Sint),
            R64ui => color(1, 64, Uint),
            R11fG11fB10f => packed(Packing::B10G11R11, Ufloat),
            Rgb10A2 => packed(Packing::A2B10G10R10, Unorm),
            Rgb10a2ui => packed(Packing::A2B10G10R10, Uint),
            _ => families.into_iter().find_map(|(family, bits, numeric)| {
                color(
                    [1, 2, 4][family.iter().position(|&it| it == declared)?],
                    bits,
                    numeric,
                )
            }),
        }
    }
}
