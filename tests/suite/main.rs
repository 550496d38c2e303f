//! The integration tests, as one program so that it is linked once.

mod checker;
mod checker_soundness;
mod checker_warnings;
#[cfg(all(unix, feature = "cli"))]
mod cli;
#[cfg(all(unix, feature = "cli"))]
mod cli_check;
#[cfg(all(
    unix,
    feature = "cli",
    feature = "compression",
    feature = "crypto",
    feature = "lua",
    feature = "yaml"
))]
mod cli_functions;
#[cfg(all(feature = "cli", feature = "yaml"))]
mod cli_modules;
mod conformance;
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
mod embedding;
mod embedding_data;
mod embedding_safety;
mod examples;
mod generator;
mod modules;
#[cfg(feature = "yaml")]
mod modules_files;
#[cfg(all(unix, feature = "cli", feature = "yaml"))]
mod modules_secrets;
#[cfg(feature = "cli")]
mod program;
mod properties;
mod properties_secrets;
mod providers;
#[cfg(all(unix, feature = "cli", feature = "plugins"))]
mod providers_cli;
#[cfg(feature = "lua")]
mod providers_lua;
#[cfg(feature = "plugins")]
mod providers_modules;
#[cfg(feature = "plugins")]
mod providers_plugins;
#[cfg(feature = "cli")]
mod repl;
#[cfg(all(feature = "cli", unix))]
mod repl_screen;
#[cfg(all(feature = "cli", unix))]
mod repl_terminal;
mod support;
mod syntax;
mod syntax_json;
mod type_rules;
