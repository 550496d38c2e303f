//! The integration tests, as one program so that it is linked once.

mod checker;
mod conformance;
mod examples;
mod generator;
mod properties;
mod support;
mod syntax;
mod syntax_json;
mod type_rules;
