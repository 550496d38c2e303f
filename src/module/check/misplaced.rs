//! The reports about the parts of a block that its provider's schema lacks, forbids or requires.

use crate::diagnostic::{Code, Diagnostic, Fault, Help, Location, Span, closest, shorten, suggest};
use crate::module::model::{Argument, MergedBlock, Syntax, only_computed};
use crate::schema::{BlockSchema, NestedBlock, Nesting, Presence};
use crate::syntax::ExprKind;
use crate::types::Type;

/// Gathers those reports for one block.
pub(super) struct Misplaced<'a> {
    block: &'a MergedBlock,
    schema: &'a BlockSchema,
    is_written: &'a dyn Fn(&str) -> bool,
    ignores_strays: bool,
    /// The names that misspelt ones were meant to be. They are not also reported as missing.
    meant: Vec<String>,
    findings: Vec<Diagnostic>,
}

impl<'a> Misplaced<'a> {
    pub fn new(
        block: &'a MergedBlock,
        schema: &'a BlockSchema,
        is_written: &'a dyn Fn(&str) -> bool,
        ignores_strays: bool,
    ) -> Self {
        Self { block, schema, is_written, ignores_strays, meant: Vec::new(), findings: Vec::new() }
    }

    pub fn push(&mut self, finding: Diagnostic) {
        self.findings.push(finding);
    }

    pub fn extend(&mut self, finding: Option<Diagnostic>) {
        self.findings.extend(finding);
    }

    pub fn stray_argument(&mut self, argument: &Argument) {
        let Argument { name, value, syntax } = argument;
        let fault = match self.schema.blocks.contains_key(name.text.as_str()) {
            true if *syntax == Syntax::Json => invalid("a block must be an object, or an array of objects"),
            true => {
                let help = Help::new(format_args!("write `{} {{ … }}`, with no `=`", name.text));
                let is_body = matches!(value.expr.kind, ExprKind::Object(_))
                    && !value.source.slice(value.expr.span).contains([',', ':']);
                let equals = value.source.at(Span { start: name.span.end, end: value.expr.span.start });
                invalid("this is a block, and not an argument").help(if is_body {
                    help.with_edit(equals, " ")
                } else {
                    help
                })
            }
            false => self.unknown(invalid("there is no such argument"), &name.text, false),
        };
        self.stray(fault.at(argument.location()));
    }

    pub fn stray_block(&mut self, block: &MergedBlock) {
        let kind = block.generated_kind();
        let fault = match self.schema.arguments.get(kind.text.as_str()) {
            Some(argument) => {
                let help = Help::new(format_args!("set it once, as `{} = …`", kind.text));
                let is_object = argument.constraint().is_mapping()
                    && block.syntax == Syntax::Native
                    && block.labels.is_empty()
                    && block.blocks.is_empty();
                let after = block.source.at(Span { start: kind.span.end, end: kind.span.end });
                invalid("this is an argument, and not a block")
                    .detail(format_args!("`{}` is {}", kind.text, argument.constraint().brief()))
                    .help(if is_object { help.with_edit(after, " =") } else { help })
            }
            None => self.unknown(invalid("there is no such block"), &kind.text, true),
        };
        self.stray(fault.at(block.source.at(kind.span)));
    }

    fn stray(&mut self, error: Diagnostic) {
        self.push(match self.ignores_strays {
            true => error.with_note("OpenTofu ignores it, because the block is overridden").into_warning(),
            false => error,
        });
    }

    /// Adds advice for a name that the schema lacks.
    fn unknown(&mut self, fault: Fault, name: &str, is_block: bool) -> Fault {
        let settable =
            self.schema.arguments.iter().filter(|(_, meaning)| meaning.presence != Presence::Computed);
        let arguments = settable.map(|(name, _)| name.as_str()).filter(|name| !(self.is_written)(name));
        let blocks = self.schema.blocks.keys().map(|name| name.as_str());
        let language = self.block.schema.iter().flat_map(|own| own.arguments.keys().chain(own.blocks.keys()));
        let all = arguments.clone().chain(blocks.clone()).chain(language.map(|name| name.as_str()));
        let holder = self.schema.blocks.iter().find(|(_, nested)| {
            nested.body.arguments.contains_key(name) || nested.body.blocks.contains_key(name)
        });
        let help = match (closest(name, all), holder) {
            (Some(meant), _) => {
                self.meant.push(meant.clone());
                Some(Help::did_you_mean(name, &meant))
            }
            (None, Some((holder, _))) => Some(Help::new(format_args!("the `{holder}` block takes `{name}`"))),
            (None, None) if is_block => suggest(name, blocks),
            (None, None) => suggest(name, arguments),
        };
        fault.detail(format_args!("{} takes no `{}`", self.owner(), shorten(name, 60))).maybe_help(help)
    }

    fn owner(&self) -> String {
        match self.block.labels.first() {
            Some(label) if self.block.schema.is_some() => format!("`{}`", label.text),
            _ if self.block.is("content") => "this block".to_owned(),
            _ => format!("the `{}` block", self.block.kind.text),
        }
    }

    /// Looks at the first nested block of a kind, which may be deprecated or stand for a computed attribute.
    pub fn first_of_kind(&mut self, block: &MergedBlock, nested: &NestedBlock) {
        let kind = block.generated_kind();
        let (argument, at) = (self.schema.arguments.get(kind.text.as_str()), block.source.at(kind.span));
        if argument.is_some_and(|argument| argument.presence == Presence::Computed) {
            self.push(only_computed(&kind.text).at(at));
        } else if nested.body.is_deprecated || argument.is_some_and(|argument| argument.is_deprecated) {
            self.push(deprecated(&kind.text, &nested.body.description, at));
        }
    }

    /// All reports, with those of the required parts that are missing.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        if self.block.is_broken {
            return self.findings;
        }
        let is_missing =
            |name: &str| !(self.is_written)(name) && !self.meant.iter().any(|meant| meant == name);
        let required =
            self.schema.arguments.iter().filter(|(_, meaning)| meaning.presence == Presence::Required);
        let (names, lines): (Vec<_>, Vec<_>) = required
            .filter(|(name, _)| is_missing(name))
            .map(|(name, meaning)| {
                (name.as_str(), format!("{name} = {}", placeholder(&meaning.constraint())))
            })
            .unzip();
        if !names.is_empty() {
            self.findings.push(self.block.lacks(&names).with_help(self.adding(&names, &lines)));
        }
        let required = self.schema.blocks.iter().filter(|(_, nested)| nested.min_items > 0);
        let (names, lines): (Vec<_>, Vec<_>) = required
            .filter(|(name, nested)| nested.nesting != Nesting::Group && is_missing(name))
            .map(|(name, _)| (name.as_str(), format!("{name} {{}}")))
            .unzip();
        if !names.is_empty() {
            let fault = invalid("the block lacks a required block")
                .detail(format_args!("there is no `{}` block", names.join("` block and no `")));
            self.findings.push(fault.help(self.adding(&names, &lines)).at(self.block.location()));
        }
        self.findings
    }

    /// Advice to add `names`, with an edit that puts `lines` at the end of the block.
    fn adding(&self, names: &[&str], lines: &[String]) -> Help {
        let help = Help::new(format_args!("add `{}`", names.join("` and `")));
        let (source, span) = (&self.block.source, self.block.span);
        let Some(before_brace) =
            source.slice(span).strip_suffix('}').filter(|_| self.block.syntax == Syntax::Native)
        else {
            return help;
        };
        let newline = if source.text().contains("\r\n") { "\r\n" } else { "\n" };
        let first_line = &source.text()[source.line_range(source.line_index(span.start as usize))];
        let indent = &first_line[..first_line.len() - first_line.trim_start().len()];
        let content = before_brace.trim_end();
        if !content.ends_with('{') && !before_brace[content.len()..].contains('\n') {
            return help;
        }
        let added: String = lines.iter().map(|line| format!("{newline}{indent}  {line}")).collect();
        let gap = Span::new(span.start as usize + content.len(), span.end as usize - 1);
        help.with_edit(source.at(gap), format!("{added}{newline}{indent}"))
    }
}

fn invalid(summary: &'static str) -> Fault {
    Fault::new(Code::InvalidBlock, summary)
}

fn placeholder(ty: &Type) -> &'static str {
    match ty {
        Type::Number => "0",
        Type::Bool => "false",
        _ if ty.is_sequence() => "[]",
        _ if ty.is_mapping() => "{}",
        _ => "\"\"",
    }
}

/// The warning for a use of something that its provider has deprecated.
pub(super) fn deprecated(name: &str, description: &str, location: Location) -> Diagnostic {
    let advice = description.split_inclusive(". ").flat_map(str::lines).filter(|sentence| {
        let sentence = sentence.to_lowercase();
        sentence.contains("instead") || sentence.contains("in favor of")
    });
    let fault = Fault::new(Code::Deprecated, "the provider has deprecated this")
        .detail(format_args!("`{name}` may be removed in a later version"));
    advice
        .take(1)
        .fold(fault, |fault, sentence| fault.note(shorten(sentence.trim(), 200)))
        .at(location)
        .into_warning()
}
