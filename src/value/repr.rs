use std::sync::Arc;

use super::container::{Container, Shape};
use super::{Mapping, Marks, Number, Unknown};
use crate::diagnostic::descend;
use crate::text::Str;
use crate::types::Type;

/// A value of the language. It is immutable, and cheap to clone and to share between threads.
///
/// The `as_*` methods give `None` for a value that is null, unknown or sensitive, so a secret is
/// never read by accident. `Display` prints as OpenTofu's console does, and hides secrets too.
#[derive(Clone)]
pub struct Value(pub(super) Repr);

#[derive(Clone)]
// With a tag of one byte, each copy reads across fresh stores of other sizes, and the processor stalls.
#[repr(u64)]
pub(super) enum Repr {
    Bool(bool),
    Number(Number),
    String(Str),
    Container(Container),
    Null(Type),
    /// `None` is the unknown of no type. Every failed expression yields one, so it allocates nothing.
    Unknown(Option<Arc<Unknown>>),
    /// The inner value is never itself `Marked`.
    Marked(Marks, Arc<Value>),
}

const _: () = assert!(size_of::<Value>() <= 24);

/// What a [`Value`] is, for matching on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum View<'a> {
    /// Null, of any type.
    Null,
    /// A value that is not known yet.
    Unknown,
    /// A sensitive or ephemeral value. [`Value::revealed`] uncovers it.
    Hidden,
    /// A bool.
    Bool(bool),
    /// A number.
    Number(&'a Number),
    /// A string.
    String(&'a Str),
    /// A list: elements of one type, in order.
    List(&'a [Value]),
    /// A set: distinct elements of one type, sorted.
    Set(&'a [Value]),
    /// A tuple: elements of any types, in order.
    Tuple(&'a [Value]),
    /// A map: values of one type, by key.
    Map(Mapping<'a>),
    /// An object: values of any types, by name.
    Object(Mapping<'a>),
}

impl Value {
    /// The bare `null`, which has no type.
    pub const NULL: Value = Value(Repr::Null(Type::Dynamic));

    /// An unknown about which nothing is known, not even its type.
    pub const UNKNOWN: Value = Value(Repr::Unknown(None));

    /// A null of the given type, as `tostring(null)` is.
    pub fn null(ty: &Type) -> Self {
        Self(Repr::Null(ty.erased().required()))
    }

    /// What the value is.
    #[inline]
    pub fn view(&self) -> View<'_> {
        match &self.0 {
            Repr::Null(_) => View::Null,
            Repr::Unknown(_) => View::Unknown,
            Repr::Marked(..) => View::Hidden,
            Repr::Bool(flag) => View::Bool(*flag),
            Repr::Number(number) => View::Number(number),
            Repr::String(text) => View::String(text),
            Repr::Container(container) => container.view(),
        }
    }

    /// The value's type. That of a tuple or an object is worked out when first asked for.
    pub fn ty(&self) -> Type {
        match &self.0 {
            Repr::Bool(_) => Type::Bool,
            Repr::Number(_) => Type::Number,
            Repr::String(_) => Type::String,
            Repr::Container(container) => container.ty(),
            Repr::Null(ty) => ty.clone(),
            Repr::Unknown(unknown) => unknown.as_ref().map_or(Type::Dynamic, |unknown| unknown.ty().clone()),
            Repr::Marked(_, inner) => inner.ty(),
        }
    }

    /// Whether it is null, sensitive or not.
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self.bare().0, Repr::Null(_))
    }

    /// Whether the value itself is known. Its elements may still be unknown.
    #[inline]
    pub fn is_known(&self) -> bool {
        !matches!(self.bare().0, Repr::Unknown(_))
    }

    /// Whether it holds no unknown at any depth.
    #[inline]
    pub fn is_wholly_known(&self) -> bool {
        match &self.bare().0 {
            Repr::Unknown(_) => false,
            Repr::Container(container) => !container.summary().has_unknown,
            _ => true,
        }
    }

    /// Whether it holds no unknown and no mark, at any depth.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        match &self.0 {
            Repr::Unknown(_) | Repr::Marked(..) => false,
            Repr::Container(container) => {
                !container.summary().has_unknown && !container.summary().marks.any()
            }
            _ => true,
        }
    }

    /// Whether it is a bare null or an unknown of no type.
    #[inline]
    pub(crate) fn is_untyped(&self) -> bool {
        match &self.bare().0 {
            Repr::Null(ty) => matches!(ty, Type::Dynamic),
            Repr::Unknown(unknown) => unknown.as_ref().is_none_or(|unknown| *unknown.ty() == Type::Dynamic),
            _ => false,
        }
    }

    /// The bool, if it is one.
    #[inline]
    pub fn as_bool(&self) -> Option<bool> {
        if let Repr::Bool(flag) = self.0 { Some(flag) } else { None }
    }

    /// The number, if it is one.
    #[inline]
    pub fn as_number(&self) -> Option<&Number> {
        if let Repr::Number(number) = &self.0 { Some(number) } else { None }
    }

    /// The text, if it is a string.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        self.as_string().map(Str::as_str)
    }

    /// The string, if it is one.
    #[inline]
    pub fn as_string(&self) -> Option<&Str> {
        if let Repr::String(text) = &self.0 { Some(text) } else { None }
    }

    /// The elements of a list, a set or a tuple.
    #[inline]
    pub fn as_sequence(&self) -> Option<&[Value]> {
        self.container().filter(|container| container.keys().is_none()).map(Container::items)
    }

    /// The entries of a map or an object.
    #[inline]
    pub fn as_mapping(&self) -> Option<Mapping<'_>> {
        self.container()?.mapping()
    }

    /// The elements of a sequence, or the values of a mapping.
    #[inline]
    pub(crate) fn elements(&self) -> Option<&[Value]> {
        self.container().map(Container::items)
    }

    /// The element type of a known list, set or map.
    pub(crate) fn element_type(&self) -> Option<&Type> {
        match self.container()?.shape() {
            Shape::List(element) | Shape::Set(element) | Shape::Map(element) => Some(element),
            Shape::Structure(_) => None,
        }
    }

    #[inline]
    pub(super) fn container(&self) -> Option<&Container> {
        if let Repr::Container(container) = &self.0 { Some(container) } else { None }
    }

    /// Roughly the bytes that it would take if none of its parts were shared.
    #[inline]
    pub(crate) fn weight(&self) -> usize {
        size_of::<Value>().saturating_add(match &self.bare().0 {
            Repr::String(text) => text.len(),
            Repr::Container(container) => container.summary().weight,
            Repr::Number(number) if !number.is_inline() => 96,
            _ => 0,
        })
    }

    /// Roughly the bytes that it takes without its elements' own parts.
    #[inline]
    pub(crate) fn own_weight(&self) -> usize {
        match self.bare().container() {
            Some(container) => container.own_weight(),
            None => self.weight(),
        }
    }

    /// How many containers nest inside each other in it.
    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.bare().container().map_or(0, Container::depth)
    }

    /// Whether the value is one of those that `ty` describes.
    ///
    /// Null fits every type, an empty collection fits every collection of its kind, and an unknown
    /// fits if it may turn out to.
    pub fn fits(&self, ty: &Type) -> bool {
        descend(self.depth(), || self.fits_here(ty))
    }

    fn fits_here(&self, ty: &Type) -> bool {
        let all_fit = |items: &[Value], ty| items.iter().all(|item| item.fits(ty));
        match (self.bare().view(), ty) {
            (_, Type::Never) => false,
            (_, Type::Any) | (View::Null, _) => true,
            (_, Type::Union(alternatives)) => alternatives.iter().any(|ty| self.fits(ty)),
            (View::Unknown, _) => self.ty().may_equal(ty),
            (View::Bool(_), Type::Bool)
            | (View::Number(_), Type::Number)
            | (View::String(_), Type::String) => true,
            (View::List(items), Type::List(element)) | (View::Set(items), Type::Set(element)) => {
                all_fit(items, element)
            }
            (View::Map(entries), Type::Map(element)) => all_fit(entries.values(), element),
            (View::Tuple(items), Type::Tuple(tuple)) => {
                items.len() >= tuple.items().len()
                    && items
                        .iter()
                        .enumerate()
                        .all(|(index, item)| tuple.get(index).is_some_and(|ty| item.fits(ty)))
            }
            (View::Object(entries), Type::Object(object)) => {
                object.attributes().all(|(name, _)| entries.get(name).is_some())
                    && entries.iter().all(|(name, item)| {
                        object.get(name).or(object.rest()).is_some_and(|ty| item.fits(ty))
                    })
            }
            _ => false,
        }
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(flag: bool) -> Self {
        Self(Repr::Bool(flag))
    }
}

macro_rules! from_scalars {
    ($variant:ident: $($scalar:ty),*) => {$(
        impl From<$scalar> for Value {
            #[inline]
            fn from(scalar: $scalar) -> Self {
                Self(Repr::$variant(scalar.into()))
            }
        }
    )*};
}

from_scalars!(Number: Number, i32, i64, u32, u64, usize);
from_scalars!(String: Str, &str, String);
