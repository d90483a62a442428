//! The plan's enumerations as Vulkan's.

use super::Result;
use crate::model::plan::{
    AddressMode, CompareOp, Cull, Descriptor, Execution, Filter, Format, FrontFace, ImageKind,
    Numeric, StencilOp, Topology,
};
use ash::vk;
use hlslc::builtins::Stage;

pub(super) fn format(format: Format) -> Result<vk::Format> {
    use Numeric::*;
    let (channels, bits, numeric) = match format {
        Format::D16Unorm => return Ok(vk::Format::D16_UNORM),
        Format::D32Float => return Ok(vk::Format::D32_SFLOAT),
        Format::D32FloatS8Uint => return Ok(vk::Format::D32_SFLOAT_S8_UINT),
        Format::Color {
            channels,
            bits,
            numeric,
        } => (channels, bits, numeric),
    };
    // For each size and count of channels, Vulkan numbers the numeric types consecutively.
    let firsts = match bits {
        8 => [
            vk::Format::R8_UNORM,
            vk::Format::R8G8_UNORM,
            vk::Format::R8G8B8_UNORM,
            vk::Format::R8G8B8A8_UNORM,
        ],
        16 => [
            vk::Format::R16_UNORM,
            vk::Format::R16G16_UNORM,
            vk::Format::R16G16B16_UNORM,
            vk::Format::R16G16B16A16_UNORM,
        ],
        32 => [
            vk::Format::R32_UINT,
            vk::Format::R32G32_UINT,
            vk::Format::R32G32B32_UINT,
            vk::Format::R32G32B32A32_UINT,
        ],
        _ => [
            vk::Format::R64_UINT,
            vk::Format::R64G64_UINT,
            vk::Format::R64G64B64_UINT,
            vk::Format::R64G64B64A64_UINT,
        ],
    };
    let step = match (bits, numeric) {
        (8 | 16, Unorm) | (32 | 64, Uint) => Some(0),
        (8 | 16, Snorm) | (32 | 64, Sint) => Some(1),
        (32 | 64, Float) => Some(2),
        (8 | 16, Uint) => Some(4),
        (8 | 16, Sint) => Some(5),
        (16, Float) => Some(6),
        _ => None,
    };
    match firsts.get(usize::from(channels).wrapping_sub(1)).zip(step) {
        Some((first, step)) => Ok(vk::Format::from_raw(first.as_raw() + step)),
        None => Err(Execution::Error(format!(
            "Vulkan has no format of {channels} {bits}-bit {numeric:?} channels"
        ))),
    }
}

/// The aspect that holds `Texels::data`.
pub(super) fn main_aspect(format: Format) -> vk::ImageAspectFlags {
    match format {
        Format::Color { .. } => vk::ImageAspectFlags::COLOR,
        _ => vk::ImageAspectFlags::DEPTH,
    }
}

pub(super) fn aspects(format: Format) -> vk::ImageAspectFlags {
    match format {
        Format::D32FloatS8Uint => vk::ImageAspectFlags::DEPTH | vk::ImageAspectFlags::STENCIL,
        _ => main_aspect(format),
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
        Never NEVER, Less LESS, Equal EQUAL, LessOrEqual LESS_OR_EQUAL, Greater GREATER, NotEqual NOT_EQUAL,
        GreaterOrEqual GREATER_OR_EQUAL, Always ALWAYS
    }
    stencil_op: StencilOp => StencilOp {
        Keep KEEP, Zero ZERO, Replace REPLACE, Increment INCREMENT_AND_CLAMP, Decrement DECREMENT_AND_CLAMP,
        Invert INVERT
    }
    topology: Topology => PrimitiveTopology {
        Points POINT_LIST, Lines LINE_LIST, LineStrip LINE_STRIP, Triangles TRIANGLE_LIST,
        TriangleStrip TRIANGLE_STRIP, TriangleFan TRIANGLE_FAN, LinesWithAdjacency LINE_LIST_WITH_ADJACENCY,
        TrianglesWithAdjacency TRIANGLE_LIST_WITH_ADJACENCY, Patches PATCH_LIST
    }
    front_face: FrontFace => FrontFace { CounterClockwise COUNTER_CLOCKWISE, Clockwise CLOCKWISE }
    cull_mode: Cull => CullModeFlags { None NONE, Front FRONT, Back BACK }
    descriptor_type: Descriptor => DescriptorType {
        UniformBuffer UNIFORM_BUFFER, StorageBuffer STORAGE_BUFFER, UniformTexelBuffer UNIFORM_TEXEL_BUFFER,
        StorageTexelBuffer STORAGE_TEXEL_BUFFER, SampledImage SAMPLED_IMAGE, StorageImage STORAGE_IMAGE,
        InputAttachment INPUT_ATTACHMENT, Sampler SAMPLER, CombinedImageSampler COMBINED_IMAGE_SAMPLER,
        AccelerationStructure ACCELERATION_STRUCTURE_KHR
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_colour_format_is_the_one_of_that_name() {
        use Numeric::*;
        let mut found = 0;
        for (numeric, suffix) in [
            (Unorm, "UNORM"),
            (Snorm, "SNORM"),
            (Uint, "UINT"),
            (Sint, "SINT"),
            (Float, "SFLOAT"),
        ] {
            for (bits, channels) in [8, 16, 24, 32, 64]
                .into_iter()
                .flat_map(|bits| (0..6).map(move |n| (bits, n)))
            {
                if let Ok(format) = format(Format::Color {
                    channels,
                    bits,
                    numeric,
                }) {
                    let prefix: String = "RGBA"
                        .chars()
                        .take(channels.into())
                        .map(|c| format!("{c}{bits}"))
                        .collect();
                    assert_eq!(format!("{format:?}"), format!("{prefix}_{suffix}"));
                    found += 1;
                }
            }
        }
        assert_eq!(found, 4 * (4 + 5 + 3 + 3));
    }
}
