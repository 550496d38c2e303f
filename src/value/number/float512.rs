//! Arithmetic at the precision of parsed text, on the stack.
//!
//! Nearly every fraction has 512 bits. At one fixed width an operation needs no allocation, and is
//! several times faster than on a [`Float`], whose answers it gives.

use std::array;
use std::cmp::Ordering;

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::{Float, SHORT_DIGITS, TEXT_PRECISION, power_of_ten};

const LIMBS: usize = (TEXT_PRECISION / u64::BITS) as usize;

/// `±0.limbs × 2^magnitude`: finite, and not zero.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Float512 {
    /// Least significant first, with the top bit set.
    limbs: [u64; LIMBS],
    pub magnitude: i32,
    pub negative: bool,
}

impl Float512 {
    /// `value` must not be zero.
    #[inline]
    pub fn from_i64(value: i64) -> Self {
        let zeros = value.unsigned_abs().leading_zeros();
        let mut limbs = [0; LIMBS];
        limbs[LIMBS - 1] = value.unsigned_abs() << zeros;
        Self { limbs, magnitude: 64 - zeros as i32, negative: value < 0 }
    }

    /// The float nearest to `digits / 10^places`, where neither is zero.
    pub fn from_short(digits: i64, places: u32) -> Self {
        // The quotient is at least 2^-43 of a unit from a tie, and the reciprocal is far closer
        // than that to the truth, so the product rounds as the quotient would.
        let whole = Self::from_i64(digits);
        let mut product = [0; LIMBS + 2];
        add_product(&mut product, &RECIPROCALS[places as usize - 1], whole.top());
        let scale = power_of_ten(places).ilog2();
        Self::round(whole.negative, product, whole.magnitude - scale as i32)
    }

    /// The float that lies `steps` further from zero. No power of two may lie on the way.
    #[inline]
    pub fn stepped(mut self, steps: i16) -> Self {
        let (mut addend, mut carry) = (i64::from(steps), false);
        for limb in &mut self.limbs {
            (*limb, carry) = limb.carrying_add(addend as u64, carry);
            addend >>= 63;
        }
        self
    }

    /// `float` must be finite, not zero, and of at most 512 bits.
    pub fn from_float(float: &Float) -> Self {
        let bytes = (&float.mantissa << (TEXT_PRECISION as usize - float.mantissa.bit_len())).to_le_bytes();
        let limbs = array::from_fn(|index| u64::from_le_bytes(bytes.as_chunks().0[index]));
        Self { limbs, magnitude: float.magnitude() as i32, negative: float.negative }
    }

    pub fn to_float(self) -> Float {
        let mantissa = UBig::from_le_bytes(self.limbs.map(u64::to_le_bytes).as_flattened());
        let exponent = i64::from(self.magnitude) - i64::from(TEXT_PRECISION);
        Float::new(self.negative, mantissa, exponent, TEXT_PRECISION)
    }

    /// The digits and places of the short decimal that parses to this fraction, if there is one.
    pub fn to_short(self) -> Option<(i64, u32)> {
        let whole_digits = self.truncated()?.unsigned_abs().checked_ilog10().map_or(0, |log| log + 1);
        let mut places = (SHORT_DIGITS as u32).checked_sub(whole_digits)?;
        let scaled = u128::from(self.top()) * power_of_ten(places) as u128;
        let mut digits = scaled.unbounded_shr((63 - self.magnitude) as u32).div_ceil(2) as i64;
        while places > 0 && digits % 10 == 0 {
            (digits, places) = (digits / 10, places - 1);
        }
        let digits = if self.negative { -digits } else { digits };
        (places > 0 && Self::from_short(digits, places) == self).then_some((digits, places))
    }

    /// The size of `self × 10^places`, rounded to a whole number with ties to even, if it is small enough.
    pub fn scaled(&self, places: u32) -> Option<u64> {
        let mut product = [0; LIMBS + 1];
        add_product(&mut product, &self.limbs, power_of_ten(places) as u64);
        let fraction_bits = u32::try_from(64 - self.magnitude).ok().filter(|bits| (1..128).contains(bits))?;
        let top = join(product[LIMBS], product[LIMBS - 1]);
        let whole = u64::try_from(top >> fraction_bits).ok()?;
        // An odd last digit, or anything further down, tips an exact half upward.
        let tips = whole % 2 == 1 || product[..LIMBS - 1].iter().any(|&limb| limb != 0);
        whole.checked_add(u64::from((top << (128 - fraction_bits) | u128::from(tips)) > 1 << 127))
    }

    /// The value without its fraction, if that is well inside an `i64`.
    pub fn truncated(&self) -> Option<i64> {
        let size =
            (self.magnitude < 63).then(|| self.top().unbounded_shr((64 - self.magnitude) as u32) as i64)?;
        Some(if self.negative { -size } else { size })
    }

    /// How many bits lie between the first and the last one that is set, both included.
    #[inline]
    pub fn used_bits(&self) -> i32 {
        let lowest = self.limbs.iter().position(|&limb| limb != 0).unwrap_or(0);
        64 * (LIMBS - lowest) as i32 - self.limbs[lowest].trailing_zeros() as i32
    }

    pub fn negated(self) -> Self {
        Self { negative: !self.negative, ..self }
    }

    /// The sum, unless it is zero.
    pub fn sum(&self, other: &Self) -> Option<Self> {
        let subtract = self.negative != other.negative;
        let (large, small) = match self.compare_size(other) {
            Ordering::Equal if subtract => return None,
            Ordering::Less => (other, self),
            _ => (self, other),
        };
        let addend = small.shifted_right(large.magnitude.abs_diff(small.magnitude) + 1);
        let mut total = large.shifted_right(1);
        // Subtraction is addition of the two's complement.
        let flip = if subtract { u64::MAX } else { 0 };
        let mut carry = subtract;
        for (limb, addend) in total.iter_mut().zip(addend) {
            (*limb, carry) = limb.carrying_add(addend ^ flip, carry);
        }
        Some(Self::round(large.negative, total, large.magnitude + 1))
    }

    pub fn product(&self, other: &Self) -> Self {
        let (negative, magnitude) = (self.negative != other.negative, self.magnitude + other.magnitude);
        let (long, short) = if self.is_one_limb() { (other, self) } else { (self, other) };
        if short.is_one_limb() {
            let mut product = [0; LIMBS + 1];
            add_product(&mut product, &long.limbs, short.top());
            return Self::round(negative, product, magnitude);
        }
        let mut product = [0; 2 * LIMBS];
        for (index, &limb) in other.limbs.iter().enumerate() {
            add_product(&mut product[index..], &self.limbs, limb);
        }
        Self::round(negative, product, magnitude)
    }

    /// The quotient, if the divisor fits one limb, as every inline whole number does.
    pub fn quotient(&self, other: &Self) -> Option<Self> {
        if !other.is_one_limb() {
            return None;
        }
        // Halving the dividend keeps its top limb below the divisor.
        let [low @ .., top] = self.shifted_right(1);
        let mut quotient: [u64; LIMBS + 1] =
            array::from_fn(|index| if index == 0 { 0 } else { low[index - 1] });
        let remainder = divide(&mut quotient, top, other.top());
        quotient[0] |= u64::from(remainder != 0);
        Some(Self::round(self.negative != other.negative, quotient, self.magnitude - other.magnitude + 1))
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        let by_size = if self.negative { other.compare_size(self) } else { self.compare_size(other) };
        other.negative.cmp(&self.negative).then(by_size)
    }

    #[inline]
    fn compare_size(&self, other: &Self) -> Ordering {
        self.magnitude
            .cmp(&other.magnitude)
            .then_with(|| self.limbs.iter().rev().cmp(other.limbs.iter().rev()))
    }

    #[inline]
    fn top(&self) -> u64 {
        self.limbs[LIMBS - 1]
    }

    #[inline]
    fn is_one_limb(&self) -> bool {
        self.limbs[..LIMBS - 1].iter().all(|&limb| limb == 0)
    }

    /// The limbs over one spare limb, moved down by `bits`. The last bit is set if any fell off.
    #[inline(always)]
    fn shifted_right(&self, mut bits: u32) -> [u64; LIMBS + 1] {
        let mut limbs: [u64; LIMBS + 1] =
            array::from_fn(|index| if index == 0 { 0 } else { self.limbs[index - 1] });
        let above = |limbs: &[u64; LIMBS + 1], index: usize| limbs.get(index + 1).copied().unwrap_or(0);
        let mut lost = 0;
        bits = bits.min(TEXT_PRECISION + 64);
        while bits >= 64 {
            lost |= limbs[0];
            limbs = array::from_fn(|index| above(&limbs, index));
            bits -= 64;
        }
        lost |= limbs[0] & ((1 << bits) - 1);
        limbs = array::from_fn(|index| (join(above(&limbs, index), limbs[index]) >> bits) as u64);
        limbs[0] |= u64::from(lost != 0);
        limbs
    }

    /// The float nearest to `±0.limbs × 2^magnitude`, where some limb is not zero.
    #[inline(always)]
    fn round<const N: usize>(negative: bool, mut limbs: [u64; N], mut magnitude: i32) -> Self {
        let below = |limbs: &[u64; N], index: usize| if index == 0 { 0 } else { limbs[index - 1] };
        while limbs[N - 1] == 0 {
            limbs = array::from_fn(|index| below(&limbs, index));
            magnitude -= 64;
        }
        let zeros = limbs[N - 1].leading_zeros() % 64;
        let shifted = |index| ((join(limbs[index], below(&limbs, index)) << zeros) >> 64) as u64;
        let mut kept: [u64; LIMBS] = array::from_fn(|index| shifted(N - LIMBS + index));
        let beyond = (0..N - LIMBS - 1).any(|index| shifted(index) != 0);
        // An odd last bit, or anything further down, tips an exact half upward.
        let mut carry = (shifted(N - LIMBS - 1) | u64::from(beyond) | (kept[0] & 1)) > 1 << 63;
        for limb in &mut kept {
            (*limb, carry) = limb.overflowing_add(carry.into());
        }
        kept[LIMBS - 1] |= 1 << 63;
        Self { limbs: kept, magnitude: magnitude - zeros as i32 + i32::from(carry), negative }
    }
}

/// Where the size of a short decimal lies among the floats.
pub(super) struct Position {
    pub magnitude: i32,
    /// Its distance from the nearest float, in units of that float's last bit.
    pub offset: f64,
    /// Whether that bit is set.
    pub is_odd: bool,
    /// If so, `magnitude` is that of the floats just below it.
    pub is_power_of_two: bool,
}

impl Position {
    /// Takes only the ends of the product that [`Float512::from_short`] rounds. There are at most 18 digits.
    #[inline(always)]
    pub fn of(digits: i64, places: u32) -> Self {
        let (whole, reciprocal) = (Float512::from_i64(digits), &RECIPROCALS[places as usize - 1]);
        let mut low = [0; 4];
        add_product(&mut low, &[reciprocal[0], reciprocal[1], reciprocal[2]], whole.top());
        let top = reciprocal[LIMBS].carrying_mul(whole.top(), 0).1;
        let zeros = u32::from(top >> 63 == 0);
        let around_point = join(low[2], low[1]) << zeros;
        let offset = around_point as i64;
        Self {
            magnitude: whole.magnitude - (power_of_ten(places).ilog2() + zeros) as i32,
            offset: offset as f64 / (1u128 << 64) as f64,
            is_odd: (around_point >> 64 & 1 == 1) != (offset < 0),
            is_power_of_two: (top + 2) >> 1 == 1 << 62,
        }
    }
}

/// For each count of places from one, the leading 576 bits of `1 / 10^places`.
static RECIPROCALS: [[u64; LIMBS + 1]; SHORT_DIGITS] = {
    let mut table = [[0; LIMBS + 1]; SHORT_DIGITS];
    let mut index = 0;
    while index < SHORT_DIGITS {
        let fives = 5u64.pow(index as u32 + 1);
        divide(&mut table[index], 1 << fives.ilog2(), fives);
        index += 1;
    }
    table
};

#[inline(always)]
const fn join(high: u64, low: u64) -> u128 {
    (high as u128) << 64 | low as u128
}

/// Adds `limbs × factor` to the start of `total`, whose next limb must be zero.
#[inline(always)]
fn add_product<const N: usize>(total: &mut [u64], limbs: &[u64; N], factor: u64) {
    let mut carry = 0;
    for (total, limb) in total[..N].iter_mut().zip(limbs) {
        (*total, carry) = limb.carrying_mul_add(factor, *total, carry);
    }
    total[N] = carry;
}

/// Divides `limbs`, under one more limb `top` that is less than `divisor`. Returns the remainder.
#[inline(always)]
const fn divide(limbs: &mut [u64; LIMBS + 1], top: u64, divisor: u64) -> u64 {
    let mut remainder = top;
    let mut index = limbs.len();
    while index > 0 {
        index -= 1;
        let quotient = (join(remainder, limbs[index]) / divisor as u128) as u64;
        remainder = limbs[index].wrapping_sub(quotient.wrapping_mul(divisor));
        limbs[index] = quotient;
    }
    remainder
}
