//! The `hlslc` program: the library, with files.

mod disassembly;

use hlslc::{CommandLine, Dependencies, Includes};
use std::cell::RefCell;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::process::ExitCode;

const SOURCE_ERRORS: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Remembers what it read, for `-M`.
#[derive(Default)]
struct Disk(RefCell<Vec<String>>);

impl Includes for Disk {
    fn read(&self, path: &str) -> io::Result<Option<String>> {
        let file = match File::open(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            other => other?,
        };
        // Enough to pass the limit in any encoding, even if the file has no end.
        let mut bytes = Vec::with_capacity(4096);
        file.take(3 * hlslc::SOURCE_BYTES as u64)
            .read_to_end(&mut bytes)?;
        if !self.0.borrow().iter().any(|known| known == path) {
            self.0.borrow_mut().push(path.to_owned());
        }
        Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|argument| argument.to_string_lossy().into_owned())
        .collect();
    let asks = |flags: &[&str]| {
        arguments
            .iter()
            .any(|argument| flags.contains(&argument.as_str()))
    };
    let outcome = if asks(&["--help", "-help", "-h", "-?", "/?"]) {
        write(None, hlslc::HELP.as_bytes()).map(|()| ExitCode::SUCCESS)
    } else if asks(&["--version", "-version"]) {
        write(
            None,
            concat!("hlslc ", env!("CARGO_PKG_VERSION"), "\n").as_bytes(),
        )
        .map(|()| ExitCode::SUCCESS)
    } else {
        CommandLine::parse(&arguments)
            .map_err(|error| format!("{error}; see `hlslc --help`"))
            .and_then(|command| run(&command))
    };
    outcome.unwrap_or_else(|message| {
        complain(&format!("error: {message}\n"));
        ExitCode::from(WRONG_USAGE)
    })
}

fn run(command: &CommandLine) -> Result<ExitCode, String> {
    let disk = Disk::default();
    let (path, source) = match &command.input {
        Some(path) => {
            let source = disk
                .read(path)
                .map_err(|error| format!("cannot read `{path}`: {error}"))?;
            (
                path.as_str(),
                source.ok_or_else(|| format!("cannot read `{path}`: no such file"))?,
            )
        }
        None if command.needs_input() => return Err("no input file; see `hlslc --help`".into()),
        None => Default::default(),
    };
    let compiled = hlslc::compile(path, &source, &command.options, &disk);
    match &command.diagnostics_file {
        Some(file) => write(Some(file), compiled.diagnostics.as_bytes())?,
        None => complain(&compiled.diagnostics),
    }
    let Some(output) = compiled.output else {
        return Ok(ExitCode::from(SOURCE_ERRORS));
    };
    if command.dependencies != Dependencies::No {
        let target = command.output.as_deref().unwrap_or(path);
        let beside_target = (command.dependencies == Dependencies::Also).then(|| {
            std::path::Path::new(target)
                .with_extension("d")
                .display()
                .to_string()
        });
        write(
            command.dependency_file.as_ref().or(beside_target.as_ref()),
            make_rule(target, &disk.0.borrow()).as_bytes(),
        )?;
    }
    if command.dependencies != Dependencies::Only {
        write_outputs(command, &output)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_outputs(command: &CommandLine, output: &[u8]) -> Result<(), String> {
    if command.output.is_some() || !command.emits_spirv() {
        write(command.output.as_ref(), output)?;
    }
    if !command.emits_spirv() {
        return Ok(());
    }
    if let Some(header) = &command.header {
        let name = command
            .header_variable
            .clone()
            .unwrap_or_else(|| format!("g_{}", command.entry()));
        let rows = output.chunks(16).map(|row| {
            row.iter()
                .map(|byte| format!(" {byte:#04x},"))
                .collect::<String>()
        });
        write(
            Some(header),
            format!(
                "const unsigned char {name}[] = {{\n {}\n}};\n",
                rows.collect::<Vec<_>>().join("\n ")
            )
            .as_bytes(),
        )?;
    }
    if command.disassembly.is_some() || (command.output.is_none() && command.header.is_none()) {
        let text = disassembly::disassemble(output)
            .map_err(|error| format!("cannot disassemble the module: {error}"))?;
        write(command.disassembly.as_ref(), text.as_bytes())?;
    }
    Ok(())
}

fn make_rule(target: &str, files: &[String]) -> String {
    let escape = |path: &str| {
        path.replace('$', "$$")
            .replace('#', "\\#")
            .replace(' ', "\\ ")
    };
    format!(
        "{}: {}\n",
        escape(target),
        files
            .iter()
            .map(|file| escape(file))
            .collect::<Vec<_>>()
            .join(" \\\n  ")
    )
}

/// Writes to standard error. There is nowhere to report a failure of that.
fn complain(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

/// To standard output without a path.
fn write(path: Option<&String>, bytes: &[u8]) -> Result<(), String> {
    match path {
        Some(path) => {
            overwrite(path, bytes).map_err(|error| format!("cannot write `{path}`: {error}"))
        }
        None => io::stdout()
            .write_all(bytes)
            .and_then(|()| io::stdout().flush())
            .map_err(|error| format!("cannot write the output: {error}")),
    }
}

/// Cuts the file to length last. Emptying it first makes ext4 and others start a write to disk when
/// it is closed, which takes longer than a small compilation.
fn overwrite(path: &str, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    let written = file.write_all(bytes);
    // What a failed write leaves must not look like a module.
    let length = if written.is_ok() {
        bytes.len() as u64
    } else {
        0
    };
    if file.metadata()?.len() > length {
        file.set_len(length)?;
    }
    written
}
