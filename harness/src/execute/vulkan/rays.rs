//! A ray-tracing pass: its pipeline and shader binding table.

use super::descriptors::Bound;
use super::scope::Scope;
use super::shaders::Stages;
use super::{Called, Result};
use crate::model::plan::{HitGroup, RayTracing, Record};
use ash::vk::{self, RayTracingShaderGroupTypeKHR as GroupType};

/// A group of its own for each record of a table, with the record's data.
type Table<'a> = Vec<(vk::RayTracingShaderGroupCreateInfoKHR<'static>, &'a [u8])>;

pub(super) fn record(
    scope: &mut Scope,
    tracing: &RayTracing,
    stages: &Stages,
    bound: &Bound,
) -> Result<()> {
    let device = scope.device;
    let tables: [Table; 4] = [
        general_table(std::slice::from_ref(&tracing.ray_generation)),
        general_table(&tracing.miss),
        tracing
            .hit
            .iter()
            .map(|record| (hit_group(record.shader), &record.data[..]))
            .collect(),
        general_table(&tracing.callable),
    ];
    let groups: Vec<_> = tables.iter().flatten().map(|(group, _)| *group).collect();
    let created = stages.with_infos(|stages| {
        let info = vk::RayTracingPipelineCreateInfoKHR::default()
            .stages(stages)
            .groups(&groups)
            .max_pipeline_ray_recursion_depth(tracing.max_recursion)
            .layout(bound.layout);
        // SAFETY: the structure borrows what it points to, and the scope owns its handles.
        unsafe {
            device.rays.create_ray_tracing_pipelines(
                Default::default(),
                Default::default(),
                &[info],
                None,
            )
        }
    });
    let pipeline = scope.own_pipeline("vkCreateRayTracingPipelinesKHR", created)?;
    let handle_bytes = device.limit("shaderGroupHandleSize") as usize;
    // SAFETY: the pipeline has this many groups.
    let handles = unsafe {
        device.rays.get_ray_tracing_shader_group_handles(
            pipeline,
            0,
            groups.len() as u32,
            groups.len() * handle_bytes,
        )
    };
    let handles = handles.called("vkGetRayTracingShaderGroupHandlesKHR")?;
    let mut handles = handles.chunks_exact(handle_bytes);
    let regions = tables
        .iter()
        .map(|table| upload(scope, table, handle_bytes, &mut handles));
    let regions: Vec<_> = regions.collect::<Result<_>>()?;
    bound.bind(scope, vk::PipelineBindPoint::RAY_TRACING_KHR, pipeline)?;
    let [x, y, z] = tracing.size;
    // SAFETY: the command buffer is recording, with the pipeline bound, and the regions are the scope's buffers.
    unsafe {
        device.rays.cmd_trace_rays(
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

fn general_table(records: &[Record<usize>]) -> Table<'_> {
    let group = |shader| {
        hit_group(HitGroup::default())
            .ty(GroupType::GENERAL)
            .general_shader(shader as u32)
    };
    records
        .iter()
        .map(|record| (group(record.shader), &record.data[..]))
        .collect()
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

/// Takes the next handle for each record.
fn upload<'a>(
    scope: &mut Scope,
    table: &Table,
    handle_bytes: usize,
    handles: &mut impl Iterator<Item = &'a [u8]>,
) -> Result<vk::StridedDeviceAddressRegionKHR> {
    let Some(longest) = table.iter().map(|(_, data)| data.len()).max() else {
        return Ok(Default::default());
    };
    let stride = (handle_bytes + longest)
        .next_multiple_of(scope.device.limit("shaderGroupHandleAlignment") as usize);
    let mut bytes = Vec::new();
    for ((_, data), handle) in table.iter().zip(handles) {
        bytes.extend([handle, data].concat());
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
