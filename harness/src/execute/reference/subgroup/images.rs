//! The instructions on images and texel buffers.

use super::Subgroup;
use super::pointers::{Cell, Request};
use crate::execute::reference::compute::{excused, joint_doubt};
use crate::execute::reference::float::Real;
use crate::execute::reference::group::Shared;
use crate::execute::reference::image::{Codec, Lookup, Sampling, Texel, dimensions, sample_index};
use crate::execute::reference::machine::Machine;
use crate::execute::reference::memory::Touch;
use crate::execute::reference::program::{MAX_OFFSET, OFFSET_BITS, Operand, Step};
use crate::execute::reference::report::Name;
use crate::execute::reference::stop::{Result, Rule, poison_decides, unsupported};
use crate::execute::reference::value::{Class, Doubt, Reason, Value, lanes, ones};
use crate::model::plan::{Descriptor, Format, ImageKind, ImageView};
use crate::spirv::ImageType;
use rspirv::spirv::{Dim, ImageOperands, Op};

/// An instruction's optional operands.
#[derive(Default)]
struct Options {
    bias: Option<Operand>,
    lod: Option<Operand>,
    gradients: Option<[Operand; 2]>,
    offset: Option<Operand>,
    offsets: Option<Operand>,
    sample: Option<Operand>,
    least_lod: Option<Operand>,
}

impl Options {
    /// `required` arguments come before them.
    fn of(step: &Step, required: usize) -> Options {
        let mask = ImageOperands::from_bits_retain(step.literals.first().copied().unwrap_or(0));
        let mut rest = step.arguments.iter().skip(required).copied();
        let mut take = |bits: ImageOperands| {
            if mask.intersects(bits) {
                rest.next()
            } else {
                None
            }
        };
        Options {
            bias: take(ImageOperands::BIAS),
            lod: take(ImageOperands::LOD),
            gradients: take(ImageOperands::GRAD)
                .zip(take(ImageOperands::GRAD))
                .map(Into::into),
            offset: take(ImageOperands::CONST_OFFSET | ImageOperands::OFFSET),
            offsets: take(ImageOperands::CONST_OFFSETS),
            sample: take(ImageOperands::SAMPLE),
            least_lod: take(ImageOperands::MIN_LOD),
        }
    }
}

/// One texel of an image or a texel buffer.
struct Located {
    codec: Codec,
    memory: usize,
    /// `None` for one that is outside.
    offset: Option<usize>,
    doubt: Doubt,
}

impl Subgroup {
    pub(super) fn image_step(
        &mut self,
        machine: &mut Machine,
        shared: &mut Shared,
        step: &Step,
        own: ImageType,
    ) -> Result<()> {
        use Op::*;
        for lane in lanes(if step.op == ImageWrite {
            self.active & !self.helpers
        } else {
            self.active
        }) {
            let values = match step.op {
                ImageFetch | ImageRead | ImageWrite | ImageTexelPointer => {
                    self.access_texel(machine, shared, step, own, lane)
                }
                ImageQuerySize | ImageQuerySizeLod | ImageQueryLevels | ImageQuerySamples => {
                    self.query_image(machine, step, own, lane)
                }
                ImageGather | ImageDrefGather | ImageQueryLod => {
                    self.sample(machine, step, own, lane)
                }
                op if (ImageSampleImplicitLod as u32..=ImageSampleProjDrefExplicitLod as u32)
                    .contains(&(op as u32)) =>
                {
                    self.sample(machine, step, own, lane)
                }
                op => unsupported(format!("Op{op:?}")),
            };
            let values = match values {
                Ok(values) => values,
                Err(stop) => [excused(Err(stop), self.helpers, lane, step)?; 4],
            };
            let handle = self.get(step.arguments[0], lane).doubt;
            self.registers
                .set_all(step.result, lane, values.map(|it| it.doubted(handle)));
        }
        Ok(())
    }

    /// The descriptors of the image and of the sampler in a handle.
    fn descriptors(&self, step: &Step, lane: usize) -> Result<[Descriptor; 2]> {
        let mut handle = self.get(step.arguments[0], lane);
        if handle.is_poison() {
            return poison_decides("a descriptor", handle.doubt);
        }
        if step.op == Op::ImageTexelPointer {
            handle.bits = (handle.bits >> OFFSET_BITS) - 1;
        }
        Ok([handle.bits & ones(32), handle.bits >> 32]
            .map(|index| self.program.descriptors[index as usize]))
    }

    fn view(descriptor: Descriptor) -> Result<ImageView> {
        descriptor.image_view().map_or_else(
            || unsupported("a descriptor of another kind than its variable"),
            Ok,
        )
    }

    fn integers(&self, operand: Option<Operand>, lane: usize) -> impl Iterator<Item = i64> {
        operand.into_iter().flat_map(move |it| {
            self.registers
                .all(it, lane)
                .map(move |value| value.signed(it.scalar.width))
        })
    }

    fn locate_texel(
        &self,
        machine: &Machine,
        step: &Step,
        own: ImageType,
        lane: usize,
    ) -> Result<Located> {
        let mut options = Options::of(step, if step.op == Op::ImageWrite { 3 } else { 2 });
        if step.op == Op::ImageTexelPointer {
            options.sample = Some(step.arguments[2]);
        }
        let operands = [Some(step.arguments[1]), options.lod, options.sample]
            .into_iter()
            .flatten();
        let doubt = joint_doubt(
            &operands
                .flat_map(|it| self.registers.all(it, lane))
                .collect::<Vec<_>>(),
        );
        if doubt.class() == Class::Poison {
            return poison_decides("a texel's coordinates", doubt);
        }
        let mut place = [0; 3];
        place
            .iter_mut()
            .zip(self.integers(Some(step.arguments[1]), lane))
            .for_each(|(own, given)| *own = given);
        place
            .iter_mut()
            .zip(self.integers(options.offset, lane))
            .for_each(|(own, offset)| *own += offset);
        let declared = Format::declared_as(own.format);
        let doubt_in = |format| match declared {
            Some(declared) if declared != format => Doubt::new(Reason::OtherFormat, step.site),
            _ => doubt,
        };
        let view = match self.descriptors(step, lane)?[0] {
            Descriptor::UniformTexelBuffer(memory, format)
            | Descriptor::StorageTexelBuffer(memory, format) => {
                let (codec, size) = (Codec::of(format), machine.memories[memory].bytes.len());
                let index = usize::try_from(place[0])
                    .ok()
                    .filter(|&index| index < size / codec.bytes);
                return Ok(Located {
                    offset: index.map(|it| it * codec.bytes),
                    codec,
                    memory,
                    doubt: doubt_in(format),
                });
            }
            other => Subgroup::view(other)?,
        };
        let image = &machine.plan.images[view.image];
        if own.dim == Dim::Dim1D {
            place = [place[0], 0, if own.is_arrayed { place[1] } else { 0 }];
        } else if own.dim == Dim::Dim2D && !own.is_arrayed {
            place[2] = 0;
        } else if let Name::Fragment { x, y, .. } =
            machine.clock.invocations[self.invocations[lane] as usize].name
            && own.dim == Dim::DimSubpassData
        {
            place = [
                place[0] + i64::from(x),
                place[1] + i64::from(y),
                machine.layer.into(),
            ];
        }
        let [level, sample] = [options.lod, options.sample]
            .map(|it| self.integers(it, lane).next().unwrap_or(0) as u32);
        let level = level.saturating_add(view.first_level);
        let (codec, memory) = (Codec::of(image.format), machine.image_memory(view.image));
        let offset = sample_index(image, level, place, sample).map(|index| index * codec.bytes);
        let is_missing = level >= image.mip_levels;
        Ok(Located {
            codec,
            memory,
            offset,
            doubt: if is_missing {
                Doubt::new(Reason::MissingLevel, step.site)
            } else {
                doubt_in(image.format)
            },
        })
    }

    fn access_texel(
        &mut self,
        machine: &mut Machine,
        shared: &mut Shared,
        step: &Step,
        own: ImageType,
        lane: usize,
    ) -> Result<Texel> {
        let Located {
            codec,
            memory,
            offset,
            doubt,
        } = self.locate_texel(machine, step, own, lane)?;
        if step.op == Op::ImageTexelPointer {
            let image = self.get(step.arguments[0], lane);
            return Ok([Value {
                bits: image.bits | offset.map_or(MAX_OFFSET >> 1, |it| it as u64),
                doubt,
            }; 4]);
        }
        let Some(offset) = offset else {
            if !matches!(doubt.cause(), Some((Reason::MissingLevel, _))) {
                let place: Vec<_> = self.integers(Some(step.arguments[1]), lane).collect();
                self.outside(machine, step, || {
                    format!(
                        "the texel {place:?} is outside `{}`",
                        machine.memories[memory].name
                    )
                })?;
            }
            let outside = doubt.or(Doubt::new(Reason::Robustness, step.site));
            let alpha = codec.to_shader(
                codec.number((!codec.has_channel(3)).into()),
                step.result.scalar,
                &machine.chooser,
            );
            return Ok(
                [Value::default(), Value::default(), Value::default(), alpha]
                    .map(|it| it.doubted(outside)),
            );
        };
        let cell = Cell::Bytes {
            memory: Some(memory),
            offset,
            size: codec.bytes,
        };
        let old = codec.read(&machine.memories[memory], offset);
        if step.op != Op::ImageWrite {
            self.watch(
                machine,
                shared,
                cell,
                Request {
                    step,
                    lane,
                    touch: Touch::Read,
                },
                false,
            )?;
            return Ok(old.map(|it| {
                codec
                    .to_shader(it, step.result.scalar, &machine.chooser)
                    .doubted(doubt)
            }));
        }
        let (given, mut texel) = (
            step.arguments[2],
            [Value::poison(Reason::Unwritten, step.site); 4],
        );
        for (channel, value) in texel.iter_mut().zip(self.registers.all(given, lane)) {
            *channel = codec
                .channel_of(value, given.scalar)
                .doubted(doubt.or(self.steering_doubt(lane)));
        }
        codec.write(
            &mut machine.memories[memory],
            offset,
            texel,
            0xF,
            &machine.chooser,
        )?;
        let is_silent = codec
            .read(&machine.memories[memory], offset)
            .map(|it| it.bits)
            == old.map(|it| it.bits);
        self.watch(
            machine,
            shared,
            cell,
            Request {
                step,
                lane,
                touch: Touch::Write,
            },
            is_silent,
        )?;
        Ok(texel)
    }

    fn query_image(
        &self,
        machine: &Machine,
        step: &Step,
        own: ImageType,
        lane: usize,
    ) -> Result<Texel> {
        let view = match self.descriptors(step, lane)?[0] {
            Descriptor::UniformTexelBuffer(buffer, format)
            | Descriptor::StorageTexelBuffer(buffer, format) => {
                return Ok([Value::exact(
                    (machine.memories[buffer].bytes.len() / format.bytes()) as u64,
                ); 4]);
            }
            other => Subgroup::view(other)?,
        };
        let image = &machine.plan.images[view.image];
        let lod = step
            .arguments
            .get(1)
            .map_or(Value::default(), |&lod| self.get(lod, lane));
        let level = view.first_level.saturating_add(lod.bits as u32);
        let [width, height, depth] = image.level_extent(level);
        let mut sizes = match step.op {
            Op::ImageQueryLevels => [image.mip_levels - view.first_level; 4],
            Op::ImageQuerySamples => [image.samples; 4],
            _ => [width, height, depth, 0],
        };
        if own.is_arrayed && step.result.len > 1 {
            sizes[dimensions(image.kind)] =
                image.layers / if own.dim == Dim::DimCube { 6 } else { 1 };
        }
        let missing = if level < image.mip_levels {
            Doubt::NONE
        } else {
            Doubt::new(Reason::MissingLevel, step.site)
        };
        Ok(sizes.map(|size| Value::exact(size).doubted(lod.doubt.or(missing))))
    }

    fn sample(&self, machine: &Machine, step: &Step, own: ImageType, lane: usize) -> Result<Texel> {
        use Op::*;
        let [image, sampler] = self.descriptors(step, lane)?;
        let (Descriptor::Sampler(sampler) | Descriptor::CombinedImageSampler { sampler, .. }) =
            sampler
        else {
            return unsupported("a descriptor of another kind than its variable");
        };
        let view = Subgroup::view(image)?;
        let sampling = Sampling {
            image: &machine.plan.images[view.image],
            first_level: view.first_level,
            memory: &machine.memories[machine.image_memory(view.image)],
            codec: &machine.codecs[view.image],
            sampler: &machine.plan.samplers[sampler],
            floats: self.floats(machine, step, 32),
        };
        let has_reference = matches!(
            step.op,
            ImageSampleDrefImplicitLod
                | ImageSampleDrefExplicitLod
                | ImageSampleProjDrefImplicitLod
                | ImageSampleProjDrefExplicitLod
                | ImageDrefGather
        );
        if step.op != ImageQueryLod && has_reference != sampling.sampler.compare.is_some() {
            return Ok([Value::poison(Reason::OtherSampler, step.site); 4]);
        }
        let options = Options::of(
            step,
            2 + usize::from(has_reference || step.op == ImageGather),
        );
        let mut lookup = self.lookup(&sampling, step, own, lane, has_reference);
        lookup
            .offset
            .iter_mut()
            .zip(self.integers(options.offset, lane))
            .for_each(|(own, given)| *own = given);
        let texel = if matches!(step.op, ImageGather | ImageDrefGather) {
            let channel = if has_reference {
                0
            } else {
                self.get(step.arguments[2], lane).bits as usize
            };
            if channel > 3 {
                return Rule::OutOfBounds.broken(format!("the channel {channel} is gathered"));
            }
            let offsets: Vec<_> = self.integers(options.offsets, lane).collect();
            sampling.gather(&lookup, channel, offsets.as_chunks().0.try_into().ok())
        } else {
            lookup.lod = self.level_of_detail(&sampling, step, own, &options, lane);
            lookup.least_lod = options.least_lod.map(|it| self.real(it, 0, lane).value);
            if step.op == ImageQueryLod {
                let lod = Real {
                    value: lookup.lod.value + f64::from(sampling.sampler.lod_bias),
                    ..lookup.lod
                };
                return Ok([sampling.levels(&lookup).1, lod, lod, lod]
                    .map(|it| it.to_value(step.result.scalar.width)));
            }
            let poison = Some(lookup.lod.doubt)
                .filter(|it| it.class() == Class::Poison && sampling.image.mip_levels > 1);
            sampling
                .sample(&lookup)
                .map(|it| it.doubted(poison.unwrap_or_default()))
        };
        Ok(texel.map(|it| {
            sampling
                .codec
                .to_shader(it, step.result.scalar, &machine.chooser)
        }))
    }

    fn real(&self, operand: Operand, part: usize, lane: usize) -> Real {
        match part < operand.len {
            true => Real::of(
                self.registers.get(operand.slot + part, lane),
                operand.scalar.width,
            ),
            false => Real::default(),
        }
    }

    /// The coordinates of a lane, after any projection.
    fn lookup(
        &self,
        sampling: &Sampling,
        step: &Step,
        own: ImageType,
        lane: usize,
        has_reference: bool,
    ) -> Lookup {
        let is_cube = matches!(sampling.image.kind, ImageKind::Cube | ImageKind::CubeArray);
        let axes = if is_cube {
            3
        } else {
            dimensions(sampling.image.kind)
        };
        let is_projected = (Op::ImageSampleProjImplicitLod as u32
            ..=Op::ImageSampleProjDrefExplicitLod as u32)
            .contains(&(step.op as u32));
        let last = self.real(step.arguments[1], axes, lane);
        let project = |real: Real| {
            if is_projected {
                sampling.floats.divide(real, last)
            } else {
                real
            }
        };
        let coordinate = |axis| {
            if axis < axes {
                project(self.real(step.arguments[1], axis, lane))
            } else {
                Real::default()
            }
        };
        Lookup {
            coordinates: [0, 1, 2].map(coordinate),
            layer: if own.is_arrayed {
                last
            } else {
                Real::default()
            },
            reference: has_reference.then(|| project(self.real(step.arguments[2], 0, lane))),
            ..Lookup::default()
        }
    }

    fn level_of_detail(
        &self,
        sampling: &Sampling,
        step: &Step,
        own: ImageType,
        options: &Options,
        lane: usize,
    ) -> Real {
        if let Some(lod) = options.lod {
            return self.real(lod, 0, lane);
        }
        let at = |lane: usize| self.lookup(sampling, step, own, lane, false).coordinates;
        let slopes = match options.gradients {
            Some(gradients) => gradients.map(|it| [0, 1, 2].map(|axis| self.real(it, axis, lane))),
            None if !self.has_whole_quad(lane) => {
                return Real::default().doubted(Doubt::new(Reason::DivergentLod, step.site));
            }
            None => [1, 2].map(|bit| {
                let (from, to) = (at(lane & !3), at(lane & !3 | bit));
                [0, 1, 2].map(|axis| sampling.floats.subtract(to[axis], from[axis]))
            }),
        };
        let (lod, bias) = (
            sampling.lod_of(at(lane), slopes),
            options
                .bias
                .map(|it| self.real(it, 0, lane))
                .unwrap_or_default(),
        );
        Real {
            value: lod.value + bias.value,
            ..lod
        }
        .doubted(bias.doubt)
    }
}
