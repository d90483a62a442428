//! From a file to the cases that it stands for: includes are merged, then axes are expanded.

use super::spec::{Layer, Spec, VERSION};
use crate::support::files::tidy;
use crate::support::yaml::{self, Error};
use std::path::{Path, PathBuf};

const MAX_FILES: usize = 200;
const MAX_CASES: usize = 10_000;
/// Of all the copies that axes and passes make, by [`size`].
const MAX_COPIED_BYTES: usize = 64 << 20;
/// An axis's value that stays out of the case's name.
const DEFAULT_VALUE: &str = "default";

/// A case file with all that it includes.
#[derive(Default)]
pub(super) struct Loader {
    /// With their texts, the case's own first.
    pub files: Vec<(PathBuf, String)>,
    open: Vec<PathBuf>,
}

/// One case, with no includes or axes left.
pub(super) struct Variant {
    pub spec: Spec,
    /// Such as `.ext.O0`.
    pub name_suffix: String,
    pub golden_suffix: String,
}

impl Loader {
    pub fn load(&mut self, path: &Path, text: String) -> Result<Spec, Error> {
        if self.open.iter().any(|open| open == path) || self.files.len() >= MAX_FILES {
            return Err(Error::new(
                path,
                None,
                format!("includes form a cycle, or exceed the limit of {MAX_FILES}"),
            ));
        }
        let spec = yaml::parse_versioned(path, &text, ("version", VERSION), |it: &Spec| {
            it.version.unwrap_or(VERSION)
        })?;
        self.files.push((path.to_owned(), text));
        self.open.push(path.to_owned());
        let spec = self.resolve(spec, path.parent().unwrap_or(path));
        self.open.pop();
        spec
    }

    /// Makes paths independent of `folder`, and lays the layer over its includes.
    fn resolve(&mut self, mut layer: Spec, folder: &Path) -> Result<Spec, Error> {
        layer
            .paths_mut()
            .for_each(|path| *path = tidy(&folder.join(&*path)));
        let axes = layer
            .axes
            .0
            .values_mut()
            .flat_map(|axis| axis.0.values_mut());
        for inner in axes.chain(&mut layer.passes) {
            *inner = self.resolve(std::mem::take(inner), folder)?;
        }
        let mut merged = Spec::default();
        for include in std::mem::take(&mut layer.include) {
            let path = tidy(&folder.join(&include));
            let text = yaml::read_text(&path)
                .map_err(|error| self.error(&include.to_string_lossy(), error))?;
            merged.overlay(&self.load(&path, text)?);
        }
        merged.overlay(&layer);
        Ok(merged)
    }

    /// An error at the line that mentions `word`, in whichever file has it.
    pub fn error(&self, word: &str, message: impl ToString) -> Error {
        let mut errors = self
            .files
            .iter()
            .map(|(path, text)| Error::near(path, text, word, message.to_string()));
        let fallback = Error::new(
            self.files.first().map_or(Path::new(""), |file| &file.0),
            Some(1),
            message.to_string(),
        );
        errors
            .find(|error| error.line.is_some())
            .unwrap_or(fallback)
    }

    pub fn expand(&self, spec: Spec) -> Result<Vec<Variant>, Error> {
        let mut variants = Vec::new();
        let mut pending = vec![(
            Variant {
                spec,
                name_suffix: String::new(),
                golden_suffix: String::new(),
            },
            Vec::<(String, String)>::new(),
        )];
        let mut copied = 0;
        let mut copy = |spec: &Spec, times: usize, key: &str| {
            copied += if times > 0 { size(spec) * times } else { 0 };
            match copied {
                ..=MAX_COPIED_BYTES => Ok(()),
                _ => Err(self.error(
                    key,
                    format!("the {key} repeat the case to more than the limit of 64 MiB"),
                )),
            }
        };
        while let Some((mut variant, chosen)) = pending.pop() {
            if variant.spec.axes.is_unset() {
                copy(&variant.spec, variant.spec.passes.len(), "passes")?;
                for (axis, value) in &chosen {
                    variant
                        .spec
                        .proves
                        .iter_mut()
                        .for_each(|cell| *cell = cell.replace(&format!("${axis}"), value));
                }
                variants.push(variant);
                continue;
            }
            let (axis, values) = variant.spec.axes.0.0.remove(0);
            if values.0.is_empty() || chosen.iter().any(|(other, _)| *other == axis) {
                return Err(self.error(
                    &axis,
                    format!("the axis `{axis}` has no values, or is named after it has one"),
                ));
            }
            copy(&variant.spec, values.0.0.len(), "axes")?;
            for (value, layer) in values.0.0.iter().rev() {
                if let Some(name) = [&axis, value].into_iter().find(|name| !is_plain_name(name)) {
                    return Err(self.error(
                        name,
                        format!("`{name}` may only hold letters, digits, `-` and `_`"),
                    ));
                }
                if variants.len() + pending.len() >= MAX_CASES {
                    return Err(self.error(
                        "axes",
                        format!("the axes give more than the limit of {MAX_CASES} cases"),
                    ));
                }
                let mut spec = variant.spec.clone();
                spec.overlay(layer);
                let suffix = if value == DEFAULT_VALUE {
                    String::new()
                } else {
                    format!(".{value}")
                };
                if value != DEFAULT_VALUE {
                    spec.defines.0.push((macro_name(&axis, value), "1".into()));
                }
                let own_golden = if spec.own_golden.take() == Some(true) {
                    suffix.as_str()
                } else {
                    ""
                };
                let golden_suffix = variant.golden_suffix.clone() + own_golden;
                let chosen = chosen
                    .iter()
                    .cloned()
                    .chain([(axis.clone(), value.clone())])
                    .collect();
                pending.push((
                    Variant {
                        spec,
                        name_suffix: variant.name_suffix.clone() + &suffix,
                        golden_suffix,
                    },
                    chosen,
                ));
            }
        }
        Ok(variants)
    }
}

/// Roughly the length of its text. A layer takes room even where it says nothing.
fn size(spec: &Spec) -> usize {
    const BYTES_FOR_EACH_LAYER: usize = 128;
    fn layers(spec: &Spec) -> usize {
        let values = spec
            .axes
            .0
            .iter()
            .flat_map(|(_, axis)| axis.0.iter().map(|(_, layer)| layer));
        1 + values.chain(&spec.passes).map(layers).sum::<usize>()
    }
    serde_json::to_vec(spec).map_or(0, |text| text.len()) + layers(spec) * BYTES_FOR_EACH_LAYER
}

fn is_plain_name(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter))
}

/// `FORM_EXT` for the value `ext` of the axis `form`.
pub(super) fn macro_name(prefix: &str, name: &str) -> String {
    format!("{prefix}_{name}")
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
        .to_ascii_uppercase()
}
