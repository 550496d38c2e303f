//! The integration tests, as one program so that it is linked once.

mod checker;
mod cli;
mod diagnostics;
#[cfg(all(
    unix,
    feature = "cli",
    feature = "compression",
    feature = "crypto",
    feature = "lua",
    feature = "yaml"
))]
mod docs;
mod editor;
mod embedding;
mod evaluator;
mod examples;
mod generator;
mod modules;
#[cfg(feature = "cli")]
mod program;
mod providers;
mod reports;
mod resources;
mod secrets;
mod support;
mod symbols;
mod syntax;
