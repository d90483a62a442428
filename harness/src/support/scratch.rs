//! Temporary folders, which go however this process ends.

use super::unix::{self, LastWill};
use std::ffi::OsStr;
use std::io;
use std::sync::Mutex;
use tempfile::TempDir;

/// The start of the name of each of this process's folders, and what removes them after a kill.
static FAMILY: Mutex<Option<(String, LastWill)>> = Mutex::new(None);

/// A new folder, which is removed when the value is dropped.
pub(crate) fn folder() -> io::Result<TempDir> {
    let _ends_later = unix::delay_termination();
    let mut family = FAMILY.lock().expect("no panic holds it");
    let (prefix, _) = match &mut *family {
        Some(family) => family,
        none => none.insert(start_family()?),
    };
    tempfile::Builder::new().prefix(prefix).tempdir()
}

/// Removes every folder now, and waits until they are gone.
pub(crate) fn remove_all() {
    FAMILY.lock().expect("no panic holds it").take();
}

fn start_family() -> io::Result<(String, LastWill)> {
    // Containers may share the folder and their process ids, so the name is a random one.
    let unique = tempfile::Builder::new()
        .prefix("shaderproof-")
        .rand_bytes(12)
        .tempdir()?;
    let path = unique.path().to_owned();
    unique.close()?;
    // A compiler that is being killed may add a file while the first `rm` runs.
    let script = r#"rm -rf "$1"-* || { sleep 1; rm -rf "$1"-*; }"#;
    let will = LastWill::new(script, &[path.as_os_str()])?;
    let name = path.file_name().map(OsStr::to_string_lossy);
    Ok((format!("{}-", name.unwrap_or_default()), will))
}
