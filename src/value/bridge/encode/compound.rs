//! The sequences and mappings that are being encoded. Their parts wait on the encoder's stack.

use serde::ser::{self, Error as _, Serialize};

use super::key::KeyFinder;
use super::{ABSENT, Encoder, Failure, Outcome, State, Variant, is_absent};
use crate::text::{Keys, Str};
use crate::types::{PathStep, Problem, Type};
use crate::value::Value;
use crate::value::bridge::plan::{
    ANY, Field, Fields, FieldsKind, Form, Plan, WantedKey, missing_variable, wrong_input,
};
use crate::value::container::{Container, Shape};
use crate::value::repr::Repr;

/// A length that the data claims is trusted up to this.
const MOST_RESERVED: usize = 1 << 12;

/// What sequences and mappings have in common.
struct Open<'a, 'p> {
    state: &'a mut State<'p>,
    plan: &'p Plan,
    /// The place on the stack for the whole, and where its parts start.
    target: usize,
    start: usize,
    /// Whether Rust sees parts of one type, as in a `Vec` or a map, and unlike in a tuple or a struct.
    is_collection: bool,
}

impl<'a, 'p> Open<'a, 'p> {
    #[inline(always)]
    fn new(Encoder { state, plan }: Encoder<'a, 'p>, is_collection: bool) -> Result<Self, Failure> {
        state.descend()?;
        Ok(Self { target: state.target, start: state.stack.len(), state, plan, is_collection })
    }

    /// Encodes a part at the top of the stack.
    #[inline(always)]
    fn push(&mut self, data: &(impl Serialize + ?Sized), plan: &'p Plan) -> Outcome {
        let target = self.state.stack.len();
        self.state.stack.push(ABSENT);
        self.state.encode(data, plan, target)
    }

    #[inline(always)]
    fn close(&mut self, value: Value) -> Outcome {
        self.state.level -= 1;
        self.state.put(self.target, || value);
        Ok(())
    }
}

pub(super) struct Sequence<'a, 'p>(Open<'a, 'p>);

impl<'a, 'p> Sequence<'a, 'p> {
    #[inline]
    pub fn new(
        encoder: Encoder<'a, 'p>,
        length: Option<usize>,
        is_collection: bool,
    ) -> Result<Self, Failure> {
        // One more element's own parts must fit too.
        encoder.state.stack.reserve(length.unwrap_or(0).min(MOST_RESERVED) + 8);
        Open::new(encoder, is_collection).map(Self)
    }

    #[inline]
    fn push(&mut self, data: &(impl Serialize + ?Sized)) -> Outcome {
        let index = self.0.state.stack.len() - self.0.start;
        let Some(plan) = self.0.plan.element(index) else { return Ok(()) };
        self.0.push(data, plan).map_err(|failure| failure.within(PathStep::Index(index)))
    }

    fn finish(&mut self) -> Outcome {
        let Open { plan, start, is_collection, .. } = self.0;
        let items = self.0.state.stack.drain(start..);
        let value = match (&plan.ty, &plan.form) {
            (Type::Dynamic, Form::Elements { .. }) if has_bare_null(items.as_slice()) => {
                drop(items);
                ABSENT
            }
            (Type::Dynamic, Form::Leaf | Form::Fields(_)) if is_collection => {
                Value::inferred(None, items.collect())
            }
            (Type::List(element), _) if !element.has_placeholder() => {
                Container::make(Shape::List((**element).clone()), None, items)
            }
            (Type::Set(element), _) if !element.has_placeholder() => {
                Value::set_of((**element).clone(), items.collect())
            }
            (Type::Tuple(tuple), _) if tuple.items().len() == items.len() => Value::tuple_from(items),
            _ => plan.convert(Value::tuple_from(items))?,
        };
        self.0.close(value)
    }
}

/// Where nothing is declared, a null takes its type from all of its neighbours, so they must be read too.
fn has_bare_null(values: &[Value]) -> bool {
    values.iter().any(Value::is_untyped)
}

/// If the plan has fields, the stack has a place for each. Otherwise it has each key, and then its value.
pub(super) struct Mapping<'a, 'p> {
    open: Open<'a, 'p>,
    /// The index of the field whose value comes next, unless that value is never read.
    next_field: Option<usize>,
    /// Whether the value that comes next is that of a map's key which is not wanted.
    is_unwanted: bool,
}

impl<'a, 'p> Mapping<'a, 'p> {
    #[inline(always)]
    pub fn new(
        encoder: Encoder<'a, 'p>,
        length: Option<usize>,
        is_collection: bool,
    ) -> Result<Self, Failure> {
        let open = Open::new(encoder, is_collection)?;
        match &open.plan.form {
            Form::Fields(Fields { fields, .. }) => fields.iter().for_each(|_| open.state.stack.push(ABSENT)),
            _ if open.plan.wanted.is_some() => {}
            _ => open.state.stack.reserve(2 * length.unwrap_or(0).min(MOST_RESERVED)),
        }
        Ok(Self { open, next_field: None, is_unwanted: false })
    }

    #[inline(always)]
    fn insert(&mut self, name: &'static str, data: &(impl Serialize + ?Sized)) -> Outcome {
        match &self.open.plan.form {
            Form::Fields(fields) if fields.has_ascii_keys => self.next_field = fields.find(name),
            _ => self.take_key(name)?,
        }
        self.take_value(data)
    }

    /// The general way for the key of the value that comes next.
    #[inline(never)]
    fn take_key(&mut self, key: &(impl Serialize + ?Sized)) -> Outcome {
        self.open.push(key, &ANY)?;
        let stack = &mut self.open.state.stack;
        if let Some(key) = stack.last_mut().filter(|key| key.as_str().is_none()) {
            let text = key.convert(&Type::String).ok().filter(|text| text.as_str().is_some());
            *key = text.ok_or_else(|| Failure::custom("a key must be a string, a number or a bool"))?;
        }
        if let Form::Fields(fields) = &self.open.plan.form {
            self.next_field = stack.pop().and_then(|key| fields.find(key.as_str()?));
        }
        Ok(())
    }

    #[inline(always)]
    fn take_value(&mut self, data: &(impl Serialize + ?Sized)) -> Outcome {
        let is_skipped = match self.open.plan.form {
            Form::Fields(_) => self.next_field.is_none(),
            _ => self.is_unwanted,
        };
        if is_skipped { Ok(()) } else { self.encode_value(data) }
    }

    #[inline]
    fn encode_value(&mut self, data: &(impl Serialize + ?Sized)) -> Outcome {
        let Open { plan, start, .. } = self.open;
        let stack = &mut self.open.state.stack;
        let (part, target) = match (&plan.form, self.next_field) {
            (Form::Fields(Fields { fields, .. }), Some(index)) => {
                (&*fields[index].plan, start + fields[index].position)
            }
            (form, _) => {
                stack.push(ABSENT);
                match form {
                    Form::Elements { element, .. } if !plan.ty.is_sequence() => (&**element, stack.len() - 1),
                    _ => (&**ANY, stack.len() - 1),
                }
            }
        };
        self.open.state.encode(data, part, target).map_err(|failure| self.within(failure, target))
    }

    #[cold]
    fn within(&self, failure: Failure, target: usize) -> Failure {
        let key = match (&self.open.plan.form, self.next_field) {
            (Form::Fields(fields), Some(index)) => Some(fields.keys[index].as_str()),
            _ => self.open.state.stack[target - 1].as_str(),
        };
        failure.within(self.open.plan.step_to(key.unwrap_or_default()))
    }

    #[inline(always)]
    fn finish(&mut self) -> Outcome {
        match &self.open.plan.form {
            Form::Fields(fields) => self.finish_fields(fields),
            _ => self.finish_entries(),
        }
    }

    fn finish_entries(&mut self) -> Outcome {
        let Open { plan, start, is_collection, .. } = self.open;
        let mut parts = self.open.state.stack.drain(start..);
        let mut entries = Vec::with_capacity(parts.len() / 2);
        while let (Some(Value(Repr::String(key))), Some(value)) = (parts.next(), parts.next()) {
            entries.push((key, value));
        }
        drop(parts);
        let (keys, values) = Keys::split(entries);
        let is_missing = |wanted: &WantedKey| {
            wanted.is_required
                && wanted.text(self.open.state.keys).is_some_and(|key| keys.position(key).is_none())
        };
        let value = match (&plan.ty, &plan.form) {
            // The whole map explains a missing key better.
            _ if plan.wanted.iter().flatten().any(is_missing) => ABSENT,
            (Type::Dynamic, Form::Elements { .. }) if has_bare_null(&values) => ABSENT,
            (Type::Dynamic, Form::Leaf) if is_collection => Value::inferred(Some(keys), values),
            (Type::Map(element), _) if !element.has_placeholder() => {
                Value::map_of((**element).clone(), keys, values)
            }
            _ => plan.convert(Value::object_from(keys, values.into_iter()))?,
        };
        self.open.close(value)
    }

    /// Makes a value of the fields. Variables stay where they are.
    fn finish_fields(&mut self, fields: &Fields) -> Outcome {
        let (ty, start, stack) = (&self.open.plan.ty, self.open.start, &mut self.open.state.stack);
        if fields.has_defaults || stack[start..].iter().any(is_absent) {
            complete(fields, &mut stack[start..])?;
        }
        let shape = match (fields.kind, ty) {
            (FieldsKind::Variables, _) => return Ok(()),
            (FieldsKind::WholeObject, ty) => Shape::Structure(ty.clone().into()),
            // The whole mapping explains a missing key better.
            (FieldsKind::Picked, _)
                if stack[start..].iter().any(|value| is_absent(value) || value.is_untyped()) =>
            {
                stack.truncate(start);
                return self.open.close(ABSENT);
            }
            (FieldsKind::Picked, Type::Map(element)) => Shape::Map((**element).clone()),
            (FieldsKind::Picked | FieldsKind::Object, _) => Shape::Structure(Default::default()),
        };
        let object = Container::new(shape, Some(fields.keys.clone()), stack.drain(start..));
        self.open.state.level -= 1;
        self.open.state.put(self.open.target, || Value(Repr::Container(object)));
        Ok(())
    }
}

/// Fills in the defaults, and fails if a required field has not come.
fn complete(Fields { keys, fields, kind, .. }: &Fields, values: &mut [Value]) -> Outcome {
    for (name, Field { position, default, .. }) in keys.iter().zip(fields) {
        let value = &mut values[*position];
        match default {
            Some(default) if is_absent(value) || (value.is_null() && !default.is_null()) => {
                *value = default.clone()
            }
            Some(default) if !value.is_known() && !default.is_null() => {
                *value = value.clone().assume_not_null()
            }
            None if is_absent(value) && *kind != FieldsKind::Picked => return Err(missing(name, *kind)),
            _ => {}
        }
    }
    Ok(())
}

#[cold]
fn missing(name: &Str, kind: FieldsKind) -> Failure {
    match kind {
        FieldsKind::Variables => missing_variable(name).into(),
        _ => wrong_input(Problem::Missing { name: name.clone(), found: Vec::new() }.into()).into(),
    }
}

impl ser::SerializeMap for Mapping<'_, '_> {
    type Ok = ();
    type Error = Failure;

    #[inline(always)]
    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome {
        if let Form::Fields(fields @ Fields { has_ascii_keys: true, .. }) = &self.open.plan.form
            && let Ok(index) = key.serialize(KeyFinder(|key: &str| fields.find(key)))
        {
            self.next_field = index;
            return Ok(());
        }
        if let Some(wanted) = &self.open.plan.wanted {
            let read = self.open.state.keys;
            // A key outside ASCII may become a wanted one when it is normalized.
            let find = |key: &str| {
                wanted
                    .iter()
                    .position(|wanted| wanted.text(read).is_none_or(|text| **text == *key) || !key.is_ascii())
            };
            self.is_unwanted = matches!(key.serialize(KeyFinder(find)), Ok(None));
        }
        if self.is_unwanted { Ok(()) } else { self.take_key(key) }
    }

    #[inline(always)]
    fn serialize_value<T: Serialize + ?Sized>(&mut self, data: &T) -> Outcome {
        self.take_value(data)
    }

    #[inline]
    fn end(mut self) -> Outcome {
        self.finish()
    }
}

/// The data of an enum's variant.
pub(super) struct InVariant<'p, Compound>(pub Variant<'p>, pub Compound);

/// serde has a trait for each kind of compound, and they differ in their names alone.
macro_rules! compounds {
    ($($kind:ident for $open:ident: $method:ident($($name:ident)?) => $add:ident;)*) => {$(
        impl ser::$kind for $open<'_, '_> {
            type Ok = ();
            type Error = Failure;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? data: &T) -> Outcome {
                self.$add($($name,)? data)
            }

            #[inline]
            fn end(mut self) -> Outcome {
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
    type Ok = ();
    type Error = Failure;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, data: &T) -> Outcome {
        self.1.push(data).map_err(|failure| self.0.place(failure))
    }

    fn end(mut self) -> Outcome {
        self.0.wrap(self.1.finish(), self.1.0.state)
    }
}

impl ser::SerializeStructVariant for InVariant<'_, Mapping<'_, '_>> {
    type Ok = ();
    type Error = Failure;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, data: &T) -> Outcome {
        self.1.insert(name, data).map_err(|failure| self.0.place(failure))
    }

    fn end(mut self) -> Outcome {
        self.0.wrap(self.1.finish(), self.1.open.state)
    }
}
