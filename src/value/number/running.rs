//! The running result of several operations, which stays on the stack until the last of them.

use super::{Float512, MAX_MAGNITUDE, NearDecimal, Number, NumberError, Repr, TEXT_PRECISION, Whole};

/// A number between two operations. Each gives `None` where it needs the general arithmetic of [`Number`].
///
/// It is only ever changed in place. Moving it would take longer than most operations.
pub(crate) struct Running(Form);

#[derive(Clone, Copy)]
enum Form {
    Whole(Whole),
    Near(NearDecimal),
    Wide(Float512),
}

impl Running {
    pub const ZERO: Self = Self(Form::Near(NearDecimal::ZERO));

    #[inline(always)]
    pub fn set(&mut self, number: &Number) -> Option<()> {
        match &number.0 {
            Repr::Whole { .. } => self.0 = Form::Whole(Whole::of(number)?),
            Repr::Short { .. } | Repr::Near { .. } => self.0 = Form::Near(NearDecimal::of(number)?),
            Repr::Fraction(float) => self.0 = Form::Wide(**float),
            Repr::Big(_) => return None,
        }
        Some(())
    }

    pub fn add(&mut self, other: &Self) -> Option<()> {
        self.apply(other, Whole::sum, NearDecimal::sum, Float512::sum)
    }

    pub fn subtract(&mut self, other: &Self) -> Option<()> {
        self.apply(other, Whole::difference, |a, b| a.sum(b.negated()), |a, b| a.sum(&b.negated()))
    }

    pub fn multiply(&mut self, other: &Self) -> Option<()> {
        self.apply(other, Whole::product, NearDecimal::product, |a, b| Some(a.product(b)))
    }

    pub fn divide(&mut self, other: &Self) -> Option<()> {
        self.apply(other, Whole::quotient, |_, _| None, Float512::quotient)
    }

    pub fn take_remainder(&mut self, other: &Self) -> Option<()> {
        self.apply(other, Whole::remainder, |_, _| None, |_, _| None)
    }

    #[inline(always)]
    pub fn finish(&self) -> Result<Number, NumberError> {
        match self.0 {
            Form::Whole(whole) => Ok(whole.into()),
            Form::Near(near) => Ok(near.into()),
            Form::Wide(float) => Number::bounded512(float),
        }
    }

    /// Takes the result of the first of the three ways that has one.
    #[inline(always)]
    fn apply(
        &mut self,
        other: &Self,
        exact: impl FnOnce(Whole, Whole) -> Option<Whole>,
        near: impl FnOnce(NearDecimal, NearDecimal) -> Option<NearDecimal>,
        wide: impl FnOnce(&Float512, &Float512) -> Option<Float512>,
    ) -> Option<()> {
        if let (&Form::Whole(a), &Form::Whole(b)) = (&self.0, &other.0) {
            if let Some(whole) = exact(a, b) {
                self.0 = Form::Whole(whole);
                return Some(());
            }
            (a.precision().max(b.precision()) == TEXT_PRECISION).then_some(())?;
        }
        if let (Some(a), Some(b)) = (self.near(), other.near())
            && let Some(near) = near(a, b)
        {
            self.0 = Form::Near(near);
            return Some(());
        }
        let result = wide(&self.wide()?, &other.wide()?)?;
        self.0 = Form::Wide(result);
        (u64::from(result.magnitude.unsigned_abs()) <= MAX_MAGNITUDE).then_some(())
    }

    #[inline(always)]
    fn near(&self) -> Option<NearDecimal> {
        match self.0 {
            Form::Whole(whole) => NearDecimal::of(&whole.into()),
            Form::Near(near) => Some(near),
            Form::Wide(_) => None,
        }
    }

    #[inline(always)]
    fn wide(&self) -> Option<Float512> {
        if let Form::Wide(float) = self.0 { Some(float) } else { self.near()?.float512() }
    }
}
