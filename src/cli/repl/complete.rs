//! What Tab offers. It rests on static types and on values that are at hand, and runs no call.

use std::collections::BTreeSet;
use std::fmt::Write;

use hclx::syntax::is_identifier;
use hclx::{Module, Session, Source, Type, Value, View};
use rustyline::completion::{FilenameCompleter, Pair};

use super::cursor::{Cursor, Head, Operand, Place};
use super::entry::{COMMANDS, Command, Usage, split_command};

/// Where in `text` the candidates start, and those that can go on from its end.
pub(super) fn complete(session: &Session, text: &str) -> (usize, Vec<Pair>) {
    let Some((word, argument)) = split_command(text) else { return in_expression(session, text) };
    let argument = if argument.is_empty() { word } else { argument.trim_start() };
    let (start, candidates) = match Usage::of(word).map(|usage| usage.command) {
        _ if text.trim_start() == word => (0, starting_with(word, commands())),
        Some(Command::Type | Command::Json) => in_expression(session, argument),
        Some(Command::Doc) => {
            let (namespace, name) = argument.split_at(argument.rfind("::").map_or(0, |colons| colons + 2));
            (namespace.len(), starting_with(name, functions(&session.module(), namespace, "")))
        }
        Some(Command::Load) => {
            FilenameCompleter::new().complete_path(argument, argument.len()).unwrap_or_default()
        }
        Some(Command::Scope) => {
            let calls = session.names(&["module"]).into_iter().map(|name| plain(format!("module.{name}")));
            (0, starting_with(argument, calls))
        }
        _ => (0, Vec::new()),
    };
    (text.len() - argument.len() + start, candidates)
}

fn in_expression(session: &Session, text: &str) -> (usize, Vec<Pair>) {
    let cursor = Cursor::at_end_of(text);
    let scope = Scope { session, heads: cursor.heads() };
    let (place, start) = cursor.place();
    let typed = &text[start..];
    let candidates = match place {
        Place::Literal => Vec::new(),
        Place::Name => scope.first_words(typed),
        Place::Function { namespace } => starting_with(typed, functions(&session.module(), namespace, "(")),
        Place::Attribute(operand) => {
            closest(typed[1..].trim_start(), &scope.members(operand)).into_iter().map(step).collect()
        }
        Place::Key(operand) => {
            let keys = scope.keys(operand).into_iter().map(|key| quoted(&key));
            let keys =
                starting_with(typed, keys.map(|key| Pair { replacement: format!("{key}]"), display: key }));
            if keys.is_empty() && typed.is_empty() { scope.first_words(typed) } else { keys }
        }
    };
    (start, candidates)
}

/// The names that can be used at the cursor.
struct Scope<'a> {
    session: &'a Session,
    heads: Vec<Head<'a>>,
}

impl Scope<'_> {
    /// Before any letter is typed, the many functions would only bury the names.
    fn first_words(&self, typed: &str) -> Vec<Pair> {
        let ending = |name: &str| if self.is_namespace(&[name]) { "." } else { "" };
        let names = self.heads.iter().flat_map(Head::names).chain(self.session.names(&[]));
        let mut words: Vec<_> = names.map(|name| plain(format!("{name}{}", ending(name)))).collect();
        if !typed.is_empty() {
            words.extend(["true", "false", "null"].map(|word| plain(word.to_owned())));
            words.extend(functions(&self.session.module(), "", "("));
        }
        starting_with(typed, words)
    }

    /// Whether declared names follow `path`, as they do `var`.
    fn is_namespace(&self, path: &[&str]) -> bool {
        let is_hidden = self.heads.iter().flat_map(Head::names).any(|name| name == path[0]);
        !is_hidden && !self.session.names(path).is_empty()
    }

    /// What can follow a dot.
    fn members(&self, operand: Operand<'_>) -> BTreeSet<String> {
        let path: Vec<&str> = operand.text.split('.').collect();
        if self.is_namespace(&path) {
            return self.session.names(&path).into_iter().map(str::to_owned).collect();
        }
        self.keys(operand)
    }

    /// The keys that the operand has in any turn of the loops around it.
    fn keys(&self, operand: Operand<'_>) -> BTreeSet<String> {
        let mut text: String = self.heads.iter().flat_map(|head| ["[", head.0, " : "]).collect();
        text.extend([operand.text, "\n", &"]".repeat(self.heads.len())]);
        let (source, depth) = (Source::new("<completion>", text), self.heads.len() + operand.splats);
        let mut values = Vec::from_iter(self.session.peek(&source));
        for _ in 0..depth {
            values = values.iter().flat_map(elements).cloned().collect();
        }
        let mappings = values.iter().filter_map(Value::as_mapping);
        let mut keys: BTreeSet<_> =
            mappings.flat_map(|found| found.keys()).map(|key| key.to_string()).collect();
        let is_secret = values.iter().any(|value| matches!(value.view(), View::Hidden));
        if !is_secret && let Ok(ty) = self.session.type_of(&source) {
            keys.extend(attributes(&(0..depth).fold(ty, |ty, _| ty.element())));
        }
        keys
    }
}

/// The keys that start with `typed`, or else those that have it further in: long names often share their start.
fn closest(typed: &str, keys: &BTreeSet<String>) -> Vec<String> {
    let any_starts = keys.iter().any(|key| key.starts_with(typed));
    let fits = |key: &&String| if any_starts { key.starts_with(typed) } else { key.contains(typed) };
    keys.iter().filter(fits).cloned().collect()
}

/// The elements of a sequence. A secret stands for its own.
fn elements(value: &Value) -> &[Value] {
    match value.view() {
        View::Hidden => std::slice::from_ref(value),
        _ => value.as_sequence().unwrap_or_default(),
    }
}

fn attributes(ty: &Type) -> impl Iterator<Item = String> {
    let objects = ty
        .alternatives()
        .iter()
        .filter_map(|ty| if let Type::Object(object) = ty { Some(object) } else { None });
    objects.flat_map(|object| object.attributes().map(|(name, _)| name.to_string()))
}

/// The functions, each followed by `ending`, and the namespaces that can follow `namespace`.
fn functions(module: &Module, namespace: &str, ending: &str) -> Vec<Pair> {
    let function = |name: &str| Pair { display: name.to_owned(), replacement: format!("{name}{ending}") };
    let built_in = || module.function_names().into_iter().map(function);
    match namespace.split("::").collect::<Vec<_>>()[..] {
        [""] => built_in().chain([plain("provider::".to_owned())]).collect(),
        ["core", ""] => built_in().collect(),
        ["provider", ""] => module.provider_names().into_iter().map(|name| plain(name + "::")).collect(),
        ["provider", provider, ""] => {
            let functions = module.provider_functions(provider).unwrap_or_default();
            functions.iter().filter_map(|found| found.name().rsplit("::").next()).map(function).collect()
        }
        _ => Vec::new(),
    }
}

fn commands() -> impl Iterator<Item = Pair> {
    COMMANDS.iter().map(|Usage { name, argument, .. }| Pair {
        display: name.to_string(),
        replacement: if argument.is_empty() { name.to_string() } else { format!("{name} ") },
    })
}

/// The step that reaches `key`: an attribute if it can be one, or else an index.
fn step(key: String) -> Pair {
    if is_identifier(&key) {
        Pair { replacement: format!(".{key}"), display: key }
    } else {
        plain(format!("[{}]", quoted(&key)))
    }
}

/// A string literal whose value is `key`.
fn quoted(key: &str) -> String {
    let mut literal = String::from('"');
    for character in key.replace("${", "$${").replace("%{", "%%{").chars() {
        match character {
            '"' | '\\' => literal.extend(['\\', character]),
            _ if character.is_control() => _ = write!(literal, "\\u{:04x}", u32::from(character)),
            _ => literal.push(character),
        }
    }
    literal + "\""
}

fn plain(text: String) -> Pair {
    Pair { display: text.clone(), replacement: text }
}

/// The candidates that go on from `typed`, sorted and each once.
fn starting_with(typed: &str, candidates: impl IntoIterator<Item = Pair>) -> Vec<Pair> {
    let mut kept: Vec<_> =
        candidates.into_iter().filter(|pair| pair.replacement.starts_with(typed)).collect();
    kept.sort_by(|a, b| a.replacement.cmp(&b.replacement));
    kept.dedup_by(|a, b| a.replacement == b.replacement);
    kept
}
