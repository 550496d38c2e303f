//! Completion inside expressions: names, attributes, keys and functions.

use std::collections::BTreeMap;

use super::{Completion, CompletionContext};
use crate::check::Index;
use crate::diagnostic::Span;
use crate::function::Function;
use crate::ide::cursor::{Place, within, word_at};
use crate::ide::describe::{self, Documentation, Kind};
use crate::ide::document_kind::DocumentKind;
use crate::ide::libraries::symbol_calls;
use crate::ide::members::document_attribute;
use crate::ide::occurrences::{follow, narrow, words};
use crate::ide::tree::{literal_text, path_span};
use crate::module::Module;
use crate::module::model::{NameTree, attribute_name};
use crate::schema::ArgumentKind;
use crate::syntax::{self, Expr, ExprKind, Step, StepKind};
use crate::text::Str;
use crate::types::Type;

/// Gives the keys of a path's value, where the REPL has evaluated it. `None` means that they are secret.
pub(in crate::ide) type KnownKeys<'a> = &'a dyn Fn(&Expr, &[&Step]) -> Option<Vec<Str>>;

impl CompletionContext<'_> {
    pub(in crate::ide) fn expression(&self, index: &Index, known_keys: KnownKeys<'_>) -> Vec<Completion> {
        let Some(&innermost) = self.cursor.exprs.last() else { return Vec::new() };
        if let Some(object) = self.cursor.object_of_key() {
            return self.missing_keys(object);
        }
        let path = self.cursor.path();
        let path = path.as_ref().and_then(|(term, steps)| Some((*term, steps.split_last()?)));
        match (&innermost.kind, path) {
            (ExprKind::String(_), Some((term, (step, before))))
                if matches!(step.kind, StepKind::Index(_)) =>
            {
                self.quoted_keys(
                    self.keys(index, term, before, step, known_keys),
                    innermost.span.start as usize,
                )
            }
            (ExprKind::String(_) | ExprKind::Template(_), _) => Vec::new(),
            _ if self.is_constant() && !matches!(innermost.kind, ExprKind::Name(_)) => Vec::new(),
            _ if !self.namespace().is_empty() => self.functions(),
            (ExprKind::Call(call), _) if within(call.name.span, self.cursor.offset) => self.functions(),
            (ExprKind::Name(_), path) => {
                let indexed = path.filter(|(_, (step, _))| {
                    matches!(step.kind, StepKind::Index(_)) && self.typed.start == self.typed.end
                });
                let keys =
                    indexed.map(|(term, (step, before))| self.keys(index, term, before, step, known_keys));
                [
                    self.quoted_keys(keys.unwrap_or_default(), self.typed.start as usize),
                    self.first_words(index),
                ]
                .concat()
            }
            (_, Some((term, (step, before)))) if attribute_name(step).is_some() => {
                self.attributes(index, term, before, step, known_keys)
            }
            _ => Vec::new(),
        }
    }

    /// Whether the value at the cursor can use no names and no functions.
    fn is_constant(&self) -> bool {
        let Place::Value(argument) = self.cursor.place else { return false };
        let meaning = self.cursor.block().meaning_of(&argument.name.text);
        self.file.kind == DocumentKind::Values
            || meaning.is_some_and(|meaning| matches!(meaning.kind, ArgumentKind::Constant(_)))
    }

    /// What can start an expression: names, functions and keywords.
    fn first_words(&self, index: &Index) -> Vec<Completion> {
        let keywords = ["true", "false", "null"].map(|word| self.offer(word, Kind::Keyword));
        if self.is_constant() {
            return keywords.into();
        }
        let scoped = index
            .names_at(self.cursor.offset)
            .into_iter()
            .filter(|scoped| !scoped.name.contains(super::MARKER));
        let mut names: Vec<_> = scoped
            .map(|scoped| Completion {
                detail: scoped.ty.brief(),
                ..self.offer(&scoped.name, Kind::Variable)
            })
            .collect();
        if self.file.kind != DocumentKind::Template {
            let mut declared = self.children(&self.file.blueprint().names);
            declared.retain(|declared| names.iter().all(|scoped| scoped.label != declared.label));
            names.extend(declared);
            names.extend(self.file.symbol_names(&[], self.typed).unwrap_or_default());
        }
        [names, self.functions(), keywords.into()].concat()
    }

    fn children(&self, node: &NameTree) -> Vec<Completion> {
        let module = self.file.blueprint();
        let complete = |(name, child): (&Str, &NameTree)| {
            let Some(slot) = child.slot else { return self.offer(name, Kind::Namespace) };
            let (definition, kind) = (&module.definitions[slot], Kind::of(&module.definitions[slot]));
            let has_short_type = matches!(kind, Kind::Variable | Kind::Local);
            Completion {
                detail: if has_short_type {
                    describe::type_of(&self.file.module, module, slot).brief()
                } else {
                    String::new()
                },
                documentation: Documentation::of_definition(definition),
                is_deprecated: describe::deprecation(definition).is_some(),
                ..self.offer(name, kind)
            }
        };
        node.children.iter().filter(|(name, _)| syntax::is_identifier(name)).map(complete).collect()
    }

    /// What can follow the dot of `step`.
    fn attributes(
        &self,
        index: &Index,
        term: &Expr,
        before: &[&Step],
        step: &Step,
        known_keys: KnownKeys<'_>,
    ) -> Vec<Completion> {
        let path = Vec::from_iter(words(term, before).into_iter().map(|(word, _)| word));
        let is_free = path.len() == before.len() + 1 && self.scoped_type(index, term).is_none();
        if let Some(names) = self.file.symbol_names(&path, self.typed).filter(|_| is_free) {
            return names;
        }
        let nodes = follow(self.file.blueprint(), &words(term, before));
        if let Some(node) =
            nodes.get(before.len()).filter(|node| node.slot.is_none() || !node.children.is_empty())
            && self.scoped_type(index, term).is_none()
        {
            return self.children(node);
        }
        let (schema, owner) = (self.file.schema_of_path(term, before), index.owner_of(step.span));
        let complete = |(name, ty): (Str, Option<Type>)| {
            let mut completion = Completion {
                detail: ty.map(|ty| ty.brief()).unwrap_or_default(),
                ..self.offer(&name, Kind::Attribute)
            };
            let declaration = owner.as_ref().and_then(|owner| owner.attribute_declaration(&name));
            if let Some(schema) = &schema {
                (completion.documentation, completion.is_deprecated) = document_attribute(schema, &name);
            } else if let Some((module, slot)) =
                declaration.and_then(|at| self.file.definition_at(&narrow(at, &name)))
            {
                completion.documentation = Documentation::of_definition(&module.definitions[slot]);
            }
            if !syntax::is_identifier(&name) {
                completion.span.start = step.span.start;
                completion.qualifier =
                    self.file.text(Span { start: step.span.start, end: self.typed.start }).to_owned();
                completion.before_cursor = format!("[{}]", syntax::quote(&name));
            }
            completion
        };
        self.keys(index, term, before, step, known_keys).into_iter().map(complete).collect()
    }

    /// The type of a loop's variable, of `each` and the like, if `term` is such a name.
    fn scoped_type(&self, index: &Index, term: &Expr) -> Option<Type> {
        let scoped = index
            .names_at(self.cursor.offset)
            .into_iter()
            .find(|scoped| scoped.name.as_str() == self.file.text(term.span));
        scoped.map(|scoped| scoped.ty.clone())
    }

    /// The keys of what `step` is applied to, with the types of those that its type has.
    fn keys(
        &self,
        index: &Index,
        term: &Expr,
        before: &[&Step],
        step: &Step,
        known_keys: KnownKeys<'_>,
    ) -> BTreeMap<Str, Option<Type>> {
        let Some(known) = known_keys(term, before) else { return BTreeMap::new() };
        let mut keys: BTreeMap<_, _> = known.into_iter().map(|key| (key, None)).collect();
        let operand = path_span(term, before);
        // The checker refuses a wrong attribute of `each` or of a resource before it records any type.
        let owner = before.is_empty().then(|| self.scoped_type(index, term)).flatten();
        let owner = owner.or_else(|| index.owner_of(step.span)).or_else(|| Some(index.type_of(operand)?.ty));
        let owner = owner.or_else(|| Some(self.file.schema_of_path(term, before)?.checked_type().clone()));
        for alternative in owner.iter().flat_map(Type::alternatives) {
            if let Type::Object(object) = alternative {
                keys.extend(object.attributes().map(|(name, ty)| (name.clone(), Some(ty.clone()))));
            }
        }
        keys
    }

    /// Keys as string literals that replace the text from `start`.
    fn quoted_keys(&self, keys: BTreeMap<Str, Option<Type>>, start: usize) -> Vec<Completion> {
        let span = Span { start: start as u32, ..self.typed };
        let complete = |(key, ty): (Str, Option<Type>)| {
            let label = syntax::quote(&key);
            let before_cursor = match self.rest {
                rest if rest.starts_with('"') => label[..label.len() - 1].to_owned(),
                rest if rest.starts_with(']') => label.clone(),
                _ => format!("{label}]"),
            };
            Completion {
                before_cursor,
                detail: ty.map(|ty| ty.brief()).unwrap_or_default(),
                ..Completion::new(&label, Kind::Key, span)
            }
        };
        keys.into_iter().map(complete).collect()
    }

    /// The attributes of a constructor's declared type that it does not set yet, required ones first.
    fn missing_keys(&self, object: &Expr) -> Vec<Completion> {
        let (Some(Type::Object(ty)), ExprKind::Object(items)) =
            (self.file.expected_object(&self.cursor, object), &object.kind)
        else {
            return Vec::new();
        };
        let is_set = |name: &str| items.iter().any(|item| literal_text(&item.key) == Some(name));
        let mut missing: Vec<_> =
            ty.attributes().enumerate().filter(|(_, (name, _))| !is_set(name)).collect();
        missing.sort_by_key(|(position, _)| ty.is_optional(*position));
        let ending = if self.rest.trim_start().starts_with(['=', ':', '"']) { "" } else { " = " };
        let complete = |(position, (name, attribute)): (usize, (&Str, &Type))| Completion {
            before_cursor: format!("{name}{ending}"),
            detail: format!(
                "{}{}",
                attribute.brief(),
                if ty.is_optional(position) { "" } else { " (required)" }
            ),
            ..self.offer(name, Kind::Attribute)
        };
        missing.into_iter().map(complete).collect()
    }

    /// The words with `::` that lead up to the cursor's word.
    pub(super) fn namespace(&self) -> &str {
        let before = self.file.text(Span { start: 0, end: self.typed.start });
        let mut start = before.len();
        while let Some(rest) = before[..start].strip_suffix("::") {
            start = word_at(rest, rest.len()).start as usize;
        }
        &before[start..]
    }

    fn functions(&self) -> Vec<Completion> {
        let mut found = functions(&self.file.module, self.namespace(), self.typed);
        if self.rest.starts_with('(') {
            found.iter_mut().for_each(|function| {
                function.before_cursor.truncate(function.before_cursor.trim_end_matches('(').len());
                function.after_cursor.clear();
            });
        }
        found
    }
}

/// The functions and namespaces that can follow `namespace`, which ends where `typed` starts.
pub(in crate::ide) fn functions(module: &Module, namespace: &str, typed: Span) -> Vec<Completion> {
    let offer = |name: &str, kind, ending| Completion::qualified(namespace, name, ending, kind, typed);
    let function = |name: &str, function: &Function| offer(name, Kind::Function, "(").of_function(function);
    let symbols = || symbol_calls(module.blueprint.registry.symbols(), namespace, false, typed);
    let built_in = || {
        module
            .function_names()
            .into_iter()
            .filter_map(|name| Some(function(name, &*module.function(name).ok()?)))
    };
    match namespace.split("::").collect::<Vec<_>>()[..] {
        [""] => built_in().chain([offer("provider::", Kind::Namespace, "")]).chain(symbols()).collect(),
        ["symbols", ..] => symbols(),
        ["core", ""] => built_in().collect(),
        ["provider", ""] => module
            .provider_names()
            .iter()
            .map(|name| offer(&format!("{name}::"), Kind::Namespace, ""))
            .collect(),
        ["provider", provider, ""] => {
            let functions = module.provider_functions(provider).unwrap_or_default();
            functions
                .iter()
                .filter_map(|found| Some(function(found.name().rsplit("::").next()?, found)))
                .collect()
        }
        _ => Vec::new(),
    }
}
