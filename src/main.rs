fn main() -> std::process::ExitCode {
    mdbook_scala::cli::main()
}
