//! Order, equality and hashing.
//!
//! Order goes by exact value, but two fractions are equal when they print alike. The two can
//! disagree across precisions, which is why `Number` is not `Ord`.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::decimal::Decimal;
use super::{Float, NearDecimal, Number, compare_decimals};

impl Number {
    /// Orders by exact value, as `<` and `>` do. `-0` and `0` are level.
    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        match (self.inline_decimal(), other.inline_decimal()) {
            (Some(a), Some(b)) => compare_decimals(a, b),
            _ => self.compare_mixed(other),
        }
    }

    /// Whether the two have the same value and precision. Equal numbers may differ in both.
    pub(crate) fn is_identical(&self, other: &Self) -> bool {
        self.precision() == other.precision()
            && self.has_minus_sign() == other.has_minus_sign()
            && self.compare(other).is_eq()
    }

    fn compare_near(&self, other: &Self) -> Option<Ordering> {
        Some(NearDecimal::of(self)?.compare(NearDecimal::of(other)?))
    }

    fn compare_mixed(&self, other: &Self) -> Ordering {
        self.compare_near(other)
            .or_else(|| self.with_float512s(other, |a, b| Some(a.compare(b))))
            .unwrap_or_else(|| self.float().compare(&other.float()))
    }

    fn equals_mixed(&self, other: &Self) -> bool {
        if let Some(order) = self.compare_near(other) {
            return order.is_eq();
        }
        // At one precision each float has a text of its own, but a power of two may take the text
        // of the float just below it.
        self.with_float512s(other, |a, b| {
            (a == b || (a.used_bits() > 1 && b.used_bits() > 1)).then(|| a == b)
        })
        .unwrap_or_else(|| floats_equal(&self.float(), &other.float()))
    }
}

/// The language's `==`: whole numbers are equal by value, and fractions by their shortest text.
impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self.inline_decimal(), other.inline_decimal()) {
            (Some(a), Some(b)) => a == b,
            _ => self.equals_mixed(other),
        }
    }
}

impl Eq for Number {}

fn floats_equal(a: &Float, b: &Float) -> bool {
    if a.exponent >= 0 || b.exponent >= 0 {
        return a.compare(b).is_eq();
    }
    a == b || (a.negative == b.negative && are_close(a, b) && Decimal::shortest(a) == Decimal::shortest(b))
}

/// Whether two floats are within rounding error of each other, as they must be to print alike.
fn are_close(a: &Float, b: &Float) -> bool {
    let precision = a.precision.min(b.precision);
    let error = a.magnitude().max(b.magnitude()) - i64::from(precision);
    a.difference(b, precision).is_ok_and(|gap| gap.is_zero() || gap.magnitude() <= error + 1)
}

impl Hash for Number {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.short_decimal() {
            Some(decimal) => decimal.hash(state),
            None => hash_float(&self.float(), state),
        }
    }
}

/// Hashes a float as the inline number that equals it would be, if there is one.
fn hash_float(float: &Float, state: &mut impl Hasher) {
    if let Some(value) = float.to_i64() {
        (value, 0u32).hash(state);
    } else if float.exponent >= 0 {
        (float.negative, &float.mantissa, float.exponent).hash(state);
    } else {
        let decimal = Decimal::shortest(float);
        match decimal.digits.parse::<i64>() {
            Ok(size) => (if float.negative { -size } else { size }, decimal.places() as u32).hash(state),
            Err(_) => decimal.hash(state),
        }
    }
}
