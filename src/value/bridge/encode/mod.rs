//! Makes a value of anything that implements `Serialize`, in one pass that follows a [`Plan`].
//!
//! Data of the planned shape gets the declared type at once. Other data becomes tuples and objects, which
//! the language's conversion then accepts or explains.

mod compound;
mod key;
mod sharing;

use compound::{InVariant, Mapping, Sequence};
use serde::ser::{Error as _, Serialize, Serializer};
pub(super) use sharing::serialize_shared;

use super::Misfit;
use super::plan::{ANY, Plan};
use crate::diagnostic::{Code, Error, Fault, Limit, Limits, SHALLOW};
use crate::text::Keys;
use crate::types::{PathStep, Type};
use crate::value::Value;
use crate::value::container::{Container, Shape};
use crate::value::repr::Repr;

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

/// Stands where no value has been made. No data gives a null of this type.
const ABSENT: Value = Value(Repr::Null(Type::Never));

#[inline]
fn is_absent(value: &Value) -> bool {
    matches!(value.0, Repr::Null(Type::Never))
}

impl Value {
    /// The value of Rust data. A struct becomes an object. A sequence becomes a list, and a map a map,
    /// if the elements have one type, and otherwise a tuple or an object. A [`Value`] inside is shared.
    pub fn from_serialize(data: &(impl Serialize + ?Sized)) -> Result<Self, Error> {
        Ok(ANY.encode(data, &Limits::default()).map_err(Fault::from)?.0)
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

impl Plan {
    /// Converts a struct or a map of variables, and gives their values by slot.
    #[inline]
    pub(crate) fn encode_variables(
        &self,
        input: &(impl Serialize + ?Sized),
        limits: &Limits,
    ) -> Result<Vec<Value>, Misfit> {
        let (whole, slots) = self.encode(input, limits)?;
        if is_absent(&whole) {
            slots.iter().try_for_each(|value| value.ensure_within(limits))?;
            return Ok(slots);
        }
        self.accept_mapping(&whole, limits)
    }

    /// The way for an input that is a value already, or no mapping at all.
    fn accept_mapping(&self, input: &Value, limits: &Limits) -> Result<Vec<Value>, Misfit> {
        let entries = input.as_mapping();
        if entries.is_none() && !matches!(input.0, Repr::Null(_)) {
            let fault = Fault::new(Code::InvalidVariable, "the input must be a struct or a map");
            return Err(fault.help("give each variable a field of its name").into());
        }
        self.accept_variables(|name| entries?.get(name).cloned(), limits)
    }

    /// The value, and what is left on the stack: the variables, if the plan is one of variables.
    #[inline]
    fn encode(
        &self,
        data: &(impl Serialize + ?Sized),
        limits: &Limits,
    ) -> Result<(Value, Vec<Value>), Misfit> {
        let mut state = State { stack: Vec::with_capacity(32), limits };
        let mut encoder = Encoder { state: &mut state, plan: self, level: 0 };
        let value = limits.with_stack(|| encoder.part(data, self))?;
        Ok((value, state.stack))
    }
}

struct State<'p> {
    /// The elements of all open containers, so that none needs a vector of its own.
    stack: Vec<Value>,
    limits: &'p Limits,
}

struct Encoder<'a, 'p> {
    state: &'a mut State<'p>,
    plan: &'p Plan,
    level: usize,
}

impl<'p> Encoder<'_, 'p> {
    /// Encodes a part. An `Option` and a newtype count as a level too, since a type can recur through them alone.
    #[inline]
    fn part(&mut self, data: &(impl Serialize + ?Sized), mut plan: &'p Plan) -> Result<Value, Misfit> {
        if self.level > self.state.limits.depth.saturating_add(1) {
            return Err(self.state.limits.exceeded(Limit::Depth).into());
        }
        loop {
            let encoded = data.serialize(Encoder { state: self.state, plan, level: self.level + 1 });
            match (&plan.fallback, &encoded) {
                (Some(fallback), Ok(value)) if is_absent(value) => plan = fallback,
                _ => return encoded,
            }
        }
    }

    /// A string, a number or a bool, of the type `ty`.
    #[inline(always)]
    fn scalar(self, value: Value, ty: &Type) -> Result<Value, Misfit> {
        if self.plan.ty == *ty || self.plan.ty == Type::Dynamic {
            Ok(value)
        } else {
            self.plan.convert(value)
        }
    }

    /// The encoder for the data of an enum's variant.
    fn of_variant(self, name: &'static str) -> (Self, Variant<'p>) {
        let plan = self.plan.entry(name).unwrap_or(&ANY);
        let plan = plan.fallback.as_deref().unwrap_or(plan);
        (Self { plan, level: self.level + 1, state: self.state }, Variant { name, plan: self.plan })
    }
}

/// A variant with data, which becomes an object with one attribute.
#[derive(Clone, Copy)]
struct Variant<'p> {
    name: &'static str,
    /// The plan of that object.
    plan: &'p Plan,
}

impl Variant<'_> {
    fn wrap(self, data: Result<Value, Misfit>) -> Result<Value, Misfit> {
        self.plan.convert(Value::object([(self.name, data.map_err(|misfit| self.place(misfit))?)]))
    }

    fn place(self, misfit: Misfit) -> Misfit {
        misfit.within(PathStep::Attribute(self.name.into()))
    }
}

macro_rules! scalars {
    ($($ty:ident: $($method:ident($rust:ty) as $wider:ty),+;)*) => {$($(
        #[inline]
        fn $method(self, scalar: $rust) -> Result<Value, Misfit> {
            self.scalar(<$wider>::from(scalar).into(), &Type::$ty)
        }
    )+)*};
}

impl<'a, 'p> Serializer for Encoder<'a, 'p> {
    type Ok = Value;
    type Error = Misfit;
    type SerializeSeq = Sequence<'a, 'p>;
    type SerializeTuple = Sequence<'a, 'p>;
    type SerializeTupleStruct = Sequence<'a, 'p>;
    type SerializeTupleVariant = InVariant<'p, Sequence<'a, 'p>>;
    type SerializeMap = Mapping<'a, 'p>;
    type SerializeStruct = Mapping<'a, 'p>;
    type SerializeStructVariant = InVariant<'p, Mapping<'a, 'p>>;

    scalars! {
        Bool: serialize_bool(bool) as bool;
        Number: serialize_i8(i8) as i64, serialize_i16(i16) as i64, serialize_i32(i32) as i64;
        Number: serialize_u8(u8) as i64, serialize_u16(u16) as i64, serialize_u32(u32) as i64;
        Number: serialize_i64(i64) as i64, serialize_u64(u64) as u64;
        Number: serialize_i128(i128) as i128, serialize_u128(u128) as u128;
        String: serialize_char(char) as String, serialize_str(&str) as &str;
    }

    fn serialize_f32(self, number: f32) -> Result<Value, Misfit> {
        self.scalar(Value::try_from(number).map_err(Misfit::custom)?, &Type::Number)
    }

    #[inline]
    fn serialize_f64(self, number: f64) -> Result<Value, Misfit> {
        self.scalar(Value::try_from(number).map_err(Misfit::custom)?, &Type::Number)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, Misfit> {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Result<Value, Misfit> {
        if self.plan.is_nullable { Ok(Value::null(&self.plan.ty)) } else { self.plan.convert(Value::NULL) }
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(mut self, data: &T) -> Result<Value, Misfit> {
        self.part(data, self.plan)
    }

    fn serialize_unit(self) -> Result<Value, Misfit> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Value, Misfit> {
        self.serialize_none()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Result<Value, Misfit> {
        self.serialize_str(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        mut self,
        name: &'static str,
        data: &T,
    ) -> Result<Value, Misfit> {
        if let Some(value) = sharing::receive(name) {
            return self.plan.accept(value, self.state.limits);
        }
        let value = self.part(data, self.plan);
        if name != SENSITIVE {
            return value;
        }
        value.map(Value::sensitive).map_err(|misfit| misfit.fault.withhold().into())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        data: &T,
    ) -> Result<Value, Misfit> {
        let (encoder, variant) = self.of_variant(name);
        variant.wrap(encoder.serialize_some(data))
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Sequence<'a, 'p>, Misfit> {
        Ok(Sequence::new(self, length, true))
    }

    fn serialize_tuple(self, length: usize) -> Result<Sequence<'a, 'p>, Misfit> {
        Ok(Sequence::new(self, Some(length), false))
    }

    fn serialize_tuple_struct(self, _: &'static str, length: usize) -> Result<Sequence<'a, 'p>, Misfit> {
        self.serialize_tuple(length)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        length: usize,
    ) -> Result<Self::SerializeTupleVariant, Misfit> {
        let (encoder, variant) = self.of_variant(name);
        Ok(InVariant(variant, encoder.serialize_tuple(length)?))
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Mapping<'a, 'p>, Misfit> {
        Ok(Mapping::new(self, true))
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Mapping<'a, 'p>, Misfit> {
        Ok(Mapping::new(self, false))
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant, Misfit> {
        let (encoder, variant) = self.of_variant(name);
        Ok(InVariant(variant, Mapping::new(encoder, false)))
    }
}
