//! The ways in which making a number can fail.

use std::fmt;

/// Why text or arithmetic gave no [`Number`](super::Number).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NumberError {
    /// The text does not spell a number.
    Malformed,
    /// The result is undefined, as that of `0 / 0` is.
    NotANumber,
    /// The magnitude is past about 10<sup>±100000</sup>, or the text has over 100,000 digits.
    OutOfRange,
}

impl NumberError {
    /// A lower-case phrase for a diagnostic.
    pub(crate) fn summary(self) -> &'static str {
        match self {
            Self::Malformed => "a number is required",
            Self::NotANumber => "the result is not a number",
            Self::OutOfRange => "the number needs more than 100000 digits",
        }
    }
}

impl fmt::Display for NumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.summary())
    }
}

impl std::error::Error for NumberError {}
