//! The `hclx` program. It uses the library through its public API alone.

mod cli;

/// It makes a large evaluation about a fifth faster, for a slightly slower start.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run(std::env::args_os()).into()
}
