//! The routes from a [`Source`] to SPIR-V. A route's failure is an [`Outcome`] that blames the
//! compiler.

mod assembler;
mod dialect;
mod external;
mod glslang;
mod includes;
pub(crate) mod isolated;
mod needs;
mod reconvergence;
mod spirv_tools;
mod target;
mod too_new;
mod validator;

pub(crate) use includes::Includes;
pub(crate) use target::Target;
pub(crate) use validator::Validator;

use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::plan::Module;
use crate::model::source::{Code, Language, Source};
use crate::support::{files, process};
use dialect::Dialect;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Hlslc,
    /// The case's GLSL twin.
    Shaderc,
    /// The HLSL as it is, through shaderc's HLSL front end.
    ShadercHlsl,
    /// `hlslc --emit hlsl`, then shaderc's HLSL front end.
    Portable,
    /// `hlslc --emit hlsl`, then hlslc again.
    PortableHlslc,
    /// glslc, slangc, or an executable that takes DXC's flags.
    External(PathBuf),
}

const BUILT_IN: [(&str, Route); 5] = [
    ("hlslc", Route::Hlslc),
    ("shaderc", Route::Shaderc),
    ("shaderc-hlsl", Route::ShadercHlsl),
    ("portable", Route::Portable),
    ("portable-hlslc", Route::PortableHlslc),
];

impl std::str::FromStr for Route {
    type Err = String;

    fn from_str(text: &str) -> Result<Route, String> {
        if let Some((_, route)) = BUILT_IN.iter().find(|(name, _)| *name == text) {
            return Ok(route.clone());
        }
        process::find(text).map(Route::External).ok_or_else(|| {
            format!(
                "`{text}` is not an executable, nor one of {}",
                BUILT_IN.map(|(name, _)| name).join(", ")
            )
        })
    }
}

impl std::fmt::Display for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Route::External(path) => path.display().fmt(f),
            _ => f.write_str(
                BUILT_IN
                    .iter()
                    .find(|(_, route)| route == self)
                    .expect("it is built in")
                    .0,
            ),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Compiler {
    pub route: Route,
    /// Given after each source's own flags.
    pub flags: Vec<String>,
    /// For a compiler in another process.
    pub timeout: Duration,
}

impl Compiler {
    pub fn new(route: Route) -> Compiler {
        Compiler {
            route,
            flags: Vec::new(),
            timeout: Duration::from_secs(60),
        }
    }

    /// The language that the compiler takes, of a shader that is written in both.
    pub fn language(&self) -> Language {
        match &self.route {
            Route::Shaderc => Language::Glsl,
            Route::External(program) if Dialect::of(program) == Dialect::Glslc => Language::Glsl,
            _ => Language::Hlsl,
        }
    }

    /// Whether the module of `source` is this compiler's work. SPIR-V is no compiler's, and a
    /// compiler of HLSL leaves GLSL to shaderc.
    pub fn translates(&self, source: &Source) -> bool {
        match source.code {
            Code::Hlsl(_) => true,
            Code::Glsl(_) => self.language() == Language::Glsl,
            Code::Assembly(_) | Code::Binary(_) => false,
        }
    }

    /// The route's name, or the executable's without its folder.
    pub fn name(&self) -> String {
        match &self.route {
            Route::External(path) => path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned(),
            route => route.to_string(),
        }
    }

    /// Changes whenever the compiler's executable does.
    pub fn version(&self) -> String {
        let (executable, version) = match &self.route {
            Route::External(path) => (path.clone(), external::version(path)),
            _ => (
                std::env::current_exe().unwrap_or_default(),
                env!("CARGO_PKG_VERSION").to_owned(),
            ),
        };
        format!("{version} (build {})", build_id(&executable))
            .trim_start()
            .to_owned()
    }

    /// The name with the flags.
    pub fn label(&self) -> String {
        std::iter::once(self.name())
            .chain(self.flags.iter().cloned())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Whether undefined behaviour in a source is still there in its module. The other compilers of
    /// HLSL optimise in order to legalise, whatever their flags.
    pub fn keeps_undefined_behaviour(&self) -> bool {
        let has = |wanted: &str| self.flags.iter().any(|flag| flag == wanted);
        match self.language() {
            Language::Hlsl => self.route == Route::Hlslc && has("-O0"),
            Language::Glsl => !has("-O") && !has("-Os"),
        }
    }

    pub fn with_flags(&self, more: &[&str]) -> Compiler {
        let flags = self
            .flags
            .iter()
            .map(String::as_str)
            .chain(more.iter().copied())
            .map(str::to_owned)
            .collect();
        Compiler {
            flags,
            ..self.clone()
        }
    }

    /// What hlslc, or an executable of it, gives for flags that ask for text.
    pub fn text(&self, source: &Source) -> Result<String, Outcome> {
        let flags = [source.flags.as_slice(), &self.flags].concat();
        let bytes = match &self.route {
            Route::External(program) => {
                external::compile(program, source, &source.flags, &self.flags, self.timeout)?
            }
            _ => hlslc(source, &flags)?,
        };
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    pub fn compile(&self, source: &Source) -> Result<Module, Outcome> {
        self.check_needs(source)?;
        let module = match &source.code {
            Code::Binary(module) => module.clone(),
            Code::Assembly(text) => self.assemble(source, text)?,
            _ if self.translates(source) => self.translate_for_target(source)?,
            _ => {
                let shaderc = Compiler {
                    timeout: self.timeout,
                    ..Compiler::new(Route::Shaderc)
                };
                shaderc.translate_for_target(source)?
            }
        };
        if source.optimisations.is_empty() {
            return Ok(module);
        }
        spirv_tools::optimise(&module, &source.optimisations, self.timeout)
    }

    fn module(&self, bytes: &[u8]) -> Result<Module, Outcome> {
        Module::from_bytes(bytes)
            .map_err(|why| Outcome::new(Kind::InvalidModule, format!("{}: {why}", self.name())))
    }

    fn assemble(&self, source: &Source, text: &str) -> Result<Module, Outcome> {
        let mut module = assembler::assemble(&source.path, text, self.timeout)?;
        let target = Target::named(&source.flags)?.unwrap_or_else(|| Target::needed_by(&module));
        module.set_minor_version(target.spirv_minor());
        Ok(module)
    }

    fn translate_for_target(&self, source: &Source) -> Result<Module, Outcome> {
        let has_target = target::is_named(&source.flags) || target::is_named(&self.flags);
        let module = if source.finds_target && !has_target {
            target::compile_for_lowest(source.stage, |target| {
                self.translate(source, &[&source.flags[..], &[target.flag()]].concat())
            })
        } else {
            self.translate(source, &source.flags)
        };
        if let (Err(_), Route::Shaderc, Code::Glsl(_)) = (&module, &self.route, &source.code)
            && let Some(older) = reconvergence::with_stand_in(source)
            && let Ok(module) = self.translate_for_target(&older)
        {
            return Ok(reconvergence::without_stand_in(module));
        }
        module.map_err(|failure| match (&self.route, &source.code, failure.kind) {
            (Route::Shaderc, Code::Glsl(_), Kind::CompileError) => {
                let compiles = |text: String| {
                    let flags = [Target::NEWEST.flag()];
                    isolated::compile(&source.with_text(text), &flags, self.timeout).is_ok()
                };
                too_new::in_glsl(&source.text(), &failure, compiles).unwrap_or(failure)
            }
            _ => failure,
        })
    }

    /// `own_flags` stand for the source's.
    fn translate(&self, source: &Source, own_flags: &[String]) -> Result<Module, Outcome> {
        let flags = &[own_flags, &self.flags].concat();
        let bytes = match &self.route {
            Route::Hlslc => hlslc(source, flags),
            Route::Shaderc | Route::ShadercHlsl => isolated::compile(source, flags, self.timeout),
            Route::Portable => isolated::compile(
                &portable(source, flags)?,
                &second_flags(flags),
                self.timeout,
            ),
            Route::PortableHlslc => hlslc(&portable(source, flags)?, &second_flags(flags)),
            Route::External(program) => {
                external::compile(program, source, own_flags, &self.flags, self.timeout)
            }
        };
        self.module(&bytes?)
    }
}

/// Hashing a whole compiler would take longer than running a case. The linker's build id, near the
/// start of the file, is a hash of the rest.
fn build_id(executable: &Path) -> String {
    use std::io::Read;
    let (mut start, mut length) = (Vec::new(), 0);
    if let Ok(file) = std::fs::File::open(executable) {
        length = file.metadata().map_or(0, |metadata| metadata.len());
        let _ = file.take(64 << 10).read_to_end(&mut start);
    }
    files::hash([&start[..], &length.to_le_bytes()])[..8].to_owned()
}

/// The output of hlslc, in this process, with exactly these flags.
pub(crate) fn hlslc(source: &Source, flags: &[String]) -> Result<Vec<u8>, Outcome> {
    let options = hlslc::Options::parse(flags)
        .map_err(|error| Outcome::new(Kind::CompileError, format!("hlslc: {error}")))?;
    let (path, includes) = (source.path.to_string_lossy(), Includes::of(source, flags));
    let compile = || hlslc::compile(&path, &source.text(), &options, &includes);
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(compile)) {
        Ok(compilation) => match (compilation.output, compilation.not_portable) {
            (Some(output), _) => Ok(output),
            (None, Some(reason)) => Err(Outcome::skip(SkipCause::Compiler, reason)),
            (None, None) => Err(Outcome::new(
                Kind::CompileError,
                compilation.diagnostics.trim_end(),
            )),
        },
        Err(panic) => {
            let text = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref::<&str>().copied());
            Err(Outcome::new(
                Kind::CompilerCrash,
                format!("hlslc panicked: {}", text.unwrap_or("no message")),
            ))
        }
    }
}

/// The portable text already inverts y, subtracts bases and so on, and must not do so twice.
fn second_flags(flags: &[String]) -> Vec<String> {
    let applied = [
        "-fvk-invert-y",
        "-fvk-use-dx-position-w",
        "-fvk-support-nonzero-base-vertex",
        "-fvk-support-nonzero-base-instance",
    ];
    flags
        .iter()
        .filter(|flag| !applied.contains(&flag.as_str()))
        .cloned()
        .collect()
}

fn portable(source: &Source, flags: &[String]) -> Result<Source, Outcome> {
    let text = hlslc(source, &[flags, &["--emit".into(), "hlsl".into()]].concat())?;
    Ok(Source {
        path: source.path.with_extension("portable.hlsl"),
        code: Code::Hlsl(String::from_utf8_lossy(&text).into_owned()),
        ..source.clone()
    })
}

/// The values of one of DXC's flags that takes its value joined (`-DX`) or as the next word (`-D
/// X`).
pub(crate) fn flag_values<'a>(flags: &'a [String], name: &str) -> Vec<&'a str> {
    let mut values = Vec::new();
    let mut words = flags.iter();
    while let Some(word) = words.next() {
        match word.strip_prefix(name) {
            Some("") => values.extend(words.next().map(String::as_str)),
            Some(value) => values.push(value),
            None => {}
        }
    }
    values
}
