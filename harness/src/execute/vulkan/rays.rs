//! A ray-tracing pass: its pipeline and shader binding table.

use super::descriptors::Bound;
use super::post_mortem::Call;
use super::scope::Scope;
use super::shaders::Stages;
use super::{Called, Result};
use crate::model::plan::{HitGroup, RayTracing, Record};
use ash::vk::{self, RayTracingShaderGroupTypeKHR as GroupType};
use std::collections::BTreeMap;

/// One record of a shader binding table. Each has a shader group of its own.
struct TableEntry<'a> {
    /// The group names shaders by their indices in the pass.
    group: vk::RayTracingShaderGroupCreateInfoKHR<'static>,
    data: &'a [u8],
    /// The library that holds the group, or `None` for the pipeline itself.
    library: Option<usize>,
}

pub(super) struct Trace {
    pipeline: vk::Pipeline,
    /// The tables for ray generation, misses, hits and callable shaders.
    regions: Vec<vk::StridedDeviceAddressRegionKHR>,
    size: [u32; 3],
}

impl Trace {
    pub fn new(
        scope: &mut Scope,
        tracing: &RayTracing,
        stages: &Stages,
        layout: vk::PipelineLayout,
    ) -> Result<Trace> {
        let tables = tables(tracing);
        let entries: Vec<_> = tables.iter().flatten().collect();
        let linker = Linker {
            tracing,
            entries: &entries,
            stages,
            layout,
        };
        let (pipeline, order) = linker.link(scope, None)?;
        let handle_bytes = scope.device.limit("shaderGroupHandleSize") as usize;
        let (count, bytes) = (order.len() as u32, order.len() * handle_bytes);
        // SAFETY: the pipeline has this many groups, with those of its libraries.
        let handles = unsafe {
            scope
                .device
                .rays
                .get_ray_tracing_shader_group_handles(pipeline, 0, count, bytes)
        };
        let handles = handles.called("vkGetRayTracingShaderGroupHandlesKHR")?;
        // The handles come in the order of the groups, and the tables need that of the entries.
        let by_entry: BTreeMap<_, _> = order
            .iter()
            .zip(handles.chunks_exact(handle_bytes))
            .collect();
        let mut handles = by_entry.into_values();
        let regions = tables
            .iter()
            .map(|table| upload(scope, table, handle_bytes, &mut handles));
        Ok(Trace {
            pipeline,
            regions: regions.collect::<Result<_>>()?,
            size: tracing.size,
        })
    }

    pub fn record(&self, scope: &Scope, bound: &Bound) -> Result<()> {
        bound.bind(scope, vk::PipelineBindPoint::RAY_TRACING_KHR, self.pipeline)?;
        let (regions, [x, y, z]) = (&self.regions, self.size);
        // SAFETY: the command buffer is recording, with the pipeline bound, and the regions are
        // the scope's buffers.
        unsafe {
            scope.device.rays.cmd_trace_rays(
                scope.commands(),
                &regions[0],
                &regions[1],
                &regions[2],
                &regions[3],
                x,
                y,
                z,
            )
        };
        Ok(())
    }
}

struct Linker<'a> {
    tracing: &'a RayTracing,
    entries: &'a [&'a TableEntry<'a>],
    stages: &'a Stages,
    layout: vk::PipelineLayout,
}

impl Linker<'_> {
    /// Creates a library, or for `None` the pipeline. Also returns the indices of the entries in
    /// the order of its groups: its own, and then those of each library that it links.
    fn link(
        &self,
        scope: &mut Scope,
        library: Option<usize>,
    ) -> Result<(vk::Pipeline, Vec<usize>)> {
        let is_own = |&entry: &usize| self.entries[entry].library == library;
        let own: Vec<_> = (0..self.entries.len()).filter(is_own).collect();
        let (mut order, mut linked) = (own.clone(), Vec::new());
        let list = self
            .tracing
            .libraries
            .iter()
            .flat_map(|libraries| &libraries.list);
        for (index, inner) in list.enumerate() {
            if inner.parent == library {
                let (pipeline, entries) = self.link(scope, Some(index))?;
                linked.push(pipeline);
                order.extend(entries);
            }
        }
        Ok((self.create(scope, library, &own, &linked)?, order))
    }

    fn create(
        &self,
        scope: &mut Scope,
        library: Option<usize>,
        entries: &[usize],
        linked: &[vk::Pipeline],
    ) -> Result<vk::Pipeline> {
        let linked_info = vk::PipelineLibraryCreateInfoKHR::default().libraries(linked);
        let interface = self.tracing.libraries.as_ref().map(|libraries| {
            vk::RayTracingPipelineInterfaceCreateInfoKHR::default()
                .max_pipeline_ray_payload_size(libraries.max_payload_bytes)
                .max_pipeline_ray_hit_attribute_size(libraries.max_attribute_bytes)
        });
        let _call = Call::start("vkCreateRayTracingPipelinesKHR");
        let created = self.stages.with_infos(|all| {
            let is_own = |&shader: &usize| self.tracing.library_of(shader) == library;
            let shaders: Vec<_> = (0..all.len()).filter(is_own).collect();
            let stages: Vec<_> = shaders.iter().map(|&shader| all[shader]).collect();
            let group = |&entry: &usize| renumbered(self.entries[entry].group, &shaders);
            let groups: Vec<_> = entries.iter().map(group).collect();
            let mut info = vk::RayTracingPipelineCreateInfoKHR::default()
                .stages(&stages)
                .groups(&groups)
                .max_pipeline_ray_recursion_depth(self.tracing.max_recursion)
                .layout(self.layout);
            if library.is_some() {
                info = info.flags(vk::PipelineCreateFlags::LIBRARY_KHR);
            }
            if let Some(interface) = &interface {
                info = info.library_info(&linked_info).library_interface(interface);
            }
            let (no_deferral, no_cache) = Default::default();
            // SAFETY: the structure borrows what it points to, and the scope owns its handles.
            unsafe {
                scope
                    .device
                    .rays
                    .create_ray_tracing_pipelines(no_deferral, no_cache, &[info], None)
            }
        });
        scope.own_pipeline("vkCreateRayTracingPipelinesKHR", created)
    }
}

/// The group with its shaders as places in `shaders`.
fn renumbered<'a>(
    mut group: vk::RayTracingShaderGroupCreateInfoKHR<'a>,
    shaders: &[usize],
) -> vk::RayTracingShaderGroupCreateInfoKHR<'a> {
    for index in [
        &mut group.general_shader,
        &mut group.closest_hit_shader,
        &mut group.any_hit_shader,
        &mut group.intersection_shader,
    ] {
        let place = shaders.iter().position(|&shader| shader == *index as usize);
        *index = place.map_or(vk::SHADER_UNUSED_KHR, |place| place as u32);
    }
    group
}

fn tables<'a>(tracing: &'a RayTracing) -> [Vec<TableEntry<'a>>; 4] {
    let general = |record: &'a Record<usize>| TableEntry {
        group: hit_group(HitGroup::default())
            .ty(GroupType::GENERAL)
            .general_shader(record.shader as u32),
        data: &record.data,
        library: tracing.library_of(record.shader),
    };
    let hit = |record: &'a Record<HitGroup>| TableEntry {
        group: hit_group(record.shader),
        data: &record.data,
        library: record
            .shader
            .shaders()
            .find_map(|shader| tracing.library_of(shader)),
    };
    [
        vec![general(&tracing.ray_generation)],
        tracing.miss.iter().map(general).collect(),
        tracing.hit.iter().map(hit).collect(),
        tracing.callable.iter().map(general).collect(),
    ]
}

fn hit_group(group: HitGroup) -> vk::RayTracingShaderGroupCreateInfoKHR<'static> {
    let index = |shader: Option<usize>| shader.map_or(vk::SHADER_UNUSED_KHR, |index| index as u32);
    vk::RayTracingShaderGroupCreateInfoKHR::default()
        .ty(if group.intersection.is_some() {
            GroupType::PROCEDURAL_HIT_GROUP
        } else {
            GroupType::TRIANGLES_HIT_GROUP
        })
        .general_shader(vk::SHADER_UNUSED_KHR)
        .closest_hit_shader(index(group.closest_hit))
        .any_hit_shader(index(group.any_hit))
        .intersection_shader(index(group.intersection))
}

/// Puts one table in a buffer. Each record takes the next of `handles`.
fn upload<'a>(
    scope: &mut Scope,
    table: &[TableEntry],
    handle_bytes: usize,
    handles: &mut impl Iterator<Item = &'a [u8]>,
) -> Result<vk::StridedDeviceAddressRegionKHR> {
    let Some(longest) = table.iter().map(|entry| entry.data.len()).max() else {
        return Ok(Default::default());
    };
    let stride = (handle_bytes + longest)
        .next_multiple_of(scope.device.limit("shaderGroupHandleAlignment") as usize);
    let mut bytes = Vec::new();
    for (entry, handle) in table.iter().zip(handles) {
        bytes.extend([handle, entry.data].concat());
        bytes.resize(bytes.len().next_multiple_of(stride), 0);
    }
    let (size, alignment) = (
        bytes.len() as u64,
        scope.device.limit("shaderGroupBaseAlignment"),
    );
    let device_address = scope.addressed(
        &bytes,
        size,
        alignment,
        vk::BufferUsageFlags::SHADER_BINDING_TABLE_KHR,
    )?;
    Ok(vk::StridedDeviceAddressRegionKHR {
        device_address,
        stride: stride as u64,
        size,
    })
}
