//! Gathers attributes and blocks into bodies.

use foldhash::{HashMap, HashMapExt};

use super::ast::{Attribute, Block, Body, Name};
use crate::diagnostic::{Code, Diagnostic, Fault, Source, Span, shorten};

/// Up to this many names are compared in pairs, which is faster than hashing them.
const FEW_NAMES: usize = 24;

/// A file with more errors than this is not HCL, and each one takes memory.
pub(super) const MAX_ERRORS: usize = 1000;

/// A file's body while it is being read.
#[derive(Default)]
pub(super) struct Bodies {
    /// The items of all open bodies, from the outermost. A body that closes takes its own off the end.
    items: Body,
    open: Vec<OpenBlock>,
    pub errors: Vec<Diagnostic>,
}

struct OpenBlock {
    kind: Name,
    labels: Vec<Name>,
    first_attribute: usize,
    first_block: usize,
    is_broken: bool,
}

impl Bodies {
    /// With room for the items that a usual file has open at once.
    pub fn for_file() -> Self {
        let items =
            Body { attributes: Vec::with_capacity(32), blocks: Vec::with_capacity(16), is_broken: false };
        Self { items, ..Self::default() }
    }

    #[inline]
    pub fn add(&mut self, attribute: Attribute) {
        self.items.attributes.push(attribute);
    }

    pub fn open(&mut self, kind: Name, labels: Vec<Name>) {
        let (first_attribute, first_block) = (self.items.attributes.len(), self.items.blocks.len());
        self.open.push(OpenBlock { kind, labels, first_attribute, first_block, is_broken: false });
    }

    /// Ends the innermost open block at `end`.
    pub fn close(&mut self, source: &Source, end: Span) {
        let Some(OpenBlock { kind, labels, first_attribute, first_block, is_broken }) = self.open.pop()
        else {
            return;
        };
        let mut attributes = self.items.attributes.split_off(first_attribute);
        self.drop_duplicates(&mut attributes, source);
        let body = Body { attributes, blocks: self.items.blocks.split_off(first_block), is_broken };
        self.items.blocks.push(Block { span: kind.span.to(end), kind, labels, body });
    }

    fn drop_duplicates(&mut self, attributes: &mut Vec<Attribute>, source: &Source) {
        let room = MAX_ERRORS.saturating_sub(self.errors.len());
        self.errors.extend(drop_duplicates(attributes, |it| &it.name, source).into_iter().take(room));
    }

    /// Ends blocks at the offset `end`, as broken, until only `depth` are open.
    pub fn close_down_to(&mut self, depth: usize, source: &Source, end: usize) {
        while self.open.len() > depth {
            self.mark_broken();
            self.close(source, Span::new(end, end));
        }
    }

    /// Notes that the innermost open body was not read whole.
    pub fn mark_broken(&mut self) {
        *self.open.last_mut().map_or(&mut self.items.is_broken, |block| &mut block.is_broken) = true;
    }

    /// Forgets what the parser made of the text from `offset` on, before it failed.
    pub fn discard_from(&mut self, offset: u32) {
        while self.open.pop_if(|block| block.kind.span.start >= offset).is_some() {}
        while self.items.attributes.pop_if(|attribute| attribute.name.span.start >= offset).is_some() {}
        while self.items.blocks.pop_if(|block| block.span.start >= offset).is_some() {}
    }

    /// Gives up on the rest of the file.
    pub fn abandon(&mut self, error: Diagnostic, source: &Source) {
        self.errors.push(error);
        self.close_down_to(0, source, source.text().len());
        self.mark_broken();
    }

    /// The start of the outermost open block, and how many are open.
    pub fn still_open(&self) -> Option<(u32, usize)> {
        Some((self.open.first()?.kind.span.start, self.open.len()))
    }

    /// The file's body, and its errors in the order of their places.
    pub fn finish(mut self, source: &Source) -> (Body, Vec<Diagnostic>) {
        self.close_down_to(0, source, source.text().len());
        let mut body = std::mem::take(&mut self.items);
        self.drop_duplicates(&mut body.attributes, source);
        self.errors.sort_by_key(|error| error.location().map(|at| at.span.start));
        (body, self.errors)
    }
}

/// Keeps the first item of each name, and gives an error for each later one.
pub(super) fn drop_duplicates<T>(
    items: &mut Vec<T>,
    name: impl Fn(&T) -> &Name,
    source: &Source,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let repeats = |at: usize| items[..at].iter().any(|earlier| name(earlier).text == name(&items[at]).text);
    if items.len() <= FEW_NAMES && !(1..items.len()).any(repeats) {
        return errors;
    }
    let mut firsts = HashMap::with_capacity(items.len());
    items.retain(|item| {
        let name = name(item);
        let first = *firsts.entry(name.text.clone()).or_insert(name.span);
        if first != name.span && errors.len() < MAX_ERRORS {
            errors.push(duplicate(source, name, first));
        }
        first == name.span
    });
    errors
}

fn duplicate(source: &Source, name: &Name, first: Span) -> Diagnostic {
    Fault::new(Code::Duplicate, "an attribute is set twice")
        .detail(format_args!("`{}` is set again here", shorten(&name.text, 60)))
        .related(source.at(first), "first set here")
        .at(source.at(name.span))
}
