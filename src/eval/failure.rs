//! Counting failures, and making messages of those that will be shown.

use super::evaluator::{Evaluator, Loops};
use crate::check::{Node, NodeKind};
use crate::diagnostic::{Diagnostic, Error, Fault, Span, shorten};
use crate::value::Value;

const MOST_REPORTS: usize = 20;
const MOST_VALUES_SHOWN: usize = 5;

#[derive(Default)]
pub(super) struct Failures {
    count: usize,
    reports: Vec<Diagnostic>,
    /// A failure that `try` cannot catch, such as an exceeded limit.
    fatal: Option<Diagnostic>,
    /// Whether failures are sure to be dropped, so that counting them is enough.
    pub is_quiet: bool,
}

/// The failures at one moment, to tell later whether there have been more.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    count: usize,
    reports: usize,
}

impl Checkpoint {
    pub fn follows_failure_since(self, earlier: Checkpoint) -> bool {
        self.count > earlier.count
    }
}

impl Failures {
    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { count: self.count, reports: self.reports.len() }
    }

    #[inline]
    pub fn any_since(&self, checkpoint: Checkpoint) -> bool {
        self.count > checkpoint.count
    }

    #[inline]
    pub fn is_fatal(&self) -> bool {
        self.fatal.is_some()
    }

    /// Drops the failures since `from`, and gives their messages.
    pub fn drop_since(&mut self, from: Checkpoint) -> Vec<Diagnostic> {
        self.count = from.count;
        self.reports.split_off(from.reports)
    }

    pub fn drop_between(&mut self, from: Checkpoint, to: Checkpoint) {
        self.count -= to.count - from.count;
        self.reports.drain(from.reports..to.reports);
    }

    /// Adds a note to each message since `from`.
    pub fn annotate_since(&mut self, from: Checkpoint, note: impl Fn() -> String) {
        let later = self.reports.split_off(from.reports);
        self.reports.extend(later.into_iter().map(|report| report.with_note(note())));
    }

    #[inline]
    pub fn into_result(mut self, value: Value) -> Result<Value, Error> {
        match self.fatal {
            Some(fatal) => Err(fatal.into()),
            None if self.count == 0 => Ok(value),
            None => {
                self.reports.sort_by_key(|report| report.location().map(|location| location.span));
                Err(Error::new(self.reports))
            }
        }
    }
}

impl Evaluator<'_> {
    /// Evaluates something whose failures are dropped, and tells whether there were any.
    #[inline]
    pub fn attempt<T>(&mut self, evaluate: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let (was_quiet, count) = (std::mem::replace(&mut self.failures.is_quiet, true), self.failures.count);
        let result = evaluate(self);
        self.failures.is_quiet = was_quiet;
        (result, std::mem::replace(&mut self.failures.count, count) > count)
    }

    /// Counts a failure at `span`, and gives the unknown that stands for its result. If the failure will
    /// be shown, `fault` tells why, and the values of the references in `involved` are added.
    #[cold]
    pub fn fail(
        &mut self,
        span: Span,
        involved: Option<&Node>,
        loops: Loops<'_>,
        fault: impl FnOnce() -> Fault,
    ) -> Value {
        self.failures.count += 1;
        if !self.failures.is_quiet && self.failures.reports.len() < MOST_REPORTS {
            let report = self.report(fault(), span, involved, loops);
            self.failures.reports.push(report);
        }
        Value::UNKNOWN
    }

    /// As [`Self::fail`], for a fault that exists already and may be fatal.
    #[cold]
    pub fn fail_in(&mut self, span: Span, involved: Option<&Node>, loops: Loops<'_>, fault: Fault) -> Value {
        if !fault.is_fatal() {
            return self.fail(span, involved, loops, || fault);
        }
        self.failures.count += 1;
        if self.failures.fatal.is_none() {
            self.failures.fatal = Some(self.report(fault, span, involved, loops));
        }
        Value::UNKNOWN
    }

    /// As [`Self::fail_in`], where no values are to be shown.
    pub fn fail_with(&mut self, span: Span, fault: Fault) -> Value {
        self.fail_in(span, None, None, fault)
    }

    fn report(&self, fault: Fault, span: Span, involved: Option<&Node>, loops: Loops<'_>) -> Diagnostic {
        let location = self.compiled.source.at(span);
        if self.context.is_secret.get() {
            return fault.withhold().at(location);
        }
        let mut notes = Vec::new();
        if let Some(node) = involved {
            self.describe_references(node, loops, &mut notes);
        }
        fault.preceded_by_notes(notes).at(location)
    }

    fn describe_references(&self, node: &Node, loops: Loops<'_>, notes: &mut Vec<String>) {
        if notes.len() >= MOST_VALUES_SHOWN {
            return;
        }
        let (base, steps) = match &node.kind {
            NodeKind::Path(base, steps) => (&**base, &**steps),
            _ => (node, &[][..]),
        };
        let is_literal = matches!(base.kind, NodeKind::Constant { is_reference: false, .. });
        let mut operands = node.operands();
        if let Some(mut value) = self.peek(base, loops).filter(|_| !is_literal) {
            // Of a path that fails, show the part that works.
            let mut span = base.span;
            for step in steps {
                let Some(next) = self.peek_steps(value, std::slice::from_ref(step), loops) else { break };
                (value, span) = (next, span.to(step.span));
            }
            let note = format!("{} is {}", shorten(self.compiled.source.slice(span), 60), value.brief());
            if !notes.contains(&note) {
                notes.push(note);
            }
            operands.retain(|operand| operand.span.start >= span.end);
        }
        for operand in operands {
            self.describe_references(operand, loops, notes);
        }
    }
}
