//! What a failed case leaves for a person to look at.

use super::Attempt;
use crate::files;
use std::path::Path;

/// For each shader `N-NAME` and its module `N-NAME.spv`; for each picture `NAME.expected.png` and its two fellows.
pub(crate) fn save(attempt: &Attempt, folder: &Path) -> anyhow::Result<()> {
    let _ = std::fs::remove_dir_all(folder);
    let plain = |name: &str| -> String {
        name.chars().take(100).map(|c| if c.is_ascii_alphanumeric() || ".-_".contains(c) { c } else { '-' }).collect()
    };
    for (index, source) in attempt.sources.iter().enumerate() {
        let name = format!("{index}-{}", plain(&source.path.file_name().unwrap_or_default().to_string_lossy()));
        files::write(&folder.join(&name), &source.text)?;
        if let Some(module) = attempt.modules.get(index) {
            files::write(&folder.join(name + ".spv"), module.bytes())?;
        }
    }
    for (index, mismatch) in attempt.mismatches.iter().enumerate() {
        let Some(pictures) = &mismatch.pictures else { continue };
        for (role, picture) in
            [("expected", &pictures.expected), ("actual", &pictures.actual), ("difference", &pictures.difference)]
        {
            let mut png = std::io::Cursor::new(Vec::new());
            picture.write_to(&mut png, image::ImageFormat::Png)?;
            files::write(&folder.join(format!("{index}-{}.{role}.png", plain(&mismatch.subject))), png.into_inner())?;
        }
    }
    Ok(())
}
