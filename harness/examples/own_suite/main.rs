//! Another project's own cases as its tests. This is all of its test target; the folders are from
//! `shaderproof init`.

fn main() -> std::process::ExitCode {
    shaderproof::test_main(&[concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/examples/own_suite/suites"
    )])
}
