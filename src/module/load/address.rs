//! Addresses that are written as expressions but never evaluated, as in `depends_on` and `moved`.

use crate::diagnostic::{Code, Diagnostic, Fault, Limits};
use crate::module::model::{Argument, SourceExpr, root_name};
use crate::syntax::{self, Expr, ExprKind, StepKind};

/// One word of an address, and the key that follows it: `web[0]` in `aws_instance.web[0]`.
#[derive(Clone, Copy)]
pub(super) struct Segment<'a> {
    pub name: &'a str,
    pub key: Option<&'a Expr>,
}

impl<'a> Segment<'a> {
    /// The text of its key, if that is a string or a number that is written out.
    pub fn literal_key(self) -> Option<&'a str> {
        if let ExprKind::String(text) | ExprKind::Number(text) = &self.key?.kind { Some(text) } else { None }
    }

    pub fn has_computed_key(self) -> bool {
        self.key.is_some() && self.literal_key().is_none()
    }
}

/// The words of an expression that is a name and then only attributes and indexes. Of two indexes in a
/// row, the second counts as a word with no name.
pub(super) fn segments(expr: &Expr) -> Option<Vec<Segment<'_>>> {
    let (root, steps) = match &expr.kind {
        ExprKind::Path(root, steps) => (&**root, &steps[..]),
        _ => (expr, &[][..]),
    };
    let name = root_name(root)?;
    let mut segments = vec![Segment { name, key: None }];
    for step in steps {
        match (&step.kind, segments.last_mut()?) {
            (StepKind::Attribute(name), _) => segments.push(Segment { name, key: None }),
            (StepKind::Index(key), last) if last.key.is_none() => last.key = Some(key),
            (StepKind::Index(key), _) => segments.push(Segment { name: "", key: Some(key) }),
            _ => return None,
        }
    }
    Some(segments)
}

/// An address with no quotes around it. Early versions needed them, and they are still accepted.
pub(super) fn unquoted(SourceExpr { source, .. }: &SourceExpr, item: &Expr, limits: &Limits) -> SourceExpr {
    let inner = || {
        let ExprKind::String(text) = &item.kind else { return None };
        let mut inner = syntax::parse_expression(&text.as_str().into(), limits).ok()?;
        move_to(&mut inner, item);
        Some(inner)
    };
    SourceExpr::new(source, inner().unwrap_or_else(|| item.clone()))
}

/// Gives an address and its steps the place of the string that it was read from.
fn move_to(address: &mut Expr, string: &Expr) {
    address.span = string.span;
    if let ExprKind::Path(root, steps) = &mut address.kind {
        root.span = string.span;
        steps.iter_mut().for_each(|step| step.span = string.span);
    }
}

/// The addresses in a list. With `is_literal`, each key in them must be written out.
pub(super) fn addresses(
    list: &Argument,
    is_literal: bool,
    limits: &Limits,
) -> Result<Vec<SourceExpr>, Diagnostic> {
    let malformed = |span| {
        Fault::new(Code::InvalidBlock, "the argument must be a list of addresses that is written out")
            .detail(format_args!("`{}` takes no other expression, and no computed key", list.name.text))
            .at(list.value.source.at(span))
    };
    let items = match &list.value.expr.kind {
        ExprKind::Tuple(items) => items,
        ExprKind::Error(_) => return Ok(Vec::new()),
        _ => return Err(malformed(list.value.expr.span)),
    };
    let read = |item: &Expr| {
        let address = unquoted(&list.value, item, limits);
        let fits = |all: Vec<Segment<'_>>| !is_literal || !all.iter().any(|word| word.has_computed_key());
        if segments(&address.expr).is_some_and(fits) { Ok(address) } else { Err(malformed(item.span)) }
    };
    items.iter().filter(|item| !matches!(item.kind, ExprKind::Error(_))).map(read).collect()
}
