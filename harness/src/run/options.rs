//! Groups of options that several commands share.

use crate::compile::{Compiler, Route};
use crate::formats::discover::{self, Found};
use crate::model::device::Validation;
use crate::support::files::existing_path;

use crate::execute::worker::Settings;
use crate::formats::lit;
use crate::support::process;
use anyhow::Context;
use regex::Regex;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Device")]
pub(crate) struct DeviceOptions {
    /// An index, part of a name, or `reference` [default: a GPU before a CPU driver]
    #[arg(long, value_name = "TEXT")]
    pub device: Option<String>,
    /// Load only the driver that this ICD manifest describes
    #[arg(long, value_name = "MANIFEST", value_parser = existing_path)]
    pub driver: Option<PathBuf>,
    #[command(flatten)]
    pub guard: GuardOptions,
}

#[derive(clap::Args, Clone, Debug)]
pub(crate) struct GuardOptions {
    /// The validation layer and spirv-val [default: each is on where it is installed]
    #[arg(long)]
    pub validation: Option<Switch>,
    /// For one case on the device, and for one run of an external compiler or of shaderc's HLSL
    /// front end
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub timeout: Duration,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Switch {
    On,
    Off,
}

pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text
        .parse::<f64>()
        .ok()
        .filter(|seconds| *seconds > 0.0 && *seconds < 1e9);
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a positive number of seconds")
}

impl GuardOptions {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let validation = match self.validation {
            Some(Switch::On) => Validation::On,
            Some(Switch::Off) => Validation::Off,
            None => Validation::WhereInstalled,
        };
        let executable = std::env::current_exe().context("cannot find this program's own file")?;
        Ok(Settings {
            validation,
            timeout: self.timeout,
            ..Settings::new(executable)
        })
    }
}

impl DeviceOptions {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let settings = Settings {
            device: self.device.clone(),
            ..self.guard.settings()?
        };
        Ok(self.driver.iter().fold(settings, Settings::with_driver))
    }

    fn words(&self) -> Vec<String> {
        let timeout = Some(self.guard.timeout.as_secs_f64()).filter(|seconds| *seconds != 60.0);
        words([
            ("--device", self.device.clone()),
            (
                "--driver",
                self.driver.as_ref().map(|path| path.display().to_string()),
            ),
            (
                "--validation",
                self.guard
                    .validation
                    .map(|switch| format!("{switch:?}").to_lowercase()),
            ),
            ("--timeout", timeout.map(|seconds| seconds.to_string())),
        ])
    }
}

fn words<'a>(options: impl IntoIterator<Item = (&'a str, Option<String>)>) -> Vec<String> {
    options
        .into_iter()
        .filter_map(|(name, value)| Some([name.to_owned(), value?]))
        .flatten()
        .collect()
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Compiler")]
pub(crate) struct CompilerOptions {
    /// hlslc, shaderc (the GLSL twins), shaderc-hlsl, portable, portable-hlslc, a glslc, a slangc,
    /// or an executable that takes DXC's flags
    #[arg(long, value_name = "NAME|PATH", default_value = "hlslc")]
    pub compiler: Route,
    /// Give the compiler this flag too
    #[arg(
        long = "compiler-flag",
        value_name = "FLAG",
        allow_hyphen_values = true
    )]
    pub flags: Vec<String>,
}

impl CompilerOptions {
    pub fn compiler(&self, timeout: Duration) -> Compiler {
        Compiler {
            route: self.compiler.clone(),
            flags: self.flags.clone(),
            timeout,
        }
    }
}

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Cases")]
pub(crate) struct Selection {
    /// Files or folders [default: the `suites` folder here or above, or else the bundled suite]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the case with exactly this name
    #[arg(long = "case", value_name = "NAME", allow_hyphen_values = true)]
    names: Vec<String>,
    /// Only the cases whose names match
    #[arg(long = "filter", value_name = "REGEX")]
    filters: Vec<Regex>,
    #[command(flatten)]
    pub lit: lit::Options,
}

impl Selection {
    pub fn paths(&self) -> anyhow::Result<Vec<PathBuf>> {
        Ok(if self.paths.is_empty() {
            vec![discover::own_suites()?]
        } else {
            self.paths.clone()
        })
    }

    pub fn find(&self) -> anyhow::Result<Found> {
        let mut found = discover::discover(&self.paths()?, &self.lit, None)?;
        if !self.names.is_empty() || !self.filters.is_empty() {
            // An unreadable file stays, since it may hold what was asked for.
            found.cases.retain(|name, _| {
                self.names.contains(name) || self.filters.iter().any(|it| it.is_match(name))
            });
        }
        Ok(found)
    }
}

/// The command that runs one file, or one case of it, in the same way again.
pub(crate) fn rerun_command(
    path: &Path,
    name: Option<&str>,
    device: &DeviceOptions,
    compiler: &Compiler,
    lit: &lit::Options,
) -> String {
    let program = std::env::args_os()
        .next()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let path_word = path.display().to_string();
    let path_word = if path_word.starts_with('-') {
        format!("./{path_word}")
    } else {
        path_word
    };
    // A lit file is one case, whose name depends on the folder that was run.
    let name = name.filter(|name| {
        !path
            .file_name()
            .is_some_and(|it| Path::new(name).ends_with(it))
    });
    let route = Some(&compiler.route).filter(|route| **route != Route::Hlslc);
    let mut line = vec![program, "run".to_owned(), path_word];
    line.extend(words([
        ("--case", name.map(str::to_owned)),
        ("--compiler", route.map(Route::to_string)),
    ]));
    line.extend(words(
        compiler
            .flags
            .iter()
            .map(|flag| ("--compiler-flag", Some(flag.clone()))),
    ));
    line.extend(device.words());
    line.extend(words(
        lit.features
            .iter()
            .map(|feature| ("--lit-feature", Some(feature.clone()))),
    ));
    line.extend(words([(
        "--lit-images",
        lit.images
            .as_ref()
            .map(|folder| folder.display().to_string()),
    )]));
    process::command_line(line)
}
