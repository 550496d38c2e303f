//! Walks the tree.

use super::ast::*;

/// Visits the nodes of a tree, outer ones first.
///
/// Each method goes on to the node's children by calling the `walk_*` function of the same name. Override
/// those that interest you, and call that function wherever you want to go deeper.
///
/// ```
/// use hclx::syntax::{self, Expr, ExprKind, Visitor};
/// use hclx::{Limits, Source};
///
/// struct Calls<'a>(Vec<&'a str>);
///
/// impl<'a> Visitor<'a> for Calls<'a> {
///     fn visit_expr(&mut self, expr: &'a Expr) {
///         if let ExprKind::Call(call) = &expr.kind {
///             self.0.push(&call.name.text);
///         }
///         syntax::walk_expr(self, expr);
///     }
/// }
///
/// let source = Source::new("main.tf", r#"locals { id = upper("${uuid()}-a") }"#);
/// let (body, _) = syntax::parse_body(&source, &Limits::default());
/// let mut calls = Calls(Vec::new());
/// calls.visit_body(&body);
/// assert_eq!(calls.0, ["upper", "uuid"]);
/// ```
pub trait Visitor<'a> {
    /// Visits the body of a file or block.
    fn visit_body(&mut self, body: &'a Body) {
        walk_body(self, body);
    }

    /// Visits a block.
    fn visit_block(&mut self, block: &'a Block) {
        walk_block(self, block);
    }

    /// Visits an attribute of a body.
    fn visit_attribute(&mut self, attribute: &'a Attribute) {
        walk_attribute(self, attribute);
    }

    /// Visits an expression.
    fn visit_expr(&mut self, expr: &'a Expr) {
        walk_expr(self, expr);
    }

    /// Visits a postfix step.
    fn visit_step(&mut self, step: &'a Step) {
        walk_step(self, step);
    }

    /// Visits a part of a template.
    fn visit_part(&mut self, part: &'a Part) {
        walk_part(self, part);
    }
}

/// Visits the attributes of a body, and then its blocks.
pub fn walk_body<'a>(visitor: &mut (impl Visitor<'a> + ?Sized), body: &'a Body) {
    body.attributes.iter().for_each(|attribute| visitor.visit_attribute(attribute));
    body.blocks.iter().for_each(|block| visitor.visit_block(block));
}

/// Visits the body of a block.
pub fn walk_block<'a>(visitor: &mut (impl Visitor<'a> + ?Sized), block: &'a Block) {
    visitor.visit_body(&block.body);
}

/// Visits the value of an attribute.
pub fn walk_attribute<'a>(visitor: &mut (impl Visitor<'a> + ?Sized), attribute: &'a Attribute) {
    visitor.visit_expr(&attribute.value);
}

/// Visits the children of an expression, in source order.
pub fn walk_expr<'a>(visitor: &mut (impl Visitor<'a> + ?Sized), expr: &'a Expr) {
    match &expr.kind {
        ExprKind::Null
        | ExprKind::Bool(_)
        | ExprKind::Number(_)
        | ExprKind::String(_)
        | ExprKind::Name(_) => {}
        ExprKind::Template(parts) => parts.iter().for_each(|part| visitor.visit_part(part)),
        ExprKind::Wrapped(inner) | ExprKind::Unary(_, inner) => visitor.visit_expr(inner),
        ExprKind::Error(guess) => guess.iter().for_each(|guess| visitor.visit_expr(guess)),
        ExprKind::Tuple(elements) => elements.iter().for_each(|element| visitor.visit_expr(element)),
        ExprKind::Object(items) => {
            items.iter().flat_map(|item| [&item.key, &item.value]).for_each(|part| visitor.visit_expr(part));
        }
        ExprKind::Path(term, steps) => {
            visitor.visit_expr(term);
            steps.iter().for_each(|step| visitor.visit_step(step));
        }
        ExprKind::Call(call) => call.arguments.iter().for_each(|argument| visitor.visit_expr(argument)),
        ExprKind::Binary(first, rest) => {
            visitor.visit_expr(first);
            rest.iter().for_each(|(_, operand)| visitor.visit_expr(operand));
        }
        ExprKind::Conditional(parts) => parts.iter().for_each(|part| visitor.visit_expr(part)),
        ExprKind::For(each) => {
            visitor.visit_expr(&each.head.collection);
            each.per_element().for_each(|part| visitor.visit_expr(part));
        }
    }
}

/// Visits the key, the bounds or the inner steps of a step.
pub fn walk_step<'a>(visitor: &mut (impl Visitor<'a> + ?Sized), step: &'a Step) {
    match &step.kind {
        StepKind::Attribute(_) => {}
        StepKind::Index(key) => visitor.visit_expr(key),
        StepKind::Slice(start, end) => start.iter().chain(end).for_each(|bound| visitor.visit_expr(bound)),
        StepKind::Splat(each) => each.iter().for_each(|step| visitor.visit_step(step)),
    }
}

/// Visits the expression and the inner parts of a template's part.
pub fn walk_part<'a>(visitor: &mut (impl Visitor<'a> + ?Sized), part: &'a Part) {
    match part {
        Part::Text(_) => {}
        Part::Interpolation(value) => visitor.visit_expr(value),
        Part::If { condition, then, otherwise } => {
            visitor.visit_expr(condition);
            then.iter().chain(otherwise).for_each(|part| visitor.visit_part(part));
        }
        Part::For { head, body } => {
            visitor.visit_expr(&head.collection);
            body.iter().for_each(|part| visitor.visit_part(part));
        }
    }
}

impl Expr {
    /// Whether it is, or holds, an [`ExprKind::Error`].
    pub fn has_error(&self) -> bool {
        struct Search(bool);

        impl Visitor<'_> for Search {
            fn visit_expr(&mut self, expr: &Expr) {
                self.0 |= matches!(expr.kind, ExprKind::Error(_));
                walk_expr(self, expr);
            }
        }

        let mut search = Search(false);
        search.visit_expr(self);
        search.0
    }
}
