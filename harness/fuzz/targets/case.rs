//! A YAML case and its golden.

#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;
use tempfile::TempDir;

shaderproof_fuzz::target!(exercise);

fn exercise(input: &[u8]) {
    static FOLDER: LazyLock<TempDir> =
        LazyLock::new(|| TempDir::new().expect("there is a temporary folder"));
    let (case, golden) = shaderproof_fuzz::two_files(input);
    let path = FOLDER.path().join("case.yaml");
    std::fs::create_dir_all(FOLDER.path().join("golden"))
        .and_then(|()| std::fs::write(FOLDER.path().join("golden/case.yaml"), golden))
        .and_then(|()| std::fs::write(&path, case))
        .expect("the temporary folder can be written");
    shaderproof::fuzzing::yaml_case(&path);
}
