//! Pictures of an image that is not as expected. Layers are stacked, and a pixel's samples lie side
//! by side.

use super::memory::load;
use super::value::{numeric, poison_bits};
use super::{Extent, Shape};
use crate::model::case::Pictures;
use crate::spirv::reflect::{Layout, Number, Scalar};
use image::{Rgba, RgbaImage};

const UNWRITTEN: Rgba<u8> = Rgba([255, 0, 255, 255]);
const DIFFERENT: Rgba<u8> = Rgba([255, 0, 0, 255]);
const SAME: Rgba<u8> = Rgba([0, 0, 0, 255]);

pub(super) fn draw(
    shape: &Shape,
    expected: &[u8],
    actual: &[u8],
    differs: &[bool],
) -> Option<Pictures> {
    let Extent::Pixels {
        layers,
        height,
        width,
        samples,
    } = shape.extent
    else {
        return None;
    };
    let (scalar, channels) = match *shape.element {
        Layout::Scalar(scalar) => (scalar, 1),
        Layout::Vector { scalar, count, .. } => (scalar, count.min(3)),
        _ => return None,
    };
    let channel = |bytes: &[u8], index: usize, channel: usize| {
        let bits = load(
            bytes,
            index * shape.stride + channel * scalar.bytes(),
            scalar,
        );
        (scalar.bits == 8 || bits != poison_bits(scalar)).then(|| numeric(bits, scalar))
    };
    // Wider formats are scaled to the range that the two images span together.
    let (mut lowest, mut highest) = (0f64, if scalar.bits == 8 { 255f64 } else { 1f64 });
    for index in 0..differs.len() {
        let values = (0..channels).flat_map(|which| {
            [
                channel(expected, index, which),
                channel(actual, index, which),
            ]
        });
        for value in values.flatten().filter(|value| value.is_finite()) {
            (lowest, highest) = (lowest.min(value), highest.max(value));
        }
    }
    let color = |bytes: &[u8], index: usize| {
        let level = |which: usize| match if channels == 1 { 0 } else { which } {
            which if which >= channels => Some(0),
            which => Some(
                (255.0 * (channel(bytes, index, which)? - lowest) / (highest - lowest)).round()
                    as u8,
            ),
        };
        Some(Rgba([level(0)?, level(1)?, level(2)?, 255]))
    };
    let row = width * samples;
    let picture = |pixel: &dyn Fn(usize) -> Rgba<u8>| {
        RgbaImage::from_fn(row as u32, (layers * height) as u32, |x, y| {
            pixel(y as usize * row + x as usize)
        })
    };
    Some(Pictures {
        expected: picture(&|index| color(expected, index).unwrap_or(UNWRITTEN)),
        actual: picture(&|index| color(actual, index).unwrap_or(UNWRITTEN)),
        difference: picture(&|index| if differs[index] { DIFFERENT } else { SAME }),
    })
}

/// The pictures of an image of this width, height and depth, whose pixels are given as colours.
pub(crate) fn pictures_of_colors(
    extent: [u32; 3],
    expected: &[[f32; 4]],
    actual: &[[f32; 4]],
    differs: &[bool],
) -> Option<Pictures> {
    let [width, height, layers] = extent.map(|side| side as usize);
    let float = Scalar {
        number: Number::Float,
        bits: 32,
    };
    let shape = Shape {
        element: Layout::packed(float, 4).into(),
        stride: size_of::<[f32; 4]>(),
        extent: Extent::Pixels {
            layers,
            height,
            width,
            samples: 1,
        },
    };
    let [expected, actual]: [Vec<u8>; 2] = [expected, actual].map(|colors| {
        colors
            .as_flattened()
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect()
    });
    draw(&shape, &expected, &actual, differs)
}
