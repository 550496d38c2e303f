//! The command line: one module for each command, and what the commands and the REPL share.

mod arguments;
mod check;
mod eval;
mod explain;
mod fmt;
mod functions;
mod inputs;
mod limits;
mod lsp;
mod namespace;
mod options;
mod overrides;
mod parallel;
#[cfg(feature = "plugins")]
mod plugins;
mod print;
mod repl;
mod report;
mod resources;
#[cfg(feature = "plugins")]
mod schemas;
mod usage;
mod values;

use std::ffi::OsString;
use std::io;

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

/// Runs the command that `arguments` name. The first is the program's name. It gives the exit status.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = match Arguments::read(arguments) {
        Ok(command) => command,
        Err(usage) => {
            usage.print().ok();
            return usage.exit_code() as u8;
        }
    };
    let mut options = Options::of(&command);
    let outcome = options.read_inputs().map_err(Failure::from).and_then(|()| dispatch(&command, &options));
    options.engine.stop_plugins();
    exit_status(outcome, &options)
}

fn dispatch(command: &Command, options: &Options) -> Outcome {
    match command {
        Command::Eval(eval) => eval::run(eval, options),
        Command::Check(check) => check::run(check, options),
        Command::Explain { code } => explain::run(code.as_deref()),
        Command::Fmt(flags) => fmt::run(flags, options),
        Command::Resources(flags) => resources::run(flags, options),
        Command::Type(query) => eval::print_type(&query.expr, options),
        Command::Render(_) => eval::render(options),
        Command::Functions(query) => functions::run(query, options),
        #[cfg(feature = "plugins")]
        Command::Schemas(query) => schemas::run(query, options),
        Command::Repl(_) => repl::run(options),
        Command::Lsp(flags) => lsp::run(&flags.setup, options),
        Command::Completions { shell } => print_completions(*shell),
    }
}

fn exit_status(outcome: Outcome, options: &Options) -> u8 {
    match outcome {
        Ok(()) => return 0,
        // The reader has all that it wants, as `head` does.
        Err(Failure::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
        Err(Failure::Io(error)) => report::say(format_args!("error: input or output failed: {error}\n")),
        Err(Failure::Input(error)) => options.report(error.diagnostics()),
        Err(Failure::Status(status)) => return status,
        Err(Failure::Reported) => {}
    }
    1
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "hclx", &mut script);
    write_out(script)
}

/// Leaves a structure to the operating system, which frees it at exit much faster than `drop` would.
pub fn abandon<T>(structure: T) {
    // A fuzzer runs many commands in one process.
    if !cfg!(fuzzing) {
        std::mem::forget(structure);
    }
}
