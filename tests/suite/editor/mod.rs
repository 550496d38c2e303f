//! The REPL, completion and the language server.

#[cfg(all(feature = "cli", unix))]
mod pipes;
#[cfg(feature = "cli")]
pub mod repl;
#[cfg(all(feature = "cli", unix))]
pub mod repl_screen;
#[cfg(all(feature = "cli", unix))]
mod repl_terminal;
