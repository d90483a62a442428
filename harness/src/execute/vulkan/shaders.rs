//! Shader modules, and the stages of a pipeline.

use super::post_mortem::Call;
use super::scope::Scope;
use super::{Result, convert};
use crate::model::plan::{Execution, Shader};
use ash::vk;
use std::ffi::CString;

pub(super) fn module(scope: &mut Scope, words: &[u32]) -> Result<vk::ShaderModule> {
    let info = vk::ShaderModuleCreateInfo::default().code(words);
    let _call = Call::start("vkCreateShaderModule");
    // SAFETY: the structure borrows the words.
    scope.own("vkCreateShaderModule", unsafe {
        scope.raw().create_shader_module(&info, None)
    })
}

pub(super) struct Stages(Vec<ShaderStage>);

struct ShaderStage {
    flags: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    entry: CString,
    constants: Vec<vk::SpecializationMapEntry>,
    constant_data: Vec<u8>,
    subgroup_size: Option<u32>,
    subgroup_flags: vk::PipelineShaderStageCreateFlags,
}

impl Stages {
    pub fn new(shaders: &[Shader], modules: &[vk::ShaderModule]) -> Result<Stages> {
        let stage = |shader: &Shader| {
            let (mut constants, mut constant_data) = (Vec::new(), Vec::new());
            for &(constant_id, ref value) in &shader.specialization {
                let offset = constant_data.len().next_multiple_of(size_of::<u64>());
                constants.push(vk::SpecializationMapEntry {
                    constant_id,
                    offset: offset as u32,
                    size: value.len(),
                });
                constant_data.resize(offset, 0);
                constant_data.extend(value);
            }
            Ok(ShaderStage {
                flags: convert::stage(shader.stage),
                module: modules[shader.module],
                entry: CString::new(shader.entry.as_str())
                    .map_err(|error| Execution::Error(error.to_string()))?,
                constants,
                constant_data,
                subgroup_size: shader.required_subgroup_size,
                subgroup_flags: subgroup_flags(shader),
            })
        };
        shaders.iter().map(stage).collect::<Result<_>>().map(Stages)
    }

    pub fn has(&self, flags: vk::ShaderStageFlags) -> bool {
        self.0.iter().any(|stage| stage.flags == flags)
    }

    /// Lends Vulkan's description of the stages, which points into locals.
    pub fn with_infos<T>(
        &self,
        create: impl FnOnce(&[vk::PipelineShaderStageCreateInfo]) -> T,
    ) -> T {
        let mut extras: Vec<_> = self.0.iter().map(ShaderStage::extras).collect();
        let mut infos = Vec::new();
        for (stage, (specialization, subgroup_size)) in self.0.iter().zip(&mut extras) {
            let mut info = vk::PipelineShaderStageCreateInfo::default()
                .flags(stage.subgroup_flags)
                .stage(stage.flags)
                .module(stage.module)
                .name(&stage.entry);
            if !stage.constants.is_empty() {
                info = info.specialization_info(specialization);
            }
            if stage.subgroup_size.is_some() {
                info = info.push_next(subgroup_size);
            }
            infos.push(info);
        }
        create(&infos)
    }
}

impl ShaderStage {
    /// The structures that the stage's create info points to, which must outlive it.
    fn extras(
        &self,
    ) -> (
        vk::SpecializationInfo<'_>,
        vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo<'_>,
    ) {
        (
            vk::SpecializationInfo::default()
                .map_entries(&self.constants)
                .data(&self.constant_data),
            vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo::default()
                .required_subgroup_size(self.subgroup_size.unwrap_or(0)),
        )
    }
}

fn subgroup_flags(shader: &Shader) -> vk::PipelineShaderStageCreateFlags {
    let mut flags = vk::PipelineShaderStageCreateFlags::empty();
    if shader.full_subgroups {
        flags |= vk::PipelineShaderStageCreateFlags::REQUIRE_FULL_SUBGROUPS;
    }
    if shader.varying_subgroup_size {
        flags |= vk::PipelineShaderStageCreateFlags::ALLOW_VARYING_SUBGROUP_SIZE;
    }
    flags
}
