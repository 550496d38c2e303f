//! Where a name is written in a file, and which declaration each place means.

use super::cursor::{extent, within, word_at};
use super::document_kind::DocumentKind;
use super::expected::Part;
use super::file::{File, holds_names};
use super::tree::{for_each_expr, innermost, literal_text, loop_variables, split_path};
use crate::check::Index;
use crate::diagnostic::{Location, Span};
use crate::module::model::{Argument, Blueprint, MergedBlock, NameTree, Slot, attribute_name, literal_key};
use crate::schema::ArgumentKind;
use crate::syntax::{Expr, ExprKind, Step, StepKind};
use crate::types::Type;

#[derive(Clone)]
pub(super) struct Occurrence {
    /// The name alone, without quotes or a dot.
    pub location: Location,
    /// The name in the declaration. Two occurrences mean the same thing if this is equal.
    pub declaration: Location,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It declares a definition of the file's module, or overrides it.
    Definition(Slot),
    /// It declares a function, a type or a value of a symbol library, or imports one.
    Symbol,
    /// It declares a loop's variable, an iterator, or a function's parameter or local.
    Binding,
    /// It declares an attribute in `object({…})`.
    TypeKey,
    /// It is a key of an object constructor that has no declared type.
    ObjectKey,
    Use,
    /// It is in a `moved` or a `removed` block, which records what the name once was.
    History,
}

impl Role {
    pub fn declares(self) -> bool {
        !matches!(self, Self::Use | Self::History)
    }
}

/// A word of a reference, and a span that holds it.
pub(super) type Word<'a> = (&'a str, Span);

/// The part of `location` that is `name`, such as the label in `variable "name"`.
pub(super) fn narrow(location: &Location, name: &str) -> Location {
    let start = location.source.slice(location.span).rfind(name).map(|at| location.span.start as usize + at);
    location.source.at(start.map_or(location.span, |start| Span::new(start, start + name.len())))
}

/// The words of a path up to its first computed step: `var`, `a` and `b` for `var.a["b"][i].c`.
pub(super) fn words<'a>(term: &'a Expr, steps: &[&'a Step]) -> Vec<Word<'a>> {
    let ExprKind::Name(root) = &term.kind else { return Vec::new() };
    let rest = steps.iter().map_while(|step| Some((attribute_name(step).or(literal_key(step))?, step.span)));
    std::iter::once((root.as_str(), term.span)).chain(rest).collect()
}

/// The node of the module's names for each word, up to the first word that is not declared.
pub(super) fn follow<'a>(module: &'a Blueprint, words: &[Word<'_>]) -> Vec<&'a NameTree> {
    let mut node = &module.names;
    let nodes = words.iter().enumerate().map_while(|(position, (word, _))| {
        // `resource.TYPE.NAME` means `TYPE.NAME`.
        node = node.get(&[word]).or((position == 0 && *word == "resource").then_some(node))?;
        Some(node)
    });
    nodes.collect()
}

impl File {
    /// Every occurrence of `name`, in the order of the text.
    pub fn occurrences(&self, name: &str) -> Vec<Occurrence> {
        self.find(name, |span| self.text(span).contains(name))
    }

    /// The same without running the checker. It misses attributes, and sees no loop's variable.
    pub fn occurrences_without_types(&self, name: &str) -> Vec<Occurrence> {
        self.find_with(&Index::new(self.source()), name, |span| self.text(span).contains(name))
    }

    pub fn occurrence_at(&self, offset: usize) -> Option<Occurrence> {
        let name = Some(self.text(word_at(self.source().text(), offset))).filter(|name| !name.is_empty())?;
        self.find(name, |span| within(span, offset))
            .into_iter()
            .find(|found| within(found.location.span, offset))
    }

    /// The definition, here or in a child, that the name at `offset` declares or means.
    pub fn definition_named_at(&self, offset: usize) -> Option<(&Blueprint, Slot)> {
        self.definition_at(&self.occurrence_at(offset)?.declaration)
    }

    /// The occurrences of `name` in the labels and arguments whose span is `wanted`.
    fn find(&self, name: &str, wanted: impl Fn(Span) -> bool) -> Vec<Occurrence> {
        self.find_with(&self.index(|argument| wanted(extent(argument))), name, wanted)
    }

    fn find_with(&self, index: &Index, name: &str, wanted: impl Fn(Span) -> bool) -> Vec<Occurrence> {
        let mut finder = Finder { file: self, name, index, found: Vec::new() };
        self.for_each_block(|blocks| {
            let block = innermost(blocks);
            if std::iter::once(&block.kind).chain(&block.labels).any(|word| word.text == name) {
                finder.header(blocks);
            }
            block
                .arguments
                .iter()
                .filter(|argument| wanted(extent(argument)))
                .for_each(|argument| finder.argument(blocks, argument));
        });
        // The first finding for a place is the most exact one.
        finder.found.sort_by_key(|found| found.location.span);
        finder.found.dedup_by_key(|found| found.location.span);
        finder.found
    }
}

struct Finder<'a> {
    file: &'a File,
    name: &'a str,
    index: &'a Index,
    found: Vec<Occurrence>,
}

impl Finder<'_> {
    fn add(&mut self, (word, span): Word<'_>, declaration: Option<&Location>, role: Role) {
        if let Some(declaration) = declaration.filter(|_| word == self.name) {
            let location = narrow(&self.file.source().at(span), word);
            self.found.push(Occurrence { location, declaration: narrow(declaration, word), role });
        }
    }

    fn add_definition(
        &mut self,
        word: Word<'_>,
        module: &Blueprint,
        slot: Option<Slot>,
        role: impl Fn(Slot) -> Role,
    ) {
        if let Some(slot) = slot {
            self.add(word, module.definitions[slot].location.as_ref(), role(slot));
        }
    }

    fn header(&mut self, blocks: &[&MergedBlock]) {
        let (module, block) = (self.file.blueprint(), innermost(blocks));
        if let Some((word, declaration, role)) = self.file.symbol_in_header(blocks) {
            return self.add(word, Some(&declaration), role);
        }
        if self.file.kind == DocumentKind::Plain {
            return self.plain_names(blocks, None);
        }
        if let Some(dynamic) = block.as_dynamic() {
            return self.add(
                (dynamic.iterator, dynamic.declaration.span),
                Some(&dynamic.declaration),
                Role::Binding,
            );
        }
        let (Some(label), Some(_)) = (block.labels.last(), block.schema) else { return };
        let named = |path: &[&str]| module.names.get(path)?.slot;
        let slot = match (block.kind.text.as_str(), &block.labels[..]) {
            ("variable", [_]) => named(&["var", &label.text]),
            ("output", [_]) => module.outputs.get(label.text.as_str()).copied(),
            ("resource", [ty, _]) => named(&[&ty.text, &label.text]),
            (kind, [ty, _]) => named(&[kind, &ty.text, &label.text]),
            (kind, _) => named(&[kind, &label.text]),
        };
        self.add_definition((&label.text, label.span), module, slot, Role::Definition);
    }

    /// In a plain file, each word on the way to an attribute declares a name.
    fn plain_names(&mut self, blocks: &[&MergedBlock], argument: Option<&Argument>) {
        let module = self.file.blueprint();
        let names = blocks[1..].iter().flat_map(|block| std::iter::once(&block.kind).chain(&block.labels));
        let words: Vec<Word> = names
            .chain(argument.map(|argument| &argument.name))
            .map(|name| (&*name.text, name.span))
            .collect();
        for (node, word) in follow(module, &words).into_iter().zip(words) {
            self.add_definition(word, module, node.slot, Role::Definition);
        }
    }

    fn argument(&mut self, blocks: &[&MergedBlock], argument: &Argument) {
        let (file, block) = (self.file, innermost(blocks));
        let (word @ (name, _), meaning) =
            ((&*argument.name.text, argument.name.span), block.meaning_of(&argument.name.text));
        for (word, declaration, role) in file.symbols_in_argument(blocks, argument) {
            self.add(word, Some(&declaration), role);
        }
        if file.kind == DocumentKind::Plain {
            self.plain_names(blocks, Some(argument));
        } else if block.is("locals") && block.schema.is_some() {
            let slot = file.blueprint().names.get(&["local", name]).and_then(|node| node.slot);
            self.add_definition(word, file.blueprint(), slot, Role::Definition);
        } else if name == "iterator" && block.is("dynamic") {
            self.header(blocks);
        } else if let Some(module) = file.module_set_by(blocks).filter(|_| meaning.is_none()) {
            self.add_definition(word, module, module.variable_slot(name), |_| Role::Use);
        }
        if !file.text(argument.value.expr.span).contains(self.name) {
            return;
        }
        file.for_each_typed_part(blocks, argument, &mut |part, ty| self.typed_keys(part, ty));
        if file.kind == DocumentKind::Test {
            for_each_expr(&argument.value.expr, |expr| self.output_of_run(expr));
        }
        // In a `run` that has a `module` block, the names are those of the other module.
        let is_elsewhere =
            file.kind == DocumentKind::Test && blocks.get(1).is_some_and(|run| run.block("module").is_some());
        if is_elsewhere {
            return;
        } else if !holds_names(block, argument) {
            let keys = block.provider_keys().into_iter();
            return keys.for_each(|key| for_each_expr(&key.expr, |expr| self.expression(expr, Role::Use)));
        }
        let is_address = meaning.is_some_and(|meaning| meaning.kind == ArgumentKind::Reference)
            || (file.kind == DocumentKind::Test && name == "target");
        let role =
            if is_address && (block.is("moved") || block.is("removed")) { Role::History } else { Role::Use };
        for_each_expr(&argument.value.expr, |expr| {
            if is_address {
                self.address(expr, role);
            }
            self.expression(expr, role);
        });
    }

    /// In a test, `run.NAME.OUTPUT` is an output of the module, unless that run has a `module` block.
    fn output_of_run(&mut self, expr: &Expr) {
        let (module, (term, steps)) = (self.file.blueprint(), split_path(expr));
        if let [("run", _), (run, _), word, ..] = words(term, &steps)[..]
            && self
                .file
                .parsed
                .body
                .blocks_of("run")
                .any(|block| block.name() == run && block.block("module").is_none())
        {
            self.add_definition(word, module, module.outputs.get(word.0).copied(), |_| Role::Use);
        }
    }

    fn typed_keys(&mut self, part: Part<'_>, ty: &Type) {
        let (items, role) = match part {
            Part::Object(items) => (items, Role::Use),
            Part::Declaration(items) => (items, Role::TypeKey),
            Part::Computed(_) => return,
        };
        for (key, span) in items.iter().filter_map(|item| Some((literal_text(&item.key)?, item.key.span))) {
            self.add((key, span), ty.attribute_declaration(key), role);
        }
    }

    /// An address may be in quotes, and may go on inside a child: `module.app[0].aws_instance.web`.
    fn address(&mut self, expr: &Expr, role: Role) {
        let mut words: Vec<Word> = match (split_path(expr), literal_text(expr)) {
            (_, Some(quoted)) => {
                let mut start = narrow(&self.file.source().at(expr.span), quoted).span.start as usize;
                let words = quoted.split('.').map(|word| {
                    start += word.len() + 1;
                    (word.split('[').next().unwrap_or(word), Span::new(start - word.len() - 1, start - 1))
                });
                words.collect()
            }
            ((term, mut steps), None) => {
                steps.retain(|step| attribute_name(step).is_some());
                words(term, &steps)
            }
        };
        let mut module = self.file.blueprint();
        while let Some((slot, count)) = self.definitions(module, &words, role)
            && let Some(call) = module.call(slot)
        {
            (module, words) = (&call.child, words.split_off(count));
        }
    }

    /// Adds the definitions that `words` lead through. It gives the last, and the number of words up to it.
    fn definitions(&mut self, module: &Blueprint, words: &[Word<'_>], role: Role) -> Option<(Slot, usize)> {
        let nodes = follow(module, words);
        nodes
            .iter()
            .zip(words)
            .for_each(|(node, word)| self.add_definition(*word, module, node.slot, |_| role));
        Some((nodes.last()?.slot?, nodes.len()))
    }

    fn expression(&mut self, expr: &Expr, role: Role) {
        let (index, module) = (self.index, self.file.blueprint());
        match &expr.kind {
            ExprKind::Name(_) | ExprKind::Path(..) => {
                let (term, steps) = split_path(expr);
                match (index.scoped_at(term.span), &words(term, &steps)[..]) {
                    (Some(scoped), [root, ..]) => self.add(*root, scoped.declaration.as_ref(), role),
                    (None, [("output", _), word, ..]) if self.file.kind == DocumentKind::Test => {
                        self.add_definition(*word, module, module.outputs.get(word.0).copied(), |_| role);
                    }
                    (None, words) if self.file.kind != DocumentKind::Template => {
                        _ = self.definitions(module, words, role)
                    }
                    _ => {}
                }
                let mut before = term.span;
                for step in steps {
                    let owner = index.owner_of(step.span).or_else(|| Some(index.type_of(before)?.ty));
                    let key = if let StepKind::Index(key) = &step.kind {
                        literal_text(key)
                    } else {
                        attribute_name(step)
                    };
                    key.zip(owner).into_iter().for_each(|(key, owner)| {
                        self.add((key, step.span), owner.attribute_declaration(key), role)
                    });
                    before = before.to(step.span);
                }
            }
            ExprKind::Call(call)
                if let ("lookup", [owner, key, ..]) = (call.name.text.as_str(), &call.arguments[..]) =>
            {
                if let Some((name, owner)) = literal_text(key).zip(index.type_of(owner.span)) {
                    self.add((name, key.span), owner.ty.attribute_declaration(name), role);
                }
            }
            ExprKind::Object(items) => {
                for (key, span) in
                    items.iter().filter_map(|item| Some((literal_text(&item.key)?, item.key.span)))
                {
                    self.add((key, span), Some(&self.file.source().at(span)), Role::ObjectKey);
                }
            }
            ExprKind::For(_) | ExprKind::Template(_) => {
                for name in loop_variables(expr) {
                    self.add((&name.text, name.span), Some(&self.file.source().at(name.span)), Role::Binding);
                }
            }
            _ => {}
        }
    }
}
