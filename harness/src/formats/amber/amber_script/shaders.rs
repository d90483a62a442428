//! `VIRTUAL_FILE` and `SHADER`.

use super::{Named, Parser};
use crate::compile::Target;
use crate::formats::amber::script::Shader;
use crate::formats::amber::shaders::{from_hex, inline_path, passthrough};
use crate::formats::amber::tokens::Result;
use crate::model::plan::Module;
use crate::model::source::Code;
use crate::support::yaml;
use hlslc::builtins::Stage;
use std::path::PathBuf;

/// `multi` is a module with several stages.
pub(super) const STAGES: [(&str, Option<Stage>); 13] = [
    ("vertex", Some(Stage::Vertex)),
    ("tessellation_control", Some(Stage::Hull)),
    ("tessellation_evaluation", Some(Stage::Domain)),
    ("geometry", Some(Stage::Geometry)),
    ("fragment", Some(Stage::Pixel)),
    ("compute", Some(Stage::Compute)),
    ("ray_generation", Some(Stage::RayGeneration)),
    ("intersection", Some(Stage::Intersection)),
    ("any_hit", Some(Stage::AnyHit)),
    ("closest_hit", Some(Stage::ClosestHit)),
    ("miss", Some(Stage::Miss)),
    ("callable", Some(Stage::Callable)),
    ("multi", None),
];

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Passthrough,
    Glsl,
    Hlsl,
    Assembly,
    Hex,
    Binary,
    OpenCl,
}

const FORMS: [(&str, Form); 7] = [
    ("PASSTHROUGH", Form::Passthrough),
    ("GLSL", Form::Glsl),
    ("HLSL", Form::Hlsl),
    ("SPIRV-ASM", Form::Assembly),
    ("SPIRV-HEX", Form::Hex),
    ("SPIRV-BIN", Form::Binary),
    ("OPENCL-C", Form::OpenCl),
];

impl Parser<'_> {
    pub(super) fn virtual_file(&mut self) -> Result<()> {
        let name = self.tokens.path()?;
        let path = self.path.with_file_name(name);
        if self
            .script
            .virtual_files
            .iter()
            .any(|(known, _)| *known == path)
        {
            return self
                .tokens
                .fail(format!("there is already a virtual file `{name}`"));
        }
        let text = self.tokens.text_block("VIRTUAL_FILE")?;
        self.script.virtual_files.push((path, text.to_owned()));
        Ok(())
    }

    pub(super) fn shader(&mut self) -> Result<()> {
        let stage = self.tokens.choice(&STAGES)?;
        let name = self.new_name(Named::Shader)?;
        let form = self.tokens.choice(&FORMS)?;
        match (form, stage) {
            (Form::Passthrough, Some(Stage::Vertex)) => {}
            (Form::Passthrough, _) => {
                return self.tokens.fail("only a vertex shader can be PASSTHROUGH");
            }
            (Form::Glsl | Form::Hlsl, None) => {
                return self.tokens.fail("a multi shader must be SPIR-V");
            }
            (Form::OpenCl, _) => self.script.needs.not_implemented = Some("OpenCL C".into()),
            _ => {}
        }
        let mut target = None;
        if self.tokens.takes("TARGET_ENV") {
            target = Some(
                self.tokens
                    .parse("a target such as spv1.3 or vulkan1.1", target_env)?,
            );
        }
        let (path, code) = self.code(form)?;
        let path = path.unwrap_or_else(|| inline_path(self.path, name, &code));
        self.declare(Named::Shader, name, self.script.shaders.len());
        self.script.shaders.push(Shader {
            path,
            stage,
            code,
            target,
        });
        Ok(())
    }

    /// Also returns the file that the code stands in, if it has one.
    fn code(&mut self, form: Form) -> Result<(Option<PathBuf>, Code)> {
        let (path, text) = if form == Form::Passthrough {
            return Ok((None, passthrough()));
        } else if form == Form::Binary {
            self.tokens.expect("FILE")?;
            let path = self.file()?;
            let module = self.here(Module::read(&path))?;
            return Ok((Some(path), Code::Binary(module)));
        } else if self.tokens.takes("FILE") {
            let path = self.file()?;
            let text = self.here(yaml::read_text(&path))?;
            (Some(path), text)
        } else if self.tokens.takes("VIRTUAL_FILE") {
            let name = self.tokens.path()?;
            let path = self.path.with_file_name(name);
            let Some((_, text)) = self
                .script
                .virtual_files
                .iter()
                .find(|(own, _)| *own == path)
            else {
                return self
                    .tokens
                    .fail(format!("there is no virtual file `{name}`"));
            };
            (Some(path), text.clone())
        } else {
            (None, self.tokens.text_block("SHADER")?.to_owned())
        };
        let code = match form {
            Form::Hlsl => Code::Hlsl(text),
            Form::Assembly => Code::Assembly(text),
            Form::Hex => self.here(from_hex(&text))?,
            // A script with OpenCL C is skipped before anything is compiled.
            _ => Code::Glsl(text),
        };
        Ok((path, code))
    }
}

fn target_env(word: &str) -> Option<Target> {
    let minor = match word.trim_matches('"') {
        "vulkan1.0" => 0,
        "vulkan1.1" => 3,
        "vulkan1.1spv1.4" => 4,
        "vulkan1.2" => 5,
        "vulkan1.3" | "vulkan1.4" => 6,
        other => other.strip_prefix("spv1.")?.parse().ok()?,
    };
    Target::spirv(minor)
}
