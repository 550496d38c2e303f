//! Why a pass over the document has stopped.

use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use crate::diagnostic::{Diagnostic, Fault};
use crate::value::Misfit;

#[derive(Debug)]
pub(super) enum Stop {
    /// The cause has been recorded, and the next pass will get further.
    Again,
    /// A mistake in the blocks that are being read.
    Mistake(Diagnostic),
    /// An error that the Rust type has raised. It has no place in the file yet.
    Objection(Fault, Clue),
}

/// What an objection tells about its cause.
#[derive(Debug)]
pub(super) enum Clue {
    None,
    MissingField(&'static str),
    UnknownField(String, &'static [&'static str]),
    UnknownVariant(String),
    /// serde's words for a value that does not fit, and for what was expected.
    WrongValue {
        found: String,
        expected: String,
    },
}

impl Stop {
    fn new(misfit: Misfit, clue: Clue) -> Self {
        Self::Objection(misfit.fault, clue)
    }
}

fn wrong_value(found: Unexpected<'_>, expected: &dyn Expected) -> Clue {
    Clue::WrongValue { found: found.to_string(), expected: expected.to_string() }
}

impl de::Error for Stop {
    fn custom<T: Display>(problem: T) -> Self {
        Self::new(Misfit::custom(problem), Clue::None)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(Misfit::invalid_type(found, expected), wrong_value(found, expected))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(Misfit::invalid_value(found, expected), wrong_value(found, expected))
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::new(Misfit::invalid_length(length, expected), Clue::None)
    }

    fn unknown_variant(name: &str, expected: &'static [&'static str]) -> Self {
        Self::new(Misfit::unknown_variant(name, expected), Clue::UnknownVariant(name.into()))
    }

    fn unknown_field(name: &str, expected: &'static [&'static str]) -> Self {
        Self::new(Misfit::unknown_field(name, expected), Clue::UnknownField(name.into(), expected))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::new(Misfit::missing_field(name), Clue::MissingField(name))
    }
}

impl Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Again => f.write_str("the file has a mistake"),
            Self::Mistake(error) => f.write_str(error.summary()),
            Self::Objection(fault, _) => fault.fmt(f),
        }
    }
}

impl std::error::Error for Stop {}
