//! A plan's resources on the device, and the staging buffer through which they are filled and read
//! back.

use super::addresses::DeviceAddresses;
use super::images::{self, DeviceImage};
use super::scope::{OwnedBuffer, Scope};
use super::{Result, acceleration, convert, multisample};
use crate::model::plan::{
    self, Command, Descriptor, Format, ImageContents, Plan, Readback, Texels,
};
use ash::vk::{self, BufferUsageFlags as Usage};
use gpu_allocator::MemoryLocation;
use std::ops::Range;

/// A multiple of four and of every texel's size, as copies of images need.
const STAGING_ALIGNMENT: usize = 96;
/// Memory is reused, so a copy that a driver drops must not find an earlier case's results.
const NOT_COPIED: u8 = 0xCD;

pub(super) struct Resources<'p> {
    pub plan: &'p Plan,
    pub buffers: Vec<vk::Buffer>,
    pub images: Vec<DeviceImage<'p>>,
    pub samplers: Vec<vk::Sampler>,
    pub structures: Vec<vk::AccelerationStructureKHR>,
    pub addresses: DeviceAddresses,
    staging: OwnedBuffer,
    layout: StagingLayout,
}

/// Where each resource lies in the staging buffer. Upload and readback use the same place.
#[derive(Default)]
struct StagingLayout {
    buffers: Vec<Range<usize>>,
    /// For each image, its main aspect and then its stencil.
    images: Vec<[Range<usize>; 2]>,
    size: usize,
}

impl StagingLayout {
    fn new(plan: &Plan) -> StagingLayout {
        let mut size = 0usize;
        let mut place = |bytes: usize| {
            let start = size.next_multiple_of(STAGING_ALIGNMENT);
            size = start + bytes;
            start..size
        };
        let buffers = plan
            .buffers
            .iter()
            .map(|buffer| place(buffer.data.len()))
            .collect();
        let images = plan
            .images
            .iter()
            .map(|image| staged_bytes(image).map(&mut place))
            .collect();
        StagingLayout {
            buffers,
            images,
            size,
        }
    }
}

/// The room in the staging buffer for an image's main aspect, and for its stencil.
fn staged_bytes(image: &plan::Image) -> [usize; 2] {
    let has_stencil = image.format.has_second_aspect();
    let samples = image.bytes() as usize / image.format.bytes().max(1);
    let (main, stencil) = match image.samples {
        1 => (image.format.bytes(), 1),
        _ => (multisample::FETCHED_BYTES, multisample::FETCHED_BYTES),
    };
    let staged = image.read_back || matches!(image.initial, ImageContents::Texels(_));
    [
        if staged { samples * main } else { 0 },
        if image.read_back && has_stencil {
            samples * stencil
        } else {
            0
        },
    ]
}

impl<'p> Resources<'p> {
    /// Creates the plan's resources, and records the commands that fill them.
    pub fn new(scope: &mut Scope, plan: &'p Plan) -> Result<Resources<'p>> {
        let usages = images::usages(plan);
        let images = plan
            .images
            .iter()
            .zip(usages)
            .map(|(image, usage)| DeviceImage::new(scope, image, usage));
        let images: Vec<_> = images.collect::<Result<_>>()?;
        let layout = StagingLayout::new(plan);
        let staging = scope.buffer(
            layout.size as u64,
            Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
            MemoryLocation::GpuToCpu,
        )?;
        let address_usage = match plan.has_addresses() {
            true => Usage::SHADER_DEVICE_ADDRESS,
            false => Usage::empty(),
        };
        let mut buffers = Vec::new();
        for (buffer, usage) in plan.buffers.iter().zip(texel_usages(plan)) {
            buffers.push(device_buffer(
                scope,
                buffer.data.len(),
                usage | address_usage,
            )?);
        }
        let addresses = DeviceAddresses::new(scope, plan, &buffers);
        for ((buffer, range), &raw) in plan.buffers.iter().zip(&layout.buffers).zip(&buffers) {
            let staged = &mut scope.mapped(staging)[range.clone()];
            staged.copy_from_slice(&buffer.data);
            addresses.make_real(staged, &buffer.addresses);
            copy(scope, (staging.raw, range.start), (raw, 0), range.len());
        }
        for (image, [main, stencil]) in images.iter().zip(&layout.images) {
            match &image.plan.initial {
                ImageContents::Texels(data) => {
                    scope.mapped(staging)[main.clone()].copy_from_slice(data)
                }
                _ => scope.mapped(staging)[main.clone()].fill(NOT_COPIED),
            }
            scope.mapped(staging)[stencil.clone()].fill(NOT_COPIED);
            image.fill(scope, staging.raw, main.start);
        }
        let samplers = plan
            .samplers
            .iter()
            .map(|sampler| create_sampler(scope, sampler))
            .collect::<Result<_>>()?;
        let structures = plan
            .acceleration_structures
            .iter()
            .map(|structure| acceleration::build(scope, structure));
        Ok(Resources {
            plan,
            buffers,
            images,
            samplers,
            structures: structures.collect::<Result<_>>()?,
            addresses,
            staging,
            layout,
        })
    }

    /// Records a command that runs no pass.
    pub fn transfer(&self, scope: &mut Scope, command: &Command) -> Result<()> {
        match *command {
            Command::Run(_) => unreachable!("a pass records itself"),
            Command::Update {
                buffer,
                offset,
                ref data,
            } => {
                let upload = MemoryLocation::CpuToGpu;
                let staging = scope.buffer(data.len() as u64, Usage::TRANSFER_SRC, upload)?;
                scope.mapped(staging)[..data.len()].copy_from_slice(data);
                copy(
                    scope,
                    (staging.raw, 0),
                    (self.buffers[buffer], offset as usize),
                    data.len(),
                );
            }
            Command::Clear {
                image,
                level,
                value,
            } => self.images[image].clear(scope, level..level + 1, value),
            Command::CopyBuffer { from, to } => {
                let [first, second] = [from, to].map(|index| self.plan.buffers[index].data.len());
                copy(
                    scope,
                    (self.buffers[from], 0),
                    (self.buffers[to], 0),
                    first.min(second),
                );
            }
            Command::CopyImage { from, to } => self.images[from].copy_to(scope, &self.images[to]),
            Command::CopyToImage { buffer, image } => {
                self.images[image].copy_in(scope, 0..1, self.buffers[buffer], 0)
            }
            Command::CopyFromImage { image, buffer } => {
                let aspect = convert::main_aspect(self.plan.images[image].format);
                self.images[image].copy_out(scope, aspect, 0..1, self.buffers[buffer], 0);
            }
        }
        Ok(())
    }

    /// Records the copies, submits everything, and returns what was copied.
    pub fn read_back(self, scope: &mut Scope) -> Result<Readback> {
        for ((buffer, &raw), range) in self
            .plan
            .buffers
            .iter()
            .zip(&self.buffers)
            .zip(&self.layout.buffers)
        {
            if buffer.read_back {
                copy(
                    scope,
                    (raw, 0),
                    (self.staging.raw, range.start),
                    range.len(),
                );
            }
        }
        for (image, ranges) in self.images.iter().zip(&self.layout.images) {
            if !image.plan.read_back {
                continue;
            }
            let aspects = [
                convert::main_aspect(image.plan.format),
                vk::ImageAspectFlags::STENCIL,
            ];
            for (aspect, range) in aspects.into_iter().zip(ranges) {
                if range.is_empty() {
                    continue;
                }
                if image.plan.samples == 1 {
                    let levels = 0..image.plan.mip_levels;
                    image.copy_out(scope, aspect, levels, self.staging.raw, range.start);
                } else {
                    let fetched = device_buffer(scope, range.len(), Usage::empty())?;
                    multisample::fetch(scope, image, aspect, fetched)?;
                    scope.barrier();
                    copy(
                        scope,
                        (fetched, 0),
                        (self.staging.raw, range.start),
                        range.len(),
                    );
                }
            }
        }
        scope.submit()?;
        let staged = &*scope.mapped(self.staging);
        let mut readback = Readback::default();
        for (buffer, range) in self.plan.buffers.iter().zip(self.layout.buffers) {
            let mut bytes = Vec::new();
            if buffer.read_back {
                bytes = staged[range].to_vec();
                self.addresses.make_nominal(&mut bytes, &buffer.addresses);
            }
            readback.buffers.push(bytes);
        }
        for (image, [main, stencil]) in self.plan.images.iter().zip(self.layout.images) {
            let texels = if !image.read_back {
                Texels::default()
            } else if image.samples == 1 {
                Texels {
                    data: without_unused_bits(image.format, staged[main].to_vec()),
                    stencil: staged[stencil].to_vec(),
                }
            } else {
                multisample::pack(image.format, &staged[main], &staged[stencil])
            };
            readback.images.push(texels);
        }
        Ok(readback)
    }
}

/// The texel usages of each buffer. A view's format must support every texel usage of its buffer,
/// so a buffer gets none that it does not need.
fn texel_usages(plan: &Plan) -> Vec<Usage> {
    let mut usages = vec![Usage::empty(); plan.buffers.len()];
    for descriptor in plan.descriptors() {
        match descriptor {
            Descriptor::UniformTexelBuffer(buffer, _) => {
                usages[buffer] |= Usage::UNIFORM_TEXEL_BUFFER
            }
            Descriptor::StorageTexelBuffer(buffer, _) => {
                usages[buffer] |= Usage::STORAGE_TEXEL_BUFFER
            }
            _ => {}
        }
    }
    usages
}

/// Clears the byte above each 24-bit depth, which a copy leaves undefined.
fn without_unused_bits(format: Format, mut texels: Vec<u8>) -> Vec<u8> {
    if matches!(format, Format::D24Unorm | Format::D24UnormS8Uint) {
        for texel in texels.chunks_exact_mut(4) {
            texel[3] = 0;
        }
    }
    texels
}

fn device_buffer(scope: &mut Scope, bytes: usize, more_usage: Usage) -> Result<vk::Buffer> {
    let usage = more_usage
        | Usage::TRANSFER_SRC
        | Usage::TRANSFER_DST
        | Usage::UNIFORM_BUFFER
        | Usage::STORAGE_BUFFER
        | Usage::VERTEX_BUFFER
        | Usage::INDEX_BUFFER;
    Ok(scope
        .buffer(bytes as u64, usage, MemoryLocation::GpuOnly)?
        .raw)
}

/// Records a copy between buffers. `from` and `to` are each a buffer and an offset.
fn copy(scope: &Scope, from: (vk::Buffer, usize), to: (vk::Buffer, usize), bytes: usize) {
    let region = vk::BufferCopy {
        src_offset: from.1 as u64,
        dst_offset: to.1 as u64,
        size: bytes as u64,
    };
    if bytes > 0 {
        // SAFETY: the command buffer is recording, and the region lies within both of the scope's
        // buffers.
        unsafe {
            scope
                .raw()
                .cmd_copy_buffer(scope.commands(), from.0, to.0, &[region])
        }
    }
}

fn create_sampler(scope: &mut Scope, sampler: &plan::Sampler) -> Result<vk::Sampler> {
    let [u, v, w] = sampler.address.map(convert::address_mode);
    let info = vk::SamplerCreateInfo::default()
        .min_filter(convert::filter(sampler.min_filter))
        .mag_filter(convert::filter(sampler.mag_filter))
        .mipmap_mode(convert::mipmap_mode(sampler.mip_filter))
        .address_mode_u(u)
        .address_mode_v(v)
        .address_mode_w(w)
        .border_color(convert::border_color(sampler.border))
        .unnormalized_coordinates(sampler.unnormalized)
        .mip_lod_bias(sampler.lod_bias)
        .min_lod(sampler.lod_range[0])
        .max_lod(sampler.lod_range[1])
        .compare_enable(sampler.compare.is_some())
        .compare_op(
            sampler
                .compare
                .map_or(vk::CompareOp::NEVER, convert::compare_op),
        );
    // SAFETY: the structure points to nothing.
    scope.own("vkCreateSampler", unsafe {
        scope.raw().create_sampler(&info, None)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::plan::{Binding, Numeric, Pass, Work};

    /// NVIDIA has storage texel buffers of 64-bit integers, and no uniform ones.
    #[test]
    fn a_buffer_has_only_the_texel_usage_that_it_is_bound_with() {
        let format = Format::Color {
            channels: 1,
            bits: 64,
            numeric: Numeric::Uint,
        };
        let descriptors = vec![
            Descriptor::StorageTexelBuffer(0, format),
            Descriptor::UniformTexelBuffer(2, format),
        ];
        let pass = Pass {
            shaders: vec![],
            push_addresses: vec![],
            bindings: vec![Binding {
                set: 0,
                binding: 0,
                descriptors,
            }],
            push_constants: vec![],
            work: Work::Dispatch {
                base: [0; 3],
                groups: [1; 3],
            },
        };
        let buffer = plan::Buffer::default();
        let plan = Plan {
            buffers: vec![buffer; 3],
            passes: vec![pass],
            ..Plan::default()
        };
        assert_eq!(
            texel_usages(&plan),
            [
                Usage::STORAGE_TEXEL_BUFFER,
                Usage::empty(),
                Usage::UNIFORM_TEXEL_BUFFER
            ]
        );
    }
}
