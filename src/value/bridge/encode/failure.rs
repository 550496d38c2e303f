//! The encoder's error, which is boxed so that an outcome fits a register.

use std::fmt::{self, Display};

use serde::ser;

use crate::diagnostic::{Code, Fault};
use crate::types::PathStep;
use crate::value::Misfit;

pub(super) type Outcome = Result<(), Failure>;

#[derive(Debug)]
pub(super) struct Failure(pub Box<Misfit>);

impl Failure {
    #[cold]
    pub fn within(self, step: PathStep) -> Self {
        self.0.within(step).into()
    }
}

impl From<Misfit> for Failure {
    #[cold]
    fn from(misfit: Misfit) -> Self {
        Self(Box::new(misfit))
    }
}

impl From<Fault> for Failure {
    #[cold]
    fn from(fault: Fault) -> Self {
        Misfit::from(fault).into()
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Failure {}

impl ser::Error for Failure {
    fn custom<T: Display>(problem: T) -> Self {
        Fault::new(Code::TypeMismatch, "the input cannot become a value").detail(problem).into()
    }
}
