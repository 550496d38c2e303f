//! Blocks together with the files that their parts come from.

use crate::diagnostic::{Code, Diagnostic, Fault, Location, Source, suggest};
use crate::syntax::{Block, Expr, ExprKind, Name};

/// An expression and the file that it stands in.
pub(crate) struct SourceExpr {
    pub source: Source,
    pub expr: Expr,
}

impl SourceExpr {
    pub fn location(&self) -> Location {
        self.source.at(self.expr.span)
    }

    /// The text of a string that has no interpolation.
    pub fn literal_text(&self) -> Option<&str> {
        if let ExprKind::String(text) = &self.expr.kind { Some(text) } else { None }
    }
}

/// `name = value` in a block.
pub(crate) struct Argument {
    pub name: Name,
    pub value: SourceExpr,
}

impl Argument {
    pub fn location(&self) -> Location {
        self.value.source.at(self.name.span)
    }
}

/// A block whose arguments may come from several files.
pub(crate) struct MergedBlock {
    pub kind: Name,
    pub labels: Vec<Name>,
    pub source: Source,
    pub arguments: Vec<Argument>,
    pub blocks: Vec<MergedBlock>,
    /// The blocks that override a `variable`. Each is read on its own, so they are not merged into it.
    pub overrides: Vec<MergedBlock>,
}

impl MergedBlock {
    pub fn new(block: Block, source: &Source) -> Self {
        let arguments = block.body.attributes.into_iter().map(|attribute| Argument {
            name: attribute.name,
            value: SourceExpr { source: source.clone(), expr: attribute.value },
        });
        let blocks = block.body.blocks.into_iter().map(|block| MergedBlock::new(block, source));
        Self {
            kind: block.kind,
            labels: block.labels,
            source: source.clone(),
            arguments: arguments.collect(),
            blocks: blocks.collect(),
            overrides: Vec::new(),
        }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind.text == kind
    }

    pub fn is_json(&self) -> bool {
        self.source.name().ends_with(".json")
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
        self.source.at(if self.is_json() { last } else { self.kind.span.to(last) })
    }

    pub fn get(&self, name: &str) -> Option<&SourceExpr> {
        self.arguments.iter().find(|argument| argument.name.text == name).map(|argument| &argument.value)
    }

    pub fn take(&mut self, name: &str) -> Option<SourceExpr> {
        let position = self.arguments.iter().position(|argument| argument.name.text == name)?;
        Some(self.arguments.remove(position).value)
    }

    pub fn require(&self, name: &str) -> Result<&SourceExpr, Diagnostic> {
        self.get(name).ok_or_else(|| self.lacks(name))
    }

    pub fn take_required(&mut self, name: &str) -> Result<SourceExpr, Diagnostic> {
        self.take(name).ok_or_else(|| self.lacks(name))
    }

    fn lacks(&self, name: &str) -> Diagnostic {
        Fault::new(Code::InvalidBlock, "the block lacks a required argument")
            .detail(format_args!("`{name}` is missing"))
            .at(self.location())
    }

    pub fn take_blocks(&mut self, kind: &str) -> Vec<MergedBlock> {
        self.blocks.extract_if(.., |section| section.is(kind)).collect()
    }

    /// Fails unless the block has one label for each of `names`.
    pub fn expect_labels(&self, names: &[&str]) -> Result<(), Diagnostic> {
        if self.labels.len() == names.len() {
            return Ok(());
        }
        let labels: String = names.iter().map(|name| format!(" \"{name}\"")).collect();
        Err(Fault::new(Code::InvalidBlock, "the block has the wrong number of labels")
            .help(format_args!("write it as `{}{labels} {{ … }}`", self.kind.text))
            .at(self.location()))
    }

    /// Whether a place lies in an argument within the `content` of a dynamic block.
    pub fn has_in_content(&self, at: &Location, is_content: bool) -> bool {
        let holds = |Argument { value, .. }: &Argument| {
            value.expr.span.range().contains(&(at.span.start as usize)) && value.source == at.source
        };
        (is_content && self.arguments.iter().any(holds))
            || self.blocks.iter().any(|block| block.has_in_content(at, is_content || self.is("dynamic")))
    }

    pub fn expect_at_most_one(&self, kind: &str) -> Result<(), Diagnostic> {
        self.blocks.iter().filter(|block| block.is(kind)).nth(1).map_or(Ok(()), |second| {
            Err(Fault::new(Code::Duplicate, "there can be only one such block").at(second.location()))
        })
    }

    /// An error for each argument and block that is not among the known ones.
    pub fn strays(&self, arguments: &[&str], blocks: &[&str]) -> Vec<Diagnostic> {
        let strays =
            self.arguments.iter().filter(|argument| !arguments.contains(&argument.name.text.as_str()));
        strays
            .map(|stray| {
                self.no_place_for("there is no such argument", &stray.name, arguments).at(stray.location())
            })
            .chain(self.stray_blocks(blocks))
            .collect()
    }

    pub fn stray_blocks(&self, known: &[&str]) -> impl Iterator<Item = Diagnostic> {
        let strays = self.blocks.iter().filter(|block| !known.contains(&block.kind.text.as_str()));
        strays
            .map(|stray| self.no_place_for("there is no such block", &stray.kind, known).at(stray.location()))
    }

    fn no_place_for(&self, summary: &'static str, name: &Name, known: &[&str]) -> Fault {
        Fault::new(Code::InvalidBlock, summary)
            .detail(format_args!("`{}` has no place in a `{}` block", name.text, self.kind.text))
            .maybe_help(suggest(&name.text, known))
    }
}
