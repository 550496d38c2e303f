//! The language cannot raise an error, so authors write an expression that fails with their message.

use super::{Node, NodeKind};
use crate::syntax::{Expr, ExprKind, Part};

/// Whether it is one of the idioms for that: `tobool("…")`, `tonumber("…")`, `file("…")`,
/// `regex("^$", "…")`, or a look-up in an empty collection such as `[][0]` or `index([], "…")`.
pub(crate) fn fails_on_purpose(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Wrapped(inner) => fails_on_purpose(inner),
        ExprKind::Path(base, _) => is_empty(base),
        ExprKind::Call(call) => match (call.name.text.trim_start_matches("core::"), &call.arguments[..]) {
            ("tobool", [message]) => has_text(message, |text| !matches!(text, "true" | "false" | "1" | "0")),
            ("tonumber", [message]) => has_text(message, |text| text.parse::<f64>().is_err()),
            // Any text can be a path, and only a space tells a message from a file that is missing.
            ("file", [message]) => has_text(message, |text| text.contains(' ')),
            ("regex", [pattern, text]) => {
                has_text(pattern, |pattern| pattern == "^$") || has_text(text, str::is_empty)
            }
            ("index" | "lookup" | "element", [collection, _]) => is_empty(collection),
            _ => false,
        },
        _ => false,
    }
}

/// Whether it is `tobool`, `tonumber` or `file` of a message that is kept in a constant local.
pub(super) fn fails_with_stored_message(node: &Node) -> bool {
    let NodeKind::Call(call) = &node.kind else { return false };
    let [Node { kind: NodeKind::Constant { value, is_reference: true }, .. }] = &call.arguments[..] else {
        return false;
    };
    matches!(call.function.name(), "tobool" | "tonumber" | "file")
        && value.as_str().is_some_and(|text| text.contains(' '))
}

fn is_empty(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Wrapped(inner) => is_empty(inner),
        ExprKind::Tuple(items) => items.is_empty(),
        ExprKind::Object(items) => items.is_empty(),
        _ => false,
    }
}

/// Whether it is a string, a template or a `format` with some literal text that `is_message`.
fn has_text(expr: &Expr, is_message: fn(&str) -> bool) -> bool {
    match &expr.kind {
        ExprKind::String(text) => is_message(text),
        ExprKind::Template(parts) => {
            parts.iter().any(|part| matches!(part, Part::Text(text) if is_message(text)))
        }
        ExprKind::Call(call) if call.name.text == "format" => {
            call.arguments.first().is_some_and(|pattern| has_text(pattern, |text| text.contains(' ')))
        }
        _ => false,
    }
}
