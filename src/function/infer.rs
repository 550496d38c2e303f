//! The type of a call, from the types of its arguments.

use super::call::{null_argument, wrong_type};
use super::definition::Rule;
use super::{Arity, Context, Function, Registry};
use crate::diagnostic::Fault;
use crate::text::Str;
use crate::types::{Filler, Type};
use crate::value::Value;

/// A rule runs for at most this many combinations of its arguments' alternatives.
const MOST_COMBINATIONS: usize = 32;

/// What is known about one argument.
#[derive(Clone)]
pub(crate) struct Operand {
    pub ty: Type,
    pub value: Option<Value>,
    pub may_be_null: bool,
}

impl Operand {
    pub fn of(value: &Value) -> Self {
        Self { ty: value.ty(), value: Some(value.clone()), may_be_null: value.is_null() }
    }

    /// Any value of the type.
    pub fn typed(ty: Type) -> Self {
        Self { ty, value: None, may_be_null: true }
    }
}

/// The question that a return-type rule answers.
///
/// The checker asks with static types, which may be `any` or of unknown length, and with the values
/// of constants. The evaluator asks with exact types and every value, when one is unknown or the body
/// wants its result's type. In the checker `dynamic` is the type of null; in the evaluator it may also
/// be that of an unknown.
pub struct Query<'a> {
    pub(super) operands: &'a [Operand],
    pub(super) is_spread: bool,
    pub(super) is_checking: bool,
    pub(crate) context: &'a Context<'a>,
    pub(crate) registry: &'a Registry,
}

impl<'a> Query<'a> {
    /// The number of arguments.
    pub fn count(&self) -> usize {
        self.operands.len()
    }

    /// The type of the argument at `index`, after conversion to its parameter's type.
    pub fn ty(&self, index: usize) -> &'a Type {
        self.operands.get(index).map_or(&Type::Never, |operand| &operand.ty)
    }

    /// The types of all arguments.
    pub fn types(&self) -> impl ExactSizeIterator<Item = &'a Type> + DoubleEndedIterator + Clone + use<'a> {
        self.operands.iter().map(|operand| &operand.ty)
    }

    /// The argument at `index`, if it is known. Its elements may not be.
    pub fn value(&self, index: usize) -> Option<&'a Value> {
        self.operands.get(index)?.value.as_ref().map(Value::bare).filter(|value| value.is_known())
    }

    /// The argument at `index`, if it is a known string.
    pub fn text(&self, index: usize) -> Option<&'a Str> {
        self.value(index)?.as_string()
    }

    /// Whether the argument at `index` may turn out to be a null of its type.
    pub(crate) fn may_be_null(&self, index: usize) -> bool {
        self.operands[index].may_be_null
    }

    /// Whether the last argument stands for any number of arguments of its type, none included.
    pub(crate) fn is_spread(&self) -> bool {
        self.is_spread
    }

    /// Whether the checker is asking.
    pub(crate) fn is_checking(&self) -> bool {
        self.is_checking
    }

    /// `ty` for the checker, and `any` for the evaluator, where OpenTofu's own rule gives up.
    pub(crate) fn only_statically(&self, ty: Type) -> Type {
        if self.is_checking { ty } else { Type::Any }
    }

    /// For the checker alone: fails if the argument at `index` is a constant string that `read` refuses.
    pub(crate) fn check_literal<T>(
        &self,
        index: usize,
        read: impl FnOnce(&'a str) -> Result<T, Fault>,
    ) -> Result<(), Fault> {
        self.text(index).filter(|_| self.is_checking).map_or(Ok(()), |text| read(text).map(drop))
    }

    /// The fault of an argument of the wrong kind. `need` says what is wanted.
    pub fn wrong(&self, index: usize, need: &'static str) -> Fault {
        Fault::argument(index, need).detail(format_args!("this is {}", self.ty(index).in_words()))
    }
}

impl Function {
    /// The static type of a call, and its value where the types alone tell it.
    ///
    /// With `is_spread`, the last operand stands for the elements of an expansion of unknown length.
    pub(crate) fn infer(
        &self,
        operands: &mut [Operand],
        is_spread: bool,
        context: &Context<'_>,
        registry: &Registry,
    ) -> Result<Operand, Fault> {
        let written = operands.len() - usize::from(is_spread);
        self.check_count(written, is_spread)?;
        let spreads_evenly =
            self.parameter(written).is_some_and(|parameter| parameter.arity == Arity::Variadic);
        let checked = if spreads_evenly { operands.len() } else { written };
        for (index, operand) in operands[..checked].iter_mut().enumerate() {
            self.convert_operand(index, operand)?;
        }
        let query = Query { operands, is_spread, is_checking: true, context, registry };
        let ty = match self.rule.as_deref() {
            _ if operands[..written].iter().any(|operand| operand.ty == Type::Never) => Type::Never,
            None => self.result.clone(),
            Some(_) if is_spread && !(spreads_evenly && self.rule_takes_spread) => self.result.clone(),
            Some(rule) if self.rule_takes_unions => self.apply_rule(rule, &query)?,
            Some(rule) => self.apply_to_each_combination(rule, &query)?,
        };
        let value = self.constant.filter(|_| !is_spread).and_then(|constant| constant(&query));
        Ok(Operand { value, ..Operand::typed(ty) })
    }

    fn convert_operand(&self, index: usize, operand: &mut Operand) -> Result<(), Fault> {
        let Some(parameter) = self.parameter(index) else { return Ok(()) };
        if !parameter.takes_null {
            if operand.ty == Type::Dynamic || operand.value.as_ref().is_some_and(Value::is_null) {
                return Err(null_argument(index));
            }
            operand.ty = operand.ty.without_null();
        }
        if parameter.ty != Type::Dynamic && operand.ty != parameter.ty {
            let wrong = |mismatch| wrong_type(index, parameter, mismatch);
            operand.ty = operand.ty.converted(&parameter.ty).map_err(wrong)?;
            operand.value = operand
                .value
                .as_ref()
                .map(|value| value.convert(&parameter.ty))
                .transpose()
                .map_err(wrong)?;
        }
        Ok(())
    }

    /// `any` never causes a report, so no rule has to remember to let it pass.
    fn apply_rule(&self, rule: &Rule, query: &Query<'_>) -> Result<Type, Fault> {
        let says_nothing = |ty: &Type| matches!(ty, Type::Any | Type::Never);
        rule(query).or_else(|fault| {
            let excused = match fault.blamed() {
                Some(index) => index < query.count() && says_nothing(query.ty(index)),
                None => query.types().any(says_nothing),
            };
            if excused || fault.is_fatal() { Ok(self.result.clone()) } else { Err(fault) }
        })
    }

    fn apply_to_each_combination(&self, rule: &Rule, query: &Query<'_>) -> Result<Type, Fault> {
        let choices = |ty: &Type| ty.alternatives().len().max(1);
        match query.types().map(choices).fold(1, usize::saturating_mul) {
            1 => self.apply_rule(rule, query),
            count if count > MOST_COMBINATIONS => Ok(self.result.clone()),
            count => Type::join_outcomes((0..count).map(|mut combination| {
                let mut operands = query.operands.to_vec();
                let mut filler = Filler::No;
                for operand in &mut operands {
                    if let Type::Union(alternatives) = operand.ty.clone() {
                        operand.ty = alternatives[combination % alternatives.len()].clone();
                        combination /= alternatives.len();
                        filler = filler.max(operand.ty.filler_among(&alternatives));
                    }
                }
                (filler, self.apply_rule(rule, &Query { operands: &operands, ..*query }))
            })),
        }
    }
}
