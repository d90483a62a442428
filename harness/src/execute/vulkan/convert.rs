//! The plan's enumerations as Vulkan's.

use super::Result;
use crate::model::plan::*;
use ash::vk;
use hlslc::builtins::Stage;

pub(super) fn format(format: Format) -> Result<vk::Format> {
    match Format::all().iter().position(|&known| known == format) {
        Some(index) => Ok(vk::Format::from_raw(index as i32 + 1)),
        None => Err(Execution::Error(format!("Vulkan has no format {format}"))),
    }
}

/// The aspect that holds `Texels::data`.
pub(super) fn main_aspect(format: Format) -> vk::ImageAspectFlags {
    if format.is_color() {
        vk::ImageAspectFlags::COLOR
    } else if format.has_depth() {
        vk::ImageAspectFlags::DEPTH
    } else {
        vk::ImageAspectFlags::STENCIL
    }
}

pub(super) fn aspects(format: Format) -> vk::ImageAspectFlags {
    if format.has_second_aspect() {
        vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL
    } else {
        main_aspect(format)
    }
}

pub(super) fn blend_factor(factor: BlendFactor) -> vk::BlendFactor {
    vk::BlendFactor::from_raw(factor as i32)
}

pub(super) fn blend_op(operation: BlendOp) -> vk::BlendOp {
    vk::BlendOp::from_raw(match operation {
        BlendOp::Basic(basic) => basic as i32,
        BlendOp::Advanced(index) => vk::BlendOp::ZERO_EXT.as_raw() + i32::from(index),
    })
}

pub(super) fn logic_op(operation: LogicOp) -> vk::LogicOp {
    vk::LogicOp::from_raw(operation as i32)
}

pub(super) fn border_color(border: Border) -> vk::BorderColor {
    vk::BorderColor::from_raw(border as i32)
}

pub(super) fn descriptor_type(descriptor: Descriptor) -> vk::DescriptorType {
    match descriptor {
        Descriptor::UniformBuffer(range) if range.dynamic_offset.is_some() => {
            vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC
        }
        Descriptor::StorageBuffer(range) if range.dynamic_offset.is_some() => {
            vk::DescriptorType::STORAGE_BUFFER_DYNAMIC
        }
        _ => static_descriptor_type(descriptor),
    }
}

pub(super) fn image_type(kind: ImageKind) -> vk::ImageType {
    match kind {
        ImageKind::D1 | ImageKind::D1Array => vk::ImageType::TYPE_1D,
        ImageKind::D3 => vk::ImageType::TYPE_3D,
        _ => vk::ImageType::TYPE_2D,
    }
}

pub(super) fn stage(stage: Stage) -> vk::ShaderStageFlags {
    use vk::ShaderStageFlags as Flags;
    match stage {
        Stage::Vertex => Flags::VERTEX,
        Stage::Hull => Flags::TESSELLATION_CONTROL,
        Stage::Domain => Flags::TESSELLATION_EVALUATION,
        Stage::Geometry => Flags::GEOMETRY,
        Stage::Pixel => Flags::FRAGMENT,
        Stage::Compute => Flags::COMPUTE,
        Stage::Amplification => Flags::TASK_EXT,
        Stage::Mesh => Flags::MESH_EXT,
        Stage::RayGeneration => Flags::RAYGEN_KHR,
        Stage::Intersection => Flags::INTERSECTION_KHR,
        Stage::AnyHit => Flags::ANY_HIT_KHR,
        Stage::ClosestHit => Flags::CLOSEST_HIT_KHR,
        Stage::Miss => Flags::MISS_KHR,
        Stage::Callable => Flags::CALLABLE_KHR,
    }
}

/// Defines a function for each table, which pairs the plan's variants with Vulkan's constants.
macro_rules! conversions {
    ($($function:ident: $from:ident => $to:ident { $($variant:ident $constant:ident),* })*) => {
        $(pub(super) fn $function(value: $from) -> vk::$to {
            match value {
                $($from::$variant { .. } => vk::$to::$constant,)*
            }
        })*
    };
}

conversions! {
    view_type: ImageKind => ImageViewType {
        D1 TYPE_1D, D1Array TYPE_1D_ARRAY, D2 TYPE_2D, D2Array TYPE_2D_ARRAY, D3 TYPE_3D, Cube CUBE,
        CubeArray CUBE_ARRAY
    }
    filter: Filter => Filter { Nearest NEAREST, Linear LINEAR }
    mipmap_mode: Filter => SamplerMipmapMode { Nearest NEAREST, Linear LINEAR }
    address_mode: AddressMode => SamplerAddressMode {
        Clamp CLAMP_TO_EDGE, Repeat REPEAT, Mirror MIRRORED_REPEAT, Border CLAMP_TO_BORDER,
        MirrorOnce MIRROR_CLAMP_TO_EDGE
    }
    compare_op: CompareOp => CompareOp {
        Never NEVER, Less LESS, Equal EQUAL, LessOrEqual LESS_OR_EQUAL, Greater GREATER,
        NotEqual NOT_EQUAL, GreaterOrEqual GREATER_OR_EQUAL, Always ALWAYS
    }
    stencil_op: StencilOp => StencilOp {
        Keep KEEP, Zero ZERO, Replace REPLACE, Increment INCREMENT_AND_CLAMP,
        Decrement DECREMENT_AND_CLAMP, Invert INVERT, IncrementAndWrap INCREMENT_AND_WRAP,
        DecrementAndWrap DECREMENT_AND_WRAP
    }
    topology: Topology => PrimitiveTopology {
        Points POINT_LIST, Lines LINE_LIST, LineStrip LINE_STRIP, Triangles TRIANGLE_LIST,
        TriangleStrip TRIANGLE_STRIP, TriangleFan TRIANGLE_FAN,
        LinesWithAdjacency LINE_LIST_WITH_ADJACENCY,
        TrianglesWithAdjacency TRIANGLE_LIST_WITH_ADJACENCY, Patches PATCH_LIST,
        LineStripWithAdjacency LINE_STRIP_WITH_ADJACENCY,
        TriangleStripWithAdjacency TRIANGLE_STRIP_WITH_ADJACENCY
    }
    front_face: FrontFace => FrontFace { CounterClockwise COUNTER_CLOCKWISE, Clockwise CLOCKWISE }
    cull_mode: Cull => CullModeFlags {
        None NONE, Front FRONT, Back BACK, FrontAndBack FRONT_AND_BACK
    }
    polygon_mode: PolygonMode => PolygonMode { Fill FILL, Line LINE, Point POINT }
    static_descriptor_type: Descriptor => DescriptorType {
        UniformBuffer UNIFORM_BUFFER, StorageBuffer STORAGE_BUFFER,
        UniformTexelBuffer UNIFORM_TEXEL_BUFFER, StorageTexelBuffer STORAGE_TEXEL_BUFFER,
        SampledImage SAMPLED_IMAGE, StorageImage STORAGE_IMAGE, InputAttachment INPUT_ATTACHMENT,
        Sampler SAMPLER, CombinedImageSampler COMBINED_IMAGE_SAMPLER,
        AccelerationStructure ACCELERATION_STRUCTURE_KHR
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_is_the_one_of_that_name() {
        for &own in Format::all() {
            assert_eq!(format!("{:?}", format(own).unwrap()), own.to_string());
        }
        assert_eq!(
            Format::all().len() as i32,
            vk::Format::D32_SFLOAT_S8_UINT.as_raw()
        );
    }

    /// Reading Vulkan's name of each number gives the value that has the number.
    fn check_numbers<T: std::str::FromStr, V: PartialEq + std::fmt::Debug>(
        count: i32,
        from_raw: fn(i32) -> V,
        convert: fn(T) -> V,
    ) {
        for theirs in (0..count).map(from_raw) {
            let own = format!("{theirs:?}").to_lowercase().parse().ok();
            assert_eq!(own.map(convert), Some(theirs));
        }
    }

    #[test]
    fn the_enumerations_that_are_cast_have_vulkans_order() {
        check_numbers(19, vk::BlendFactor::from_raw, blend_factor);
        check_numbers(5, vk::BlendOp::from_raw, |basic| {
            blend_op(BlendOp::Basic(basic))
        });
        check_numbers(16, vk::LogicOp::from_raw, logic_op);
        check_numbers(6, vk::BorderColor::from_raw, border_color);
        for (index, name) in (0..).zip(ADVANCED_BLEND_OPS) {
            let theirs = blend_op(BlendOp::Advanced(index));
            assert_eq!(format!("{theirs:?}"), format!("{name}_EXT"));
        }
    }
}
