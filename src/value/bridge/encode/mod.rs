//! Makes a value of anything that implements `Serialize`, in one pass that follows a [`Plan`].
//!
//! Data of the planned shape gets the declared type at once. Other data becomes tuples and objects, which
//! the language's conversion then accepts or explains.

mod compound;
mod failure;
mod key;
mod sharing;

use compound::{InVariant, Mapping, Sequence};
use failure::{Failure, Outcome};
use serde::ser::{Error as _, Serialize, Serializer};
pub(super) use sharing::serialize_shared;

use super::Misfit;
use super::plan::{ANY, Plan};
use crate::diagnostic::{Code, Error, Fault, Limit, Limits, SHALLOW};
use crate::text::{Keys, Str};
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
        Ok(ANY.encode(data, &[], &Limits::default())?.swap_remove(0))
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
    /// Converts a struct or a map of variables, and gives their values by slot. `keys` have been read ahead.
    #[inline]
    pub(crate) fn encode_variables(
        &self,
        input: &(impl Serialize + ?Sized),
        keys: &[Option<Str>],
        limits: &Limits,
    ) -> Result<Vec<Value>, Fault> {
        let mut stack = self.encode(input, keys, limits)?;
        if !is_absent(&stack[0]) {
            return Ok(self.accept_mapping(&stack[0], limits)?);
        }
        // The first variable has come last, so that it can take the place of the whole.
        std::mem::forget(stack.swap_remove(0));
        stack.iter().try_for_each(|value| value.ensure_within(limits))?;
        Ok(stack)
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

    /// The stack at the end: the value, or else [`ABSENT`] and then the variables.
    #[inline]
    fn encode(
        &self,
        data: &(impl Serialize + ?Sized),
        keys: &[Option<Str>],
        limits: &Limits,
    ) -> Result<Vec<Value>, Fault> {
        let mut state = State { stack: Vec::with_capacity(32), keys, limits, target: 0, level: 0 };
        state.stack.push(ABSENT);
        limits.with_stack(|| state.encode(data, self, 0)).map_err(|Failure(misfit)| Fault::from(*misfit))?;
        Ok(state.stack)
    }
}

/// Each value is written where it belongs, which is much faster than returning it through serde's layers.
struct State<'p> {
    /// The parts of all open containers, so that none needs a vector of its own.
    stack: Vec<Value>,
    keys: &'p [Option<Str>],
    limits: &'p Limits,
    /// The place on the stack for the value that is being encoded.
    target: usize,
    level: usize,
}

impl<'p> State<'p> {
    #[inline]
    fn encode(&mut self, data: &(impl Serialize + ?Sized), mut plan: &'p Plan, target: usize) -> Outcome {
        loop {
            self.target = target;
            data.serialize(Encoder { state: self, plan })?;
            match &plan.fallback {
                Some(fallback) if is_absent(&self.stack[target]) => plan = fallback,
                _ => return Ok(()),
            }
        }
    }

    /// Nothing can fail between making the value and storing it, so it is built in place.
    #[inline(always)]
    fn put(&mut self, target: usize, make: impl FnOnce() -> Value) {
        let place = &mut self.stack[target];
        // Only a repeated key leaves something to drop.
        if !is_absent(place) {
            *place = ABSENT;
        }
        std::mem::forget(std::mem::replace(place, make()));
    }

    /// Goes one level deeper. An `Option` and a newtype count too, since a type can recur through them alone.
    #[inline]
    fn descend(&mut self) -> Outcome {
        if self.level > self.limits.depth {
            return Err(self.limits.exceeded(Limit::Depth).into());
        }
        self.level += 1;
        Ok(())
    }
}

struct Encoder<'a, 'p> {
    state: &'a mut State<'p>,
    plan: &'p Plan,
}

impl<'p> Encoder<'_, 'p> {
    #[inline(always)]
    fn give(self, value: impl Into<Value>) -> Outcome {
        self.state.put(self.state.target, || value.into());
        Ok(())
    }

    #[inline(never)]
    fn convert(self, value: Value) -> Outcome {
        let converted = self.plan.convert(value)?;
        self.give(converted)
    }

    /// A string, a number or a bool, of the type `ty`.
    #[inline(always)]
    fn scalar(self, value: impl Into<Value>, ty: &Type) -> Outcome {
        match self.plan.ty == *ty || self.plan.ty == Type::Dynamic {
            true => self.give(value),
            false => self.convert(value.into()),
        }
    }

    /// Encodes what an `Option` or a newtype holds.
    #[inline]
    fn inner(&mut self, data: &(impl Serialize + ?Sized)) -> Outcome {
        self.state.descend()?;
        self.state.encode(data, self.plan, self.state.target)?;
        self.state.level -= 1;
        Ok(())
    }

    /// The encoder for the data of an enum's variant.
    fn of_variant(self, name: &'static str) -> (Self, Variant<'p>) {
        let plan = self.plan.entry(name).unwrap_or(&ANY);
        let plan = plan.fallback.as_deref().unwrap_or(plan);
        let variant = Variant { name, plan: self.plan, target: self.state.target };
        (Self { plan, state: self.state }, variant)
    }
}

/// A variant with data, which becomes an object with one attribute.
#[derive(Clone, Copy)]
struct Variant<'p> {
    name: &'static str,
    /// The plan of that object.
    plan: &'p Plan,
    target: usize,
}

impl Variant<'_> {
    /// Puts the object in place of the data, once that is encoded.
    fn wrap(self, encoded: Outcome, state: &mut State<'_>) -> Outcome {
        encoded.map_err(|failure| self.place(failure))?;
        let data = std::mem::replace(&mut state.stack[self.target], ABSENT);
        state.stack[self.target] = self.plan.convert(Value::object([(self.name, data)]))?;
        Ok(())
    }

    fn place(self, failure: Failure) -> Failure {
        failure.within(PathStep::Attribute(self.name.into()))
    }
}

macro_rules! scalars {
    ($($ty:ident: $($method:ident($rust:ty) as $wider:ty),+;)*) => {$($(
        #[inline]
        fn $method(self, scalar: $rust) -> Outcome {
            self.scalar(<$wider>::from(scalar), &Type::$ty)
        }
    )+)*};
}

impl<'a, 'p> Serializer for Encoder<'a, 'p> {
    type Ok = ();
    type Error = Failure;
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

    fn serialize_f32(self, number: f32) -> Outcome {
        self.scalar(Value::try_from(number).map_err(Failure::custom)?, &Type::Number)
    }

    #[inline]
    fn serialize_f64(self, number: f64) -> Outcome {
        self.scalar(Value::try_from(number).map_err(Failure::custom)?, &Type::Number)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Outcome {
        self.collect_seq(bytes)
    }

    fn serialize_none(self) -> Outcome {
        let plan = self.plan;
        if plan.is_nullable { self.give(Value::null(&plan.ty)) } else { self.convert(Value::NULL) }
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(mut self, data: &T) -> Outcome {
        self.inner(data)
    }

    fn serialize_unit(self) -> Outcome {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Outcome {
        self.serialize_none()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Outcome {
        self.serialize_str(variant)
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(mut self, name: &'static str, data: &T) -> Outcome {
        if let Some(value) = sharing::receive(name) {
            let accepted = self.plan.accept(value, self.state.limits)?;
            return self.give(accepted);
        }
        if name != SENSITIVE {
            return self.inner(data);
        }
        let target = self.state.target;
        self.inner(data).map_err(|Failure(misfit)| misfit.fault.withhold())?;
        self.state.stack[target] = self.state.stack[target].clone().sensitive();
        Ok(())
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        data: &T,
    ) -> Outcome {
        let (mut encoder, variant) = self.of_variant(name);
        variant.wrap(encoder.inner(data), encoder.state)
    }

    #[inline]
    fn serialize_seq(self, length: Option<usize>) -> Result<Sequence<'a, 'p>, Failure> {
        Sequence::new(self, length, true)
    }

    fn serialize_tuple(self, length: usize) -> Result<Sequence<'a, 'p>, Failure> {
        Sequence::new(self, Some(length), false)
    }

    fn serialize_tuple_struct(self, _: &'static str, length: usize) -> Result<Sequence<'a, 'p>, Failure> {
        self.serialize_tuple(length)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        length: usize,
    ) -> Result<Self::SerializeTupleVariant, Failure> {
        let (encoder, variant) = self.of_variant(name);
        Ok(InVariant(variant, encoder.serialize_tuple(length)?))
    }

    #[inline]
    fn serialize_map(self, length: Option<usize>) -> Result<Mapping<'a, 'p>, Failure> {
        Mapping::new(self, length, true)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, length: usize) -> Result<Mapping<'a, 'p>, Failure> {
        Mapping::new(self, Some(length), false)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Self::SerializeStructVariant, Failure> {
        let (encoder, variant) = self.of_variant(name);
        Ok(InVariant(variant, Mapping::new(encoder, None, false)?))
    }
}
