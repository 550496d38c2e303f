//! Turns the blocks of a library into its symbols, each after those that it uses.

use std::sync::Arc;

use super::function::{self, FunctionBuilder};
use crate::check::prevents_running;
use crate::diagnostic::{Code, Diagnostic, Fault, Limit, Location, Span};
use crate::function::{
    Context, Function, Library, NamedType, Registry, Symbols, Table, no_such_symbol, split_symbol,
};
use crate::module::environment::Environment;
use crate::module::load::cycles::break_cycles;
use crate::module::load::declare::{duplicate, expect_names};
use crate::module::model::{
    Blueprint, Definition, Kind, MergedBlock, Slot, SourceExpr, attribute_name, for_each_symbol_call,
    in_order,
};
use crate::syntax::{self, Expr};
use crate::types::Type;

const EDITION: &str = "experimental2026";

/// Each kind of symbol has names of its own.
#[derive(Clone, Copy, PartialEq)]
enum SymbolKind {
    Function,
    Type,
    Value,
}

impl SymbolKind {
    fn noun(self) -> &'static str {
        ["function", "type", "value"][self as usize]
    }
}

/// Gives `library` the symbols that `blocks` define. Its registry has the imports already.
pub(super) fn declare(library: &mut Blueprint, blocks: &[Arc<MergedBlock>], environment: &Environment) {
    let mut graph = Graph::default();
    blocks.iter().for_each(|block| graph.add_block(block));
    graph.check_edition(blocks, environment);
    graph.link();
    let context = environment.checking(&library.host);
    let mut compiler = Compiler {
        graph: &graph,
        registry: &library.registry,
        context: &context,
        all: Library::default(),
        heights: vec![None; graph.symbols.len()],
        findings: Vec::new(),
        errors: Vec::new(),
    };
    for slot in 0..graph.symbols.len() {
        in_order(
            slot,
            &mut compiler,
            |_, slot, index| graph.symbols[slot].dependencies.get(index).copied(),
            |compiler, slot| compiler.heights[slot].is_some(),
            Compiler::compile,
        );
    }
    let Compiler { mut all, findings, errors, .. } = compiler;
    all.functions.sort_unstable_keys();
    all.is_whole = library.unread.is_empty();
    let (fatal, findings): (Vec<_>, Vec<_>) =
        findings.into_iter().partition(|it| prevents_running(it.code()));
    library.errors.extend([graph.errors, errors, fatal].concat());
    library.warnings.extend(findings);
    let symbols = Symbols { own: Some(Arc::new(all)), ..library.registry.symbols().clone() };
    library.registry = library.registry.clone().with_symbols(symbols);
}

/// The symbols of a library, and which of them each one uses.
#[derive(Default)]
struct Graph {
    symbols: Vec<Definition>,
    kinds: Vec<SymbolKind>,
    /// The slots by name, for each kind.
    names: [Table<Slot>; 3],
    errors: Vec<Diagnostic>,
}

impl Graph {
    fn add_block(&mut self, block: &Arc<MergedBlock>) {
        let (kind, argument) = match block.kind.text.as_str() {
            "function" => (SymbolKind::Function, "return"),
            "typedef" => (SymbolKind::Type, "type"),
            "values" => {
                for value in &block.arguments {
                    let body = Kind::Local(value.value.clone());
                    self.add(
                        SymbolKind::Value,
                        Definition::new(body, "value", &value.name.text, Some(value.location())),
                    );
                }
                return;
            }
            _ => return,
        };
        if let Err(error) = expect_names(block) {
            return self.errors.push(error);
        }
        let body = block.require(argument).cloned().map_or_else(Kind::Broken, Kind::Local);
        let location = Some(block.source.at(block.labels[0].span));
        self.add(kind, Definition { location, ..Definition::of_block(body, "", block.name(), block) });
    }

    fn add(&mut self, kind: SymbolKind, symbol: Definition) {
        let slot = *self.names[kind as usize].entry(symbol.name.clone()).or_insert(self.symbols.len());
        match self.symbols.get(slot).and_then(|first| first.location.as_ref().zip(symbol.location.clone())) {
            Some((first, second)) => self.errors.push(duplicate(&symbol.name, first, second)),
            None => {
                self.symbols.push(symbol);
                self.kinds.push(kind);
            }
        }
    }

    fn check_edition(&mut self, blocks: &[Arc<MergedBlock>], environment: &Environment) {
        let mut languages = blocks.iter().filter(|block| block.is("language"));
        let Some(first) = languages.next() else { return };
        if let Some((text, written)) = first.text("edition", &environment.limits).zip(first.get("edition"))
            && text.as_str() != EDITION
        {
            let fault = Fault::new(Code::InvalidBlock, "there is no such edition of the language");
            self.errors.push(fault.help(format_args!("write `\"{EDITION}\"`")).at(written.location()));
        }
        // Those in the same file are reported with the form of the file.
        let others = languages.filter(|other| other.source != first.source);
        self.errors.extend(others.map(|other| duplicate("language", &first.location(), other.location())));
    }

    /// Resolves the library's own names, and cuts each cycle with an error.
    fn link(&mut self) {
        for slot in 0..self.symbols.len() {
            let mut dependencies = Vec::new();
            for (kind, name, location) in uses(&self.symbols[slot]) {
                let names = &self.names[kind as usize];
                dependencies.extend(names.get(name));
                if !names.contains_key(name) && !name.is_empty() {
                    self.errors.push(no_such_symbol(kind.noun(), name, names.keys()).at(location));
                }
            }
            self.symbols[slot].dependencies = dependencies;
        }
        break_cycles(&mut self.symbols);
        for (symbol, kind) in self.symbols.iter().zip(&self.kinds) {
            let summary =
                ["the function calls itself", "the type contains itself", "the value depends on itself"];
            let fault =
                |cycle: &Diagnostic| Fault::new(Code::Cycle, summary[*kind as usize]).detail(cycle.detail());
            self.errors.extend(symbol.cycle.as_ref().map(|cycle| symbol.error(fault(cycle))));
        }
    }
}

/// Each use of one of the library's own symbols in the definition of another.
fn uses(symbol: &Definition) -> Vec<(SymbolKind, &str, Location)> {
    let mut all = Vec::new();
    let mut add = |SourceExpr { source, .. }: &SourceExpr, found: Vec<_>| {
        all.extend(found.into_iter().map(|(kind, name, span)| (kind, name, source.at(span))));
    };
    match (&symbol.block, &symbol.kind) {
        (Some(block), _) => {
            let mut pending = vec![&**block];
            while let Some(block) = pending.pop() {
                for argument in &block.arguments {
                    let is_type = argument.name.text == "type" && !block.is("locals");
                    add(&argument.value, uses_in(&argument.value.expr, is_type));
                }
                pending.extend(block.blocks.iter().map(|inner| &**inner));
            }
        }
        (None, Kind::Local(value)) => add(value, uses_in(&value.expr, false)),
        _ => {}
    }
    all
}

fn uses_in(expr: &Expr, is_type: bool) -> Vec<(SymbolKind, &str, Span)> {
    let mut found = Vec::new();
    syntax::for_each_reference(expr, |reference| {
        let step = reference.steps.first().filter(|_| reference.root == "value");
        found.extend(
            step.and_then(|step| {
                Some((SymbolKind::Value, attribute_name(step)?, reference.span.to(step.span)))
            }),
        );
    });
    for_each_symbol_call(expr, is_type, |name, is_type| {
        if let Some((None, own)) = split_symbol(&name.text) {
            found.push((if is_type { SymbolKind::Type } else { SymbolKind::Function }, own, name.span));
        }
    });
    found
}

struct Compiler<'a> {
    graph: &'a Graph,
    registry: &'a Registry,
    context: &'a Context<'a>,
    all: Library,
    /// For each symbol that is done, the length of the longest chain of uses below it.
    heights: Vec<Option<usize>>,
    findings: Vec<Diagnostic>,
    errors: Vec<Diagnostic>,
}

impl Compiler<'_> {
    fn compile(&mut self, slot: Slot) {
        let (symbol, kind, limits) =
            (&self.graph.symbols[slot], self.graph.kinds[slot], &self.context.limits);
        let height =
            symbol.dependencies.iter().filter_map(|&used| self.heights[used]).max().map_or(0, |it| it + 1);
        self.heights[slot] = Some(height);
        if height == limits.nesting {
            self.errors.push(symbol.error(limits.exceeded(Limit::Nesting)));
        }
        let Some(location) = symbol.location.clone() else { return };
        let written = if let Kind::Local(written) = &symbol.kind { Some(written) } else { None };
        let written = written.filter(|_| height < limits.nesting);
        let symbols =
            Symbols { own: Some(Arc::new(self.used_by(symbol))), ..self.registry.symbols().clone() };
        let name = symbol.name.clone();
        if kind == SymbolKind::Type {
            let constraint = written.map(|written| function::read_type(written, &symbols, limits));
            let constraint = constraint.and_then(|read| read.map_err(|error| self.errors.push(error)).ok());
            self.all
                .types
                .insert(name, NamedType { constraint: constraint.unwrap_or(Type::Dynamic.into()), location });
            return;
        }
        let registry = self.registry.clone().with_symbols(symbols);
        let mut builder =
            FunctionBuilder { context: self.context, findings: &mut self.findings, errors: &mut self.errors };
        let function =
            written.map(|written| builder.build(&name, symbol.block.as_deref(), written, registry));
        let mut function = function.unwrap_or_else(|| Function::stand_in(&name));
        function.location = Some(location);
        let table = if kind == SymbolKind::Value { &mut self.all.values } else { &mut self.all.functions };
        table.insert(name, Arc::new(function));
    }

    /// The part of the library that a symbol uses. It is not marked as whole, since `link` has reported each
    /// missing name, and the checker must not do so again.
    fn used_by(&self, symbol: &Definition) -> Library {
        let mut used = Library::default();
        for &slot in &symbol.dependencies {
            let name = &self.graph.symbols[slot].name;
            match self.graph.kinds[slot] {
                SymbolKind::Function => {
                    used.functions.extend(self.all.functions.get(name).map(|it| (name.clone(), it.clone())))
                }
                SymbolKind::Value => {
                    used.values.extend(self.all.values.get(name).map(|it| (name.clone(), it.clone())))
                }
                SymbolKind::Type => {
                    used.types.extend(self.all.types.get(name).map(|it| (name.clone(), it.clone())))
                }
            }
        }
        used
    }
}
