//! Numbers: binary floats that each carry their own precision, as OpenTofu's do.
//!
//! [`float`] defines every answer. The two inline forms are shortcuts for the numbers that real
//! configurations hold, and give the same answers without touching the heap.

mod arithmetic;
mod compare;
mod convert;
mod decimal;
mod error;
mod float;
mod parse;
mod print;

use std::borrow::Cow;

use triomphe::Arc;

pub use error::NumberError;
use float::Float;

/// Bits of precision in a number read from text.
const TEXT_PRECISION: u32 = 512;
/// Bits of precision in a number made from a machine integer, such as a length or an index.
const INTEGER_PRECISION: u32 = 64;
/// The most digits, and the most decimal places, that [`Repr::Short`] holds.
const SHORT_DIGITS: usize = 18;
/// The greatest power of two, and of one half, in a number's magnitude: just past 10<sup>100000</sup>.
const MAX_MAGNITUDE: u64 = 332_200;

/// A number of the language: a binary float with `-0` and infinities, but no NaN.
///
/// Each number has a precision: 512 bits when parsed, 64 when made from an integer and 53 when made
/// from an `f64`. A result has the precision of its wider operand, and prints as the shortest
/// decimal that identifies it at that precision. Magnitudes run from about 10<sup>-100000</sup> to
/// 10<sup>100000</sup>; past that, parsing and arithmetic give [`NumberError::OutOfRange`].
///
/// ```
/// use hclx::Number;
///
/// let sum = "0.1".parse::<Number>()?.checked_add(&"0.2".parse()?)?;
/// assert_eq!(sum.to_string(), "0.3");
/// assert_eq!(Number::from(2).checked_div(&Number::from(3))?.to_string(), "0.6666666666666666667");
/// # Ok::<(), hclx::NumberError>(())
/// ```
#[derive(Clone)]
pub struct Number(Repr);

#[derive(Clone)]
enum Repr {
    /// A whole number, never `-0`, whose precision tells it from the next whole number.
    Whole { value: i64, precision: u32 },
    /// What the text of `digits / 10^places` parses to. There is at least one place, and the last
    /// digit is not zero.
    Short { digits: i64, places: u32 },
    /// Any number that is not `Whole`.
    Big(Arc<Float>),
}

impl Number {
    /// Positive or negative infinity, which `1 / 0` and `-1 / 0` give.
    pub fn infinity(negative: bool) -> Self {
        Self::from_float(Float::infinity(negative, f64::MANTISSA_DIGITS))
    }

    /// Whether the number is finite and has no fraction.
    #[inline]
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Repr::Whole { .. } => true,
            Repr::Short { .. } => false,
            Repr::Big(float) => float.is_integer(),
        }
    }

    /// Whether the number is one of the two infinities.
    #[inline]
    pub fn is_infinite(&self) -> bool {
        matches!(&self.0, Repr::Big(float) if float.infinite)
    }

    /// Whether the number is less than zero, which `-0` is not.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Whole { value: digits, .. } | Repr::Short { digits, .. } => *digits < 0,
            Repr::Big(float) => float.negative && !float.is_zero(),
        }
    }

    /// Whether the number is `0` or `-0`.
    #[inline]
    pub fn is_zero(&self) -> bool {
        match &self.0 {
            Repr::Whole { value: digits, .. } | Repr::Short { digits, .. } => *digits == 0,
            Repr::Big(float) => float.is_zero(),
        }
    }

    /// The inline form of a whole number, if `precision` is enough to hold it and its neighbours.
    #[inline]
    fn whole(value: i64, precision: u32) -> Option<Self> {
        (precision >= i64::BITS || value.unsigned_abs() >> precision == 0)
            .then_some(Self(Repr::Whole { value, precision }))
    }

    /// Wraps a float that is known to be in range.
    fn from_float(float: Float) -> Self {
        let value = float.to_i64().filter(|&value| value != 0 || !float.negative);
        value
            .and_then(|value| Self::whole(value, float.precision))
            .unwrap_or_else(|| Self(Repr::Big(Arc::new(float))))
    }

    /// Wraps a float, unless it is so large or small that later work on it would have no bound.
    fn bounded(float: Float) -> Result<Self, NumberError> {
        if float.magnitude().unsigned_abs() > MAX_MAGNITUDE {
            return Err(NumberError::OutOfRange);
        }
        Ok(Self::from_float(float))
    }

    fn float(&self) -> Cow<'_, Float> {
        match self.0 {
            Repr::Whole { value, precision } => Cow::Owned(Float::from_i64(value, precision)),
            Repr::Short { digits, places } => Cow::Owned(parse::short_to_float(digits, places)),
            Repr::Big(ref float) => Cow::Borrowed(float),
        }
    }

    /// An inline number as its digits and its count of decimal places.
    #[inline]
    fn inline_decimal(&self) -> Option<(i64, u32)> {
        match self.0 {
            Repr::Whole { value, .. } => Some((value, 0)),
            Repr::Short { digits, places } => Some((digits, places)),
            Repr::Big(_) => None,
        }
    }
}
