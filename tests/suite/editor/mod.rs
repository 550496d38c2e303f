//! The REPL, the features of `ide`, and the language server.

mod completion;
mod damage;
mod fixture;
mod information;
#[cfg(all(feature = "cli", unix))]
mod lsp;
#[cfg(all(feature = "cli", unix))]
mod lsp_client;
mod navigation;
#[cfg(all(feature = "cli", unix))]
mod neovim;
#[cfg(all(feature = "cli", unix))]
mod pipes;
#[cfg(feature = "cli")]
pub mod repl;
#[cfg(all(feature = "cli", unix))]
pub mod repl_screen;
#[cfg(all(feature = "cli", unix))]
mod repl_terminal;

pub use damage::ask_everything;
