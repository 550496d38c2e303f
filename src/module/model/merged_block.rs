//! Blocks whose parts may come from several files, and what the language's schema makes of those parts.

use std::sync::Arc;

use super::file::Syntax;
use super::source_expr::{Argument, SourceExpr};
use crate::diagnostic::{Code, Diagnostic, Fault, Location, Source, Span};
use crate::schema::{ArgumentKind, ArgumentSchema, BlockSchema, Others, language};
use crate::syntax::{Block, Expr, ExprKind, Name, StepKind};

/// A block with its overrides applied. One that has none is the very block of its parsed file.
#[derive(Clone)]
pub(crate) struct MergedBlock {
    pub kind: Name,
    pub labels: Vec<Name>,
    pub source: Source,
    /// From the first word to the closing brace.
    pub span: Span,
    pub syntax: Syntax,
    /// Whether a syntax error may have lost some of its labels or items.
    pub is_broken: bool,
    /// What the language says about this block. It is `None` if only a provider can tell.
    pub schema: Option<&'static BlockSchema>,
    pub arguments: Vec<Argument>,
    pub blocks: Vec<Arc<MergedBlock>>,
    /// The blocks that override a `variable`. Each is read on its own, so they are not merged into it.
    pub overrides: Vec<Arc<MergedBlock>>,
}

/// The parts of a well-formed `dynamic` block.
pub(crate) struct Dynamic<'a> {
    /// The name of each element, which is in scope in `labels` and `content`.
    pub iterator: &'a str,
    /// Where that name is written.
    pub declaration: Location,
    pub for_each: &'a SourceExpr,
    pub labels: Option<&'a SourceExpr>,
    pub content: &'a MergedBlock,
}

impl MergedBlock {
    pub fn new(block: Block, source: &Source, syntax: Syntax, schema: Option<&'static BlockSchema>) -> Self {
        let Block { kind, labels, body, span, .. } = block;
        let is_broken = body.is_broken;
        let arguments = body.attributes.into_iter().map(|attribute| Argument {
            name: attribute.name,
            value: SourceExpr::new(source, attribute.value),
            syntax,
        });
        let blocks = body.blocks.into_iter().map(|block| {
            let label = block.labels.first().map_or("", |label| &label.text);
            let schema = language::nested(schema, &block.kind.text, label);
            Arc::new(Self::new(block, source, syntax, schema))
        });
        let (arguments, blocks) = (arguments.collect(), blocks.collect());
        Self {
            kind,
            labels,
            source: source.clone(),
            span,
            is_broken,
            syntax,
            schema,
            arguments,
            blocks,
            overrides: Vec::new(),
        }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind.text == kind
    }

    /// The last label.
    pub fn name(&self) -> &str {
        self.labels.last().map_or("", |label| &label.text)
    }

    /// What tells the block from all others: its kind, its labels, and a provider's alias.
    pub fn address(&self) -> String {
        let alias = self.get("alias").filter(|_| self.is("provider")).and_then(SourceExpr::literal_text);
        let words = std::iter::once(&self.kind).chain(&self.labels).map(|word| word.text.as_str());
        Vec::from_iter(words.chain(alias)).join(".")
    }

    /// The block's first word and its labels.
    pub fn location(&self) -> Location {
        let last = self.labels.last().unwrap_or(&self.kind).span;
        // In JSON the labels may stand far from the kind.
        self.source.at(if self.syntax == Syntax::Json { last } else { self.kind.span.to(last) })
    }

    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name.text == name)
    }

    pub fn get(&self, name: &str) -> Option<&SourceExpr> {
        self.argument(name).map(|argument| &argument.value)
    }

    pub fn require(&self, name: &str) -> Result<&SourceExpr, Diagnostic> {
        self.get(name).ok_or_else(|| self.lacks(&[name]))
    }

    /// The error of a block without these required arguments.
    pub fn lacks(&self, names: &[&str]) -> Diagnostic {
        let verb = if names.len() == 1 { "is" } else { "are" };
        Fault::new(Code::InvalidBlock, "the block lacks a required argument")
            .detail(format_args!("`{}` {verb} missing", names.join("` and `")))
            .at(self.location())
    }

    /// The nested blocks of one kind.
    pub fn blocks_of<'a>(&'a self, kind: &str) -> impl Iterator<Item = &'a Arc<MergedBlock>> {
        self.blocks.iter().filter(move |block| block.is(kind))
    }

    /// The first nested block of one kind.
    pub fn block(&self, kind: &str) -> Option<&MergedBlock> {
        self.blocks_of(kind).next().map(|block| &**block)
    }

    /// Visits every argument, in nested blocks too.
    pub fn for_each_argument<'a>(&'a self, visit: &mut impl FnMut(&'a Argument)) {
        self.arguments.iter().for_each(&mut *visit);
        self.blocks.iter().for_each(|block| block.for_each_argument(visit));
    }

    /// The block, and then those that override it.
    pub fn with_overrides(&self) -> impl Iterator<Item = &MergedBlock> {
        std::iter::once(self).chain(self.overrides.iter().map(|block| &**block))
    }

    /// What the language says about an argument of this block.
    pub fn meaning_of(&self, argument: &str) -> Option<&'static ArgumentSchema> {
        self.schema?.arguments.get(argument)
    }

    /// The block `_`, whose names have no meaning to the language.
    fn escaped(&self) -> Option<&MergedBlock> {
        self.block("_").filter(|block| block.schema.is_some())
    }

    /// The arguments that are not the language's own: a provider's, or the inputs of a module call.
    pub fn payload_arguments(&self) -> impl Iterator<Item = &Argument> {
        let own = self.arguments.iter().filter(|argument| self.meaning_of(&argument.name.text).is_none());
        own.chain(self.escaped().into_iter().flat_map(|escaped| &escaped.arguments))
    }

    /// The nested blocks that a provider defines, and the `dynamic` blocks that make such.
    pub fn payload_blocks(&self) -> impl Iterator<Item = &MergedBlock> {
        let takes_any = self.schema.is_none_or(|schema| schema.others == Others::Provider);
        let all = self.blocks.iter().chain(self.escaped().into_iter().flat_map(|escaped| &escaped.blocks));
        all.map(|block| &**block)
            .filter(move |block| takes_any && (block.schema.is_none() || block.is("dynamic")))
    }

    /// The arguments that are evaluated in each instance of the block, which excludes those that repeat it.
    pub fn values(&self) -> impl Iterator<Item = &Argument> {
        let is_value = |Argument { name, .. }: &&Argument| {
            self.meaning_of(&name.text).is_some_and(|meaning| matches!(meaning.kind, ArgumentKind::Value(_)))
                && !matches!(name.text.as_str(), "count" | "for_each" | "enabled")
        };
        let takes_others =
            self.schema.is_none_or(|schema| matches!(schema.others, Others::Values | Others::Provider));
        self.arguments.iter().filter(is_value).chain(self.payload_arguments().filter(move |_| takes_others))
    }

    /// The keys that pick a provider's instance, such as `each.key` in `provider = aws.region[each.key]`.
    pub fn provider_keys(&self) -> Vec<SourceExpr> {
        let name = if self.is("module") { "providers" } else { "provider" };
        let Some(SourceExpr { source, expr }) = self.meaning_of(name).and(self.get(name)) else {
            return Vec::new();
        };
        let key = |reference: &Expr| match &reference.kind {
            ExprKind::Path(_, steps) if let StepKind::Index(key) = &steps.last()?.kind => {
                Some(SourceExpr::new(source, (**key).clone()))
            }
            _ => None,
        };
        match &expr.kind {
            ExprKind::Object(items) => items.iter().filter_map(|item| key(&item.value)).collect(),
            _ => Vec::from_iter(key(expr)),
        }
    }

    /// The parts of a `dynamic` block. Loading has reported one that is malformed.
    pub fn as_dynamic(&self) -> Option<Dynamic<'_>> {
        let ([label], true) = (&self.labels[..], self.is("dynamic")) else { return None };
        let (iterator, declaration) = match self.get("iterator") {
            Some(written) if let ExprKind::Name(name) = &written.expr.kind => (name, written.location()),
            Some(_) => return None,
            None => (&label.text, self.source.at(label.span)),
        };
        let (for_each, content) = (self.get("for_each")?, self.block("content")?);
        Some(Dynamic { iterator, declaration, for_each, labels: self.get("labels"), content })
    }

    /// The kind of block that this one stands for. A `dynamic` block names it in its label.
    pub fn generated_kind(&self) -> &Name {
        self.labels.first().filter(|_| self.is("dynamic")).unwrap_or(&self.kind)
    }

    /// Whether a place lies within the `content` of a dynamic block.
    pub fn has_in_content(&self, at: &Location) -> bool {
        self.blocks.iter().any(|block| match block.as_dynamic() {
            Some(Dynamic { content, .. }) => {
                content.span.range().contains(&(at.span.start as usize)) && content.source == at.source
            }
            None => block.has_in_content(at),
        })
    }
}
