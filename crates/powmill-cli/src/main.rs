//! The `powmill` command.

fn main() -> std::process::ExitCode {
    powmill_cli::run(std::env::args_os()).into()
}
