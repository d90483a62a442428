//! `BIND` and `VERTEX_DATA`.

use super::{Named, Parser};
use crate::formats::amber::script::{ColorAttachment, Pipeline, PushConstants, VertexData};
use crate::formats::amber::tokens::Result;
use crate::formats::amber::types::Padding;
use crate::model::plan::{BufferRange, Descriptor, ImageView};

impl Parser<'_> {
    pub(super) fn bind(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let (kind, is_array) = self.tokens.choice(&[
            ("BUFFER", (Named::Buffer, false)),
            ("BUFFER_ARRAY", (Named::Buffer, true)),
            ("SAMPLER", (Named::Sampler, false)),
            ("SAMPLER_ARRAY", (Named::Sampler, true)),
            ("ACCELERATION_STRUCTURE", (Named::TopLevel, false)),
        ])?;
        let mut indices = vec![self.named(kind)?];
        while is_array && !matches!(self.tokens.peek(), Some("AS" | "DESCRIPTOR_SET" | "KERNEL")) {
            indices.push(self.named(kind)?);
        }
        let mut ahead = self.tokens.clone();
        if std::iter::from_fn(|| ahead.next()).any(|word| word == "KERNEL") {
            return self.opencl_only("KERNEL");
        }
        let descriptor = match kind {
            Named::Buffer => return self.bind_buffers(&indices, pipeline),
            Named::Sampler => Descriptor::Sampler,
            _ => Descriptor::AccelerationStructure,
        };
        pipeline
            .bindings
            .insert(self.place()?, indices.into_iter().map(descriptor).collect());
        Ok(())
    }

    /// Reads a set and a binding.
    fn place(&mut self) -> Result<(u32, u32)> {
        self.tokens.expect("DESCRIPTOR_SET")?;
        let set = self.tokens.integer()?;
        self.tokens.expect("BINDING")?;
        Ok((set, self.tokens.integer()?))
    }

    fn bind_buffers(&mut self, buffers: &[usize], pipeline: &mut Pipeline) -> Result<()> {
        self.tokens.expect("AS")?;
        let role = self.tokens.word("what the buffer is bound as")?;
        match (role, buffers) {
            ("color", &[buffer]) => {
                self.tokens.expect("LOCATION")?;
                let location = self.tokens.integer::<u8>()?.into();
                let level = self.base_level(buffers)?;
                pipeline
                    .colors
                    .insert(location, ColorAttachment { buffer, level });
            }
            ("depth_stencil", &[buffer]) => pipeline.depth_stencil = Some(buffer),
            ("resolve", &[buffer]) => pipeline.resolves.push(buffer),
            ("push_constant", &[buffer]) => pipeline.push_constants = PushConstants::Buffer(buffer),
            ("uniform" | "uniform_dynamic" | "storage" | "storage_dynamic", _) => {
                let place = self.place()?;
                let is_dynamic = matches!(role, "uniform_dynamic" | "storage_dynamic");
                let descriptor = match role {
                    "uniform" | "uniform_dynamic" => Descriptor::UniformBuffer,
                    _ => Descriptor::StorageBuffer,
                };
                let ranges = self.ranges(buffers, is_dynamic)?;
                pipeline
                    .bindings
                    .insert(place, ranges.into_iter().map(descriptor).collect());
            }
            _ => {
                let (place, descriptors) = self.texel_descriptors(role, buffers)?;
                pipeline.bindings.insert(place, descriptors);
            }
        }
        Ok(())
    }

    fn ranges(&mut self, buffers: &[usize], is_dynamic: bool) -> Result<Vec<BufferRange>> {
        let mut ranges: Vec<BufferRange> = buffers.iter().map(|&buffer| buffer.into()).collect();
        if is_dynamic {
            self.tokens.expect("OFFSET")?;
            for range in &mut ranges {
                range.dynamic_offset = Some(self.tokens.integer()?);
            }
        }
        if self.tokens.takes("DESCRIPTOR_OFFSET") {
            for range in &mut ranges {
                range.offset = self.tokens.integer()?;
            }
        }
        if self.tokens.takes("DESCRIPTOR_RANGE") {
            for range in &mut ranges {
                if !self.tokens.takes("-1") {
                    range.size = Some(self.tokens.integer()?).filter(|&size| size != u64::MAX);
                }
            }
        }
        Ok(ranges)
    }

    /// The descriptors of images and of texel buffers, with their set and binding.
    fn texel_descriptors(
        &mut self,
        role: &str,
        buffers: &[usize],
    ) -> Result<((u32, u32), Vec<Descriptor>)> {
        let mut sampler = None;
        if role == "combined_image_sampler" {
            self.tokens.expect("SAMPLER")?;
            sampler = Some(self.named(Named::Sampler)?);
        }
        let mut descriptors = Vec::new();
        let place = self.place()?;
        let first_level = self.base_level(buffers)?;
        for &buffer in buffers {
            let format = self.script.buffers[buffer].use_for_texels();
            let (format, image) = (
                self.here(format)?,
                ImageView {
                    image: buffer,
                    first_level,
                },
            );
            descriptors.push(match (role, sampler) {
                (_, Some(sampler)) => Descriptor::CombinedImageSampler { image, sampler },
                ("sampled_image", _) => Descriptor::SampledImage(image),
                ("storage_image", _) => Descriptor::StorageImage(image),
                ("uniform_texel_buffer", _) => Descriptor::UniformTexelBuffer(buffer, format),
                ("storage_texel_buffer", _) => Descriptor::StorageTexelBuffer(buffer, format),
                _ => {
                    return self
                        .tokens
                        .fail(format!("this cannot be bound as `{role}`"));
                }
            });
        }
        Ok((place, descriptors))
    }

    fn base_level(&mut self, images: &[usize]) -> Result<u32> {
        if !self.tokens.takes("BASE_MIP_LEVEL") {
            return Ok(0);
        }
        let level = self.tokens.integer()?;
        let mut images = images.iter().map(|&image| &self.script.buffers[image]);
        match images.find(|image| level >= image.mip_levels) {
            Some(image) => self
                .tokens
                .fail(format!("`{}` has no mip level {level}", image.name)),
            None => Ok(level),
        }
    }

    pub(super) fn vertex_data(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let buffer = self.named(Named::Buffer)?;
        self.tokens.expect("LOCATION")?;
        let location = self.tokens.integer()?;
        let mut format = self.script.buffers[buffer].declared.format();
        let (mut per_instance, mut offset, mut stride, mut format_size) = (false, 0, None, None);
        while let Some(key) = self.tokens.next() {
            match key {
                "RATE" => {
                    per_instance = self
                        .tokens
                        .choice(&[("vertex", false), ("instance", true)])?
                }
                "OFFSET" => offset = self.tokens.integer()?,
                "STRIDE" => stride = Some(self.tokens.positive()?),
                "FORMAT" => {
                    let own = self.next_type()?;
                    (format, format_size) =
                        (own.format(), Some(own.element(Padding::Std430).size as u32));
                }
                _ => return self.unknown(key, "VERTEX_DATA"),
            }
        }
        let Some(format) = format else {
            return self
                .tokens
                .fail("the vertex data needs a FORMAT, since its type is none");
        };
        let stride = stride.or(format_size);
        let data = VertexData {
            buffer,
            location,
            per_instance,
            format,
            offset,
            stride,
        };
        match pipeline
            .vertex_data
            .iter_mut()
            .find(|old| old.location == location)
        {
            Some(old) => *old = data,
            None => pipeline.vertex_data.push(data),
        }
        Ok(())
    }
}
