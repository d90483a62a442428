//! Refuses a plan that is not consistent with itself, so that the engine may index freely.

use super::*;

/// The limit on a plan's buffers and images together. A fuzzer gets less, or it would spend its time filling them.
pub const MAX_RESOURCE_BYTES: u64 = if cfg!(fuzzing) { 1 << 20 } else { 2 << 30 };

impl Plan {
    pub(crate) fn validate(&self) -> Result<(), String> {
        self.images.iter().try_for_each(|image| {
            image
                .validate()
                .map_err(|why| format!("`{}` {why}", image.name))
        })?;
        let buffers = self.buffers.iter().map(|buffer| buffer.data.len() as u64);
        let bytes = buffers
            .chain(self.images.iter().map(Image::bytes))
            .fold(0, u64::saturating_add);
        if bytes > MAX_RESOURCE_BYTES {
            return Err(format!(
                "the buffers and images take {bytes} bytes, and the limit is 2 GiB"
            ));
        }
        self.acceleration_structures
            .iter()
            .try_for_each(validate_structure)?;
        self.passes
            .iter()
            .try_for_each(|pass| self.validate_pass(pass))
    }

    fn validate_pass(&self, pass: &Pass) -> Result<(), String> {
        for shader in &pass.shaders {
            exists("module", &self.modules, shader.module)?;
        }
        for Binding {
            set,
            binding,
            descriptors,
        } in &pass.bindings
        {
            let kind = descriptors.first().map(std::mem::discriminant);
            if kind.is_none()
                || descriptors
                    .iter()
                    .any(|other| Some(std::mem::discriminant(other)) != kind)
            {
                return Err(format!(
                    "set {set}, binding {binding} needs descriptors, all of one kind"
                ));
            }
            if pass
                .bindings
                .iter()
                .filter(|other| (other.set, other.binding) == (*set, *binding))
                .count()
                > 1
            {
                return Err(format!("set {set}, binding {binding} is bound twice"));
            }
            descriptors
                .iter()
                .try_for_each(|&descriptor| self.validate_descriptor(descriptor))?;
        }
        match &pass.work {
            Work::Dispatch { .. } if pass.shaders.len() == 1 => Ok(()),
            Work::Dispatch { .. } => Err("a dispatch takes exactly one shader".into()),
            Work::Graphics(graphics) => self.validate_graphics(graphics),
            Work::TraceRays(rays) => {
                let general = rays
                    .miss
                    .iter()
                    .chain(&rays.callable)
                    .chain([&rays.ray_generation]);
                let hit = rays.hit.iter().flat_map(|Record { shader: group, .. }| {
                    [group.closest_hit, group.any_hit, group.intersection]
                        .into_iter()
                        .flatten()
                });
                general
                    .map(|record| record.shader)
                    .chain(hit)
                    .try_for_each(|index| exists("shader", &pass.shaders, index))
            }
        }
    }

    fn validate_descriptor(&self, descriptor: Descriptor) -> Result<(), String> {
        use Descriptor::*;
        match descriptor {
            UniformBuffer(index)
            | StorageBuffer(index)
            | UniformTexelBuffer(index, _)
            | StorageTexelBuffer(index, _) => exists("buffer", &self.buffers, index),
            SampledImage(index) | StorageImage(index) | InputAttachment(index) => {
                exists("image", &self.images, index)
            }
            Sampler(index) => exists("sampler", &self.samplers, index),
            CombinedImageSampler { image, sampler } => {
                exists("image", &self.images, image).and(exists("sampler", &self.samplers, sampler))
            }
            AccelerationStructure(index) => exists(
                "acceleration structure",
                &self.acceleration_structures,
                index,
            ),
        }
    }

    fn validate_graphics(&self, graphics: &Graphics) -> Result<(), String> {
        let images = graphics
            .targets()
            .chain(graphics.input_attachments.iter().copied())
            .chain(graphics.density_map);
        images
            .into_iter()
            .try_for_each(|index| exists("image", &self.images, index))?;
        graphics
            .vertex_buffers
            .iter()
            .try_for_each(|vertices| exists("buffer", &self.buffers, vertices.buffer))?;
        for draw in &graphics.draws {
            let kind = draw.records.first().map(std::mem::discriminant);
            if draw
                .records
                .iter()
                .any(|other| Some(std::mem::discriminant(other)) != kind)
            {
                return Err("a draw's records must all be of one kind".into());
            }
            match draw.indices {
                Some(IndexBuffer {
                    buffer,
                    bits: 16 | 32,
                }) => exists("buffer", &self.buffers, buffer)?,
                Some(_) => return Err("indices have 16 or 32 bits".into()),
                None if matches!(draw.records.first(), Some(DrawRecord::Indexed { .. })) => {
                    return Err("an indexed draw needs indices".into());
                }
                None => {}
            }
        }
        Ok(())
    }
}

impl Image {
    fn validate(&self) -> Result<(), String> {
        if self.extent.contains(&0) || self.layers == 0 || self.mip_levels == 0 {
            return Err("is empty".into());
        }
        if self.mip_levels > self.extent.iter().max().map_or(0, |size| size.ilog2() + 1) {
            return Err(format!("is too small for {} mip levels", self.mip_levels));
        }
        if !self.samples.is_power_of_two() || self.samples > 64 {
            return Err(format!("cannot have {} samples", self.samples));
        }
        match (&self.initial, self.format) {
            (ImageContents::Color(_), Format::Color { .. }) => Ok(()),
            (ImageContents::Color(_), _)
            | (ImageContents::DepthStencil { .. }, Format::Color { .. }) => {
                Err("has initial contents that do not fit its format".into())
            }
            (ImageContents::Texels(_), _) if self.samples > 1 => {
                Err("is multisampled, so it can only be cleared".into())
            }
            (ImageContents::Texels(data), _) if data.len() as u64 != self.bytes() => Err(format!(
                "takes {} bytes, and is given {}",
                self.bytes(),
                data.len()
            )),
            _ => Ok(()),
        }
    }
}

fn validate_structure(structure: &AccelerationStructure) -> Result<(), String> {
    for instance in &structure.instances {
        exists(
            "bottom-level structure",
            &structure.bottom_levels,
            instance.bottom_level,
        )?;
    }
    for geometry in structure.bottom_levels.iter().flatten() {
        if let Primitives::Triangles {
            vertices,
            indices: Some(indices),
            ..
        } = &geometry.primitives
        {
            indices
                .iter()
                .try_for_each(|&index| exists("vertex", vertices, index as usize))?;
        }
    }
    Ok(())
}

fn exists<T>(what: &str, items: &[T], index: usize) -> Result<(), String> {
    items
        .get(index)
        .map(|_| ())
        .ok_or_else(|| format!("there is no {what} {index}"))
}
