//! Whether a device has the features and limits that a plan needs. Formats are checked when
//! resources are created.

use super::*;
use crate::model::device::DeviceInfo;
use crate::spirv::requirements::{Refusal, Requirements, Usage, Workgroup};
use hlslc::builtins::Stage;
use std::collections::BTreeSet;

/// A plan that is valid, and that fits a device. Only [`Plan::admit`] makes one.
#[derive(Debug)]
pub struct Admitted<'a> {
    plan: &'a Plan,
    module_needs: BTreeSet<&'static str>,
}

impl Admitted<'_> {
    pub fn plan(&self) -> &Plan {
        self.plan
    }

    /// The features and extensions that the modules ask for, with their alternatives.
    pub fn module_needs(&self) -> &BTreeSet<&'static str> {
        &self.module_needs
    }
}

/// Why a plan is not given to a device.
#[derive(Debug, PartialEq)]
enum Unfit {
    Lacks(String),
    Invalid(String),
}

impl From<Refusal> for Unfit {
    fn from(refusal: Refusal) -> Unfit {
        match refusal {
            Refusal::Invalid(why) => Unfit::Invalid(why),
            Refusal::Unknown(what) => {
                Unfit::Lacks(format!("{what}, which shaderproof cannot enable"))
            }
        }
    }
}

impl Plan {
    /// Checks the plan against itself and against `device`. The error is how the plan ends,
    /// without having run.
    pub fn admit(&self, device: &DeviceInfo) -> Result<Admitted<'_>, Execution> {
        self.validate().map_err(Execution::Error)?;
        match self.fits(device) {
            Ok(module_needs) => Ok(Admitted {
                plan: self,
                module_needs,
            }),
            Err(Unfit::Lacks(what)) => Err(Execution::Unsupported(what)),
            Err(Unfit::Invalid(why)) => Err(Execution::Invalid(vec![why])),
        }
    }

    /// The feature or limit that `device` lacks for this plan. Formats are not considered.
    pub fn lacks(&self, device: &DeviceInfo) -> Option<String> {
        match self.admit(device) {
            Err(Execution::Unsupported(what)) => Some(what),
            _ => None,
        }
    }

    /// Checks a valid plan against `device`, and returns what the plan's modules need.
    fn fits(&self, device: &DeviceInfo) -> Result<BTreeSet<&'static str>, Unfit> {
        let device = DeviceCheck(device);
        let modules: Vec<_> = self
            .modules
            .iter()
            .map(|module| Requirements::read(&module.words))
            .collect::<Result<_, _>>()?;
        let mut module_needs = BTreeSet::new();
        for module in &modules {
            for any_of in module.of_module()? {
                device.any_of(any_of)?;
                module_needs.extend(any_of);
            }
        }
        device.feature_if(self.robust_access, "robustBufferAccess")?;
        device.feature_if(self.has_addresses(), "bufferDeviceAddress")?;
        let DepthRules {
            unrestricted_range,
            clamp_zero_one,
        } = self.depth_rules;
        device.feature_if(unrestricted_range, "VK_EXT_depth_range_unrestricted")?;
        device.feature_if(clamp_zero_one, "depthClampZeroOne")?;
        device.feature_if(
            !self.acceleration_structures.is_empty(),
            "accelerationStructure",
        )?;
        device.feature_if(
            self.images
                .iter()
                .any(|image| image.kind == ImageKind::CubeArray),
            "imageCubeArray",
        )?;
        let mirrors_once = self
            .samplers
            .iter()
            .any(|sampler| sampler.address.contains(&AddressMode::MirrorOnce));
        device.feature_if(mirrors_once, "samplerMirrorClampToEdge")?;
        for pass in &self.passes {
            for shader in &pass.shaders {
                let usage = modules[shader.module]
                    .of_entry_point(shader.stage, &shader.entry)
                    .ok_or_else(|| {
                        Unfit::Invalid(format!(
                            "the module has no {} entry point `{}`",
                            shader.stage.name(),
                            shader.entry
                        ))
                    })?;
                let workgroup = modules[shader.module].workgroup(
                    shader.stage,
                    &shader.entry,
                    &shader.specialization,
                );
                device.workgroup(shader.stage, workgroup)?;
                device.shader(shader, usage, workgroup)?;
            }
            device.bindings(self, pass)?;
            match &pass.work {
                Work::Dispatch { base, groups } => {
                    for axis in 0..3 {
                        let end = u64::from(base[axis]) + u64::from(groups[axis]);
                        device.limit(&format!("maxComputeWorkGroupCount[{axis}]"), end)?;
                    }
                }
                Work::Graphics(graphics) => {
                    device.graphics(graphics, pass)?;
                    device.fixed_functions(graphics)?;
                }
                Work::TraceRays(rays) => {
                    device.feature_if(rays.libraries.is_some(), "VK_KHR_pipeline_library")?;
                    device.limit("maxRayRecursionDepth", rays.max_recursion.into())?
                }
            }
        }
        Ok(module_needs)
    }
}

fn invocations(workgroup: Workgroup) -> u64 {
    let sides = workgroup.size.into_iter().map(u64::from);
    sides.fold(1, u64::saturating_mul)
}

/// Each method compares one need of a plan with the device, and names what the device lacks.
struct DeviceCheck<'a>(&'a DeviceInfo);

impl DeviceCheck<'_> {
    fn any_of(&self, names: &[&str]) -> Result<(), Unfit> {
        if names.iter().any(|name| self.0.has(name)) {
            Ok(())
        } else {
            Err(Unfit::Lacks(names.join(" or ")))
        }
    }

    fn feature_if(&self, needed: bool, name: &str) -> Result<(), Unfit> {
        if needed { self.any_of(&[name]) } else { Ok(()) }
    }

    fn limit(&self, name: &str, needed: u64) -> Result<(), Unfit> {
        match self.0.limits.get(name) {
            Some(&limit) if limit < needed => Err(Unfit::Lacks(format!(
                "{name} of {needed} (the device has {limit})"
            ))),
            _ => Ok(()),
        }
    }

    fn alignment(&self, name: &str, range: BufferRange) -> Result<(), Unfit> {
        let alignment = self.0.limits.get(name).copied().unwrap_or(1);
        for offset in [range.offset, range.start()] {
            if !offset.is_multiple_of(alignment) {
                return Err(Unfit::Lacks(format!(
                    "a {name} that allows the offset {offset} (the device has {alignment})"
                )));
            }
        }
        Ok(())
    }

    fn workgroup(&self, stage: Stage, workgroup: Workgroup) -> Result<(), Unfit> {
        let kind = match stage {
            Stage::Compute => "Compute",
            Stage::Amplification => "Task",
            Stage::Mesh => "Mesh",
            _ => return Ok(()),
        };
        self.limit(
            &format!("max{kind}WorkGroupInvocations"),
            invocations(workgroup),
        )?;
        for (axis, side) in workgroup.size.into_iter().enumerate() {
            self.limit(&format!("max{kind}WorkGroupSize[{axis}]"), side.into())?;
        }
        let (shared, payload) = (workgroup.shared_bytes, workgroup.payload_bytes);
        self.limit(&format!("max{kind}SharedMemorySize"), shared)?;
        self.limit("maxTaskPayloadSize", payload)?;
        self.limit(
            &format!("max{kind}PayloadAndSharedMemorySize"),
            shared.saturating_add(payload),
        )?;
        self.limit("maxMeshOutputVertices", workgroup.outputs[0].into())?;
        self.limit("maxMeshOutputPrimitives", workgroup.outputs[1].into())
    }

    fn shader(&self, shader: &Shader, usage: Usage, workgroup: Workgroup) -> Result<(), Unfit> {
        let stage = shader.stage;
        self.feature_if(stage == Stage::Amplification, "taskShader")?;
        if usage.subgroups {
            self.any_of(&[&format!("subgroupSupportedStages({})", stage.name())])?;
        }
        self.feature_if(
            usage.quads && !matches!(stage, Stage::Pixel | Stage::Compute),
            "quadOperationsInAllStages",
        )?;
        self.feature_if(
            usage.stores && stage < Stage::Pixel,
            "vertexPipelineStoresAndAtomics",
        )?;
        self.feature_if(
            usage.stores && stage == Stage::Pixel,
            "fragmentStoresAndAtomics",
        )?;
        for feature in &usage.features {
            self.any_of(&[feature])?;
        }
        self.feature_if(shader.full_subgroups, "computeFullSubgroups")?;
        self.feature_if(shader.varying_subgroup_size, "subgroupSizeControl")?;
        let Some(size) = shader.required_subgroup_size.map(u64::from) else {
            return Ok(());
        };
        self.any_of(&["subgroupSizeControl"])?;
        self.any_of(&[&format!("requiredSubgroupSizeStages({})", stage.name())])?;
        self.limit("maxSubgroupSize", size)?;
        if let Some(&least) = self.0.limits.get("minSubgroupSize")
            && least > size
        {
            return Err(Unfit::Lacks(format!(
                "minSubgroupSize of {size} (the device has {least})"
            )));
        }
        self.limit(
            "maxComputeWorkgroupSubgroups",
            invocations(workgroup).div_ceil(size.max(1)),
        )
    }

    fn bindings(&self, plan: &Plan, pass: &Pass) -> Result<(), Unfit> {
        use Descriptor::*;
        self.limit("maxPushConstantsSize", pass.push_constants.len() as u64)?;
        let sets = pass
            .bindings
            .iter()
            .map(|binding| u64::from(binding.set) + 1)
            .max();
        self.limit("maxBoundDescriptorSets", sets.unwrap_or(0))?;
        let bytes = |buffer: usize| plan.buffers[buffer].data.len() as u64;
        let mut counts = std::collections::BTreeMap::new();
        for &descriptor in pass
            .bindings
            .iter()
            .flat_map(|binding| &binding.descriptors)
        {
            match descriptor {
                UniformBuffer(range) => {
                    self.limit("maxUniformBufferRange", range.bytes(&plan.buffers))?;
                    self.alignment("minUniformBufferOffsetAlignment", range)?;
                }
                StorageBuffer(range) => {
                    self.limit("maxStorageBufferRange", range.bytes(&plan.buffers))?;
                    self.alignment("minStorageBufferOffsetAlignment", range)?;
                }
                UniformTexelBuffer(buffer, format) | StorageTexelBuffer(buffer, format) => {
                    self.limit(
                        "maxTexelBufferElements",
                        bytes(buffer) / format.bytes().max(1) as u64,
                    )?;
                }
                _ => {}
            }
            let limit = match descriptor {
                UniformBuffer(_) => "maxPerStageDescriptorUniformBuffers",
                StorageBuffer(_) => "maxPerStageDescriptorStorageBuffers",
                SampledImage(_) | UniformTexelBuffer(..) | CombinedImageSampler { .. } => {
                    "maxPerStageDescriptorSampledImages"
                }
                StorageImage(_) | StorageTexelBuffer(..) => "maxPerStageDescriptorStorageImages",
                Sampler(_) => "maxPerStageDescriptorSamplers",
                InputAttachment(_) | AccelerationStructure(_) => continue,
            };
            *counts.entry(limit).or_insert(0) += 1;
            let dynamic_limit = match descriptor {
                UniformBuffer(BufferRange {
                    dynamic_offset: Some(_),
                    ..
                }) => "maxDescriptorSetUniformBuffersDynamic",
                StorageBuffer(BufferRange {
                    dynamic_offset: Some(_),
                    ..
                }) => "maxDescriptorSetStorageBuffersDynamic",
                _ => continue,
            };
            *counts.entry(dynamic_limit).or_insert(0) += 1;
        }
        for (limit, count) in counts {
            self.limit(limit, count)?;
        }
        Ok(())
    }

    /// The needs of input assembly, rasterisation, the depth test and blending.
    fn fixed_functions(&self, graphics: &Graphics) -> Result<(), Unfit> {
        let Rasterization {
            polygon_mode,
            line_width,
            depth_clamp,
            depth_bias,
        } = graphics.rasterization;
        let restarts = graphics.primitive_restart;
        let has_patches = matches!(graphics.topology, Topology::Patches(_));
        let mut indices = graphics.draws.iter().filter_map(|draw| draw.indices);
        let depth_bounds = graphics
            .depth_stencil
            .as_ref()
            .and_then(|it| it.depth_bounds);
        let writing = |target: &Option<ColorTarget>| {
            target
                .as_ref()
                .map(|target| (target.write_mask, target.blend))
        };
        let mut neighbours = graphics.color_targets.windows(2);
        let has_dual_sources = graphics.blends().any(|blend| blend.has_dual_sources());
        let equations = || graphics.blends().flat_map(|blend| blend.equations());
        let is_advanced = equations().any(|it| matches!(it.operation, BlendOp::Advanced(_)));
        let features = [
            (
                restarts && graphics.topology.is_list(),
                "primitiveTopologyListRestart",
            ),
            (restarts && has_patches, "primitiveTopologyPatchListRestart"),
            (indices.any(|indices| indices.bits == 8), "indexTypeUint8"),
            (polygon_mode != PolygonMode::Fill, "fillModeNonSolid"),
            (line_width != 1.0, "wideLines"),
            (depth_clamp, "depthClamp"),
            (
                depth_bias.is_some_and(|bias| bias.clamp != 0.0),
                "depthBiasClamp",
            ),
            (depth_bounds.is_some(), "depthBounds"),
            (
                neighbours.any(|pair| writing(&pair[0]) != writing(&pair[1])),
                "independentBlend",
            ),
            (has_dual_sources, "dualSrcBlend"),
            (is_advanced, "VK_EXT_blend_operation_advanced"),
            (
                equations().any(|it| it.operation.is_optional()),
                "advancedBlendAllOperations",
            ),
            (graphics.logic_op.is_some(), "logicOp"),
        ];
        for (needed, name) in features {
            self.feature_if(needed, name)?;
        }
        if is_advanced {
            let targets = graphics.color_targets.len() as u64;
            self.limit("advancedBlendMaxColorAttachments", targets)?;
        }
        Ok(())
    }

    fn graphics(&self, graphics: &Graphics, pass: &Pass) -> Result<(), Unfit> {
        let has = |stage| pass.shaders.iter().any(|shader| shader.stage == stage);
        let multiview = graphics.view_mask != 0;

        let indirect = || graphics.draws.iter().filter(|draw| draw.indirect);
        let has_first_instance = |record: &DrawRecord| {
            matches!(
                record,
                DrawRecord::Vertices {
                    first_instance: 1..,
                    ..
                } | DrawRecord::Indexed {
                    first_instance: 1..,
                    ..
                }
            )
        };
        let primitive_rate = graphics
            .shading_rate
            .as_ref()
            .is_some_and(|rate| rate.from_primitive);
        let features = [
            (true, "VK_QUEUE_GRAPHICS_BIT"),
            (graphics.viewports.len() > 1, "multiViewport"),
            (graphics.sample_shading, "sampleRateShading"),
            (multiview && has(Stage::Hull), "multiviewTessellationShader"),
            (multiview && has(Stage::Geometry), "multiviewGeometryShader"),
            (multiview && has(Stage::Mesh), "multiviewMeshShader"),
            (
                indirect().any(|draw| draw.records.len() > 1),
                "multiDrawIndirect",
            ),
            (
                indirect()
                    .flat_map(|draw| &draw.records)
                    .any(has_first_instance),
                "drawIndirectFirstInstance",
            ),
            (
                graphics.conservative.is_some(),
                "VK_EXT_conservative_rasterization",
            ),
            (
                graphics.conservative == Some(Conservative::Underestimate),
                "primitiveUnderestimation",
            ),
            (
                graphics.shading_rate.is_some(),
                "pipelineFragmentShadingRate",
            ),
            (primitive_rate, "primitiveFragmentShadingRate"),
            (
                primitive_rate && has(Stage::Mesh),
                "primitiveFragmentShadingRateMeshShader",
            ),
            (graphics.density_map.is_some(), "fragmentDensityMap"),
            (
                graphics.density_map.is_some(),
                "fragmentDensityMapNonSubsampledImages",
            ),
        ];
        for (needed, name) in features {
            self.feature_if(needed, name)?;
        }
        self.limit("maxViewports", graphics.viewports.len() as u64)?;
        self.limit("maxColorAttachments", graphics.color_targets.len() as u64)?;
        let views = (u32::BITS - graphics.view_mask.leading_zeros()).into();
        let view_limit = if has(Stage::Mesh) {
            "maxMeshMultiviewViewCount"
        } else {
            "maxMultiviewViewCount"
        };
        self.limit(view_limit, views)?;
        match graphics.topology {
            Topology::Patches(points) => self.limit("maxTessellationPatchSize", points.into()),
            _ => Ok(()),
        }
    }
}
