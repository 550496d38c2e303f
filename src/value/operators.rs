//! The unary and binary operators: what they take, what they give, and how they fail.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::repr::Repr;
use super::{Number, NumberError, Running, Value, Whole};
use crate::diagnostic::{Code, Fault};
use crate::syntax::{BinaryOp, UnaryOp};
use crate::types::{Mismatch, Problem, Type};

/// Comparing longer strings counts against the step limit.
const LONGEST_FREE_COMPARISON: usize = 256;

/// The type that both operands convert to, and the type of the result.
pub(crate) fn signature(op: BinaryOp) -> (Type, Type) {
    use BinaryOp::*;
    match op {
        Or | And => (Type::Bool, Type::Bool),
        Equal | NotEqual => (Type::Dynamic, Type::Bool),
        Less | LessOrEqual | Greater | GreaterOrEqual => (Type::Number, Type::Bool),
        Add | Subtract | Multiply | Divide | Modulo => (Type::Number, Type::Number),
    }
}

/// The type of both the operand and the result.
pub(crate) fn unary_type(op: UnaryOp) -> Type {
    match op {
        UnaryOp::Negate => Type::Number,
        UnaryOp::Not => Type::Bool,
    }
}

pub(crate) fn wrong_operand(mismatch: Mismatch) -> Fault {
    let is_text = matches!(mismatch.problem(), Problem::Spelling { wanted: Type::Number, .. });
    let fault = mismatch.into_fault(Code::InvalidOperand, "the operand has the wrong type");
    fault.maybe_help(
        is_text.then_some(r#"operators take numbers; to join strings, write a template: "${a}${b}""#),
    )
}

pub(crate) fn null_operand() -> Fault {
    Fault::new(Code::NullValue, "the operand is null")
}

/// The operand at `index` as a value of `ty`, without its own marks.
pub(crate) fn operand<'v>(value: &'v Value, ty: &Type, index: usize) -> Result<Cow<'v, Value>, Fault> {
    value.bare().converted(ty).map_err(|mismatch| wrong_operand(mismatch).blame(index))
}

pub(crate) fn unary(op: UnaryOp, value: &Value) -> Result<Value, Fault> {
    let ty = unary_type(op);
    let result: Value = match &operand(value, &ty, 0)?.0 {
        Repr::Number(number) => number.negated().into(),
        Repr::Bool(flag) => (!flag).into(),
        Repr::Null(_) => return Err(null_operand().blame(0)),
        _ => return Ok(Value::unknown_not_null(&ty)),
    };
    Ok(result.with_marks(value.marks()))
}

/// The result for the most common operands, which need no conversion and cannot fail.
#[inline(always)]
pub(crate) fn plain_binary(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    match (&left.0, &right.0, op) {
        (Repr::Number(a), Repr::Number(b), _) => on_numbers(op, a, b).ok().flatten(),
        _ => plain_comparison(op, left, right).map(Value::from),
    }
}

/// The same for a comparison.
#[inline(always)]
pub(crate) fn plain_comparison(op: BinaryOp, left: &Value, right: &Value) -> Option<bool> {
    let are_equal = match (&left.0, &right.0) {
        (Repr::Number(a), Repr::Number(b)) => return compare_numbers(op, a, b),
        (Repr::String(a), Repr::String(b)) if a.len() <= LONGEST_FREE_COMPARISON => a == b,
        (Repr::Bool(a), Repr::Bool(b)) => a == b,
        (Repr::Null(_), Repr::Null(_)) => true,
        (Repr::Bool(_) | Repr::Number(_) | Repr::String(_) | Repr::Container(_), Repr::Null(_)) => false,
        (Repr::Null(_), Repr::Bool(_) | Repr::Number(_) | Repr::String(_)) => false,
        _ => return None,
    };
    matches!(op, BinaryOp::Equal | BinaryOp::NotEqual).then_some(are_equal == (op == BinaryOp::Equal))
}

#[inline]
pub(crate) fn is_arithmetic(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Add | Subtract | Multiply | Divide | Modulo)
}

#[inline(always)]
pub(crate) fn on_wholes(op: BinaryOp, a: Whole, b: Whole) -> Option<Whole> {
    match op {
        BinaryOp::Add => a.sum(b),
        BinaryOp::Subtract => a.difference(b),
        BinaryOp::Multiply => a.product(b),
        BinaryOp::Divide => a.quotient(b),
        BinaryOp::Modulo => a.remainder(b),
        _ => None,
    }
}

#[inline(always)]
pub(crate) fn on_running(op: BinaryOp, a: &mut Running, b: &Running) -> Option<()> {
    match op {
        BinaryOp::Add => a.add(b),
        BinaryOp::Subtract => a.subtract(b),
        BinaryOp::Multiply => a.multiply(b),
        BinaryOp::Divide => a.divide(b),
        BinaryOp::Modulo => a.take_remainder(b),
        _ => None,
    }
}

#[inline(always)]
fn on_numbers(op: BinaryOp, a: &Number, b: &Number) -> Result<Option<Value>, NumberError> {
    Ok(Some(match op {
        BinaryOp::Add => a.checked_add(b)?.into(),
        BinaryOp::Subtract => a.checked_sub(b)?.into(),
        BinaryOp::Multiply => a.checked_mul(b)?.into(),
        BinaryOp::Divide => a.checked_div(b)?.into(),
        BinaryOp::Modulo => a.checked_rem(b)?.into(),
        _ => return Ok(compare_numbers(op, a, b).map(Value::from)),
    }))
}

#[inline(always)]
pub(crate) fn compare_numbers(op: BinaryOp, a: &Number, b: &Number) -> Option<bool> {
    Some(match op {
        BinaryOp::Equal => a == b,
        BinaryOp::NotEqual => a != b,
        BinaryOp::Less => a.compare(b).is_lt(),
        BinaryOp::Greater => a.compare(b).is_gt(),
        // Numbers of different precision can be equal without comparing so.
        BinaryOp::LessOrEqual => a.compare(b).is_le() || a == b,
        BinaryOp::GreaterOrEqual => a.compare(b).is_ge() || a == b,
        _ => return None,
    })
}

/// A fault blames operand 0 or 1, or neither.
pub(crate) fn binary(op: BinaryOp, left: &Value, right: &Value) -> Result<Value, Fault> {
    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        let verdict = left.equals(right).map(|equal| equal == (op == BinaryOp::Equal));
        // Whether a value is null tells nothing about its parts.
        let marks = if left.is_null() || right.is_null() { Value::marks } else { Value::deep_marks };
        return Ok(truth(verdict).with_marks(marks(left) | marks(right)));
    }
    let (takes, gives) = signature(op);
    let (a, b) = (operand(left, &takes, 0)?, operand(right, &takes, 1)?);
    let null = [&a, &b].iter().position(|value| value.is_null());
    let result = match (a.as_number(), b.as_number()) {
        _ if takes == Type::Bool && deciding_operand(op, &a, &b).is_some() => (op == BinaryOp::Or).into(),
        _ if takes == Type::Bool && !(a.is_known() && b.is_known()) => truth(None),
        _ if let Some(index) = null => return Err(null_operand().blame(index)),
        (Some(a), Some(b)) => on_numbers(op, a, b)
            .map_err(|error| Fault::new(Code::InvalidOperand, error.summary()))?
            .unwrap_or(Value::UNKNOWN),
        _ if takes == Type::Bool => (op == BinaryOp::And).into(),
        _ if gives == Type::Bool => truth(compare_bounds(op, &a, &b)),
        _ => Value::unknown_not_null(&gives),
    };
    Ok(result.with_marks(left.marks() | right.marks()))
}

/// Which operand of `&&` or `||` settles the result on its own. For `&&`, null counts as false.
pub(crate) fn deciding_operand(op: BinaryOp, left: &Value, right: &Value) -> Option<usize> {
    let decides =
        |value: &&Value| value.is_known() && (value.as_bool() == Some(true)) == (op == BinaryOp::Or);
    [left, right].iter().position(decides)
}

/// Compares numbers of which one or both are unknown. Bounds that merely touch decide nothing.
fn compare_bounds(op: BinaryOp, left: &Value, right: &Value) -> Option<bool> {
    let ((left_least, left_most), (right_least, right_most)) = (left.number_bounds(), right.number_bounds());
    let order = if left_most.compare(&right_least).is_lt() {
        Ordering::Less
    } else if left_least.compare(&right_most).is_gt() {
        Ordering::Greater
    } else {
        return None;
    };
    let holds = order.is_lt() == matches!(op, BinaryOp::Less | BinaryOp::LessOrEqual);
    let also_if_equal = matches!(op, BinaryOp::LessOrEqual | BinaryOp::GreaterOrEqual);
    if holds || !also_if_equal { Some(holds) } else { left.equals(right) }
}

/// A bool, or an unknown one for `None`.
pub(crate) fn truth(verdict: Option<bool>) -> Value {
    verdict.map_or_else(|| Value::unknown_not_null(&Type::Bool), Value::from)
}
