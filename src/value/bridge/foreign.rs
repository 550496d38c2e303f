//! Values to and from other formats, such as JSON through `serde_json`.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, Error as _, Visitor};
use serde::ser::{Error as _, Serialize, Serializer};

use super::decode::Primitive;
use super::encode::serialize_shared;
use crate::diagnostic::{Limit, Limits, descend};
use crate::value::{Value, View};

/// A part that is unknown or sensitive is an error. A number that no Rust integer holds is the nearest `f64`.
///
/// In a program's input, and for [`Value::from_serialize`], the value is shared as it is.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_shared(self, &Parts(self), serializer)
    }
}

/// A value that is written out part by part.
struct Parts<'a>(&'a Value);

impl Serialize for Parts<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(value) = self;
        match value.view() {
            View::Hidden | View::Unknown => Err(S::Error::custom(value.unreadable())),
            View::Null => serializer.serialize_none(),
            View::Bool(flag) => serializer.serialize_bool(flag),
            View::Number(number) => match Primitive::of(number).map_err(S::Error::custom)? {
                Primitive::I64(number) => serializer.serialize_i64(number),
                Primitive::U64(number) => serializer.serialize_u64(number),
                Primitive::I128(number) => serializer.serialize_i128(number),
                Primitive::U128(number) => serializer.serialize_u128(number),
                Primitive::F64(number) => serializer.serialize_f64(number),
            },
            View::String(text) => serializer.serialize_str(text),
            View::List(items) | View::Set(items) | View::Tuple(items) => {
                descend(value.depth(), || serializer.collect_seq(items))
            }
            View::Map(entries) | View::Object(entries) => descend(value.depth(), || {
                serializer.collect_map(entries.iter().map(|(key, value)| (key.as_str(), value)))
            }),
        }
    }
}

/// Sequences become tuples and maps become objects, as with `jsondecode`.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Reader { level: 0 }.deserialize(deserializer)
    }
}

#[derive(Clone, Copy)]
struct Reader {
    level: usize,
}

impl Reader {
    fn inner(self) -> Self {
        Self { level: self.level + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Reader {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let limits = Limits::default();
        if self.level > limits.depth {
            return Err(D::Error::custom(limits.exceeded(Limit::Depth)));
        }
        descend(self.level, || deserializer.deserialize_any(self))
    }
}

macro_rules! scalars {
    ($($method:ident($rust:ty)),*) => {$(
        fn $method<E: de::Error>(self, scalar: $rust) -> Result<Value, E> {
            Value::try_from(scalar).map_err(E::custom)
        }
    )*};
}

impl<'de> Visitor<'de> for Reader {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));
    scalars!(visit_f32(f32), visit_f64(f64), visit_str(&str));

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::NULL)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::NULL)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.inner().deserialize(deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.visit_some(deserializer)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let items = std::iter::from_fn(|| items.next_element_seed(self.inner()).transpose());
        Ok(Value::tuple(items.collect::<Result<Vec<_>, _>>()?))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut attributes = Vec::new();
        while let Some(key) = entries.next_key::<String>()? {
            attributes.push((key, entries.next_value_seed(self.inner())?));
        }
        Ok(Value::object(attributes))
    }
}
