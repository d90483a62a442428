//! The command lines of the compilers that `--compiler` may name. A case gives DXC's flags, and
//! these are their equivalents.

use super::flag_values;
use super::target::Target;
use crate::model::outcome::{Outcome, SkipCause};
use crate::model::source::{Code, Source};
use hlslc::builtins::Stage;
use std::io::Read;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    Dxc,
    Glslc,
    Slangc,
}

impl Dialect {
    /// A program is glslc or slangc if it has that name, or if it is a binary whose name holds it,
    /// such as `glslc-2025`. A script with such a name is taken for a wrapper that takes DXC's
    /// flags.
    pub fn of(program: &Path) -> Dialect {
        let own = program.file_name().unwrap_or_default().to_string_lossy();
        let is_script = || {
            let mut start = [0; 2];
            let read =
                std::fs::File::open(program).and_then(|mut file| file.read_exact(&mut start));
            read.is_ok() && start == *b"#!"
        };
        for (name, dialect) in [("glslc", Dialect::Glslc), ("slangc", Dialect::Slangc)] {
            if own == name || own.contains(name) && !is_script() {
                return dialect;
            }
        }
        Dialect::Dxc
    }

    /// The flags for `source`, without the input and the output. `flags` are the source's own.
    pub fn flags(self, source: &Source, flags: &[String]) -> Result<Vec<String>, Outcome> {
        match self {
            Dialect::Dxc => Ok(flags.to_vec()),
            Dialect::Glslc => glslc(source, flags),
            Dialect::Slangc => slangc(source, flags),
        }
    }

    pub fn output_flag(self) -> &'static str {
        if self == Dialect::Dxc { "-Fo" } else { "-o" }
    }

    pub fn version_flag(self) -> &'static str {
        if self == Dialect::Slangc {
            "-version"
        } else {
            "--version"
        }
    }
}

fn cannot(program: &str, what: &str) -> Outcome {
    Outcome::skip(
        SkipCause::Compiler,
        format!("{program} has no equivalent of {what}"),
    )
}

fn glslc(source: &Source, flags: &[String]) -> Result<Vec<String>, Outcome> {
    const STAGES: [&str; 14] = [
        "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint", "rahit",
        "rchit", "rmiss", "rcall",
    ];
    let stage = source.stage.ok_or_else(|| cannot("glslc", "a library"))?;
    let target = Target::of(source, flags)?;
    let mut words = vec![
        format!("-fshader-stage={}", STAGES[stage as usize]),
        format!("--target-env=vulkan1.{}", target.vulkan_minor()),
        format!("--target-spv=spv1.{}", target.spirv_minor()),
        "-fauto-bind-uniforms".into(),
    ];
    if flags.iter().any(|flag| flag == Source::LINES) {
        words.push("-g".into());
    }
    for name in ["-D", "-I"] {
        words.extend(
            flag_values(flags, name)
                .iter()
                .map(|value| format!("{name}{value}")),
        );
    }
    if let Code::Hlsl(_) = source.code {
        words.extend(["-x", "hlsl", "-fauto-map-locations"].map(String::from));
        words.extend(
            flag_values(flags, "-E")
                .pop()
                .map(|entry| format!("-fentry-point={entry}")),
        );
    } else {
        words.extend(["-x", "glsl"].map(String::from));
    }
    Ok(words)
}

fn slangc(source: &Source, flags: &[String]) -> Result<Vec<String>, Outcome> {
    let is_slang = source.path.extension().is_some_and(|it| it == "slang");
    let language = if is_slang { "slang" } else { "hlsl" };
    let fixed = [
        "-target",
        "spirv",
        "-fvk-use-entrypoint-name",
        // A warning for each undefined macro in an `#if` would bury the errors.
        "-Wno-15205",
        "-lang",
        language,
    ];
    let mut words = Vec::from(fixed.map(String::from));
    let mut matrices = "-matrix-layout-column-major";
    let mut rest = flags.iter().map(String::as_str);
    while let Some(flag) = rest.next() {
        match flag {
            "-T" | "-E" | "-HV" => _ = rest.next(),
            "-D" | "-I" => words.extend([flag, rest.next().unwrap_or_default()].map(String::from)),
            "-Zpr" => matrices = "-matrix-layout-row-major",
            "-Zpc" => matrices = "-matrix-layout-column-major",
            "-Od" => words.push("-O0".into()),
            "-WX" => words.extend(["-warnings-as-errors", "all"].map(String::from)),
            "-Zi" => words.push("-g".into()),
            // Slang always has 16-bit types, and allows every extension.
            "-spirv" | "-enable-16bit-types" => {}
            // Slang always counts vertices and instances from zero.
            "-fvk-support-nonzero-base-vertex" | "-fvk-support-nonzero-base-instance" => {}
            _ if starts_with_any(flag, &["-T", "-E", "-HV", "-W", "-fspv-target-env="]) => {}
            _ if flag.starts_with("-fspv-extension=") => {}
            // Slang spells these as DXC does. A word without a dash is a value of one of them.
            "-O0" | "-O1" | "-O2" | "-O3" | "-fspv-reflect" => words.push(flag.into()),
            _ if starts_with_any(flag, &SHARED_WITH_SLANG) || !flag.starts_with('-') => {
                words.push(flag.into())
            }
            _ => return Err(cannot("slangc", flag)),
        }
    }
    // Slang writes no SPIR-V older than 1.3.
    let target = Target::of(source, flags)?.max(Target::VULKAN_1_1);
    let profile = format!("spirv_1_{}", target.spirv_minor());
    words.extend([matrices, "-profile", &profile].map(String::from));
    Ok(words)
}

/// The flags that name slangc's entry point. They must follow its file.
pub(super) fn slang_entry(source: &Source, flags: &[String]) -> Vec<String> {
    let Some(stage) = source.stage else {
        return Vec::new();
    };
    let entry = flag_values(flags, "-E").pop().unwrap_or("main");
    let stage = if stage == Stage::RayGeneration {
        "raygeneration"
    } else {
        stage.name()
    };
    ["-entry", entry, "-stage", stage].map(String::from).into()
}

const SHARED_WITH_SLANG: [&str; 12] = [
    "-D",
    "-I",
    "-fvk-b-shift",
    "-fvk-s-shift",
    "-fvk-t-shift",
    "-fvk-u-shift",
    "-fvk-bind-globals",
    "-fvk-invert-y",
    "-fvk-use-dx-position-w",
    "-fvk-use-dx-layout",
    "-fvk-use-gl-layout",
    "-fvk-use-scalar-layout",
];

fn starts_with_any(flag: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| flag.starts_with(prefix))
}
