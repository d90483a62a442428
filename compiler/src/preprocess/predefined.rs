//! The macros that DXC defines, which shaders test to find their target.

use crate::Options;
use crate::builtins::Stage;
use crate::options::Language;

const LIBRARY: u32 = 6;

/// Direct3D's number for a stage.
fn stage_number(stage: Stage) -> u32 {
    match stage {
        Stage::Pixel => 0,
        Stage::Vertex => 1,
        Stage::Geometry => 2,
        Stage::Hull => 3,
        Stage::Domain => 4,
        Stage::Compute => 5,
        Stage::Mesh => 13,
        Stage::Amplification => 14,
        _ => LIBRARY,
    }
}

pub fn value(name: &str, options: &Options) -> Option<u32> {
    Some(match name.strip_prefix("__")? {
        "spirv__" | "hlsl_dx_compiler" | "hlslc__" | "SPIRV_MAJOR_VERSION__" => 1,
        // The release of DXC whose meanings these are.
        "DXC_VERSION_MAJOR" => 1,
        "DXC_VERSION_MINOR" => 8,
        "DXC_VERSION_RELEASE" | "DXC_VERSION_COMMITS" => 0,
        "SPIRV_MINOR_VERSION__" => options.spirv_minor.into(),
        "HLSL_VERSION" => match options.language {
            Language::Hlsl2016 => 2016,
            Language::Hlsl2017 => 2017,
            Language::Hlsl2018 => 2018,
            Language::Hlsl2021 => 2021,
            Language::Hlsl202x => 2029,
        },
        "HLSL_ENABLE_16_BIT" if options.native_16_bit => 1,
        "SHADER_TARGET_MAJOR" => 6,
        "SHADER_TARGET_MINOR" => options.shader_model,
        "SHADER_TARGET_STAGE" => options.stage.map_or(LIBRARY, stage_number),
        "SHADER_STAGE_LIBRARY" => LIBRARY,
        other => stage_number(Stage::from_name(
            &other.strip_prefix("SHADER_STAGE_")?.to_lowercase(),
        )?),
    })
}
