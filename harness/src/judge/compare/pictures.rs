//! Pictures of an image that is not as expected. Layers are stacked, and a pixel's samples lie side
//! by side.

use super::memory::load;
use super::value::{numeric, poison_bits};
use super::{Extent, Shape};
use crate::model::case::Pictures;
use crate::spirv::reflect::{Layout, Number, Scalar};
use image::{Rgba, RgbaImage};
use std::ops::Range;

const ALPHA: usize = 3;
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
        Layout::Vector { scalar, count, .. } => (scalar, count),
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
    // Wider formats are scaled to the range that these channels span in the two images together.
    let range = |of_channels: Range<usize>| {
        let (mut lowest, mut highest) = (0f64, if scalar.bits == 8 { 255f64 } else { 1f64 });
        for index in 0..differs.len() {
            let both = |which| [expected, actual].map(|bytes| channel(bytes, index, which));
            let values = of_channels.clone().flat_map(both);
            for value in values.flatten().filter(|value| value.is_finite()) {
                (lowest, highest) = (lowest.min(value), highest.max(value));
            }
        }
        lowest..highest
    };
    let level = |bytes: &[u8], index: usize, which: usize, range: &Range<f64>| {
        let above = channel(bytes, index, which)? - range.start;
        Some((255.0 * above / (range.end - range.start)).round() as u8)
    };
    let color_range = range(0..channels.min(ALPHA));
    let color = |bytes: &[u8], index: usize| {
        let level = |which: usize| match if channels == 1 { 0 } else { which } {
            which if which >= channels => Some(0),
            which => level(bytes, index, which, &color_range),
        };
        Some(Rgba([level(0)?, level(1)?, level(2)?, 255]))
    };
    let row = width * samples;
    let picture = |pixel: &dyn Fn(usize) -> Rgba<u8>| {
        RgbaImage::from_fn(row as u32, (layers * height) as u32, |x, y| {
            pixel(y as usize * row + x as usize)
        })
    };
    let alpha_differs = |index: usize| {
        let [wanted, got] =
            [expected, actual].map(|it| channel(it, index, ALPHA).map(f64::to_bits));
        differs[index] && wanted != got
    };
    let alpha = (channels > ALPHA && (0..differs.len()).any(alpha_differs)).then(|| {
        let range = range(ALPHA..ALPHA + 1);
        let grey = |level| Rgba([level, level, level, 255]);
        [expected, actual]
            .map(|it| picture(&|index| level(it, index, ALPHA, &range).map_or(UNWRITTEN, grey)))
    });
    Some(Pictures {
        alpha,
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
