//! What to compile for one shader of a case.

use super::expand::macro_name;
use super::spec::{ShaderSpec, Spec};
use crate::model::case::NotRun;
use crate::model::outcome::SkipCause;
use crate::model::plan::Module;
use crate::model::source::{Language, Source};
use crate::support::yaml;
use hlslc::builtins::Stage;

use std::collections::BTreeSet;

/// `shader` is one of `pass`'s.
pub(super) fn source(
    pass: &Spec,
    name: &str,
    shader: &ShaderSpec,
    language: Language,
) -> Result<Source, NotRun> {
    if let Some(path) = &shader.spirv {
        return Ok(Source::binary(
            path.clone(),
            Module::read(path).map_err(NotRun::Fail)?,
        ));
    }
    let stage = shader.stage().map_err(NotRun::Fail)?;
    let path = match language {
        Language::Hlsl => shader.hlsl.clone(),
        Language::Glsl => shader.glsl.clone().filter(|_| pass.no_twin.is_none()),
    };
    let reason = || {
        pass.no_twin
            .clone()
            .unwrap_or_else(|| format!("the shader `{name}` has no `glsl`"))
    };
    let path = path
        .ok_or_else(|| NotRun::Skip(SkipCause::Compiler, format!("no GLSL twin: {}", reason())))?;
    let is_library =
        language == Language::Hlsl && (stage.is_ray_tracing() || shader.library == Some(true));
    let is_recent = stage.is_ray_tracing() || pass.shaders.iter().any(is_mesh);

    let mut flags = Vec::new();
    if language == Language::Hlsl {
        let model = pass
            .shader_model
            .as_deref()
            .unwrap_or(if is_recent || is_library {
                "6.5"
            } else {
                "6.0"
            });
        let profile = if is_library { "lib" } else { stage.profile() };
        flags.extend([
            "-T".into(),
            format!("{profile}_{}", model.replace('.', "_")),
        ]);
        if !is_library {
            flags.extend(["-E".into(), shader.entry().into()]);
        }
    }
    let vulkan = pass.vulkan.as_deref().or(is_recent.then_some("1.2"));
    flags.extend(vulkan.map(|version| format!("-fspv-target-env=vulkan{version}")));
    // The entry points of a `library` come from one module, so it is compiled alike for each.
    if language == Language::Glsl || shader.library != Some(true) {
        let names = BTreeSet::from([stage.name(), name].map(|name| macro_name("shader", name)));
        flags.extend(names.iter().map(|name| format!("-D{name}=1")));
    }
    let inherited = pass
        .defines
        .iter()
        .filter(|(name, _)| shader.defines.get(name).is_none());
    flags.extend(
        inherited
            .chain(shader.defines.iter())
            .map(|(name, value)| format!("-D{name}={value}")),
    );
    if language == Language::Hlsl {
        flags.extend(pass.flags.iter().chain(&shader.flags).cloned());
    }
    let text = yaml::read_text(&path).map_err(|error| NotRun::Fail(error.to_string()))?;
    Ok(Source {
        stage: (!is_library).then_some(stage),
        flags,
        finds_target: language == Language::Glsl,
        ..Source::new(path, language.code(text))
    })
}

fn is_mesh((name, shader): (&str, &ShaderSpec)) -> bool {
    shader.stage.as_deref().unwrap_or(name) == Stage::Mesh.name()
}
