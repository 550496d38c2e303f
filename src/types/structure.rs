//! Tuple and object types.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use super::Type;
use crate::diagnostic::{Location, descend};
use crate::text::{Keys, Str};

/// Facts about a whole type. Structures store theirs, so that no question needs a deep walk.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Measure {
    pub size: u32,
    pub depth: u16,
    pub inexact: bool,
    pub open: bool,
    pub placeholder: bool,
    pub optional: bool,
}

impl Measure {
    pub fn of(ty: &Type) -> Self {
        let leaf = Self { size: 1, ..Self::default() };
        match ty {
            Type::Bool | Type::Number | Type::String => leaf,
            Type::Dynamic => Self { placeholder: true, ..leaf },
            Type::Any => Self { placeholder: true, inexact: true, ..leaf },
            Type::Never => Self { inexact: true, ..leaf },
            Type::List(element) | Type::Set(element) | Type::Map(element) => {
                Self::around([&**element], false)
            }
            Type::Tuple(tuple) => tuple.measure,
            Type::Object(object) => object.measure,
            Type::Union(alternatives) => Self { inexact: true, ..Self::around(alternatives.iter(), false) },
        }
    }

    /// Recurses into the type with enough stack. A host can build a value of any depth.
    #[inline]
    pub fn descend<T>(self, step: impl FnOnce() -> T) -> T {
        descend(self.depth.into(), step)
    }

    fn around<'a>(parts: impl IntoIterator<Item = &'a Type>, open: bool) -> Self {
        let empty = Self { size: 1, depth: 1, inexact: open, open, ..Self::default() };
        parts.into_iter().map(Self::of).fold(empty, |whole, part| Self {
            size: whole.size.saturating_add(part.size),
            depth: whole.depth.max(part.depth.saturating_add(1)),
            inexact: whole.inexact || part.inexact,
            open: whole.open || part.open,
            placeholder: whole.placeholder || part.placeholder,
            optional: whole.optional || part.optional,
        })
    }
}

fn digest(parts: impl Hash) -> u64 {
    foldhash::fast::FixedState::default().hash_one(parts)
}

/// The elements of a tuple type.
pub struct TupleType {
    digest: u64,
    measure: Measure,
    items: Vec<Type>,
    rest: Option<Type>,
    pub(super) element: OnceLock<Type>,
    pub(super) distinct_parts: OnceLock<Box<[Type]>>,
}

impl TupleType {
    pub(super) fn new(items: Vec<Type>, rest: Type) -> Self {
        let rest = (rest != Type::Never).then_some(rest);
        let measure = Measure::around(items.iter().chain(&rest), rest.is_some());
        Self {
            digest: digest((&items, &rest)),
            measure,
            items,
            rest,
            element: OnceLock::new(),
            distinct_parts: OnceLock::new(),
        }
    }

    /// The elements that are certainly there.
    pub fn items(&self) -> &[Type] {
        &self.items
    }

    /// The type of the further elements, when the checker does not know the length.
    pub fn rest(&self) -> Option<&Type> {
        self.rest.as_ref()
    }

    /// The type of the element at `index`, if there can be one.
    pub fn get(&self, index: usize) -> Option<&Type> {
        self.items.get(index).or(self.rest())
    }
}

impl PartialEq for TupleType {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
            && self.measure.descend(|| self.items == other.items && self.rest == other.rest)
    }
}

impl Eq for TupleType {}

impl Drop for TupleType {
    fn drop(&mut self) {
        self.measure.descend(|| self.items.clear());
    }
}

impl Hash for TupleType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest);
    }
}

impl From<TupleType> for Type {
    fn from(tuple: TupleType) -> Self {
        Type::Tuple(Arc::new(tuple))
    }
}

/// The attributes of an object type.
pub struct ObjectType {
    digest: u64,
    measure: Measure,
    keys: Keys,
    types: Vec<Type>,
    rest: Option<Type>,
    /// One flag per key in a type constraint, and otherwise empty.
    optional: Vec<bool>,
    required: OnceLock<Type>,
    pub(super) element: OnceLock<Type>,
    pub(super) distinct_parts: OnceLock<Box<[Type]>>,
    origin: Option<Location>,
    /// True if a type constraint gives the keys, and not a value.
    is_declared: bool,
    /// Where each key is written, if that is known.
    declarations: Option<Arc<[Location]>>,
    is_constructed: bool,
}

impl ObjectType {
    pub(crate) fn new(keys: Keys, types: Vec<Type>, rest: Type) -> Self {
        let rest = (rest != Type::Never).then_some(rest);
        Self {
            digest: digest((&*keys, &types, &rest)),
            measure: Measure::around(types.iter().chain(&rest), rest.is_some()),
            keys,
            types,
            rest,
            optional: Vec::new(),
            required: OnceLock::new(),
            element: OnceLock::new(),
            distinct_parts: OnceLock::new(),
            origin: None,
            is_declared: false,
            declarations: None,
            is_constructed: false,
        }
    }

    /// The same keys and origin with other types, none of them optional.
    pub(crate) fn with_types(&self, types: Vec<Type>, rest: Type) -> Self {
        let mut object = Self::new(self.keys.clone(), types, rest);
        object.origin.clone_from(&self.origin);
        object.is_declared = self.is_declared;
        object.is_constructed = self.is_constructed;
        object.declarations.clone_from(&self.declarations);
        object
    }

    /// Makes it a type constraint, with one flag per key that tells whether the attribute is optional.
    pub(crate) fn with_optional(mut self, optional: Vec<bool>) -> Self {
        self.is_declared = true;
        if optional.contains(&true) {
            self.measure.optional = true;
            self.optional = optional;
        }
        self
    }

    /// Remembers where the attributes were written down, for diagnostics.
    pub(crate) fn declared_at(mut self, origin: Location) -> Self {
        self.origin = Some(origin);
        self
    }

    /// The same for the type of an object constructor.
    pub(crate) fn constructed_at(mut self, brace: Location) -> Self {
        self.is_constructed = true;
        self.declared_at(brace)
    }

    /// Whether it is the type of an object constructor, and not a declared one.
    pub(crate) fn is_constructed(&self) -> bool {
        self.is_constructed
    }

    /// Whether it has the attributes of `each` and of a dynamic block's iterator.
    pub(crate) fn is_iterator(&self) -> bool {
        self.keys.iter().map(Str::as_str).eq(["key", "value"])
    }

    /// Remembers where each attribute is declared, with one location per key.
    pub(crate) fn with_declarations(mut self, declarations: Arc<[Location]>) -> Self {
        self.declarations = Some(declarations);
        self
    }

    /// Where an attribute is declared: its key in a type or an object constructor, or a module's `output`.
    pub(crate) fn declaration(&self, name: &str) -> Option<&Location> {
        self.declarations.as_ref()?.get(self.keys.position(name)?)
    }

    pub(super) fn is_declared(&self) -> bool {
        self.is_declared
    }

    pub(crate) fn origin(&self) -> Option<&Location> {
        self.origin.as_ref()
    }

    pub(crate) fn keys(&self) -> &Keys {
        &self.keys
    }

    /// The types of the attributes that are certainly there, ordered by name.
    pub fn types(&self) -> &[Type] {
        &self.types
    }

    /// The attributes that are certainly there, ordered by name.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&Str, &Type)> {
        self.keys.iter().zip(&self.types)
    }

    /// The type of an attribute that is certainly there.
    pub fn get(&self, name: &str) -> Option<&Type> {
        Some(&self.types[self.keys.position(name)?])
    }

    /// The type of the further attributes, when the checker does not know all keys.
    pub fn rest(&self) -> Option<&Type> {
        self.rest.as_ref()
    }

    /// Whether a type constraint lets the attribute at `index` be left out.
    pub(crate) fn is_optional(&self, index: usize) -> bool {
        self.optional.get(index) == Some(&true)
    }

    pub(super) fn required(&self, make: impl FnOnce() -> Type) -> Type {
        self.required.get_or_init(make).clone()
    }
}

impl PartialEq for ObjectType {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
            && self.keys == other.keys
            && self.measure.descend(|| self.types == other.types)
            && self.rest == other.rest
            && self.optional == other.optional
    }
}

impl Eq for ObjectType {}

impl Drop for ObjectType {
    fn drop(&mut self) {
        self.measure.descend(|| self.types.clear());
    }
}

impl Hash for ObjectType {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest);
    }
}

impl From<ObjectType> for Type {
    fn from(object: ObjectType) -> Self {
        Type::Object(Arc::new(object))
    }
}
