//! Functions on numbers.

mod power;

use std::cmp::Ordering;

use crate::diagnostic::{Code, Fault};
use crate::function::{Call, Query, Rest};
use crate::types::{Mismatch, PathStep, Type};
use crate::value::{Number, NumberError, Running, Value};

builtins! {
    /// Gives a number without its sign.
    #[example("abs(-1.5)" => "1.5")]
    fn abs(number: &Number) -> Number {
        Ok(number.abs())
    }

    /// Rounds up to a whole number.
    #[example("ceil(-1.5)" => "-1")]
    fn ceil(number: &Number) -> Number {
        Ok(number.ceil())
    }

    /// Rounds down to a whole number.
    #[example("floor(-1.5)" => "-2")]
    fn floor(number: &Number) -> Number {
        Ok(number.floor())
    }

    /// Gives -1, 0 or 1 for a whole number that is negative, zero or positive.
    #[example("signum(-7)" => "-1")]
    fn signum(number: i64) -> i64 {
        Ok(number.signum())
    }

    /// Gives the greatest of one or more numbers. For a list, write `max(list...)`.
    #[example("max(3, 12, 7)" => "12")]
    fn max(numbers: Rest<&Number>) -> Number {
        extreme(&numbers, Ordering::Greater)
    }

    /// Gives the least of one or more numbers. For a list, write `min(list...)`.
    #[example("min(3, 12, 7)" => "3")]
    fn min(numbers: Rest<&Number>) -> Number {
        extreme(&numbers, Ordering::Less)
    }

    /// Adds up the numbers in a list, a set or a tuple, which must not be empty.
    #[example(r#"sum([1, 2, "3"])"# => "6")]
    #[returns(sum_type)]
    #[gives(Type::Number)]
    fn sum(call: &Call, list: &Value) -> Value {
        let items = list.as_sequence().ok_or_else(|| call.wrong(0, NEEDS_NUMBERS))?;
        let (first, others) = items.split_first().ok_or_else(nothing_to_sum)?;
        if !list.is_wholly_known() {
            return call.unknown();
        }
        if let Some(total) = running_sum(first, others) {
            return Ok(total?.into());
        }
        let mut total = term(first, 0)?;
        for (item, index) in others.iter().zip(1..) {
            total = total.checked_add(&term(item, index)?)?;
        }
        Ok(total.into())
    }

    /// Gives the logarithm of a number to a base, with the precision of a 64-bit float.
    #[example("log(16, 2)" => "4")]
    fn log(number: &Number, base: &Number) -> Number {
        Ok(Number::from_f64(libm::log(float(number, 0)?) / libm::log(float(base, 1)?))?)
    }

    /// Raises a number to a power, with the precision of a 64-bit float.
    #[example("pow(2, 10)" => "1024")]
    fn pow(number: &Number, power: &Number) -> Number {
        Ok(Number::from_f64(power::raise(float(number, 0)?, float(power, 1)?))?)
    }

    /// Reads a whole number written in a base from 2 to 62. Up to base 36 a letter's case is ignored;
    /// above it, `a` is 10 and `A` is 36.
    #[example(r#"parseint("-ff", 16)"# => "-255")]
    #[returns(parseint_type)]
    fn parseint(call: &Call, text: &Value, base: i64) -> Number {
        let digits = text.as_str().ok_or_else(|| call.misfit())?;
        Number::from_radix(digits, radix(base)?).map_err(|error| match error {
            NumberError::Malformed => Fault::argument(0, "the text must be a whole number in the given base")
                .detail(format_args!("{} is not one in base {base}", text.brief())),
            _ => Fault::from(error).blame(0),
        })
    }
}

const NEEDS_NUMBERS: &str = "the argument must be a list, a set or a tuple of numbers";

impl From<NumberError> for Fault {
    fn from(error: NumberError) -> Self {
        Fault::call(error.summary())
    }
}

/// The first of the numbers that no other lies `beyond`.
fn extreme(numbers: &[&Number], beyond: Ordering) -> Result<Number, Fault> {
    let best =
        numbers.iter().copied().reduce(|best, next| if next.compare(best) == beyond { next } else { best });
    best.cloned().ok_or_else(|| Fault::new(Code::ArgumentCount, "the call needs at least one number"))
}

/// The argument at `index` as the nearest float, which must be finite if the number is.
fn float(number: &Number, index: usize) -> Result<f64, Fault> {
    Some(number.to_f64())
        .filter(|float| float.is_finite() || number.is_infinite())
        .ok_or_else(|| Fault::argument(index, "the number must fit a 64-bit float"))
}

/// The sum, unless a term is unusual.
fn running_sum(first: &Value, others: &[Value]) -> Option<Result<Number, NumberError>> {
    let (mut total, mut term) = (Running::ZERO, Running::ZERO);
    total.set(first.as_number()?)?;
    for item in others {
        term.set(item.as_number()?)?;
        total.add(&term)?;
    }
    Some(total.finish())
}

fn nothing_to_sum() -> Fault {
    Fault::argument(0, "there must be at least one number to add up")
        .help("to get 0 for an empty list, write `sum(concat([0], list))`")
}

fn not_numbers(mismatch: Mismatch) -> Fault {
    mismatch.into_fault(Code::InvalidArgument, NEEDS_NUMBERS).blame(0)
}

#[inline]
fn term(item: &Value, index: usize) -> Result<Number, Fault> {
    let item =
        item.converted(&Type::Number).map_err(|inner| not_numbers(inner.within(PathStep::Index(index))))?;
    item.as_number().cloned().ok_or_else(|| {
        Fault::new(Code::NullValue, NEEDS_NUMBERS).detail(format_args!("at [{index}]: this is null")).blame(0)
    })
}

fn sum_type(query: &Query) -> Result<Type, Fault> {
    match query.ty(0) {
        _ if !query.is_checking() => Ok(Type::Number),
        list if !list.is_sequence() => Err(query.wrong(0, NEEDS_NUMBERS)),
        list if list.is_empty_structure() => Err(nothing_to_sum()),
        list => list.converted(&Type::list(Type::Number)).map(|_| Type::Number).map_err(not_numbers),
    }
}

fn radix(base: i64) -> Result<u32, Fault> {
    u32::try_from(base).ok().filter(|base| (2..=62).contains(base)).ok_or_else(|| {
        Fault::argument(1, "the base must be from 2 to 62").detail(format_args!("this is {base}"))
    })
}

fn parseint_type(query: &Query) -> Result<Type, Fault> {
    if *query.ty(0) != Type::String {
        return Err(query.wrong(0, "the argument must be a string"));
    }
    if let Some(base) =
        query.value(1).filter(|_| query.is_checking()).and_then(|base| base.as_number()?.to_i64())
    {
        radix(base)?;
    }
    Ok(Type::Number)
}
