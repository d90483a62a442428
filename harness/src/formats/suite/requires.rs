//! Tells a name in `requires` that a device lacks from one that is mistyped.
//!
//! A device has only the features that shaderproof asks it about, so any other is a mistake. But it
//! may have an extension that is private, or newer than this program. An unknown extension is
//! therefore a mistake only where it is close to a known one.

use crate::execute::catalogue;

/// The most letters in which a slip of the hand differs from the right name.
const MAX_SLIPS: usize = 2;

/// The end of a sentence on a name that no device can have.
pub(super) fn why_mistyped(name: &str) -> Option<String> {
    let known = catalogue();
    if known.has(name) {
        return None;
    }
    // `VK_KHR_maintenance12` is close to known names, but it is their sequel.
    let series = |name| str::trim_end_matches(name, |it: char| it.is_ascii_digit());
    if known.extensions.iter().any(|it| series(it) == series(name)) {
        return None;
    }
    let why = "which is no feature, property or extension that shaderproof knows";
    let names = known.features.iter().chain(&known.extensions);
    match names
        .filter(|it| is_slip(name, it))
        .min_by_key(|it| slips(name, it))
    {
        Some(meant) => Some(format!("{why}: did you mean `{meant}`?")),
        None if without_vendor(name).is_some() => None,
        None => Some(why.into()),
    }
}

/// A name that is not mistyped, as a skip gives it.
pub(super) fn describe(name: &str) -> String {
    if catalogue().has(name) {
        return name.to_owned();
    }
    format!("{name}, an extension that shaderproof does not know")
}

fn is_slip(name: &str, known: &str) -> bool {
    let has_other_vendor = without_vendor(name).is_some_and(|it| Some(it) == without_vendor(known));
    has_other_vendor || slips(name, known) <= MAX_SLIPS
}

fn slips(name: &str, known: &str) -> usize {
    strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase())
}

/// `mesh_shader` of `VK_EXT_mesh_shader`, or `None` if the name is not spelled as an extension.
fn without_vendor(name: &str) -> Option<&str> {
    let (vendor, rest) = name.strip_prefix("VK_")?.split_once('_')?;
    (vendor != "VERSION" && rest == rest.to_lowercase()).then_some(rest)
}
