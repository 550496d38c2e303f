//! Lists, sets, maps, tuples and objects. Each is a single allocation.

use std::fmt;
use std::sync::OnceLock;

use triomphe::ThinArc;

use super::derived::{Derived, LARGE};
use super::repr::Repr;
use super::{Marks, Value, View};
use crate::diagnostic::{SHALLOW, descend};
use crate::text::{Keys, Str};
use crate::types::{ObjectType, Problem, Type};

#[derive(Clone)]
pub(super) struct Container(ThinArc<Header, Value>);

struct Header {
    /// Present for a map or an object.
    keys: Option<Keys>,
    summary: Summary,
    shape: Shape,
    /// Present for a large container.
    derived: Option<Box<Derived>>,
}

#[derive(Clone)]
pub(super) enum Shape {
    List(Type),
    Set(Type),
    Map(Type),
    /// A tuple or an object, with its type once someone has asked for it.
    Structure(OnceLock<Type>),
}

/// Facts about all of a container's contents, computed once when it is made.
#[derive(Clone, Copy)]
pub(super) struct Summary {
    pub weight: usize,
    pub depth: u32,
    pub has_unknown: bool,
    pub marks: Marks,
    pub irregular: Irregular,
}

/// Where in a container, at any depth, there may be a null or a number that is not inline.
///
/// It is a small set of places: "an element of a sequence or a map", and attributes by their position.
#[derive(Clone, Copy, Default)]
pub(crate) struct Irregular(u16);

impl Irregular {
    pub const ELEMENT: Self = Self(1 << 15);

    #[inline]
    pub fn attribute(position: usize) -> Self {
        Self(1 << (position % 15))
    }

    pub fn has(self, place: Self) -> bool {
        self.0 & place.0 != 0
    }
}

impl Summary {
    /// Takes in that of an element. Gives the element's weight, apart from its place in this container.
    #[inline]
    fn include(&mut self, inner: &Summary) -> usize {
        self.depth = self.depth.max(inner.depth + 1);
        self.has_unknown |= inner.has_unknown;
        self.marks |= inner.marks;
        self.irregular.0 |= inner.irregular.0;
        inner.weight
    }

    /// The same for an element that is null, unknown, marked or a number on the heap.
    fn include_unusual(&mut self, item: &Value, place: Irregular) -> usize {
        self.has_unknown |= !item.is_known();
        self.marks |= item.marks();
        self.irregular.0 |= place.0;
        match item.bare().container() {
            Some(container) => self.include(container.summary()),
            None => item.weight() - size_of::<Value>(),
        }
    }
}

/// An iterator whose values can be read before they are moved, such as `Vec::drain`.
pub(crate) trait Items: ExactSizeIterator<Item = Value> + AsRef<[Value]> {}

impl<I: ExactSizeIterator<Item = Value> + AsRef<[Value]>> Items for I {}

impl Container {
    #[inline]
    pub fn make(shape: Shape, keys: Option<Keys>, items: impl Items) -> Value {
        Value(Repr::Container(Self::new(shape, keys, items)))
    }

    #[inline(always)]
    pub fn new(shape: Shape, keys: Option<Keys>, items: impl Items) -> Self {
        debug_assert!(keys.as_ref().is_none_or(|keys| keys.len() == items.len()));
        let weight =
            size_of::<Header>() + size_of_val(items.as_ref()) + keys.as_ref().map_or(0, Keys::weight);
        let mut summary =
            Summary { weight, depth: 1, has_unknown: false, marks: Marks::NONE, irregular: Irregular(0) };
        let is_object = keys.is_some() && matches!(shape, Shape::Structure(_));
        for (position, item) in items.as_ref().iter().enumerate() {
            let inner_weight = match &item.0 {
                Repr::Bool(_) => 0,
                Repr::Number(number) if number.is_inline() => 0,
                Repr::String(text) => text.len(),
                Repr::Container(container) => summary.include(container.summary()),
                _ => {
                    let place = if is_object { Irregular::attribute(position) } else { Irregular::ELEMENT };
                    summary.include_unusual(item, place)
                }
            };
            summary.weight = summary.weight.saturating_add(inner_weight);
        }
        let header = Header { keys, summary, shape, derived: (summary.weight >= LARGE).then(Box::default) };
        Self(ThinArc::from_header_and_iter(header, items))
    }

    /// A container of the same type and keys, with other elements of the same types.
    pub fn with_items(&self, items: Vec<Value>) -> Value {
        Self::make(self.shape().clone(), self.keys().cloned(), items.into_iter())
    }

    #[inline]
    pub fn items(&self) -> &[Value] {
        &self.0.slice
    }

    #[inline]
    pub fn keys(&self) -> Option<&Keys> {
        self.0.header.header.keys.as_ref()
    }

    #[inline]
    pub fn shape(&self) -> &Shape {
        &self.0.header.header.shape
    }

    #[inline]
    pub fn summary(&self) -> &Summary {
        &self.0.header.header.summary
    }

    #[inline]
    pub fn derived(&self) -> Option<&Derived> {
        self.0.header.header.derived.as_deref()
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.summary().depth as usize
    }

    #[inline]
    pub fn own_weight(&self) -> usize {
        size_of::<Header>() + size_of_val(self.items())
    }

    pub fn is_same(&self, other: &Container) -> bool {
        self.0.as_ptr() == other.0.as_ptr()
    }

    #[inline]
    pub fn mapping(&self) -> Option<Mapping<'_>> {
        Some(Mapping { keys: self.keys()?, values: self.items() })
    }

    #[inline]
    pub fn view(&self) -> View<'_> {
        match (self.shape(), self.mapping()) {
            (Shape::Map(_), Some(entries)) => View::Map(entries),
            (_, Some(entries)) => View::Object(entries),
            (Shape::List(_), None) => View::List(self.items()),
            (Shape::Set(_), None) => View::Set(self.items()),
            (_, None) => View::Tuple(self.items()),
        }
    }

    pub fn ty(&self) -> Type {
        let structure = || {
            let types = self.items().iter().map(Value::ty);
            match self.keys() {
                Some(keys) => ObjectType::new(keys.clone(), types.collect(), Type::Never).into(),
                None => Type::tuple(types),
            }
        };
        match self.shape() {
            Shape::List(element) => Type::list(element.clone()),
            Shape::Set(element) => Type::set(element.clone()),
            Shape::Map(element) => Type::map(element.clone()),
            Shape::Structure(ty) => ty.get_or_init(|| descend(self.depth(), structure)).clone(),
        }
    }

    /// Drops the elements with more stack, and leaves an empty container in their place.
    #[cold]
    fn drop_deep(&mut self) {
        let (depth, shape) = (self.depth(), Shape::Structure(OnceLock::new()));
        let summary = Summary { depth: 1, ..*self.summary() };
        let empty = ThinArc::from_header_and_iter(
            Header { keys: None, summary, shape, derived: None },
            [].into_iter(),
        );
        let deep = std::mem::replace(&mut self.0, empty);
        descend(depth, || drop(deep));
    }
}

impl Drop for Container {
    #[inline]
    fn drop(&mut self) {
        if self.depth() > SHALLOW {
            self.drop_deep();
        }
    }
}

impl Value {
    /// A tuple of these elements.
    pub fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Self::tuple_from(Vec::from_iter(items).into_iter())
    }

    /// An object of these attributes. Of two with one name the last wins.
    pub fn object<K: Into<Str>>(attributes: impl IntoIterator<Item = (K, Value)>) -> Self {
        let (keys, values) =
            Keys::split(attributes.into_iter().map(|(key, value)| (key.into(), value)).collect());
        Self::object_from(keys, values.into_iter())
    }

    #[inline]
    pub(crate) fn tuple_from(items: impl Items) -> Self {
        Container::make(Shape::Structure(OnceLock::new()), None, items)
    }

    /// An object with one value for each of `keys`.
    #[inline]
    pub(crate) fn object_from(keys: Keys, values: impl Items) -> Self {
        Container::make(Shape::Structure(OnceLock::new()), Some(keys), values)
    }

    /// A list. Each item must have the type `element`.
    pub(crate) fn list_of(element: Type, items: Vec<Value>) -> Self {
        debug_assert!(items.iter().all(|item| item.ty() == element));
        Container::make(Shape::List(element), None, items.into_iter())
    }

    /// A `list(string)`.
    pub(crate) fn list_of_strings<S: Into<Str>>(items: impl IntoIterator<Item = S>) -> Self {
        Self::list_of(Type::String, items.into_iter().map(|text| text.into().into()).collect())
    }

    /// A map with one value for each of `keys`. Each must have the type `element`.
    pub(crate) fn map_of(element: Type, keys: Keys, values: Vec<Value>) -> Self {
        debug_assert!(values.iter().all(|value| value.ty() == element));
        Container::make(Shape::Map(element), Some(keys), values.into_iter())
    }

    /// Where a container may hold a null or a number that is not inline.
    pub(crate) fn irregular(&self) -> Irregular {
        self.container().map_or_else(Irregular::default, |container| container.summary().irregular)
    }

    /// The one type that all `items` have, without converting any. Bare nulls and unknowns of no type get that type.
    pub(crate) fn share_type(items: &mut [Value]) -> Result<Type, Problem> {
        let mut typed = items.iter().filter(|item| !item.is_untyped()).map(Value::ty);
        let Some(shared) = typed.next() else { return Ok(Type::Dynamic) };
        if !typed.all(|ty| ty == shared) {
            return Err(Problem::Mixed);
        }
        for item in items.iter_mut().filter(|item| item.is_untyped()) {
            let typed = if item.is_null() { Value::null(&shared) } else { Value::unknown(&shared) };
            *item = typed.with_marks(item.marks());
        }
        Ok(shared)
    }
}

/// The entries of a map or an object, ordered by key.
#[derive(Clone, Copy)]
pub struct Mapping<'a> {
    keys: &'a Keys,
    values: &'a [Value],
}

impl<'a> Mapping<'a> {
    /// The value under `key`.
    #[inline]
    pub fn get(self, key: &str) -> Option<&'a Value> {
        Some(&self.values[self.keys.position(key)?])
    }

    /// The keys, sorted.
    #[inline]
    pub fn keys(self) -> &'a [Str] {
        self.keys
    }

    /// The values, in the order of their keys.
    #[inline]
    pub fn values(self) -> &'a [Value] {
        self.values
    }

    /// Each key with its value.
    pub fn iter(self) -> impl ExactSizeIterator<Item = (&'a Str, &'a Value)> + DoubleEndedIterator + Clone {
        self.keys().iter().zip(self.values)
    }

    /// The number of entries.
    pub fn len(self) -> usize {
        self.values.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(self) -> bool {
        self.values.is_empty()
    }

    /// The key array, for making another mapping with the same keys.
    #[inline]
    pub(crate) fn shared_keys(self) -> &'a Keys {
        self.keys
    }
}

impl fmt::Debug for Mapping<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
