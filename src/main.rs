fn main() -> std::process::ExitCode {
    aowlcode_mode::cli::run(std::env::args_os().collect()).into()
}
