//! What becomes of a fault, depending on how surely its place is reached.

use super::checker::{Checker, Reach, Typed, prevents_running};
use super::{Facts, NodeKind};
use crate::diagnostic::{Code, Diagnostic, Fault, Span};
use crate::types::{Mismatch, Type};

/// Something that fails whenever it is reached: an error, or inside `try` and `can` a warning.
pub(super) struct Failure {
    pub diagnostic: Diagnostic,
    /// Whether the author is likely to know. It then shows only if a whole `try` cannot succeed.
    is_expected: bool,
}

impl Failure {
    pub fn shown(self) -> Option<Diagnostic> {
        (!self.is_expected).then_some(self.diagnostic)
    }
}

impl Checker<'_> {
    /// Reports something that fails whenever it is reached.
    pub fn report(&mut self, fault: Fault, span: Span) {
        self.report_unless_expected(fault, span, false);
    }

    /// The same for a failure that needs no warning inside `try` and `can`, if `is_expected`.
    pub fn report_unless_expected(&mut self, fault: Fault, span: Span, is_expected: bool) {
        let location = self.source.at(span);
        match self.reach {
            _ if prevents_running(fault.code()) => self.findings.push(fault.at(location)),
            Reach::Live => self.failures.push(Failure { diagnostic: fault.at(location), is_expected: false }),
            // The part that never succeeds is the likely cause.
            Reach::Guarded if self.has_hopeless_part => {}
            Reach::Guarded => {
                let summary = "this can never succeed, and `try` or `can` hides the error";
                let is_plain = fault.code() == Code::MissingAttribute;
                let explained = if is_plain { fault } else { fault.explained_by_summary() };
                let diagnostic = explained.restate(Code::NeverSucceeds, summary).at(location).into_warning();
                self.failures.push(Failure { diagnostic, is_expected });
                self.has_hopeless_part = true;
            }
            Reach::Dead => {}
        }
    }

    pub fn warn(&mut self, fault: Fault, span: Span) {
        if self.reach != Reach::Dead {
            self.findings.push(fault.at(self.source.at(span)).into_warning());
        }
    }

    /// Runs `check`, and gives its failures to the caller, who keeps, drops or restates them.
    pub fn with_failures<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Vec<Failure>) {
        let outer = std::mem::take(&mut self.failures);
        let result = check(self);
        (result, std::mem::replace(&mut self.failures, outer))
    }

    /// Reports an expression that cannot even be compiled, and leaves the same fault for the evaluator.
    pub fn failing(&mut self, fault: Fault, span: Span) -> Typed {
        self.report(fault.clone(), span);
        Typed::new(NodeKind::Fail(fault), span, Facts::FAILED)
    }

    /// Reports a value that is null or cannot convert to the primitive type `wanted`.
    pub fn expect(&mut self, typed: Typed, wanted: &Type, wrong: fn(Option<Mismatch>) -> Fault) -> Typed {
        match typed.facts.mismatch(wanted) {
            Ok(()) => typed,
            Err(mismatch) => {
                self.report(wrong(mismatch), typed.node.span);
                Typed { facts: Facts::FAILED, ..typed }
            }
        }
    }
}
