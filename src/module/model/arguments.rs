//! The arguments and nested blocks that several kinds of block have in common.

use super::blueprint::Assertion;
use super::constant;
use super::merged_block::{MergedBlock, SourceExpr};
use super::names::{attribute_name, literal_key};
use crate::check::type_constraint;
use crate::diagnostic::{Code, Diagnostic, Error, Fault, Limits, Source};
use crate::syntax::{self, Expr, ExprKind};
use crate::types::Type;
use crate::value::{Marks, TypeConstraint, Value};

/// The arguments that keep a value secret.
pub(crate) const MARKING: [(&str, Marks); 2] =
    [("sensitive", Marks::SENSITIVE), ("ephemeral", Marks::EPHEMERAL)];

impl MergedBlock {
    /// An argument that must be a constant of a primitive type.
    fn constant(&self, name: &str, ty: &Type, limits: &Limits) -> Result<Option<Value>, Diagnostic> {
        let Some(written) = self.get(name) else { return Ok(None) };
        let value = constant::evaluate(&written.expr, &written.source, limits)?;
        value.convert(ty).ok().filter(|value| !value.is_null()).map(Some).ok_or_else(|| {
            Fault::new(Code::InvalidBlock, "the argument has the wrong type")
                .detail(format_args!("`{name}` must be {}", ty.noun()))
                .at(written.location())
        })
    }

    pub fn flag(&self, name: &str, limits: &Limits) -> Result<Option<bool>, Diagnostic> {
        Ok(self.constant(name, &Type::Bool, limits)?.and_then(|flag| flag.as_bool()))
    }

    /// `marks` as the arguments `sensitive` and `ephemeral` change them.
    pub fn marks(&self, marks: Marks, limits: &Limits) -> Result<Marks, Diagnostic> {
        MARKING.into_iter().try_fold(marks, |marks, (name, mark)| {
            Ok(match self.flag(name, limits)? {
                Some(true) => marks | mark,
                Some(false) => marks.without(mark),
                None => marks,
            })
        })
    }

    /// Checks `description` and `deprecated`, which bear on no value.
    pub fn check_documentation(&self, limits: &Limits) -> Result<(), Diagnostic> {
        if self.get("description").is_some_and(|text| text.literal_text().is_none()) {
            self.constant("description", &Type::String, limits)?;
        }
        let advice = self.constant("deprecated", &Type::String, limits)?;
        if advice.is_some_and(|advice| advice.as_str().is_some_and(|text| text.trim().is_empty())) {
            let fault = Fault::new(Code::InvalidBlock, "`deprecated` must say what to use instead");
            return Err(fault.at(self.require("deprecated")?.location()));
        }
        Ok(())
    }

    /// Checks the form of a `validation`, a `precondition` or the like.
    pub fn check_assertion(&self) -> Result<(), Diagnostic> {
        self.expect_labels(&[])?;
        self.strays(&["condition", "error_message"], &[]).into_iter().try_for_each(Err)?;
        self.require("error_message")?;
        let condition = self.require("condition")?;
        if syntax::references(&condition.expr).is_empty() {
            let fault = Fault::new(Code::InvalidBlock, "the condition uses no name, and so checks nothing");
            return Err(fault.at(condition.location()));
        }
        Ok(())
    }

    pub fn take_assertions(&mut self, kind: &str) -> Result<Vec<Assertion<SourceExpr>>, Diagnostic> {
        let read = |mut block: MergedBlock| {
            block.check_assertion()?;
            Ok(Assertion {
                condition: block.take_required("condition")?,
                message: block.take_required("error_message")?,
            })
        };
        self.take_blocks(kind).into_iter().map(read).collect()
    }
}

impl SourceExpr {
    /// Reads the argument `type`. There alone, a bare `list` or `map` is one of any type.
    pub fn to_type(&self, limits: &Limits) -> Result<TypeConstraint, Diagnostic> {
        let SourceExpr { source, expr } = self;
        match &expr.kind {
            ExprKind::Name(name) if name == "list" => Ok(Type::list(Type::Dynamic).into()),
            ExprKind::Name(name) if name == "map" => Ok(Type::map(Type::Dynamic).into()),
            _ => type_constraint(expr, source, &mut |default| constant::evaluate(default, source, limits)),
        }
    }

    /// Reads the argument `depends_on`. An address may be in quotes, as it had to be in early versions.
    pub fn into_addresses(self, limits: &Limits) -> Result<Vec<SourceExpr>, Diagnostic> {
        let SourceExpr { source, expr: Expr { kind, span } } = self;
        let malformed = |span| {
            Fault::new(Code::InvalidBlock, "`depends_on` must be a list of addresses that is written out")
                .help("write it as `[aws_vpc.main, module.network]`")
                .at(source.at(span))
        };
        let ExprKind::Tuple(items) = kind else { return Err(malformed(span)) };
        let read = |expr: Expr| {
            let span = expr.span;
            let address = match &expr.kind {
                ExprKind::String(text) => SourceExpr::parse(Source::new("<depends_on>", text), limits).ok(),
                _ => Some(SourceExpr { source: source.clone(), expr }),
            };
            address.filter(|address| is_address(&address.expr)).ok_or_else(|| malformed(span))
        };
        items.into_iter().map(read).collect()
    }

    pub fn parse(source: Source, limits: &Limits) -> Result<Self, Diagnostic> {
        Ok(Self { expr: syntax::parse_expression(&source, limits).map_err(Error::into_first)?, source })
    }
}

fn is_address(expr: &Expr) -> bool {
    let ExprKind::Path(root, steps) = &expr.kind else { return false };
    matches!(root.kind, ExprKind::Name(_))
        && steps.iter().all(|step| attribute_name(step).or(literal_key(step)).is_some())
}
