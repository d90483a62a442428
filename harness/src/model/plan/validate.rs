//! Refuses a plan that is not consistent with itself, so that an executor may index freely.

use super::*;
use hlslc::builtins::Stage;
use std::collections::BTreeSet;

/// The limit on a plan's buffers and images together. A fuzzer gets less, or it would spend its
/// time filling them.
pub const MAX_RESOURCE_BYTES: u64 = if cfg!(fuzzing) { 1 << 20 } else { 2 << 30 };

/// The copies of a resource that one process may hold at once: the plan's, a message's, the staging
/// buffer, a CPU driver's own, the readback and its message.
const COPIES_OF_A_RESOURCE: u64 = 6;
/// Less than this is not worth asking the system about.
const LARGE_RESOURCE_BYTES: u64 = 16 << 20;

/// Whether this machine has the memory for a case with `bytes` of resources. A failed allocation
/// would end the whole run, or be taken for a driver's crash.
pub(crate) fn check_memory(bytes: u64) -> Result<(), String> {
    let needed = bytes.saturating_mul(COPIES_OF_A_RESOURCE);
    if bytes < LARGE_RESOURCE_BYTES || crate::support::unix::has_memory_for(needed) {
        return Ok(());
    }
    Err(format!(
        "{} MiB of buffers and images need {} MiB of memory, which is over this process's limit",
        bytes >> 20,
        needed >> 20
    ))
}

impl Plan {
    pub(crate) fn validate(&self) -> Result<(), String> {
        for image in &self.images {
            image
                .validate()
                .map_err(|why| format!("`{}` {why}", image.name))?;
        }
        let buffers = self.buffers.iter().map(|buffer| buffer.data.len() as u64);
        let bytes = buffers
            .chain(self.images.iter().map(Image::bytes))
            .fold(0, u64::saturating_add);
        if bytes > MAX_RESOURCE_BYTES {
            return Err(format!(
                "the buffers and images take {bytes} bytes, and the limit is 2 GiB"
            ));
        }
        for buffer in &self.buffers {
            validate_addresses(&buffer.data, &buffer.addresses)?;
        }
        self.acceleration_structures
            .iter()
            .try_for_each(validate_structure)?;
        self.passes
            .iter()
            .try_for_each(|pass| self.validate_pass(pass))?;
        let mut unused: BTreeSet<_> = (0..self.passes.len()).collect();
        for command in &self.commands {
            self.validate_command(command)?;
            if let Command::Run(pass) = command {
                unused.remove(pass);
            }
        }
        match unused.first() {
            Some(pass) => Err(format!("no command runs pass {pass}")),
            None => Ok(()),
        }
    }

    fn validate_command(&self, command: &Command) -> Result<(), String> {
        let size = |index| get("buffer", &self.buffers, index).map(|it| it.data.len() as u64);
        let image = |index| get("image", &self.images, index);
        match *command {
            Command::Run(pass) => get("pass", &self.passes, pass).map(drop),
            Command::Update {
                buffer,
                offset,
                ref data,
            } => ensure(
                offset.saturating_add(data.len() as u64) <= size(buffer)?,
                "an update reaches past the end of its buffer",
            ),
            Command::Clear {
                image: index,
                level,
                value,
            } => {
                self.validate_level(index, level)?;
                ensure(
                    value.suits(image(index)?.format),
                    "a clear does not suit its image",
                )
            }
            Command::CopyBuffer { from, to } => {
                size(from).and(size(to))?;
                ensure(from != to, "a buffer is copied to itself")
            }
            Command::CopyImage { from, to } => {
                let shape = |it: &Image| (it.format, it.kind, it.extent, it.layers, it.samples);
                ensure(
                    from != to && shape(image(from)?) == shape(image(to)?),
                    "a copy needs two images of one format and size",
                )
            }
            Command::CopyToImage {
                buffer,
                image: index,
            }
            | Command::CopyFromImage {
                image: index,
                buffer,
            } => {
                let image = image(index)?;
                ensure(
                    image.samples == 1 && image.level_bytes(0) <= size(buffer)?,
                    "a copy needs an image of one sample, and a buffer that holds it",
                )
            }
        }
    }

    fn validate_level(&self, image: usize, level: u32) -> Result<(), String> {
        let image = get("image", &self.images, image)?;
        if level >= image.mip_levels {
            return Err(format!("`{}` has no mip level {level}", image.name));
        }
        Ok(())
    }

    fn validate_pass(&self, pass: &Pass) -> Result<(), String> {
        for shader in &pass.shaders {
            get("module", &self.modules, shader.module)?;
        }
        self.validate_resources_of(pass)
    }

    /// Checks all of a pass but its modules.
    pub(crate) fn validate_resources_of(&self, pass: &Pass) -> Result<(), String> {
        validate_addresses(&pass.push_constants, &pass.push_addresses)?;
        let mut taken = BTreeSet::new();
        for Binding {
            set,
            binding,
            descriptors,
        } in &pass.bindings
        {
            let kind = |descriptor: &Descriptor| {
                let dynamic_offset = descriptor.buffer_range().and_then(|it| it.dynamic_offset);
                (std::mem::discriminant(descriptor), dynamic_offset.is_some())
            };
            let first = descriptors.first().map(kind);
            if first.is_none() || descriptors.iter().any(|other| Some(kind(other)) != first) {
                return Err(format!(
                    "set {set}, binding {binding} needs descriptors, all of one kind"
                ));
            }
            if !taken.insert((set, binding)) {
                return Err(format!("set {set}, binding {binding} is bound twice"));
            }
            for &descriptor in descriptors {
                self.validate_descriptor(descriptor)?;
            }
        }
        match &pass.work {
            Work::Dispatch { .. } => ensure(
                pass.shaders.len() == 1,
                "a dispatch takes exactly one shader",
            ),
            Work::Graphics(graphics) => {
                validate_tessellation(graphics.topology, &pass.shaders)?;
                self.validate_graphics(graphics)
            }
            Work::TraceRays(rays) => validate_rays(rays, &pass.shaders),
        }
    }

    fn validate_descriptor(&self, descriptor: Descriptor) -> Result<(), String> {
        use Descriptor::*;
        if let Some(view) = descriptor.image_view() {
            self.validate_level(view.image, view.first_level)?;
        }
        match descriptor {
            UniformBuffer(range) | StorageBuffer(range) => self.validate_range(range),
            UniformTexelBuffer(index, _) | StorageTexelBuffer(index, _) => {
                get("buffer", &self.buffers, index).map(drop)
            }
            SampledImage(_) | StorageImage(_) | InputAttachment(_) => Ok(()),
            Sampler(sampler) | CombinedImageSampler { sampler, .. } => {
                get("sampler", &self.samplers, sampler).map(drop)
            }
            AccelerationStructure(index) => get(
                "acceleration structure",
                &self.acceleration_structures,
                index,
            )
            .map(drop),
        }
    }

    fn validate_range(&self, range: BufferRange) -> Result<(), String> {
        let buffer = get("buffer", &self.buffers, range.buffer)?;
        let (start, bytes) = (range.start(), range.bytes(&self.buffers));
        let fits = bytes > 0 && start.saturating_add(bytes) <= buffer.data.len() as u64;
        if !fits && range != range.buffer.into() {
            return Err(format!(
                "a descriptor shows {bytes} bytes from byte {start} of `{}`, which has {}",
                buffer.name,
                buffer.data.len()
            ));
        }
        Ok(())
    }

    fn validate_graphics(&self, graphics: &Graphics) -> Result<(), String> {
        for image in graphics.attachments() {
            self.validate_level(image, graphics.level_of(image))?;
        }
        for vertices in &graphics.vertex_buffers {
            get("buffer", &self.buffers, vertices.buffer)?;
        }
        for equation in graphics.blends().flat_map(|blend| blend.equations()) {
            if let BlendOp::Advanced(index) = equation.operation {
                get(
                    "advanced blend operation",
                    &ADVANCED_BLEND_OPS,
                    index.into(),
                )?;
            }
        }
        for draw in &graphics.draws {
            let kind = draw.records.first().map(std::mem::discriminant);
            ensure(
                draw.records
                    .iter()
                    .all(|other| Some(std::mem::discriminant(other)) == kind),
                "a draw's records must all be of one kind",
            )?;
            let is_indexed = matches!(draw.records.first(), Some(DrawRecord::Indexed { .. }));
            ensure(
                !is_indexed || draw.indices.is_some(),
                "an indexed draw needs indices",
            )?;
            if let Some(IndexBuffer { buffer, bits }) = draw.indices {
                get("buffer", &self.buffers, buffer)?;
                ensure([8, 16, 32].contains(&bits), "indices have 8, 16 or 32 bits")?;
            }
        }
        Ok(())
    }
}

impl ClearValue {
    fn suits(self, format: Format) -> bool {
        matches!(self, ClearValue::Color(_)) == format.is_color()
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
        match &self.initial {
            ImageContents::Cleared(value) => ensure(
                value.suits(self.format),
                "has initial contents that do not fit its format",
            ),
            ImageContents::Texels(_) if self.samples > 1 => {
                Err("is multisampled, so it can only be cleared".into())
            }
            ImageContents::Texels(data) if data.len() as u64 != self.bytes() => Err(format!(
                "takes {} bytes, and is given {}",
                self.bytes(),
                data.len()
            )),
            ImageContents::Texels(_) => Ok(()),
        }
    }
}

/// Vulkan leaves a draw undefined unless it has all of these three or none, and drivers crash.
fn validate_tessellation(topology: Topology, shaders: &[Shader]) -> Result<(), String> {
    let has = |stage| shaders.iter().any(|shader| shader.stage == stage);
    ensure(
        has(Stage::Hull) == has(Stage::Domain),
        "tessellation needs both of its shaders",
    )?;
    match topology {
        Topology::Patches(0) => Err("a patch needs control points".into()),
        Topology::Patches(_) => ensure(
            has(Stage::Hull),
            "a draw of patches needs tessellation shaders",
        ),
        _ => ensure(
            !has(Stage::Hull),
            "a pipeline with tessellation shaders can draw only a list of patches",
        ),
    }
}

fn validate_rays(rays: &RayTracing, shaders: &[Shader]) -> Result<(), String> {
    let general = rays
        .miss
        .iter()
        .chain(&rays.callable)
        .chain([&rays.ray_generation]);
    for record in general {
        get("shader", shaders, record.shader)?;
    }
    for record in &rays.hit {
        let mut libraries = BTreeSet::new();
        for shader in record.shader.shaders() {
            get("shader", shaders, shader)?;
            libraries.insert(rays.library_of(shader));
        }
        ensure(
            libraries.len() <= 1,
            "a hit group has shaders of two libraries",
        )?;
    }
    let libraries = rays.libraries.iter().flat_map(|libraries| &libraries.list);
    for (index, library) in libraries.enumerate() {
        ensure(
            library.parent < Some(index),
            "a library is linked into a later one",
        )?;
    }
    Ok(())
}

fn validate_addresses(bytes: &[u8], places: &[usize]) -> Result<(), String> {
    match places.iter().find(|at| at.saturating_add(8) > bytes.len()) {
        Some(at) => Err(format!("there is no room for an address at byte {at}")),
        None => Ok(()),
    }
}

fn validate_structure(structure: &AccelerationStructure) -> Result<(), String> {
    for instance in &structure.instances {
        get(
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
            for &index in indices {
                get("vertex", vertices, index as usize)?;
            }
        }
    }
    Ok(())
}

fn get<'a, T>(what: &str, items: &'a [T], index: usize) -> Result<&'a T, String> {
    items
        .get(index)
        .ok_or_else(|| format!("there is no {what} {index}"))
}

fn ensure(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds {
        Ok(())
    } else {
        Err(otherwise.to_owned())
    }
}
