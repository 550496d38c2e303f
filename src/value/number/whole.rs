//! Arithmetic on whole numbers that fit in registers.

use std::num::NonZeroU32;

use super::{Number, Repr};

/// An inline whole number. Each operation gives a result only if that is another one, and needs no rounding.
#[derive(Clone, Copy)]
pub(crate) struct Whole {
    value: i64,
    /// Never zero, so that an `Option` of this still takes two registers.
    precision: NonZeroU32,
}

impl Whole {
    #[inline]
    pub fn of(number: &Number) -> Option<Self> {
        let Repr::Whole { value, precision } = number.0 else { return None };
        Self::new(value, precision)
    }

    /// The number, if `precision` is enough to hold it and its neighbours.
    #[inline]
    pub(super) fn new(value: i64, precision: u32) -> Option<Self> {
        let fits = precision >= i64::BITS || value.unsigned_abs() >> precision == 0;
        fits.then_some(Self { value, precision: NonZeroU32::new(precision)? })
    }

    #[inline]
    pub(super) fn precision(self) -> u32 {
        self.precision.get()
    }

    #[inline]
    pub fn sum(self, other: Self) -> Option<Self> {
        self.result(other, self.value.checked_add(other.value))
    }

    #[inline]
    pub fn difference(self, other: Self) -> Option<Self> {
        self.result(other, self.value.checked_sub(other.value))
    }

    #[inline]
    pub fn product(self, other: Self) -> Option<Self> {
        let (a, b) = (self.value, other.value);
        // Otherwise the product is `-0`.
        self.result(other, a.checked_mul(b).filter(|&product| product != 0 || (a < 0) == (b < 0)))
    }

    #[inline]
    pub fn quotient(self, other: Self) -> Option<Self> {
        let (a, b) = (self.value, other.value);
        self.result(other, (a.checked_rem(b)? == 0 && (a != 0 || b > 0)).then(|| a / b))
    }

    #[inline]
    pub fn remainder(self, other: Self) -> Option<Self> {
        let value = self.value.checked_rem(other.value)?;
        (self.precision.get() >= i64::BITS).then_some(Self { value, ..self })
    }

    #[inline]
    fn result(self, other: Self, value: Option<i64>) -> Option<Self> {
        Self::new(value?, self.precision.max(other.precision).get())
    }
}

impl From<Whole> for Number {
    #[inline]
    fn from(Whole { value, precision }: Whole) -> Self {
        Self(Repr::Whole { value, precision: precision.get() })
    }
}
