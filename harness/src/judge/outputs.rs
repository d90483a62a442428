//! Compares two readbacks word by word, and tells a wrong value from one that unspecified precision
//! could explain.

use crate::model::plan::{Format, Numeric, Plan, Readback};
use crate::model::values::Declared;
use crate::spirv::Index;
use crate::spirv::reflect::{Layout, Number};
use rspirv::spirv::Op;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Wider than Vulkan's loosest bounds, which are absolute errors of 2^-11 for sin and cos, and of
/// 2^-7 in halves.
const TOLERANCE: f64 = 1.0 / 256.0;
pub(super) const HALF_TOLERANCE: f64 = 1.0 / 64.0;

/// What a plan reads back, by the resource's name.
pub(crate) type Outputs = BTreeMap<String, Vec<u8>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Difference {
    pub name: String,
    /// Of a word, in bytes.
    pub offset: usize,
    pub expected: u32,
    pub actual: u32,
    pub may_be_precision: bool,
}

enum Place {
    Buffer(usize),
    Image(usize),
    Stencil(usize),
}

/// A name that is taken gets a mark.
fn places(plan: &Plan) -> BTreeMap<String, Place> {
    let buffers = plan
        .buffers
        .iter()
        .enumerate()
        .filter(|(_, buffer)| buffer.read_back);
    let images = || {
        plan.images
            .iter()
            .enumerate()
            .filter(|(_, image)| image.read_back)
    };
    let stencils = images().filter(|(_, image)| image.format.has_second_aspect());
    let all = (buffers.map(|(index, buffer)| (buffer.name.clone(), Place::Buffer(index))))
        .chain(images().map(|(index, image)| (image.name.clone(), Place::Image(index))))
        .chain(
            stencils
                .map(|(index, image)| (format!("{}.stencil", image.name), Place::Stencil(index))),
        );
    let mut places = BTreeMap::new();
    for (mut name, place) in all {
        while places.contains_key(&name) {
            name.push('\'');
        }
        places.insert(name, place);
    }
    places
}

pub(crate) fn outputs(plan: &Plan, readback: &Readback) -> Outputs {
    let bytes = |place| match place {
        Place::Buffer(index) => readback.buffers.get(index),
        Place::Image(index) => readback.images.get(index).map(|texels| &texels.data),
        Place::Stencil(index) => readback.images.get(index).map(|texels| &texels.stencil),
    };
    places(plan)
        .into_iter()
        .map(|(name, place)| (name, bytes(place).cloned().unwrap_or_default()))
        .collect()
}

/// `actual` came from `plan`. Resources that either lacks, and words past the shorter one's end,
/// are left out.
pub(crate) fn differences(plan: &Plan, expected: &Outputs, actual: &Outputs) -> Vec<Difference> {
    let mut differences = Vec::new();
    for (name, place) in places(plan) {
        let Some((expected, actual)) = expected
            .get(&name)
            .zip(actual.get(&name))
            .filter(|(a, b)| a != b)
        else {
            continue;
        };
        let (contents, approximates) = (contents(plan, &place), converts_approximations(plan));
        for offset in (0..expected.len().min(actual.len())).step_by(4) {
            let pair = |offset: usize, size: usize| {
                [expected, actual].map(|bytes| bits(bytes, offset, size))
            };
            let [a, b] = pair(offset, 4);
            if a == b {
                continue;
            }
            let floats = |[a, b]: [u64; 2]| {
                is_near(
                    f32::from_bits(a as u32).into(),
                    f32::from_bits(b as u32).into(),
                    TOLERANCE,
                )
            };
            let halves = |offset| {
                let [a, b] = pair(offset, 2).map(|bits| half::f16::from_bits(bits as u16).to_f64());
                is_near(a, b, HALF_TOLERANCE)
            };
            let may_be_precision = match contents.at(offset) {
                Element::Float(16) => halves(offset) && halves(offset + 2),
                Element::Float(64) => {
                    let [a, b] = pair(offset / 8 * 8, 8).map(f64::from_bits);
                    is_near(a, b, TOLERANCE)
                }
                Element::Float(_) => floats([a, b]),
                Element::Normalised(size) => (0..4).step_by(size).all(|at| {
                    let [a, b] = pair(offset + at, size);
                    a.abs_diff(b) <= 2 << (8 * (size - 1))
                }),
                // It may be a rounded float, or a float's bits.
                Element::Integer => {
                    approximates && (a.abs_diff(b) <= 1 || a.min(b) >= 1 << 23 && floats([a, b]))
                }
            };
            differences.push(Difference {
                name: name.clone(),
                offset,
                expected: a as u32,
                actual: b as u32,
                may_be_precision,
            });
        }
    }
    differences
}

fn bits(bytes: &[u8], offset: usize, size: usize) -> u64 {
    bytes
        .iter()
        .skip(offset)
        .take(size)
        .rev()
        .fold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

/// Vulkan need not keep NaNs and infinities either.
pub(super) fn is_near(a: f64, b: f64, tolerance: f64) -> bool {
    !a.is_finite() || !b.is_finite() || (a - b).abs() <= tolerance * a.abs().max(b.abs()).max(1.0)
}

#[derive(Clone, Copy)]
enum Element {
    Integer,
    /// With its bits.
    Float(u8),
    /// With its bytes.
    Normalised(usize),
}

enum Contents {
    Uniform(Element),
    Block(Arc<Layout>),
}

impl Contents {
    fn at(&self, mut offset: usize) -> Element {
        let mut layout = match self {
            Contents::Uniform(element) => return *element,
            Contents::Block(layout) => layout,
        };
        loop {
            (layout, offset) = match &**layout {
                Layout::Scalar(scalar) | Layout::Vector { scalar, .. }
                    if scalar.number == Number::Float =>
                {
                    return Element::Float(scalar.bits);
                }
                Layout::Array {
                    element, stride, ..
                } => (element, offset.checked_rem(*stride).unwrap_or(0)),
                Layout::Struct(members) => {
                    match members
                        .iter()
                        .filter(|it| it.offset <= offset)
                        .max_by_key(|it| it.offset)
                    {
                        Some(member) => (&member.layout, offset - member.offset),
                        None => return Element::Integer,
                    }
                }
                _ => return Element::Integer,
            };
        }
    }
}

fn contents(plan: &Plan, place: &Place) -> Contents {
    let of_format = |format: Format| {
        let bits = format.numbers().0.bits;
        match format.numeric() {
            Numeric::Float => Element::Float(bits),
            Numeric::Unorm | Numeric::Snorm | Numeric::Srgb | Numeric::Ufloat => {
                Element::Normalised(usize::from(bits / 8))
            }
            _ => Element::Integer,
        }
    };
    match *place {
        Place::Buffer(index) => match Declared::of(plan, index) {
            Some(Declared::Texels(format)) => Contents::Uniform(of_format(format)),
            Some(Declared::Block(layout)) => Contents::Block(layout),
            None => Contents::Uniform(Element::Integer),
        },
        Place::Image(index) => Contents::Uniform(of_format(plan.images[index].format)),
        Place::Stencil(_) => Contents::Uniform(Element::Integer),
    }
}

/// Whether a module both computes a float that Vulkan only bounds, and turns floats into integers
/// or truths.
fn converts_approximations(plan: &Plan) -> bool {
    let (mut approximates, mut converts) = (false, false);
    for index in plan
        .modules
        .iter()
        .filter_map(|it| Index::of(&it.words).ok())
    {
        for it in index.instructions() {
            // GLSL.std.450 from Radians to MatrixInverse, FMix, SmoothStep, Fma, and from Length
            // to Refract.
            let is_inexact_function = index.is_glsl_function(it)
                && matches!(it.operands[1], 11..=34 | 46 | 49 | 50 | 66..=72);
            approximates |= is_inexact_function
                || matches!(it.op(), Some(Op::FDiv | Op::FRem | Op::FMod | Op::Dot))
                || it.is_within(
                    Op::ImageSampleImplicitLod,
                    Op::ImageSampleProjDrefExplicitLod,
                );
            converts |= matches!(
                it.op(),
                Some(Op::ConvertFToS | Op::ConvertFToU | Op::Bitcast)
            ) || it.is_within(Op::FOrdEqual, Op::FUnordGreaterThanEqual);
        }
    }
    approximates && converts
}
