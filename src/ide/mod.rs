//! What an editor needs: completion, hover, navigation, rename and the like.
//!
//! A [`Workspace`] holds the unsaved buffers and answers questions about files. A [`Prompt`] does the same for
//! one expression in a session. Places are byte offsets, and answers are plain data.
//!
//! ```
//! use hclx::ide::Workspace;
//! use hclx::{Engine, Inputs};
//!
//! let text = "variable \"server\" { type = object({ port = number }) }\nlocals { port = var.server.";
//! let mut workspace = Workspace::new(&Engine::default(), Inputs::new());
//! workspace.set_text("/app/main.tf", text);
//! assert_eq!(workspace.complete("/app/main.tf", text.len())[0].label, "port");
//! ```
//!
//! Every question loads its module again, so no answer is stale. Only the parsing of unchanged files is saved.

mod complete;
mod cursor;
mod describe;
mod diagnostics;
mod discovery;
mod document_kind;
mod escape;
mod expected;
mod file;
mod fixes;
mod folds;
mod format;
mod hover;
mod inlay_hints;
mod libraries;
mod members;
mod navigate;
mod occurrences;
mod prompt;
mod rename;
mod signature;
mod symbols;
mod template;
mod tree;
mod values;
mod whitespace;
mod workspace;

pub use complete::Completion;
pub use describe::{Documentation, Kind};
pub use diagnostics::Report;
pub use fixes::Fix;
pub use folds::Fold;
pub use hover::Hover;
pub use inlay_hints::InlayHint;
pub use navigate::Mention;
pub use prompt::{Prompt, asks_for_type};
pub use signature::Signature;
pub use symbols::Symbol;
pub use workspace::Workspace;

pub use crate::syntax::draft::Draft;
