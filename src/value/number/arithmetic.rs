//! The operators, and the precision that each gives its result.

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::{Float, Float512, NearDecimal, Number, NumberError, Repr, TEXT_PRECISION, Whole, power_of_ten};

/// Takes two operands and the precision of their result.
type Operation = fn(&Float, &Float, u32) -> Result<Float, NumberError>;

impl Number {
    /// `self + other`. Opposite infinities have no sum.
    #[inline]
    pub fn checked_add(&self, other: &Self) -> Result<Self, NumberError> {
        self.on_wholes(other, Whole::sum)
            .map_or_else(|| self.on_fractions(other, NearDecimal::sum, Float512::sum, Float::sum), Ok)
    }

    /// `self - other`. Equal infinities have no difference.
    #[inline]
    pub fn checked_sub(&self, other: &Self) -> Result<Self, NumberError> {
        self.on_wholes(other, Whole::difference).map_or_else(
            || {
                self.on_fractions(
                    other,
                    |a, b| a.sum(b.negated()),
                    |a, b| a.sum(&b.negated()),
                    Float::difference,
                )
            },
            Ok,
        )
    }

    /// `self * other`. Zero and an infinity have no product.
    #[inline]
    pub fn checked_mul(&self, other: &Self) -> Result<Self, NumberError> {
        self.on_wholes(other, Whole::product).map_or_else(
            || self.on_fractions(other, NearDecimal::product, |a, b| Some(a.product(b)), widening_product),
            Ok,
        )
    }

    /// `self / other`. Dividing by zero gives an infinity, but two zeros or two infinities have no quotient.
    #[inline]
    pub fn checked_div(&self, other: &Self) -> Result<Self, NumberError> {
        self.on_wholes(other, Whole::quotient)
            .map_or_else(|| self.on_fractions(other, |_, _| None, Float512::quotient, Float::quotient), Ok)
    }

    /// `self % other`, which has the sign and the precision of `self`, and is `self` when `other` is zero.
    #[inline]
    pub fn checked_rem(&self, other: &Self) -> Result<Self, NumberError> {
        self.on_wholes(other, Whole::remainder).map_or_else(|| self.on_floats(other, remainder), Ok)
    }

    /// `-self`, which for `0` is `-0`.
    #[inline]
    pub fn negated(&self) -> Self {
        match self.0 {
            Repr::Whole { value, precision } if value != 0 && value != i64::MIN => {
                Self(Repr::Whole { value: -value, precision })
            }
            Repr::Short { digits, places } => Self(Repr::Short { digits: -digits, places }),
            Repr::Near { digits, places, steps } => Self(Repr::Near { digits: -digits, places, steps }),
            Repr::Fraction(ref float) => Self(Repr::Fraction(float.negated().into())),
            _ => self.negated_float(),
        }
    }

    /// The number without its sign.
    pub fn abs(&self) -> Self {
        if self.has_minus_sign() { self.negated() } else { self.clone() }
    }

    /// The greatest whole number that is not above this one. An infinity stays as it is.
    pub fn floor(&self) -> Self {
        self.to_whole(self.is_negative())
    }

    /// The least whole number that is not below this one. An infinity stays as it is.
    pub fn ceil(&self) -> Self {
        self.to_whole(!self.is_negative())
    }

    /// Rounds toward or away from zero. The result is never `-0`.
    fn to_whole(&self, away_from_zero: bool) -> Self {
        let truncated = match &self.0 {
            Repr::Whole { .. } => return self.clone(),
            Repr::Big(float) if float.infinite => return self.clone(),
            Repr::Short { digits, places } => Some(digits / power_of_ten(*places)),
            Repr::Near { .. } | Repr::Fraction(_) => self.float512().and_then(|float| float.truncated()),
            Repr::Big(_) => None,
        };
        if let Some(value) = truncated {
            let step = if self.is_negative() { -1 } else { 1 };
            return Self(Repr::Whole {
                value: value + step * i64::from(away_from_zero),
                precision: TEXT_PRECISION,
            });
        }
        let float = self.float();
        let size = float.whole_part() + UBig::from(away_from_zero && !float.is_integer());
        Self::from_float(Float::new(float.negative && !size.is_zero(), size, 0, float.precision))
    }

    #[inline(never)]
    fn negated_float(&self) -> Self {
        let float = self.float().into_owned();
        Self::from_float(Float { negative: !float.negative, ..float })
    }

    #[inline]
    fn on_wholes(&self, other: &Self, exact: impl FnOnce(Whole, Whole) -> Option<Whole>) -> Option<Self> {
        exact(Whole::of(self)?, Whole::of(other)?).map(Self::from)
    }

    /// The result of the first of the three ways that has one.
    #[inline(never)]
    fn on_fractions(
        &self,
        other: &Self,
        near: impl FnOnce(NearDecimal, NearDecimal) -> Option<NearDecimal>,
        fixed: impl FnOnce(&Float512, &Float512) -> Option<Float512>,
        general: Operation,
    ) -> Result<Self, NumberError> {
        if let Some(result) = NearDecimal::of(self).zip(NearDecimal::of(other)).and_then(|(a, b)| near(a, b))
        {
            return Ok(result.into());
        }
        match self.with_float512s(other, fixed) {
            Some(result) => Self::bounded512(result),
            None => self.on_floats(other, general),
        }
    }

    /// The result of `operation`, which is given the wider of the two precisions.
    #[inline(never)]
    fn on_floats(&self, other: &Self, operation: Operation) -> Result<Self, NumberError> {
        let (a, b) = (self.float(), other.float());
        Self::bounded(operation(&a, &b, a.precision.max(b.precision))?)
    }
}

/// A product is always rounded to 512 bits, and its precision grows to hold as many as it uses.
fn widening_product(a: &Float, b: &Float, precision: u32) -> Result<Float, NumberError> {
    let product = a.product(b, TEXT_PRECISION)?;
    Ok(Float { precision: precision.max(product.mantissa.bit_len() as u32), ..product })
}

/// `a - b × trunc(a / b)`, where every step rounds.
fn remainder(a: &Float, b: &Float, precision: u32) -> Result<Float, NumberError> {
    if b.is_zero() {
        return Ok(a.clone());
    }
    let quotient = a.quotient(b, precision)?;
    if quotient.infinite {
        return Err(NumberError::NotANumber);
    }
    let times = quotient.whole_part();
    let times = Float::new(quotient.negative && !times.is_zero(), times, 0, a.precision);
    a.difference(&b.product(&times, a.precision)?, a.precision)
}
