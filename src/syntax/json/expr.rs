//! Reads a JSON value as an expression.

use super::scan::decode_string;
use super::{Node, NodeKind, Property};
use crate::diagnostic::{Diagnostic, Error, Limits, Source, Span};
use crate::syntax::Text;
use crate::syntax::ast::{Expr, ExprKind, Item, KeyForm, UnaryOp};
use crate::syntax::body::drop_duplicates;
use crate::syntax::input::{Anchor, Input};
use crate::syntax::parse;

/// Each of these takes the source that the node was parsed from. An object with two equal keys is an error.
impl Node {
    /// The value as an expression whose strings are plain text, as in a `.tfvars.json` file or a default.
    pub fn to_literal(&self, source: &Source, limits: &Limits) -> Result<Expr, Error> {
        Reading { source, limits, strings: Strings::Text }.run(self)
    }

    /// The value as an expression whose strings and keys are templates.
    pub fn to_expression(&self, source: &Source, limits: &Limits) -> Result<Expr, Error> {
        Reading { source, limits, strings: Strings::Templates }.run(self)
    }

    /// The value as an expression whose strings hold native syntax, as in `"type": "list(string)"`.
    pub fn to_native(&self, source: &Source, limits: &Limits) -> Result<Expr, Error> {
        Reading { source, limits, strings: Strings::Code }.run(self)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Strings {
    Text,
    Templates,
    Code,
}

struct Reading<'a> {
    source: &'a Source,
    limits: &'a Limits,
    strings: Strings,
}

impl Reading<'_> {
    fn run(&self, node: &Node) -> Result<Expr, Error> {
        Ok(self.limits.with_stack(|| self.expr(node))?)
    }

    fn expr(&self, node: &Node) -> Result<Expr, Diagnostic> {
        let kind = match &node.kind {
            NodeKind::Null => ExprKind::Null,
            NodeKind::Bool(value) => ExprKind::Bool(*value),
            NodeKind::Number(text) => number(text, node.span),
            NodeKind::String(text) => return self.string(text, node.span, self.strings),
            NodeKind::Array(elements) => {
                ExprKind::Tuple(elements.iter().map(|element| self.expr(element)).collect::<Result<_, _>>()?)
            }
            NodeKind::Object(properties) => ExprKind::Object(self.items(properties)?),
        };
        Ok(kind.at(node.span))
    }

    fn items(&self, properties: &[Property]) -> Result<Vec<Item>, Diagnostic> {
        let mut names = properties.iter().map(|property| &property.name).collect();
        if let Some(error) = drop_duplicates(&mut names, |name| name, self.source).into_iter().next() {
            return Err(error);
        }
        let keys = if self.strings == Strings::Code { Strings::Text } else { self.strings };
        let item = |Property { name, value }: &Property| {
            let key = self.string(&name.text, name.span, keys)?;
            Ok(Item { key, value: self.expr(value)?, form: KeyForm::Property })
        };
        properties.iter().map(item).collect()
    }

    fn string(&self, text: &Text, span: Span, strings: Strings) -> Result<Expr, Diagnostic> {
        if strings == Strings::Text || (strings == Strings::Templates && !text.contains('{')) {
            return Ok(ExprKind::String(text.clone()).at(span));
        }
        let mut anchors = vec![Anchor { text: 0, source: span.start + 1 }];
        let anchor = |text, source| anchors.push(Anchor { text: text as u32, source: source as u32 });
        decode_string(self.source.text(), span.start as usize, anchor)
            .map_err(|malformed| malformed.in_source(self.source))?;
        let input = Input { source: self.source, text, anchors: &anchors, limits: self.limits };
        if strings == Strings::Code {
            parse::expression(input)
        } else {
            Ok(parse::template(input)?.kind.at(span))
        }
    }
}

fn number(text: &Text, span: Span) -> ExprKind {
    let Some(digits) = text.strip_prefix('-') else { return ExprKind::Number(text.clone()) };
    let magnitude = ExprKind::Number(digits.into()).at(Span { start: span.start + 1, ..span });
    ExprKind::Unary(UnaryOp::Negate, Box::new(magnitude))
}
