//! Nested blocks in the JSON syntax, where only a provider's schema tells them from objects.
//!
//! Without a schema an object does no harm, unless it holds a `dynamic` block, whose iterator would seem
//! to be undeclared. So those become blocks when the file is parsed.

use std::sync::Arc;

use super::file::Syntax;
use super::merged_block::MergedBlock;
use super::source_expr::Argument;
use crate::schema::{Others, language};
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind, Item, Name};

impl MergedBlock {
    /// Turns each argument that holds a `dynamic` block, at any depth, into blocks.
    pub fn find_json_blocks(&mut self) {
        self.blocks.iter_mut().for_each(|block| Arc::make_mut(block).find_json_blocks());
        if self.schema.is_none_or(|schema| schema.others == Others::Provider) {
            let is_block =
                |Argument { name, value, .. }: &mut Argument| holds_dynamic(&name.text, &value.expr);
            for argument in self.arguments.extract_if(.., is_block) {
                let labels = usize::from(argument.name.text == "dynamic");
                self.blocks.extend(argument.to_json_blocks(labels).into_iter().flatten().map(Arc::new));
            }
        }
    }
}

impl Argument {
    /// The blocks with this many labels that an argument in a JSON file stands for, if it has their form.
    pub fn to_json_blocks(&self, labels: usize) -> Option<Vec<MergedBlock>> {
        let mut blocks = Vec::new();
        (self.syntax == Syntax::Json)
            .then(|| read(&self.name, &[], labels, &self.value.expr, &mut blocks))??;
        let schema = language::nested(None, &self.name.text, "");
        let merged = |block| {
            let mut block = MergedBlock::new(block, &self.value.source, Syntax::Json, schema);
            block.find_json_blocks();
            block
        };
        Some(blocks.into_iter().map(merged).collect())
    }
}

fn holds_dynamic(name: &str, value: &Expr) -> bool {
    let has = |body: &Expr, wanted| properties(body).any(|(name, _)| name.text == wanted);
    let is_dynamic = |(_, body)| has(body, "for_each") && has(body, "content");
    (name == "dynamic" && properties(value).any(is_dynamic))
        || properties(value).any(|(name, inner)| holds_dynamic(&name.text, inner))
}

/// Adds the blocks in `value`, whose labels start with `labels` and go on with `more`.
fn read(kind: &Name, labels: &[Name], more: usize, value: &Expr, blocks: &mut Vec<Block>) -> Option<()> {
    for object in one_or_many(value) {
        let ExprKind::Object(_) = object.kind else { return None };
        if more > 0 {
            for (label, inner) in properties(object) {
                read(kind, &[labels, &[label]].concat(), more - 1, inner, blocks)?;
            }
            continue;
        }
        let mut body = Body::default();
        for (name, value) in properties(object).filter(|(name, _)| name.text != "//") {
            match (kind.text.as_str(), name.text.as_str(), &value.kind) {
                ("dynamic", "content", _) => read(&name, &[], 0, value, &mut body.blocks)?,
                ("dynamic", "iterator", ExprKind::String(word)) => {
                    let value = Expr { kind: ExprKind::Name(word.clone()), span: value.span };
                    body.attributes.push(Attribute { name, value });
                }
                _ => body.attributes.push(Attribute { name, value: value.clone() }),
            }
        }
        blocks.push(Block { kind: kind.clone(), labels: labels.to_vec(), body, span: object.span });
    }
    Some(())
}

fn one_or_many(value: &Expr) -> &[Expr] {
    match &value.kind {
        ExprKind::Null => &[],
        ExprKind::Tuple(items) => items,
        _ => std::slice::from_ref(value),
    }
}

/// The properties of an object, or of all objects in an array.
fn properties(value: &Expr) -> impl Iterator<Item = (Name, &Expr)> {
    let items = one_or_many(value)
        .iter()
        .flat_map(|object| if let ExprKind::Object(items) = &object.kind { &items[..] } else { &[] });
    items.filter_map(|Item { key, value, .. }| match &key.kind {
        ExprKind::String(text) => Some((Name { text: text.clone(), span: key.span }, value)),
        _ => None,
    })
}
