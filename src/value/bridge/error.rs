use std::fmt::{self, Display};

use serde::de::{self, Expected, Unexpected};

use super::wording::{found, needed};
use crate::diagnostic::{Code, Fault, Help, shorten, suggest};
use crate::types::{Mismatch, PathStep};

/// Why a value and a Rust type do not go together, and where inside the value.
#[derive(Debug)]
pub(crate) struct Misfit {
    pub fault: Fault,
    /// The steps from the whole value to the part at fault.
    pub path: Vec<PathStep>,
    /// Whether a struct was to be read from something that is no object.
    pub needs_object: bool,
}

impl Misfit {
    pub(super) const SUMMARY: &str = "the value is not of the kind that is needed";

    pub(super) fn new(problem: impl Display) -> Self {
        Fault::new(Code::TypeMismatch, Self::SUMMARY).detail(problem).into()
    }

    /// Places the misfit one step further inside.
    #[cold]
    pub fn within(mut self, step: PathStep) -> Self {
        self.path.insert(0, step);
        self
    }
}

impl From<Fault> for Misfit {
    fn from(fault: Fault) -> Self {
        Self { fault, path: Vec::new(), needs_object: false }
    }
}

impl From<Mismatch> for Misfit {
    fn from(mismatch: Mismatch) -> Self {
        Self::new(mismatch)
    }
}

impl From<Misfit> for Fault {
    fn from(Misfit { fault, path, .. }: Misfit) -> Self {
        if path.is_empty() || fault.is_fatal() {
            return fault;
        }
        fault.within(PathStep::spell(&path).trim_start_matches('.'))
    }
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.fault.fmt(f)
    }
}

impl std::error::Error for Misfit {}

impl de::Error for Misfit {
    fn custom<T: Display>(problem: T) -> Self {
        let problem = problem.to_string();
        // serde names the Rust type here, which means nothing to the value's author.
        let is_untagged = problem.starts_with("data did not match any variant of untagged enum");
        Self::new(if is_untagged { "this has none of the forms that are taken here" } else { &problem })
    }

    fn invalid_type(unexpected: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(format_args!("{} is needed, but this is {}", needed(expected), found(unexpected)))
    }

    fn invalid_value(unexpected: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_type(unexpected, expected)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::new(format_args!("{} is needed, but this has {length}", needed(expected)))
    }

    fn missing_field(name: &'static str) -> Self {
        let fault = Fault::new(Code::MissingAttribute, "an attribute is missing");
        fault.detail(format_args!("`{name}` is required")).into()
    }

    fn unknown_field(name: &str, expected: &'static [&'static str]) -> Self {
        Self::unexpected(name, expected)
    }

    fn unknown_variant(name: &str, expected: &'static [&'static str]) -> Self {
        Self::unexpected(name, expected)
    }
}

impl Misfit {
    fn unexpected(name: &str, expected: &[&str]) -> Self {
        let fault = Self::new(format_args!("`{}` is not expected here", shorten(name, 60))).fault;
        let choice = || {
            (1..=12)
                .contains(&expected.len())
                .then(|| Help::new(format!("write `{}`", expected.join("` or `"))))
        };
        fault.maybe_help(suggest(name, expected).or_else(choice)).into()
    }
}
