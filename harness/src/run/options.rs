//! Groups of options that several commands share.

use crate::compile::{Compiler, Route};
use crate::formats::discover::{self, Found};
use crate::model::device::Validation;
use crate::support::files::existing_path;

use crate::execute::worker::Settings;
use crate::formats::lit;
use anyhow::{Context, ensure};
use regex::Regex;
use std::path::PathBuf;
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

/// How the processes that own a driver are started.
#[derive(clap::Args, Clone, Debug)]
pub(crate) struct WorkerOptions {
    /// Set a variable for the driver, and not for compilers
    #[arg(long = "env", value_name = "NAME=VALUE", value_parser = variable)]
    pub environment: Vec<(String, String)>,
    /// Reach the device through a shell command that starts shaderproof, such as
    /// 'ssh board shaderproof'
    #[arg(long, value_name = "COMMAND")]
    pub worker_command: Option<String>,
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok((name.to_owned(), value.to_owned())),
        _ => Err("expected NAME=VALUE"),
    }
}

impl WorkerOptions {
    pub fn settings(&self) -> anyhow::Result<Settings> {
        let executable = std::env::current_exe().context("cannot find this program's own file")?;
        let mut settings = Settings {
            command: self.worker_command.clone(),
            ..Settings::new(executable)
        };
        for (name, value) in &self.environment {
            settings = settings.with_variable(name, value);
        }
        Ok(settings)
    }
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
    #[command(flatten)]
    pub worker: WorkerOptions,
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
        Ok(Settings {
            validation,
            timeout: self.timeout,
            ..self.worker.settings()?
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
    /// The suite inside this program, even where there is a `suites` folder
    #[arg(long, conflicts_with = "paths")]
    bundled: bool,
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
        Ok(if self.bundled {
            vec![discover::bundled_suites()?]
        } else if self.paths.is_empty() {
            vec![discover::own_suites()?]
        } else {
            self.paths.clone()
        })
    }

    pub fn find(&self) -> anyhow::Result<Found> {
        let mut found = discover::discover(&self.paths()?, &self.lit, None)?;
        if self.names.is_empty() && self.filters.is_empty() {
            return Ok(found);
        }
        let is_wanted = |name: &String| {
            self.names.contains(name) || self.filters.iter().any(|it| it.is_match(name))
        };
        found.left_out = found
            .cases
            .keys()
            .filter(|it| !is_wanted(it))
            .cloned()
            .collect();
        // An unreadable file stays, since it may hold what was asked for.
        found.cases.retain(|name, _| is_wanted(name));
        // Where nothing at all is selected, the caller says so.
        if found.unreadable.is_empty() && !found.cases.is_empty() {
            for name in &self.names {
                ensure!(found.cases.contains_key(name), "no case is named `{name}`");
            }
            for filter in &self.filters {
                let matches = found.cases.keys().any(|name| filter.is_match(name));
                ensure!(matches, "no case's name matches `{filter}`");
            }
        }
        Ok(found)
    }
}
