//! The names of symbol libraries in a file: where they are written, and what can be written.

use std::sync::Arc;

use super::complete::Completion;
use super::cursor::Cursor;
use super::describe::{Documentation, Kind};
use super::document_kind::DocumentKind;
use super::file::File;
use super::occurrences::{Role, Word};
use super::tree::innermost;
use crate::check::{CheckedRoutine, Index, Routine};
use crate::diagnostic::{Location, Span};
use crate::function::{Function, Library, Symbols, split_symbol};
use crate::module::model::{Argument, MergedBlock, attribute_name, for_each_symbol_call};
use crate::schema::ArgumentKind;
use crate::syntax::{self, Reference};

/// A word, the declaration that it means, and its role.
pub(super) type Found<'a> = (Word<'a>, Location, Role);

impl File {
    fn libraries(&self) -> &Symbols {
        self.blueprint().registry.symbols()
    }

    fn own_library(&self) -> Option<&Library> {
        self.libraries().own.as_deref().filter(|_| self.kind == DocumentKind::Library)
    }

    /// The function that `blocks` lead into.
    fn routine(&self, blocks: &[&MergedBlock]) -> Option<&Routine> {
        let function =
            self.own_library()?.functions.get(blocks.get(1).filter(|it| it.is("function"))?.name())?;
        Some(&CheckedRoutine::of(function)?.routine)
    }

    /// The checker's index of the library's functions and values that are written in this file.
    pub fn index_library(&self) -> Index {
        let (blueprint, mut index) = (self.blueprint(), Index::new(self.source()));
        let context = self.module.environment.checking(&blueprint.host);
        let all =
            self.own_library().into_iter().flat_map(|own| own.functions.values().chain(own.values.values()));
        for checked in all.filter_map(|function| CheckedRoutine::of(function)) {
            if checked.routine.source == *self.source() {
                checked.routine.record(&mut index, &blueprint.registry, &context);
            }
        }
        index.sorted()
    }

    /// The symbol that the label of the last of `blocks` declares.
    pub fn symbol_in_header<'a>(&self, blocks: &[&'a MergedBlock]) -> Option<Found<'a>> {
        let block = innermost(blocks);
        let [label] = &block.labels[..] else { return None };
        let name = label.text.as_str();
        let (declaration, role) = match (block.kind.text.as_str(), blocks.len()) {
            ("symbols", 2) => (self.libraries().imports.get(name)?.location.clone()?, Role::Symbol),
            ("function", 2) => (self.own_library()?.functions.get(name)?.location.clone()?, Role::Symbol),
            ("typedef", 2) => (self.own_library()?.types.get(name)?.location.clone(), Role::Symbol),
            ("parameter", 3) => (self.routine(blocks)?.parameters.get(name)?.location.clone(), Role::Binding),
            _ => return None,
        };
        Some(((name, label.span), declaration, role))
    }

    /// The symbols that an argument declares or uses.
    pub fn symbols_in_argument<'a>(&self, blocks: &[&MergedBlock], argument: &'a Argument) -> Vec<Found<'a>> {
        let (block, name, symbols) = (innermost(blocks), argument.name.text.as_str(), self.libraries());
        let declared = || match block.kind.text.as_str() {
            "values" => Some((self.own_library()?.values.get(name)?.location.clone()?, Role::Symbol)),
            "locals" => Some((self.routine(blocks)?.locals.get(name)?.location.clone(), Role::Binding)),
            _ => None,
        };
        let mut found = Vec::from_iter(declared().map(|(at, role)| ((name, argument.name.span), at, role)));
        let mut add =
            |word, declaration: Option<Location>| found.extend(declaration.map(|at| (word, at, Role::Use)));
        let is_type = block.meaning_of(name).is_some_and(|meaning| meaning.kind == ArgumentKind::Type);
        for_each_symbol_call(&argument.value.expr, is_type, |call, is_type| {
            let Some((import, name)) = split_symbol(&call.text) else { return };
            if let Some(import) = import {
                let before_name = Span { end: call.span.end - name.len() as u32, ..call.span };
                add((import, before_name), symbols.imports.get(import).and_then(|it| it.location.clone()));
            }
            let declaration = |library: &Library| match is_type {
                true => Some(library.types.get(name)?.location.clone()),
                false => library.functions.get(name)?.location.clone(),
            };
            add((name, call.span), symbols.library(import).ok().and_then(declaration));
        });
        syntax::for_each_reference(&argument.value.expr, |Reference { root, steps, .. }| {
            let mut words = steps.iter().map_while(|step| Some((attribute_name(step)?, step.span)));
            let value = |library: &Library, name: &str| library.values.get(name)?.location.clone();
            let Some(first @ (name, _)) = words.next() else { return };
            match root {
                "symbols" if let Some(import) = symbols.imports.get(name) => {
                    add(first, import.location.clone());
                    words.take(1).for_each(|second| add(second, value(&import.library, second.0)));
                }
                "value" => add(first, self.own_library().and_then(|own| value(own, name))),
                "param" => add(
                    first,
                    self.routine(blocks).and_then(|it| Some(it.parameters.get(name)?.location.clone())),
                ),
                "local" => add(
                    first,
                    self.routine(blocks).and_then(|it| Some(it.locals.get(name)?.location.clone())),
                ),
                _ => {}
            }
        });
        found
    }

    /// The heading and the documentation of the function whose label is at the cursor, or of a named type.
    pub fn describe_symbol(&self, cursor: &Cursor<'_>) -> Option<(String, Documentation)> {
        let symbols = Some(self.libraries()).filter(|it| it.own.is_some() || !it.imports.is_empty())?;
        let declaration = self.occurrence_at(cursor.offset)?.declaration;
        let name = declaration.source.slice(declaration.span);
        let is_there = |at: &Location| at.source == declaration.source && at.span.contains(declaration.span);
        symbols.own.iter().chain(symbols.imports.values().map(|import| &import.library)).find_map(|library| {
            if let Some(named) = library.types.get(name).filter(|named| is_there(&named.location)) {
                return Some((
                    format!("{name} = {}", super::describe::spread(named.constraint.ty())),
                    Documentation::default(),
                ));
            }
            let function = library
                .functions
                .get(name)
                .filter(|it| cursor.exprs.is_empty() && it.location.as_ref().is_some_and(is_there))?;
            Some((function.to_string(), Documentation::of_function(function)))
        })
    }

    /// What can follow these first words of a reference, if they lead into libraries.
    pub fn symbol_names(&self, words: &[&str], typed: Span) -> Option<Vec<Completion>> {
        let symbols = self.libraries();
        let namespace = |name: &str| Completion::new(name, Kind::Namespace, typed);
        let values = |library: &Library| {
            let value = |value: &Arc<Function>| Completion {
                detail: value.result_type().brief(),
                ..Completion::new(value.name(), Kind::Local, typed)
            };
            library.values.values().map(value).collect()
        };
        match words {
            [] => {
                let has_values = symbols.own.as_ref().is_some_and(|own| !own.values.is_empty());
                let roots = [("symbols", !symbols.imports.is_empty()), ("value", has_values)];
                Some(
                    roots
                        .into_iter()
                        .filter(|(_, exists)| *exists)
                        .map(|(root, _)| namespace(root))
                        .collect(),
                )
            }
            ["symbols"] if !symbols.imports.is_empty() => {
                Some(symbols.imports.keys().map(|name| namespace(name)).collect())
            }
            ["symbols", import] => symbols.imports.get(*import).map(|import| values(&import.library)),
            ["value"] => symbols.own.as_deref().map(values),
            _ => None,
        }
    }
}

/// The functions, or else the types, and the libraries that can follow `namespace`, such as `symbols::net::`.
pub(super) fn symbol_calls(
    symbols: &Symbols,
    namespace: &str,
    are_types: bool,
    typed: Span,
) -> Vec<Completion> {
    let offer = |name: &str, kind, ending| Completion::qualified(namespace, name, ending, kind, typed);
    let Some((import, "")) = split_symbol(namespace) else {
        let has_any = namespace.is_empty() && (symbols.own.is_some() || !symbols.imports.is_empty());
        return Vec::from_iter(has_any.then(|| offer("symbols::", Kind::Namespace, "")));
    };
    let imports = symbols.imports.keys().filter(|_| import.is_none());
    let mut found = Vec::from_iter(imports.map(|name| offer(&format!("{name}::"), Kind::Namespace, "")));
    match symbols.library(import) {
        Ok(library) if are_types => found.extend(library.types.iter().map(|(name, named)| Completion {
            detail: named.constraint.ty().brief(),
            ..offer(name, Kind::Type, "()")
        })),
        Ok(library) => found.extend(
            library
                .functions
                .iter()
                .map(|(name, function)| offer(name, Kind::Function, "(").of_function(function)),
        ),
        Err(_) => {}
    }
    found
}
