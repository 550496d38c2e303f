//! The secrets that declarations make: the values of sensitive and ephemeral variables and outputs.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::damaged::{self, Section};
use super::{arguments, literals};
use crate::diagnostic::{Code, Span, closest};
use crate::module::model::{Blueprint, Kind, MergedBlock, ParsedFile, Syntax, is_value_file};
use crate::syntax::ExprKind;

/// The arguments that make a variable or an output secret.
pub(super) const MARKING_WORDS: [&str; 2] = ["sensitive", "ephemeral"];

/// The arguments of a `variable` that hold no value. Any other may be a misspelt `default`.
const PUBLIC_ARGUMENTS: [&str; 7] =
    ["const", "deprecated", "description", "ephemeral", "nullable", "sensitive", "type"];

/// The variables of a module that are secret, or may be.
#[derive(Default)]
pub(crate) struct SecretVariables {
    names: HashSet<String>,
    /// True if a file could not be read, which may mark any variable.
    includes_all: bool,
}

impl SecretVariables {
    pub fn of(module: &Blueprint) -> Self {
        let is_unread = |code| matches!(code, Code::Unreadable | Code::Encoding | Code::Limit);
        let includes_all =
            module.errors.iter().any(|error| is_unread(error.code()) && error.location().is_none());
        Self { includes_all, ..Self::in_files(module.files.iter().map(|file| &**file)) }
    }

    fn in_files<'a>(files: impl IntoIterator<Item = &'a ParsedFile>) -> Self {
        let mut names = HashSet::default();
        for file in files {
            let marked = file.body.blocks_of("variable").filter(|block| is_marked(block));
            names.extend(marked.flat_map(|block| &block.labels).map(|label| label.text.to_string()));
            for section in damaged::sections(file).iter().filter(|section| section.has_marking()) {
                match section.name() {
                    Some(name) => _ = names.insert(name.to_owned()),
                    // With its header broken, any word may be the variable's name.
                    None => names.extend(section.words().map(str::to_owned)),
                }
            }
        }
        Self { names, includes_all: false }
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && !self.includes_all
    }

    pub fn contains(&self, name: &str) -> bool {
        self.includes_all || self.names.contains(name)
    }

    /// Whether a value that is given to `module` under this name must be hidden. The name may be misspelt.
    pub fn hides(&self, module: &Blueprint, name: &str) -> bool {
        self.contains(name) || (!self.is_empty() && module.variable_slot(name).is_none())
    }
}

/// True unless the block's `sensitive` and `ephemeral` are absent or false. A misspelt or malformed one counts.
fn is_marked(block: &MergedBlock) -> bool {
    block.arguments.iter().any(|argument| {
        let name = argument.name.text.as_str();
        let is_marking = MARKING_WORDS.contains(&name)
            || (argument.value.expr.kind == ExprKind::Bool(true) && closest(name, MARKING_WORDS).is_some());
        is_marking && argument.value.expr.kind != ExprKind::Bool(false)
    })
}

/// What is known about the child of a `module` block.
enum Child<'a> {
    Loaded(&'a Blueprint),
    NotFetched,
    /// The block is too broken to tell, so any of its arguments may be secret.
    Unknown,
}

/// Finds the secrets in files, and remembers the secret variables of each module on the way.
#[derive(Default)]
pub(super) struct Declarations(HashMap<*const Blueprint, Rc<SecretVariables>>);

impl Declarations {
    /// The secret parts of a file. Without its `module`, only what the file itself declares counts.
    pub fn secrets_in(&mut self, file: &ParsedFile, module: Option<&Blueprint>) -> Vec<Span> {
        let (text, mut spans) = (file.source().text(), Vec::new());
        let variables = module
            .map_or_else(|| Rc::new(SecretVariables::in_files([file])), |module| self.variables(module));
        if is_value_file(&file.path) {
            damaged::hide_words(text, 0..text.len(), |_| false, &mut spans);
        }
        file.body.for_each_argument(&mut |argument| {
            literals::in_sensitive_calls(&argument.value.expr, &mut spans)
        });
        for block in &file.body.blocks {
            match block.kind.text.as_str() {
                "variable" if block.labels.iter().any(|label| variables.contains(&label.text)) => {
                    in_variable(block, &mut spans)
                }
                "output"
                    if is_marked(block) || module.is_some_and(|module| has_secret_output(module, block)) =>
                {
                    block.get("value").iter().for_each(|value| literals::all(&value.expr, &mut spans))
                }
                "module" => self.in_call(block, child(module, block.name(), Some((file, block))), &mut spans),
                _ if let Some(module) = module => {
                    arguments::in_block(block, !file.errors.is_empty(), module, &mut spans)
                }
                _ => {}
            }
        }
        in_strays(file, &variables, &mut spans);
        for section in damaged::sections(file) {
            let callee = section
                .name()
                .filter(|_| section.kind() == Some("module"))
                .map(|name| child(module, name, None));
            let is_input = |word: &str| matches!(callee, Some(Child::Loaded(child)) if child.variable_slot(word).is_some());
            let is_public = |word: &str| {
                Some(word) == section.name() || PUBLIC_ARGUMENTS.contains(&word) || is_input(word)
            };
            if section.has_marking() || self.may_give_secret(&section, &variables, module) {
                damaged::hide_words(text, section.range.clone(), is_public, &mut spans);
            }
            section
                .sensitive_calls()
                .for_each(|lines| damaged::hide_words(text, lines, |_| false, &mut spans));
        }
        spans
    }

    /// Adds the value in each `pw = …` and `var.pw = …` of a text outside the module, such as a test file.
    pub fn in_assignments(&mut self, text: &str, module: &Blueprint, spans: &mut Vec<Span>) {
        let variables = self.variables(module);
        for value in damaged::assigned_values(text, |name| variables.contains(name)) {
            damaged::hide_words(text, value, |_| false, spans);
        }
    }

    /// Adds the secrets of a test: its own, and the values that it gives to the secret variables of `module`.
    pub fn in_test_file(&mut self, file: &ParsedFile, module: Option<&Blueprint>, spans: &mut Vec<Span>) {
        spans.extend(self.secrets_in(file, None));
        let Some(module) = module else { return };
        spans.extend(self.secrets_in(file, Some(module)));
        let (variables, text) = (self.variables(module), file.source().text());
        // A JSON file with a syntax error has no tree, and `in_assignments` finds no `=` in it.
        let is_broken_json = file.body.syntax == Syntax::Json && !file.errors.is_empty();
        if is_broken_json && damaged::words(text).any(|word| variables.contains(word)) {
            damaged::hide_words(text, 0..text.len(), |_| false, spans);
        }
        file.body.for_each_argument(&mut |argument| {
            if variables.names.contains(argument.name.text.as_str()) {
                literals::all(&argument.value.expr, spans);
            }
        });
    }

    fn variables(&mut self, module: &Blueprint) -> Rc<SecretVariables> {
        self.0.entry(module).or_insert_with(|| Rc::new(SecretVariables::of(module))).clone()
    }

    fn in_call(&mut self, call: &MergedBlock, child: Child<'_>, spans: &mut Vec<Span>) {
        let secrets = match child {
            Child::Loaded(child) => Some((child, self.variables(child))),
            Child::NotFetched => return,
            Child::Unknown => None,
        };
        let is_secret = |name: &str| {
            let is_meta = matches!(
                name,
                "source" | "version" | "count" | "for_each" | "depends_on" | "providers" | "lifecycle"
            );
            !is_meta && secrets.as_ref().is_none_or(|(child, secrets)| secrets.hides(child, name))
        };
        let mut hide = |value: &_| literals::all(value, spans);
        let inputs = call.arguments.iter().chain(call.blocks_of("_").flat_map(|escaped| &escaped.arguments));
        inputs.filter(|input| is_secret(&input.name.text)).for_each(|input| hide(&input.value.expr));
        // An input may have been written as a block.
        for block in call.blocks.iter().filter(|block| !block.is("_") && is_secret(&block.kind.text)) {
            block.for_each_argument(&mut |argument| hide(&argument.value.expr));
        }
    }

    /// Whether damaged text may hold the default of a secret variable, or an input of a child that has secrets.
    fn may_give_secret(
        &mut self,
        section: &Section<'_>,
        variables: &SecretVariables,
        module: Option<&Blueprint>,
    ) -> bool {
        let mentions = |wanted: &str| section.words().any(|word| word == wanted);
        match (section.kind(), section.name()) {
            (Some("variable"), Some(name)) if variables.contains(name) => true,
            (Some("module"), Some(name)) => match child(module, name, None) {
                Child::Loaded(child) => !self.variables(child).is_empty(),
                Child::NotFetched => false,
                Child::Unknown => true,
            },
            (Some(kind), name) if name.is_some() || !matches!(kind, "variable" | "module") => false,
            _ => mentions("module") || mentions("source") || (mentions("default") && !variables.is_empty()),
        }
    }
}

/// The child of the call `name`. A `block` that repeats the name of another has no child that is known.
fn child<'a>(
    module: Option<&'a Blueprint>,
    name: &str,
    block: Option<(&ParsedFile, &MergedBlock)>,
) -> Child<'a> {
    let definition =
        module.and_then(|module| Some(&module.definitions[module.names.get(&["module", name])?.slot?]));
    let definition = definition.filter(|definition| {
        block.is_none_or(|(file, block)| file.is_override || definition.location == Some(block.location()))
    });
    match definition.map(|definition| &definition.kind) {
        Some(Kind::Call(call)) => Child::Loaded(&call.child),
        Some(Kind::MissingCall(_)) => Child::NotFetched,
        _ => Child::Unknown,
    }
}

/// Whether the output that `block` declares or overrides is secret.
fn has_secret_output(module: &Blueprint, block: &MergedBlock) -> bool {
    let output = module.outputs.get(block.name()).and_then(|&slot| module.definitions[slot].block.as_ref());
    output.is_some_and(|merged| is_marked(merged))
}

/// Adds the values in stray top-level arguments and unknown blocks, if they may be misplaced secrets.
fn in_strays(file: &ParsedFile, variables: &SecretVariables, spans: &mut Vec<Span>) {
    let Some(language) = file.body.schema else { return };
    let is_suspect = |span: Span| {
        let mut words = damaged::words(file.source().slice(span));
        words.any(|word| MARKING_WORDS.contains(&word) || word == "source" || variables.contains(word))
    };
    let arguments = file
        .body
        .arguments
        .iter()
        .filter(|it| variables.contains(&it.name.text) || is_suspect(it.value.expr.span));
    spans.extend(arguments.map(|argument| argument.value.expr.span));
    for block in file
        .body
        .blocks
        .iter()
        .filter(|block| !language.blocks.contains_key(block.kind.text.as_str()) && is_suspect(block.span))
    {
        block.for_each_argument(&mut |argument| spans.push(argument.value.expr.span));
    }
}

fn in_variable(block: &MergedBlock, spans: &mut Vec<Span>) {
    let values =
        block.arguments.iter().filter(|argument| !PUBLIC_ARGUMENTS.contains(&argument.name.text.as_str()));
    spans.extend(values.map(|argument| argument.value.expr.span));
    block.get("type").iter().for_each(|ty| literals::optional_defaults(&ty.expr, spans));
    // The default may have been written as a block.
    for nested in block.blocks.iter().filter(|nested| !nested.is("validation")) {
        nested.for_each_argument(&mut |argument| spans.push(argument.value.expr.span));
    }
}
