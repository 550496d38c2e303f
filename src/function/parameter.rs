use std::borrow::Cow;

use crate::types::Type;

/// How many arguments a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arity {
    /// Exactly one.
    Required,
    /// One or none. Only optional parameters may follow.
    Optional,
    /// Any number. It is the last parameter.
    Variadic,
}

/// One parameter of a function, and what the call wrapper does with its argument.
///
/// By default the argument is converted to the type; null is an error; an unknown makes the result
/// unknown without a call; and marks at any depth come off the argument and go onto the result.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub(super) name: Cow<'static, str>,
    pub(super) ty: Type,
    pub(super) arity: Arity,
    pub(super) takes_null: bool,
    pub(super) takes_untyped: bool,
    pub(super) takes_bare_null: bool,
    pub(super) unknowns: Unknowns,
    pub(super) marks: MarkHandling,
    pub(super) is_searched: bool,
    pub(super) reads_only_elements: bool,
}

/// Which unknowns reach the body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Unknowns {
    None,
    Inside,
    All,
}

/// Which marks the wrapper moves from the argument to the result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MarkHandling {
    MoveAll,
    MoveOuter,
    Leave,
}

impl Parameter {
    /// A required parameter. In `ty`, [`Type::Dynamic`] stands for any type.
    pub fn new(name: impl Into<Cow<'static, str>>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
            arity: Arity::Required,
            takes_null: false,
            takes_untyped: false,
            takes_bare_null: false,
            unknowns: Unknowns::Inside,
            marks: MarkHandling::MoveAll,
            is_searched: false,
            reads_only_elements: false,
        }
    }

    /// Sets the name.
    pub fn named(self, name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the type that the argument is converted to.
    pub fn of(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    /// Sets how many arguments it takes.
    pub fn with_arity(self, arity: Arity) -> Self {
        Self { arity, ..self }
    }

    /// Lets null through to the body.
    pub fn nullable(self) -> Self {
        Self { takes_null: true, ..self }
    }

    /// Lets an unknown through to the body.
    pub fn unknown(self) -> Self {
        Self { unknowns: Unknowns::All, ..self }
    }

    /// Lets a value of no type reach the rule and the body, which otherwise gives an unknown of no type.
    pub fn untyped(self) -> Self {
        Self { takes_untyped: true, ..self }
    }

    /// Lets a bare null reach the body, though no unknown of no type does.
    pub(crate) fn bare_null(self) -> Self {
        Self { takes_bare_null: true, ..self }
    }

    /// Makes the result unknown, without a call, if the argument holds an unknown at any depth.
    pub fn wholly_known(self) -> Self {
        Self { unknowns: Unknowns::None, ..self }
    }

    /// Moves only the argument's own marks to the result. Its elements keep theirs.
    pub(crate) fn shallow(self) -> Self {
        Self { marks: MarkHandling::MoveOuter, ..self }
    }

    /// Leaves all marks to the body, which must see to it that none is lost.
    pub(crate) fn marked(self) -> Self {
        Self { marks: MarkHandling::Leave, ..self }
    }

    /// Charges no steps for the argument's size. The body counts what it really visits.
    pub(crate) fn searched(self) -> Self {
        Self { is_searched: true, ..self }
    }

    /// Lets a tuple stand for the list, if its elements need no conversion. The body must not ask for its type.
    pub(crate) fn elements(self) -> Self {
        Self { reads_only_elements: true, ..self }
    }

    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The type that the argument is converted to.
    pub fn ty(&self) -> &Type {
        &self.ty
    }

    /// How many arguments it takes.
    pub fn arity(&self) -> Arity {
        self.arity
    }

    /// Whether the argument may be null.
    pub fn is_nullable(&self) -> bool {
        self.takes_null
    }
}
