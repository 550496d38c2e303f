//! The command line: one module for each command, and what the commands and the REPL share.

mod arguments;
mod check;
mod eval;
mod flags;
mod fmt;
mod functions;
mod limits;
mod lsp;
mod options;
mod overrides;
#[cfg(feature = "plugins")]
mod plugins;
mod print;
mod repl;
mod report;
mod resources;
#[cfg(feature = "plugins")]
mod schemas;
mod values;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::CommandFactory;
use hclx::{Diagnostic, Error, Fault};

use arguments::{Arguments, Command};
pub use functions::document;
pub use options::Options;
pub use print::write_out;
pub use report::say;

/// How a command ended.
pub type Outcome = Result<(), Failure>;

/// Why a command ended early.
pub enum Failure {
    /// The input is wrong, and the diagnostics have yet to be shown.
    Input(Error),
    /// The input is wrong, and the diagnostics have been shown.
    Reported,
    /// The command has said what it has to, and ends with a status of its own.
    Status(u8),
    /// Standard output or the terminal failed.
    Io(io::Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Input(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(diagnostic.into())
    }
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Input(fault.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// Runs the command that `arguments` name. Wrong usage ends the process with status 2.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let command = Arguments::read(arguments);
    let options = Options::of(&command);
    let outcome = match &command {
        Command::Eval(eval) => eval::run(eval, &options),
        Command::Check(check) => check::run(check, &options),
        Command::Fmt(flags) => fmt::run(flags, &options),
        Command::Resources(flags) => resources::run(flags, &options),
        Command::Type(query) => eval::print_type(&query.expr, &options),
        Command::Render(_) => eval::render(&options),
        Command::Functions(query) => functions::run(query, &options),
        #[cfg(feature = "plugins")]
        Command::Schemas(query) => schemas::run(query, &options),
        Command::Repl(_) => repl::run(&options),
        Command::Lsp(_) => lsp::run(&options),
        Command::Completions { shell } => print_completions(*shell),
    };
    options.engine.stop_plugins();
    exit_code(outcome, &options)
}

fn exit_code(outcome: Outcome, options: &Options) -> ExitCode {
    match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        // The reader has all that it wants, as `head` does.
        Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::Io(error)) => report::say(format_args!("error: input or output failed: {error}\n")),
        Err(Failure::Input(error)) => options.report(error.diagnostics()),
        Err(Failure::Status(status)) => return status.into(),
        Err(Failure::Reported) => {}
    }
    ExitCode::FAILURE
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "hclx", &mut script);
    write_out(script)
}

/// Leaves a structure to the operating system, which frees it at exit much faster than `drop` would.
pub fn abandon<T>(structure: T) {
    std::mem::forget(structure);
}
