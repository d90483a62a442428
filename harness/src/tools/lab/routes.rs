//! Chooses the compilers to try a case with: the suspects, and the witnesses against them.

use crate::compile::{Compiler, Route};
use crate::model::case::Case;
use crate::model::device::DeviceInfo;
use crate::model::source::{Language, Source};

/// The highest level at which one of a case's shaders is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    Hlsl,
    Glsl,
    /// No compiler has a part in the result.
    Spirv,
}

impl Written {
    pub(super) fn of(case: &dyn Case, device: &DeviceInfo) -> Written {
        let Ok(sources) = case.shaders(Language::Hlsl, device) else {
            return Written::Hlsl;
        };
        let has = |language| sources.iter().any(|it| it.language() == Some(language));
        if has(Language::Hlsl) {
            Written::Hlsl
        } else if has(Language::Glsl) {
            Written::Glsl
        } else {
            Written::Spirv
        }
    }

    /// Those of the `given` compilers that have a part in the result. The others would all give the
    /// same modules, and seem to be to blame for them or to bear each other out.
    pub(super) fn suspects(self, mut given: Vec<Compiler>) -> Vec<Compiler> {
        match self {
            Written::Hlsl => {}
            Written::Glsl => given.retain(|it| it.language() == Language::Glsl),
            Written::Spirv => given.truncate(1),
        }
        if given.is_empty() {
            given.push(Compiler::new(Route::Shaderc));
        }
        given
    }

    pub(super) fn witnesses(self, case: &dyn Case, device: &DeviceInfo) -> Vec<Compiler> {
        let shaderc = Compiler::new(Route::Shaderc);
        match self {
            Written::Hlsl => witnesses_of_hlsl(case, device),
            Written::Glsl => vec![shaderc.clone(), shaderc.with_flags(&["-O"])],
            Written::Spirv => Vec::new(),
        }
    }
}

fn witnesses_of_hlsl(case: &dyn Case, device: &DeviceInfo) -> Vec<Compiler> {
    let hlslc = Compiler::new(Route::Hlslc);
    let is_unoptimised = |source: &Source| source.flags.iter().any(|flag| flag == "-O0");
    let optimised = match case.shaders(Language::Hlsl, device) {
        Ok(sources) if sources.iter().any(is_unoptimised) => hlslc.with_flags(&["-O3"]),
        _ => hlslc.clone(),
    };
    // The other routes all share hlslc's front end, so without a twin glslang's is the only second
    // opinion.
    let independent = match case.shaders(Language::Glsl, device) {
        Ok(_) => Route::Shaderc,
        Err(_) => Route::ShadercHlsl,
    };
    vec![
        optimised,
        hlslc.with_flags(&["-O0"]),
        Compiler::new(independent),
        Compiler::new(Route::Portable),
    ]
}
