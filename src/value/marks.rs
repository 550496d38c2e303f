//! Sensitive and ephemeral marks. A mark sits on one value, at any depth.

use std::ops::{BitOr, BitOrAssign};
use std::sync::Arc;

use super::Value;
use super::repr::Repr;
use crate::diagnostic::descend;
use crate::types::PathStep;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Marks(u8);

impl Marks {
    pub const NONE: Marks = Marks(0);
    pub const SENSITIVE: Marks = Marks(1);
    pub const EPHEMERAL: Marks = Marks(2);

    #[inline]
    pub fn any(self) -> bool {
        self != Self::NONE
    }

    pub fn has(self, mark: Marks) -> bool {
        self.0 & mark.0 != 0
    }

    pub fn without(self, mark: Marks) -> Marks {
        Marks(self.0 & !mark.0)
    }
}

impl BitOr for Marks {
    type Output = Marks;

    #[inline]
    fn bitor(self, other: Marks) -> Marks {
        Marks(self.0 | other.0)
    }
}

impl BitOrAssign for Marks {
    #[inline]
    fn bitor_assign(&mut self, other: Marks) {
        self.0 |= other.0;
    }
}

impl Value {
    /// The same value, marked so that neither it nor anything computed from it is shown.
    pub fn sensitive(self) -> Self {
        self.with_marks(Marks::SENSITIVE)
    }

    /// Whether the value itself is sensitive.
    pub fn is_sensitive(&self) -> bool {
        self.marks().has(Marks::SENSITIVE)
    }

    /// Whether it, or anything inside it, is sensitive.
    pub fn holds_sensitive(&self) -> bool {
        self.deep_marks().has(Marks::SENSITIVE)
    }

    /// Whether it, or anything inside it, is sensitive or ephemeral.
    pub fn holds_hidden(&self) -> bool {
        self.deep_marks().any()
    }

    /// The same value with no mark at any depth. This is the one way to read a secret.
    pub fn revealed(&self) -> Value {
        let bare = self.bare();
        match bare.container() {
            Some(container) if container.summary().marks.any() => {
                let copy = || container.with_items(container.items().iter().map(Value::revealed).collect());
                descend(container.depth(), || match container.derived() {
                    Some(derived) => derived.revealed.get_or_init(copy).clone(),
                    None => copy(),
                })
            }
            _ => bare.clone(),
        }
    }

    /// The value with a null in place of each ephemeral part. Unknowns keep only their type.
    pub(crate) fn ephemeral_as_null(&self) -> Value {
        let lasting = match self.bare().container() {
            _ if !self.is_known() => Value::unknown(&self.ty()),
            _ if self.marks().has(Marks::EPHEMERAL) => Value::null(&self.ty()),
            Some(container) if container.summary().has_unknown || self.deep_marks().has(Marks::EPHEMERAL) => {
                container.with_items(container.items().iter().map(Value::ephemeral_as_null).collect())
            }
            _ => self.bare().clone(),
        };
        lasting.with_marks(self.marks().without(Marks::EPHEMERAL))
    }

    /// Follows a path as far as no mark is in the way. Gives the steps that were taken, and the part reached.
    pub(crate) fn follow_unmarked<'p>(&self, path: &'p [PathStep]) -> (&'p [PathStep], &Value) {
        let mut part = self;
        for (taken, step) in path.iter().enumerate() {
            let next = match step {
                PathStep::Attribute(key) | PathStep::Key(key) => {
                    part.as_mapping().and_then(|entries| entries.get(key))
                }
                PathStep::Index(index) => part.as_sequence().and_then(|items| items.get(*index)),
                PathStep::Element => None,
            };
            let Some(next) = next else { return (&path[..taken], part) };
            part = next;
        }
        (path, part)
    }

    /// The marks on the value itself.
    #[inline]
    pub(crate) fn marks(&self) -> Marks {
        if let Repr::Marked(marks, _) = self.0 { marks } else { Marks::NONE }
    }

    /// The marks on the value and on everything inside it.
    #[inline]
    pub(crate) fn deep_marks(&self) -> Marks {
        self.marks() | self.bare().container().map_or(Marks::NONE, |container| container.summary().marks)
    }

    /// The value without its own marks. Its elements keep theirs.
    #[inline]
    pub(crate) fn bare(&self) -> &Value {
        if let Repr::Marked(_, inner) = &self.0 { inner } else { self }
    }

    /// The value with `marks` added to its own.
    #[inline]
    pub(crate) fn with_marks(self, marks: Marks) -> Value {
        if marks.any() { self.marked(marks) } else { self }
    }

    #[cold]
    fn marked(self, marks: Marks) -> Value {
        Value(match self.0 {
            Repr::Marked(own, inner) => Repr::Marked(own | marks, inner),
            _ => Repr::Marked(marks, Arc::new(self)),
        })
    }
}
