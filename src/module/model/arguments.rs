//! The arguments and nested blocks that several kinds of block have in common.

use super::constant;
use super::merged_block::MergedBlock;
use super::source_expr::SourceExpr;
use crate::diagnostic::{Code, Diagnostic, Fault, Limits};
use crate::syntax;
use crate::text::Str;
use crate::types::Type;
use crate::value::{Marks, Value};

/// The arguments that keep a value secret.
const MARKING: [(&str, Marks); 2] = [("sensitive", Marks::SENSITIVE), ("ephemeral", Marks::EPHEMERAL)];

/// A `validation`, a `precondition` or the like.
pub(crate) struct Assertion<E> {
    pub condition: E,
    pub message: E,
}

impl<E> Assertion<E> {
    pub fn parts(&self) -> [&E; 2] {
        [&self.condition, &self.message]
    }
}

impl MergedBlock {
    /// An argument that must be a constant of a primitive type.
    pub fn constant(&self, name: &str, ty: &Type, limits: &Limits) -> Result<Option<Value>, Diagnostic> {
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

    /// The text of a constant argument such as `description`. The last override that sets it wins.
    pub fn text(&self, name: &str, limits: &Limits) -> Option<Str> {
        let texts =
            self.with_overrides().filter_map(|block| block.constant(name, &Type::String, limits).ok()?);
        texts.last()?.as_string().cloned()
    }

    /// The advice in the argument `deprecated`.
    pub fn deprecation(&self, limits: &Limits) -> Result<Option<Str>, Diagnostic> {
        match self.text("deprecated", limits) {
            Some(advice) if advice.trim().is_empty() => {
                let fault = Fault::new(Code::InvalidBlock, "`deprecated` must say what to use instead");
                Err(fault.at(self.get("deprecated").map_or(self.location(), SourceExpr::location)))
            }
            advice => Ok(advice),
        }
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

    /// Reads a `validation`, a `precondition` or the like.
    pub fn as_assertion(&self) -> Result<Assertion<SourceExpr>, Diagnostic> {
        let (condition, message) = (self.require("condition")?, self.require("error_message")?);
        if syntax::references(&condition.expr).is_empty() {
            let fault = Fault::new(Code::InvalidBlock, "the condition uses no name, and so checks nothing");
            return Err(fault.at(condition.location()));
        }
        Ok(Assertion { condition: condition.clone(), message: message.clone() })
    }

    pub fn assertions(&self, kind: &str) -> Result<Vec<Assertion<SourceExpr>>, Diagnostic> {
        self.blocks_of(kind).map(|block| block.as_assertion()).collect()
    }
}
