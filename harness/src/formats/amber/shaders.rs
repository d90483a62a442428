//! The kinds of shader that both dialects have, and what each is compiled from.

use super::script::{Attached, Script, Shader};
use crate::model::plan::Module;
use crate::model::source::{Code, Source};
use hlslc::builtins::Stage;
use std::path::{Path, PathBuf};

/// A vertex shader whose position is its input at location 0. As assembly, it is no compiler's
/// work.
const PASSTHROUGH: &str = r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %attribute %position
OpDecorate %attribute Location 0
OpDecorate %position BuiltIn Position
%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%float4 = OpTypeVector %float 4
%input = OpTypePointer Input %float4
%output = OpTypePointer Output %float4
%attribute = OpVariable %input Input
%position = OpVariable %output Output
%main = OpFunction %void None %signature
%start = OpLabel
%value = OpLoad %float4 %attribute
OpStore %position %value
OpReturn
OpFunctionEnd
"#;

pub(super) fn passthrough() -> Code {
    Code::Assembly(PASSTHROUGH.into())
}

/// A module that is written as its bytes, each in hexadecimal.
pub(super) fn from_hex(text: &str) -> Result<Code, String> {
    let byte = |word: &str| {
        let digits = word.strip_prefix("0x").unwrap_or(word);
        u8::from_str_radix(digits, 16).map_err(|_| format!("`{word}` is not a byte in hexadecimal"))
    };
    let bytes: Vec<_> = text
        .split_whitespace()
        .map(byte)
        .collect::<Result<_, _>>()?;
    Module::from_bytes(&bytes).map(Code::Binary)
}

/// The name, in messages, of a shader whose text stands in the script. It lies beside the script,
/// so that its includes start there.
pub(super) fn inline_path(script: &Path, name: &str, code: &Code) -> PathBuf {
    let extension = code.extension();
    let own = script.file_name().unwrap_or_default().to_string_lossy();
    script.with_file_name(format!("{own}.{}.{extension}", name.replace('/', "-")))
}

/// The sources of all attached shaders, each once.
pub(super) struct Sources<'a> {
    script: &'a Script,
    /// The first attached shader that gives each source.
    firsts: Vec<&'a Attached>,
}

impl<'a> Sources<'a> {
    pub fn of(script: &'a Script) -> Sources<'a> {
        let mut sources = Sources {
            script,
            firsts: Vec::new(),
        };
        for attached in script
            .pipelines
            .iter()
            .flat_map(|pipeline| &pipeline.shaders)
        {
            if sources.position(attached).is_none() {
                sources.firsts.push(attached);
            }
        }
        sources
    }

    pub fn position(&self, attached: &Attached) -> Option<usize> {
        // HLSL is compiled for one entry point.
        let is_hlsl = matches!(self.script.shaders[attached.shader].code, Code::Hlsl(_));
        self.firsts.iter().position(|first| {
            (first.shader, &first.optimisations) == (attached.shader, &attached.optimisations)
                && (!is_hlsl || first.entry == attached.entry)
        })
    }

    pub fn list(&self) -> Vec<Source> {
        self.firsts
            .iter()
            .map(|attached| self.source(attached))
            .collect()
    }

    fn source(&self, attached: &Attached) -> Source {
        let Shader {
            path,
            stage,
            code,
            target,
        } = &self.script.shaders[attached.shader];
        let mut source = Source {
            stage: *stage,
            finds_target: true,
            optimisations: attached.optimisations.clone(),
            ..Source::new(path.clone(), code.clone())
        };
        if source.language().is_some() {
            source.virtual_files.clone_from(&self.script.virtual_files);
        }
        if let Code::Hlsl(_) = code {
            source.stage = stage.filter(|stage| !stage.is_ray_tracing());
            source.flags = hlsl_flags(attached.stage, &attached.entry);
            source
                .flags
                .extend(target.map(|target| target.for_hlsl().flag()));
        } else {
            source.flags.extend(target.map(|target| target.flag()));
        }
        source
    }
}

/// Amber compiles HLSL for shader model 6.2, with 16-bit types. Ray tracing came with 6.3.
fn hlsl_flags(stage: Stage, entry: &str) -> Vec<String> {
    let mut flags = vec!["-enable-16bit-types".to_owned(), "-T".to_owned()];
    if stage.is_ray_tracing() {
        flags.push("lib_6_3".into());
    } else {
        flags.extend([format!("{}_6_2", stage.profile()), format!("-E{entry}")]);
    }
    flags
}
