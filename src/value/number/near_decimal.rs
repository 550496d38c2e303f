//! Sums and products of short decimals, with the answers of 512-bit floats but none of their bits.
//!
//! The float for `1.1 * 3` is not the one nearest to 3.3, but the next one up. So a result is kept as the
//! exact decimal and a count of such steps. Rounding only has to know where the decimal lies between two
//! floats, and a few words of its binary expansion tell that.

use std::cmp::Ordering;

use super::float512::Position;
use super::{Float512, Number, Repr, SHORT_DIGITS, TEXT_PRECISION, compare_decimals, power_of_ten};

/// No result is followed further than this many floats from its decimal, which keeps an `f64` precise enough.
const MOST_STEPS: f64 = (1 << 14) as f64;

/// The bits after the point in a distance that is being rounded.
const FRACTION_BITS: i32 = 32;

/// A distance that is this close to a half, in its last bit, may be exactly one.
const DOUBT: i64 = 16;

/// A result with at most this many bits below its last one is a tie if it is close to one.
const MOST_EXTRA_BITS: i32 = 24;

/// The 512-bit float that lies `steps` further from zero than the one nearest to `digits / 10^places`.
#[derive(Clone, Copy)]
pub(super) struct NearDecimal {
    digits: i64,
    places: u8,
    steps: i16,
}

/// How far a number lies from its decimal, times `2^512`.
struct Drift {
    distance: f64,
    /// The most that the terms of `distance` add up to, which bounds its own error.
    bound: f64,
    /// The number is a multiple of `2^(grain - 512)`.
    grain: i32,
}

impl NearDecimal {
    pub const ZERO: Self = Self { digits: 0, places: 0, steps: 0 };

    #[inline(always)]
    pub fn of(number: &Number) -> Option<Self> {
        match number.0 {
            Repr::Whole { value, precision: ..=TEXT_PRECISION } => {
                Some(Self { digits: value, places: 0, steps: 0 })
            }
            Repr::Short { digits, places } => Some(Self { digits, places: places as u8, steps: 0 }),
            Repr::Near { digits, places, steps } => Some(Self { digits, places, steps }),
            _ => None,
        }
    }

    #[inline]
    pub fn negated(self) -> Self {
        Self { digits: self.digits.wrapping_neg(), ..self }
    }

    #[inline(always)]
    pub fn sum(self, other: Self) -> Option<Self> {
        let places = self.places.max(other.places);
        let aligned = |number: Self| number.digits.checked_mul(power_of_ten((places - number.places).into()));
        let (digits, a, b) = (aligned(self)?.checked_add(aligned(other)?)?, self.drift()?, other.drift()?);
        let drift = Drift {
            distance: a.distance + b.distance,
            bound: a.bound + b.bound,
            grain: a.grain.min(b.grain),
        };
        Self::rounded(digits, places, drift)
    }

    #[inline(always)]
    pub fn product(self, other: Self) -> Option<Self> {
        let (digits, a, b) = (self.digits.checked_mul(other.digits)?, self.drift()?, other.drift()?);
        let (x, y) = (self.roughly(), other.roughly());
        // The product of the two distances is far too small to matter, except in a tie.
        let drift = Drift {
            distance: a.distance * y + b.distance * x,
            bound: a.bound * y.abs() + b.bound * x.abs(),
            grain: a.grain + b.grain - TEXT_PRECISION as i32,
        };
        Self::rounded(digits, self.places + other.places, drift)
    }

    pub fn compare(self, other: Self) -> Ordering {
        let [a, b] = [self, other].map(|number| (number.digits, u32::from(number.places)));
        let outward = |number: Self| i64::from(number.steps) * number.digits.signum();
        compare_decimals(a, b).then(outward(self).cmp(&outward(other)))
    }

    /// `None` for zero.
    #[inline]
    pub fn float512(self) -> Option<Float512> {
        match self.places {
            0 => (self.digits != 0).then(|| Float512::from_i64(self.digits)),
            places => Some(Float512::from_short(self.digits, places.into()).stepped(self.steps)),
        }
    }

    #[inline(always)]
    fn roughly(self) -> f64 {
        self.digits as f64 / power_of_ten(self.places.into()) as f64
    }

    #[inline(always)]
    fn drift(self) -> Option<Drift> {
        if !is_short(self.digits) {
            return None;
        } else if self.places == 0 {
            return Some(Drift { distance: 0.0, bound: 0.0, grain: TEXT_PRECISION as i32 });
        }
        let Position { magnitude, offset, .. } = Position::of(self.digits, self.places.into());
        let (unit, steps) = (power_of_two(magnitude), f64::from(self.steps));
        let distance = (steps - offset) * unit.copysign(self.digits as f64);
        Some(Drift { distance, bound: (steps.abs() + 1.0) * unit, grain: magnitude })
    }

    /// The float nearest to the number that lies `drift` from a decimal, unless that is hard to tell.
    #[inline(always)]
    fn rounded(digits: i64, places: u8, drift: Drift) -> Option<Self> {
        if digits == 0 || !is_short(digits) || !(1..=SHORT_DIGITS).contains(&places.into()) {
            return None;
        }
        let Position { magnitude, offset, is_odd, is_power_of_two } = Position::of(digits, places.into());
        let scale = power_of_two(-magnitude);
        // Below a power of two the floats lie twice as close.
        if is_power_of_two || drift.bound * scale > MOST_STEPS {
            return None;
        }
        let steps = offset + drift.distance * scale.copysign(digits as f64);
        let (steps, half) = ((steps * power_of_two(FRACTION_BITS)) as i64, 1 << (FRACTION_BITS - 1));
        let (below, past_half) = (steps >> FRACTION_BITS, (steps & (2 * half - 1)) - half);
        let goes_up = match past_half.abs() > DOUBT {
            true => past_half > 0,
            false if magnitude - drift.grain <= MOST_EXTRA_BITS => is_odd != (below & 1 == 1),
            false => return None,
        };
        Some(Self { digits, places, steps: (below + i64::from(goes_up)) as i16 })
    }
}

impl From<NearDecimal> for Number {
    #[inline]
    fn from(NearDecimal { digits, places, steps }: NearDecimal) -> Self {
        match steps {
            0 => Self::from_decimal(digits, places.into()),
            _ => Self(Repr::Near { digits, places, steps }),
        }
    }
}

#[inline(always)]
fn is_short(digits: i64) -> bool {
    digits.unsigned_abs() < power_of_ten(SHORT_DIGITS as u32) as u64
}

#[inline(always)]
fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((f64::MAX_EXP - 1 + exponent) as u64) << (f64::MANTISSA_DIGITS - 1))
}
