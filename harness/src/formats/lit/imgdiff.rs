//! The image rules of LLVM's `imgdiff`. Their thresholds are set for its metric, so this follows
//! it: colours are put over black and encoded to 8-bit sRGB, then compared by CIE76 distance
//! against a white point a hundred times too bright.

use super::lower::BufferContents;
use super::pipeline::Buffer;
use super::results;
use crate::judge::golden::open_picture;
use crate::model::case::{Mismatch, Pictures};
use image::{Rgba, Rgba32FImage, RgbaImage};
use serde::Deserialize;
use std::path::PathBuf;

const VISIBLE_DISTANCE: f64 = 2.3;

#[derive(Debug, Deserialize)]
#[serde(tag = "Type", deny_unknown_fields, rename_all_fields = "PascalCase")]
pub(super) enum Rule {
    Furthest {
        val: f64,
    },
    #[serde(rename = "RMS")]
    Rms {
        val: f64,
    },
    #[serde(rename = "DiffRMS")]
    DiffRms {
        val: f64,
    },
    PixelPercent {
        val: f64,
    },
    Intervals {
        vals: Vec<f64>,
    },
}

pub(super) struct ImageCheck {
    buffer: String,
    golden: PathBuf,
    rules: Vec<Rule>,
}

pub(super) fn check_is_picture(buffer: &Buffer) -> Result<(), String> {
    let bytes = buffer.contents()?[0].len() as u128;
    let pixel = buffer.format.size() as u128 * u128::from(buffer.channels);
    let fits = buffer
        .output_props
        .is_some_and(|size| u128::from(size.width) * u128::from(size.height) * pixel == bytes);
    let is_picture = fits && bytes > 0 && (3..=4).contains(&buffer.channels);
    if !is_picture {
        return Err(format!(
            "`{}` is not a picture of 3 or 4 channels",
            buffer.name
        ));
    }
    Ok(())
}

impl ImageCheck {
    pub fn new(
        buffer: String,
        golden: PathBuf,
        rules: Option<Vec<Rule>>,
    ) -> Result<ImageCheck, String> {
        let rules = rules.unwrap_or_else(|| {
            vec![Rule::Furthest {
                val: VISIBLE_DISTANCE,
            }]
        });
        if rules.is_empty() {
            return Err("imgdiff is given no rule".into());
        }
        Ok(ImageCheck {
            buffer,
            golden,
            rules,
        })
    }

    pub fn judge(&self, buffers: &[BufferContents]) -> Option<Mismatch> {
        let actual = picture(results::find(buffers, &self.buffer));
        let fail = |message| Mismatch::new(&self.buffer, message);
        let expected = match open_picture(&self.golden, actual.dimensions()) {
            Ok(golden) => on_screen(
                &golden.to_rgba32f(),
                golden.color().bytes_per_pixel() > golden.color().channel_count(),
            ),
            Err(why) => return Some(fail(why)),
        };
        let distances: Vec<f64> = expected
            .pixels()
            .zip(actual.pixels())
            .map(|(a, b)| distance(a, b))
            .collect();
        let broken = self
            .rules
            .iter()
            .find_map(|rule| rule.violation(&distances))?;

        let width = actual.width();
        let worst =
            (0..distances.len()).max_by(|a, b| distances[*a].total_cmp(&distances[*b]))? as u32;
        let (x, y) = (worst % width, worst / width);
        let visible = |x: u32, y: u32| distances[(y * width + x) as usize] > VISIBLE_DISTANCE;
        let message = format!(
            "{broken}; {} of {} pixels differ visibly from {}\n  \
             pixel ({x}, {y}): expected {:?}, got {:?}, in 8-bit sRGB",
            distances
                .iter()
                .filter(|distance| **distance > VISIBLE_DISTANCE)
                .count(),
            distances.len(),
            self.golden.display(),
            &expected[(x, y)].0[..3],
            &actual[(x, y)].0[..3],
        );
        let difference = RgbaImage::from_fn(width, actual.height(), |x, y| {
            Rgba([if visible(x, y) { 255 } else { 0 }, 0, 0, 255])
        });
        Some(Mismatch {
            pictures: Some(Pictures {
                expected,
                actual,
                difference,
                alpha: None,
            }),
            ..fail(message)
        })
    }
}

impl Rule {
    /// How the distances between the pixels break this rule, if they do.
    fn violation(&self, distances: &[f64]) -> Option<String> {
        let visible: Vec<f64> = distances
            .iter()
            .copied()
            .filter(|distance| *distance > VISIBLE_DISTANCE)
            .collect();
        let percent = |count: usize| count as f64 * 100.0 / distances.len() as f64;
        // What imgdiff calls RMS is the root of the mean distance, with no squares. The thresholds
        // were chosen for that.
        let root_of_mean =
            |values: &[f64]| (values.iter().sum::<f64>() / values.len().max(1) as f64).sqrt();
        let above = |name: &str, value: f64, limit: f64| {
            (value > limit).then(|| format!("{name} is {value:.3}, above {limit}"))
        };
        match self {
            Rule::Furthest { val } => above(
                "Furthest",
                distances.iter().copied().fold(0.0, f64::max),
                *val,
            ),
            Rule::Rms { val } => above("RMS", root_of_mean(distances), *val),
            Rule::DiffRms { val } => above("DiffRMS", root_of_mean(&visible), *val),
            Rule::PixelPercent { val } => above("PixelPercent", percent(visible.len()), *val),
            Rule::Intervals { vals } => (0..10).find_map(|bin| {
                let count = visible
                    .iter()
                    .filter(|it| (*it - VISIBLE_DISTANCE).min(9.0) as usize == bin)
                    .count();
                above(
                    &format!("Intervals[{bin}]"),
                    percent(count),
                    vals.get(bin).copied().unwrap_or(0.0),
                )
            }),
        }
    }
}

fn picture(BufferContents { buffer, data, .. }: &BufferContents) -> RgbaImage {
    let size = buffer
        .output_props
        .expect("it is checked when the file is read");
    let (format, channels) = (buffer.format, buffer.channels as usize);
    let full = if format.is_float() {
        1.0
    } else {
        (u64::MAX >> (64 - 8 * format.size())) as f64
    };
    let values: Vec<f32> = format
        .elements(&data[0])
        .map(|bits| (format.value(bits) / full) as f32)
        .collect();
    let pixel = |x: u32, y: u32| {
        let pixel =
            &values[(y as usize * size.width as usize + x as usize) * channels..][..channels];
        Rgba(std::array::from_fn(|channel| {
            pixel
                .get(channel)
                .map_or(1.0, |value| value.clamp(0.0, 1.0))
        }))
    };
    on_screen(
        &Rgba32FImage::from_fn(size.width, size.height, pixel),
        format.size() > 1,
    )
}

/// The picture over black, in 8-bit sRGB. libpng takes 16-bit channels for linear, and 8-bit ones
/// for sRGB.
fn on_screen(picture: &Rgba32FImage, is_linear: bool) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture[(x, y)].0;
        let encode = |value: f32| {
            if is_linear {
                (value * alpha).powf(1.0 / 2.2)
            } else {
                value * alpha.powf(1.0 / 2.2)
            }
        };
        let [red, green, blue] =
            [red, green, blue].map(|value| (encode(value) * 255.0).round() as u8);
        Rgba([red, green, blue, 255])
    })
}

fn distance(a: &Rgba<u8>, b: &Rgba<u8>) -> f64 {
    if a == b {
        return 0.0;
    }
    lab(a)
        .into_iter()
        .zip(lab(b))
        .map(|(a, b)| (a - b).powi(2))
        .sum::<f64>()
        .sqrt()
}

fn lab(colour: &Rgba<u8>) -> [f64; 3] {
    const ROWS_WITH_WHITE: [([f64; 3], f64); 3] = [
        ([0.4124564, 0.3575761, 0.1804375], 95.047),
        ([0.2126729, 0.7151522, 0.0721750], 100.0),
        ([0.0193339, 0.1191920, 0.9503041], 108.883),
    ];
    let [x, y, z] = ROWS_WITH_WHITE.map(|(row, white)| {
        let ratio = row
            .iter()
            .zip(colour.0)
            .map(|(weight, value)| weight * f64::from(value) / 255.0)
            .sum::<f64>()
            / white;
        if ratio > 216.0 / 24389.0 {
            ratio.cbrt()
        } else {
            (24389.0 / 27.0 * ratio + 16.0) / 116.0
        }
    });
    [116.0 * y - 16.0, 500.0 * (x - y), 200.0 * (y - z)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_count_only_visible_differences() {
        let black_to_white = distance(&Rgba([0, 0, 0, 255]), &Rgba([255; 4]));
        assert!((black_to_white - 8.99).abs() < 0.01, "{black_to_white}");
        let distances = [0.0, 1.0, 2.0, 9.0];
        let holds = |text: &str| {
            crate::support::yaml::parse::<Rule>("r".as_ref(), text)
                .unwrap()
                .violation(&distances)
                .is_none()
        };
        assert!(
            holds("{ Type: PixelPercent, Val: 25 }") && !holds("{ Type: PixelPercent, Val: 24 }")
        );
        assert!(holds("{ Type: DiffRMS, Val: 3 }") && !holds("{ Type: Furthest, Val: 8.9 }"));
        assert!(
            holds("{ Type: Intervals, Vals: [0, 0, 0, 0, 0, 0, 25] }")
                && !holds("{ Type: Intervals, Vals: [99] }")
        );
    }
}
