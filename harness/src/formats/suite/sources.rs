//! What to compile for one shader of a case.

use super::expand::macro_name;
use super::spec::{ShaderSpec, Spec};
use crate::compile::Target;
use crate::model::case::NotRun;
use crate::model::compiler_needs::{CompilerNeed, Feature};
use crate::model::outcome::SkipCause;
use crate::model::plan::Module;
use crate::model::source::{Code, Language, Source};
use crate::support::yaml;
use hlslc::builtins::Stage;
use std::collections::BTreeSet;
use std::path::Path;

impl Spec {
    /// The source of each shader of each pass, in order. A shader that is written in both
    /// languages comes in `language`.
    pub fn sources(&self, language: Language) -> Result<Vec<Source>, NotRun> {
        let mut all = Vec::new();
        for pass in self.each_pass() {
            for (name, shader) in pass.each_shader() {
                all.push(match &shader.spirv {
                    Some(path) => ready_made(path, pass.vulkan.as_deref()).map_err(NotRun::Fail)?,
                    None => source(&pass, name, &shader, language)?,
                });
            }
        }
        Ok(all)
    }
}

fn target_flag(vulkan: &str) -> String {
    format!("-fspv-target-env=vulkan{vulkan}")
}

/// A binary module, or else assembly text.
fn ready_made(path: &Path, vulkan: Option<&str>) -> Result<Source, String> {
    if Module::is_in_file(path) {
        return Ok(Source::binary(path.to_owned(), Module::read(path)?));
    }
    let text = yaml::read_text(path).map_err(|error| error.to_string())?;
    if text.contains('\0') {
        return Err(format!(
            "{} is neither a SPIR-V module nor text",
            path.display()
        ));
    }
    let target = match vulkan {
        Some(version) => Some(target_flag(version)),
        None => stated_version(&text).map(Target::flag),
    };
    Ok(Source {
        flags: target.into_iter().collect(),
        finds_target: true,
        ..Source::new(path.to_owned(), Code::Assembly(text))
    })
}

/// A disassembler writes `; Version: 1.3` among the comments before the first instruction.
fn stated_version(assembly: &str) -> Option<Target> {
    let lines = assembly
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let mut comments = lines.map_while(|line| line.strip_prefix(';'));
    let version = comments.find_map(|comment| comment.trim().strip_prefix("Version:"))?;
    Target::spirv(version.trim().strip_prefix("1.")?.parse().ok()?)
}

/// `shader` is one of `pass`'s.
fn source(
    pass: &Spec,
    name: &str,
    shader: &ShaderSpec,
    language: Language,
) -> Result<Source, NotRun> {
    let stage = shader.stage().map_err(NotRun::Fail)?;
    let is_only_glsl = shader.hlsl.is_none();
    let language = if is_only_glsl {
        Language::Glsl
    } else {
        language
    };
    let path = match language {
        Language::Hlsl => shader.hlsl.clone(),
        Language::Glsl if is_only_glsl || pass.no_twin.is_none() => shader.glsl.clone(),
        Language::Glsl => None,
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
    let vulkan = pass
        .vulkan
        .as_deref()
        .or((is_recent && !is_only_glsl).then_some("1.2"));
    flags.extend(vulkan.map(target_flag));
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
    let mut needs = Vec::new();
    if language == Language::Hlsl {
        flags.extend(pass.flags.iter().chain(&shader.flags).cloned());
        needs.extend(pass.shader_model.clone().map(CompilerNeed::ShaderModel));
        for name in &pass.compiler_needs {
            let feature = Feature::named(name).map_err(NotRun::Fail)?;
            needs.push(CompilerNeed::Feature(feature));
        }
    }
    let text = yaml::read_text(&path).map_err(|error| NotRun::Fail(error.to_string()))?;
    Ok(Source {
        stage: (!is_library).then_some(stage),
        flags,
        needs,
        finds_target: language == Language::Glsl,
        ..Source::new(path, language.code(text))
    })
}

fn is_mesh((name, shader): (&str, &ShaderSpec)) -> bool {
    shader.stage.as_deref().unwrap_or(name) == Stage::Mesh.name()
}
