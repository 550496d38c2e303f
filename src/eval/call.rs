//! Function calls, `try`, `can` and `convert`.

use super::evaluator::{Evaluator, Loops};
use super::failure::Checkpoint;
use crate::check::{Call, Node, wrong_expansion};
use crate::diagnostic::Fault;
use crate::types::Type;
use crate::value::{TypeConstraint, Value};

impl Evaluator<'_> {
    pub fn call(&mut self, node: &Node, call: &Call, loops: Loops<'_>) -> Value {
        if let Some(reduced) = self.reduced_loop(node, call) {
            return self.reduce(node, call, reduced, loops);
        }
        let before = self.failures.checkpoint();
        let expansion = match &call.expansion {
            Some(expansion) => match self.expansion(expansion, loops) {
                Some(sequence) => Some(sequence),
                None => return Value::UNKNOWN,
            },
            None => None,
        };
        if let ([], Some(items)) = (&*call.arguments, expansion.as_ref().and_then(Value::as_sequence))
            && self.context.shortcuts
            && !self.has_failed_since(before)
        {
            let result = call.function.call_borrowed(items, self.context, &self.compiled.registry);
            return result.unwrap_or_else(|fault| self.fail_call(node, call, loops, fault));
        }
        let mut value = |argument| self.value(argument, loops);
        // Most calls have few arguments, which then need no allocation.
        let arguments: &mut [Value] = match (&*call.arguments, &expansion) {
            ([a], None) => &mut [value(a)],
            ([a, b], None) => &mut [value(a), value(b)],
            ([a, b, c], None) => &mut [value(a), value(b), value(c)],
            (written, None) => &mut Vec::from_iter(written.iter().map(value)),
            (written, Some(sequence)) => {
                let items = sequence.bare().as_sequence().unwrap_or_default().iter();
                let items = items.map(|item| item.clone().with_marks(sequence.marks()));
                &mut Vec::from_iter(written.iter().map(value).chain(items))
            }
        };
        self.invoke(node, call, arguments, before, expansion.as_ref(), loops)
    }

    /// Calls the function, unless an argument has failed since `before`.
    #[inline]
    pub fn invoke(
        &mut self,
        node: &Node,
        call: &Call,
        arguments: &mut [Value],
        before: Checkpoint,
        expansion: Option<&Value>,
        loops: Loops<'_>,
    ) -> Value {
        if self.has_failed_since(before) {
            return Value::UNKNOWN;
        }
        let result = call.function.call(arguments, self.context, &self.compiled.registry);
        result.unwrap_or_else(|fault| {
            // The message could give away the length of a sensitive collection.
            let fault = fault.withheld_if(expansion.is_some_and(|sequence| sequence.marks().any()));
            self.fail_call(node, call, loops, fault)
        })
    }

    #[inline]
    fn has_failed_since(&self, before: Checkpoint) -> bool {
        self.failures.any_since(before) || self.failures.is_fatal()
    }

    #[cold]
    fn fail_call(&mut self, node: &Node, call: &Call, loops: Loops<'_>, fault: Fault) -> Value {
        let blamed = fault.blamed().and_then(|index| call.arguments.get(index).or(call.expansion.as_ref()));
        let fault = if self.failures.is_quiet { fault } else { fault.note(call.function.usage()) };
        self.fail_in(blamed.unwrap_or(node).span, Some(node), loops, fault)
    }

    /// The sequence before `...`, unless it fails or is unknown.
    fn expansion(&mut self, node: &Node, loops: Loops<'_>) -> Option<Value> {
        let value = self.value(node, loops);
        if value.bare().as_sequence().is_some() {
            return Some(value);
        }
        let ty = if value.is_null() { Type::Dynamic } else { value.ty() };
        if value.is_known() || !(ty == Type::Dynamic || ty.is_sequence()) {
            self.fail(node.span, Some(node), loops, || wrong_expansion(&ty));
        }
        None
    }

    pub fn try_call(&mut self, node: &Node, attempts: &[Node], loops: Loops<'_>) -> Value {
        for attempt in attempts {
            if let (value, false) = self.attempt(|evaluator| evaluator.value(attempt, loops)) {
                return if value.is_wholly_known() { value } else { Value::UNKNOWN };
            }
        }
        // The attempts made no messages, so they run again to explain why all failed.
        let before = self.failures.checkpoint();
        if !self.failures.is_quiet && !self.failures.is_fatal() {
            attempts.iter().for_each(|attempt| drop(self.value(attempt, loops)));
        }
        let causes = self.failures.drop_since(before);
        self.fail(node.span, None, loops, || Fault::call("no argument of `try` succeeded").caused_by(causes))
    }

    pub fn can_call(&mut self, attempt: &Node, loops: Loops<'_>) -> Value {
        match self.attempt(|evaluator| evaluator.operand(attempt, loops).is_wholly_known()) {
            (_, true) => false.into(),
            (true, false) => true.into(),
            (false, false) => Value::unknown(&Type::Bool),
        }
    }

    pub fn convert_call(&mut self, node: &Node, constraint: &TypeConstraint, loops: Loops<'_>) -> Value {
        let before = self.failures.checkpoint();
        let value = self.operand(node, loops);
        if self.failures.any_since(before) {
            return Value::UNKNOWN;
        }
        let cost = value.conversion_cost(constraint.ty());
        let converted = self.context.spend_on_bytes(cost).and_then(|()| Ok(constraint.apply(&value)?));
        match converted {
            Ok(converted) if cost == 0 => converted,
            Ok(converted) => self.made(converted, node.span),
            Err(fault) => {
                self.fail_in(node.span, Some(node), loops, fault.withheld_if(value.deep_marks().any()))
            }
        }
    }
}
