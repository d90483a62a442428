//! The compiler from outside: source in, and a module, text or errors out.
//! `UPDATE_EXPECT=1 cargo test -p hlslc` accepts changes to the expected files. What modules do on
//! a device is the suite's to check.

mod builds;
mod command_line;
mod diagnostics;
mod interface;
mod layout;
mod lean;
mod limits;
mod modules;
mod opcodes;
mod passes;
mod portable;
mod preprocessor;
mod public_api;
mod released;

use std::path::{Path, PathBuf};

/// Includable files, by path.
struct Files<'f>(&'f [(&'f str, &'f str)]);

impl hlslc::Includes for Files<'_> {
    fn read(&self, path: &str) -> std::io::Result<Option<String>> {
        Ok(self
            .0
            .iter()
            .find(|file| file.0 == path)
            .map(|file| file.1.to_owned()))
    }
}

fn try_compile(flags: &str, source: &str, files: &[(&str, &str)]) -> hlslc::Compilation {
    let options = hlslc::Options::parse(&flags.split_whitespace().collect::<Vec<_>>()).unwrap();
    hlslc::compile("test.hlsl", source, &options, &Files(files))
}

/// Every module made here has passed spirv-val.
#[track_caller]
fn compile(flags: &str, source: &str) -> Vec<u8> {
    let compiled = try_compile(flags, source, &[]);
    let output = compiled
        .output
        .unwrap_or_else(|| panic!("{flags}\n{}", compiled.diagnostics));
    if output.starts_with(&rspirv::spirv::MAGIC_NUMBER.to_le_bytes()) {
        validate(flags, &output);
    }
    output
}

#[track_caller]
fn validate(flags: &str, module: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, module).unwrap();
    let target = [
        "vulkan1.0",
        "",
        "",
        "vulkan1.1",
        "vulkan1.1spv1.4",
        "vulkan1.2",
        "vulkan1.3",
    ][usize::from(module[5])];
    let target = if flags.contains("universal") {
        "spv1.5"
    } else {
        target
    };
    let layout = match flags {
        _ if flags.contains("-fvk-use-gl-layout") => None,
        _ if flags.contains("-layout") => Some("--scalar-block-layout"),
        _ => Some("--relax-block-layout"),
    };
    let validated = std::process::Command::new("spirv-val")
        .args(["--target-env", target])
        .args(layout)
        .arg(file.path())
        .output();
    let validated = validated.expect("spirv-val is on the PATH; scripts/test installs it");
    assert!(
        validated.status.success(),
        "{flags}\n{}",
        String::from_utf8_lossy(&validated.stderr)
    );
}

#[track_caller]
fn text(flags: &str, source: &str) -> String {
    String::from_utf8(compile(flags, source)).unwrap()
}

#[track_caller]
fn disassembly(flags: &str, source: &str) -> String {
    use rspirv::binary::Disassemble;
    rspirv::dr::load_bytes(compile(flags, source))
        .unwrap()
        .disassemble()
}

#[track_caller]
fn errors(flags: &str, source: &str) -> String {
    let compiled = try_compile(flags, source, &[]);
    assert!(compiled.output.is_none(), "this compiled:\n{source}");
    compiled.diagnostics
}

/// The files of a folder under `tests` with that ending, and their texts.
fn files(folder: &str, ending: &str) -> Vec<(PathBuf, String)> {
    let entries = std::fs::read_dir(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests")
            .join(folder),
    )
    .unwrap();
    let mut paths: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.to_string_lossy().ends_with(ending))
        .collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
        .into_iter()
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// Splits a file at lines of the form `//--- heading: flags`.
fn sections(file: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    file.split("//--- ").skip(1).map(|section| {
        let (line, source) = section.split_once('\n').unwrap();
        let (heading, flags) = line.split_once(": ").unwrap();
        (heading, flags, source)
    })
}
