use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer};

use super::{Fault, did_you_mean, shorten};

macro_rules! codes {
    ($($(#[doc = $doc:literal])+ $variant:ident = $name:literal,)*) => {
        /// The kind of a diagnostic. Its [name](Code::name) is stable, and `# hclx:ignore` takes it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $doc])+ $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub(crate) const NAMES: &[&str] = &[$($name),*];

            /// What it means, in one sentence.
            pub fn description(self) -> &'static str {
                match self {
                    $(Code::$variant => concat!($($doc),+).trim_ascii_start(),)*
                }
            }

            /// The name that reports show, such as `missing-attribute`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Code::$variant => $name,)*
                }
            }
        }
    };
}

codes! {
    /// A file or folder cannot be read.
    Unreadable = "unreadable",
    /// A file is neither UTF-8 nor UTF-16 with a byte order mark.
    Encoding = "encoding",
    /// The text is not valid HCL or JSON.
    Syntax = "syntax",
    /// A name is defined twice.
    Duplicate = "duplicate",
    /// A name is used but never declared.
    Undeclared = "undeclared",
    /// Definitions depend on each other in a circle.
    Cycle = "cycle",
    /// A block has the wrong labels, lacks an argument, or has one that it does not take.
    InvalidBlock = "invalid-block",
    /// A child module cannot be loaded, or is called with the wrong arguments.
    InvalidModuleCall = "invalid-module-call",
    /// `count`, `for_each` or `enabled` has a value that it cannot take.
    InvalidRepetition = "invalid-repetition",
    /// A required variable has no value.
    MissingVariable = "missing-variable",
    /// A value is given for a variable that is not declared.
    UnknownVariable = "unknown-variable",
    /// A variable's value does not fit its type.
    InvalidVariable = "invalid-variable",
    /// A state file is encrypted or malformed.
    InvalidState = "invalid-state",
    /// An override names what cannot be overridden, or its value does not fit.
    InvalidOverride = "invalid-override",
    /// An output's value does not fit its type.
    InvalidOutput = "invalid-output",
    /// An output would show a sensitive or ephemeral value.
    SensitiveOutput = "sensitive-output",
    /// An ephemeral value is given to an argument that is saved in the state.
    EphemeralArgument = "ephemeral-argument",
    /// A `validation`, a `precondition` or a `check` does not hold.
    ConditionFailed = "condition-failed",
    /// A type constraint is malformed.
    InvalidType = "invalid-type",
    /// An object has no attribute of that name, or a map no such key.
    MissingAttribute = "missing-attribute",
    /// An index is out of range, or the value cannot be indexed that way.
    InvalidIndex = "invalid-index",
    /// Null stands where a value is needed.
    NullValue = "null-value",
    /// A value does not convert to the type that is needed.
    TypeMismatch = "type-mismatch",
    /// An operator cannot work on its operands.
    InvalidOperand = "invalid-operand",
    /// A condition is not a bool.
    InvalidCondition = "invalid-condition",
    /// The results of a conditional have no common type.
    InconsistentBranches = "inconsistent-branches",
    /// A value in a template cannot become text.
    InvalidInterpolation = "invalid-interpolation",
    /// An object's key is not a string, or is ambiguous.
    InvalidKey = "invalid-key",
    /// A `for` expression makes one key twice.
    DuplicateKey = "duplicate-key",
    /// A loop, a splat or `...` runs over something that has no elements.
    NotIterable = "not-iterable",
    /// No function has that name.
    UnknownFunction = "unknown-function",
    /// A call has too few or too many arguments.
    ArgumentCount = "argument-count",
    /// A function cannot work on one of its arguments.
    InvalidArgument = "invalid-argument",
    /// A function failed for a reason that lies in no single argument.
    CallFailed = "call-failed",
    /// A provider crashed, hung or broke its own declarations.
    ProviderFailure = "provider-failure",
    /// A plugin that a module declares is not installed, so its calls are unknown.
    MissingProvider = "missing-provider",
    /// One of the limits on size, depth, memory or steps was passed.
    Limit = "limit",
    /// The evaluation was cancelled.
    Cancelled = "cancelled",
    /// A plan fails if the optional variables keep their defaults.
    FailsWithDefaults = "fails-with-defaults",
    /// A value that the code announces can be null reaches a use that fails on null.
    PossibleNull = "possible-null",
    /// An instance of a resource or a module is read where it may not exist.
    MissingInstance = "missing-instance",
    /// `==` or `!=` compares types that are never equal.
    NeverEqual = "never-equal",
    /// An argument of `try` or `can` can never succeed.
    NeverSucceeds = "never-succeeds",
    /// A splat stands on a map, which it wraps and does not run over.
    SplatOverMap = "splat-over-map",
    /// An attribute is dropped on its way into a variable whose type does not have it.
    DroppedAttribute = "dropped-attribute",
    /// Something is used that its provider or its module has deprecated.
    Deprecated = "deprecated",
    /// `count`, or the keys of `for_each`, depend on what only an apply can tell.
    UnknownRepetition = "unknown-repetition",
    /// Nothing refers to a variable, a local or a data source.
    Unused = "unused",
    /// An ignore comment names no code, or one that does not exist.
    InvalidIgnore = "invalid-ignore",
    /// An ignore comment silences nothing.
    UnusedIgnore = "unused-ignore",
    /// A slice stands in a file that OpenTofu must also read.
    NonPortable = "non-portable",
}

impl Code {
    /// Whether an error of this kind means that a part of the source was never understood.
    pub(crate) fn leaves_text_unread(self) -> bool {
        matches!(self, Code::Unreadable | Code::Encoding | Code::Syntax | Code::Limit)
    }

    /// Whether a fault of this kind ends the evaluation, even inside `try` and `can`.
    pub(crate) fn is_fatal(self) -> bool {
        matches!(self, Code::Limit | Code::Cancelled | Code::ProviderFailure)
    }
}

impl FromStr for Code {
    type Err = Fault;

    fn from_str(name: &str) -> Result<Self, Fault> {
        Code::ALL.iter().copied().find(|code| code.name() == name).ok_or_else(|| {
            Fault::new(Code::Undeclared, "there is no such code")
                .detail(format_args!("no code is named `{}`", shorten(name, 60)))
                .maybe_help(did_you_mean(name, Code::NAMES))
        })
    }
}

/// Reads a code from its name.
impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        name.parse().map_err(|_| de::Error::unknown_variant(&name, Code::NAMES))
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
