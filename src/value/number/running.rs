//! The running result of several operations, which stays on the stack until the last of them.

use super::{Float512, MAX_MAGNITUDE, Number, NumberError, TEXT_PRECISION, Whole};

/// A number between two operations. Each gives `None` where it needs the general arithmetic of [`Number`].
#[derive(Clone, Copy)]
pub(crate) struct Running(Form);

#[derive(Clone, Copy)]
enum Form {
    Whole(Whole),
    Wide(Float512),
}

impl Running {
    #[inline(always)]
    pub fn of(number: &Number) -> Option<Self> {
        Whole::of(number).map(Form::Whole).or_else(|| number.float512().map(Form::Wide)).map(Self)
    }

    pub fn sum(&self, other: &Self) -> Option<Self> {
        self.apply(other, Whole::sum, Float512::sum)
    }

    pub fn difference(&self, other: &Self) -> Option<Self> {
        self.apply(other, Whole::difference, |a, b| a.sum(&b.negated()))
    }

    pub fn product(&self, other: &Self) -> Option<Self> {
        self.apply(other, Whole::product, |a, b| Some(a.product(b)))
    }

    pub fn quotient(&self, other: &Self) -> Option<Self> {
        self.apply(other, Whole::quotient, Float512::quotient)
    }

    pub fn remainder(&self, other: &Self) -> Option<Self> {
        self.apply(other, Whole::remainder, |_, _| None)
    }

    #[inline]
    pub fn finish(&self) -> Result<Number, NumberError> {
        match self.0 {
            Form::Whole(whole) => Ok(whole.into()),
            Form::Wide(float) => Number::bounded512(float),
        }
    }

    #[inline(always)]
    fn apply(
        &self,
        other: &Self,
        exact: impl FnOnce(Whole, Whole) -> Option<Whole>,
        wide: impl FnOnce(&Float512, &Float512) -> Option<Float512>,
    ) -> Option<Self> {
        let widened = |whole: Whole| Number::from(whole).float512();
        let result = match (&self.0, &other.0) {
            (Form::Wide(a), Form::Wide(b)) => wide(a, b),
            (Form::Wide(a), Form::Whole(b)) => {
                wide(a, &widened(*b).filter(|_| b.precision() <= TEXT_PRECISION)?)
            }
            (Form::Whole(a), Form::Wide(b)) => {
                wide(&widened(*a).filter(|_| a.precision() <= TEXT_PRECISION)?, b)
            }
            (Form::Whole(a), Form::Whole(b)) => match exact(*a, *b) {
                Some(whole) => return Some(Self(Form::Whole(whole))),
                None if a.precision().max(b.precision()) == TEXT_PRECISION => {
                    wide(&widened(*a)?, &widened(*b)?)
                }
                None => None,
            },
        }?;
        (u64::from(result.magnitude.unsigned_abs()) <= MAX_MAGNITUDE).then_some(Self(Form::Wide(result)))
    }
}
