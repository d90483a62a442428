//! Adds a pipeline to a plan, as one pass with resources of its own, and finds its buffers again in
//! the readback.

mod graphics;
mod texture;

use super::pipeline::{self, BoundResource, Pipeline, StageName};
use super::{ray, results};
use crate::model::plan::{self, Binding, Descriptor, Pass, Plan, Readback, Work};
use hlslc::builtins::Stage;

/// The least that a resource counts for, so that a huge array of tiny buffers also meets the limit.
const BYTES_FOR_EACH_RESOURCE: u64 = 4096;

/// One of the pipeline's buffers, before or after the run.
pub(super) struct BufferContents<'a> {
    pub buffer: &'a pipeline::Buffer,
    /// The bytes of each element of the resource array.
    pub data: Vec<Vec<u8>>,
    pub counters: Vec<u32>,
}

/// For each of the pipeline's buffers that the device may write, where the readback has it.
#[derive(Default)]
pub(super) struct Origins(Vec<Origin>);

struct Origin {
    buffer: usize,
    are_images: bool,
    elements: Vec<usize>,
    counters: Vec<usize>,
}

impl Origins {
    /// Whether the device may write the pipeline's buffer at this index.
    pub fn has(&self, buffer: usize) -> bool {
        self.0.iter().any(|origin| origin.buffer == buffer)
    }

    pub fn buffers<'a>(
        &self,
        pipeline: &'a Pipeline,
        readback: &Readback,
    ) -> Result<Vec<BufferContents<'a>>, String> {
        let mut buffers = initial_contents(pipeline)?;
        for origin in &self.0 {
            let contents = &mut buffers[origin.buffer];
            let missing = || format!("`{}` was not read back in full", contents.buffer.name);
            for (data, &index) in contents.data.iter_mut().zip(&origin.elements) {
                let image = readback.images.get(index).map(|texels| &texels.data);
                let bytes = if origin.are_images {
                    image
                } else {
                    readback.buffers.get(index)
                };
                let bytes = bytes
                    .filter(|bytes| bytes.len() == data.len())
                    .ok_or_else(missing)?;
                *data = if origin.are_images {
                    texture::by_slice(contents.buffer, bytes)
                } else {
                    bytes.clone()
                };
            }
            let counter = |&index: &usize| {
                Some(u32::from_le_bytes(
                    *readback.buffers.get(index)?.first_chunk()?,
                ))
            };
            contents.counters = origin
                .counters
                .iter()
                .map(counter)
                .collect::<Option<_>>()
                .ok_or_else(missing)?;
        }
        Ok(buffers)
    }
}

fn initial_contents(pipeline: &Pipeline) -> Result<Vec<BufferContents<'_>>, String> {
    let mut all = Vec::new();
    for buffer in &pipeline.buffers {
        let data = buffer
            .contents()
            .map_err(|why| format!("buffer `{}`: {why}", buffer.name))?;
        all.push(BufferContents {
            buffer,
            data,
            counters: Vec::new(),
        });
    }
    Ok(all)
}

struct Lowering<'a> {
    pipeline: &'a Pipeline,
    contents: Vec<BufferContents<'a>>,
    plan: &'a mut Plan,
    origins: Origins,
}

/// Adds `pipeline` to `plan`. `modules` are the plan's indices of those on the command line.
pub(super) fn lower(
    pipeline: &Pipeline,
    modules: &[usize],
    plan: &mut Plan,
) -> Result<Origins, String> {
    let contents = initial_contents(pipeline)?;
    for comparison in &pipeline.results {
        results::check(comparison, pipeline)
            .map_err(|why| format!("result `{}`: {why}", comparison.result))?;
    }
    if pipeline.out_of_scope().is_some() {
        return Ok(Origins::default());
    }
    let mut lowering = Lowering {
        pipeline,
        contents,
        plan,
        origins: Origins::default(),
    };
    let shaders = shaders(pipeline, modules)?;
    let mut bindings = Vec::new();
    for (resources, set) in pipeline.descriptor_sets.iter().zip(0..) {
        for resource in &resources.resources {
            lowering
                .bind(resource, set, &mut bindings)
                .map_err(|why| format!("resource `{}`: {why}", resource.name))?;
        }
    }
    let groups = pipeline
        .dispatch_parameters
        .dispatch_group_count
        .unwrap_or([1; 3]);
    let stages: Vec<_> = shaders.iter().map(|shader| shader.stage).collect();
    let work = match stages[..] {
        [Stage::Compute] => Work::Dispatch {
            base: [0; 3],
            groups,
        },
        [_, ..] if stages.iter().all(|stage| stage.is_ray_tracing()) => {
            Work::TraceRays(ray::tracing(pipeline, &shaders, groups)?)
        }
        _ => Work::Graphics(Box::new(lowering.graphics(&stages, groups)?)),
    };
    lowering.plan.push_pass(Pass {
        push_addresses: Vec::new(),
        shaders,
        bindings,
        push_constants: push_constants(pipeline)?,
        work,
    });
    Ok(lowering.origins)
}

/// The bytes that the plan would have with this pipeline, which must be asked before any buffer is
/// filled. It is an error if they pass the limit.
pub(super) fn total_bytes(pipeline: &Pipeline, plan: &Plan) -> Result<u64, String> {
    let size = |buffer: &pipeline::Buffer| {
        let uses = pipeline
            .descriptor_sets
            .iter()
            .flat_map(|set| &set.resources)
            .filter(|it| it.name == buffer.name);
        let copies = u64::from(buffer.array_size).saturating_mul(uses.count().max(1) as u64);
        let listed = buffer
            .data
            .iter()
            .chain(buffer.data_lists.iter().flatten())
            .map(Vec::len)
            .max()
            .unwrap_or(0);
        buffer
            .fill_size
            .max((listed * buffer.format.size()) as u64)
            .max(BYTES_FOR_EACH_RESOURCE)
            .saturating_mul(copies)
    };
    let earlier = plan.buffers.iter().map(|buffer| buffer.data.len() as u64);
    let earlier = earlier
        .chain(plan.images.iter().map(plan::Image::bytes))
        .sum();
    let sizes = pipeline.buffers.iter().map(size);
    let bytes = sizes.fold(earlier, u64::saturating_add);
    if bytes > plan::MAX_RESOURCE_BYTES {
        return Err("the buffers together are larger than the limit of 2 GiB".into());
    }
    Ok(bytes)
}

fn shaders(pipeline: &Pipeline, modules: &[usize]) -> Result<Vec<plan::Shader>, String> {
    let mut shaders = Vec::new();
    for (index, shader) in pipeline.shaders.iter().enumerate() {
        let stage = match shader.stage {
            StageName::Compute => Stage::Compute,
            StageName::Vertex => Stage::Vertex,
            StageName::Hull => Stage::Hull,
            StageName::Domain => Stage::Domain,
            StageName::Geometry => Stage::Geometry,
            StageName::Pixel => Stage::Pixel,
            StageName::Amplification => Stage::Amplification,
            StageName::Mesh => Stage::Mesh,
            StageName::RayGeneration => Stage::RayGeneration,
            StageName::Intersection => Stage::Intersection,
            StageName::AnyHit => Stage::AnyHit,
            StageName::ClosestHit => Stage::ClosestHit,
            StageName::Miss => Stage::Miss,
            StageName::Callable => Stage::Callable,
        };
        let module = match modules {
            [library] if stage.is_ray_tracing() => *library,
            _ if modules.len() == pipeline.shaders.len() => modules[index],
            _ => {
                return Err(format!(
                    "the pipeline has {} shaders, but is given {}",
                    pipeline.shaders.len(),
                    modules.len()
                ));
            }
        };
        let mut specialization: Vec<(u32, Vec<u8>)> = Vec::new();
        for constant in &shader.specialization_constants {
            if specialization.iter().any(|(id, _)| *id == constant.id) {
                return Err(format!(
                    "specialization constant {} is given twice",
                    constant.id
                ));
            }
            specialization.push((
                constant.id,
                constant
                    .r#type
                    .encode(std::slice::from_ref(&constant.value))?,
            ));
        }
        let entry = shader.entry.clone();
        shaders.push(plan::Shader {
            module,
            stage,
            entry,
            specialization,
            required_subgroup_size: None,
            full_subgroups: false,
            varying_subgroup_size: false,
        });
    }
    Ok(shaders)
}

fn push_constants(pipeline: &Pipeline) -> Result<Vec<u8>, String> {
    let mut block = Vec::new();
    for value in pipeline
        .push_constants
        .iter()
        .flat_map(|constants| &constants.values)
    {
        let (bytes, offset) = (value.format.encode(&value.data)?, usize::from(value.offset));
        block.resize(block.len().max(offset + bytes.len()).next_multiple_of(4), 0);
        block[offset..][..bytes.len()].copy_from_slice(&bytes);
    }
    Ok(block)
}

/// Adds `item` to `list`, and returns its index.
fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

impl Lowering<'_> {
    fn bind(
        &mut self,
        resource: &BoundResource,
        set: u32,
        bindings: &mut Vec<Binding>,
    ) -> Result<(), String> {
        let place = resource.vulkan_binding.ok_or("VulkanBinding is missing")?;
        let mut bind = |binding, descriptors| {
            if bindings
                .iter()
                .any(|other| (other.set, other.binding) == (set, binding))
            {
                return Err(format!("binding {binding} of set {set} is already taken"));
            }
            bindings.push(Binding {
                set,
                binding,
                descriptors,
            });
            Ok(())
        };
        let name = &resource.name;
        match resource.kind.as_str() {
            "Sampler" | "SamplerComparison" => {
                return bind(
                    place.binding,
                    vec![Descriptor::Sampler(self.sampler(name)?)],
                );
            }
            "AccelerationStructure" => {
                let structures = ray::structures(self.pipeline, &self.contents, name)?.into_iter();
                let indices = structures
                    .map(|structure| push(&mut self.plan.acceleration_structures, structure));
                return bind(
                    place.binding,
                    indices.map(Descriptor::AccelerationStructure).collect(),
                );
            }
            _ => {}
        }
        let buffer = self.pipeline.buffer_index(name)?;
        let is_written = resource.kind.starts_with("RW");
        let texture = resource
            .kind
            .split_once("Texture")
            .filter(|(prefix, _)| ["", "RW", "Sampled"].contains(prefix));
        let elements = match texture {
            Some((_, shape)) => self.textures(buffer, shape, is_written)?,
            None => self.buffers(buffer, is_written)?,
        };
        let description = &self.pipeline.buffers[buffer];
        let format = || description.format.texel(description.channels);
        let sampler = match texture {
            Some(("Sampled", _)) => Some(self.sampler(name)?),
            _ => None,
        };
        let descriptor = |&index: &usize| match (resource.kind.as_str(), sampler) {
            (_, Some(sampler)) => Ok(Descriptor::CombinedImageSampler {
                image: index.into(),
                sampler,
            }),
            _ if texture.is_some() && is_written => Ok(Descriptor::StorageImage(index.into())),
            _ if texture.is_some() => Ok(Descriptor::SampledImage(index.into())),
            ("Buffer", _) => Ok(Descriptor::UniformTexelBuffer(index, format()?)),
            ("RWBuffer", _) => Ok(Descriptor::StorageTexelBuffer(index, format()?)),
            ("ConstantBuffer", _) => Ok(Descriptor::UniformBuffer(index.into())),
            (
                "StructuredBuffer"
                | "RWStructuredBuffer"
                | "ByteAddressBuffer"
                | "RWByteAddressBuffer",
                _,
            ) => Ok(Descriptor::StorageBuffer(index.into())),
            (kind, _) => Err(format!("`{kind}` is not a kind of resource")),
        };
        bind(
            place.binding,
            elements.iter().map(descriptor).collect::<Result<_, _>>()?,
        )?;

        let mut counters = Vec::new();
        if resource.has_counter {
            let counter = plan::Buffer {
                name: format!("{name}.counter"),
                data: vec![0; 4],
                read_back: true,
                addresses: Vec::new(),
            };
            for _ in &elements {
                counters.push(push(&mut self.plan.buffers, counter.clone()));
            }
            let descriptors = counters
                .iter()
                .copied()
                .map(|counter| Descriptor::StorageBuffer(counter.into()))
                .collect();
            bind(
                place
                    .counter_binding
                    .ok_or("HasCounter needs CounterBinding")?,
                descriptors,
            )?;
        }
        if is_written {
            self.origins.0.push(Origin {
                buffer,
                are_images: texture.is_some(),
                elements,
                counters,
            });
        }
        Ok(())
    }

    /// The name of each element of a resource array, with its bytes.
    fn elements(&self, buffer: usize) -> Vec<(String, Vec<u8>)> {
        let BufferContents { buffer, data, .. } = &self.contents[buffer];
        let name = |index| {
            if data.len() == 1 {
                buffer.name.clone()
            } else {
                format!("{}[{index}]", buffer.name)
            }
        };
        data.iter()
            .enumerate()
            .map(|(index, bytes)| (name(index), bytes.clone()))
            .collect()
    }

    fn buffers(&mut self, buffer: usize, read_back: bool) -> Result<Vec<usize>, String> {
        let mut indices = Vec::new();
        for (name, data) in self.elements(buffer) {
            if data.is_empty() {
                return Err("the buffer is empty".to_owned());
            }
            let element = plan::Buffer {
                name,
                data,
                read_back,
                addresses: Vec::new(),
            };
            indices.push(push(&mut self.plan.buffers, element));
        }
        Ok(indices)
    }
}
