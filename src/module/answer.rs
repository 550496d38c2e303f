//! What a session gives back.

use crate::diagnostic::{Code, Diagnostic, Fault, Limits};
use crate::value::Value;

/// A result, with the warnings that came up on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The value. For `type(x)` it is the value of `x`.
    pub value: Value,
    /// Whether the expression was `type(…)`, which asks for the value's type.
    pub(crate) shows_type: bool,
    /// What the checker objects to in code that the run did not reach, and checks that do not hold.
    pub warnings: Vec<Diagnostic>,
}

impl From<Value> for Answer {
    fn from(value: Value) -> Self {
        Self { value, shows_type: false, warnings: Vec::new() }
    }
}

impl Answer {
    /// The text that OpenTofu's console prints. A type that [has secret keys](Value::has_secret_keys) is an error.
    pub fn to_console(&self, limits: &Limits) -> Result<String, Fault> {
        if self.shows_type && self.value.has_secret_keys() {
            Err(Fault::new(
                Code::SensitiveOutput,
                "the type would show the attribute names of a sensitive value",
            ))
        } else if self.shows_type {
            limits.print_bounded(|out| self.value.ty().write_console(out, 0))
        } else {
            self.value.to_console(limits)
        }
    }
}
