//! A Vulkan layer that makes a driver misbehave on chosen shaders. Only the tests use it.
//!
//! A rule is `SHADER=FAULT[/N][@DRIVER]`:
//! - `SHADER` is a number, and chooses the modules that have a 32-bit constant of that value; or
//!   `*`, for every module but the probe.
//! - `FAULT` is `crash`, `crash-compiling`, `hang`, `lose-device`, `wedge`, `out-of-memory`,
//!   `corrupt`, `chatter`, or `rewrite`, which pipes the module through the program `./rewrite`.
//! - With `/N` it strikes the first of every N such modules, counted over all processes.
//! - With `@DRIVER` it strikes only while `VK_DRIVER_FILES` contains that text.

mod layer;
mod rules;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ffi::OsString;
use std::path::Path;

const NAME: &str = "VK_LAYER_SHADERPROOF_faults";
const RULES_VARIABLE: &str = "SHADERPROOF_FAULTS";
const FOLDER_VARIABLE: &str = "SHADERPROOF_FAULT_FOLDER";

/// The variables that load the layer with `rules`, separated by commas. Its manifest and its state
/// go in `folder`.
pub fn environment(folder: &Path, rules: &str) -> Vec<(OsString, OsString)> {
    rules::parse(rules).expect("the rules are well formed");
    // Cargo puts a dependency's shared library beside the test's executable.
    let library = std::env::current_exe()
        .unwrap()
        .with_file_name(format!("{DLL_PREFIX}fault_layer{DLL_SUFFIX}"));
    assert!(library.is_file(), "{} was not built", library.display());
    let manifest = format!(
        r#"{{"file_format_version": "1.1.0", "layer": {{"name": "{NAME}", "type": "GLOBAL", "library_path": {library:?},
        "api_version": "1.3.0", "implementation_version": "1", "description": "Injects faults"}}}}"#
    );
    let manifests = folder.join("layer");
    std::fs::create_dir_all(&manifests).unwrap();
    std::fs::write(manifests.join("faults.json"), manifest).unwrap();
    // The loader ignores the second variable while the first is set.
    let search = if std::env::var_os("VK_LAYER_PATH").is_some() {
        "VK_LAYER_PATH"
    } else {
        "VK_ADD_LAYER_PATH"
    };
    let known = std::env::var_os(search);
    let folders = known
        .iter()
        .flat_map(std::env::split_paths)
        .chain([manifests.clone()]);
    vec![
        (search.into(), std::env::join_paths(folders).unwrap()),
        ("VK_INSTANCE_LAYERS".into(), NAME.into()),
        (RULES_VARIABLE.into(), rules.into()),
        (FOLDER_VARIABLE.into(), manifests.into()),
    ]
}

/// The process that last hung under the layer of `folder`.
pub fn hung_process(folder: &Path) -> Option<u32> {
    std::fs::read_to_string(folder.join("layer/hung"))
        .ok()?
        .parse()
        .ok()
}

/// The image and the type of each view that was made under the layer of `folder`. The validation
/// layer does not compare an input attachment's view with the framebuffer's.
pub fn image_views(folder: &Path) -> Vec<String> {
    let lines = std::fs::read_to_string(folder.join("layer/views")).unwrap_or_default();
    lines.lines().map(str::to_owned).collect()
}
