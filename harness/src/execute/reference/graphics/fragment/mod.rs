//! From a primitive to the fragments that it covers, and through their shader.

mod density;
mod inputs;
mod shade;

use super::Primitive;
use super::clip::{Corner, SUBPIXELS, clip, project};
use super::output::Targets;
use super::raster::{Shape, sample_locations, signed_area};
use crate::execute::reference::choices::Choice;
use crate::execute::reference::group::Group;
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::{Key, Program, Sampling};
use crate::execute::reference::stop::{Result, poison_decides};
use crate::execute::reference::value::{Class, Doubt, Reason, Value};
use crate::model::plan::{Conservative, Cull, FrontFace, Graphics, PolygonMode, Viewport};
use hlslc::builtins::Stage;
use rspirv::spirv::BuiltIn;
use std::rc::Rc;

pub(super) struct Fragments<'a> {
    state: &'a Graphics,
    targets: Targets<'a>,
    group: Option<Group>,
    shades_each_sample: bool,
    /// Whether a shader gives primitives their ids, in place of the pipeline.
    has_own_ids: bool,
    pub view: u32,
}

/// What all the fragments of one shape have in common.
struct Setup<'a> {
    primitive: &'a Primitive,
    shape: Shape,
    viewport: Viewport,
    layer: u32,
    is_front: bool,
    depth_bias: f64,
    /// In pixels.
    fragment_size: [i64; 2],
    samples: &'static [[i64; 2]],
    /// The doubt on where the primitive is.
    doubt: Doubt,
}

#[derive(Clone, Copy)]
struct Fragment {
    /// Its first pixel.
    corner: [i64; 2],
    /// In the order of SampleMask: by sample within pixel, with the last pixel first.
    coverage: u64,
    /// The sample that it is shaded for, where each is.
    sample: Option<usize>,
    is_whole: bool,
    doubt: Doubt,
}

impl Setup<'_> {
    fn coverage_bits(&self) -> usize {
        (self.fragment_size[0] * self.fragment_size[1]) as usize * self.samples.len()
    }

    /// The pixel and the sample of a bit of coverage.
    fn sample_of(&self, corner: [i64; 2], bit: usize) -> ([i64; 2], usize) {
        let [width, height] = self.fragment_size;
        let pixel = width * height - 1 - (bit / self.samples.len()) as i64;
        (
            [corner[0] + pixel % width, corner[1] + pixel / width],
            bit % self.samples.len(),
        )
    }

    fn location(&self, pixel: [i64; 2], sample: usize) -> [f64; 2] {
        [0, 1].map(|axis| pixel[axis] as f64 + self.samples[sample][axis] as f64 / 16.0)
    }

    fn is_clipped_by_distance(&self, point: [f64; 2]) -> bool {
        let mut planes = (0..).map_while(|plane| {
            self.primitive.vertices[0]
                .builtin(BuiltIn::ClipDistance, plane)
                .map(|_| plane)
        });
        planes.any(|plane| {
            let vertices = self
                .primitive
                .vertices
                .iter()
                .zip(self.shape.spot(point).weights);
            let shares = vertices.filter_map(|(vertex, weight)| {
                Some(weight * f64::from(vertex.builtin(BuiltIn::ClipDistance, plane)?.as_f32()))
            });
            shares.sum::<f64>() < 0.0
        })
    }
}

fn is_culled_by_distance(primitive: &Primitive) -> bool {
    let planes = primitive.vertices[0]
        .0
        .iter()
        .filter(|(key, _)| key.builtin() == Some(BuiltIn::CullDistance));
    planes.map(|(key, _)| *key).any(|key| {
        primitive
            .vertices
            .iter()
            .all(|vertex| vertex.get(key).is_some_and(|it| it.as_f32() < 0.0))
    })
}

impl<'a> Fragments<'a> {
    pub fn new(
        machine: &Machine,
        state: &'a Graphics,
        programs: &[Rc<Program>],
    ) -> Result<Fragments<'a>> {
        let shader = programs
            .iter()
            .find(|program| program.stage == Stage::Pixel);
        let asks_for_samples = |shader: &Rc<Program>| {
            shader.reads(BuiltIn::SampleId)
                || shader.reads(BuiltIn::SamplePosition)
                || shader
                    .inputs
                    .iter()
                    .any(|port| port.sampling == Sampling::Sample)
        };
        Ok(Fragments {
            state,
            targets: Targets::new(machine, state)?,
            group: shader
                .map(|shader| Group::for_batches(machine, shader))
                .transpose()?,
            shades_each_sample: state.sample_shading || shader.is_some_and(asks_for_samples),
            has_own_ids: programs
                .iter()
                .any(|program| matches!(program.stage, Stage::Geometry | Stage::Mesh)),
            view: 0,
        })
    }

    pub fn rasterise(&mut self, machine: &mut Machine, primitive: &Primitive) -> Result<()> {
        let has_effect = self.group.is_some() || self.state.depth_stencil.is_some();
        if self.state.viewports.is_empty() || !has_effect || is_culled_by_distance(primitive) {
            return Ok(());
        }
        let index = |builtin| primitive.flat(Key::BuiltIn(builtin, 0)).unwrap_or_default();
        let (viewport, layer) = (index(BuiltIn::ViewportIndex), index(BuiltIn::Layer));
        let mut doubt = viewport.doubt.or(layer.doubt);
        let mut corners = Vec::new();
        for (number, vertex) in primitive.vertices.iter().enumerate() {
            let position = [0, 1, 2, 3].map(|axis| {
                vertex
                    .builtin(BuiltIn::Position, axis)
                    .unwrap_or(Value::poison(Reason::Unwritten, 0))
            });
            doubt = position
                .iter()
                .filter(|it| it.doubt.class() > Class::Bounded)
                .fold(doubt, |doubt, it| doubt.or(it.doubt));
            corners.push(Corner {
                position: position.map(|it| it.as_f32().into()),
                weights: [0, 1, 2].map(|it| u8::from(it == number).into()),
            });
        }
        if doubt.class() == Class::Poison {
            return self.draw_anywhere(machine, doubt);
        }
        let layer = if self.state.view_mask == 0 {
            layer.bits as u32
        } else {
            self.view
        };
        let Some(&viewport) = self
            .state
            .viewports
            .get(viewport.bits as usize)
            .filter(|_| layer < self.targets.layers)
        else {
            return self.draw_anywhere(machine, Doubt::new(Reason::MissingLayer, 0));
        };
        // The bias is the polygon's, also where only its edges or corners are drawn.
        let polygon =
            (corners.len() == 3 && self.state.rasterization.depth_bias.is_some()).then(|| {
                let clipped = clip(corners.clone(), false, true);
                Shape::polygon(
                    &clipped
                        .iter()
                        .map(|it| project(it, &viewport, machine.subpixel_bits))
                        .collect::<Vec<_>>(),
                )
            });
        let depth_bias = polygon
            .flatten()
            .map_or(0.0, |it| self.targets.depth_bias(machine, &it));
        let Some((shapes, is_front)) = self.shapes(primitive, corners, &viewport, machine) else {
            return Ok(());
        };
        let regions = self.regions(machine, primitive, viewport.scissor)?;
        for shape in shapes {
            let samples = sample_locations(self.targets.samples);
            let mut setup = Setup {
                primitive,
                shape,
                viewport,
                layer,
                is_front,
                depth_bias,
                fragment_size: [1, 1],
                samples,
                doubt,
            };
            for region in &regions {
                setup.viewport.scissor = region.rect;
                (setup.fragment_size, setup.doubt) = (region.fragment_size, doubt.or(region.doubt));
                self.cover(machine, &setup)?;
            }
        }
        Ok(())
    }

    /// A primitive whose place is poison spoils the targets, and any store of the pixel shader.
    fn draw_anywhere(&mut self, machine: &mut Machine, poison: Doubt) -> Result<()> {
        if self
            .group
            .as_ref()
            .is_some_and(|it| !it.program.written.is_empty())
        {
            return poison_decides("where a primitive is drawn", poison);
        }
        for image in self.state.targets() {
            for memory in [machine.image_memory(image), machine.stencil_memory(image)] {
                let memory = &mut machine.memories[memory];
                memory.doubts.fill(0..memory.bytes.len(), poison);
            }
        }
        Ok(())
    }

    /// What is left of a primitive after clipping and culling, and whether it faces the front.
    fn shapes(
        &self,
        primitive: &Primitive,
        corners: Vec<Corner>,
        viewport: &Viewport,
        machine: &Machine,
    ) -> Option<(Vec<Shape>, bool)> {
        let rasterization = self.state.rasterization;
        let is_filled = corners.len() == 3 && rasterization.polygon_mode == PolygonMode::Fill;
        let hub = match machine.chooser.choice {
            Choice::SplitClipped(hub) if is_filled => Some(hub),
            _ => None,
        };
        // VkPointClippingBehavior says whether a point outside the view may reach into it.
        let has_guard_band = match corners.len() {
            1 => machine.chooser.choice == Choice::OtherEdges,
            _ => hub.is_none(),
        };
        let corners: Vec<_> = clip(corners, !rasterization.depth_clamp, has_guard_band)
            .iter()
            .map(|it| project(it, viewport, machine.subpixel_bits))
            .collect();
        let size = primitive.vertices[0]
            .builtin(BuiltIn::PointSize, 0)
            .map_or(1.0, |it| it.as_f32().clamp(1.0, 1024.0));
        let points = || {
            corners
                .iter()
                .filter_map(|&center| Shape::point(center, size.into()))
                .collect()
        };
        let line = |ends| {
            Shape::line(
                ends,
                rasterization.line_width.into(),
                self.targets.samples > 1,
            )
        };
        match primitive.vertices.len() {
            1 => return Some((points(), true)),
            2 => return Some((vec![line(*corners.first_chunk()?)?], true)),
            _ => {}
        }
        let is_clockwise = signed_area(&corners.iter().map(|it| it.at).collect::<Vec<_>>()) > 0;
        let is_front = is_clockwise == (self.state.front_face == FrontFace::Clockwise);
        let shapes = match (self.state.cull, is_front, rasterization.polygon_mode) {
            (Cull::FrontAndBack, ..) | (Cull::Front, true, _) | (Cull::Back, false, _) => {
                return None;
            }
            (.., PolygonMode::Fill) => match hub {
                Some(hub) => {
                    let corner = |step: usize| corners[(hub + step) % corners.len()];
                    let fan = (2..corners.len()).map(|last| [0, last - 1, last].map(corner));
                    fan.filter_map(|triangle| Shape::polygon(&triangle))
                        .collect()
                }
                None => vec![Shape::polygon(&corners)?],
            },
            (.., PolygonMode::Point) => points(),
            (.., PolygonMode::Line) => corners
                .iter()
                .zip(corners.iter().cycle().skip(1))
                .filter_map(|(&a, &b)| line([a, b]))
                .collect(),
        };
        Some((shapes, is_front))
    }

    /// Shades the shape's fragments, a subgroup of quads at a time.
    fn cover(&mut self, machine: &mut Machine, setup: &Setup) -> Result<()> {
        let Viewport { rect, scissor, .. } = setup.viewport;
        let bounds = [0, 1].map(|axis| {
            let (a, b, span) = (
                rect[axis],
                rect[axis] + rect[axis + 2],
                setup.shape.span(axis),
            );
            let start = span
                .start
                .max(scissor[axis].into())
                .max((a.min(b) - 0.5).ceil() as i64);
            let end = span
                .end
                .min(i64::from(scissor[axis]) + i64::from(scissor[axis + 2]))
                .min((a.max(b) - 0.5).ceil() as i64);
            start..end.min(self.targets.extent[axis].into())
        });
        let [width, height] = setup.fragment_size;
        let quads = |axis: usize, side: i64| {
            (bounds[axis].start / side * side..bounds[axis].end).step_by(side as usize)
        };
        let lanes = self
            .group
            .as_ref()
            .map_or(4, |group| group.subgroups[0].size);
        let mut batch = Vec::new();
        for y in quads(1, 2 * height) {
            for x in quads(0, 2 * width) {
                machine.spend()?;
                let corners = [
                    [x, y],
                    [x + width, y],
                    [x, y + height],
                    [x + width, y + height],
                ];
                let quad = corners.map(|corner| self.fragment(machine, setup, corner, &bounds));
                for sample in 0..if self.shades_each_sample {
                    setup.samples.len()
                } else {
                    1
                } {
                    let of_sample = |it: Fragment| Fragment {
                        coverage: it.coverage & 1 << sample,
                        sample: Some(sample),
                        ..it
                    };
                    let quad = if self.shades_each_sample {
                        quad.map(of_sample)
                    } else {
                        quad
                    };
                    if quad.iter().any(|fragment| fragment.coverage != 0) {
                        batch.extend(quad);
                    }
                    if batch.len() == lanes {
                        self.shade(machine, setup, &mut batch)?;
                        batch.clear();
                    }
                }
            }
        }
        self.shade(machine, setup, &mut batch)
    }

    fn fragment(
        &self,
        machine: &mut Machine,
        setup: &Setup,
        corner: [i64; 2],
        bounds: &[std::ops::Range<i64>; 2],
    ) -> Fragment {
        let mut fragment = Fragment {
            corner,
            coverage: 0,
            sample: None,
            is_whole: true,
            doubt: setup.doubt,
        };
        for bit in 0..setup.coverage_bits() {
            let (pixel, sample) = setup.sample_of(corner, bit);
            if !(bounds[0].contains(&pixel[0]) && bounds[1].contains(&pixel[1])) {
                continue;
            }
            let (is_covered, is_unsure) = match self.state.conservative {
                Some(mode) => {
                    let (touches, is_whole) = setup.shape.overlap(pixel);
                    fragment.is_whole &= is_whole;
                    (
                        if mode == Conservative::Overestimate {
                            touches
                        } else {
                            is_whole
                        },
                        false,
                    )
                }
                None => {
                    let point = [0, 1].map(|axis| {
                        pixel[axis] * SUBPIXELS + setup.samples[sample][axis] * SUBPIXELS / 16
                    });
                    setup
                        .shape
                        .covers(point, machine.chooser.choice != Choice::OtherEdges)
                }
            };
            if is_covered && !setup.is_clipped_by_distance(setup.location(pixel, sample)) {
                fragment.coverage |= 1 << bit;
            }
            // Whichever part of a split triangle owns a sample, the same primitive shades it.
            if is_unsure && !matches!(machine.chooser.choice, Choice::SplitClipped(_)) {
                fragment.doubt = fragment.doubt.or(Doubt::new(Reason::Edge, 0));
                self.targets.doubt(
                    machine,
                    [pixel[0], pixel[1], setup.layer.into()],
                    sample,
                    fragment.doubt,
                );
            }
        }
        fragment
    }
}
