//! Addresses that are written as expressions but never evaluated, as in `depends_on`.

use crate::diagnostic::{Code, Diagnostic, Fault, Limits, Source};
use crate::module::model::{Argument, SourceExpr, attribute_name, literal_key};
use crate::syntax::{Expr, ExprKind};

/// The addresses in a list. An address may be in quotes, as it had to be in early versions.
///
/// With `is_literal`, each key in an address must be written out.
pub(super) fn addresses(
    list: &Argument,
    is_literal: bool,
    limits: &Limits,
) -> Result<Vec<SourceExpr>, Diagnostic> {
    let SourceExpr { source, expr } = &list.value;
    let malformed = |span| {
        Fault::new(Code::InvalidBlock, "the argument must be a list of addresses that is written out")
            .help(format_args!("write it as `{} = [aws_vpc.main]`", list.name.text))
            .at(source.at(span))
    };
    let ExprKind::Tuple(items) = &expr.kind else { return Err(malformed(expr.span)) };
    let read = |item: &Expr| {
        let address = match &item.kind {
            ExprKind::String(text) => SourceExpr::parse(Source::new("<address>", text), limits).ok(),
            _ => Some(SourceExpr::new(source, item.clone())),
        };
        address.filter(|address| is_address(&address.expr, is_literal)).ok_or_else(|| malformed(item.span))
    };
    items.iter().map(read).collect()
}

fn is_address(expr: &Expr, is_literal: bool) -> bool {
    let ExprKind::Path(root, steps) = &expr.kind else { return false };
    matches!(root.kind, ExprKind::Name(_))
        && (!is_literal || steps.iter().all(|step| attribute_name(step).or(literal_key(step)).is_some()))
}
