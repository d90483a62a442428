/// Embedded here and not in the library, so that editing a case recompiles only this file.
static BUNDLE: include_dir::Dir = include_dir::include_dir!("$CARGO_MANIFEST_DIR/bundle");

fn main() -> std::process::ExitCode {
    shaderproof::main(&BUNDLE)
}
