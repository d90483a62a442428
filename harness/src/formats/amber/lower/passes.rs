//! One run of a pipeline as a pass: its shaders, what is bound to it, and its push constants.

use super::memory::Access;
use super::{Lowering, Problem, Result};
use crate::formats::amber::needs::not_implemented;
use crate::formats::amber::script::{
    self, Attached, Pipeline, PipelineKind, PushConstants, SubgroupSize,
};
use crate::model::case::NotRun;
use crate::model::plan::*;

/// How many of the latest passes a new one is compared with. A `REPEAT` brings the same ones again,
/// and the device then need not create their pipelines anew.
const PASSES_REMEMBERED: usize = 64;

impl Lowering<'_> {
    pub(super) fn run(
        &mut self,
        pipeline: &Pipeline,
        work: &script::Work,
        line: usize,
    ) -> Result<()> {
        let push_constants = self.push_constants(pipeline)?;
        let mut bindings = Vec::new();
        for (&(set, binding), declared) in &pipeline.bindings {
            let descriptors = declared.iter().map(|&it| self.descriptor(it, pipeline));
            bindings.push(Binding {
                set,
                binding,
                descriptors: descriptors.collect::<Result<_>>()?,
            });
        }
        let (shaders, work) = match work {
            script::Work::Dispatch(groups) => (
                self.shaders(pipeline, PipelineKind::Compute)?,
                Work::Dispatch {
                    base: [0; 3],
                    groups: *groups,
                },
            ),
            script::Work::Draw(drawing) => (
                self.shaders(pipeline, PipelineKind::Graphics)?,
                Work::Graphics(Box::new(self.graphics(pipeline, drawing, line)?)),
            ),
            script::Work::Trace { tables, size } => self.trace(pipeline, tables, *size)?,
        };
        let pass = Pass {
            bindings,
            push_constants,
            ..Pass::new(shaders, work)
        };
        let plan = &mut self.memory.plan;
        let mut recent = plan.passes.iter().enumerate().rev().take(PASSES_REMEMBERED);
        match recent.find(|(_, earlier)| **earlier == pass) {
            Some((index, _)) => plan.commands.push(Command::Run(index)),
            None => {
                plan.validate_resources_of(&pass)?;
                plan.push_pass(pass);
            }
        }
        Ok(())
    }

    /// VkScript's one pipeline may have shaders of two kinds.
    pub(super) fn shaders(&self, pipeline: &Pipeline, kind: PipelineKind) -> Result<Vec<Shader>> {
        let of_kind = pipeline
            .shaders
            .iter()
            .filter(|it| PipelineKind::of(it.stage) == kind);
        of_kind.map(|attached| self.shader(attached)).collect()
    }

    fn shader(&self, attached: &Attached) -> Result<Shader> {
        let module = self
            .sources
            .position(attached)
            .expect("every attached shader has a source");
        let limit = |name| match self.device.limits.get(name) {
            Some(&size) => Ok(size as u32),
            None => Err(Problem::NotRun(NotRun::device_lacks("subgroupSizeControl"))),
        };
        let size = attached.subgroup_size.map(|size| match size {
            SubgroupSize::Exactly(size) => Ok(size),
            SubgroupSize::Smallest => limit("minSubgroupSize"),
            SubgroupSize::Largest => limit("maxSubgroupSize"),
        });
        let constants = attached.specialization.iter();
        Ok(Shader {
            specialization: constants
                .map(|(&id, bits)| (id, bits.to_le_bytes().into()))
                .collect(),
            required_subgroup_size: size.transpose()?,
            full_subgroups: attached.full_subgroups,
            varying_subgroup_size: attached.varying_subgroup_size,
            ..Shader::new(module, attached.stage, &attached.entry)
        })
    }

    fn push_constants(&mut self, pipeline: &Pipeline) -> Result<Vec<u8>> {
        let bytes = match &pipeline.push_constants {
            PushConstants::Bytes(bytes) => bytes.clone(),
            PushConstants::Buffer(buffer) => {
                let unknown = || {
                    Problem::NotRun(not_implemented(
                        "push constants that a shader may have written",
                    ))
                };
                self.memory.host(*buffer)?.ok_or_else(unknown)?.to_vec()
            }
        };
        self.memory.reserve(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// The descriptor with the plan's indices in place of the script's.
    fn descriptor(&mut self, declared: Descriptor, pipeline: &Pipeline) -> Result<Descriptor> {
        use {Access::*, Descriptor::*};
        let mut range = |range: BufferRange, access| {
            self.memory
                .buffer(range.buffer, access)
                .map(|buffer| BufferRange { buffer, ..range })
        };
        Ok(match declared {
            UniformBuffer(own) => UniformBuffer(range(own, Read)?),
            StorageBuffer(own) => StorageBuffer(range(own, Write)?),
            UniformTexelBuffer(own, format) => {
                UniformTexelBuffer(range(own.into(), Read)?.buffer, format)
            }
            StorageTexelBuffer(own, format) => {
                StorageTexelBuffer(range(own.into(), Write)?.buffer, format)
            }
            SampledImage(own) => SampledImage(self.texture(own, pipeline)?),
            CombinedImageSampler { image, sampler } => CombinedImageSampler {
                image: self.texture(image, pipeline)?,
                sampler,
            },
            StorageImage(own) => StorageImage(ImageView {
                image: self.memory.image(own.image, Write)?,
                ..own
            }),
            InputAttachment(_) | Sampler(_) | AccelerationStructure(_) => declared,
        })
    }

    fn texture(&mut self, own: ImageView, pipeline: &Pipeline) -> Result<ImageView> {
        let mut image = self.memory.image(own.image, Access::Read)?;
        // Amber gives each use an image of its own, so a pass may sample the one that it draws to.
        let is_drawn_to = pipeline
            .attachment_extents()
            .iter()
            .any(|(it, _)| *it == own.image);
        if is_drawn_to && self.script.buffers[own.image].mip_levels == 1 {
            image = self.memory.duplicate_image(image, "as a texture")?;
        }
        Ok(ImageView { image, ..own })
    }
}
