//! The command that runs one case again in the same way. It should work on a colleague's machine,
//! so it names as little of this one as it can.

use super::options::{DeviceOptions, Switch};
use crate::compile::{Compiler, Route};
use crate::formats::{discover, lit};
use crate::model::device::Setup;
use crate::results::events::Header;
use crate::support::process;
use std::path::{Path, PathBuf};

const DEFAULT_TIMEOUT_SECONDS: f64 = 60.0;

pub(crate) struct Rerun {
    program: String,
    /// The folder from which the cases that are whole files are named.
    root: String,
    /// The options for the compiler, the device and lit.
    options: Vec<String>,
}

impl Rerun {
    pub fn new(
        root: &Path,
        header: &Header,
        device: &DeviceOptions,
        compiler: &Compiler,
        lit: &lit::Options,
    ) -> Rerun {
        let mut options = Vec::new();
        let mut add = |name: &str, value: Option<String>| {
            options.extend(value.into_iter().flat_map(|value| [name.to_owned(), value]));
        };
        let route = match &compiler.route {
            Route::Hlslc => None,
            Route::External(path) => Some(compiler_word(path)),
            built_in => Some(built_in.to_string()),
        };
        add("--compiler", route);
        for flag in &compiler.flags {
            add("--compiler-flag", Some(flag.clone()));
        }
        add("--device", device.device.clone());
        add("--driver", device.driver.as_deref().map(path_word));
        add("--driver-build", header.driver_build().map(str::to_owned));
        let worker = &device.guard.worker;
        add("--worker-command", worker.worker_command.clone());
        // A path that was only inherited is this machine's own affair.
        for (name, value) in worker
            .environment
            .iter()
            .filter(|it| !Setup::is_switch(&it.0))
        {
            add("--env", Some(format!("{name}={value}")));
        }
        for variable in header.switches() {
            add("--env", Some(variable));
        }
        let switch = |it| if it == Switch::On { "on" } else { "off" }.to_owned();
        add("--validation", device.guard.validation.map(switch));
        let seconds = device.guard.timeout.as_secs_f64();
        add(
            "--timeout",
            (seconds != DEFAULT_TIMEOUT_SECONDS).then(|| seconds.to_string()),
        );
        for feature in &lit.features {
            add("--lit-feature", Some(feature.clone()));
        }
        add("--lit-images", lit.images.as_deref().map(path_word));
        Rerun {
            program: program_word(&own_program()),
            root: path_word(root),
            options,
        }
    }

    /// The command for the case `name` in the file at `path`, or for the whole file.
    pub fn command(&self, path: &Path, name: Option<&str>) -> String {
        let mut words = vec![self.program.clone(), "run".to_owned()];
        let is_whole_file = name.is_some_and(|it| Path::new(it).file_name() == path.file_name());
        match name {
            Some(name) if discover::is_bundled(path) => {
                words.extend(["--bundled", "--case", name].map(str::to_owned));
            }
            Some(name) if !is_whole_file => {
                words.extend([path_word(path), "--case".to_owned(), name.to_owned()]);
            }
            // Alone, the file would be named without its folders.
            Some(name) if name.contains('/') => {
                words.extend([path_word(path), "--root".to_owned(), self.root.clone()]);
            }
            _ => words.push(path_word(path)),
        }
        process::command_line(words.iter().chain(&self.options))
    }
}

/// This program as it was started, which may be through a script that sets up its tools.
fn own_program() -> PathBuf {
    let started = std::env::args_os()
        .next()
        .and_then(|word| process::find(word.to_str()?));
    started.or(std::env::current_exe().ok()).unwrap_or_default()
}

/// A path from the current folder, if it lies there.
fn path_word(path: &Path) -> String {
    let current = std::env::current_dir().unwrap_or_default();
    let word = path.strip_prefix(current).unwrap_or(path).to_string_lossy();
    if word.is_empty() || word.starts_with('-') {
        return format!("./{word}");
    }
    word.into_owned()
}

/// A program's bare name if a shell finds it by that, and otherwise its path.
fn program_word(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let found = process::find(&name).and_then(|found| found.canonicalize().ok());
    if found.is_some() && found == path.canonicalize().ok() {
        return name.into_owned();
    }
    match path_word(path) {
        word if word.contains('/') => word,
        word => format!("./{word}"),
    }
}

/// An executable keeps its folder where its bare name would mean a built-in route.
fn compiler_word(path: &Path) -> String {
    match program_word(path) {
        word if matches!(word.parse(), Ok(Route::External(_))) => word,
        _ => path.display().to_string(),
    }
}
