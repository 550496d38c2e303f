//! Turning a finite float's magnitude into decimal digits.

use std::f64::consts::LOG10_2;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, DivRem};

use super::Float;
use super::float::{power_of_five, shift};

/// `0.digits × 10^point`.
#[derive(Default, PartialEq, Hash)]
pub(super) struct Decimal {
    /// No zero at either end, so empty for zero.
    pub digits: String,
    pub point: i64,
}

impl Decimal {
    /// The integer written in `digits`, divided by `10^places`.
    pub fn new(digits: String, places: i64) -> Self {
        let mut decimal = Self { point: digits.len() as i64 - places, digits };
        decimal.truncate(usize::MAX);
        decimal
    }

    /// The float rounded to `places` digits after the point, with ties to even.
    pub fn with_places(float: &Float, places: i64) -> Self {
        let mut decimal = Self::expand(&float.mantissa, float.exponent, places + 1);
        match usize::try_from(decimal.point + places) {
            Ok(count) => decimal.round(count),
            Err(_) => decimal.truncate(0),
        }
        decimal
    }

    /// The float rounded to `count` significant digits, with ties to even.
    pub fn with_digits(float: &Float, count: i64) -> Self {
        let mut decimal =
            Self::expand(&float.mantissa, float.exponent, count + places_to_reach(float.magnitude()));
        decimal.round(count as usize);
        decimal
    }

    /// The fewest digits that stay within half a unit of the float's last bit, chosen as Go does.
    pub fn shortest(float: &Float) -> Self {
        if float.is_zero() {
            return Self::default();
        }
        let half_unit = float.magnitude() - i64::from(float.precision) - 1;
        let halves = shift(&float.mantissa, float.exponent - half_unit);
        let places = places_to_reach(half_unit);
        let lower = Self::expand(&(&halves - 1u8), half_unit, places);
        let upper = Self::expand(&(&halves + 1u8), half_unit, places);
        let mut decimal = Self::expand(&halves, half_unit, places);
        // A bound reads back as this float only if ties go its way.
        decimal.shorten(&lower, &upper, !halves.bit(1));
        decimal
    }

    /// How many digits stand after the point.
    pub fn places(&self) -> i64 {
        (self.digits.len() as i64 - self.point).max(0)
    }

    /// `mantissa × 2^exponent` cut off after `places`. If that drops anything, one more digit
    /// stands in for it, so that rounding to fewer places is still exact.
    fn expand(mantissa: &UBig, exponent: i64, places: i64) -> Self {
        let places = places.min((-exponent).max(0));
        let twos = exponent + places;
        let fives = power_of_five(places.unsigned_abs());
        let (kept, remainder) = if places >= 0 {
            (shift(&(mantissa * fives), twos), UBig::ZERO)
        } else {
            shift(mantissa, twos).div_rem(fives)
        };
        let mut digits = if kept.is_zero() { String::new() } else { kept.to_string() };
        let lost_bits = mantissa.trailing_zeros().is_some_and(|zeros| (zeros as i64) < -twos);
        digits.push(if lost_bits || !remainder.is_zero() { '1' } else { '0' });
        Self::new(digits, places + 1)
    }

    /// Stops at the first digit where rounding down or up stays between the bounds.
    fn shorten(&mut self, lower: &Self, upper: &Self, inclusive: bool) {
        for index in 0..self.digits.len() {
            let (low, digit, high) = (lower.digit(index), self.digit(index), upper.digit(index));
            let count = index + 1;
            let down = low != digit || (inclusive && count == lower.digits.len());
            let up = high != digit && (inclusive || digit + 1 < high || count < upper.digits.len());
            match (down, up) {
                (true, true) => return self.round(count),
                (true, false) => return self.truncate(count),
                (false, true) => return self.round_up(count),
                (false, false) => {}
            }
        }
    }

    fn digit(&self, index: usize) -> u8 {
        self.digits.as_bytes().get(index).map_or(0, |digit| digit - b'0')
    }

    fn round(&mut self, count: usize) {
        let up = match self.digit(count) {
            5 if count + 1 == self.digits.len() => count > 0 && self.digit(count - 1) % 2 == 1,
            next => next >= 5,
        };
        if up { self.round_up(count) } else { self.truncate(count) }
    }

    fn round_up(&mut self, count: usize) {
        if count >= self.digits.len() {
            return;
        }
        self.digits.truncate(self.digits[..count].trim_end_matches('9').len());
        match self.digits.pop() {
            Some(last) => self.digits.push(char::from(last as u8 + 1)),
            None => {
                self.digits.push('1');
                self.point += 1;
            }
        }
    }

    fn truncate(&mut self, count: usize) {
        self.digits.truncate(count);
        self.digits.truncate(self.digits.trim_end_matches('0').len());
        if self.digits.is_empty() {
            self.point = 0;
        }
    }
}

/// Enough decimal places to show the first two digits of `2^(exponent - 1)`.
fn places_to_reach(exponent: i64) -> i64 {
    3 - (exponent as f64 * LOG10_2).floor() as i64
}
