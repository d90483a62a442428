//! Finds the cases in files and folders.

mod own_suites;
mod walk;

pub(crate) use own_suites::{bundled_suites, is_bundled, own_suites, set_bundle, suites_nearby};

use crate::formats::{lit, readers, suite};
use crate::model::case::Case;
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
    /// The files and folders that were named, and hold no case.
    pub empty_paths: Vec<PathBuf>,
    /// The folder from which the cases that are whole files are named.
    pub root: PathBuf,
    /// The names of the cases that a selection has left out.
    pub left_out: BTreeSet<String>,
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
    let real_paths: Vec<_> = paths.iter().map(|it| real(it)).collect::<Result<_, _>>()?;
    let mut found = Found {
        root: match &lit_options.root {
            Some(root) => real(root)?,
            None => files::common_folder(&real_paths),
        },
        ..Found::default()
    };
    let mut seen = BTreeSet::new();
    let mut named_files = Vec::new();
    let way =
        |(given, real): (&PathBuf, &PathBuf)| way_from_root(given, real, &found.root, lit_options);
    let ways: Vec<_> = paths
        .iter()
        .zip(&real_paths)
        .map(way)
        .collect::<Result<_, _>>()?;
    for (given, from_root) in paths.iter().zip(&ways) {
        for entry in walk::candidates(given) {
            let path = entry.as_ref().unwrap_or_else(|error| &error.path);
            let relative: PathBuf = from_root.iter().chain(path.strip_prefix(given)?).collect();
            let name = relative.to_string_lossy().into_owned();
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            if only.is_some_and(|only| !only.contains(&*stem)) || !seen.insert(name.clone()) {
                continue;
            }
            match entry {
                Ok(path) => named_files.push((name, path)),
                Err(error) => _ = found.unreadable.insert(name, error),
            }
        }
    }
    let contents = in_parallel(&named_files, default_jobs(), |(name, path)| {
        readers::read(path, name, lit_options)
    })?;
    let mut cases = Vec::new();
    let mut fruitful: BTreeSet<_> = found.unreadable.keys().map(PathBuf::from).collect();
    for ((name, _), content) in named_files.into_iter().zip(contents) {
        if !content.as_ref().is_ok_and(Vec::is_empty) {
            fruitful.insert(PathBuf::from(&name));
        }
        match content {
            Ok(more) => cases.extend(more),
            Err(error) => _ = found.unreadable.insert(name, error),
        }
    }
    for (given, way) in paths.iter().zip(ways) {
        // Paths sort by their parts, so those below a folder follow it directly.
        if !fruitful
            .range(way.clone()..)
            .next()
            .is_some_and(|it| it.starts_with(&way))
        {
            found.empty_paths.push(given.clone());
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
            if is_same_file(other.as_ref(), case.as_ref()) {
                continue;
            }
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

/// Whether both cases are of one file, which two links lead to.
fn is_same_file(a: &dyn Case, b: &dyn Case) -> bool {
    let real = |case: &dyn Case| -> Vec<_> {
        let files = case.files().into_iter();
        files.map(|file| file.canonicalize().ok()).collect()
    };
    real(a) == real(b)
}

/// The way from `root` to a path that was `given`. Below `--root` it goes by the links as they were
/// given, so that a file has the name that a search of its folder gives it.
fn way_from_root(
    given: &Path,
    real_path: &Path,
    root: &Path,
    options: &lit::Options,
) -> anyhow::Result<PathBuf> {
    let absolute = files::tidy(&std::path::absolute(given)?);
    let is_root = |folder: &&Path| folder.canonicalize().is_ok_and(|real| real == root);
    let way = match absolute.ancestors().find(is_root) {
        Some(folder) if options.root.is_some() => absolute.strip_prefix(folder),
        _ => real_path.strip_prefix(root),
    };
    match way {
        Ok(way) if root.is_dir() => Ok(way.to_owned()),
        _ => bail!("{} is not in the folder that --root names", given.display()),
    }
}

impl Found {
    /// What a user should know of the search, though no case fails for it.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for golden in &self.orphaned_goldens {
            warnings.push(format!("no case uses the golden {}", golden.display()));
        }
        for path in &self.empty_paths {
            warnings.push(format!("there is no case in {}", path.display()));
        }
        warnings
    }

    /// Each case's name, with a hash of the files that decide its result.
    pub fn hashes(&self) -> BTreeMap<String, String> {
        let mut known = HashMap::new();
        let mut hash = |path: PathBuf| {
            known
                .entry(path)
                .or_insert_with_key(|path: &PathBuf| {
                    files::hash_of(path).unwrap_or_else(|| files::hash(None::<&str>))
                })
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
