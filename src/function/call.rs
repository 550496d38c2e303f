//! The one call wrapper. It converts arguments and deals with null, unknown and sensitive ones.

use std::any::Any;

use super::parameter::{MarkHandling, Unknowns};
use super::{Arity, Context, Function, Operand, Parameter, Query, Registry};
use crate::diagnostic::{Code, Fault};
use crate::types::{Mismatch, Problem, Type};
use crate::value::{Marks, Value, View};

/// The wrapper and the simplest body take as long as reading this many bytes.
const COST_OF_A_CALL: usize = 128;

/// A call in progress, as a function's body sees it.
pub struct Call<'a> {
    function: &'a Function,
    arguments: &'a [Value],
    /// Whether marks were taken off the arguments.
    #[cfg_attr(not(feature = "plugins"), expect(dead_code, reason = "only a plugin has a log to withhold"))]
    pub(crate) has_secret: bool,
    pub(crate) context: &'a Context<'a>,
    pub(crate) registry: &'a Registry,
}

impl<'a> Call<'a> {
    /// The arguments, converted to their parameters' types.
    #[inline]
    pub fn arguments(&self) -> &'a [Value] {
        self.arguments
    }

    /// What [`Evaluation::context`](crate::Evaluation::context) gave to this evaluation, if that is a `T`.
    pub fn context<T: Any>(&self) -> Option<&'a T> {
        self.context.embedder_data?.downcast_ref()
    }

    /// The type that the function's rule gives for these arguments, with `dynamic` where it cannot tell.
    pub fn return_type(&self) -> Result<Type, Fault> {
        Ok(self.ask_rule(false)?.erased())
    }

    /// A number that tells the function from all others.
    pub(crate) fn function_identity(&self) -> usize {
        std::ptr::from_ref(self.function).addr()
    }

    /// The type that the result must fit, with `any` where the declaration leaves it open.
    pub(crate) fn declared_type(&self) -> Result<Type, Fault> {
        Ok(self.ask_rule(false)?.loosened())
    }

    /// The result for arguments that are not known well enough to compute it.
    pub fn unknown(&self) -> Result<Value, Fault> {
        Ok(Value::unknown(&self.return_type()?))
    }

    /// The rule's objection, for a body that has met an argument of the wrong kind.
    #[cold]
    pub(crate) fn misfit(&self) -> Fault {
        self.return_type().err().unwrap_or_else(|| Fault::call("the arguments do not fit together"))
    }

    /// The fault of an argument of the wrong kind, where the rule lets it pass. `need` says what is wanted.
    #[cold]
    pub(crate) fn wrong(&self, index: usize, need: &'static str) -> Fault {
        Fault::argument(index, need).detail(format_args!("this is {}", self.arguments[index].ty().in_words()))
    }

    fn ask_rule(&self, is_checking: bool) -> Result<Type, Fault> {
        let Some(rule) = &self.function.rule else { return Ok(self.function.result.clone()) };
        let operands: Vec<_> = self.arguments.iter().map(Operand::of).collect();
        rule(&Query {
            operands: &operands,
            is_spread: false,
            is_checking,
            context: self.context,
            registry: self.registry,
        })
    }

    /// Whether a result fits the rule, as the checker would apply it. Debug builds assert it.
    fn rule_allows(&self, result: &Value) -> bool {
        let is_checking = self.function.is_foldable && self.arguments.iter().all(Value::is_wholly_known);
        self.ask_rule(is_checking).is_ok_and(|ty| result.fits(&ty) || (!is_checking && ty.has_placeholder()))
    }
}

/// What the wrapper learns while it prepares the arguments.
#[derive(Default)]
struct Prepared {
    marks: Marks,
    /// Those of the marks that the result gets even if an unknown keeps the body from running.
    lasting_marks: Marks,
    has_unknown: bool,
    /// Whether an argument that must be wholly known has an unknown inside.
    holds_unknown: bool,
    has_untyped: bool,
    /// Whether the result may hold parts of the arguments, whose memory is counted already.
    shares_parts: bool,
    bytes_read: usize,
}

impl Prepared {
    /// Takes an argument that has its parameter's type and is not null, unknown or marked. Tells whether it did.
    #[inline(always)]
    fn take_as_it_is(&mut self, argument: &Value, parameter: &Parameter) -> bool {
        let is_ready = match &parameter.ty {
            Type::String => argument.as_string().is_some(),
            Type::Number => argument.as_number().is_some(),
            Type::Dynamic => argument.is_plain() && !argument.is_null(),
            Type::List(element) if parameter.reads_only_elements && element.is_primitive() => {
                let suits = |item: &Value| item.plainly_is(element);
                matches!(argument.view(), View::Tuple(items) if items.iter().all(suits))
            }
            _ => false,
        };
        if is_ready {
            self.count(argument, parameter);
        }
        is_ready
    }

    #[inline(always)]
    fn count(&mut self, argument: &Value, parameter: &Parameter) {
        if parameter.marks != MarkHandling::MoveAll {
            self.shares_parts = true;
        } else if !parameter.is_searched {
            self.bytes_read += reading_cost(argument);
        }
    }
}

impl Function {
    /// Calls the function. The arguments are converted in place.
    pub(crate) fn call(
        &self,
        arguments: &mut [Value],
        context: &Context<'_>,
        registry: &Registry,
    ) -> Result<Value, Fault> {
        if self.routine.is_some() {
            // It converts its own arguments, and its body deals with marks and unknowns as any expression does.
            let call = Call { function: self, arguments, has_secret: false, context, registry };
            let result = self.check_count(arguments.len(), false).and_then(|()| (self.body)(&call));
            return result
                .map_err(|fault| fault.withheld_if(arguments.iter().any(|it| it.deep_marks().any())));
        }
        match self.take_ready(arguments) {
            (ready, prepared) if ready == arguments.len() => {
                self.run_ready(arguments, &prepared, context, registry)
            }
            (ready, prepared) => self.prepare_and_run(arguments, ready, prepared, context, registry),
        }
    }

    /// The same for arguments that belong to another value. They are copied only if one must be converted.
    pub(crate) fn call_borrowed(
        &self,
        arguments: &[Value],
        context: &Context<'_>,
        registry: &Registry,
    ) -> Result<Value, Fault> {
        match self.take_ready(arguments) {
            (ready, prepared) if ready == arguments.len() && self.routine.is_none() => {
                self.run_ready(arguments, &prepared, context, registry)
            }
            _ => self.call(&mut arguments.to_vec(), context, registry),
        }
    }

    /// How many of the first arguments can be taken as they are.
    #[inline(always)]
    fn take_ready(&self, arguments: &[Value]) -> (usize, Prepared) {
        let mut prepared = Prepared { bytes_read: COST_OF_A_CALL, ..Prepared::default() };
        let ready = arguments.iter().enumerate().take_while(|(index, argument)| {
            self.parameter(*index).is_some_and(|parameter| prepared.take_as_it_is(argument, parameter))
        });
        (ready.count(), prepared)
    }

    /// No flag of `prepared` is set, so most of `run` falls away here.
    #[inline(always)]
    fn run_ready(
        &self,
        arguments: &[Value],
        prepared: &Prepared,
        context: &Context<'_>,
        registry: &Registry,
    ) -> Result<Value, Fault> {
        self.check_count(arguments.len(), false)?;
        self.run(arguments, prepared, context, registry)
    }

    #[inline(never)]
    fn prepare_and_run(
        &self,
        arguments: &mut [Value],
        ready: usize,
        mut prepared: Prepared,
        context: &Context<'_>,
        registry: &Registry,
    ) -> Result<Value, Fault> {
        let has_secret = arguments[ready..].iter().any(|argument| argument.deep_marks().any());
        self.check_count(arguments.len(), false)
            .and_then(|()| self.prepare(arguments, ready, &mut prepared))
            .and_then(|()| self.run(arguments, &prepared, context, registry))
            .map_err(|fault| fault.withheld_if(has_secret))
    }

    #[inline(always)]
    fn run(
        &self,
        arguments: &[Value],
        prepared: &Prepared,
        context: &Context<'_>,
        registry: &Registry,
    ) -> Result<Value, Fault> {
        context.spend_on_bytes(prepared.bytes_read)?;
        let call = Call { function: self, arguments, has_secret: prepared.marks.any(), context, registry };
        let mut result = if prepared.has_untyped {
            Value::UNKNOWN
        } else if prepared.has_unknown
            || prepared.holds_unknown
            || (self.has_effects && context.defers_effects)
        {
            call.unknown()?
        } else {
            let result = (self.body)(&call)?;
            debug_assert!(
                self.example().is_none() || call.rule_allows(&result),
                "{self} broke its rule: {result}"
            );
            result
        };
        if !result.is_known() && !self.may_give_null {
            result = result.assume_not_null();
        }
        let bytes = match (self.only_selects, prepared.shares_parts) {
            (true, _) => 0,
            (false, true) => result.own_weight(),
            (false, false) => result.weight(),
        };
        context.admit(&result, bytes)?;
        context.spend_on_bytes(bytes)?;
        let was_skipped = prepared.has_untyped || prepared.has_unknown;
        Ok(result.with_marks(if was_skipped { prepared.lasting_marks } else { prepared.marks }))
    }

    /// Converts and unmarks the arguments from the one at `first`.
    fn prepare(&self, arguments: &mut [Value], first: usize, prepared: &mut Prepared) -> Result<(), Fault> {
        for (index, argument) in arguments.iter_mut().enumerate().skip(first) {
            let Some(parameter) = self.parameter(index) else { break };
            if prepared.take_as_it_is(argument, parameter) {
                continue;
            }
            if !argument.plainly_is(&parameter.ty) {
                prepared.bytes_read += argument.conversion_cost(&parameter.ty);
                *argument = convert_argument(argument, index, parameter)?;
            }
            if argument.is_null() && !parameter.takes_null && !prepared.has_untyped {
                return Err(null_argument(index));
            }
            prepared.has_untyped |= argument.is_untyped()
                && !parameter.takes_untyped
                && !(parameter.takes_bare_null && argument.is_null());
            let is_known_enough = match parameter.unknowns {
                Unknowns::None => argument.is_wholly_known(),
                Unknowns::Inside => argument.is_known(),
                Unknowns::All => true,
            };
            prepared.has_unknown |= !is_known_enough && !argument.is_known();
            prepared.holds_unknown |= !is_known_enough;
            prepared.count(argument, parameter);
            if argument.deep_marks().any() {
                prepared.bytes_read += if parameter.is_searched { argument.revealing_cost() } else { 0 };
                let marks = take_marks(argument, parameter.marks, is_known_enough);
                prepared.marks |= marks;
                if parameter.marks == MarkHandling::MoveAll {
                    prepared.lasting_marks |= marks;
                }
            }
        }
        Ok(())
    }
}

#[inline]
fn convert_argument(argument: &Value, index: usize, parameter: &Parameter) -> Result<Value, Fault> {
    let wrong = |mismatch| wrong_type(index, parameter, mismatch);
    let converted = argument.convert_by_plan(&parameter.ty).map_err(wrong)?;
    if converted.is_wholly_known() {
        return Ok(converted);
    }
    match converted.ty() {
        ty if ty.conforms_to(&parameter.ty) => Ok(converted),
        // OpenTofu refuses a set of unknowns of no type. Here they may be attributes that only lack their schema.
        ty if ty.may_equal(&parameter.ty) => converted.convert(&parameter.ty).map_err(wrong),
        ty => Err(wrong(Mismatch::kind(&parameter.ty, &ty))
            .help("OpenTofu converts no element of a set that holds an unknown; convert them first")),
    }
}

/// The bytes that an argument counts as. Text outside ASCII needs tables, which makes it far slower to read.
#[inline]
fn reading_cost(argument: &Value) -> usize {
    let needs_tables = argument.as_str().is_some_and(|text| text.len() > 64 && !text.is_ascii());
    argument.weight().saturating_mul(if needs_tables { 8 } else { 1 })
}

/// Takes off the marks that are to go onto the result.
#[cold]
fn take_marks(argument: &mut Value, handling: MarkHandling, reaches_body: bool) -> Marks {
    let (marks, unmarked) = match handling {
        MarkHandling::MoveAll => (argument.deep_marks(), argument.revealed()),
        MarkHandling::Leave if reaches_body => return Marks::NONE,
        MarkHandling::MoveOuter | MarkHandling::Leave => (argument.marks(), argument.bare().clone()),
    };
    *argument = unmarked;
    marks
}

pub(super) fn wrong_type(index: usize, parameter: &Parameter, mismatch: Mismatch) -> Fault {
    let summary = "the argument has the wrong type";
    let lacks_dots = parameter.arity == Arity::Variadic
        && parameter.ty.is_primitive()
        && matches!(mismatch.problem(), Problem::Kind { found, .. } if found.is_sequence());
    match lacks_dots {
        true => Fault::argument(index, summary)
            .detail(mismatch)
            .help("to pass its elements, write `...` after it"),
        false => mismatch.into_fault(Code::InvalidArgument, summary).blame(index),
    }
}

pub(crate) fn null_argument(index: usize) -> Fault {
    Fault::new(Code::NullValue, "the argument must not be null").detail("this is null").blame(index)
}
