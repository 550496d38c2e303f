//! Numbers: binary floats that each carry their own precision, as OpenTofu's do.
//!
//! [`float`] defines every answer. The other forms in [`Repr`] are shortcuts for the numbers that
//! real configurations hold, and give the same answers.

mod arithmetic;
mod compare;
mod convert;
mod decimal;
mod error;
mod float;
mod float512;
mod near_decimal;
mod parse;
mod print;
mod running;
#[cfg(test)]
mod tests;
mod whole;

use std::borrow::Cow;
use std::cmp::Ordering;

use triomphe::Arc;

pub use error::NumberError;
use float::Float;
use float512::Float512;
use near_decimal::NearDecimal;
pub(crate) use running::Running;
pub(crate) use whole::Whole;

/// Bits of precision in a number read from text.
const TEXT_PRECISION: u32 = 512;
/// Bits of precision in a number made from a machine integer, such as a length or an index.
const INTEGER_PRECISION: u32 = 64;
/// The most digits, and the most decimal places, that [`Repr::Short`] holds.
const SHORT_DIGITS: usize = 18;
/// The greatest power of two, and of one half, in a number's magnitude: just past 10<sup>100000</sup>.
const MAX_MAGNITUDE: u64 = 332_200;

/// `10^places` for each count of places that [`Repr::Short`] can have.
static POWERS_OF_TEN: [i64; SHORT_DIGITS + 1] = {
    let mut table = [1; SHORT_DIGITS + 1];
    let mut places = 1;
    while places < table.len() {
        table[places] = table[places - 1] * 10;
        places += 1;
    }
    table
};

#[inline]
fn power_of_ten(places: u32) -> i64 {
    POWERS_OF_TEN[places as usize]
}

/// Orders two decimals, each given as its digits and its count of places.
#[inline]
fn compare_decimals((a, a_places): (i64, u32), (b, b_places): (i64, u32)) -> Ordering {
    let scaled = |digits, places| i128::from(digits) * i128::from(power_of_ten(places));
    if a_places == b_places { a.cmp(&b) } else { scaled(a, b_places).cmp(&scaled(b, a_places)) }
}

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
// With a tag of one byte, a copy moves the next seven in overlapping pieces, and the processor stalls.
#[repr(u32)]
enum Repr {
    /// A whole number, never `-0`, whose precision tells it from the next whole number.
    Whole { precision: u32, value: i64 },
    /// What the text of `digits / 10^places` parses to. There is at least one place, and the last
    /// digit is not zero.
    Short { places: u32, digits: i64 },
    /// The parts of a [`NearDecimal`] whose `steps` are not zero, so that it is never whole.
    Near { places: u8, steps: i16, digits: i64 },
    /// A number of 512 bits that is not whole.
    Fraction(Arc<Float512>),
    /// Every other number.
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
            Repr::Short { .. } | Repr::Near { .. } | Repr::Fraction(_) => false,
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
        self.has_minus_sign() && !self.is_zero()
    }

    /// Whether the number is `0` or `-0`.
    #[inline]
    pub fn is_zero(&self) -> bool {
        match &self.0 {
            Repr::Whole { value: digits, .. } | Repr::Short { digits, .. } => *digits == 0,
            Repr::Near { .. } | Repr::Fraction(_) => false,
            Repr::Big(float) => float.is_zero(),
        }
    }

    /// Whether the number needs no allocation: it is whole and fits 64 bits, or it is a short decimal or near one.
    #[inline]
    pub(crate) fn is_inline(&self) -> bool {
        matches!(self.0, Repr::Whole { .. } | Repr::Short { .. } | Repr::Near { .. })
    }

    #[inline]
    fn has_minus_sign(&self) -> bool {
        match &self.0 {
            Repr::Whole { value: digits, .. } | Repr::Short { digits, .. } | Repr::Near { digits, .. } => {
                *digits < 0
            }
            Repr::Fraction(float) => float.negative,
            Repr::Big(float) => float.negative,
        }
    }

    /// Wraps a float that is known to be in range.
    fn from_float(float: Float) -> Self {
        if float.precision == TEXT_PRECISION && float.exponent < 0 {
            return Self(Repr::Fraction(Arc::new(Float512::from_float(&float))));
        }
        let value = float.to_i64().filter(|&value| value != 0 || !float.negative);
        value
            .and_then(|value| Whole::new(value, float.precision))
            .map_or_else(|| Self(Repr::Big(Arc::new(float))), Self::from)
    }

    /// Wraps a float, unless it is so large or small that later work on it would have no bound.
    fn bounded(float: Float) -> Result<Self, NumberError> {
        if float.magnitude().unsigned_abs() > MAX_MAGNITUDE {
            return Err(NumberError::OutOfRange);
        }
        Ok(Self::from_float(float))
    }

    /// As [`Self::bounded`], for a result of the fixed-width arithmetic.
    #[inline]
    fn bounded512(float: Float512) -> Result<Self, NumberError> {
        if float.used_bits() > float.magnitude && u64::from(float.magnitude.unsigned_abs()) <= MAX_MAGNITUDE {
            return Ok(Self(Repr::Fraction(Arc::new(float))));
        }
        match float.truncated() {
            Some(value) if float.magnitude > 0 => Ok(Self::from_decimal(value, 0)),
            _ => Self::bounded(float.to_float()),
        }
    }

    fn float(&self) -> Cow<'_, Float> {
        match self.0 {
            Repr::Whole { value, precision } => Cow::Owned(Float::from_i64(value, precision)),
            Repr::Short { digits, places } => Cow::Owned(Float512::from_short(digits, places).to_float()),
            Repr::Near { digits, places, steps } => {
                Cow::Owned(Float512::from_short(digits, places.into()).stepped(steps).to_float())
            }
            Repr::Fraction(ref float) => Cow::Owned(float.to_float()),
            Repr::Big(ref float) => Cow::Borrowed(float),
        }
    }

    /// Applies `operation` at the fixed width, if both numbers fit it and their result has 512 bits.
    #[inline(always)]
    fn with_float512s<T>(
        &self,
        other: &Self,
        operation: impl FnOnce(&Float512, &Float512) -> Option<T>,
    ) -> Option<T> {
        if self.precision().max(other.precision()) != TEXT_PRECISION {
            return None;
        }
        operation(&self.float512()?, &other.float512()?)
    }

    #[inline(always)]
    fn float512(&self) -> Option<Float512> {
        match self.0 {
            Repr::Fraction(ref float) => Some(**float),
            _ => NearDecimal::of(self)?.float512(),
        }
    }

    #[inline]
    fn precision(&self) -> u32 {
        match &self.0 {
            Repr::Whole { precision, .. } => *precision,
            Repr::Short { .. } | Repr::Near { .. } | Repr::Fraction(_) => TEXT_PRECISION,
            Repr::Big(float) => float.precision,
        }
    }

    /// The digits and places that the number prints as, where they are few and quick to find.
    #[inline]
    fn short_decimal(&self) -> Option<(i64, u32)> {
        match &self.0 {
            Repr::Fraction(float) => float.to_short(),
            _ => self.inline_decimal(),
        }
    }

    /// A whole number or a short decimal as its digits and its count of decimal places.
    #[inline]
    fn inline_decimal(&self) -> Option<(i64, u32)> {
        match self.0 {
            Repr::Whole { value, .. } => Some((value, 0)),
            Repr::Short { digits, places } => Some((digits, places)),
            Repr::Near { .. } | Repr::Fraction(_) | Repr::Big(_) => None,
        }
    }
}
