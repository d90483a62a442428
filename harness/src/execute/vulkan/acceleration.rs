//! Builds acceleration structures on the device.

use super::Result;
use super::scope::Scope;
use crate::model::plan::{AccelerationStructure, Geometry, Instance, Primitives};
use ash::vk::{
    self, AccelerationStructureTypeKHR as Level, BuildAccelerationStructureFlagsKHR as BuildFlags,
};
use gpu_allocator::MemoryLocation;

/// What instances and transforms need, which is the most of any input.
const INPUT_ALIGNMENT: u64 = 16;

/// A geometry, and its count of primitives.
type Input = (vk::AccelerationStructureGeometryKHR<'static>, u32);

/// Records the builds, and returns the top level.
pub(super) fn build(
    scope: &mut Scope,
    structure: &AccelerationStructure,
) -> Result<vk::AccelerationStructureKHR> {
    let mut addresses = Vec::new();
    for geometries in &structure.bottom_levels {
        let inputs: Vec<_> = geometries
            .iter()
            .map(|geometry| geometry_input(scope, geometry))
            .collect::<Result<_>>()?;
        let bottom = build_level(scope, Level::BOTTOM_LEVEL, &inputs)?;
        let info =
            vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(bottom);
        // SAFETY: the scope owns the structure.
        addresses.push(unsafe {
            scope
                .device
                .structures
                .get_acceleration_structure_device_address(&info)
        });
    }
    scope.barrier();
    let words = structure
        .instances
        .iter()
        .flat_map(|instance| instance_words(instance, addresses[instance.bottom_level]));
    let instances =
        vk::AccelerationStructureGeometryInstancesDataKHR::default().data(upload(scope, words)?);
    let geometry = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::INSTANCES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
    build_level(
        scope,
        Level::TOP_LEVEL,
        &[(geometry, structure.instances.len() as u32)],
    )
}

/// A `VkAccelerationStructureInstanceKHR`.
fn instance_words(instance: &Instance, address: u64) -> impl Iterator<Item = u32> {
    let packed = |low: u32, high: u8| (low & 0x00FF_FFFF) | u32::from(high) << 24;
    instance.transform.map(f32::to_bits).into_iter().chain([
        packed(instance.custom_index, instance.mask),
        packed(instance.hit_group_offset, instance.flags),
        address as u32,
        (address >> 32) as u32,
    ])
}

fn geometry_input(scope: &mut Scope, geometry: &Geometry) -> Result<Input> {
    let (kind, data, count) = match &geometry.primitives {
        Primitives::Triangles {
            vertices,
            indices,
            transform,
        } => {
            let mut triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                .vertex_format(vk::Format::R32G32B32_SFLOAT)
                .vertex_data(upload(
                    scope,
                    vertices.as_flattened().iter().map(|value| value.to_bits()),
                )?)
                .vertex_stride(size_of::<[f32; 3]>() as u64)
                .max_vertex(vertices.len().saturating_sub(1) as u32)
                .index_type(vk::IndexType::NONE_KHR);
            if let Some(indices) = indices {
                triangles = triangles
                    .index_type(vk::IndexType::UINT32)
                    .index_data(upload(scope, indices.iter().copied())?);
            }
            if let Some(transform) = transform {
                triangles = triangles.transform_data(upload(scope, transform.map(f32::to_bits))?);
            }
            let count = indices.as_ref().map_or(vertices.len(), Vec::len) / 3;
            (
                vk::GeometryTypeKHR::TRIANGLES,
                vk::AccelerationStructureGeometryDataKHR { triangles },
                count,
            )
        }
        Primitives::Boxes(boxes) => {
            let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default()
                .data(upload(
                    scope,
                    boxes.as_flattened().iter().map(|value| value.to_bits()),
                )?)
                .stride(size_of::<[f32; 6]>() as u64);
            (
                vk::GeometryTypeKHR::AABBS,
                vk::AccelerationStructureGeometryDataKHR { aabbs },
                boxes.len(),
            )
        }
    };
    let mut flags = vk::GeometryFlagsKHR::empty();
    if geometry.opaque {
        flags |= vk::GeometryFlagsKHR::OPAQUE;
    }
    if !geometry.may_repeat_any_hit {
        flags |= vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION;
    }
    Ok((
        vk::AccelerationStructureGeometryKHR::default()
            .geometry_type(kind)
            .geometry(data)
            .flags(flags),
        count as u32,
    ))
}

fn upload(
    scope: &mut Scope,
    words: impl IntoIterator<Item = u32>,
) -> Result<vk::DeviceOrHostAddressConstKHR> {
    let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    let usage = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_KHR;
    let device_address = scope.addressed(&bytes, bytes.len() as u64, INPUT_ALIGNMENT, usage)?;
    Ok(vk::DeviceOrHostAddressConstKHR { device_address })
}

fn build_level(
    scope: &mut Scope,
    level: Level,
    inputs: &[Input],
) -> Result<vk::AccelerationStructureKHR> {
    let (device, (geometries, counts)): (_, (Vec<_>, Vec<_>)) =
        (scope.device, inputs.iter().copied().unzip());
    let keeps_positions =
        level == Level::BOTTOM_LEVEL && device.info.has("rayTracingPositionFetch");
    let build = vk::AccelerationStructureBuildGeometryInfoKHR::default()
        .ty(level)
        .flags(if keeps_positions {
            BuildFlags::ALLOW_DATA_ACCESS
        } else {
            BuildFlags::empty()
        })
        .geometries(&geometries);
    let mut sizes = vk::AccelerationStructureBuildSizesInfoKHR::default();
    let on_device = vk::AccelerationStructureBuildTypeKHR::DEVICE;
    // SAFETY: there is a count for each geometry.
    unsafe {
        device
            .structures
            .get_acceleration_structure_build_sizes(on_device, &build, &counts, &mut sizes)
    };
    let usage = vk::BufferUsageFlags::ACCELERATION_STRUCTURE_STORAGE_KHR
        | vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
    let storage = scope.buffer(
        sizes.acceleration_structure_size,
        usage,
        MemoryLocation::GpuOnly,
    )?;
    let info = vk::AccelerationStructureCreateInfoKHR::default()
        .buffer(storage.raw)
        .size(sizes.acceleration_structure_size)
        .ty(level);
    // SAFETY: the scope owns the buffer, and destroys the structure first.
    let created = unsafe { device.structures.create_acceleration_structure(&info, None) };
    let structure = scope.own("vkCreateAccelerationStructureKHR", created)?;
    let alignment = device.limit("minAccelerationStructureScratchOffsetAlignment");
    let device_address = scope.addressed(
        &[],
        sizes.build_scratch_size,
        alignment,
        vk::BufferUsageFlags::STORAGE_BUFFER,
    )?;
    let build = build
        .dst_acceleration_structure(structure)
        .scratch_data(vk::DeviceOrHostAddressKHR { device_address });
    let range =
        |&count| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
    let ranges: Vec<_> = counts.iter().map(range).collect();
    // SAFETY: the command buffer is recording, and the addresses are of the scope's buffers, of the
    // sizes asked for.
    unsafe {
        device
            .structures
            .cmd_build_acceleration_structures(scope.commands(), &[build], &[&ranges])
    };
    Ok(structure)
}
