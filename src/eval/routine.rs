//! Calls of the functions that symbol libraries define.

use std::borrow::Cow;

use crate::check::{CheckedRoutine, Compiled, RoutineParameter, failure_inside, wrong_condition};
use crate::diagnostic::{Code, Diagnostic, Error, Fault};
use crate::function::{Context, null_argument};
use crate::types::Type;
use crate::value::Value;

/// About the time that entering a routine takes.
const STEPS_PER_CALL: usize = 8;

impl CheckedRoutine {
    /// Calls the routine. Marks and unknowns go into the body as they are, and so reach only what uses them.
    #[inline]
    pub(crate) fn call(&self, arguments: &[Value], context: &Context<'_>) -> Result<Value, Fault> {
        context.spend(STEPS_PER_CALL)?;
        let parameters = &self.routine.parameters;
        let is_ready = |(parameter, argument): (&RoutineParameter, &Value)| {
            !parameter.is_variadic
                && argument.is_known()
                && !argument.is_null()
                && argument.plainly_is(parameter.constraint.ty())
        };
        let is_ready =
            arguments.len() == parameters.len() && parameters.values().zip(arguments).all(is_ready);
        let slots = match is_ready {
            true => Cow::Borrowed(arguments),
            false => match self.converted(arguments, context)? {
                Some(slots) => Cow::Owned(slots),
                None => return Ok(self.unknown(arguments)),
            },
        };
        if context.defers_effects && (self.is_costly() || self.is_broken()) {
            return Ok(self.unknown(arguments));
        }
        let failed = |error: Error| failure_inside("the function failed", error.into_iter().collect());
        if !self.body.validations.is_empty() {
            self.validate(&slots, context).map_err(failed)??;
        }
        self.run(slots, context).map_err(failed)
    }

    /// The value of each parameter. `None` if one that must be known is not.
    fn converted(&self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Vec<Value>>, Fault> {
        let mut slots = Vec::with_capacity(self.routine.parameters.len() + self.body.locals.len());
        let mut is_known = true;
        let mut convert = |index: usize, parameter: &RoutineParameter| {
            let argument = &arguments[index];
            if argument.is_null() && !parameter.allows_null {
                return Err(null_argument(index));
            }
            is_known &= parameter.allows_unknown || argument.is_known();
            let cost = argument.conversion_cost(parameter.constraint.ty());
            context.spend_on_bytes(cost)?;
            let converted = parameter.constraint.apply(argument).map_err(|mismatch| {
                mismatch.into_fault(Code::InvalidArgument, "the argument has the wrong type").blame(index)
            })?;
            context.admit(&converted, if cost == 0 { 0 } else { converted.own_weight() }).map(|()| converted)
        };
        for (position, parameter) in self.routine.parameters.values().enumerate() {
            slots.push(if parameter.is_variadic {
                let items = (position..arguments.len()).map(|index| convert(index, parameter));
                gathered(items.collect::<Result<_, _>>()?, parameter)
            } else {
                convert(position, parameter)?
            });
        }
        Ok(is_known.then_some(slots))
    }

    fn unknown(&self, arguments: &[Value]) -> Value {
        let ty = self.routine.result_type.as_ref().map_or(Type::Dynamic, |declared| declared.ty().required());
        arguments
            .iter()
            .fold(Value::unknown(&ty), |unknown, argument| unknown.with_marks(argument.deep_marks()))
    }

    /// The outer error is a failure inside a rule, and the inner one an argument that a rule refuses.
    fn validate(&self, slots: &[Value], context: &Context<'_>) -> Result<Result<(), Fault>, Error> {
        let mut refusals: Vec<(usize, Diagnostic)> = Vec::new();
        for (position, [condition, message]) in &self.body.validations {
            let holds = condition.run_nested(slots, context)?;
            let truth = holds.convert(&Type::Bool).map_err(Some).and_then(|truth| match truth.is_null() {
                true => Err(None),
                false => Ok(truth.bare().as_bool()),
            });
            let wrong = |mismatch| wrong_condition(mismatch).withheld_if(holds.deep_marks().any());
            if truth.map_err(|mismatch| wrong(mismatch).at(condition.location()))? == Some(false) {
                let fault = Fault::new(Code::ConditionFailed, "the condition is false");
                refusals.push((
                    *position,
                    fault.detail(text_of(message, slots, context)?).at(condition.location()),
                ));
            }
        }
        let Some((position, first)) = refusals.first() else { return Ok(Ok(())) };
        let fault = Fault::argument(*position, "the argument fails the parameter's validation")
            .detail(first.detail());
        Ok(Err(fault.caused_by(refusals.into_iter().map(|(_, refusal)| refusal))))
    }

    #[inline]
    fn run(&self, mut slots: Cow<'_, [Value]>, context: &Context<'_>) -> Result<Value, Error> {
        let memory_before = context.memory_used();
        for local in &self.body.locals {
            // In a cycle, a local reads the slot that it is about to fill.
            slots.to_mut().push(Value::UNKNOWN);
            if let Some(local) = local {
                let (value, last) = (local.run_nested(&slots, context)?, slots.len() - 1);
                slots.to_mut()[last] = value;
            }
        }
        let mut result = self.body.result.run_nested(&slots, context)?;
        if let Some(declared) = self.routine.result_type.as_ref().filter(|it| !result.plainly_is(it.ty())) {
            context.spend_on_bytes(result.conversion_cost(declared.ty()))?;
            result = result.convert(declared.ty()).map_err(|mismatch| {
                let error = self.routine.wrong_result(mismatch);
                if result.deep_marks().any() { error.withheld() } else { error }
            })?;
        }
        context.keep_only(memory_before, result.weight());
        Ok(result)
    }
}

/// The arguments of a variadic parameter: a list, or a tuple if their types differ.
fn gathered(items: Vec<Value>, parameter: &RoutineParameter) -> Value {
    let ty = items.first().map_or_else(|| parameter.constraint.ty().required(), Value::ty);
    if items.iter().all(|item| item.ty() == ty) { Value::list_of(ty, items) } else { Value::tuple(items) }
}

fn text_of(message: &Compiled, slots: &[Value], context: &Context<'_>) -> Result<String, Error> {
    let text = message.run_nested(slots, context)?.convert(&Type::String).unwrap_or(Value::UNKNOWN);
    let hidden = if text.marks().any() { "the message is sensitive" } else { "the message is not known" };
    Ok(text.as_str().unwrap_or(hidden).to_owned())
}
