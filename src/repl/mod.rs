//! The REPL. A [`Console`] answers entries, which come from a terminal or from a pipe.

mod complete;
mod console;
mod cursor;
mod entry;
mod hint;
mod history;
mod piped;
mod style;
mod terminal;
mod workspace;

use std::io::{self, IsTerminal};

use console::Console;

use crate::cli::{Options, Outcome, abandon};

/// Answers entries until the input ends or one asks to leave.
pub fn run(options: &Options) -> Outcome {
    let mut console = Console::open(options)?;
    let outcome =
        if io::stdin().is_terminal() { terminal::run(&mut console) } else { piped::run(&mut console) };
    abandon(console);
    outcome
}
