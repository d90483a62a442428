//! `shaderproof adopt`: makes a finding, or any reduced case, a case of a suite.

use super::stored::{FINDING, Finding};
use super::study::REDUCED;
use crate::formats::{discover, reduced};
use crate::model::exit::Exit;
use crate::support::files::{self, existing_path};
use crate::support::text::say;
use anyhow::{Context, ensure};
use std::path::{Component, Path, PathBuf};

#[derive(clap::Args, Debug)]
pub(crate) struct AdoptArguments {
    /// The folder of a finding, or of a reduced case
    #[arg(value_name = "FINDING", value_parser = existing_path)]
    finding: PathBuf,
    /// The case's name, which is also its folder in the suite [default: found/ and the finding's]
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// The suite [default: the `suites` folder here or above]
    #[arg(long, value_name = "DIR", value_parser = existing_path)]
    into: Option<PathBuf>,
}

pub(crate) fn adopt(arguments: &AdoptArguments) -> anyhow::Result<Exit> {
    let from = arguments.finding.canonicalize()?;
    let case = [from.join(REDUCED), from.clone()]
        .map(|it| it.join(reduced::FILE_NAME))
        .into_iter()
        .find(|it| it.exists());
    let case = case.with_context(|| format!("{} holds no reduced case", from.display()))?;
    let suites = match &arguments.into {
        Some(suites) => suites.clone(),
        None => discover::suites_nearby()
            .context("there is no `suites` folder here or above: name one with --into")?,
    };
    let name = arguments
        .name
        .clone()
        .unwrap_or_else(|| format!("found/{}", from.file_name().unwrap_or_default().display()));
    ensure!(
        !name.is_empty() && Path::new(&name).components().all(is_visible),
        "`{name}` is no name for a case: give one such as found/shift"
    );
    let folder = suites.join(&name);
    ensure!(!folder.exists(), "{} exists already", folder.display());
    reduced::copy_as(&case, &name, &folder)?;
    // With this beside it, `explore --known` keeps quiet about its cause.
    if from.join(FINDING).exists() {
        Finding::read(&from.join(FINDING))?;
        files::write(&folder.join(FINDING), std::fs::read(from.join(FINDING))?)?;
    }
    say!(
        "Added the case {name}, in {}.\nAfter a run in which it fails, `shaderproof expect` records that.",
        folder.display()
    );
    Ok(Exit::AsExpected)
}

/// Whether the search for cases goes into this part of a path.
fn is_visible(part: Component) -> bool {
    matches!(part, Component::Normal(name) if !name.to_string_lossy().starts_with('.'))
}
