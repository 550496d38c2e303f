use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::structure::Measure;
use super::unify::same_shape;
use super::{ObjectType, TupleType};
use crate::diagnostic::Location;
use crate::text::{Keys, Str};

/// The type of a value, or what the checker knows about the values of an expression.
///
/// `Display` gives the one-line notation of `hclx type`.
#[derive(Clone, Eq)]
#[non_exhaustive]
pub enum Type {
    /// No type: that of a bare `null`, and of an unknown about which nothing is known.
    /// In a type constraint it stands for `any`.
    Dynamic,
    /// `bool`
    Bool,
    /// `number`
    Number,
    /// `string`
    String,
    /// `list(T)`
    List(Arc<Type>),
    /// `set(T)`
    Set(Arc<Type>),
    /// `map(T)`
    Map(Arc<Type>),
    /// `tuple([A, B])`, or in the checker `tuple(T...)`
    Tuple(Arc<TupleType>),
    /// `object({a = T})`, or in the checker `object(T...)`
    Object(Arc<ObjectType>),
    /// In the checker: any value at all. It never causes a report.
    Any,
    /// In the checker: no value at all, because the expression always fails. It never causes a report.
    Never,
    /// In the checker: one of several types. [`Type::join`] makes it.
    Union(Arc<Vec<Type>>),
}

impl Type {
    /// `list(element)`
    pub fn list(element: Type) -> Self {
        Self::List(Arc::new(element))
    }

    /// `set(element)`
    pub fn set(element: Type) -> Self {
        Self::Set(Arc::new(element))
    }

    /// `map(element)`
    pub fn map(element: Type) -> Self {
        Self::Map(Arc::new(element))
    }

    /// A tuple of exactly these elements.
    pub fn tuple(items: impl IntoIterator<Item = Type>) -> Self {
        Self::open_tuple(items, Type::Never)
    }

    /// A tuple that starts with `items` and goes on with any number of `rest`.
    pub(crate) fn open_tuple(items: impl IntoIterator<Item = Type>, rest: Type) -> Self {
        TupleType::new(items.into_iter().collect(), rest).into()
    }

    /// An object of exactly these attributes.
    pub fn object<K: Into<Str>>(attributes: impl IntoIterator<Item = (K, Type)>) -> Self {
        Self::open_object(attributes, Type::Never)
    }

    /// An object that has `attributes`, and any number of others whose values are `rest`.
    pub(crate) fn open_object<K: Into<Str>>(
        attributes: impl IntoIterator<Item = (K, Type)>,
        rest: Type,
    ) -> Self {
        let (keys, types) = Keys::split(attributes.into_iter().map(|(key, ty)| (key.into(), ty)).collect());
        ObjectType::new(keys, types, rest).into()
    }

    /// `tuple(element...)`
    pub fn tuple_of(element: Type) -> Self {
        Self::open_tuple([], element)
    }

    /// `object(element...)`
    pub fn object_of(element: Type) -> Self {
        Self::open_object::<Str>([], element)
    }

    /// Whether it is `string`, `number` or `bool`.
    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::String | Self::Number | Self::Bool)
    }

    /// Whether it is a list, a set or a tuple.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Tuple(_))
    }

    /// Whether it is a map or an object.
    pub fn is_mapping(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(_))
    }

    /// Whether both are sequences, or both are mappings.
    pub(crate) fn is_of_family(&self, other: &Type) -> bool {
        (self.is_sequence() && other.is_sequence()) || (self.is_mapping() && other.is_mapping())
    }

    /// Whether it is the type of `[]` or of `{}`.
    pub(crate) fn is_empty_structure(&self) -> bool {
        self.length() == Some(0)
    }

    /// The number of elements, if the type tells it.
    pub fn length(&self) -> Option<usize> {
        match self {
            Self::Tuple(tuple) if tuple.rest().is_none() => Some(tuple.items().len()),
            Self::Object(object) if object.rest().is_none() => Some(object.types().len()),
            _ => None,
        }
    }

    /// The element type of a list, a set or a map.
    pub fn collection_element(&self) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The types of the parts: the element type, or each item or attribute and then the rest.
    pub fn parts(&self) -> impl Iterator<Item = &Type> + Clone {
        let (fixed, last) = match self {
            Self::Tuple(tuple) => (tuple.items(), tuple.rest()),
            Self::Object(object) => (object.types(), object.rest()),
            _ => (&[][..], self.collection_element()),
        };
        fixed.iter().chain(last)
    }

    /// The parts without repeats. They are cached, since a large table has few distinct rows and is unified often.
    pub(super) fn distinct_parts(&self) -> &[Type] {
        let distinct = || IndexSet::<_, RandomState>::from_iter(self.parts()).into_iter().cloned().collect();
        match self {
            Self::Tuple(tuple) => tuple.distinct_parts.get_or_init(distinct),
            Self::Object(object) => object.distinct_parts.get_or_init(distinct),
            _ => self.collection_element().map(std::slice::from_ref).unwrap_or_default(),
        }
    }

    /// The type that any one element may have, for every kind that has elements.
    pub fn element(&self) -> Type {
        let joined = || Type::join_all(self.parts().cloned());
        match self {
            Self::Any => Self::Any,
            Self::Union(alternatives) => Type::join_all(alternatives.iter().map(Type::element)),
            Self::Tuple(tuple) => tuple.element.get_or_init(joined).clone(),
            Self::Object(object) => object.element.get_or_init(joined).clone(),
            // A collection of no type is nearly always empty, and says nothing about its elements.
            _ if self.collection_element() == Some(&Self::Dynamic) => Self::Any,
            _ => joined(),
        }
    }

    /// The members of a union, or else the type itself. `Never` has none.
    pub fn alternatives(&self) -> &[Type] {
        match self {
            Self::Union(alternatives) => alternatives,
            Self::Never => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// Where the attribute `name` of this object type, or of one of its alternatives, is declared.
    pub(crate) fn attribute_declaration(&self, name: &str) -> Option<&Location> {
        self.alternatives()
            .iter()
            .find_map(|ty| if let Self::Object(object) = ty { object.declaration(name) } else { None })
    }

    /// Whether a value can have exactly this type: it holds none of the checker's own forms.
    pub(crate) fn is_exact(&self) -> bool {
        !Measure::of(self).inexact
    }

    /// Whether `dynamic` or `any` stands anywhere in it.
    pub(crate) fn has_placeholder(&self) -> bool {
        Measure::of(self).placeholder
    }

    /// Whether it holds a tuple or an object of unknown length, which may turn out to be empty.
    pub(crate) fn has_open_part(&self) -> bool {
        Measure::of(self).open
    }

    /// The type, or `any` if it is so large that working with it would be slow.
    /// The largest resource type of the aws provider has about 42,000 parts.
    pub(crate) fn bounded(self) -> Type {
        let Measure { size, depth, .. } = Measure::of(&self);
        if size > 200_000 || depth > 120 { Type::Any } else { self }
    }

    /// The type that an unknown takes at run time: each of the checker's own forms becomes `dynamic`.
    pub(crate) fn erased(&self) -> Type {
        match self {
            _ if self.is_exact() => self.clone(),
            _ if self.collection_element().is_some() || self.length().is_some() => {
                self.map_parts(Type::erased)
            }
            _ => Type::Dynamic,
        }
    }

    /// What the checker knows about a value that meets this constraint: each `dynamic` becomes `any`.
    pub(crate) fn loosened(&self) -> Type {
        match self {
            Type::Dynamic => Type::Any,
            _ if self.has_placeholder() => Measure::of(self).descend(|| self.map_parts(Type::loosened)),
            _ => self.required(),
        }
    }

    /// The type of a value that becomes secret. Its attribute names are a part of the secret, unless a type
    /// constraint declares them, so `{ a = 1 }` becomes `object(number...)`.
    pub(crate) fn without_secret_keys(&self) -> Type {
        Measure::of(self).descend(|| match self {
            Type::Object(object) if !object.is_declared() && !object.types().is_empty() => {
                Type::object_of(self.element().without_secret_keys())
            }
            Type::Union(alternatives) => Type::join_all(alternatives.iter().map(Type::without_secret_keys)),
            _ => self.map_parts(Type::without_secret_keys),
        })
    }

    /// The constraint without its `optional` markers, which no value's type has.
    pub(crate) fn required(&self) -> Type {
        match self {
            _ if !Measure::of(self).optional => self.clone(),
            Type::Object(object) => object.required(|| self.map_parts(Type::required)),
            _ => self.map_parts(Type::required),
        }
    }

    /// The same kind of type with each of its parts changed.
    pub(crate) fn map_parts(&self, mut change: impl FnMut(&Type) -> Type) -> Type {
        match self {
            Type::List(element) => Type::list(change(element)),
            Type::Set(element) => Type::set(change(element)),
            Type::Map(element) => Type::map(change(element)),
            Type::Tuple(tuple) => {
                let rest = tuple.rest().map_or(Type::Never, &mut change);
                Type::open_tuple(tuple.items().iter().map(change), rest)
            }
            Type::Object(object) => {
                let rest = object.rest().map_or(Type::Never, &mut change);
                object.with_types(object.types().iter().map(change).collect(), rest).into()
            }
            _ => self.clone(),
        }
    }

    /// Whether it is the type `pattern`, in which `dynamic` stands for any type.
    pub(crate) fn conforms_to(&self, pattern: &Type) -> bool {
        *pattern == Type::Dynamic
            || self == pattern
            || (same_shape(self, pattern) && self.parts().zip(pattern.parts()).all(|(a, b)| a.conforms_to(b)))
    }

    /// Whether a value of this type can ever equal one of the other. Two nulls aside, `==` never converts.
    pub(crate) fn may_equal(&self, other: &Type) -> bool {
        let pairwise = |a: &[Type], b: &[Type]| a.iter().zip(b).all(|(a, b)| a.may_equal(b));
        let open = || self.length().is_none() || other.length().is_none();
        match (self, other) {
            (Type::Any | Type::Never | Type::Dynamic, _) | (_, Type::Any | Type::Never | Type::Dynamic) => {
                true
            }
            (Type::Union(several), one) | (one, Type::Union(several)) => {
                several.iter().any(|ty| ty.may_equal(one))
            }
            (Type::List(a), Type::List(b)) | (Type::Set(a), Type::Set(b)) | (Type::Map(a), Type::Map(b)) => {
                a.may_equal(b)
            }
            (Type::Tuple(a), Type::Tuple(b)) => {
                open() || (a.items().len() == b.items().len() && pairwise(a.items(), b.items()))
            }
            (Type::Object(a), Type::Object(b)) => {
                open() || (a.keys() == b.keys() && pairwise(a.types(), b.types()))
            }
            _ => self == other,
        }
    }
}

/// Written out so that a comparison with a type that has no parts, the commonest kind, needs no call.
impl PartialEq for Type {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        #[inline(never)]
        fn same_parts(a: &Type, b: &Type) -> bool {
            match (a, b) {
                (Type::Tuple(a), Type::Tuple(b)) => a == b,
                (Type::Object(a), Type::Object(b)) => a == b,
                (Type::Union(a), Type::Union(b)) => a == b,
                _ => a.collection_element() == b.collection_element(),
            }
        }
        let has_parts = other.is_sequence() || other.is_mapping() || matches!(other, Type::Union(_));
        discriminant(self) == discriminant(other) && (!has_parts || same_parts(self, other))
    }
}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        discriminant(self).hash(state);
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => element.hash(state),
            Type::Tuple(tuple) => tuple.hash(state),
            Type::Object(object) => object.hash(state),
            Type::Union(alternatives) => alternatives.hash(state),
            _ => {}
        }
    }
}
