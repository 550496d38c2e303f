use std::borrow::Cow;

use super::failure::Failures;
use super::memo::Memos;
use super::reuse::Results;
use crate::check::{Compiled, Node, NodeKind};
use crate::diagnostic::{Error, Span};
use crate::function::Context;
use crate::value::Value;

pub(super) struct Evaluator<'a> {
    pub compiled: &'a Compiled,
    pub slots: &'a [Value],
    pub context: &'a Context<'a>,
    pub failures: Failures,
    /// Whether any value of this run can be marked. If none can, a branch cannot matter through its marks.
    pub has_marks: bool,
    /// The elements being gathered, so that each constructor needs no vector of its own.
    pub stack: Vec<Value>,
    /// One buffer for the text of all templates that are being rendered.
    pub text: String,
    pub memos: Memos,
    pub results: Option<Box<Results>>,
}

/// The variables of one round of a loop. Frames live on the Rust stack and borrow from the collection.
pub(super) struct Frame<'v> {
    pub key: &'v Value,
    pub element: &'v Value,
    pub outer: Loops<'v>,
}

/// The loops around an expression, innermost first.
pub(super) type Loops<'v> = Option<&'v Frame<'v>>;

/// The round of the loop that lies `distance` loops further out than the innermost.
#[inline(always)]
pub(super) fn frame(loops: Loops<'_>, distance: usize) -> Option<&Frame<'_>> {
    (0..distance).try_fold(loops?, |frame, _| frame.outer)
}

impl Compiled {
    /// Evaluates the expression, with a value in `slots` for each one that it reads.
    pub(crate) fn run(&self, slots: &[Value], context: &Context<'_>) -> Result<Value, Error> {
        self.run_reusing(true, slots, context)
    }

    /// The same for a part of a routine, which keeps no results from one call for the next.
    pub(super) fn run_nested(&self, slots: &[Value], context: &Context<'_>) -> Result<Value, Error> {
        self.run_reusing(false, slots, context)
    }

    #[inline(always)]
    fn run_reusing(
        &self,
        keeps_results: bool,
        slots: &[Value],
        context: &Context<'_>,
    ) -> Result<Value, Error> {
        if let Some(value) = self.constant() {
            return Ok(value.clone());
        }
        let mut evaluator = Evaluator {
            compiled: self,
            slots,
            context,
            failures: Failures::default(),
            has_marks: self.may_add_marks || self.slots.iter().any(|&slot| slots[slot].deep_marks().any()),
            stack: Vec::new(),
            text: String::new(),
            memos: Memos::default(),
            results: None,
        };
        if keeps_results {
            evaluator.load_results();
        }
        let memory_before = context.memory_used();
        let value = match context.spend(self.cost) {
            Ok(()) => context.limits.with_stack_for(self.height, || evaluator.value(&self.root, None)),
            Err(fault) => evaluator.fail_with(self.root.span, fault),
        };
        if keeps_results {
            evaluator.save_results();
        }
        context.keep_only(memory_before, value.weight());
        evaluator.failures.into_result(value)
    }
}

impl<'a> Evaluator<'a> {
    /// Finds a value that exists already, without copying it or reporting anything.
    #[inline(always)]
    pub fn peek<'v>(&self, node: &'v Node, loops: Loops<'v>) -> Option<&'v Value>
    where
        'a: 'v,
    {
        match &node.kind {
            NodeKind::Path(base, steps) => self.peek_steps(self.peek_name(base, loops)?, steps, loops),
            NodeKind::Call(call) if call.function.pick.is_some() => self.peek_call(call, loops),
            _ => self.peek_name(node, loops),
        }
    }

    #[inline(always)]
    fn peek_name<'v>(&self, node: &'v Node, loops: Loops<'v>) -> Option<&'v Value>
    where
        'a: 'v,
    {
        match &node.kind {
            NodeKind::Constant { value, .. } => Some(value),
            NodeKind::Slot(slot) => self.slots.get(*slot),
            NodeKind::Element(distance) => Some(frame(loops, *distance)?.element),
            NodeKind::Key(distance) => Some(frame(loops, *distance)?.key),
            _ => None,
        }
    }

    /// Evaluates `node`, and borrows the value if it exists already.
    #[inline(always)]
    pub fn operand<'v>(&mut self, node: &'v Node, loops: Loops<'v>) -> Cow<'v, Value>
    where
        'a: 'v,
    {
        match self.peek(node, loops) {
            Some(value) => Cow::Borrowed(value),
            None => Cow::Owned(self.compute(node, loops)),
        }
    }

    /// Evaluates `node` to an owned value.
    #[inline]
    pub fn value(&mut self, node: &Node, loops: Loops<'_>) -> Value {
        match self.peek(node, loops) {
            Some(value) => value.clone(),
            None => self.compute(node, loops),
        }
    }

    fn compute(&mut self, node: &Node, loops: Loops<'_>) -> Value {
        match &node.kind {
            NodeKind::Binary { first, rest, is_plain: true }
                if let Some(value) = self.plain(first, rest, loops) =>
            {
                value
            }
            NodeKind::Binary { first, rest, .. } => self.binary(node, first, rest, loops),
            NodeKind::Unary(op, operand) => self.unary(*op, operand, loops),
            NodeKind::Conditional(choice) => {
                self.memoized(choice.memo, node, loops, |this| this.conditional(node, choice, loops))
            }
            NodeKind::Path(base, steps) => {
                self.reusing(node, loops, |this| this.path(node, base, steps, loops))
            }
            NodeKind::Tuple(items) => self.structure(node, None, items, loops),
            NodeKind::Object(keys, values) => self.structure(node, Some(keys), values, loops),
            NodeKind::Entries { entries, is_json } => self.entries(node, entries, *is_json, loops),
            NodeKind::Template(parts) => self.reusing(node, loops, |this| this.template(node, parts, loops)),
            NodeKind::Call(call) if let Some(truth) = self.plain_call(call, loops) => truth.into(),
            NodeKind::Call(call) => {
                self.memoized(call.memo, node, loops, |this| this.call(node, call, loops))
            }
            NodeKind::Try(attempts) => self.try_call(node, attempts, loops),
            NodeKind::Can(attempt) => self.can_call(attempt, loops),
            NodeKind::Convert(conversion) => self.convert_call(&conversion.0, &conversion.1, loops),
            NodeKind::For(each) => {
                self.memoized(each.memo, node, loops, |this| this.for_expression(node, each, loops))
            }
            NodeKind::Fail(fault) => self.fail(node.span, None, loops, || fault.clone()),
            NodeKind::Constant { .. } | NodeKind::Slot(_) | NodeKind::Element(_) | NodeKind::Key(_) => {
                self.peek_name(node, loops).cloned().unwrap_or(Value::UNKNOWN)
            }
        }
    }

    /// Counts work against the step limit. Tells whether the evaluation may go on.
    #[inline]
    pub fn spend(&mut self, steps: usize, span: Span) -> bool {
        if let Err(fault) = self.context.spend(steps) {
            self.fail_with(span, fault);
        }
        !self.failures.is_fatal()
    }

    /// Counts a value that was just made against the limits.
    #[inline]
    pub fn made(&mut self, value: Value, span: Span) -> Value {
        match self.context.admit(&value, value.own_weight()) {
            Ok(()) => value,
            Err(fault) => self.fail_with(span, fault),
        }
    }
}
