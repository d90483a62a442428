//! The depth and stencil tests, blending, and resolving.

use super::Varyings;
use super::raster::{Basis, Shape};
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::image::{Texel, sample_index};
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::{Key, Program};
use crate::execute::reference::stop::{Result, unsupported};
use crate::execute::reference::value::{Class, Doubt, Reason, Value, ones};
use crate::model::plan::*;

/// The images that a pass draws to.
pub(super) struct Targets<'a> {
    state: &'a Graphics,
    pub extent: [u32; 2],
    pub layers: u32,
    pub samples: u32,
}

/// One sample of the framebuffer.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// x, y and the layer.
    pub place: [i64; 3],
    pub sample: usize,
    /// The doubt on whether it is written at all.
    pub doubt: Doubt,
}

impl<'a> Targets<'a> {
    pub fn new(machine: &Machine, state: &'a Graphics) -> Result<Targets<'a>> {
        if state
            .blends()
            .flat_map(|it| it.equations())
            .any(|it| matches!(it.operation, BlendOp::Advanced(_)))
        {
            return unsupported("advanced blending");
        }
        let images = || {
            state
                .targets()
                .map(|index| (&machine.plan.images[index], state.level_of(index)))
        };
        let side = |axis: usize| {
            images()
                .map(|(image, level)| image.level_extent(level)[axis])
                .min()
        };
        Ok(Targets {
            state,
            extent: [0, 1].map(|axis| side(axis).unwrap_or(u32::MAX)),
            layers: images()
                .map(|(image, _)| image.layers)
                .min()
                .unwrap_or(u32::MAX),
            samples: images().next().map_or(1, |(image, _)| image.samples),
        })
    }

    fn index(
        &self,
        machine: &Machine,
        image: usize,
        place: [i64; 3],
        sample: usize,
    ) -> Option<usize> {
        sample_index(
            &machine.plan.images[image],
            self.state.level_of(image),
            place,
            sample as u32,
        )
    }

    /// Marks a sample of every target, since another device may write it or leave it.
    pub fn doubt(&self, machine: &mut Machine, place: [i64; 3], sample: usize, doubt: Doubt) {
        for image in self.state.targets() {
            let Some(index) = self.index(machine, image, place, sample) else {
                continue;
            };
            let (size, stencil) = (machine.codecs[image].bytes, machine.stencil_memory(image));
            let main = machine.image_memory(image);
            let bytes = (index * size..(index + 1) * size).map(|byte| (main, byte));
            for (memory, byte) in bytes.chain((stencil != main).then_some((stencil, index))) {
                let known = machine.memories[memory].doubts.get_mut(byte);
                *known = known.or(doubt);
            }
        }
    }

    pub fn depth_bias(&self, machine: &Machine, shape: &Shape) -> f64 {
        let (Some(bias), Some(target), Basis::Triangle(corners)) = (
            self.state.rasterization.depth_bias,
            &self.state.depth_stencil,
            &shape.basis,
        ) else {
            return 0.0;
        };
        let [origin, right, below] =
            [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(|point| shape.spot(point).depth);
        let depth = machine.plan.images[target.image].format.components()[0];
        let unit = match depth.numeric {
            Numeric::Unorm => 1.0 / ones(depth.bits) as f64,
            _ => Floats::fixed_function(32, &machine.chooser).ulp(
                corners
                    .iter()
                    .fold(0.0, |most, it| it.depth.abs().max(most)),
            ),
        };
        let offset = (right - origin).abs().max((below - origin).abs()) * f64::from(bias.slope)
            + unit * f64::from(bias.constant);
        match f64::from(bias.clamp) {
            0.0 => offset,
            limit if limit > 0.0 => offset.min(limit),
            limit => offset.max(limit),
        }
    }

    /// Runs the tests and their writes, and gives whether the sample passes.
    pub fn test(
        &self,
        machine: &mut Machine,
        at: Sample,
        mut depth: Real,
        reference: Option<Value>,
        viewport: &Viewport,
        is_front: bool,
    ) -> Result<Value> {
        let target = self.state.depth_stencil.as_ref();
        let Some((target, index)) =
            target.and_then(|it| Some((it, self.index(machine, it.image, at.place, at.sample)?)))
        else {
            return Ok(Value::exact(true));
        };
        let (format, codecs) = (
            machine.plan.images[target.image].format,
            machine.codecs.clone(),
        );
        let (codec, memory) = (&codecs[target.image], machine.image_memory(target.image));
        let (mut passes, mut is_in_bounds) = (Value::exact(true), true);
        if format.has_depth() {
            let (floats, rules) = (
                Floats::fixed_function(32, &machine.chooser),
                machine.plan.depth_rules,
            );
            let [near, far] = viewport.depth_range.map(f64::from);
            if self.state.rasterization.depth_clamp {
                depth = floats.clamp(depth, near.min(far), near.max(far));
            }
            if codec.numeric == Numeric::Unorm || !rules.unrestricted_range {
                if !rules.clamp_zero_one
                    && depth.value.clamp(-depth.radius(), 1.0 + depth.radius()) != depth.value
                {
                    depth = depth.doubted(Doubt::new(Reason::Unrepresentable, 0));
                }
                depth = floats.clamp(depth, 0.0, 1.0);
            }
            let stored = Real::of(
                codec.read(&machine.memories[memory], index * codec.bytes)[0],
                32,
            );
            let largest = ones(format.components()[0].bits) as f64;
            let code = |real: Real| {
                if codec.numeric == Numeric::Unorm {
                    (real.value * largest).round_ties_even()
                } else {
                    real.value
                }
            };
            is_in_bounds = target
                .depth_bounds
                .is_none_or(|[low, high]| (low..=high).contains(&(stored.value as f32)));
            if let Some(test) = target.depth_test.filter(|&it| it != CompareOp::Always) {
                passes = Value::exact(test.holds(code(depth), code(stored)))
                    .doubted(floats.order_doubt(depth, stored));
            }
        }
        if !is_in_bounds {
            return Ok(Value::exact(false));
        }
        if let Some(faces) = target.stencil.filter(|_| format.has_stencil()) {
            let face = faces[usize::from(!is_front)];
            let stencil = machine.stencil_memory(target.image);
            let (stored, reference) = (
                machine.memories[stencil].read(index, 1),
                reference.unwrap_or(Value::exact(face.reference)),
            );
            let (new, holds) = stencil_test(
                face,
                stored.bits as u8,
                reference.bits as u8,
                passes.is_true(),
            );
            let doubt = at
                .doubt
                .or(passes.doubt)
                .or(stored.doubt)
                .or(reference.doubt);
            machine.memories[stencil].write(index, 1, Value::exact(new).doubted(doubt));
            passes = Value::exact(holds && passes.is_true()).doubted(
                if face.test == CompareOp::Always {
                    passes.doubt
                } else {
                    doubt
                },
            );
        }
        if passes.is_true() && target.depth_write && format.has_depth() {
            let texel = [depth.doubted(at.doubt.or(passes.doubt)).to_value(32); 4];
            codec.write(
                &mut machine.memories[memory],
                index * codec.bytes,
                texel,
                1,
                &machine.chooser,
            )?;
        } else if !passes.is_true() && passes.doubt.class() > Class::Bounded {
            self.doubt(machine, at.place, at.sample, passes.doubt);
        }
        Ok(passes)
    }

    pub fn write_colors(
        &self,
        machine: &mut Machine,
        at: Sample,
        outputs: &Varyings,
        shader: &Program,
    ) -> Result<()> {
        for (location, target) in (0..).zip(&self.state.color_targets) {
            let Some((target, index)) = target
                .as_ref()
                .and_then(|it| Some((it, self.index(machine, it.image, at.place, at.sample)?)))
            else {
                continue;
            };
            let (codec, memory) = (
                &machine.codecs[target.image],
                machine.image_memory(target.image),
            );
            let offset = index * codec.bytes;
            let source = |index: u32| {
                [0, 1, 2, 3].map(|component| {
                    let key = Key::Location {
                        location,
                        component,
                        index,
                    };
                    let port = shader
                        .outputs
                        .iter()
                        .find(|port| port.key == key && port.scalar.is_float != codec.is_integer());
                    let written = port
                        .and_then(|port| Some(codec.channel_of(outputs.get(key)?, port.scalar)));
                    written
                        .unwrap_or(Value::poison(Reason::Unwritten, 0))
                        .doubted(at.doubt)
                })
            };
            let (floats, mut texel) = (Floats::fixed_function(32, &machine.chooser), source(0));
            if let Some(operation) = self.state.logic_op {
                if !matches!(
                    codec.numeric,
                    Numeric::Float | Numeric::Ufloat | Numeric::Srgb
                ) {
                    let memory = &mut machine.memories[memory];
                    let old: Vec<_> = (offset..offset + codec.bytes)
                        .map(|byte| memory.read(byte, 1))
                        .collect();
                    codec.write(memory, offset, texel, target.write_mask, &machine.chooser)?;
                    if target.write_mask & 0xF != 0xF {
                        return unsupported("a logic operation under a write mask");
                    }
                    for (byte, old) in (offset..).zip(old) {
                        memory.write(byte, 1, logic(operation, memory.read(byte, 1), old));
                    }
                    continue;
                }
            } else if let Some(blend) = target.blend.filter(|_| !codec.is_integer()) {
                let lowest = match codec.numeric {
                    Numeric::Unorm | Numeric::Srgb => Some(0.0),
                    Numeric::Snorm => Some(-1.0),
                    _ => None,
                };
                let read = |texel: Texel| {
                    texel.map(|it| {
                        lowest.map_or(Real::of(it, 32), |low| {
                            floats.clamp(Real::of(it, 32), low, 1.0)
                        })
                    })
                };
                let (old, constants) = (
                    codec.read(&machine.memories[memory], offset),
                    self.state.blend_constants.map(Value::float),
                );
                let colors = Colors {
                    source: read(texel),
                    second: read(source(1)),
                    destination: read(old),
                    constant: read(constants),
                };
                texel = [0, 1, 2, 3].map(|channel| {
                    floats
                        .write(colors.blend(&floats, blend, channel))
                        .doubted(at.doubt)
                });
            }
            codec.write(
                &mut machine.memories[memory],
                offset,
                texel,
                target.write_mask,
                &machine.chooser,
            )?;
        }
        Ok(())
    }
}

/// The stencil's new value, and whether its test holds.
fn stencil_test(face: Stencil, stored: u8, reference: u8, passes_depth: bool) -> (u8, bool) {
    let holds = face
        .test
        .holds(reference & face.compare_mask, stored & face.compare_mask);
    let operation = match (holds, passes_depth) {
        (false, _) => face.fail,
        (true, false) => face.depth_fail,
        (true, true) => face.pass,
    };
    let new = match operation {
        StencilOp::Keep => stored,
        StencilOp::Zero => 0,
        StencilOp::Replace => reference,
        StencilOp::Increment => stored.saturating_add(1),
        StencilOp::Decrement => stored.saturating_sub(1),
        StencilOp::Invert => !stored,
        StencilOp::IncrementAndWrap => stored.wrapping_add(1),
        StencilOp::DecrementAndWrap => stored.wrapping_sub(1),
    };
    (stored & !face.write_mask | new & face.write_mask, holds)
}

/// The number of a logic operation is its truth table.
fn logic(operation: LogicOp, source: Value, destination: Value) -> Value {
    let (s, d) = (source.bits, destination.bits);
    let rows = [s & d, s & !d, !s & d, !s & !d].into_iter().enumerate();
    let bits = rows
        .filter(|(row, _)| operation as usize >> row & 1 != 0)
        .fold(0, |all, (_, bits)| all | bits);
    Value {
        bits,
        doubt: source.doubt.or(destination.doubt).as_bits(),
    }
}

struct Colors {
    source: [Real; 4],
    second: [Real; 4],
    destination: [Real; 4],
    constant: [Real; 4],
}

impl Colors {
    fn factor(&self, floats: &Floats, factor: BlendFactor, channel: usize) -> Real {
        use BlendFactor::*;
        let one_minus = |real| floats.subtract(Real::exact(1.0), real);
        match factor {
            Zero => Real::exact(0.0),
            One => Real::exact(1.0),
            SrcColor => self.source[channel],
            OneMinusSrcColor => one_minus(self.source[channel]),
            DstColor => self.destination[channel],
            OneMinusDstColor => one_minus(self.destination[channel]),
            SrcAlpha => self.source[3],
            OneMinusSrcAlpha => one_minus(self.source[3]),
            DstAlpha => self.destination[3],
            OneMinusDstAlpha => one_minus(self.destination[3]),
            ConstantColor => self.constant[channel],
            OneMinusConstantColor => one_minus(self.constant[channel]),
            ConstantAlpha => self.constant[3],
            OneMinusConstantAlpha => one_minus(self.constant[3]),
            SrcAlphaSaturate if channel == 3 => Real::exact(1.0),
            SrcAlphaSaturate => floats.min(self.source[3], one_minus(self.destination[3])),
            Src1Color => self.second[channel],
            OneMinusSrc1Color => one_minus(self.second[channel]),
            Src1Alpha => self.second[3],
            OneMinusSrc1Alpha => one_minus(self.second[3]),
        }
    }

    fn blend(&self, floats: &Floats, blend: Blend, channel: usize) -> Real {
        let equation = if channel == 3 {
            blend.alpha
        } else {
            blend.color
        };
        let (source, destination) = (self.source[channel], self.destination[channel]);
        let weighed = |color, factor| match factor {
            BlendFactor::Zero => Real::exact(0.0),
            _ => floats.multiply(color, self.factor(floats, factor, channel)),
        };
        let (new, old) = (
            weighed(source, equation.source),
            weighed(destination, equation.destination),
        );
        match equation.operation {
            BlendOp::Basic(BasicBlendOp::Subtract) => floats.subtract(new, old),
            BlendOp::Basic(BasicBlendOp::ReverseSubtract) => floats.subtract(old, new),
            BlendOp::Basic(BasicBlendOp::Min) => floats.min(source, destination),
            BlendOp::Basic(BasicBlendOp::Max) => floats.max(source, destination),
            _ => floats.add(new, old),
        }
    }
}

/// Gives each resolve target the mean of the samples or, of integers, the first.
pub(super) fn resolve(machine: &mut Machine, state: &Graphics) -> Result<()> {
    for (from, to) in state
        .color_targets
        .iter()
        .flatten()
        .filter_map(|it| Some((it.image, it.resolve?)))
    {
        let (image, codec) = (&machine.plan.images[from], &machine.codecs[from]);
        let (source, target, samples) = (
            machine.image_memory(from),
            machine.image_memory(to),
            image.samples as usize,
        );
        let floats = Floats::fixed_function(32, &machine.chooser);
        for pixel in 0..machine.plan.images[to]
            .level_samples(0)
            .min(image.level_samples(0) / samples as u64) as usize
        {
            let read = |sample: usize| {
                codec.read(
                    &machine.memories[source],
                    (pixel * samples + sample) * codec.bytes,
                )
            };
            let texels: Vec<_> = (0..samples).map(read).collect();
            let mean = |channel: usize| {
                let reals: Vec<_> = texels
                    .iter()
                    .map(|texel| Real::of(texel[channel], 32))
                    .collect();
                floats.write(floats.dot(&reals, &vec![Real::exact(1.0 / samples as f64); samples]))
            };
            let texel = if codec.is_integer() {
                texels[0]
            } else {
                [0, 1, 2, 3].map(mean)
            };
            codec.write(
                &mut machine.memories[target],
                pixel * codec.bytes,
                texel,
                0xF,
                &machine.chooser,
            )?;
        }
    }
    Ok(())
}
