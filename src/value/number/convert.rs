//! Conversion to and from Rust's numbers.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign, UBig};

use super::float::shift_rounding;
use super::{Float, INTEGER_PRECISION, Number, NumberError, Repr, power_of_ten};

/// The exponent of the least positive `f64`.
const F64_LEAST_EXPONENT: i64 = -1074;

impl Number {
    /// The exact value of `value`, with 53 bits of precision. NaN is an error.
    pub fn from_f64(value: f64) -> Result<Self, NumberError> {
        if value.is_nan() {
            return Err(NumberError::NotANumber);
        }
        if value.is_infinite() {
            return Ok(Self::infinity(value < 0.0));
        }
        let bits = f64::MANTISSA_DIGITS;
        let (fraction, exponent) = libm::frexp(value.abs());
        let mantissa = UBig::from(libm::scalbn(fraction, bits as i32) as u64);
        let exponent = i64::from(exponent) - i64::from(bits);
        Ok(Self::from_float(Float::new(value.is_sign_negative(), mantissa, exponent, bits)))
    }

    /// The exact value of `value`, with as much precision as that takes and at least 64 bits.
    pub(crate) fn from_ibig(value: IBig) -> Result<Self, NumberError> {
        let (sign, size) = value.into_parts();
        let bits = u32::try_from(size.bit_len()).map_err(|_| NumberError::OutOfRange)?;
        Self::bounded(Float::new(sign == Sign::Negative, size, 0, bits.max(INTEGER_PRECISION)))
    }

    /// The number as an `i64`, if it is whole and in range.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match &self.0 {
            Repr::Whole { value, .. } => Some(*value),
            Repr::Short { .. } | Repr::Near { .. } | Repr::Fraction(_) => None,
            Repr::Big(float) => float.to_i64(),
        }
    }

    /// The number as a `u64`, if it is whole and in range.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_ibig()?.try_into().ok()
    }

    /// The number as an integer of any size, if it is whole.
    pub(crate) fn to_ibig(&self) -> Option<IBig> {
        match &self.0 {
            Repr::Whole { value, .. } => Some((*value).into()),
            Repr::Big(float) if float.is_integer() => {
                Some(IBig::from_parts(float.negative.into(), float.whole_part()))
            }
            _ => None,
        }
    }

    /// The nearest `f64`, which is an infinity or a zero past that type's range.
    pub fn to_f64(&self) -> f64 {
        // If both operands are exact, the division is the only rounding. It is never close to a tie.
        let is_exact = |digits: i64| digits.unsigned_abs() >> f64::MANTISSA_DIGITS == 0;
        let quotient = |digits: i64, places| digits as f64 / power_of_ten(places) as f64;
        match self.0 {
            Repr::Whole { value, .. } => value as f64,
            Repr::Short { digits, places } if is_exact(digits) => quotient(digits, places),
            Repr::Near { digits, places, .. } if is_exact(digits) => quotient(digits, places.into()),
            _ => nearest_f64(&self.float()),
        }
    }

    /// The number as an `f64`, if one has exactly this value.
    pub fn to_exact_f64(&self) -> Option<f64> {
        let nearest = self.to_f64();
        Self::from_f64(nearest).ok()?.compare(self).is_eq().then_some(nearest)
    }
}

fn nearest_f64(float: &Float) -> f64 {
    let size = if float.infinite {
        f64::INFINITY
    } else {
        let last_bit = float.magnitude() - i64::from(f64::MANTISSA_DIGITS);
        let exponent = last_bit.max(F64_LEAST_EXPONENT).max(float.exponent);
        let mantissa = shift_rounding(float.mantissa.clone(), (exponent - float.exponent) as usize);
        libm::scalbn(mantissa.to_f64().value(), exponent as i32)
    };
    if float.negative { -size } else { size }
}

impl From<i64> for Number {
    #[inline]
    fn from(value: i64) -> Self {
        Self(Repr::Whole { value, precision: INTEGER_PRECISION })
    }
}

impl From<i32> for Number {
    #[inline]
    fn from(value: i32) -> Self {
        i64::from(value).into()
    }
}

impl From<u32> for Number {
    #[inline]
    fn from(value: u32) -> Self {
        i64::from(value).into()
    }
}

impl From<u64> for Number {
    #[inline]
    fn from(value: u64) -> Self {
        match i64::try_from(value) {
            Ok(value) => value.into(),
            Err(_) => Self::from_float(Float::new(false, value.into(), 0, INTEGER_PRECISION)),
        }
    }
}

impl From<usize> for Number {
    #[inline]
    fn from(value: usize) -> Self {
        (value as u64).into()
    }
}
