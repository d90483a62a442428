//! A test target as the first release's `docs/install.md` has users write it, on that release's
//! cases. It must keep building and passing as it is.

fn main() -> std::process::ExitCode {
    shaderproof::test_main(&["tests/released/v1/suites"])
}
