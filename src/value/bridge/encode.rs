//! Makes a value of anything that implements `Serialize`.
//!
//! The type that is wanted serves as a hint. Data that has its shape gets exactly that type, so that no
//! conversion is left to do. Other data becomes tuples and objects, which conversion accepts or explains.

use serde::ser::{self, Error as _, Serialize, Serializer};

use super::Misfit;
use crate::diagnostic::{Error, Fault, Limit, Limits, SHALLOW};
use crate::text::{Keys, Str};
use crate::types::{PathStep, Type};
use crate::value::Value;
use crate::value::container::{Container, Shape};

const SENSITIVE: &str = "$hclx::Sensitive";

/// Makes a field sensitive on its way into the language. Other serializers see the field as it is.
///
/// ```
/// #[derive(serde::Serialize)]
/// struct Login {
///     #[serde(serialize_with = "hclx::as_sensitive")]
///     password: String,
/// }
///
/// let login = hclx::Value::from_serialize(&Login { password: "hunter2".into() })?;
/// assert_eq!(login.brief(), "{password = (sensitive value)}");
/// # Ok::<(), hclx::Error>(())
/// ```
pub fn as_sensitive<T: Serialize + ?Sized, S: Serializer>(
    data: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct(SENSITIVE, data)
}

impl Value {
    /// The value of Rust data. A struct becomes an object. A sequence becomes a list, and a map a map,
    /// if the elements have one type, and otherwise a tuple or an object.
    pub fn from_serialize(data: &(impl Serialize + ?Sized)) -> Result<Self, Error> {
        Ok(Self::encode(data, &Type::Dynamic, &Limits::default())?)
    }

    /// The same, leaning towards `hint`, which has no optional attributes. Fields that it lacks are not read.
    pub(crate) fn encode(
        data: &(impl Serialize + ?Sized),
        hint: &Type,
        limits: &Limits,
    ) -> Result<Self, Fault> {
        let mut stack = Vec::with_capacity(32);
        let encoder = Encoder { stack: &mut stack, limits, hint, level: 0 };
        Ok(limits.with_stack(|| data.serialize(encoder))?)
    }

    /// A list or a map if there are items and they have one type, and otherwise a tuple or an object.
    pub(super) fn inferred(keys: Option<Keys>, mut items: Vec<Value>) -> Self {
        // Only a structure's type is safe to walk at any depth.
        let is_shallow = items.iter().all(|item| item.depth() < SHALLOW);
        let shape = match is_shallow.then(|| Value::share_type(&mut items)) {
            None | Some(Ok(Type::Dynamic) | Err(_)) => Shape::Structure(Default::default()),
            Some(Ok(element)) if keys.is_some() => Shape::Map(element),
            Some(Ok(element)) => Shape::List(element),
        };
        Container::make(shape, keys, items.into_iter())
    }
}

struct Encoder<'a> {
    /// The elements of all open containers, so that none needs a vector of its own.
    stack: &'a mut Vec<Value>,
    limits: &'a Limits,
    hint: &'a Type,
    level: usize,
}

impl<'a> Encoder<'a> {
    /// Encodes a part. An `Option` and a newtype count as a level too, since a type can recur through them alone.
    #[inline]
    fn part(&mut self, data: &(impl Serialize + ?Sized), hint: &Type) -> Result<Value, Misfit> {
        if self.level > self.limits.depth {
            return Err(self.limits.exceeded(Limit::Depth).into());
        }
        data.serialize(Encoder { stack: self.stack, limits: self.limits, hint, level: self.level + 1 })
    }

    /// The hint for the data of an enum's variant.
    fn of_variant(self, variant: &str) -> Self {
        let hint = if let Type::Object(object) = self.hint { object.get(variant) } else { None };
        Self { hint: hint.unwrap_or(&Type::Dynamic), level: self.level + 1, ..self }
    }

    #[inline]
    fn sequence(self, is_collection: bool, variant: Option<&'static str>) -> Result<Sequence<'a>, Misfit> {
        Ok(Sequence { start: self.stack.len(), encoder: self, is_collection, variant })
    }

    #[inline]
    fn mapping(self, is_collection: bool, variant: Option<&'static str>) -> Result<Mapping<'a>, Misfit> {
        let start = self.stack.len();
        if let Type::Object(object) = self.hint {
            // No data gives an unknown, so one can stand for an attribute that has not come yet.
            self.stack.resize(start + object.types().len(), Value::UNKNOWN);
        }
        Ok(Mapping { encoder: self, start, entries: Vec::new(), key: Str::default(), is_collection, variant })
    }
}

/// Whether an item that was encoded with this hint has exactly that type.
#[inline]
fn took_hint(item: &Value, hint: &Type) -> bool {
    item.plainly_is(hint) || (item.is_null() && item.ty() == *hint)
}

fn all_took_hint(items: &[Value], hint: &Type) -> bool {
    !hint.has_placeholder() && items.iter().all(|item| took_hint(item, hint))
}

#[inline]
fn tagged(variant: Option<&str>, value: Value) -> Value {
    match variant {
        Some(variant) => Value::object([(variant, value)]),
        None => value,
    }
}

macro_rules! scalars {
    ($($method:ident($rust:ty) as $wider:ty;)*) => {$(
        #[inline]
        fn $method(self, scalar: $rust) -> Result<Value, Misfit> {
            Ok(<$wider>::from(scalar).into())
        }
    )*};
}

impl<'a> Serializer for Encoder<'a> {
    type Ok = Value;
    type Error = Misfit;
    type SerializeSeq = Sequence<'a>;
    type SerializeTuple = Sequence<'a>;
    type SerializeTupleStruct = Sequence<'a>;
    type SerializeTupleVariant = Sequence<'a>;
    type SerializeMap = Mapping<'a>;
    type SerializeStruct = Mapping<'a>;
    type SerializeStructVariant = Mapping<'a>;

    scalars! {
        serialize_bool(bool) as bool;
        serialize_i8(i8) as i64;
        serialize_i16(i16) as i64;
        serialize_i32(i32) as i64;
        serialize_i64(i64) as i64;
        serialize_u8(u8) as i64;
        serialize_u16(u16) as i64;
        serialize_u32(u32) as i64;
        serialize_u64(u64) as u64;
        serialize_char(char) as String;
        serialize_i128(i128) as i128;
        serialize_u128(u128) as u128;
        serialize_str(&str) as Str;
    }

    fn serialize_f32(self, number: f32) -> Result<Value, Misfit> {
        Value::try_from(number).map_err(Misfit::custom)
    }

    fn serialize_f64(self, number: f64) -> Result<Value, Misfit> {
        Value::try_from(number).map_err(Misfit::custom)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Misfit> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<Value, Misfit> {
        Ok(Value::null(self.hint))
    }

    fn serialize_some<T: Serialize + ?Sized>(mut self, data: &T) -> Result<Value, Misfit> {
        self.part(data, self.hint)
    }

    fn serialize_unit(self) -> Result<Value, Misfit> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Value, Misfit> {
        self.serialize_none()
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<Value, Misfit> {
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        mut self,
        name: &'static str,
        data: &T,
    ) -> Result<Value, Misfit> {
        let value = self.part(data, self.hint);
        if name != SENSITIVE {
            return value;
        }
        value.map(Value::sensitive).map_err(|misfit| misfit.fault.withhold().into())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        data: &T,
    ) -> Result<Value, Misfit> {
        Ok(tagged(Some(variant), self.of_variant(variant).serialize_some(data)?))
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Sequence<'a>, Misfit> {
        self.sequence(true, None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Sequence<'a>, Misfit> {
        self.sequence(false, None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Sequence<'a>, Misfit> {
        self.sequence(false, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Sequence<'a>, Misfit> {
        self.of_variant(variant).sequence(false, Some(variant))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Mapping<'a>, Misfit> {
        self.mapping(true, None)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Mapping<'a>, Misfit> {
        self.mapping(false, None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Mapping<'a>, Misfit> {
        self.of_variant(variant).mapping(false, Some(variant))
    }
}

/// An open sequence, whose elements are on the stack from `start`.
struct Sequence<'a> {
    encoder: Encoder<'a>,
    start: usize,
    /// Whether Rust sees elements of one type, as in a `Vec` and unlike in a tuple.
    is_collection: bool,
    variant: Option<&'static str>,
}

impl Sequence<'_> {
    #[inline]
    fn push(&mut self, data: &(impl Serialize + ?Sized)) -> Result<(), Misfit> {
        let index = self.encoder.stack.len() - self.start;
        let hint = match self.encoder.hint {
            Type::Tuple(tuple) => tuple.get(index),
            other => other.collection_element(),
        };
        let item = self.encoder.part(data, hint.unwrap_or(&Type::Dynamic));
        self.encoder.stack.push(item.map_err(|misfit| misfit.within(PathStep::Index(index)))?);
        Ok(())
    }

    fn finish(self) -> Value {
        let items = self.encoder.stack.drain(self.start..);
        let sequence = match self.encoder.hint {
            Type::List(element) if all_took_hint(items.as_slice(), element) => {
                Container::make(Shape::List((**element).clone()), None, items)
            }
            Type::Set(element) if all_took_hint(items.as_slice(), element) => {
                Value::set_of((**element).clone(), items.collect())
            }
            Type::Dynamic if self.is_collection => Value::inferred(None, items.collect()),
            _ => Value::tuple_from(items),
        };
        tagged(self.variant, sequence)
    }
}

/// An open mapping. If the hint is an object, its attributes are on the stack from `start`.
struct Mapping<'a> {
    encoder: Encoder<'a>,
    start: usize,
    entries: Vec<(Str, Value)>,
    /// The key whose value comes next.
    key: Str,
    is_collection: bool,
    variant: Option<&'static str>,
}

impl Mapping<'_> {
    #[inline]
    fn insert(&mut self, name: &str, data: &(impl Serialize + ?Sized)) -> Result<(), Misfit> {
        let within = |misfit: Misfit| misfit.within(PathStep::Attribute(name.into()));
        let hint = self.encoder.hint;
        if let Type::Object(object) = hint {
            if let Some(index) = object.keys().position(name) {
                let value = self.encoder.part(data, &object.types()[index]).map_err(within)?;
                self.encoder.stack[self.start + index] = value;
            }
        } else {
            let value = self.encoder.part(data, hint.collection_element().unwrap_or(&Type::Dynamic));
            self.entries.push((name.into(), value.map_err(within)?));
        }
        Ok(())
    }

    fn finish(self) -> Value {
        let hint = self.encoder.hint;
        let Type::Object(object) = hint else {
            let (keys, values) = Keys::split(self.entries);
            let mapping = match hint {
                Type::Map(element) if all_took_hint(&values, element) => {
                    Value::map_of((**element).clone(), keys, values)
                }
                Type::Dynamic if self.is_collection => Value::inferred(Some(keys), values),
                _ => Value::object_from(keys, values.into_iter()),
            };
            return tagged(self.variant, mapping);
        };
        let (keys, values) = (object.keys(), self.encoder.stack.drain(self.start..));
        let each_took_hint =
            values.as_slice().iter().zip(object.types()).all(|(value, ty)| took_hint(value, ty));
        let mapping = if each_took_hint && !hint.has_placeholder() {
            Container::make(Shape::Structure(hint.clone().into()), Some(keys.clone()), values)
        } else if values.as_slice().iter().all(Value::is_known) {
            Value::object_from(keys.clone(), values)
        } else {
            Value::object(keys.iter().cloned().zip(values).filter(|(_, value)| value.is_known()))
        };
        tagged(self.variant, mapping)
    }
}

impl ser::SerializeMap for Mapping<'_> {
    type Ok = Value;
    type Error = Misfit;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Misfit> {
        let text = self.encoder.part(key, &Type::String)?.convert(&Type::String).ok();
        self.key = (text.as_ref().and_then(Value::as_string).cloned())
            .ok_or_else(|| Misfit::custom("a key must be a string, a number or a bool"))?;
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, data: &T) -> Result<(), Misfit> {
        let key = std::mem::take(&mut self.key);
        self.insert(&key, data)
    }

    fn end(self) -> Result<Value, Misfit> {
        Ok(self.finish())
    }
}

/// serde has a trait for each kind of compound, and they differ in their names alone.
macro_rules! compounds {
    ($($kind:ident for $open:ident: $method:ident($($name:ident)?) => $add:ident;)*) => {$(
        impl ser::$kind for $open<'_> {
            type Ok = Value;
            type Error = Misfit;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? data: &T) -> Result<(), Misfit> {
                self.$add($($name,)? data)
            }

            #[inline]
            fn end(self) -> Result<Value, Misfit> {
                Ok(self.finish())
            }
        }
    )*};
}

compounds! {
    SerializeSeq for Sequence: serialize_element() => push;
    SerializeTuple for Sequence: serialize_element() => push;
    SerializeTupleStruct for Sequence: serialize_field() => push;
    SerializeTupleVariant for Sequence: serialize_field() => push;
    SerializeStruct for Mapping: serialize_field(name) => insert;
    SerializeStructVariant for Mapping: serialize_field(name) => insert;
}
