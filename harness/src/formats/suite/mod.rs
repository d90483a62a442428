//! The YAML case reader: file → layers → [`spec::Spec`] for each variant → [`YamlCase`].

mod case;
mod cell;
mod expand;
mod planner;
mod requires;
mod sources;
pub(crate) mod spec;
mod stated_modes;
#[cfg(test)]
mod tests;
mod vacuity;
mod validate;

pub(crate) use case::YamlCase;
pub(crate) use vacuity::why_nothing_is_checked;

use super::readers::{CaseFile, Cases, has_extension};
use crate::judge::golden::{self, Golden};
use crate::model::case::Case;
use crate::support::files::tidy;
use crate::support::yaml::{self, Error};
use expand::Loader;
use spec::{Layer, Spec};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Lies under every case of its folder and of the folders below.
const DEFAULTS: &str = "_defaults.yaml";

pub(super) const EXTENSIONS: &[&str] = &["yaml", "yml"];

/// The cases that a `.yaml` file expands to. A golden has none, and neither has a shared fragment,
/// whose name, or whose folder's below `suites`, starts with `_`.
pub(super) fn read(file: &CaseFile) -> Result<Cases, Error> {
    let cases = parse(file.path, file.text)?;
    Ok(cases.into_iter().map(|case| Box::new(case) as _).collect())
}

/// Whether the text is a map with one of a case's own keys, whatever its comments and strings say.
pub(super) fn is_case(text: &str) -> bool {
    let keys = yaml::parse::<yaml::Map<serde::de::IgnoredAny>>(Path::new(""), text);
    let own = ["shaders", "include", "expect", "axes", "passes", "source"];
    keys.is_ok_and(|map| map.keys().any(|key| own.contains(&key)))
}

pub(crate) fn is_yaml(path: &Path) -> bool {
    has_extension(path, EXTENSIONS)
}

pub(crate) fn load(path: &Path) -> Result<Vec<YamlCase>, Error> {
    parse(path, &yaml::read_text(path)?)
}

fn parse(path: &Path, text: &str) -> Result<Vec<YamlCase>, Error> {
    let place = Place::of(path.parent().unwrap_or(path));
    if place
        .below_suites
        .iter()
        .chain(path.file_name())
        .any(|name| name.as_encoded_bytes().starts_with(b"_"))
    {
        return Ok(Vec::new());
    }
    if golden::is_golden(text) && !is_case(text) {
        return Ok(Vec::new());
    }
    let mut loader = Loader::default();
    let own = loader.load(path, text.to_owned())?;
    let mut spec = Spec::default();
    for defaults in place
        .folders()
        .map(|folder| folder.join(DEFAULTS))
        .filter(|defaults| defaults.exists())
    {
        spec.overlay(&loader.load(&defaults, yaml::read_text(&defaults)?)?);
    }
    spec.overlay(&own);

    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let folders: String = place
        .below_suites
        .iter()
        .map(|folder| format!("{}/", folder.to_string_lossy()))
        .collect();
    let yaml_files: Arc<[PathBuf]> = loader.files.iter().map(|file| file.0.clone()).collect();
    let mut goldens: BTreeMap<PathBuf, Option<Arc<Golden>>> = BTreeMap::new();
    let (mut cases, mut names) = (Vec::new(), HashSet::new());
    for variant in loader.expand(spec)? {
        let name = format!("{folders}{stem}{}", variant.name_suffix);
        let claims = validate::check(&variant.spec)
            .map_err(|fault| loader.error(&fault.word, fault.message))?;
        if !names.insert(name.clone()) {
            return Err(loader.error("axes", format!("the axes give two cases the name `{name}`")));
        }
        let golden_path = place
            .goldens()
            .join(format!("{stem}{}.yaml", variant.golden_suffix));
        if !goldens.contains_key(&golden_path) {
            goldens.insert(
                golden_path.clone(),
                Golden::read(&golden_path)?.map(Arc::new),
            );
        }
        let golden = goldens[&golden_path].clone();
        cases.push(YamlCase {
            name,
            yaml_files: yaml_files.clone(),
            spec: variant.spec,
            claims,
            golden_path,
            golden,
        });
    }
    goldens
        .values()
        .flatten()
        .try_for_each(|golden| check_all_results_are_compared(golden, &cases))?;
    Ok(cases)
}

fn check_all_results_are_compared(golden: &Golden, cases: &[YamlCase]) -> Result<(), Error> {
    let is_compared = |name: &str| {
        cases
            .iter()
            .any(|case| case.golden_path == golden.path && case.spec.expect.get(name).is_some())
    };
    match golden.results.keys().find(|name| !is_compared(name)) {
        None => Ok(()),
        Some(name) => {
            let message =
                format!("nothing compares `{name}`: remove it, or add it to the case's `expect`");
            Err(Error::near(
                &golden.path,
                &yaml::read_text(&golden.path)?,
                &format!("{name}:"),
                message,
            ))
        }
    }
}

/// The files among the goldens of `folder` that none of `cases` uses.
pub fn orphaned_goldens(folder: &Path, cases: &[Box<dyn Case>]) -> Vec<PathBuf> {
    let used: HashSet<_> = cases
        .iter()
        .flat_map(|case| case.files())
        .filter_map(|file| file.canonicalize().ok())
        .collect();
    let files = walkdir::WalkDir::new(Place::of(folder).goldens())
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let is_golden = |file: &PathBuf| match file.extension().and_then(|extension| extension.to_str())
    {
        Some("yaml") => yaml::read_text(file).is_ok_and(|text| golden::is_golden(&text)),
        _ => false,
    };
    let is_unused = |file: &PathBuf| file.canonicalize().is_ok_and(|file| !used.contains(&file));
    files
        .map(walkdir::DirEntry::into_path)
        .filter(is_unused)
        .filter(is_golden)
        .collect()
}

/// Where a folder of cases lies. `suites/a/b` has its goldens in `golden/a/b`, and any other folder
/// in its own `golden`.
struct Place {
    /// The nearest folder named `suites`, or else the folder itself.
    top: PathBuf,
    golden_root: PathBuf,
    below_suites: PathBuf,
}

impl Place {
    fn of(folder: &Path) -> Place {
        let within_suites = |folder: PathBuf| {
            let top = folder
                .ancestors()
                .find(|ancestor| ancestor.ends_with("suites"))?;
            let below_suites = folder.strip_prefix(top).ok()?.to_owned();
            let is_below = !below_suites.starts_with("..");
            is_below.then(|| Place {
                top: top.to_owned(),
                golden_root: top.with_file_name("golden"),
                below_suites,
            })
        };
        let absolute = || {
            Some(tidy(
                &std::path::absolute(Path::new(".").join(folder)).ok()?,
            ))
        };
        within_suites(tidy(folder))
            .or_else(|| within_suites(absolute()?))
            .unwrap_or_else(|| Place {
                top: folder.to_owned(),
                golden_root: folder.join("golden"),
                below_suites: PathBuf::new(),
            })
    }

    fn goldens(&self) -> PathBuf {
        self.golden_root.join(&self.below_suites)
    }

    /// From the top down to the cases' own.
    fn folders(&self) -> impl Iterator<Item = PathBuf> {
        let folders: Vec<_> = self
            .below_suites
            .ancestors()
            .map(|below| self.top.join(below))
            .collect();
        folders.into_iter().rev()
    }
}
