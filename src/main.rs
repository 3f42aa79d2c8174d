fn main() -> std::process::ExitCode {
    wantam::cli::main()
}
