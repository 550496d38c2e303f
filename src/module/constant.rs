//! Expressions that may use neither names nor functions: defaults, flags and the values in variable files.

use crate::check::{Checking, Names, type_constraint};
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Limits, Source, Span};
use crate::function::{Context, Sealed};
use crate::syntax::{Expr, ExprKind, Visitor, for_each_reference, parse_expression, walk_expr};
use crate::types::Str;
use crate::value::{TypeConstraint, Value};

pub(super) fn evaluate(expr: &Expr, source: &Source, limits: &Limits) -> Result<Value, Diagnostic> {
    match &expr.kind {
        ExprKind::Null => return Ok(Value::NULL),
        ExprKind::Bool(flag) => return Ok((*flag).into()),
        ExprKind::String(text) => return Ok(Str::from(text).into()),
        _ => {}
    }
    let mut forbidden = FirstCall(None);
    forbidden.visit_expr(expr);
    for_each_reference(expr, |reference| forbidden.0 = forbidden.0.or(Some(reference.span)));
    if let Some(span) = forbidden.0 {
        let fault = Fault::new(Code::Undeclared, "names and functions cannot be used here");
        return Err(fault.help("write the value out, and put text in double quotes").at(source.at(span)));
    }
    let (registry, context) = (crate::builtins::registry(), Context::new(&Sealed, *limits));
    let compiled =
        Checking::new(&registry, &context, &mut Vec::new()).compile(expr, source, &mut &Names::default());
    compiled.run(&[], &context).map_err(Error::into_first)
}

/// Reads a source that is one type expression.
pub(crate) fn parse_type(source: &Source, limits: &Limits) -> Result<TypeConstraint, Diagnostic> {
    let expr = parse_expression(source, limits).map_err(Error::into_first)?;
    limits.with_stack(|| type_constraint(&expr, source, &mut |default| evaluate(default, source, limits)))
}

struct FirstCall(Option<Span>);

impl<'a> Visitor<'a> for FirstCall {
    fn visit_expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Call(call) => self.0 = self.0.or(Some(call.name.span)),
            _ => walk_expr(self, expr),
        }
    }
}
