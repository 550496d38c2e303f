//! Which files make up a module, and how each is parsed.

use std::path::Path;

use crate::diagnostic::{Limits, Source, Span};
use crate::module::model::{MergedBlock, ParsedFile, Syntax};
use crate::schema::{ArgumentKind, BlockSchema, Others, language};
use crate::syntax::json::{self, Role};
use crate::syntax::{self, Block, Body, Name};

const ENDINGS: [&str; 4] = [".tf", ".tofu", ".tf.json", ".tofu.json"];
const TEST_ENDINGS: [&str; 4] = [".tftest.hcl", ".tofutest.hcl", ".tftest.json", ".tofutest.json"];

/// The folder inside a module that `tofu validate` also reads tests from.
pub(crate) const TEST_FOLDER: &str = "tests";

/// Whether a file of this name belongs to the module in its folder.
pub fn is_module_file(name: &str) -> bool {
    stem(name).is_some()
}

pub(crate) fn is_library_file(name: &str) -> bool {
    name.ends_with(".sym.hcl") && !name.starts_with('.')
}

pub(super) fn library_files(entries: &[String]) -> Vec<&str> {
    entries.iter().map(String::as_str).filter(|name| is_library_file(name)).collect()
}

pub(crate) fn is_test_file(path: &Path) -> bool {
    TEST_ENDINGS.iter().any(|ending| path.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes()))
}

/// The tests among sorted `entries`. `a.tofutest.hcl` hides `a.tftest.hcl`, and likewise in JSON.
pub(crate) fn test_files(entries: &[String]) -> Vec<&str> {
    let has_twin = |name: &str| {
        let twin = name.rsplit_once(".tftest.").map(|(stem, syntax)| format!("{stem}.tofutest.{syntax}"));
        twin.is_some_and(|twin| entries.binary_search(&twin).is_ok())
    };
    let is_read = |name: &&str| is_test_file(name.as_ref()) && !name.starts_with('.') && !has_twin(name);
    entries.iter().map(String::as_str).filter(is_read).collect()
}

/// The name without its ending. Hidden files, such as an editor's locks, belong to no module.
fn stem(name: &str) -> Option<&str> {
    ENDINGS.iter().find_map(|ending| name.strip_suffix(ending)).filter(|_| !name.starts_with('.'))
}

fn is_override(name: &str) -> bool {
    stem(name).is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
}

/// The module's files among sorted `entries`, overrides last. `main.tofu` hides `main.tf`, and likewise in JSON.
pub(super) fn module_files(entries: &[String]) -> Vec<&str> {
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

/// Parses a file in the syntax that its path tells. A plain file has no `schema`.
pub(crate) fn parse(
    path: &Path,
    source: &Source,
    schema: Option<&'static BlockSchema>,
    limits: &Limits,
) -> ParsedFile {
    let syntax =
        if path.extension().is_some_and(|ending| ending == "json") { Syntax::Json } else { Syntax::Native };
    let (body, errors) = match syntax {
        Syntax::Native => syntax::parse_body(source, limits),
        Syntax::Json => match json::parse(source, limits) {
            Ok(document) => document.to_body(source, limits, |around, name| role(schema, around, name)),
            Err(error) => (Body::default(), error.into_iter().collect()),
        },
    };
    let kind = Name { text: Default::default(), span: Span::default() };
    let top = Block { kind, labels: Vec::new(), body, span: source.span() };
    let body = limits.with_stack(|| {
        let mut body = MergedBlock::new(top, source, syntax, schema);
        if syntax == Syntax::Json && schema.is_some() {
            body.find_json_blocks();
        }
        body
    });
    let is_override = path.file_name().is_some_and(|name| is_override(&name.to_string_lossy()));
    ParsedFile { path: path.to_owned(), is_override, body, errors }
}

/// What a property of a JSON file is, given the kinds of the blocks around it.
fn role(file: Option<&'static BlockSchema>, around: &[&str], name: &str) -> Role {
    let Some(schema) = around.iter().fold(file, |parent, kind| language::nested(parent, kind, "")) else {
        return Role::Expression;
    };
    if let Some(nested) = language::nested(Some(schema), name, "") {
        return Role::Block { labels: nested.labels.len() };
    }
    match (schema.arguments.get(name).map(|argument| &argument.kind), schema.others) {
        (Some(ArgumentKind::Reference | ArgumentKind::Keyword(_) | ArgumentKind::Type), _) => Role::Native,
        (Some(ArgumentKind::Constant(_)), _) | (None, Others::None | Others::Constants) => Role::Literal,
        (None, Others::Unread) => Role::Ignored,
        _ => Role::Expression,
    }
}
