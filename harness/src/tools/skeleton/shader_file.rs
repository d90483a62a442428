//! Finds a file's language, its stages, and the settings under which it compiles.

use crate::compile::{Compiler, Route};
use crate::formats::suite::spec::Spec;
use crate::judge::compare::quoted;
use crate::model::outcome::Outcome;
use crate::model::plan::Module;
use crate::model::source::Language;
use crate::spirv::reflect::{EntryPoint, Reflection};
use crate::support::yaml;
use anyhow::{Context, Result, anyhow, bail, ensure};
use hlslc::builtins::{Direction, Stage};
use rspirv::spirv::BuiltIn;
use std::path::Path;

/// The stages that a skeleton can start from, with the extensions that glslang gives them.
const STAGES: [(Stage, &str); 4] = [
    (Stage::Compute, "comp"),
    (Stage::Vertex, "vert"),
    (Stage::Mesh, "mesh"),
    (Stage::Pixel, "frag"),
];

/// The keys under which HLSL is tried, the plainest first.
const HLSL_SETTINGS: [&str; 4] = [
    "",
    "vulkan: \"1.1\"\n",
    "vulkan: \"1.2\"\nshader_model: \"6.6\"\n",
    "vulkan: \"1.3\"\nshader_model: \"6.8\"\nflags: [-enable-16bit-types]\n",
];

#[derive(Clone, Copy, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Hlsl,
    Glsl,
    Spirv,
}

pub(crate) struct ShaderFile<'a> {
    pub(super) path: &'a Path,
    kind: Kind,
    stage: Option<Stage>,
    entry: Option<&'a str>,
}

pub(super) struct Pipeline {
    /// The case's keys that the shaders need, a line each.
    pub settings: &'static str,
    pub shaders: Vec<Shader>,
}

pub(super) struct Shader {
    pub reflection: Reflection,
    pub entry: EntryPoint,
}

impl<'a> ShaderFile<'a> {
    /// `stage` and `entry` are what the user has said of the file.
    pub fn open(path: &'a Path, stage: Option<Stage>, entry: Option<&'a str>) -> Result<Self> {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let has_extension = |wanted: &str| name.split('.').skip(1).any(|it| it == wanted);
        let kind = if Module::is_in_file(path) {
            Kind::Spirv
        } else {
            let text = yaml::read_text(path)?;
            let has_line = |start| {
                text.lines()
                    .any(|line| line.trim_start().starts_with(start))
            };
            if has_line("OpMemoryModel") || name.ends_with(".spvasm") || name.ends_with(".spv") {
                Kind::Spirv
            } else if has_line("#version") || has_extension("glsl") {
                Kind::Glsl
            } else {
                Kind::Hlsl
            }
        };
        let by_extension = STAGES
            .iter()
            .find(|(_, extension)| has_extension(extension));
        let stage = stage.or(by_extension.map(|(stage, _)| *stage));
        ensure!(
            stage.is_none_or(|stage| STAGES.iter().any(|(known, _)| *known == stage)),
            "a case can be started only from a compute, vertex, mesh or pixel shader"
        );
        Ok(ShaderFile {
            path,
            kind,
            stage,
            entry,
        })
    }

    /// The entry of `shaders` that names this file by `path`.
    pub(super) fn shader_line(&self, stage: Stage, entry: &str, path: &str) -> String {
        let entry = match entry {
            "main" => String::new(),
            other => format!(", entry: {}", quoted(other)),
        };
        format!(
            "  {}: {{ {}: {}{entry} }}\n",
            stage.name(),
            self.kind,
            quoted(path)
        )
    }

    /// The file's compute shader, or else its shaders for a draw.
    pub(super) fn compile(&self) -> Result<Pipeline> {
        let all_settings = match self.kind {
            Kind::Hlsl => &HLSL_SETTINGS[..],
            Kind::Glsl | Kind::Spirv => &[""],
        };
        let mut errors: Vec<(Stage, String)> = Vec::new();
        for &settings in all_settings {
            let mut shaders = Vec::new();
            errors.clear();
            for (stage, _) in STAGES {
                if self.stage.is_none_or(|wanted| wanted == stage) {
                    match self.compile_as(stage, settings) {
                        Ok(shader) => shaders.push(shader),
                        Err(error) => errors.push((stage, format!("{error:#}"))),
                    }
                }
            }
            if !shaders.is_empty() {
                let shaders = self.one_pipeline(shaders);
                return Ok(Pipeline { settings, shaders });
            }
        }
        errors.dedup_by(|a, b| a.1 == b.1);
        let describe = |(stage, error): &(Stage, String)| format!("as {}: {error}", stage.name());
        bail!(
            "{} is no compute, vertex, mesh or pixel shader that compiles \
             (`--stage` and `--entry` say which is meant)\n{}",
            self.path.display(),
            errors.iter().map(describe).collect::<Vec<_>>().join("\n")
        )
    }

    fn compile_as(&self, stage: Stage, settings: &str) -> Result<Shader> {
        let name = self.entry.unwrap_or("main");
        let line = self.shader_line(stage, name, &self.path.to_string_lossy());
        let spec: Spec = yaml::parse(self.path, &format!("{settings}shaders:\n{line}"))?;
        let sources = spec.sources(Language::Hlsl).map_err(Outcome::from);
        let module = sources.and_then(|all| Compiler::new(Route::Hlslc).compile(&all[0]));
        let module = module.map_err(|failure| anyhow!(failure.message))?;
        let reflection = Reflection::of(&module.words).map_err(|why| anyhow!(why))?;
        let is_meant = |entry: &&EntryPoint| {
            entry.stage == stage && self.entry.is_none_or(|wanted| wanted == entry.name)
        };
        let entry = reflection.entry_points.iter().find(is_meant).cloned();
        Ok(Shader {
            entry: entry.context("the module has no such entry point")?,
            reflection,
        })
    }

    /// One text may compile for several stages, and be meant for one.
    fn one_pipeline(&self, mut shaders: Vec<Shader>) -> Vec<Shader> {
        let has = |shaders: &[Shader], stage| shaders.iter().any(|it| it.entry.stage == stage);
        if has(&shaders, Stage::Compute) {
            shaders.truncate(1);
        }
        if has(&shaders, Stage::Pixel) && self.kind != Kind::Spirv {
            let position = BuiltIn::Position as u32;
            shaders.retain(|it| {
                it.entry.stage == Stage::Pixel || it.entry.uses_builtin(position, Direction::Out)
            });
        }
        if has(&shaders, Stage::Vertex) {
            shaders.retain(|it| it.entry.stage != Stage::Mesh);
        }
        shaders
    }
}
