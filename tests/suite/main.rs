//! The integration tests, as one program so that it is linked once.

mod checker;
mod conformance;
mod examples;
mod generator;
mod properties;
mod providers;
#[cfg(feature = "lua")]
mod providers_lua;
#[cfg(feature = "plugins")]
mod providers_modules;
#[cfg(feature = "plugins")]
mod providers_plugins;
mod support;
mod syntax;
mod syntax_json;
mod type_rules;
