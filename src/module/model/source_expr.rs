//! Expressions and arguments together with the files that they stand in.

use std::sync::Arc;

use super::constant;
use super::file::Syntax;
use crate::diagnostic::{Diagnostic, Error, Limits, Location, Source};
use crate::function::Symbols;
use crate::syntax::{self, Expr, ExprKind, Name};
use crate::types::Type;
use crate::value::TypeConstraint;

/// An expression and the file that it stands in. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct SourceExpr {
    pub source: Source,
    pub expr: Arc<Expr>,
}

impl SourceExpr {
    pub fn new(source: &Source, expr: Expr) -> Self {
        Self { source: source.clone(), expr: Arc::new(expr) }
    }

    pub fn parse(source: Source, limits: &Limits) -> Result<Self, Diagnostic> {
        Ok(Self::new(&source, syntax::parse_expression(&source, limits).map_err(Error::into_first)?))
    }

    pub fn location(&self) -> Location {
        self.source.at(self.expr.span)
    }

    /// The text of a string that has no interpolation.
    pub fn literal_text(&self) -> Option<&str> {
        if let ExprKind::String(text) = &self.expr.kind { Some(text) } else { None }
    }

    /// Reads the argument `type`. There alone, a bare `list` or `map` is one of any type.
    pub fn to_type(&self, symbols: &Symbols, limits: &Limits) -> Result<TypeConstraint, Diagnostic> {
        let SourceExpr { source, expr } = self;
        match &expr.kind {
            ExprKind::Name(name) if name == "list" => Ok(Type::list(Type::Dynamic).into()),
            ExprKind::Name(name) if name == "map" => Ok(Type::map(Type::Dynamic).into()),
            _ => constant::read_type(expr, source, symbols, limits),
        }
    }
}

/// `name = value` in a block.
#[derive(Clone)]
pub(crate) struct Argument {
    pub name: Name,
    pub value: SourceExpr,
    pub syntax: Syntax,
}

impl Argument {
    /// Whether its value has a syntax error. Its name may then be half typed.
    pub fn is_broken(&self) -> bool {
        matches!(self.value.expr.kind, ExprKind::Error(_))
    }

    /// The place of the name.
    pub fn location(&self) -> Location {
        self.value.source.at(self.name.span)
    }
}
