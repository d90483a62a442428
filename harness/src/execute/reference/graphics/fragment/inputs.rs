//! What a fragment's shader reads.

use super::{Fragment, Fragments, Setup};
use crate::execute::reference::choices::Chooser;
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::graphics::clip::SUBPIXELS;
use crate::execute::reference::graphics::raster::Basis;
use crate::execute::reference::program::{Key, Port, Sampling};
use crate::execute::reference::value::{Doubt, Reason, Value};
use rspirv::spirv::BuiltIn;

/// Vulkan asks that fixed-function arithmetic be good to about one part in this many.
const PARTS: f64 = 1e5;

impl Setup<'_> {
    pub(super) fn center(&self, fragment: &Fragment) -> [f64; 2] {
        [0, 1].map(|axis| fragment.corner[axis] as f64 + self.fragment_size[axis] as f64 / 2.0)
    }

    /// Where a fragment is interpolated.
    pub(super) fn point(&self, fragment: &Fragment, sampling: Sampling) -> [f64; 2] {
        let is_partial =
            (1..self.coverage_bits()).contains(&(fragment.coverage.count_ones() as usize));
        match (fragment.sample, sampling) {
            (Some(sample), _) => self.location(fragment.corner, sample),
            (None, Sampling::Centroid) if is_partial => {
                let (pixel, sample) =
                    self.sample_of(fragment.corner, fragment.coverage.trailing_zeros() as usize);
                self.location(pixel, sample)
            }
            _ => self.center(fragment),
        }
    }

    /// A value that is `of` a point, with the error that arithmetic and the snapping of vertices
    /// give.
    pub(super) fn approximate(
        &self,
        floats: &Floats,
        point: [f64; 2],
        doubt: Doubt,
        of: impl Fn([f64; 2]) -> f64,
    ) -> Real {
        let (value, [x, y]) = (of(point), point);
        let mut error = value.abs() / PARTS;
        let step = self.shape.snap();
        if step > 0.0 {
            error += (of([x + step, y]) - value).abs() + (of([x, y + step]) - value).abs();
        }
        floats.approximate(Real { value, doubt }, Reason::Interpolation, error)
    }

    fn weights(&self, point: [f64; 2], has_perspective: bool) -> [f64; 3] {
        let spot = self.shape.spot(point);
        if has_perspective {
            return spot.weights;
        }
        let w = |vertex: usize| {
            self.primitive
                .vertices
                .get(vertex)
                .and_then(|it| it.builtin(BuiltIn::Position, 3))
        };
        [0, 1, 2].map(|vertex| {
            spot.weights[vertex]
                * spot.inverse_w
                * f64::from(w(vertex).unwrap_or_default().as_f32())
        })
    }

    pub(super) fn interpolate(
        &self,
        chooser: &Chooser,
        port: &Port,
        point: [f64; 2],
    ) -> Option<Value> {
        let floats = Floats::fixed_function(port.scalar.width, chooser);
        if let Key::BuiltIn(
            builtin @ (BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR),
            vertex,
        ) = port.key
        {
            let weight = |point| self.weights(point, builtin == BuiltIn::BaryCoordKHR)[vertex];
            return Some(floats.write(self.approximate(&floats, point, Doubt::NONE, weight)));
        }
        if port.is_flat || port.is_per_primitive || !port.scalar.is_float {
            return self.primitive.flat(port.key);
        }
        let (mut values, mut doubt) = ([0.0; 3], Doubt::NONE);
        for (value, vertex) in values.iter_mut().zip(&self.primitive.vertices) {
            let real = Real::of(vertex.get(port.key)?, port.scalar.width);
            (*value, doubt) = (real.value, doubt.or(real.doubt));
        }
        let is_constant = values[..self.primitive.vertices.len()]
            .iter()
            .all(|&value| value == values[0]);
        let at = |point| match is_constant {
            true => values[0],
            false => self
                .weights(point, port.has_perspective)
                .iter()
                .zip(values)
                .map(|(weight, value)| weight * value)
                .sum(),
        };
        Some(floats.write(self.approximate(&floats, point, doubt, at)))
    }

    pub(super) fn depth(&self, chooser: &Chooser, point: [f64; 2]) -> Real {
        let floats = Floats::fixed_function(32, chooser);
        self.approximate(&floats, point, Doubt::NONE, |point| {
            self.shape.spot(point).depth + self.depth_bias
        })
    }
}

impl Fragments<'_> {
    pub(super) fn input(
        &self,
        chooser: &Chooser,
        setup: &Setup,
        fragment: &Fragment,
        port: &Port,
        element: usize,
    ) -> Option<Value> {
        if port.elements.is_some() {
            let vertices = &setup.primitive.vertices;
            return vertices[element.min(vertices.len() - 1)].get(port.key);
        }
        let Key::BuiltIn(builtin, part) = port.key else {
            return setup.interpolate(chooser, port, setup.point(fragment, port.sampling));
        };
        let (floats, point) = (
            Floats::fixed_function(32, chooser),
            setup.point(fragment, Sampling::Center),
        );
        let inexact = |of: &dyn Fn([f64; 2]) -> f64| {
            floats.write(setup.approximate(&floats, point, Doubt::NONE, of))
        };
        Some(match builtin {
            BuiltIn::FragCoord if part < 2 => Value::float(point[part] as f32),
            BuiltIn::FragCoord if part == 2 => floats.write(setup.depth(chooser, point)),
            BuiltIn::FragCoord => inexact(&|point| setup.shape.spot(point).inverse_w),
            BuiltIn::PointCoord => match setup.shape.basis {
                Basis::Point { center, size } => inexact(&|point| {
                    0.5 + (point[part] - center.at[part] as f64 / SUBPIXELS as f64) / size
                }),
                _ => return None,
            },
            BuiltIn::FrontFacing => Value::exact(setup.is_front),
            BuiltIn::SampleId => Value::exact(fragment.sample? as u64),
            BuiltIn::SamplePosition => {
                Value::float(setup.location([0, 0], fragment.sample?)[part] as f32)
            }
            BuiltIn::SampleMask => {
                Value::exact(fragment.coverage.checked_shr(32 * part as u32)? as u32)
                    .doubted(fragment.doubt)
            }
            BuiltIn::HelperInvocation => Value::exact(false),
            BuiltIn::FullyCoveredEXT => {
                Value::exact(fragment.is_whole && self.state.conservative.is_some())
            }
            BuiltIn::ShadingRateKHR => {
                Value::exact(setup.fragment_size[0].ilog2() << 2 | setup.fragment_size[1].ilog2())
            }
            BuiltIn::FragSizeEXT if self.state.density_map.is_some() => {
                Value::exact(setup.fragment_size[part] as u64).doubted(setup.doubt)
            }
            BuiltIn::FragSizeEXT => Value::exact(1u32),
            BuiltIn::FragInvocationCountEXT => {
                Value::exact(fragment.sample.map_or(1, |_| setup.samples.len() as u64))
            }
            BuiltIn::ViewIndex => Value::exact(self.view),
            BuiltIn::PrimitiveId if !self.has_own_ids => Value::exact(setup.primitive.id),
            BuiltIn::Layer | BuiltIn::ViewportIndex => {
                setup.primitive.flat(port.key).unwrap_or_default()
            }
            _ => return setup.interpolate(chooser, port, setup.point(fragment, port.sampling)),
        })
    }
}
