//! Where the parts of a YAML document stand, for pointing at one of them.

use granit_parser::Event;

use super::read::events;
use crate::diagnostic::{Limits, Span};
use crate::syntax::{Attribute, Expr, ExprKind, Item, KeyForm, Name};

/// The entries of a document's top mapping. Every scalar is a string here, and an alias is null.
pub(crate) fn outline_yaml(text: &str, limits: &Limits) -> Option<Vec<Attribute>> {
    // The start and the nodes so far of each open collection.
    let mut open: Vec<(Span, Vec<Expr>)> = Vec::new();
    for item in events(text, limits) {
        let (event, span) = item.ok()?;
        let span = Span::new(span.start.byte_offset()?, span.end.byte_offset()?);
        let node = match event {
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                open.push((span, Vec::new()));
                continue;
            }
            Event::MappingEnd { .. } if open.len() == 1 => {
                return Some(pairs(open.pop()?.1).filter_map(attribute).collect());
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let (start, nodes) = open.pop()?;
                // An indented collection ends only at the next token, which is no part of it.
                let is_bracketed = text.get(span.range()).is_some_and(|end| end.starts_with([']', '}']));
                let end = nodes.last().filter(|_| !is_bracketed).map_or(span, |last| last.span);
                let is_mapping = matches!(event, Event::MappingEnd { .. });
                let kind = if is_mapping {
                    ExprKind::Object(pairs(nodes).collect())
                } else {
                    ExprKind::Tuple(nodes)
                };
                Expr { kind, span: start.to(end) }
            }
            Event::Scalar { value, .. } => Expr { kind: ExprKind::String((*value).into()), span },
            Event::Alias { .. } => Expr { kind: ExprKind::Null, span },
            _ => continue,
        };
        open.last_mut()?.1.push(node);
    }
    None
}

fn pairs(nodes: Vec<Expr>) -> impl Iterator<Item = Item> {
    let mut nodes = nodes.into_iter();
    std::iter::from_fn(move || {
        Some(Item { key: nodes.next()?, value: nodes.next()?, form: KeyForm::Property })
    })
}

fn attribute(Item { key, value, .. }: Item) -> Option<Attribute> {
    let ExprKind::String(text) = key.kind else { return None };
    Some(Attribute { name: Name { text, span: key.span }, value })
}
