//! What stands at an offset in a file.

use super::tree::{for_each_expr, innermost, split_path};
use crate::diagnostic::Span;
use crate::module::model::{Argument, MergedBlock, Syntax};
use crate::syntax::{Expr, ExprKind, Name, Step};

pub(super) struct Cursor<'a> {
    pub offset: usize,
    /// The file's body, and then the blocks around the offset.
    pub blocks: Vec<&'a MergedBlock>,
    pub place: Place<'a>,
    /// The expressions around the offset, outermost first.
    pub exprs: Vec<&'a Expr>,
}

#[derive(Clone, Copy)]
pub(super) enum Place<'a> {
    /// Between the items of the innermost block.
    Body,
    /// The first word of the innermost block.
    BlockKind,
    /// The label of the innermost block at this position.
    Label(usize),
    ArgumentName(&'a Argument),
    Value(&'a Argument),
}

/// Whether `offset` is inside `span` or at one of its ends.
pub(super) fn within(span: Span, offset: usize) -> bool {
    (span.start as usize..=span.end as usize).contains(&offset)
}

/// The span of an argument's name and value.
pub(super) fn extent(argument: &Argument) -> Span {
    argument.name.span.to(argument.value.expr.span)
}

/// The span of the identifier that touches `offset`. It is empty if there is none.
pub(super) fn word_at(text: &str, offset: usize) -> Span {
    let is_part = |character: char| character == '-' || unicode_id_start::is_id_continue(character);
    let offset = text.floor_char_boundary(offset);
    let (start, end) = (
        text[..offset].trim_end_matches(is_part).len(),
        text.len() - text[offset..].trim_start_matches(is_part).len(),
    );
    // In `-x` and `2-x` the dash is an operator. A key in quotes may start with anything.
    let mut before = &text[start..offset];
    while before
        .starts_with(|first: char| first == '-' || (first.is_ascii_digit() && !text[..start].ends_with('"')))
        && let Some((_, rest)) = before.split_once('-')
    {
        before = rest;
    }
    Span::new(offset - before.len(), end)
}

impl<'a> Cursor<'a> {
    pub fn new(body: &'a MergedBlock, offset: usize) -> Self {
        let mut cursor = Self { offset, blocks: vec![body], place: Place::Body, exprs: Vec::new() };
        cursor.place = cursor.find_in(body).unwrap_or(Place::Body);
        if let Place::Value(argument) = cursor.place {
            for_each_expr(&argument.value.expr, |expr| {
                cursor.exprs.extend(within(expr.span, offset).then_some(expr))
            });
        }
        cursor
    }

    fn find_in(&mut self, block: &'a MergedBlock) -> Option<Place<'a>> {
        let offset = self.offset;
        let is_at = |name: &Name| !name.text.is_empty() && within(name.span, offset);
        if let Some(argument) = block.arguments.iter().find(|argument| within(extent(argument), offset)) {
            return Some(if is_at(&argument.name) {
                Place::ArgumentName(argument)
            } else {
                Place::Value(argument)
            });
        }
        // In JSON, blocks share their first words, and their spans overlap.
        for inner in
            block.blocks.iter().filter(|inner| inner.syntax == Syntax::Json || within(inner.span, offset))
        {
            self.blocks.push(inner);
            let header = inner
                .labels
                .iter()
                .position(is_at)
                .map(Place::Label)
                .or(is_at(&inner.kind).then_some(Place::BlockKind));
            let place = header
                .or_else(|| self.find_in(inner))
                .or((inner.syntax == Syntax::Native).then_some(Place::Body));
            if place.is_some() {
                return place;
            }
            self.blocks.pop();
        }
        None
    }

    /// The innermost block.
    pub fn block(&self) -> &'a MergedBlock {
        innermost(&self.blocks)
    }

    /// The blocks around the innermost one.
    pub fn outer_blocks(&self) -> &[&'a MergedBlock] {
        &self.blocks[..self.blocks.len() - 1]
    }

    /// The term of the path at the cursor, and its steps up to the one that the cursor is in.
    pub fn path(&self) -> Option<(&'a Expr, Vec<&'a Step>)> {
        self.exprs.iter().rev().take(2).find_map(|expr| {
            let (term, mut steps) = split_path(expr);
            let is_in =
                |step: &&Step| within(step.span, self.offset) && step.span.start as usize != self.offset;
            steps.truncate(steps.iter().position(is_in)? + 1);
            Some((term, steps))
        })
    }

    /// The object constructor of which the cursor is in a key.
    pub fn object_of_key(&self) -> Option<&'a Expr> {
        let [.., object, key] = self.exprs[..] else { return None };
        let ExprKind::Object(items) = &object.kind else { return None };
        items.iter().any(|item| std::ptr::eq(&item.key, key)).then_some(object)
    }
}
