//! `shaderproof init`, `schema` and `completions`.

use super::Command;
use crate::formats::suite::spec;
use crate::model::exit::Exit;
use crate::support::text::{plain, say};
use crate::support::{files, process};
use crate::tools::skeleton::{self, ShaderFile};
use anyhow::{Context, ensure};
use clap::CommandFactory;
use hlslc::builtins::Stage;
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
    /// Where `suites` and `golden` go. It is created if need be [default with --from: the case goes
    /// beside FILE]
    #[arg(value_name = "DIR", required_unless_present = "from")]
    folder: Option<PathBuf>,
    /// In place of the example, write a case for this HLSL, GLSL, SPIR-V assembly or module
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The stage of FILE: compute, vertex, mesh or pixel [default: those that it compiles for]
    #[arg(long, requires = "from", value_parser = parse_stage)]
    stage: Option<Stage>,
    /// The entry point in FILE [default: main, or a module's first]
    #[arg(long, value_name = "NAME", requires = "from")]
    entry: Option<String>,
}

fn parse_stage(name: &str) -> Result<Stage, &'static str> {
    Stage::from_name(name).ok_or("it is not compute, vertex, mesh or pixel")
}

#[derive(clap::Args, Debug)]
pub(crate) struct CompletionsArguments {
    shell: clap_complete::Shell,
}

pub(crate) fn init(arguments: &InitArguments) -> anyhow::Result<Exit> {
    match &arguments.from {
        Some(file) => write_skeleton(file, arguments)?,
        None => write_example(arguments.folder.as_deref().context("name a folder")?)?,
    }
    Ok(Exit::AsExpected)
}

fn write_example(folder: &Path) -> anyhow::Result<()> {
    let schema = format!("{:#}\n", spec::json_schema());
    let all = EXAMPLE.into_iter().chain([(SCHEMA_FILE, schema.as_str())]);
    write_new(all.map(|(name, text)| (folder.join(name), text)).collect())?;
    say!("Run it with: {}", run_command(&folder.join("suites")));
    Ok(())
}

fn write_skeleton(file: &Path, arguments: &InitArguments) -> anyhow::Result<()> {
    let shader = ShaderFile::open(file, arguments.stage, arguments.entry.as_deref())?;
    let beside = file.with_file_name("");
    let folder = match &arguments.folder {
        Some(folder) => folder.join("suites"),
        None => beside.clone(),
    };
    let way = files::relative(&resolved(&folder)?, &resolved(&beside)?);
    let way = way.join(file.file_name().unwrap_or_default());
    // A name that starts with `_` is a fragment's, and one that starts with a dot is hidden.
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.trim_start_matches(['_', '.']);
    let stem = if stem.is_empty() { "case" } else { stem };
    let companion = format!("{stem}.companion.glsl");
    let paths = skeleton::Paths {
        shader: way
            .to_str()
            .context("a case can name only a path that is UTF-8")?,
        companion: &companion,
    };
    let skeleton = skeleton::skeleton(&shader, &paths)?;
    let case = folder.join(format!("{stem}.yaml"));
    let mut all = vec![(case.clone(), skeleton.case.as_str())];
    if let Some(text) = &skeleton.companion {
        all.push((folder.join(&companion), text));
    }
    write_new(all)?;
    say!(
        "Put your own sizes and values in it, and run it with: {}",
        run_command(&case)
    );
    say!("The run fails until the case has a golden, and says how to get one.");
    Ok(())
}

/// The absolute path, without links, of a folder that need not exist yet.
fn resolved(folder: &Path) -> anyhow::Result<PathBuf> {
    let folder = files::tidy(&std::path::absolute(Path::new(".").join(folder))?);
    let existing = folder.ancestors().find(|it| it.exists()).unwrap_or(&folder);
    Ok(existing
        .canonicalize()?
        .join(folder.strip_prefix(existing)?))
}

/// Writes all of the files, or none if one exists.
fn write_new(all: Vec<(PathBuf, &str)>) -> anyhow::Result<()> {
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
    Ok(())
}

fn run_command(cases: &Path) -> String {
    let program = std::env::args_os().next().unwrap_or_default();
    // With `./`, a name that starts with a dash is no option.
    let cases: PathBuf = Path::new(".").join(cases).components().collect();
    plain(&process::command_line([
        program.to_string_lossy(),
        "run".into(),
        cases.to_string_lossy(),
    ]))
}

pub(crate) fn schema() -> Exit {
    say!("{:#}", spec::json_schema());
    Exit::AsExpected
}

pub(crate) fn completions(arguments: &CompletionsArguments) -> Exit {
    // The script goes to a buffer first, since clap_complete would panic on a closed pipe.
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
