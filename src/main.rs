//! The `hclx` program. It uses the library through its public API alone.

mod cli;
mod repl;

fn main() -> std::process::ExitCode {
    cli::run(std::env::args_os())
}
