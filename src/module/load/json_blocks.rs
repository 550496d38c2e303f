//! Nested blocks in the JSON syntax. Without a provider's schema they look like objects, which does no harm
//! unless they hold a `dynamic` block, whose iterator would seem to be undeclared.

use crate::diagnostic::Source;
use crate::module::model::{Argument, MergedBlock, SourceExpr};
use crate::syntax::{Expr, ExprKind, Item, Name};

impl MergedBlock {
    /// Turns each argument that holds a `dynamic` block, at any depth, into blocks.
    pub fn find_json_blocks(&mut self) {
        let is_block = |Argument { name, value }: &mut Argument| {
            value.source.name().ends_with(".json") && holds_dynamic(&name.text, &value.expr)
        };
        for Argument { name, value } in self.arguments.extract_if(.., is_block) {
            add_blocks(&mut self.blocks, name, value.expr, &value.source);
        }
        self.blocks.iter_mut().for_each(MergedBlock::find_json_blocks);
    }
}

fn holds_dynamic(name: &str, value: &Expr) -> bool {
    let has = |body: &Expr, wanted| properties(body).any(|(name, _)| name == wanted);
    let is_dynamic = |(_, body)| has(body, "for_each") && has(body, "content");
    (name == "dynamic" && properties(value).any(is_dynamic))
        || properties(value).any(|(name, inner)| holds_dynamic(name, inner))
}

/// The properties of an object, or of all objects in an array.
fn properties(value: &Expr) -> impl Iterator<Item = (&str, &Expr)> {
    let objects = if let ExprKind::Tuple(items) = &value.kind { items } else { std::slice::from_ref(value) };
    let items = objects
        .iter()
        .flat_map(|object| if let ExprKind::Object(items) = &object.kind { &items[..] } else { &[] });
    items.filter_map(|item| {
        if let ExprKind::String(name) = &item.key.kind { Some((name.as_str(), &item.value)) } else { None }
    })
}

fn add_blocks(blocks: &mut Vec<MergedBlock>, kind: Name, value: Expr, source: &Source) {
    for arguments in bodies(value, source) {
        if kind.text != "dynamic" {
            blocks.push(block(&kind, Vec::new(), arguments, source));
            continue;
        }
        for Argument { name: label, value } in arguments {
            blocks.extend(bodies(value.expr, source).map(|body| dynamic(&kind, &label, body, source)));
        }
    }
}

fn dynamic(kind: &Name, label: &Name, arguments: Vec<Argument>, source: &Source) -> MergedBlock {
    let mut dynamic = block(kind, vec![label.clone()], arguments, source);
    for Argument { name, value } in
        dynamic.arguments.extract_if(.., |argument| argument.name.text == "content")
    {
        add_blocks(&mut dynamic.blocks, name, value.expr, source);
    }
    for iterator in dynamic.arguments.iter_mut().filter(|argument| argument.name.text == "iterator") {
        if let ExprKind::String(name) = &iterator.value.expr.kind {
            iterator.value.expr.kind = ExprKind::Name(name.clone());
        }
    }
    dynamic
}

fn block(kind: &Name, labels: Vec<Name>, arguments: Vec<Argument>, source: &Source) -> MergedBlock {
    MergedBlock {
        kind: kind.clone(),
        labels,
        source: source.clone(),
        arguments,
        blocks: Vec::new(),
        overrides: Vec::new(),
    }
}

/// The arguments of each body in an object or an array of objects.
fn bodies(value: Expr, source: &Source) -> impl Iterator<Item = Vec<Argument>> {
    let argument = |Item { key, value }| match key.kind {
        ExprKind::String(text) if text != "//" => Some(Argument {
            name: Name { text, span: key.span },
            value: SourceExpr { source: source.clone(), expr: value },
        }),
        _ => None,
    };
    let objects = if let ExprKind::Tuple(items) = value.kind { items } else { vec![value] };
    objects.into_iter().filter_map(move |object| match object.kind {
        ExprKind::Object(items) => Some(items.into_iter().filter_map(argument).collect()),
        _ => None,
    })
}
