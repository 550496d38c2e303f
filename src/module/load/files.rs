//! Which files make up a module, and how each is read.

use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Source};
use crate::host::Host;
use crate::syntax::json::{self, Role};
use crate::syntax::{self, Body};

const ENDINGS: [&str; 4] = [".tf", ".tofu", ".tf.json", ".tofu.json"];

/// Whether a file of this name belongs to the module in its folder.
pub fn is_module_file(name: &str) -> bool {
    stem(name).is_some()
}

/// The name without its ending. Hidden files, such as an editor's locks, belong to no module.
fn stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).filter(|_| !name.starts_with('.'))
}

pub(crate) fn is_override(name: &str) -> bool {
    stem(name).is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
}

/// The names of a folder's entries, sorted.
pub(crate) fn entries(host: &dyn Host, folder: &Path) -> Result<Vec<String>, Fault> {
    let mut names = host.list(folder).map_err(|error| {
        Fault::new(Code::Unreadable, "the folder cannot be read")
            .detail(format_args!("{}: {error}", host.display(folder)))
    })?;
    names.sort_unstable();
    Ok(names)
}

/// The module's files among sorted `entries`, overrides last. `main.tofu` hides `main.tf`, and likewise in JSON.
pub(crate) fn module_files(entries: &[String]) -> Vec<&str> {
    let is_hidden = |name: &str| {
        let twin = [(".tf", ".tofu"), (".tf.json", ".tofu.json")]
            .iter()
            .find_map(|(ending, preferred)| Some(format!("{}{preferred}", name.strip_suffix(ending)?)));
        twin.is_some_and(|twin| entries.binary_search(&twin).is_ok())
    };
    let mut names: Vec<&str> =
        entries.iter().map(String::as_str).filter(|name| is_module_file(name) && !is_hidden(name)).collect();
    names.sort_by_key(|name| is_override(name));
    names
}

pub(crate) fn read(host: &dyn Host, path: &Path, limits: &Limits) -> Result<Source, Diagnostic> {
    let name = host.display(path);
    let bytes = host.read(path, limits).map_err(|fault| match fault.code() {
        Code::Limit => fault.note(format_args!("the file is {name}")).nowhere(),
        _ => fault.nowhere(),
    })?;
    Source::decode(name, &bytes)
}

/// Parses a file in the syntax that its name tells. `role` says what each JSON property is.
pub(crate) fn parse(
    source: &Source,
    limits: &Limits,
    role: impl Fn(&[&str], &str) -> Role,
) -> (Body, Vec<Diagnostic>) {
    if !source.name().ends_with(".json") {
        return syntax::parse_body(source, limits);
    }
    match json::parse(source, limits) {
        Ok(document) => document.to_body(source, limits, role),
        Err(error) => (Body::default(), error.into_iter().collect()),
    }
}

/// What a property is in a module's JSON file, given the kinds of the blocks around it.
pub(crate) fn role_in_module(around: &[&str], name: &str) -> Role {
    let block = |labels| Role::Block { labels };
    match (around, name) {
        ([], "resource" | "data" | "ephemeral") | (["check"], "data") => block(2),
        ([], "variable" | "output" | "module" | "provider" | "check") => block(1),
        ([], "locals" | "terraform" | "import" | "moved" | "removed")
        | (["terraform"], "required_providers") => block(0),
        (["locals"], _) => Role::Expression,
        (["terraform", "required_providers"], _) => Role::Literal,
        (["terraform"], "backend" | "cloud" | "provider_meta" | "encryption")
        | (["removed"], "lifecycle" | "provisioner") => Role::Ignored,
        (["terraform" | "moved" | "removed"], _) => Role::Literal,
        ([_] | ["check", "data"], "depends_on") | ([_, "lifecycle"], "replace_triggered_by") => Role::Native,
        (["variable" | "output"], "type") => Role::Native,
        (["variable"], "validation") | (["output"], "precondition") | (["check"], "assert") => block(0),
        ([.., "lifecycle"], "precondition" | "postcondition") | ([.., "dynamic"], "content") => block(0),
        (["variable"] | [], _) | (["output"], "description" | "deprecated" | "sensitive" | "ephemeral") => {
            Role::Literal
        }
        ([.., "dynamic"], "iterator") => Role::Native,
        ([_] | ["check", "data"], "lifecycle")
        | (["resource"] | ["resource", "provisioner"], "connection")
        | (["module"], "_") => block(0),
        (["resource"], "provisioner") | (["resource" | "data" | "ephemeral" | "provider", ..], "dynamic") => {
            block(1)
        }
        _ => Role::Expression,
    }
}
