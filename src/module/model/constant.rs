//! Expressions that may use neither names nor functions: defaults, flags and the values in variable files.

use crate::check::{Checking, Names, type_constraint};
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Limits, Source};
use crate::function::{Context, Registry, Symbols};
use crate::host::Sealed;
use crate::syntax::{Expr, ExprKind, parse_expression};
use crate::text::Str;
use crate::value::{TypeConstraint, Value};

pub(crate) fn evaluate(expr: &Expr, source: &Source, limits: &Limits) -> Result<Value, Diagnostic> {
    evaluate_with(expr, source, None, limits)
}

/// The same for a default, which may use the functions and values of libraries.
pub(crate) fn evaluate_with(
    expr: &Expr,
    source: &Source,
    symbols: Option<&Symbols>,
    limits: &Limits,
) -> Result<Value, Diagnostic> {
    match &expr.kind {
        ExprKind::Null => return Ok(Value::NULL),
        ExprKind::Bool(flag) => return Ok((*flag).into()),
        ExprKind::String(text) => return Ok(Str::from(text).into()),
        _ => {}
    }
    let registry = symbols.cloned().into_iter().fold(Registry::empty(), Registry::with_symbols);
    let context = Context::new(&Sealed, *limits);
    let is_about_symbol = |error: &Error| {
        symbols.is_some()
            && error.location().is_some_and(|at| at.source.slice(at.span).starts_with("symbols"))
    };
    let compiled =
        Checking::new(&registry, &context, &mut Vec::new()).compile(expr, source, &mut &Names::default());
    compiled.run(&[], &context).map_err(|error| match error.code() {
        Code::Undeclared | Code::UnknownFunction if !is_about_symbol(&error) => {
            Fault::new(Code::Undeclared, "names and functions cannot be used here")
                .help("write the value out, and put text in double quotes")
                .at(error.location().cloned().unwrap_or(source.at(expr.span)))
        }
        _ => error.into_first(),
    })
}

/// Reads a source that is one type expression.
pub(crate) fn parse_type(
    source: &Source,
    symbols: &Symbols,
    limits: &Limits,
) -> Result<TypeConstraint, Diagnostic> {
    let expr = parse_expression(source, limits).map_err(Error::into_first)?;
    limits.with_stack(|| read_type(&expr, source, symbols, limits))
}

pub(super) fn read_type(
    expr: &Expr,
    source: &Source,
    symbols: &Symbols,
    limits: &Limits,
) -> Result<TypeConstraint, Diagnostic> {
    type_constraint(expr, source, symbols, &mut |default| {
        evaluate_with(default, source, Some(symbols), limits)
    })
}

/// Reads a type as a `variable` block writes it. The defaults of optional attributes are not kept.
impl std::str::FromStr for crate::types::Type {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(parse_type(&Source::new("<type>", text), &Symbols::default(), &Limits::default())?.ty().clone())
    }
}
