//! The sequences and mappings that are being encoded. Their parts wait on the encoder's stack.

use serde::ser::{self, Error as _, Serialize};

use super::key::KeyFinder;
use super::{ABSENT, Encoder, Variant, is_absent};
use crate::text::{Keys, Str};
use crate::types::{PathStep, Problem, Type};
use crate::value::Value;
use crate::value::bridge::Misfit;
use crate::value::bridge::plan::{ANY, Field, Fields, FieldsKind, Form, Plan, missing_variable, wrong_input};
use crate::value::container::{Container, Shape};

/// A length that the data claims is trusted up to this.
const MOST_RESERVED: usize = 1 << 12;

pub(super) struct Sequence<'a, 'p> {
    encoder: Encoder<'a, 'p>,
    start: usize,
    /// Whether Rust sees elements of one type, as in a `Vec` and unlike in a tuple.
    is_collection: bool,
}

impl<'a, 'p> Sequence<'a, 'p> {
    #[inline]
    pub fn new(encoder: Encoder<'a, 'p>, length: Option<usize>, is_collection: bool) -> Self {
        encoder.state.stack.reserve(length.unwrap_or(0).min(MOST_RESERVED));
        Self { start: encoder.state.stack.len(), encoder, is_collection }
    }

    #[inline]
    fn push(&mut self, data: &(impl Serialize + ?Sized)) -> Result<(), Misfit> {
        let index = self.encoder.state.stack.len() - self.start;
        if let Some(plan) = self.encoder.plan.element(index) {
            let item =
                self.encoder.part(data, plan).map_err(|misfit| misfit.within(PathStep::Index(index)))?;
            self.encoder.state.stack.push(item);
        }
        Ok(())
    }

    fn finish(self) -> Result<Value, Misfit> {
        let (plan, items) = (self.encoder.plan, self.encoder.state.stack.drain(self.start..));
        match (&plan.ty, &plan.form) {
            (Type::Dynamic, Form::Elements { .. }) if has_bare_null(items.as_slice()) => Ok(ABSENT),
            (Type::Dynamic, Form::Leaf | Form::Fields(_)) if self.is_collection => {
                Ok(Value::inferred(None, items.collect()))
            }
            (Type::List(element), _) if !element.has_placeholder() => {
                Ok(Container::make(Shape::List((**element).clone()), None, items))
            }
            (Type::Set(element), _) if !element.has_placeholder() => {
                Ok(Value::set_of((**element).clone(), items.collect()))
            }
            (Type::Tuple(tuple), _) if tuple.items().len() == items.len() => Ok(Value::tuple_from(items)),
            _ => plan.convert(Value::tuple_from(items)),
        }
    }
}

/// Where nothing is declared, a null takes its type from all of its neighbours, so they must be read too.
fn has_bare_null(values: &[Value]) -> bool {
    values.iter().any(Value::is_untyped)
}

/// If the plan has fields, the stack has a place for each. Otherwise it has a value for each of `keys`.
pub(super) struct Mapping<'a, 'p> {
    encoder: Encoder<'a, 'p>,
    start: usize,
    keys: Vec<Str>,
    /// The index of the field whose value comes next, unless that value is never read.
    next_field: Option<usize>,
    /// Whether Rust sees values of one type, as in a map and unlike in a struct.
    is_collection: bool,
}

impl<'a, 'p> Mapping<'a, 'p> {
    #[inline]
    pub fn new(encoder: Encoder<'a, 'p>, is_collection: bool) -> Self {
        let start = encoder.state.stack.len();
        if let Form::Fields(fields) = &encoder.plan.form {
            encoder.state.stack.resize_with(start + fields.fields.len(), || ABSENT);
        }
        Self { encoder, start, keys: Vec::new(), next_field: None, is_collection }
    }

    #[inline]
    fn insert(&mut self, name: &str, data: &(impl Serialize + ?Sized)) -> Result<(), Misfit> {
        match &self.encoder.plan.form {
            Form::Fields(fields) if fields.has_ascii_keys => self.next_field = fields.keys.position(name),
            _ => self.name_next(name.into()),
        }
        self.insert_next(data)
    }

    /// Takes the key of the value that comes next.
    fn name_next(&mut self, key: Str) {
        match &self.encoder.plan.form {
            Form::Fields(fields) => self.next_field = fields.keys.position(&key),
            _ => self.keys.push(key),
        }
    }

    #[inline]
    fn insert_next(&mut self, data: &(impl Serialize + ?Sized)) -> Result<(), Misfit> {
        let plan = self.encoder.plan;
        let (part, key, field) = match (&plan.form, self.next_field) {
            (Form::Fields(_), None) => return Ok(()),
            (Form::Fields(Fields { keys, fields, .. }), Some(index)) => {
                (&*fields[index].plan, keys.get(index), Some(&fields[index]))
            }
            (Form::Elements { element, .. }, _) if !plan.ty.is_sequence() => {
                (&**element, self.keys.last(), None)
            }
            _ => (&**ANY, self.keys.last(), None),
        };
        let within = |misfit: Misfit| misfit.within(plan.step_to(key.map_or("", |key| key)));
        let value = self.encoder.part(data, part).map_err(within)?;
        match field {
            Some(field) => self.encoder.state.stack[self.start + field.position] = value,
            None => self.encoder.state.stack.push(value),
        }
        Ok(())
    }

    #[inline]
    fn finish(self) -> Result<Value, Misfit> {
        let (plan, stack) = (self.encoder.plan, &mut self.encoder.state.stack);
        match &plan.form {
            Form::Fields(fields) => finish_fields(plan, fields, stack, self.start),
            _ => self.finish_entries(),
        }
    }

    fn finish_entries(self) -> Result<Value, Misfit> {
        let (plan, values) = (self.encoder.plan, self.encoder.state.stack.drain(self.start..));
        let (keys, values) = match self.keys.len() == values.len() && self.keys.is_sorted_by(|a, b| a < b) {
            true => (Keys::from_sorted(self.keys), values.collect()),
            false => Keys::split(self.keys.into_iter().zip(values).collect()),
        };
        match (&plan.ty, &plan.form) {
            (Type::Dynamic, Form::Elements { .. }) if has_bare_null(&values) => Ok(ABSENT),
            (Type::Dynamic, Form::Leaf) if self.is_collection => Ok(Value::inferred(Some(keys), values)),
            (Type::Map(element), _) if !element.has_placeholder() => {
                Ok(Value::map_of((**element).clone(), keys, values))
            }
            _ => plan.convert(Value::object_from(keys, values.into_iter())),
        }
    }
}

/// Makes the value of the fields that are on the stack from `start`. Variables stay where they are.
fn finish_fields(
    plan: &Plan,
    fields: &Fields,
    stack: &mut Vec<Value>,
    start: usize,
) -> Result<Value, Misfit> {
    let Fields { keys, fields, kind, .. } = fields;
    for (name, Field { position, default, .. }) in keys.iter().zip(fields) {
        let value = &mut stack[start + position];
        match default {
            Some(default) if is_absent(value) || (value.is_null() && !default.is_null()) => {
                *value = default.clone();
            }
            Some(default) if !value.is_known() && !default.is_null() => {
                *value = value.clone().assume_not_null()
            }
            None if is_absent(value) && *kind != FieldsKind::Picked => return Err(missing(name, *kind)),
            _ => {}
        }
    }
    let shape = match (kind, &plan.ty) {
        (FieldsKind::Variables, _) => return Ok(ABSENT),
        (FieldsKind::WholeObject, ty) => Shape::Structure(ty.clone().into()),
        // The whole mapping explains a missing key better.
        (FieldsKind::Picked, _)
            if stack[start..].iter().any(|value| is_absent(value) || value.is_untyped()) =>
        {
            stack.truncate(start);
            return Ok(ABSENT);
        }
        (FieldsKind::Picked, Type::Map(element)) => Shape::Map((**element).clone()),
        (FieldsKind::Picked | FieldsKind::Object, _) => Shape::Structure(Default::default()),
    };
    Ok(Container::make(shape, Some(keys.clone()), stack.drain(start..)))
}

#[cold]
fn missing(name: &Str, kind: FieldsKind) -> Misfit {
    match kind {
        FieldsKind::Variables => missing_variable(name).into(),
        _ => wrong_input(Problem::Missing { name: name.clone(), found: Vec::new() }.into()).into(),
    }
}

impl ser::SerializeMap for Mapping<'_, '_> {
    type Ok = Value;
    type Error = Misfit;

    #[inline]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Misfit> {
        if let Form::Fields(Fields { keys, has_ascii_keys: true, .. }) = &self.encoder.plan.form
            && let Ok(index) = key.serialize(KeyFinder(keys))
        {
            self.next_field = index;
            return Ok(());
        }
        let key = self.encoder.part(key, &ANY)?;
        self.name_next(key.as_string().cloned().map_or_else(|| key_text(&key), Ok)?);
        Ok(())
    }

    #[inline]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, data: &T) -> Result<(), Misfit> {
        self.insert_next(data)
    }

    #[inline]
    fn end(self) -> Result<Value, Misfit> {
        self.finish()
    }
}

fn key_text(key: &Value) -> Result<Str, Misfit> {
    let text = key.convert(&Type::String).ok().and_then(|text| text.as_string().cloned());
    text.ok_or_else(|| Misfit::custom("a key must be a string, a number or a bool"))
}

/// The data of an enum's variant.
pub(super) struct InVariant<'p, Compound>(pub Variant<'p>, pub Compound);

/// serde has a trait for each kind of compound, and they differ in their names alone.
macro_rules! compounds {
    ($($kind:ident for $open:ident: $method:ident($($name:ident)?) => $add:ident;)*) => {$(
        impl ser::$kind for $open<'_, '_> {
            type Ok = Value;
            type Error = Misfit;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? data: &T) -> Result<(), Misfit> {
                self.$add($($name,)? data)
            }

            #[inline]
            fn end(self) -> Result<Value, Misfit> {
                self.finish()
            }
        }
    )*};
}

compounds! {
    SerializeSeq for Sequence: serialize_element() => push;
    SerializeTuple for Sequence: serialize_element() => push;
    SerializeTupleStruct for Sequence: serialize_field() => push;
    SerializeStruct for Mapping: serialize_field(name) => insert;
}

impl ser::SerializeTupleVariant for InVariant<'_, Sequence<'_, '_>> {
    type Ok = Value;
    type Error = Misfit;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, data: &T) -> Result<(), Misfit> {
        self.1.push(data).map_err(|misfit| self.0.place(misfit))
    }

    fn end(self) -> Result<Value, Misfit> {
        self.0.wrap(self.1.finish())
    }
}

impl ser::SerializeStructVariant for InVariant<'_, Mapping<'_, '_>> {
    type Ok = Value;
    type Error = Misfit;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, data: &T) -> Result<(), Misfit> {
        self.1.insert(name, data).map_err(|misfit| self.0.place(misfit))
    }

    fn end(self) -> Result<Value, Misfit> {
        self.0.wrap(self.1.finish())
    }
}
