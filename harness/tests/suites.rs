//! Every case of the project's own suites, as a test.

fn main() -> std::process::ExitCode {
    shaderproof::test_main(&[concat!(env!("CARGO_MANIFEST_DIR"), "/../suites")])
}
