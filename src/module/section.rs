//! Blocks together with the files that their parts come from, and how an override file changes them.

use crate::diagnostic::{Code, Diagnostic, Fault, Location, Source, suggest};
use crate::syntax::{Block, Expr, ExprKind, Name};

/// An expression and the file that it stands in.
pub(super) struct Written {
    pub source: Source,
    pub expr: Expr,
}

impl Written {
    pub fn location(&self) -> Location {
        self.source.at(self.expr.span)
    }

    /// The text of a string that has no interpolation.
    pub fn literal_text(&self) -> Option<&str> {
        if let ExprKind::String(text) = &self.expr.kind { Some(text) } else { None }
    }
}

/// `name = value` in a block.
pub(super) struct Argument {
    pub name: Name,
    pub value: Written,
}

impl Argument {
    pub fn location(&self) -> Location {
        self.value.source.at(self.name.span)
    }
}

/// A block whose arguments may come from several files.
pub(super) struct Section {
    pub kind: Name,
    pub labels: Vec<Name>,
    pub source: Source,
    pub arguments: Vec<Argument>,
    pub sections: Vec<Section>,
}

impl Section {
    pub fn new(block: Block, source: &Source) -> Self {
        let arguments = block.body.attributes.into_iter().map(|attribute| Argument {
            name: attribute.name,
            value: Written { source: source.clone(), expr: attribute.value },
        });
        let sections = block.body.blocks.into_iter().map(|block| Section::new(block, source));
        Self {
            kind: block.kind,
            labels: block.labels,
            source: source.clone(),
            arguments: arguments.collect(),
            sections: sections.collect(),
        }
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind.text == kind
    }

    /// The block's first word and its labels.
    pub fn location(&self) -> Location {
        let last = self.labels.last().unwrap_or(&self.kind).span;
        // In JSON the labels may stand far from the kind.
        self.source.at(if self.source.name().ends_with(".json") { last } else { self.kind.span.to(last) })
    }

    pub fn get(&self, name: &str) -> Option<&Written> {
        self.arguments.iter().find(|argument| argument.name.text == name).map(|argument| &argument.value)
    }

    pub fn take(&mut self, name: &str) -> Option<Written> {
        let position = self.arguments.iter().position(|argument| argument.name.text == name)?;
        Some(self.arguments.remove(position).value)
    }

    pub fn take_required(&mut self, name: &str) -> Result<Written, Diagnostic> {
        self.take(name).ok_or_else(|| {
            Fault::new(Code::InvalidBlock, "the block lacks a required argument")
                .detail(format_args!("`{name}` is missing"))
                .at(self.location())
        })
    }

    pub fn take_sections(&mut self, kind: &str) -> Vec<Section> {
        self.sections.extract_if(.., |section| section.is(kind)).collect()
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

    /// An error for each argument and block that is not among the `known` ones.
    pub fn strays(&self, known_arguments: &[&str], known_blocks: &[&str]) -> Vec<Diagnostic> {
        let stray = |summary, name: &str, known: &[&str]| {
            Fault::new(Code::InvalidBlock, summary)
                .detail(format_args!("`{name}` has no place in a `{}` block", self.kind.text))
                .maybe_help(suggest(name, known))
        };
        let arguments =
            self.arguments.iter().filter(|argument| !known_arguments.contains(&argument.name.text.as_str()));
        let blocks =
            self.sections.iter().filter(|section| !known_blocks.contains(&section.kind.text.as_str()));
        arguments
            .map(|argument| {
                stray("there is no such argument", &argument.name.text, known_arguments)
                    .at(argument.location())
            })
            .chain(blocks.map(|block| {
                stray("there is no such block", &block.kind.text, known_blocks).at(block.location())
            }))
            .collect()
    }

    /// The kind of block that this one stands for. A `dynamic` block names it in its label.
    fn generated_kind(&self) -> &str {
        self.labels.first().filter(|_| self.is("dynamic")).map_or(&self.kind.text, |label| &label.text)
    }

    /// Takes the arguments of `other` in place of its own, and likewise all blocks of each kind.
    fn override_with(&mut self, mut other: Section) {
        for lifecycle in other.take_sections("lifecycle") {
            match self.sections.iter_mut().find(|section| section.is("lifecycle")) {
                Some(own) => own.override_with(lifecycle),
                None => self.sections.push(lifecycle),
            }
        }
        self.arguments.retain(|argument| other.get(&argument.name.text).is_none());
        self.arguments.append(&mut other.arguments);
        self.sections
            .retain(|own| other.sections.iter().all(|new| new.generated_kind() != own.generated_kind()));
        self.sections.append(&mut other.sections);
    }
}

/// Applies one top-level block of an override file to the module's `sections`.
pub(super) fn apply_override(sections: &mut Vec<Section>, change: Section, errors: &mut Vec<Diagnostic>) {
    let nothing_to_override = |name: &str, location| {
        Fault::new(Code::InvalidBlock, "there is nothing to override")
            .detail(format_args!("no ordinary file of the module declares `{name}`"))
            .at(location)
    };
    let labels =
        |section: &Section| section.labels.iter().map(|label| label.text.clone()).collect::<Vec<_>>();
    let alias = |section: &Section| section.get("alias").and_then(Written::literal_text).map(str::to_owned);
    match change.kind.text.as_str() {
        "locals" => {
            for local in change.arguments {
                let mut declared = sections
                    .iter_mut()
                    .filter(|section| section.is("locals"))
                    .flat_map(|section| &mut section.arguments);
                match declared.find(|base| base.name.text == local.name.text) {
                    Some(base) => *base = local,
                    None => errors.push(nothing_to_override(&local.name.text, local.location())),
                }
            }
        }
        "variable" | "output" | "module" | "resource" | "data" | "ephemeral" | "provider" => {
            let is_base = |base: &&mut Section| {
                base.is(&change.kind.text)
                    && labels(base) == labels(&change)
                    && (!base.is("provider") || alias(base) == alias(&change))
            };
            match sections.iter_mut().find(is_base) {
                Some(base) => base.override_with(change),
                None if change.is("provider") => sections.push(change),
                None => errors.push(nothing_to_override(&labels(&change).join("."), change.location())),
            }
        }
        _ => sections.push(change),
    }
}
