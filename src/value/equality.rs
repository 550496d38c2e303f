use std::hash::{Hash, Hasher};

use super::container::{Container, Shape};
use super::repr::Repr;
use super::{Value, View};
use crate::diagnostic::descend;

impl Value {
    /// What the language's `==` says, ignoring marks: `None` if it depends on an unknown.
    #[inline]
    pub(crate) fn equals(&self, other: &Value) -> Option<bool> {
        match (&self.0, &other.0) {
            (Repr::String(a), Repr::String(b)) => Some(a == b),
            (Repr::Number(a), Repr::Number(b)) => Some(a == b),
            (Repr::Bool(a), Repr::Bool(b)) => Some(a == b),
            _ => self.equals_in_general(other),
        }
    }

    fn equals_in_general(&self, other: &Value) -> Option<bool> {
        match (self.bare().view(), other.bare().view()) {
            (View::Null, View::Null) => Some(true),
            (View::Null, _) => other.is_certainly_not_null().then_some(false),
            (_, View::Null) => self.is_certainly_not_null().then_some(false),
            _ if (self.deep_marks() | other.deep_marks()).any() => self.revealed().equals(&other.revealed()),
            (View::Unknown, View::Unknown) => None,
            (View::Unknown, _) => (!self.may_become(other)).then_some(false),
            (_, View::Unknown) => (!other.may_become(self)).then_some(false),
            _ if self.is_wholly_known() && other.is_wholly_known() => Some(self == other),
            _ => self.equals_partly_known(other),
        }
    }

    fn equals_partly_known(&self, other: &Value) -> Option<bool> {
        let (ty, other_ty) = (self.ty(), other.ty());
        if self.holds_untyped_unknown() || other.holds_untyped_unknown() {
            return (!ty.conforms_to(&other_ty) && !other_ty.conforms_to(&ty)).then_some(false);
        }
        let (Some(a), Some(b)) = (self.container(), other.container()) else { return Some(false) };
        if ty != other_ty || a.keys() != b.keys() {
            return Some(false);
        }
        if matches!(a.shape(), Shape::Set(_)) {
            return a.items().iter().chain(b.items()).all(Value::is_known).then_some(false);
        }
        if a.items().len() != b.items().len() {
            return Some(false);
        }
        let mut verdicts = a.items().iter().zip(b.items()).map(|(a, b)| a.equals(b));
        verdicts.find(|verdict| *verdict != Some(true)).unwrap_or(Some(true))
    }

    /// True only if nothing can tell the two apart. To stay quick, it compares large containers by address.
    pub(crate) fn is_identical(&self, other: &Value) -> bool {
        match (&self.0, &other.0) {
            (Repr::Container(a), Repr::Container(b)) if a.is_same(b) => true,
            (Repr::Container(a), Repr::Container(b)) => {
                !self.is_large()
                    && self == other
                    && a.items().iter().zip(b.items()).all(|(a, b)| a.is_identical(b))
            }
            (Repr::Number(a), Repr::Number(b)) => a.is_identical(b),
            (Repr::String(a), Repr::String(b)) => std::ptr::eq(a.as_str(), b.as_str()) || a == b,
            (Repr::Marked(a_marks, a), Repr::Marked(b_marks, b)) => a_marks == b_marks && a.is_identical(b),
            _ => self == other,
        }
    }

    pub(super) fn is_same_container(&self, other: &Value) -> bool {
        self.container().zip(other.container()).is_some_and(|(a, b)| a.is_same(b))
    }

    fn holds_untyped_unknown(&self) -> bool {
        match self.elements() {
            _ if self.is_wholly_known() => false,
            Some(items) => items.iter().any(Value::holds_untyped_unknown),
            None => self.ty().has_placeholder(),
        }
    }
}

/// Two values are the same when their types, marks and contents are. Unlike the language's `==`,
/// this tells nulls of different types apart, and finds an unknown equal to itself.
impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Bool(a), Repr::Bool(b)) => a == b,
            (Repr::Number(a), Repr::Number(b)) => a == b,
            (Repr::String(a), Repr::String(b)) => a == b,
            (Repr::Container(a), Repr::Container(b)) => same_container(a, b),
            (Repr::Null(a), Repr::Null(b)) => a == b,
            (Repr::Unknown(a), Repr::Unknown(b)) => a == b,
            (Repr::Marked(a_marks, a), Repr::Marked(b_marks, b)) => a_marks == b_marks && a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

fn same_container(a: &Container, b: &Container) -> bool {
    let same_kind = match (a.shape(), b.shape()) {
        (Shape::List(a), Shape::List(b))
        | (Shape::Set(a), Shape::Set(b))
        | (Shape::Map(a), Shape::Map(b)) => a == b,
        (Shape::Structure(_), Shape::Structure(_)) => true,
        _ => false,
    };
    a.is_same(b) || (same_kind && a.keys() == b.keys() && descend(a.depth(), || a.items() == b.items()))
}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::Bool(flag) => flag.hash(state),
            Repr::Number(number) => number.hash(state),
            Repr::String(text) => text.hash(state),
            Repr::Container(container) => descend(container.depth(), || {
                (container.keys().map(|keys| &**keys), container.items()).hash(state)
            }),
            Repr::Null(_) | Repr::Unknown(_) => state.write_u8(2),
            Repr::Marked(_, inner) => inner.hash(state),
        }
    }
}
