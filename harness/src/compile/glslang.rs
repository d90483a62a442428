//! The calls of the linked shaderc, for GLSL and for HLSL. [`super::isolated`] guards them.

use super::target::Target;
use super::{Includes, flag_values};
use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::source::{Language, Source};

use hlslc::builtins::Stage;
use shaderc::{EnvVersion, ShaderKind, SpirvVersion};
use std::path::Path;
use std::sync::LazyLock;

const MAX_INCLUDE_DEPTH: usize = 200;

/// glslang recurses once for each term of an expression, with no limit of its own: a sum of 5,000
/// overflows a thread's usual stack. Stack that is never touched costs nothing.
const STACK_BYTES: usize = 64 << 20;

static COMPILER: LazyLock<shaderc::Result<shaderc::Compiler>> =
    LazyLock::new(shaderc::Compiler::new);

pub(super) fn compile(source: &Source, flags: &[String]) -> Result<Vec<u8>, Outcome> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || compile_on_this_thread(source, flags))
            .map_err(|error| {
                Outcome::new(Kind::HarnessError, format!("cannot start shaderc: {error}"))
            })?;
        thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn compile_on_this_thread(source: &Source, flags: &[String]) -> Result<Vec<u8>, Outcome> {
    let compiler = COMPILER.as_ref().map_err(unavailable)?;
    let mut options = shaderc::CompileOptions::new().map_err(|error| unavailable(&error))?;
    let stage = source
        .stage
        .ok_or_else(|| Outcome::skip(SkipCause::Compiler, "shaderc cannot compile a library"))?;

    let mut target = Target::of(source, flags)?;
    if source.language() == Some(Language::Hlsl) {
        // The HLSL front end declares buffers in a way that SPIR-V 1.4 removed.
        target = target.min(Target::VULKAN_1_1);
    }
    set_target(&mut options, target);
    for definition in flag_values(flags, "-D") {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        options.add_macro_definition(name, Some(value));
    }
    options.set_include_callback(|name, _, from, depth| {
        if depth > MAX_INCLUDE_DEPTH {
            return Err(format!(
                "includes nest deeper than the limit of {MAX_INCLUDE_DEPTH}"
            ));
        }
        match Includes::of(source, flags).find(Path::new(from), name) {
            Ok(Some(included)) => Ok(shaderc::ResolvedInclude {
                resolved_name: included.path.to_string_lossy().into_owned(),
                content: included.text,
            }),
            Ok(None) => Err("no such file".to_owned()),
            Err(error) => Err(error.to_string()),
        }
    });
    options.set_auto_bind_uniforms(true);
    if flags.iter().any(|flag| flag == Source::LINES) {
        options.set_generate_debug_info();
    }

    let mut entry = "main";
    if source.language() == Some(Language::Hlsl) {
        if stage >= Stage::Amplification {
            return Err(Outcome::skip(
                SkipCause::Compiler,
                format!("shaderc's HLSL front end has no {} stage", stage.name()),
            ));
        }
        options.set_source_language(shaderc::SourceLanguage::HLSL);
        options.set_auto_map_locations(true);
        options.set_invert_y(flags.iter().any(|flag| flag == "-fvk-invert-y"));
        entry = flag_values(flags, "-E").pop().unwrap_or(entry);
    }
    let path = source.path.to_string_lossy();
    if source.text().contains('\0') || entry.contains('\0') {
        return Err(Outcome::new(
            Kind::CompileError,
            format!("{path}: the source holds a NUL character"),
        ));
    }
    match compiler.compile_into_spirv(
        &source.text(),
        shader_kind(stage),
        &path,
        entry,
        Some(&options),
    ) {
        Ok(artifact) => Ok(artifact.as_binary_u8().to_vec()),
        Err(error) => Err(Outcome::new(
            Kind::CompileError,
            format!("shaderc: {error}").trim_end(),
        )),
    }
}

fn unavailable(error: &shaderc::Error) -> Outcome {
    Outcome::new(Kind::HarnessError, format!("shaderc: {error}"))
}

fn set_target(options: &mut shaderc::CompileOptions, target: Target) {
    use {EnvVersion::*, SpirvVersion::*};
    let vulkan = [Vulkan1_0, Vulkan1_1, Vulkan1_2, Vulkan1_3][usize::from(target.vulkan_minor())];
    let spirv = [V1_0, V1_1, V1_2, V1_3, V1_4, V1_5, V1_6][usize::from(target.spirv_minor())];
    options.set_target_env(shaderc::TargetEnv::Vulkan, vulkan as u32);
    options.set_target_spirv(spirv);
}

fn shader_kind(stage: Stage) -> ShaderKind {
    match stage {
        Stage::Vertex => ShaderKind::Vertex,
        Stage::Hull => ShaderKind::TessControl,
        Stage::Domain => ShaderKind::TessEvaluation,
        Stage::Geometry => ShaderKind::Geometry,
        Stage::Pixel => ShaderKind::Fragment,
        Stage::Compute => ShaderKind::Compute,
        Stage::Amplification => ShaderKind::Task,
        Stage::Mesh => ShaderKind::Mesh,
        Stage::RayGeneration => ShaderKind::RayGeneration,
        Stage::Intersection => ShaderKind::Intersection,
        Stage::AnyHit => ShaderKind::AnyHit,
        Stage::ClosestHit => ShaderKind::ClosestHit,
        Stage::Miss => ShaderKind::Miss,
        Stage::Callable => ShaderKind::Callable,
    }
}
