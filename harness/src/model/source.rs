//! A shader as a case gives it: what one module is made from.

use crate::model::compiler_needs::CompilerNeed;
use crate::model::plan::Module;
use hlslc::builtins::Stage;
use std::borrow::Cow;
use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Source {
    /// The path names the source in messages, and is where includes start. A section of a larger
    /// file is not on disk.
    pub path: PathBuf,
    pub code: Code,
    /// Files that `#include` finds before those on disk, by path.
    pub virtual_files: Vec<(PathBuf, String)>,
    /// A library of several entry points has no one stage.
    pub stage: Option<Stage>,
    /// DXC's flags, without the input and `-Fo`. For GLSL only `-D`, `-I`, `-Zi` and
    /// `-fspv-target-env` count, and for assembly only the last.
    pub flags: Vec<String>,
    /// Whether, where no flag names a target, the source gets the lowest at which it is valid.
    pub finds_target: bool,
    /// What a compiler must have to be judged on this source.
    pub needs: Vec<CompilerNeed>,
    /// The passes of spirv-opt that the module goes through.
    pub optimisations: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Code {
    Hlsl(String),
    Glsl(String),
    /// SPIR-V as text.
    Assembly(String),
    /// A module that runs as it is, whatever the compiler.
    Binary(Module),
}

/// A language that needs a compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Hlsl,
    Glsl,
}

impl Source {
    /// The flag that asks every compiler for line information.
    pub const LINES: &str = "-Zi";

    /// A source with no stage and no flags.
    pub fn new(path: PathBuf, code: Code) -> Source {
        Source {
            path,
            code,
            virtual_files: Vec::new(),
            stage: None,
            flags: Vec::new(),
            finds_target: false,
            needs: Vec::new(),
            optimisations: Vec::new(),
        }
    }

    pub fn binary(path: PathBuf, module: Module) -> Source {
        Source::new(path, Code::Binary(module))
    }

    /// SPIR-V, in either form, has no language.
    pub fn language(&self) -> Option<Language> {
        match self.code {
            Code::Hlsl(_) => Some(Language::Hlsl),
            Code::Glsl(_) => Some(Language::Glsl),
            Code::Assembly(_) | Code::Binary(_) => None,
        }
    }

    /// The code as a person reads it. A binary is disassembled.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.code {
            Code::Hlsl(text) | Code::Glsl(text) | Code::Assembly(text) => text.into(),
            Code::Binary(module) => module.disassembly().into(),
        }
    }

    /// This source with an edit of its [`Source::text`] in place of its code.
    pub fn with_text(&self, text: String) -> Source {
        let code = match self.language() {
            Some(language) => language.code(text),
            None => Code::Assembly(text),
        };
        Source {
            code,
            ..self.clone()
        }
    }
}

impl Language {
    pub fn code(self, text: String) -> Code {
        match self {
            Language::Hlsl => Code::Hlsl(text),
            Language::Glsl => Code::Glsl(text),
        }
    }
}

impl Code {
    /// The extension of a file that holds code of this kind.
    pub fn extension(&self) -> &'static str {
        match self {
            Code::Hlsl(_) => "hlsl",
            Code::Glsl(_) => "glsl",
            Code::Assembly(_) => "spvasm",
            Code::Binary(_) => "spv",
        }
    }

    /// The contents of such a file.
    pub fn bytes(&self) -> Vec<u8> {
        match self {
            Code::Hlsl(text) | Code::Glsl(text) | Code::Assembly(text) => text.clone().into_bytes(),
            Code::Binary(module) => module.bytes(),
        }
    }
}
