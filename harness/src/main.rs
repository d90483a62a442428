fn main() -> std::process::ExitCode {
    shaderproof::main()
}
