//! Filtering, by Vulkan's chapter "Sampling Operations".

use super::{Codec, Texel, cube, dimensions, sample_index};
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::memory::Memory;
use crate::execute::reference::value::{Class, Doubt, Reason, Value};
use crate::model::plan::{AddressMode, Border, Filter, Image, ImageKind, Sampler};

/// The part of a texel, and of a level, to which coordinates are kept.
const PRECISION: f64 = 1.0 / 256.0;

/// An image with a sampler.
pub(in super::super) struct Sampling<'a> {
    pub image: &'a Image,
    pub first_level: u32,
    pub memory: &'a Memory,
    pub codec: &'a Codec,
    pub sampler: &'a Sampler,
    pub floats: Floats<'a>,
}

/// What one invocation asks for.
#[derive(Clone, Default)]
pub(in super::super) struct Lookup {
    /// For a cube, a direction.
    pub coordinates: [Real; 3],
    pub layer: Real,
    /// Before the sampler's bias and clamps.
    pub lod: Real,
    pub least_lod: Option<f64>,
    pub offset: [i64; 3],
    pub reference: Option<Real>,
}

/// A point of one layer or face, in texels.
struct Point {
    along: [Real; 3],
    level: u32,
    layer: i64,
    face: Option<usize>,
}

impl Sampling<'_> {
    fn is_cube(&self) -> bool {
        matches!(self.image.kind, ImageKind::Cube | ImageKind::CubeArray)
    }

    /// The level of detail at `coordinates`, which change by `slopes` from one pixel to the next.
    pub fn lod_of(&self, coordinates: [Real; 3], slopes: [[Real; 3]; 2]) -> Real {
        let (extent, here) = (
            self.image.level_extent(self.first_level),
            coordinates.map(|it| it.value),
        );
        let mut doubt = slopes
            .as_flattened()
            .iter()
            .fold(Doubt::NONE, |doubt, it| doubt.or(it.doubt));
        let [x, y] = slopes.map(|slope| {
            let mut change = slope.map(|it| it.value);
            if self.is_cube() {
                const STEP: f64 = 1e-6;
                let face = cube::face_of(here);
                let (from, to) = (
                    cube::on_face(here, face),
                    cube::on_face([0, 1, 2].map(|axis| here[axis] + STEP * change[axis]), face),
                );
                change = [(to[0] - from[0]) / STEP, (to[1] - from[1]) / STEP, 0.0];
            }
            let squares = (0..3).map(|axis| (change[axis] * f64::from(extent[axis])).powi(2));
            squares.sum::<f64>().sqrt()
        });
        // The scale factor may be from the largest single slope to √2 times their sum.
        doubt = doubt
            .with_radius(0.0)
            .widened(Reason::Filtering, self.floats.site, 0.5);
        Real {
            value: x.max(y).log2().max(-1e3),
            doubt,
        }
    }

    /// The level of detail after the sampler's bias and clamps, and the level that it selects.
    pub fn levels(&self, lookup: &Lookup) -> (Real, Real) {
        let [least, most] = self.sampler.lod_range.map(f64::from);
        let biased = Real {
            value: lookup.lod.value + f64::from(self.sampler.lod_bias),
            ..lookup.lod
        };
        let lod = self
            .floats
            .clamp(biased, least.max(lookup.least_lod.unwrap_or(least)), most);
        let last = f64::from(self.image.mip_levels - 1 - self.first_level);
        let level = if last == 0.0 {
            Real::exact(0.0)
        } else {
            self.floats.clamp(lod, 0.0, last)
        };
        match self.sampler.mip_filter {
            Filter::Nearest => (lod, self.choose(level, |level| (level + 0.5).ceil() - 1.0)),
            Filter::Linear => (lod, level),
        }
    }

    /// A whole number from a coordinate, which is open where the two neighbours are both in reach.
    fn choose(&self, real: Real, whole: impl Fn(f64) -> f64) -> Real {
        let reach = real.radius() + PRECISION;
        let is_sure = whole(real.value - reach) == whole(real.value + reach);
        let doubt = match real.doubt.class() {
            Class::Exact | Class::Bounded if is_sure => Doubt::NONE,
            Class::Exact | Class::Bounded => self.floats.doubt(Reason::TexelChoice),
            _ => real.doubt,
        };
        let nudge = if real.doubt.is_exact() {
            0.0
        } else {
            self.floats.chooser.lean() * PRECISION / 2.0
        };
        Real {
            value: whole(real.value + nudge),
            doubt,
        }
    }

    pub fn sample(&self, lookup: &Lookup) -> Texel {
        let (lod, level) = self.levels(lookup);
        let filter = if lod.value <= 0.0 {
            self.sampler.mag_filter
        } else {
            self.sampler.min_filter
        };
        let mut doubt = Doubt::NONE;
        if self.sampler.mag_filter != self.sampler.min_filter {
            doubt = self.floats.order_doubt(lod, Real::exact(0.0));
        }
        let (low, fraction) = (level.value.floor(), level.value.fract());
        let mut weighted = vec![(1.0 - fraction, self.filter(lookup, low as u32, filter))];
        if fraction != 0.0 {
            weighted.push((fraction, self.filter(lookup, low as u32 + 1, filter)));
        } else {
            doubt = doubt.or(level.doubt.as_bits());
        }
        self.blend(&weighted, level).map(|it| it.doubted(doubt))
    }

    fn point(&self, lookup: &Lookup, level: u32) -> Point {
        let (level, mut along) = (self.first_level + level, lookup.coordinates);
        let faces = if self.is_cube() { 6 } else { 1 };
        let layer = (lookup.layer.value.round_ties_even() as i64)
            .clamp(0, i64::from(self.image.layers / faces) - 1);
        let face = self
            .is_cube()
            .then(|| cube::face_of(along.map(|it| it.value)));
        if let Some(face) = face {
            let doubt = along[0].doubt.or(along[1].doubt).or(along[2].doubt);
            let [s, t] = cube::on_face(along.map(|it| it.value), face);
            along = [s, t, 0.0].map(|value| Real { value, doubt });
        }
        for (axis, side) in self.image.level_extent(level).into_iter().enumerate() {
            let scale = if self.sampler.unnormalized {
                1.0
            } else {
                f64::from(side)
            };
            let doubt = along[axis].doubt.with_radius(along[axis].radius() * scale);
            along[axis] = Real {
                value: along[axis].value * scale + lookup.offset[axis] as f64,
                doubt,
            };
        }
        Point {
            along,
            level,
            layer: layer * i64::from(faces),
            face,
        }
    }

    fn filter(&self, lookup: &Lookup, level: u32, filter: Filter) -> Texel {
        let (point, axes) = (self.point(lookup, level), dimensions(self.image.kind));
        let mut doubt = self
            .floats
            .stepped(lookup.layer, f64::round_ties_even)
            .doubt;
        if filter == Filter::Nearest {
            let mut texel = [0; 3];
            for (index, &along) in texel.iter_mut().zip(&point.along).take(axes) {
                let chosen = self.choose(along, f64::floor);
                (*index, doubt) = (chosen.value as i64, doubt.or(chosen.doubt));
            }
            if point.face.is_some() {
                texel = texel
                    .map(|it| it.clamp(0, i64::from(self.image.level_extent(point.level)[0]) - 1));
            }
            return self
                .fetch(&point, texel, lookup)
                .map(|it| it.doubted(doubt));
        }
        let mut weighted = Vec::new();
        for corner in 0..1 << axes {
            let (mut texel, mut weight) = ([0; 3], 1.0);
            for (axis, index) in texel.iter_mut().enumerate().take(axes) {
                let (along, is_far) = (point.along[axis].value - 0.5, corner >> axis & 1 != 0);
                *index = (along.floor() as i64).saturating_add(is_far.into());
                weight *= if is_far {
                    along - along.floor()
                } else {
                    1.0 - (along - along.floor())
                };
            }
            weighted.push((weight, self.fetch(&point, texel, lookup)));
        }
        let unsure = point.along[..axes]
            .iter()
            .fold(doubt, |doubt, it| doubt.or(it.doubt));
        self.blend(
            &weighted,
            Real {
                value: 0.0,
                doubt: unsure,
            },
        )
    }

    /// The weighted sum. The weights are as sure as `position`, which they come from.
    fn blend(&self, weighted: &[(f64, Texel)], position: Real) -> Texel {
        if weighted.len() == 1 || self.codec.is_integer() {
            return weighted[0].1;
        }
        [0, 1, 2, 3].map(|channel| {
            let (mut sum, mut low, mut high) = (0.0, f64::INFINITY, f64::NEG_INFINITY);
            let mut doubt = position.doubt.with_radius(0.0);
            for (weight, texel) in weighted {
                let real = Real::of(texel[channel], 32);
                (low, high, doubt) = (
                    low.min(real.value),
                    high.max(real.value),
                    doubt.or(real.doubt),
                );
                sum += if *weight == 0.0 {
                    0.0
                } else {
                    weight * real.value
                };
            }
            let is_on_texel =
                weighted.iter().any(|(weight, _)| *weight == 1.0) && position.doubt.is_exact();
            let error = if is_on_texel {
                0.0
            } else {
                (high - low) * (PRECISION + position.radius())
            };
            self.floats.write(self.floats.approximate(
                Real { value: sum, doubt },
                Reason::Filtering,
                error,
            ))
        })
    }

    /// One channel of the four texels that a linear filter would weigh. With `offsets`, each is the
    /// first of its own four.
    pub fn gather(&self, lookup: &Lookup, channel: usize, offsets: Option<[[i64; 2]; 4]>) -> Texel {
        let point = self.point(lookup, 0);
        let [x, y] =
            [0, 1].map(|axis| self.choose(point.along[axis], |along| (along - 0.5).floor()));
        offsets
            .unwrap_or([[0, 1], [1, 1], [1, 0], [0, 0]])
            .map(|[right, down]| {
                let texel = [
                    (x.value as i64).saturating_add(right),
                    (y.value as i64).saturating_add(down),
                    0,
                ];
                self.fetch(&point, texel, lookup)[channel].doubted(x.doubt.or(y.doubt))
            })
    }

    /// A texel after wrapping, and after any comparison.
    fn fetch(&self, point: &Point, mut place: [i64; 3], lookup: &Lookup) -> Texel {
        let extent = self.image.level_extent(point.level).map(i64::from);
        if let Some(face) = point.face {
            let clamp = |index: i64| index.clamp(0, extent[0] - 1);
            let ([x, y, _], [inner_x, inner_y, _]) = (place, place.map(clamp));
            if x != inner_x && y != inner_y {
                // A corner has no texel, and takes the mean of the three that meet there.
                let three = [[inner_x, inner_y, 0], [x, inner_y, 0], [inner_x, y, 0]];
                return self.blend(
                    &three.map(|it| (1.0 / 3.0, self.fetch(point, it, lookup))),
                    Real::default(),
                );
            }
            let (face, [x, y]) = cube::across_edge(face, [x, y], extent[0]);
            place = [x, y, face as i64];
        } else {
            for axis in 0..dimensions(self.image.kind) {
                place[axis] = wrap(place[axis], extent[axis], self.sampler.address[axis]);
            }
        }
        place[2] = place[2].saturating_add(point.layer);
        let mut texel = match sample_index(self.image, point.level, place, 0) {
            Some(index) => self.codec.read(self.memory, index * self.codec.bytes),
            None => self.border(),
        };
        if let (Some(mut reference), Some(test)) = (lookup.reference, self.sampler.compare) {
            if self.codec.numeric == crate::model::plan::Numeric::Unorm {
                reference = self.floats.clamp(reference, 0.0, 1.0);
            }
            let depth = Real::of(texel[0], 32);
            let passes = test.holds(reference.value, depth.value);
            texel[0] = Value::float(u8::from(passes).into())
                .doubted(self.floats.order_doubt(reference, depth));
        }
        texel
    }

    fn border(&self) -> Texel {
        let color = match self.sampler.border {
            Border::FloatTransparentBlack | Border::IntTransparentBlack => [0, 0, 0, 0],
            Border::FloatOpaqueBlack | Border::IntOpaqueBlack => [0, 0, 0, 1],
            Border::FloatOpaqueWhite | Border::IntOpaqueWhite => [1, 1, 1, 1],
        };
        [0, 1, 2, 3].map(|channel| {
            self.codec.number(if self.codec.has_channel(channel) {
                color[channel]
            } else {
                u8::from(channel == 3)
            })
        })
    }
}

/// Under a border, an index that is outside stays outside.
fn wrap(index: i64, size: i64, mode: AddressMode) -> i64 {
    let mirror = |index: i64| if index >= 0 { index } else { -(1 + index) };
    match mode {
        AddressMode::Repeat => index.rem_euclid(size),
        AddressMode::Mirror => size - 1 - mirror(index.rem_euclid(2 * size) - size),
        AddressMode::Clamp => index.clamp(0, size - 1),
        AddressMode::Border => index,
        AddressMode::MirrorOnce => mirror(index).min(size - 1),
    }
}
