//! Finds the cases in files and folders.

mod own_suites;

pub(crate) use own_suites::{is_bundled, own_suites, set_bundle};

use crate::formats::{lit, readers, replay, suite};
use crate::model::case::Case;
use crate::model::file_names;
use crate::support::jobs::{default_jobs, in_parallel};
use crate::support::{files, yaml};
use anyhow::{Context, bail};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(crate) struct Found {
    pub cases: BTreeMap<String, Box<dyn Case>>,
    /// The files that are not cases, under the name that each has in the results.
    pub unreadable: BTreeMap<String, yaml::Error>,
    pub orphaned_goldens: Vec<PathBuf>,
}

/// With `only`, reads just the files that may hold the case of that name, which contains its file's
/// stem.
pub(crate) fn discover(
    paths: &[PathBuf],
    lit_options: &lit::Options,
    only: Option<&str>,
) -> anyhow::Result<Found> {
    let real = |path: &Path| {
        path.canonicalize()
            .with_context(|| format!("cannot read {}", path.display()))
    };
    let base = files::common_folder(
        &paths
            .iter()
            .map(|path| real(path))
            .collect::<Result<Vec<_>, _>>()?,
    );
    let mut found = Found::default();
    let mut seen = BTreeSet::new();
    let mut named_files = Vec::new();
    for root in paths {
        let from_base = real(root)?.strip_prefix(&base)?.to_owned();
        for path in candidates(root)? {
            let is_wanted = only.is_none_or(|name| {
                name.contains(&*path.file_stem().unwrap_or_default().to_string_lossy())
            });
            if !is_wanted || !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                continue;
            }
            let relative: PathBuf = from_base.iter().chain(path.strip_prefix(root)?).collect();
            named_files.push((relative.to_string_lossy().into_owned(), path));
        }
    }
    let contents = in_parallel(&named_files, default_jobs(), |(name, path)| {
        readers::read(path, name, lit_options)
    })?;
    let mut cases = Vec::new();
    for ((name, _), content) in named_files.into_iter().zip(contents) {
        match content {
            Ok(more) => cases.extend(more),
            Err(error) => _ = found.unreadable.insert(name, error),
        }
    }
    if found.unreadable.is_empty() && only.is_none() {
        let folders = paths.iter().filter(|path| path.is_dir());
        found.orphaned_goldens = folders
            .flat_map(|folder| suite::orphaned_goldens(folder, &cases))
            .collect();
    }
    for case in cases {
        if let Some(other) = found.cases.get(case.name()) {
            bail!(
                "{} and {} both hold a case named `{}`",
                place(other.as_ref()),
                place(case.as_ref()),
                case.name()
            );
        }
        found.cases.insert(case.name().to_owned(), case);
    }
    Ok(found)
}

fn place(case: &dyn Case) -> std::path::Display<'_> {
    case.path().unwrap_or(Path::new(case.name())).display()
}

fn candidates(root: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !root.is_dir() {
        return Ok(vec![root.to_owned()]);
    }
    let wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_output = || {
            ["CACHEDIR.TAG", file_names::LOG]
                .iter()
                .any(|file| entry.path().join(file).exists())
        };
        // An exported folder runs its modules, and not its other copies of the case.
        let is_copy = [replay::ORIGINAL, replay::AMBER].contains(&&*name)
            && entry.path().with_file_name(replay::REPLAY).exists();
        let left_out = is_copy || name.starts_with('.') || name == file_names::EXPECTATIONS;
        entry.depth() == 0 || !(left_out || entry.file_type().is_dir() && is_output())
    };
    let mut paths = Vec::new();
    for entry in walkdir::WalkDir::new(root)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(wanted)
    {
        let entry = entry?;
        if entry.file_type().is_file() && readers::may_hold_cases(entry.path()) {
            paths.push(entry.into_path());
        }
    }
    Ok(paths)
}

impl Found {
    /// Each case's name, with a hash of the files that decide its result.
    pub fn hashes(&self) -> BTreeMap<String, String> {
        let mut known = HashMap::new();
        let mut hash = |path: PathBuf| {
            known
                .entry(path)
                .or_insert_with_key(|path: &PathBuf| files::hash(std::fs::read(path)))
                .clone()
        };
        let cases = self.cases.iter().map(|(name, case)| (name, case.files()));
        let unreadable = self
            .unreadable
            .iter()
            .map(|(name, error)| (name, vec![error.path.clone()]));
        cases
            .chain(unreadable)
            .map(|(name, paths)| (name.clone(), files::hash(paths.into_iter().map(&mut hash))))
            .collect()
    }
}
