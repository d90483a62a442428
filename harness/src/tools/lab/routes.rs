//! Chooses the compilers to try a case with: the suspects, and the witnesses against them.

use crate::compile::{Compiler, Route};
use crate::model::case::Case;
use crate::model::device::DeviceInfo;
use crate::model::source::{Language, Source};
use crate::run::Attempt;
use crate::support::process;

// Numbers in Khronos's list of generators. hlslc is not listed, and so writes zero.
const HLSLC: u16 = 0;
const GLSLANG: u16 = 8;
const SHADERC: u16 = 13;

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
        let timeout = given[0].timeout;
        match self {
            Written::Hlsl => {}
            Written::Glsl => given.retain(|it| it.language() == Language::Glsl),
            Written::Spirv => given.truncate(1),
        }
        if given.is_empty() {
            given.push(Compiler {
                timeout,
                ..Compiler::new(Route::Shaderc)
            });
        }
        given
    }

    /// The routes that may bear witness against `suspect`. A flag may change what a source means, so
    /// they get its flags too, apart from those that only optimise.
    pub(super) fn witnesses(
        self,
        case: &dyn Case,
        device: &DeviceInfo,
        suspect: &Compiler,
    ) -> Vec<Compiler> {
        let flags = suspect.flags.iter().map(String::as_str);
        let flags: Vec<_> = flags.filter(|it| !it.starts_with("-O")).collect();
        let with = |route, own: &[&str]| Compiler {
            timeout: suspect.timeout,
            ..Compiler::new(route).with_flags(&flags).with_flags(own)
        };
        let mut routes = Vec::new();
        if self == Written::Hlsl {
            let is_unoptimised = |source: &Source| source.flags.iter().any(|flag| flag == "-O0");
            routes.push(match case.shaders(Language::Hlsl, device) {
                Ok(sources) if sources.iter().any(is_unoptimised) => with(Route::Hlslc, &["-O3"]),
                _ => with(Route::Hlslc, &[]),
            });
            routes.push(with(Route::Hlslc, &["-O0"]));
            routes.extend(process::find("dxc").map(|dxc| with(Route::External(dxc), &[])));
            // glslang ignores the flags that it does not know.
            if flags.is_empty() {
                routes.push(with(Route::ShadercHlsl, &[]));
            }
        }
        if self == Written::Glsl
            || self == Written::Hlsl && case.shaders(Language::Glsl, device).is_ok()
        {
            routes.push(with(Route::Shaderc, &[]));
            if suspect.language() == Language::Glsl {
                routes.push(with(Route::Shaderc, &["-O"]));
            }
        }
        routes
    }
}

/// What reads a source. Routes that share it share its faults, and so cannot bear each other out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum FrontEnd {
    Hlslc,
    Glslang,
    /// By its number in Khronos's list of generators.
    Other(u16),
    /// An executable that has given no module.
    Unseen(Route),
}

impl FrontEnd {
    /// An executable may be a wrapper or a build of any compiler, so its modules tell.
    pub fn of(compiler: &Compiler, attempt: &Attempt) -> FrontEnd {
        let mut made = attempt.sources.iter().zip(&attempt.modules);
        let own = made.find(|(source, _)| compiler.translates(source));
        match (&compiler.route, own.map(|(_, module)| module.generator())) {
            (Route::Hlslc | Route::Portable | Route::PortableHlslc, _) | (_, Some(HLSLC)) => {
                FrontEnd::Hlslc
            }
            (Route::Shaderc | Route::ShadercHlsl, _) | (_, Some(GLSLANG | SHADERC)) => {
                FrontEnd::Glslang
            }
            (_, Some(generator)) => FrontEnd::Other(generator),
            (route, None) => FrontEnd::Unseen(route.clone()),
        }
    }
}
