//! Binary floating point of any precision, rounded to nearest with ties to even.

use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

use super::NumberError;

/// `±mantissa × 2^exponent`, or an infinity.
#[derive(Clone, PartialEq)]
pub(super) struct Float {
    /// Odd, so that each value has one form; zero for a zero or an infinity.
    pub mantissa: UBig,
    pub exponent: i64,
    pub precision: u32,
    pub negative: bool,
    pub infinite: bool,
}

impl Float {
    pub fn zero(negative: bool, precision: u32) -> Self {
        Self { mantissa: UBig::ZERO, exponent: 0, precision, negative, infinite: false }
    }

    pub fn infinity(negative: bool, precision: u32) -> Self {
        Self { infinite: true, ..Self::zero(negative, precision) }
    }

    pub fn from_i64(value: i64, precision: u32) -> Self {
        Self::new(value < 0, value.unsigned_abs().into(), 0, precision)
    }

    /// The float of `precision` bits that is nearest to `±mantissa × 2^exponent`.
    pub fn new(negative: bool, mantissa: UBig, exponent: i64, precision: u32) -> Self {
        let excess = mantissa.bit_len().saturating_sub(precision as usize);
        let mut mantissa = shift_rounding(mantissa, excess);
        let Some(zeros) = mantissa.trailing_zeros() else {
            return Self::zero(negative, precision);
        };
        if zeros > 0 {
            mantissa >>= zeros;
        }
        Self { mantissa, exponent: exponent + (excess + zeros) as i64, precision, negative, infinite: false }
    }

    pub fn is_zero(&self) -> bool {
        self.mantissa.is_zero() && !self.infinite
    }

    pub fn is_integer(&self) -> bool {
        self.exponent >= 0 && !self.infinite
    }

    /// The `n` for which `2^(n-1) <= |self| < 2^n`; zero for a zero or an infinity.
    pub fn magnitude(&self) -> i64 {
        self.exponent + self.mantissa.bit_len() as i64
    }

    /// The absolute value, without its fraction.
    pub fn whole_part(&self) -> UBig {
        shift(&self.mantissa, self.exponent)
    }

    pub fn to_i64(&self) -> Option<i64> {
        if !self.is_integer() || self.magnitude() > 64 {
            return None;
        }
        let size = i128::from(u64::try_from(self.whole_part()).ok()?);
        i64::try_from(if self.negative { -size } else { size }).ok()
    }

    pub fn sum(&self, other: &Self, precision: u32) -> Result<Self, NumberError> {
        self.signed_sum(other, other.negative, precision)
    }

    pub fn difference(&self, other: &Self, precision: u32) -> Result<Self, NumberError> {
        self.signed_sum(other, !other.negative, precision)
    }

    /// Adds `other` as though its sign were `other_negative`.
    fn signed_sum(&self, other: &Self, other_negative: bool, precision: u32) -> Result<Self, NumberError> {
        let same_sign = self.negative == other_negative;
        match (self.infinite, other.infinite) {
            (true, true) if !same_sign => return Err(NumberError::NotANumber),
            (true, _) => return Ok(Self::infinity(self.negative, precision)),
            (_, true) => return Ok(Self::infinity(other_negative, precision)),
            (false, false) => {}
        }
        let (high, high_negative, low) = if self.exponent >= other.exponent {
            (self, self.negative, other)
        } else {
            (other, other_negative, self)
        };
        let aligned = shift(&high.mantissa, high.exponent - low.exponent);
        let (negative, mantissa) = if same_sign {
            (high_negative, aligned + &low.mantissa)
        } else {
            match aligned.cmp(&low.mantissa) {
                Ordering::Greater => (high_negative, aligned - &low.mantissa),
                Ordering::Less => (!high_negative, &low.mantissa - aligned),
                Ordering::Equal => (false, UBig::ZERO),
            }
        };
        Ok(Self::new(negative, mantissa, low.exponent, precision))
    }

    pub fn product(&self, other: &Self, precision: u32) -> Result<Self, NumberError> {
        let negative = self.negative != other.negative;
        if !self.infinite && !other.infinite {
            let mantissa = &self.mantissa * &other.mantissa;
            Ok(Self::new(negative, mantissa, self.exponent + other.exponent, precision))
        } else if self.is_zero() || other.is_zero() {
            Err(NumberError::NotANumber)
        } else {
            Ok(Self::infinity(negative, precision))
        }
    }

    pub fn quotient(&self, other: &Self, precision: u32) -> Result<Self, NumberError> {
        let negative = self.negative != other.negative;
        match (self.infinite || other.is_zero(), self.is_zero() || other.infinite) {
            (true, true) => Err(NumberError::NotANumber),
            (true, false) => Ok(Self::infinity(negative, precision)),
            (false, true) => Ok(Self::zero(negative, precision)),
            (false, false) => {
                let exponent = self.exponent - other.exponent;
                Ok(Self::ratio(negative, &self.mantissa, &other.mantissa, exponent, precision))
            }
        }
    }

    /// The float nearest to `±dividend / divisor × 2^exponent`.
    fn ratio(negative: bool, dividend: &UBig, divisor: &UBig, exponent: i64, precision: u32) -> Self {
        // Two spare bits: one to round by, and one to record that the division left something over.
        let scale = (precision as usize + 2 + divisor.bit_len()).saturating_sub(dividend.bit_len());
        let (mut mantissa, remainder) = (dividend << scale).div_rem(divisor);
        if !remainder.is_zero() {
            mantissa.set_bit(0);
        }
        Self::new(negative, mantissa, exponent - scale as i64, precision)
    }

    /// Orders by exact value, with `-0` equal to `0`.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank()).then_with(|| {
            let by_size =
                self.magnitude().cmp(&other.magnitude()).then_with(|| match self.exponent - other.exponent {
                    gap @ 0.. => shift(&self.mantissa, gap).cmp(&other.mantissa),
                    gap => self.mantissa.cmp(&shift(&other.mantissa, -gap)),
                });
            if self.negative { by_size.reverse() } else { by_size }
        })
    }

    /// From -2 to 2: negative infinity, negative, zero, positive, positive infinity.
    fn rank(&self) -> i8 {
        let size = if self.infinite { 2 } else { i8::from(!self.is_zero()) };
        if self.negative { -size } else { size }
    }
}

/// `value × 2^bits`, rounded down.
pub(super) fn shift(value: &UBig, bits: i64) -> UBig {
    let distance = bits.unsigned_abs() as usize;
    if bits >= 0 { value << distance } else { value >> distance }
}

/// `value / 2^bits`, rounded to nearest with ties to even.
pub(super) fn shift_rounding(mut value: UBig, bits: usize) -> UBig {
    let Some(half) = bits.checked_sub(1) else { return value };
    let up = value.bit(half) && (value.bit(bits) || value.trailing_zeros() != Some(half));
    value >>= bits;
    if up {
        value += UBig::ONE;
    }
    value
}

/// `5^exponent`, exactly.
pub(super) fn power_of_five(exponent: u64) -> UBig {
    let exponent = exponent as usize;
    let small = u32::try_from(exponent).ok().and_then(|exponent| 5u64.checked_pow(exponent));
    small.map_or_else(|| UBig::from(5u8).pow(exponent), UBig::from)
}
