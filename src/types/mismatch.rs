use std::fmt::{self, Display, Formatter};

use super::Type;
use crate::diagnostic::{Code, Fault, Help, closest, shorten};
use crate::text::Str;

/// Why a value or a type does not convert, and where inside it. It holds no text until it is shown.
#[derive(Clone, Debug)]
pub(crate) struct Mismatch(Box<(Problem, Vec<PathStep>)>);

#[derive(Clone, Debug)]
pub(crate) enum Problem {
    /// No value of the one type converts to the other.
    Kind { wanted: Type, found: Type },
    /// This string does not spell a number or a bool.
    Spelling { wanted: Type, found: Str },
    /// A required attribute is absent. `found` are the keys that the type has no use for.
    Missing { name: Str, found: Vec<Str> },
    /// A tuple has the wrong length.
    Length { wanted: usize, found: usize },
    /// The elements of a collection have no common type.
    Mixed,
}

/// One step from a value to a part of it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PathStep {
    Attribute(Str),
    Key(Str),
    Index(usize),
    /// Each element, or one that has no index.
    Element,
}

impl Mismatch {
    pub fn kind(wanted: &Type, found: &Type) -> Self {
        Problem::Kind { wanted: wanted.clone(), found: found.clone() }.into()
    }

    /// Places the mismatch one step further inside.
    pub fn within(mut self, step: PathStep) -> Self {
        self.0.1.insert(0, step);
        self
    }

    pub fn problem(&self) -> &Problem {
        &self.0.0
    }

    /// The steps from the whole value to the part at fault.
    pub fn path(&self) -> &[PathStep] {
        &self.0.1
    }

    /// The mismatch as a fault, with advice where the mistake is a frequent one.
    pub fn into_fault(self, code: Code, summary: &'static str) -> Fault {
        let is_element = matches!(self.path().last(), Some(PathStep::Element | PathStep::Index(_)));
        let help = match self.problem() {
            Problem::Missing { name, found } => closest(name, found).map(|given| {
                Help::new(format_args!("is `{given}` meant to be `{name}`?")).renaming(&given, name)
            }),
            Problem::Kind { wanted, found } if wanted.is_primitive() && found.is_sequence() && is_element => {
                Some("use `flatten(…)` to make one list of nested ones".into())
            }
            Problem::Kind { wanted: Type::Bool, found } if found.is_sequence() => {
                Some("use `alltrue(…)` or `anytrue(…)` on a list of bools, or test `length(…) > 0`".into())
            }
            Problem::Kind { wanted, found } if wanted.is_primitive() && found.is_sequence() => {
                Some("use `one(…)` to take the only element, or `join(…)` to make one string of all".into())
            }
            Problem::Kind { wanted: Type::String, found } if found.is_mapping() => {
                Some("pick one attribute, or use `jsonencode(…)` to make text of the whole".into())
            }
            Problem::Kind { wanted: Type::Bool, found } if found.is_mapping() => {
                Some("to test whether it is set, write `… != null`".into())
            }
            Problem::Kind { wanted: Type::List(_) | Type::Set(_), found } if found.is_primitive() => {
                Some("to make a list of one element, put it in brackets: `[…]`".into())
            }
            Problem::Kind { wanted: Type::List(_) | Type::Set(_), found } if found.is_mapping() => {
                Some("take its `keys(…)` or its `values(…)`".into())
            }
            Problem::Kind { wanted: Type::Bool, found: Type::Number } => {
                Some("compare it, as in `n > 0`".into())
            }
            Problem::Kind { wanted: Type::Number, found: Type::Bool } => {
                Some("write `condition ? 1 : 0`".into())
            }
            _ => None,
        };
        Fault::new(code, summary).detail(&self).maybe_help(help)
    }
}

impl From<Problem> for Mismatch {
    #[cold]
    fn from(problem: Problem) -> Self {
        Self(Box::new((problem, Vec::new())))
    }
}

impl From<Mismatch> for Fault {
    fn from(mismatch: Mismatch) -> Self {
        mismatch.into_fault(Code::TypeMismatch, "the value has the wrong type")
    }
}

impl Display for Mismatch {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.path().is_empty() {
            write!(f, "at {}: ", PathStep::spell(self.path()))?;
        }
        self.problem().fmt(f)
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Problem::Kind { wanted, found } if wanted.noun() == found.noun() => {
                write!(f, "{} is needed, but this is {}", wanted.brief(), found.brief())
            }
            Problem::Kind { wanted, found } => {
                write!(f, "{} is needed, but this is {}", wanted.noun(), found.in_words())
            }
            Problem::Spelling { wanted, found } => {
                write!(f, "{:?} is not {}", shorten(found, 40), wanted.noun())
            }
            Problem::Missing { name, .. } => write!(f, "the attribute `{name}` is required"),
            Problem::Length { wanted, found } => {
                write!(f, "{wanted} elements are needed, but there are {found}")
            }
            Problem::Mixed => f.write_str("the elements have no common type"),
        }
    }
}

impl PathStep {
    /// A path as it would be written after a name: `["db"].rules[2].port`.
    pub fn spell(path: &[PathStep]) -> String {
        let spell = |step: &PathStep| match step {
            PathStep::Attribute(name) if crate::syntax::is_identifier(name) => format!(".{name}"),
            PathStep::Attribute(key) | PathStep::Key(key) => format!("[{:?}]", shorten(key, 40)),
            PathStep::Index(index) => format!("[{index}]"),
            PathStep::Element => "[*]".to_owned(),
        };
        path.iter().map(spell).collect()
    }
}
