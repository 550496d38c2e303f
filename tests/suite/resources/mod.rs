//! Resources: their types and values, state and overrides. The provider is made up: see `corpus/resources`.

#![cfg(feature = "plugins")]

mod bodies;
mod listing;
mod overrides;
mod unknowns;
mod values;

use hclx::{Diagnostic, Engine, Error, InMemory, Inputs, Module, SchemaDump, Session, Source};

/// The module in `files`, with the schemas of the provider `cloud`.
fn module_of(files: &[(&str, &str)]) -> Module {
    let schemas = Source::new("cloud.json", include_str!("../../../corpus/resources/cloud.json"));
    let host = files.iter().fold(InMemory::new(), |host, (name, text)| host.file(name, *text));
    let engine = Engine::builder().host(host).schemas(SchemaDump::parse(&schemas).unwrap());
    engine.build().unwrap().load(".").unwrap()
}

fn session_of(files: &[(&str, &str)]) -> Session {
    module_of(files).session(&Inputs::new().allow_unset(true)).unwrap()
}

fn session(main: &str) -> Session {
    session_of(&[("main.tf", main)])
}

/// The console's text for an expression, on one line.
fn print(session: &mut Session, expr: &str) -> String {
    let value = session.eval(&Source::new("<input>", expr)).unwrap_or_else(|error| panic!("{error}")).value;
    Vec::from_iter(value.to_string().split_whitespace()).join(" ")
}

fn failure(session: &mut Session, expr: &str) -> Error {
    session.eval(&Source::new("<input>", expr)).unwrap_err()
}

/// A finding as `error[code] text at fault`.
fn brief(finding: &Diagnostic) -> String {
    let text = finding.location().map_or("", |at| at.source.slice(at.span));
    format!("{}[{}] {text}", if finding.is_error() { "error" } else { "warning" }, finding.code())
}

fn check_of(files: &[(&str, &str)]) -> Vec<String> {
    module_of(files).check().iter().map(brief).collect()
}

fn check(main: &str) -> Vec<String> {
    check_of(&[("main.tf", main)])
}
