//! `shaderproof init`, `schema` and `completions`.

use super::Command;
use crate::formats::suite::spec;
use crate::model::exit::Exit;
use crate::support::text::{plain, say};
use crate::support::{files, process};
use anyhow::ensure;
use clap::CommandFactory;
use std::path::{Path, PathBuf};

/// The example's first line names this file.
const SCHEMA_FILE: &str = "case.schema.json";

macro_rules! example_files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../examples/own_suite/", $name)))),*]
    };
}

const EXAMPLE: [(&str, &str); 4] = example_files![
    "suites/squares.yaml",
    "suites/squares.hlsl",
    "suites/squares.glsl",
    "golden/squares.yaml"
];

#[derive(clap::Args, Debug)]
pub(crate) struct InitArguments {
    /// Where `suites` and `golden` go. It is created if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

#[derive(clap::Args, Debug)]
pub(crate) struct CompletionsArguments {
    shell: clap_complete::Shell,
}

pub(crate) fn init(InitArguments { folder }: &InitArguments) -> anyhow::Result<Exit> {
    let schema = format!("{:#}\n", spec::json_schema());
    let all = EXAMPLE.into_iter().chain([(SCHEMA_FILE, schema.as_str())]);
    let all: Vec<_> = all.map(|(name, text)| (folder.join(name), text)).collect();
    for (path, _) in &all {
        ensure!(
            path.symlink_metadata().is_err(),
            "{} exists already, so nothing was written",
            path.display()
        );
    }
    for (path, text) in &all {
        files::write(path, text)?;
        say!("wrote {}", plain(&path.to_string_lossy()));
    }
    let program = std::env::args_os()
        .next()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    // With `./`, a name that starts with a dash is no option.
    let suites = Path::new(".")
        .join(folder)
        .join("suites")
        .components()
        .collect::<PathBuf>();
    let command = process::command_line(vec![
        program,
        "run".to_owned(),
        suites.display().to_string(),
    ]);
    say!("Run it with: {}", plain(&command));
    Ok(Exit::AsExpected)
}

pub(crate) fn schema() -> Exit {
    say!("{:#}", spec::json_schema());
    Exit::AsExpected
}

pub(crate) fn completions(arguments: &CompletionsArguments) -> Exit {
    // clap_complete would panic on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(
        arguments.shell,
        &mut Command::command(),
        "shaderproof",
        &mut script,
    );
    say!("{}", String::from_utf8_lossy(&script).trim_end());
    Exit::AsExpected
}
