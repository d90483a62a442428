//! Holds a readback against a script's checks, and says for a person where it differs.

use super::checks::{Check, Comparison, Measure, Tolerance};
use super::lower::Observation;
use super::script::{Buffer, Script};
use super::types::{Field, Number};
use crate::judge::compare::{differences_shown, pictures_of_colors, show};
use crate::model::case::{Mismatch, Pictures, WrongNumbers};
use crate::model::plan::{Channel, Component, Format, Readback};
use std::borrow::Cow;

const CHECKS_SHOWN: usize = 16;

pub(super) fn judge(
    script: &Script,
    observations: &[Observation],
    readback: &Readback,
) -> Vec<Mismatch> {
    let (mut mismatches, mut more) = (Vec::new(), 0);
    for observation in observations {
        let bytes: Vec<_> = observation
            .seen
            .iter()
            .map(|it| it.bytes(readback))
            .collect();
        let buffer = &script.buffers[observation.check.buffers()[0]];
        let Some(failure) = examine(observation.check, buffer, &bytes) else {
            continue;
        };
        // A script may hold thousands of checks, and one fault may fail them all.
        if mismatches.len() == CHECKS_SHOWN.max(differences_shown()) {
            more += 1;
            continue;
        }
        mismatches.push(Mismatch {
            is_bad_check: false,
            subject: observation.subject(&buffer.name),
            pictures: (mismatches.len() < CHECKS_SHOWN)
                .then(|| pictures(buffer, &bytes[0], &failure))
                .flatten(),
            message: failure.message(),
            numbers: failure.numbers,
        });
    }
    if let Some(last) = mismatches.last_mut().filter(|_| more > 0) {
        last.message += &format!("\nand {more} more checks fail");
    }
    mismatches
}

/// How one check fails.
#[derive(Default)]
struct Failure {
    summary: String,
    /// The first few differences.
    lines: Vec<String>,
    differences: usize,
    numbers: WrongNumbers,
    /// The elements that differ, each with what it should be as a colour.
    wrong: Vec<(usize, [f32; 4])>,
}

impl Failure {
    fn add(&mut self, line: impl FnOnce() -> String) {
        self.differences += 1;
        if self.lines.len() < differences_shown() {
            self.lines.push(line());
        }
    }

    fn message(&self) -> String {
        let mut lines = vec![self.summary.clone()];
        lines.extend(self.lines.iter().cloned());
        if self.differences > self.lines.len() {
            lines.push(format!("and {} more", self.differences - self.lines.len()));
        }
        lines.join("\n")
    }
}

/// `bytes` are those of [`Check::buffers`]. Lowering has made sure that the check lies within them.
fn examine(check: &Check, buffer: &Buffer, bytes: &[Cow<[u8]>]) -> Option<Failure> {
    let actual = &bytes[0];
    match check {
        Check::Numbers {
            offset,
            comparison,
            tolerances,
            numbers,
            ..
        } => compare_numbers(buffer, actual, *offset, *comparison, tolerances, numbers),
        Check::Color {
            area,
            color,
            tolerances,
            ..
        } => compare_color(
            buffer,
            actual,
            area.within(buffer.extent)?,
            color,
            tolerances,
        ),
        Check::Buffers { measure, .. } => compare_buffers(buffer, actual, &bytes[1], *measure),
    }
}

fn compare_numbers(
    buffer: &Buffer,
    bytes: &[u8],
    offset: usize,
    comparison: Comparison,
    tolerances: &[Tolerance],
    numbers: &[Number],
) -> Option<Failure> {
    let element = buffer.element();
    let mut failure = Failure::default();
    for (field, &expected) in element.run().zip(numbers) {
        let field = Field {
            offset: offset + field.offset,
            ..field
        };
        let (bits, tolerance) = (
            field.read(bytes),
            Tolerance::of_component(tolerances, field.component),
        );
        if comparison.holds(bits, field.scalar, expected, tolerance) {
            continue;
        }
        failure.add(|| {
            let within = tolerance
                .map(|it| format!(" within {it}"))
                .unwrap_or_default();
            let (place, actual) = (place(buffer, element.size, field), show(bits, field.scalar));
            format!("{place}: expected {comparison}{expected}{within}, actual {actual}")
        });
        let actual = Number::from_bits(bits, field.scalar).to_f64();
        failure
            .numbers
            .push_scalar(field.offset, expected.to_f64(), actual, field.scalar);
        let index = field.offset / element.size;
        let mut texel = bytes[index * element.size..][..element.size].to_vec();
        Field {
            offset: field.offset % element.size,
            ..field
        }
        .write(&mut texel, expected);
        failure
            .wrong
            .extend(Colors::of(buffer).map(|colors| (index, colors.decode(&texel))));
    }
    failure.summary = format!("{} of {} values differ", failure.differences, numbers.len());
    (failure.differences > 0).then_some(failure)
}

/// Such as `out[3] at byte 52`, or for an image `frame pixel (1, 2) at byte 2004`.
fn place(buffer: &Buffer, element_size: usize, field: Field) -> String {
    let (name, index, byte) = (&buffer.name, field.offset / element_size, field.offset);
    match buffer.extent.map(|side| side as usize) {
        [1, 1, 1] => format!("{name}[{index}] at byte {byte}"),
        [width, ..] => format!(
            "{name} pixel ({}, {}) at byte {byte}",
            index % width,
            index / width
        ),
    }
}

fn compare_color(
    buffer: &Buffer,
    bytes: &[u8],
    [left, top, width, height]: [u32; 4],
    color: &[f32],
    tolerances: &[Tolerance],
) -> Option<Failure> {
    let colors = Colors::of(buffer)?;
    let is_right = |texel: &[u8], &(channel, component): &(usize, Component)| {
        let Some(&expected) = color.get(channel) else {
            return true;
        };
        let tolerance = Tolerance::of_component(tolerances, channel);
        let actual = component.value(texel);
        // Amber takes a percentage of the pixel's value here.
        tolerance
            .unwrap_or(Tolerance::OF_PIXELS)
            .allows(actual, expected.into(), actual)
    };
    let mut failure = Failure::default();
    let mut last_match: &[u8] = &[];
    for (y, x) in (top..top + height).flat_map(|y| (left..left + width).map(move |x| (y, x))) {
        let index = y as usize * buffer.extent[0] as usize + x as usize;
        let texel = &bytes[index * colors.stride..][..colors.stride];
        if texel == last_match || colors.channels.iter().all(|it| is_right(texel, it)) {
            last_match = texel;
            continue;
        }
        let actual = colors.decode(texel);
        for &(channel, _) in colors.channels.iter().filter(|it| !is_right(texel, it)) {
            let (expected, actual) = (color[channel].into(), actual[channel].into());
            failure
                .numbers
                .push_float(4 * index + channel, expected, actual);
        }
        failure.add(|| {
            let [expected, actual] = [color, &actual[..color.len()]].map(show_color);
            format!(
                "{} pixel ({x}, {y}): expected {expected}, actual {actual}",
                buffer.name
            )
        });
        let expected =
            std::array::from_fn(|channel| *color.get(channel).unwrap_or(&actual[channel]));
        failure.wrong.push((index, expected));
    }
    let all: Vec<_> = tolerances.iter().map(Tolerance::to_string).collect();
    let tolerance = if all.is_empty() {
        Tolerance::OF_PIXELS.to_string()
    } else {
        all.join(" ")
    };
    failure.summary = format!(
        "{} of {} pixels differ (tolerance: {tolerance})",
        failure.differences,
        u64::from(width) * u64::from(height)
    );
    (failure.differences > 0).then_some(failure)
}

/// A colour as both dialects write it: from 0 to 1, and from 0 to 255.
fn show_color(color: &[f32]) -> String {
    let list = |show: fn(f32) -> String| {
        color
            .iter()
            .copied()
            .map(show)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let fractions = list(|value| ((value * 1e4).round() / 1e4).to_string());
    format!(
        "({fractions}) or ({}) of 255",
        list(|value| (value * 255.0).round().to_string())
    )
}

fn compare_buffers(
    buffer: &Buffer,
    actual: &[u8],
    expected: &[u8],
    measure: Measure,
) -> Option<Failure> {
    if actual == expected {
        return None;
    }
    let element = buffer.element();
    let values = actual.len() / element.size * element.fields.len();
    let colors = Colors::of(buffer);
    let (mut failure, mut squares) = (Failure::default(), 0.0);
    for field in element.run().take(values) {
        let [ours, theirs] = [actual, expected].map(|bytes| field.read(bytes));
        if ours == theirs {
            continue;
        }
        let [a, b] = [ours, theirs].map(|bits| Number::from_bits(bits, field.scalar));
        squares += a.distance(b).powi(2);
        failure.add(|| {
            let [actual, expected] = [ours, theirs].map(|bits| show(bits, field.scalar));
            format!(
                "{}: expected {expected}, actual {actual}",
                place(buffer, element.size, field)
            )
        });
        let index = field.offset / element.size;
        let texel = &expected[index * element.size..][..element.size];
        failure
            .wrong
            .extend(colors.as_ref().map(|colors| (index, colors.decode(texel))));
    }
    let differing = format!("{} of {values} values differ", failure.differences);
    let (name, distance, allowed) = match measure {
        Measure::Equal if failure.differences == 0 => (
            "number of differing bytes of padding",
            padding(actual, expected),
            0.0,
        ),
        Measure::Equal => {
            return Some(Failure {
                summary: differing,
                ..failure
            });
        }
        Measure::RootMeanSquare(allowed) => (
            "root mean square error",
            (squares / values as f64).sqrt(),
            allowed,
        ),
        Measure::EarthMovers(allowed) => (
            "earth mover's distance of the histograms",
            earth_movers(actual, expected),
            allowed,
        ),
    };
    // A NaN is within no tolerance.
    let is_within = distance <= allowed;
    failure.summary = format!("the {name} is {distance}, and {allowed} is allowed; {differing}");
    (!is_within).then_some(failure)
}

fn padding(actual: &[u8], expected: &[u8]) -> f64 {
    actual.iter().zip(expected).filter(|(a, b)| a != b).count() as f64
}

/// The largest distance, from 0 to 1, over the channels of two images of four bytes a pixel. In one
/// dimension it is the area between the two cumulative histograms.
fn earth_movers(actual: &[u8], expected: &[u8]) -> f64 {
    let of_channel = |channel: usize| {
        let mut surplus = [0i64; 256];
        for (ours, theirs) in actual.iter().zip(expected).skip(channel).step_by(4) {
            surplus[usize::from(*ours)] += 1;
            surplus[usize::from(*theirs)] -= 1;
        }
        let (mut carried, mut moved) = (0, 0);
        for bin in surplus {
            carried += bin;
            moved += carried.abs();
        }
        moved as f64 / (actual.len() / 4) as f64 / 256.0
    };
    (0..4).map(of_channel).fold(0.0, f64::max)
}

/// How a buffer's elements read as colours.
pub(super) struct Colors {
    /// Each channel that the format has, with its place in red, green, blue and alpha.
    channels: Vec<(usize, Component)>,
    stride: usize,
}

impl Colors {
    pub fn of(buffer: &Buffer) -> Option<Colors> {
        let format = buffer
            .declared
            .format()
            .filter(|it| Format::is_color(*it))?;
        let order = [Channel::Red, Channel::Green, Channel::Blue, Channel::Alpha];
        let placed = |it: Component| Some((order.iter().position(|&own| own == it.channel)?, it));
        let channels = format.components().into_iter().filter_map(placed).collect();
        Some(Colors {
            channels,
            stride: buffer.element().size,
        })
    }

    fn decode(&self, texel: &[u8]) -> [f32; 4] {
        let mut color = [0.0, 0.0, 0.0, 1.0];
        for &(channel, component) in &self.channels {
            color[channel] = component.value(texel) as f32;
        }
        color
    }
}

/// For a buffer that is an image. The expected picture is the actual one with what is wrong mended.
fn pictures(buffer: &Buffer, bytes: &[u8], failure: &Failure) -> Option<Pictures> {
    let colors = Colors::of(buffer)?;
    let actual: Vec<_> = bytes
        .chunks_exact(colors.stride)
        .map(|texel| colors.decode(texel))
        .collect();
    if buffer
        .extent
        .iter()
        .map(|&side| side as usize)
        .product::<usize>()
        != actual.len()
    {
        return None;
    }
    let (mut expected, mut differs) = (actual.clone(), vec![false; actual.len()]);
    for &(index, color) in &failure.wrong {
        (expected[index], differs[index]) = (color, true);
    }
    pictures_of_colors(buffer.extent, &expected, &actual, &differs)
}
