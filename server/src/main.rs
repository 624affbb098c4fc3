//! The `ballroom` command.

fn main() -> std::process::ExitCode {
    ballroom::cli::main()
}
